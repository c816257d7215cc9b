// What the reader did, and how the theory was revised for it.

import { empty, h, heading, paged } from "./dom.js";
import { prolog } from "./prolog.js";

const PAGE = 30;
const MOMENT = new Intl.DateTimeFormat(undefined, { dateStyle: "medium", timeStyle: "short" });

export const revision = ({ step, before, after, why }, withClauses = true) => h("li.revision",
  h("p", h("b", step), " ", why),
  withClauses && [before && h("del", prolog(before)), after && h("ins", prolog(after))]);

export async function history(reader, { memory }) {
  const nothing = () => empty("Nothing has happened yet", "Each rating, and each rule that it changes, will be recorded here.");
  const entry = ({ time, summary, revisions }) => h(revisions.length ? "li.revised" : "li",
    h("time", { datetime: time }, MOMENT.format(new Date(time))),
    h("p", summary),
    revisions.length > 0 && h("ul", revisions.map((each) => revision(each))));
  const list = !reader.profile ? nothing() : await paged(h("ol.timeline"), memory, async (offset) => {
    const { history: entries, next } = await reader.get("/history", { limit: PAGE, offset });
    return { rows: entries.map(entry), next };
  }, nothing);
  return [heading("History", "What you did, and what it changed in your rules."), list];
}
