"""A report as HTML: a page that needs no other file and no script, or its main table for a notebook."""

from base64 import b64encode
from typing import Any

from jinja2 import Environment, PackageLoader, StrictUndefined

from relprof.evaluate import text
from relprof.evaluate.report import METRICS, QUALITY, Report
from relprof.evaluate.significance import LEVEL

_templates = Environment(
    loader=PackageLoader("relprof.evaluate"),
    autoescape=True,
    undefined=StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
)
_templates.globals |= {"text": text, "METRICS": METRICS, "QUALITY": QUALITY, "LEVEL": LEVEL}


def as_page(report: Report) -> str:
    from relprof.evaluate.plots import plots

    drawn: list[Any] = [(plot, b64encode(plot.svg).decode()) for plot in plots(report)]
    return _templates.get_template("page.html").render(report=report, plots=drawn)


def as_fragment(report: Report) -> str:
    return _templates.get_template("means.html").render(report=report)
