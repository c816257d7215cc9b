"""A report for the terminal, and the wording that the HTML page shares with it."""

import math
from collections.abc import Iterable, Sequence
from textwrap import fill

from relprof.evaluate.figures import LISTS, QUALITY, SIZES, TIMES, VERDICTS, Comparison, Figures
from relprof.evaluate.significance import LEVEL
from relprof.explain.display import plain

HEADLINES = ("auc", "accuracy", "ndcg_at_k")
PARTIAL = "Undefined for some readers, who are left out of that mean"

_WIDTH = 100


def figure(report: Figures, learner: str, metric: str) -> str:
    value = report.means[learner][metric]
    return "-" if math.isnan(value) else f"{value:.3f}" if metric in QUALITY else f"{value:,.1f}"


def p_value(p: float) -> str:
    return "<0.001" if p < 0.001 else f"{p:.3f}"


def shown(report: Figures, metrics: Iterable[str]) -> list[str]:
    return [metric for metric in metrics if report.ranked(metric)]


def is_partial(report: Figures, learner: str, metric: str) -> bool:
    return metric in QUALITY and 0 < report.counts[learner][metric] < len(report.readers)


def partial_means(report: Figures) -> list[str]:
    """For each metric, how many readers the starred means rest on."""
    notes = []
    for metric in QUALITY:
        counts = {name: report.counts[name][metric] for name in report.learners if is_partial(report, name, metric)}
        detail = " (" + ", ".join(f"{name} {count:,}" for name, count in counts.items()) + ")"
        if len(set(counts.values())) == 1 and len(counts) == len(report.ranked(metric)):
            detail = f" ({max(counts.values()):,})"
        if counts:
            notes.append(report.title(metric) + detail)
    return [f"* {PARTIAL}. Readers counted: {'; '.join(notes)}."] if notes else []


def as_text(report: Figures) -> str:
    blocks = [fill(plain(report.caption), _WIDTH), _means(report, VERDICTS), _means(report, LISTS | SIZES | TIMES)]
    if report.testable and (rows := [_test(report, each) for each in report.comparisons if _leads(report, each)]):
        heading = (
            f"The best against the rest (Wilcoxon signed-rank test over readers; significant if Holm's p < {LEVEL}):\n"
        )
        blocks.append(heading + _columns([["", "", "Mean gap", "Won-tied-lost", "p", "Holm's p", ""], *rows], left=2))
    notes = [*partial_means(report), *report.notes]
    return "\n\n".join(filter(None, [*blocks, "\n".join(fill(plain(note), _WIDTH) for note in notes)]))


def _means(report: Figures, metrics: Iterable[str]) -> str:
    metrics = shown(report, metrics)
    rows = [
        [name, *(figure(report, name, metric) + " *"[is_partial(report, name, metric)] for metric in metrics)]
        for name in report.learners
    ]
    return _columns([["", *(f"{report.title(metric)} " for metric in metrics)], *rows], left=1)


def _leads(report: Figures, test: Comparison) -> bool:
    return test.metric in HEADLINES and report.ranked(test.metric)[0] in (test.first, test.second)


def _test(report: Figures, test: Comparison) -> list[str]:
    pair = f"{test.first} {'>' if test.significant else 'vs'} {test.second}"
    record = f"{test.wins}-{test.ties}-{test.losses}"
    verdict = "significant" if test.significant else ""
    chances = p_value(test.p), p_value(test.p_holm)
    return [report.title(test.metric), pair, f"{test.difference:+.3f}", record, *chances, verdict]


def _columns(rows: Sequence[Sequence[str]], left: int) -> str:
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    aligned = (
        [
            cell.ljust(width) if n < left else cell.rjust(width)
            for n, (cell, width) in enumerate(zip(row, widths, strict=True))
        ]
        for row in rows
    )
    return "\n".join(plain("  ".join(cells)).rstrip() for cells in aligned)
