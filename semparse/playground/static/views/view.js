// What all views share: asking, marking results as stale meanwhile, and saying why there are none.

import { fill, make } from "../dom.js";
import { located } from "../editor/findings.js";
import { latest } from "../server.js";
import { about, state } from "../state.js";

export const AFTER_KEY = 60; // milliseconds

const TITLES = { "no-parse": "No parse", "unknown-word": "No parse", limit: "Past a limit", ambiguous: "Ambiguous" };

export const titleOf = (status) => TITLES[status] ?? "No result";

/** Why nothing has a value, if the world is the reason. */
export function worldNote() {
  const { faults = [], empty } = state.opened ?? {};
  const fault = faults.find((each) => each.side === "world");
  return fault ? `no value: ${located(fault)}: ${fault.message}` : empty && "no value: the world is empty";
}

/** A subclass gives its `question()`, or none if there is nothing to ask, and can `show` an answer, or nothing. */
export class View {
  #ask;
  #shown;

  constructor(element, method) {
    this.element = element;
    this.#ask = latest(method, () => about(this.question()), (answer) => answer && this.#answered(answer));
  }

  /** A new example. */
  begin() {
    this.#ask.withdraw();
    this.#answered({});
  }

  /** What is shown is stale until the next answer. */
  wait() {
    this.#ask.withdraw();
    this.element.ariaBusy = true;
  }

  refresh(delay) {
    this.wait();
    if (!state.opened) return;
    if (state.opened.stopped) this.#answered(state.opened);
    else if (this.question()) this.#ask(delay);
    else this.#answered({});
  }

  /** The last result stays, faintly, while there can be no new one. */
  #answered(answer) {
    const { stopped, unreadable, error } = answer;
    const fault = state.opened?.faults?.find((each) => each.side === "grammar");
    const text = JSON.stringify([answer, about(this.question()), state.opened]);
    this.element.ariaBusy = false;
    this.settled(answer);
    if (text === this.#shown) return;
    this.#shown = text;
    this.element.classList.toggle("stale", Boolean(stopped || unreadable || error));
    if (stopped) this.complain("Stopped", stopped);
    else if (unreadable) this.complain("The grammar cannot be read", fault && `${located(fault)}: ${fault.message}`);
    else if (error) this.complain(titleOf(error.status), error.message);
    else {
      this.element.querySelector(".problem").hidden = true;
      this.show(answer);
    }
  }

  /** Is told of every answer, even one that changes nothing. */
  settled() {}

  complain(title, message, ...more) {
    fill(this.element.querySelector(".problem"), make("h2", {}, title), make("p", {}, message), more).hidden = false;
  }
}
