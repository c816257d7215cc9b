"""A reader's edits as clauses: their own rules and vetoes, which the general prover judges, and their bans."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from typing import Any

import numpy as np

from relprof.data.index import Flags, Floats, Rows
from relprof.errors import InputError
from relprof.learners.edits import Edit
from relprof.learners.rules.facts import Facts
from relprof.learners.rules.language import ITEM, Language
from relprof.logic import engine
from relprof.logic.grammar import parse_clause
from relprof.logic.terms import Clause, Goal, Literal, Not, Wire, compound, from_wire, literals_in, quote, to_wire

OUTRANKS = 100.0  # far more than all that is learned can add up to
MAX_RULES = 200


def mentioned(clauses: Iterable[Clause]) -> set[str]:
    return {literal.predicate for clause in clauses for literal in literals_in(*clause.body)}


def gist(clause: Clause) -> frozenset[tuple[Any, ...]]:
    """What a clause is about, thresholds aside. A narrower clause's gist holds that of the wider one."""
    parts = {
        (isinstance(goal, Not), literal.predicate, *(arg for arg in literal.args if isinstance(arg, str)))
        for goal in clause.body
        for literal in literals_in(goal)
    }
    return frozenset({(clause.head.predicate,), *parts})


class Steering:
    def __init__(self, edits: Sequence[Edit], language: Language) -> None:
        self.language = language
        own = (
            _veto(edit, language) if edit.kind == "veto" else parse_clause(edit.text)
            for edit in edits
            if edit.kind != "ban"
        )
        self.clauses = list(dict.fromkeys(own))
        self.bans = [gist(parse_clause(edit.text)) for edit in edits if edit.kind == "ban"]
        likes = np.array([clause.head.predicate == "likes" for clause in self.clauses], bool)
        self.weights = np.where(likes, OUTRANKS, -OUTRANKS * (1 + likes.sum()))  # a "no" beats every "yes"
        self._cache = engine.Cache("weighted_own")
        self._facts: Facts | None = None

    def allows(self, clause: Clause) -> bool:
        return not any(ban <= gist(clause) for ban in self.bans)

    def judge(self, facts: Facts, rows: Rows) -> Floats:
        """A row for each item, with a 1 for each of the reader's rules that fires on it."""
        if not self.clauses:
            return np.zeros((len(rows), 0))
        verdicts = self._ask(facts, "judge", self.clauses, self._cases(facts, rows))
        return np.array(verdicts, float).reshape(len(self.clauses), len(rows)).T

    def proof(self, facts: Facts, clause: Clause, row: int) -> tuple[Goal, ...]:
        (instance,) = self._ask(facts, "prove", clause, *self._cases(facts, np.array([row])))
        return from_wire(instance).body

    def could_match(self, facts: Facts) -> Flags:
        """The items that have every word and name that some `likes` rule asks of them, if it asks for any."""
        catalog = facts.catalog
        found = np.zeros(len(catalog), bool)
        for clause in self.clauses:
            needs = [columns for goal in clause.body if (columns := self._columns(goal, clause.head))]
            if needs and clause.head.predicate == "likes":
                holders = [np.unique(np.concatenate(list(map(catalog.index.holders, each)))) for each in needs]
                found |= np.bincount(np.concatenate(holders), minlength=len(found)) == len(needs)
        return found

    def _columns(self, goal: Goal, head: Literal) -> list[int]:
        """The columns of which an item needs one to satisfy a goal; none if the index cannot tell."""
        if not isinstance(goal, Literal) or goal.is_comparison or goal.args[0] != head.args[0]:
            return []
        vocabulary, predicate, name = (
            self.language.vocabulary,
            self.language.predicates.get(goal.predicate),
            goal.args[-1],
        )
        if predicate is None:
            return vocabulary.word_columns(goal.predicate.removeprefix("w_"))
        column = vocabulary.column(predicate.slot, name) if predicate.role == "has" and isinstance(name, str) else None
        return [] if column is None else [column]

    def _cases(self, facts: Facts, rows: Rows) -> list[Wire]:
        cases = []
        for row, literals in zip(rows.tolist(), facts.of_items(rows, mentioned(self.clauses)), strict=True):
            by_name = defaultdict(list)
            for literal in literals:
                by_name[literal.predicate].append(literal.args)
            description = [Wire(f"{quote(name)}-{to_wire(arguments)}") for name, arguments in by_name.items()]
            cases.append(compound("case", facts.catalog.ids[row], description))
        return cases

    def _ask(self, facts: Facts, verb: str, *arguments: Any) -> Any:
        def rebuild(base: int) -> str:
            wanted = mentioned(self.clauses)
            predicates = (self.language.predicates.get(name) for name in wanted)
            rated = (
                facts.history.rows
                if any(each and "rated" in each.kinds for each in predicates)
                else np.zeros(0, np.intp)
            )
            return compound(
                "new", base, [*facts.of_reader(wanted), *(f for each in facts.of_items(rated, wanted) for f in each)]
            )

        if facts is not self._facts:
            self._cache.invalidate()
            self._facts = facts
        try:
            return self._cache.ask(lambda base: compound(verb, base, *arguments), rebuild)
        except engine.Refusal:
            raise InputError("A rule of yours takes too long to prove. Use fewer variables in it.") from None


def _veto(edit: Edit, language: Language) -> Clause:
    if edit.slot == "word":
        return Clause(Literal("dislikes", (ITEM,)), (Literal(language.word(edit.term), (ITEM,)),))
    return Clause(Literal("dislikes", (ITEM,)), (Literal(language.name("has", edit.slot), (ITEM, edit.term)),))
