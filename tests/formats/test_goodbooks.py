import shutil
import subprocess
import threading
import zipfile
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer

import pytest

from relprof.errors import InputError
from relprof.formats import goodbooks, read_items
from relprof.formats.goodbooks import DownloadError, blob_id, fetch_goodbooks

BOOKS = """book_id,goodreads_book_id,isbn,isbn13,authors,original_publication_year,original_title,title
1,30,306406152,9.78030640616e+12,"Ann Lee, A Translator",1999.0,Sel,"Salt (Harbour, #1)"
2,1,,,"Bo Ray, Cy Tan",,,Fog
"""
RECORD = """<?xml version="1.0" encoding="UTF-8"?>
<GoodreadsResponse><book><id>30</id><description><![CDATA[<b>A storm</b> &amp; a map.]]></description>
<authors><author><name>Ann  Lee</name><role></role></author>
<author><name>A Translator</name><role>Translator</role></author></authors>
<popular_shelves><shelf name="old" count="2"/><shelf name="sea" count="10"/></popular_shelves>
<similar_books><book><id>1</id><description>Another book.</description></book></similar_books>
</book></GoodreadsResponse>"""


@pytest.fixture
def mirror(tmp_path, monkeypatch):
    """A small copy of the data set's layout, which passes for the published one."""
    folder = tmp_path / "mirror"
    (folder / "books_xml").mkdir(parents=True)
    (folder / "books.csv").write_text(BOOKS)
    (folder / "ratings.csv").write_text("user_id,book_id,rating\n1,1,5\n")
    with zipfile.ZipFile(folder / goodbooks.RECORDS, "w") as archive:
        archive.writestr("books_xml/30.xml", RECORD)
        archive.writestr("__MACOSX/._30.xml", b"\0\5")
    monkeypatch.setattr(goodbooks, "BLOB_IDS", {name: blob_id(folder / name) for name in goodbooks.BLOB_IDS})
    return folder


@pytest.fixture
def server(mirror):
    class Handler(SimpleHTTPRequestHandler):
        def log_request(self, *_):
            served.requests.append(self.path)

        def copyfile(self, source, target):
            target.write(source.read(served.most_bytes))

    with ThreadingHTTPServer(("127.0.0.1", 0), partial(Handler, directory=mirror)) as served:
        served.requests, served.most_bytes, served.address = [], -1, f"http://127.0.0.1:{served.server_port}"
        threading.Thread(target=served.serve_forever, args=[0.01], daemon=True).start()
        yield served
        served.shutdown()


def test_download_builds_a_catalogue(server, tmp_path):
    steps = []
    got = fetch_goodbooks(server.address, cache=tmp_path / "cache", progress=lambda *step: steps.append(step))
    salt, fog = read_items(got.catalog)
    assert salt == {
        "id": "1",
        "goodreads_id": "30",
        "isbn": "9780306406157",
        "year": 1999,
        "title": "Salt (Harbour, #1)",
        "authors": ("Ann Lee",),
        "annotation": "A storm & a map.",
        "tags": ("sea", "old"),
    }
    assert (fog["authors"], fog["annotation"], got.ratings) == (("Bo Ray", "Cy Tan"), "", None)
    assert ("Downloading books.csv", len(BOOKS), len(BOOKS)) in steps


def test_the_cache_is_used_and_mended(server, tmp_path):
    fetch = partial(fetch_goodbooks, server.address, ratings=True, cache=tmp_path / "cache")
    got = fetch()
    contents = [path.read_bytes() for path in got]
    assert fetch() == got
    assert len(server.requests) == 3
    for path in got:
        path.write_text("damaged")
    assert [path.read_bytes() for path in fetch()] == contents
    assert server.requests[3:] == ["/ratings.csv"]


def test_failed_downloads_leave_nothing(server, mirror, tmp_path):
    fetch = partial(fetch_goodbooks, cache=tmp_path / "cache")
    with pytest.raises(DownloadError, match=r"Cannot download .*/elsewhere/books\.csv"):
        fetch(f"{server.address}/elsewhere")
    (mirror / "books.csv").write_text(BOOKS.replace("Fog", "Fig"))
    with pytest.raises(DownloadError, match="not the published file"):
        fetch(server.address)
    server.most_bytes = 10
    with pytest.raises(DownloadError, match="broke off after 10"):
        fetch(server.address, verify=False)
    assert not [path for path in (tmp_path / "cache").rglob("*") if path.is_file()]


def test_a_local_folder(mirror, tmp_path):
    fetch = partial(fetch_goodbooks, cache=tmp_path / "cache")
    with pytest.raises(InputError, match=r"nor a folder that holds books\.csv"):
        fetch(tmp_path)
    (mirror / "books.csv").write_text(BOOKS.replace("Fog", "Fig"))
    assert "Fig" in fetch(mirror, verify=False).catalog.read_text()
    with pytest.raises(DownloadError, match="not the published file"):
        fetch(mirror)


@pytest.mark.skipif(not shutil.which("git"), reason="needs git")
def test_blob_ids_are_gits(saved):
    path = saved(BOOKS)
    assert blob_id(path) == subprocess.check_output(["git", "hash-object", "--no-filters", path], text=True).strip()
