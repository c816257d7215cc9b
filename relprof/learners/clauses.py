"""A model whose scores are a program's, and nothing else. The weighted and the exact learner are both of this kind."""

from abc import abstractmethod
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from relprof.data.history import History
from relprof.data.index import Floats, Rows
from relprof.explain.explanation import Explanation, Part
from relprof.explain.wording import counted, no_history, sentence
from relprof.learners.base import Editable, Model
from relprof.learners.edits import Edit
from relprof.relations import bans, reasons
from relprof.relations.facts import Facts
from relprof.relations.language import SIGNS, Language
from relprof.relations.program import Program, Weighted
from relprof.relations.query import lookups

_SPECIFIC = 4  # a series or an author makes a better sentence than a somewhat heavier part that any item might have


class ClauseModel(Model, Editable):
    def __init__(self, history: History) -> None:
        super().__init__(history)
        self._edits: Sequence[Edit] = ()
        self._steered: dict[bool, tuple[Program, Program]] = {}
        self._scored: tuple[Program, Rows, Floats] | None = None

    @abstractmethod
    def learned(self, for_lists: bool) -> Program:
        """What the ratings alone give. The `picks` and `skips` clauses are needed only `for_lists`."""

    def usual(self, clause: Weighted) -> Weighted:
        """How a clause that the reader has turned counts once the learner no longer has it."""
        return clause

    @property
    def language(self) -> Language:
        return Language.of(self.catalog, self.history.scale)

    def steer(self, edits: Sequence[Edit]) -> None:
        self._edits, self._steered = [edit for edit in edits if edit.kind in ("ban", "turn")], {}

    def program(self, for_lists: bool = True) -> Program:
        learned = self.learned(for_lists)
        if for_lists not in self._steered or self._steered[for_lists][0] is not learned:
            self._steered[for_lists] = learned, self.edited(learned, self._edits, for_lists)
        return self._steered[for_lists][1]

    def edited(self, learned: Program, edits: Sequence[Edit], for_lists: bool = True) -> Program:
        if not edits:
            return learned
        language, clauses = self.language, {each.clause: each for each in learned.clauses}
        banned = [edit.clause(language) for edit in edits if edit.kind == "ban"]
        for edit in edits:
            if edit.weight is not None:
                clause = edit.clause(language)
                turned = clauses.get(clause) or self.usual(Weighted(clause, 0))
                clauses[clause] = replace(turned, weight=SIGNS[clause.head.predicate] * edit.weight)
        kept = [
            each
            for each in clauses.values()
            if each.weight
            and (for_lists or each.is_about_enjoying)
            and not any(bans.covers(language, ban, each.clause) for ban in banned)
        ]
        muted = {symbol for ban in banned for symbol in bans.muted(language, ban)}
        facts = Facts(learned.facts.history, learned.facts.degrees, muted) if muted else learned.facts
        # What a banned clause added to the average item goes to the base, so that a ban tips no verdict by itself.
        gone = tuple(
            each for each in learned.clauses if each.is_about_enjoying and each.clause not in {k.clause for k in kept}
        )
        sample = facts.stats.sample[:: 1 + len(facts.stats.sample) // 500]
        lost = 0 if learned.is_exact or not len(sample) else Program(learned.facts, 0, gone).scores(sample).mean()
        return replace(learned, facts=facts, base=learned.base + float(lost), clauses=tuple(kept))

    def score(self, rows: Rows) -> Floats:
        """Callers ask for the scores and the verdicts of the same items in turn."""
        program = self.program(for_lists=False)
        if self._scored is None or self._scored[0] is not program or not np.array_equal(self._scored[1], rows):
            self._scored = program, rows.copy(), program.scores(rows)
        return self._scored[2].copy()

    def rank_scores(self, rows: Rows) -> Floats:
        return self.program().scores(rows)

    def explain(self, row: int) -> Explanation:
        found = self._explanation(row, reasons.parts(self.program(), np.array([row]))[0], None, self._saliences())
        parts = tuple(part for part in found.parts if part.question == "likes")
        others = tuple(part for part in found.parts if part.question != "likes")
        return replace(found, score=sum(part.value for part in parts), parts=parts, list_parts=others)

    def explain_ranks(self, rows: Rows) -> list[Explanation]:
        said, salience = set[str](), self._saliences()
        found = zip(rows.tolist(), reasons.parts(self.program(), rows), strict=True)
        return [self._explanation(row, parts, said, salience) for row, parts in found]

    def _explanation(
        self, row: int, parts: list[Part], said: set[str] | None, salience: dict[str, float]
    ) -> Explanation:
        """The reason backs the verdict. In a list it is what speaks for the item, and not `said` of an earlier one."""
        program, noun = self.program(), self.language.noun
        liked = f"{self.history.scale.you_liked} {self.history.liked.sum()} of {counted(len(self.history), noun)}"
        base = Part(
            "base", program.base, "Not a like unless a rule covers it" if program.is_exact else f"Base rate: {liked}"
        )
        enjoying = [part for part in parts if part.question == "likes"]
        is_liked = program.base + sum(part.value for part in enjoying) > 0
        side = 1 if is_liked or said is not None else -1
        telling = [part for part in (enjoying if said is None else parts) if side * part.value > 0]
        telling.sort(key=lambda part: (part.text in (said or ()), -abs(part.value) * salience[part.clause or ""]))
        if telling:
            reason = telling[0].text
            (set() if said is None else said).add(reason)
        elif program.is_exact:
            reason = "None of your rules covers it"
        else:
            reason = (
                f"No rule speaks {'for' if side > 0 else 'against'} it, and {liked}"
                if self.history
                else no_history(self.catalog)
            )
        score = program.base + sum(part.value for part in parts)
        return Explanation(self.catalog.items[row], score, is_liked, sentence(reason), (*_distinct(parts), base))

    def _saliences(self) -> dict[str, float]:
        return {str(each.clause): self._salience(each) for each in self.program().clauses}

    def _salience(self, weighted: Weighted) -> float:
        relations = [self.language[literal] for literal in lookups(weighted.clause.body)]
        is_specific = any(self.catalog.slots.get(each.slot or "") == "names" or each.rule for each in relations)
        return (
            _SPECIFIC
            if is_specific or (weighted.origin == "learned" and weighted.is_about_enjoying)
            else np.inf
            if weighted.origin == "exception"
            else 1
        )


def _distinct(parts: Sequence[Part]) -> list[Part]:
    """Two clauses may rest on the same facts, which are then told once."""
    texts = [part.text for part in parts]
    again = "The same again, by rule {}".format
    return [
        part if texts.index(part.text) == n else replace(part, text=again(part.clause)) for n, part in enumerate(parts)
    ]
