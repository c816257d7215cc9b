// The frame: which reader and view the address names, and what is drawn again after a change.

import { get } from "./api.js";
import { compare } from "./compare.js";
import { avatar, empty, failure, fill, h, preferences, refill } from "./dom.js";
import { forYou } from "./recommendations.js";
import { history as historyView } from "./history.js";
import { importing } from "./importing.js";
import { library, search } from "./lists.js";
import { Reader } from "./reader.js";
import { knownAs, lastReader, readers, rememberReader } from "./readers.js";
import { amendRoute, readRoute } from "./route.js";
import { TheoryPanel } from "./theory.js";
import { dismiss, toast } from "./toast.js";

// Acting on an item never moves a list of items, so that a second press finds the same one under the pointer.
// A view that is `ranked` is drawn again when the rules are steered, and one that is `live` after any change.
const VIEWS = {
  recommendations: { tab: "For you", draw: forYou, ranked: true },
  rules: { tab: "Rules", draw: forYou, ranked: true }, // on a narrow screen the panel stands in the list's place
  ratings: { tab: "Library", draw: library },
  wanted: { under: "ratings", draw: library, ranked: true },
  read: { under: "ratings", draw: library },
  dismissed: { under: "ratings", draw: library },
  import: { under: "ratings", draw: importing, live: true },
  compare: { tab: "Compare", draw: compare, live: true },
  history: { tab: "History", draw: historyView, live: true },
  search: { draw: search },
};
const TYPING_PAUSE_MS = 180;

const [layout, tabs, main, aside, searchForm, readerLink, themeButton, skip, update] =
  ["layout", "tabs", "view", "theory", "search", "reader", "theme", "skip", "update"].map((id) => document.getElementById(id));
let reader, panel, route, latestDrawing;

/** Draw the view, unless a later call overtakes this one. */
async function draw(content) {
  const drawing = (latestDrawing = {});
  reader?.leave();
  main.ariaBusy = update.hidden = true;
  const drawn = await content(() => drawing === latestDrawing).catch((error) => failure(error, navigate));
  if (drawing !== latestDrawing) return;
  refill(main, drawn);
  main.ariaBusy = false;
}

async function view() {
  if (Object.hasOwn(VIEWS, route.view)) return VIEWS[route.view].draw(reader, route);
  return empty("There is no such view", h("a", { href: reader.link("recommendations") }, "Go to your recommendations"));
}

function choose(choices) {
  amendRoute(route, choices);
  return navigate();
}

function navigate() {
  route = { ...readRoute(), choose, redraw: () => draw(view), reload: navigate };
  const { name, query } = route;
  const isSame = reader?.name === name && reader.category === query.category;
  if (!isSame) dismiss(); // or its Undo would be another reader's
  return draw(async (isLatest) => {
    if (!name) {
      reader = undefined;
      drawFrame();
      return readers(await get("/store"), route);
    }
    const next = isSame ? reader : new Reader(await get("/store"), name, query.category);
    await next.load(); // another tab or the command line may have changed things
    if (!isSame && !next.profile) {
      const known = await knownAs(name);
      if (known && known !== name) return location.replace(new Reader(next.store, known, query.category).link(route.view, query));
    }
    if (!isLatest()) return null;
    if (!isSame) follow(next);
    if (reader.profile) rememberReader(reader);
    drawFrame();
    panel.refresh();
    return view();
  });
}

function follow(next) {
  reader = next;
  panel = new TheoryPanel(reader, aside);
  reader.addEventListener("unsaved", () => reader === next && toast(new Error("The server is back, but your last change did not reach it.")));
  reader.addEventListener("change", ({ detail: { change, undo, isSteering } }) => {
    if (reader !== next) return;
    const { live, ranked } = VIEWS[route.view] ?? {};
    rememberReader(reader);
    toast(change.summary, undo, route.view !== "rules" && h("a.narrow-only", { href: reader.link("rules") }, "Rules"));
    panel.refresh(change);
    if (live || (ranked && isSteering)) return draw(view);
    for (const part of main.querySelectorAll(".book, .onward")) part.refresh();
    update.hidden = !main.querySelector("ol.books");
  });
}

/** Take in what another tab or the command line has done meanwhile. */
async function catchUp() {
  const [seen, version] = [reader, reader?.profile?.version];
  if (!seen || seen.isBusy || document.hidden || main.ariaBusy === "true") return;
  const changes = seen.changes;
  await seen.load().catch(() => {});
  const isIdle = seen === reader && !seen.isBusy && seen.changes === changes;
  if (isIdle && seen.profile?.version !== version) navigate();
}

function drawFrame() {
  for (const part of [tabs, aside, searchForm, readerLink]) part.hidden = !reader;
  layout.dataset.view = reader ? route.view : "readers";
  const current = VIEWS[route.view]?.under ?? route.view;
  document.title = reader ? `${VIEWS[current]?.tab ?? "Search"} · ${reader.name} · relprof` : "relprof";
  if (!reader) return;
  fill(readerLink, avatar(reader.name), h("span", reader.name, reader.category && ` · ${reader.category}`));
  refill(tabs, Object.entries(VIEWS).map(([name, { tab }]) => tab &&
    h(`a.to-${name}`, { href: reader.link(name), "data-key": name, "aria-current": name === current ? "page" : null }, tab)));
  searchForm.q.placeholder = searchForm.q.ariaLabel = `Search by title or ${reader.hasBooks ? "author" : "name"}`;
  if (document.activeElement !== searchForm.q) searchForm.q.value = route.query.q ?? "";
}

function runSearch() {
  clearTimeout(runSearch.timer);
  if (!reader) return;
  const q = searchForm.q.value.trim();
  const address = q ? reader.link("search", { q }) : reader.link("recommendations");
  history[route.view === "search" ? "replaceState" : "pushState"](null, "", address);
  navigate();
}

function setTheme(theme) {
  const isDark = theme ? theme === "dark" : matchMedia("(prefers-color-scheme: dark)").matches;
  if (theme) document.documentElement.dataset.theme = theme;
  themeButton.ariaPressed = isDark;
}

searchForm.oninput = () => {
  clearTimeout(runSearch.timer);
  runSearch.timer = setTimeout(runSearch, TYPING_PAUSE_MS);
};
searchForm.onsubmit = (event) => {
  event.preventDefault();
  runSearch();
};
themeButton.onclick = () => {
  const theme = themeButton.ariaPressed === "true" ? "light" : "dark";
  preferences.set("theme", theme);
  setTheme(theme);
};
skip.onclick = () => (main.offsetParent ? main : aside).focus();
addEventListener("keydown", (event) => {
  if (event.key !== "/" || event.ctrlKey || event.metaKey || event.target.matches("input, textarea, select")) return;
  event.preventDefault();
  searchForm.q.select();
  searchForm.q.focus();
});
update.onclick = async () => {
  await draw(view);
  main.focus();
  scrollTo(0, 0);
};
// The second half of a double click would repeat an action, or land on whatever has taken the button's place.
addEventListener("click", (event) => {
  if (event.detail < 2 || !event.target.closest("button:not(.opener, .theme), a")) return;
  event.preventDefault();
  event.stopPropagation();
}, { capture: true });
addEventListener("scroll", () => main.ariaBusy !== "true" && (route.memory.scroll = scrollY));
addEventListener("hashchange", async ({ oldURL }) => {
  clearTimeout(runSearch.timer);
  searchForm.q.blur();
  const drawn = navigate();
  const { memory } = route;
  memory.cameFrom ??= new URL(oldURL).hash;
  await drawn;
  if (memory === route.memory) scrollTo(0, memory.scroll ?? 0);
});
addEventListener("languagechoice", () => {
  panel.draw();
  if (VIEWS[route.view]?.live) draw(view);
  else for (const card of main.querySelectorAll(".book")) card.reword?.();
});
addEventListener("focus", catchUp);
document.addEventListener("visibilitychange", catchUp);
for (const type of ["dragover", "drop"]) addEventListener(type, (event) => event.dataTransfer.types.includes("Files") && event.preventDefault()); // a near miss would leave the page

history.scrollRestoration = "manual";
setTheme(preferences.get("theme"));
const last = !location.hash && lastReader();
if (last) history.replaceState(null, "", new Reader(null, last.name, last.category).link("recommendations"));
navigate();
