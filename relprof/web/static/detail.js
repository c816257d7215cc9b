// What lies beneath a reason: the parts of the score, their proofs, the matched words and the reader's own books.

import { get, path } from "./api.js";
import { failure, fill, h, signed, weight } from "./dom.js";
import { prolog, showsProlog } from "./prolog.js";
import { cited, splitTitle } from "./titles.js";
import { reporting } from "./toast.js";

const CHIEF_PARTS = 2;
const MOST_TAGS = 10;
const MOST_VETOES = 2;
const UNSPACED = /[\u0e00-\u109f\u1780-\u17ff\u3040-\u9fff]/; // scripts in which a word may start anywhere

export async function detail(reader, item) {
  const asks = reader.profile && !item.explanation;
  const [full, explanation, doubt] = await Promise.all([
    item.fields ? item : get(path`/items/${item.id}`, { user: reader.name }),
    asks ? reader.ask(path`/explanations/${item.id}`) : item.explanation,
    asks && reader.ask(path`/why-not/${item.id}`),
  ]);
  const words = explanation?.parts.concat(explanation.list_parts).flatMap((part) => part.words.map((word) => [word, part.value])) ?? [];
  return [
    doubt ? whyNot(doubt) : !explanation && h("p.answer", "Rate something first, and this will say what speaks for it and against it."),
    explanation && sums(reader, explanation, Boolean(item.explanation)),
    about(reader.store.slots, full, words),
    actions(reader, full, explanation),
  ];
}

function whyNot({ reason, nearest }) {
  return [
    h("p.answer", reason),
    nearest && h("section", h("h3", "The nearest rule that it misses"), h("p", nearest.english),
      showsProlog() && h("div.proof", prolog(nearest.clause), nearest.missing.map((literal) => h("div.missing", prolog(literal))))),
  ];
}

export function about(slots, { fields }, words = []) {
  const sides = new Map(words.toSorted((a, b) => Math.abs(a[1]) - Math.abs(b[1]))
    .map(([word, value]) => [word.toLowerCase(), value < 0 ? "against" : "for"]));
  const side = (word) => sides.get(word.toLowerCase());
  const shown = Object.entries(slots).filter(([slot]) => fields[slot]?.length && !["title", "authors", "series"].includes(slot))
    .toSorted(([, one], [, other]) => (other === "text") - (one === "text"));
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

/** How much the reader would enjoy it, and then what else decides its place. The second total includes the first. */
function sums(reader, { parts, list_parts: others, liked, expected }, isRecommended) {
  const [enjoying, picking] = ["likes", "picks"].map((question) => [...parts, ...others].filter((part) => part.question === question));
  const verdict = [expected, liked ? "a like" : "not a clear like"].filter(Boolean).join(", ");
  return [
    sum(reader, "How much you would enjoy it", enjoying, liked, total(enjoying), verdict),
    picking.length > 0 && sum(reader, "What else moves it up or down your list", picking, isRecommended || total(picking) > 0,
      total([...enjoying, ...picking]), "the score that orders your list"),
  ];
}

const total = (parts) => parts.reduce((all, part) => all + part.value, 0);

/** The parts on the side of the answer come first, the heaviest at the top. The lesser ones are folded into one line. */
function sum(reader, title, parts, isFor, score, meaning) {
  const isRemainder = (part) => ["base", "rest"].includes(part.kind);
  const isOpposed = (part) => part.value > 0 !== isFor;
  const ordered = parts.toSorted((a, b) =>
    isRemainder(a) - isRemainder(b) || isOpposed(a) - isOpposed(b) || Math.abs(b.value) - Math.abs(a.value));
  const telling = ordered.filter((part) => !isRemainder(part));
  const chief = new Set([...telling.slice(0, CHIEF_PARTS), telling.find(isOpposed)]);
  const lesser = ordered.filter((part) => !chief.has(part));

  const digits = parts.every((part) => Math.abs(part.value) < 0.2) ? 3 : 2; // some learners' scores are all small
  const row = (part) => h("li", weight(part.value, Math.abs(part.value) < 100 ? digits : 0),
    h("div", h("p", wording(reader, part)), showsProlog() && part.clause && proof(part), cited(reader, part.books)));
  const last = h("li.total", h("span.weight", signed(score, digits)), h("p", `In all: ${meaning}`));
  const unfold = () => fill(list, ordered.map(row), last).focus();
  const folded = h("li", weight(total(lesser), digits),
    h("p", h("button.link", { onclick: unfold }, `Show ${lesser.length} more parts`)));
  const list = h("ul.parts", { tabindex: -1 },
    lesser.length > 1 ? [ordered.filter((part) => chief.has(part)).map(row), folded] : ordered.map(row), last);
  return h("section", h("h3", title), list);
}

/** A part that would repeat another's words names its clause instead. */
const wording = (reader, { text, clause }) =>
  (clause && text.includes(clause) && !showsProlog() ? (reader.readings.get(clause) ?? "Another of your rules.").slice(0, -1) : text);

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

function actions(reader, item, explanation) {
  const action = (text, act) => h("button.button", { onclick: reporting(act), "data-key": `${text}:${item.id}` }, text);
  const inTurn = (steps) => () => Promise.all(steps.map((step) => step()));
  const answer = ({ reason, remove, undo, ban, add }) => {
    const steps = [
      ...reader.edits.filter((edit) => undo.includes(edit.text)).map((edit) => () => reader.undo(edit)),
      ...ban.map((clause) => () => reader.edit("bans", { clause })),
      ...(add ? [() => reader.edit("rules", { clause: add })] : []),
    ];
    return h("div.answer", h("p", reason), cited(reader, remove), steps.length > 0 && !remove.length && action("Do that", inTurn(steps)));
  };
  const flip = h("div", { role: "status" });
  const askWhatWouldChange = async () => {
    fill(flip, h("p.answer", "Learning again without one rating after another…"));
    fill(flip, await reader.ask(path`/counterfactuals/${item.id}`).then(answer, failure));
  };
  const vetoable = reader.hasBooks ? item.authors.slice(0, MOST_VETOES) : [];
  return [
    h("div.actions",
      explanation && reader.profile && action("What would change this?", askWhatWouldChange),
      vetoable.map((name) => action(`Veto ${name}`, () => reader.edit("vetoes", { what: "author", name })))),
    flip,
  ];
}
