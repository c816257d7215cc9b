"""Verdicts counted against labels, and stratified folds. `relprof.evaluate` uses them too, but they need no numpy."""

from __future__ import annotations

import math
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import asdict, astuple, dataclass
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from relprof.logic.examples import Example

_MEASURES = ("accuracy", "precision", "recall", "f1")


@dataclass(frozen=True)
class Score:
    """Verdicts counted against labels. Scores add up, as over folds. A measure that is undefined is NaN, never 0.

    Attributes:
        true_positives: Positive examples that were judged positive.
        false_positives: Negative ones that were judged positive.
        false_negatives: Positive ones that were judged negative.
        true_negatives: Negative ones that were judged negative.
        accuracy: The share of verdicts that are right.
        precision: The share of positive verdicts that are right.
        recall: The share of positive examples that were found.
        f1: The harmonic mean of precision and recall.

    Example:
        >>> from relprof.logic import Score
        >>> print(Score(true_positives=3) + Score(false_positives=1))
        accuracy 0.750, precision 0.750, recall 1.000, F1 0.857 on 4 examples
    """

    true_positives: int = 0
    false_positives: int = 0
    false_negatives: int = 0
    true_negatives: int = 0

    @classmethod
    def of(cls, verdicts: Iterable[bool], examples: Iterable[Example]) -> Score:
        """Count verdicts.

        Args:
            verdicts: Whether each example was judged positive.
            examples: The examples, with their labels.

        Example:
            >>> from relprof.logic import Score, read_examples
            >>> Score.of([True, True], read_examples("bird(a). neg(bird(b)).")).precision
            0.5
        """
        return cls.counted(verdicts, (example.positive for example in examples))

    @classmethod
    def counted(cls, verdicts: Iterable[bool], labels: Iterable[bool]) -> Score:
        count = Counter(zip(verdicts, labels, strict=True))
        return cls(count[True, True], count[True, False], count[False, True], count[False, False])

    @property
    def accuracy(self) -> float:
        return share(self.true_positives + self.true_negatives, sum(astuple(self)))

    @property
    def precision(self) -> float:
        return share(self.true_positives, self.true_positives + self.false_positives)

    @property
    def recall(self) -> float:
        return share(self.true_positives, self.true_positives + self.false_negatives)

    @property
    def f1(self) -> float:
        return share(2 * self.true_positives, 2 * self.true_positives + self.false_positives + self.false_negatives)

    def __add__(self, other: Score) -> Score:
        return Score(*map(sum, zip(astuple(self), astuple(other), strict=True)))

    def __str__(self) -> str:
        values = self.to_dict()
        shown = ["undefined" if values[name] is None else f"{values[name]:.3f}" for name in _MEASURES]
        return "accuracy {}, precision {}, recall {}, F1 {} on {:,} examples".format(*shown, sum(astuple(self)))

    def to_dict(self) -> dict[str, float | None]:
        """The counts and the measures as JSON data, with None for NaN."""
        return {name: None if math.isnan(value := getattr(self, name)) else value for name in _MEASURES} | asdict(self)


def share(part: Any, whole: Any) -> float:
    return float(part / whole) if whole else math.nan


def stratified(shuffled: Iterable[int], labels: Sequence[Any], count: int) -> list[list[int]]:
    """The positions in each of `count` folds. Their sizes differ by one at most, and so do their shares of a label."""
    dealt = sorted(shuffled, key=labels.__getitem__)
    return [dealt[fold::count] for fold in range(count)]
