"""From a clause as someone wrote it to one that is safe to prove, or to an error that says where it is wrong."""

import re
from collections import Counter
from collections.abc import Collection, Iterable, Sequence
from dataclasses import replace

from relprof.data.catalog import Catalog
from relprof.data.history import History
from relprof.data.stats import WORDS
from relprof.data.text import name_key
from relprof.errors import suggest
from relprof.logic.grammar import ClauseError
from relprof.logic.terms import (
    ANONYMOUS,
    Argument,
    AtLeast,
    Clause,
    Goal,
    Interval,
    Literal,
    Var,
    literals_in,
    occurrences,
    variables_in,
)
from relprof.relations.goals import lookups, tied
from relprof.relations.language import SIGNS, Language, Relation

MAX_LITERALS = 12
MAX_CHOICES = 3  # variables that range over items or names; each multiplies the work of a proof

_SYMBOLIC_COUNT = re.compile(r"occ_([1-9])([1-9])?")  # Figure 1's occ_1 and occ_12
_HOLDS = {"item": "an item", "rated": "an item", "name": "a name", "number": "a number"}
_HOLDS |= {"text": "a slot's text", "word": "a word in a slot"}


def checked(
    clause: Clause, history: History, heads: Iterable[str] = SIGNS, most_literals: int = MAX_LITERALS
) -> Clause:
    """Words and names may be written as people write them, and come out as stems and keys."""
    head = clause.head
    if head.predicate not in heads or len(head.args) != 1 or not isinstance(item := head.args[0], Var):
        choices = " or ".join(f"{each}(B)" for each in heads)
        raise refusal(head, f"A rule starts with {choices}.{suggest(head.predicate, heads)}")
    if len(literals := list(literals_in(*clause.body))) > most_literals:
        raise refusal(literals[most_literals], f"A rule may have at most {most_literals} literals. Split it in two.")
    checker = _Checker(history, item, clause)
    body = checker.goals(clause.body, {item} - {ANONYMOUS})
    if checker.choices > MAX_CHOICES:
        raise refusal(head, f"This rule would take too long to prove: use at most {MAX_CHOICES} other items or names.")
    return Clause(head, body)


def refusal(goal: Goal, problem: str) -> ClauseError:
    return ClauseError(problem, *(goal.position or (1, 1)))


def known_columns(catalog: Catalog, columns: Iterable[int], rated: Collection[int]) -> list[int]:
    """Less the terms that only other readers' private items have."""
    private, holders = catalog.vocabulary.private, catalog.index.holders
    return [each for each in columns if each not in private or any(row in rated for row in holders(each).tolist())]


def suggest_term(catalog: Catalog, slots: Iterable[str], written: str) -> str:
    vocabulary = catalog.vocabulary
    columns = {column for slot in slots for column in vocabulary.columns(slot).values()} - vocabulary.private
    return suggest(written, dict.fromkeys(vocabulary.labels[column] for column in sorted(columns)))


class _Checker:
    def __init__(self, history: History, item: Var, clause: Clause) -> None:
        self.history, self.language, self.item = history, Language.of(history.catalog, history.scale), item
        self.kinds: dict[Argument, set[str]] = {item: {"item"}}
        self.uses = Counter(occurrences(clause.head, *clause.body))
        self.choices = 0

    def goals(self, goals: Sequence[Goal], outer: set[Var]) -> tuple[Goal, ...]:
        resolved: dict[Goal, Goal] = {goal: self._literal(goal) for goal in lookups(goals)}
        found = lookups(resolved.values())
        bound = tied(found, *outer)
        for literal in found:
            self._check_tie(literal, bound, found, outer)
        for goal in goals:
            if not isinstance(goal, Literal):
                if (
                    isinstance(goal, AtLeast)
                    and goal.variable not in set(variables_in(*lookups(goal.literals))) - bound
                ):
                    problem = f"Count a variable that appears inside at_least and nowhere else, not {goal.variable}."
                    raise refusal(goal, problem)
                resolved[goal] = replace(goal, literals=self.goals(goal.literals, bound))
            elif goal.is_comparison:
                self._check_comparison(goal, bound)
        return tuple(resolved.get(goal, goal) for goal in goals)

    def _check_tie(self, literal: Literal, bound: set[Var], scope: list[Literal], outer: set[Var]) -> None:
        if not bound.intersection(variables_in(literal)):
            raise refusal(literal, f"This rule is unsafe: nothing ties {literal} to the item judged, {self.item}.")
        first, kind = literal.args[0], self.language[literal].kinds[0]
        sources = {
            arg
            for each in scope
            for arg, its in zip(each.args, self.language[each].kinds, strict=True)
            if its == "rated"
        }
        sources |= {each.args[1] for each in scope if each is not literal and self.language[each].kinds[1:] == (kind,)}
        if (
            kind in ("item", "text", "word")
            and isinstance(first, Var)
            and not self.language[literal].is_given
            and first not in outer | sources - {ANONYMOUS}
        ):
            advice = {"item": f"an item that you rated: add liked({first})", "text": "a slot, as in slot_title(B, S)"}
            advice["word"] = "a word in a slot, as in sea(S, W), occ(W, 2)"
            raise refusal(literal, f"This rule is unsafe: {first} must be {advice[kind]}.")

    def _check_comparison(self, test: Literal, bound: set[Var]) -> None:
        if free := [arg for arg in test.args if isinstance(arg, Var) and arg not in bound]:
            raise refusal(test, f"This rule is unsafe: {free[0]} is compared, but no literal gives it a value.")
        if not variables_in(test):
            raise refusal(test, f"{test} says nothing about the item.")
        numbers = [isinstance(arg, int | float) or self.kinds.get(arg) == {"number"} for arg in test.args]
        if not all(numbers) and (any(numbers) or test.predicate not in ("=", "\\=")):
            raise refusal(test, "Only numbers can be compared, as in year(B, Y), Y < 1970.")

    def _literal(self, written: Literal) -> Literal:
        literal = self._predicate(written)
        relation = self.language[literal]
        args = (self._argument(literal, relation, *pair) for pair in zip(literal.args, relation.kinds, strict=True))
        return replace(literal, args=tuple(args))

    def _predicate(self, literal: Literal) -> Literal:
        language, name, args = self.language, literal.predicate, literal.args
        if (counts := _SYMBOLIC_COUNT.fullmatch(name)) and len(args) == 1:
            return replace(
                literal, predicate="occ", args=(*args, Interval(int(counts[1]), int(counts[2] or counts[1])))
            )
        declared = language.relations.get(name)
        in_slot = len(args) == 2 and args[0] != self.item and all(isinstance(arg, Var) for arg in args)
        if declared and len(declared.kinds) == len(args):
            return literal
        if name not in SIGNS and (in_slot or len(args) == 1) and not (declared and "name" in declared.kinds):
            bare, catalog = name.removeprefix("w_"), self.history.catalog
            for term in (name, bare, bare.lower(), catalog.vocabulary.analyzer.stem(bare)):
                for slot in (WORDS, *catalog.name_slots):
                    if not self._is_known(slot, term):
                        continue
                    if slot == WORDS or in_slot:
                        return replace(literal, predicate=language.word(term))
                    return replace(language.literal("has", args[0], term, slot=slot), position=literal.position)
        if declared:
            takes = " and ".join(_HOLDS[kind] for kind in declared.kinds)
            raise refusal(
                literal, f"{name} takes {takes}, and here it has {len(args)} argument{'s' * (len(args) != 1)}."
            )
        close = suggest(name, language.shown) or suggest_term(self.history.catalog, self.history.catalog.slots, name)
        known = close or f" Use a word of the catalogue, as in dragon(B), or {', '.join(language.shown)}."
        raise refusal(literal, f"There is no predicate {name}/{len(args)}.{known}")

    def _argument(self, literal: Literal, relation: Relation, arg: Argument, kind: str) -> Argument:
        if isinstance(arg, Var):
            self._check_variable(literal, arg, kind)
            return arg
        if kind == "number" and not isinstance(arg, str):
            return int(arg) if isinstance(arg, float) and arg.is_integer() else arg
        if kind not in ("name", "rated", "item") or isinstance(arg, Interval):
            raise refusal(literal, f"{literal.predicate} takes {_HOLDS[kind]} here, not {arg}.")
        if kind != "name":
            return str(arg)
        if relation.is_given:
            return self._given_name(literal, str(arg))
        slot, catalog = relation.slot or WORDS, self.history.catalog
        for term in (name_key(str(arg)), *([catalog.vocabulary.analyzer.stem(str(arg))] if slot == WORDS else [])):
            if self._is_known(slot, term):
                return term
        close = suggest_term(catalog, [slot] if slot else catalog.slots, str(arg))
        raise refusal(literal, f"No item has {str(arg)!r} among its {slot or 'words'}.{close}")

    def _given_name(self, literal: Literal, name: str) -> str:
        rows = self.history.catalog.derived.rows[literal.predicate.removeprefix("its_"), len(literal.args)]
        known = dict.fromkeys(str(value) for row in rows for value in row)
        for term in (term for term in (name, name_key(name)) if term in known):
            return term
        raise refusal(literal, f"{literal.predicate} holds of no {name!r}.{suggest(name_key(name), known)}")

    def _is_known(self, slot: str, term: str) -> bool:
        return bool(
            known_columns(self.history.catalog, self.language.stats.columns(slot, term), self.history.positions)
        )

    def _check_variable(self, literal: Literal, variable: Var, kind: str) -> None:
        is_figure_1 = kind in ("word", "text") or self.language[literal].kinds[0] == "word"  # the paper's own style
        if self.uses[variable] == 1 and not variable.name.startswith("_") and not is_figure_1:
            quoted = f"If it is a name, quote it: '{variable}'. " * (kind != "number")
            problem = f"{variable} starts with a capital, so it is a variable, and it is used only once."
            raise refusal(literal, f"{problem} {quoted}If you mean any value, write _.")
        self.choices += kind in ("item", "rated", "name") and (variable == ANONYMOUS or variable not in self.kinds)
        if variable != ANONYMOUS:
            kinds = self.kinds.setdefault(variable, set())
            kinds.add(kind)
            if len(holds := {_HOLDS[each] for each in kinds}) > 1:
                raise refusal(literal, f"{variable} cannot be both {' and '.join(sorted(holds))}.")
