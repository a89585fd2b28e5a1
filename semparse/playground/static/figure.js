// The picture: fitted to its frame or zoomed, gone through by keys, and saved.

import { $, around, download, fill, make } from "./dom.js";

const [SMALLEST, LARGEST] = [0.5, 1.5]; // of a fitted figure, against the page's type

const parsed = (svg) => new DOMParser().parseFromString(svg, "image/svg+xml").documentElement;

export class Figure {
  #frame = $("#figure");
  #figure = {};
  #name = "";
  #zoom = 1;
  #wholeZoom = 1; // at which all of it shows, however small
  #part = -1;

  /** `draw` is told which relations the user wants in the world's graph. */
  constructor(draw) {
    const zoom = (factor) => () => {
      this.#zoom = factor ? Math.min(16, Math.max(1 / 8, this.#zoom * factor)) : this.#wholeZoom;
      this.#fit();
    };
    const keys = { "+": zoom(1.25), "=": zoom(1.25), "-": zoom(0.8), 0: zoom(0) };
    $("#larger").onclick = keys["+"];
    $("#smaller").onclick = keys["-"];
    $("#fit").onclick = keys[0];
    $("#export").onclick = () => download(`${this.#name}.svg`, this.#figure.svg, "image/svg+xml");
    $("#relations").onchange = () => draw([...$("#relations").querySelectorAll(":checked")].map((box) => box.value));
    this.#frame.onclick = (event) => this.#choose(this.#parts.findIndex((part) => part.contains(event.target)));
    this.#frame.onkeydown = (event) => {
      const step = { ArrowRight: 1, ArrowLeft: -1 }[event.key];
      if (event.ctrlKey || event.metaKey || event.altKey) return;
      if (step && this.#parts.length) this.#choose(around(this.#part, step, this.#parts.length));
      else if (keys[event.key]) keys[event.key]();
      else return;
      event.preventDefault();
    };
    new ResizeObserver(() => this.#fit()).observe(this.#frame, { box: "border-box" });
  }

  /** Keeps the last picture, faintly, while there can be no new one. */
  set stale(isStale) {
    this.#frame.classList.toggle("stale", isStale);
  }

  /** `name` is for the saved file. */
  show(figure, name) {
    const isNew = figure.svg !== this.#figure.svg;
    if (name !== this.#name) this.#zoom = 1;
    [this.#figure, this.#name] = [figure, name];
    $("#export").disabled = !figure.svg;
    this.#offer(figure.relations ?? []);
    if (isNew) fill(this.#frame, figure.svg && parsed(figure.svg));
    this.#choose(isNew ? -1 : this.#part);
    this.#fit();
    const firstWord = this.#frame.querySelector("[font-style=italic]");
    if (isNew) firstWord?.scrollIntoView({ block: "nearest", inline: "nearest" });
  }

  #offer(relations) {
    const focused = $("#relations :focus")?.value;
    const box = ([value, checked]) => Object.assign(make("input", { type: "checkbox", value }), { checked });
    fill($("#relations"), relations.map((each) => make("label", {}, box(each), each[0])));
    [...$("#relations").querySelectorAll("input")].find((each) => each.value === focused)?.focus();
  }

  /** The cells of a chart, or the entities of a world. Each has more to say in its title. */
  get #parts() {
    return [...this.#frame.querySelectorAll("g:has(> title)")];
  }

  #choose(at) {
    const parts = this.#parts;
    this.#part = at;
    parts.forEach((part, place) => part.classList.toggle("chosen", place === at));
    $("#caption").textContent = parts[at]?.firstChild.textContent ?? this.#figure.note ?? "";
    parts[at]?.scrollIntoView({ block: "nearest", inline: "nearest" });
  }

  #fit() {
    const svg = this.#frame.firstElementChild;
    if (!svg?.viewBox) return;
    const { width, height } = svg.viewBox.baseVal;
    const type = parseFloat(getComputedStyle(document.documentElement).fontSize) / 16;
    const whole = Math.min((this.#frame.offsetWidth - 2) / width, (this.#frame.offsetHeight - 2) / height);
    const legible = Math.min(LARGEST * type, Math.max(SMALLEST * type, whole));
    const scale = this.#zoom * legible;
    this.#wholeZoom = Math.min(1, whole / legible);
    Object.assign(svg.style, { maxWidth: "none", width: `${width * scale}px`, height: `${height * scale}px` });
  }
}
