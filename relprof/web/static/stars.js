// The control with which an item is rated: stars where the scale allows them, and otherwise a number.

import { form, h } from "./dom.js";
import { reporting } from "./toast.js";

const MOST_STARS = 10;
const STEPS = { ArrowLeft: -1, ArrowDown: -1, ArrowRight: 1, ArrowUp: 1, Home: -MOST_STARS, End: MOST_STARS };

const hasStars = ([low, high]) =>
  Number.isInteger(high) && high > 2 && high <= MOST_STARS && low >= 0 && low <= 1;

export const describe = (rating, scale) => (hasStars(scale) && scale[1] === 5 ? `${rating}★` : `${rating}/${scale[1]}`);

/** Its `paint()` shows the reader's present rating. */
export function ratingControl(reader, item) {
  const rate = async (rating) => {
    show(rating ?? undefined); // at once, since a long history takes a moment to learn
    await reporting(() => reader.rate(item.id, rating))();
    if (!reader.isBusy) control.paint();
  };
  const input = hasStars(reader.scale) ? stars(reader.scale[1], item, rate) : number(reader.scale, item, rate);
  const clear = h("button.clear", { "aria-label": `Remove your rating of ${item.title}`, title: "Remove your rating" }, "×");
  clear.onclick = () => {
    input.querySelector("[data-key]:not([tabindex='-1'])").focus();
    rate(null);
  };
  const control = h("div.rating", input, clear);
  const show = (rating) => {
    clear.disabled = rating === undefined;
    input.show(rating);
  };
  control.paint = () => show(reader.marks.get(item.id)?.rating ?? undefined);
  control.paint();
  return control;
}

/** One tab stop. Arrows move along it without rating, since each rating is learned from. */
function stars(count, item, rate) {
  const buttons = Array.from({ length: count }, (_, n) => h("button.star", {
    "aria-label": `${n + 1} of ${count} stars`, "data-key": `star${n}:${item.id}`,
    onclick: () => rate(n + 1),
  }));
  const onkeydown = (event) => {
    const digit = /^[1-9]$/.test(event.key) && !event.ctrlKey && !event.metaKey && !event.altKey && buttons[event.key - 1];
    const place = Math.min(count - 1, Math.max(0, buttons.indexOf(event.target) + STEPS[event.key]));
    if (!digit && !buttons[place]) return;
    event.preventDefault();
    if (!digit) buttons[place].focus();
    else if (!event.repeat) digit.click();
  };
  const group = h("div.stars", { role: "group", "aria-label": `Rate ${item.title}`, "--count": count, onkeydown }, buttons);
  group.show = (rating = 0) => buttons.forEach((button, n) => {
    button.style.setProperty("--filled", `${100 * Math.min(1, Math.max(0, rating - n))}%`);
    button.ariaPressed = Math.ceil(rating) === n + 1;
    button.tabIndex = n + 1 === Math.max(1, Math.ceil(rating)) ? 0 : -1;
  });
  return group;
}

function number([low, high], item, rate) {
  const input = h("input", {
    type: "number", min: low, max: high, step: "any", required: true, placeholder: `${low}–${high}`,
    "aria-label": `Rate ${item.title}`, "data-key": `number:${item.id}`,
  });
  let sent;
  const box = form(".number", () => rate(Number((sent = input.value))), input, h("button.button", "Rate"));
  box.show = (rating = "") => {
    if ([sent, input.defaultValue].includes(input.value)) input.value = rating; // and not if more has been typed since
    input.defaultValue = rating;
  };
  return box;
}
