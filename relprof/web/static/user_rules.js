// The reader's own edits: writing a rule, vetoing, taking either back, and choosing the learner.

import { fill, fold, form, h, select } from "./dom.js";
import { ruleMenus } from "./menus.js";
import { prolog, showsProlog } from "./prolog.js";
import { rememberReader } from "./readers.js";
import { reporting, toast } from "./toast.js";

const LONGEST_RULE = 2000;
const KINDS = { add: ["Added", "Remove"], ban: ["Banned", "Restore"], turn: ["Turned", "Reset"], veto: ["Vetoed", "Lift"] };

const singular = (slot) => (/(ies|ss)$/.test(slot) ? slot : slot.replace(/s$/, ""));

export function editList(reader) {
  const row = (edit) => {
    const [done, undo] = KINDS[edit.kind];
    const note = edit.kind === "veto" ? singular(edit.slot) : edit.weight != null && `weight ${edit.weight}`;
    const onclick = reporting(() => reader.undo(edit));
    return h("li", h("span.badge", done),
      h("span", edit.kind !== "veto" && showsProlog() ? prolog(edit.text) : edit.english, " ", note && h("small", note)),
      h("button.link", { "aria-label": `${undo}: ${edit.english}`, "data-key": `undo:${edit.kind}:${edit.text}`, onclick }, undo));
  };
  return reader.edits.length > 0 && h("section", h("h3", "What you have said"), h("ul.edits", { "aria-label": "Your edits" }, reader.edits.map(row)));
}

/** A form whose errors show beneath it. `send` is tried on submit, and `blame` gives the words for its failure. */
function editor(send, blame, ...content) {
  const error = h("p.error", { role: "alert" });
  const submit = () => send().then(() => fill(error), (failure) => {
    if (failure.status === 0) toast(failure); // it may have been saved, and a toast goes once the server is back
    else fill(error, blame(failure));
  });
  const box = Object.assign(form("", submit, content, error), { hidden: true });
  box.oninput = () => fill(error);
  return box;
}

/** The same around one field, which is cleared once saved, unless more has been typed meanwhile. */
function fieldEditor(field, save, ...content) {
  const send = async () => {
    const sent = field.value;
    await save(sent.trimEnd());
    if (field.value === sent) field.value = "";
  };
  const blame = ({ message, line, column }) => {
    field.focus();
    if (!line) return message;
    const start = field.value.split("\n").slice(0, line - 1).reduce((sum, above) => sum + above.length + 1, column - 1);
    field.setSelectionRange(start, start + (field.value.slice(start).match(/^\w+/)?.[0].length ?? 1));
    return message;
  };
  return editor(send, blame, content);
}

/** Buttons, each of which opens its form. The one for Prolog shows only while Prolog does. */
export function ruleForms(reader) {
  const forms = { "Make a rule": menuForm(reader), "Write a rule": ruleForm(reader), "Veto something": vetoForm(reader) };
  const show = (wanted) => Object.values(forms).forEach(async (each, n) => {
    each.hidden = each !== wanted;
    buttons[n].ariaExpanded = !each.hidden;
    if (each.hidden) return;
    await each.prepare?.();
    (each.querySelector("textarea") ?? each.querySelector(each.prepare ? "select" : "input"))?.focus();
  });
  const buttons = Object.entries(forms).map(([text, each]) =>
    h("button.button.opener", { "aria-expanded": false, "data-key": text, onclick: () => show(each.hidden && each) }, text));
  const box = h("div.steering", h("div.row", buttons), Object.values(forms));
  box.refresh = () => {
    buttons[1].hidden = !showsProlog();
    if (buttons[1].hidden && !forms["Write a rule"].hidden) show();
  };
  return box;
}

function menuForm(reader) {
  const menus = ruleMenus(reader);
  const blame = ({ message }) => message.replace(/^Line \d+, column \d+: /, ""); // of Prolog that the reader never saw
  return Object.assign(editor(() => reader.edit("rules", menus.rule()), blame, menus), { prepare: menus.prepare });
}

function ruleForm(reader) {
  const example = "tags" in reader.store.slots ? "likes(B) :- tag(B, adventure)." : "likes(B) :- dragon(B).";
  const field = h("textarea", {
    rows: 2, required: true, maxlength: LONGEST_RULE, spellcheck: "false", autocapitalize: "off",
    placeholder: example, "data-key": "rule", "aria-label": "A rule in Prolog",
    onkeydown: (event) => event.key === "Enter" && (event.ctrlKey || event.metaKey) && field.form.requestSubmit(),
  });
  return fieldEditor(field, (clause) => reader.edit("rules", { clause }), field,
    h("div.row", h("small", "Start with likes(B), dislikes(B), picks(B) or skips(B). It outranks all that is learned."), h("button.button.primary", "Add rule")));
}

function vetoForm(reader) {
  const named = Object.entries(reader.store.slots).filter(([, kind]) => kind === "names" || kind === "tags").map(([slot]) => singular(slot));
  const what = select("What to veto", [...named, "word"]);
  const field = h("input", { required: true, maxlength: 200, autocomplete: "off", placeholder: "Name or word", "aria-label": "Name to veto", "data-key": "veto" });
  return fieldEditor(field, (name) => reader.edit("vetoes", { what: what.value, name: name.trim() }),
    h("div.row", what, field, h("button.button.primary", "Veto")));
}

export function footer(reader, hasClauses, open) {
  if (!reader.profile) return null;
  const erase = async () => {
    const whose = reader.category ? `the ${reader.category} profile of ${reader.name}` : reader.name;
    if (!confirm(`Erase ${whose}, with every rating and rule? This cannot be undone.`)) return;
    await reader.call("DELETE", "");
    rememberReader(null);
    addEventListener("hashchange", () => toast(`Erased ${whose}.`), { once: true }); // after the old reader's toast has gone
    location.hash = "#/";
  };
  const { learners, learner_notes: notes } = reader.store;
  const { learner } = reader.profile;
  const choose = (chosen) => reader.configure({ learner: chosen }).catch((error) => {
    box.value = learner;
    toast(error);
  });
  const box = select("Learner", learners, learner, choose);
  return h("footer",
    h("label", "Learner ", box),
    hasClauses && showsProlog() && h("a.link", { href: `/api${reader.address("/program")}`, download: "theory.pl" }, "Download"),
    h("button.link.danger", { onclick: reporting(erase) }, "Erase reader"),
    h("p", notes[learner]),
    fold(open, "learners", "What each learner is", h("dl", learners.map((name) => [h("dt", name), h("dd", notes[name])]))));
}
