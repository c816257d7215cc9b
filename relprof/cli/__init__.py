"""The `relprof` command. docs/cli.md is its manual, and `commands.py` lists what it can do."""

import gc
import sys
from collections.abc import Sequence
from typing import NoReturn


def main(args: Sequence[str] | None = None) -> NoReturn:
    gc.set_threshold(50_000)  # imports make many objects and no garbage
    try:
        from relprof.cli.app import run
    except KeyboardInterrupt:
        sys.exit(130)
    code = run(args)
    gc.freeze()  # spares the collection at exit
    sys.exit(code)
