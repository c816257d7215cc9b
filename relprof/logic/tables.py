"""A folder of CSV tables as a task: each row is an object, each cell a fact about it, and one column the label."""

from __future__ import annotations

import csv
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from statistics import median_high

from relprof.errors import InputError, suggest
from relprof.formats.cells import BadCell, clean, is_missing, parse_id, parse_number
from relprof.formats.columns import key
from relprof.formats.delimited import SEPARATORS
from relprof.formats.sources import open_table
from relprof.formats.text import TextFile
from relprof.logic.examples import Example
from relprof.logic.terms import Argument, Literal

_TARGETS = ("target", "label", "class")
_THOUSANDS = re.compile(r"-?[1-9]\d{0,2}(\.\d{3})+")
_SPACED = re.compile(r"(?<=\d)\s(?=\d{3}\b)")
_TRUTH = dict.fromkeys(("1", "true", "yes", "y", "t", "pos", "positive", "+"), True)
_TRUTH |= dict.fromkeys(("0", "-1", "false", "no", "n", "f", "neg", "negative", "-"), False)


@dataclass
class _Table:
    path: Path
    lines: list[int]
    columns: dict[str, list[str]]  # a missing cell is ""

    @classmethod
    def read(cls, path: Path, known: set[str]) -> _Table:
        separator, header = _sniffed(path)
        table = open_table(path, known | header, lambda header: True, None, None)
        names = [_name(cell) for cell in table.header]
        for name in (name for name, count in Counter(names).items() if name and count > 1):
            raise InputError(f"{path} has two columns called {name}. Rename one.")
        read = cls(path, [], {name: [] for name in names if name})
        for line, cells in table.read(set(range(len(names)))):
            if isinstance(cells, BadCell):
                raise InputError(f"{path}, line {line}: {cells}.")
            read.lines.append(line)
            for name, cell in zip(names, map(clean, cells), strict=False):
                if name:
                    read.columns[name].append("" if is_missing(cell) and cell not in _TRUTH else cell)
        if not read.lines or not read.columns:
            raise InputError(f"{path} has no rows below its header.")
        for name, column in read.columns.items() if separator == ";" else ():
            if (dotted := [cell for cell in column if "." in cell]) and all(map(_THOUSANDS.fullmatch, dotted)):
                where = f"{path}, line {read.lines[column.index(dotted[0])]}"
                raise InputError(f"{where}: is {name} {dotted[0]} in thousands? Remove the point, or write a comma.")
        return read

    @property
    def name(self) -> str:
        return _name(self.path.stem) or "table"

    def names_it(self, column: str) -> bool:
        """Whether `column` is called as one that holds this table's ids: customer or customer_id, for customers."""
        stem = column.removesuffix("id").rstrip("_")
        return self.name in (stem, f"{stem}s", f"{stem}es", f"{stem[:-1]}ies")

    @property
    def key(self) -> str | None:
        """The column that identifies a row: one called so, or a first one of different words."""
        for place, (name, cells) in enumerate(self.columns.items()):
            distinct = all(cells) and len(set(cells)) == len(cells)
            if name == "id" or self.names_it(name):
                if not distinct and place == 0 and name == "id":
                    line = next(n for at, n in enumerate(self.lines) if not cells[at] or cells[at] in cells[:at])
                    raise InputError(f"{self.path}, line {line}: the id is missing, or is that of an earlier row.")
                if distinct:
                    return name
        name, cells = next(iter(self.columns.items()))
        is_words = _numbers(cells) is None or name.endswith("id")
        return name if is_words and all(cells) and len(set(cells)) == len(cells) else None


@dataclass(frozen=True)
class Tables:
    facts: list[Literal]
    examples: list[Example]
    modes: dict[str, list[str]]


def read_tables(files: Sequence[Path], target: str | None) -> Tables:
    """`target` is `column`, `table.column`, or either with `=value` for the positive rows."""
    wanted, _, value = (target or "").partition("=")
    known = {"id", *_TARGETS, *map(key, wanted.split("."))} - {""}
    tables = [_Table.read(file, known) for file in files]
    labelled, label = _target(tables, wanted)
    labels = labelled.columns.pop(label)
    if not labelled.columns:
        raise InputError(f"{labelled.path} has only the column {label}, so nothing describes its rows.")
    keys = {table.name: table.key for table in tables}
    if len(keys) < len(tables):
        raise InputError(f"Two tables in {files[0].parent} have the same name. Rename one.")
    links = {(table.name, name): _linked(table, name, tables, keys) for table in tables for name in table.columns}
    uses = Counter(name for table in tables for name in table.columns if name != keys[table.name])
    uses.update([label, *keys])
    result = Tables([], [], {})
    for table in tables:
        columns = {name: _values(table, name, links[table.name, name]) for name in table.columns}
        own = keys[table.name]
        only_links = all(links[table.name, name] not in (None, table.name) for name in columns)
        if only_links or (own is None and len(columns) == 2 and table is not labelled):
            rows = list(zip(*(cells for _, cells in columns.values()), strict=True))
            if table is not labelled:
                _add(result, table.name, [kind for kind, _ in columns.values()], rows)
        else:
            ids = columns.pop(own)[1] if own else [f"{table.name}_{n}" for n in range(1, len(table.lines) + 1)]
            rows = [(each,) for each in ids]
            for name, (kind, cells) in columns.items():
                predicate = name if uses[name] == 1 else f"{table.name}_{name}"
                _add(result, predicate, ["object", kind], list(zip(ids, cells, strict=True)))
        if table is labelled:
            result.examples.extend(_examples(table, label, value.strip(), labels, rows))
    return result


def _sniffed(path: Path) -> tuple[str, set[str]]:
    """The separator, and the columns' names, which can be any: they are in the first row that is about full."""
    lines = [line[:100_000] for line in TextFile(path, None).head.replace("\0", "").splitlines()[:30] if line.strip()]
    readings = {each: [next(csv.reader([line], delimiter=each)) for line in lines] or [[]] for each in SEPARATORS}
    widths = {each: median_high(map(len, rows)) for each, rows in readings.items()}
    separator = max(widths, key=widths.__getitem__)
    least = min(widths[separator], max(2, widths[separator] - 1))
    header = next((row for row in readings[separator] if sum(map(bool, row)) >= least), [])
    return separator, {name for name in map(key, header) if name[:1].isalpha()}


def _name(text: str) -> str:
    return re.sub(r"\W+", "_", clean(text).casefold()).strip("_")


def _target(tables: list[_Table], wanted: str) -> tuple[_Table, str]:
    places = {f"{table.name}.{name}": (table, name) for table in tables for name in table.columns}
    spelled = (_name(wanted), ".".join(map(_name, wanted.split(".", 1)))) if wanted else _TARGETS
    found = [place for place, (_, name) in places.items() if place in spelled or name in spelled]
    if len(found) == 1:
        return places[found[0]]
    if found:
        raise InputError(f"The target could be {' or '.join(found)}. Name one with --target.")
    problem = f"No table has a column {wanted!r}.{suggest(wanted, [name for _, name in places.values()])}"
    listed = ", ".join(list(places)[:30])
    raise InputError(f"{problem if wanted else 'Name the column to learn with --target.'} The columns are {listed}.")


def _linked(table: _Table, name: str, tables: list[_Table], keys: dict[str, str | None]) -> str | None:
    """The table whose rows this column refers to. Numbers overlap by chance, so for them the names must agree."""
    cells = set(filter(None, table.columns[name]))
    keyed = [(other, own) for other in tables if (own := keys[other.name])]
    for other, _ in keyed:
        if other.names_it(name):
            return other.name
    for other, own in keyed:
        is_key = name == keys[table.name]
        if other is table and is_key:
            return other.name
        by_name = name == own != "id" or (name.endswith("_id") and other is table)
        if cells and cells <= set(other.columns[own]) and (by_name or _numbers(list(cells)) is None):
            return other.name
    return None


def _numbers(cells: list[str]) -> list[Argument | None] | None:
    try:
        return [parse_number(_SPACED.sub("", cell)) for cell in cells]
    except BadCell:
        return None


def _values(table: _Table, name: str, link: str | None) -> tuple[str, list[Argument | None]]:
    """The kind of a column, and its cells. A numeric id gets its table's name, as customer 7 is not order 7."""
    cells = table.columns[name]
    if link:
        ids = [parse_id(cell) if cell else "" for cell in cells]
        return "object", [f"{link}_{each}" if each.isdecimal() else each or None for each in ids]
    if (numbers := _numbers(cells)) is not None:
        return "number", numbers
    odd = [(line, cell) for line, cell in zip(table.lines, cells, strict=True) if _numbers([cell]) is None]
    if len(odd) * 5 <= sum(map(bool, cells)) and len(set(cells)) > 12:
        raise InputError(f"{table.path}, line {odd[0][0]}: {name} holds numbers, but {odd[0][1]!r} is none.")
    return "constant", [cell or None for cell in cells]


def _add(result: Tables, predicate: str, kinds: list[str], rows: Sequence[tuple[Argument | None, ...]]) -> None:
    if facts := [Literal(predicate, row) for row in dict.fromkeys(rows) if None not in row]:  # type: ignore[arg-type]
        result.facts.extend(facts)
        result.modes[predicate] = kinds


def _examples(
    table: _Table, column: str, value: str, labels: list[str], rows: Sequence[tuple[Argument | None, ...]]
) -> Iterator[Example]:
    """Yes and no make one concept, and so does a chosen value. Otherwise each value is one, against the others."""
    labels = [re.sub(r"(?<=\d)\.0+$", "", label.casefold()) for label in labels]
    values = sorted(set(filter(None, labels)))
    if value and value.casefold() not in values:
        raise InputError(f"No row of {table.path} has {value!r} as its {column}. It has {', '.join(values[:12])}.")
    if not value and set(values) <= _TRUTH.keys():
        concepts = {column: {each for each in values if _TRUTH[each]}}
    elif not value and len(values) > 12:
        raise InputError(f"{column} has {len(values):,} values. Choose the positive one: --target {column}=VALUE.")
    else:
        concepts = {f"{column}_{_name(each) or each}": {each} for each in ([value.casefold()] if value else values)}
    for concept, positive in concepts.items():
        for row, label in zip(rows, labels, strict=True):
            if label and None not in row:
                yield Example(Literal(concept, row), label in positive)  # type: ignore[arg-type]
