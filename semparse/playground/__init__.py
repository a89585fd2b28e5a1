"""A local web page for trying grammars and worlds. `docs/playground.md` describes it.

The page (`static/`) holds all edits and sends them with each question. `server` lets only that page in, and hands
the question to one of its `workers`, where a `desk` answers it.
"""

from semparse.playground.listening import Playground

__all__ = ["Playground"]
