"""What a ban takes away: every clause on the same side that rests on the same evidence, whatever its thresholds."""

from collections.abc import Iterator, Sequence
from functools import lru_cache

from relprof.logic.terms import Argument, Clause, Goal, Literal, Not, Var, variables_in
from relprof.logic.theory import subsumes
from relprof.relations.language import SIGNS, Language
from relprof.relations.query import query

_DIRECTIONS = {"<": "below", "=<": "below", ">": "above", ">=": "above", "=": "is"}
_subsumes = lru_cache(maxsize=10_000)(subsumes)


def covers(language: Language, ban: Clause, clause: Clause) -> bool:
    """Whether the clause is the banned one or a narrower form of it. Prolog's subsumption decides."""
    return ban == clause or bool(
        ban.body and clause.body and _subsumes(evidence(language, ban), evidence(language, clause))
    )


def muted(language: Language, ban: Clause) -> list[int]:
    """The symbols that graded relations must ignore: the one word, name or tag that is banned, and its synonyms."""
    match ban.body:
        case (Literal(_, (Var(), str() as term)) as literal,):
            pass
        case (Literal(_, (Var(),)) as literal,) if stem := language.stem(literal):
            term = stem
        case _:
            return []
    slot, symbol = language[literal].slot, language.stats.symbol(term)
    if slot is None or symbol is None:
        return []
    is_name = language.stats.catalog.slots.get(slot) == "names"
    return [symbol] if is_name else language.stats.synonyms(slot, symbol).tolist()


def evidence(language: Language, clause: Clause) -> Clause:
    """The clause as plain literals that say what it looks at: `favourite_author(A)` is `author(R, A), liked(R)`."""
    asked = query(language, clause)
    side = "for" if SIGNS[clause.head.predicate] > 0 else "against"
    return Clause(Literal(side, (asked.item,)), tuple(_literals(language, asked.goals, "")))


def _literals(language: Language, goals: Sequence[Goal], prefix: str) -> Iterator[Literal]:
    unbounded: set[Argument] = set()
    for goal in goals:
        if not isinstance(goal, Literal):
            yield from _literals(language, goal.literals, prefix + "not " * isinstance(goal, Not))
        elif goal.is_comparison:
            if goal.predicate in _DIRECTIONS and len(variables_in(goal)) == 1 and goal.args[0] not in unbounded:
                named = goal.args[1:] if isinstance(goal.args[1], str) else ()
                yield Literal(prefix + _DIRECTIONS[goal.predicate], (goal.args[0], *named))
        elif (relation := language[goal]).kinds == ("name",) and relation.evidence:
            rated = Var(f"Rated{goal.args[0]}")
            yield Literal(prefix + language.literal("has", slot=relation.slot).predicate, (rated, goal.args[0]))
            yield Literal(prefix + relation.evidence, (rated,))
        elif relation.is_personal and "number" in relation.kinds:  # the side already says which way it is bounded
            unbounded.add(goal.args[1])
            yield Literal(prefix + relation.name, goal.args[:1])
        elif relation is not language.find("rated"):
            yield Literal(prefix + (relation.evidence or language.stem(goal) or relation.name), goal.args)
