"""The search for a reader's own clauses: a beam over conjunctions of conditions and of their negations.

It serves both questions. They differ in the sums over items that they keep, and in what those make a clause worth.
"""

from collections.abc import Callable, Iterable, Sequence
from typing import NamedTuple

import numpy as np

from relprof.data.index import Flags, Floats
from relprof.logic.terms import Clause, Goal, Literal, Not
from relprof.relations.language import ITEM
from relprof.relations.query import comparisons
from relprof.relations.refinements import Condition, Conditions, Form, conjoined

_BEAM, _LONGEST = 4, 3
_NEGATION_PRICE, _DIGIT_PRICE = 1.0, 0.5
_FAVOUR = 2.0
_FEWEST_RIVALS = 50
_LEAST_EXCLUDED = 2.5  # items, by each further condition

# From the sums over the items that a clause covers, a column for each clause, to its signed evidence in nats.
Evidence = Callable[[Floats], Floats]


class Candidate(NamedTuple):
    conditions: tuple[tuple[int, bool], ...]  # a column, and whether it is negated
    covered: Flags
    price: float = 0.0
    worth: float = -np.inf  # its evidence less its price
    sign: int = 1


class Search:
    """A condition's price is that of naming it among the others of its form, so a word must prove more than a tag.

    A `discount` applies to the first condition of a clause, unless that is a word. The `favoured` conditions cost less,
    and the evidence of a clause that starts with one counts for more.
    """

    def __init__(
        self, conditions: Conditions, price: float, discount: float = 1, favoured: Iterable[Condition] = ()
    ) -> None:
        self.conditions, self._by_column = conditions, conditions.table.T.tocsr()
        forms = conditions.form_numbers
        self._prices = np.log(np.maximum(np.bincount(forms, minlength=1), _FEWEST_RIVALS))[forms] * price
        is_word = np.array([form.is_word(conditions.language) for form in conditions.forms], bool)[forms]
        self._prices += _DIGIT_PRICE * conditions.digits()
        self._lead_prices = self._prices * np.where(is_word, 1, discount)
        is_plain = [not (form.is_numeric or form.is_personal(conditions.language)) for form in conditions.forms]
        self._is_negatable = np.array(is_plain, bool)[forms]
        self._favour = np.ones(len(forms))
        self._favour[conditions.columns(favoured)] = _FAVOUR
        self._accepted: list[set[tuple[int, bool]]] = []
        self._is_open = np.ones(len(forms), bool)

    def best(self, moments: Floats, evidence: Evidence) -> Candidate | None:
        """The clause that is worth most, if any pays its price. `moments` has a column for each sum.

        Its second column says how many items each row counts for.
        """
        beam = [best := Candidate((), np.ones(len(moments), bool))]
        for _ in range(_LONGEST if len(self._prices) else 0):
            found = [each for parent in beam for each in self._refinements(parent, moments, evidence)]
            beam = sorted(found, key=lambda each: -each.worth)[:_BEAM]
            best = max(
                [best, *(each for each in beam if set(each.conditions) not in self._accepted)],
                key=lambda each: each.worth,
            )
        return best if best.worth > 0 else None

    def accept(self, candidate: Candidate) -> None:
        """No later clause has a synonym of what this one starts with."""
        self._accepted.append(set(candidate.conditions))
        lead = candidate.conditions[0][0]
        self._is_open[self.conditions.synonyms(lead)] = False
        self._is_open[lead] = True
        self._is_open[self.conditions.opposites(lead)] = False

    def clause(self, candidate: Candidate, heads: Sequence[str]) -> Clause:
        body: list[Goal] = []
        bounded: dict[Form, Literal] = {}
        for column, is_negated in candidate.conditions:
            condition, language = self.conditions[column], self.conditions.language
            goals = condition.goals(language)
            if is_negated:
                body += conjoined(language, body, (Not(goals),))
            elif condition.form in bounded:  # a second bound on the same number
                body.append(
                    Literal(condition.operator, (bounded[condition.form].args[0], comparisons(goals)[-1].args[1]))
                )
            else:
                body += conjoined(language, body, goals)
                bounded |= {condition.form: comparisons(body)[-1]} if condition.form.is_numeric else {}
        return Clause(Literal(heads[candidate.sign < 0], (ITEM,)), tuple(body))

    def _refinements(self, parent: Candidate, moments: Floats, evidence: Evidence) -> list[Candidate]:
        """For each form and each side, the best condition to add, if it is worth adding."""
        if parent.conditions and parent.worth < -0.6 * parent.price:
            return []
        within = moments * parent.covered[:, None]
        sums, is_open = (self._by_column @ within).T, self._is_open.copy()
        for column, _ in parent.conditions:
            is_open[self.conditions.synonyms(column)] = False
        options = [(False, sums, is_open)]
        if parent.conditions:
            options.append((True, within.sum(axis=0)[:, None] - sums, is_open & self._is_negatable))
        own_prices = self._prices if parent.conditions else self._lead_prices
        own_prices = own_prices / self._favour
        favour = self._favour[parent.conditions[0][0]] if parent.conditions else self._favour
        found, forms = [], self.conditions.form_numbers
        for is_negated, each, allowed in options:
            signed, prices = evidence(each), parent.price + own_prices + _NEGATION_PRICE * is_negated
            allowed = allowed & (within[:, 1].sum() - each[1] > _LEAST_EXCLUDED * bool(parent.conditions))
            worths = np.where(allowed & (signed != 0), abs(signed) * favour - prices, -np.inf)
            better = np.flatnonzero(worths > parent.worth)
            better = better[np.argsort(-worths[better], kind="stable")]
            leaders = np.sort(np.unique(2 * forms[better] + (signed[better] > 0), return_index=True)[1])
            for column in better[leaders[:_BEAM]].tolist():
                holders = self._by_column.indices[slice(*self._by_column.indptr[column : column + 2])]
                covered = parent.covered & (np.bincount(holders, minlength=len(moments)) != is_negated)
                conditions = (*parent.conditions, (column, is_negated))
                found.append(
                    Candidate(conditions, covered, prices[column], worths[column], int(np.sign(signed[column])))
                )
        return found
