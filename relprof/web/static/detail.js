// What lies beneath a reason: the parts of the score, their proofs, the matched words and the reader's own books.

import { get, path } from "./api.js";
import { splitTitle } from "./book.js";
import { failure, fill, h, signed, weight } from "./dom.js";
import { prolog } from "./prolog.js";
import { describe } from "./stars.js";
import { reporting } from "./toast.js";

const MOST_TAGS = 10;
const MOST_CITED = 4;
const MOST_VETOES = 2;
const UNSPACED = /[\u0e00-\u109f\u1780-\u17ff\u3040-\u9fff]/; // scripts in which a word may start anywhere

export async function detail(reader, item) {
  const asks = reader.profile && !item.explanation;
  const [full, explanation, doubt] = await Promise.all([
    item.fields ? item : get(path`/items/${item.id}`),
    asks ? reader.get(path`/explanations/${item.id}`) : item.explanation,
    asks && reader.get(path`/why-not/${item.id}`),
  ]);
  const words = explanation?.parts.flatMap((part) => part.words.map((word) => [word, part.value])) ?? [];
  return [
    doubt ? whyNot(doubt) : !explanation && h("p.answer", "Rate something first, and this will say what speaks for it and against it."),
    about(reader.store.slots, full, words),
    explanation && sum(reader, explanation),
    actions(reader, full, explanation),
  ];
}

function whyNot({ reason, nearest }) {
  return [
    h("p.answer", reason),
    nearest && h("section", h("h3", "The nearest rule that it misses"), h("p", nearest.english),
      h("div.proof", prolog(nearest.clause), nearest.missing.map((literal) => h("div.missing", prolog(literal))))),
  ];
}

function about(slots, { fields }, words) {
  const sides = new Map(words.toSorted((a, b) => Math.abs(a[1]) - Math.abs(b[1]))
    .map(([word, value]) => [word.toLowerCase(), value < 0 ? "against" : "for"]));
  const side = (word) => sides.get(word.toLowerCase());
  const shown = Object.entries(slots).filter(([slot]) => fields[slot]?.length && !["title", "authors", "series"].includes(slot));
  const names = (all) => h("ul.chips", all.filter((name, n) => n < MOST_TAGS || side(name))
    .map((name) => h("li", side(name) ? h(`mark.${side(name)}`, name) : h("span", name))));
  return shown.length > 0 && h("section", h("h3", "About it"), shown.map(([slot, kind]) =>
    kind === "text" ? h("p.blurb", { dir: "auto" }, marked(fields[slot], sides)) : names(fields[slot])));
}

function marked(text, sides) {
  const patterns = [...sides.keys()].filter(Boolean).sort((a, b) => b.length - a.length).map((word) => {
    const literal = word.replace(/[\\^$.*+?()[\]{}|/]/g, "\\$&");
    return UNSPACED.test(word) ? literal : String.raw`(?<![\p{L}\p{N}])${literal}(?![\p{L}\p{N}])`;
  });
  if (!patterns.length) return text;
  return text.split(new RegExp(`(${patterns.join("|")})`, "giu"))
    .map((piece, n) => (n % 2 ? h(`mark.${sides.get(piece.toLowerCase()) ?? "for"}`, piece) : piece));
}

function sum(reader, { parts, score, liked }) {
  const row = (part) => h("li", weight(part.value), h("div",
    h("p", part.text),
    part.clause && h("div.proof", prolog(part.clause), part.proof.map((literal) => h("div.holds", prolog(literal)))),
    cited(reader, part.books)));
  return h("section", h("h3", "How the score adds up"), h("ul.parts", parts.map(row),
    h("li.total", h("span.weight", signed(score)), h("p", liked ? "In all: you would probably like it" : "In all: not a clear like"))));
}

/** The reader's own ratings as chips, of which the first few show until more are asked for. */
export function cited(reader, books, most = MOST_CITED) {
  const chip = ({ title, rating }) =>
    h("li", h("span.cited", { title }, h("cite", splitTitle(title)[0]), h("b", describe(rating, reader.scale))));
  const rest = books.length > most + 1 ? books.length - most : 0;
  const showAll = () => fill(list, books.map(chip)).focus();
  const list = h("ul.chips", { tabindex: -1 }, books.slice(0, books.length - rest).map(chip),
    rest > 0 && h("li", h("button.link", { onclick: showAll }, `${rest} more`)));
  return books.length > 0 && list;
}

function actions(reader, item, explanation) {
  const flip = h("div", { role: "status" });
  const askWhatWouldChange = async () => {
    fill(flip, h("p.answer", "Learning again without one rating after another…"));
    const answer = ({ reason, remove }) => h("div.answer", h("p", reason), cited(reader, remove));
    fill(flip, await reader.get(path`/counterfactuals/${item.id}`).then(answer, failure));
  };
  const action = (text, onclick) => h("button.button", { onclick, "data-key": `${text}:${item.id}` }, text);
  const vetoable = "authors" in reader.store.slots ? item.authors.slice(0, MOST_VETOES) : [];
  return [
    h("div.actions",
      explanation && action("What would change this?", askWhatWouldChange),
      reader.ratings.get(item.id) === undefined && action("I have read it", reporting(() => reader.markRead(item.id))),
      vetoable.map((name) => action(`Veto ${name}`, reporting(() => reader.edit("vetoes", { what: "author", name }))))),
    flip,
  ];
}
