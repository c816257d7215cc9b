"""The English reading of a clause over the facts of logic/facts.py, with words as people write them."""

import math
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from relprof.data.catalog import Catalog
from relprof.explain.wording import listing
from relprof.logic import facts
from relprof.logic.terms import Argument, Clause, Goal, Interval, Literal, Not, Var, literals_in

_NEGATED = {"is": "is not", "has": "does not have", "mentions": "does not mention"}
_COMPARED = {"<": "below", "=<": "at most", ">": "above", ">=": "at least", "=": "equal to", "\\=": "other than"}
_BY_SLOT = {"authors": "by {}", "series": "in the series {}", "tags": "tagged “{}”"}


class _Phrase(NamedTuple):
    verb: str
    rest: str

    def __str__(self) -> str:
        return f"{self.verb} {self.rest}"


def noun(catalog: Catalog) -> str:
    return "book" if "authors" in catalog.slots else "item"


def conditions(clause: Clause) -> list[tuple[Goal, ...]]:
    """The body as parts that can be checked one by one. Each starts with the slot literals that it needs."""
    slots = {goal.args[1]: goal for goal in clause.body if isinstance(goal, Literal) and facts.slot_of(goal)}
    shared = {clause.head.args[0], Var("_"), *slots}
    parts: list[list[Goal]] = []
    for goal in clause.body:
        if goal not in slots.values():
            tied = [part for part in parts if _variables(part) & _variables([goal]) - shared]
            parts = [part for part in parts if part not in tied] + [[*(each for part in tied for each in part), goal]]
    return [(*(goal for slot, goal in slots.items() if slot in _variables(part)), *part) for part in parts]


def _variables(goals: Iterable[Goal]) -> set[Var]:
    return {arg for literal in literals_in(*goals) for arg in literal.args if isinstance(arg, Var)}


class Reading:
    """Words a clause's goals. Given a `row`, it uses that item's spellings, and names only the slots that match."""

    def __init__(self, catalog: Catalog, row: int | None = None) -> None:
        self._catalog = catalog
        self._item = None if row is None else catalog.items[row]
        self._held = frozenset(() if row is None else catalog.index.row(row)[0].tolist())

    def of(self, goals: Iterable[Goal]) -> str:
        """`mentions “sea” and is not by Jack London`. Empty if the goals ask for nothing."""
        phrases = list(self._phrases(list(goals), {}))
        for verb, last in (("mentions", "and"), ("does not mention", "or")):
            if words := [phrase.rest for phrase in phrases if phrase.verb == verb]:
                merged = _Phrase(verb, listing(words, len(words), last))
                phrases = list(dict.fromkeys(merged if phrase.verb == verb else phrase for phrase in phrases))
        return listing(list(map(str, phrases)), len(phrases))

    def denied(self, goals: Iterable[Goal]) -> str:
        """What is true of an item that fails one of a clause's `conditions`."""
        match tuple(goals):
            case (*slots, Not(inner)) if all(isinstance(each, Literal) and facts.slot_of(each) for each in slots):
                return self.of([*slots, *inner])
            case others:
                return self.of([Not(others)])

    def words(self, goals: Iterable[Goal]) -> tuple[str, ...]:
        """The words and names that the goals require, as the item writes them."""
        slots: dict[Argument, str | None] = {}
        found = []
        for literal in (goal for goal in goals if isinstance(goal, Literal)):
            if slot := facts.slot_of(literal):
                slots[literal.args[1]] = slot
            elif (term := facts.term_of(literal)) is not None:
                found.append(next(iter(self._spellings(term, slots.get(literal.args[0])).values())))
        return tuple(dict.fromkeys(found))

    def _phrases(self, goals: list[Goal], outer: dict[Argument, str]) -> Iterator[_Phrase]:
        """`outer` names what each variable so far stands for: a slot, a word in its slot, or a word's count."""
        names = dict(outer)
        while goals:
            goal = goals.pop(0)
            if isinstance(goal, Not):
                yield from _negation(list(self._phrases(list(goal.literals), names)))
                continue
            assert isinstance(goal, Literal)
            first, last = goal.args[0], goal.args[-1]
            if slot := facts.slot_of(goal):
                names[last] = slot
            elif (term := facts.term_of(goal)) is not None and len(goal.args) == 1:
                yield self._anywhere(term)
            elif term is not None:
                slot = names[first]
                word = self._spellings(term, slot)[slot]
                names[last] = f"“{word}” in its {slot}"
                counts = [each for each in goals if _counts(each, last)][:1]
                goals = [each for each in goals if each not in counts]
                if self._catalog.slots[slot] != "text" and not counts:
                    yield self._named(slot, word)
                else:
                    yield _Phrase(
                        "has", " ".join([names[last], *(_times(each.args[1]) for each in literals_in(*counts))])
                    )
            elif goal.is_comparison:
                yield _Phrase("has", f"{names.get(first, first)} {_COMPARED[goal.predicate]} {names.get(last, last)}")
            elif not isinstance(last, Var):
                yield _Phrase("has", f"{names[first]} {_times(last)}")
            elif last in names and last != Var("_"):
                yield _Phrase("has", f"a count of {names[first]} equal to {names[last]}")
            else:
                names[last] = f"a count of {names[first]}"

    def _spellings(self, term: str, slot: str | None = None) -> dict[str, str]:
        """By slot: the one asked for, or else those that hold the term."""
        vocabulary = self._catalog.vocabulary
        everywhere = facts.columns_of(self._catalog, term)
        columns = [column for column in everywhere if slot in (None, vocabulary.slot(column))]
        if self._item and (held := [column for column in columns if column in self._held]):
            return {vocabulary.slot(column): vocabulary.written(self._item, column) for column in held}
        commonest = sorted(columns or everywhere, key=lambda column: -self._catalog.index.frequency[column])
        return {slot or vocabulary.slot(column): vocabulary.labels[column] for column in commonest}

    def _anywhere(self, term: str) -> _Phrase:
        phrases: dict[str, _Phrase] = {}
        for slot, word in self._spellings(term).items():
            if self._catalog.slots[slot] == "text":
                phrases.setdefault("", _Phrase("mentions", f"“{word}”"))
            else:
                phrases[slot] = self._named(slot, word)
        if len(phrases) == 1:
            return next(iter(phrases.values()))
        places = listing([slot or "text" for slot in sorted(phrases)], len(phrases), "or")
        return _Phrase("has", f"“{next(iter(self._spellings(term).values()))}” in its {places}")

    @staticmethod
    def _named(slot: str, name: str) -> _Phrase:
        if slot in _BY_SLOT:
            return _Phrase("is", _BY_SLOT[slot].format(name))
        return _Phrase("has", f"“{name}” among its {slot}")


def _counts(goal: Goal, word: Argument) -> bool:
    """Whether the goal says outright how often the word occurs."""
    if not isinstance(goal, Literal) or goal.predicate != facts.OCC:
        return False
    return goal.args[0] == word and not isinstance(goal.args[1], Var)


def _negation(phrases: list[_Phrase]) -> Iterator[_Phrase]:
    match phrases:
        case [_Phrase(verb, rest)] if verb in _NEGATED:
            yield _Phrase(_NEGATED[verb], rest)
        case []:  # the negation of what is always true
            yield _Phrase("is", "impossible")
        case _:
            yield _Phrase("is not", f"one that ({' and '.join(map(str, phrases))})")


def _times(count: Argument) -> str:
    low, high = (max(1, count.low), count.high) if isinstance(count, Interval) else (count, count)

    def spelled(number: Argument) -> str:
        return "once" if number == 1 else "twice" if number == 2 else f"{number} times"

    if low == high:
        return f"exactly {spelled(low)}"
    if high == math.inf:
        return f"at least {spelled(low)}"
    return "once or twice" if (low, high) == (1, 2) else f"{low} to {high} times"
