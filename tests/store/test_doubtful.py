"""A doubtful match is neither rated nor recommended until its reader answers. A to-read shelf is kept."""

import pickle
import shutil
from pathlib import Path

import pytest

import relprof
from relprof import sample
from relprof.batch import recommend_all
from relprof.errors import InputError, NotFoundError
from relprof.formats import read_items

EMMA = "3"


def row(title, author, rating=5, **more):
    return {"title": title, "author": author, "rating": rating, **more}


ROWS = [row("Emma", "Joan Austen", 4), row("Persuasion", "Jane Austen")]


@pytest.fixture
def ann(store):
    assert store.import_ratings(ROWS, user="ann").doubtful == ["Emma"]
    return store.profile("ann")


def is_offered(profile):
    return bool(profile.recommend(candidates=[EMMA]))


def test_the_candidate_is_kept_out_of_that_profiles_lists_only(store, ann):
    ((own, candidates),) = store.doubtful("ann")
    assert (own.authors, candidates) == (("Joan Austen",), (store.catalog[EMMA],))
    assert ann.ratings == {own.id: 4, "4": 5}
    assert "It may be “Emma”, which you imported" in str(ann.why_not(EMMA))
    (saved,) = store.saved_profiles()
    for profile in (ann, ann.preview("bayes"), pickle.loads(pickle.dumps(ann)), saved.load(store.catalog)):
        assert not is_offered(profile)
    assert is_offered(store.profile("bob")) and is_offered(store.profile("ann", "gifts"))
    ann.unrate(own)
    assert is_offered(ann)


def test_batch_follows_the_answer(store, ann, tmp_path):
    def listed():
        recommend_all(store, out=tmp_path / "all.csv", n=200, workers=1)
        return '"Emma"' in (tmp_path / "all.csv").read_text("utf-8")

    assert not listed()
    recommend_all(sample.CATALOG, [each | {"user": "ann"} for each in ROWS], out=tmp_path / "own.csv", n=200, workers=1)
    assert '"Emma"' not in (tmp_path / "own.csv").read_text("utf-8")
    store.doubtful("ann").reject(candidate=EMMA)
    assert listed()


def test_confirming_passes_the_rating_on_in_later_imports_too(store, other, ann):
    assert other.doubtful("ann").confirm(candidate=EMMA).id == EMMA
    assert ann.ratings == {EMMA: 4, "4": 5} and store.catalog.public.all() and EMMA in store.community.items
    report = store.import_ratings([row("Emma", "Joan Austen", 2)] * 2, user="ann", scale="1-5")
    assert (report.matched, report.unmatched, report.new_items) == ({"an earlier answer": 2}, 0, [])
    assert ann.ratings == {"4": 5, EMMA: 2} and not store.doubtful("ann")
    assert store.import_ratings(ROWS, user="bob").doubtful == ["Emma"]


def test_a_rejected_match_is_not_asked_about_again(store, ann):
    ((own, _),) = store.doubtful("ann")
    store.doubtful("ann").reject(own)
    store.import_ratings([row("Emma", "Joan Austen", 5)], user="ann")
    store.import_items([{"id": "new", "title": "New"}])
    assert is_offered(ann) and not store.doubtful("ann") and ann.ratings[own.id] == 5
    with pytest.raises(NotFoundError, match="no doubtful match"):
        store.doubtful("ann").confirm(own)


def test_of_several_candidates_one_must_be_named(store):
    store.add_items([{"id": "twin", "title": "Emma", "authors": ["Jo Ann Austen"]}])
    store.import_ratings([row("Emma", "Kate Austen")], user="ann")
    ((own, _),) = matches = store.doubtful("ann")
    with pytest.raises(InputError, match=r"Name both(.|\n)*id twin"):
        matches.confirm(own)
    matches.confirm(own, "twin")
    assert store.profile("ann").ratings == {"twin": 5} and is_offered(store.profile("ann"))


def test_a_catalogue_that_comes_later_raises_the_doubt(empty):
    empty.import_ratings(ROWS, user="ann")
    empty.import_items(sample.CATALOG)
    assert len(empty.doubtful("ann")) == 1 and not is_offered(empty.profile("ann"))


@pytest.mark.parametrize("reader", [None, "ann"])
@pytest.mark.parametrize("answer", [None, "confirm", "reject"])
def test_an_archive_carries_doubts_and_answers(store, ann, tmp_path, reader, answer):
    if answer:
        getattr(store.doubtful("ann"), answer)(candidate=EMMA)
    store.export(tmp_path / "out.jsonl", reader)
    with relprof.open(tmp_path / "copy.db") as copy:
        if reader:
            copy.add_items(read_items(sample.CATALOG))
        copy.restore(tmp_path / "out.jsonl")
        copy.import_ratings(ROWS[::-1], user="ann")
        assert list(copy.doubtful("ann")) == list(store.doubtful("ann"))
        assert copy.profile("ann").ratings == ann.ratings
        assert is_offered(copy.profile("ann")) == (answer == "reject")


def test_an_upgrade_leaves_a_sure_match_to_the_reader_or_the_next_import(path):
    shutil.copy(Path(__file__).with_name("fixtures") / "format-1-unmatched.db", path)
    with relprof.open(path) as store:
        ((own, (letter,)),) = store.doubtful("ann")
        assert (own.title, letter.title) == ("Scarlet Letter, The", "The Scarlet Letter")
        assert store.profile("ann").ratings == {own.id: 5} and not store.profile("ann").recommend(candidates=[letter])
        store.import_ratings([row("Scarlet Letter, The", "Nathaniel Hawthorne")], user="ann")
        assert store.profile("ann").ratings == {letter.id: 5}


def test_no_import_overrules_a_rejection(path):
    shutil.copy(Path(__file__).with_name("fixtures") / "format-1-unmatched.db", path)
    with relprof.open(path) as store:
        ((own, _),) = store.doubtful("ann")
        store.doubtful("ann").reject(own)
        store.import_ratings([row("Scarlet Letter, The", "Nathaniel Hawthorne", 4)], user="ann")
        store.import_items([{"id": "new", "title": "New"}])
        assert store.profile("ann").ratings == {own.id: 4}


def test_a_film_imported_in_format_1_keeps_its_id_when_its_year_leaves_its_title(path):
    shutil.copy(Path(__file__).with_name("fixtures") / "format-1-unmatched.db", path)
    films = [{"id": "n", "title": "Nosferatu (1922)"}, {"id": "g", "title": "General, The (1926)"}]
    with relprof.open(path) as store:
        assert store.import_items(films).corrected == 2
        assert [(store.catalog[film].title, store.catalog[film].year) for film in "ng"] == [
            ("Nosferatu", 1922),
            ("The General", 1926),
        ]


SHELVES = [
    row("Persuasion", "Jane Austen", shelf="read"),
    row("Emma", "Jane Austen", None, shelf="to-read", date="2024-03-31"),
    row("Zyxwing Diaries", "Quentin Vuxley", None, shelf="to-read"),
]


def wanted(store):
    return [store.catalog[item].title for saved in store.saved_profiles("ann") for item in saved.wanted]


def test_a_to_read_shelf_is_kept_and_exported(store, tmp_path):
    report = store.import_ratings(SHELVES, user="ann")
    assert (report.wanted, report.rows, report.new_items) == (2, 1, [])
    assert wanted(store) == ["Emma", "Zyxwing Diaries"] and is_offered(store.profile("ann"))
    store.export(tmp_path / "ann.jsonl", "ann")
    assert '["3",1711843200.0]' in (tmp_path / "ann.jsonl").read_text("utf-8")
    with relprof.open(tmp_path / "copy.db") as copy:
        copy.restore(tmp_path / "ann.jsonl")
        assert wanted(copy) == wanted(store)
    store.import_items([{"id": "z", "title": "The Zyxwing Diaries", "authors": "Q. Vuxley"}])
    store.profile("ann").rate(EMMA, 3)
    assert wanted(store) == ["The Zyxwing Diaries"]


def test_a_file_of_nothing_but_wishes_makes_a_reader(store):
    store.import_ratings(SHELVES[1:], user="ann", scale="1-5")
    assert wanted(store) == ["Emma", "Zyxwing Diaries"]


def test_doubts_answers_and_wishes_are_erased_with_their_reader(store, on_disk):
    store.import_ratings([*SHELVES, row("Emma", "Joan Austen"), row("Dracula", "Wombat Stoker")], user="Wilhelmina")
    store.doubtful("Wilhelmina").confirm(candidate=EMMA)
    store.delete_reader("Wilhelmina")
    assert [trace for trace in (b"wilhelmina", b"zyxw", b"vuxley", b"wombat") if trace in on_disk().lower()] == []
    assert store._db.column("SELECT item FROM wanted UNION SELECT item FROM doubtful") == []
