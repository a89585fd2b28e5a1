// Loads the Monaco editor, and teaches it the notation that grammars, worlds and axioms share.

export const LANGUAGE = "semparse";

export async function loadMonaco() {
  require.config({ paths: { vs: "vs" } });
  await new Promise((resolve, reject) => require(["vs/editor/editor.main"], resolve, reject));
  const brackets = [["{", "}"], ["[", "]"], ["(", ")"]];
  monaco.languages.register({ id: LANGUAGE });
  monaco.languages.setLanguageConfiguration(LANGUAGE, {
    comments: { lineComment: "#" },
    brackets,
    autoClosingPairs: brackets.map(([open, close]) => ({ open, close, notIn: ["string", "comment"] })),
    wordPattern: /[\p{L}\p{N}_]+/gu,
    onEnterRules: [
      { beforeText: /^%(test|family|paradigm)\b/, action: { indentAction: monaco.languages.IndentAction.Indent } },
    ],
  });
  monaco.languages.setMonarchTokensProvider(LANGUAGE, {
    tokenizer: {
      root: [
        [/^\s*%\w+/, "keyword"],
        [/\w+'*/, ""],
        [/'[^']*'|"[^"]*"/, "string"],
        [/#.*/, "comment"],
        [/\{[^}]*\}?/, "meaning"],
        [/->|=>|::|:-/, "arrow"],
      ],
    },
  });
  // While completions are shown, Ctrl+/ would open a debugging aid, and comment nothing out.
  const slash = monaco.KeyMod.CtrlCmd | monaco.KeyCode.Slash;
  monaco.editor.addKeybindingRule({ keybinding: slash, command: "-toggleExplainMode" });
  const colours = { keyword: "9c2a5b", string: "8a4300", comment: "687283", meaning: "0a6355", arrow: "1f56b0" };
  monaco.editor.defineTheme(LANGUAGE, {
    base: "vs",
    inherit: true,
    rules: Object.entries(colours).map(([token, foreground]) => ({ token, foreground })),
    colors: { "editor.foreground": "#1b2230", "editorLineNumber.foreground": "#687283" },
  });
}

/** The options that the editor and the comparison of two versions share. Type grows with the page's. */
export const options = () => ({
  theme: LANGUAGE,
  fontFamily: getComputedStyle(document.body).getPropertyValue("--mono"),
  fontSize: Math.round(0.85 * parseFloat(getComputedStyle(document.body).fontSize)),
  automaticLayout: true,
  minimap: { enabled: false },
  stickyScroll: { enabled: false },
  scrollBeyondLastLine: false,
  scrollbar: { alwaysConsumeMouseWheel: false, verticalScrollbarSize: 10 },
  lineNumbersMinChars: 3,
  lineDecorationsWidth: 8,
  folding: false,
  links: false,
  occurrencesHighlight: "off", // which throws if another file is opened while it waits
  wordWrap: "on",
  wrappingIndent: "indent",
  fixedOverflowWidgets: true,
  acceptSuggestionOnEnter: "smart",
  unusualLineTerminators: "off",
  unicodeHighlight: { ambiguousCharacters: false },
});

export function newModel(text) {
  const model = monaco.editor.createModel(text, LANGUAGE);
  model.setEOL(monaco.editor.EndOfLineSequence.LF);
  model.updateOptions({ tabSize: 2, indentSize: 2, insertSpaces: true, trimAutoWhitespace: false });
  return model;
}
