"""A local web page for trying grammars and worlds. `docs/playground.md` describes it.

The page (`static/`) holds all edits and sends them with each request. `server` lets only that page in, and passes
the request to one of its `workers`, where a `handler` answers it.
"""

from semparse.playground.startup import Playground

__all__ = ["Playground"]
