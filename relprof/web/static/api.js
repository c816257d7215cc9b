// Calls to the server.

export class ApiError extends Error {
  /** A status of 0 means that no answer came, so the server may or may not have acted. */
  constructor(status, problem) {
    super(problem.advice ?? problem.detail);
    Object.assign(this, { status, line: problem.line, column: problem.column });
  }
}

/** It announces "answered" whenever the server does. */
export const connection = new EventTarget();

/** A template tag for addresses: path`/items/${id}`. */
export const path = (parts, ...names) => String.raw({ raw: parts }, ...names.map(encodeURIComponent));

export function withQuery(address, query = {}) {
  const pairs = Object.entries(query).flatMap(([name, given]) => [given].flat().map((value) => [name, value]));
  const search = new URLSearchParams(pairs.filter(([, value]) => value != null && value !== ""));
  return search.size ? `${address}?${search}` : address;
}

// Spelled out, because browsers refuse an address that inherits a password from the page's own.
const url = (address, query) => `${location.origin}/api${withQuery(address, query)}`;

const silence = () => new ApiError(0, { detail: "The server does not answer. Is relprof serve still running?" });

function parsed(status, text) {
  connection.dispatchEvent(new Event("answered"));
  let answer = { detail: `The server answered with status ${status}.` };
  try {
    answer = JSON.parse(text);
  } catch {
    // A proxy's error page, or no body.
  }
  if (status >= 400) throw new ApiError(status, answer);
  return answer;
}

/** With `signal`, a question can be withdrawn, and the server then stops working on it. */
export async function call(method, address, query, body, signal) {
  const request = body ? { body: JSON.stringify(body), headers: { "Content-Type": "application/json" } } : {};
  let response, text;
  try {
    response = await fetch(url(address, query), { method, signal, ...request });
    text = await response.text();
  } catch {
    if (signal?.aborted) return new Promise(() => {}); // whoever asked has gone
    throw silence();
  }
  return parsed(response.status, text);
}

export const get = (address, query) => call("GET", address, query);

/** Send a file. fetch cannot tell how much of it has gone. */
export async function upload(address, query, file, onprogress, signal) {
  const request = new XMLHttpRequest();
  await new Promise((resolve, reject) => {
    request.upload.onprogress = ({ loaded, total }) => onprogress(loaded / total);
    request.onload = resolve;
    request.onerror = request.onabort = () => reject(silence());
    signal.onabort = () => request.abort();
    request.open("POST", url(address, query));
    request.send(file);
  });
  return parsed(request.status, request.responseText);
}
