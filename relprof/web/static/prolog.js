// Prolog text, coloured.

import { h } from "./dom.js";

const TOKEN = /('(?:[^'\\]|\\.)*')|([\p{Lu}_][\p{L}\p{N}_]*)|(:-|\\\+)|[\p{L}\p{N}_]+|[^]/gu;

export function prolog(text) {
  return h("code.prolog", [...text.matchAll(TOKEN)].map(([token, quoted, variable, operator]) =>
    quoted ? h("span.atom", token) : variable ? h("var", token) : operator ? h("span.operator", token) : token));
}
