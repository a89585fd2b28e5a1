// The chosen cell of the chart: its categories' scores, and the ways in which each was built.

import { $, $$, fill, make } from "../dom.js";
import { latest } from "../server.js";
import { about } from "../state.js";
import { faint, heading } from "./parts.js";

/** The start and end that open a cell's title. */
export const spanOf = (cell) => cell.firstChild.textContent.match(/\d+/g).slice(0, 2).map(Number);

export class Cell {
  #span;

  /** `question` gives the one that the chart answers. */
  constructor(question) {
    this.ask = latest("cell", () => about({ ...question(), span: this.#span }), (answer) => answer && show(answer));
  }

  /** With no cell, closes. */
  choose(cell) {
    this.#span = cell && spanOf(cell);
    $("#cell").hidden = !cell;
    $("#cell").ariaBusy = true;
    markParts([]);
    if (cell) this.ask();
    else this.ask.withdraw();
  }
}

function show({ span, words, categories = [], rest, stopped, error }) {
  const title = span && heading(`${span.join("–")} `, make("i", {}, words));
  fill($("#cell"), title, categories.map(category), rest && faint(`and ${rest} more`), stopped, error?.message);
  $("#cell").ariaBusy = false;
  markParts(categories[0]?.ways[0]?.parts ?? []);
}

function category({ label, scores, ways, more }) {
  const part = ({ label, span }) => [" ", label, !label.startsWith("'") && make("sub", {}, span.join("–"))];
  const way = ({ by, parts, score }) => {
    const mark = () => markParts(parts);
    const content = [make("span", {}, "←", parts.length ? parts.map(part) : " ε", " ", faint(by)), faint(score)];
    return make("li", { tabindex: 0, onmouseenter: mark, onfocus: mark }, content);
  };
  const list = make("ul", {}, ways.map(way), more && make("li", {}, "…"));
  return [make("h3", {}, label, " ", faint(scores.join(" · "))), list];
}

/** Outlines the cells that one way is made of. */
function markParts(parts) {
  const spans = parts.map((each) => each.span.join());
  for (const cell of $$("#figure.chart g:has(> title)")) {
    cell.classList.toggle("part", spans.includes(spanOf(cell).join()));
  }
}
