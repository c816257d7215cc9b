// Calls to the server, and the reader on whose behalf they are made.

export class ApiError extends Error {
  constructor(status, problem) {
    super(problem.detail);
    Object.assign(this, { status, line: problem.line, column: problem.column });
  }
}

/** A template tag for addresses: path`/items/${id}`. */
export const path = (parts, ...names) => String.raw({ raw: parts }, ...names.map(encodeURIComponent));

export function withQuery(address, query = {}) {
  const pairs = Object.entries(query).flatMap(([name, given]) => [given].flat().map((value) => [name, value]));
  const search = new URLSearchParams(pairs.filter(([, value]) => value != null && value !== ""));
  return search.size ? `${address}?${search}` : address;
}

export async function call(method, address, query, body) {
  const request = body ? { body: JSON.stringify(body), headers: { "Content-Type": "application/json" } } : {};
  let response;
  try {
    // Spelled out, because fetch refuses an address that inherits a password from the page's own.
    response = await fetch(`${location.origin}/api${withQuery(address, query)}`, { method, ...request });
  } catch {
    throw new ApiError(0, { detail: "The server does not answer. Is relprof serve still running?" });
  }
  const answer = await response.json().catch(() => ({ detail: `The server answered with status ${response.status}.` }));
  if (!response.ok) throw new ApiError(response.status, answer);
  return answer;
}

export const get = (address, query) => call("GET", address, query);

const IDS_A_REQUEST = 50;

/** One profile. It announces "change" after each thing that the reader does. */
export class Reader extends EventTarget {
  #turn = Promise.resolve();

  constructor(store, name, category) {
    super();
    Object.assign(this, { store, name, category });
    this.profile = null; // until the server knows them
    this.ratings = new Map(); // of the items that have been on screen
  }

  get scale() {
    return this.profile?.scale ?? this.store.scale;
  }

  /** What the catalogue holds, for sentences. */
  get noun() {
    return "authors" in this.store.slots ? "book" : "item";
  }

  link(view, query) {
    return withQuery(path`#/${this.name}/${view}`, { category: this.category, ...query });
  }

  address(rest, query) {
    return withQuery(`/api${path`/users/${this.name}`}${rest}`, { category: this.category, ...query });
  }

  call(method, rest, query, body) {
    return call(method, path`/users/${this.name}` + rest, { category: this.category, ...query }, body);
  }

  get(rest, query) {
    return this.call("GET", rest, query);
  }

  async load() {
    this.profile = await this.get("").catch((error) => (error.status === 404 ? null : Promise.reject(error)));
  }

  async loadRatings(items) {
    for (let start = 0; this.profile && start < items.length; start += IDS_A_REQUEST) {
      const ids = items.slice(start, start + IDS_A_REQUEST).map((item) => item.id);
      const { ratings } = await this.get("/ratings", { items: ids, limit: ids.length });
      for (const id of ids) this.ratings.delete(id);
      for (const { id, rating } of ratings) this.ratings.set(id, rating);
    }
  }

  /** Changes are sent one after another, so that quick clicks arrive in the order in which they were made. */
  #change(send, undo) {
    const done = this.#turn.then(async () => {
      const change = await send();
      await this.load();
      this.dispatchEvent(new CustomEvent("change", { detail: { change, undo } }));
    });
    this.#turn = done.catch(() => {});
    return done;
  }

  /** A rating of undefined takes it back. */
  rate(id, rating) {
    let before;
    const send = async () => {
      const address = path`/ratings/${id}`;
      const change = await (rating === undefined ? this.call("DELETE", address) : this.call("PUT", address, {}, { rating }));
      before = this.ratings.get(id);
      this.ratings.set(id, rating);
      return change;
    };
    return this.#change(send, () => this.rate(id, before));
  }

  /** `list` is "rules", "bans" or "vetoes". */
  edit(list, body) {
    const latest = async () => (await this.get("/edits", { limit: 1 })).edits[0];
    let made;
    const send = async () => {
      const before = this.profile && (await latest());
      const change = await this.call("POST", `/${list}`, {}, body);
      const after = await latest();
      made = JSON.stringify(before) !== JSON.stringify(after) && after;
      return change;
    };
    return this.#change(send, async () => made && this.undo(made));
  }

  undo(edit) {
    return this.#change(() => this.call("DELETE", "/edits", edit));
  }

  configure(settings) {
    return this.#change(() => this.call("PATCH", "", {}, settings));
  }
}
