"""Where words come from: a grammar's lists, a world, a dictionary, their shape, a repair, or a guess."""
