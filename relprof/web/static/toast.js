// The line at the foot of the page that confirms a change or reports a failure.

import { fill, h } from "./dom.js";

const SECONDS = 8;
const box = document.getElementById("toast");
let timer;

function close() {
  if (box.matches(":hover, :focus-within")) timer = setTimeout(close, 1000);
  else fill(box);
}

export function toast(message, ...actions) {
  clearTimeout(timer);
  const failed = message instanceof Error;
  const dismiss = h("button.dismiss", { "aria-label": "Dismiss", onclick: () => fill(box) }, "×");
  fill(box, h(failed ? "div.failed" : "div", h("span", failed ? message.message : message), actions, dismiss));
  if (!failed) timer = setTimeout(close, SECONDS * 1000);
}

/** A handler that reports its own failure. */
export const reporting = (action) => () => action().catch(toast);
