"""The `relprof` command. docs/cli.md is its manual, and `commands.py` lists what it can do."""

import sys
from collections.abc import Sequence
from typing import NoReturn


def main(args: Sequence[str] | None = None) -> NoReturn:
    try:
        from relprof.cli.app import run
    except KeyboardInterrupt:
        sys.exit(130)
    sys.exit(run(args))
