// The front door: choose a reader, or start as a new one.

import { Reader, get } from "./api.js";
import { avatar, counted, empty, failure, fill, form, h, paged } from "./dom.js";

const PAGE = 24;
const LONGEST_NAME = 200;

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
  const list = (q, pages) => paged(h("ul.people"), pages, async (offset) => {
    const { users, next } = await get("/users", { q, limit: PAGE, offset });
    const tiles = ({ name, ratings, categories }) =>
      [tile(name, undefined, counted(ratings, "rating")), ...categories.map((category) => tile(name, category, category))];
    return { rows: users.flatMap(tiles), next };
  }, () => (q ? empty(`Nobody here is called “${q}”`, "Press Start to begin with that name.") : null));

  input.oninput = async () => {
    const q = input.value.trim();
    const drawn = await list(q, {}).catch(failure);
    if (q === input.value.trim()) fill(found, drawn);
  };

  const start = () => (location.hash = link(input.value.trim()));
  const totals = [counted(store.offered, "title"), counted(store.readers, "reader"), counted(store.ratings, "rating")];
  return h("div.welcome",
    h("h1", "Who is reading?"),
    h("p.lead", "Rate what you have read, and watch your taste take shape as a few rules that you can read, question and overrule."),
    form(".start", start, input, h("button.button.primary", "Start")),
    store.items ? null : empty("The catalogue is empty", "Fill it with ", h("code", "relprof import items FILE"), ", and reload this page."),
    fill(found, await list("", memory)),
    h("p.footnote", totals.join(" · "), store.demo && h("span", "This is the model-written sample. Changes last until the server stops.")));
}
