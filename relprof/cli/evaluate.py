"""`relprof evaluate`."""

import os
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from relprof.cli import job_options as job
from relprof.cli.options import Db, Json, store_path
from relprof.cli.output import note, show
from relprof.errors import InputError
from relprof.extras import why_missing

if TYPE_CHECKING:
    from relprof.learners.base import Learner


def evaluate(
    learners: Annotated[
        list[str] | None,
        typer.Argument(
            metavar="[LEARNER]...",
            help="Names, NAME:SETTING=VALUE,... or all. Default: default, rules, rocchio and bayes.",
            show_default=False,
        ),
    ] = None,
    more_learners: Annotated[list[str] | None, typer.Option("--learner", "--learners", hidden=True)] = None,
    out: Annotated[
        list[Path] | None,
        typer.Option("--out", "-o", metavar="FILE", help="Write a .html, .json, .csv or .parquet file. Repeatable."),
    ] = None,
    protocol: Annotated[str, typer.Option(metavar="NAME", help="k-fold, time or test-then-learn.")] = "k-fold",
    folds: Annotated[int, typer.Option(min=2, metavar="N", help="For k-fold.")] = 5,
    test_share: Annotated[float, typer.Option(metavar="SHARE", help="For time: the latest share is tested.")] = 0.2,
    warm_up: Annotated[int, typer.Option(min=0, metavar="N", help="For test-then-learn: ratings not tested.")] = 5,
    k: Annotated[int, typer.Option("-k", min=0, metavar="N", help="The length of the judged lists; 0 for none.")] = 10,
    curves: Annotated[bool, typer.Option("--curves", help="Measure learning curves, as an HTML report does.")] = False,
    sizes: Annotated[bool, typer.Option("--sizes", help="Measure the theories' sizes even with -k 0.")] = False,
    readers: Annotated[
        int | None, typer.Option(min=1, metavar="N", help="Test this many users, drawn at random.")
    ] = None,
    user: Annotated[list[str] | None, typer.Option(metavar="NAME", help="Test this user. Repeatable.")] = None,
    min_ratings: Annotated[int, typer.Option(min=0, metavar="N", help="Leave out users with fewer.")] = 0,
    max_ratings: Annotated[int | None, typer.Option(min=1, metavar="N", help="Use each user's first N.")] = None,
    seed: Annotated[int, typer.Option(min=0, metavar="N", help="For the folds and the draw of users.")] = 0,
    community: job.UseCommunity = True,
    community_size: job.CommunitySize = None,
    workers: job.Workers = None,
    scheduler: job.Scheduler = None,
    db: Db = None,
    sample: job.Sample = False,
    items: job.Items = None,
    ratings: job.RatingsFile = None,
    slots: job.Slots = None,
    language: job.Language = "english",
    item_columns: job.ItemColumns = None,
    columns: job.Columns = None,
    scale: job.Scale = None,
    like_from: job.LikeFrom = None,
    likes: job.Likes = False,
    dates: job.Dates = None,
    encoding: job.Encoding = None,
    sheet: job.Sheet = None,
    skip_bad: job.SkipBad = False,
    quiet: job.Quiet = False,
    as_json: Json = False,
) -> None:
    """Compare learners on each user's own ratings, beside a majority baseline, and test the differences.

    It reads the store, or your files, or the bundled sample, and changes none of them.

    Examples:
        relprof evaluate --sample --out report.html
        relprof evaluate default rocchio bayes:smoothing=0.5 --readers 100
        relprof evaluate all --items books.csv --ratings ratings.csv --protocol time --out figures.csv
    """
    from relprof.evaluate import evaluation, report
    from relprof.runner.output import check_output

    if readers and user:
        raise InputError("Give --readers or --user, not both.")
    chosen = _learners([*(learners or ()), *(more_learners or ())]) or evaluation.DEFAULT_LEARNERS
    for path in out or ():
        check_output(path, report.SUFFIXES, items, ratings, store_path(db))
    is_page = any(path.suffix.lower() == ".html" for path in out or ())
    if is_page and (missing := why_missing("plots")):
        note(f"The page will have no plots. {missing}")
    if not (sample or items or ratings or db or os.environ.get("RELPROF_DB") or store_path(None).exists()):
        note("There is no store yet, so this uses the bundled sample.")
        sample = True
    files = job.Files(
        items, ratings, slots, language, item_columns, columns, scale, likes, dates, encoding, sheet, skip_bad
    )
    with job.opened(db, sample, files, user[0] if user else None) as (source, table):
        found = evaluation.evaluate(
            source,
            table,
            chosen,
            protocol=protocol,
            folds=folds,
            test_share=test_share,
            warm_up=warm_up,
            k=k,
            curves=curves or is_page,
            sizes=sizes or is_page or None,
            readers=user or readers,
            min_ratings=min_ratings,
            max_ratings=max_ratings,
            like_from=like_from,
            community=community and (community_size or True),
            seed=seed,
            workers=workers,
            scheduler=scheduler,
            progress=not quiet,
        )
    try:
        show(found, as_json)
    finally:  # a closed pipe must not cost the files
        for path in out or ():
            found.write(path)
    for path in out or ():
        note(f"Wrote {path}.")


def _learners(texts: list[str]) -> list["str | Learner"]:
    each = [part.strip() for text in texts for part in ([text] if ":" in text else text.split(","))]
    return [text if text in ("all", "majority") else job.parse_learner(text) for text in each]
