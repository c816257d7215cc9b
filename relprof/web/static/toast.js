// The line at the foot of the page that confirms a change or reports a failure.

import { connection } from "./api.js";
import { fill, h, keyed } from "./dom.js";

const SECONDS = 12;
const CLEARANCE_PX = 170;
const box = document.getElementById("toast");
let timer, shown, origin, isPointerLow;

/** The keyboard goes back to where it was. */
export function dismiss() {
  clearTimeout(timer);
  if (box.contains(document.activeElement)) goBack();
  fill(box);
  shown = undefined;
}

function goBack() {
  (keyed(document, origin) ?? document.getElementById("view")).focus({ preventScroll: true });
}

function close() {
  if (box.matches(":hover, :focus-within")) timer = setTimeout(close, 1000);
  else dismiss();
}

/** `message` may be an Error. */
export function toast(message, undo, ...links) {
  dismiss();
  const failed = message instanceof Error;
  const onclick = () => {
    dismiss();
    reporting(undo)();
  };
  const undoButton = undo && h("button", { onclick, title: "Ctrl-Z", "aria-keyshortcuts": "Control+Z" }, "Undo");
  shown = { isSilence: message.status === 0, undoButton, isNext: Boolean(undo) };
  origin = document.activeElement?.dataset.key;
  box.parentElement.classList.toggle("high", Boolean(isPointerLow)); // or it would cover what was just pressed
  fill(box, h(failed ? "div.failed" : "div", h("span", failed ? message.message : message), undoButton, links,
    h("button.dismiss", { "aria-label": "Dismiss", onclick: dismiss }, "×")));
  if (!shown.isSilence) timer = setTimeout(close, SECONDS * 1000);
}

/** A handler that reports its own failure. */
export const reporting = (action) => () => action().catch((error) => toast(error));

connection.addEventListener("answered", () => shown?.isSilence && dismiss());

// Undo is the next stop after a change, and leaving the toast either way leads back.
addEventListener("keydown", (event) => {
  if (!shown) return;
  const stops = [...box.querySelectorAll("a, button")].filter((each) => each.offsetParent);
  const isTyping = event.target.matches("input:not([type=checkbox]), textarea") && event.target.value !== "";
  const isUndo = event.key === "z" && (event.ctrlKey || event.metaKey) && !isTyping;
  if (isUndo && shown.undoButton) shown.undoButton.click();
  else if (event.key !== "Tab") return;
  else if (event.target === stops.at(event.shiftKey ? 0 : -1)) goBack();
  else if (shown.isNext && !event.shiftKey && !isTyping && !box.contains(event.target)) {
    shown.isNext = false;
    origin = event.target.dataset.key;
    shown.undoButton.focus();
  } else return;
  event.preventDefault();
});
addEventListener("pointerdown", ({ clientY, target }) => {
  if (shown) shown.isNext = false;
  if (!box.parentElement.contains(target)) isPointerLow = clientY > innerHeight - CLEARANCE_PX;
});
