"""A clause beside the reader's own ratings: which of them it covers, and whether they bear it out."""

from dataclasses import replace
from functools import cached_property

import numpy as np

from relprof.data.index import Flags, Floats, Rows
from relprof.explain.theory import Fact, Rule
from relprof.explain.wording import Cited, cite, counted, percent, titles, with_ratings, you_gave
from relprof.logic.terms import Clause, Literal
from relprof.relations import evaluator
from relprof.relations.english import reading
from relprof.relations.facts import Facts
from relprof.relations.goals import lookups
from relprof.relations.language import Relation
from relprof.relations.program import Program, Weighted
from relprof.relations.query import query

_LATEST = 1_000  # ratings on which a clause that compares items is tried
_OPPOSITES = {"liked": "disliked", "disliked": "liked"}


class Coverage:
    """No item is its own evidence. A graded clause that holds of most items counts on the third that it fits best."""

    def __init__(self, program: Program, weighted: Weighted) -> None:
        self.program, self.weighted, self.clause = program, weighted, weighted.clause
        self.history, self.language, self.query = program.facts.history, program.language, program.query(weighted)
        self.sign = weighted.sign
        self.tried = np.arange(len(self.history))[-_LATEST * self.query.is_personal :]

    def rule(self) -> Rule:
        weighted = self.weighted
        is_right = self.history.liked == (self.sign > 0) if weighted.is_about_enjoying else self.sign > 0
        right, wrong = (self._cited(self.covered & side) for side in (is_right, np.logical_not(is_right)))
        if not self.clause.variables:
            title = self.history.catalog[str(self.clause.head.args[0])].short_title
            given = f"Given: {title} is {'a' if self.sign > 0 else 'no'} like."
            english = f"An exception: {you_gave(right)}." if right else given
            return Rule(self.clause, english, weighted.origin, weighted.weight, right)
        is_outright = weighted.origin == "reader" or self.program.is_exact
        english = reading(
            self.language, self.clause, "outright" if is_outright else "learned" if self.agrees else "start"
        )
        if not (is_outright or self.agrees or self._is_circular):
            english += " That is a starting rule, which your own history does not bear out so far." * (
                weighted.origin == "starter"
            )
        examples = f": {titles(right or wrong, 2)}" if right or wrong else ""
        summary = [self._shares] if weighted.origin != "starter" or not weighted.is_about_enjoying else []
        summary += [self._verdicts] if weighted.is_about_enjoying and self.covered.any() else []
        record = "" if self._is_circular or not len(self.history) else "; ".join(summary) + examples
        found = Rule(self.clause, english, weighted.origin, weighted.weight, right, wrong, record, tuple(self._facts()))
        found = replace(found, curve=weighted.curve, unit=weighted.unit)
        return found if self._is_circular else replace(found, share=self.share, catalogue_share=self.catalogue_share)

    def backing(self, text: str, row: int) -> str:
        """A reason, with what makes the clause the reader's."""
        others = self.covered & (self.history.rows != row)
        if not self.clause.variables:
            cause = you_gave(self._cited(self.covered)) if self.covered.any() else "the given theory says so"
            return f"An exception to your rules: {cause}"
        if not self.weighted.is_about_enjoying:
            return f"{text}: that is {self._shares}"
        if not others.any():
            return text
        if others.sum() <= 2:
            return f"{text}, like {with_ratings(self.examples(row))}"
        such = counted(int(others.sum()), f"such {self.language.noun}")
        likes = (others & self.history.liked).sum()
        return f"{text}, and {self.history.scale.you_liked} {likes} of your {such}: {you_gave(self.examples(row))}"

    def examples(self, row: int) -> tuple[Cited, ...]:
        """The covered items on the clause's side that are most like this one."""
        history, positions = self.history, np.flatnonzero(self.covered & (self.history.rows != row))
        similarity = self.program.facts.of(Facts.similar).block(np.array([row]), history.rows[positions])[0].round(6)
        keys = positions, self.sign * history.values[positions], similarity, history.liked[positions] == (self.sign > 0)
        return cite(history, positions[np.lexsort(keys)][::-1][:3])

    @cached_property
    def covered(self) -> Flags:
        """By position."""
        rows, covered = self.history.rows[self.tried], np.zeros(len(self.history), bool)
        if self._is_circular:
            return covered
        if self.weighted.curve == "once":
            covered[self.tried] = evaluator.holds(self.program.facts, self.query, rows)
            return covered
        plain = self.program.facts.of(_ungraded)
        support = evaluator.support(plain, self.query, rows)
        if self.weighted.is_about_enjoying and 2 * np.count_nonzero(support) > len(rows):
            if self._mirror != self.clause:  # closer on average to the one side than to the other
                ours = (self.history.liked == (self.sign > 0))[self.tried]
                mirror = evaluator.support(plain, query(self.language, self._mirror), rows)
                sizes = np.count_nonzero(self.history.liked == (self.sign > 0)) - ours
                support = support / sizes.clip(1) - mirror / (len(self.history) - 1 - sizes).clip(1)
                support -= support.min()
            support *= support > np.quantile(support, 2 / 3)
        covered[self.tried] = support > 0
        return covered

    @property
    def share(self) -> float:
        return float(self.covered.sum() / max(len(self.tried), 1))

    @cached_property
    def catalogue_share(self) -> float:
        sample = self.program.facts.stats.sample
        sample = sample[:: 1 + len(sample) // _LATEST] if self.query.is_personal else sample
        return float(evaluator.holds(self.program.facts, self.query, sample).sum() / max(len(sample), 1))

    @property
    def agrees(self) -> bool:
        if not self.weighted.is_about_enjoying:
            return not self._is_circular and len(self.tried) > 0 and self.sign * (self.share - self.catalogue_share) > 0
        liked = self._means(self.history.liked)
        return bool(
            self.sign * np.subtract(*self._means(self.history.values)) > 0 and self.sign * np.subtract(*liked) >= 0
        )

    @property
    def _shares(self) -> str:
        ours, theirs = percent(self.share), percent(self.catalogue_share or 1e-9 * self.query.is_personal)
        return f"{ours} of your {self.language.noun}s, and {theirs} of the catalogue"

    @property
    def _verdicts(self) -> str:
        scale = self.history.scale
        liked = f"{scale.you_liked} {(self.covered & self.history.liked).sum()} of {self.covered.sum()}"
        if scale.has_events:
            return liked + f", against {percent(self._means(self.history.liked)[1])} of the rest" * (self.share < 1)
        inside, outside = (scale.describe(round(each, 1)) for each in self._means(self.history.values))
        return f"{liked}, at {inside} on average" + f" against {outside} for the rest" * (self.share < 1)

    def _means(self, values: Floats | Flags) -> tuple[float, float]:
        """Over the covered ratings and over the others. They are equal if either is missing."""
        values, covered = values[self.tried], self.covered[self.tried]
        if covered.all() or not covered.any():
            return (mean := float(values.mean()) if len(values) else 0.0), mean
        return float(values[covered].mean()), float(values[~covered].mean())

    def _cited(self, chosen: Flags) -> tuple[Cited, ...]:
        positions = np.flatnonzero(chosen)[::-1]
        return cite(self.history, positions[np.argsort(-self.sign * self.history.values[positions], kind="stable")])

    @property
    def _mirror(self) -> Clause:
        body = (
            replace(goal, predicate=_OPPOSITES.get(goal.predicate, goal.predicate))
            for goal in lookups(self.clause.body)
        )
        return Clause(self.clause.head, tuple(body))

    @cached_property
    def _own_relations(self) -> list[Relation]:
        """Those that say what the reader thinks of a name or of a rated item."""
        relations = dict.fromkeys(self.language[literal] for literal in lookups(self.clause.body))
        return [each for each in relations if each.is_personal and each.kinds in (("name",), ("rated",))]

    @property
    def _is_circular(self) -> bool:
        """Whether it rests on names that the rated items themselves made the reader's."""
        return any(each.kinds == ("name",) for each in self._own_relations) and self.weighted.origin == "starter"

    def _facts(self) -> list[Fact]:
        facts, found = self.program.facts, []
        for relation in self._own_relations:
            assert relation.source
            degrees, kind = facts.of(relation.source).round(6), relation.kinds[0]
            if kind == "name" or (self.weighted.curve == "sum" and facts.degrees is not None):
                held = np.flatnonzero(degrees) if kind == "name" else self._linked(np.flatnonzero(degrees))
                for value in held[np.argsort(-degrees[held], kind="stable")].tolist():
                    term = str(facts.constant(kind, value))
                    name = facts.stats.label(relation.slot, term) if kind == "name" else facts.catalog[term].short_title
                    found.append(Fact(str(Literal(relation.name, (term,))), name, float(degrees[value])))
        return found

    def _linked(self, rows: Rows) -> Rows:
        """Of these rated items, those with a name to share: a book in no series gives `same_series` nothing."""
        for relation in map(self.language.__getitem__, lookups(self.clause.body)):
            if relation.rule and relation.slot:
                rows = np.intersect1d(rows, self.history.rows[self.program.facts.rated_terms(relation.slot).owners])
        return rows


def _ungraded(facts: Facts) -> Facts:
    return facts.graded(None)
