// One item in a list, which opens into its explanation.

import { detail } from "./detail.js";
import { failure, h, hue, refill } from "./dom.js";
import { ratingControl } from "./stars.js";

const SERIES = /^(.+?)\s*\(([^()]*#\d[^()]*)\)$/;
const MOST_AUTHORS = 2;
const STATUS = { withdrawn: "Withdrawn", private: "Your own copy" };

/** `Mort (Discworld, #4)` as its title and its series. */
export const splitTitle = (title) => SERIES.exec(title)?.slice(1) ?? [title];

export function byline({ authors, title, fields }) {
  const others = authors.length > MOST_AUTHORS ? " and others" : "";
  const year = fields?.year < 0 ? `${-fields.year} BC` : fields?.year;
  return [authors.slice(0, MOST_AUTHORS).join(", ") + others, splitTitle(title)[1], year].filter(Boolean).join(" · ");
}

function cover({ title, authors }) {
  const initial = title.replace(/^(the|an?)\s+/i, "").match(/[\p{L}\p{N}]/u)?.[0] ?? "?";
  return h("div.cover", { "--hue": hue(authors[0] ?? title), "aria-hidden": true }, initial.toUpperCase());
}

/** A recommendation brings its `explanation`. Any other item is asked "why not?". */
export async function book(reader, item, memory, question = "Why not?") {
  const key = `${question}:${item.id}`;
  const rating = ratingControl(reader, item);
  const opened = h("div.detail", { hidden: true, tabindex: -1 });
  const toggle = h("button.link.opener", { "aria-expanded": false, "data-key": `open:${key}` }, question);

  const show = async () => {
    const isOpen = memory.open.has(key);
    toggle.ariaExpanded = isOpen;
    if (isOpen) refill(opened, await detail(reader, item).catch((error) => failure(error, show)));
    opened.hidden = !memory.open.has(key);
  };
  toggle.onclick = () => {
    if (!memory.open.delete(key)) memory.open.add(key);
    show();
  };

  const card = h("li.book", cover(item),
    h("div.names",
      h("h2", { dir: "auto" }, splitTitle(item.title)[0], STATUS[item.status] && h("span.badge", STATUS[item.status])),
      h("p.byline", { dir: "auto" }, byline(item))),
    rating,
    h("p.reason", item.explanation && h("span", item.explanation.reason), " ", toggle),
    opened);
  card.refresh = (withDetail) => {
    rating.paint();
    if (withDetail) show();
  };
  await show();
  return card;
}
