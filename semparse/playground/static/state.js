// What all parts of the page share: the example, what the user has typed in it, and the settings.

import { keep, recall } from "./store.js";

/** `opened` is what the server last said of the example's files, and `edits()` gives their texts by path. */
export const state = { example: undefined, opened: undefined, edits: () => ({}) };

/** A question about the example, as it is now edited. */
export const about = (more) => ({ example: state.example.key, edits: state.edits(), ...more });

const INPUTS = { sentence: "", premises: [], hypothesis: "", logic: false, modal: "D", turns: [], formula: "" };
const inputKey = (name) => `${name} ${state.example.key}${state.example.address?.slice(-40) ?? ""}`;

export const input = (name) => recall(inputKey(name), state.example.inputs[name] ?? INPUTS[name]);
export const hasInput = (name) => recall(inputKey(name), state.example.inputs[name]) !== undefined;
export const keepInput = (name, value) => keep(inputKey(name), value);
export const allInputs = () => Object.fromEntries(Object.keys(INPUTS).map((name) => [name, input(name)]));

/** Of what a link gives, those that have the right types. */
export function validInputs(given) {
  const isLike = (value, usual) =>
    Array.isArray(usual) ? Array.isArray(value) && value.every((it) => isLike(it, "")) : typeof value === typeof usual;
  const names = Object.keys(INPUTS).filter((name) => isLike(given?.[name], INPUTS[name]));
  return Object.fromEntries(names.map((name) => [name, given[name]]));
}

export const settings = {
  ...{ editors: true, readings: true, width: 36 },
  ...{ view: "tree", meanings: true, features: false, paired: false, whole: false },
  ...recall("settings", {}),
};
const listeners = [];

export const onSettings = (listener) => listeners.push(listener);

export function set(changes) {
  keep("settings", Object.assign(settings, changes));
  for (const listener of listeners) listener(changes);
}
