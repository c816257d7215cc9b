// The panel that shows a reader's rules, and marks what their latest change did to them.

import { cited } from "./detail.js";
import { counted, empty, failure, fill, h, preferences, refill, signed, weight } from "./dom.js";
import { revision } from "./history.js";
import { prolog } from "./prolog.js";
import { editList, footer, ruleForm, vetoForm } from "./steering.js";
import { reporting } from "./toast.js";

const KEYWORDS = 30;
const MOST_EDITS = 200;
const SHOWN_REVISIONS = 2;
const LEAST_SHIFT = 0.005; // a weight that moves less still reads the same
const ORIGINS = { reader: "Yours", exception: "Exception" };

export class TheoryPanel {
  #open = new Set();
  #language = preferences.get("language") ?? "English";
  #latest;
  #now; // what the server last said
  #before; // what it said before the latest change
  #change;

  constructor(reader, element) {
    Object.assign(this, { reader, element, top: h("div", { tabindex: -1 }), bottom: h("div", { tabindex: -1 }) });
    this.addRule = ruleForm(reader); // made once, so that a half-typed rule outlives a rating
    fill(element, this.top, h("div.steering", this.addRule, vetoForm(reader)), this.bottom);
  }

  async refresh(change) {
    const request = (this.#latest = {});
    if (change) [this.#before, this.#change] = [this.#now, change];
    try {
      const now = await this.#fetch();
      if (request !== this.#latest) return;
      this.#now = now;
      this.#draw();
    } catch (error) {
      refill(this.top, failure(error, () => this.refresh()));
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
    this.addRule.hidden = !hasClauses;
    refill(this.top,
      h("header", h("h2", hasClauses ? "Your rules" : "Your words"), hasClauses && this.#languages()),
      this.#news(),
      hasClauses ? this.#clauses() : this.#keywords(),
      editList(this.reader, edits));
    refill(this.bottom, footer(this.reader, hasClauses));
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

  #news() {
    if (!this.#change?.revisions.length) return null;
    const steps = this.#change.revisions.map((step) => revision(step, this.#language === "Prolog"));
    const rest = steps.splice(SHOWN_REVISIONS);
    return h("div.news", h("h3", "What just changed"), h("ul", steps),
      rest.length > 0 && this.#fold("news", `${rest.length} more`, h("ul", rest)));
  }

  #clauses() {
    const { rules, base } = this.#now;
    const present = new Set(rules.map((rule) => rule.clause));
    const rewritten = new Set(this.#change?.revisions.filter((step) => step.after).map((step) => step.before));
    const gone = this.#before?.rules.filter((rule) => !present.has(rule.clause) && !rewritten.has(rule.clause)) ?? [];
    const isNewFact = (rule) => rule.fact && this.#before && !this.#earlier(rule);
    const facts = rules.filter((rule) => rule.fact && !isNewFact(rule));
    const shown = [...rules.filter((rule) => !rule.fact), ...rules.filter(isNewFact)];
    if (!rules.length && !gone.length) {
      return empty("No rules yet", `Rate a few ${this.reader.noun}s, and they will form here, each with the ratings behind it.`);
    }
    return [
      h("ul.rules", { "aria-label": "Rules" }, shown.map((rule) => this.#rule(rule)), gone.map((rule) =>
        h("li.rule.gone", h("span.badge", "Dropped"), h("del", this.#wording(rule))))),
      base !== null && h("p.footnote", `Everything starts at ${signed(base)} and gains the weight of each rule that fits it. A total above zero is a like.`),
      facts.length > 0 && this.#fold("facts", `${counted(facts.length, "fact")} that these rules draw on`,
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
    const isNew = Boolean(this.#before && !earlier);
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
    const isAgainst = rule.clause.startsWith("dislikes(");
    return h(isNew ? "li.rule.new" : "li.rule",
      h("div.gauge",
        rule.weight === null ? h(`span.weight.${isAgainst ? "against" : "for"}`, rule.fact ? "fact" : isAgainst ? "no" : "yes") : weight(rule.weight),
        Math.abs(shift) >= LEAST_SHIFT && h("small.shift", { title: `Was ${signed(earlier.weight)}` }, shift > 0 ? "▲ " : "▼ ", Math.abs(shift).toFixed(2))),
      h("div",
        h("p", this.#wording(rule), isNew && h("span.badge", isRevised ? "Revised" : "New"), ORIGINS[rule.origin] && h("span.badge", ORIGINS[rule.origin])),
        h("div.record",
          covered ? this.#fold(rule.clause, record, evidence("Right on", rule.right), evidence("Wrong on", rule.wrong)) : !rule.fact && h("span", "Not yet tested"),
          !isOwn && !rule.fact && ban)));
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
