// The browser's storage, which outlasts the page but belongs to one port.

const unstored = new Map(); // what the storage would not take

export function recall(name, otherwise) {
  try {
    return (unstored.has(name) ? unstored.get(name) : JSON.parse(localStorage.getItem(name))) ?? otherwise;
  } catch {
    return otherwise;
  }
}

/** With no value, forgets. Says whether the storage took it. */
export function keep(name, value) {
  try {
    if (value === undefined) localStorage.removeItem(name);
    else localStorage.setItem(name, JSON.stringify(value));
    unstored.delete(name);
    return true;
  } catch {
    unstored.set(name, value);
    return false;
  }
}

export function storedNames() {
  try {
    return Object.keys(localStorage);
  } catch {
    return []; // storage is switched off
  }
}
