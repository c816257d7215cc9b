"""A weighted theory as a function of the ratings alone, so that taking one back costs what giving one does.

Facts and weights follow every rating. The search for clauses reads the ratings up to the last *checkpoint*: their
number, cut to its leading bits. So the clauses stand still in between, and most ratings cost no search.
"""

from collections.abc import Callable, Hashable, Iterable
from dataclasses import replace
from functools import cached_property
from typing import Any, TypeVar

import numpy as np

from relprof.data.history import History
from relprof.data.index import rounded_down
from relprof.learners.weighted import likes, picks
from relprof.learners.weighted.budget import Budget
from relprof.learners.weighted.initial_theory import InitialTheory, Likeness, Starter
from relprof.learners.weighted.pooling import StartingWeights, starting_weights
from relprof.relations.extensions import Nearest
from relprof.relations.facts import Facts
from relprof.relations.language import SIGNS, Language
from relprof.relations.program import Program, Weighted
from relprof.relations.query import lookups, opened

T = TypeVar("T")

_LIKES_BITS, _PICKS_BITS = 3, 2
_FIRST_ANCESTOR = 16  # ratings, from which a search favours what an earlier one found
_LEAST_STARTER, _LEAST_WEIGHT = 0.15, 0.02
_LATEST = 1_000  # ratings to which clauses that compare items, and simply hold or not, are fitted
_FAME = 1.0  # the weight of popularity while there is nothing else to go by


class Memory:
    """What is worth keeping from one history to the next. It changes no result."""

    def __init__(self) -> None:
        self.starting: StartingWeights | None = None
        self._nearest: Nearest | None = None
        self._known: dict[Hashable, tuple[Hashable, Any]] = {}

    def hand_on(self, nearest: Nearest) -> None:
        if self._nearest:
            nearest.take_over(self._nearest)
        self._nearest = nearest

    def recall(self, name: Hashable, key: Hashable, compute: Callable[[], T]) -> T:
        if name not in self._known or self._known[name][0] != key:
            self._known[name] = key, compute()
        return self._known[name][1]


class Fitted:
    """The theory of one history. Each question is answered when first asked."""

    def __init__(self, history: History, budget: Budget, is_graded: bool, memory: Memory) -> None:
        self.history, self.budget, self.is_graded, self.memory = history, budget, is_graded, memory
        self.language = language = Language.of(history.catalog, history.scale)
        setting = history.crowd is not None, is_graded
        self.initial = language.stats.remembered((language, *setting), lambda: InitialTheory(language, *setting))

    def _first(self, count: int) -> History:
        return self.history.part(np.arange(count))

    # What the reader enjoys

    @cached_property
    def enjoying(self) -> Program:
        history, initial, facts = self.history, self.initial, Facts(self.history)
        if not history:
            return Program(facts)
        if not self.is_graded:
            self.memory.hand_on(facts.of(Facts.nearest))
        room = self.budget.share(0.6 if self.is_graded else 0.75)
        checkpoint, most = (
            self._first(rounded_down(len(history), _LIKES_BITS)),
            min(room.learned, room.share(1 / 3).clauses),
        )
        found = self.memory.recall("likes", checkpoint.ratings, lambda: self._search_likes(checkpoint, most))
        own, room = room.take(Weighted(clause, 0.0) for clause in found)
        sides = [is_like for is_like in (True, False) if history.grades["liked" if is_like else "disliked"].any()]
        contrasts = initial.contrasts() if self.is_graded and sides == [True] else []
        fixed, room = room.take(Weighted(clause, likes.TUNED["contrast"], "starter", "sum") for clause in contrasts)
        starters, room = room.take(each for each in initial.likes(checkpoint) if self._has_facts(each, history))
        likenesses, room = room.take_groups(initial.likenesses, lambda each: map(each.clause, sides))

        variance = likes.TUNED["graded_variance" if self.is_graded else "crisp_variance"]
        priors = {each.weighted("sum" if self.is_graded else "once"): variance for each in starters}
        priors |= {each: found[each.clause] for each in own}
        return self._regression(facts, priors, likenesses, sides).extended(tuple(fixed))

    def _search_likes(self, history: History, most: int) -> likes.Variances:
        return likes.own_clauses(Facts(history), self.initial.forms(history, for_lists=False), most) if most else {}

    def _regression(
        self, facts: Facts, priors: dict[Weighted, float], likenesses: list[Likeness], sides: list[bool]
    ) -> Program:
        """`priors` has the variance of each clause's weight."""
        history = self.history if self.is_graded else self.history.part(np.arange(len(self.history))[-_LATEST:])
        strengths = np.array([Program(facts).strength(each, history.rows) for each in priors]).reshape(-1, len(history))
        gram = self.memory.recall("gram", tuple(likenesses), likes.GramMatrix)
        times = gram.operator(likes.kernel(facts, likenesses), history.rows)
        fit = likes.fit(
            history, times, strengths, np.array([each.weight for each in priors]), np.array([*priors.values()])
        )
        clauses = [_reweighed(each, weight) for each, weight in zip(priors, fit.weights.tolist(), strict=True)]
        if not likenesses:
            return Program(facts, fit.base, tuple(clauses))
        # The strongest fact on each side gets the degree 1, and the clauses' weights make up for it.
        strongest = {side: float(fit.degrees[history.liked == side].max()) for side in sides}
        degrees = fit.degrees / np.where(history.liked, strongest.get(True, 1), strongest.get(False, 1))
        clauses += [each.weighted(side, strongest[side]) for each in likenesses for side in sides]
        return Program(facts.graded(degrees), fit.base, tuple(clauses))

    # What the reader picks up

    @cached_property
    def whole(self) -> Program:
        facts, enjoying = self.enjoying.facts, self.enjoying.clauses
        room = self.budget.less(each.clause for each in enjoying)
        learned = room.learned - sum(each.origin == "learned" for each in enjoying)
        checkpoint = rounded_down(len(self.history), _PICKS_BITS) if len(self.history) > 8 else len(self.history)
        starters, own = self._picks_at(checkpoint)
        # The starters leave room for a few of the reader's own clauses, and take back what those do not need.
        own = own[:learned]
        reserved = own[: room.clauses - room.share(picks.TUNED["starters"]).clauses]
        starters = [each for each in starters if self._has_facts(each, self.history)]
        starters[2:2] = self.initial.wanted(self.history)  # early, to be sure of room
        kept = room.less(each.clause for each in reserved).take(starters)[0]
        clauses = picks.with_units(facts, kept, self.is_graded, picks.unrated_sample(facts))
        room = room.less(each.clause for each in kept)
        return self.enjoying.extended((*clauses, *room.take(own)[0]))

    def _picks_at(self, count: int) -> tuple[list[Starter], list[Weighted]]:
        """The starting weights, and how far to trust the reader's own clauses, are refitted on their latest likes."""
        history, cut = self._first(count), int(picks.KNOWN * count)

        def search() -> tuple[list[Starter], list[Weighted]]:
            starters, trust = self._starters(history)
            weights, earlier = np.array([*(each.weight for each in starters), trust]), self._own_picks(_ancestor(count))
            if latest := picks.choices(history, starters, self.is_graded, cut, earlier.clauses):
                weights = picks.fit([latest], weights, picks.TUNED["precision"], 3)
            own = [_reweighed(each, each.weight * weights[-1]) for each in self._own_picks(count).clauses]
            return _weighed(starters, weights[:-1].clip(_LEAST_WEIGHT).tolist()), own if trust >= _LEAST_STARTER else []

        return self.memory.recall("picks", history.ratings, search)

    def _own_picks(self, count: int) -> picks.Found:
        """Each search favours the clauses that were found at the last power of two, so that they do not flicker."""
        history, most = self._first(count), min(self.budget.learned, self.budget.share(0.4).clauses)

        def search() -> picks.Found:
            favoured, forms = self._own_picks(_ancestor(count)).conditions, self.initial.forms(history, for_lists=True)
            return picks.own_clauses(Facts(history), self._starters(history)[0], self.is_graded, forms, favoured, most)

        return (
            self.memory.recall(("own picks", count), history.ratings, search)
            if count and most
            else picks.Found([], set())
        )

    def _starters(self, history: History) -> tuple[list[Starter], float]:
        self.memory.starting = self.memory.starting or starting_weights(history, self.initial)
        *weights, trust = self.memory.starting.at(len(history))
        starters = _weighed(self.initial.picks, weights)
        if not Facts(history).opinions[0][history.rows[history.liked]].any():
            starters = [each._replace(weight=_FAME) if each.key == "widely_read" else each for each in starters]
        return [each for each in starters if each.weight >= _LEAST_STARTER], trust

    def _has_facts(self, starter: Starter, history: History) -> bool:
        """Whether there is a rating of each grade that the clause needs."""
        relations = [self.language[literal] for literal in lookups(opened(starter.clause.body))]
        needed = (each.name if each.name in history.grades else each.evidence for each in relations)
        return all(history.grades[grade].any() for grade in needed if grade in history.grades)


def _ancestor(count: int) -> int:
    return rounded_down(count - 1, 1) if count > _FIRST_ANCESTOR else 0


def _weighed(starters: Iterable[Starter], weights: Iterable[float]) -> list[Starter]:
    return [each._replace(weight=weight) for each, weight in zip(starters, weights, strict=True)]


def _reweighed(weighted: Weighted, weight: float) -> Weighted:
    """A weight keeps the sign of its clause."""
    sign = SIGNS[weighted.clause.head.predicate]
    return replace(weighted, weight=sign * max(sign * float(weight), _LEAST_WEIGHT))
