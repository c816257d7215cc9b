import csv
import re
import shutil
from contextlib import ExitStack

import httpx
import pytest
from playwright.sync_api import expect, sync_playwright

import relprof
from relprof import sample
from relprof.web import Server


@pytest.fixture(scope="session")
def sample_file(tmp_path_factory):
    path = tmp_path_factory.mktemp("web") / "sample.db"
    with relprof.open(path) as store:
        store.import_items(sample.CATALOG)
        store.import_ratings(sample.RATINGS)
    return path


@pytest.fixture
def store(sample_file, tmp_path):
    with relprof.open(shutil.copy(sample_file, tmp_path), timeout=0.2) as store:
        yield store


@pytest.fixture(scope="session")
def _running(sample_file):
    """One server for all, since making the routes takes longer than most tests."""
    with relprof.open(sample_file) as store, Server(store) as server:
        yield server


@pytest.fixture
def server(_running, store):
    _running.app.state.store = store
    return _running


@pytest.fixture
def http(server):
    with httpx.Client(base_url=server.url, trust_env=False, timeout=60, verify=False) as client:
        yield client


QUIET = ["--disable-background-networking", "--disable-component-update", "--disable-sync", "--disable-quic"]

expect.set_options(timeout=30_000)


class Tab:
    """Playwright's page, with the things that a reader does."""

    def __init__(self, page):
        self._page = page
        self.toast = page.locator("#toast")
        self.cards = page.locator("main .book")

    def __getattr__(self, name):
        return getattr(self._page, name)

    def open(self, address):
        self.goto("about:blank")
        self.goto(f"/#/{address}")
        self.settle()

    def settle(self):
        expect(self.locator("main")).to_have_attribute("aria-busy", "false")

    def unfold(self):
        expect(self.locator(".question").first).to_be_attached()
        self.evaluate("document.querySelectorAll('.question > details').forEach((each) => (each.open = true))")

    def button(self, name, **options):
        return self.get_by_role("button", name=name, **options)

    def link(self, name):
        return self.get_by_role("link", name=name, exact=True)

    def book(self, title):
        return self.cards.filter(has=self.get_by_role("heading", name=title)).first

    def titles(self):
        return self.cards.locator("h2").all_inner_texts()

    def find(self, title):
        self.get_by_role("searchbox").fill(title)
        expect(self.get_by_role("heading", level=1)).to_have_text(f"Search for “{title}”")
        return self.book(title)

    def rate(self, card, stars):
        card.get_by_role("button", name=f"{stars} of 5 stars").click()
        expect(self.toast).to_contain_text(re.compile(f"Rated .*: {stars} star"))

    def undo(self):
        self.toast.get_by_role("button", name="Undo").click()


@pytest.fixture(scope="module")
def browser():
    if not (chromium := shutil.which("chromium") or shutil.which("chromium-browser")):
        pytest.skip("No chromium is on PATH.")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium, args=[*QUIET, "--disable-gpu", "--no-first-run"])


@pytest.fixture
def open_tab(browser):
    """A tab fails its test on a script's error, a breach of the content policy, or a request to anywhere else."""
    faults = []
    with ExitStack() as contexts:

        def new(url, **options):
            options = {"viewport": {"width": 1280, "height": 900}} | options
            page = contexts.enter_context(browser.new_context(base_url=url, **options)).new_page()
            page.on("pageerror", lambda error: faults.append(error))
            page.on("console", lambda said: "Failed to load resource" in said.text or faults.append(said.text))
            page.on("request", lambda request: request.url.startswith(url) or faults.append(request.url))
            return Tab(page)

        yield new
    assert not faults


@pytest.fixture
def page(open_tab, server):
    return open_tab(server.url)


@pytest.fixture
def goodreads(tmp_path):
    """An export as Goodreads writes it. Its rows are model-written."""
    header = (
        "Book Id,Title,Author,Author l-f,Additional Authors,ISBN,ISBN13,My Rating,Average Rating,Publisher,Binding,"
        "Number of Pages,Year Published,Original Publication Year,Date Read,Date Added,Bookshelves,"
        "Bookshelves with positions,Exclusive Shelf,My Review,Spoiler,Private Notes,Read Count,Owned Copies"
    )
    books = [
        ("Treasure Island", "Robert Louis Stevenson", 5, "read"),
        ("Pride & Prejudice (Penguin Classics)", "Jane Austen", 2, "read"),
        ("The Time Machine", "H.G. Wells", 4, "read"),
        ("Frankenstein", "Mary Shelley", 0, "read"),
        ("Kidnapped (David Balfour, #1)", "Robert Louis Stevenson", 0, "to-read"),
        ("Dracola", "Bram Stoker", 3, "read"),
        ("Emma", "Joan Austen", 1, "read"),
        ("Quokka Days", "Anonymous", 5, "read"),
    ]
    with (path := tmp_path / "goodreads_library_export.csv").open("w", newline="") as file:
        writer = csv.writer(file)
        writer.writerow(header.split(","))
        for number, (title, author, stars, shelf) in enumerate(books, 900_001):
            names = author, ", ".join(reversed(author.rsplit(" ", 1))), ""
            edition = '=""', '=""', stars, 3.9, "", "Paperback", 300, 2003, 1883, "", "2021/05/17"
            shelves = (shelf, f"{shelf} (#1)") if shelf != "read" else ("", "")
            writer.writerow(
                [number, title, *names, *edition, *shelves, shelf, 'A "review",<br/>\nat length', "", "", 1, 0]
            )
    return path
