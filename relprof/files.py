"""Replace a file whole or not at all. It stands apart from `formats`, so that saving a theory imports no reader."""

import os
import secrets
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from relprof.errors import InputError


@contextmanager
def replacing(path: str | os.PathLike[str]) -> Iterator[Path]:
    """A temporary path that takes the place of `path` once the block has ended well: a failure loses nothing."""
    target = Path(path).expanduser()
    if target.exists() and not target.is_file():
        raise InputError(f"Cannot write {target}: it is {'a folder' if target.is_dir() else 'not a plain file'}.")
    target = target.resolve()
    draft = target.with_name(f".{secrets.token_hex(6)}.part")
    try:
        draft.touch(mode=target.stat().st_mode if target.exists() else 0o666, exist_ok=False)
        try:
            yield draft
            with draft.open("rb+") as written:
                os.fsync(written.fileno())
            draft.replace(target)
        finally:
            draft.unlink(missing_ok=True)
    except OSError as error:
        raise InputError(f"Cannot write {path}: {error.strerror or error}.") from None
