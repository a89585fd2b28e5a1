"""A least-recently-used cache. Unlike `functools.lru_cache`, it can be pickled for another process."""

from __future__ import annotations

from collections.abc import Callable, Hashable
from typing import TypeVar

Value = TypeVar("Value")


class LruCache(dict[Hashable, Value]):
    most = 64

    def fetch(self, key: Hashable, make: Callable[[], Value]) -> Value:
        value = self[key] = self.pop(key) if key in self else make()
        if len(self) > self.most:
            del self[next(iter(self))]
        return value
