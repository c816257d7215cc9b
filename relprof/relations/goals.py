"""Small questions about the goals of a clause's body."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from itertools import combinations
from math import isinf
from typing import TypeAlias

from relprof.logic.terms import ANONYMOUS, Argument, AtLeast, Goal, Interval, Literal, Not, Var, variables_in

Goals: TypeAlias = tuple[Goal, ...]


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


def negated(goals: Goals) -> Goals:
    return goals[0].literals if len(goals) == 1 and isinstance(goals[0], Not) else (Not(goals),)
