// What outlasts the page: its edits and settings, in the browser's storage.

import { warn } from "./dom.js";

const EDIT = "edit ";
const unsaved = new Map(); // what the storage would not take

export function recall(name, otherwise) {
  try {
    return (unsaved.has(name) ? unsaved.get(name) : JSON.parse(localStorage.getItem(name))) ?? otherwise;
  } catch {
    return otherwise;
  }
}

/** With no value, forgets. */
export function keep(name, value) {
  try {
    if (value === undefined) localStorage.removeItem(name);
    else localStorage.setItem(name, JSON.stringify(value));
    unsaved.delete(name);
  } catch {
    unsaved.set(name, value);
  }
}

/** A file's edit is its `text`, and the `stamp` that the file had when the editing began. */
export const editOf = (path) => recall(EDIT + path);

export function keepEdit(path, edit) {
  keep(EDIT + path, edit);
  if (edit && unsaved.has(EDIT + path)) warn("The browser cannot keep this edit. Download it before you leave.");
}

export function editedTexts() {
  const names = [...unsaved.keys()];
  try {
    names.push(...Object.keys(localStorage));
  } catch {
    // storage is switched off
  }
  const paths = names.filter((name) => name.startsWith(EDIT)).map((name) => name.slice(EDIT.length));
  return Object.fromEntries(paths.filter(editOf).map((path) => [path, editOf(path).text]));
}

export function onEditElsewhere(react) {
  addEventListener("storage", (event) => event.key?.startsWith(EDIT) && react());
}

addEventListener("beforeunload", (event) => {
  if ([...unsaved].some(([name, value]) => value && name.startsWith(EDIT))) event.preventDefault();
});
