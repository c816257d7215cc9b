// The panel that shows a reader's rules, and marks what their latest change did to them.

import { counted, empty, failure, fill, fold, h, refill, signed } from "./dom.js";
import { languageSwitch } from "./prolog.js";
import { chartSpan, ruleRow, wording } from "./rule.js";
import { editList, footer, ruleForms } from "./user_rules.js";

const KEYWORDS = 30;
const SHOWN_NEWS = 2;
const QUESTIONS = { picks: "What you pick up", likes: "What you enjoy" };

export class TheoryPanel {
  #open = new Set();
  #places = new Map(); // a rule keeps its place while it is turned, so that the next press finds it there
  #unfolded = new Set(); // the questions whose common rules have had their first chance to open
  #latest;
  #now; // what the server last said
  #before; // what it said before the latest change
  #change;
  #version;
  #gone = [];

  constructor(reader, element) {
    const [head, body] = [h("header", { tabindex: -1 }), h("div", { tabindex: -1 })];
    Object.assign(this, { reader, element, head, body });
    this.forms = ruleForms(reader); // made once, so that a half-typed rule outlives a rating
    fill(element, head, this.forms, body);
  }

  async refresh(change) {
    const request = (this.#latest = {});
    const version = this.reader.profile?.version;
    if (change || version !== this.#version) [this.#before, this.#change] = [change && this.#now, change];
    this.#version = version;
    try {
      const now = await this.#fetch();
      if (request !== this.#latest) return;
      if (this.#before?.learner !== now.learner) this.#before = undefined; // nothing to compare
      if (!this.#change?.replaced && this.#change?.edit?.kind !== "turn") {
        this.#places = new Map(now.rules.map((rule, place) => [rule.clause, place]));
        this.#gone = this.#before?.rules.filter((rule) => !this.#places.has(rule.clause)) ?? [];
      }
      this.#now = now;
      for (const { clause, english } of now.rules) this.reader.readings.set(clause, english);
      this.draw();
      if (change && !this.element.matches(":hover, :focus-within")) this.element.scrollTo(0, 0); // to the news
    } catch (error) {
      if (request === this.#latest) refill(this.body, failure(error, () => this.refresh()));
    }
  }

  async #fetch() {
    const { reader } = this;
    if (!reader.profile) return { has_clauses: true, base: null, rules: [], keywords: [] };
    const theory = await reader.get("/rules");
    const { keywords } = theory.has_clauses ? { keywords: [] } : await reader.get("/keywords", { limit: KEYWORDS });
    return { ...theory, keywords };
  }

  draw() {
    if (!this.#now) return;
    const { has_clauses: hasClauses } = this.#now;
    this.forms.refresh();
    refill(this.head, h("h2", hasClauses ? "Your rules" : "Your words"), languageSwitch());
    refill(this.body, this.#news(), hasClauses ? this.#clauses() : this.#keywords(), editList(this.reader), footer(this.reader, hasClauses, this.#open));
  }

  /** What the list itself cannot show: the rules that went. */
  #news() {
    const lines = this.#gone.map((rule) => h("li.revision", h("p", h("b", "Gone"), " ", h("s", wording(rule)))));
    const rest = lines.splice(SHOWN_NEWS);
    return lines.length > 0 && h("div.news", h("h3", "What just changed"), h("ul", lines),
      rest.length > 0 && fold(this.#open, "news", `${rest.length} more`, h("ul", rest)));
  }

  #clauses() {
    const { reader } = this;
    const added = new Set(reader.edits.filter((edit) => edit.kind === "add").map((edit) => edit.text));
    const place = (rule) => this.#places.get(rule.clause) ?? -1;
    const rules = this.#now.rules.filter((rule) => rule.origin !== "reader" || added.has(rule.clause)) // less the vetoes
      .toSorted((one, other) => place(one) - place(other));
    const advice = `Rate a few ${reader.noun}s, liked and not, and they will form here.`;
    if (!rules.length) return empty("No rules yet", advice);
    const list = (some) => h("ul.rules", some.map((rule) => this.#rule(rule, chartSpan(rules))));
    const question = ([key, title]) => {
      const its = rules.filter((rule) => rule.question === key);
      const exceptions = its.filter((rule) => rule.fact);
      const [own, starters] = [false, true].map((isStarter) => its.filter((rule) => !rule.fact && (rule.origin === "starter") === isStarter));
      if (!own.length && !this.#unfolded.has(key)) this.#open.add(`starters:${key}`);
      this.#unfolded.add(key);
      return its.length > 0 && h("section.question", h("h3", title),
        own.length ? list(own) : h("p.footnote", "No rule of your own yet. They come with more ratings."),
        starters.length > 0 && fold(this.#open, `starters:${key}`, `${counted(starters.length, "common rule")}, weighed for you`, list(starters)),
        exceptions.length > 0 && fold(this.#open, `exceptions:${key}`, counted(exceptions.length, "exception"), list(exceptions)));
    };
    return [
      Object.entries(QUESTIONS).map(question),
      this.#now.base !== null && h("p.footnote", `Everything starts at ${signed(this.#now.base)}. What you enjoy is added, and above zero is a like. What you pick up is added too, and the total orders your list.`),
    ];
  }

  #rule(rule, span) {
    const earlier = this.#before?.rules.find((each) => each.clause === rule.clause);
    const isNew = this.#before && !earlier;
    const isRevised = this.#change?.revisions?.some((step) => step.before && step.after === rule.clause);
    return ruleRow(this.reader, rule, { earlier, badge: isNew ? (isRevised ? "Revised" : "New") : null, open: this.#open, span });
  }

  #keywords() {
    const { keywords, learner } = this.#now;
    const isNew = ({ word, slot }) => this.#before && !this.#before.keywords.some((old) => old.word === word && old.slot === slot);
    const chip = (keyword) => h(isNew(keyword) ? "li.new" : "li", h(`mark.${keyword.weight < 0 ? "against" : "for"}`,
      { title: `${keyword.slot}: ${signed(keyword.weight)}` }, keyword.word));
    const side = (label, some) => some.length > 0 && h("section", h("h3", label), h("ul.chips", some.map(chip)));
    return [
      h("p.footnote", `The learner ${learner} weighs words and learns no rules. For rules, choose default below.`),
      side("For", keywords.filter((keyword) => keyword.weight > 0)),
      side("Against", keywords.filter((keyword) => keyword.weight < 0)),
    ];
  }
}
