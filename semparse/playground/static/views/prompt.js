// The sentence box, with the words that may come next and the sample sentences.

import { $, around, fill, make } from "../dom.js";
import { latest } from "../server.js";
import { about, hasInput, input, keepInput, state } from "../state.js";
import { AFTER_KEY } from "./view.js";

const LONG = 46; // letters, past which the type is smaller

export class Prompt {
  #box = $("#sentence");
  #samples = [];
  #offer = { words: [] };
  #active = -1;
  #ask = latest("suggest", () => about({ text: this.beforeCaret }), (answer) => this.#show(answer ?? {}));

  /** `said` is told of a new sentence. */
  constructor(said) {
    const moved = () => this.suggest(AFTER_KEY);
    this.changed = () => {
      keepInput("sentence", this.text);
      said();
      moved();
    };
    this.#box.oninput = () => {
      this.#size();
      this.#activate(-1);
      this.changed();
    };
    this.#box.onkeydown = (event) => this.#key(event);
    this.#box.onclick = this.#box.onfocus = moved;
    this.#box.onkeyup = (event) => ["ArrowLeft", "ArrowRight", "Home", "End"].includes(event.key) && moved();
    $("#samples").onchange = (event) => {
      this.#say(event.target.value);
      this.#showSample();
    };
  }

  begin() {
    this.text = input("sentence");
    this.samples = state.example.sentences;
  }

  /** Not while a file is being edited, as unfolding a large grammar would hold up the editor's completions. */
  suggest(delay) {
    $("#words").ariaBusy = true;
    if (state.opened && this.#box.checkVisibility() && !$("#editor:focus-within")) this.#ask(delay);
    else this.#ask.withdraw();
  }

  get text() {
    return this.#box.value;
  }

  set text(text) {
    this.#box.value = text;
    this.#size();
    this.#box.setSelectionRange(text.length, text.length);
    this.#show({});
  }

  get beforeCaret() {
    return this.text.slice(0, this.#box.selectionStart);
  }

  #size() {
    this.#box.classList.toggle("long", this.text.length > LONG);
  }

  focus() {
    this.#box.focus();
  }

  /** The first is the sentence, until the user has typed one. */
  set samples(samples) {
    if (samples.length && !hasInput("sentence")) keepInput("sentence", (this.text = samples[0]));
    if (samples.join("\n") === this.#samples.join("\n") && $("#samples").length) return;
    this.#samples = samples;
    fill($("#samples"), make("option", { hidden: "", value: "" }, "Samples"), samples.map((each) => new Option(each)));
    $("#samples").hidden = !samples.length;
    this.#showSample();
  }

  /** The menu keeps its name, unless the arrow keys are going through it. */
  #showSample() {
    const menu = $("#samples");
    menu.onblur = () => (menu.value = "");
    if (!menu.matches(":focus-visible")) menu.value = "";
  }

  #nextSample(step) {
    const samples = this.#samples;
    if (samples.length) this.#say(samples[around(samples.indexOf(this.text), step, samples.length)]);
  }

  /** In the box, it can be undone. */
  #say(text) {
    if (document.activeElement === this.#box) {
      this.#box.select();
      document.execCommand("insertText", false, text);
    } else {
      this.text = text;
      this.changed();
    }
  }

  /** `words` may stand in place of what has been `begun` before the caret. */
  #show({ begun = "", words = [] }) {
    this.#offer = { begun, words, after: this.beforeCaret };
    const item = (word, at) => {
      const onmousedown = (event) => event.preventDefault(); // so that the caret stays in the box
      return make("li", { id: `word-${at}`, role: "option", onmousedown, onclick: () => this.#take(word) }, word);
    };
    fill($("#words"), words.map(item)).scrollLeft = 0;
    $("#next-label").style.visibility = words.length ? "" : "hidden";
    $("#words").ariaBusy = false;
    this.#box.ariaExpanded = words.length > 0;
    this.#activate(-1);
  }

  #activate(at) {
    this.#active = at;
    [...$("#words").children].forEach((item, place) => (item.ariaSelected = place === at));
    $(`#word-${at}`)?.scrollIntoView({ block: "nearest", inline: "nearest" });
    this.#box.setAttribute("aria-activedescendant", at < 0 ? "" : `word-${at}`);
  }

  #take(word) {
    const { begun, after } = this.#offer;
    if (after !== this.beforeCaret) return; // the offer was for an earlier text
    const start = after.length - begun.length;
    const rest = begun ? this.text.slice(after.length).match(/^\S*\s?/)[0].length : 0;
    this.focus();
    this.#box.setSelectionRange(start, after.length + rest);
    // Unlike setRangeText, this can be undone.
    document.execCommand("insertText", false, `${/\S$/.test(after.slice(0, start)) ? " " : ""}${word} `);
  }

  #key(event) {
    const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
    const page = !event.ctrlKey && { PageDown: 1, PageUp: -1 }[event.key];
    const { words } = this.#offer;
    if (event.isComposing) return;
    if (step && words.length) this.#activate(around(this.#active, step, words.length));
    else if (event.key === "Enter" && this.#active >= 0) this.#take(words[this.#active]);
    else if (page) this.#nextSample(page);
    else if (event.key === "Escape") this.#activate(-1);
    else return;
    event.preventDefault();
  }
}
