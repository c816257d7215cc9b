"""How to evaluate a clause's body: its independent parts, and for each the cheapest way that its shape allows."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple, TypeAlias

from relprof.data.index import Flags
from relprof.logic.terms import Argument, Goal, Literal, Not, Var, literals_in, variables_in
from relprof.relations.facts import Source
from relprof.relations.goals import Goals, comparisons, conditions, lookups, tied
from relprof.relations.language import Language


class Step(NamedTuple):
    """A goal with what evaluating it needs to know."""

    goal: Goal
    variables: frozenset[Argument]
    args: tuple[Argument, ...] = ()  # of a literal that is looked up,
    source: Source | None = None  # and where its facts come from
    inner: "Steps" = ()  # of a negation or a count


Steps: TypeAlias = tuple[Step, ...]


class Tree(NamedTuple):
    """The goals that hang from a variable: those about it alone, and each link to another with what hangs from that."""

    variable: Argument
    own: Steps
    branches: tuple[tuple[Step, "Tree"], ...]


@dataclass(eq=False)
class Part:
    """Goals that share no variable with the others but the item, and how to evaluate them."""

    steps: Steps
    is_personal: bool
    tree: Tree | None = None  # if they form one, it can be summed from its leaves inwards
    whole: "Plan" = ()  # or by inclusion and exclusion: all proofs of a tree,
    less: "Plan" = ()  # less those in which two variables are one object
    is_less_rated: bool = False  # whether only a rated item can have those
    denied: "Plan" = ()  # or as the opposite of what a negation holds
    relaxed: Tree | None = None  # or by joins, for the items that satisfy this tree among the goals,
    start: Var | None = None  # or outwards from these rated items, where names lead from them to few others
    truth: Flags | None = None  # by row, once known, unless it depends on ratings

    @property
    def is_short(self) -> bool:
        """Whether one item's proofs are sure to be few enough to list."""
        return sum(len(step.args) == 2 for step in self.steps) <= 2


Plan: TypeAlias = tuple[Part, ...]  # its value is the product of the parts' values


@dataclass(frozen=True)
class Planner:
    """For goals whose relations all have facts, and whose arguments are all variables."""

    language: Language
    item: Var
    kinds: Mapping[Argument, str]

    def plan(self, goals: Goals) -> Plan:
        def cost(part: Part) -> tuple[bool, ...]:
            return len(variables_in(*(step.goal for step in part.steps))) > 1, part.is_personal, not part.tree

        return tuple(sorted(map(self._part, conditions(goals, self.item)), key=cost))

    def steps(self, goals: Iterable[Goal]) -> Steps:
        def step(goal: Goal) -> Step:
            known = Step(goal, frozenset(variables_in(goal)))
            if not isinstance(goal, Literal):
                return known._replace(inner=self.steps(goal.literals))
            return known if goal.is_comparison else known._replace(args=goal.args, source=self.language[goal].source)

        return tuple(map(step, goals))

    def is_personal(self, goals: Goals) -> bool:
        return any(self.language[each].is_personal for each in lookups(literals_in(*goals)))

    def rated(self, goals: Goals) -> list[Var]:
        """The variables that can stand only for rated items."""
        kinds = (zip(goal.args, self.language[goal].kinds, strict=True) for goal in lookups(goals))
        return variables_in(*(arg for each in kinds for arg, kind in each if kind == "rated"))

    def _part(self, goals: Goals) -> Part:
        part, differences = Part(self.steps(goals), self.is_personal(goals)), list(filter(_is_difference, goals))
        if len(goals) == 1 and isinstance(goals[0], Not):
            return replace(part, denied=self.plan(goals[0].literals))
        if not self._is_tree([goal for goal in goals if goal not in differences]):
            return replace(part, relaxed=self._relaxed(goals), start=self._start(goals))
        if not differences:
            return replace(part, tree=_tree(part.steps, self.item))
        one, other = sorted(variables_in(differences[0]), key=lambda variable: variable != self.item)
        rest = tuple(goal for goal in goals if goal != differences[0])
        merged = tuple(goal.substitute({other: one}) for goal in rest)
        is_rated = self.item in self.rated(merged)
        return replace(part, whole=self.plan(rest), less=self.plan(merged), is_less_rated=is_rated)

    def _relaxed(self, goals: Goals) -> Tree | None:
        tree: list[Goal] = []
        for goal in lookups(goals) * 3:
            tree += [goal] if goal not in tree and self._is_tree([*tree, goal]) else []
        return _tree(self.steps(tree), self.item) if len(tree) > 1 else None

    def _start(self, goals: Goals) -> Var | None:
        links = [goal for goal in lookups(goals) if len(goal.args) == 2 and self.kinds[goal.args[1]] != "number"]
        kinds = {(self.kinds[goal.args[1]], self.language.slot_kind(self.language[goal])) for goal in links}
        reached = tied(links, self.item) - {self.item} if kinds == {("name", "names")} else set()
        return next((variable for variable in self.rated(goals) if variable in reached), None)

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


def _tree(steps: Steps, variable: Argument) -> Tree:
    links = [step for step in steps if len(step.args) == 2 and variable in step.args]
    rest = tuple(step for step in steps if step not in links)
    branches = tuple((link, _tree(rest, link.args[link.args[0] == variable])) for link in links)
    return Tree(variable, about(steps, variable), branches)


def about(steps: Steps, variable: Argument) -> Steps:
    """The tests and the literals of one argument that concern just this variable."""
    return tuple(step for step in steps if len(step.args) < 2 and not step.inner and step.variables == {variable})


def _is_difference(goal: Goal) -> bool:
    return isinstance(goal, Literal) and goal.predicate == "\\=" and len(variables_in(goal)) == 2
