"""Items and ratings as ground facts of the rules' language, for proofs, for readers' rules and for export."""

from collections.abc import Collection, Iterator
from functools import cached_property

import numpy as np

from relprof.data.index import Flags, Rows
from relprof.learners.rules.language import Language
from relprof.learners.rules.reasoner import Reasoner, grades
from relprof.logic.terms import Literal


class Facts:
    """What is true at one moment of a reader's history. A `wanted` set limits the predicates."""

    def __init__(self, reasoner: Reasoner, language: Language) -> None:
        self.reasoner, self.language = reasoner, language
        self.history, self.catalog = reasoner.history, reasoner.catalog

    @cached_property
    def grades(self) -> dict[str, Flags]:
        return grades(self.history)

    def names(self, row: int, slot: str) -> list[int]:
        return list(self.reasoner.likeness.traits.names(row)[self.catalog.vocabulary.slot_names.index(slot)])

    def holders(self, column: int) -> Rows:
        """The positions of the rated items that have a term."""
        sample = self.reasoner.likeness.sample
        place = sample.columns.searchsorted(column)
        return (
            sample.owners[sample.places == place] if column in sample.columns[place : place + 1] else sample.owners[:0]
        )

    def namesakes(self, row: int, slot: str) -> list[int]:
        found = {position for column in self.names(row, slot) for position in self.holders(column).tolist()}
        return sorted(found - {self.reasoner.positions.get(row)})

    def lead(self, column: int) -> int:
        """How many more of the items with a name were liked than disliked."""
        holders = self.holders(column)
        return int(self.grades["liked"][holders].sum() - self.grades["disliked"][holders].sum())

    def concept(self, name: str) -> list[int]:
        """The names of which `favourite_author/1` or the like holds, the clearest first."""
        role, _, slot = self.language.predicates[name]
        sign = 1 if role == "favourite" else -1
        sample, number = self.reasoner.likeness.sample, self.catalog.vocabulary.slot_names.index(slot)
        votes = sign * (self.grades["liked"].astype(int) - self.grades["disliked"])
        leads = sample.by_column(votes[sample.owners]) * (self.catalog.index.slot_numbers[sample.columns] == number)
        return sample.columns[np.argsort(-leads, kind="stable")[: np.count_nonzero(leads > 0)]].tolist()

    def of_reader(self, wanted: Collection[str]) -> Iterator[Literal]:
        for name, predicate in self.language.predicates.items():
            if name in wanted and predicate.role == "grade":
                yield from (Literal(name, (self.history.ratings[n].item,)) for n in np.flatnonzero(self.grades[name]))
            elif name in wanted and predicate.role in ("favourite", "avoided"):
                yield from (Literal(name, (self.catalog.vocabulary.terms[column],)) for column in self.concept(name))

    def of_items(self, rows: Rows, wanted: Collection[str]) -> Iterator[list[Literal]]:
        near: list[list[int]] = [[]] * len(rows)
        if "resembles" in wanted:
            near = [each for block in blocks(rows) for each in self.resembled(block)]
        for row, resembled, steps in zip(rows.tolist(), near, self.reasoner.crowd_steps(rows), strict=True):
            facts = [*self._of_terms(row, wanted), *self._of_relations(row, resembled, steps, wanted)]
            yield list(dict.fromkeys(fact for fact in facts if fact.predicate in wanted))

    def resembled(self, rows: Rows) -> list[list[int]]:
        return self.reasoner.resembled(rows, self.reasoner.likeness.compare(rows))

    def _of_terms(self, row: int, wanted: Collection[str]) -> Iterator[Literal]:
        item, vocabulary = self.catalog.ids[row], self.catalog.vocabulary
        for column, count in zip(*(part.tolist() for part in self.catalog.index.row(row)), strict=True):
            slot, term = vocabulary.slot(column), vocabulary.terms[column]
            if vocabulary.slots[slot] != "text":
                yield Literal(self.language.name("has", slot), (item, term))
            elif (term in wanted or f"w_{term}" in wanted) and (word := self.language.word(term)) in wanted:
                text = f"{item}:{slot}"
                yield Literal(word, (item,))
                yield Literal(word, (text, f"{text}:{term}"))
                yield Literal("occ", (f"{text}:{term}", count))

    def _of_relations(self, row: int, resembled: list[int], steps: int, wanted: Collection[str]) -> Iterator[Literal]:
        item, ratings = self.catalog.ids[row], self.history.ratings
        yield from (Literal("resembles", (item, ratings[n].item)) for n in resembled)
        if self.history.crowd:
            yield Literal("crowd_average", (item, self.language.crowd_value(steps)))
        for name, (role, _, slot) in self.language.predicates.items():
            if name in wanted and role == "same":
                yield from (Literal(name, (item, ratings[n].item)) for n in self.namesakes(row, slot))
            elif name in wanted and role == "slot":
                yield Literal(name, (item, f"{item}:{slot}"))


def blocks(rows: Rows, size: int = 512) -> Iterator[Rows]:
    """Rows a block at a time, which bounds the memory that comparing them takes."""
    return (rows[start : start + size] for start in range(0, len(rows), size))
