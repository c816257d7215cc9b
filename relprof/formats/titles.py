"""Two habits of catalogues: the year after the title, and the article after the rest."""

import re

_YEAR = re.compile(r"\((1[5-9]\d\d|20\d\d)\)$")
_LATE_ARTICLE = re.compile(r", ((?i:the|an?)|Les?|La|L'|Il|El|Der|Das)(?= \(|: |$)")


def split_year(title: str) -> tuple[str, int | None]:
    """Take `Faust (1926)` apart."""
    found = _YEAR.search(title)
    return (title[: found.start()].rstrip(), int(found[1])) if found and found.start() else (title, None)


def article_first(title: str) -> str:
    """Write `General, The` as `The General`."""
    found = _LATE_ARTICLE.search(title)
    if not found or title.count("(", 0, found.start()) > title.count(")", 0, found.start()):
        return title
    space = "" if found[1].endswith("'") else " "
    return found[1] + space + title[: found.start()] + title[found.end() :]
