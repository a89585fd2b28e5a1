// The readings side by side, or why there are none.

import { $, around, fill, make, plural } from "./dom.js";

const TITLES = { "no-parse": "No parse", "unknown-word": "No parse", limit: "Past a limit", error: "No result" };
const PLAIN = ["global", "implicated", "weak"]; // outcomes whose reasons go without saying
const TRUTHS = { true: "true", false: "false", undefined: "neither true nor false" };

/** `choose` is told the place of the reading that the user picks. */
export function showAnalysis(analysis, chosen, choose) {
  const { problem, cards = [], notes = [], more, unfinished, derivations } = analysis ?? {};
  const where = problem?.word ? ` at “${problem.word}” (word ${problem.position + 1})` : "";
  if (problem) showProblem(TITLES[problem.status] + where, problem.message, pieces(problem));
  else $("#problem").hidden = true;
  const row = $("#cards");
  const [hadFocus, scrolled] = [row.contains(document.activeElement), row.scrollLeft];
  fill(row, cards.map((each, at) => card(each, at, at === chosen, choose))).scrollLeft = scrolled;
  row.onkeydown = (event) => {
    const step = { ArrowRight: 1, ArrowLeft: -1 }[event.key];
    if (!step) return;
    event.preventDefault();
    choose(around(chosen, step, cards.length));
  };
  if (hadFocus) row.children[chosen]?.focus();
  row.children[chosen]?.scrollIntoView({ block: "nearest", inline: "nearest" });
  const counts = [
    cards[0]?.formula && `${more ? "the best " : ""}${plural(cards.length, "reading")}`,
    `${more && !cards[0].formula ? `the best ${cards.length} of ` : ""}${plural(derivations, "derivation")}`,
  ];
  $("#summary").textContent = cards.length && !problem ? counts.filter(Boolean).join("  ·  ") : "";
  for (const each of notes) showNote(each);
  if (unfinished) showNote("trying more readings…");
}

export function showNote(text) {
  $("#summary").append($("#summary").textContent ? "  ·  " : "", make("strong", {}, text));
}

export function showProblem(title, message, ...more) {
  fill($("#problem"), make("h2", {}, title), make("p", {}, message), more).hidden = false;
}

function pieces({ pieces = [], position }) {
  const item = ({ start, end, words, category }) => {
    const attributes = { class: start <= position && position < end ? "broke" : "" };
    return make("li", attributes, make("i", {}, words), make("b", {}, category ?? "?"));
  };
  return pieces.length > 1 && make("ul", { class: "pieces", "aria-label": "Pieces" }, pieces.map(item));
}

function card(reading, at, isChosen, choose) {
  const attributes = { class: "card", role: "radio", "aria-checked": isChosen, tabindex: isChosen ? 0 : -1 };
  const weight = reading.logprob && `log p ${reading.logprob.replace("-", "−")}`;
  const head = reading.formula
    ? [value(reading), make("span", { class: "act" }, act(reading)), about(`reading ${at + 1}`, weight)]
    : [make("b", {}, `Tree ${at + 1}`), about(weight)];
  return make(
    "div",
    { ...attributes, onclick: () => isChosen || choose(at) },
    make("div", { class: "head" }, head),
    reading.formula && make("p", { class: "formula" }, reading.formula),
    reading.formula && make("dl", { class: "details" }, details(reading)),
  );
}

function act({ act, illocution }) {
  const indirect = illocution && illocution.literal !== act;
  return [act, illocution?.kind && ` (${illocution.kind})`, indirect && `, literally a ${illocution.literal}`];
}

const about = (text, title) => text && make("span", { class: "about", title: title || "" }, text);

function value({ truth, items, size }) {
  if (truth) return make("span", { class: `value ${truth}` }, TRUTHS[truth]);
  if (!items) return undefined;
  const rest = size > items.length ? ` and ${(size - items.length).toLocaleString("en")} more` : "";
  return make("span", { class: "value" }, (items.join(", ") || "none") + rest);
}

function details({ reason, witnesses, resolutions, conveyed, illocution }) {
  const row = (name, ...content) => [make("dt", {}, name), make("dd", {}, content)];
  const span = (kind, text) => make("span", { class: kind }, text);
  const assignment = (each) => Object.entries(each).map((pair) => pair.join(" = ")).join(", ");
  const condition = ({ kind, gloss, holds }) =>
    row(kind, gloss, holds !== null && [" ", holds ? span("why", "✓ holds") : span("fails", "✗ fails")]);
  const source = ({ trigger, outcome, reason }) => {
    const why = PLAIN.includes(outcome) ? "" : `; ${outcome}: ${reason}`;
    return make("span", { class: "why", title: `${outcome}: ${reason}` }, `from “${trigger}”${why}`);
  };
  const found = witnesses && witnesses.rows.map(assignment).join("; ") + (witnesses.more ? "; …" : "");
  return [
    reason && row("because", reason),
    found && !reason.startsWith(`${found}:`) && row(witnesses.kind, found),
    resolutions.map((each) => row("resolves", each)),
    illocution && [
      row("content", span("logic", illocution.content)),
      illocution.felicity.filter((each) => each.holds !== null).map(condition),
    ],
    conveyed.map((it) => row(it.kind, span("logic", it.formula), " ", source(it))),
  ];
}
