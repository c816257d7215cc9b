"""A theory that someone wrote, checked against the facts that a catalogue's items have."""

import re
from dataclasses import dataclass

from relprof.data.catalog import Catalog
from relprof.errors import suggest
from relprof.logic.facts import DISLIKES, LIKES, OCC, SLOT, WORD, clashes, columns_of, slot_of
from relprof.logic.grammar import ClauseError, parse_clauses
from relprof.logic.terms import ANONYMOUS, Argument, Clause, Goal, Interval, Literal, Not, Var

_SYMBOLIC_COUNT = re.compile(r"occ_([1-9])([1-9])?")  # Figure 1's occ_1 and occ_12
_FORMS = {
    "item": "The first argument here must be the item, the variable in the clause's head.",
    "slot": "The first argument here must be a slot from an earlier literal, as in slot_title(B, S), sea(S, W).",
    "word": "The first argument here must be a word from an earlier literal, as in sea(S, W), occ(W, 2).",
}


@dataclass(frozen=True)
class Starter:
    clauses: tuple[Clause, ...]
    verdicts: dict[int, bool]  # by row, from facts such as likes('5') and dislikes('7')


def read_starter(text: str, catalog: Catalog) -> Starter:
    """Raises ClauseError for anything that no item's facts could ever match."""
    clauses, verdicts = [], {}
    for clause in parse_clauses(text) if text else ():
        match clause:
            case Clause(Literal(name, (str() | int() as item,)), ()) if name in (LIKES, DISLIKES):
                if item not in catalog:
                    raise _refuse(f"The catalogue has no item with the id {str(item)!r}.", clause.head)
                verdicts[catalog.row(item)] = name == LIKES
            case Clause(Literal(name, (Var() as item,)), body) if name == LIKES:
                roles: dict[Argument, str] = {} if item == ANONYMOUS else {item: "item"}
                clauses.append(Clause(clause.head, _goals(body, roles, catalog)))
            case _:
                problem = "A rule's head must be likes(B). A fact about one item reads likes('5') or dislikes('5')."
                raise _refuse(problem, clause.head)
    return Starter(tuple(clauses), verdicts)


def _refuse(problem: str, goal: Goal) -> ClauseError:
    return ClauseError(problem, *goal.position or (1, 1))


def _goals(written: tuple[Goal, ...], roles: dict[Argument, str], catalog: Catalog) -> tuple[Goal, ...]:
    goals = tuple(_goal(goal, roles, catalog) for goal in written)
    links = set()
    for goal, given in zip(goals, written, strict=True):
        if isinstance(goal, Literal) and len(goal.args) == 2 and not goal.is_comparison and goal.predicate != OCC:
            if (goal.predicate, goal.args[0]) in links:
                raise _refuse("Two variables are two objects, and there is only one of these. Use the first.", given)
            links.add((goal.predicate, goal.args[0]))
    return goals


def _goal(goal: Goal, roles: dict[Argument, str], catalog: Catalog) -> Goal:
    """The goal as Prolog sees it. `roles` says what each variable so far stands for, and gains the goal's own."""
    if isinstance(goal, Not):
        inner = {variable: role for variable, role in roles.items() if role != "negated"}
        checked = Not(_goals(goal.literals, inner, catalog))
        roles.update(dict.fromkeys(inner.keys() - roles.keys(), "negated"))
        return checked
    if not isinstance(goal, Literal):
        raise _refuse("This learner's clauses count with occ(W, N), not with at_least.", goal)
    if goal.is_comparison:
        if not all(isinstance(arg, int | float) or roles.get(arg) == "count" for arg in goal.args):
            raise _refuse("Only numbers can be compared, and counts from an earlier occ(W, N).", goal)
        return goal
    literal, first, second = _predicate(goal, catalog)
    if len(literal.args) != (2 if second else 1):
        raise _refuse(f"{goal.predicate} cannot take {len(goal.args)} arguments.", goal)
    if roles.get(literal.args[0]) != first:
        raise _refuse(_FORMS[first], goal)
    value = literal.args[-1]
    if second and value != ANONYMOUS and not (second == "count" and isinstance(value, int | Interval)):
        if not isinstance(value, Var) or (value in roles and not roles[value] == second == "count"):
            wanted = "a whole number, a range or a variable" if second == "count" else "a new variable"
            raise _refuse(f"The second argument of {goal.predicate} must be {wanted}.", goal)
        roles[value] = second
    return literal


def _predicate(literal: Literal, catalog: Catalog) -> tuple[Literal, str, str | None]:
    """The literal under its full name, and what its arguments stand for."""
    name, args = literal.predicate, literal.args
    if counts := _SYMBOLIC_COUNT.fullmatch(name):
        return Literal(OCC, (*args, Interval(int(counts[1]), int(counts[2] or counts[1])))), "word", "count"
    if name == OCC:
        return literal, "word", "count"
    if (slot := slot_of(literal)) is not None:
        if slot not in catalog.slots:
            known = ", ".join(SLOT + each for each in catalog.slots)
            raise _refuse(f"There is no {name}. This catalogue has {known}.", literal)
        return literal, "item", "slot"
    full = Literal(WORD + _term(literal, catalog), args)
    return (full, "item", None) if len(args) == 1 else (full, "slot", "word")


def _term(literal: Literal, catalog: Catalog) -> str:
    """A stem or name, written with or without its prefix, or as a whole word."""
    name = literal.predicate
    stripped = name.removeprefix(WORD)
    for term in [stripped] if clashes(stripped) else [name, stripped]:
        if columns_of(catalog, term):
            return term
    stem = catalog.vocabulary.analyzer.stem(stripped)
    if not columns_of(catalog, stem):
        raise _refuse(f"No item has the word or name {name!r}.{suggest(name, set(catalog.vocabulary.terms))}", literal)
    return stem
