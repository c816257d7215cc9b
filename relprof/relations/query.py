"""A clause made ready to evaluate: Object Identity spelled out, rules unfolded, and its parts planned."""

from collections.abc import Sequence
from dataclasses import replace
from functools import cached_property, lru_cache, partial
from itertools import combinations, count

from relprof.logic.terms import (
    ANONYMOUS,
    Argument,
    Clause,
    Goal,
    Literal,
    Var,
    literals_in,
    variables_in,
)
from relprof.relations.facts import Source
from relprof.relations.goals import Goals, lookups, opened, tests
from relprof.relations.language import Language
from relprof.relations.plan import Plan, Planner, Steps

_REMEMBERED_TRUTHS = 50_000_000  # bytes


class Query:
    def __init__(self, language: Language, item: Var, body: Goals) -> None:
        self.language, self.item = language, item
        self._fresh = (Var(f"_{n}") for n in count() if Var(f"_{n}") not in variables_in(item, *body))
        self.kinds: dict[Argument, str] = {item: "item"}
        self.with_variables: dict[Goal, Literal] = {}  # in the place of its constants and ranges
        self.named = self._named(body)
        self.explicit = self._distinct(self.named, (item,))  # a plain Prolog body that means the same
        self.goals = self._flat(self.explicit)  # of relations with facts, whose arguments are all variables
        self._planner = Planner(language, item, self.kinds)

    @cached_property
    def plan(self) -> Plan:
        return self._planner.plan(self.goals)

    @cached_property
    def steps(self) -> Steps:
        return self._planner.steps(self.goals)

    @cached_property
    def is_personal(self) -> bool:
        return self._planner.is_personal(self.goals)

    @cached_property
    def is_settled(self) -> bool:
        """Whether it asks nothing about the reader but what comes from their settled ratings."""
        relations = [self.language[each] for each in lookups(literals_in(*self.goals))]
        return all(each.is_settled for each in relations if each.is_personal)

    @cached_property
    def is_specific(self) -> bool:
        """Whether it speaks of a name, such as an author's, or uses a rule that does."""
        relations = [self.language[each] for each in lookups(self.named)]
        return any(self.language.slot_kind(each) == "names" or each.rule for each in relations)

    @cached_property
    def evidence(self) -> set[str]:
        """The relations that it needs facts of, and those that they are drawn from."""
        relations = [self.language[each] for each in lookups(opened(self.named))]
        return {name for each in relations for name in (each.name, each.evidence)}

    @cached_property
    def rated(self) -> Var | None:
        """The first variable, other than the item, that stands for a rated item."""
        rated = set(self._planner.rated(self.goals)) - {self.item}
        return next((variable for variable in variables_in(*lookups(self.named)) if variable in rated), None)

    @cached_property
    def opened(self) -> "Query":
        """With what a count counts in its place, so that its proofs can be shown."""
        goals = tuple(opened(self.named))
        return self if goals == self.named else query_of(self.language, self.item, goals)

    @cached_property
    def linear_in(self) -> tuple[str, Source] | None:
        """If the support is a sum over the facts of the last literal: the rest of the clause, and their source."""
        match self.named, self.plan:
            case (*rest, Literal(args=(variable,)) as last), (part,) if variable != self.item:
                is_tree, source = all(each.tree for each in part.whole or [part]), self.language[last].source
                if (
                    source
                    and is_tree
                    and not self.is_settled
                    and [step.source for step in self.steps].count(source) == 1
                ):
                    return Clause(Literal("rest", (self.item, variable)), tuple(rest)).wire, source
        return None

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


class _Queries:
    """Those of a language, which all its readers share."""

    def __init__(self, language: Language) -> None:
        remembered = lru_cache(maxsize=min(2_000, max(64, _REMEMBERED_TRUTHS // max(language.stats.shape[0], 1))))
        self.of_body = remembered(partial(Query, language))
        self.of_clause = remembered(self._of_clause)

    def _of_clause(self, clause: Clause, _text: str) -> Query:
        """The text tells apart clauses that are equal but for the names of their variables."""
        if isinstance(item := clause.head.args[0], Var):
            return self.of_body(Var("B") if item == ANONYMOUS else item, clause.body)
        return self.of_body(Var("B"), (Literal("=", (Var("B"), item)),))


def query_of(language: Language, item: Var, body: Goals) -> Query:
    return language.stats.remembered(language, partial(_Queries, language)).of_body(item, body)


def query(language: Language, clause: Clause) -> Query:
    """A clause about one item, such as `likes('5').`, holds of that item alone."""
    return language.stats.remembered(language, partial(_Queries, language)).of_clause(clause, str(clause))
