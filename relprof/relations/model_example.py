"""One made-up item with a fact of each relation that could bear on it, from which Prolog finds the forms of conditions.

A made-up name stands for a set of real ones. It gets a fact of a background relation if some of those have one.
"""

from collections.abc import Iterator
from itertools import count
from typing import Any, NamedTuple

import numpy as np

from relprof.data.index import Flags
from relprof.logic.terms import Wire, compound
from relprof.relations.extensions import Matrix, Pairs
from relprof.relations.facts import Facts
from relprof.relations.language import Language, Relation

_MODES = {"item": "object", "rated": "object", "name": "constant", "number": "number"}
_DEEPEST = 2  # background relations in a row
_MOST_REACHED = 300  # names, on average, that a chain may lead to from one item


class _Value(NamedTuple):
    term: str
    members: Flags  # the rows or symbols that it stands for
    kind: str = "name"
    reach: float = 1
    via: Relation | None = None
    nearby: Any = False  # the names that any one relation leads to from where this one came from


def model_example(language: Language, facts: Facts) -> list[Wire]:
    return [
        compound("fact", relation.name, values, [_MODES[kind] for kind in relation.kinds])
        for relation, values in _Model(language, facts).facts()
    ]


class _Model:
    def __init__(self, language: Language, facts: Facts) -> None:
        self._facts, stats = facts, language.stats
        searched = [
            each for each in language.relations.values() if each.is_searched and set(each.kinds) <= _MODES.keys()
        ]
        self._given, self._others = ([each for each in searched if each.is_given == side] for side in (True, False))
        self._numbers = (n + 0.5 for n in count())  # fractions, since Prolog would offer to name an integer
        self._slots = {
            slot: _Value(f"name {slot}", stats.frequency(slot) > 0, reach=Matrix(stats.matrix(slot)).fanout)
            for slot in stats.catalog.name_slots
        }

    def facts(self) -> Iterator[tuple[Relation, list[Any]]]:
        for relation in self._others:
            values = {"item": "item", "rated": "rated", "name": f"name {relation.slot}", "number": next(self._numbers)}
            yield relation, [values[kind] for kind in relation.kinds]
        yield from self._about(_Value("item", np.ones(self._facts.size, bool), "item"), _DEEPEST + 1)
        for value in self._slots.values():
            yield from self._about(value, _DEEPEST)

    def _about(self, value: _Value, depth: int) -> Iterator[tuple[Relation, list[Any]]]:
        members = np.flatnonzero(value.members)
        for relation in self._given if depth else ():
            assert relation.source
            extension = relation.source(self._facts)
            if relation.kinds == ("item", "item") and value.kind == "item":
                yield from ((relation, values) for values in (["item", "rated"], ["rated", "item"]))
            elif relation.kinds[0] == value.kind and not isinstance(extension, Pairs):
                yield from [(relation, [value.term])] * bool(extension[members].any())
            elif relation.kinds == (value.kind, "number") and isinstance(extension, Pairs):
                yield from [(relation, [value.term, next(self._numbers)])] * bool(len(extension.find(members).owners))
            elif isinstance(extension, Matrix):
                for order, pairs in ((1, extension), (-1, extension.reversed)):
                    if relation.kinds[::order] == (value.kind, "name") and (order > 0 or relation is not value.via):
                        yield from self._onwards(value, relation, pairs, order, depth)

    def _nearby(self, value: _Value) -> Flags:
        sources = (each.source for each in self._given if each.kinds == (value.kind, "name"))
        reached = [self._facts.of(source).reverse_sums(1.0 * value.members) for source in sources if source]
        return np.sum([np.zeros(self._facts.stats.shape[1]), *reached], axis=0) > 0

    def _onwards(
        self, value: _Value, relation: Relation, pairs: Matrix, order: int, depth: int
    ) -> Iterator[tuple[Relation, list[Any]]]:
        found = pairs.find(np.flatnonzero(value.members))
        reach = value.reach * len(found.owners) / np.count_nonzero(value.members) if len(found.owners) else np.inf
        if reach > _MOST_REACHED:
            return
        members = np.bincount(found.values, minlength=self._facts.stats.shape[1]) > 0
        if value.via and not (members & ~value.nearby).any():  # a shorter chain leads to the same names
            return
        other = _Value(f"name {next(self._numbers)}", members, "name", reach, relation, self._nearby(value))
        yield relation, [value.term, other.term][::order]
        yield from self._about(other, depth - 1)
        for slot, own in self._slots.items():
            if value.via is None and (own.members & members).any():
                opinions = (each for each in self._others if each.kinds == ("name",) and each.slot == slot)
                yield from ((each, [other.term]) for each in opinions)
                if value.kind == "name" and own is not value and order > 0:  # it may link two of the item's own names
                    yield relation, [value.term, own.term]
