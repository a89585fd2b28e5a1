// The pieces that several views are made of.

import { make, picture } from "../dom.js";

const TRUTHS = { true: "true", false: "false", undefined: "neither true nor false" };

/** A text that may break after a comma, a binder's dot or a long name's bracket, since a formula has few spaces. */
export const breakable = (text) => text.split(/(?<=,|\.(?!\d)|\w{10}\()(?=\S)/).map((part) => [part, make("wbr")]);

export const logic = (text) => make("span", { class: "logic" }, breakable(text));

export const faint = (...content) => make("span", { class: "faint" }, content);

export const heading = (...content) => make("h2", {}, content);

export const percent = (share) => `${Math.round(100 * share)}%`;

export function value({ truth, items, size }) {
  if (truth) return make("span", { class: `value ${truth}` }, TRUTHS[truth]);
  if (!items) return undefined;
  const rest = size > items.length ? ` and ${(size - items.length).toLocaleString("en")} more` : "";
  return make("span", { class: "value" }, (items.join(", ") || "none") + rest);
}

export const notes = (texts = []) => texts.filter(Boolean).map((text) => make("p", { class: "note" }, text));

/** A picture at its own size, which scrolls if it is wider than its place. */
export function drawing(svg) {
  const element = picture(svg);
  element.style.maxWidth = "none";
  return make("div", { class: "drawing" }, element);
}

/** Terms one under another, each with the redex that the next contracts. */
export function reduction(steps) {
  const marked = (term) => term.split(/[«»]/).map((part, at) => make(at % 2 ? "mark" : "span", {}, breakable(part)));
  const line = ({ rule, term }) =>
    make("li", {}, faint(rule && "="), make("span", { class: "logic" }, marked(term)), faint(rule));
  return make("ol", { class: "steps" }, steps.map(line));
}
