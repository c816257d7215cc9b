"""Time `relprof batch` on one core and on several, start-up included. Run it on a quiet Linux machine.

python benchmarks/batch_scaling.py FOLDER [--learner default] [--cores 2]

FOLDER holds catalog.csv and ratings.csv. Each run gets a fresh copy of the store, since a batch saves what it learns.
"""

import argparse
import json
import os
import shutil
import subprocess
import sys
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory
from time import perf_counter

import relprof


def timed(store: Path, cores: list[int]) -> tuple[float, bytes]:
    """Seconds and output of a batch that is held to these cores."""
    copy, out = store.with_name(f"{len(cores)}.db"), store.with_name(f"{len(cores)}.parquet")
    shutil.copy(store, copy)
    command = [sys.executable, "-c", "from relprof.cli import main; main()", "batch", "--db", copy, "--out", out, "-q"]
    start = perf_counter()
    subprocess.run(command, check=True, stdout=subprocess.DEVNULL, preexec_fn=partial(os.sched_setaffinity, 0, cores))
    return perf_counter() - start, out.read_bytes()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--learner", default="default")
    parser.add_argument("--cores", type=int, default=2)
    args = parser.parse_args()
    cores = sorted(os.sched_getaffinity(0))[: args.cores]
    if len(cores) < 2:
        parser.error("it takes at least two cores")
    with TemporaryDirectory() as scratch:
        with relprof.open(Path(scratch, "books.db")) as store:
            store.import_items(args.folder / "catalog.csv")
            store.import_ratings(args.folder / "ratings.csv")
            store.configure(learner=args.learner)
            readers = store.totals().readers
        (alone, expected), (together, written) = timed(store.path, cores[:1]), timed(store.path, cores)
    figures = {"one_core_s": alone, f"{len(cores)}_cores_s": together, "speed_up": alone / together}
    rounded = {name: round(value, 2) for name, value in figures.items()}
    print(json.dumps({"learner": args.learner, "readers": readers} | rounded | {"same_file": written == expected}))


if __name__ == "__main__":
    main()
