"""Routes for a reader's theory, and for steering it."""

from collections.abc import Callable
from typing import Annotated, Literal

from fastapi import APIRouter, Query, Response
from fastapi.responses import PlainTextResponse

from relprof.errors import NotFoundError
from relprof.explain.change import Change
from relprof.learners import edits
from relprof.relations.language import Language
from relprof.store import StoredProfile
from relprof.web import answers, bodies, limits
from relprof.web.conditions import conditions
from relprof.web.routing import Address, Json, Limit, Offset, Trying, Who, page, unchecked
from relprof.web.turns import in_turn
from relprof.web.wording import worder

router = APIRouter(prefix="/api/users/{user}", tags=["rules"])


@router.get("/rules", response_model=answers.Theory)
@in_turn
def get_rules(who: Who, learner: Trying = None) -> Response:
    """The theory: the reader's own rules, and then the learned ones by question, strongest first."""
    profile = who.seen_by(learner)
    theory = profile.theory
    about = {"learner": profile.learner.name, "has_clauses": theory is not None}
    rules = [rule.to_dict() | {"fact": not rule.body} for rule in theory or ()]
    return unchecked(about | {"base": None if theory is None else theory.base, "rules": rules})


@router.get("/keywords", response_model=answers.Keywords)
@in_turn
def get_keywords(who: Who, limit: Limit = 20, learner: Trying = None) -> Json:
    """A numeric learner's heaviest words, for and against."""
    return {"keywords": [keyword._asdict() for keyword in who.seen_by(learner).keywords(limit)]}


@router.get("/program", response_class=PlainTextResponse)
@in_turn
def get_program(who: Who, items: Annotated[list[str], Query(default_factory=list, max_length=limits.PAGE_SIZE)]) -> str:
    """A standalone Prolog program: the theory, and the facts of these items."""
    return who.known().to_prolog(items)


@router.get("/conditions", response_model=answers.Conditions)
@in_turn
def list_conditions(who: Who) -> Json:
    """What a rule can ask of an item, in English and in Prolog, for making menus. The reader may be new."""
    with who.store.reading():
        return {"conditions": conditions(Language.of(who.store.catalog, who.new_or_known().scale))}


@router.post("/rules", response_model=answers.EditChange)
@in_turn
def add_rule(who: Who, body: bodies.NewRule) -> Json:
    """Add a `likes`, `dislikes`, `picks` or `skips` clause."""
    return _editing(who, who.new_or_known(), lambda profile: profile.add_rule(body.clause, body.weight))


@router.post("/bans", response_model=answers.EditChange)
@in_turn
def ban_rule(who: Who, body: bodies.Clause) -> Json:
    """Ban a learned clause, and every clause that rests on the same evidence."""
    return _editing(who, who.known(), lambda profile: profile.ban(body.clause))


@router.post("/turns", response_model=answers.EditChange)
@in_turn
def turn_rule(who: Who, body: bodies.Turn) -> Json:
    """Multiply a clause's weight. It keeps the new one until the edit is undone."""
    return _editing(who, who.known(), lambda profile: profile.turn(body.clause, body.factor))


@router.post("/vetoes", response_model=answers.EditChange)
@in_turn
def veto(who: Who, body: bodies.Veto) -> Json:
    """Rule out an author, a tag or a word."""
    return _editing(who, who.new_or_known(), lambda profile: profile.veto(**{body.what: body.name}))


@router.get("/edits", response_model=answers.Edits)
@in_turn
def list_edits(who: Who, limit: Limit = 50, offset: Offset = 0) -> Json:
    """The reader's own rules, bans, turns and vetoes, the latest first."""
    with worder(who, profile := who.known()) as worded:
        return page("edits", profile.edits[::-1][offset:], limit, offset, worded.edit)


@router.delete("/edits", response_model=answers.Change)
@in_turn
def undo(
    who: Who,
    text: Annotated[str | None, Query(max_length=2 * limits.RULE_CHARS)] = None,  # printing may add spaces and quotes
    kind: Literal["add", "ban", "turn", "veto"] | None = None,
    slot: str | None = None,
) -> Json:
    """Take back the latest rule, ban or veto that fits all that is given. Taking back a ban restores its rule."""
    profile = who.known()
    fitting = [edit for edit in profile.edits if kind in (None, edit.kind) and slot in (None, edit.slot)]
    if profile.edits and not fitting:
        raise NotFoundError("None of this reader's rules, bans and vetoes is of that kind and slot.")
    exact = (edit for edit in reversed(fitting) if edit.text == text)
    return profile.undo(next(exact, None) or edits.find(fitting, text)).to_dict()


def _editing(who: Address, profile: StoredProfile, act: Callable[[StoredProfile], Change]) -> Json:
    """The change, with the edit that it made and any that this replaced, so that a client can undo just that."""
    with profile.transaction():
        before, change, after = profile.edits, act(profile), profile.edits
    with worder(who, profile) as worded:
        made, replaced = (
            next((worded.edit(edit) for edit in some if edit not in others), None)
            for some, others in ((after, before), (before, after))
        )
    return change.to_dict() | {"edit": made, "replaced": replaced}
