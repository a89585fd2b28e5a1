// A sentence's readings, and a figure of the chosen one.

import { $, make, plural, tabs } from "../dom.js";
import { onSettings, set, settings } from "../state.js";
import { Cell } from "./cell.js";
import { Figure } from "./figure.js";
import { percent } from "./parts.js";
import { cardTitle, pieces, showCards } from "./readings.js";
import { AFTER_KEY, View, titleOf, worldNote } from "./view.js";

const SWITCHES = ["paired", "meanings", "features", "whole"];

export class SentenceView extends View {
  #cards = [];
  #card = 0;
  #rival = 1; // the one that was chosen before
  #relations = null;
  #markView = tabs($("#views"), (view) => set({ view }));
  #cell = new Cell(() => this.question());
  #figure = new Figure(this.#cell, (names) => {
    this.#relations = names;
    this.refresh();
  });

  constructor(prompt) {
    super($("#sentence-view"), "read");
    this.prompt = prompt;
    for (const name of SWITCHES) $(`#${name}`).onchange = (event) => set({ [name]: event.target.checked });
    onSettings((changes) => {
      for (const name of SWITCHES) $(`#${name}`).checked = settings[name];
      this.#markView(settings.view);
      if (["view", ...SWITCHES].some((name) => name in changes)) this.refresh();
    });
  }

  focus() {
    this.prompt.focus();
  }

  begin() {
    [this.#card, this.#rival, this.#relations] = [0, 1, null];
    super.begin();
  }

  said() {
    [this.#card, this.#rival, this.#relations] = [0, 1, null];
    this.refresh(AFTER_KEY);
  }

  question() {
    const { view, meanings, features, whole, paired } = settings;
    const choice = { card: this.#card, rival: paired ? this.#rival : null, relations: this.#relations };
    return { text: this.prompt.text, view, meanings, features, whole, ...choice };
  }

  #choose = (at) => {
    [this.#card, this.#rival] = [at, this.#card];
    showCards(this.#cards, at, this.#choose);
    this.refresh();
  };

  show({ analysis, figure = {} }) {
    const { problem, cards = [] } = analysis ?? {};
    this.#cards = cards;
    if (this.#card >= cards.length) [this.#card, this.#rival] = [0, 1];
    if (problem) {
      const where = problem.word ? ` at “${problem.word}” (word ${problem.position + 1})` : "";
      this.complain(titleOf(problem.status) + where, problem.message, pieces(problem));
    }
    showCards(problem ? [] : cards, this.#card, this.#choose);
    summarise(analysis ?? {});
    this.#draw(figure);
  }

  settled({ analysis }) {
    if (analysis?.unfinished) this.refresh();
  }

  #draw(figure) {
    const view = figure.view ?? settings.view;
    const isShown = {
      paired: view === "tree" && this.#cards.length > 1,
      meanings: view === "tree" && this.#cards[0]?.formula,
      features: ["tree", "chart", "steps"].includes(view),
      whole: figure.focused,
    };
    for (const name of SWITCHES) $(`#${name}`).parentNode.hidden = !isShown[name];
    this.#markView(view);
    const titled = (at, svg) => ({ at, svg, title: cardTitle(this.#cards[at], at), isChosen: at === this.#card });
    const pair = figure.svg && figure.beside && [titled(this.#card, figure.svg), titled(this.#rival, figure.beside)];
    const words = this.prompt.text.match(/[\p{L}\p{N}]+/gu) ?? [];
    const name = [...words.slice(0, 8), view].join("-").slice(0, 80);
    this.#figure.show({ ...figure, view, pair: pair?.sort((a, b) => a.at - b.at) }, name);
  }
}

function summarise({ problem, cards = [], notes = [], more, unfinished, derivations, confidence, partial }) {
  const hasMeaning = cards[0]?.formula;
  const counts = [
    hasMeaning && `${more ? "the best " : ""}${plural(cards.length, "reading")}`,
    `${more && !hasMeaning ? `the best ${cards.length} of ` : ""}${derivations}`,
    confidence !== null && `confidence ${percent(confidence)}`,
  ];
  const remarks = [
    partial && `partial: ${partial}`,
    ...notes,
    unfinished && "trying more readings…",
    hasMeaning && worldNote(),
  ];
  const parts = [...(cards.length && !problem ? counts : []), ...remarks.map((it) => it && make("strong", {}, it))];
  $("#summary").replaceChildren(...parts.filter(Boolean).flatMap((part, at) => (at ? ["  ·  ", part] : [part])));
  $("#cards").classList.toggle("partial", Boolean(partial));
}
