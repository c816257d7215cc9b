// The front door: choose a reader, or start as a new one.

import { get } from "./api.js";
import { avatar, counted, empty, failure, fill, form, h, preferences } from "./dom.js";
import { paged } from "./paging.js";
import { Reader } from "./reader.js";

const PAGE = 24;
const MOST_SEARCHED = 200;
const LONGEST_NAME = 200;

/** The known reader whose name is this one, or else differs from it only in case. */
export async function knownAs(name) {
  const names = (await get("/users", { q: name, limit: MOST_SEARCHED })).users.map((user) => user.name);
  return names.includes(name) ? name : names.find((each) => each.toLowerCase() === name.toLowerCase());
}

/** The address of the reader who was here last, if any. */
export function lastReader() {
  const [name, category] = JSON.parse(preferences.get("reader") || "[]");
  return name && { name, category: category ?? undefined };
}

export const rememberReader = (reader) => preferences.set("reader", reader ? JSON.stringify([reader.name, reader.category]) : "");

export async function readers(store, { memory }) {
  const link = (name, category) => new Reader(store, name, category).link("recommendations");
  const input = h("input", {
    maxlength: LONGEST_NAME, required: true, autocomplete: "off", "aria-label": "Reader's name",
    placeholder: store.readers ? "A name, new or known" : "Your name",
    pattern: String.raw`(?!\s*\.{0,2}\s*$).*`, title: "Any name but spaces alone, “.” or “..”", // an address cannot hold those
  });
  const found = h("div");

  const tile = (name, category, detail) =>
    h("li", h("a.person", { href: link(name, category) }, avatar(name), h("strong", name), h("small", detail)));
  const list = (q, pages) => paged(h("ul.people"), {
    memory: pages,
    fetchPage: (offset) => get("/users", { q, limit: PAGE, offset }).then(({ users, next }) => ({ entries: users, next })),
    row: ({ name, ratings, categories }) =>
      [tile(name, undefined, counted(ratings, "rating")), ...categories.map((category) => tile(name, category, category))],
    whenEmpty: () => (q ? empty(`Nobody here is called “${q}”`, "Press Start to begin with that name.") : null),
  });

  input.oninput = async () => {
    const q = input.value.trim();
    const drawn = await list(q, {}).catch(failure);
    if (q === input.value.trim()) fill(found, drawn);
  };

  const start = () => (location.hash = link(input.value.trim()));
  const last = lastReader();
  const totals = [counted(store.offered, "title"), counted(store.readers, "reader"), counted(store.ratings, "rating")];
  return h("div.welcome",
    h("h1", "Who is reading?"),
    h("p.lead", "Rate what you have read, and watch your taste take shape as a few rules that you can read, question and overrule."),
    form(".start", start, input, h("button.button.primary", "Start")),
    last && h("p.resume", h("a", { href: link(last.name, last.category) }, `Carry on as ${last.name}`)),
    store.items ? null : empty("The catalogue is empty", "Fill it with ", h("code", "relprof import items FILE"), ", and reload this page."),
    fill(found, await list("", memory)),
    h("p.footnote", totals.join(" · "), store.demo && h("span", "This is the model-written sample. Changes last until the server stops.")));
}
