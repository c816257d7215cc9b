"""A catalogue's background knowledge: the user's Prolog facts and rules, and the relations that follow from them."""

from collections import defaultdict
from collections.abc import Callable, Container, Mapping
from os import PathLike
from pathlib import Path
from typing import Any, NamedTuple, TypeAlias

from relprof.data.text import name_key
from relprof.errors import InputError, suggest
from relprof.formats.cells import BadCell, clean, parse_number
from relprof.formats.sources import open_table
from relprof.logic import engine
from relprof.logic.source import Source
from relprof.logic.terms import Literal, Wire, compound, quote

Text: TypeAlias = str | PathLike[str]
Row: TypeAlias = list[Any]
# What the catalogue offers to rules: by predicate, how to list its facts.
Offered: TypeAlias = Mapping[tuple[str, int], Callable[[], list[Row]]]

ENGLISH = "english"
_INFERENCES, _INFERENCES_A_FACT = 3_000_000, 1_000  # for one predicate's answers


class Derived(NamedTuple):
    rows: dict[tuple[str, int], list[Row]]  # by name and arity
    english: dict[str, str]  # by name
    spellings: dict[str, str]  # of names, by key
    uses_items: bool = False


class Knowledge(NamedTuple):
    """Background knowledge, and what was last worked out from it."""

    text: str
    derived: Derived
    basis: tuple[str, int, int] | None = None  # of `derived`: the text, and the catalogue's size and corrections


def derive(source: Source, offered: Offered, ids: Container[str]) -> Derived:
    """Run the program in a sandbox. Raises InputError, with the line, if it is unsafe, endless or plainly mistaken."""
    with source.naming_errors():
        names, integers, defined, called = engine.ask("bridge/knowledge", compound("survey", source.text))
    for name, arity, line in (each for each in defined if tuple(each[:2]) in offered):
        raise InputError(f"{source.name}, line {line}: {name}/{arity} belongs to the catalogue. Choose another name.")
    for name, arity, line in (each for each in called if tuple(each[:2]) not in offered):
        if not engine.ask("io/reserved", compound("reserved", name)):
            known = [each[0] for each in (*offered, *defined)]
            hint = suggest(name, known) or f" Rules may use {', '.join(f'{n}/{a}' for n, a in offered)}."
            raise InputError(f"{source.name}, line {line}: nothing defines {name}/{arity}.{hint}")
    given = [(name, arity, offered[name, arity]()) for name, arity, _ in called if (name, arity) in offered]
    keys = {name: key for name in names if name not in ids and name != (key := name_key(name)) and key[:1].isalnum()}
    firsts = defaultdict(list)
    for name, first in integers:
        firsts[name].append(str(first) in ids)
    by_id = [name for name, are_ids in firsts.items() if sum(are_ids) > 0.9 * len(are_ids)]
    size = source.text.count("(") + sum(len(rows) for *_, rows in given)
    renamings = [Wire(f"{quote(name)}-{quote(key)}") for name, key in keys.items()]
    facts = [compound("given", *each) for each in given]

    def solve(by_id: list[str]) -> dict[tuple[str, int], list[Row]]:
        with source.naming_errors():
            request = compound("solve", source.text, renamings, by_id, facts, _INFERENCES + _INFERENCES_A_FACT * size)
            return {(name, arity): found for name, arity, found in engine.ask("bridge/knowledge", request)}

    try:
        rows = solve(by_id)
    except InputError:
        if by_id == (plainly := [name for name in by_id if len(firsts[name]) > 2]):
            raise
        rows = solve(plainly)  # `limit(100)` is a number after all, though an item has that id
    english = {name: str(text) for name, text in rows.pop((ENGLISH, 2), ())}
    for name in english.keys() - {name for name, _ in rows}:
        raise InputError(f"{source.name} has English for {name}, which is no relation of one or two arguments.")
    return Derived(rows, english, {key: name for name, key in keys.items()}, bool(given or by_id or keys))


def read(given: Text) -> Source:
    if not isinstance(given, str | PathLike):
        raise InputError(f"Background knowledge is Prolog text or a pathlib.Path, not a {type(given).__name__}.")
    if isinstance(given, str) and given.endswith(".pl") and "(" not in given:
        raise InputError(f"{given!r} looks like a file's name. Pass pathlib.Path({given!r}).")
    try:
        return Source.read(given) if isinstance(given, PathLike) else Source(Source.of(given).text, "The background")
    except OSError as error:
        raise InputError(f"Cannot read {given}: {error.strerror}.") from None


def from_table(source: Any, name: str | None = None) -> str:
    """A table as Prolog facts, for a catalogue's background knowledge.

    Args:
        source: A file, a DataFrame or a list of dicts, with one or two named columns.
        name: The predicate. By default it is the file's name.

    Example:
        >>> from relprof.data.background import from_table
        >>> print(from_table([{"kind": "tents", "parent": "outdoor"}], "isa"))
        isa(tents, outdoor).
    """
    table = open_table(source, set(), lambda header: 0 < len(header) <= 2, None, None)
    columns = [place for place, title in enumerate(table.header) if title.strip()]
    if name is None and not isinstance(source, str | PathLike):
        raise InputError("Give the relation a name, as in from_table(frame, 'fits').")
    if not 0 < len(columns) <= 2:
        raise InputError(f"A relation has one or two columns, and {table.name} has {len(columns)}.")
    rows = []
    for line, cells in table.read(set(columns)):
        if isinstance(cells, BadCell):
            raise InputError(f"{table.name}, {table.unit} {line}: {cells}.")
        rows.append([clean(cells[place]) for place in columns])
    rows = [row for row in rows if all(row)]
    holds_ids = name_key(table.header[columns[-1]]).rpartition("_")[2] in ("id", "sku", "isbn")
    numbers = [] if holds_ids or len(columns) == 1 else _numbers([row[1] for row in rows])
    predicate = name_key(name or Path(source).name.partition(".")[0])
    facts = [(row[0], numbers[n]) if numbers else tuple(row) for n, row in enumerate(rows)]
    return "".join(f"{Literal(predicate, fact)}.\n" for fact in facts)


def _numbers(cells: list[str]) -> list[float]:
    """Empty unless every cell holds a number."""
    try:
        numbers = [parse_number(cell) for cell in cells]
    except BadCell:
        return []
    return [number for number in numbers if number is not None] if None not in numbers else []
