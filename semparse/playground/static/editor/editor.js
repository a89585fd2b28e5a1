// The editor, with completions and hovers from the server, and symbols by name.

import { $ } from "../dom.js";
import { ask } from "../server.js";
import { about } from "../state.js";
import { SYMBOLS, begunName, namedSymbol } from "../symbols.js";
import { LANGUAGE, options } from "./monaco.js";

const ICONS = {
  ...{ category: "Class", feature: "Property", family: "Interface", paradigm: "Enum", directive: "Keyword" },
  ...{ definition: "Function", predicate: "Constant", word: "Text", import: "File", axioms: "File" },
};

const textBefore = (model, { lineNumber, column }) => model.getLineContent(lineNumber).slice(0, column - 1);
const rangeBefore = ({ lineNumber, column }, length) =>
  new monaco.Range(lineNumber, column - length, lineNumber, column);

export class Editor {
  #editor = monaco.editor.create($("#editor"), { ...options(), model: null, ariaLabel: "The file's text" });
  #document;
  #places = new Map(); // each document's caret and scroll, to come back to

  constructor() {
    const editor = this.#editor;
    addEventListener("resize", () => editor.updateOptions(options()));
    // The findings take their room from the editor's.
    editor.onDidLayoutChange(() => editor.hasTextFocus() && editor.revealPosition(editor.getPosition()));
    editor.onKeyDown((event) => event.browserEvent.key === " " && this.#typeSymbol(event));
    monaco.languages.registerCompletionItemProvider(LANGUAGE, {
      triggerCharacters: ["%", "[", "="],
      provideCompletionItems: (model, position, _, token) => this.#completions(model, position, token),
    });
    monaco.languages.registerHoverProvider(LANGUAGE, {
      provideHover: (model, position, token) => this.#hover(model, position, token),
    });
  }

  /** With no document, nothing can be typed. */
  show(document) {
    if (document === this.#document) return;
    const hadFocus = this.#editor.hasTextFocus();
    this.#places.set(this.#document, this.#editor.saveViewState());
    this.#document = document;
    this.#editor.setModel(document?.model ?? null);
    this.#editor.restoreViewState(this.#places.get(document) ?? null);
    if (hadFocus) this.focus();
  }

  focus() {
    this.#editor.focus();
  }

  jump({ startLineNumber: lineNumber, startColumn: column }) {
    this.#editor.layout();
    this.#editor.setPosition({ lineNumber, column });
    this.#editor.revealPositionInCenter({ lineNumber, column }, monaco.editor.ScrollType.Immediate);
    this.focus();
  }

  #typeSymbol(event) {
    const position = this.#editor.getPosition();
    const found = namedSymbol(textBefore(this.#editor.getModel(), position));
    if (!found || !this.#editor.hasTextFocus()) return;
    event.preventDefault();
    this.#editor.executeEdits("symbol", [{ range: rangeBefore(position, found.length), text: found.symbol }]);
  }

  async #ask(method, model, { lineNumber, column }, token) {
    if (model !== this.#document?.model) return undefined;
    const controller = new AbortController();
    token.onCancellationRequested(() => controller.abort());
    const place = { path: this.#document.path, text: model.getValue(), line: lineNumber - 1, column: column - 1 };
    return ask(method, about(place), controller.signal);
  }

  async #completions(model, position, token) {
    const kinds = monaco.languages.CompletionItemKind;
    const name = begunName(textBefore(model, position));
    if (name) {
      // One letter after a backslash is a lambda's variable.
      const named = Object.entries(SYMBOLS).filter(([each]) => name.length > 2 && each.startsWith(name.slice(1)));
      const range = rangeBefore(position, name.length);
      const item = ([each, text]) => ({ label: { label: `\\${each}`, description: text }, insertText: text, range });
      return { suggestions: named.map((each) => ({ ...item(each), kind: kinds.Operator })), incomplete: true };
    }
    const { items = [], range, more } = (await this.#ask("complete", model, position, token)) ?? {};
    const item = ({ name, kind, note }) => ({ label: name, insertText: name, detail: note, kind: kinds[ICONS[kind]] });
    return { suggestions: items.map((each) => ({ ...item(each), range })), incomplete: more };
  }

  async #hover(model, position, token) {
    const { lines, range } = (await this.#ask("hover", model, position, token)) ?? {};
    if (!lines) return undefined;
    const text = lines.join("\n");
    const runs = (text.match(/`+/g) ?? []).map((run) => run.length);
    const fence = "`".repeat(Math.max(2, ...runs) + 1); // which nothing inside can close
    return { range, contents: [{ value: `${fence}${LANGUAGE}\n${text}\n${fence}` }] };
  }
}
