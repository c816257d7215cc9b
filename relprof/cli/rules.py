"""Showing and editing a reader's rules."""

import re
import sys
from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING, Annotated, Any

import typer

from relprof.cli import views
from relprof.cli.options import (
    Author,
    Category,
    Db,
    Json,
    LearnerName,
    SlotValue,
    Tag,
    User,
    Word,
    open_store,
    slot_values,
)
from relprof.cli.output import Block, show
from relprof.errors import InputError, NotFoundError

if TYPE_CHECKING:
    from relprof.explain.change import Change
    from relprof.explain.theory import Rule
    from relprof.learners.edits import Edit
    from relprof.profile import Profile

_KEYWORDS = 30
_FACTS = 5
_TURN = 2


def rules(
    user: User,
    add: Annotated[
        list[str] | None, typer.Option(metavar="CLAUSE", help="Add a rule, which outranks all that is learned.")
    ] = None,
    weight: Annotated[
        float | None, typer.Option(metavar="W", help="Give the added rules this weight, beside the learned ones.")
    ] = None,
    up: Annotated[list[str] | None, typer.Option(metavar="RULE", help="Double a rule's weight.")] = None,
    down: Annotated[list[str] | None, typer.Option(metavar="RULE", help="Halve a rule's weight.")] = None,
    ban: Annotated[
        list[str] | None, typer.Option(metavar="RULE", help="Ban a learned rule, by its number or its text.")
    ] = None,
    restore: Annotated[
        list[str] | None,
        typer.Option(metavar="EDIT", help="Take back an edit, by its label (e1) or its text."),
    ] = None,
    undo: Annotated[bool, typer.Option("--undo", help="Take back the latest edit.")] = False,
    prolog: Annotated[bool, typer.Option("--prolog", help="Print the rules as Prolog with comments.")] = False,
    every_fact: Annotated[bool, typer.Option("--all", help="List every fact, such as each author followed.")] = False,
    learner: LearnerName = None,
    category: Category = None,
    db: Db = None,
    as_json: Json = False,
) -> None:
    """Show a user's rules and edits, or change them. Several edits are made together or not at all.

    A learner that has no rules shows its heaviest words. With --learner, another learner answers this once.

    Examples:
        relprof rules me
        relprof rules me --up 1 --down 3
        relprof rules me --add "likes(B) :- author(B, jules_verne)."
        relprof rules me --ban 2
        relprof rules me --restore e1
        relprof rules me --undo
    """
    is_edit = bool(add or ban or up or down or restore or undo)
    if weight is not None and not add:
        raise InputError("--weight goes with --add. To change a learned rule's weight, use --up or --down.")
    if is_edit and (learner or prolog):
        raise InputError("--learner and --prolog only show the rules, and do not go with an edit.")
    with open_store(db) as store:
        profile = store.profile(user, category, must_exist=True)
        if not is_edit:
            _show_rules(profile.preview(learner) if learner else profile, prolog, every_fact, as_json)
            return
        with profile.transaction():
            # Numbers mean what the reader last saw, so look them all up before anything changes.
            banned = [_rule(profile, text) for text in ban or ()]
            turned = [
                (_rule(profile, text), by) for texts, by in ((up, _TURN), (down, 1 / _TURN)) for text in texts or ()
            ]
            restored = [_edit(profile.edits, text) for text in restore or ()]
            changes = [profile.undo()] if undo else []
            changes += [
                *map(profile.undo, restored),
                *(profile.turn(*each) for each in turned),
                *map(profile.ban, banned),
            ]
            changes += [_add(profile, text, weight) for text in add or ()]
        _show_changes(changes, as_json)


def veto(
    user: User,
    author: Author = None,
    tag: Tag = None,
    word: Word = None,
    having: SlotValue = None,
    category: Category = None,
    db: Db = None,
    as_json: Json = False,
) -> None:
    """Never recommend anything with this author, tag or word. `relprof rules` lists vetoes and takes them back.

    Examples:
        relprof veto me --author "Bram Stoker"
        relprof veto me --tag horror --word vampire
        relprof rules me --restore horror
    """
    if not (unwanted := slot_values(author, tag, word, having, "--with")):
        raise InputError("Say what to veto, with --author, --tag, --word or --with SLOT=NAME.")
    with open_store(db) as store:
        profile = store.profile(user, category, must_exist=True)
        with profile.transaction():
            changes = [profile.veto(**{slot: name}) for slot, name in unwanted]
        _show_changes(changes, as_json)


def _show_rules(profile: "Profile", prolog: bool, every_fact: bool, as_json: bool) -> None:
    theory, name = profile.theory, profile.learner.name
    if prolog and theory is None:
        raise InputError(f"The learner {name} has no rules to print. Try --learner rules.")
    words = profile.keywords(_KEYWORDS) if theory is None else []

    def view() -> Iterator[Block]:
        if theory is None:
            yield f"The learner {name} has no rules. Its heaviest words:" if words else "Nothing is learned yet."
            yield from views.keywords(words)
        else:
            yield from views.theory(theory, most_facts=sys.maxsize if every_fact else _FACTS)
        if profile.edits:
            yield from ("", views.heading("Your edits"), *views.edits(profile.edits))

    if prolog and not as_json:
        print(theory)  # not wrapped, which would break its comments
        return
    data: dict[str, Any] = {"base": None, "rules": []} if theory is None else theory.to_dict()
    data |= {"learner": name, "edits": profile.edits, "keywords": [word._asdict() for word in words]}
    show(data, as_json, view())


def _show_changes(changes: Sequence["Change"], as_json: bool) -> None:
    from relprof.explain.change import Change

    whole = Change(" ".join(each.summary for each in changes), sum((each.revisions for each in changes), ()))
    show(whole, as_json, (block for each in changes for block in views.change(each)))


def _add(profile: "Profile", text: str, weight: float | None) -> "Change":
    """Add a rule, or point at the place in it that is wrong."""
    from relprof.logic.grammar import ClauseError

    try:
        return profile.add_rule(text, weight)
    except ClauseError as error:
        start = max(0, error.column - 50)
        line = "".join(text.split("\n")[error.line - 1 : error.line])[start : start + 74]
        raise InputError(f"{error}\n  {line}\n  {' ' * (error.column - 1 - start)}^") from None


def _rule(profile: "Profile", text: str) -> "Rule | str":
    theory = profile.theory
    if theory is None or not re.fullmatch(r"[0-9]{1,9}", text):
        return text
    listed = theory.rules
    if not 1 <= int(text) <= len(listed):
        raise NotFoundError(f"There is no rule {text}. `relprof rules` lists {len(listed)}.")
    return listed[int(text) - 1]


def _edit(edits: Sequence["Edit"], text: str) -> "Edit | str":
    labelled = {f"e{number}": edit for number, edit in enumerate(edits, 1)}
    if re.fullmatch(r"e?[0-9]+", text) and text not in labelled and all(text != edit.text for edit in edits):
        listed = "".join(f"\n  {line}" for line in views.edits(edits))
        raise NotFoundError(
            f"There is no edit {text}. {f'Give one of these labels:{listed}' if edits else 'There are none.'}"
        )
    return labelled.get(text, text)
