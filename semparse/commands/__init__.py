"""The command line: one short module a command, which reads options, calls the API and prints."""

from semparse.commands.program import run

COMMANDS = {
    "parse": ("semparse.commands.parse", "show a sentence's derivations and readings"),
    "eval": ("semparse.commands.evaluate", "give a formula's value in a world"),
    "ask": ("semparse.commands.ask", "parse a sentence, then give its value in a world"),
    "entail": ("semparse.commands.entail", "say whether a hypothesis follows from some premises"),
    "reduce": ("semparse.commands.reduce", "give a term's normal form and type, step by step if asked"),
    "mark": ("semparse.commands.mark", "mark a table of answers to exercises in logic"),
    "check": ("semparse.commands.check", "report what is wrong or doubtful in a grammar"),
    "test": ("semparse.commands.test", "run a grammar's tests"),
    "realise": ("semparse.commands.realise", "find the sentences that mean a formula"),
    "generate": ("semparse.commands.generate", "list or sample a grammar's sentences"),
    "export": ("semparse.commands.export", "write a grammar for Lark or llama.cpp, or in Chomsky normal form"),
    "shell": ("semparse.commands.shell", "try sentences as you edit a grammar"),
    "serve": ("semparse.commands.serve", "open a playground in the browser"),
    "lsp": ("semparse.commands.lsp", "serve an editor, by the Language Server Protocol"),
    "learn": ("semparse.commands.learn", "learn a grammar, its weights, a scorer, a tagger or n-grams from data"),
    "tag": ("semparse.commands.tag", "tag words with a learnt tagger"),
    "score": (
        "semparse.commands.score",
        "score parses against gold trees, a model against a text, or a text by BLEU or WER",
    ),
}
"""Each command's module, which is imported only if the command is run, and its summary."""

__all__ = ["COMMANDS", "run"]
