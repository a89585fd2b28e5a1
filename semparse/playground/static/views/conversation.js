// A conversation: its turns, and the common ground that they have built.

import { $, fill, make } from "../dom.js";
import { input, keepInput } from "../state.js";
import { breakable, faint, heading, logic } from "./parts.js";
import { View } from "./view.js";

export class ConversationView extends View {
  constructor() {
    super($("#conversation-view"), "talk");
    const box = $("#utterance");
    $("#saying").onsubmit = (event) => {
      event.preventDefault();
      if (box.value.trim()) this.#set([...input("turns"), box.value.trim()]);
      box.value = "";
    };
    $("#take-back").onclick = () => {
      box.value ||= input("turns").at(-1);
      this.#set(input("turns").slice(0, -1));
    };
    $("#start-over").onclick = () => confirm("Discard this conversation?") && this.#set([]);
  }

  focus() {
    $("#utterance").focus();
  }

  #set(turns) {
    keepInput("turns", turns);
    this.refresh();
    this.focus();
  }

  refresh() {
    $("#take-back").disabled = $("#start-over").disabled = !input("turns").length;
    super.refresh();
  }

  question() {
    return input("turns").length > 0 && { lines: input("turns") };
  }

  show({ turns = [], ground = [], questions = [] }) {
    const hint = make("li", {}, faint("Tell it something, and then ask about that or about the world."));
    fill($("#turns"), turns.length ? turns.map(turn) : hint).scrollTop = $("#turns").scrollHeight;
    const entry = ({ turn, text }) => make("li", {}, faint(`${turn} `), logic(text));
    fill(
      $("#ground"),
      heading("Common ground"),
      ground.length ? make("ul", {}, ground.map(entry)) : faint("nothing yet"),
      questions.length && [heading("Open questions"), make("ul", {}, questions.map((each) => make("li", {}, each)))],
    );
  }
}

function turn({ number, said, error, act, formula, outcome, reply, flags = [], basis = [], notes = [] }) {
  const remarks = [...flags, basis.length && `from ${basis.join(", ")}`, ...notes].filter(Boolean);
  const reading = number && make("small", {}, faint(`${number} · ${act ?? "statement"} `), logic(formula));
  const small = (each) => make("small", { class: "faint" }, breakable(each));
  return make(
    "li",
    {},
    make("p", { class: "said" }, said, reading),
    make("p", { class: `reply ${error ? "refused" : outcome}` }, make("span", {}, error ?? reply), remarks.map(small)),
  );
}
