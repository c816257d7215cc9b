"""The views that every result shares: terminal text, JSON, a DataFrame and a table for Jupyter."""

import json
import re
from abc import ABC, abstractmethod
from html import escape
from typing import Any

from relprof.extras import require

_CONTROLS = re.compile(r"[\x00-\x1f\x7f-\x9f\u2028\u2029\u202a-\u202e\u2066-\u2069]+")


def plain(text: str) -> str:
    """One line of text that cannot steer a terminal or end a Prolog comment."""
    return _CONTROLS.sub(" ", text)


def lines(*texts: str) -> str:
    return "\n".join(plain(text) for text in texts)


def signed(value: float) -> str:
    """Two decimals, or more where a small value would show as nothing."""
    return f"{value:+.{2 if abs(value) >= 0.01 or not value else 4}f}"


class Displayed(ABC):
    """The views that theories, changes, explanations and lists share. They also print, and are tables in Jupyter.

    `to_dict()` gives everything as plain data. The objects inside them, such as rules and parts, have it too.

    Example:
        >>> import relprof
        >>> profile = relprof.Profile(relprof.sample.catalog())
        >>> change = profile.dismiss(["3"])
        >>> change.to_dict()
        {'summary': 'Dismissed Emma.', 'revisions': []}
        >>> change.to_json()
        '{"summary": "Dismissed Emma.", "revisions": []}'
        >>> profile.recommend(3).to_frame().columns.tolist()
        ['id', 'title', 'score', 'reason']
    """

    @abstractmethod
    def to_dict(self) -> dict[str, Any]:
        """Everything, as plain lists, dicts, text and numbers."""

    @abstractmethod
    def table(self) -> tuple[str, list[dict[str, Any]]]:
        """A caption, and the flat records that a DataFrame or a notebook shows."""

    def to_json(self) -> str:
        """`to_dict()` as JSON text."""
        return json.dumps(self.to_dict(), ensure_ascii=False)

    def to_frame(self) -> Any:
        """A pandas DataFrame, with a row for each rule, revision, part or recommendation."""
        require("pandas")
        import pandas as pd

        return pd.DataFrame(self.table()[1])

    def __repr__(self) -> str:
        return str(self)

    def _repr_html_(self) -> str:
        caption, records = self.table()
        head = "".join(f'<th style="text-align:left">{escape(name)}</th>' for name in (records[0] if records else ()))
        body = "".join(f"<tr>{''.join(map(_cell, record.values()))}</tr>" for record in records)
        table = f"<table><thead><tr>{head}</tr></thead><tbody>{body}</tbody></table>" if records else ""
        return f'<div class="tex2jax_ignore mathjax_ignore"><p>{escape(caption)}</p>{table}</div>'


def _cell(value: Any) -> str:
    if isinstance(value, float):
        return f"<td>{signed(value)}</td>"
    return f'<td style="text-align:left">{escape("" if value is None else str(value))}</td>'
