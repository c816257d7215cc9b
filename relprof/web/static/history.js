// What the reader did, and how the theory was revised for it.

import { counted, empty, fold, h, heading } from "./dom.js";
import { paged } from "./paging.js";
import { prolog, showsProlog } from "./prolog.js";

const PAGE = 30;
const MOST_UNFOLDED = 2;
const MOMENT = new Intl.DateTimeFormat(undefined, { dateStyle: "medium", timeStyle: "short" });

function revision({ step, why, before, after, before_english: was, after_english: is }) {
  const [gone, come] = showsProlog() ? [before && prolog(before), after && prolog(after)] : [was, is];
  const isWithheld = !before && !after;
  return h("li.revision", (showsProlog() || isWithheld) && h("p", h("b", step), " ", why), gone && h("del", gone), come && h("ins", come));
}

// Entries of the first version also list facts, which have no English.
const isWorded = (step) => showsProlog() || step.before_english || step.after_english || !(step.before || step.after);

export async function history(reader, { memory }) {
  const nothing = () => empty("Nothing has happened yet", "Each rating, and each rule that it changes, will be recorded here.");
  const row = ({ time, summary, revisions }) => {
    const steps = revisions.filter(isWorded);
    const list = h("ul", steps.map(revision));
    return h(steps.length ? "li.revised" : "li",
      h("time", { datetime: time }, MOMENT.format(new Date(time))),
      h("p", summary),
      steps.length > MOST_UNFOLDED ? fold(memory.open, time, `${counted(steps.length, "change")} to your rules`, list) : steps.length > 0 && list);
  };
  const fetchPage = async (offset) => {
    const { history: entries, next } = await reader.get("/history", { limit: PAGE, offset });
    return { entries, next };
  };
  const list = !reader.profile ? nothing() : await paged(h("ol.timeline"), { memory, fetchPage, row, whenEmpty: nothing });
  return [heading("History", "What you did, and what it changed in your rules."), list];
}
