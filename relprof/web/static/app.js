// The frame: which reader and view the address names, and what is drawn again after a change.

import { Reader, get } from "./api.js";
import { compare } from "./compare.js";
import { avatar, empty, failure, fill, h, preferences, refill } from "./dom.js";
import { history as historyView } from "./history.js";
import { forYou, search, yourBooks } from "./lists.js";
import { readers } from "./readers.js";
import { TheoryPanel } from "./theory.js";
import { reporting, toast } from "./toast.js";

// A view that is not `live` keeps its order after a change, so that nothing jumps from under the pointer.
const VIEWS = {
  recommendations: { tab: "For you", draw: forYou, live: true },
  rules: { tab: "Rules", draw: forYou, live: true }, // on a narrow screen the panel stands in the list's place
  ratings: { tab: "Rated", draw: yourBooks },
  compare: { tab: "Compare", draw: compare, live: true },
  history: { tab: "History", draw: historyView, live: true },
  search: { draw: search },
};
const TYPING_PAUSE_MS = 180;

const [layout, tabs, main, aside, searchForm, readerLink, themeButton, skip] =
  ["layout", "tabs", "view", "theory", "search", "reader", "theme", "skip"].map((id) => document.getElementById(id));
let reader, panel, route, latestDrawing;

function readAddress() {
  const [address, query] = location.hash.replace(/^#\/?/, "").split("?");
  const [name, view] = address.split("/");
  const given = Object.fromEntries(new URLSearchParams(query));
  const decoded = new URLSearchParams(`name=${name.replaceAll("+", "%2B")}`).get("name"); // never throws
  return { name: decoded, view: view || "recommendations", query: given, memory: { open: new Set() } };
}

/** Draw the view, unless a later call overtakes this one. */
async function draw(content) {
  const drawing = (latestDrawing = {});
  main.ariaBusy = true;
  const drawn = await content(() => drawing === latestDrawing).catch((error) => failure(error, navigate));
  if (drawing !== latestDrawing) return;
  refill(main, drawn);
  main.ariaBusy = false;
}

async function view() {
  if (Object.hasOwn(VIEWS, route.view)) return VIEWS[route.view].draw(reader, route, () => draw(view));
  return empty("There is no such view", h("a", { href: reader.link("recommendations") }, "Go to your recommendations"));
}

function navigate() {
  route = readAddress();
  return draw(async (isLatest) => {
    const { name, query } = route;
    if (!name) {
      reader = undefined;
      drawFrame();
      return readers(await get("/store"), route);
    }
    const isSame = reader?.name === name && reader.category === query.category;
    const next = isSame ? reader : new Reader(await get("/store"), name, query.category);
    await next.load(); // another tab or the command line may have changed things
    if (!isLatest()) return null;
    if (!isSame) follow(next);
    drawFrame();
    panel.refresh();
    return view();
  });
}

function follow(next) {
  reader = next;
  panel = new TheoryPanel(reader, aside);
  reader.addEventListener("change", ({ detail: { change, undo } }) => {
    if (reader !== next) return;
    toast(change.summary,
      route.view !== "rules" && h("a.narrow-only", { href: reader.link("rules") }, "Rules"),
      undo && h("button", { onclick: reporting(undo) }, "Undo"));
    panel.refresh(change);
    for (const card of main.querySelectorAll(".book")) card.refresh(!VIEWS[route.view]?.live);
    if (VIEWS[route.view]?.live) draw(view);
  });
}

function drawFrame() {
  for (const part of [tabs, aside, searchForm, readerLink]) part.hidden = !reader;
  layout.dataset.view = reader ? route.view : "readers";
  document.title = reader ? `${VIEWS[route.view]?.tab ?? "Search"} · ${reader.name} · relprof` : "relprof";
  if (!reader) return;
  fill(readerLink, avatar(reader.name), h("span", reader.name, reader.category && ` · ${reader.category}`));
  refill(tabs, Object.entries(VIEWS).map(([name, { tab }]) => tab &&
    h(`a.to-${name}`, { href: reader.link(name), "data-key": name, "aria-current": name === route.view ? "page" : null }, tab)));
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
addEventListener("hashchange", async () => {
  clearTimeout(runSearch.timer);
  searchForm.q.blur();
  await navigate();
  scrollTo(0, 0);
});

setTheme(preferences.get("theme"));
navigate();
