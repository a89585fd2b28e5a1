"""A local web page for trying grammars and worlds. `docs/playground.md` describes it.

The page (`static/`) sends its edits with each request. `server` lets only that page in, keeps its `drafts`, saves its
`documents`, and passes any other request to one of its `workers`, where a `handler` answers it with one of the `views`.
"""

from semparse.playground.startup import Playground

__all__ = ["Playground"]
