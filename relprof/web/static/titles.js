// Naming items: a title, its byline, and the reader's own ratings as evidence.

import { fill, h } from "./dom.js";
import { describe } from "./stars.js";

const SERIES = /^(.+?)\s*\(([^()]*#\d[^()]*)\)$/;
const MOST_AUTHORS = 2;
const MOST_CITED = 4;

/** `Mort (Discworld, #4)` as its title and its series. */
export const splitTitle = (title) => SERIES.exec(title)?.slice(1) ?? [title];

export function byline({ authors, title, fields }) {
  const others = authors.length > MOST_AUTHORS ? " and others" : "";
  const year = fields?.year < 0 ? `${-fields.year} BC` : fields?.year;
  return [authors.slice(0, MOST_AUTHORS).join(", ") + others, splitTitle(title)[1], year].filter(Boolean).join(" · ");
}

/** Chips, of which the first few show until more are asked for. */
export function chips(entries, chip, most = MOST_CITED) {
  const rest = entries.length > most + 1 ? entries.length - most : 0;
  const showAll = () => fill(list, entries.map((each) => h("li", chip(each)))).focus();
  const list = h("ul.chips", { tabindex: -1 }, entries.slice(0, entries.length - rest).map((each) => h("li", chip(each))),
    rest > 0 && h("li", h("button.link", { onclick: showAll }, `${rest} more`)));
  return entries.length > 0 && list;
}

export const cited = (reader, books, most) => chips(books, ({ title, rating, event }) =>
  h("span.cited", { title }, h("cite", splitTitle(title)[0]), h("b", event?.replaceAll("_", " ") ?? describe(rating, reader.scale))), most);
