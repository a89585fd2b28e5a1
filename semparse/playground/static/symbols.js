// Logical symbols by their names in LaTeX: `\forall` and a space gives ∀.

/** A connective keeps the space after it. */
export const SYMBOLS = {
  ...{ lambda: "λ", forall: "∀", exists: "∃", iota: "ι" },
  ...{ neg: "¬", box: "□", diamond: "◇", top: "⊤", bot: "⊥" },
  ...{ land: "∧ ", wedge: "∧ ", lor: "∨ ", vee: "∨ ", to: "→ ", rightarrow: "→ ", leftrightarrow: "↔ " },
  ...{ neq: "≠ ", leq: "≤ ", geq: "≥ " },
};

/** The name that is begun at the end of a text, with its backslash. After a capital or a bracket, that is a slash. */
export const begunName = (text) => text.match(/(?<![A-Z\]])\\[a-z]+$/)?.[0];

/** The symbol that a text ends by naming, and the length of that name. */
export function namedSymbol(text) {
  const name = begunName(text);
  return name && Object.hasOwn(SYMBOLS, name.slice(1)) && { symbol: SYMBOLS[name.slice(1)], length: name.length };
}

export function typeSymbolsIn(box) {
  box.addEventListener("keydown", (event) => {
    const found = event.key === " " && namedSymbol(box.value.slice(0, box.selectionStart));
    if (!found) return;
    event.preventDefault();
    box.selectionStart -= found.length;
    document.execCommand("insertText", false, found.symbol); // unlike setRangeText, this can be undone
  });
}
