// A rule put together from menus. The server lists the conditions, so no relation is named here.

import { failure, fill, h, select } from "./dom.js";

const MOST_CONDITIONS = 3;
const STRENGTHS = [["1", "A little"], ["3", "A lot"], ["", "Always, whatever is learned"]];

const quoted = (text) => `'${text.trim().replace(/['\\]/g, "\\$&")}'`;

/** Its `prepare()` fetches the menus, and its `rule()` is the body for POST /rules. */
export function ruleMenus(reader) {
  const one = reader.hasBooks ? "a book" : "an item";
  const heads = { picks: `Move ${one} up my list`, skips: `Move ${one} down my list`, likes: `I like ${one}`, dislikes: `I dislike ${one}` };
  const [head, strength] = [select("What the rule says", Object.entries(heads)), select("How strongly", STRENGTHS, "3")];
  const [rows, box] = [h("div.conditions"), h("div.menus")];
  let conditions;
  const more = h("button.link", { type: "button", onclick: () => add().querySelector("select").focus() }, "Add a condition");
  const count = () => (more.hidden = rows.children.length >= MOST_CONDITIONS);
  const add = () => {
    const remove = rows.children.length > 0 && (() => {
      row.remove();
      count();
      more.focus();
    });
    const row = rows.appendChild(condition(conditions, remove));
    count();
    return row;
  };
  box.prepare = async () => {
    if (conditions) return;
    try {
      ({ conditions } = await reader.get("/conditions"));
    } catch (error) {
      return fill(box, failure(error, box.prepare));
    }
    add();
    fill(box, h("div.row", head), rows, more, h("div.row", strength, h("button.button.primary", "Add rule")));
  };
  box.rule = () => ({
    clause: `${head.value}(B) :- ${[...rows.children].map((row, n) => row.goals(`X${n + 1}`)).join(", ")}.`,
    weight: Number(strength.value) || null,
  });
  return box;
}

function condition(conditions, remove) {
  const numbered = (entries) => entries.map(({ english }, n) => [String(n), english]);
  const polarity = select("Whether it must hold", [["", remove ? "and it" : "if it"], ["not", remove ? "but not if it" : "unless it"]]);
  const relation = select("Condition", numbered(conditions), "0", () => offer());
  const value = h("input", { required: true, maxlength: 200, step: "any", autocomplete: "off", "aria-label": "Name or number" });
  const rest = h("div.row");
  let choice;
  const offer = () => {
    const { choices } = conditions[relation.value];
    const choose = (n) => {
      choice = choices[n];
      value.hidden = value.disabled = !choice.blank;
      value.type = choice.blank === "number" ? "number" : "text";
      value.placeholder = choice.blank === "number" ? "Number" : "Name";
    };
    fill(rest, choices.length > 1 && select("Which", numbered(choices), "0", choose), value);
    choose(0);
  };
  offer();
  const row = h("div.condition",
    h("div.row", polarity, relation, remove && h("button.clear", { type: "button", "aria-label": "Remove this condition", onclick: remove }, "×")), rest);
  row.goals = (variable) => {
    const given = choice.blank === "number" ? String(value.valueAsNumber) : quoted(value.value);
    const goals = choice.goals.replace(/\$(X|VALUE)/g, (_, name) => (name === "X" ? variable : given));
    return polarity.value ? `\\+ (${goals})` : goals;
  };
  return row;
}
