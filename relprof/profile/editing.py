"""From what a reader asks of their theory to an edit, or to an error that says why not."""

import numpy as np

from relprof.errors import InputError, NotFoundError, suggest
from relprof.learners.edits import MAX_WEIGHT, Edit
from relprof.learners.settings import check_number
from relprof.logic.grammar import parse_clause
from relprof.logic.terms import Clause
from relprof.profile.user_rules import EditedModel
from relprof.relations import bans, evaluator
from relprof.relations.checking import checked, refusal
from relprof.relations.facts import Facts
from relprof.relations.language import Language
from relprof.relations.program import Program
from relprof.relations.query import query

MAX_RULES = 200


def added(model: EditedModel, text: str, weight: float | None) -> Edit:
    if weight is not None:
        check_number("weight", weight, 0, MAX_WEIGHT, above=True)
    if len(model.edits) >= MAX_RULES:
        raise InputError(f"A profile holds at most {MAX_RULES} rules and vetoes of your own.")
    history, clause = model.history, checked(parse_clause(text), model.history)
    if not clause.body:
        raise refusal(clause.head, "A rule needs conditions, as in likes(B) :- author(B, 'Jane Austen').")
    asked, sample = (
        query(Language.of(history.catalog, history.scale), clause),
        np.arange(min(len(history.catalog), 1_000)),
    )
    evaluator.holds(Facts(history), asked, sample)  # refuses a rule that takes too long
    return Edit("add", str(clause), weight=weight and float(weight))


def banned(model: EditedModel, edits: tuple[Edit, ...], text: str) -> Edit:
    """A single word, name or tag can be banned even if no clause names it, since graded clauses may draw on it."""
    program = _learned(model)
    language, clause = program.language, _clause(model, text)
    if any(edit.clause(language) == clause for edit in model.edits):
        raise InputError("That is a rule of your own. Undo it instead of banning it.")
    if not clause.body:
        raise InputError(f"{clause} has no conditions to ban. Rate an item that it is wrong about.")
    earlier = [edit.clause(language) for edit in edits if edit.kind == "ban"]
    is_covered = any(bans.covers(language, ban, clause) for ban in earlier)
    if not (
        is_covered
        or bans.muted(language, clause)
        or any(bans.covers(language, clause, each.clause) for each in program.clauses)
    ):
        raise _unknown(program, clause)
    return Edit("ban", str(clause))


def turned(model: EditedModel, text: str, factor: float) -> Edit:
    check_number("factor", factor, 0, 1_000, above=True)
    language, clause = Language.of(model.catalog, model.history.scale), _clause(model, text)
    for edit in (edit for edit in model.edits if edit.clause(language) == clause):
        if edit.weight is None:
            raise InputError("That rule of yours outranks all the others. Add it again with a weight to change that.")
        return Edit("add", edit.text, weight=_times(edit.weight, factor))
    for weighted in (each for each in _learned(model).clauses if each.clause == clause and clause.variables):
        return Edit("turn", str(weighted.clause), weight=_times(abs(weighted.weight), factor))
    raise _unknown(_learned(model), clause)


def _times(weight: float, factor: float) -> float:
    return min(float(f"{weight * factor:.4g}"), MAX_WEIGHT)


def _clause(model: EditedModel, text: str) -> Clause:
    """A clause of the theory is taken as it is, since a learned one need not keep to the limits on written ones."""
    clause = parse_clause(text)
    return clause if str(clause) in model.clauses() else checked(clause, model.history)


def _learned(model: EditedModel) -> Program:
    if (program := model.learned()) is None:
        raise InputError("This learner has no clauses to ban or turn. Use default, rules or inthelex.")
    return program


def _unknown(program: Program, clause: Clause) -> NotFoundError:
    return NotFoundError(
        f"The theory has no rule {clause}{suggest(str(clause), (str(each.clause) for each in program.clauses))}"
    )
