"""A weighted theory and the facts of some items, as a program that plain SWI-Prolog runs."""

from collections.abc import Iterator
from dataclasses import replace
from typing import TypeVar

import numpy as np

from relprof.data.index import Rows
from relprof.logic import engine, export
from relprof.logic.terms import Clause, Goal, Literal, atom, literals_in
from relprof.relations.extensions import Pairs
from relprof.relations.facts import Facts
from relprof.relations.goals import lookups
from relprof.relations.language import Language, Relation, is_reserved
from relprof.relations.program import Program
from relprof.relations.query import Query

G = TypeVar("G", bound=Goal)
_BUILT_IN = "succ"  # which means the same in Prolog
_OURS = ("score", "degree", "weighted", "rank_score", "base_score", "item_judged", "strength")


def to_prolog(program: Program, rows: Rows) -> str:
    """Each clause gets a head of its own, such as `likes_1(B)`, and prolog/io/scoring.pl adds them up."""
    language, facts = program.language, program.facts
    queries, rows = [program.query(each) for each in program.clauses], np.array(list(dict.fromkeys(rows.tolist())), int)
    heads = [f"{each.clause.head.predicate}_{number}" for number, each in enumerate(program.clauses, 1)]
    rules = [Clause(Literal(head, (each.item,)), each.explicit) for head, each in zip(heads, queries, strict=True)]
    used = (language[literal] for each in queries for literal in lookups(literals_in(*each.explicit)))
    rules += [relation.rule() for relation in dict.fromkeys(used) if relation.rule]
    table = [
        Literal("weighted", (head, each.clause.head.predicate, float(each.weight), each.curve, float(each.unit)))
        for head, each in zip(heads, program.clauses, strict=True)
    ]
    text = export.program(
        (),
        concepts=[*((head, 1) for head in heads), ("weighted", 5), ("item_judged", 1)],
        background=[
            *(Clause(_renamed(language, rule.head), tuple(_renamed(language, g) for g in rule.body)) for rule in rules),
            Literal("base_score", (float(program.base),)),
            *table,
            *(Literal("item_judged", (facts.catalog.ids[row],)) for row in rows.tolist()),
        ],
        external=[(_BUILT_IN, 2)],
    )
    scoring = (engine.PROLOG_DIR / "io" / "scoring.pl").read_text(encoding="utf-8").partition("*/")[2]
    return "".join([text, scoring, "\n", *_facts(language, facts, queries, rows)])


def _renamed(language: Language, goal: G) -> G:
    if not isinstance(goal, Literal):
        return replace(goal, literals=tuple(_renamed(language, each) for each in goal.literals))
    if stem := language.stem(goal):
        is_head = goal.predicate not in language.relations and stem.partition("_")[2].isdigit()
        return goal if is_head else replace(goal, predicate=f"w_{stem}")
    is_taken = not goal.is_comparison and (goal.predicate in _OURS or is_reserved(goal.predicate))
    return replace(goal, predicate=f"its_{goal.predicate}") if is_taken and goal.predicate != _BUILT_IN else goal


def _facts(language: Language, facts: Facts, queries: list[Query], rows: Rows) -> Iterator[str]:
    """Those of the judged items, those of the rated ones that a clause can reach, and those of slots and names."""
    everyone = np.union1d(rows, facts.history.rows)
    relations = [language[literal] for each in queries for literal in lookups(literals_in(*each.goals))]
    if any(each.is_given and each.kinds[1:] == ("item",) for each in relations):
        everyone = np.union1d(everyone, np.flatnonzero(facts.catalog.public))  # the background may lead to any item
    wanted: dict[Literal, tuple[Relation, bool]] = {}
    for each in queries:
        for literal in lookups(literals_in(*each.goals)):
            predicate = _renamed(language, Literal(literal.predicate, (0,) * len(literal.args)))
            of_others = literal.args[0] != each.item or wanted.get(predicate, (None, False))[1]
            wanted[predicate] = language[literal], of_others
    reached = {"name": np.arange(facts.stats.shape[1]), "text": rows[:0], "word": rows[:0]}
    order = {"text": 1, "word": 2}
    for predicate, (relation, of_others) in sorted(wanted.items(), key=lambda pair: order.get(pair[1][0].kinds[0], 0)):
        if predicate.predicate == _BUILT_IN:
            continue
        assert relation.source
        extension, firsts = facts.of(relation.source), reached.get(relation.kinds[0], everyone if of_others else rows)
        if isinstance(extension, Pairs):
            owners, seconds, degrees = extension.find(firsts)
            columns = [firsts[owners], seconds]
            if relation.kinds[1] in order:
                reached[relation.kinds[1]] = np.union1d(reached[relation.kinds[1]], seconds)
        else:
            columns = [firsts[extension[firsts] > 0]]
            degrees = extension[columns[0]]
        written = [_spelled(facts, kind, column) for kind, column in zip(relation.kinds, columns, strict=True)]
        name = atom(predicate.predicate)
        for *args, degree in zip(*written, degrees.tolist(), strict=True):
            body = "" if degree == 1 else f" :- degree({degree:.17e})"
            yield f"{name}({', '.join(args)}){body}.\n"


def _spelled(facts: Facts, kind: str, column: Rows) -> list[str]:
    spellings = {value: str(Literal("f", (facts.constant(kind, value),)))[2:-1] for value in set(column.tolist())}
    return [spellings[value] for value in column.tolist()]
