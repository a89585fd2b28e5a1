// Small helpers. Users' words reach the page only as text nodes, or as markup that the server has escaped.

export const $ = (selector) => document.querySelector(selector);
export const $$ = (selector) => [...document.querySelectorAll(selector)];

/** An element. Children are elements, texts or lists of them; false and empty ones are left out. */
export function make(tag, attributes = {}, ...children) {
  const element = document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) {
    if (name.startsWith("on")) element[name] = value;
    else element.setAttribute(name, value);
  }
  return fill(element, children);
}

export function fill(element, ...children) {
  element.replaceChildren(...children.flat(Infinity).filter(Boolean));
  return element;
}

/** Makes a group's buttons a choice of one. Returns a function that shows which is chosen. */
export function tabs(group, chosen) {
  for (const button of group.children) button.onclick = () => chosen(button.value);
  return (value) => {
    for (const button of group.children) button.ariaPressed = button.value === value;
  };
}

/** Tells `moved` where an element is dragged or keyed to, as a percentage of the window's width. */
export function divider(element, moved) {
  element.onpointerdown = (event) => {
    event.preventDefault();
    element.setPointerCapture(event.pointerId);
  };
  element.onpointermove = (event) => {
    const { left, width } = element.parentNode.getBoundingClientRect();
    if (element.hasPointerCapture(event.pointerId)) moved((100 * (event.clientX - left)) / width);
  };
  element.onkeydown = (event) => {
    const step = { ArrowRight: 4, ArrowLeft: -4 }[event.key];
    if (step) moved(Number(element.ariaValueNow) + step);
  };
}

/** The control whose shortcut a key is. On a Mac, Option alone types letters; elsewhere Ctrl with Alt does. */
export function shortcut({ altKey, ctrlKey, key, code }) {
  if (!altKey || ctrlKey !== navigator.platform.startsWith("Mac")) return null;
  const letter = /^[a-z]$/i.test(key) ? key.toUpperCase() : code.replace("Key", "");
  return $(`[aria-keyshortcuts="Alt+${letter}"]`);
}

export const picture = (svg) => new DOMParser().parseFromString(svg, "image/svg+xml").documentElement;

export const baseName = (path) => path.split(/[\\/]/).pop();

export function download(name, content, type) {
  const href = URL.createObjectURL(new Blob([content], { type }));
  make("a", { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

/** The place that is one step on in a ring. From -1, which is no place, it is the first or the last. */
export const around = (at, step, size) => (at < 0 && step < 0 ? size - 1 : (at + step + size) % size);

export const plural = (number, noun) => `${number.toLocaleString("en")} ${noun}${number === 1 ? "" : "s"}`;

const warnings = new Map();

/** A warning stays until its topic has another, or none. */
export function warn(topic, message) {
  if (message) warnings.set(topic, message);
  else warnings.delete(topic);
  const text = [...new Set(warnings.values())].join(" ");
  if (text !== $("#alert").textContent) $("#alert").textContent = text;
}
