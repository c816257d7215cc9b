"""The theories that a learner had earlier in a history, from which it can go on when a rating is taken back."""

from collections.abc import Iterable
from typing import Any, Self

_PER_DOUBLING = 4  # checkpoints, each time that the distance from the end of the history doubles


def kept(length: int) -> list[int]:
    """After how many ratings a history of this length has a checkpoint: about 4 log2(length) counts, ascending.

    They thin out towards the past. A count that is not kept for one length is kept for no longer one.
    """
    strides = (1 << power for power in range(length.bit_length()))
    counts = {(length // stride - back) * stride for stride in strides for back in range(2 * _PER_DOUBLING)}
    return sorted(count for count in counts if count > 0)


class Checkpoints:
    """By a number of ratings, the clauses as they were after so many. They are text, since few are ever needed."""

    def __init__(self, theories: dict[int, tuple[str, ...]]) -> None:
        self.theories = theories

    def add(self, count: int, clauses: Iterable[object]) -> None:
        self.theories[count] = tuple(map(str, clauses))

    def keep(self, counts: Iterable[int]) -> None:
        """Drop all others but the start."""
        self.theories = {count: self.theories[count] for count in (0, *counts) if count in self.theories}

    def back_to(self, most: int) -> tuple[int, tuple[str, ...]]:
        """Drop those that rest on more ratings than this, and give the latest that is left."""
        self.keep([count for count in self.theories if count <= most])
        return max(self.theories.items())

    def to_dict(self) -> dict[str, Any]:
        """Most clauses outlive many checkpoints, so each is written once."""
        numbers: dict[str, int] = {}
        theories = [
            [count, [numbers.setdefault(clause, len(numbers)) for clause in clauses]]
            for count, clauses in self.theories.items()
        ]
        return {"clauses": list(numbers), "theories": theories}

    @classmethod
    def from_dict(cls, data: dict[str, Any]) -> Self:
        return cls({count: tuple(data["clauses"][n] for n in numbers) for count, numbers in data["theories"]})
