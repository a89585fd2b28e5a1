// One file: as it is on disk, as it is edited, and the editor's model of it, which has its history.
//
// An edit is a draft, which the server keeps. Until the server has it, it waits in the browser's storage.

import { baseName, download } from "../dom.js";
import { ask } from "../server.js";
import { state } from "../state.js";
import { keep } from "../store.js";
import { newModel } from "./monaco.js";
import { bytesOf, plain, restored } from "./text.js";

export const WAITING = "edit "; // begins a waiting draft's name in the storage

let queue = Promise.resolve();

/** Runs one piece of work after another, so that no answer about a draft is overtaken by an older one. */
export const inTurn = (work) => (queue = queue.then(work, work));

export class Document {
  disk; // its `stamp`, whether it is `savable`, and its `text` or why it is `fixed`
  draft; // its `text`, and as `base` the stamp that the file had when the editing began
  revision = null; // of the draft that the server has
  isWaiting = false;
  isAtRisk = false; // whether neither the server nor the storage has the draft
  #model;
  #isFollowing = false;

  /** `changed` is told whether the text has changed, or only its status, such as saved or in conflict. */
  constructor(name, changed) {
    this.name = name;
    [, this.scope = "", this.path] = name.match(/^(link \w+ )?(.*)$/s);
    this.changed = changed;
  }

  get text() {
    return plain(this.draft?.text ?? this.disk?.text ?? "");
  }

  get hasConflict() {
    return Boolean(this.draft && this.disk) && this.disk.stamp !== this.draft.base;
  }

  get hasModel() {
    return Boolean(this.#model);
  }

  get model() {
    if (!this.#model) {
      this.#model = newModel(this.text);
      this.#model.onDidChangeContent(() => this.#isFollowing || this.#typed());
    }
    return this.#model;
  }

  /** A text of the editor's as the file would have it. */
  #content(text = this.text) {
    return restored(this.disk?.text ?? this.draft?.text ?? "", text);
  }

  #typed() {
    const text = this.#content(this.#model.getValue());
    const base = this.draft?.base ?? this.disk?.stamp ?? "";
    this.edit(text === this.disk?.text ? undefined : { text, base });
  }

  /** With no draft, discards the edit. */
  edit(draft) {
    this.draft = draft;
    this.isWaiting = true;
    this.#store();
    this.#follow();
    this.changed(true);
    return this.send();
  }

  /** A draft that another page has made or discarded. */
  adopt(draft) {
    [this.draft, this.revision] = [draft, draft?.revision ?? null];
    this.#follow();
    this.changed(true);
  }

  #store() {
    const waiting = { text: this.draft?.text, stamp: this.draft?.base, revision: this.revision };
    this.isAtRisk = !keep(WAITING + this.name, this.isWaiting ? waiting : undefined) && this.isWaiting;
  }

  /** Brings the model up to date, by a change that can be undone. */
  #follow() {
    const [model, text] = [this.#model, this.text];
    if (!model || model.getValue() === text) return;
    this.#isFollowing = true;
    model.pushStackElement();
    model.pushEditOperations([], [{ range: model.getFullModelRange(), text }], () => null);
    model.pushStackElement();
    this.#isFollowing = false;
  }

  send() {
    return inTurn(async () => {
      if (!this.isWaiting) return;
      const { name, draft, revision } = this;
      const answer = await ask("keep", { name, revision, text: draft?.text, base: draft?.base });
      if (!answer) return;
      [this.revision, this.isWaiting] = [answer.revision, this.draft !== draft];
      this.#store();
    });
  }

  async read() {
    const disk = await ask("file", { example: state.example.key, path: this.path });
    if (disk) this.#found(disk);
  }

  #found(disk) {
    const draft = this.draft;
    this.disk = disk;
    if (draft && this.#content() === disk.text) this.edit(undefined);
    // The first release stamped an edit with the time of its file's last change.
    else if (draft && ["", disk.modified].includes(draft.base)) this.keepEdit();
    this.#follow();
    this.changed(false);
  }

  /** Takes the edit for one of the file as it now is, so that it may be saved over that. */
  keepEdit() {
    this.edit({ text: this.draft.text, base: this.disk.stamp });
  }

  /** The server refuses if the file has changed, and then this has a conflict. */
  save() {
    const example = state.example.key;
    return inTurn(async () => {
      if (!this.draft) return;
      const answer = await ask("save", { example, path: this.path, text: this.#content(), base: this.draft.base });
      if (!answer) return;
      if (answer.saved) this.edit({ text: this.#content(), base: answer.stamp }); // typing may have gone on
      this.#found(answer);
    });
  }

  download() {
    download(baseName(this.path), bytesOf(this.#content()), "text/x-semparse");
  }
}
