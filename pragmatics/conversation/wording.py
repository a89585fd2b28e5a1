"""A reply in words, which are the grammar's own where it declares some."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence

from pragmatics.conversation.answers import AtLeast
from semparse.errors import series

_MOST_LISTED = 20


class Wording:
    def __init__(self, replies: Mapping[str, str]) -> None:
        self.replies = replies

    def __call__(self, key: str, part: object = "") -> str:
        """An undeclared reply is its own key."""
        text = self.replies.get(key, key.replace("_", " ") + " {}")
        return text.replace("{}", str(part)).strip()

    def to_act(self, act: str | None) -> str:
        return self(act if act and act in self.replies else "accepted")

    def answer(self, value: object, spelling: Callable[[str], str]) -> str:
        if value is None or isinstance(value, bool):
            return self({None: "unknown", True: "yes", False: "no"}[value])
        if isinstance(value, AtLeast):
            return self("at_least", value.number)
        if value == []:
            return self("none")
        items = [self._item(each, spelling) for each in (value if isinstance(value, list) else [value])]
        text = self._listed(items)
        return self.replies.get("things", "{}").replace("{}", text[:1].upper() + text[1:])

    def _item(self, item: object, spelling: Callable[[str], str]) -> str:
        if isinstance(item, tuple):
            return f"({', '.join(self._item(each, spelling) for each in item)})"
        return self.replies.get(f"name_{item}") or spelling(str(item))

    def _listed(self, items: Sequence[str]) -> str:
        if len(items) > _MOST_LISTED:
            return f"{', '.join(items[:_MOST_LISTED])}, … ({len(items):,})"
        return series(items, f" {self.replies['and']} " if "and" in self.replies else ", ")
