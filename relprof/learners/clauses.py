"""A model whose scores are a program's, and nothing else. The weighted and the exact learner are both of this kind."""

from abc import abstractmethod
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from relprof.data.history import History
from relprof.data.index import Floats, Rows
from relprof.explain.explanation import Explanation
from relprof.learners.base import Editable, Model
from relprof.learners.edits import Edit
from relprof.relations import bans
from relprof.relations.explanations import explanations
from relprof.relations.facts import Facts
from relprof.relations.language import SIGNS, Language
from relprof.relations.program import Program, Weighted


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
        (found,) = explanations(self.program(), np.array([row]), as_list=False)
        parts = tuple(part for part in found.parts if part.question == "likes")
        others = tuple(part for part in found.parts if part.question != "likes")
        return replace(found, score=sum(part.value for part in parts), parts=parts, list_parts=others)

    def explain_ranks(self, rows: Rows) -> list[Explanation]:
        return explanations(self.program(), rows, as_list=True)
