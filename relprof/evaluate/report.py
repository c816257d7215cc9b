"""An evaluation's figures with their views: text, HTML and files."""

import json
from os import PathLike
from pathlib import Path

from relprof import formats
from relprof.evaluate.figures import METRICS, Figures
from relprof.evaluate.text import as_text
from relprof.formats.writers import FORMATS
from relprof.runner.output import check_output

SUFFIXES = (".html", ".json", *FORMATS)


class Report(Figures):
    """What `evaluate` found. Printed, it is a table of means and the main significance tests.

    Means are over readers, who count alike however much they have rated. What is undefined is NaN, in JSON null.

    Attributes:
        plan: The protocol and its settings.
        learners: The learners by label, with the baseline `majority` last.
        too_few: The readers who were left out, with their numbers of ratings.
        items: The size of the catalogue.
        community: How many readers' ratings the learners could consult.

    Example:
        >>> from relprof import sample
        >>> from relprof.evaluate import evaluate
        >>> report = evaluate(sample.catalog(), sample.RATINGS, "rocchio", folds=2)
        >>> report.ranked("auc")
        ['rocchio', 'majority']
        >>> report.by_reader("majority", "auc")["sea-stories"]
        0.5
        >>> report.counts["rocchio"]["auc"] == len(report.readers) == 8
        True
        >>> report.write("figures.csv")
    """

    def __str__(self) -> str:
        return as_text(self)

    def to_html(self) -> str:
        """A whole page, which needs no other file. Without the `plots` extra it says so in place of its plots."""
        from relprof.evaluate.page import as_page

        return as_page(self)

    def _repr_html_(self) -> str:
        from relprof.evaluate.page import as_fragment

        return as_fragment(self)

    def write(self, path: str | PathLike[str]) -> None:
        """Write the page to .html, everything to .json, or `rows()` to .csv, .tsv, .jsonl or .parquet.

        Args:
            path: The file, which is replaced whole or not at all. Its ending gives the format.
        """
        check_output(path, SUFFIXES)
        suffix = Path(path).suffix.lower()
        if suffix in FORMATS:
            columns = {"user": str, "learner": str, "ratings": int} | dict.fromkeys(METRICS, float)
            formats.write_table(path, self.rows(), columns)
            return
        text = self.to_html() if suffix == ".html" else json.dumps(self.to_dict(), ensure_ascii=False, indent=1)
        with formats.replacing(path) as draft:
            draft.write_text(text, encoding="utf-8")
