// The left side: the files of a grammar and of a world, their edits, and the findings in them.

import { $, around, download, fill, make, plural, tabs } from "./dom.js";
import { Editor } from "./editor.js";
import { ask } from "./server.js";
import { editOf, keepEdit } from "./store.js";

export const baseName = (path) => path.split(/[\\/]/).pop();

export class Files {
  #example;
  #lists = { grammar: [], world: [] };
  #chosen = {}; // a path for each side
  #side = "grammar";
  #open; // the file in the editor, with its text on disk, or why it is `fixed`
  #places = new Map();
  #findings = [];
  #finding = -1;

  /** `edited` is told of each edit, and `tabular` when tables are to be shown. */
  constructor(edited, tabular) {
    this.tabular = tabular;
    this.editor = new Editor($("#editor"), (text) => {
      const { path, stamp, text: saved } = this.#open;
      keepEdit(path, text === saved ? undefined : { text, stamp: editOf(path)?.stamp ?? stamp });
      this.#drawBar();
      edited();
    });
    this.showSide = tabs($("#sides"), async (side) => {
      await this.show(side);
      if ($("#sides :focus")) (this.#open?.fixed ? $("#tables") : this.editor.area).focus();
    });
    $("#file").onchange = (event) => this.show(this.#side, event.target.value);
    $("#download").onclick = () => this.download();
    $("#revert").onclick = async () => {
      if (!confirm(`Discard your edits to ${this.#open.name}?`)) return;
      keepEdit(this.#open.path, undefined);
      await this.show();
      this.editor.area.focus();
      edited();
    };
  }

  begin(example) {
    this.#example = example;
    this.#chosen = {};
    this.#lists = { ...example.files };
    this.list(example.files);
  }

  /** The files as they were last loaded. A faulty file hides its imports, so then the others stay. */
  list(lists, faulty = false) {
    for (const [side, files] of Object.entries(lists)) {
      const isGone = (file) => !files.some((each) => each.path === file.path);
      const stays = (file) => faulty || editOf(file.path) || file.path === this.#chosen[side];
      this.#lists[side] = [...files, ...this.#lists[side].filter((file) => isGone(file) && stays(file))];
    }
    const file = this.#file;
    if (file?.path !== this.#open?.path || file?.stamp !== this.#open?.stamp) this.show();
    else if (this.#open?.fixed) this.tabular();
    this.#drawBar();
  }

  get #file() {
    const files = this.#lists[this.#side];
    return files.find((file) => file.path === this.#chosen[this.#side]) ?? files[0];
  }

  async show(side = this.#side, path = this.#chosen[side]) {
    this.#side = side;
    this.#chosen[side] = path;
    this.showSide(side);
    const file = this.#file;
    if (!file) return;
    this.editor.area.readOnly = file.path !== this.#open?.path;
    const content = await ask("file", { example: this.#example.key, text: file.path });
    if (file.path !== this.#file?.path) return;
    // Without the server, an edit can still be seen and downloaded.
    if (!content && !editOf(file.path)) return;
    const isOther = file.path !== this.#open?.path;
    if (this.#open) this.#places.set(this.#open.path, this.editor.place);
    this.#open = { ...file, ...content };
    if (editOf(file.path)?.text === this.#open.text) keepEdit(file.path, undefined);
    $("#editor").hidden = Boolean(this.#open.fixed);
    $("#tables").hidden = !this.#open.fixed;
    this.editor.text = editOf(file.path)?.text ?? this.#open.text ?? "";
    if (isOther) this.editor.place = this.#places.get(file.path) ?? [0, 0];
    this.editor.area.readOnly = false;
    if (this.#open.fixed) this.tabular();
    this.#drawBar();
    this.#mark();
  }

  showTables(html) {
    const tables = this.#side === "world" ? new DOMParser().parseFromString(html, "text/html").body.children : [];
    fill($("#tables"), [...tables]);
  }

  download() {
    if (this.#open && !this.#open.fixed) download(baseName(this.#open.path), this.editor.text, "text/x-semparse");
  }

  #drawBar() {
    const option = ({ path, name }) => new Option(`${editOf(path) ? "● " : ""}${name}`, path);
    const options = this.#lists[this.#side].map(option);
    const spelt = (some) => [...some].map((each) => each.text + each.value).join();
    if (spelt(options) !== spelt($("#file").options)) fill($("#file"), options);
    $("#file").value = $("#file").title = this.#file?.path ?? "";
    for (const tab of $("#sides").children) {
      tab.classList.toggle("edited", this.#lists[tab.value].some((file) => editOf(file.path)));
    }
    const edit = this.#open && editOf(this.#open.path);
    $("#revert").hidden = !edit;
    $("#download").disabled = !this.#open || Boolean(this.#open.fixed);
    const changed = edit && edit.stamp !== this.#open.stamp;
    const note = changed ? "This file has changed on disk since you began to edit it. Revert shows that version." : "";
    $("#file-note").textContent = this.#open?.fixed ?? note;
    $("#file-note").hidden = !$("#file-note").textContent;
  }

  /** `otherwise` is what to say if there are no findings. */
  report(findings, otherwise) {
    this.#findings = findings;
    this.#finding = -1;
    const counts = ["error", "warning"].flatMap((severity) => {
      const number = findings.filter((finding) => finding.severity === severity).length;
      return number ? [plural(number, severity)] : [];
    });
    $("#tally").textContent = counts.length ? `${counts.join(", ")} (F8 goes to the next)` : otherwise;
    fill($("#findings ul"), findings.map((finding, at) => this.#item(finding, at)));
    this.#mark();
  }

  #item({ severity, path, line, message, fix }, at) {
    const place = make("b", {}, `${baseName(path)}:${line}`);
    const attributes = { class: severity, title: severity, onclick: () => this.#jump(at) };
    return make("li", {}, make("button", attributes, place, " ", message, fix && make("small", {}, fix)));
  }

  #mark() {
    const all = this.#findings.flatMap((finding) => [finding, ...finding.others]);
    this.editor.mark(all.filter((finding) => finding.path === this.#open?.path));
  }

  step(by) {
    if (this.#findings.length) this.#jump(around(this.#finding, by, this.#findings.length));
  }

  async #jump(at) {
    const { path, line, column } = this.#findings[(this.#finding = at)];
    const side = this.#lists.world.some((file) => file.path === path) ? "world" : "grammar";
    $("#findings ul").children[at].scrollIntoView({ block: "nearest" });
    await this.show(side, path);
    this.editor.jump(line, column);
  }
}
