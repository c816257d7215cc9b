// The views that are lists of items: recommendations, a new reader's starters, a search, and what has been rated.

import { get } from "./api.js";
import { book } from "./book.js";
import { counted, empty, h, heading, paged } from "./dom.js";

const PAGE = 10;
const LONG_PAGE = 25;
const STARTERS = 12;
const ENOUGH_RATINGS = 5;

export async function forYou(reader, { memory }, redraw) {
  const count = reader.profile?.ratings ?? 0;
  memory.isStarting ??= count < ENOUGH_RATINGS; // decided once, so that the starters do not vanish while in use
  memory.starters ??= { open: memory.open };
  return Promise.all([
    memory.isStarting && starters(reader, count, memory, redraw),
    (count > 0 || (reader.profile && !memory.isStarting)) && recommendations(reader, count, memory, redraw),
  ]);
}

async function recommendations(reader, count, memory, redraw) {
  const onchange = (event) => {
    memory.perAuthor = event.target.checked ? 1 : undefined;
    redraw();
  };
  const variety = "authors" in reader.store.slots && h("label.option",
    h("input", { type: "checkbox", checked: memory.perAuthor === 1, "data-key": "variety", onchange }), "One per author");
  const list = await paged(h("ol.books", { "aria-label": "Recommendations" }), memory, async (offset) => {
    const found = await reader.get("/recommendations", { n: PAGE, offset, per_author: memory.perAuthor });
    for (const { id } of found.recommendations) reader.ratings.delete(id);
    return { rows: found.recommendations.map((item) => book(reader, item, memory, "Why?")), next: found.next };
  }, () => empty("Nothing is left to recommend", "Everything on offer is rated, read or vetoed. Lift a veto, or add to the catalogue."));
  return h("section", heading("For you", `From your ${counted(count, "rating")}. Rate any that you know, and watch your rules change.`, variety), list);
}

async function starters(reader, count, memory, redraw) {
  const finish = async () => {
    memory.isStarting = false;
    await redraw();
    scrollTo(0, 0);
  };
  const list = await paged(h("ul.books.grid", { "aria-label": "Starters" }), memory.starters, async (offset) => {
    const { items, next } = await get("/starters", { limit: STARTERS, offset });
    await reader.loadRatings(items);
    return { rows: items.map((item) => book(reader, item, memory, "About it")), next };
  }, () => empty("There is nothing to rate yet", "Add a catalogue with ", h("code", "relprof import items FILE"), "."));
  const progress = h("span.option", h("progress", { max: ENOUGH_RATINGS, value: count, "aria-hidden": true }), `${count} of ${ENOUGH_RATINGS}`);
  const done = h("button.button.primary", { onclick: finish, "data-key": "finish" }, "See recommendations");
  const lead = `Rate a few ${reader.noun}s that you know, liked or not. Or search for your favourites.`;
  return h("section", heading(`Welcome, ${reader.name}`, lead, count < ENOUGH_RATINGS ? progress : done), list);
}

export async function search(reader, { query: { q = "" }, memory }) {
  let isGuess = false;
  const list = await paged(h("ul.books", { "aria-label": "Search results" }), memory, async (offset) => {
    const { items, suggestions, next } = await get("/items", { q, user: reader.name, offered_only: false, limit: LONG_PAGE, offset });
    const found = [...items, ...suggestions];
    await reader.loadRatings(found);
    isGuess ||= suggestions.length > 0;
    return { rows: found.map((item) => book(reader, item, memory)), next };
  }, () => {
    isGuess = false;
    return empty("Nothing has that title or author", "Try fewer words, or only the start of one.");
  });
  const lead = isGuess ? "Nothing is spelled just so. These come close." : "Rate what you know, or ask why something is not on your list.";
  return [heading(q ? `Search for “${q}”` : "The catalogue", lead), list];
}

export async function yourBooks(reader, { memory }) {
  const nothing = () => empty("You have rated nothing yet", h("a", { href: reader.link("recommendations") }, "Start with a few well-known titles"), ", or search above.");
  const list = !reader.profile ? nothing() : await paged(h("ul.books", { "aria-label": "Ratings" }), memory, async (offset) => {
    const { ratings, next } = await reader.get("/ratings", { limit: LONG_PAGE, offset });
    for (const { id, rating } of ratings) reader.ratings.set(id, rating);
    return { rows: ratings.map((item) => book(reader, item, memory, "What your profile says")), next };
  }, nothing);
  return [heading("What you have rated", "The latest first. Remove a rating, and all that was learned from it goes too."), list];
}
