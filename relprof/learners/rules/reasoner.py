"""The rated items as Prolog holds them, and the questions that the weighted learner asks about them."""

from collections.abc import Iterable, Iterator, Sequence
from typing import Any, NamedTuple

import numpy as np

from relprof.data.history import History
from relprof.data.index import Flags, Floats, Rows
from relprof.learners.likeness import Comparison, Likeness
from relprof.learners.rules.drafts import CROWD_STEPS, NEIGHBOURS, Draft, Term
from relprof.logic import engine

_FADED = 1 / 8  # a rating three half-lives old is no longer cited as evidence
_LOVED, _HATED = 0.875, 0.25  # shares of the scale: 5 stars, and 2 or fewer


class Move(NamedTuple):
    step: str
    parent: int  # the position of the clause that it revises, or -1
    draft: Draft


def grades(history: History) -> dict[str, Flags]:
    """Which ratings are evidence, and of what."""
    liked, disliked = (side & (history.weights >= _FADED) for side in (history.liked, ~history.liked))
    loved, hated = liked & (history.shares >= _LOVED), disliked & (history.shares <= _HATED)
    return {"loved": loved, "liked": liked, "disliked": disliked, "hated": hated}


def nearest(comparison: Comparison) -> tuple[Rows, Floats]:
    """For each item, the rated ones most like it among those with a term in common. Padded with a likeness of 0."""
    likeness = np.where(comparison.terms > 0, comparison.total, 0)
    positions = np.argsort(-likeness, axis=-1, kind="stable")[..., :NEIGHBOURS]
    return positions, np.take_along_axis(likeness, positions, -1)


class Reasoner:
    def __init__(self, history: History) -> None:
        self.history, self.catalog = history, history.catalog
        self.likeness = Likeness(history.catalog)
        self.positions: dict[int, int] = {}  # by row
        self._near: list[list[tuple[float, int]]] = []  # for each rated item: (-likeness, position), closest first
        self._farthest = np.zeros(0)  # the likeness that a newcomer must beat to join that list
        self._faded = np.zeros(0, bool)
        self._events: list[str] = []  # what Prolog has yet to hear
        self._cache = engine.Cache("weighted")

    def follow(self, history: History) -> Iterator[History]:
        """Take on each new rating in turn, and give the history so far."""
        known = len(self.history)
        self._farthest = np.concatenate([self._farthest, np.zeros(len(history) - known)])
        for number, comparison in enumerate(self.likeness.extend(history.rows[known:]), known):
            self.history = history if number + 1 == len(history) else history.first(number + 1)
            self.positions[int(history.rows[number])] = number
            moved = self._link(number, Comparison(comparison.terms[:number], comparison.themes[:number]))
            if self._cache.valid:
                self._events.append(self._rated(number))
                if history.half_life:
                    moved += self._fade()
                self._events += [f"relink({other},{self._linked(other)})" for other in moved]
            yield self.history

    def cover(self, drafts: Sequence[Draft]) -> Floats:
        """A row for each clause, with a 1 for each rated item that it covers, that item's own rating left out."""
        return _unpack(self._ask(f"cover({_wire(drafts)})"), len(self.history))

    def moves(self, drafts: Sequence[Draft], spare: Iterable[Draft]) -> tuple[list[Move], Floats]:
        """Revisions that would suit the latest rating, and what each covers."""
        side = "likes" if self.history.liked[-1] else "dislikes"
        replies = self._ask(f"moves({len(self.history) - 1},{side},{_wire(drafts)},{_wire(spare)})")
        moves = [Move(step, parent, Draft.from_reply(side, flags)) for step, parent, side, flags, _ in replies]
        return moves, _unpack([reply[-1] for reply in replies], len(self.history))

    def judge(self, drafts: Sequence[Draft], rows: Rows, comparison: Comparison) -> Floats:
        """A row for each item, with a 1 for each clause that fires on it."""
        mentioned = {c.column for draft in drafts for c in draft.conditions if isinstance(c, Term)}
        described = zip(rows.tolist(), self.resembled(rows, comparison), self.crowd_steps(rows), strict=True)
        cases = [
            f"{self._item(row, near, steps, mentioned)}-({self.positions.get(row, -1)})"
            for row, near, steps in described
        ]
        return _unpack(self._ask(f"judge({_wire(drafts)},[{','.join(cases)}])"), len(drafts))

    def resembled(self, rows: Rows, comparison: Comparison) -> list[list[int]]:
        """For each item, the positions of the rated items that it resembles, closest first."""
        positions, likeness = nearest(comparison)
        found = zip(rows.tolist(), positions.tolist(), np.count_nonzero(likeness, axis=1).tolist(), strict=True)
        return [self._linked(self.positions[row]) if row in self.positions else near[:n] for row, near, n in found]

    def crowd_steps(self, rows: Rows) -> list[int]:
        crowd = self.history.crowd
        return np.round(crowd.opinions(rows)[1] * CROWD_STEPS).astype(int).tolist() if crowd else [0] * len(rows)

    def _link(self, number: int, earlier: Comparison) -> list[int]:
        """Find a new item's neighbours, and return the earlier items that now have it as one."""
        likeness = np.where(earlier.terms > 0, earlier.total, 0)
        self._near.append([])
        closest = np.argsort(-likeness, kind="stable")[:NEIGHBOURS]
        self._keep(number, [(-likeness[other], other) for other in closest[likeness[closest] > 0].tolist()])
        moved = np.flatnonzero(likeness > self._farthest[:number]).tolist()
        for other in moved:
            self._keep(other, sorted([*self._near[other], (-likeness[other], number)])[:NEIGHBOURS])
        return moved

    def _keep(self, number: int, near: list[tuple[float, int]]) -> None:
        self._near[number] = near
        if len(near) == NEIGHBOURS:
            self._farthest[number] = -near[-1][0]

    def _linked(self, number: int) -> list[int]:
        return [other for _, other in self._near[number]]

    def _fade(self) -> list[int]:
        """Tell Prolog of the ratings that have just grown too old, and return the items that resemble them."""
        faded = self.history.weights < _FADED
        before, self._faded = np.pad(self._faded, (0, len(faded) - len(self._faded))), faded
        if (before & ~faded).any():  # a first date can make undated ratings young again
            self._cache.invalidate()
        new = set(np.flatnonzero(faded & ~before).tolist())
        self._events += [f"fade({number})" for number in sorted(new)]
        return [n for n in range(len(faded)) if not new.isdisjoint(self._linked(n))] if new else []

    def _rated(self, number: int) -> str:
        liked, share, rows = self.history.liked[number], self.history.shares[number], self.history.rows
        given = ("liked", "loved")[: 1 + (share >= _LOVED)] if liked else ("disliked", "hated")[: 1 + (share <= _HATED)]
        item = self._item(int(rows[number]), self._linked(number), self.crowd_steps(rows[number : number + 1])[0])
        return f"rated({item},[{','.join(given)}])"

    def _item(self, row: int, near: list[int], crowd: int, mentioned: set[int] | None = None) -> str:
        traits, columns = self.likeness.traits, self.catalog.index.row(row)[0]
        subjects = set(map(traits.subjects.__getitem__, columns.tolist()))
        terms = sorted(subjects - {-1} if mentioned is None else subjects & mentioned)
        slots = self.catalog.index.slot_numbers[columns]
        names = ",".join([f"{slot}-{columns[slots == slot].tolist()}" for slot in traits.name_slots])
        return f"item({terms},[{names}],{near},{crowd})"

    def _ask(self, request: str) -> Any:
        with self._cache.using(self._rebuild) as base:
            events, self._events = ",".join(self._events), []
            return engine.ask("weighted", f"on({base},[{events}],{request})")

    def _rebuild(self, base: int) -> str:
        everything = range(len(self.history))
        self._events, self._faded = list(map(self._rated, everything)), np.zeros(0, bool)
        self._fade()
        self._events += [f"relink({number},{self._linked(number)})" for number in everything]
        return f"new({base})"


def _wire(drafts: Iterable[Draft]) -> str:
    return f"[{','.join([draft.wire for draft in drafts])}]"


def _unpack(sets: Sequence[str], size: int) -> Floats:
    """Sets in hexadecimal as rows of zeros and ones."""
    width = size // 8 + 1
    octets = np.frombuffer(bytes.fromhex("".join([text.zfill(2 * width) for text in sets])), np.uint8)
    return np.unpackbits(octets.reshape(len(sets), width)[:, ::-1], axis=1, count=size, bitorder="little").astype(float)
