"""Nothing that one reader sees depends on another's private items."""

import json

import pytest

import relprof
from relprof import sample
from relprof.batch import recommend_all
from relprof.data.index import Weighting
from relprof.errors import InputError, NotFoundError, RelprofError


def row(item, title, author, rating=5):
    return {"item_id": item, "title": title, "author": author, "rating": rating}


DIARY = row("x1", "Zyxwing Diaries", "Quentin Vuxley")
ANNS = [
    DIARY,
    row("x2", "Quokkas Murderously", "IDA BURROW"),
    *(row(f"s{n}", f"Sea {n}", "Jules Verne") for n in range(9)),
]
BOBS = [
    row("x1", "Zyxwing Diary", "Al Other"),
    row("x3", "A Quokka", "Ida Burrow"),
    row("62", "", ""),
    row("3", "", "", 1),
]


def answer(call, *arguments):
    try:
        return call(*arguments)
    except RelprofError as error:
        return str(error)


def what_bob_sees(store, file):
    report = store.import_ratings(BOBS, user="bob")
    store.catalog.add({"id": "x2", "title": "Murder Ahoy"})
    bob, index = store.profile("bob"), store.catalog.index
    lists = [(found.item.id, round(found.score, 5), str(found.explanation)) for found in bob.recommend(5)]
    store.export(file, "bob")
    return {
        "report": str(report),
        "lists": (lists, [str(keyword) for keyword in sorted(bob.keywords(1000), key=str)]),
        "export": [{**json.loads(line), "history": None} for line in file.read_text().splitlines()],
        "search": [store.search(query) for query in ("zyxwing", "vuxley", "sea", "")],
        "resolved": [answer(store.resolve, text) for text in ("Zyxwing Diaris", "Zyxwing Diaries", "s1")],
        "rated": [answer(bob.rate, item, 5) for item in ("s1", "private:ann:s1")],
        "added": answer(store.add_ratings, [("bob", "private:ann:x1", 5)]),
        "explained": answer(bob.preview("bayes").explain, "private:ann:x1"),
        "statistics": (
            index.settled,
            store.catalog.edition,
            index.vectors(Weighting())[:184].sum(),
            store.totals().items,
        ),
        "community": (list(store.community.readers), store.community.items),
    }


def test_gis_draws_its_unrated_items_from_the_public_ones(tmp_path):
    scores = []
    for brought in ([DIARY], ANNS):
        with relprof.open(tmp_path / f"{len(brought)}.db") as store:
            store.import_ratings(brought, user="ann")
            store.import_items(sample.CATALOG)
            store.add_ratings(("bob", *rating) for rating in sample.ratings()["sea-stories"])
            scores.append(store.profile("bob").preview(relprof.learner("gis-rocchio", unrated=40)).score(range(1, 99)))
    assert scores[0] == pytest.approx(scores[1], abs=1e-6)


def test_a_reader_sees_the_same_whatever_another_has_brought(tmp_path):
    seen = []
    for brought in ([], ANNS):
        with relprof.open(tmp_path / f"{len(brought)}.db") as store:
            store.configure(learner="rocchio")
            store.import_items(sample.CATALOG)
            store.import_ratings([row("1", "", ""), *brought], user="ann")
        with relprof.open(store.path) as store:
            seen.append(what_bob_sees(store, tmp_path / "bob.jsonl"))
    assert seen[0] == seen[1]


def test_its_reader_finds_it_by_title_or_by_the_id_in_their_file(store):
    store.import_ratings([DIARY], user="ann")
    own = store.resolve("x1", "ann")
    assert store.search("vuxley", reader="ann") == store.suggest("Zyxwing Diaris", reader="ann") == [own]
    assert store.resolve("zyxwing diaries", "ann") == store.item(own.id, "ann") == own
    store.profile("ann", "gifts").rate("x1", 2)
    assert store.profile("ann", "gifts").ratings == {own.id: 2}
    assert store.search("vuxley", reader="bob") == []


def test_a_private_title_makes_no_public_one_ambiguous(store):
    store.import_ratings([row("x", "Emma", "Al Other")], user="ann")
    assert store.resolve("Emma").id == "3"


def test_terms_are_spelled_as_their_reader_or_the_catalogue_has_them(store, other):
    store.import_ratings([row("x", "Own", "IDA BURROW")], user="ann")
    store.import_ratings([row("x", "Own", "ida burrow")], user="bob")

    def spelled(reader):
        return [each.word for each in other.profile(reader).keywords() if "burrow" in each.word.lower()]

    assert (spelled("bob"), spelled("ann")) == (["ida burrow"], ["IDA BURROW"])
    store.catalog.add({"id": "new", "title": "New", "authors": ["Ida Burrow"]})
    assert spelled("bob") == spelled("ann") == ["Ida Burrow"]


def test_an_id_alone_is_one_item_that_only_those_who_named_it_can_reach(store):
    store.import_ratings([{"user": reader, "item": "k7", "rating": 4} for reader in ("ann", "bob")])
    assert (~store.catalog.public).sum() == 1
    with pytest.raises(NotFoundError):
        store.profile("cy").rate("k7", 5)
    with pytest.raises(InputError, match="nothing to correct"):
        store.catalog.correct({"id": "k7", "title": "Ann's Secret"})
    store.delete_reader("ann")
    store.add_items([{"id": "k7", "title": "Kim Again"}])
    assert (store.profile("bob").ratings, store.community.items) == ({"k7": 4}, ["k7"])
    assert store.catalog.public.all()


def test_offering_one_drops_its_readers_name_and_withdrawing_leaves_it_private(store):
    store.import_ratings([DIARY], user="ann")
    store.catalog.withdraw("private:ann:x1")
    assert store.search("zyxwing") == []
    store.catalog.offer("private:ann:x1")
    assert [item.id for item in store.search("zyxwing")] == list(store.profile("ann").ratings) == ["x1"]
    with pytest.raises(InputError, match="marks readers' own items"):
        store.catalog.add({"id": "private:ann:x2", "title": "Planted"})


def test_a_catalogue_takes_on_none_of_its_fields_and_no_other_books_ratings(store):
    store.import_ratings([DIARY, row("x2", "Wombat Tales", "Ida Burrow")], user="ann")
    store.import_items([{"id": "x1", "title": "Zyxwing Diaries"}, {"id": "x2", "title": "Numbat Nights"}])
    assert store.catalog["x1"].authors == ()
    assert set(store.profile("ann").ratings) == {"x1", "private:ann:x2"}


def test_the_later_rating_stays_when_the_catalogue_turns_out_to_have_the_book(store):
    store.import_ratings([DIARY | {"date": "2024-01-01"}], user="ann")
    store.catalog.add({"id": "new", "title": "Zyxwing Diaries", "authors": ["Quentin Vuxley"]})
    store.add_ratings([("ann", "new", 1, "2020-01-01")])
    store.import_items([{"id": "newer", "title": "Something Else"}])
    assert store.profile("ann").ratings == {"new": 5}


@pytest.mark.parametrize("category", [None, "secret"])
def test_a_book_that_was_unrated_goes_with_its_reader(store, on_disk, category):
    store.profile("ann").rate("1", 5)
    store.import_ratings([DIARY, row("x2", "Treasuring Islanders", "Quentin Vuxley")], user="ann", category=category)
    profile = store.profile("ann", category)
    for item in list(profile.ratings):
        profile.unrate(item)
    store.delete_reader("ann", category)
    assert [trace for trace in (b"zyxw", b"vuxley", b"treasuring") if trace in on_disk().lower()] == []


def test_a_batch_over_files_cites_no_readers_title_to_another(tmp_path):
    rows = [row("x", "Twenty Leagues (Secret, #1)", "Jules Verne") | {"user": "ann"}]
    rows += [row("x", "Twenty Leagues", "Al Other") | {"user": "bob"}, row("3", "", "", 1) | {"user": "bob"}]
    recommend_all(sample.CATALOG, rows, out=tmp_path / "out.jsonl", learner="rocchio", workers=1, progress=False)
    lines = (tmp_path / "out.jsonl").read_text().splitlines()
    assert {json.loads(line)["user"] for line in lines if "Secret, #1" in line} == {"ann"}
