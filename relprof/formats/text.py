"""A text file's lines. It may be gzipped."""

import codecs
import gzip
import io
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import chain
from pathlib import Path
from typing import IO

from relprof.errors import InputError
from relprof.formats import limits

# What spreadsheets save in. Each further candidate makes a short Western file likelier to be misread.
ENCODINGS = "ascii utf-8 utf-8-sig utf-16 utf-16-le cp1252 cp1250 cp1251 cp932 cp949 gb18030".split()  # noqa: SIM905
HEAD_BYTES = 2**20
BLOCK_CHARS = 2**16
_ADVICE = "Save the file as UTF-8, or give its encoding with --encoding"


def _is_mostly_utf8(head: bytes, guess: str) -> bool:
    """One bad byte makes chardet give up on UTF-8. Text in a one-byte encoding is seldom valid UTF-8 by chance."""
    text = head.decode("utf-8", "replace")
    bad = text.count("\ufffd")
    good = len(text) - len(text.encode("ascii", "ignore")) - bad
    return good * (4 if guess.startswith("cp125") else 1) > bad


class TextFile:
    """A file's lines, as often as they are wanted, within the limits."""

    def __init__(self, path: Path, encoding: str | None, errors: str = "strict") -> None:
        import chardet

        self.path, self._errors = path, errors
        with self._bytes() as stream:
            head = stream.read(HEAD_BYTES)
        found = chardet.detect(head, max_bytes=HEAD_BYTES, include_encodings=ENCODINGS, compat_names=False)["encoding"]
        found = found if found and found != "ascii" else "utf-8"
        self.has_stray_bytes = not encoding and not found.startswith("utf") and _is_mostly_utf8(head, found)
        try:
            self.encoding = codecs.lookup("utf-8" if self.has_stray_bytes else encoding or found).name
            self.head = head.decode(self.encoding, "replace").lstrip("\ufeff")
        except (LookupError, UnicodeError):
            raise InputError(f"{encoding!r} is not a text encoding. Try utf-8, cp1252 or utf-16.") from None
        is_measurable = head and not path.name.endswith(".gz")
        self.length = self.head.count("\n") * path.stat().st_size // len(head) if is_measurable else None  # roughly

    @contextmanager
    def _bytes(self) -> Iterator[IO[bytes]]:
        with self.path.open("rb") as raw:
            try:
                yield gzip.GzipFile(fileobj=raw) if raw.peek(2).startswith(b"\x1f\x8b") else raw  # type: ignore[misc]
            except (EOFError, zlib.error, gzip.BadGzipFile) as error:
                raise InputError(f"{self.path} is a damaged gzip file: {error}.") from None

    def lines(self) -> Iterator[str]:
        return chain.from_iterable(io.StringIO(block, newline="") for block in self.blocks())

    def blocks(self, longest_line: int = limits.MAX_LINE_CHARS) -> Iterator[str]:
        """The text in runs of whole lines, so that the limits are checked once a run and not once a line."""
        with self._bytes() as raw, io.TextIOWrapper(raw, self.encoding, self._errors, newline="") as stream:
            size = ended_lines = 0
            try:
                while block := stream.read(BLOCK_CHARS):
                    rest = stream.readline(longest_line)
                    if len(rest) == longest_line:
                        line = ended_lines + block.count("\n") + 1
                        raise InputError(f"{self.path}, line {line}: over the limit of {longest_line:,} characters.")
                    block = (block if size else block.lstrip("\ufeff")) + rest
                    size, ended_lines = size + len(block), ended_lines + block.count("\n")
                    if size > limits.MAX_FILE_BYTES:
                        raise limits.too_big(self.path, limits.MAX_FILE_BYTES)
                    yield block
            except UnicodeError as error:
                around = b""
                if isinstance(error, UnicodeDecodeError):
                    around = error.object[max(0, error.start - 30) : error.end + 10]
                place = f" at {repr(around)[1:]}" * bool(around)
                raise InputError(f"{self.path} is not {self.encoding} text{place}. {_ADVICE}.") from None
