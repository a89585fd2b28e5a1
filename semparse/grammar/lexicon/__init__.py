"""Where words come from: a grammar's families, a dictionary, a world, a token's shape, a repair, or a guess."""
