"""A cache of the last few values. Unlike `lru_cache`, it can be sent to another process."""

from __future__ import annotations

from collections.abc import Callable, Hashable
from typing import TypeVar

Value = TypeVar("Value")


class Recent(dict[Hashable, Value]):
    most = 64

    def recall(self, key: Hashable, make: Callable[[], Value]) -> Value:
        value = self[key] = self.pop(key) if key in self else make()
        if len(self) > self.most:
            del self[next(iter(self))]
        return value
