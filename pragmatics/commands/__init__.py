"""The pragmatic commands, in the shape of the engine's own."""

COMMANDS = {
    "talk": ("pragmatics.commands.talk", "hold a conversation with a common ground"),
    "serve": ("pragmatics.commands.serve", "open a playground in the browser"),
    "rsa": ("pragmatics.commands.rsa", "show what rational listeners infer, and what speakers choose"),
    "acts": ("pragmatics.commands.acts", "learn dialogue acts from a table of turns, and tag them"),
}
"""Each command's module, which is imported only if the command is run, and its summary."""
