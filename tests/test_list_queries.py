"""More like this, a wish in words, and the to-read list."""

import pickle

import pytest

from relprof import Catalog, Item, Profile, sample
from relprof.errors import InputError, NotFoundError

TEXTS = ["whale harpoon storm", "whale harpoon ball", "whale harpoon cannon", "ball waltz", "cannon siege", "garden"]


@pytest.fixture
def catalog():
    items = [Item(n, title=f"Tale{n}", authors=[f"Pen{n}"], annotation=text) for n, text in enumerate(TEXTS)]
    return Catalog([*items, Item("again", title="Tale0: Illustrated Edition", authors=["Pen0"], annotation=TEXTS[0])])


def ids(found):
    return [each.item.id for each in found]


@pytest.mark.parametrize("learner", ["default", "inthelex", "rocchio"])
@pytest.mark.parametrize("wish", [{"like": 0}, {"about": "the whales", "exclude": [0, "again"]}], ids=["like", "about"])
def test_the_wish_leads_and_the_readers_taste_decides_among_equals(catalog, learner, wish):
    for liked, disliked, order in ((3, 4, ["1", "2"]), (4, 3, ["2", "1"])):
        profile = Profile(catalog, learner)
        profile.rate_many([(liked, 5), (disliked, 1)])
        found = profile.recommend(**wish)
        assert ids(found) == order
        assert "“whale”" in found[0].explanation.reason
        assert sum(part.value for part in found[0].explanation.parts) == pytest.approx(found[0].score, abs=1e-4)


def test_similar_items_for_nobody_in_particular(catalog):
    found = catalog.similar("0")
    assert sorted(ids(found)) == ["1", "2"]
    assert found[0].explanation.reason in (
        f"It shares “{a}” and “{b}” with Tale0." for a, b in [("whale", "harpoon"), ("harpoon", "whale")]
    )


def test_more_of_the_words_is_better_and_names_and_tags_count():
    profile = Profile(sample.catalog())
    assert profile.recommend(1, about="whales and sea voyages")[0].item.title == "Moby-Dick"
    assert profile.recommend(1, about="something by jane austen")[0].explanation.reason.endswith("Jane Austen.")


def test_a_wish_that_nothing_fits(catalog):
    with pytest.raises(NotFoundError, match="No item has 'zeppelins'"):
        Profile(catalog).recommend(about="zeppelins")
    with pytest.raises(InputError, match="no word to go by"):
        Profile(catalog).recommend(about="of the")
    with pytest.raises(NotFoundError, match="no item with the id"):
        catalog.similar("gone")


@pytest.mark.parametrize("learner", ["default", "rules"])
def test_the_to_read_list_is_evidence_of_picks_alone(learner):
    catalog = Catalog([Item(n, title=f"Tale{n}", authors=[f"Pen{n // 2}"], tags=[f"tag{n // 2}"]) for n in range(12)])
    profile = Profile(catalog, learner)
    profile.rate_many([(0, 5), (2, 1)])
    asked = {"exclude": [1, 10]}
    before, scores = ids(profile.recommend(**asked)), profile.score(catalog.ids).tolist()

    change = profile.want([10])
    best = profile.recommend(**asked)[0]
    assert "picks(B) :- author(B, A), wanted_author(A)." in [each.after for each in change.revisions]
    assert best.item.id == "11" != before[0]
    assert "It is by Pen5, like Tale10 on your to-read list" in [part.text for part in best.explanation.parts]
    assert profile.score(catalog.ids).tolist() == scores
    assert pickle.loads(pickle.dumps(profile)).recommend(**asked)[0].score == pytest.approx(best.score)

    profile.want([10], False)
    assert ids(profile.recommend(**asked)) == before
