"""Learning from a whole set of examples, and measuring the result on others."""

from __future__ import annotations

import itertools
import math
import random
import time
from collections.abc import Callable, Iterable, Iterator, Sequence
from copy import copy

from relprof.errors import InputError
from relprof.logic.confusion import Score, stratified
from relprof.logic.examples import Example
from relprof.logic.learner import Learner
from relprof.logic.terms import Literal, Term
from relprof.logic.theory import Revision

_MOST_NEGATIVES = 5_000  # of one concept in a closed world: where there are more, these are drawn at random


def score(learner: Learner, examples: Iterable[Example]) -> Score:
    """Count a learner's verdicts against the labels of examples.

    Args:
        learner: One that has learned.
        examples: Those to judge. They are not learned from.

    Example:
        >>> from relprof.logic import Learner, read_examples, score
        >>> learner = Learner("wings(tweety). wings(bat).", theory="bird(X) :- wings(X).")
        >>> score(learner, read_examples("bird(tweety). neg(bird(bat)).")).accuracy
        0.5
    """
    listed = [each for example in examples for each in learner.settings.abstracted(example)]
    return Score.of(learner.predict(listed), listed)


def shuffled(examples: Iterable[Example], seed: int = 0, concepts: Sequence[str] = ()) -> list[Example]:
    """Files list all the positives first. The examples of `concepts` come last, in that order."""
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
    """Learn a whole set of examples, as `relprof induce` does, and return the revisions.

    They are learned in a random order, lower concepts first, and then the theory is simplified. With a bias they are
    learned all at once.

    Args:
        learner: The learner to teach.
        examples: The examples.
        seed: Decides their order.
        seconds: Stop then, with the best theory so far. `learner.examples` shows how far it got.
        progress: Called now and then with the number of examples learned.

    Example:
        >>> from relprof.logic import Learner, induce, read_examples
        >>> learner = Learner("wings(tweety). fur(rex).")
        >>> _ = induce(learner, read_examples("bird(tweety). neg(bird(rex))."))
        >>> print(learner.theory[0])
        bird(A) :- wings(A).
    """
    ordered = shuffled(examples, seed, list(learner.settings.hierarchy(learner.given)))
    deadline = None if seconds is None or math.isinf(seconds) else time.monotonic() + seconds

    def left() -> float | None:
        return None if deadline is None else max(0.0, deadline - time.monotonic())

    settings = learner.settings
    is_stepwise = (
        settings.paper or settings.abducibles or any(each.description for each in (*ordered, *learner.examples))
    )
    if settings.bias and not is_stepwise:
        learner.add_examples(ordered)
        progress(len(ordered))
        return learner.simplify(seconds=left())
    revisions: list[Revision] = []
    done, may_jump = 0, not (is_stepwise or settings.noise or settings.uses)
    while done < len(ordered) and left() != 0:
        if may_jump and _is_struggling(learner, revisions, ordered[done]):
            may_jump, clone = False, copy(learner)
            clone.add_examples(ordered[done:])
            if found := clone.reconsider(seconds=left()):
                learner.restore(clone.examples, clone.clauses, clone.assumed)
                progress(len(ordered))
                return revisions + found
        # Early examples cause most of the revisions, so the batches start small.
        batch = ordered[done : done + 1 + done // 4]
        revisions += learner.learn_many(batch, seconds=left())
        done += len(batch)
        progress(done)
    return revisions + learner.simplify(seconds=left()) if left() != 0 else revisions


def _is_struggling(learner: Learner, revisions: Sequence[Revision], example: Example) -> bool:
    """Whether a whole program may do better than more revision, which cannot look inside lists and other terms."""
    args = example.atom.args
    return (
        any(isinstance(arg, Term) for arg in args)
        or len(learner.clauses) + len(learner.exceptions) >= 5
        or (len(args) > 1 and len(revisions) >= 5)
    )


def folds(examples: Sequence[Example], count: int, seed: int = 0) -> Iterator[tuple[list[Example], list[Example]]]:
    """The training and the held-out examples of each fold. Each has its share of every concept and label."""
    if not 2 <= count <= len(examples):
        raise InputError(f"The number of folds must be from 2 to the {len(examples):,} examples, not {count}.")
    order = list(range(len(examples)))
    random.Random(seed).shuffle(order)
    labels = [(each.atom.predicate, each.positive) for each in examples]
    [dealt] = stratified(order, labels, 1)
    for fold in stratified(order, labels, count):
        held_out = set(fold)
        yield [examples[place] for place in dealt if place not in held_out], [examples[place] for place in fold]


def cross_validate(
    learner: Learner, examples: Sequence[Example], count: int = 10, *, seed: int = 0, seconds: float | None = None
) -> Iterator[Score]:
    """Yield the held-out `Score` of each stratified fold.

    Args:
        learner: Gives the background and the settings. Each fold is learned by a blank copy of it.
        examples: The examples to split.
        count: The number of folds.
        seed: Decides the folds, and the order of learning.
        seconds: The most time for each fold.

    Example:
        >>> from relprof.logic import Learner, cross_validate, read_examples
        >>> examples = read_examples("bird(a). bird(b). neg(bird(c)). neg(bird(d)).")
        >>> [fold.accuracy for fold in cross_validate(Learner("wings(a). wings(b)."), examples, 2)]
        [1.0, 1.0]
    """
    for training, held_out in folds(examples, count, seed):
        clone = learner.blank()
        induce(clone, training, seed=seed, seconds=seconds)
        yield score(clone, held_out)


def closed_world(learner: Learner, examples: Iterable[Example], seed: int = 0) -> list[Example]:
    """Make a negative example of each atom that is not listed. An argument ranges over the values of its type.

    Args:
        learner: Gives the background.
        examples: The known examples.
        seed: Decides which are drawn, if a concept has more than 5,000.

    Example:
        >>> from relprof.logic import Learner, closed_world, read_examples
        >>> learner = Learner("animal(tweety). animal(rex).")
        >>> list(map(str, closed_world(learner, read_examples("bird(tweety)."))))
        ['neg(bird(rex)).']
    """
    listed, chance = list(examples), random.Random(seed)
    known = {each.atom for each in listed}
    probe = Learner(settings=learner.settings, bias=None)
    for source in learner.background:
        probe.add_background(source)
    probe.add_examples(listed)
    negatives = []
    for concept, domains in probe.domains.items():
        if math.prod(map(len, domains)) <= _MOST_NEGATIVES + len(known):
            rows = list(itertools.product(*domains))
        else:
            rows = [tuple(map(chance.choice, domains)) for _ in range(_MOST_NEGATIVES)]
        atoms = (Literal(concept, row) for row in dict.fromkeys(rows))
        negatives += [Example(atom, False) for atom in atoms if atom not in known]
    return negatives
