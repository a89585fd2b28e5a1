// The left side: the menu of a grammar's files and a world's, and the one that is open.

import { $, baseName, fill, make, tabs } from "../dom.js";
import { latest } from "../server.js";
import { about, state } from "../state.js";
import { compare, showConflicts } from "./conflicts.js";
import { documents } from "./documents.js";
import { Editor } from "./editor.js";

export class Files {
  editor = new Editor();
  #lists = { grammar: [], world: [] }; // of files, each with its `name` in the menu and its `document`
  #chosen = {}; // a document for each side
  #side = "grammar";
  #menu = "";
  #showTables = latest("tables", about, (answer) => {
    const html = answer?.html ?? "";
    fill($("#tables"), answer?.stopped, [...new DOMParser().parseFromString(html, "text/html").body.children]);
  });

  constructor() {
    this.markSide = tabs($("#sides"), async (side) => {
      await this.show(this.#chosen[side], side);
      if ($("#sides :focus")) (this.#isFixed ? $("#tables") : this.editor).focus();
    });
    $("#file").onchange = (event) => this.show(documents.named(event.target.value));
    $("#save").onclick = () => this.save();
    $("#download").onclick = () => this.#document.download();
    $("#revert").onclick = () => {
      if (!confirm(`Discard your edits to ${baseName(this.#document.path)}?`)) return;
      this.#document.edit(undefined);
      this.show(this.#document.disk && this.#document).then(() => this.editor.focus());
    };
    documents.onChange(() => this.#document && this.#draw());
  }

  get #document() {
    return this.#chosen[this.#side];
  }

  get #isFixed() {
    return Boolean(this.#document.disk?.fixed) && !this.#document.draft;
  }

  get #listed() {
    return Object.values(this.#lists).flatMap((files) => files.map((each) => each.document));
  }

  get paths() {
    return this.#listed.map((each) => each.path);
  }

  begin() {
    [this.#chosen, this.#lists] = [{}, { grammar: [], world: [] }];
    this.list(state.example.files);
  }

  /** The files as they were last loaded. A faulty file hides its imports, so then the others stay. */
  list(lists, faulty = false) {
    for (const [side, files] of Object.entries(lists)) {
      const found = files.map(({ name, path }) => ({ name, document: documents.at(path) }));
      const isGone = (file) => !found.some((each) => each.document === file.document);
      this.#lists[side] = [...found, ...(faulty ? this.#lists[side].filter(isGone) : [])];
    }
    const document = this.#document;
    this.show(document?.draft || this.#listed.includes(document) ? document : undefined);
  }

  /** By default, the side's main file. */
  async show(document, side = this.#sideOf(document)) {
    document ??= this.#lists[side][0]?.document;
    if (!document) return;
    [this.#side, this.#chosen[side]] = [side, document];
    this.#draw();
    if (!document.disk && this.#listed.includes(document)) await document.read();
    if (document === this.#document && this.#isFixed && side === "world") this.#showTables();
  }

  /** Unless the user has begun on the grammar. */
  showWorld() {
    if (!$("#files:focus-within") && !this.#document?.draft) this.show(undefined, "world");
  }

  #sideOf(document) {
    const has = (side) => this.#lists[side].some((each) => each.document === document);
    return Object.keys(this.#lists).find(has) ?? this.#side;
  }

  /** What cannot be saved is downloaded. */
  async save() {
    const document = this.#document;
    if (!document || this.#isFixed) return;
    if (!this.#isSavable) return document.download();
    await document.save();
    if (document.hasConflict) compare(document);
  }

  get #isSavable() {
    return Boolean(this.#document.disk?.savable) && (documents.isKnown(this.#document) || this.#isListed);
  }

  get #isListed() {
    return this.#listed.includes(this.#document);
  }

  #draw() {
    const document = this.#document;
    this.markSide(this.#side);
    $("#editor").hidden = this.#isFixed;
    $("#tables").hidden = !this.#isFixed;
    if (!this.#isFixed || this.#side !== "world") fill($("#tables"));
    this.editor.show(!this.#isFixed && (document.disk || document.draft) ? document : undefined);
    this.#drawMenu();
    for (const tab of $("#sides").children) {
      tab.classList.toggle("edited", this.#lists[tab.value].some((each) => each.document.draft));
    }
    $("#save").hidden = !document.draft || !this.#isSavable;
    $("#revert").hidden = !document.draft;
    $("#download").textContent = $("#save").hidden ? "Download" : "↓"; // so that the bar stays one line
    $("#download").disabled = this.#isFixed;
    const stray = `This example does not use ${document.path} now. Your edit of it is kept.`;
    $("#file-note").textContent = this.#isFixed ? document.disk.fixed : this.#isListed ? "" : stray;
    $("#file-note").hidden = !$("#file-note").textContent;
    showConflicts(documents.edited.filter((each) => each.hasConflict && documents.isKnown(each)));
  }

  /** Every edit is in it, so that none is out of reach. */
  #drawMenu() {
    const option = ({ name, document }) => new Option(`${document.draft ? "● " : ""}${name}`, document.name);
    const listed = this.#listed;
    const others = documents.all.filter((it) => (it.draft || it === this.#document) && !listed.includes(it));
    const placed = (it) => `${it.scope ? "link: " : ""}${it.path.split(/[\\/]/).slice(-2).join("/")}`;
    const strays = others.map((document) => option({ name: placed(document), document }));
    const own = this.#lists[this.#side].map(option);
    const menu = [...own, ...strays].map((each) => each.text + each.value).join();
    if (menu !== this.#menu) fill($("#file"), own, strays.length && make("optgroup", { label: "Other edits" }, strays));
    this.#menu = menu;
    $("#file").value = this.#document.name;
    $("#file").title = this.#document.path;
  }
}
