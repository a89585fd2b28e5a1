// A card for each reading, or the pieces of a sentence that has none.

import { $, around, fill, make } from "../dom.js";
import { breakable, faint, logic, value } from "./parts.js";

const PLAIN = ["global", "implicated", "weak"]; // outcomes whose reasons go without saying

/** `choose` is told the place of the reading that the user picks. */
export function showCards(cards, chosen, choose) {
  const list = $("#cards");
  const [hadFocus, scrolled] = [list.contains(document.activeElement), list.scrollTop];
  fill(list, cards.map((each, at) => card(each, at, at === chosen, choose))).scrollTop = scrolled;
  list.onkeydown = (event) => {
    const step = { ArrowRight: 1, ArrowDown: 1, ArrowLeft: -1, ArrowUp: -1 }[event.key];
    if (!step) return;
    event.preventDefault();
    choose(around(chosen, step, cards.length));
  };
  if (hadFocus) list.children[chosen]?.focus();
}

export function pieces({ pieces = [], position }) {
  const item = ({ start, end, words, category }) => {
    const attributes = { class: start <= position && position < end ? "broke" : "" };
    return make("li", attributes, make("i", {}, words), make("b", {}, category ?? "?"));
  };
  return pieces.length > 1 && make("ul", { class: "pieces", "aria-label": "Pieces" }, pieces.map(item));
}

export function cardTitle({ formula, weight }, at) {
  return [`${formula ? "Reading" : "Tree"} ${at + 1}`, weight].filter(Boolean).join(" · ");
}

function card(reading, at, isChosen, choose) {
  const attributes = { class: "card", role: "radio", "aria-checked": isChosen, tabindex: isChosen ? 0 : -1 };
  const title = cardTitle(reading, at);
  const failed = !reading.truth && reading.conveyed?.some((each) => each.fails);
  const head = [
    value(reading),
    failed && make("span", { class: "value undefined" }, "presupposition fails"),
    make("span", { class: "act" }, act(reading)),
    make("span", { class: "about" }, title),
  ];
  return make(
    "div",
    { ...attributes, onclick: () => isChosen || choose(at) },
    make("div", { class: "head" }, reading.formula ? head : make("b", {}, title)),
    reading.formula && make("p", { class: "formula" }, breakable(reading.formula)),
    reading.formula && make("dl", { class: "details" }, details(reading)),
  );
}

function act({ act, illocution }) {
  const indirect = illocution && illocution.literal !== act;
  return [act, illocution?.kind && ` (${illocution.kind})`, indirect && `, literally a ${illocution.literal}`];
}

function details({ reason, witnesses, resolutions, conveyed, illocution }) {
  const row = (name, ...content) => [make("dt", {}, name), make("dd", {}, content)];
  const fails = () => make("span", { class: "fails" }, "✗\u00a0fails");
  const condition = ({ kind, gloss, holds }) => row(kind, gloss, " ", holds ? faint("✓\u00a0holds") : fails());
  const source = ({ trigger, outcome, reason }) => {
    const why = PLAIN.includes(outcome) ? "" : `; ${outcome}: ${reason}`;
    return make("span", { class: "faint", title: `${outcome}: ${reason}` }, `from “${trigger}”${why}`);
  };
  const cases = witnesses && [...witnesses.rows, witnesses.more && "…"].filter(Boolean);
  const isRepeated = cases && /\w = .*: /.test(reason); // a reason that goes through the same cases
  return [
    reason && !isRepeated && row("because", breakable(reason)),
    cases && row(witnesses.kind, make("ul", { class: "cases" }, cases.map((each) => make("li", {}, each)))),
    resolutions.map((each) => row("resolves", each)),
    illocution && [
      row("content", logic(illocution.content)),
      illocution.felicity.filter((each) => each.holds !== null).map(condition),
    ],
    conveyed
      .toSorted((a, b) => b.fails - a.fails)
      .map((it) => row(it.kind, logic(it.formula), " ", source(it), it.fails && [" ", fails()])),
  ];
}
