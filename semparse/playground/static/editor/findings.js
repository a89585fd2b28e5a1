// What is wrong or doubtful in the files: listed under the editor, and marked in it.

import { $, around, baseName, fill, make, plural } from "../dom.js";
import { latest } from "../server.js";
import { about, state } from "../state.js";
import { documents } from "./documents.js";

const BEFORE_CHECK = 150; // milliseconds

export const located = ({ path, range }) => `${baseName(path)}:${range.startLineNumber}`;

export class Findings {
  #findings = [];
  #at = -1;
  #marked = new Set(); // the documents that have their marks
  #check = latest("check", about, (answer) => {
    if (!answer) return;
    this.#show(answer.findings ?? [], answer.stopped ?? answer.error?.message);
    $("#findings").ariaBusy = false;
  });

  constructor(files) {
    this.files = files;
    monaco.editor.onDidCreateModel(() => queueMicrotask(() => this.#mark(false)));
  }

  begin() {
    this.#findings = [];
    this.#mark(true);
    fill($("#findings ul"));
    this.wait();
  }

  /** Those that are shown are stale until the next check. */
  wait() {
    this.#check.withdraw();
    $("#findings").ariaBusy = true;
    if (!this.#findings.length) $("#tally").textContent = "Checking…";
  }

  check() {
    if (state.opened.faults?.length) this.#show([]);
    this.#check(BEFORE_CHECK);
  }

  #show(checked, failure) {
    const findings = [...(state.opened?.faults ?? []), ...checked];
    const counts = ["error", "warning"].flatMap((severity) => {
      const number = findings.filter((finding) => finding.severity === severity).length;
      return number ? [plural(number, severity)] : [];
    });
    const otherwise = failure ? `Not checked: ${failure}` : "✓ No findings";
    $("#tally").textContent = counts.length ? `${counts.join(", ")} (F8 goes to the next)` : otherwise;
    if (JSON.stringify(findings) !== JSON.stringify(this.#findings)) {
      [this.#findings, this.#at] = [findings, -1];
      fill($("#findings ul"), findings.map((finding, at) => this.#item(finding, at)));
    }
    this.#mark(true);
  }

  #item(finding, at) {
    const { severity, message, fix } = finding;
    const attributes = { class: severity, title: severity, onclick: () => this.#jump(at) };
    const parts = [make("b", {}, located(finding)), " ", message, fix && make("small", {}, fix)];
    return make("li", {}, make("button", attributes, parts));
  }

  /** A model's marks move with its text, so unless the findings are new, only a new model is marked. */
  #mark(areNew) {
    if (areNew) this.#marked.clear();
    for (const document of documents.all.filter((each) => each.hasModel && !this.#marked.has(each))) {
      const own = this.#findings.filter((finding) => documents.at(finding.path) === document);
      const markers = own.map(({ range, severity, message, fix }) => ({
        ...range,
        severity: monaco.MarkerSeverity[severity === "error" ? "Error" : "Warning"],
        message: fix ? `${message}\nfix: ${fix}` : message,
      }));
      monaco.editor.setModelMarkers(document.model, "semparse", markers);
      this.#marked.add(document);
    }
  }

  step(by) {
    if (this.#findings.length) this.#jump(around(this.#at, by, this.#findings.length));
  }

  async #jump(at) {
    const { path, range } = this.#findings[(this.#at = at)];
    $("#findings ul").children[at].scrollIntoView({ block: "nearest" });
    await this.files.show(documents.at(path));
    this.files.editor.jump(range);
  }
}
