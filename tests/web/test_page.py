"""What the page is for, in Chromium."""

import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest
from playwright.sync_api import expect

from relprof.web import Server

MARKUP = '<img src="x" onerror="document.title = 1"><b>Bold</b>'


def short_titles(found):
    return [each.item.short_title for each in found]


def test_a_new_reader_rates_and_watches_rules_form(page, store):
    page.goto("/")
    page.get_by_label("Reader's name").fill("Maya / é")
    page.button("Start").click()
    expect(page.get_by_role("list", name="Starters").locator(".book")).to_have_count(12)
    expect(page.get_by_text("No rules yet")).to_be_visible()
    page.button("Prolog").click()

    page.rate(page.find("Emma"), 5)
    page.rate(page.find("Dracula"), 1)
    profile = store.profile("Maya / é")
    assert list(profile.ratings.values()) == [5, 1]
    page.unfold()
    expect(page.locator(".rule.new, .rule .shift").first).to_be_visible()
    expect(page.locator(".rule .prolog")).to_have_count(len(profile.theory))
    assert set(page.locator(".rule .prolog").all_inner_texts()) == set(map(str, profile.theory))

    page.undo()
    expect(page.toast).to_contain_text("Removed the rating of Dracula")
    expect(page.book("Dracula").get_by_role("button", pressed=True)).to_have_count(0)
    page.link("For you").click()
    page.link("See recommendations").click()
    best = profile.recommend(1, discover=True)[0].item
    card = page.get_by_role("list", name="Discover").locator(".book").first
    card.get_by_role("button", name="Why?").click()
    card.get_by_role("button", name="What would change this?").click()
    expect(card).to_contain_text(profile.what_would_change(best).reason)


def test_a_library_is_imported_and_its_doubts_are_settled(page, store, goodreads):
    page.open("ann")
    page.link("import your library").click()
    page.route("**/imports*", lambda _: None)
    page.get_by_label("Choose a file").set_input_files(goodreads)
    expect(page.get_by_role("progressbar")).to_be_visible()
    page.unroute("**/imports*")  # which lets it go
    report = page.locator(".report")
    expect(report).to_contain_text("Matched 4 of 7 books")
    expect(report.locator(".figures li")).to_have_text(
        ["6 newly rated", "1 read but not rated", "1 wanted", "2 in doubt"]
    )
    expect(report.locator(".chips li")).to_have_text(["Dracola", "Emma", "Quokka Days"])

    page.button("The same: Dracula", exact=True).click()
    expect(page.locator(".doubt")).to_have_count(1)
    page.button("Not the same: Emma").click()
    expect(page.locator(".doubt")).to_have_count(0)
    profile = store.profile("ann")
    assert (profile.ratings[store.resolve("Dracula").id], len(store.doubtful("ann"))) == (3, 0)
    page.get_by_label("Choose a file").set_input_files(goodreads)
    expect(page.get_by_text("You have imported this file before")).to_be_visible()
    page.link("Want to read").click()
    expect(page.cards.locator("h2")).to_have_text(["Kidnapped"])


def test_a_dropped_file_with_a_bad_row_is_refused_and_tried_again(page, store):
    page.open("ann/import")
    dropped = page.evaluate_handle(
        """(text) => {
            const transfer = new DataTransfer();
            transfer.items.add(new File([text], "mine.csv"));
            return transfer;
        }""",
        "title,author,rating\nEmma,Jane Austen,5\nDracula,Bram Stoker,1\nPersuasion,Jane Austen,lots\n",
    )
    page.locator(".drop").dispatch_event("drop", {"dataTransfer": dropped})
    expect(page.locator("main").get_by_role("alert")).to_contain_text("mine.csv, line 4")
    assert not store.profile("ann").ratings
    page.get_by_label("Skip bad rows").check()
    page.button("Try the file again").click()
    expect(page.locator(".report")).to_contain_text("Skipped 1 bad row")
    assert len(store.profile("ann").ratings) == 2


@pytest.mark.parametrize(
    ("name", "action"), [("wanted", "Want to read"), ("read", "Already read"), ("dismissed", "Not for me")]
)
def test_each_action_has_a_list_and_a_way_back(page, store, name, action):
    profile = store.profile("sea-stories")
    page.open("sea-stories")
    title = page.titles()[0]
    page.cards.first.get_by_role("button", name=action).click()
    expect(page.cards.first.get_by_role("button", name=action, pressed=True)).to_be_visible()
    assert [store.catalog[item].short_title for item in getattr(profile, name)] == [title]
    page.button("Update the list").click()
    expect(page.button("Update the list")).to_be_hidden()
    page.settle()
    expect(page.button(action, pressed=True)).to_have_count(int(name == "wanted"))
    assert (title in page.titles()) == (name == "wanted")

    page.link("Library").click()
    page.link(action).click()
    expect(page.cards.locator("h2")).to_have_text([title])
    page.button(action).click()
    expect(page.button(action, pressed=False)).to_be_visible()
    assert not getattr(profile, name)
    page.undo()
    expect(page.button(action, pressed=True)).to_be_visible()


def test_the_to_read_list_is_ranked_and_undoing_a_dismissal_restores_it(page, store):
    profile = store.profile("sea-stories")
    best = profile.recommend(30, variety=False)[::10]
    profile.want([found.item for found in best])
    page.open("sea-stories/wanted")
    assert page.titles() == short_titles(best)[::-1]
    page.get_by_label("Best for you first").check()
    expect(page.cards.locator("h2")).to_have_text(short_titles(profile.recommend(3, wanted=True, variety=False)))
    page.button("Not for me").first.click()
    page.undo()
    expect(page.toast).to_contain_text("as wanted")
    assert (len(profile.wanted), profile.dismissed) == (3, ())


def test_for_you_parts_carrying_on_from_discovering(page, store):
    profile = store.profile("sea-stories")
    known = {author for item in profile.ratings for author in store.catalog[item].authors}
    page.open("sea-stories")
    for name, is_known in [("Carry on", True), ("Discover", False)]:
        found = profile.recommend(5, familiar=is_known, discover=not is_known)
        expect(page.get_by_role("list", name=name).locator("h2")).to_have_text(short_titles(found))
        assert {not known.isdisjoint(each.item.authors) for each in found} == {is_known}
    page.get_by_label("One list").check()
    expect(page.cards.locator("h2")).to_have_text(short_titles(profile.recommend(10)))


def test_more_like_this_and_a_wish_in_words(page, store):
    profile = store.profile("sea-stories")
    page.open("sea-stories/recommendations?whole=1")
    before, best = page.titles(), profile.recommend(1)[0].item
    page.link("More like this").first.click()
    expect(page.get_by_role("heading", level=1)).to_have_text(f"More like {best.short_title}")
    assert page.titles() == short_titles(profile.recommend(10, like=best.id)) != []
    page.link("← Back to For you").click()
    expect(page.cards.locator("h2")).to_have_text(before)

    for wish, expected in [
        ("a detective and a murder", short_titles(profile.recommend(10, about="a detective and a murder"))),
        ("zzyzx", []),
    ]:
        page.get_by_label("A wish in words").fill(wish)
        page.keyboard.press("Enter")
        expect(page.get_by_role("heading", level=1)).to_contain_text(wish)
        assert page.titles() == expected
    expect(page.get_by_text("Nothing on offer comes close")).to_be_visible()


def test_a_visitor_who_has_rated_nothing_gets_a_list(page, store):
    page.open("ann")
    page.link("See recommendations").click()
    expect(page.get_by_role("list", name="Recommendations").locator(".book")).to_have_count(10)
    page.button("Why?").first.click()
    page.button("Want to read").first.click()
    expect(page.toast).to_contain_text("as wanted")


def test_a_reason_opens_into_its_parts_and_in_prolog_their_proofs(page, store):
    found = store.profile("sea-stories").recommend(1)[0]
    page.open("sea-stories/recommendations?whole=1")
    card = page.cards.first
    expect(card).to_contain_text(found.explanation.reason)
    expect(card).to_contain_text(found.explanation.expected)
    card.get_by_role("button", name="Why?").click()
    expect(card.locator(".blurb")).to_have_text(found.item.annotation)
    expect(card.locator("code")).to_have_count(0)
    page.button("Prolog").click()
    expect(card.locator(".proof").first).to_be_visible()
    while (more := card.get_by_role("button", name="more parts")).count():
        more.first.click()
    steps = [step for part in found.explanation.parts for step in part.proof]
    assert sorted(card.locator(".holds code").all_inner_texts()) == sorted(steps)
    assert set() < set(card.locator(".cited cite").all_inner_texts()) <= set(short_titles(found.explanation.books))


def test_an_event_is_cited_as_what_it_was(page, store):
    store.add_events(("buyer", item, "purchase") for item in store.catalog.ids[:6])
    page.goto("/#/buyer/recommendations?started=1")
    page.get_by_role("button", name="Why?").first.click()
    expect(page.locator(".book .cited b").first).to_have_text("purchase")


def test_two_learners_side_by_side(page, store):
    profile = store.profile("sea-stories")
    page.open("sea-stories/compare")
    page.get_by_label("Second learner").select_option("widrow-hoff")
    for side, seen in enumerate([profile, profile.preview("widrow-hoff")]):
        expect(page.locator(".ranking").nth(side).get_by_role("heading")).to_contain_text(
            short_titles(seen.recommend(10))
        )
    page.button("Use this one").click()
    expect(page.get_by_role("heading", name="Your words")).to_be_visible()
    assert store.profile("sea-stories").learner.name == "widrow-hoff"


def test_markup_shows_as_text_and_every_view_fits_a_phone(page, store):
    fields = {"title": MARKUP + "W" * 80, "authors": [MARKUP], "annotation": MARKUP, "tags": [MARKUP]}
    store.add_items([{"id": "a", **fields}, {"id": "b", **fields, "title": f"Again {MARKUP}"}])
    store.profile("<b>me").rate_many([("a", 5), ("1", 1)])
    store.profile("<b>me").add_rule(f"picks(B) :- author(B, '{MARKUP}').", weight=9)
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
    expect(page.toast).to_contain_text("72.5 out of 100")
    store.profile("ten").configure(scale=(1, 10))
    page.goto("/#/ten/search?q=emma")
    page.book("Emma").get_by_role("button", name="8 of 10 stars").click()
    expect(page.toast).to_contain_text("8 out of 10")


def test_a_lost_server_is_reported_and_can_be_tried_again(page):
    page.goto("/#/sea-stories")
    expect(page.locator(".book")).to_have_count(10)
    page.route("**/api/**", lambda route: route.abort())
    page.locator(".book .star").first.click()
    expect(page.toast).to_contain_text("does not answer")
    page.link("Library").click()
    expect(page.locator("main").get_by_role("alert")).to_contain_text("does not answer")
    page.unroute("**/api/**")
    page.locator("main").get_by_role("button", name="Try again").click()
    expect(page.get_by_role("list", name="Ratings")).to_be_visible()


def test_the_page_works_behind_a_token(open_tab, store, goodreads):
    with Server(store, token="sesame") as server:
        page = open_tab(server.url, http_credentials={"username": "me", "password": "sesame"})
        page.open("ann")
        page.rate(page.cards.first, 4)
        page.link("import your library").click()
        page.get_by_label("Choose a file").set_input_files(goodreads)
        expect(page.locator(".report")).to_be_visible()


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
