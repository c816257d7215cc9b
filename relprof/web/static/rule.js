// One rule in the panel: its weight, its wording, its chart, its record, and the ways to steer it.

import { fold, h, percent, signed, weight } from "./dom.js";
import { prolog, showsProlog } from "./prolog.js";
import { chips, cited } from "./titles.js";
import { reporting } from "./toast.js";

const LEAST_SHIFT = 0.005; // a weight that moves less still reads the same
const MOST_CITED = 6;
const LEAST_SPAN = 0.25;
const TURN = 2;

export const wording = (rule) => (showsProlog() ? prolog(rule.clause) : rule.english);

const hasChart = (rule) => rule.origin !== "starter" && !rule.fact && rule.share != null && rule.catalogue_share != null;

/** The share that a whole bar stands for, so that all charts have one scale. */
export const chartSpan = (rules) => Math.max(LEAST_SPAN, ...rules.filter(hasChart).flatMap((rule) => [rule.share, rule.catalogue_share]));

/** How much of the reader's own the rule holds of, against how much of the catalogue. */
function chart(reader, { share, catalogue_share: usual }, span) {
  const bar = (kind, label, part) => [h("span", label), h(`span.bar.${kind}`, { "--share": `${(100 * part) / span}%` }), h("b", percent(part))];
  const label = `${percent(share)} of your ${reader.noun}s, and ${percent(usual)} of the catalogue`;
  return h("div.chart", { role: "img", "aria-label": label }, bar("own", `Your ${reader.noun}s`, share), bar("usual", "Catalogue", usual));
}

function controls(reader, rule, edit) {
  const control = (text, label, act) =>
    h("button.link", { "aria-label": `${label}: ${rule.english}`, "data-key": `${text}:${rule.clause}`, onclick: reporting(act) }, text);
  const turn = (factor) => () => reader.edit("turns", { clause: rule.clause, factor });
  return h("div.controls",
    (!edit || edit.weight != null) && [control("Up", "Turn up", turn(TURN)), control("Down", "Turn down", turn(1 / TURN))],
    edit ? control("Remove", "Remove rule", () => reader.undo(edit)) : control("Ban", "Ban", () => reader.edit("bans", { clause: rule.clause })));
}

/** `earlier` is the rule as it was before the latest change, and `badge` says if that change brought it. */
export function ruleRow(reader, rule, { earlier, badge, open, span }) {
  const edit = reader.edits.find(({ kind, text }) => kind === "add" && text === rule.clause);
  const isOutright = Boolean(edit) && edit.weight == null;
  const shift = earlier && !isOutright ? rule.weight - earlier.weight : 0;
  const covered = rule.right.length + rule.wrong.length;
  const hasNewRecord = earlier && (earlier.right.length !== rule.right.length || earlier.wrong.length !== rule.wrong.length);
  const group = (label, list) => list && [h("h4", label), list];
  const isPicking = rule.question === "picks";
  const summary = !covered ? "What it draws on" : isPicking ? `Fits ${covered} of yours` : `Right on ${rule.right.length} of ${covered}`;
  const record = (covered > 0 || rule.facts.length > 0) && fold(open, rule.clause, h(hasNewRecord ? "mark" : "span", summary),
    isPicking ? group("Fits", cited(reader, [...rule.right, ...rule.wrong], MOST_CITED))
      : [group("Right on", cited(reader, rule.right, MOST_CITED)), group("Wrong on", cited(reader, rule.wrong, MOST_CITED))],
    group("Draws on", chips(rule.facts, (fact) => h("span", showsProlog() ? fact.text : fact.name), MOST_CITED)));
  return h(badge ? "li.rule.new" : "li.rule",
    h("div.gauge",
      isOutright ? h(`span.weight.${rule.weight < 0 ? "against" : "for"}`, rule.weight < 0 ? "never" : "always") : weight(rule.weight),
      Math.abs(shift) >= LEAST_SHIFT && h("small.shift", { title: `Was ${signed(earlier.weight)}` }, shift > 0 ? "▲ " : "▼ ", Math.abs(shift).toFixed(2))),
    h("div",
      h("p", wording(rule), edit && h("span.badge.yours", "Yours"), badge && h("span.badge", badge)),
      hasChart(rule) && chart(reader, rule, span),
      h("div.record", record || h("span", isPicking ? "Fits none of yours" : "Not yet tested"), !rule.fact && controls(reader, rule, edit))));
}
