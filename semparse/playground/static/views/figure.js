// The picture: at a legible size or zoomed, gone through by keys, and saved.

import { $, $$, around, download, fill, make, picture } from "../dom.js";
import { spanOf } from "./cell.js";
import { heading, reduction } from "./parts.js";

const LEGIBLE = 14; // pixels of a new figure's labels, words and meanings, where the page's type has 16
const SQUEEZE = 0.85; // of that, for a world that then shows whole
const LARGEST = 1.5; // of a new figure's scale

export class Figure {
  #frame = $("#figure");
  #figure = {};
  #name = "";
  #scale; // if the user has zoomed
  #part = -1;

  /** `draw` is told which relations the user wants in the world's graph. */
  constructor(cell, draw) {
    this.cell = cell;
    const by = (factor) => () => this.#zoom(Math.min(8, Math.max(0.05, this.#shownScale * factor)));
    const step = (way) => () => this.#parts.length && this.#choose(around(this.#part, way, this.#parts.length));
    const fit = () => this.#zoom(Math.min(this.#wholeScale, this.#shownScale));
    const keys = { "+": by(1.25), "=": by(1.25), "-": by(0.8), 0: fit, ArrowRight: step(1), ArrowLeft: step(-1) };
    const buttons = { larger: "+", smaller: "-", fit: 0, forward: "ArrowRight", back: "ArrowLeft" };
    for (const [id, key] of Object.entries(buttons)) $(`#${id}`).onclick = keys[key];
    $("#export").onclick = () => download(`${this.#name}.svg`, this.#figure.svg, "image/svg+xml");
    $("#relations").onchange = () => draw($$("#relations :checked").map((box) => box.value));
    this.#frame.onclick = (event) => this.#choose(this.#parts.findIndex((part) => part.contains(event.target)));
    this.#frame.onkeydown = (event) => {
      const scrolls = event.key.startsWith("Arrow") && !this.#parts.length;
      if (event.ctrlKey || event.metaKey || event.altKey || !keys[event.key] || scrolls) return;
      keys[event.key]();
      event.preventDefault();
    };
    new ResizeObserver(() => this.#size()).observe(this.#frame, { box: "border-box" });
  }

  /** A figure has an `svg`, and perhaps a `pair` of trees to show for it; or else `phrases`. `name` is for its file. */
  show(figure, name) {
    const drawn = ({ svg, pair, phrases }) => JSON.stringify([svg, pair, phrases]);
    const [isNew, isOther] = [drawn(figure) !== drawn(this.#figure), name !== this.#name];
    if (isOther) this.#scale = undefined;
    [this.#figure, this.#name] = [figure, name];
    $("#zoom").hidden = !figure.svg;
    $("#stepper").hidden = figure.view !== "chart" || !figure.svg;
    this.#frame.className = figure.view ?? "";
    this.#offer(figure.relations ?? []);
    if (isNew) fill(this.#frame, content(figure));
    this.#choose(isNew ? -1 : this.#part);
    this.#size();
    if (isNew) this.#openAt(figure);
  }

  /** A tree opens at its root, and a chart at its words. */
  #openAt({ view, pair }) {
    const { scrollWidth, scrollHeight, clientWidth, clientHeight } = this.#frame;
    const [width, height] = [scrollWidth - clientWidth, scrollHeight - clientHeight];
    const root = view === "tree" && !pair && this.#frame.querySelector("text");
    const rootLeft = root && root.getBoundingClientRect().left - this.#frame.getBoundingClientRect().left;
    if (root) this.#frame.scrollTo(this.#frame.scrollLeft + rootLeft - clientWidth / 2, 0);
    else if (view === "world") this.#frame.scrollTo(width / 2, height / 2);
    else this.#frame.scrollTo(0, view === "chart" ? height : 0);
  }

  #offer(relations) {
    const focused = $("#relations :focus")?.value;
    const box = ([value, checked]) => Object.assign(make("input", { type: "checkbox", value }), { checked });
    fill($("#relations"), relations.map((each) => make("label", {}, box(each), each[0])));
    $$("#relations input").find((each) => each.value === focused)?.focus();
  }

  /** The entities of a world, or the cells of a chart in CKY's order: the narrowest first, from left to right. */
  get #parts() {
    const parts = $$("#figure g:has(> title)");
    const width = (cell) => spanOf(cell)[1] - spanOf(cell)[0];
    return this.#figure.view === "chart" ? parts.sort((a, b) => width(a) - width(b)) : parts;
  }

  #choose(at) {
    const [parts, isChart] = [this.#parts, this.#figure.view === "chart"];
    this.#part = at;
    parts.forEach((part, place) => {
      part.classList.toggle("chosen", place === at);
      part.classList.toggle("later", isChart && at >= 0 && place > at);
    });
    this.cell.choose(isChart ? parts[at] : undefined);
    $("#caption").textContent = parts[at]?.firstChild.textContent ?? this.#figure.note ?? "";
    parts[at]?.scrollIntoView({ block: "nearest", inline: "nearest" });
  }

  /** At which all of it shows, however small. */
  get #wholeScale() {
    const boxes = $$("#figure svg").map((svg) => svg.viewBox.baseVal);
    const [width, height] = [boxes.reduce((sum, box) => sum + box.width, 0), Math.max(...boxes.map((it) => it.height))];
    const title = $("#figure figcaption")?.offsetHeight ?? 0;
    return Math.min((this.#frame.offsetWidth - 4) / width, (this.#frame.offsetHeight - 4 - title) / height);
  }

  get #shownScale() {
    const type = parseFloat(getComputedStyle(document.documentElement).fontSize) / 16;
    const sizes = $$("#figure text").map((text) => Number(text.getAttribute("font-size")));
    const least = LEGIBLE / Math.min(...sizes.filter((size) => size >= LEGIBLE)); // only side notes are smaller
    const nearlyFits = this.#figure.view === "world" && this.#wholeScale >= SQUEEZE * least * type;
    return this.#scale ?? Math.min(LARGEST * type, Math.max(nearlyFits ? 0 : least * type, this.#wholeScale));
  }

  #size() {
    const scale = this.#shownScale;
    for (const svg of $$("#figure svg")) {
      const { width, height } = svg.viewBox.baseVal;
      Object.assign(svg.style, { maxWidth: "none", width: `${width * scale}px`, height: `${height * scale}px` });
    }
  }

  /** The point in the middle of the frame stays there. */
  #zoom(scale) {
    const frame = this.#frame;
    const x = (frame.scrollLeft + frame.clientWidth / 2) / frame.scrollWidth;
    const y = (frame.scrollTop + frame.clientHeight / 2) / frame.scrollHeight;
    this.#scale = scale;
    this.#size();
    frame.scrollTo(x * frame.scrollWidth - frame.clientWidth / 2, y * frame.scrollHeight - frame.clientHeight / 2);
  }
}

function content({ svg, pair, phrases }) {
  const tree = ({ svg, title, isChosen }) =>
    make("figure", { class: isChosen ? "chosen-tree" : "" }, make("figcaption", {}, title), picture(svg));
  const phrase = ({ label, words, steps }) => [heading(label, " ", make("i", {}, words)), reduction(steps)];
  if (phrases) return make("div", { class: "sheet" }, phrases.map(phrase));
  return pair ? pair.map(tree) : svg && picture(svg);
}
