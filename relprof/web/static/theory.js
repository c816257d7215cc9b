// The panel that shows a reader's rules, and marks what their latest change did to them.

import { cited } from "./detail.js";
import { counted, empty, failure, fill, h, preferences, refill, signed, weight } from "./dom.js";
import { revision } from "./history.js";
import { prolog } from "./prolog.js";
import { editList, footer, steeringForms } from "./steering.js";
import { reporting } from "./toast.js";

const KEYWORDS = 30;
const MOST_EDITS = 200;
const SHOWN_NEWS = 3;
const LEAST_SHIFT = 0.005; // a weight that moves less still reads the same
const ORIGINS = { reader: "Written by you", learned: "Learned from your ratings", exception: "Exceptions", starter: "Starter rules, weighed for you" };

export class TheoryPanel {
  #open = new Set();
  #language = preferences.get("language") ?? "English";
  #readings = new Map(); // the English of each clause seen, for when it is banned
  #latest;
  #now; // what the server last said
  #before; // what it said before the latest change
  #change;

  constructor(reader, element) {
    const [head, body] = [h("header", { tabindex: -1 }), h("div", { tabindex: -1 })];
    Object.assign(this, { reader, element, head, body });
    this.forms = steeringForms(reader); // made once, so that a half-typed rule outlives a rating
    fill(element, head, this.forms, body);
  }

  async refresh(change) {
    const request = (this.#latest = {});
    if (change) [this.#before, this.#change] = [this.#now, change];
    try {
      const now = await this.#fetch();
      if (request !== this.#latest) return;
      if (this.#before?.learner && this.#before.learner !== now.learner) this.#before = undefined; // nothing to compare
      this.#now = now;
      for (const { clause, english } of now.rules) this.#readings.set(clause, english);
      this.#draw();
      if (change && !this.element.matches(":hover, :focus-within")) this.element.scrollTo(0, 0); // to the news
    } catch (error) {
      refill(this.body, failure(error, () => this.refresh()));
    }
  }

  async #fetch() {
    const { reader } = this;
    if (!reader.profile) return { has_clauses: true, base: null, rules: [], keywords: [], edits: [] };
    const [theory, { edits }] = await Promise.all([reader.get("/rules"), reader.get("/edits", { limit: MOST_EDITS })]);
    const { keywords } = theory.has_clauses ? { keywords: [] } : await reader.get("/keywords", { limit: KEYWORDS });
    return { ...theory, keywords, edits };
  }

  #draw() {
    const { has_clauses: hasClauses, edits } = this.#now;
    this.forms.allowRules(this.#now.base !== null || !this.reader.profile);
    refill(this.head, h("h2", hasClauses ? "Your rules" : "Your words"), hasClauses && this.#languages());
    refill(this.body,
      this.#news(),
      editList(this.reader, edits, (clause) => (this.#language === "English" && this.#readings.get(clause)) || prolog(clause)),
      hasClauses ? this.#clauses() : this.#keywords(),
      footer(this.reader, hasClauses));
  }

  #languages() {
    const choice = (language) => {
      const onclick = () => {
        preferences.set("language", (this.#language = language));
        this.#draw();
      };
      return h("button", { "aria-pressed": language === this.#language, "data-key": language, onclick }, language);
    };
    return h("div.switch", { role: "group", "aria-label": "Show rules in" }, ["English", "Prolog"].map(choice));
  }

  #fold(key, summary, ...content) {
    const ontoggle = ({ target }) => this.#open[target.open ? "add" : "delete"](key);
    return h("details", { open: this.#open.has(key), ontoggle }, h("summary", { "data-key": `fold:${key}` }, summary), content);
  }

  /** Why the theory was revised, and what its list cannot show: the rules that went, and the facts that came. */
  #news() {
    if (!this.#change || !this.#before) return null;
    const { rules } = this.#now;
    const reasons = this.#change.revisions.filter((step) => step.item !== null);
    const told = new Set(reasons.map((step) => step.before));
    const present = new Set(rules.map((rule) => rule.clause));
    const line = (label, text) => h("li.revision", h("p", h("b", label), " ", text));
    const lines = [
      ...reasons.map((step) => revision(step, this.#language === "Prolog")),
      ...this.#before.rules.filter((rule) => !present.has(rule.clause) && !told.has(rule.clause))
        .map((rule) => line("Gone", h("s", this.#wording(rule)))),
      ...rules.filter((rule) => rule.fact && !this.#earlier(rule)).map((fact) => line("New fact", this.#wording(fact))),
    ];
    const rest = lines.splice(SHOWN_NEWS);
    return lines.length > 0 && h("div.news", h("h3", "What just changed"), h("ul", lines),
      rest.length > 0 && this.#fold("news", `${rest.length} more`, h("ul", rest)));
  }

  #clauses() {
    const { rules, base } = this.#now;
    const advice = `Rate a few ${this.reader.noun}s, liked and not, and they will form here.`;
    if (!rules.length) return empty("No rules yet", advice);
    const facts = rules.filter((rule) => rule.fact);
    const group = ([origin, title]) => {
      const some = rules.filter((rule) => !rule.fact && rule.origin === origin);
      if (some.length) return h("section", h("h3", title), h("ul.rules", some.map((rule) => this.#rule(rule))));
      return origin === "learned" && h("section", h("h3", title), h("p.footnote", `None yet. ${advice}`));
    };
    return [
      Object.entries(ORIGINS).map(group),
      base !== null && h("p.footnote", `By these rules, everything starts at ${signed(base)} and gains the weight of each that fits it. Above zero is a like.`),
      facts.length > 0 && this.#fold("facts", `${counted(facts.length, "fact")} that they draw on`,
        h("ul.facts", facts.map((fact) => h("li", this.#wording(fact))))),
    ];
  }

  #earlier(rule) {
    return this.#before?.rules.find((each) => each.clause === rule.clause);
  }

  #wording(rule) {
    return this.#language === "Prolog" ? prolog(rule.clause) : rule.english;
  }

  #rule(rule) {
    const { reader } = this;
    const earlier = this.#earlier(rule);
    const isNew = Boolean(this.#before && !earlier) && (rule.origin !== "starter" || this.#before.rules.length > 0);
    const isRevised = this.#change?.revisions.some((step) => step.before && step.after === rule.clause);
    const shift = earlier && rule.weight !== null ? rule.weight - earlier.weight : 0;
    const covered = rule.right.length + rule.wrong.length;
    const hasNewRecord = earlier && (earlier.right.length !== rule.right.length || earlier.wrong.length !== rule.wrong.length);
    const isOwn = rule.origin === "reader";
    const ban = h("button.link.ban", {
      "aria-label": `Ban: ${rule.english}`, "data-key": `ban:${rule.clause}`,
      onclick: reporting(() => reader.edit("bans", { clause: rule.clause })),
    }, "Ban");
    const record = [
      h("span.meter", { "--share": `${(100 * rule.right.length) / covered}%`, "aria-hidden": true }),
      h(hasNewRecord ? "mark" : "span", `Right on ${rule.right.length} of ${covered}`),
    ];
    const evidence = (label, books) => books.length > 0 && [h("h3", label), cited(reader, books, 6)];
    const [side, verdict] = rule.clause.startsWith("dislikes(") ? ["against", "dislike"] : ["for", "like"];
    return h(isNew ? "li.rule.new" : "li.rule",
      h("div.gauge",
        rule.weight === null || isOwn ? h(`span.weight.${side}`, verdict) : weight(rule.weight),
        Math.abs(shift) >= LEAST_SHIFT && h("small.shift", { title: `Was ${signed(earlier.weight)}` }, shift > 0 ? "▲ " : "▼ ", Math.abs(shift).toFixed(2))),
      h("div",
        h("p", this.#wording(rule), isNew && h("span.badge", isRevised ? "Revised" : "New")),
        h("div.record",
          covered ? this.#fold(rule.clause, record, evidence("Right on", rule.right), evidence("Wrong on", rule.wrong)) : "Not yet tested",
          !isOwn && rule.weight !== null && ban)));
  }

  #keywords() {
    const { keywords, learner } = this.#now;
    const isNew = ({ word, slot }) => this.#before && !this.#before.keywords.some((old) => old.word === word && old.slot === slot);
    const chip = (keyword) => h(isNew(keyword) ? "li.new" : "li", h(`mark.${keyword.weight < 0 ? "against" : "for"}`,
      { title: `${keyword.slot}: ${signed(keyword.weight)}` }, keyword.word));
    const side = (label, some) => some.length > 0 && h("section", h("h3", label), h("ul.chips", some.map(chip)));
    return [
      h("p.footnote", `The learner ${learner} weighs words and has no rules. For rules, choose default below.`),
      side("For", keywords.filter((keyword) => keyword.weight > 0)),
      side("Against", keywords.filter((keyword) => keyword.weight < 0)),
    ];
  }
}
