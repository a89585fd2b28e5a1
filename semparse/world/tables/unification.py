"""Sort variables, for the columns whose values a variable, argument or result takes. Equated ones are unified."""

from __future__ import annotations

from collections.abc import Iterator

from semparse.errors import SemparseError
from semparse.world.schema import Table
from semparse.world.tables.symbols import ArgumentPlace


class SortVar:
    """Unified ones share their list of `members`. A sort may be read once the whole formula has been walked."""

    def __init__(self) -> None:
        self.members = [self]
        self.places: list[ArgumentPlace] = []
        self.wanted: set[Table] = set()
        """Tables in which a name here was found, though it is not among the values."""
        self.origin: tuple[str, SortVar, SortVar] | None = None
        """The operator and operands that compute it."""
        self.is_date = False
        self.merged: tuple[int, ...] = ()
        """The rows that a name here stands for, if they are several."""

    def merge(self, other: SortVar) -> None:
        if self.members is not other.members:
            self.members += other.members
            for sort in other.members:
                sort.members = self.members

    def all_places(self) -> Iterator[ArgumentPlace]:
        return (place for sort in self.members for place in sort.places)

    def tables(self) -> frozenset[Table]:
        """Those whose rows are wanted here. If there are none, values are."""
        places = list(self.all_places())
        held = {place.holds for place in places if place.holds}.union(*[sort.wanted for sort in self.members])
        # A list of names is its values, so that two lists can share them; but alone, its repeats count.
        lists = {place.table for place in places if place.table and len(place.table.columns) == 1}
        repeating = [t for t in lists if len(lists) == 1 and t.label and not t.label.unique and not t.label.refers]
        return frozenset(held or repeating)

    def computed(self) -> bool:
        return any(sort.origin for sort in self.members)

    def has_long_digits(self) -> bool:
        return any(place.column and place.column.long_digits for place in self.all_places())

    def dated(self, within: frozenset[SortVar] = frozenset()) -> bool:
        """Whether the values are dates: a date and some days make a date, and two dates differ by days."""
        if self.members[0] in within:
            return False
        within |= {self.members[0]}
        for sort in self.members:
            if sort.is_date or any(place.dated for place in sort.places):
                return True
            if sort.origin:
                operator, left, right = sort.origin[0], sort.origin[1].dated(within), sort.origin[2].dated(within)
                if {"+": left != right, "-": left and not right, "=": left}.get(operator):
                    return True
        return False

    def require_numbers(self) -> None:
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


def _kind(place: ArgumentPlace) -> str:
    column = next(iter(place.holds.naming), None) if place.holds else place.column
    return "text" if column is None else "number" if column.long_digits else column.kind


def _where(place: ArgumentPlace) -> str:
    assert place.table
    column = f"the column '{place.column.header}' of " if place.column else ""
    return f"{column}'{place.table.title}' ({place.table.file})"
