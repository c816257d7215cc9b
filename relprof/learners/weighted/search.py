"""The search for a reader's own clauses: a beam over conjunctions of conditions and of their negations.

It serves both questions. They differ in the sums over items that they keep, and in what those make a clause worth.
"""

from collections.abc import Callable, Iterable, Sequence
from typing import NamedTuple

import numpy as np

from relprof.data.index import Flags, Floats
from relprof.logic.terms import Clause, Goal, Literal, Not
from relprof.relations.goals import comparisons
from relprof.relations.language import ITEM
from relprof.relations.refinements import Condition, Conditions, Form, conjoined

_BEAM, _LONGEST = 4, 3
_NEGATION_PRICE, _DIGIT_PRICE = 1.0, 0.5
_FAVOUR = 2.0
_HOPELESS = 0.6  # the share of its price by which a clause may fall short, and still be refined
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
        self.conditions, self._by_column = conditions, conditions.table.T.tocsr().astype(float)
        forms, language = conditions.form_numbers, conditions.language
        self._prices = np.log(np.maximum(conditions.rivals, _FEWEST_RIVALS))[forms] * price
        self._prices += _DIGIT_PRICE * conditions.digits()
        self._favour = np.ones(len(forms))
        self._favour[conditions.columns(favoured)] = _FAVOUR
        self._prices /= self._favour
        is_word = np.array([form.is_word(language) for form in conditions.forms], bool)[forms]
        self._lead_prices = self._prices * np.where(is_word, 1, discount)
        is_plain = [not (form.is_numeric or form.is_personal(language)) for form in conditions.forms]
        self._is_negatable = np.array(is_plain, bool)[forms]
        self._accepted: list[set[tuple[int, bool]]] = []
        self._is_open = np.ones(len(forms), bool)

    def best(self, moments: Floats, evidence: Evidence) -> Candidate | None:
        """The clause that is worth most, if any pays its price. `moments` has a row for each sum over the items.

        Its second row says how many items each one counts for.
        """
        beam = [best := Candidate((), np.ones(moments.shape[1], bool))]
        for _ in range(_LONGEST if len(self._prices) else 0):
            found = self._refinements(beam, moments, evidence)
            new = (each for each in found if set(each.conditions) not in self._accepted)
            best = max([best, *new], key=lambda each: each.worth)
            if not (beam := [each for each in found if each.worth >= -_HOPELESS * each.price]):
                break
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
        for column, is_negated in self._reduced(candidate):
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

    def _refinements(self, beam: Sequence[Candidate], moments: Floats, evidence: Evidence) -> list[Candidate]:
        """The next beam: of each clause's best new condition for each form and each side, those worth most.

        The arrays' axes are the clause, whether the condition is negated, and its column.
        """
        is_first, forms = not beam[0].conditions, self.conditions.form_numbers
        within = np.array([each.covered for each in beam]) * moments[:, None]
        whole = within.sum(axis=2)[:, :, None]
        sums = (self._by_column @ within.reshape(-1, within.shape[2]).T).T.reshape(len(moments), len(beam), -1)
        sums = sums[:, :, None] if is_first else np.stack([sums, whole - sums], axis=2)
        allowed = whole[1, :, None] - sums[1] > (0 if is_first else _LEAST_EXCLUDED)
        allowed &= self._is_open
        allowed[:, 1:] &= self._is_negatable
        for flags, parent in zip(allowed, beam, strict=True):
            for column, _ in parent.conditions:
                flags[:, self.conditions.synonyms(column)] = False
        (parents, negations, columns), signed = allowed.nonzero(), evidence(sums[:, allowed])
        prices = (self._lead_prices if is_first else self._prices)[columns] + _NEGATION_PRICE * negations
        prices += np.array([each.price for each in beam])[parents]
        leads = columns if is_first else np.array([each.conditions[0][0] for each in beam])[parents]
        worths = abs(signed) * self._favour[leads] - prices
        better = ((signed != 0) & (worths > np.array([each.worth for each in beam])[parents])).nonzero()[0]
        better = better[np.argsort(-worths[better], kind="stable")]
        kinds = (2 * parents[better] + negations[better]) * len(self.conditions.forms) + forms[columns[better]]
        leaders = np.sort(np.unique(2 * kinds + (signed[better] > 0), return_index=True)[1])
        found = []
        for n in better[leaders[:_BEAM]].tolist():
            parent, column, is_negated = beam[parents[n]], int(columns[n]), bool(negations[n])
            conditions, sign = (*parent.conditions, (column, is_negated)), 1 if signed[n] > 0 else -1
            covered = parent.covered & self._meets(column, is_negated)
            found.append(Candidate(conditions, covered, prices[n], worths[n], sign))
        return found

    def _meets(self, column: int, is_negated: bool) -> Flags:
        flags = np.full(self._by_column.shape[1], is_negated)
        flags[self._by_column.indices[slice(*self._by_column.indptr[column : column + 2])]] = not is_negated
        return flags

    def _reduced(self, candidate: Candidate) -> tuple[tuple[int, bool], ...]:
        """Its conditions, less any that later ones have made idle, as `P >= 100` does `P >= 90`."""
        kept = candidate.conditions
        for condition in candidate.conditions[:-1]:
            others = tuple(each for each in kept if each != condition)
            if np.array_equal(np.all([self._meets(*each) for each in others], axis=0), candidate.covered):
                kept = others
        return kept
