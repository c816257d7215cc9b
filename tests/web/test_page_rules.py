"""Reading and steering the rules, in Chromium."""

import re

import pytest
from playwright.sync_api import expect

from relprof.learners import summaries

PROLOG = re.compile(r":-|\\\+|\w\([A-Z'a-z0-9]|[a-z]_[a-z]|private:")


def test_the_theory_has_two_questions_and_a_chart_for_each_own_clause(page, store):
    profile = store.profile("sea-stories")
    profile.add_rule("picks(B) :- tag(B, romance).", weight=1)
    page.open("sea-stories")
    expect(page.locator(".question h3")).to_have_text(["What you pick up", "What you enjoy"])
    own = [rule for rule in profile.theory if rule.origin != "starter"]
    expect(page.locator(".chart")).to_have_count(len(own))
    for rule in own:
        shown = page.locator(".rule", has_text=rule.english).locator(".chart b").all_inner_texts()
        assert [int(text[:-1]) for text in shown] == pytest.approx(
            [100 * rule.share, 100 * rule.catalogue_share], abs=0.5
        )
    page.get_by_text("What each learner is").click()
    expect(page.locator("#theory dd")).to_have_text(list(summaries().values()))


def test_turning_a_clause_up_down_or_off_moves_the_list_at_once(page, store):
    profile = store.profile("sea-stories")
    rule = max(profile.theory, key=lambda rule: rule.weight)
    page.open("sea-stories/recommendations?whole=1")
    page.unfold()
    first = page.titles()

    def press(control, said):
        control.click()
        expect(page.toast).to_contain_text(said)
        expect(page.cards.locator("h2")).to_have_text([found.item.short_title for found in profile.recommend(10)])

    row = page.locator(".rule").nth(page.locator(".rule p").all_inner_texts().index(rule.english))
    press(row.get_by_text("Down", exact=True), "Turned down")
    press(row.get_by_text("Up", exact=True), "Turned up")  # the rule has kept its place
    press(page.toast.get_by_text("Undo"), "Turned down")
    assert [edit.weight for edit in profile.edits] == pytest.approx([rule.weight / 2], rel=0.01)
    press(row.get_by_text("Ban", exact=True), "Banned")
    assert page.titles() != first
    expect(page.locator(".news")).to_contain_text("Gone")
    press(page.button("Restore"), "Undid: ban")
    press(page.button("Reset"), "Undid: turn")
    assert page.titles() == first


def test_a_rule_is_made_from_menus(page, store):
    page.open("sea-stories/recommendations?whole=1")
    page.button("Make a rule").click()
    page.get_by_label("Condition", exact=True).select_option(label="is tagged …")
    page.get_by_label("Name or number").fill("romanse")
    page.get_by_label("How strongly").select_option(label="Always, whatever is learned")
    page.button("Add rule").click()
    expect(page.locator(".error").first).to_have_text(re.compile("^No item has .romanse.*romance"))
    page.get_by_label("Name or number").fill("Romance")
    page.button("Add a condition").click()
    page.get_by_label("Whether it must hold").last.select_option(label="but not if it")
    page.get_by_label("Name or number").last.fill("Jane Austen")
    page.button("Add rule").click()
    expect(page.locator(".rule.new")).to_contain_text("is not by Jane Austen")
    best = store.profile("sea-stories").recommend(1)[0].item
    assert "romance" in best.tags and "Jane Austen" not in best.authors
    expect(page.cards.first).to_contain_text(best.short_title)


def test_a_rule_is_written_in_prolog(page, store):
    page.open("sea-stories")
    expect(page.button("Write a rule")).to_be_hidden()
    page.button("Prolog").click()
    page.button("Write a rule").click()
    page.get_by_label("A rule in Prolog").fill("likes(B) :- tagg(B, romance).")
    page.button("Add rule").click()
    expect(page.locator("#theory").get_by_role("alert")).to_contain_text("Line 1, column 13")
    page.keyboard.type("tag")  # the faulty word is selected
    page.keyboard.press("Control+Enter")
    expect(page.get_by_role("list", name="Your edits")).to_contain_text("romance")
    assert [edit.kind for edit in store.profile("sea-stories").edits] == ["add"]


@pytest.mark.parametrize("learner", ["default", "inthelex", "rocchio"])
def test_english_shows_no_prolog_and_no_id(page, store, goodreads, learner):
    profile = store.profile("ann")
    profile.configure(learner=learner)
    store.import_ratings(goodreads, user="ann")
    profile.rate_many([("64", 5), ("20", 1), ("2", 2)])
    profile.add_rule("likes(B) :- tag(B, sea), \\+ author(B, 'Jules Verne').", weight=1)
    if bannable := [rule for rule in profile.theory or () if rule.origin != "reader" and rule.body]:
        profile.ban(bannable[-1])
    profile.unrate("20")
    for view in ("recommendations", "search?q=jane austen", "ratings", "history", "compare", "import"):
        page.open(f"ann/{view}")
        for card in page.cards.all()[:3]:
            card.locator(".opener").click()
            card.get_by_role("button", name="What would change this?").click()
            expect(card.get_by_role("status").locator("div.answer")).to_be_visible()
        page.evaluate("""() => {
            for (const each of document.querySelectorAll("details")) each.open = true;
            for (const each of document.querySelectorAll(".parts .link")) each.click();
        }""")
        assert [line for line in page.locator("body").inner_text().splitlines() if PROLOG.search(line)] == []


def test_why_not_a_veto_and_undoing_it(page, store):
    profile = store.profile("sea-stories")
    page.open("sea-stories")
    card = page.find("Persuasion")
    card.get_by_role("button", name="Why not?").click()
    expect(card.locator(".answer")).to_have_text(profile.why_not(store.resolve("Persuasion")).reason)
    card.get_by_role("button", name="Veto Jane Austen").click()
    expect(card.locator(".answer")).to_contain_text("You vetoed “Jane Austen”.")
    page.button("Veto something").click()
    page.get_by_label("What to veto").select_option("tag")
    page.get_by_label("Name to veto").fill("gothic")
    page.keyboard.press("Enter")
    expect(page.toast).to_contain_text("gothic")
    page.undo()
    expect(page.toast).to_contain_text("Undid")
    assert [edit.text for edit in profile.edits] == ["Jane Austen"]
