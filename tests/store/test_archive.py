import json

import pytest

import relprof
from relprof.errors import InputError, NotFoundError
from relprof.store import is_export


@pytest.fixture
def lived_in(shop):
    shop.add_items([{"id": "mine", "title": "=Mine\u2028", "authors": ["Zoë"], "year": 1999}], owner="me")
    shop.catalog.withdraw("5")
    me = shop.profile("me")
    me.configure(scale=(1, 10), half_life=90)
    me.rate_many([("mine", 9, "2020-02-03T04:05:06.5"), ("5", 2), ("1", 8)])
    me.mark_read(["7"])
    me.veto(author="Jules Verne")
    shop.profile("me", "gifts").rate("3", 10)
    shop.refresh_community()
    return shop


@pytest.fixture
def target(tmp_path):
    with relprof.open(tmp_path / "target.db") as opened:
        yield opened


@pytest.fixture
def file(tmp_path):
    return tmp_path / "export.jsonl"


def scores(store):
    return [(found.item.id, found.score) for found in store.profile("me").recommend(5)]


def test_everything_comes_back_whole(lived_in, target, file):
    assert lived_in.export(file) == target.restore(file)
    assert is_export(file) and not is_export(target.path.parent)
    target.export(again := file.with_name("again.jsonl"))
    assert again.read_bytes() == file.read_bytes()
    assert (target.totals(), scores(target)) == (lived_in.totals(), scores(lived_in))
    assert [target.catalog.status(item) for item in ("1", "5", "private:me:mine")] == [
        "offered",
        "withdrawn",
        "private",
    ]
    assert target.profile("me").history() == lived_in.profile("me").history()
    assert target.restore(file) == (0, 0, 0)


def test_one_reader_moves_with_their_books_and_nobody_elses_data(lived_in, target, file):
    assert lived_in.export(file, "me") == (5, 2, 4)
    assert "sea-stories" not in file.read_text()
    target.add_items(item for item in lived_in.catalog if item.id not in ("private:me:mine", "7"))
    assert target.restore(file) == (2, 2, 4)
    assert [target.catalog.status(item) for item in ("1", "private:me:7", "private:me:mine")] == [
        "offered",
        "private",
        "private",
    ]
    moved, original = target.profile("me"), lived_in.profile("me")
    for name in ("ratings", "edits", "learner", "scale", "half_life"):
        assert getattr(moved, name) == getattr(original, name)
    assert target.defaults["learner"] == "default"


def test_a_profile_that_differs_is_replaced_only_on_request(lived_in, file):
    lived_in.export(file, "me")
    profile = lived_in.profile("me")
    profile.rate("9", 9)
    with pytest.raises(InputError, match="another profile for 'me'"):
        lived_in.restore(file)
    assert "9" in profile.ratings
    assert lived_in.restore(file, replace=True) == (0, 1, 3)
    assert "9" not in profile.ratings


def test_an_id_that_means_another_book_is_refused(lived_in, target, file):
    lived_in.export(file, "me")
    target.catalog.add({"id": "1", "title": "Twilight"})
    with pytest.raises(InputError, match="'Pride and Prejudice' there and 'Twilight' in this store"):
        target.restore(file)
    assert target.totals() == (1, 1, 0, 0)


def test_an_export_saved_again_by_an_editor_reads_the_same(lived_in, target, file):
    written = lived_in.export(file, "me")
    lines = [json.dumps(json.loads(line), sort_keys=True) for line in file.read_text().split("\n") if line]
    file.write_text("\n" + "\r\n\r\n".join(lines), "utf-8-sig", newline="")
    assert is_export(file)
    assert target.restore(file) == written


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        ('{"end":true}', "", "line 9: the file is cut short"),
        ('{"end":true}', '{"end":tr', "line 9: this is not JSON"),
        ('{"end":true}', '{"end":true}\n{"end":true}', "after the end"),
        ('"relprof_export":2', '"relprof_export":3', "newer relprof"),
        ('"relprof_export":2', '"id":1', "not a relprof export"),
        ('["3",10.0', '["3",11.0', "line 8: The rating 11 is outside"),
        ('["3",10.0', '["absent",10.0', "line 8: The catalogue has no item"),
        ('"read":["7"],', "", "line 7: the field 'read' is missing"),
        ('"read":["7"]', '"read":7', "line 7: the line is not in the form"),
        ('"kind":"veto"', '"kind":"add"', "line 7"),
        ('"half_life":90.0', '"half_life":-1', "line 7: A half-life"),
    ],
)
def test_a_bad_line_is_named_and_nothing_is_restored(lived_in, target, file, old, new, cause):
    lived_in.export(file, "me")
    assert old in file.read_text()
    file.write_text(file.read_text().replace(old, new))
    with pytest.raises(InputError, match=cause):
        target.restore(file)
    assert target.totals() == (0, 0, 0, 0)


def test_a_failed_export_harms_no_file(lived_in, file):
    file.write_text("precious")
    with pytest.raises(NotFoundError):
        lived_in.export(file, "nobody")
    assert file.read_text() == "precious"
    with pytest.raises(InputError, match="the store itself"):
        lived_in.export(lived_in.path)
    with pytest.raises(InputError, match="Cannot read"):
        lived_in.restore(file.with_name("absent.jsonl"))
