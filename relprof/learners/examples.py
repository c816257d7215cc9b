"""Items as examples for the exact learner, and its clauses in the language of items.

An example has the facts of section 3.1 of Degemmis et al., and one for each other condition that the item meets:

    slot_title(Book, Slot)      one for each slot of text
    w_dragon(Slot, Word)        the slot holds this stem
    occ(Word, 2)                so many times
    w_dragon(Book)              some slot holds it
    'tag(B, horror)'(Book)      a condition is named by its own text
    'year(B, Y)'(Book, 1897)    and one that ends in a number has it as an argument
"""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from functools import lru_cache

import numpy as np

from relprof.data.index import Rows
from relprof.logic.examples import Description, Example
from relprof.logic.grammar import parse_clause
from relprof.logic.terms import ANONYMOUS, Argument, Clause, Goal, Literal, Not, Var, literals_in, quote, variables_in
from relprof.relations import evaluator
from relprof.relations.checking import refusal
from relprof.relations.facts import Facts
from relprof.relations.goals import Goals, conditions, lookups
from relprof.relations.language import ITEM, Language
from relprof.relations.query import query_of
from relprof.relations.refinements import Condition, Form, conjoined, forms, fresh

_WORD = "w_"


class Examples:
    def __init__(self, facts: Facts) -> None:
        self.facts, self.language = facts, Language.of(facts.catalog, facts.history.scale)
        personal = [name for name, relation in self.language.relations.items() if relation.is_personal]
        self.forms = [form for form in forms(facts, personal) if not form.is_word(self.language)]

    @property
    def numbers(self) -> list[str]:
        return [_name(form.goals) for form in self.forms if form.is_numeric]

    def of(self, rows: Rows, liked: Iterable[bool], given: Sequence[Clause]) -> list[Example]:
        """They also say which conditions of the `given` clauses they meet."""
        names = {
            literal.predicate for clause in given for literal in literals_in(*clause.body) if len(literal.args) == 1
        }
        met: list[dict[str, list[float]]] = [defaultdict(list) for _ in rows]
        for form in (*self.forms, *(Form(_goals(name)) for name in sorted(names) if "(" in name)):
            for position, name, numbers in self._met(form, rows):
                met[position][name] += numbers
        ids = self.facts.catalog.ids
        found = zip(rows.tolist(), liked, met, strict=True)
        return [
            Example(Literal("likes", (ids[row],)), label, self._described(row, others)) for row, label, others in found
        ]

    def _met(self, form: Form, rows: Rows) -> Iterator[tuple[int, str, list[float]]]:
        asked = query_of(self.language, ITEM, form.goals)
        if form.hole is None:
            yield from (
                (n, _name(form.goals), []) for n in np.flatnonzero(evaluator.holds(self.facts, asked, rows)).tolist()
            )
            return
        proofs = evaluator.proofs(self.facts, asked, rows)
        values = proofs.columns[form.hole].tolist() if len(proofs.origins) else []
        for position, value in dict.fromkeys(zip(proofs.origins.tolist(), values, strict=True)):
            if form.is_numeric:
                yield position, _name(form.goals), [int(value) if value % 1 == 0 else value]
            else:
                yield position, _name(Condition(form, "=", value).goals(self.language)), []

    def _described(self, row: int, others: dict[str, list[float]]) -> Description:
        """Objects are numbered, which Prolog reads much sooner, and marked so that none has the item's name."""
        catalog = self.facts.catalog
        item, terms, kinds = quote(catalog.ids[row]), catalog.vocabulary.terms, list(catalog.slots.values())
        mark = "x" * (catalog.ids[row][:1] in ("s", "w")) * len(catalog.ids[row])
        columns, counts = catalog.index.row(row)
        places, occurrences = defaultdict[str, str](str), []
        for n, (column, slot, count) in enumerate(
            zip(columns.tolist(), catalog.index.slot_numbers[columns].tolist(), counts.tolist(), strict=True)
        ):
            if kinds[slot] == "text":
                places[terms[column]] += f",[s{slot}{mark},w{n}{mark}]"
                occurrences.append(f"[w{n}{mark},{count}]")
        texts = [
            (self.language.literal("text", slot=slot).predicate, n)
            for n, slot in enumerate(catalog.slots)
            if kinds[n] == "text"
        ]
        groups = [f"{quote(name)}-[[{item},s{n}{mark}]]" for name, n in texts]
        groups += [f"{quote(_WORD + term)}-[[{item}]{rows}]" for term, rows in places.items()]
        groups += [f"occ-[{','.join(occurrences)}]"] * bool(occurrences)
        groups += [
            Description.from_rows({name: [(catalog.ids[row], n) for n in numbers] or [(catalog.ids[row],)]}).wire[1:-1]
            for name, numbers in others.items()
        ]
        return Description(f"[{','.join(groups)}]")

    def encoded(self, clause: Clause) -> Clause:
        """A checked clause as the exact learner must see it."""
        item = clause.head.args[0]
        return Clause(
            clause.head, tuple(goal for part in conditions(clause.body, item) for goal in self._encoded(part, item))
        )

    def _encoded(self, goals: Goals, item: Argument) -> Iterator[Goal]:
        if personal := [literal for literal in lookups(literals_in(*goals)) if self.language[literal].is_personal]:
            problem = f"A theory to start from cannot use {personal[0].predicate}, which changes with the ratings."
            raise refusal(personal[0], f"{problem} Add the rule as one of your own instead.")
        if all(isinstance(goal, Literal | Not) for goal in goals) and all(
            map(self._is_of_text, lookups(literals_in(*goals)))
        ):
            yield from map(self._prefixed, goals)
        elif len(goals) == 1 and isinstance(goals[0], Not):
            yield Not(tuple(goal for part in conditions(goals[0].literals, item) for goal in self._encoded(part, item)))
        else:
            names = {name: fresh("X", variables_in(*goals)) for name in variables_in(*goals) if name == ITEM != item}
            yield Literal(
                _name(goal.substitute(names | dict.fromkeys(variables_in(item), ITEM)) for goal in goals), (item,)
            )

    def _is_of_text(self, literal: Literal) -> bool:
        relation = self.language[literal]
        if relation.kinds[-1] == "text":
            return self.facts.catalog.slots[relation.slot or ""] == "text"
        return relation.kinds[0] == "word" or self.language.stem(literal) is not None

    def _prefixed(self, goal: Goal) -> Goal:
        if not isinstance(goal, Literal):
            return replace(goal, literals=tuple(map(self._prefixed, goal.literals)))
        return Literal(_WORD + stem, goal.args) if (stem := self.language.stem(goal)) else goal

    def decoded(self, clause: Clause) -> Clause:
        """With stems bare unless they clash, and variables named for what they stand for."""
        clause, uses = clause.without_singletons(), Counter[str]()
        names: dict[Var, Argument] = dict.fromkeys(variables_in(clause.head), ITEM)
        for literal in lookups(literals_in(*clause.body)):
            if isinstance(last := literal.args[-1], Var) and last not in names and last != ANONYMOUS:
                role = (
                    "W"
                    if literal.predicate.startswith(_WORD)
                    else "S"
                    if literal.predicate.startswith("slot_")
                    else "N"
                )
                uses[role] += 1
                names[last] = Var(role if uses[role] == 1 else f"{role}{uses[role]}")
        taken = variables_in(*names.values())
        return Clause(Literal("likes", (ITEM,)), tuple(self._decoded(clause.substitute(names).body, taken)))

    def _decoded(self, goals: Goals, taken: list[Var]) -> list[Goal]:
        body: list[Goal] = []
        for goal in goals:
            if not isinstance(goal, Literal):
                body.append(replace(goal, literals=tuple(self._decoded(goal.literals, taken))))
            elif "(" in goal.predicate:
                inner = _goals(goal.predicate)
                number = dict(zip(variables_in(inner[-1])[::-1], goal.args[1:], strict=False))
                apart = {
                    v: fresh(v.name, [*taken, *variables_in(*inner)])
                    for v in variables_in(*inner)
                    if v in taken and v != ITEM
                }
                inner = conjoined(self.language, body, tuple(each.substitute(apart | number) for each in inner), taken)
                body += inner
            elif goal.predicate.startswith(_WORD):
                body.append(Literal(self.language.word(goal.predicate.removeprefix(_WORD)), goal.args))
            else:
                body.append(goal)
        return body


def _name(goals: Iterable[Goal]) -> str:
    return ", ".join(map(str, goals))


@lru_cache(maxsize=2_000)
def _goals(name: str) -> Goals:
    return parse_clause(f"likes(B) :- {name}.").body
