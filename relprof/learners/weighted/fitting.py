"""A weighted theory as a function of the ratings alone, so that taking one back costs what giving one does.

Facts and weights follow every rating. The search for clauses reads the ratings up to the last *checkpoint*: their
number, cut to its leading bits. So the clauses stand still in between, and most ratings cost no search.
"""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from functools import cached_property
from typing import Any, NamedTuple, TypeVar

import numpy as np

from relprof.data.history import History
from relprof.data.index import rounded_down
from relprof.learners.weighted import likes, picks
from relprof.learners.weighted.budget import Budget
from relprof.learners.weighted.initial_theory import InitialClause, InitialTheory, Similarity
from relprof.learners.weighted.pooling import StartingWeights, starting_weights
from relprof.relations.facts import Facts
from relprof.relations.language import Language
from relprof.relations.program import Program, Weighted
from relprof.relations.query import query
from relprof.relations.refinements import Condition

T = TypeVar("T")

_LIKES_BITS, _PICKS_BITS = 3, 2
_EVERY_RATING = 8  # up to so many, each rating is a checkpoint for `picks`
_FEWEST_TO_FAVOUR = 16  # ratings, on which an earlier search is worth following
_LEAST_INITIAL, _LEAST_WEIGHT = 0.15, 0.02
_LATEST = 1_000  # ratings to which clauses that compare items, and simply hold or not, are fitted
_POPULARITY = 1.0  # the weight of popularity while there is nothing else to go by


class FitCache:
    """What is worth keeping from one history to the next. It changes no result."""

    def __init__(self) -> None:
        self.starting: StartingWeights | None = None
        self._facts: Facts | None = None
        self._known: dict[str, tuple[object, Any]] = {}

    def facts(self, history: History) -> Facts:
        facts = Facts(history)
        if self._facts:
            facts.take_over(self._facts)
        self._facts = facts
        return facts

    def cached(self, name: str, key: object, compute: Callable[[], T]) -> T:
        if name not in self._known or self._known[name][0] != key:
            self._known[name] = key, compute()
        return self._known[name][1]


class _Structure(NamedTuple):
    """The `likes` and `dislikes` clauses, which stand still between checkpoints."""

    priors: dict[Weighted, float]  # those whose weights are fitted, each with the variance of its weight
    similarities: list[Similarity]
    sides: list[bool]  # whether there are likes, dislikes or both
    fixed: tuple[Weighted, ...]


class _Picks(NamedTuple):
    initial_clauses: list[InitialClause]
    own: list[Weighted]


class FittedTheory:
    """The theory of one history. Each question is answered when first asked."""

    def __init__(self, history: History, budget: Budget, is_graded: bool, cache: FitCache) -> None:
        self.history, self.budget, self.is_graded, self.cache = history, budget, is_graded, cache
        self.language = language = Language.of(history.catalog, history.scale)
        setting = history.community is not None, is_graded
        self.initial = language.stats.remembered((language, *setting), lambda: InitialTheory(language, *setting))

    # What the reader enjoys

    @cached_property
    def for_verdicts(self) -> Program:
        history, facts = self.history, self.cache.facts(self.history)
        if not history:
            return Program(facts)
        checkpoint = rounded_down(len(history), _LIKES_BITS)
        key = history.ratings[:checkpoint], self._grades, self.initial
        structure = self.cache.cached("likes structure", key, lambda: self._likes_structure(history.first(checkpoint)))
        return self._regression(facts, structure).extended(structure.fixed)

    def _likes_structure(self, checkpoint: History) -> _Structure:
        initial, room = self.initial, self.budget.share(0.6 if self.is_graded else 0.75)
        most = min(room.learned, room.share(1 / 3).clauses)
        found = self.cache.cached("likes", checkpoint.ratings, lambda: self._search_likes(checkpoint, most))
        own, room = room.take(Weighted(clause, 0.0) for clause in found)
        sides = [is_like for is_like in (True, False) if ("liked" if is_like else "disliked") in self._grades]
        contrasts = initial.contrasts() if self.is_graded and sides == [True] else []
        fixed, room = room.take(Weighted(clause, likes.TUNED["contrast"], "starter", "sum") for clause in contrasts)
        initial_clauses, room = room.take(filter(self._has_facts, initial.likes(checkpoint)))
        similarities, room = room.take_groups(initial.similarities, lambda each: map(each.clauses.__getitem__, sides))

        variance = likes.TUNED["graded_variance" if self.is_graded else "crisp_variance"]
        priors = {each.weighted("sum" if self.is_graded else "once"): variance for each in initial_clauses}
        return _Structure(priors | {each: found[each.clause] for each in own}, similarities, sides, tuple(fixed))

    def _search_likes(self, history: History, most: int) -> likes.Variances:
        return likes.own_clauses(Facts(history), self.initial.forms(history, for_lists=False), most) if most else {}

    def _regression(self, facts: Facts, structure: _Structure) -> Program:
        priors, similarities, sides, _ = structure
        history = self.history if self.is_graded else self.history.part(slice(-_LATEST, None))
        strength = Program(facts).strength
        strengths = np.array([strength(each, history.rows) for each in priors]).reshape(-1, len(history))
        gram = self.cache.cached("gram", similarities, likes.GramMatrix)
        means, variances = np.array([each.weight for each in priors]), np.array([*priors.values()])
        fit = likes.fit(history, gram.of(likes.kernels(facts, similarities), history.rows), strengths, means, variances)
        clauses = [_reweighed(each, weight) for each, weight in zip(priors, fit.weights.tolist(), strict=True)]
        if not similarities:
            return Program(facts, fit.base, tuple(clauses))
        # The strongest fact on each side gets the degree 1, and the clauses' weights make up for it.
        strongest = {side: float(fit.degrees[history.liked == side].max()) for side in sides}
        degrees = fit.degrees / np.where(history.liked, strongest.get(True, 1), strongest.get(False, 1))
        clauses += [each.weighted(side, strongest[side]) for each in similarities for side in sides]
        return Program(facts.graded(degrees), fit.base, tuple(clauses))

    # What the reader picks up

    @cached_property
    def for_lists(self) -> Program:
        initial_clauses, own = self._picks_structure()
        clauses = picks.with_units(self.for_verdicts.facts, initial_clauses, self.is_graded)
        return self.for_verdicts.extended((*clauses, *own))

    def _picks_structure(self) -> _Picks:
        """The `picks` and `skips` clauses, which stand still between checkpoints but for their units."""
        history, taken = self.history, self.for_verdicts.clauses
        count = rounded_down(len(history), _PICKS_BITS) if len(history) > _EVERY_RATING else len(history)
        wanted = self.initial.wanted(history)
        found = self.cache.cached("picks", history.ratings[:count], lambda: self._search_picks(history.first(count)))
        key = found, wanted, [each.clause for each in taken], self._grades, self.initial
        return self.cache.cached("picks structure", key, lambda: self._within_budget(found, wanted, taken))

    def _within_budget(self, found: _Picks, wanted: list[InitialClause], taken: Sequence[Weighted]) -> _Picks:
        room = self.budget.less(each.clause for each in taken)
        # The initial clauses leave room for a few of the reader's own clauses, and take back what those do not need.
        own = found.own[: room.learned - sum(each.origin == "learned" for each in taken)]
        reserved = own[: room.clauses - room.share(picks.TUNED["initial_share"]).clauses]
        initial_clauses = list(filter(self._has_facts, found.initial_clauses))
        initial_clauses[2:2] = wanted  # early, to be sure of room
        kept = room.less(each.clause for each in reserved).take(initial_clauses)[0]
        return _Picks(kept, room.less(each.clause for each in kept).take(own)[0])

    def _search_picks(self, checkpoint: History) -> _Picks:
        """The starting weights, and how far to trust the reader's own clauses, are refitted on their latest likes.

        The search favours the clauses that it finds at the last power of two, so that they do not flicker.
        """
        initial_clauses, trust = self._initial_picks(checkpoint)
        older = checkpoint.first(rounded_down(len(checkpoint) - 1, 1) if len(checkpoint) > _FEWEST_TO_FAVOUR else 0)
        earlier = self.cache.cached("earlier picks", older.ratings, lambda: self._own_picks(older, set()))
        weights = np.array([*(each.weight for each in initial_clauses), trust])
        known = Facts(checkpoint.first(int(picks.KNOWN * len(checkpoint))))
        if latest := picks.choices(known, checkpoint, initial_clauses, self.is_graded, earlier.clauses):
            weights = picks.fit([latest], weights, picks.TUNED["precision"], 3)
        own = self._own_picks(checkpoint, earlier.conditions).clauses if trust >= _LEAST_INITIAL else []
        own = [_reweighed(each, each.weight * weights[-1]) for each in own]
        return _Picks(_weighed(initial_clauses, weights[:-1].clip(_LEAST_WEIGHT).tolist()), own)

    def _own_picks(self, history: History, favoured: set[Condition]) -> picks.Found:
        facts, most = Facts(history), min(self.budget.learned, self.budget.share(0.4).clauses)
        if not history or not most:
            return picks.Found([], set())
        theory = picks.with_units(facts, self._initial_picks(history)[0], self.is_graded)
        return picks.own_clauses(facts, theory, self.initial.forms(history, for_lists=True), favoured, most)

    def _initial_picks(self, history: History) -> tuple[list[InitialClause], float]:
        self.cache.starting = self.cache.starting or starting_weights(history, self.initial)
        *weights, trust = self.cache.starting.at(len(history))
        initial_clauses = _weighed(self.initial.picks, weights)
        if not Facts(history).item_biases()[0][history.rows[history.liked]].any():
            initial_clauses = [
                each._replace(weight=_POPULARITY) if each.key == "widely_read" else each for each in initial_clauses
            ]
        return [each for each in initial_clauses if each.weight >= _LEAST_INITIAL], trust

    @cached_property
    def _grades(self) -> set[str]:
        """Those that some rating has."""
        return {grade for grade, flags in self.history.grades.items() if flags.any()}

    def _has_facts(self, initial_clause: InitialClause) -> bool:
        """Whether there is a rating of each grade that the clause needs."""
        return query(self.language, initial_clause.clause).evidence.intersection(self.history.grades) <= self._grades


def _weighed(initial_clauses: Iterable[InitialClause], weights: Iterable[float]) -> list[InitialClause]:
    return [each._replace(weight=weight) for each, weight in zip(initial_clauses, weights, strict=True)]


def _reweighed(weighted: Weighted, weight: float) -> Weighted:
    """A weight keeps the sign of its clause."""
    return replace(weighted, weight=weighted.sign * max(weighted.sign * float(weight), _LEAST_WEIGHT))
