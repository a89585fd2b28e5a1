// A formula: its normal form and value, the sentences that say it, the steps of its reduction, and its DRS.

import { $, fill, make } from "../dom.js";
import { latest } from "../server.js";
import { about, input, keepInput } from "../state.js";
import { typeSymbolsIn } from "../symbols.js";
import { breakable, drawing, faint, heading, notes, reduction, value } from "./parts.js";
import { View, worldNote } from "./view.js";

const AFTER_KEY = 200; // milliseconds

export class FormulaView extends View {
  // Finding sentences may be slow, so it is a question of its own.
  #realise = latest("realise", () => about(this.question()), (answer) => answer && showSentences(answer));

  constructor() {
    super($("#formula-view"), "formula");
    typeSymbolsIn($("#formula"));
    $("#formula").oninput = () => {
      keepInput("formula", $("#formula").value);
      this.refresh(AFTER_KEY);
    };
  }

  focus() {
    $("#formula").focus();
  }

  begin() {
    $("#formula").value = input("formula");
    super.begin();
  }

  wait() {
    this.#realise.withdraw();
    super.wait();
  }

  question() {
    return input("formula").trim() && { text: input("formula") };
  }

  /** An edit may change the sentences and nothing else. */
  settled({ normal }) {
    $("#realised").ariaBusy = Boolean(normal);
    if (normal) this.#realise();
  }

  show(answer) {
    const { normal, type, reason, note, steps, boxes } = answer;
    const typed = normal && make("span", { class: "formula" }, breakable(normal), faint(type && ` : ${type}`));
    const because = reason && make("p", {}, faint("because "), breakable(reason));
    fill($("#normal-form"), make("p", { class: "head" }, value(answer), " ", typed), because, notes([note, normal && worldNote()]));
    fill($("#realised"), normal && [heading("In words"), faint("…")]);
    fill(
      $("#reduction"),
      steps?.length > 1 && [heading("β-steps"), reduction(steps)],
      boxes && [heading("DRS"), drawing(boxes)],
    );
  }
}

function showSentences({ sentences = [], stopped, error }) {
  const list = make("ul", {}, sentences.map((each) => make("li", {}, each)));
  fill($("#realised"), heading("In words"), list, notes([stopped, error?.message])).ariaBusy = false;
}
