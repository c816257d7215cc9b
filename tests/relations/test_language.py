"""Checking a clause that someone wrote, and reading it in English."""

import pytest

from relprof import Catalog, Profile, learner, sample
from relprof.errors import InputError

ODD = Catalog(
    [
        {"id": "1", "title": "Dragons at Length", "authors": ["W. B. Yeats"], "tags": ["verse"], "price": 9.5},
        {"id": "2", "title": "Sea", "authors": ["B. Yeats"], "tags": ["sea"], "price": 20},
    ],
    slots={"title": "text", "authors": "names", "tags": "tags", "price": "number"},
)


@pytest.fixture(scope="module")
def books():
    return sample.catalog()


def added(catalog, body, head="likes"):
    profile = Profile(catalog)
    profile.add_rule(f"{head}(B) :- {body}.")
    return profile.theory[0]


@pytest.mark.parametrize(
    ("written", "meant"),
    [
        ("dragon(B), w_dragon(B), dragons(B)", "dragon(B), dragon(B), dragon(B)"),
        ("length(B), w_length(B)", "w_length(B), w_length(B)"),
        ("w_b_yeats(B), b_yeats(B), verse(B)", "author(B, w_b_yeats), author(B, b_yeats), tag(B, verse)"),
        ("slot_title(B, T), sea(T, W), occ_12(W)", "slot_title(B, T), sea(T, W), occ(W, range(1, 2))"),
        ("author(B, 'W.B. Yeats'), price(B, 20.0)", "author(B, w_b_yeats), price(B, 20)"),
    ],
)
def test_every_spelling_of_a_word_or_name(written, meant):
    assert str(added(ODD, written)) == f"likes(B) :- {meant}."


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("likes(B) :- autor(B, x).", r"Line 1, column 13: There is no predicate autor/2. Did you mean 'author'"),
        ("likes(B) :- author(B, 'Jane Austin').", "Did you mean 'Jane Austen'"),
        ("likes(B) :- tag(B, Horror).", "used only once. If it is a name, quote it: 'Horror'"),
        ("likes(B) :- whale(B", "Line 1, column"),
        ("like(B) :- whale(B).", "starts with likes"),
        ("likes(B).", "needs conditions"),
        ("likes(B) :- liked(R), loved(R).", "unsafe: nothing ties"),
        ("likes(B) :- whale(B), N > 2.", "unsafe: N is compared"),
        ("likes(B) :- author(B, A), author(_C, A).", "unsafe: _C must be an item that you rated"),
        ("likes(B) :- author(B, A), A > 2.", "Only numbers can be compared"),
        ("likes(B) :- author(B).", "takes an item and a name"),
        ("likes(B) :- author(B, A), liked(A).", "A cannot be both"),
        ("likes(B) :- occ(B, 1).", "B cannot be both"),
        ("likes(B) :- shell('touch x').", "column 13"),
        ("likes(B) :- whale(B), halt.", "no predicate halt/0"),
        ("likes(B) :- likes(B).", "no predicate likes/1"),
        ("likes(B) :- tag(B, _), tag(B, _), tag(B, _), author(B, _).", "too long"),
    ],
)
def test_a_bad_rule_is_explained_and_changes_nothing(books, text, message):
    profile = Profile(books)
    with pytest.raises(InputError, match=message):
        profile.add_rule(text)
    assert profile.edits == ()


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("dislikes(B) :- sea(B).", "starts with likes"),
        ("likes(3).", "no item with the id '3'"),
        ("likes(B) :- same_author(B, R), liked(R).", "cannot use same_author, which changes with the ratings"),
    ],
)
def test_a_bad_theory_to_start_from(text, message):
    with pytest.raises(InputError, match=message):
        Profile(ODD, learner("inthelex", theory=text)).predict(["1"])


@pytest.mark.parametrize(
    ("text", "english"),
    [
        (r"vampire(B), \+ tag(B, adventure)", "mentions “vampire” and is not tagged “adventure”"),
        (
            r"sea(B), island(B), \+ love(B), \+ war(B)",
            "mentions “sea” and “island” and does not mention “love” or “war”",
        ),
        ("slot_title(B, T), island(T, _)", "has “island” in its title"),
        ("slot_title(B, _), slot_annotation(B, _)", "has anything in its title and has anything in its annotation"),
        ("slot_annotation(B, T), sea(T, W), occ(W, N), N >= 2", "has “sea” at least twice in its annotation"),
        ("at_least(2, R, (same_author(B, R), loved(R)))", "shares an author with 2 or more books that you loved"),
        ("same_author(B, R), disliked(R)", "shares an author with a book that you rated 3 stars or lower"),
        ("next_in_series(R, B), liked(R)", "comes next in its series after a book that you liked"),
        ("series(B, S), favourite_series(S)", "is in a series that you mostly liked"),
        ("crowd_average(B, range(0.3, inf))", "gets at least +0.3 stars from other readers, beside their own averages"),
        ("tag(B, T), tag(R, T), loved(R)", "has a tag that belongs to a book that you loved"),
        (r"\+ (tag(B, sea), island(B))", "is not one that (is tagged “sea” and mentions “island”)"),
    ],
)
def test_english_readings(books, text, english):
    assert added(books, text).english == f"You like any book that {english}."


def test_numbers_in_english():
    assert added(ODD, "price(B, P), P >= 5, 10 > P", "skips").english == (
        "You skip any book that has a price of at least 5 and below 10."
    )
    years = Catalog([{"id": 1, "title": "Emma", "year": 1815}], slots=["title", "year"])
    assert added(years, "year(B, Y), Y < 1900").english == "You like any item that is from before 1900."


@pytest.mark.parametrize("body", ["adventure(B)", "tag(B, adventure)", "jules_verne(B)", r"sea(B), \+ tag(B, sea)"])
def test_a_clause_means_the_same_under_every_learner(books, body):
    rule = f"likes(B) :- {body}."
    expected = Profile(books, learner("inthelex", theory=rule)).predict(books.ids).tolist()
    assert 0 < sum(expected) < 60
    for name in ("default", "rules", "inthelex", "rocchio"):
        profile = Profile(books, name)
        profile.add_rule(rule)
        assert profile.predict(books.ids).tolist() == expected


def test_another_readers_private_terms_are_unknown():
    catalog = sample.catalog()
    catalog.add({"id": "mine", "title": "Zyzzyva", "authors": ["Quill Inkhorn"]}, private=True)
    owner, stranger = Profile(catalog), Profile(catalog)
    owner.rate("mine", 5)
    for steer in (
        lambda profile, s: profile.veto(author=f"Quill Inkhorn{s}"),
        lambda profile, s: profile.add_rule(f"likes(B) :- author(B, 'Quill Inkhorn{s}')."),
        lambda profile, s: profile.add_rule(f"likes(B) :- zyzzyva{s}(B)."),
    ):
        steer(owner, "")
        for misspelling in ("", "x"):
            with pytest.raises((InputError, KeyError)) as caught:
                steer(stranger, misspelling)
            assert "Did you mean" not in str(caught.value)
