"""Reasons that survive a careful reading."""

import pickle

import numpy as np
import pytest

import relprof
from relprof import Catalog, Community, Item, Profile, sample

READERS = sample.ratings()
COMMUNITY = Community((reader, item, stars) for reader, ratings in READERS.items() for item, stars in ratings)


@pytest.fixture(scope="module", params=[(n, r) for n in ("default", "rules") for r in list(READERS)[::4]], ids=str)
def profile(request):
    name, reader = request.param
    profile = Profile(sample.catalog(), name, community=COMMUNITY, user=reader)
    profile.rate_many(READERS[reader])
    return profile


def test_no_sentence_appears_twice(profile):
    found = profile.recommend()
    assert len({each.explanation.reason for each in found}) == 10
    for each in found:
        texts = [part.text for part in each.explanation.parts]
        assert len(set(texts)) == len(texts)
        assert str(each.explanation).count(each.explanation.reason[:-1] + ".") == 1


def test_the_expected_rating_is_on_the_readers_scale_and_agrees_with_the_verdict(profile):
    for each in profile.recommend(30):
        listed, alone = each.explanation, profile.explain(each.item)
        assert listed.expected_rating == pytest.approx(alone.expected_rating)
        assert 1 <= listed.expected_rating <= 5
        assert (listed.expected_rating > 3.5) == listed.liked == profile.predict([each.item])[0]
        assert listed.expected.startswith(f"about {round(listed.expected_rating, 1):g} star")


def test_explain_and_why_not_agree_with_the_list(profile):
    for place, each in enumerate(profile.recommend(12), 1):
        explanation, doubt = profile.explain(each.item), profile.why_not(each.item)
        assert explanation.place == doubt.place == place
        assert doubt.reason.startswith(f"It is number {place} on your list.")
        assert place > 10 or explanation.reason == each.explanation.reason
        assert sum(part.value for part in (*explanation.parts, *explanation.list_parts)) == pytest.approx(each.score)


def test_a_rules_english_agrees_with_the_record(profile):
    for rule in profile.theory:
        covered = {book.item.id for book in rule.right + rule.wrong}
        if rule.english.startswith("You rate"):
            inside, outside = (
                [stars for id, stars in profile.ratings.items() if (id in covered) == side] for side in (1, 0)
            )
            assert (np.mean(inside) > np.mean(outside)) == ("higher" in rule.english)
        if rule.origin == "learned":
            assert f"{len(covered) / len(profile.ratings):.0%} of your books, and " in rule.record
            assert rule.question == "likes" or (rule.share > rule.catalogue_share) == (rule.weight > 0)


def test_there_is_always_something_to_do(profile):
    for item in profile.catalog.ids[::23]:
        found = profile.what_would_change(item, most=2, among=3)
        other = Profile(profile.catalog, profile.learner, community=COMMUNITY, user=profile.user)
        other.rate_many(
            (id, stars) for id, stars in profile.ratings.items() if id not in [b.item.id for b in found.remove]
        )
        for rule in found.ban:
            other.ban(rule)
        if found.add:
            other.add_rule(found.add)
        assert other.predict([item])[0] != found.liked


def test_three_stars_are_three_stars():
    catalog = Catalog([Item(n, title=f"Tale{n}", authors=[f"Writer {n // 3}"]) for n in range(6)])
    profile = Profile(catalog)
    profile.rate_many([(0, 3), (1, 3), (3, 5)])
    assert profile.explain(2).parts[0].text == "It is by Writer 0, like Tale0 (3 stars) and Tale1 (3 stars)"
    assert not any("dislike" in rule.english + rule.record for rule in profile.theory)
    assert profile.why_not(2).nearest.rule.weight > 0


def test_words_said_to_be_shared_are_really_shared():
    texts = ["Animal Farm whales", "animation whale", "piano", "winter", "garden", "letter"]
    profile = Profile(Catalog([Item(n, title=text) for n, text in enumerate(texts)], ["title"]))
    profile.rate_many([(0, 5), (2, 1)])
    said = [part.text for part in profile.recommend(1)[0].explanation.parts]
    assert "It shares “whale” with Animal Farm whales (5 stars)" in said
    assert not any("animation" in text and "Animal" in text for text in said)


def test_parts_that_are_read_late_are_those_of_the_list_as_it_was(tmp_path):
    ratings = sample.ratings()["sea-stories"]
    with relprof.open(tmp_path / "books.db") as store:
        store.add_items(sample.catalog())
        profile = store.profile("me")
        profile.rate_many(ratings[:-3])
        expected = [tuple(found.explanation.parts) for found in profile.recommend()]
        held = [found.explanation for found in profile.recommend()]
        profile.rate_many(ratings[-3:])
        assert held[0].parts == expected[0]
        late = [found.explanation for found in store.profile("me").recommend()]
    assert [each.parts for each in held] == expected
    assert all(sum(part.value for part in each.parts) == pytest.approx(each.score) for each in late)
    assert pickle.loads(pickle.dumps(held)) == held
