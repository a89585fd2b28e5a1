"""What a formula shows about the values of one variable, argument or result. Slots that are equated become one."""

from __future__ import annotations

from collections.abc import Iterator

from semparse.errors import SemparseError
from semparse.world.schema import Table
from semparse.world.tables.symbols import Place


class Slot:
    """A node of a union-find forest. The questions may be put once the whole formula has been walked."""

    def __init__(self) -> None:
        self._parent: Slot | None = None
        self._members = [self]
        self.places: list[Place] = []
        self.wanted: set[Table] = set()
        """Tables in which a name here was found, though it is not among the values."""
        self.origin: tuple[str, Slot, Slot] | None = None
        """The operator and operands that compute it."""
        self.is_date = False

    @property
    def members(self) -> list[Slot]:
        return self._root()._members

    def _root(self) -> Slot:
        slot = self
        while slot._parent:
            slot = slot._parent
        return slot

    def merge(self, other: Slot) -> None:
        first, second = self._root(), other._root()
        if first is not second:
            second._parent = first
            first._members += second._members

    def all_places(self) -> Iterator[Place]:
        return (place for slot in self.members for place in slot.places)

    def tables(self) -> frozenset[Table]:
        """Those whose rows are wanted here. If there are none, values are."""
        places = list(self.all_places())
        held = {place.holds for place in places if place.holds}.union(*[slot.wanted for slot in self.members])
        # A list of names is its values, so that two lists can share them; but alone, its repeats count.
        lists = {place.table for place in places if place.table and len(place.table.columns) == 1}
        repeating = [t for t in lists if len(lists) == 1 and t.label and not t.label.unique and not t.label.refers]
        return frozenset(held or repeating)

    def computed(self) -> bool:
        return any(slot.origin for slot in self.members)

    def has_long_digits(self) -> bool:
        return any(place.column and place.column.long_digits for place in self.all_places())

    def dated(self, within: frozenset[Slot] = frozenset()) -> bool:
        """Whether the values are dates: a date and some days make a date, and two dates differ by days."""
        if self._root() in within:
            return False
        within |= {self._root()}
        for slot in self.members:
            if slot.is_date or any(place.dated for place in slot.places):
                return True
            if slot.origin:
                operator, left, right = slot.origin[0], slot.origin[1].dated(within), slot.origin[2].dated(within)
                if {"+": left != right, "-": left and not right, "=": left}.get(operator):
                    return True
        return False

    def insist_on_numbers(self) -> None:
        """Refuses order and arithmetic on a column that is not numbers or dates, where they would just be false."""
        places = [place for place in self.all_places() if place.table and place.table.size]
        for place in places:
            if place.column and place.column.doubt and not place.holds and _kind(place) == "text":
                raise SemparseError(f"{_where(place)} cannot be compared or calculated with: {place.column.doubt}")
        kinds = {_kind(place) for place in places}
        if kinds and len(places) == len(list(self.all_places())) and not kinds & {"number", "date", "empty", "flag"}:
            raise SemparseError(f"{_where(places[0])} has no numbers or dates to compare or calculate with")
        if {"number", "date"} <= kinds:
            number, date = (next(p for p in places if _kind(p) == kind) for kind in ("number", "date"))
            raise SemparseError(f"{_where(number)} has numbers but {_where(date)} has dates: rename one")


def _kind(place: Place) -> str:
    column = next(iter(place.holds.naming), None) if place.holds else place.column
    return "text" if column is None else "number" if column.long_digits else column.kind


def _where(place: Place) -> str:
    assert place.table
    column = f"the column '{place.column.header}' of " if place.column else ""
    return f"{column}'{place.table.title}' ({place.table.file})"
