"""The rated items as Prolog holds them, and the questions that the weighted learner asks about them."""

from bisect import insort
from collections.abc import Iterable, Iterator, Sequence
from typing import Any, NamedTuple

import numpy as np

from relprof.data.history import History
from relprof.data.index import Flags, Floats, Rows
from relprof.data.traits import Traits
from relprof.learners.likeness import Comparison, Likeness
from relprof.learners.rules.drafts import CROWD_STEPS, LEAST_RIGHT, NEIGHBOURS, Draft, from_reply
from relprof.logic import engine

_FADED = 1 / 8  # a rating three half-lives old is no longer cited as evidence
_LOVED, _HATED = 0.875, 0.25  # shares of the scale: 5 stars, and 2 or fewer


class Move(NamedTuple):
    step: str
    parent: int  # the position of the clause that it revises, or -1
    draft: Draft


def grades(history: History) -> dict[str, Flags]:
    """Which ratings are evidence, and of what."""
    fresh = history.weights >= _FADED
    return {grade: flags & fresh for grade, flags in _graded(history.liked, history.shares).items()}


def _graded(liked: Flags, shares: Floats) -> dict[str, Flags]:
    """For all ratings or for one, however old."""
    loved, hated = liked & (shares >= _LOVED), ~liked & (shares <= _HATED)
    return {"loved": loved, "liked": liked, "disliked": ~liked, "hated": hated}


def _closeness(comparison: Comparison) -> Floats:
    """Only items with a term in common can resemble each other."""
    return np.where(comparison.terms > 0, comparison.total, 0)


class _TermIndex:
    """Which rated items hold each term, as bitsets."""

    def __init__(self, traits: Traits) -> None:
        self._traits = traits
        self._rows: list[int] = []
        self._holders: dict[int, int] = {}  # by column

    def add(self, row: int) -> None:
        bit, holders = 1 << len(self._rows), self._holders
        self._rows.append(row)
        for column in self._traits.catalog.index.row(row)[0].tolist():
            holders[column] = holders.get(column, 0) | bit

    def subjects(self, position: int) -> set[tuple[int, ...]]:
        columns = self._traits.catalog.index.row(self._rows[position])[0].tolist()
        return set(map(self._traits.subjects.__getitem__, columns)) - {()}

    def wire(self, subjects: Iterable[tuple[int, ...]], least: int = 0) -> str:
        """Term-Bits for those that at least so many items hold."""
        pairs = []
        for columns in sorted(subjects):
            bits = 0
            for column in columns:
                bits |= self._holders.get(column, 0)
            if bits.bit_count() >= least:
                pairs.append(f"{columns[0]}-{bits:#x}")
        return f"[{','.join(pairs)}]"


class Reasoner:
    def __init__(self, history: History) -> None:
        self.history, self.catalog = history, history.catalog
        self.likeness = Likeness(history.catalog)
        self.positions: dict[int, int] = {}  # by row
        self._near: list[list[tuple[float, int]]] = []  # for each rated item: (-closeness, position), closest first
        self._farthest = np.zeros(0)  # the closeness that a newcomer must beat to join that list
        self._faded = np.zeros(0, bool)
        self._index = _TermIndex(self.likeness.traits)
        self._events: list[str] = []  # what Prolog has yet to hear
        self._cache = engine.Cache("weighted")
        self._covered: list[str] = []  # the latest answer of `cover`

    def follow(self, history: History) -> Iterator[History]:
        """Take on each new rating in turn, and give the history so far."""
        known = len(self.history)
        self._farthest = np.concatenate([self._farthest, np.zeros(len(history) - known)])
        steps = self.crowd_steps(history.rows[known:])
        for number, comparison in enumerate(self.likeness.extend(history.rows[known:]), known):
            self.history = history if number + 1 == len(history) else history.first(number + 1)
            self.positions[int(history.rows[number])] = number
            self._index.add(history.rows.item(number))
            resembling, lost = self._link(number, _closeness(comparison)[:number])
            if self._cache.valid:
                self._events.append(self._rated(number, steps[number - known], resembling, lost))
                if history.half_life:
                    self._fade()
            yield self.history

    def cover(self, drafts: Sequence[Draft]) -> Floats:
        """A row for each clause, with a 1 for each rated item that it covers, that item's own rating left out."""
        self._covered = self._ask(f"cover({_wire(drafts)},{self._index.wire(self._subjects(drafts))})").split()
        return _unpack(self._covered, len(self.history))

    def moves(self, drafts: Sequence[Draft], spare: Iterable[Draft]) -> tuple[list[Move], Floats]:
        """Revisions of the clauses last covered that would suit the latest rating, and what each would cover."""
        rows, liked, sets = self.history.rows, self.history.liked, self._index.wire
        own = self._index.subjects(len(rows) - 1)
        opposite = {term for n in (liked != liked[-1]).nonzero()[0][-1:] for term in self._index.subjects(n)} - own
        theory = ",".join([f"{draft.wire}-0x{covered}" for draft, covered in zip(drafts, self._covered, strict=True)])
        terms = f"{sets(self._subjects(drafts))},{sets(own, LEAST_RIGHT)},{sets(opposite, LEAST_RIGHT)}"
        replies, covers = self._ask(f"moves({'likes' if liked[-1] else 'dislikes'},[{theory}],{_wire(spare)},{terms})")
        moves = [Move(step, int(parent), from_reply(*rule)) for step, parent, *rule in map(str.split, replies)]
        return moves, _unpack(covers.split(), len(rows))

    def judge(self, drafts: Sequence[Draft], rows: Rows, comparison: Comparison) -> Floats:
        """A row for each item, with a 1 for each clause that fires on it."""
        mentioned = {column: subject[0] for subject in self._subjects(drafts) for column in subject}
        cases = []
        for row, near, steps in zip(
            rows.tolist(), self.resembled(rows, comparison), self.crowd_steps(rows), strict=True
        ):
            terms = [mentioned[column] for column in mentioned.keys() & self.catalog.index.row(row)[0].tolist()]
            cases.append(f"case({self._item(row, near, steps)},{terms},{self.positions.get(row, -1)})")
        return _unpack(self._ask(f"judge({_wire(drafts)},[{','.join(cases)}])").split(), len(drafts))

    def resembled(self, rows: Rows, comparison: Comparison) -> list[list[int]]:
        """For each item, the positions of the rated items that it resembles, closest first."""
        closeness = _closeness(comparison)
        closest = np.argsort(-closeness, axis=1, kind="stable")[:, :NEIGHBOURS]
        found = zip(rows.tolist(), closest.tolist(), (closeness > 0).sum(axis=1).tolist(), strict=True)
        return [self._linked(self.positions[row]) if row in self.positions else near[:n] for row, near, n in found]

    def crowd_steps(self, rows: Rows) -> list[int]:
        crowd = self.history.crowd
        return np.round(crowd.opinions(rows)[1] * CROWD_STEPS).astype(int).tolist() if crowd else [0] * len(rows)

    def _link(self, number: int, closeness: Floats) -> tuple[list[int], list[str]]:
        """Find a new item's neighbours. Returns the items that now have it as one, and the links that made way."""
        closest = (-closeness).argsort(kind="stable")[:NEIGHBOURS]
        self._near.append(
            [pair for pair in zip((-closeness[closest]).tolist(), closest.tolist(), strict=True) if pair[0]]
        )
        resembling, lost = (closeness > self._farthest[:number]).nonzero()[0].tolist(), []
        for other in resembling:
            insort(self._near[other], (-closeness.item(other), number))
            if len(self._near[other]) > NEIGHBOURS:
                lost.append(f"{other}-{self._near[other].pop()[1]}")
        for each in (number, *resembling):
            if len(self._near[each]) == NEIGHBOURS:
                self._farthest[each] = -self._near[each][-1][0]
        return resembling, lost

    def _linked(self, number: int) -> list[int]:
        return [other for _, other in self._near[number]]

    def _resembling(self) -> list[list[int]]:
        """For each rated item, those that resemble it."""
        found: list[list[int]] = [[] for _ in self._near]
        for number, near in enumerate(self._near):
            for _, other in near:
                found[other].append(number)
        return found

    def _fade(self) -> None:
        """Tell Prolog of the ratings that have just grown too old."""
        faded = self.history.weights < _FADED
        before, self._faded = np.pad(self._faded, (0, len(faded) - len(self._faded))), faded
        if (before & ~faded).any():  # an undated rating's age can only be guessed
            self._cache.invalidate()
        if new := np.flatnonzero(faded & ~before).tolist():
            resembling = self._resembling()
            self._events += [f"fade({number},{resembling[number]})" for number in new]

    def _rated(self, number: int, crowd: int, resembling: list[int], lost: Sequence[str] = ()) -> str:
        graded = _graded(self.history.liked[number], self.history.shares[number])
        given = [grade for grade, holds in graded.items() if holds]
        earlier = [other for other in self._linked(number) if other < number]
        item = self._item(self.history.rows.item(number), earlier, crowd)
        return f"rated({item},[{','.join(given)}],{resembling},[{','.join(lost)}])"

    def _item(self, row: int, near: list[int], crowd: int) -> str:
        names = ",".join([f"{slot}-{list(columns)}" for slot, columns in self.likeness.traits.names(row).items()])
        return f"item([{names}],{near},{crowd})"

    def _subjects(self, drafts: Iterable[Draft]) -> set[tuple[int, ...]]:
        return {self.likeness.traits.subjects[term] for draft in drafts for term in draft.terms}

    def _ask(self, request: str) -> Any:
        with self._cache.using(self._rebuild) as base:
            events, self._events = ",".join(self._events), []
            return engine.ask("weighted", f"on({base},[{events}],{request})")

    def _rebuild(self, base: int) -> str:
        described = enumerate(zip(self.crowd_steps(self.history.rows), self._resembling(), strict=True))
        self._events = [self._rated(n, steps, [m for m in others if m < n]) for n, (steps, others) in described]
        self._faded = np.zeros(0, bool)
        self._fade()
        return f"new({base})"


def _wire(drafts: Iterable[Draft]) -> str:
    return f"[{','.join([draft.wire for draft in drafts])}]"


def _unpack(sets: Sequence[str], size: int) -> Floats:
    """Sets in hexadecimal as rows of zeros and ones."""
    width = size // 8 + 1
    octets = np.frombuffer(bytes.fromhex("".join([text.zfill(2 * width) for text in sets])), np.uint8)
    return np.unpackbits(octets.reshape(len(sets), width)[:, ::-1], axis=1, count=size, bitorder="little").astype(float)
