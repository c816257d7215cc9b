"""A report as HTML: a page that needs no other file and no script, or its main table for a notebook."""

from base64 import b64encode

from jinja2 import Environment, PackageLoader, StrictUndefined

from relprof.evaluate import text
from relprof.evaluate.figures import METRICS, QUALITY, Figures
from relprof.evaluate.significance import LEVEL
from relprof.extras import why_missing

_templates = Environment(
    loader=PackageLoader("relprof.evaluate"),
    autoescape=True,
    undefined=StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
)
_templates.globals |= {"text": text, "METRICS": METRICS, "QUALITY": QUALITY, "LEVEL": LEVEL}


def as_page(report: Figures) -> str:
    page = _templates.get_template("page.html")
    if missing := why_missing("plots"):
        return page.render(report=report, plots=[], missing=missing)
    from relprof.evaluate.plots import plots

    drawn = [(plot, b64encode(plot.svg).decode()) for plot in plots(report)]
    return page.render(report=report, plots=drawn, missing="")


def as_fragment(report: Figures) -> str:
    return _templates.get_template("means.html").render(report=report)
