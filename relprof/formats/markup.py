"""Descriptions without the HTML and the Markdown links that they often carry."""

import re
from html.parser import HTMLParser

from relprof.formats.cells import unescaped

_BLOCKS = {"p", "br", "div", "li", "ul", "ol", "hr", "blockquote", "table", "tr", "td", "th", "dd", "dt", "pre"}
_BLOCKS |= {f"h{level}" for level in range(1, 7)}
_OFTEN_UNCLOSED = {"a", "b", "i", "u", "em", "strong", "span", "font", "img", "wbr", "meta", "link"}
_END_TAG = re.compile(r"</([\w:]+)")
_MARKDOWN_LINK = re.compile(r"\[([^\[\]]*)\]\(https?://[^()\s]*\)")


class _TextOnly(HTMLParser):
    """Keeps what only looks like a tag, such as the end of `List<T>`."""

    def __init__(self, html: str) -> None:
        super().__init__()
        self._parts: list[str] = []
        self._closed = set(_END_TAG.findall(html.lower()))
        # The parser would take "R&reg" for an entity, and stops at a "<![" that it does not know.
        self.feed(html.replace("&", "&amp;").replace("<![", "<! ["))

    def text(self) -> str:
        """Without `close`, which takes quadratic time on tags that never end. They are text."""
        return "".join([*self._parts, self.rawdata.replace("&amp;", "&")])

    def handle_starttag(self, tag: str, attrs: object) -> None:
        if tag in _BLOCKS:
            self._parts.append("\n")
        elif tag not in _OFTEN_UNCLOSED and tag not in self._closed:
            self._parts.append((self.get_starttag_text() or "").replace("&amp;", "&"))

    def handle_endtag(self, tag: str) -> None:
        self._parts.append("\n" * (tag in _BLOCKS))

    def handle_data(self, data: str) -> None:
        if self.cdata_elem not in ("script", "style"):
            self._parts.append(data)


def plain_text(text: str) -> str:
    if "<" in text:
        text = _TextOnly(text).text()
    if "](" in text:
        text = _MARKDOWN_LINK.sub(r"\1", text)
    return unescaped(text).strip()
