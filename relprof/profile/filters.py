"""Conditions on items' fields, such as `price < 100` or `tag = sea`, by which a list is narrowed."""

import operator
import re
from collections import defaultdict
from collections.abc import Callable, Iterable
from contextlib import suppress
from typing import Any, NamedTuple

import numpy as np

from relprof.data.catalog import Catalog
from relprof.data.index import Flags
from relprof.data.items import Item
from relprof.errors import InputError, quoted, suggest
from relprof.formats.cells import BadCell, parse_number, parse_yes_or_no, to_cell
from relprof.formats.columns import ITEM_COLUMNS
from relprof.formats.fields import NUMERIC, field_name
from relprof.learners.edits import veto

Test = Callable[[Item], bool]
Where = str | Test | Iterable[str | Test] | None

_CONDITION = re.compile(r"\s*(not\s+)?([^<>=!:]+)(?:(<=|=<|>=|!=|==|[<>=:])(.*))?", re.DOTALL)
_COMPARISONS = {"=": operator.eq, "<": operator.lt, "<=": operator.le, ">": operator.gt, ">=": operator.ge}
_SPELLINGS = {"==": "=", ":": "=", "!=": "=", "=<": "<="}
_USUAL = {alias: ours for ours in ("title", "authors", "annotation", "tags", "id") for alias in ITEM_COLUMNS[ours]}


class Condition(NamedTuple):
    field: str
    comparison: str
    value: str
    is_negated: bool

    @classmethod
    def parse(cls, text: str, catalog: Catalog) -> "Condition":
        """A field alone asks for a yes."""
        if not (found := _CONDITION.fullmatch(text)) or not (value := (found[4] if found[3] else "yes").strip()):
            raise InputError(f"Cannot filter by {quoted(text)}. Write NAME=VALUE, or compare, as in price<100.")
        if len(value) > 1 and value[0] == value[-1] in "'\"":
            value = value[1:-1]
        field, sign = _field(catalog, found[2].strip()), found[3] or "="
        return cls(field, _SPELLINGS.get(sign, sign), value, bool(found[1]) != (sign == "!="))

    def rows(self, catalog: Catalog) -> Flags | None:
        """Where it holds before any negation, if the index can tell without reading the items."""
        kind = "text" if self.field == "word" else catalog.slots.get(self.field)
        if kind in NUMERIC:
            return _COMPARISONS[self.comparison](catalog.numbers(self.field), self._parsed(NUMERIC[kind]))
        if kind is None or self.comparison != "=":
            return None
        found = np.zeros(len(catalog), bool)
        for column in self._columns(catalog, kind):
            found[catalog.index.holders(column)] = True
        return found

    def holds(self, item: Item) -> bool:
        """Before any negation. Numbers are compared as numbers, and all else as text, which suits ISO dates."""
        given = item.id if self.field == "id" else item.fields.get(self.field)
        return any(map(self._fits, given if isinstance(given, list | tuple) else [given]))

    def _fits(self, given: Any) -> bool:
        compare = _COMPARISONS[self.comparison]
        if given is None or given == "":
            return False
        if isinstance(given, int | float):
            return compare(given, self._parsed(parse_yes_or_no if isinstance(given, bool) else parse_number))
        with suppress(BadCell):
            if self.comparison != "=" and (bound := parse_number(self.value)) is not None:
                return (number := _number_in(to_cell(given))) is not None and compare(number, bound)
        return compare(to_cell(given).casefold(), self.value.casefold())

    def _parsed(self, parse: Callable[[str], Any]) -> Any:
        try:
            if (value := parse(self.value)) is None:
                raise BadCell(f"{quoted(self.value)} stands for no value")
        except BadCell as cause:
            raise InputError(f"Cannot filter by {self.field}: {cause}.") from None
        return value

    def _columns(self, catalog: Catalog, kind: str) -> list[int]:
        """Those that a veto would rule out."""
        try:
            columns = veto(catalog, "word" if kind == "text" else self.field, self.value).columns(catalog)
        except InputError:
            raise InputError(
                f"Cannot filter by {self.field}={self.value!r}. Give one word, and no stop word."
            ) from None
        return [column for column in columns if self.field in ("word", catalog.vocabulary.slot(column))]


def narrowed(catalog: Catalog, where: Where) -> tuple[Flags, Test | None]:
    """The rows that the index lets through, and a test of the items for the rest.

    Several `=` on one field are alternatives. All other conditions must hold together.
    """
    given = list(where) if isinstance(where, Iterable) and not isinstance(where, str) else [where] * (where is not None)
    allowed, tests = np.ones(len(catalog), bool), list[Test]()
    groups = defaultdict[object, list[Condition]](list)
    for each in given:
        if callable(each):
            tests.append(each)
        elif isinstance(each, str):
            condition = Condition.parse(each, catalog)
            is_choice = condition.comparison == "=" and not condition.is_negated
            groups[condition.field if is_choice else condition].append(condition)
        else:
            raise InputError(f"A filter is text such as 'price < 100', or a function of an item, not {quoted(each)}.")
    for group in groups.values():
        if indexed := [rows for condition in group if (rows := condition.rows(catalog)) is not None]:
            allowed &= np.logical_or.reduce(indexed) != group[0].is_negated
        else:
            tests.append(_any_of(group))
    return allowed, (lambda item: all(test(item) for test in tests)) if tests else None


def _any_of(group: list[Condition]) -> Test:
    return lambda item: any(condition.holds(item) for condition in group) != group[0].is_negated


def _number_in(text: str) -> float | None:
    """The number in a text such as `12`, or the year of an ISO date."""
    with suppress(BadCell):
        return parse_number(text[:4] if re.match(r"\d{4}-\d\d", text) else text)
    return None


def _field(catalog: Catalog, typed: str) -> str:
    """A slot or a kept field, which also goes by its singular and by its column's name."""
    name, known = field_name(typed), {"word", "year", "id", *catalog.slots}
    own = typed, name, f"{name}s"
    if found := next((each for each in own if each in known), None):
        return found
    for item, is_public in zip(catalog, catalog.public, strict=False):
        if is_public:
            known.update(item.fields)
            if found := next((each for each in own if each in known), None):
                return found
    if _USUAL.get(name) in known:
        return _USUAL[name]
    fields = sorted(known - catalog.slots.keys() | catalog.shown_slots.keys())
    raise InputError(
        f"Cannot filter by {quoted(typed)}: no item has that field.{suggest(name, fields)} "
        f"Write NAME=VALUE, with one of {', '.join(fields[:50])}."
    )
