// The reader in charge: writing a rule, vetoing, taking either back, and choosing the learner.

import { form, h, select } from "./dom.js";
import { prolog } from "./prolog.js";
import { reporting, toast } from "./toast.js";

const LONGEST_RULE = 2000;
const KINDS = { add: ["Added", "Remove"], ban: ["Banned", "Restore"], veto: ["Vetoed", "Lift"] };

const singular = (slot) => (slot === "series" ? slot : slot.replace(/s$/, ""));

export function editList(reader, edits) {
  const row = (edit) => {
    const [done, undo] = KINDS[edit.kind];
    return h("li", h("span.badge", done),
      edit.kind === "veto" ? h("span", edit.text, " ", h("small", singular(edit.slot))) : prolog(edit.text),
      h("button.link", { "aria-label": `${undo}: ${edit.text}`, "data-key": `undo:${edit.text}`, onclick: reporting(() => reader.undo(edit)) }, undo));
  };
  return edits.length > 0 && h("section", h("h3", "What you have said"), h("ul.edits", { "aria-label": "Your edits" }, edits.map(row)));
}

/** A folded form around one field, whose errors show beneath it with the caret at the fault. */
function editor(title, field, send, ...content) {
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
  return h("details", h("summary", title), form("", submit, content, error));
}

export function ruleForm(reader) {
  const example = "tags" in reader.store.slots ? "likes(B) :- tag(B, adventure)." : "likes(B) :- word(B, dragon).";
  const field = h("textarea", {
    rows: 2, required: true, maxlength: LONGEST_RULE, spellcheck: "false", autocapitalize: "off",
    placeholder: example, "aria-label": "A rule in Prolog",
    onkeydown: (event) => event.key === "Enter" && (event.ctrlKey || event.metaKey) && field.form.requestSubmit(),
  });
  return editor("Write a rule", field, (clause) => reader.edit("rules", { clause }), field,
    h("div.row", h("small", "Start with likes(B) or dislikes(B). Your rules outrank learned ones."), h("button.button.primary", "Add rule")));
}

export function vetoForm(reader) {
  const named = Object.entries(reader.store.slots).filter(([, kind]) => kind !== "text").map(([slot]) => singular(slot));
  const what = select("What to veto", [...named, "word"]);
  const field = h("input", { required: true, maxlength: 200, autocomplete: "off", placeholder: "Name", "aria-label": "Name to veto" });
  return editor(`Veto ${named.length ? `by ${named.slice(0, 2).join(", ")} or word` : "a word"}`, field,
    (name) => reader.edit("vetoes", { what: what.value, name: name.trim() }),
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
