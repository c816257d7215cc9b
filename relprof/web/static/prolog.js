// Prolog text, coloured, and whether the reader wants to see any.

import { h, preferences } from "./dom.js";

const TOKEN = /('(?:[^'\\]|\\.)*')|([\p{Lu}_][\p{L}\p{N}_]*)|(:-|\\\+)|[\p{L}\p{N}_]+|[^]/gu;

let language = preferences.get("language") ?? "English";

export const showsProlog = () => language === "Prolog";

/** The window hears "languagechoice" when it is used. */
export function languageSwitch() {
  const choice = (name) => {
    const onclick = () => {
      preferences.set("language", (language = name));
      dispatchEvent(new Event("languagechoice"));
    };
    return h("button", { "aria-pressed": name === language, "data-key": name, onclick }, name);
  };
  return h("div.switch", { role: "group", "aria-label": "Show rules in" }, ["English", "Prolog"].map(choice));
}

export function prolog(text) {
  return h("code.prolog", [...text.matchAll(TOKEN)].map(([token, quoted, variable, operator]) =>
    quoted ? h("span.atom", token) : variable ? h("var", token) : operator ? h("span.operator", token) : token));
}
