"""From the text of a reader's rule to a clause that is safe to prove, or to an error that says where it is wrong."""

from collections.abc import Sequence
from dataclasses import replace

from relprof.data.text import name_key
from relprof.errors import suggest
from relprof.learners.rules.language import SIDES, Language, Predicate
from relprof.logic.grammar import ClauseError, parse_clause
from relprof.logic.terms import ANONYMOUS, Argument, AtLeast, Clause, Goal, Interval, Literal, Not, Var, literals_in

MAX_LITERALS = 12
MAX_CHOICES = 3  # variables that range over items or names; each multiplies the work of a proof

_HOLDS = {
    "item": "an item",
    "rated": "an item",
    "name": "a name",
    "number": "a number",
    "text": "a slot's text",
    "word": "a word in a slot",
}


def checked(text: str, language: Language) -> Clause:
    """Words and names may be written as people write them, and come out as stems and keys."""
    clause = parse_clause(text)
    head = clause.head
    if (
        head.predicate not in SIDES
        or len(head.args) != 1
        or not isinstance(item := head.args[0], Var)
        or item == ANONYMOUS
    ):
        raise _error(head, f"A rule starts with likes(B) or dislikes(B).{suggest(head.predicate, SIDES)}")
    if not clause.body:
        raise _error(head, "A rule needs conditions, as in likes(B) :- author(B, 'Jane Austen').")
    literals = list(literals_in(*clause.body))
    if len(literals) > MAX_LITERALS:
        raise _error(literals[MAX_LITERALS], f"A rule may have at most {MAX_LITERALS} literals. Split it in two.")
    checker = _Checker(language, item)
    body = checker.goals(clause.body, {item})
    if len(checker.choices()) > MAX_CHOICES:
        raise _error(head, f"This rule would take too long to prove: use at most {MAX_CHOICES} other items or names.")
    return Clause(head, body)


def _error(goal: Goal, problem: str) -> ClauseError:
    return ClauseError(problem, *(goal.position or (1, 1)))


def _variables(*goals: Goal) -> set[Var]:
    return {arg for each in literals_in(*goals) for arg in each.args if isinstance(arg, Var)} - {ANONYMOUS}


class _Checker:
    def __init__(self, language: Language, item: Var) -> None:
        self.language, self.item = language, item
        self.kinds: dict[Var, set[str]] = {item: {"item"}}
        self.nameless = 0

    def choices(self) -> list[Var]:
        named = [
            variable for variable, kinds in self.kinds.items() if kinds & {"rated", "name"} and variable != self.item
        ]
        return named + [ANONYMOUS] * self.nameless

    def goals(self, goals: Sequence[Goal], outer: set[Var]) -> tuple[Goal, ...]:
        lookups = [goal for goal in goals if isinstance(goal, Literal) and not goal.is_comparison]
        resolved: dict[Goal, Goal] = {goal: self._literal(goal) for goal in lookups}
        bound, waiting = set(outer), list(lookups)
        while tied := [goal for goal in waiting if _variables(goal) & bound]:
            bound |= _variables(*tied)
            waiting = [goal for goal in waiting if goal not in tied]
        if waiting:
            raise _error(waiting[0], f"This rule is unsafe: nothing ties {waiting[0]} to the item judged, {self.item}.")
        for literal in lookups:
            other = literal.args[0]
            is_rated = isinstance(other, Var) and "rated" in self.kinds.get(other, ())
            if self._predicate(literal)[1].kinds[0] == "item" and other != self.item and not is_rated:
                raise _error(
                    literal, f"This rule is unsafe: {other} must be an item that you rated: add liked({other})."
                )
        for goal in goals:
            if isinstance(goal, Not | AtLeast):
                if isinstance(goal, AtLeast) and goal.variable not in _variables(*goal.literals) - bound:
                    raise _error(
                        goal, f"Count a variable that appears inside at_least and nowhere else, not {goal.variable}."
                    )
                resolved[goal] = replace(goal, literals=self.goals(goal.literals, bound))
            elif goal.is_comparison and (free := [a for a in goal.args if isinstance(a, Var) and a not in bound]):
                raise _error(goal, f"This rule is unsafe: {free[0]} is compared, but no literal gives it a value.")
            elif goal.is_comparison and not _variables(goal):
                raise _error(goal, f"{goal} says nothing about the item.")
        return tuple(resolved.get(goal, goal) for goal in goals)

    def _literal(self, literal: Literal) -> Literal:
        name, predicate = self._predicate(literal)
        if len(literal.args) != len(predicate.kinds):
            takes = " and ".join(_HOLDS[kind] for kind in predicate.kinds)
            raise _error(literal, f"{name} takes {takes}, and here it has {len(literal.args)} arguments.")
        args = [
            self._argument(literal, arg, kind, predicate.slot)
            for arg, kind in zip(literal.args, predicate.kinds, strict=True)
        ]
        return replace(literal, predicate=name, args=tuple(args))

    def _predicate(self, literal: Literal) -> tuple[str, Predicate]:
        language, name = self.language, literal.predicate
        if name in language.predicates:
            return name, language.predicates[name]
        written, vocabulary = name.removeprefix("w_").lower(), language.vocabulary
        stem = written if vocabulary.word_columns(written) else vocabulary.analyzer.stem(written)
        is_word = bool(vocabulary.word_columns(stem))
        of_text = len(literal.args) == 2 and all(isinstance(arg, Var) and arg != self.item for arg in literal.args)
        if is_word and name not in SIDES and (of_text or len(literal.args) == 1):
            return language.word(stem), Predicate("word", ("text", "word") if of_text else ("item",))
        close = suggest(name, language.predicates) or ("" if is_word else suggest(name, set(vocabulary.labels)))
        known = close or f" Use a word of the catalogue, as in dragon(B), or {', '.join(language.predicates)}."
        raise _error(literal, f"There is no predicate {name}/{len(literal.args)}.{known}")

    def _argument(self, literal: Literal, arg: Argument, kind: str, slot: str) -> Argument:
        if arg == ANONYMOUS:
            self.nameless += kind in ("rated", "name")
            return arg
        if isinstance(arg, Var):
            kinds = self.kinds.setdefault(arg, set())
            kinds.add(kind)
            if len(holds := {_HOLDS[each] for each in kinds}) > 1:
                raise _error(literal, f"{arg} cannot be both {' and '.join(sorted(holds))}.")
            return arg
        if kind == "number" and not isinstance(arg, str):
            return arg
        if kind not in ("name", "rated", "item") or isinstance(arg, Interval):
            raise _error(literal, f"{literal.predicate} takes {_HOLDS[kind]} here, not {arg}.")
        if kind != "name":
            return str(arg)
        columns = self.language.vocabulary.columns(slot)
        if name_key(str(arg)) not in columns:
            labels = (self.language.vocabulary.labels[column] for column in columns.values())
            raise _error(literal, f"No item has {str(arg)!r} among its {slot}.{suggest(str(arg), labels)}")
        return name_key(str(arg))
