// Two learners' lists from the same ratings, side by side.

import { empty, failure, h, heading, preferences, select } from "./dom.js";
import { byline, splitTitle } from "./titles.js";
import { reporting } from "./toast.js";

const LENGTH = 10;

export async function compare(reader, { query, choose, redraw }) {
  const title = "Two learners, side by side";
  if (!reader.profile?.ratings) {
    return [heading(title), empty("There is nothing to compare yet", h("a", { href: reader.link("recommendations") }, "Rate something"), " first.")];
  }
  const own = reader.profile.learner;
  const named = (query.learners ?? preferences.get("compare") ?? "").split(",");
  const learners = [own, own === "rocchio" ? "default" : "rocchio"].map((usual, side) => (reader.store.learners.includes(named[side]) ? named[side] : usual));
  const lists = await Promise.all(learners.map((learner) =>
    reader.ask("/recommendations", { n: LENGTH, learner }).then((found) => found.recommendations, (error) => error)));
  const ids = lists.map((list) => (list instanceof Error ? [] : list.map((item) => item.id)));

  const entry = (item, otherRank) => h("li",
    h("h2", { dir: "auto" }, splitTitle(item.title)[0], " ", otherRank > 0 && h("span.badge", `Also no. ${otherRank}`)),
    h("p.byline", byline(item)), h("p.reason", item.explanation.reason));
  const column = (learner, side) => {
    const onchange = (chosen) => {
      const both = learners.with(side, chosen).join(",");
      preferences.set("compare", both);
      choose({ learners: both });
    };
    const adopt = h("button.link", { onclick: reporting(() => reader.configure({ learner })) }, "Use this one");
    const list = lists[side];
    return h("section",
      h("header", select(`${side ? "Second" : "First"} learner`, reader.store.learners, learner, onchange),
        learner === own ? h("span.byline", "In use") : adopt,
        h("p.footnote", reader.store.learner_notes[learner])),
      list instanceof Error ? failure(list, redraw)
        : list.length ? h("ol.ranking", list.map((item) => entry(item, ids[1 - side].indexOf(item.id) + 1)))
        : empty("Nothing to recommend", "Everything on offer is rated, read or vetoed."));
  };
  const shared = ids[0].filter((id) => ids[1].includes(id)).length;
  const agreement = ids.every((list) => list.length) ? ` These two share ${shared || "none"} of their top ${ids[0].length}.` : "";
  return [heading(title, `Both learn from the same ratings.${agreement}`), h("div.sides", learners.map(column))];
}
