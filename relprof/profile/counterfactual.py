"""Why-not and counterfactual explanations: what counts against an item, and what would flip its verdict."""

from collections.abc import Callable, Iterator, Sequence
from itertools import combinations
from math import comb
from typing import TypeVar

import numpy as np

from relprof.data.history import Feedback
from relprof.data.index import Weighting
from relprof.errors import InputError
from relprof.explain.explanation import Counterfactual, Explanation, Miss, WhyNot
from relprof.explain.wording import cite, counted, listing, sentence, titles
from relprof.learners.edits import Edit
from relprof.logic.terms import Clause, Literal
from relprof.profile.user_rules import EditedModel
from relprof.relations import evaluator
from relprof.relations.coverage import Coverage
from relprof.relations.english import asked, reading
from relprof.relations.goals import conditions, lookups, negated
from relprof.relations.language import ITEM, Language
from relprof.relations.query import query

MOST_REPLAYS = 2_000
T = TypeVar("T")
Replay = Callable[[Sequence[Feedback], Sequence[Edit]], EditedModel]


def why_not(model: EditedModel, row: int, found: Explanation, is_answered: bool) -> WhyNot:
    against = sorted(
        (part for part in (*found.parts, *found.list_parts) if part.value < 0), key=lambda part: part.value
    )
    telling = [part for part in against if part.kind not in ("base", "rest")]
    if is_answered:
        cause = ""
    elif found.liked:
        cause = "You would probably like it, but more speaks for others."
    else:
        cause = sentence(telling[0].text) if telling else "Too little in your history speaks for it."
    return WhyNot(
        found.item, f"{found.standing} {cause}".strip(), tuple(against), _nearest_miss(model, row), found.place
    )


def _nearest_miss(model: EditedModel, row: int) -> Miss | None:
    """The clause in its favour of which the item fails the fewest conditions, and of those the one it meets most of."""
    if (program := model.program()) is None:
        return None
    language, misses = program.language, []
    for weighted in (each for each in program.clauses if each.weight > 0):
        head, parts = weighted.clause.head, conditions(weighted.clause.body, weighted.clause.head.args[0])
        failed = [
            part
            for part in parts
            if not evaluator.holds(program.facts, query(language, Clause(head, part)), np.array([row]))[0]
        ]
        if failed:
            needs_series = any(language[each].slot == "series" for each in lookups(program.query(weighted).goals))
            is_remote = needs_series and not model.catalog.items[row].series
            distance = is_remote, len(failed), -len(parts), weighted.origin == "starter", -weighted.weight
            misses.append((distance, weighted, failed))
    if not misses:
        return None
    _, weighted, failed = min(misses, key=lambda miss: miss[0])
    rule = Coverage(program, weighted).rule()
    but = asked(language, [goal for part in failed for goal in negated(part)], rule.head.args[0])
    return Miss(rule, tuple(str(goal) for part in failed for goal in part), f"{rule.english} This one {but}.")


def what_would_change(
    model: EditedModel, edits: Sequence[Edit], row: int, replay: Replay, most: int, among: int
) -> Counterfactual:
    """Each answer is found by really trying it: undoing edits, then removing ratings, then banning rules."""
    history, item, rows = model.history, model.catalog.items[row], np.array([row])
    language, explanation = Language.of(model.catalog, history.scale), model.explain(row)
    liked, candidates = explanation.liked, _candidate_ratings(model, row, explanation)[:among]
    if sum(comb(len(candidates), size) for size in range(1, min(most, len(candidates)) + 1)) > MOST_REPLAYS:
        raise InputError(f"{most} among {among} would take over {MOST_REPLAYS:,} replays. Lower either.")
    given = "event" if history.scale.has_events else "rating"
    flipped = "it would no longer be a like." if liked else "it would be a like."

    def flips(ratings: Sequence[Feedback], edits: Sequence[Edit]) -> bool:
        return bool(replay(ratings, edits).predict(rows)[0] != liked)

    backing = [part.clause for part in explanation.parts if part.clause and (part.value > 0) == liked]
    bearing = [edit for edit in edits if edit.kind in ("ban", "turn") or str(edit.clause(language)) in backing]
    for undone in _subsets(bearing[::-1][:among], most) if bearing else ():
        if flips(history.ratings, [edit for edit in edits if edit not in undone]):
            steps = listing([_undoing(language, edit) for edit in undone], most)
            return Counterfactual(item, liked, f"If you {steps}, {flipped}", undo=tuple(edit.text for edit in undone))
    if own := [edit for edit in bearing if edit.kind in ("add", "veto") and edit.weight is None]:
        steps = listing([_undoing(language, edit) for edit in own], len(own))
        reason = f"First {steps}: nothing else counts until you do. Your {given}s would give the same verdict."
        return Counterfactual(item, liked, reason, undo=tuple(edit.text for edit in own))
    for gone in _subsets(candidates, most):
        if flips([rating for n, rating in enumerate(history.ratings) if n not in gone], edits):
            books = cite(history, gone)
            what = (
                "what you did with" if any(book.event for book in books) else f"your rating{'s' * (len(gone) > 1)} of"
            )
            return Counterfactual(item, liked, f"Without {what} {titles(books, most)}, {flipped}", books)
    learned = (
        {str(each.clause): each.clause for each in program.clauses if each.clause.body}
        if (program := model.learned())
        else {}
    )
    heaviest = [text for text in backing if text in learned]
    for banned in (heaviest[:size] for size in range(1, min(most, len(heaviest)) + 1)):
        if flips(history.ratings, [*edits, *(Edit("ban", text) for text in banned)]):
            rules = listing([f"“{reading(language, learned[text], 'start')[:-1]}”" for text in banned], most)
            return Counterfactual(item, liked, f"If you ban {rules}, {flipped}", ban=tuple(banned))
    for rule in _rules_for(language, row, "dislikes" if liked else "likes"):
        english = reading(language, rule, "outright")[:-1]
        reason = f"No {counted(most, given)} would change it. If you add the rule “{english}”, {flipped}"
        return Counterfactual(item, liked, reason, add=str(rule))
    return Counterfactual(item, liked, f"No {counted(most, given)} would change it.")


def _subsets(things: Sequence[T], most: int) -> Iterator[tuple[T, ...]]:
    return (subset for size in range(1, min(most, len(things)) + 1) for subset in combinations(things, size))


def _undoing(language: Language, edit: Edit) -> str:
    if edit.kind == "veto":
        return f"lift your veto of “{edit.text}”"
    what = {"add": "take back your rule", "ban": "lift your ban of", "turn": "restore the weight of"}[edit.kind]
    return f"{what} “{reading(language, edit.clause(language), 'outright' if edit.kind == 'add' else 'start')[:-1]}”"


def _rules_for(language: Language, row: int, head: str) -> Iterator[Clause]:
    """Rules that hold of an item, by each of its names and then by each of its words, the rarest first."""
    catalog = language.stats.catalog
    vocabulary, frequency = catalog.vocabulary, catalog.index.frequency
    columns = [column for column in catalog.index.row(row)[0].tolist() if column not in vocabulary.private]
    for column in sorted(
        columns, key=lambda column: (vocabulary.slot(column) not in catalog.name_slots, frequency[column])
    ):
        slot, term = vocabulary.slot(column), vocabulary.terms[column]
        literal = (
            language.literal("has", ITEM, term, slot=slot)
            if slot in catalog.name_slots
            else Literal(f"w_{term}", (ITEM,))
        )
        yield Clause(Literal(head, (ITEM,)), (literal,))


def _candidate_ratings(model: EditedModel, row: int, explanation: Explanation) -> list[int]:
    """Positions in the history: first the ratings that the explanation cites for the verdict, then the most similar."""
    history, liked = model.history, explanation.liked
    position = {rating.item: n for n, rating in enumerate(history.ratings)}
    cited = {position[book.item.id] for part in explanation.parts if (part.value > 0) == liked for book in part.books}
    vectors = model.catalog.index.vectors(Weighting())
    similarity = vectors[history.rows] @ vectors[[row]].toarray()[0]
    on_its_side = cited.union(np.flatnonzero(history.liked == liked).tolist())
    return sorted(on_its_side, key=lambda n: (n not in cited, -similarity[n], n))
