"""What a title tells about a work: its name apart from any edition, its volume or part, and what a set holds."""

import re
from functools import lru_cache
from itertools import filterfalse
from typing import Literal, NamedTuple

import regex

from relprof.data.items import Place, split_title
from relprof.data.text import unaccented
from relprof.formats.titles import article_first, split_year

MAX_TITLE_CHARS = 400  # only so much of a title is compared, besides its series

_CARDINALS = "one two three four five six seven eight nine ten eleven twelve".split()  # noqa: SIM905
_ORDINALS = "first second third fourth fifth sixth".split()  # noqa: SIM905
_ROMAN = "i ii iii iv v vi vii viii ix x xi xii xiii xiv xv".split()  # noqa: SIM905
_NUMERALS = {word: str(n) for words in (_CARDINALS, _ORDINALS, _ROMAN) for n, word in enumerate(words, 1)}
_NUMBER = rf"(\d{{1,4}}(?:\.\d+)?|{'|'.join(_CARDINALS + _ROMAN)})(?![\w-]| (?:and|&|to) )"
_SPELLINGS = {word: _NUMERALS[word] for word in _CARDINALS + _ROMAN[1:4] + _ROMAN[5:9]}  # I, V and X are also words
_SPELLINGS |= {"&": "and", "+": "plus", "#": "sharp", "dr": "doctor", "mr": "mister", "st": "saint", "versus": "vs"}

_WORD = regex.compile(r"[\p{L}\p{M}\p{N}]+|[&+]|(?<=\p{L})#")
_BRACKETS = re.compile(r"[(\[]([^()\[\]]*)[)\]](?= ?(?:[:(\[]|$))")
_SUBTITLE = re.compile(r"[:;,] or,? |[:;](?: |$)|(?<!\d):| [-–—]+ |—|--| or, ")
_SLASH = re.compile(r" / |(?<=[^\W\d]{2})/(?=[^\W\d]{2})")
_VOLUME = re.compile(rf"(?:\b(?:vol|volume|book|bk|tome|season|issue)\b\.? ?#?|(?<!\w)#){_NUMBER}")
_BOOK_NUMBER = re.compile(rf"\((?:book|bk\.?|no\.) ?{_NUMBER}\)$")
_PART = re.compile(rf"\b(?:part|pt)\b\.? ?{_NUMBER}( of \w+)?|(?<=[:,] )(?:the )?({'|'.join(_ORDINALS)}) part$")
_SET = re.compile(
    r"(?:^|_)(?:box(?:ed)?_?set|collection|omnibus|trilogy|quartet|bundle|(?:books|volumes)_\d+_\d+)(?:_|$)"
)
_SET_LABEL = re.compile(r"box(?:ed)? ?set|omnibus|(?:books|volumes) \d+ ?[-–] ?\d")
_SERIES_WORD = re.compile(r"(?:_(?:series|trilogy|saga|cycle|quartet|chronicles|novels?|books|mystery|mysteries))+$")
_EDITION = re.compile(
    r"(?:^|_)(?:edition|tie_in|classics)$|^(?:illustrated|annotated|unabridged)(?:_|$)"
    r"|^(?:novel|novella|memoir|thriller|mystery|stories|poems|essays|\d+_text)$"
)
_EXTRAS = re.compile(
    r",? (?:and|&) (?:other|selected) (?:\w+ ){0,2}(?:stories|tales|poems|poetry|plays|writings|works|essays|novels"
    r"|fictions?|pieces|sketches)\b|\b(?:free )?(?:preview|sampler)\b.*"
)
_BRITISH = re.compile(r"(?<=\wo)u(?=r)|(?<=l)l|(?<=\w\w[iy])[sz](?=e|ing|at)|(?<=gr)[ae](?=y)|(?<=t)(?:re|er)")
# Other works that borrow a title: books about it, and retellings.
_GUIDE = re.compile(
    r"\b(?:(?:study|readers?|teachers?|teaching|reading|group|(?:un)?official) guide|summary|analysis of|spark ?notes"
    r"|(?:cliffs?|york) ?notes|workbook|companion|colou?ring book|cookbook|discussion questions|lesson plans"
    r"|critical (?:interpretations|study|essays|guide))\b"
)
_ADAPTATION = re.compile(
    r"\b(?:graphic novels?|manga|adaptation|screenplay|the play$|the musical|pop-? ?up|abridged|retold|level \d)\b"
)

Form = Literal["text", "with extras", "adaptation", "guide"]


class Work(NamedTuple):
    """What a title tells about a work. Names are keys, such as `salt_road` for "The Salt Road"."""

    title: str  # with its subtitles and numbers, and without its series and edition
    contents: frozenset[str]  # spellings of the title, of those in `A / B`, and of the whole of a part or a retelling
    places: tuple[Place, ...]
    is_set: bool
    names: tuple[str, ...]  # the main title and each subtitle, without volume and part
    labels: tuple[str, ...]  # in brackets: an imprint, a series without a number, a title in another language
    volume: float | None
    part: float | None
    number: float | None  # in a series that is not named: "(Book 2)"
    year: int | None
    form: Form
    form_words: frozenset[str]  # those that make it a guide or an adaptation, since a guide may have a guide too
    described: bool  # whether the subtitle starts as one that only describes the book: "A History", "How We Won"

    def holds(self, other: "Work") -> bool:
        """Whether this set has another book of its author in it, or a part of one."""
        spans = [(a, b) for a in self.places for b in other.places if a.series == b.series]
        if spans:
            return any(a.first <= b.last and b.first <= a.last for a, b in spans)
        return any(f"_{name}_" in f"_{self.title}_" for name in (other.title, *(p.series for p in other.places)))


@lru_cache(maxsize=50_000)
def work(title: str) -> Work:
    """Read a title. Two ways of writing one title share their `contents`."""
    dated, year = split_year(" ".join(title.split()))
    bare, places = split_title(dated)
    series = unaccented(dated[len(bare) :][:MAX_TITLE_CHARS])
    bare, earlier_year = split_year(bare)
    bare = article_first(bare[:MAX_TITLE_CHARS])
    labels = [unaccented(article_first(label)).removeprefix("a.k.a. ") for label in _BRACKETS.findall(bare)]
    written = unaccented(bare)
    text = _BOOK_NUMBER.sub("", _EXTRAS.sub("", written)).strip() or written
    volume, part = _VOLUME.search(text), _PART.search(text) or _PART.search(series)
    text = _BRACKETS.sub("", text).strip() or text
    pieces = _pieces(_PART.sub(": ", _VOLUME.sub(": ", text, 1), 1)) or [text]
    names = _names(pieces)
    numbers = [f"{word}_{_number(found):g}" for word, found in (("vol", volume), ("part", part)) if found]
    whole = "_".join([*names, *numbers])
    guide_words = _GUIDE.findall(written)
    adaptation_words = [word for piece in (*pieces[1:], *labels, series) for word in _ADAPTATION.findall(piece)]

    contents = [whole, *(map(_key, _SLASH.split(text.rpartition(": ")[2])) if _SLASH.search(text) else ())]
    if adaptation_words and not volume:
        contents.append("_".join(_names([pieces[0], *filterfalse(_ADAPTATION.search, pieces[1:])])))
    if part and (part[2] or part.string == series):
        contents.append(names[0])
    elif part and _number(part) == 1:  # a later part with no "of 2" may as well be a sequel
        contents.append("_".join(_names(_pieces(text[: part.start()]) or pieces)))
    is_set = any(place.last > place.first for place in places) or any(map(_SET_LABEL.search, labels))
    return Work(
        title=whole,
        contents=frozenset(map(spelling, contents)),
        places=tuple(place._replace(series=_series_key(place.series)) for place in places),
        is_set=is_set or bool(_SET.search(whole)),
        names=names,
        labels=tuple(filter(None, map(_key, labels))),
        volume=_number(volume),
        part=_number(part),
        number=_number(_BOOK_NUMBER.search(written)),
        year=year or earlier_year,
        form=_form(written, guide_words, adaptation_words),
        form_words=frozenset(spelling(_key(word)).removesuffix("s") for word in guide_words + adaptation_words),
        described=len(pieces) > 1 and pieces[1].startswith(("a ", "an ", "how ", "why ", "what ")),
    )


@lru_cache(maxsize=50_000)
def spelling(*keys: str) -> str:
    """Keys run together, without inner articles and without the letters on which Britain and America differ."""
    return _BRITISH.sub("", "".join(word for key in keys for word in key.split("_") if word != "the")) or "".join(keys)


def _key(text: str) -> str:
    words = [_SPELLINGS.get(word, word) for word in _WORD.findall(text)]
    return "_".join(words[1:] if len(words) > 1 and words[0] in ("the", "a", "an") else words)


def _pieces(text: str) -> list[str]:
    return [piece.strip(" ,.") for piece in _SUBTITLE.split(text) if _WORD.search(piece)]


def _names(pieces: list[str]) -> tuple[str, ...]:
    return _key(pieces[0]) or pieces[0], *filterfalse(_EDITION.search, map(_key, pieces[1:]))


def _form(text: str, guide_words: list[str], adaptation_words: list[str]) -> Form:
    if guide_words or adaptation_words:
        return "guide" if guide_words else "adaptation"
    return "with extras" if _EXTRAS.search(text) else "text"


def _series_key(name: str) -> str:
    return _SERIES_WORD.sub("", _key(unaccented(name)))


def _number(found: re.Match[str] | None) -> float | None:
    written = found and (found[1] or found[3])
    return float(_NUMERALS.get(written, written)) if written else None
