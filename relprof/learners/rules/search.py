"""The revision of a weighted theory, one rating at a time. Prolog proposes, and the clauses compete for places."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from relprof.data.history import History
from relprof.data.index import Flags, Floats
from relprof.learners.rules import weights
from relprof.learners.rules.drafts import LEAST_RIGHT, Draft, Term, starter_theory
from relprof.learners.rules.reasoner import Move, Reasoner
from relprof.learners.rules.weights import Fit, Prior

_SURPRISE = 0.55  # a rating that the theory comes this close to asks for no revision
_LEAD = 1.25  # how much more a newcomer must be worth than the clause that it displaces
_LEAST_WEIGHT = 0.01
_TWINS = 0.7  # the cosine from which two clauses cover the same items, as those for `sci-fi` and `science-fiction` do
# How many ratings it takes to move a weight halfway from its usual value. There are few names and tags, and they tell
# much; among thousands of words many look good by chance.
_FIRMNESS = {"starter": 150, "names": 60, "tags": 70, "text": 200, "dull": 3000}
_DOUBT = {"starter": 6, "own": 9}
_LITERAL_DOUBT = {"names": 4, "tags": 4, "text": 6, "dull": 9}
FAIR_TRIAL = 8  # items on which a starter clause must fire before its record counts against it


class Step(NamedTuple):
    name: str
    before: Draft | None
    after: Draft | None
    right: int  # the record of `after`, or else of `before`
    covered: int


class Search:
    def __init__(self, reasoner: Reasoner, max_clauses: int, max_literals: int) -> None:
        self.reasoner, self.traits = reasoner, reasoner.likeness.traits
        self.max_clauses, self.max_literals = max_clauses, max_literals
        self.max_starters = min(max_clauses * 2 // 3, max_literals // 3)
        self.starters = starter_theory(self.traits, reasoner.history.crowd is not None)
        self.drafts = list(self.starters)[: self.max_starters]
        self._usual = {draft.family: weight for draft, weight in self.starters.items()}
        self._priors: dict[str, tuple[float, float, float]] = {}
        self._last: tuple[History, list[Draft], Floats, Fit] | None = None

    def fit(self, drafts: list[Draft]) -> tuple[Floats, Fit]:
        """What the clauses cover and what they weigh. Most ratings change no clause, so the last answer is kept."""
        history = self.reasoner.history
        if self._last is None or self._last[:2] != (history, drafts):
            fires = self.reasoner.cover(drafts)
            self._last = (
                history,
                drafts,
                fires,
                weights.fit(fires, history.leanings, history.weights, self._prior(drafts)),
            )
        return self._last[2:]

    def revise(self) -> Iterator[Step]:
        """Answer the latest rating: drop the clauses that no longer hold, or else make the best single change."""
        fires, fit = self.fit(self.drafts)
        history = self.reasoner.history
        if not (sound := _sound(self.drafts, fires, fit.weights, history)).all():
            for position in np.flatnonzero(~sound):
                yield _step("drop_clause", self.drafts[position], None, fires[position], history)
            self.drafts = [draft for draft, kept in zip(self.drafts, sound, strict=True) if kept]
        elif abs(fit.residuals[-1]) > _SURPRISE:
            yield from self._improve(fires, fit)

    def _improve(self, fires: Floats, fit: Fit) -> Iterator[Step]:
        history, drafts = self.reasoner.history, self.drafts
        present = {draft.family for draft in drafts}
        moves, covers = self.reasoner.moves(drafts, (draft for draft in self.starters if draft.family not in present))
        if not moves:
            return
        rivals = self._rivals(moves, covers, fires)
        shares = np.concatenate([fit.weights[:, None] * fires, np.zeros((1, len(history)))])
        everyone, all_fires = drafts + [move.draft for move in moves], np.concatenate([fires, covers])
        residuals = fit.residuals + shares[np.concatenate([np.arange(len(drafts)), rivals])]
        tried, worth = weights.trial(all_fires, residuals, history.weights, self._prior(everyone))
        sound = _sound(everyone, all_fires, tried, history)[len(drafts) :]
        held, offered = worth[: len(drafts)].tolist(), worth[len(drafts) :].tolist()

        best_gain, best = 0.0, None
        for number in np.flatnonzero(sound).tolist():
            loser = self._loser(moves[number].draft, rivals[number], held)
            step, parent, draft = moves[number]
            lead = 1 if parent >= 0 and len(draft.conditions) < len(drafts[parent].conditions) else _LEAD
            gain = offered[number] - (0 if loser is None else lead * held[loser])
            if gain <= best_gain or not self._fits(draft, loser):
                continue
            if step not in ("add_literal", "add_negation") or self._is_telling(draft, fires[parent], covers[number]):
                best_gain, best = gain, (number, loser)
        if best:
            number, loser = best
            step, parent, draft = moves[number]
            if loser is not None and loser != parent:
                yield _step("drop_clause", drafts[loser], None, fires[loser], history)
            yield _step(step, drafts[parent] if parent >= 0 else None, draft, covers[number], history)
            self.drafts = [*(kept for position, kept in enumerate(drafts) if position != loser), draft]

    def _is_telling(self, draft: Draft, wide: Floats, narrow: Floats) -> bool:
        """Whether a clause's last condition parts its items by more than the best of many would by chance."""
        history, last = self.reasoner.history, draft.conditions[-1]
        assert isinstance(last, Term)
        odds = weights.separation(narrow, wide - narrow, draft.sign * history.leanings, history.weights)
        return odds > _LITERAL_DOUBT[self._kind(last.column)]

    def _rivals(self, moves: Sequence[Move], covers: Floats, fires: Floats) -> list[int]:
        """For each move the clause that it would replace: its parent, or an own clause that says the same, or -1."""
        own = np.array([[draft.is_own] for draft in self.drafts], float).reshape(-1, 1) * fires
        cosines = covers @ own.T / np.sqrt(np.outer(covers.sum(axis=1), own.sum(axis=1)) + 1e-9)
        twins = np.concatenate([cosines, np.full((len(moves), 1), _TWINS)], axis=1).argmax(axis=1).tolist()
        return [
            move.parent if move.parent >= 0 or twin == len(fires) or not move.draft.is_own else twin
            for move, twin in zip(moves, twins, strict=True)
        ]

    def _loser(self, draft: Draft, rival: int, worth: list[float]) -> int | None:
        """The clause that must go if this one comes. A third of the places are for the reader's own clauses."""
        if rival >= 0:
            return rival
        starters = [position for position, other in enumerate(self.drafts) if other.family]
        if draft.family and len(starters) >= self.max_starters:
            return min(starters, key=worth.__getitem__, default=None)
        if len(self.drafts) < self.max_clauses:
            return None
        own = [position for position, other in enumerate(self.drafts) if other.is_own]
        needed = draft.family and len(own) <= self.max_clauses - self.max_starters
        return min(starters if needed else range(len(worth)), key=worth.__getitem__, default=None)

    def _fits(self, draft: Draft, loser: int | None) -> bool:
        others = [other for position, other in enumerate(self.drafts) if position != loser]
        size = draft.size + sum(other.size for other in others)
        repeats = any(set(draft.conditions) == set(other.conditions) for other in self.drafts)
        return size <= self.max_literals and len(others) < self.max_clauses and not repeats

    def _prior(self, drafts: Sequence[Draft]) -> Prior:
        if len(self._priors) > 1_000:
            self._priors.clear()
        known = self._priors
        found = [known.get(draft.wire) or known.setdefault(draft.wire, self._prior_of(draft)) for draft in drafts]
        return Prior(*np.array(found).reshape(-1, 3).T)

    def _prior_of(self, draft: Draft) -> tuple[float, float, float]:
        terms = [self._kind(column) for column in draft.terms]
        if not terms:
            return self._usual[draft.family], _FIRMNESS["starter"], _DOUBT["starter"]
        # Each further condition was picked from many, so it needs more evidence.
        firmness = max(_FIRMNESS[kind] for kind in [*terms, *(["starter"] if draft.family else [])])
        return self._usual.get(draft.family, 0), firmness * len(draft.conditions), _DOUBT["own"] + 2 * len(terms) - 2

    def _kind(self, column: int) -> str:
        vocabulary = self.traits.catalog.vocabulary
        kind = vocabulary.slots[vocabulary.slot(column)]
        if kind != "text":
            return kind
        commonest = max(self.traits.subjects[column], key=self.traits.catalog.index.frequency.item)
        return kind if self.traits.is_topical(commonest) else "dull"


def _sound(drafts: Sequence[Draft], fires: Floats, fitted: Floats, history: History) -> Flags:
    """Whether each weight has its clause's sign, and each clause a fair record.

    A learned clause must be right more often than not. A starter clause stays until it does clearly worse than chance.
    """
    signs, learned = np.array([(draft.sign, not draft.family) for draft in drafts]).reshape(-1, 2).T
    likes = history.weights * history.liked
    covered, liked, like_rate = fires @ history.weights, fires @ likes, likes.sum() / history.weights.sum()
    right, chance = np.where(signs > 0, liked, covered - liked), np.where(signs > 0, like_rate, 1 - like_rate)
    proven = (right >= LEAST_RIGHT - 1e-9) & (2 * right >= covered) & (fitted * signs >= _LEAST_WEIGHT)
    refuted = (covered >= FAIR_TRIAL) & (right < 0.6 * chance * covered)
    return (fitted * signs > 0) & np.where(learned, proven, ~refuted)


def _step(name: str, before: Draft | None, after: Draft | None, fires: Floats, history: History) -> Step:
    draft = after or before
    assert draft
    return Step(name, before, after, int(fires @ (history.liked == (draft.sign > 0))), int(fires.sum()))
