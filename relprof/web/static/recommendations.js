// For you: a new reader's starters, the recommendations, more like one item, and a wish in words.

import { get, path } from "./api.js";
import { book, starter } from "./book.js";
import { counted, empty, failure, form, h, heading } from "./dom.js";
import { paged } from "./paging.js";
import { splitTitle } from "./titles.js";

const PAGE = 10;
const HALF_PAGE = 5;
const STARTERS = 12;
const ENOUGH_RATINGS = 5;
const LONGEST_WISH = 200;

export async function forYou(reader, route) {
  const { query, memory } = route;
  if (query.like || query.about) return asked(reader, route);
  // Decided once, so that the starters do not vanish while in use.
  memory.isStarting ??= !query.started && (reader.profile?.ratings ?? 0) < ENOUGH_RATINGS;
  return memory.isStarting ? starters(reader, route) : recommendations(reader, route);
}

/** One list of recommendations. `wishes` are the route's parameters. */
export function ranking(reader, { memory }, label, wishes, whenEmpty) {
  const fetchPage = async (offset) => {
    const { recommendations: entries, next } = await reader.ask("/recommendations", { n: PAGE, offset, ...wishes });
    for (const { id, wanted } of entries) reader.marks.set(id, { wanted });
    return { entries, next };
  };
  const row = (item) => book(reader, item, memory, "Why?");
  return paged(h("ol.books", { "aria-label": label }), { reader, memory: (memory[label] ??= {}), fetchPage, row, whenEmpty, key: label });
}

async function recommendations(reader, route) {
  const { query } = route;
  const isSplit = reader.hasBooks && reader.profile?.ratings > 0 && !query.whole;
  const wishes = { per_author: query.per_author, n: isSplit ? HALF_PAGE : PAGE };
  const nothing = () => empty("Nothing is left to recommend", "Everything on offer is rated, read or ruled out. Lift a veto, or add to the catalogue.");
  const part = async (title, lead, more, none) => h("section.part", h("header", h("h2", title), h("p.lead", lead)),
    await ranking(reader, route, title, { ...wishes, ...more }, () => h("p.footnote", none)));
  const lists = await Promise.all(isSplit ? [
    part("Carry on", "Series and authors that you know", { familiar: true }, "Nothing is left by the authors that you know."),
    part("Discover", "Authors that are new to you", { discover: true }, "Nothing is left by an author who is new to you."),
  ] : [ranking(reader, route, "Recommendations", wishes, nothing)]);
  const option = (name, text) => h("label.option", h("input", {
    type: "checkbox", checked: Boolean(query[name]), "data-key": name, onchange: ({ target }) => route.choose({ [name]: target.checked ? 1 : null }),
  }), text);
  const basis = reader.profile?.ratings ? `From your ${counted(reader.profile.ratings, "rating")}` : "The same for everyone, so far";
  const lead = `${basis}. Rate any that you know, and watch your rules change.`;
  return [
    heading("For you", lead, reader.hasBooks && h("div.options", option("whole", "One list"), option("per_author", "One per author"))),
    wishBox(reader, route),
    lists,
  ];
}

async function asked(reader, route) {
  const { like, about } = route.query;
  const title = like ? `More like ${splitTitle((await get(path`/items/${like}`, { user: reader.name })).title)[0]}` : `For you, about “${about}”`;
  const nothing = () => empty("Nothing on offer comes close", like ? "Try another title." : "Try other words.");
  const list = await ranking(reader, route, "Recommendations", { like, about }, nothing)
    .catch((error) => (error.status === 422 || error.status === 404 ? empty("Nothing on offer comes close", error.message) : failure(error, route.redraw)));
  const onclick = (event) => {
    const from = route.memory.cameFrom ?? "";
    if (!from.startsWith(reader.link("recommendations")) || /[?&](like|about)=/.test(from)) return;
    event.preventDefault();
    history.back(); // to the list as it was left
  };
  return [heading(title, null, h("a.link", { href: reader.link("recommendations"), onclick }, "← Back to For you")), !like && wishBox(reader, route), list];
}

/** Made once, so that a half-typed wish outlives a new list. */
function wishBox(reader, { query, memory }) {
  const example = reader.hasBooks ? ", such as “whales and sea voyages”" : "";
  const input = h("input", {
    value: query.about, maxlength: LONGEST_WISH, autocomplete: "off", "data-key": "wish",
    placeholder: `In the mood for something${example}?`, "aria-label": "A wish in words",
  });
  const submit = () => (location.hash = reader.link("recommendations", { about: input.value.trim() }));
  return (memory.wish ??= form(".wish", submit, input, h("button.button", "Find")));
}

async function starters(reader, route) {
  const fetchPage = async (offset) => {
    const { items, next } = await get("/starters", { limit: STARTERS, offset });
    await reader.loadMarks(items.map((item) => item.id));
    return { entries: items, next };
  };
  const list = await paged(h("ul.books.grid", { "aria-label": "Starters" }), {
    memory: route.memory, fetchPage, row: (item) => starter(reader, item),
    whenEmpty: () => empty("There is nothing to rate yet", "Add a catalogue with ", h("code", "relprof import items FILE"), "."),
  });
  const [meter, tally] = [h("progress", { max: ENOUGH_RATINGS, "aria-hidden": true }), h("span")];
  const onward = h("a.button", { href: reader.link("recommendations", { started: 1 }), "data-key": "finish" }, "See recommendations");
  const bar = h("div.onward", h("span.option", meter, tally), onward);
  bar.refresh = () => {
    const rated = (meter.value = reader.profile?.ratings ?? 0);
    tally.textContent = rated < ENOUGH_RATINGS ? `${rated} of ${ENOUGH_RATINGS}` : `${rated} rated`;
    onward.classList.toggle("primary", rated >= ENOUGH_RATINGS);
  };
  bar.refresh();
  const lead = [`Rate a few ${reader.noun}s that you know, liked or not. Or search for your favourites, or `,
    h("a", { href: reader.link("import") }, "import your library"), "."];
  return h("section", heading(`Welcome, ${reader.name}`, lead), bar, list);
}
