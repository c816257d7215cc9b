// Bringing a library in: the file, its progress, what became of its rows, and the matches that are in doubt.

import { upload } from "./api.js";
import { counted, failure, fill, fold, form, h, heading, select } from "./dom.js";
import { libraryTabs } from "./lists.js";
import { paged } from "./paging.js";
import { byline, chips, splitTitle } from "./titles.js";
import { reporting } from "./toast.js";

const PAGE = 25;
const MOST_NAMED = 12;
// The server's messages name the command line's options.
const OPTIONS = { scale: "Scale", dates: "Dates", column: "Columns", likes: "Take every row as a like", "skip-bad": "Skip bad rows", encoding: "Encoding", sheet: "Sheet" };

export async function importing(reader, route) {
  const { memory } = route;
  memory.importer ??= importer(reader, route); // made once, so that an import under way outlives a redraw
  const lead = "An export of Goodreads, StoryGraph, LibraryThing, Calibre, Letterboxd or the like, or any table of titles and ratings.";
  return [libraryTabs(reader, "import"), heading("Import your library", lead), memory.importer, reader.profile && (await doubts(reader, memory))];
}

function importer(reader, route) {
  const status = h("div", { role: "status" });
  const limit = `${reader.store.upload_bytes / 1e6} MB`;
  const options = optionsForm(() => send(latest));
  let latest, running;

  const progress = (text, share) => fill(status, h("div.working", h("span", text), h("progress", { value: share, "aria-label": text }),
    running && h("button.link", { onclick: () => running.abort() }, "Cancel")));

  async function send(file) {
    if (!file || running) return;
    latest = file;
    if (file.size > reader.store.upload_bytes) return fill(status, failure(new Error(`${file.name} is over the limit of ${limit}.`)));
    const { signal } = (running = new AbortController());
    const onprogress = (share) => (share < 1 ? progress(`Sending ${file.name}`, share) : progress("Matching it to the catalogue"));
    onprogress(0);
    try {
      const report = await upload(reader.address("/imports", { name: file.name, ...options.read() }), {}, file, onprogress, signal);
      running = null;
      progress("Learning your taste");
      await reader.get("/rules").catch(() => {}); // the panel reports what goes wrong with that
      fill(status, outcome(reader, report, route.memory));
    } catch (error) {
      fill(status, signal.aborted ? h("p.footnote", "Stopped. A file is imported whole or not at all, and importing it again does no harm.") : refusal(error, options));
    }
    running = null;
    route.reload();
  }

  const input = h("input", { type: "file", "data-key": "file", onchange: () => {
    send(input.files[0]);
    input.value = ""; // so that the same file can be chosen again
  } });
  const over = (isOver) => (event) => {
    event.preventDefault();
    zone.classList.toggle("over", isOver);
    if (event.type === "drop") send(event.dataTransfer.files[0]);
  };
  const zone = h("label.drop", { ondragover: over(true), ondragleave: over(false), ondrop: over(false) },
    input, h("span.button.primary", "Choose a file"), h("span", `or drop it here. CSV, Excel or JSON, up to ${limit}.`));
  return h("div.importer", zone, status, options);
}

function refusal(error, options) {
  if (error.status === 0) error.message += " Once it is back, choose the file again: no row is ever imported twice.";
  if (error.status === 422) options.open = true;
  const named = (whole, option) => (OPTIONS[option] ? `“${OPTIONS[option]}”` : whole);
  return failure(new Error(error.message.replace(/--([a-z-]+)/g, named) + (error.status === 422 ? " Nothing was imported." : "")));
}

function optionsForm(again) {
  const text = (placeholder) => h("input", { placeholder, maxlength: 200, autocomplete: "off" });
  const fields = {
    scale: text("such as 1-10"),
    dates: select("Dates", [["", "As the file suggests"], ["dmy", "Day first"], ["mdy", "Month first"], ["ymd", "Year first"]]),
    column: text("such as title=Work, rating=Stars"),
    encoding: text("such as cp1252"),
    sheet: text("of a workbook"),
    "skip-bad": h("input", { type: "checkbox" }),
    likes: h("input", { type: "checkbox" }),
  };
  const box = h("details", h("summary", "If the file needs explaining"), form(".choices", again,
    Object.entries(fields).map(([name, field]) => h("label", h("span", OPTIONS[name]), field)), h("button.button", "Try the file again")));
  const value = (name, field) => (field.type === "checkbox" ? field.checked : name === "column" ? field.value.split(",").map((each) => each.trim()) : field.value.trim());
  box.read = () => Object.fromEntries(Object.entries(fields).map(([name, field]) => [name.replace("-", "_"), value(name, field)]));
  return box;
}

function outcome(reader, report, { open }) {
  if (report.imported_before) return h("p.answer", "You have imported this file before, so nothing has changed.");
  const { ratings, new_items: lacking, skipped } = report;
  const figure = (count, text) => count > 0 && h("li", h("b", count.toLocaleString("en")), " ", text);
  const ways = Object.entries(report.matched).map(([how, rows]) => `${rows.toLocaleString("en")} by ${how}`).join(", ");
  return h("section.report",
    h("h2", `Matched ${(report.rows - report.unmatched).toLocaleString("en")} of ${counted(report.rows, reader.noun)}`),
    h("p.lead", `Read as ${report.format}.`, ways && ` Matched ${ways}.`),
    h("ul.figures", figure(ratings.added, "newly rated"), figure(ratings.changed, "rated anew"), figure(ratings.unchanged, "as they were"),
      figure(ratings.outdated, "left for a later rating"), figure(report.unrated, "read but not rated"), figure(report.wanted, "wanted"),
      figure(report.doubtful.length, "in doubt")),
    lacking.length > 0 && [
      h("h3", `Not in the catalogue: ${lacking.length.toLocaleString("en")}`),
      h("p.footnote", "They are kept as your own, and your rules learn from them."),
      chips(lacking, (title) => h("span.cited", { title }, h("cite", splitTitle(title)[0])), MOST_NAMED),
    ],
    skipped.length > 0 && fold(open, "skipped", `Skipped ${counted(skipped.length, "bad row")}`,
      h("ul.facts", skipped.map(({ line, cause }) => h("li", `Line ${line}: ${cause}.`)))),
    h("a.button.primary", { href: reader.link("recommendations", { started: 1 }) }, "See recommendations"));
}

async function doubts(reader, memory) {
  const named = (item) => h("div", h("cite", { dir: "auto" }, splitTitle(item.title)[0]), h("p.byline", { dir: "auto" }, byline(item)));
  const row = (item) => {
    const answer = (text, candidate) => h("button.button", {
      "aria-label": `${text}: ${(candidate ?? item).title}`, "data-key": `${text}:${item.id}:${candidate?.id}`,
      onclick: reporting(() => reader.settle(item, candidate)),
    }, text);
    return h("li.doubt", h("div", h("small", "You have"), named(item), answer(item.candidates.length > 1 ? "None of these" : "Not the same")),
      item.candidates.map((candidate) => h("div", h("small", "Is it"), named(candidate), answer("The same", candidate))));
  };
  const fetchPage = async (offset) => {
    const { matches, next } = await reader.get("/doubtful", { limit: PAGE, offset });
    return { entries: matches, next };
  };
  const list = await paged(h("ul", { "aria-label": "Doubtful matches" }), { reader, memory, fetchPage, row, whenEmpty: () => null });
  return list && h("section.part", h("header", h("h2", "Are these the same?"), h("p.lead", "Until you say, the catalogue's copy stays out of your lists.")), list);
}
