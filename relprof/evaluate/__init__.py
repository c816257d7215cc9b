"""Compare learners on any catalogue and ratings. docs/evaluate.md is the manual."""

from relprof.evaluate.evaluation import evaluate
from relprof.evaluate.figures import Comparison
from relprof.evaluate.report import Report

__all__ = ["Comparison", "Report", "evaluate"]
