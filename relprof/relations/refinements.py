"""The conditions that a learned clause may be made of, and which items meet each.

Prolog's specializing step gives their forms, such as `tag(B, T), T = ...`. Here every name or bound is put in.
"""

from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass, replace
from functools import partial
from itertools import pairwise
from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array

from relprof.data.index import Floats, Rows
from relprof.data.sparse import locate
from relprof.data.stats import WORDS
from relprof.logic import engine
from relprof.logic.terms import Argument, Goal, Literal, Var, compound, from_wire, variables_in
from relprof.relations import evaluator
from relprof.relations.facts import Facts
from relprof.relations.goals import Goals, lookups
from relprof.relations.language import ITEM, Language, Relation
from relprof.relations.model_example import model_example
from relprof.relations.query import Query, query_of

FEWEST_HOLDERS = 3  # in the catalogue, of a name that a clause may mention
_LENGTH = 3  # literals in a condition
_TABULATED = 20_000  # items, up to which all readers share one table of the conditions that each meets


class Form(NamedTuple):
    """Goals about the item, with a variable left to be named or bounded, if any."""

    goals: Goals
    hole: Var | None = None
    relation: Relation | None = None  # that gives the hole its values

    @property
    def is_numeric(self) -> bool:
        return self.relation is not None and self.relation.kinds[-1] == "number"

    def is_personal(self, language: Language) -> bool:
        return query_of(language, ITEM, self.goals).is_personal

    def is_word(self, language: Language) -> bool:
        return len(self.goals) == 1 and self.relation is not None and self.relation is language.find("has", WORDS)


class Condition(NamedTuple):
    form: Form
    operator: str = ""  # "=" for a name, and "<" or ">=" for a number
    value: float = 0  # a symbol or a bound

    def goals(self, language: Language) -> Goals:
        goals, hole, _ = self.form
        if hole is None:
            return goals
        if self.operator != "=":
            return (*goals, Literal(self.operator, (hole, int(self.value) if self.value % 1 == 0 else self.value)))
        term = language.stats.term(int(self.value))
        if self.form.is_word(language):
            return (Literal(language.word(term), (ITEM,)),)
        return tuple(goal.substitute({hole: term}) for goal in goals)


@dataclass(frozen=True, eq=False)
class Conditions:
    """A table with a row for each item and a column for each condition: a form and a key within it."""

    language: Language
    forms: Sequence[Form]
    bounds: Sequence[Floats]  # by form. The key of a bound is twice its position, plus 1 for `>=`.
    rivals: Rows  # by form, how many conditions were in the running
    whole: csr_array  # with the columns of discarded conditions too, since cutting them out is slow
    places: Rows  # by column, where it is in `whole`
    form_numbers: Rows
    keys: Rows

    @classmethod
    def of(cls, facts: Facts, forms: Sequence[Form], rows: Rows, cuts: int) -> "Conditions":
        """Those that enough of these items meet, and not all."""
        language = Language.of(facts.catalog, facts.history.scale)
        if facts.size <= _TABULATED and not any(form.is_personal(language) for form in forms):
            everything = partial(_tabulated, facts, forms, np.arange(facts.size), cuts)
            found = facts.stats.remembered((language, cuts, *forms), everything)
            found = replace(found, whole=found.whole[rows])
        else:
            found = _tabulated(facts, forms, rows, cuts)
        counts = np.bincount(found.whole.indices, minlength=len(found.keys))
        found = found.only(((counts >= FEWEST_HOLDERS) & (counts < len(rows))).nonzero()[0])
        return replace(found, rivals=np.bincount(found.form_numbers, minlength=len(forms)))

    def only(self, columns: Rows) -> "Conditions":
        return replace(self, **{name: getattr(self, name)[columns] for name in ("places", "form_numbers", "keys")})

    @property
    def table(self) -> csr_array:
        return self.whole[:, self.places]

    def sums(self, moments: Floats) -> Floats:
        """`moments @ table`."""
        return (moments @ self.whole)[:, self.places]

    def __getitem__(self, column: int) -> Condition:
        form, key = self.forms[number := self.form_numbers[column]], int(self.keys[column])
        if form.is_numeric:
            return Condition(form, ("<", ">=")[key % 2], float(self.bounds[number][key // 2]))
        return Condition(form, "=", key) if form.hole else Condition(form)

    def columns(self, conditions: Iterable[Condition]) -> list[int]:
        found = []
        for form, operator, value in conditions:
            number = self.forms.index(form)
            key = 2 * self.bounds[number].searchsorted(value) + (operator == ">=") if form.is_numeric else value
            found += np.flatnonzero((self.form_numbers == number) & (self.keys == key)).tolist()
        return found

    def digits(self) -> Rows:
        """By column, the significant digits of its bound after the first."""
        found = np.zeros(len(self.keys), np.intp)
        for number, bounds in enumerate(self.bounds):
            if len(bounds):
                digits = np.array([len(f"{each:e}".partition("e")[0].strip("-0.").replace(".", "")) for each in bounds])
                found[self.form_numbers == number] = (digits[self.keys[self.form_numbers == number] // 2] - 1).clip(0)
        return found

    def opposites(self, column: int) -> Rows:
        """The column of the opposite bound, if this one is a bound."""
        is_bound = self[column].form.is_numeric & (self.form_numbers == self.form_numbers[column])
        return np.flatnonzero(is_bound & (self.keys == self.keys[column] ^ 1))

    def synonyms(self, column: int) -> Rows:
        """The columns that say much the same as this one, itself included."""
        form = self.forms[number := self.form_numbers[column]]
        if form.is_numeric or not form.relation or form.relation.slot is None or len(form.goals) > 1:
            return np.array([column])
        start, stop = self.form_numbers.searchsorted([number, number + 1])
        symbols = self.language.stats.synonyms(form.relation.slot, int(self.keys[column]))
        places, is_here = locate(self.keys[start:stop], symbols)
        return start + places[is_here]


def _tabulated(facts: Facts, forms: Sequence[Form], rows: Rows, cuts: int) -> Conditions:
    """Every condition that one of these items meets."""
    language, bounds = Language.of(facts.catalog, facts.history.scale), [_bounds(facts, form, cuts) for form in forms]
    owners, columns, keys, sizes = [rows[:0]], [rows[:0]], [rows[:0]], list[int]()
    for form, ends in zip(forms, bounds, strict=True):
        items, found = _met(facts, form, ends, rows)
        is_met = np.bincount(found, minlength=1) > 0
        owners.append(items)
        columns.append(sum(sizes) + is_met.cumsum()[found] - 1)
        keys.append(is_met.nonzero()[0])
        sizes.append(len(keys[-1]))
    entries = np.concatenate(owners).astype(np.int32), np.concatenate(columns).astype(np.int32)
    table = csr_array((np.ones(len(entries[0]), bool), entries), shape=(len(rows), sum(sizes)))
    rivals = np.array(sizes, np.intp)
    places, form_numbers = np.arange(sum(sizes)), np.arange(len(forms)).repeat(rivals)
    return Conditions(language, forms, bounds, rivals, table, places, form_numbers, np.concatenate(keys))


def _met(facts: Facts, form: Form, bounds: Floats, rows: Rows) -> tuple[Rows, Rows]:
    """Pairs of an item's position and the key of a condition that it meets."""
    if form.hole is None or form.relation is None:
        items = np.flatnonzero(evaluator.holds(facts, _query(facts, form), rows))
        return items, items * 0
    items, values = _values(facts, form, rows)
    if form.is_numeric:
        return items.repeat(len(bounds)), (2 * np.arange(len(bounds)) + (values[:, None] >= bounds)).ravel()
    stats, slot, symbols = facts.stats, form.relation.slot, values.astype(np.intp)
    if slot is None:
        return items, symbols
    kept = stats.topics(slot)[symbols] & (stats.frequency(slot)[symbols] >= FEWEST_HOLDERS)
    return items[kept], symbols[kept]


def _values(facts: Facts, form: Form, rows: Rows) -> tuple[Rows, Floats]:
    assert form.hole
    found = evaluator.proofs(facts, _query(facts, form), rows)
    return found.origins, found.columns.get(form.hole, found.degrees)


def _query(facts: Facts, form: Form) -> Query:
    return query_of(Language.of(facts.catalog, facts.history.scale), ITEM, form.goals)


def _bounds(facts: Facts, form: Form, cuts: int) -> Floats:
    """Round numbers that part the catalogue into groups of about one size."""

    def find() -> Floats:
        values = _values(facts, form, facts.stats.sample)[1]
        ends = np.quantile(values, np.linspace(0, 1, cuts + 1), method="lower") if len(values) else values
        return np.array([roundest(low, high) for low, high in pairwise(np.unique(ends).tolist())])

    return facts.stats.remembered((form.goals, cuts), find) if form.is_numeric else np.zeros(0)


def roundest(low: float, high: float) -> float:
    """The number with the fewest digits that is above `low` and at most `high`."""
    top = int(np.log10(max(abs(low), abs(high)))) + 1
    steps = (factor * 10.0**power for power in range(top, top - 17, -1) for factor in (1, 0.5))
    return next(
        (found for step in steps if low < (found := float(f"{(high / step + 1e-9) // 1 * step:.15g}")) <= high), high
    )


def forms(facts: Facts, without: Collection[str] = ()) -> list[Form]:
    """Less those that use a relation named in `without`."""
    language = Language.of(facts.catalog, facts.history.scale)
    found = language.stats.remembered(("forms", language), partial(_forms, language, facts))
    return [form for form in found if not any(literal.predicate in without for literal in lookups(form.goals))]


def _forms(language: Language, facts: Facts) -> list[Form]:
    request = compound("extensions", "item", model_example(language, facts), _LENGTH)
    found: dict[Goals, Form] = {}
    for extension in from_wire(engine.ask("bridge/refinements", request)):
        *goals, last = extension
        hole = last["bound"][0] if isinstance(last, dict) else last.args[0] if last.is_comparison else None
        goals = goals if hole else extension
        if all(not goal.is_comparison for goal in goals) and _is_telling(language, goals, hole):
            names = _names(language, goals)
            relation = next((language[goal] for goal in goals if hole in goal.args), None)
            form = Form(tuple(goal.substitute(names) for goal in goals), hole and names[hole], relation)
            found[(*form.goals, Literal("hole", (form.hole or "",)))] = form
    return list(found.values())


def _is_telling(language: Language, goals: Sequence[Literal], hole: Var | None) -> bool:
    """A chain must end in something: a name, a bound or a property. An item's own rating must not be its evidence."""
    variables = variables_in(*goals)
    ends = [variable for variable in variables[1:] if sum(variable in goal.args for goal in goals) == 1]
    last = language[goals[-1]]
    is_circular = len(goals) == 2 and last.kinds == ("name",) and last.is_personal
    return ends == [hole] * bool(hole) and len(goals) == len(variables) - bool(hole) and not is_circular


def _names(language: Language, goals: Sequence[Literal]) -> dict[Var, Var]:
    """B for the item, R for a rated one, and otherwise the initial of what a variable stands for."""
    names: dict[Argument, Var] = {Var("A"): ITEM}
    for goal in goals:
        for arg, kind in zip(goal.args, language[goal].kinds, strict=True):
            noun = goal.predicate if language[goal].is_given else language[goal].noun
            letter = "R" if kind in ("item", "rated") else noun[:1].upper()
            names.setdefault(arg, fresh(letter if letter.isascii() and letter.isalpha() else "X", names.values()))
    return {old: new for old, new in names.items() if isinstance(old, Var)}


def conjoined(language: Language, body: Sequence[Goal], goals: Goals, taken: Collection[Var] = ()) -> Goals:
    """A condition with variables apart from the body's. But a slot that holds one value is looked up only once."""
    names, first = {ITEM: ITEM} | {variable: variable for variable in taken}, goals[0]
    if isinstance(first, Literal) and isinstance(first.args[-1], Var) and _has_one_value(language, first):
        for twin in (each for each in lookups(body) if each.predicate == first.predicate and each.args[0] == ITEM):
            if isinstance(twin.args[-1], Var) and len(goals) > 1:
                names[first.args[-1]], goals = twin.args[-1], goals[1:]
                break
    for variable in variables_in(*goals):
        names.setdefault(variable, fresh(variable.name, [*variables_in(*body), *names.values()]))
    return tuple(goal.substitute(names) for goal in goals)


def _has_one_value(language: Language, literal: Literal) -> bool:
    slot, stats = language[literal].slot, language.stats
    if not slot or language[literal] is not language.find("has", slot):
        return False
    return stats.catalog.slots[slot] == "number" or stats.most_terms(slot) <= 1


def fresh(name: str, taken: Collection[Var]) -> Var:
    return next(Var(each) for each in (name, *(f"{name}{n}" for n in range(2, 99))) if Var(each) not in taken)
