"""Starting weights fitted on a community: what holds of its readers in general, whatever the domain."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from relprof.data.collaborative import CommunityView
from relprof.data.history import History, Rating
from relprof.learners.weighted import picks
from relprof.learners.weighted.initial_theory import InitialTheory
from relprof.relations.facts import Facts

FEW, MANY = 10, 100  # ratings
_PANEL, _SMALLEST_PANEL = 48, 12  # readers whose picks are predicted
_NEIGHBOURS = 1_500  # other readers, who give the evidence about them
_LONGEST = 250  # ratings of a panel's reader
_PRECISION, _OWN_CLAUSES = 10.0, 4


class StartingWeights(NamedTuple):
    """In the order of the initial theory's `picks`, and last a factor for the reader's own clauses.

    What foretells a pick changes as a history grows.
    """

    few: Sequence[float]
    many: Sequence[float]

    def at(self, ratings: int) -> list[float]:
        share = np.interp(np.log(ratings + 1e-9), np.log([FEW, MANY]), [0, 1])
        return ((1 - share) * np.array(self.few) + share * np.array(self.many)).tolist()


def usual_weights(initial: InitialTheory) -> StartingWeights:
    return StartingWeights(*([*(each.weight for each in some), 1.0] for some in (initial.first_picks, initial.picks)))


def starting_weights(history: History, initial: InitialTheory) -> StartingWeights:
    usual = usual_weights(initial)
    if (community := history.community) is None:
        return usual
    setting = history.scale, history.catalog.edition, initial.is_graded

    def gather() -> dict[int, list[picks.Choices | None]]:
        return {reader: choices(each, initial) for reader, each in _panel(history, community)}

    panel = community.shared.remembered(("panel", *setting), gather)
    panel = {reader: each for reader, each in panel.items() if reader not in community.left_out}

    def fit() -> StartingWeights:
        return StartingWeights(*map(pooled, zip(*panel.values(), strict=True), usual))

    return community.shared.remembered((*setting, *panel), fit) if panel else usual


def pooled(readers: Sequence[picks.Choices | None], usual: Sequence[float]) -> list[float]:
    return picks.fit(list(filter(None, readers)), np.array(usual), _PRECISION, steps=12).round(2).tolist()


def choices(history: History, initial: InitialTheory) -> list[picks.Choices | None]:
    """After a few ratings, and after most of them. The last column is for the reader's own clauses together."""
    found: list[picks.Choices | None] = []
    for initial_clauses, cut in (
        (initial.first_picks, min(FEW, len(history) // 2)),
        (initial.picks, int(picks.KNOWN * len(history))),
    ):
        facts, forms = Facts(history.first(cut)), initial.forms(history, for_lists=True)
        theory = picks.with_units(facts, [each for each in initial_clauses if each.weight], initial.is_graded)
        own = picks.own_clauses(facts, theory, forms, set(), _OWN_CLAUSES)
        found.append(picks.choices(facts, history, initial_clauses, initial.is_graded, own.clauses))
    return found


def _panel(history: History, community: CommunityView) -> Iterator[tuple[int, History]]:
    """Evenly spaced readers, each seen by a community that holds none of them."""
    shared, scale, ids = community.shared, history.scale, history.catalog.ids
    sizes = np.diff(shared.by_reader.indptr)
    fitting = np.flatnonzero(sizes >= FEW)
    panel = fitting[np.linspace(0, len(fitting) - 1, min(_PANEL, len(fitting) // 4)).astype(np.intp)]
    if len(panel) < _SMALLEST_PANEL:
        return
    others = np.setdiff1d(np.flatnonzero(sizes), panel)
    neighbours = others[:: -(-len(others) // _NEIGHBOURS)]
    seen_by = CommunityView(shared, tuple(np.setdiff1d(np.arange(len(sizes)), neighbours).tolist()))
    empty = replace(history.first(0), community=seen_by, half_life=None)
    for reader in panel.tolist():
        rows, shares = shared.history(reader)
        values = (scale.low + shares * (scale.high - scale.low)).round(3)
        ratings = [Rating(ids[row], value) for row, value in zip(rows.tolist(), values.tolist(), strict=True)]
        yield reader, empty.extended(ratings[-_LONGEST:])
