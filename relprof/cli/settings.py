"""Choosing a learner, a scale and a half-life."""

import json
from collections.abc import Iterator
from typing import Annotated, Any

import typer

from relprof.cli import views
from relprof.cli.options import (
    AnyUser,
    Category,
    Db,
    Json,
    LearnerName,
    Strength,
    learner_settings,
    open_store,
    strengths,
)
from relprof.cli.output import Block, Line, show
from relprof.cli.rating import profile_to_change
from relprof.errors import InputError


def settings(
    user: AnyUser = None,
    learner: LearnerName = None,
    tuning: Annotated[
        list[str] | None, typer.Option("--set", metavar="NAME=VALUE", help="A setting of the learner.")
    ] = None,
    scale: Annotated[str | None, typer.Option(metavar="LOW-HIGH", help="The rating scale, such as 1-10.")] = None,
    like_from: Annotated[
        str | None, typer.Option(metavar="RATING", help="The lowest rating that is a like, or `none` for the usual.")
    ] = None,
    half_life: Annotated[
        str | None, typer.Option(metavar="DAYS", help="The age at which a rating counts half, or `none`.")
    ] = None,
    strength: Strength = None,
    category: Category = None,
    db: Db = None,
    as_json: Json = False,
) -> None:
    """Show a user's settings, or choose them.

    Without USER, these are the store's: the learner and half-life of all who chose none, and the scale of new users.

    Examples:
        relprof settings me
        relprof settings me --learner bayes --set smoothing=0.5
        relprof settings me --learner default --half-life 365
        relprof settings --scale 1-10
        relprof settings --strength view=0.1 --strength share=0.5
    """
    from relprof.formats import parse_scale

    if category and user is None:
        raise InputError("A category belongs to a reader. Name one, as in `relprof settings me --category work`.")
    numbers = {"like_from": like_from, "half_life": half_life}
    choices: dict[str, Any] = {name: _number(name, text) for name, text in numbers.items() if text is not None}
    if scale is not None:
        choices["scale"] = parse_scale(scale)
    if strength:
        choices["strengths"] = strengths(strength)
    with open_store(db) as store:
        if learner or tuning:
            present = store.defaults["learner"] if user is None else store.profile(user, category).learner
            choices["learner"] = _configured(learner or present, learner_settings(tuning))
        if user is None:
            if choices:
                store.configure(**choices)
            _show_settings(store.defaults, as_json)
        elif choices:
            with profile_to_change(store, user, category) as profile:
                change = profile.configure(**choices)
                tuned = (
                    [views.aside(f"Its settings: {_listed(_described(profile.learner)['settings'])}")] if tuning else []
                )
                show(change, as_json, [*views.change(change), *tuned])
        else:
            profile = store.profile(user, category, must_exist=True)
            own, days = profile.scale, profile.half_life and profile.half_life.total_seconds() / 86_400
            chosen = {"learner": profile.learner, "scale": [own.low, own.high], "like_from": own.like_from}
            _show_settings(chosen | {"half_life": days, "strengths": profile.strengths}, as_json)


def learners(as_json: Json = False) -> None:
    """List the learners, each with its settings and their defaults.

    Examples:
        relprof learners
        relprof recommend me --learner rules
        relprof settings me --learner rules
    """
    from relprof.learners import NAMES, summaries

    found: list[dict[str, Any]] = [_described(name) | {"method": method} for name, method in summaries().items()]
    width = max(map(len, NAMES)) + 2

    def view() -> Iterator[Block]:
        for each in found:
            yield Line(each["method"], lead=(each["learner"].ljust(width), "bold"))
            if each["settings"]:
                yield views.aside(_listed(each["settings"]), width)

    show({"learners": found}, as_json, view())


def _show_settings(chosen: dict[str, Any], as_json: bool) -> None:
    from relprof.data.scale import Scale
    from relprof.store.settings import strengths_of

    data: dict[str, Any] = chosen | _described(chosen["learner"]) | {"strengths": strengths_of(chosen)}
    scale = Scale(data["scale"][0], data["scale"][1], data["like_from"])
    usual = f"above {3 if scale.is_stars else (scale.low + scale.high) / 2:g}"
    rows = {
        "Learner": data["learner"],
        "Its settings": _listed(data["settings"]) or "none",
        "Scale": str(scale),
        "A like": usual if scale.like_from is None else f"{scale.like_from:g} or more",
        "Half-life": "none" if data["half_life"] is None else f"{data['half_life']:g} days",
        "Events": _listed(data["strengths"]),
    }
    show(data, as_json, views.fields(rows))


def _described(learner: Any) -> dict[str, Any]:
    """The name and all the settings of a learner, which is given as itself, by name or as a store keeps it."""
    from relprof.learners import as_learner, from_data, to_data

    return to_data(as_learner(from_data(learner)))


def _configured(learner: Any, tuning: dict[str, Any]) -> Any:
    from relprof.learners import from_data

    if not tuning:
        return learner
    data = _described(learner)
    return from_data(data | {"settings": data["settings"] | tuning})


def _listed(settings: dict[str, Any]) -> str:
    def text(value: Any) -> str:
        if isinstance(value, dict) and "learner" in value:
            return value["learner"]
        return (
            "none" if value is None else value if isinstance(value, str) else json.dumps(value, separators=(",", ":"))
        )

    return ", ".join(f"{name}={text(value)}" for name, value in settings.items())


def _number(name: str, text: str) -> float | None:
    try:
        return None if text.lower() == "none" else float(text)
    except ValueError:
        raise InputError(f"--{name.replace('_', '-')} takes a number or `none`, not {text!r}.") from None
