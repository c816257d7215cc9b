"""A clause made ready to evaluate: Object Identity spelled out, rules unfolded, and its parts planned."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cache, cached_property, lru_cache, partial
from itertools import combinations, count
from math import isinf
from typing import TypeAlias

from relprof.data.index import Flags
from relprof.logic.terms import (
    ANONYMOUS,
    Argument,
    AtLeast,
    Clause,
    Goal,
    Interval,
    Literal,
    Not,
    Var,
    literals_in,
    variables_in,
)
from relprof.relations.language import Language

Goals: TypeAlias = tuple[Goal, ...]
_REMEMBERED_TRUTHS = 200_000_000  # bytes


@dataclass(eq=False)
class Part:
    """Goals that share no variable with the others but the item, and how to evaluate them."""

    goals: Goals
    is_personal: bool
    is_tree: bool = False  # if so, it can be summed from its leaves inwards
    whole: "Plan" = ()  # or by inclusion and exclusion: all proofs of a tree,
    less: "Plan" = ()  # less those in which two variables are one object
    relaxed: "Part | None" = None  # or by joins, for the items that satisfy this tree among the goals
    truth: Flags | None = None  # by row, once known, unless it depends on ratings


Plan: TypeAlias = tuple[Part, ...]  # its value is the product of the parts' values


class Query:
    def __init__(self, language: Language, item: Var, body: Goals) -> None:
        self.language, self.item = language, item
        self._fresh = (Var(f"_{n}") for n in count() if Var(f"_{n}") not in variables_in(item, *body))
        self.planned = cache(self._planned)
        self.kinds: dict[Argument, str] = {item: "item"}
        self.with_variables: dict[Goal, Literal] = {}  # in the place of its constants and ranges
        self.named = self._named(body)
        self.explicit = self._distinct(self.named, (item,))  # a plain Prolog body that means the same
        self.goals = self._flat(self.explicit)  # of relations with facts, whose arguments are all variables

    @cached_property
    def plan(self) -> Plan:
        return self.planned(self.goals)

    @cached_property
    def is_personal(self) -> bool:
        return self._is_personal(self.goals)

    def _named(self, goals: Goals) -> Goals:
        def named(goal: Goal) -> Goal:
            if not isinstance(goal, Literal):
                return replace(goal, literals=self._named(goal.literals))
            return replace(goal, args=tuple(next(self._fresh) if arg == ANONYMOUS else arg for arg in goal.args))

        return tuple(map(named, goals))

    def _distinct(self, goals: Goals, outer: Sequence[Argument]) -> Goals:
        """As prolog/core/plan.pl has it: terms differ, and within a negation or a count only those written there."""
        terms = dict.fromkeys((term, self.kinds[term]) for term in outer)
        for literal in lookups(goals):
            for arg, kind in zip(literal.args, self._kinds_of(literal), strict=True):
                terms[arg, kind] = None
        # Words of two stems differ anyway, and a whole annotation would have thousands of such pairs.
        stems = {each.args[-1]: self.language.stem(each) for each in lookups(goals) if self.language.stem(each)}
        differences = [
            Literal("\\=", (one, other))
            for (one, kind), (other, other_kind) in combinations(terms, 2)
            if kind == other_kind != "number" and {one, other} - set(outer) and variables_in(one, other)
            if not (kind == "word" and one in stems and other in stems and stems[one] != stems[other])
        ]
        known = [term for term, _ in terms if isinstance(term, Var)]
        nested = [
            replace(goal, literals=self._distinct(goal.literals, [v for v in known if v in variables_in(goal)]))
            for goal in goals
            if not isinstance(goal, Literal)
        ]
        tests = [goal for goal in goals if isinstance(goal, Literal) and goal.is_comparison]
        return (*lookups(goals), *differences, *tests, *nested)

    def _kinds_of(self, literal: Literal) -> list[str]:
        kinds = ["item" if kind == "rated" else kind for kind in self.language[literal].kinds]
        self.kinds.update((arg, kind) for arg, kind in zip(literal.args, kinds, strict=True) if isinstance(arg, Var))
        return kinds

    def _flat(self, goals: Goals) -> Goals:
        flat: list[Goal] = []
        for goal in goals:
            if not isinstance(goal, Literal):
                flat.append(replace(goal, literals=self._flat(goal.literals)))
            elif goal.is_comparison:
                flat.append(goal)
            elif defining := self.language[goal].rule:
                rule = defining()
                values: dict[Var, Argument] = {variable: next(self._fresh) for variable in rule.variables}
                args, tests = self._variables(goal)
                values.update(zip(variables_in(rule.head), args, strict=True))
                flat += [*self._flat(rule.substitute(values).body), *tests]
            else:
                args, tests = self._variables(goal)
                flat += [Literal(goal.predicate, args), *tests]
        return tuple(flat)

    def _variables(self, literal: Literal) -> tuple[tuple[Argument, ...], list[Literal]]:
        """A literal's arguments with a new variable for each constant, and the tests on those."""
        args = tuple(arg if isinstance(arg, Var) else next(self._fresh) for arg in literal.args)
        self.with_variables[literal] = Literal(literal.predicate, args)
        self._kinds_of(self.with_variables[literal])
        return args, [
            test for new, old in zip(args, literal.args, strict=True) if new != old for test in tests(new, old)
        ]

    def _planned(self, goals: Goals) -> Plan:
        parts = (self._part(part) for part in conditions(goals, self.item))
        return tuple(
            sorted(parts, key=lambda part: (len(variables_in(*part.goals)) > 1, part.is_personal, not part.is_tree))
        )

    def _part(self, goals: Goals) -> Part:
        pairs, is_personal = [goal for goal in goals if _is_difference(goal)], self._is_personal(goals)
        if not self._is_tree([goal for goal in goals if goal not in pairs]):
            tree: list[Goal] = []
            for goal in lookups(goals) * 3:
                tree += [goal] if goal not in tree and self._is_tree([*tree, goal]) else []
            return Part(goals, is_personal, relaxed=Part(tuple(tree), is_personal, True) if len(tree) > 1 else None)
        if not pairs:
            return Part(goals, is_personal, True)
        one, other = sorted(variables_in(pairs[0]), key=lambda variable: variable != self.item)
        rest = tuple(goal for goal in goals if goal != pairs[0])
        merged = tuple(goal.substitute({other: one}) for goal in rest)
        return Part(goals, is_personal, whole=self.planned(rest), less=self.planned(merged))

    def _is_personal(self, goals: Goals) -> bool:
        return any(self.language[each].is_personal for each in lookups(literals_in(*goals)))

    def _is_tree(self, goals: Sequence[Goal]) -> bool:
        variables = variables_in(self.item, *goals)
        if not all(isinstance(goal, Literal) for goal in goals) or {self.kinds[v] for v in variables} - {
            "item",
            "name",
        }:
            return False
        links = [goal for goal in literals_in(*goals) if sum(isinstance(arg, Var) for arg in goal.args) == 2]
        is_plain = all(goal.predicate in ("=", "\\=") and goal not in links for goal in comparisons(goals))
        return is_plain and len(links) == len(variables) - 1 and len(tied(links, self.item)) == len(variables)


def query_of(language: Language, item: Var, body: Goals) -> Query:
    def remembering() -> Callable[[Var, Goals], Query]:
        most = min(2_000, max(64, _REMEMBERED_TRUTHS // max(language.stats.shape[0], 1)))
        return lru_cache(maxsize=most)(partial(Query, language))

    return language.stats.remembered(language, remembering)(item, body)


def query(language: Language, clause: Clause) -> Query:
    """A clause about one item, such as `likes('5').`, holds of that item alone."""
    if isinstance(item := clause.head.args[0], Var):
        return query_of(language, Var("B") if item == ANONYMOUS else item, clause.body)
    return query_of(language, Var("B"), (Literal("=", (Var("B"), item)),))


def lookups(goals: Iterable[Goal]) -> list[Literal]:
    return [goal for goal in goals if isinstance(goal, Literal) and not goal.is_comparison]


def comparisons(goals: Iterable[Goal]) -> list[Literal]:
    return [goal for goal in goals if isinstance(goal, Literal) and goal.is_comparison]


def opened(goals: Iterable[Goal]) -> Iterator[Goal]:
    """The goals, with what a count counts in its place."""
    for goal in goals:
        yield from opened(goal.literals) if isinstance(goal, AtLeast) else [goal]


def tests(variable: Argument, value: Argument) -> Iterator[Literal]:
    """The comparisons that hold a variable to a constant or a range."""
    if not isinstance(value, Interval):
        yield Literal("=", (variable, value))
    else:
        ends = ((">=", value.low), ("=<", value.high))
        yield from (Literal(operator, (variable, end)) for operator, end in ends if not isinf(end))


def conditions(goals: Sequence[Goal], item: Argument) -> list[Goals]:
    """The goals in groups that share no variable but the item. A variable local to a negation ties nothing."""
    outer = set(variables_in(*lookups(goals))) - {item, ANONYMOUS}
    group = list(range(len(goals)))
    for (m, one), (n, other) in combinations(enumerate(goals), 2):
        if outer.intersection(variables_in(one)).intersection(variables_in(other)):
            group = [group[m] if each == group[n] else each for each in group]
    return [tuple(goal for goal, each in zip(goals, group, strict=True) if each == key) for key in Counter(group)]


def tied(goals: Sequence[Goal], *start: Var) -> set[Var]:
    """The variables that a chain of these goals leads to."""
    found = set(start)
    for _ in goals:
        found |= {v for goal in goals if found.intersection(variables_in(goal)) for v in variables_in(goal)}
    return found


def _is_difference(goal: Goal) -> bool:
    return isinstance(goal, Literal) and goal.predicate == "\\=" and len(variables_in(goal)) == 2


def negated(goals: Goals) -> Goals:
    return goals[0].literals if len(goals) == 1 and isinstance(goals[0], Not) else (Not(goals),)
