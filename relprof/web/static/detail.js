// What lies beneath a reason: the parts of the score, their proofs, the matched words and the reader's own books.

import { get, path } from "./api.js";
import { splitTitle } from "./book.js";
import { failure, fill, h, signed, weight } from "./dom.js";
import { prolog } from "./prolog.js";
import { describe } from "./stars.js";
import { reporting } from "./toast.js";

const CHIEF_PARTS = 3;
const MOST_TAGS = 10;
const MOST_CITED = 4;
const MOST_VETOES = 2;
const UNSPACED = /[\u0e00-\u109f\u1780-\u17ff\u3040-\u9fff]/; // scripts in which a word may start anywhere

export async function detail(reader, item) {
  const asks = reader.profile && !item.explanation;
  const [full, explanation, doubt] = await Promise.all([
    item.fields ? item : get(path`/items/${item.id}`, { user: reader.name }),
    asks ? reader.get(path`/explanations/${item.id}`) : item.explanation,
    asks && reader.get(path`/why-not/${item.id}`),
  ]);
  const words = explanation?.parts.flatMap((part) => part.words.map((word) => [word, part.value])) ?? [];
  return [
    doubt ? whyNot(doubt) : !explanation && h("p.answer", "Rate something first, and this will say what speaks for it and against it."),
    explanation && sum(reader, explanation, Boolean(item.explanation)),
    about(reader.store.slots, full, words),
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

/** The parts on the side of the answer come first, the heaviest at the top. The lesser ones are folded into one line. */
function sum(reader, { parts, score, liked }, isRecommended) {
  const isRemainder = (part) => ["base", "rest"].includes(part.kind);
  const isOpposed = (part) => part.value > 0 !== (isRecommended || liked);
  const ordered = parts.toSorted((a, b) =>
    isRemainder(a) - isRemainder(b) || isOpposed(a) - isOpposed(b) || Math.abs(b.value) - Math.abs(a.value));
  const telling = ordered.filter((part) => !isRemainder(part));
  const chief = new Set([...telling.slice(0, CHIEF_PARTS), telling.find((part) => part.clause), telling.find(isOpposed)]);
  const lesser = ordered.filter((part) => !chief.has(part));

  const digits = parts.every((part) => Math.abs(part.value) < 0.2) ? 3 : 2; // some learners' scores are all small
  const row = (part) => h("li", weight(part.value, Math.abs(part.value) < 100 ? digits : 0),
    h("div", h("p", part.text), part.clause && proof(part), cited(reader, part.books)));
  const verdict = liked ? "you would probably like it" : "not a clear like";
  const total = h("li.total", h("span.weight", signed(score, digits)), h("p", `In all: ${verdict}`));
  const unfold = () => fill(list, ordered.map(row), total).focus();
  const folded = h("li", weight(lesser.reduce((all, part) => all + part.value, 0), digits),
    h("p", h("button.link", { onclick: unfold }, `Show ${lesser.length} more parts`)));
  const list = h("ul.parts", { tabindex: -1 },
    lesser.length > 1 ? [ordered.filter((part) => chief.has(part)).map(row), folded] : ordered.map(row), total);
  return h("section", h("h3", "How the score adds up"), list);
}

/** A clause, and the facts that made it true. An id is followed by its title where it first occurs. */
function proof({ clause, proof: literals, books }) {
  const unnamed = new Set(books);
  const line = (literal) => {
    const named = [...unnamed].find(({ id }) => literal.endsWith(`'${id}')`) || literal.endsWith(` ${id})`));
    unnamed.delete(named);
    return h("div.holds", prolog(literal), named && h("small", `% ${splitTitle(named.title)[0]}`));
  };
  return h("div.proof", prolog(clause), literals.map(line));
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
      vetoable.map((name) => action(`Veto ${name}`, reporting(() => reader.edit("vetoes", { what: "author", name }))))),
    flip,
  ];
}
