// A list that grows by a page at a time.

import { failure, fill, h } from "./dom.js";

/**
 * `fetchPage(offset)` gives `{entries, next}`, and `row` draws an entry. `memory.pages` keeps the list's length when it
 * is drawn again. Each of the `reader`'s changes may have moved entries up by one, so the next page starts that much
 * earlier, and what is shown already is left out.
 */
export async function paged(list, { reader, memory, fetchPage, row, whenEmpty, key = "" }) {
  const more = h("button.button.more", { "data-key": `more:${key}` }, "Show more");
  const [trouble, shown] = [h("div"), new Set()];
  let [next, changes] = [0, reader?.changes];
  const extend = async () => {
    const page = await fetchPage(Math.max(0, next - (reader ? reader.changes - changes : 0)));
    const fresh = page.entries.filter(({ id }) => id === undefined || !shown.has(id));
    list.append(...(await Promise.all(fresh.map(row))).flat());
    for (const { id } of fresh) shown.add(id);
    [next, changes] = [page.next, reader?.changes];
    more.hidden = next === null;
    if (!fresh.length && next !== null) await extend();
  };
  for (let page = 0; page < (memory.pages ?? 1) && next !== null; page++) await extend();
  more.onclick = async () => {
    const before = list.children.length;
    more.disabled = true;
    try {
      await extend();
      memory.pages = (memory.pages ?? 1) + 1;
      fill(trouble);
      list.children[before]?.querySelector("a, [data-key]:not([tabindex='-1'])")?.focus({ preventScroll: true });
    } catch (error) {
      fill(trouble, failure(error));
    }
    more.disabled = false;
  };
  return list.children.length ? [list, trouble, more] : whenEmpty();
}
