// A text area with line numbers, colours and marks. Only the lines in view are drawn, so a file may be long.

import { fill, make } from "./dom.js";

const KINDS = ["word", "comment", "directive", "meaning", "arrow"];
const TOKEN = /((?<!\w)'[^']*'|"[^"]*")|(#.*)|(^\s*%\w+)|(\{[^}]*\}?)|(->|=>|::|:-)/g;
const LONGEST_COLOURED = 2000;

export class Editor {
  #lines = [""];
  #marks = new Map();

  constructor(element, changed) {
    this.element = element;
    this.area = element.querySelector("textarea");
    this.copy = element.querySelector(".lines");
    this.area.oninput = () => {
      this.#split();
      changed(this.area.value);
    };
    this.area.onscroll = () => this.#draw();
    this.area.onmousemove = (event) => {
      const line = Math.floor((event.offsetY + this.area.scrollTop) / this.#height) + 1;
      this.area.title = this.#marks.get(line)?.message ?? "";
    };
    new ResizeObserver(() => this.#draw()).observe(element);
  }

  get text() {
    return this.area.value;
  }

  set text(text) {
    if (text !== this.area.value) this.area.value = text;
    this.#split();
  }

  /** The caret and the scroll, to come back to. */
  get place() {
    return [this.area.selectionStart, this.area.scrollTop];
  }

  set place([caret, top]) {
    this.area.setSelectionRange(caret, caret);
    this.area.scrollTo(0, top);
  }

  /** Each finding has a line, a severity and a message. The first on a line marks it. */
  mark(findings) {
    this.#marks = new Map(findings.toReversed().map((finding) => [finding.line, finding]));
    this.#draw();
  }

  jump(line, column) {
    const before = this.#lines.slice(0, line - 1).reduce((sum, each) => sum + each.length + 1, 0);
    const within = [...(this.#lines[line - 1] ?? "")].slice(0, column - 1).join("").length;
    this.area.setSelectionRange(before + within, before + within);
    this.area.focus();
    const letter = parseFloat(getComputedStyle(this.area).paddingLeft);
    const left = within * letter - this.area.clientWidth * 0.8;
    this.area.scrollTo(left, (line - 0.5) * this.#height - this.area.clientHeight / 2);
  }

  get #height() {
    return parseFloat(getComputedStyle(this.area).lineHeight);
  }

  #split() {
    this.#lines = this.area.value.split("\n");
    this.element.style.setProperty("--gutter", `${Math.max(2, String(this.#lines.length).length) + 1.5}ch`);
    this.#draw();
  }

  #draw() {
    const { scrollTop, scrollLeft, clientHeight } = this.area;
    const height = this.#height;
    const first = Math.floor(scrollTop / height);
    const lines = this.#lines.slice(first, first + Math.ceil(clientHeight / height) + 2);
    this.copy.style.top = `${first * height - scrollTop}px`;
    this.copy.style.setProperty("--scrolled", `${scrollLeft}px`);
    fill(this.copy, lines.map((text, at) => this.#line(text, first + at + 1)));
  }

  #line(text, number) {
    return make(
      "div",
      { class: `line ${this.#marks.get(number)?.severity ?? ""}` },
      make("span", { class: "number" }, String(number)),
      make("span", { class: "clip" }, make("span", { class: "code" }, coloured(text))),
    );
  }
}

function coloured(line) {
  if (line.length > LONGEST_COLOURED) return line;
  const parts = [];
  let end = 0;
  for (const found of line.matchAll(TOKEN)) {
    const kind = KINDS[found.slice(1).findIndex(Boolean)];
    parts.push(line.slice(end, found.index), make("span", { class: kind }, found[0]));
    end = found.index + found[0].length;
  }
  return [parts, line.slice(end)];
}
