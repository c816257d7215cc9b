// The address, and what the page remembers of each place in the browser's history.

import { withQuery } from "./api.js";

const memories = new Map();

/** `memory` is the same object whenever Back or Forward leads here again: open folds, pages shown, and so on. */
export function readRoute() {
  const [address, query] = location.hash.replace(/^#\/?/, "").split("?");
  const [name, view] = address.split("/");
  if (!history.state?.visit) history.replaceState({ visit: Math.random() }, "");
  if (!memories.has(history.state.visit)) memories.set(history.state.visit, { open: new Set() });
  return {
    name: new URLSearchParams(`name=${name.replaceAll("+", "%2B")}`).get("name"), // never throws
    view: view || "recommendations",
    query: Object.fromEntries(new URLSearchParams(query)),
    memory: memories.get(history.state.visit),
  };
}

/** Put a view's choices in its address, without a new step for Back. */
export function amendRoute(route, choices) {
  history.replaceState(history.state, "", withQuery(location.hash.split("?")[0], { ...route.query, ...choices }));
}
