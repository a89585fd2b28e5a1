"""Tools for writing a grammar: check it, test it, and generate from it."""
