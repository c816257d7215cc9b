"""Learning from a whole set of examples, and measuring the result on others."""

from __future__ import annotations

import random
import time
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import asdict, astuple, dataclass

from relprof.errors import InputError
from relprof.logic.examples import Example
from relprof.logic.learner import Learner
from relprof.logic.theory import Revision


@dataclass(frozen=True)
class Score:
    """Verdicts against labels. Scores add up, as over folds."""

    true_positives: int = 0
    false_positives: int = 0
    false_negatives: int = 0
    true_negatives: int = 0

    @classmethod
    def of(cls, verdicts: Iterable[bool], examples: Iterable[Example]) -> Score:
        count = Counter((verdict, example.positive) for verdict, example in zip(verdicts, examples, strict=True))
        return cls(count[True, True], count[True, False], count[False, True], count[False, False])

    @property
    def accuracy(self) -> float:
        return (self.true_positives + self.true_negatives) / max(1, sum(astuple(self)))

    @property
    def precision(self) -> float:
        return self.true_positives / max(1, self.true_positives + self.false_positives)

    @property
    def recall(self) -> float:
        return self.true_positives / max(1, self.true_positives + self.false_negatives)

    @property
    def f1(self) -> float:
        return 2 * self.true_positives / max(1, 2 * self.true_positives + self.false_positives + self.false_negatives)

    def __add__(self, other: Score) -> Score:
        return Score(*map(sum, zip(astuple(self), astuple(other), strict=True)))

    def __str__(self) -> str:
        return (
            f"accuracy {self.accuracy:.3f}, precision {self.precision:.3f}, recall {self.recall:.3f}, "
            f"F1 {self.f1:.3f} on {sum(astuple(self)):,} examples"
        )

    def to_dict(self) -> dict[str, float]:
        return {name: getattr(self, name) for name in ("accuracy", "precision", "recall", "f1")} | asdict(self)


def score(learner: Learner, examples: Iterable[Example]) -> Score:
    """How well the learner's verdicts match the labels."""
    listed = [each for example in examples for each in learner.settings.abstracted(example)]
    return Score.of(learner.predict(listed), listed)


def mixed(examples: Iterable[Example], seed: int = 0, concepts: Sequence[str] = ()) -> list[Example]:
    """Shuffled, since files list all the positives first. The examples of `concepts` come last, in that order."""
    listed = list(examples)
    random.Random(seed).shuffle(listed)
    rank = {concept: place for place, concept in enumerate(concepts, 1)}
    return sorted(listed, key=lambda example: rank.get(example.atom.predicate, 0))


def induce(
    learner: Learner,
    examples: Iterable[Example],
    *,
    seed: int = 0,
    seconds: float | None = None,
    progress: Callable[[int], object] = lambda done: None,
) -> list[Revision]:
    """Learn the examples in a mixed order, lower concepts first, and then simplify.

    After `seconds` it stops between two examples, and `learner.examples` shows how far it got.
    """
    ordered = mixed(examples, seed, list(learner.settings.hierarchy(learner.given)))
    deadline = float("inf") if seconds is None else time.monotonic() + seconds
    done, revisions = 0, []
    while done < len(ordered) and time.monotonic() < deadline:
        # Early examples cause most of the revisions, so the batches start small.
        batch = ordered[done : done + (1 + done // 4 if seconds is None else 1)]
        revisions += learner.learn_many(batch)
        done += len(batch)
        progress(done)
    return revisions + learner.simplify() if time.monotonic() < deadline else revisions


def folds(examples: Sequence[Example], count: int, seed: int = 0) -> Iterator[tuple[list[Example], list[Example]]]:
    """The training and the held-out examples of each fold. Each has its share of every concept and label."""
    if not 2 <= count <= len(examples):
        raise InputError(f"The number of folds must be from 2 to the {len(examples):,} examples, not {count}.")
    dealt = sorted(mixed(examples, seed), key=lambda example: (example.atom.predicate, example.positive))
    for fold in range(count):
        yield [each for place, each in enumerate(dealt) if place % count != fold], dealt[fold::count]


def cross_validate(
    learner: Learner, examples: Sequence[Example], count: int = 10, *, seed: int = 0, seconds: float | None = None
) -> Iterator[Score]:
    """The held-out score of each fold, learned by a blank copy of `learner`."""
    for training, held_out in folds(examples, count, seed):
        copy = learner.blank()
        induce(copy, training, seed=seed, seconds=seconds)
        yield score(copy, held_out)
