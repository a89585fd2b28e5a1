// Whether a hypothesis follows from some premises, with the proof or the countermodels.

import { $, fill, make } from "../dom.js";
import { input, keepInput } from "../state.js";
import { typeSymbolsIn } from "../symbols.js";
import { drawing, faint, heading, logic, notes } from "./parts.js";
import { View } from "./view.js";

const AFTER_KEY = 400; // milliseconds
const VERDICTS = {
  entailment: ["true", "the hypothesis follows"],
  contradiction: ["false", "the premises rule the hypothesis out"],
  neutral: ["", "the premises leave the hypothesis open"],
  unknown: ["undefined", "the prover could not decide"],
};
const CONCLUSIONS = { entailment: "so", contradiction: "so not" };

export class EntailmentView extends View {
  constructor() {
    super($("#entailment-view"), "entail");
    [$("#premises"), $("#hypothesis")].forEach(typeSymbolsIn);
    this.element.oninput = () => {
      keepInput("premises", $("#premises").value.split("\n"));
      keepInput("hypothesis", $("#hypothesis").value);
      keepInput("logic", $("#logic").checked);
      keepInput("modal", $("#modal").value);
      this.refresh(AFTER_KEY);
    };
  }

  focus() {
    $("#premises").focus();
  }

  begin() {
    $("#premises").value = input("premises").join("\n");
    $("#hypothesis").value = input("hypothesis");
    $("#logic").checked = input("logic");
    $("#modal").value = input("modal");
    super.begin();
  }

  question() {
    const [lines, text] = [input("premises").filter((line) => line.trim()), input("hypothesis")];
    return text.trim() && { lines, text, logic: input("logic"), modal: input("modal") };
  }

  show(answer) {
    const { verdict, partial, missing, countermodels } = answer;
    const [colour, gloss] = VERDICTS[verdict] ?? [];
    const badge = make("span", { class: `value ${partial ? "undefined" : colour}` }, verdict, partial && " (partial)");
    fill(
      $("#entailment-view .result"),
      verdict && [
        make("p", { class: "head" }, badge, " ", gloss, missing && `. ${missing}.`),
        notes(answer.notes),
        make("div", { class: "countermodels" }, countermodels.map(countermodel)),
        heading(CONCLUSIONS[verdict] ? "Proof" : "As it was read"),
        proof(answer),
      ],
    );
  }
}

function proof({ verdict, premises, axioms, steps, hypothesis }) {
  const line = (name, { said, formula, used = true }, by) => [
    make("dt", { class: used ? "" : "unused" }, name),
    make("dd", { class: used ? "" : "unused" }, said && make("i", {}, said), logic(formula), " ", faint(by)),
  ];
  const so = CONCLUSIONS[verdict];
  const grounds = [
    ...premises.flatMap((each, at) => (each.used ? `premise ${at + 1}` : [])),
    ...axioms.map((_, at) => `axiom ${at + 1}`),
  ];
  const by = (lines) => `by ${lines.join(", ") || "logic alone"}`;
  return make(
    "dl",
    { class: "proof" },
    premises.map((each, at) => line(`premise ${at + 1}`, each, !each.used && "not needed")),
    axioms.map((formula, at) => line(`axiom ${at + 1}`, { formula })),
    steps.slice(0, -1).map((each, at) => line(`step ${at + 1}`, each, by(each.by))),
    line(so ?? "hypothesis", hypothesis, so && by(steps.at(-1)?.by ?? grounds)),
  );
}

function countermodel({ title, text, svg }) {
  const source = make("pre", {}, text);
  const details = make("details", {}, make("summary", {}, "As a world file"), source);
  return make("section", {}, heading(title), svg ? [drawing(svg), details] : source);
}
