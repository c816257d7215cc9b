"""Exit codes, so that a script can tell one failure from another."""

import sys
from enum import IntEnum

from relprof.errors import InputError, NotFoundError, RelprofError, SetupError


class Exit(IntEnum):
    OK = 0
    FAILED = 1
    BAD_INPUT = 2  # as for a command line that does not parse
    NOT_FOUND = 3
    STORE = 4
    SETUP = 5
    BUSY = 75  # EX_TEMPFAIL
    INTERRUPTED = 130


def exit_code(error: RelprofError) -> Exit:
    codes: dict[type, Exit] = {NotFoundError: Exit.NOT_FOUND, SetupError: Exit.SETUP, InputError: Exit.BAD_INPUT}
    if store := sys.modules.get("relprof.store"):  # too heavy to import for an error that cannot be its own
        codes = {store.BusyError: Exit.BUSY, store.StoreError: Exit.STORE} | codes
    return next((code for kind, code in codes.items() if isinstance(error, kind)), Exit.FAILED)
