"""The page, in Chromium."""

import shutil
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest
from playwright.sync_api import expect, sync_playwright

from relprof.web import Server

QUIET = ["--disable-background-networking", "--disable-component-update", "--disable-sync", "--disable-quic"]
MARKUP = '<img src="x" onerror="document.title = 1"><b>Bold</b>'

expect.set_options(timeout=30_000)


@pytest.fixture(scope="module")
def browser():
    if not (chromium := shutil.which("chromium") or shutil.which("chromium-browser")):
        pytest.skip("No chromium is on PATH.")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium, args=[*QUIET, "--disable-gpu", "--no-first-run"])


@pytest.fixture
def page(browser, server):
    """It fails its test on a script's error, a breach of the content policy, or a request to anywhere else."""
    with browser.new_context(base_url=server.url, viewport={"width": 1280, "height": 900}) as context:
        page, faults = context.new_page(), []
        page.on("pageerror", faults.append)
        page.on("console", lambda said: "Failed to load resource" in said.text or faults.append(said.text))
        page.on("request", lambda request: request.url.startswith(server.url) or faults.append(request.url))
        yield page
        assert not faults


def book(page, title):
    return page.locator(".book").filter(has=page.get_by_role("heading", name=title, exact=True)).first


def find(page, title):
    page.get_by_role("searchbox").fill(title)
    expect(page.get_by_role("heading", level=1)).to_have_text(f"Search for “{title}”")
    return book(page, title)


def rate(page, card, stars):
    title = card.get_by_role("heading").first.inner_text()
    card.get_by_role("button", name=f"{stars} of 5 stars").click()
    expect(page.locator("#toast")).to_contain_text(f"Rated {title}")


def shown_rules(page):
    return page.locator(".rule .prolog")


def test_a_reader_finds_and_opens_their_own_private_item(page, store):
    store.import_ratings([{"title": "Quokka Days", "author": "Ida Burrow", "rating": 5}], user="ann")
    page.goto("/#/ann/ratings")
    book(page, "Quokka Days").get_by_text("What your profile says").click()
    expect(page.get_by_text("You have rated it already")).to_be_visible()
    find(page, "Quokka Days")
    expect(page.get_by_text("Your own copy")).to_be_visible()
    page.goto("/#/bob/search?q=quokka")
    expect(page.get_by_text("Nothing has that title or author")).to_be_visible()


def test_a_new_reader_rates_and_watches_rules_form(page, store):
    page.goto("/")
    page.get_by_label("Reader's name").fill("Maya / é")
    page.get_by_role("button", name="Start").click()
    expect(page.get_by_role("list", name="Starters").locator(".book")).to_have_count(12)
    expect(page.get_by_text("No rules yet")).to_be_visible()
    page.get_by_role("button", name="Prolog").click()

    rate(page, find(page, "Emma"), 5)
    expect(page.locator(".news")).to_contain_text("favourite_author(jane_austen)")
    rate(page, find(page, "Dracula"), 1)
    profile = store.profile("Maya / é")
    assert list(profile.ratings.values()) == [5, 1]
    expect(page.locator(".news")).to_contain_text("bram_stoker")
    assert set(shown_rules(page).all_inner_texts()) == {str(rule) for rule in profile.theory if rule.body}

    page.locator("#toast").get_by_role("button", name="Undo").click()
    expect(page.locator("#toast")).to_contain_text("Removed the rating of Dracula")
    expect(book(page, "Dracula").get_by_role("button", pressed=True)).to_have_count(0)
    page.get_by_role("link", name="History").click()
    expect(page.locator(".timeline > li")).to_contain_text(["Rated Emma: 5 stars."])
    page.get_by_role("link", name="For you").click()
    best = profile.recommend(1)[0].item
    card = page.get_by_role("list", name="Recommendations").locator(".book").first
    card.get_by_role("button", name="Why?").click()
    card.get_by_role("button", name="What would change this?").click()
    expect(card).to_contain_text(profile.what_would_change(best).reason)


def test_a_rating_changes_the_theory_and_the_change_is_marked(page, store):
    profile = store.profile("sea-stories")
    before, best = profile.theory.to_dict(), profile.recommend(1)[0].item
    page.goto("/#/sea-stories")
    expect(page.locator(".rule").first).to_be_visible()
    expect(page.locator(".rule.new, .rule .shift, .rule mark")).to_have_count(0)
    rate(page, book(page, best.short_title), 1)
    expect(page.locator(".rule.new, .rule .shift, .rule mark").first).to_be_visible()
    expect(book(page, best.short_title)).to_have_count(0)
    assert profile.ratings[best.id] == 1
    assert profile.theory.to_dict() != before


def test_a_reason_opens_into_its_proof_words_and_books(page, store):
    def matched(found):
        return set(found.explanation.words).intersection(found.item.annotation.split())

    recommended = store.profile("sea-stories").recommend(10)
    found = next(each for each in recommended if matched(each) and any(part.proof for part in each.explanation.parts))
    page.goto("/#/sea-stories")
    card = book(page, found.item.short_title)
    expect(card).to_contain_text(found.explanation.reason)
    card.get_by_role("button", name="Why?").click()
    expect(card.locator(".blurb")).to_have_text(found.item.annotation)
    assert matched(found) <= set(" ".join(card.locator(".blurb mark").all_inner_texts()).split())
    card.get_by_role("button", name="more parts").click()
    steps = [step for part in found.explanation.parts for step in part.proof]
    assert sorted(card.locator(".holds code").all_inner_texts()) == sorted(steps)
    shown = set(card.locator(".cited cite").all_inner_texts())
    assert set() < shown <= {cited.item.short_title for cited in found.explanation.books}


def test_a_rule_is_banned_restored_and_written(page, store):
    profile = store.profile("sea-stories")
    rule = profile.theory[0]
    page.goto("/#/sea-stories")
    page.get_by_role("button", name=f"Ban: {rule.english}").click()
    expect(page.locator(".news")).to_contain_text(rule.english)
    assert str(rule) not in map(str, profile.theory)
    page.get_by_role("button", name="Restore").click()
    expect(page.get_by_role("button", name=f"Ban: {rule.english}")).to_be_visible()

    page.get_by_text("Write a rule").click()
    field = page.get_by_label("A rule in Prolog")
    field.fill("likes(B) :- tagg(B, romance).")
    page.get_by_role("button", name="Add rule").click()
    expect(page.locator(".error").first).to_contain_text("Line 1, column 13")
    page.keyboard.type("tag")  # the faulty word is selected
    page.keyboard.press("Control+Enter")
    expect(page.get_by_role("list", name="Your edits")).to_contain_text("romance")
    expect(page.locator(".rule.new").first).to_contain_text("romance")
    assert [edit.kind for edit in profile.edits] == ["add"]


def test_why_not_a_veto_and_undoing_it(page, store):
    profile = store.profile("sea-stories")
    page.goto("/#/sea-stories")
    card = find(page, "Persuasion")
    card.get_by_role("button", name="Why not?").click()
    expect(card.locator(".answer")).to_have_text(profile.why_not(store.resolve("Persuasion")).reason)
    card.get_by_role("button", name="Veto Jane Austen").click()
    expect(card.locator(".answer")).to_have_text("You vetoed “Jane Austen”.")
    page.get_by_text("Veto something").click()
    page.get_by_label("What to veto").select_option("tag")
    page.get_by_label("Name to veto").fill("gothic")
    page.keyboard.press("Enter")
    expect(page.locator("#toast")).to_contain_text("gothic")
    page.locator("#toast").get_by_role("button", name="Undo").click()
    expect(page.locator("#toast")).to_contain_text("Undid")
    assert [edit.text for edit in profile.edits] == ["Jane Austen"]


def test_two_learners_side_by_side(page, store):
    profile = store.profile("sea-stories")
    page.goto("/#/sea-stories/compare")
    page.get_by_label("Second learner").select_option("widrow-hoff")
    for side, seen in enumerate([profile, profile.preview("widrow-hoff")]):
        titles = [found.item.short_title for found in seen.recommend(10)]
        expect(page.locator(".ranking").nth(side).get_by_role("heading")).to_contain_text(titles)
    page.get_by_role("button", name="Use this one").click()
    expect(page.get_by_role("heading", name="Your words")).to_be_visible()
    assert store.profile("sea-stories").learner.name == "widrow-hoff"


def test_the_keyboard_alone_rates_and_keeps_its_place(page, store):
    page.goto("/#/sea-stories")
    page.locator(".book .star").first.focus()
    first = page.locator(".book h2").first.inner_text()
    for key in ("ArrowRight", "ArrowRight", "Enter"):
        page.keyboard.press(key)
    expect(page.locator("#toast")).to_contain_text("3 stars")
    expect(book(page, first)).to_have_count(0)
    expect(page.locator(".book").first.get_by_role("button", name="3 of 5 stars")).to_be_focused()
    page.keyboard.press("5")
    expect(page.locator("#toast")).to_contain_text("5 stars")
    page.keyboard.press("/")
    expect(page.get_by_role("searchbox")).to_be_focused()


def test_markup_shows_as_text_and_every_view_fits_a_phone(page, store):
    fields = {"title": MARKUP + "W" * 80, "authors": [MARKUP], "annotation": MARKUP, "tags": [MARKUP]}
    store.add_items([{"id": "a", **fields}, {"id": "b", **fields, "title": f"Again {MARKUP}"}])
    store.profile("<b>me").rate_many([("a", 5), ("1", 1)])
    page.set_viewport_size({"width": 340, "height": 700})
    for view in ("recommendations", "rules", "ratings", "compare", "history", "search?q=bold again"):
        page.goto(f"/#/<b>me/{view}")
        page.reload()
        expect(page.locator("main")).to_have_attribute("aria-busy", "false")
        if view in ("ratings", "search?q=bold again"):
            page.locator("main .opener").last.click()
            expect(page.locator(".blurb")).to_have_text(MARKUP)
        if view != "history":
            expect(page.locator("#theory" if view == "rules" else "main")).to_contain_text(MARKUP)
        assert page.locator("#layout img").count() == page.locator("b", has_text="Bold").count() == 0
        assert page.evaluate("document.documentElement.scrollWidth <= innerWidth"), view


def test_other_scales_get_their_own_control(page, store):
    store.profile("percent").configure(scale=(0, 100))
    page.goto("/#/percent/search?q=emma")
    page.get_by_role("spinbutton", name="Rate Emma").fill("72.5")
    page.keyboard.press("Enter")
    expect(page.locator("#toast")).to_contain_text("72.5 out of 100")
    store.profile("ten").configure(scale=(1, 10))
    page.goto("/#/ten/search?q=emma")
    book(page, "Emma").get_by_role("button", name="8 of 10 stars").click()
    expect(page.locator("#toast")).to_contain_text("8 out of 10")


def test_a_lost_server_is_reported_and_can_be_tried_again(page):
    page.goto("/#/sea-stories")
    expect(page.locator(".book")).to_have_count(10)
    page.route("**/api/**", lambda route: route.abort())
    page.locator(".book .star").first.click()
    expect(page.locator("#toast")).to_contain_text("does not answer")
    page.get_by_role("link", name="Rated").click()
    expect(page.locator("main").get_by_role("alert")).to_contain_text("does not answer")
    page.unroute("**/api/**")
    page.locator("main").get_by_role("button", name="Try again").click()
    expect(page.get_by_role("list", name="Ratings")).to_be_visible()


def test_the_page_works_behind_a_token(browser, store):
    credentials = {"username": "me", "password": "sesame"}
    with Server(store, token="sesame") as server, browser.new_context(http_credentials=credentials) as context:
        page = context.new_page()
        page.goto(f"{server.url}/#/ann")
        rate(page, page.locator(".book").first, 4)


class _OtherSite(BaseHTTPRequestHandler):
    def do_GET(self):
        self.send_response(200)
        self.send_header("Content-Type", "text/html")
        self.end_headers()


def test_another_site_in_the_same_browser_can_neither_read_nor_change(browser, server, store):
    store.catalog.withdraw("1")
    attempts = """async (url) => Promise.all([
        fetch(`${url}/api/users`),
        fetch(`${url}/api/users/sea-stories`, {method: "DELETE"}),
        fetch(`${url}/api/items/1/offer`, {method: "POST", mode: "no-cors"}),
    ].map((sent) => sent.then(() => "answered", () => "refused")))"""
    with ThreadingHTTPServer(("127.0.0.1", 0), _OtherSite) as other, browser.new_context() as context:
        threading.Thread(target=other.serve_forever, daemon=True).start()
        page = context.new_page()
        page.goto(f"http://127.0.0.1:{other.server_port}/")
        assert page.evaluate(attempts, server.url) == ["refused"] * 3
        other.shutdown()
    assert store.profile("sea-stories").ratings
    assert store.catalog.status("1") == "withdrawn"
