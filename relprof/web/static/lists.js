// A search, and the reader's library: what they have rated, want, have read and have dismissed.

import { get } from "./api.js";
import { book, listNames } from "./book.js";
import { empty, h, heading } from "./dom.js";
import { ranking } from "./recommendations.js";
import { paged } from "./paging.js";

const PAGE = 25;
const LEADS = {
  ratings: "The latest first. Remove a rating, and all that was learned from it goes too.",
  wanted: "Each leaves this list once you have rated or had it.",
  read: "These are not recommended, and have no rating to learn from.",
  dismissed: "These stay out of your recommendations. Press the button again to let one back.",
};

export function libraryTabs(reader, view) {
  const names = { ratings: "Rated", ...listNames(reader), import: "Import" };
  return h("nav.pills.shelves", { "aria-label": "Your lists" }, Object.entries(names).map(([name, text]) =>
    h("a.pill", { href: reader.link(name), "data-key": `list:${name}`, "aria-current": name === view ? "page" : null }, text)));
}

export async function library(reader, route) {
  const { view, query, memory } = route;
  const title = listNames(reader)[view] ?? "What you have rated";
  const nothing = () => view === "ratings"
    ? empty("You have rated nothing yet", h("a", { href: reader.link("recommendations") }, "Start with a few well-known titles"), ", or search above.")
    : empty("Nothing is on this list", `Press “${title}” on any ${reader.noun} to put it here.`);
  const fetchPage = async (offset) => {
    const { ratings, items = ratings, next } = await reader.get(`/${view}`, { limit: PAGE, offset });
    await reader.loadMarks(items.map((item) => item.id));
    return { entries: items, next };
  };
  const row = (item) => book(reader, item, memory, "What your profile says");
  const list = !reader.profile ? nothing()
    : view === "wanted" && query.ranked ? await ranking(reader, route, title, { wanted: true, variety: false }, nothing)
    : await paged(h("ul.books", { "aria-label": view === "ratings" ? "Ratings" : title }), { reader, memory, fetchPage, row, whenEmpty: nothing });
  const order = view === "wanted" && h("label.option", h("input", {
    type: "checkbox", checked: Boolean(query.ranked), "data-key": "ranked", onchange: ({ target }) => route.choose({ ranked: target.checked ? 1 : null }),
  }), "Best for you first");
  return [libraryTabs(reader, view), heading(title, LEADS[view], order), list];
}

export async function search(reader, { query: { q = "" }, memory }) {
  let isGuess = false;
  const fetchPage = async (offset) => {
    const { items, suggestions, next } = await get("/items", { q, user: reader.name, offered_only: false, limit: PAGE, offset });
    const entries = [...items, ...suggestions];
    await reader.loadMarks(entries.map((item) => item.id));
    isGuess ||= suggestions.length > 0;
    return { entries, next };
  };
  const list = await paged(h("ul.books", { "aria-label": "Search results" }), {
    memory, fetchPage, row: (item) => book(reader, item, memory),
    whenEmpty: () => empty(`Nothing has that title or ${reader.hasBooks ? "author" : "name"}`, "Try fewer words, or only the start of one."),
  });
  const lead = isGuess ? "Nothing is spelled just so. These come close." : "Rate what you know, or ask why something is not on your list.";
  return [heading(q ? `Search for “${q}”` : "The catalogue", lead), list];
}
