"""Quick hands, stale tabs, the Back button, the keyboard, and a server that goes away."""

import re
import socket
import subprocess
import sys

import httpx
import pytest
from playwright.sync_api import expect

PHONE = {"width": 360, "height": 640}


def summaries(store, reader="sea-stories"):
    return [entry.change.summary for entry in store.profile(reader).history()]


def test_a_second_thought_goes_to_the_same_book(page, store):
    profile = store.profile("sea-stories")
    page.open("sea-stories/recommendations?whole=1")
    best, count = profile.recommend(1)[0].item, len(profile.ratings)
    fifth = page.cards.first.locator(".star").last.bounding_box()
    page.rate(page.cards.first, 4)
    expect(page.locator(".rule .shift").first).to_be_attached()
    page.mouse.click(fifth["x"] + 5, fifth["y"] + 5)
    expect(page.toast).to_contain_text("5 stars")
    assert (profile.ratings[best.id], len(profile.ratings)) == (5, count + 1)


def test_undo_in_a_stale_tab_restores_what_the_server_had(page, store):
    page.open("ann/search?q=emma")
    store.profile("ann").rate("3", 5, "2020-02-02")
    page.rate(page.book("Emma"), 2)
    page.undo()
    expect(page.book("Emma").get_by_role("button", name="5 of 5 stars", pressed=True)).to_be_visible()
    assert (store.profile("ann").ratings, store.profile("ann").rating_times["3"].year) == ({"3": 5}, 2020)


def test_undo_goes_with_its_reader(page, store):
    page.open("ann")
    page.rate(page.cards.first, 4)
    page.locator("#reader").click()
    expect(page.toast).to_be_empty()
    page.keyboard.press("Control+z")
    page.get_by_role("link", name="sea-stories").click()
    expect(page.get_by_role("heading", name="Discover")).to_be_visible()
    assert len(store.profile("ann").ratings) == 1


@pytest.mark.parametrize("how", ["double click", "two clicks at once"])
def test_twice_is_one_action(page, store, how):
    def twice(control, said):
        before = len(summaries(store))
        expect(control).to_be_visible()
        if how == "double click":
            control.dblclick(delay=150)
        else:
            control.evaluate("(button) => { button.click(); button.click(); }")
        expect(page.toast).to_contain_text(said)
        page.wait_for_load_state("networkidle")
        expect(page.toast).to_contain_text(said)
        assert len(summaries(store)) == before + 1

    profile = store.profile("sea-stories")
    ratings = dict(profile.ratings)
    page.open("sea-stories/ratings")
    page.unfold()
    twice(page.button("Remove your rating").first, "Removed the rating")
    twice(page.toast.get_by_text("Undo"), "Rated")
    twice(page.button("Ban:").first, "Banned")
    twice(page.button("Restore"), "Undid")
    assert (profile.ratings, profile.edits) == (ratings, ())


def test_show_more_skips_nothing_after_removals(page, store):
    store.add_ratings(("ann", str(item), 4) for item in range(1, 41))
    page.open("ann/ratings")
    for card in page.cards.all()[:2]:
        card.get_by_role("button", name="Remove your rating").click()
        expect(page.toast).to_contain_text(f"Removed the rating of {card.locator('h2').inner_text()}")
    page.button("Show more").click()
    expect(page.cards.locator("h2")).to_have_text([store.catalog[str(n)].short_title for n in range(40, 0, -1)])


@pytest.mark.parametrize(("known", "typed"), [("Maya", "maya"), ("Émile", "éMILE")])
def test_a_name_in_another_case_is_the_same_reader_who_is_remembered(page, store, known, typed):
    store.profile(known).rate("1", 5)
    page.goto("/")
    page.get_by_label("Reader's name").fill(typed)
    page.keyboard.press("Enter")
    expect(page.locator("#reader")).to_contain_text(known)
    page.goto("/")
    expect(page.get_by_role("heading", level=1)).to_have_text(f"Welcome, {known}")
    page.locator("#reader").click()
    expect(page.link(f"Carry on as {known}")).to_be_visible()


def test_history_has_a_removal_and_folds_a_long_entry(page, store):
    profile = store.profile("ann")
    profile.rate_many([("1", 5), ("20", 1)])
    profile.configure(learner="inthelex")
    profile.rate("62", 5)
    page.open("ann/ratings")
    page.book("Treasure Island").get_by_role("button", name="Remove your rating").click()
    expect(page.toast).to_contain_text("Removed")
    page.link("History").click()
    removal, switch, _ = (page.locator(".timeline > li").nth(n) for n in range(3))
    expect(removal).to_contain_text("Removed a rating.")
    expect(removal.locator(".revision").first).to_be_attached()
    assert "Treasure" not in page.locator(".timeline").text_content()
    assert len(switch.inner_text().split("\n")) < 6
    switch.get_by_text("changes to your rules").click()
    expect(switch.locator("del").first).to_be_visible()


def test_a_learner_that_was_not_saved_is_not_shown_and_the_error_goes_with_the_outage(page):
    page.open("sea-stories")
    box = page.get_by_label("Learner", exact=True)
    expect(box).to_have_value("default")
    page.route("**/api/**", lambda route: route.abort())
    box.select_option("bayes")
    expect(page.toast).to_contain_text("does not answer")
    expect(box).to_have_value("default")
    page.unroute("**/api/**")
    expect(page.toast).to_contain_text("did not reach it")
    expect(box).to_have_value("default")


class Process:
    """`relprof serve`, which can be killed and started again on its port."""

    def __init__(self, path):
        with socket.create_server(("127.0.0.1", 0)) as free:
            port = free.getsockname()[1]
        self.url = f"http://127.0.0.1:{port}"
        self._command = [sys.executable, "-m", "relprof", "serve", "--workers", "1", "--port", str(port), "--db", path]

    def start(self):
        self._child = subprocess.Popen(self._command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL)
        self._child.stdout.readline()

    def kill(self):
        with self._child:
            self._child.kill()


@pytest.mark.parametrize("what", ["ratings", "vetoes"])
def test_a_server_killed_just_after_a_save(open_tab, store, what):
    def save_and_die(route):
        request = route.request
        headers = {"Content-Type": "application/json"}
        httpx.request(request.method, request.url, content=request.post_data, headers=headers, trust_env=False)
        server.kill()
        route.abort("connectionreset")

    server = Process(store.path)
    server.start()
    try:
        page = open_tab(server.url)
        page.open("sea-stories/search?q=persuasion")
        card = page.book("Persuasion")
        card.get_by_role("button", name="Why not?").click()
        expect(card.locator(".answer")).to_be_visible()
        page.route(re.compile(f"/{what}"), save_and_die)
        card.get_by_role("button", name="4 of 5 stars" if what == "ratings" else "Veto Jane Austen").click()
        expect(page.toast).to_contain_text("does not answer")
        server.start()
        expect(page.toast).to_contain_text("your change was saved")
        expect(card.locator(".answer")).to_contain_text("4 stars" if what == "ratings" else "You vetoed")
        expect(card.get_by_role("button", pressed=True)).to_have_count(int(what == "ratings"))
        expect(page.button("Lift")).to_have_count(int(what == "vetoes"))
    finally:
        server.kill()


def test_a_removed_private_item_is_found_and_rated_again_by_its_reader_alone(page, store, goodreads):
    store.import_ratings(goodreads, user="ann")
    page.open("ann/ratings")
    page.book("Quokka Days").get_by_role("button", name="Remove your rating").click()
    expect(page.toast).to_contain_text("Removed")
    card = page.find("Quokka Days")
    expect(card).to_contain_text("Your own copy")
    page.rate(card, 2)
    page.open("bob/search?q=quokka")
    expect(page.get_by_text("Nothing has that title or author")).to_be_visible()


def test_about_it_opens_on_the_description_and_moves_no_card(page, store):
    store.profile("ann").rate("1", 5)
    page.open("ann")
    places = [card.bounding_box() for card in page.cards.all()]
    item = store.resolve(page.titles()[0])
    page.button("About it").first.click()
    expect(page.get_by_role("dialog").locator("section p").first).to_have_text(item.annotation)
    assert [card.bounding_box() for card in page.cards.all()] == places
    page.keyboard.press("Escape")
    expect(page.button("About it").first).to_be_focused()


def test_on_a_phone_the_way_on_is_in_sight_of_the_last_starter(page):
    page.set_viewport_size(PHONE)
    page.open("ann")
    page.rate(page.cards.last, 5)
    expect(page.link("See recommendations")).to_be_in_viewport(ratio=1)
    box = page.link("See recommendations").bounding_box()
    page.mouse.click(box["x"] + 10, box["y"] + 5)  # and nothing covers it
    expect(page.get_by_role("heading", level=1)).to_have_text("For you")


def test_a_tab_catches_up_on_focus(page, store):
    page.open("sea-stories/ratings")
    store.profile("sea-stories").rate("3", 2)
    page.evaluate("dispatchEvent(new Event('focus'))")
    expect(page.cards.first).to_contain_text("Emma")


def test_back_keeps_filters_pages_and_place_and_compare_its_learners(page):
    page.open("sea-stories")
    page.get_by_label("One per author").check()
    page.get_by_label("One list").check()
    expect(page.get_by_role("list", name="Recommendations")).to_be_visible()
    page.button("Show more").click()
    expect(page.cards).to_have_count(20)
    titles = page.titles()
    page.cards.last.scroll_into_view_if_needed()
    page.evaluate("new Promise(requestAnimationFrame)")
    page.link("Compare").dispatch_event("click")
    page.get_by_label("First learner").select_option("bayes")
    expect(page.locator(".sides header").first).to_contain_text("Naive Bayes")
    page.go_back()
    expect(page.cards.locator("h2")).to_have_text(titles)
    expect(page.get_by_label("One per author")).to_be_checked()
    expect(page.cards.last).to_be_in_viewport()
    page.link("Compare").click()
    expect(page.get_by_label("First learner")).to_have_value("bayes")


def test_text_typed_during_a_save_stays(page):
    page.open("sea-stories")
    page.get_by_label("A wish in words").fill("half a wi")
    page.button("Veto something").click()
    page.route("**/vetoes", lambda _: None)
    field = page.get_by_label("Name to veto")
    field.fill("Jane Austen")
    with page.expect_request("**/vetoes"):
        field.press("Enter")
    field.fill("Jules Ve")
    page.unroute("**/vetoes")  # which lets it go
    expect(page.button("Lift")).to_be_visible()
    page.settle()
    expect(field).to_have_value("Jules Ve")
    expect(page.get_by_label("A wish in words")).to_have_value("half a wi")


def test_the_keyboard_rates_and_undoes_and_keeps_its_place(page, store):
    count = len(store.profile("sea-stories").ratings)
    page.open("sea-stories")
    third = page.cards.first.get_by_role("button", name="3 of 5 stars")
    page.locator(".book .star").first.focus()
    for key in ("ArrowRight", "ArrowRight", "Enter"):
        page.keyboard.press(key)
    expect(page.toast).to_contain_text("3 stars")
    page.keyboard.press("Tab")
    expect(page.toast.get_by_text("Undo")).to_be_focused()
    page.keyboard.press("Enter")
    expect(page.toast).to_contain_text("Removed")
    expect(third).to_be_focused()
    page.keyboard.press("5")
    expect(page.toast).to_contain_text("5 stars")
    page.keyboard.press("Control+z")
    expect(page.toast).to_contain_text("Removed")
    assert len(store.profile("sea-stories").ratings) == count
    for key in ("Tab", "Tab", "Tab", "Tab"):  # through the toast, back, and on
        page.keyboard.press(key)
    assert page.cards.first.evaluate("(card) => card.contains(document.activeElement)")
    page.keyboard.press("/")
    expect(page.get_by_role("searchbox")).to_be_focused()


def test_a_malformed_request_is_put_in_the_reader_s_words(page):
    page.open("sea-stories")
    page.button("Veto something").click()
    page.get_by_label("Name to veto").fill("   ")
    page.keyboard.press("Enter")
    expect(page.locator("#theory").get_by_role("alert")).to_have_text("That cannot be left empty.")


def test_leaving_a_view_withdraws_its_slow_question(page):
    page.open("sea-stories")
    page.route("**/counterfactuals/*", lambda _: None)
    page.button("Why?").first.click()
    page.button("What would change this?").click()
    with page.expect_event("requestfailed") as withdrawn:
        page.link("History").click()
    assert "counterfactuals" in withdrawn.value.url
