"""One reader's weighted theory: its verdicts, its explanations and the reader's say in it."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np

from relprof.data.history import History
from relprof.data.index import Flags, Floats, Rows
from relprof.errors import InputError, NotFoundError, suggest
from relprof.explain.change import Revision
from relprof.explain.explanation import Explanation, Miss, Part
from relprof.explain.theory import Rule, Theory
from relprof.explain.wording import cite, counted, sentence
from relprof.learners.base import Model, Ranking
from relprof.learners.edits import Edit
from relprof.learners.interest import Interest, rerank
from relprof.learners.likeness import Comparison
from relprof.learners.rules import english, export
from relprof.learners.rules.checking import checked
from relprof.learners.rules.drafts import Draft, Term
from relprof.learners.rules.facts import Facts, blocks
from relprof.learners.rules.language import ITEM, Language
from relprof.learners.rules.reasoner import Reasoner
from relprof.learners.rules.reasons import Reasons
from relprof.learners.rules.search import FAIR_TRIAL, Search, Step
from relprof.learners.rules.steering import MAX_RULES, OUTRANKS, Steering, gist, mentioned
from relprof.logic.grammar import parse_clause
from relprof.logic.terms import Clause, Literal, literals_in

_SHORTLIST = 200
_STEPS = {
    "add_clause": ("add clause", "there is a new rule"),
    "generalize": ("generalize", "a rule is made wider"),
    "specialize": ("specialize", "a rule is made narrower"),
    "add_literal": ("add positive literals", "a rule asks for more"),
    "add_negation": ("add negated literal", "a rule has an exception"),
    "drop_clause": ("drop clause", "a rule is dropped"),
}


class _Fitted(NamedTuple):
    """The clauses in force, less the banned ones, with their weights."""

    drafts: list[Draft]
    fires: Floats
    base: float
    weights: Floats
    facts: Facts


class RulesModel(Model):
    def __init__(self, history: History, max_clauses: int, max_literals: int) -> None:
        super().__init__(history)
        self.language = Language(history.catalog, history.scale)
        self.reasoner = Reasoner(history)
        self.search = Search(self.reasoner, max_clauses, max_literals)
        self.steering = Steering((), self.language)
        self._fitted: _Fitted | None = None
        self._compared: tuple[History, bytes, Comparison] | None = None
        self._scored: tuple[_Fitted, bytes, Floats] | None = None

    def learn(self, history: History) -> Sequence[Revision]:
        self.history, self._fitted = history, None
        steps = [(step, so_far) for so_far in self.reasoner.follow(history) for step in self.search.revise()]
        return [self._revision(step, so_far) for step, so_far in steps if self._is_shown(step.after or step.before)]

    def state(self) -> Any:
        return [draft.to_data(self.catalog) for draft in self.search.drafts]

    def resume(self, history: History, state: Any) -> None:
        self.history = history
        list(self.reasoner.follow(history))
        self.search.drafts = [Draft.from_data(data, self.search.traits) for data in state]

    @property
    def fitted(self) -> _Fitted:
        if self._fitted is None:
            drafts = list(filter(self._is_shown, self.search.drafts))
            fires, fit = self.search.fit(drafts)
            kept = [n for n, draft in enumerate(drafts) if fit.weights[n] * draft.sign > 0]
            kept.sort(key=lambda n: -abs(fit.weights[n]))
            facts = Facts(self.reasoner, self.language)
            self._fitted = _Fitted([drafts[n] for n in kept], fires[kept], fit.base, fit.weights[kept], facts)
        return self._fitted

    # Verdicts

    def score(self, rows: Rows) -> Floats:
        # Callers ask for the scores and the verdicts of the same items in turn.
        asked = self.fitted, rows.tobytes()
        if self._scored is None or self._scored[0] is not asked[0] or self._scored[1] != asked[1]:
            scores = [self.score_block(block, self.compared(block)) for block in blocks(rows)]
            self._scored = *asked, np.concatenate([np.zeros(0), *scores])
        return self._scored[2].copy()

    def score_block(self, rows: Rows, comparison: Comparison) -> Floats:
        fitted = self.fitted
        learned = (self.reasoner.judge(fitted.drafts, rows, comparison) * fitted.weights).sum(axis=1)
        return fitted.base + learned + self.steering.judge(fitted.facts, rows) @ self.steering.weights

    def ranking(self, allowed: Flags) -> Ranking:
        """Rules leave many ties, and cannot be run on a whole catalogue, so interest picks the items to judge."""
        order = Interest(self.history, self.reasoner.likeness).scores() + self.head_start()
        return rerank(order, allowed, lambda rows, _: self.score(rows), _SHORTLIST, lambda _: -OUTRANKS / 2)

    def head_start(self) -> Floats | float:
        """What gets the items that the reader's own rules may be asking for judged first."""
        return OUTRANKS * self.steering.could_match(self.fitted.facts) if self.steering.clauses else 0.0

    def explain(self, row: int) -> Explanation:
        return self.explanation(row, self.parts(row), recommended=False)

    def explain_rank(self, row: int) -> Explanation:
        return self.explanation(row, self.parts(row), recommended=True)

    def compared(self, rows: Rows) -> Comparison:
        """Items against the rated ones. An explanation needs the same comparison several times."""
        asked = self.history, rows.tobytes()
        if self._compared is None or self._compared[:2] != asked:
            self._compared = *asked, self.reasoner.likeness.compare(rows)
        return self._compared[2]

    def parts(self, row: int) -> list[Part]:
        fitted, rows, comparison = self.fitted, np.array([row]), self.compared(np.array([row]))
        reasons = Reasons(fitted.facts, row, self.reasoner.resembled(rows, comparison)[0])
        own = np.flatnonzero(self.steering.judge(fitted.facts, rows)[0])
        learned = np.flatnonzero(self.reasoner.judge(fitted.drafts, rows, comparison)[0])
        return [
            *(self._own_part(self.steering.clauses[n], float(self.steering.weights[n]), row) for n in own),
            *(reasons.part(fitted.drafts[n], float(fitted.weights[n]), fitted.fires[n] > 0) for n in learned),
            Part("base", fitted.base, f"Base rate: you liked {self.history.liked.sum()} of {len(self.history)}"),
        ]

    def explanation(self, row: int, parts: Sequence[Part], recommended: bool) -> Explanation:
        """The sentence comes from the heaviest part on the verdict's side, or for a recommended item in its favour."""
        score = sum(part.value for part in parts)
        telling = [part for part in parts if part.kind not in ("base", "rest")]
        favour = max(telling, key=_salience, default=None)
        against = min(telling, key=_salience, default=None)
        if (
            favour
            and favour.value > 0
            and (score > 0 or recommended)
            and not (against and against.value < -OUTRANKS / 2)
        ):
            reason = favour.text
        elif against and against.value < 0 and score <= 0:
            reason = against.text
        elif not self.history:
            reason = "You have rated nothing yet"
        else:
            liked = f"you liked {self.history.liked.sum()} of {counted(len(self.history), self.language.noun)}"
            reason = f"No rule speaks {'for' if score > 0 or recommended else 'against'} it, and {liked}"
        return Explanation(self.catalog.items[row], score, score > 0, sentence(reason), tuple(parts))

    def nearest_miss(self, row: int) -> Miss | None:
        """The `likes` clause that needs the fewest changes, and of those the heaviest."""
        fitted, rows = self.fitted, np.array([row])
        likes = [(n, draft) for n, draft in enumerate(fitted.drafts) if draft.sign > 0]
        steps = {c: _steps_to(c) for _, draft in likes for c in draft.conditions}
        tried = list(dict.fromkeys(step for each in steps.values() for step in each))
        verdicts = self.reasoner.judge([Draft("likes", (c,)) for c in tried], rows, self.compared(rows))
        holds = dict(zip(tried, verdicts[0], strict=True))
        distances = [(sum(not holds[step] for c in draft.conditions for step in steps[c]), n) for n, draft in likes]
        _, position = min((pair for pair in distances if pair[0]), default=(0, None))
        if position is None:
            return None
        missing = [goal for c in fitted.drafts[position].conditions if not holds[c] for goal in self.language.goals(c)]
        return Miss(self._rule(position), tuple(map(str, missing)), english.lacking(missing, ITEM, self.language))

    # The theory

    def theory(self) -> Theory:
        fitted, steering = self.fitted, self.steering
        own = [
            self._with_record(Rule(clause, english.reading(clause, self.language, "reader"), "reader", weight), fires)
            for clause, weight, fires in zip(
                steering.clauses,
                steering.weights.tolist(),
                steering.judge(fitted.facts, self.history.rows).T,
                strict=True,
            )
        ]
        rules = [*own, *map(self._rule, range(len(fitted.drafts)))]
        used = mentioned(rule.clause for rule in rules)
        concepts = [name for name, each in self.language.predicates.items() if name in used and each.kinds == ("name",)]
        return Theory((*rules, *(fact for name in concepts for fact in self._concept_facts(name))), fitted.base)

    def to_prolog(self, rows: Rows) -> str:
        fitted = self.fitted
        clauses = [*self.steering.clauses, *map(self.language.clause, fitted.drafts)]
        weights = [*self.steering.weights.tolist(), *fitted.weights.tolist()]
        return export.program(fitted.facts, fitted.base, list(zip(clauses, weights, strict=True)), rows)

    def _rule(self, position: int) -> Rule:
        draft = self.fitted.drafts[position]
        clause, weight = self.language.clause(draft), float(self.fitted.weights[position])
        source = "ratings" if draft.is_own or self.fitted.fires[position].sum() >= FAIR_TRIAL else "guess"
        rule = Rule(
            clause, english.reading(clause, self.language, source), "learned" if draft.is_own else "starter", weight
        )
        return self._with_record(rule, self.fitted.fires[position])

    def _with_record(self, rule: Rule, fires: Floats) -> Rule:
        sign = 1 if rule.head.predicate == "likes" else -1
        covered = np.flatnonzero(fires)[::-1]
        covered = covered[np.argsort(-sign * self.history.values[covered], kind="stable")]
        is_right = self.history.liked[covered] == (sign > 0)
        return replace(rule, right=cite(self.history, covered[is_right]), wrong=cite(self.history, covered[~is_right]))

    def _concept_facts(self, name: str) -> list[Rule]:
        facts, vocabulary = self.fitted.facts, self.catalog.vocabulary
        side = "liked" if self.language.predicates[name].role == "favourite" else "disliked"
        rules = []
        for column in facts.concept(name):
            holders = facts.holders(column)
            is_right = facts.grades[side][holders]
            text = f"{vocabulary.labels[column]}: you {side} {is_right.sum()} of {len(holders)}."
            record = cite(self.history, holders[is_right]), cite(self.history, holders[~is_right])
            rules.append(Rule(Clause(Literal(name, (vocabulary.terms[column],))), text, "learned", None, *record))
        return rules

    def _revision(self, step: Step, so_far: History) -> Revision:
        before, after = (self.language.clause(draft) if draft else None for draft in (step.before, step.after))
        clause, (name, effect) = after or before, _STEPS[step.name]
        assert clause
        item = self.catalog.items[so_far.rows[-1]]
        record = f", right on {step.right} of {step.covered}" if step.covered else ""
        why = f"After {item.short_title} {effect}{record}: {english.reading(clause, self.language)}"
        return Revision(name, str(before) if before else None, str(after) if after else None, why, item.id)

    # The reader's say

    def steer(self, edits: Sequence[Edit]) -> None:
        if edits or self.steering.clauses or self.steering.bans:
            self.steering, self._fitted = Steering(edits, self.language), None

    def edit(self, kind: str, text: str) -> Edit:
        if kind == "ban":
            return Edit(kind, str(self._bannable(text)))
        if len(self.steering.clauses) >= MAX_RULES:
            raise InputError(f"A profile holds at most {MAX_RULES} rules and vetoes of your own.")
        edit = Edit(kind, str(checked(text, self.language)))
        some = np.concatenate([self.history.rows[-20:], np.arange(min(len(self.catalog), 20))])
        Steering([edit], self.language).judge(self.fitted.facts, some)  # refuses a rule that takes too long
        return edit

    def reading(self, edit: Edit) -> str:
        return english.reading(parse_clause(edit.text), self.language, "ratings" if edit.kind == "ban" else "reader")

    def _bannable(self, text: str) -> Clause:
        wanted = checked(text, self.language)
        if wanted in self.steering.clauses:
            raise InputError("That is a rule of your own. Undo it instead of banning it.")
        learned = [self.language.clause(draft) for draft in self.search.drafts]
        if not any(gist(wanted) <= gist(clause) for clause in learned):
            raise NotFoundError(f"The theory has no rule {wanted}{suggest(str(wanted), map(str, learned))}")
        return wanted

    def _is_shown(self, draft: Draft | None) -> bool:
        return draft is not None and (not self.steering.bans or self.steering.allows(self.language.clause(draft)))

    def _own_part(self, clause: Clause, weight: float, row: int) -> Part:
        proof = self.steering.proof(self.fitted.facts, clause, row)
        literals = [goal for goal in proof if isinstance(goal, Literal)]
        graded = {each.args[0] for each in literals_in(*literals) if each.predicate in self.fitted.facts.grades}
        books = cite(self.history, (n for n, rating in enumerate(self.history.ratings) if rating.item in graded))
        text = f"Your own rule: {english.reading(clause, self.language, 'reader').removesuffix('.')}"
        return Part("rule", weight, text, str(clause), tuple(map(str, proof)), books)


def _salience(part: Part) -> float:
    """A series or an author makes a better sentence than a somewhat heavier part that any item might have."""
    return part.value * (
        1e6 if abs(part.value) >= OUTRANKS else {"series": 8, "name": 3, "crowd": 0.3}.get(part.kind, 1)
    )


def _steps_to(condition: Any) -> list[Any]:
    """A condition, after the weaker ones that lead up to it."""
    if isinstance(condition, Term):
        return [condition]
    return [condition._replace(least=least) for least in range(1, condition.least + 1)]
