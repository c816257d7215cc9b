// One profile, and the changes that are made to it.

import { call, path, withQuery } from "./api.js";

const IDS_A_REQUEST = 50;
const MOST_EDITS = 200;
const POLL_MS = 700;
const LOOKS = 3; // for a change whose answer was lost, since the server may still be saving it
const OPPOSITE = { wanted: "dismissed", dismissed: "wanted" };

/**
 * It announces "change" after each thing that the reader does, with the server's `change`, a way to `undo` it, and
 * `isSteering` if it was about rules rather than an item. It announces "unsaved" when it finds that one did not arrive.
 */
export class Reader extends EventTarget {
  #turn = Promise.resolve();
  #pending = new Map();

  constructor(store, name, category) {
    super();
    Object.assign(this, { store, name, category });
    this.profile = null; // until the server knows them
    this.edits = [];
    this.marks = new Map(); // of the items that have been on screen: their rating, and which lists they are on
    this.readings = new Map(); // the English of each clause seen
    this.changes = 0;
    this.leaving = new AbortController(); // aborted when the view goes, to withdraw its questions
  }

  get scale() {
    return this.profile?.scale ?? this.store.scale;
  }

  get hasBooks() {
    return "authors" in this.store.slots;
  }

  /** What the catalogue holds, for sentences. */
  get noun() {
    return this.hasBooks ? "book" : "item";
  }

  get isBusy() {
    return this.#pending.size > 0;
  }

  link(view, query) {
    return withQuery(path`#/${this.name}/${view}`, { category: this.category, ...query });
  }

  address(rest, query) {
    return withQuery(path`/users/${this.name}` + rest, { category: this.category, ...query });
  }

  call(method, rest, query, body) {
    return call(method, this.address(rest, query), {}, body);
  }

  get(rest, query) {
    return this.call("GET", rest, query);
  }

  /** A question that only the present view wants answered. */
  ask(rest, query) {
    return call("GET", this.address(rest, query), {}, null, this.leaving.signal);
  }

  leave() {
    this.leaving.abort();
    this.leaving = new AbortController();
  }

  async load() {
    const profile = await this.get("").catch((error) => (error.status === 404 ? null : Promise.reject(error)));
    this.edits = profile ? (await this.get("/edits", { limit: MOST_EDITS })).edits : [];
    this.profile = profile;
  }

  async loadMarks(ids) {
    for (let start = 0; this.profile && start < ids.length; start += IDS_A_REQUEST) {
      const { marks } = await this.get("/marks", { items: ids.slice(start, start + IDS_A_REQUEST) });
      for (const each of marks) this.marks.set(each.id, each);
    }
  }

  /** A rating of null takes it back. Undoing restores what the server had, which this tab may never have seen. */
  rate(id, rating, time) {
    const address = path`/ratings/${id}`;
    return this.#change(["rate", id, rating], {
      id,
      send: () => (rating === null ? this.call("DELETE", address) : this.call("PUT", address, {}, { rating, time })),
      isSaved: () => this.marks.get(id)?.rating === rating,
      undoing: ({ previous }) => previous.rating !== rating && (() => this.rate(id, previous.rating, previous.time)),
    });
  }

  /** `list` is "wanted", "read" or "dismissed". */
  mark(id, list, isOn) {
    const undo = (previous) => (previous[OPPOSITE[list]] ? this.mark(id, OPPOSITE[list], true) : this.mark(id, list, !isOn));
    return this.#change(["mark", id, list, isOn], {
      id,
      send: () => this.call(isOn ? "PUT" : "DELETE", path`/${list}/${id}`),
      isSaved: () => this.marks.get(id)?.[list] === isOn,
      undoing: ({ previous }) => previous[list] !== isOn && (() => undo(previous)),
    });
  }

  /** `list` is "rules", "bans", "turns" or "vetoes". */
  edit(list, body) {
    const undoing = ({ edit, replaced }) => edit && (() => {
      if (!replaced) return this.undo(edit);
      return edit.kind === "turn" ? this.edit("turns", { clause: edit.text, factor: replaced.weight / edit.weight }) : this.#redo(replaced);
    });
    return this.#steer([list, body], () => this.call("POST", `/${list}`, {}, body), undoing);
  }

  undo(edit) {
    const { kind, text, slot } = edit;
    const undoing = () => kind !== "turn" && (() => this.#redo(edit));
    return this.#steer(["undo", edit], () => this.call("DELETE", "/edits", { kind, text, slot }), undoing);
  }

  configure(settings) {
    return this.#change(["configure", settings], {
      send: () => this.call("PATCH", "", {}, settings),
      isSaved: () => Object.entries(settings).every(([name, value]) => this.profile?.[name] === value),
    });
  }

  /** Say whether an imported item is this one of the catalogue's, or with no candidate that it is none of them. */
  settle(item, candidate) {
    const summary = candidate ? `Matched ${item.title} to ${candidate.title}.` : `Kept ${item.title} as your own.`;
    const body = { same: Boolean(candidate), candidate: candidate?.id };
    return this.#change(["settle", item.id], {
      send: async () => ({ ...(await this.call("PUT", path`/doubtful/${item.id}`, {}, body)), summary }),
      isSaved: async () => !(await this.get("/doubtful", { limit: MOST_EDITS })).matches.some(({ id }) => id === item.id),
    });
  }

  #redo({ kind, text, slot, weight }) {
    if (kind === "veto") return this.edit("vetoes", { what: slot, name: text });
    return kind === "ban" ? this.edit("bans", { clause: text }) : this.edit("rules", { clause: text, weight });
  }

  #steer(key, request, undoing) {
    let before;
    const send = () => {
      before = JSON.stringify(this.edits);
      return request();
    };
    return this.#change(key, { send, undoing, isSaved: () => JSON.stringify(this.edits) !== before });
  }

  /** Changes are sent in the order in which they were made. One that repeats the last, still under way, is that one. */
  #change(parts, action) {
    const key = JSON.stringify(parts);
    if ([...this.#pending.values()].at(-1) === key) return this.#turn;
    const done = this.#turn.catch(() => {}).then(() => this.#send(action)).finally(() => this.#pending.delete(done));
    this.#pending.set(done, key);
    return (this.#turn = done);
  }

  async #send(action) {
    let change;
    try {
      change = await action.send();
      await this.#reload(action);
    } catch (error) {
      if (error.status === 0 || error.status > 500 || change) this.#findOut(action, change, error);
      else await this.#reload(action).catch(() => {}); // it may have been refused because this tab is behind
      throw error;
    }
    this.#announce(action, change);
  }

  async #reload({ id }) {
    await this.load();
    await this.loadMarks(id === undefined ? [] : [id]);
  }

  /** Wait for the server to come back, and see whether it has the change. Nothing is sent again. */
  async #findOut(action, change, cause) {
    for (let looks = 0; looks < LOOKS; ) {
      await new Promise((resolve) => setTimeout(resolve, POLL_MS));
      try {
        await this.#reload(action);
        if (change || (await action.isSaved())) return this.#announce(action, change);
        looks += 1;
      } catch (error) {
        if (error.status >= 400 && error.status < 500) break;
      }
    }
    if (cause.status === 0) this.dispatchEvent(new Event("unsaved")); // any other error has said so already
  }

  #announce({ id, undoing }, change) {
    this.changes += 1;
    const detail = {
      change: change ?? { summary: "The connection dropped, but your change was saved." },
      undo: change && undoing?.(change),
      isSteering: id === undefined,
    };
    this.dispatchEvent(new CustomEvent("change", { detail }));
  }
}
