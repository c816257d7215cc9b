"""A catalogue row as the first-order facts of Degemmis et al., section 3.1.

    slot_title(Book, Slot)      one for each of the catalogue's slots
    w_dragon(Slot, Word)        the slot holds this stem or name
    occ(Word, 2)                so many times
    w_dragon(Book)              some slot holds it

Prolog always sees the prefix `w_`, so that no word can be taken for anything else. People see it only on a clash.
"""

import re
from collections import Counter
from collections.abc import Container, Iterable
from dataclasses import replace
from functools import lru_cache

from relprof.data.catalog import Catalog
from relprof.logic import engine
from relprof.logic.examples import Description, Example
from relprof.logic.terms import ANONYMOUS, Argument, Clause, Goal, Literal, Var, compound, literals_in, quote

LIKES, DISLIKES, OCC = "likes", "dislikes", "occ"
WORD, SLOT = "w_", "slot_"

_NUMBERED = re.compile(r"[sw][0-9]+")
_OURS = frozenset({LIKES, DISLIKES, OCC, "at_least", "author", "tag"})


def describe(catalog: Catalog, row: int, only: Container[int] | None = None, *, unique: bool = False) -> Description:
    """An item's facts, or those of `only` some columns.

    With `unique`, objects are named after the item, as in '5:title:sea'. Otherwise they are numbered, s0 and w0,
    which Prolog reads much sooner.
    """
    item, terms, names = catalog.ids[row], catalog.vocabulary.terms, list(catalog.slots)
    unique = unique or bool(_NUMBERED.fullmatch(item))  # no object may share the item's own name
    book = quote(item)
    slots = [quote(f"{item}:{name}") if unique else f"s{number}" for number, name in enumerate(names)]
    columns, counts = catalog.index.row(row)
    entries = zip(columns.tolist(), catalog.index.slot_numbers[columns].tolist(), counts.tolist(), strict=True)
    places: dict[str, str] = {}
    occurrences = []
    for number, (column, slot, count) in enumerate(entries):
        if only is None or column in only:
            term = terms[column]
            word = quote(f"{item}:{names[slot]}:{term}") if unique else f"w{number}"
            predicate = WORD + term if term.isascii() and term.isalnum() else quote(WORD + term)
            places[predicate] = f"{places.get(predicate, '')},[{slots[slot]},{word}]"
            occurrences.append(f"[{word},{count}]")
    worded = [(name, slot) for name, slot in zip(names, slots, strict=True) if catalog.slots[name] != "number"]
    groups = [f"{quote(SLOT + name)}-[[{book},{slot}]]" for name, slot in worded]
    groups += [f"{predicate}-[[{book}]{rows}]" for predicate, rows in places.items()]
    groups += [f"{OCC}-[{','.join(occurrences)}]"] if occurrences else []
    return Description(f"[{','.join(groups)}]")


def example(catalog: Catalog, row: int, liked: bool) -> Example:
    return Example(Literal(LIKES, (catalog.ids[row],)), liked, describe(catalog, row))


def case(catalog: Catalog, row: int, clauses: Iterable[Clause]) -> Example:
    """An item to judge, with just the facts that these clauses mention."""
    columns = set(columns_of(catalog, *terms_in(goal for clause in clauses for goal in clause.body)))
    return Example(Literal(LIKES, (catalog.ids[row],)), description=describe(catalog, row, columns, unique=True))


def term_of(literal: Literal) -> str | None:
    """The stem or name that a literal asks for, if it does."""
    return literal.predicate.removeprefix(WORD) if literal.predicate.startswith(WORD) else None


def slot_of(literal: Literal) -> str | None:
    return literal.predicate.removeprefix(SLOT) if literal.predicate.startswith(SLOT) else None


def terms_in(goals: Iterable[Goal]) -> list[str]:
    found = (term_of(literal) for literal in literals_in(*goals))
    return list(dict.fromkeys(term for term in found if term is not None))


def columns_of(catalog: Catalog, *terms: str) -> list[int]:
    """The columns of these stems or names, in every slot."""
    found = (catalog.vocabulary.column(slot, term) for term in terms for slot in catalog.slots)
    return [column for column in found if column is not None]


@lru_cache(maxsize=10_000)
def clashes(term: str) -> bool:
    """Whether a stem, written bare, would read as one of Prolog's predicates or of ours."""
    if term in _OURS or term.startswith((SLOT, f"{OCC}_")):
        return True
    if term.startswith(WORD):  # as W. Somerset Maugham does
        return clashes(term.removeprefix(WORD))
    return engine.ask("io/reserved", compound("reserved", term))


@lru_cache(maxsize=2_000)
def shown(clause: Clause) -> Clause:
    """A clause for people: stems bare unless they clash, and variables named for what they stand for."""
    clause = clause.without_singletons() if clause.body else clause
    roles: dict[Argument, str] = {clause.head.args[0]: "B"}
    for literal in literals_in(*clause.body):
        if len(literal.args) == 2 and not literal.is_comparison:
            roles.setdefault(literal.args[1], "S" if slot_of(literal) else "N" if literal.predicate == OCC else "W")
    names: dict[Var, Argument] = {}
    uses = Counter[str]()
    for variable, role in roles.items():
        if isinstance(variable, Var) and (variable != ANONYMOUS or not clause.body):
            uses[role] += 1
            names[variable] = Var(role if uses[role] == 1 else f"{role}{uses[role]}")
    renamed = clause.substitute(names)
    return Clause(renamed.head, tuple(map(bare, renamed.body)))


def bare(goal: Goal) -> Goal:
    if not isinstance(goal, Literal):
        return replace(goal, literals=tuple(map(bare, goal.literals)))
    term = term_of(goal)
    return goal if term is None or clashes(term) else Literal(term, goal.args)
