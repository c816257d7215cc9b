"""Fetch goodbooks-10k: 10,000 books with descriptions and tags, and six million ratings."""

import hashlib
import re
import zipfile
import zlib
from collections.abc import Iterator
from pathlib import Path
from typing import Any, NamedTuple

from relprof.errors import InputError, RelprofError
from relprof.files import replacing
from relprof.formats.cells import parse_isbn, split_names
from relprof.formats.items import read_items
from relprof.formats.markup import plain_text
from relprof.formats.table import Progress
from relprof.formats.writers import write_table

COMMIT = "6dd165b555a7b47b2dd36743a425776e641ff50c"
ADDRESS = f"https://raw.githubusercontent.com/zygmuntz/goodbooks-10k/{COMMIT}"
LICENCE = (
    "goodbooks-10k is by Zygmunt Zając (github.com/zygmuntz/goodbooks-10k), under CC BY-SA 4.0: give credit, and share "
    "what you make of it under the same licence. Goodreads members gave the ratings and tags; the descriptions are "
    "publishers' blurbs."
)
BOOKS, RECORDS, RATINGS = "books.csv", "books_xml/books_xml.zip", "ratings.csv"
BLOB_IDS = {
    BOOKS: "d694afdf5f555b51c1128c6ff562b6e54a7f75e3",
    RECORDS: "33292cdb5f3bc069db52c5fd8580e33eb2ab96d6",
    RATINGS: "0d245a10acfe3c89b2e4004cdbc805b99771ac5d",
}
COLUMNS = ("id", "goodreads_id", "isbn", "title", "authors", "year", "description", "tags")
TAGS_PER_BOOK = 20
MAX_DOWNLOAD_BYTES = 2**30
MAX_RECORD_BYTES = 2**22
TIMEOUT_SECONDS = 30


class DownloadError(RelprofError, RuntimeError):
    """A download that failed, or that did not bring the file that was expected."""


class Goodbooks(NamedTuple):
    catalog: Path
    ratings: Path | None


def fetch_goodbooks(
    source: str | Path = ADDRESS,
    *,
    ratings: bool = False,
    cache: str | Path | None = None,
    verify: bool = True,
    progress: Progress = lambda what, done, total: None,
) -> Goodbooks:
    """Get the data from a base address or a local folder, and make a catalogue file of it.

    Each file is checked against its git blob id and kept in the cache, so it is downloaded only once. `verify=False`
    takes an altered or shortened copy; such files are kept apart and never reused.
    """
    folder = _cache_folder(cache, verify)

    def get(name: str) -> Path:
        return _get(str(source), name, folder, BLOB_IDS[name] if verify else None, progress)

    catalog = folder / "catalog.csv"
    stamp = folder / "catalog.blob-id"
    if not (verify and catalog.is_file() and stamp.is_file() and stamp.read_bytes() == blob_id(catalog).encode()):
        write_table(catalog, _books(get(BOOKS), get(RECORDS), progress), COLUMNS)
        with replacing(stamp) as draft:
            draft.write_bytes(blob_id(catalog).encode())
    return Goodbooks(catalog, get(RATINGS) if ratings else None)


def fetch_ratings(source: str | Path, *, cache: str | Path | None, verify: bool, progress: Progress) -> Path:
    """The ratings alone, as `fetch_goodbooks` gets them."""
    return _get(str(source), RATINGS, _cache_folder(cache, verify), BLOB_IDS[RATINGS] if verify else None, progress)


def _cache_folder(cache: str | Path | None, verify: bool) -> Path:
    from platformdirs import user_cache_path

    name = "goodbooks" if verify else "goodbooks-unverified"
    folder = Path(cache or user_cache_path("relprof")).expanduser() / name
    try:
        folder.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise InputError(f"Cannot make the cache folder {folder}: {error.strerror}.") from None
    return folder


def blob_id(path: Path) -> str:
    """What `git hash-object` prints for a file."""
    with path.open("rb") as stream:
        return hashlib.file_digest(stream, lambda: hashlib.sha1(b"blob %d\0" % path.stat().st_size)).hexdigest()


def _get(source: str, name: str, folder: Path, expected: str | None, progress: Progress) -> Path:
    def check(path: Path, origin: object) -> None:
        if expected and (actual := blob_id(path)) != expected:
            raise DownloadError(
                f"{origin} is not the published file: its git blob id is {actual}, not {expected}. "
                "Try again, or pass --no-verify if you mean to use an altered copy."
            )

    cached = folder / Path(name).name
    if expected and cached.is_file() and blob_id(cached) == expected:
        return cached
    if re.match(r"https?://", source, re.IGNORECASE):
        address = f"{source.rstrip('/')}/{name}"
        with replacing(cached) as draft:
            with draft.open("wb") as stream:
                stream.writelines(_download(address, progress))
            check(draft, address)
        return cached
    for local in (Path(source).expanduser() / name, Path(source).expanduser() / cached.name):
        if local.is_file():
            check(local, local)
            return local
    raise InputError(f"{source} is neither an http(s) address nor a folder that holds {name}.")


def _download(address: str, progress: Progress) -> Iterator[bytes]:
    from http.client import HTTPException
    from urllib.request import urlopen

    try:
        with urlopen(address, timeout=TIMEOUT_SECONDS) as response:
            done, total = 0, response.length
            while chunk := response.read(2**16):
                done += len(chunk)
                if max(done, total or 0) > MAX_DOWNLOAD_BYTES:
                    raise DownloadError(f"{address} is over {MAX_DOWNLOAD_BYTES:,} bytes, so it is not the right file.")
                progress(f"Downloading {address.rpartition('/')[2]}", done, total)
                yield chunk
            if total and done < total:
                raise DownloadError(
                    f"The download of {address} broke off after {done:,} of {total:,} bytes. Try again."
                )
    except (OSError, HTTPException, ValueError) as error:
        raise DownloadError(
            f"Cannot download {address}: {getattr(error, 'reason', error)}. "
            "Check the connection, or give another address or a local copy with --from."
        ) from None


def _books(table: Path, archive: Path, progress: Progress) -> Iterator[dict[str, Any]]:
    records = dict(_records(archive, progress))
    for book in read_items(table, ["title", "authors"]):
        yield book | {name: value for name, value in records.get(book.get("goodreads_id", ""), {}).items() if value}


def _records(archive: Path, progress: Progress) -> Iterator[tuple[str, dict[str, Any]]]:
    """What each XML record adds to the table, by Goodreads id."""
    from xml.etree import ElementTree

    try:
        with zipfile.ZipFile(archive) as zipped:
            members = [member for member in zipped.infolist() if member.filename.endswith(".xml")]
            for done, member in enumerate(members, 1):
                progress("Reading descriptions", done, len(members))
                with zipped.open(member) as stream:
                    xml = stream.read(MAX_RECORD_BYTES)
                try:
                    book = ElementTree.fromstring(xml).find("book")
                except ElementTree.ParseError:  # a Mac's "._" file, say; a book without a record keeps its table row
                    continue
                if book is not None:
                    yield book.findtext("id", "").strip(), _details(book)
    except (zipfile.BadZipFile, zlib.error) as error:
        raise InputError(f"{archive} is a damaged zip file: {error}.") from None


def _details(book: Any) -> dict[str, Any]:
    """Only the book's own children are read: the similar books inside it have the same elements."""
    people = [
        (each.findtext("name", ""), each.findtext("role", "").strip()) for each in book.iterfind("authors/author")
    ]
    writers = [name for name, role in people if role.lower() in ("", "author", "writer", "co-author")]
    shelves = sorted(book.iterfind("popular_shelves/shelf"), key=lambda shelf: -int(shelf.get("count") or 0))
    return {
        "isbn": parse_isbn(book.findtext("isbn13", "")) or parse_isbn(book.findtext("isbn", "")),
        "authors": split_names("|".join(writers or [name for name, _ in people[:1]]), joint="|"),
        "description": plain_text(book.findtext("description", "")),
        "tags": [shelf.get("name", "") for shelf in shelves[:TAGS_PER_BOOK]],
    }
