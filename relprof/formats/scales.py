"""Rating cells, and the scale that a column of them is on."""

import re
import unicodedata
from collections import Counter
from collections.abc import Callable, Iterable, Mapping, Sequence
from contextlib import suppress
from typing import NamedTuple

from relprof.errors import InputError
from relprof.formats.cells import BadCell, clean, is_missing, shown

Range = tuple[float, float]

FIVE_STARS: Range = (1, 5)
USUAL_SCALES = (FIVE_STARS, (1, 10), (0, 5), (0, 10), (0, 100))
FEW_RATINGS = 20  # so few that the top of their scale may well be missing

_NUMBER = r"[-+]?(?:\d+(?:[.,]\d*)?|[.,]\d+)(?:e[-+]?\d\d?)?"
_RATING = re.compile(rf"({_NUMBER})(?: ?(?:/|out of|of) ?(\d+))?(?: ?(?:stars?|★|\*))?")
_RANGE = re.compile(rf"({_NUMBER}) ?(?:-|–|\.\.|:|to) ?({_NUMBER})")
_RATING_NAME = re.compile(r"rating|rated$|stars?$|score|grade|vote|liked?$")
_AMOUNT_NAME = re.compile(r"quantity|qty|count|amount|price|cost|total|units|copies|average|avg|id$|^$|unnamed|index")
_VERDICTS = dict.fromkeys(("true", "yes", "y", "like", "liked", "up", "👍"), 1) | dict.fromkeys(
    ("false", "no", "n", "dislike", "disliked", "down", "👎"), 0
)


class Score(NamedTuple):
    value: float
    out_of: float | None = None  # the top of the scale, when the cell itself gives it


def parse_score(cell: str) -> Score | None:
    """A rating such as 4, 4.5, "4,5", "4/5", "4 stars", "★★★★" or "yes". None if the cell gives no rating."""
    text = clean(cell).lower()
    if is_missing(text) or text in ("unrated", "not rated"):
        return None
    if text in _VERDICTS:
        return Score(_VERDICTS[text], 1)
    if re.fullmatch(r"[★⭐*\ufe0f]*½?☆*", text):
        return Score(sum(map(text.count, "★⭐*")) + text.count("½") / 2)
    if len(text) < 40 and (found := _RATING.fullmatch(unicodedata.normalize("NFKC", text).replace("−", "-"))):
        return Score(float(found[1].replace(",", ".")), float(found[2]) if found[2] else None)
    raise BadCell(f"the rating {shown(cell.strip())} is not a number")


def parse_scale(scale: str | Sequence[float]) -> Range:
    """A scale given as "1-10" or as a pair."""
    found = _RANGE.fullmatch(scale.strip()) if isinstance(scale, str) else None
    ends = [end.replace(",", ".") for end in found.groups()] if found else () if isinstance(scale, str) else scale
    try:
        low, high = map(float, ends)
        if float("-inf") < low < high < float("inf"):
            return low, high
    except (TypeError, ValueError, OverflowError):
        pass
    raise InputError(f"{scale!r} is not a scale. Give the lowest and the highest rating, such as 1-5 or 0.5-5.")


def scale_text(scale: Range) -> str:
    return f"{scale[0]:g}-{scale[1]:g}"


def may_be_ratings(name: str, cells: Iterable[str]) -> bool:
    """Whether a column that is not named as we expect looks like ratings, by its name's key or by its cells."""
    if _AMOUNT_NAME.search(name):
        return False
    with suppress(BadCell):
        values = {score.value for score in map(parse_score, cells) if score}
        if values and all(abs(value) <= 10 for value in values):
            return True
    return _RATING_NAME.search(name) is not None


def infer_scale(file: str, cells: Mapping[str, int], where: Callable[[str], str]) -> Range:
    """The scale that these cells, each with its count, leave no real doubt about. Otherwise an error asks for one."""
    scores: Counter[Score] = Counter()
    spellings: dict[float, str] = {}
    for cell, count in cells.items():
        with suppress(BadCell):  # named by its line when the rows are read
            if score := parse_score(cell):
                scores[score] += count
                spellings.setdefault(score.value, cell)
    values = {score.value for score in scores}
    if not values:
        return FIVE_STARS
    low, high = min(values), max(values)
    tops = {score.out_of for score in scores} - {None}
    if values <= {0, 1} and (low == 0 or tops == {1}) and (high == 1 or tops == {1}):
        return 0, 1
    if values == {1} and not tops:
        raise InputError(f"{file} has no rating but 1, which tells no scale. Take every row as a like with --likes.")
    if values == {-1, 1}:
        return -1, 1
    top = tops.pop() if len(tops) == 1 else _evident_top(scores, high)
    if top and low > 0:
        return (1 if low >= 1 else 0.5 if low >= 0.5 else low), top
    ends = " to ".join(f"{end:g} ({where(spellings[end])})" for end in (low, high))
    seen = f"{file} has ratings from {ends}, which leaves their scale in doubt."
    if top and low == 0:
        lowest = f"{min([1, *(values - {0})]):g}"
        raise InputError(
            f"{seen} Give --scale {lowest}-{top:g} if 0 means unrated, or --scale 0-{top:g} if it is a rating."
        )
    fitting = [(bottom, top) for bottom, top in USUAL_SCALES if bottom <= low and high <= top]
    examples = " or ".join(f"--scale {scale_text(scale)}" for scale in fitting[:2] or [(min(low, 0), max(high, 1))])
    raise InputError(f"{seen} Give it with --scale, such as {examples}.")


def _evident_top(scores: Counter[Score], high: float) -> float | None:
    rated = sum(count for score, count in scores.items() if score.value)
    if 4 < high <= 5 or (high == 4 and rated < FEW_RATINGS):
        return 5
    above_five = sum(count for score, count in scores.items() if score.value > 5)
    if 8 <= high <= 10 and above_five >= rated / 4:  # fewer would be slips in a five-star file
        return 10
    return None
