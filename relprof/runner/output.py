"""Find out before a long run, not after it, that its result cannot be written."""

import os
from collections.abc import Collection
from pathlib import Path
from typing import Any

from relprof.errors import InputError
from relprof.extras import require
from relprof.store import Store


def check_output(path: str | os.PathLike[str], suffixes: Collection[str], *inputs: Any) -> Path:
    """The file that `path` stands for. It must not be one of `inputs`, which may be paths, stores or anything else."""
    if not isinstance(path, str | os.PathLike) or Path(path).suffix.lower() not in suffixes:
        raise InputError(f"Cannot tell which format to write {path} in. End its name in {', '.join(suffixes)}.")
    if Path(path).suffix.lower() == ".parquet":
        require("parquet")
    target = Path(path).expanduser().resolve()
    try:
        if target.exists() and not target.is_file():
            raise InputError(f"Cannot write {path}: it is {'a folder' if target.is_dir() else 'not a plain file'}.")
    except OSError as error:
        raise InputError(f"Cannot write {path}: {error.strerror}.") from None
    if not target.parent.is_dir():
        raise InputError(f"Cannot write {path}: there is no folder {target.parent}.")
    if not os.access(target.parent, os.W_OK):
        raise InputError(f"Cannot write {path}: its folder is read-only.")
    for given in inputs:
        source = given.path if isinstance(given, Store) else given
        if isinstance(source, str | os.PathLike) and Path(source).expanduser().resolve() == target:
            raise InputError(f"Cannot write {path}: it is one of the inputs.")
    return target
