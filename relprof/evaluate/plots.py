"""A report's plots, as SVG. They leave pyplot, and so the caller's own figures, alone."""

import io
import warnings
from collections.abc import Iterator
from typing import Any, NamedTuple

import numpy as np
from matplotlib import style
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.ticker import NullFormatter, StrMethodFormatter

from relprof.evaluate.baseline import Majority
from relprof.evaluate.figures import Figures
from relprof.evaluate.metrics import RECALL_LEVELS

# Okabe and Ito's colours, which stay apart for colour-blind readers. Markers and dashes tell more learners apart.
_COLOURS = ("#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#56b4e9", "#222222")
_MARKERS = "osD^vPX<>"
_STYLE = {
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.grid": True,
    "grid.color": "#e8e8e8",
    "lines.markersize": 4.5,
    "svg.fonttype": "none",  # the browser draws the text, in any script
    "svg.hashsalt": "relprof",
    "text.parse_math": False,
}


class Plot(NamedTuple):
    title: str
    caption: str
    svg: bytes


def plots(report: Figures) -> list[Plot]:
    with style.context(["default", _STYLE]), warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph .* missing")
        return [*_learning_curves(report), *_precision_recall(report), *_size(report)]


def _learning_curves(report: Figures) -> Iterator[Plot]:
    for metric in ("auc", "accuracy"):
        if report.plan.curves and report.ranked(metric):
            axes = _axes("Ratings learned from (mean over readers)", report.title(metric))
            for name in report.learners:
                curve = report.curve(name)
                sizes = [max(point.ratings, 1) for point in curve]
                axes.plot(sizes, [getattr(point, metric) for point in curve], **_look(report, name))
            axes.set_xscale("log")
            axes.set_xticks(sorted(set(sizes)))
            axes.xaxis.set_major_formatter(StrMethodFormatter("{x:,.0f}"))
            axes.xaxis.set_minor_formatter(NullFormatter())
            axes.tick_params(which="minor", length=0)
            caption = "Each step doubles the share of a reader's ratings that is learned from."
            yield Plot(f"Learning curve: {report.title(metric)}", caption, _svg(axes, report))


def _precision_recall(report: Figures) -> Iterator[Plot]:
    if report.ranked("ap11"):
        axes = _axes("Recall", "Interpolated precision")
        for name in report.learners:
            axes.plot(RECALL_LEVELS, report.precisions(name), **_look(report, name))
        caption = "Held-out items in order of score. A curve's mean height is the 11-point average precision."
        yield Plot("Precision against recall", caption, _svg(axes, report))


def _size(report: Figures) -> Iterator[Plot]:
    if not report.ranked("clauses"):
        return
    axes = _axes("Theory size (literals and facts, mean over readers)", "Accuracy")
    sizes = {name: means["literals"] + means["facts"] for name, means in report.means.items()}
    largest = np.nanmax([1, *sizes.values()])
    for name, size in sizes.items():
        look, accuracy = _look(report, name), report.means[name]["accuracy"]
        if np.isnan(size):
            axes.plot([0, 1.15 * largest], [accuracy] * 2, **look, linewidth=1)
        else:
            error = report.standard_error(name, "accuracy")
            look |= {"linestyle": "none", "markersize": 9, "capsize": 3}
            axes.errorbar(size, accuracy, np.nan_to_num(error), **look)
    caption = "Up and to the left is better. Bars are one standard error. A learner without clauses is a level line."
    yield Plot("Accuracy against theory size", caption, _svg(axes, report))


def _look(report: Figures, name: str) -> dict[str, Any]:
    if name == Majority.name:
        return {"color": "#888888", "linestyle": ":"}
    turn, colour = divmod(number := list(report.learners).index(name), len(_COLOURS))
    marker = _MARKERS[number % len(_MARKERS)]
    return {"color": _COLOURS[colour], "marker": marker, "linestyle": "--" if turn % 2 else "-"}


def _axes(x: str, y: str) -> Axes:
    return Figure(figsize=(5.6, 3.7)).add_subplot(xlabel=x, ylabel=y)


def _svg(axes: Axes, report: Figures) -> bytes:
    columns = min(max(50 // (max(map(len, report.learners)) + 5), 1), 4)
    keys = [Line2D([], [], **_look(report, name)) for name in report.learners]
    axes.legend(
        keys, list(report.learners), loc="upper center", bbox_to_anchor=(0.5, -0.17), ncols=columns, frameon=False
    )
    drawn = io.BytesIO()
    axes.figure.savefig(drawn, format="svg", bbox_inches="tight", metadata={"Date": None, "Creator": None})  # type: ignore[union-attr]
    return drawn.getvalue()
