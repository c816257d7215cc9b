// The reader in charge: writing a rule, vetoing, taking either back, and choosing the learner.

import { form, h, select } from "./dom.js";
import { reporting, toast } from "./toast.js";

const LONGEST_RULE = 2000;
const KINDS = { add: ["Added", "Remove"], ban: ["Banned", "Restore"], veto: ["Vetoed", "Lift"] };

const singular = (slot) => (/(ies|ss)$/.test(slot) ? slot : slot.replace(/s$/, ""));

export function editList(reader, edits, wording) {
  const row = (edit) => {
    const [done, undo] = KINDS[edit.kind];
    return h("li", h("span.badge", done),
      edit.kind === "veto" ? h("span", edit.text, " ", h("small", singular(edit.slot))) : h("span", wording(edit.text)),
      h("button.link", { "aria-label": `${undo}: ${edit.text}`, "data-key": `undo:${edit.text}`, onclick: reporting(() => reader.undo(edit)) }, undo));
  };
  return edits.length > 0 && h("section", h("h3", "What you have said"), h("ul.edits", { "aria-label": "Your edits" }, edits.map(row)));
}

/** A form around one field, whose errors show beneath it with the caret at the fault. */
function editor(field, send, ...content) {
  const error = h("p.error", { role: "alert" });
  const submit = async () => {
    try {
      await send(field.value);
      field.value = error.textContent = "";
    } catch (failure) {
      error.textContent = failure.message;
      field.focus();
      if (!failure.line) return;
      const above = field.value.split("\n").slice(0, failure.line - 1);
      const start = above.reduce((sum, line) => sum + line.length + 1, failure.column - 1);
      field.setSelectionRange(start, start + (field.value.slice(start).match(/^\w+/)?.[0].length ?? 1));
    }
    field.ariaInvalid = Boolean(error.textContent);
  };
  return Object.assign(form("", submit, content, error), { hidden: true, field });
}

/** Two buttons, each of which opens its form. */
export function steeringForms(reader) {
  const forms = [ruleForm(reader), vetoForm(reader)];
  const show = (wanted) => forms.forEach((each, n) => {
    each.hidden = each !== wanted;
    buttons[n].ariaExpanded = !each.hidden;
    if (!each.hidden) each.field.focus();
  });
  const buttons = ["Write a rule", "Veto something"].map((text, n) =>
    h("button.button.opener", { "aria-expanded": false, onclick: () => show(forms[n].hidden && forms[n]) }, text));
  const box = h("div.steering", h("div.row", buttons), forms);
  box.allowRules = (allowed) => {
    buttons[0].hidden = !allowed;
    if (!allowed && !forms[0].hidden) show();
  };
  return box;
}

function ruleForm(reader) {
  const example = "tags" in reader.store.slots ? "likes(B) :- tag(B, adventure)." : "likes(B) :- dragon(B).";
  const field = h("textarea", {
    rows: 2, required: true, maxlength: LONGEST_RULE, spellcheck: "false", autocapitalize: "off",
    placeholder: example, "aria-label": "A rule in Prolog",
    onkeydown: (event) => event.key === "Enter" && (event.ctrlKey || event.metaKey) && field.form.requestSubmit(),
  });
  return editor(field, (clause) => reader.edit("rules", { clause }), field,
    h("div.row", h("small", "Start with likes(B) or dislikes(B). Your rules outrank learned ones."), h("button.button.primary", "Add rule")));
}

function vetoForm(reader) {
  const named = Object.entries(reader.store.slots).filter(([, kind]) => kind === "names" || kind === "tags").map(([slot]) => singular(slot));
  const what = select("What to veto", [...named, "word"]);
  const field = h("input", { required: true, maxlength: 200, autocomplete: "off", placeholder: "Name or word", "aria-label": "Name to veto" });
  return editor(field, (name) => reader.edit("vetoes", { what: what.value, name: name.trim() }),
    h("div.row", what, field, h("button.button.primary", "Veto")));
}

export function footer(reader, hasClauses) {
  if (!reader.profile) return null;
  const erase = async () => {
    const whose = reader.category ? `the ${reader.category} profile of ${reader.name}` : reader.name;
    if (!confirm(`Erase ${whose}, with every rating and rule? This cannot be undone.`)) return;
    await reader.call("DELETE", "");
    toast(`Erased ${whose}.`);
    location.hash = "#/";
  };
  const choose = (learner) => reporting(() => reader.configure({ learner }))();
  return h("footer",
    h("label", "Learner ", select("Learner", reader.store.learners, reader.profile.learner, choose)),
    hasClauses && h("a.link", { href: reader.address("/program"), download: "theory.pl" }, "Download"),
    h("button.link.danger", { onclick: reporting(erase) }, "Erase reader"));
}
