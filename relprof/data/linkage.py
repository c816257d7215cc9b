"""Record linkage: whether two records mean the same work, and the keys under which to look for one."""

import re
from collections.abc import Iterable, Sequence
from itertools import product
from typing import NamedTuple

from rapidfuzz.distance import OSA

from relprof.data.items import Place
from relprof.data.names import Verdict, compare_names, name_words
from relprof.data.works import Work, spelling, work
from relprof.formats import ItemRef

DIFFERENT, DOUBTFUL, SAME = Verdict.DIFFERENT, Verdict.DOUBTFUL, Verdict.SAME

MAX_COMPARED_CREATORS = 5  # of each record by their spelling; the rest must be written alike
_LONG_TITLE = 16  # letters, among which one that differs is a slip
_LONG_SUBTITLE = 3  # words. A shorter one often names another book: "Mistborn: Secret History"


class Link(NamedTuple):
    """The one record that is the same work, or those that might be, or none."""

    verdict: Verdict
    records: tuple[ItemRef, ...]


def compare(one: ItemRef, other: ItemRef, *, by_title_alone: bool = False) -> Verdict:
    """Whether two records mean the same work, as a `Verdict`. A catalogue's own ids are not looked at.

    Args:
        one, other: The records, as `ItemRef`s.
        by_title_alone: Whether a title is enough where a record names no creator. Otherwise the years must agree too.

    Example:
        >>> from relprof.data.linkage import compare
        >>> from relprof.formats import ItemRef
        >>> mine = ItemRef(title="Pride & Prejudice", authors=("J. Austen",))
        >>> compare(mine, ItemRef(title="Pride and Prejudice", authors=("Jane Austen",))).name
        'SAME'
    """
    if one.goodreads_id and one.goodreads_id == other.goodreads_id:
        return SAME
    a, b = work(one.title), work(other.title)
    creators = _compare_creators(one.authors, other.authors)
    titles = _compare_titles(a, b) if one.title and other.title else None
    if one.isbn and one.isbn == other.isbn and not (creators is DIFFERENT and titles is DIFFERENT):
        return SAME  # publishers do reuse them, hence the check
    if titles is None:
        return DIFFERENT
    if creators is not None:
        # A year column may date the edition, so only years in both titles tell a remake.
        if a.year and b.year and a.year != b.year:
            return DIFFERENT
        return min(creators, DOUBTFUL if titles is DIFFERENT and _same_place(a, b) else titles)
    year, other_year = a.year or one.year, b.year or other.year
    if not (year and other_year):
        return min(titles, SAME if by_title_alone and spelling(*a.names) == spelling(*b.names) else DOUBTFUL)
    if a.title in b.labels or b.title in a.labels:  # "Seven (Se7en)"
        titles = SAME
    gap = abs(year - other_year)  # sources differ by one, as between a festival and the release
    return min(titles, SAME if gap == 0 else DOUBTFUL if gap == 1 else DIFFERENT)


def link(record: ItemRef, candidates: Iterable[ItemRef], *, by_title_alone: bool = False) -> Link:
    """Find a record's work among candidates. Gives a verdict and the records that fit. A tie is doubtful.

    Args:
        record: The `ItemRef` to look for.
        candidates: Usually the records that share one of its `blocking_keys`.
        by_title_alone: As for `compare`.

    Example:
        >>> from relprof.data.linkage import link
        >>> from relprof.formats import ItemRef
        >>> known = [ItemRef("3", "Emma", ("Jane Austen",)), ItemRef("4", "Persuasion", ("Jane Austen",))]
        >>> verdict, records = link(ItemRef(title="Emma: A Novel", authors=("J. Austen",)), known)
        >>> verdict.name, records[0].id
        ('SAME', '3')
    """
    verdicts = [(compare(record, each, by_title_alone=by_title_alone), each) for each in dict.fromkeys(candidates)]
    best = max((verdict for verdict, _ in verdicts), default=DIFFERENT)
    if best is DIFFERENT:
        return Link(DIFFERENT, ())
    fits = {each: _fit(record, each) for verdict, each in verdicts if verdict is best}
    ranked = sorted(fits, key=fits.__getitem__, reverse=True)
    if best is SAME and (len(ranked) == 1 or fits[ranked[0]] > fits[ranked[1]]):
        return Link(SAME, (ranked[0],))
    return Link(DOUBTFUL, tuple(ranked))


def overlaps(one: Work, other: Work) -> bool:
    """Whether two books of one creator share their text: as editions, as a set and a member, or as whole and part."""
    if one.part and other.part and one.part != other.part:
        return False
    return (
        not one.contents.isdisjoint(other.contents)
        or (one.is_set and one.holds(other))
        or (other.is_set and other.holds(one))
        or (not set(one.names).isdisjoint(other.names) and _compare_titles(one, other) is SAME)
    )


def blocking_keys(record: ItemRef) -> set[str]:
    """Strings to index a record by, so that only records which share one need comparing.

    Args:
        record: An `ItemRef`.

    Example:
        >>> from relprof.data.linkage import blocking_keys
        >>> from relprof.formats import ItemRef
        >>> blocking_keys(ItemRef(title="The Hobbit")) & blocking_keys(ItemRef(title="Hobbit, The"))
        {'title:hobbit'}
    """
    keys = {f"{name}:{value}" for name in ("isbn", "goodreads_id") if (value := getattr(record, name))}
    if record.title:
        read = work(record.title)
        titles = [read.names, read.names[:1], read.names[1:], read.names[-1:], *([label] for label in read.labels)]
        keys.update(f"title:{spelling(*names)}" for names in titles if names)
        keys.update(f"series:{place.series}#{place.first:g}" for place in read.places)
        main = spelling(*read.names[:1])
        for name in record.authors[:MAX_COMPARED_CREATORS]:  # a slip leaves one end of a title whole
            surname = name_words(name)[-1]
            keys.update((f"start:{surname}:{main[:4]}", f"end:{surname}:{main[-4:]}"))
    return keys


def _fit(record: ItemRef, other: ItemRef) -> tuple[bool, ...]:
    """What tells apart several records that could all be the work, weightiest first."""
    a, b = work(record.title), work(other.title)
    year = a.year or record.year
    return (
        bool(record.goodreads_id) and record.goodreads_id == other.goodreads_id,
        bool(record.isbn) and record.isbn == other.isbn,
        spelling(a.title) == spelling(b.title),
        _same_place(a, b),
        record.title == other.title,
        bool(year) and year == (b.year or other.year),
        a.labels == b.labels,
    )


def _compare_creators(one: Sequence[str], other: Sequence[str]) -> Verdict | None:
    if not one or not other:
        return None
    if not set(map(name_words, one)).isdisjoint(map(name_words, other)):
        return SAME
    return max(compare_names(a, b) for a, b in product(one[:MAX_COMPARED_CREATORS], other[:MAX_COMPARED_CREATORS]))


def _compare_titles(a: Work, b: Work) -> Verdict:
    if a.form != b.form and "guide" in (a.form, b.form):
        return DIFFERENT
    alike = SAME if (a.form, a.form_words, a.is_set) == (b.form, b.form_words, b.is_set) else DOUBTFUL
    numbers = (rule(one, other) for rule in (_compare_volumes, _compare_places) for one, other in ((a, b), (b, a)))
    return min(alike, _compare_parts(a, b), *numbers, max(_compare_names(a, b), _compare_names(b, a)))


def _compare_parts(a: Work, b: Work) -> Verdict:
    if a.part == b.part:
        return SAME
    return DOUBTFUL if None in (a.part, b.part) and not a.contents.isdisjoint(b.contents) else DIFFERENT


def _compare_volumes(a: Work, b: Work) -> Verdict:
    """What the volume or the number that `a` has says of `b`."""
    own, other = a.number if a.volume is None else a.volume, b.number if b.volume is None else b.volume
    if own is None or own == other:
        return SAME
    if other is not None:
        return DIFFERENT
    places = [place for place in b.places if place.first == place.last == own]
    if a.volume is None:
        return SAME if places or not b.places else DOUBTFUL
    if any(_names_series(name, place) for place in places for name in (*a.names, *a.labels)):
        return SAME
    return DOUBTFUL if places or own == 1 or len(a.names) > 1 else DIFFERENT


def _compare_places(a: Work, b: Work) -> Verdict:
    """Series are named and numbered in several ways, so a number counts most where the title is only the series'."""
    numbers = {place[1:] for place in b.places}
    if a.volume is not None or b.volume is not None or not numbers.isdisjoint(place[1:] for place in a.places):
        return SAME
    if a.places and numbers and (a.is_set or b.is_set):
        return DIFFERENT
    if any(place.series == a.title and (numbers or place[1:] != (1, 1)) for place in a.places):
        return DIFFERENT if numbers else DOUBTFUL
    return DOUBTFUL if any(one.series == other.series for one, other in product(a.places, b.places)) else SAME


def _names_series(name: str, place: Place) -> bool:
    short, long = sorted((name, place.series), key=len)
    return f"_{short}_" in f"_{long}_"


def _same_place(a: Work, b: Work) -> bool:
    return (a.part, a.form) == (b.part, b.form) and not set(a.places).isdisjoint(b.places)


def _compare_names(a: Work, b: Work) -> Verdict:
    """The titles and subtitles, where `a` may have more of them than `b`."""
    whole = _compare_spelling(a.names, b.names)
    if whole is SAME or len(a.names) == 1:
        return whole
    in_series = any(_names_series(a.names[0], place) for place in (*a.places, *b.places))
    if spelling(*a.names[1:]) == spelling(*b.names):  # "Mistborn: The Final Empire", "The Final Empire (Mistborn, #1)"
        return SAME if in_series else DOUBTFUL
    shared = min(len(b.names), len(a.names) - 1)
    start = _compare_spelling(a.names[:shared], b.names[:shared])
    if _same_place(a, b) or (a.volume is not None and a.volume == b.volume and len(b.names) == shared):
        return max(whole, start)
    if len(b.names) > shared:  # each has a subtitle of its own
        return max(whole, min(start, DOUBTFUL if a.described or b.described else DIFFERENT))
    is_first = any(place[1:] == (1, 1) for place in a.places)
    if in_series and not (a.described or is_first):  # "Diary of a Wimpy Kid: The Last Straw" is the third
        return min(start, DOUBTFUL)
    is_long = sum(name.count("_") + 1 for name in a.names[shared:]) >= _LONG_SUBTITLE
    return min(start, SAME if a.described or is_long else DOUBTFUL)


def _compare_spelling(one: Sequence[str], other: Sequence[str]) -> Verdict:
    a, b = spelling(*one), spelling(*other)
    if a == b:
        return SAME
    if re.findall(r"\d+", a) != re.findall(r"\d+", b):
        return DIFFERENT
    slips, length = OSA.distance(a, b, score_cutoff=2), min(len(a), len(b))
    if slips == 1 and length >= _LONG_TITLE and "".join(one).count("_") == "".join(other).count("_"):
        return SAME
    return DOUBTFUL if slips <= (2 if length >= _LONG_TITLE else 1 if length >= 5 else 0) else DIFFERENT
