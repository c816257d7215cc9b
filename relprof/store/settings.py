"""A profile's learner, scale, half-life and strengths of events, as they are kept in the file."""

import json
from collections.abc import Callable, Mapping
from datetime import timedelta
from typing import Any, TypedDict

from relprof.data.catalog import Catalog
from relprof.data.events import USUAL_STRENGTHS, Strengths, checked_strengths
from relprof.data.scale import Scale
from relprof.errors import InputError, suggest
from relprof.learners import from_data, to_data
from relprof.learners.base import Learner
from relprof.profile import Profile

Settings = dict[str, Any]  # JSON data, under the names of Profile's arguments

USUAL: Settings = {"learner": "default", "scale": [1.0, 5.0], "like_from": None, "half_life": None, "strengths": {}}


class Choices(TypedDict, total=False):
    learner: str | Learner
    scale: tuple[float, float]
    like_from: float | None
    half_life: timedelta | float | None
    strengths: Strengths


def arguments(settings: Settings) -> dict[str, Any]:
    """The settings as Profile takes them."""
    return settings | {"learner": from_data(settings["learner"])}


def scale_of(settings: Settings) -> Scale:
    return Scale(settings["scale"][0], settings["scale"][1], settings["like_from"])


def strengths_of(settings: Settings) -> dict[str, float]:
    return USUAL_STRENGTHS | settings["strengths"]


def overlaid(defaults: Settings, own: Settings) -> Settings:
    """A profile's settings in full. The kinds of event that it sets no strength for follow the store."""
    return defaults | own | {"strengths": defaults["strengths"] | own.get("strengths", {})}


def scale_settings(scale: Scale) -> Settings:
    like_from = None if scale.like_from is None else float(scale.like_from)
    return {"scale": [float(scale.low), float(scale.high)], "like_from": like_from}


def chosen(present: Settings, choices: Mapping[str, Any]) -> Settings:
    """Check choices against the present settings, and give the ones to be saved."""
    for name in choices:
        if name not in USUAL:
            raise InputError(f"There is no setting {name!r}.{suggest(name, USUAL)} Choose from {', '.join(USUAL)}.")
    if "scale" in choices:
        choices = {"like_from": None, **choices}  # it belonged to the old scale
    trial = Profile(Catalog(), **arguments(present) | dict(choices))
    saved = scale_settings(trial.scale) | {"half_life": trial.half_life and trial.half_life / timedelta(days=1)}
    saved["strengths"] = present["strengths"] | checked_strengths(choices.get("strengths"))
    if "learner" in choices:
        # A bare name follows that learner's defaults as they improve.
        saved["learner"] = choices["learner"] if isinstance(choices["learner"], str) else _saveable(trial.learner)
    return {name: saved[name] for name in USUAL if name in choices}


def checked(saved: Settings) -> Settings:
    """Settings that come from outside, in full."""
    return chosen(USUAL, arguments(USUAL | saved))


def _saveable(learner: Learner) -> Any:
    try:
        data = json.loads(json.dumps(to_data(learner)))
        if from_data(data) == learner:
            return data
    except (TypeError, AttributeError, InputError):
        pass
    raise InputError(f"A store can keep only relprof's own learners, with plain settings, and not {learner!r}.")


def describe(settings: Settings) -> str:
    """`learner rocchio, scale 1 to 10`."""
    words: dict[str, Callable[[Any], str]] = {
        "learner": lambda learner: f"learner {learner if isinstance(learner, str) else learner['learner']}",
        "scale": lambda scale: f"scale {Scale(*scale)}",
        "like_from": lambda rating: "likes above the midpoint" if rating is None else f"likes from {rating:g}",
        "half_life": lambda days: "no half-life" if days is None else f"half-life {days:g} days",
        "strengths": lambda given: "strengths " + " ".join(f"{kind}={value:g}" for kind, value in given.items()),
    }
    return ", ".join(words[name](value) for name, value in settings.items())
