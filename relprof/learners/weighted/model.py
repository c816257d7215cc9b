"""One reader's weighted theory as their ratings come and go, and each change of it as a revision."""

from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from itertools import islice
from typing import Any

import numpy as np

from relprof.data.history import History
from relprof.errors import check_count
from relprof.explain.change import Revision, Revisions
from relprof.learners.base import HasKeywords, Keyword, PredictsRatings, Resumable, Unlearning
from relprof.learners.clauses import ClauseModel
from relprof.learners.settings import LARGEST
from relprof.learners.weighted import likes, picks
from relprof.learners.weighted.budget import Budget
from relprof.learners.weighted.fitting import FitCache, FittedTheory
from relprof.learners.weighted.pooling import StartingWeights
from relprof.logic.steps import Step
from relprof.logic.terms import Not
from relprof.relations import bans
from relprof.relations.english import reading
from relprof.relations.facts import Facts
from relprof.relations.program import Program, Weighted

_EFFECTS = {
    Step.ADD_CLAUSE: "there is a new rule",
    Step.GENERALIZE: "a rule is made wider",
    Step.ADD_LITERALS: "a rule asks for more",
    Step.ADD_NEGATION: "a rule has an exception",
    Step.DROP_CLAUSE: "a rule is dropped",
}


class WeightedModel(ClauseModel, Unlearning, Resumable, HasKeywords, PredictsRatings):
    def __init__(self, history: History, budget: Budget, is_graded: bool) -> None:
        super().__init__(history)
        self._cache = FitCache()
        self._fit = partial(FittedTheory, budget=budget, is_graded=is_graded, cache=self._cache)
        self._fitted = self._fit(history)

    def learn(self, history: History) -> Revisions:
        before, self._fitted, self.history = self._fitted, self._fit(history), history
        return partial(self._revisions, before, self._fitted, self._edits)

    def unlearn(self, history: History) -> Revisions:
        return self.learn(history)

    def learned(self, for_lists: bool) -> Program:
        self._fitted = self._current(self._fitted)
        return self._fitted.for_lists if for_lists else self._fitted.for_verdicts

    def _current(self, fitted: FittedTheory) -> FittedTheory:
        """The catalogue may have grown."""
        return fitted if fitted.language is self.language else self._fit(fitted.history)

    def state(self) -> Any:
        return self._cache.starting if self.history.community else None

    def resume(self, history: History, state: Any) -> None:
        self._cache.starting = state and StartingWeights(*state)
        self.learn(history)

    def expected_rating(self, score: float) -> float:
        return self.history.expected_rating(score)

    def usual(self, clause: Weighted) -> Weighted:
        fitted = self._fitted
        facts, initial = fitted.for_verdicts.facts, fitted.initial
        if initial_clauses := [
            each for each in (*initial.picks, *initial.wanted(self.history)) if each.clause == clause.clause
        ]:
            return picks.with_units(facts, initial_clauses, fitted.is_graded)[0]
        is_graded = fitted.is_graded and Program(facts).query(clause).is_personal
        return replace(clause, curve="sum", origin="starter") if is_graded else clause

    def keywords(self, count: int) -> list[Keyword]:
        """The terms by which similarity to the rated items counts most."""
        check_count("count", count, 0, LARGEST)
        facts, found = self.program(for_lists=False).facts, []
        duals = np.where(self.history.liked, 1, -1) * abs(
            self.history.targets if facts.degrees is None else facts.degrees
        )
        kernels = likes.kernels(facts, self._fitted.initial.similarities)
        for weight, features in ((weight, each) for weight, kernel in kernels for each in kernel.features):
            if features.slot is not None:
                weights = features.total(self.history.rows, weight * duals) * ~facts.stats.stop_terms(features.slot)
                heaviest = np.argsort(-abs(weights), kind="stable")[: min(count, np.count_nonzero(weights))]
                found += [
                    _keyword(facts, features.slot, symbol, float(weights[symbol])) for symbol in heaviest.tolist()
                ]
        return list(islice(sorted(found, key=lambda keyword: -abs(keyword.weight)), count))

    def _revisions(self, before: FittedTheory, after: FittedTheory, edits: Any) -> Iterator[Revision]:
        old, new = (self.edited(self._current(each).for_lists, edits) for each in (before, after))
        added = set(after.history.ratings) - set(before.history.ratings)
        item = self.catalog[added.pop().item] if len(added) == 1 else None
        given = "event" if after.history.scale.has_events else "rating"
        cause = f"After {item.short_title}" if item else f"With these {given}s" if added else f"Without that {given}"
        cause = "With this list" if before.history.ratings == after.history.ratings else cause
        gone, come = (
            [w for w in one.clauses if w.clause not in {o.clause for o in other.clauses}]
            for one, other in ((old, new), (new, old))
        )
        for weighted in come:
            earlier = next((each for each in gone if self._step(new, each, weighted)), None)
            gone = [each for each in gone if each is not earlier]
            step = (earlier and self._step(new, earlier, weighted)) or Step.ADD_CLAUSE
            why = f"{cause} {_EFFECTS[step]}: {self._reading(weighted)}"
            yield Revision(
                step, str(earlier.clause) if earlier else None, str(weighted.clause), why, item.id if item else None
            )
        for weighted in gone:
            why = f"{cause} {_EFFECTS[Step.DROP_CLAUSE]}: {self._reading(weighted)}"
            yield Revision(Step.DROP_CLAUSE, str(weighted.clause), None, why, item.id if item else None)

    def _reading(self, weighted: Weighted) -> str:
        return reading(self.language, weighted.clause, "learned" if weighted.origin == "learned" else "start")

    def _step(self, program: Program, old: Weighted, new: Weighted) -> Step | None:
        """How one of the reader's clauses became another. None if they are not related."""
        if old.origin != "learned" or new.origin != "learned" or old.clause.head != new.clause.head:
            return None
        is_narrower, is_wider = (bans.covers(self.language, a.clause, b.clause) for a, b in ((old, new), (new, old)))
        if is_narrower and is_wider:  # a bound has moved
            sizes = [program.strength(each, program.facts.stats.sample).sum() for each in (old, new)]
            return Step.GENERALIZE if sizes[1] > sizes[0] else Step.ADD_LITERALS
        if is_narrower:
            is_negated = any(isinstance(goal, Not) and goal not in old.clause.body for goal in new.clause.body)
            return Step.ADD_NEGATION if is_negated else Step.ADD_LITERALS
        return Step.GENERALIZE if is_wider else None


def _keyword(facts: Facts, slot: str, symbol: int, weight: float) -> Keyword:
    vocabulary = facts.catalog.vocabulary
    term = vocabulary.terms[symbol]
    return Keyword(facts.stats.label(slot, term), vocabulary.slot(facts.stats.columns(slot, term)[0]), weight)
