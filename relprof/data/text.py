"""From text to terms: words, stop words, stems and whole names."""

from collections.abc import Callable, Iterator
from functools import cache

import regex

from relprof.data.stopwords import stop_words
from relprof.errors import InputError
from relprof.formats.cells import normalized

# The languages for which there are both a Snowball stemmer and a list of stop words.
LANGUAGES = (
    *("arabic", "danish", "dutch", "english", "finnish", "french", "german", "hungarian"),
    *("italian", "norwegian", "portuguese", "romanian", "russian", "spanish", "swedish"),
)

UNSPACED = r"\p{Han}\p{Hiragana}\p{Katakana}\p{Thai}\p{Lao}\p{Khmer}\p{Myanmar}ー"
_LETTER = rf"[[\p{{L}}\p{{M}}\p{{N}}]--[{UNSPACED}]]"
_RUN = regex.compile(rf"\n|{_LETTER}++(?:'{_LETTER}++)*+|[{UNSPACED}]+", regex.V1)
_UNSPACED = regex.compile(rf"[{UNSPACED}]")
_NAME_PART = regex.compile(r"[\p{L}\p{M}\p{N}+#]+")
_ACCENT = regex.compile(r"[\u0300-\u036f'’ʼʻ`]+")
_PLAIN_LETTERS = str.maketrans({"ø": "o", "ł": "l", "đ": "d", "ð": "d", "þ": "th", "æ": "ae", "œ": "oe", "ı": "i"})


def unaccented(text: str) -> str:
    """Text without case, accents and apostrophes: `L'Étranger` is `letranger`."""
    if text.isascii():
        return text.lower().replace("'", "").replace("`", "")
    return _ACCENT.sub("", normalized("NFKD", text.replace("´", "")).casefold()).translate(_PLAIN_LETTERS)


def name_key(name: str) -> str:
    """One spelling for a name or tag: `J.K. Rowling` and `j. k. rowling` are both `j_k_rowling`."""
    folded = normalized("NFKC", name).casefold()
    return "_".join(_NAME_PART.findall(folded)) or folded.strip()


@cache
def _stemmer(language: str) -> Callable[[str], str]:
    from nltk.stem.snowball import SnowballStemmer  # a second to import, so only when a new word turns up

    return SnowballStemmer(language).stem


class Analyzer:
    """Finds words and their stems. With `language=None` it keeps every word whole."""

    def __init__(self, language: str | None = "english") -> None:
        if language is not None and language not in LANGUAGES:
            raise InputError(f"No stemmer for {language!r}. Choose from {', '.join(LANGUAGES)}, or None for no stems.")
        self.language = language
        self.stems: dict[str, str] = {}  # every word met so far, in order of arrival

    def words(self, text: str) -> Iterator[str]:
        """The words of a text as written, less stop words and lone letters."""
        return filter(None, self.words_by_line(text))

    def words_by_line(self, text: str) -> Iterator[str]:
        """The same words, with an empty one for each line break, so that many texts can be analysed as one."""
        stop = stop_words(self.language)
        for run in _RUN.findall(normalized("NFKC", text).replace("’", "'")):
            if run == "\n":
                yield ""
            elif not run.isascii() and _UNSPACED.match(run):  # pairs of characters stand in for unmarked words
                yield from (run[n : n + 2] for n in range(max(1, len(run) - 1)))
            elif run.lower() not in stop:
                for part in run.split("'"):
                    if (len(part) > 1 or part > "\u0900") and part.lower() not in stop:  # a syllable can be a word
                        yield part

    def stem(self, word: str) -> str:
        if (stem := self.stems.get(word := word.lower())) is None:
            stem = self.stems[word] = (_stemmer(self.language)(word) or word) if self.language else word
        return stem


def singular(slot: str) -> str:
    if slot == "series" or slot.endswith("ss"):
        return slot
    return f"{slot[:-3]}y" if slot.endswith("ies") and slot != "movies" else slot.removesuffix("s") or slot
