// All the documents, kept in step with the disk and with the server's drafts.

import { warn } from "../dom.js";
import { ask } from "../server.js";
import { state } from "../state.js";
import { recall, storedNames } from "../store.js";
import { Document, WAITING, inTurn } from "./document.js";

class Documents {
  #byName = new Map();
  #stamps = {}; // of the example's files on disk, by path
  #listeners = { edit: [], change: [] };

  /** `listener` is told when a text has changed, here or elsewhere. */
  onEdit(listener) {
    this.#listeners.edit.push(listener);
  }

  /** `listener` is told of that too, and of a change in a document's status. */
  onChange(listener) {
    this.#listeners.change.push(listener);
  }

  #changed = (isEdit) => {
    for (const listener of [...this.#listeners.change, ...(isEdit ? this.#listeners.edit : [])]) listener();
  };

  named(name) {
    if (!this.#byName.has(name)) this.#byName.set(name, new Document(name, this.#changed));
    return this.#byName.get(name);
  }

  /** Of a file of the example. */
  at(path) {
    return this.named(state.example.scope + path);
  }

  get all() {
    return [...this.#byName.values()];
  }

  get edited() {
    return this.all.filter((each) => each.draft);
  }

  /** Whether the example has used its file, so that the server will read that. */
  isKnown = (document) => document.scope === state.example.scope && Object.hasOwn(this.#stamps, document.path);

  /**
   * Hands the server the drafts that wait in the storage, where the first release kept all edits.
   * There every grammar without a world shared the `blank` one, so the `first` example gets a copy of its edit.
   */
  async recover(blank, first) {
    for (const key of storedNames().filter((each) => each.startsWith(WAITING))) {
      const { text, stamp, revision } = recall(key, {});
      const document = this.named(key.slice(WAITING.length));
      document.revision = revision ?? null;
      await document.edit(text === undefined ? undefined : { text, base: stamp ?? "" });
      const wasShared = document.path === blank && revision === undefined && first.virtual;
      if (wasShared) await this.named(first.files.world[0].path).edit({ text, base: "" });
    }
  }

  async sync() {
    await inTurn(async () => {
      const example = state.example;
      const status = await ask("status", { example: example.key });
      if (!status || example !== state.example) return;
      this.#adopt(new Map(status.drafts.map((draft) => [draft.name, draft])));
      const [before, stamps] = [this.#stamps, (this.#stamps = status.stamps)];
      const isStale = (it) => this.isKnown(it) && (it.draft || it.hasModel) && it.disk?.stamp !== stamps[it.path];
      await Promise.all(this.all.filter(isStale).map((each) => each.read()));
      if (Object.keys(stamps).some((path) => (before[path] ?? stamps[path]) !== stamps[path])) this.#changed(true);
    });
    for (const each of this.all) if (each.isWaiting) each.send();
    const atRisk = this.all.some((each) => each.isAtRisk);
    warn("storage", atRisk && "Neither the server nor the browser can keep an edit. Download it before you leave.");
  }

  #adopt(drafts) {
    for (const name of drafts.keys()) this.named(name);
    for (const each of this.all) {
      const draft = drafts.get(each.name);
      const isSame = each.revision === (draft?.revision ?? null) && each.draft?.base === draft?.base;
      if (!each.isWaiting && !isSame) each.adopt(draft);
    }
  }
}

export const documents = new Documents();

state.edits = () => {
  const own = documents.edited.filter((each) => each.scope === state.example.scope);
  return Object.fromEntries(own.map((each) => [each.path, each.text]));
};

addEventListener("beforeunload", (event) => {
  if (documents.all.some((each) => each.isAtRisk)) event.preventDefault();
});
