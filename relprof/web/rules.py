"""Routes for a reader's theory, and for their edits of it."""

from collections.abc import Callable
from typing import Annotated, Literal

from fastapi import APIRouter, Query, Response
from fastapi.responses import PlainTextResponse

from relprof.errors import NotFoundError
from relprof.explain.change import Change
from relprof.learners import edits
from relprof.relations.language import Language
from relprof.store import StoredProfile
from relprof.web import bodies, limits, responses
from relprof.web.conditions import conditions
from relprof.web.english import english_view
from relprof.web.routing import Json, LearnerOverride, Limit, Offset, ProfileDep, ProfileRef, page, unvalidated
from relprof.web.store_thread import on_store_thread

router = APIRouter(prefix="/api/users/{user}", tags=["rules"])


@router.get("/rules", response_model=responses.Theory)
@on_store_thread
def get_rules(ref: ProfileDep, learner: LearnerOverride = None) -> Response:
    """The theory: the reader's own rules, and then the learned ones by question, strongest first."""
    profile = ref.with_learner(learner)
    theory = profile.theory
    about = {"learner": profile.learner.name, "has_clauses": theory is not None}
    rules = [rule.to_dict() | {"fact": not rule.body} for rule in theory or ()]
    return unvalidated(about | {"base": None if theory is None else theory.base, "rules": rules})


@router.get("/keywords", response_model=responses.Keywords)
@on_store_thread
def get_keywords(ref: ProfileDep, limit: Limit = 20, learner: LearnerOverride = None) -> Json:
    """A numeric learner's heaviest words, for and against."""
    return {"keywords": [keyword._asdict() for keyword in ref.with_learner(learner).keywords(limit)]}


@router.get("/program", response_class=PlainTextResponse)
@on_store_thread
def get_program(
    ref: ProfileDep, items: Annotated[list[str], Query(default_factory=list, max_length=limits.PAGE_SIZE)]
) -> str:
    """A standalone Prolog program: the theory, and the facts of these items."""
    return ref.get().to_prolog(items)


@router.get("/conditions", response_model=responses.Conditions)
@on_store_thread
def list_conditions(ref: ProfileDep) -> Json:
    """What a rule can ask of an item, in English and in Prolog, for making menus. The reader may be new."""
    with ref.store.reading():
        return {"conditions": conditions(Language.of(ref.store.catalog, ref.get_or_new().scale))}


@router.post("/rules", response_model=responses.EditChange)
@on_store_thread
def add_rule(ref: ProfileDep, body: bodies.NewRule) -> Json:
    """Add a `likes`, `dislikes`, `picks` or `skips` clause."""
    return _editing(ref, ref.get_or_new(), lambda profile: profile.add_rule(body.clause, body.weight))


@router.post("/bans", response_model=responses.EditChange)
@on_store_thread
def ban_rule(ref: ProfileDep, body: bodies.Clause) -> Json:
    """Ban a learned clause, and every clause that rests on the same evidence."""
    return _editing(ref, ref.get(), lambda profile: profile.ban(body.clause))


@router.post("/turns", response_model=responses.EditChange)
@on_store_thread
def turn_rule(ref: ProfileDep, body: bodies.Turn) -> Json:
    """Multiply a clause's weight. It keeps the new one until the edit is undone."""
    return _editing(ref, ref.get(), lambda profile: profile.turn(body.clause, body.factor))


@router.post("/vetoes", response_model=responses.EditChange)
@on_store_thread
def veto(ref: ProfileDep, body: bodies.Veto) -> Json:
    """Rule out an author, a tag or a word."""
    return _editing(ref, ref.get_or_new(), lambda profile: profile.veto(**{body.what: body.name}))


@router.get("/edits", response_model=responses.Edits)
@on_store_thread
def list_edits(ref: ProfileDep, limit: Limit = 50, offset: Offset = 0) -> Json:
    """The reader's own rules, bans, turns and vetoes, the latest first."""
    with english_view(ref, profile := ref.get()) as view:
        return page("edits", profile.edits[::-1][offset:], limit, offset, view.edit)


@router.delete("/edits", response_model=responses.Change)
@on_store_thread
def undo(
    ref: ProfileDep,
    text: Annotated[str | None, Query(max_length=2 * limits.RULE_CHARS)] = None,  # printing may add spaces and quotes
    kind: Literal["add", "ban", "turn", "veto"] | None = None,
    slot: str | None = None,
) -> Json:
    """Take back the latest rule, ban or veto that fits all that is given. Taking back a ban restores its rule."""
    profile = ref.get()
    fitting = [edit for edit in profile.edits if kind in (None, edit.kind) and slot in (None, edit.slot)]
    if profile.edits and not fitting:
        raise NotFoundError("None of this reader's rules, bans and vetoes is of that kind and slot.")
    exact = (edit for edit in reversed(fitting) if edit.text == text)
    return profile.undo(next(exact, None) or edits.find(fitting, text)).to_dict()


def _editing(ref: ProfileRef, profile: StoredProfile, act: Callable[[StoredProfile], Change]) -> Json:
    """The change, with the edit that it made and any that this replaced, so that a client can undo just that."""
    with profile.transaction():
        before, change, after = profile.edits, act(profile), profile.edits
    with english_view(ref, profile) as view:
        made, replaced = (
            next((view.edit(edit) for edit in some if edit not in others), None)
            for some, others in ((after, before), (before, after))
        )
    return change.to_dict() | {"edit": made, "replaced": replaced}
