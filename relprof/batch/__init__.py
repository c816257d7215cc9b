"""Learn every profile and write everyone's recommendations. docs/batch.md is the manual."""

from relprof.batch.run import Summary, recommend_all

__all__ = ["Summary", "recommend_all"]
