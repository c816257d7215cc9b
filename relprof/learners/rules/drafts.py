"""Weighted clauses as the search sees them: a side, and a few conditions on the item."""

import re
from functools import lru_cache
from typing import Any, NamedTuple, Self

from relprof.data.catalog import Catalog
from relprof.data.traits import Traits

_FLAG = re.compile(r"count\((\w+),(\w+),(\d+)\)|(not\()?(\d+)")
NEIGHBOURS = 10  # an item resembles so many rated items
LEAST_RIGHT = 3  # a learned clause is right on at least so many
CROWD_STEPS = 40  # to a scale, which makes one step a tenth of a star


class Term(NamedTuple):
    """The item has a word, name or tag, or lacks it."""

    column: int
    negated: bool = False

    @property
    def wire(self) -> str:
        return f"not({self.column})" if self.negated else str(self.column)


class Count(NamedTuple):
    """The item is related to at `least` so many items of a grade.

    The relation is "resembles", or the number of a slot in which they share a name. Two kinds stretch the form:
    (slot, "favourite" or "avoided", 1) holds of an item with such a name, and ("crowd", "above" or "below", n) of one
    that other readers rate n steps from their average.
    """

    relation: str | int
    grade: str
    least: int = 1

    @property
    def wire(self) -> str:
        return f"count({self.relation},{self.grade},{self.least})"


Condition = Term | Count


class Draft:
    """A clause without its weight. `side` is "likes" or "dislikes"."""

    def __init__(self, side: str, conditions: tuple[Condition, ...]) -> None:
        self.side, self.conditions = side, conditions
        self.sign = 1 if side == "likes" else -1
        self.wire = f"rule({side},[{','.join([condition.wire for condition in conditions])}])"
        self.terms = [condition.column for condition in conditions if isinstance(condition, Term)]
        # The starter clause that it comes from. Only those bring a count, so there is at most one.
        self.family = next((condition[:2] for condition in conditions if isinstance(condition, Count)), None)
        # Its literals as printed, those inside a count included.
        self.size = sum([1 if isinstance(c, Term) or c.relation == "crowd" else 2 for c in conditions])

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Draft) and self.wire == other.wire

    def __hash__(self) -> int:
        return hash(self.wire)

    @property
    def is_own(self) -> bool:
        """Whether it names a word, name or tag. A starter clause with another threshold is still a starter clause."""
        return bool(self.terms)

    def to_data(self, catalog: Catalog) -> dict[str, Any]:
        vocabulary = catalog.vocabulary
        conditions = [
            {"term": [vocabulary.slot(c.column), vocabulary.terms[c.column], c.negated]}
            if isinstance(c, Term)
            else {"count": list(c)}
            for c in self.conditions
        ]
        return {"side": self.side, "conditions": conditions}

    @classmethod
    def from_data(cls, data: dict[str, Any], traits: Traits) -> Self:
        def term(slot: str, name: str, negated: bool) -> Term:
            return Term(traits.subjects[traits.catalog.vocabulary.columns(slot)[name]][0], negated)

        conditions = (term(*c["term"]) if "term" in c else Count(*c["count"]) for c in data["conditions"])
        return cls(data["side"], tuple(conditions))


@lru_cache(maxsize=20_000)
def from_reply(side: str, flags: str) -> Draft:
    conditions = (
        Term(int(column), bool(negated)) if column else Count(int(by) if by.isdigit() else by, grade, int(least))
        for by, grade, least, negated, column in _FLAG.findall(flags)
    )
    return Draft(side, tuple(conditions))


def starter_theory(traits: Traits, has_crowd: bool) -> dict[Draft, float]:
    """What holds of most readers, the most useful first, with the weight that each clause has before any rating."""
    names = traits.catalog.vocabulary.slot_names
    series = [slot for slot in traits.name_slots if names[slot] == "series"]
    people = [slot for slot in traits.name_slots if slot not in series]

    def about(slots: list[int], **weights: float) -> list[tuple[Count, float]]:
        return [(Count(slot, grade), weight) for slot in slots for grade, weight in weights.items()]

    near = 0.12 if "tags" in traits.kinds else 0.08  # resemblance tells more when it includes tags
    starters = [
        *about(people[:1], favourite=0.17, avoided=-0.15, loved=0.17, hated=-0.2),
        *about(series, liked=0.24, disliked=-0.25),
        *([(Count("crowd", "above", 2), 0.15), (Count("crowd", "below", 2), -0.18)] if has_crowd else []),
        (Count("resembles", "disliked", 5), -near),
        (Count("resembles", "loved", 4), near),
        *about(people[1:], favourite=0.12, avoided=-0.12),
        (Count("resembles", "liked", 8), 0.06),
        (Count("resembles", "hated", 2), -0.04),
    ]
    return {Draft("likes" if weight > 0 else "dislikes", (count,)): weight for count, weight in starters}
