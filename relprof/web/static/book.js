// One item in a list: its stars, what else can be done with it, and the way into its explanation.

import { about, detail } from "./detail.js";
import { failure, h, hue, refill } from "./dom.js";
import { ratingControl } from "./stars.js";
import { byline, splitTitle } from "./titles.js";
import { reporting } from "./toast.js";

const STATUS = { withdrawn: "Withdrawn", private: "Your own copy" };

/** The lists that an item can be put on, as this catalogue would name them. */
export const listNames = ({ hasBooks }) =>
  ({ wanted: hasBooks ? "Want to read" : "Want it", read: hasBooks ? "Already read" : "Already had", dismissed: "Not for me" });

function cover({ title, authors }) {
  const initial = title.replace(/^(the|an?)\s+/i, "").match(/[\p{L}\p{N}]/u)?.[0] ?? "?";
  return h("div.cover", { "--hue": hue(authors[0] ?? title), "aria-hidden": true }, initial.toUpperCase());
}

const names = (item) => h("div.names",
  h("h2", { dir: "auto" }, splitTitle(item.title)[0], STATUS[item.status] && h("span.badge", STATUS[item.status])),
  h("p.byline", { dir: "auto" }, byline(item) && h("span.credits", byline(item)), " ", item.explanation?.expected && h("span.expected", `For you, ${item.explanation.expected}`)));

/** Each button puts the item on a list, and pressed again takes it off. */
function listButtons(reader, item) {
  const isOn = (list) => Boolean(reader.marks.get(item.id)?.[list]);
  const buttons = Object.entries(listNames(reader)).map(([list, name]) => [list,
    h("button.pill", { "data-key": `${list}:${item.id}`, onclick: reporting(() => reader.mark(item.id, list, !isOn(list))) }, name)]);
  const group = h("div.pills", { role: "group", "aria-label": `Act on ${item.title}` }, buttons.map(([, button]) => button),
    h("a.pill", { href: reader.link("recommendations", { like: item.id }), "data-key": `like:${item.id}` }, "More like this"));
  group.paint = () => {
    for (const [list, button] of buttons) {
      button.ariaPressed = isOn(list);
      button.disabled = list !== "dismissed" && !isOn(list) && reader.marks.get(item.id)?.rating != null;
    }
    buttons[0][1].disabled ||= isOn("read");
  };
  return group;
}

/** A recommendation brings its `explanation`. Any other item is asked "why not?". */
export async function book(reader, item, memory, question = "Why not?") {
  const key = `${question}:${item.id}`;
  const [rating, lists] = [ratingControl(reader, item), listButtons(reader, item)];
  const opened = h("div.detail", { hidden: true, tabindex: -1 });
  const toggle = h("button.link.opener", { "aria-expanded": false, "data-key": `open:${key}` }, question);

  const show = async () => {
    const isOpen = memory.open.has(key);
    toggle.ariaExpanded = isOpen;
    if (isOpen) refill(opened, await detail(reader, item).catch((error) => failure(error, show)));
    opened.hidden = !memory.open.has(key);
  };
  toggle.onclick = () => {
    if (!memory.open.delete(key)) memory.open.add(key);
    show();
  };

  const card = h("li.book", cover(item), names(item), rating,
    h("p.reason", item.explanation && h("span", item.explanation.reason), " ", toggle), lists, opened);
  card.refresh = () => {
    rating.paint();
    lists.paint();
    if (!item.explanation) show(); // a recommendation's is as old as its list
  };
  card.reword = show;
  lists.paint();
  await show();
  return card;
}

/** A small card for a new reader. Its description opens over the page, so that no other card moves. */
export function starter(reader, item) {
  const rating = ratingControl(reader, item);
  const onclick = () => {
    const dialog = h("dialog", { "aria-label": item.title, onclose: () => dialog.remove() },
      names(item), about(reader.store.slots, item) || h("p.blurb", "The catalogue has no description of it."),
      h("button.button", { onclick: () => dialog.close() }, "Close"));
    dialog.onclick = ({ target, offsetX: x, offsetY: y }) =>
      target === dialog && (x < 0 || y < 0 || x > dialog.offsetWidth || y > dialog.offsetHeight) && dialog.close();
    dialog.tabIndex = 0; // a long one scrolls
    card.append(dialog);
    dialog.showModal();
    dialog.focus();
    dialog.scrollTo(0, 0);
  };
  const card = h("li.book", cover(item), names(item), rating,
    h("p.reason", h("button.link", { onclick, "aria-haspopup": "dialog", "data-key": `about:${item.id}` }, "About it")));
  card.refresh = rating.paint;
  return card;
}
