"""Weighted clauses as the search sees them: a side, and a few conditions on the item."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple, Self

from relprof.data.catalog import Catalog
from relprof.data.traits import Traits

NEIGHBOURS = 10  # an item resembles so many rated items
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


@dataclass(frozen=True)
class Draft:
    side: str  # "likes" or "dislikes"
    conditions: tuple[Condition, ...]

    @classmethod
    def from_reply(cls, side: str, flags: list[Any]) -> Self:
        def condition(flag: Any) -> Condition:
            if isinstance(flag, int):
                return Term(flag)
            return Count(*flag["count"]) if "count" in flag else Term(flag["not"][0], negated=True)

        return cls(side, tuple(map(condition, flags)))

    @cached_property
    def wire(self) -> str:
        return f"rule({self.side},[{','.join(condition.wire for condition in self.conditions)}])"

    @cached_property
    def count(self) -> Count | None:
        """Only starter clauses bring a count, so there is at most one."""
        return next((condition for condition in self.conditions if isinstance(condition, Count)), None)

    @cached_property
    def family(self) -> tuple[str | int, str] | None:
        """Which starter clause this one comes from."""
        return self.count and self.count[:2]

    @cached_property
    def is_own(self) -> bool:
        """Whether it names a word, name or tag. A starter clause with another threshold is still a starter clause."""
        return any(isinstance(condition, Term) for condition in self.conditions)

    @property
    def sign(self) -> int:
        return 1 if self.side == "likes" else -1

    @property
    def size(self) -> int:
        """Its literals as printed, those inside a count included."""
        return sum(1 if isinstance(c, Term) or c.relation == "crowd" else 2 for c in self.conditions)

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
            return Term(traits.subjects[traits.catalog.vocabulary.columns(slot)[name]], negated)

        conditions = (term(*c["term"]) if "term" in c else Count(*c["count"]) for c in data["conditions"])
        return cls(data["side"], tuple(conditions))


def starter_theory(traits: Traits, has_crowd: bool) -> dict[Draft, float]:
    """What holds of most readers, the most useful first, with the weight that each clause has before any rating."""
    names = traits.catalog.vocabulary.slot_names
    series = [slot for slot in traits.name_slots if names[slot] == "series"]
    people = [slot for slot in traits.name_slots if slot not in series]

    def about(slots: list[int], **weights: float) -> list[tuple[Count, float]]:
        return [(Count(slot, grade), weight) for slot in slots for grade, weight in weights.items()]

    starters = [
        *about(people[:1], favourite=0.17, avoided=-0.15, loved=0.17, hated=-0.2),
        *about(series, liked=0.24, disliked=-0.23),
        *([(Count("crowd", "above", 2), 0.15), (Count("crowd", "below", 2), -0.18)] if has_crowd else []),
        (Count("resembles", "disliked", 5), -0.09),
        (Count("resembles", "loved", 4), 0.09),
        *about(people[1:], favourite=0.12, avoided=-0.12),
        (Count("resembles", "liked", 8), 0.06),
        (Count("resembles", "hated", 2), -0.04),
    ]
    return {Draft("likes" if weight > 0 else "dislikes", (count,)): weight for count, weight in starters}
