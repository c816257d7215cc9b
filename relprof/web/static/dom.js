// Building elements. Text only ever enters the page as a text node, so a title cannot become markup.

/** h("a.link.quiet", {href, onclick}, child, [more]). Children that are null or false are left out. */
export function h(spec, ...children) {
  const [tag, ...classes] = spec.split(".");
  const element = document.createElement(tag);
  element.classList.add(...classes);
  const attributes = children[0]?.constructor === Object ? children.shift() : {};
  for (const [name, value] of Object.entries(attributes)) {
    if (name.startsWith("on")) element.addEventListener(name.slice(2), value);
    else if (name.startsWith("--")) element.style.setProperty(name, value);
    else if (name.startsWith("aria-") && value != null) element.setAttribute(name, value);
    else if (value != null && value !== false) element.setAttribute(name, value === true ? "" : value);
  }
  return fill(element, children);
}

export function fill(element, ...children) {
  element.replaceChildren(...children.flat(Infinity).filter((child) => child != null && child !== false));
  return element;
}

export const keyed = (element, key) => key && element.querySelector(`[data-key="${CSS.escape(key)}"]`);

/** Like fill, but the keyboard stays on the control with the same data-key, or else on the one in its place. */
export function refill(element, ...children) {
  const controls = () => [...element.querySelectorAll("[data-key]")];
  const had = element.contains(document.activeElement) && document.activeElement.dataset.key;
  const ofItsKind = () => controls().filter((each) => each.dataset.key.split(":")[0] === had.split(":")[0]);
  const place = had && ofItsKind().indexOf(document.activeElement);
  fill(element, children);
  if (!had) return;
  const heir = keyed(element, had) ?? ofItsKind()[place] ?? element;
  heir.focus({ preventScroll: true });
}

/** Each option is its text, or a pair of its value and its text. */
export function select(label, options, value, onchange) {
  const choices = options.map((option) => [option].flat())
    .map(([its, text = its]) => h("option", { value: its, selected: its === value }, text));
  return h("select", { "aria-label": label, "data-key": label, onchange: (event) => onchange?.(event.target.value) }, choices);
}

export function form(spec, submit, ...children) {
  const onsubmit = (event) => {
    event.preventDefault();
    submit();
  };
  return h(`form${spec}`, { onsubmit }, children);
}

/** A fold that stays as it was when it is drawn again. `open` is the set of those that are open. */
export function fold(open, key, summary, ...content) {
  const ontoggle = ({ target }) => open[target.open ? "add" : "delete"](key);
  return h("details", { open: open.has(key), ontoggle }, h("summary", { "data-key": `fold:${key}` }, summary), content);
}

export const heading = (title, lead, ...tools) =>
  h("header.heading", h("div", h("h1", title), lead && h("p.lead", lead)), tools);

export const empty = (title, ...advice) => h("div.notice", h("h2", title), h("p", advice));

export const failure = (error, retry) =>
  h("div.notice.failed", { role: "alert" }, h("h2", "That did not work"), h("p", error.message),
    retry && h("button.button", { onclick: retry }, "Try again"));

export const counted = (count, noun) => `${count.toLocaleString("en")} ${noun}${count === 1 ? "" : "s"}`;

export const percent = (share) => (share > 0 && share < 0.005 ? "<1%" : `${Math.round(100 * share)}%`);

export const signed = (value, digits = 2) => `${value < 0 ? "−" : "+"}${Math.abs(value).toFixed(digits)}`;

export const weight = (value, digits) => h(`span.weight.${value < 0 ? "against" : "for"}`, signed(value, digits));

/** A steady hue for a name. */
export const hue = (name) => [...name].reduce((sum, letter) => (sum * 31 + letter.codePointAt(0)) % 3593, 7) % 360;

export const avatar = (name) => h("span.avatar", { "--hue": hue(name), "aria-hidden": true }, [...name][0].toUpperCase());

/** Choices that outlast a visit, where the browser allows that. */
export const preferences = {
  get(name) {
    try {
      return localStorage.getItem(`relprof.${name}`);
    } catch {
      return null;
    }
  },
  set(name, value) {
    try {
      localStorage.setItem(`relprof.${name}`, value);
    } catch {
      // The choice then lasts for this visit.
    }
  },
};
