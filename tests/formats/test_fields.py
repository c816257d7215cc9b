"""Every column of a catalogue is kept, and its kind inferred."""

import pytest

import relprof
from relprof.formats import read_items
from relprof.formats.fields import infer_kind

SHOP = """sku,product_name,Brand,category,Price,In Stock?,colour,page,added,barcode
s1,Dome tent,Dune,tents,$120.50,yes,red,https://shop.example/1,2024-01-31,0012
s2,Trail boots,Ember,boots,80,no,red,https://shop.example/2,2024-02-01,0013
"""


@pytest.fixture
def shop(tmp_path):
    (path := tmp_path / "shop.csv").write_text(SHOP)
    return path


@pytest.mark.parametrize(
    ("name", "cells", "kind", "why_kept"),
    [
        ("price", ["12.5", "", "1.299,00 €", "n/a"], "number", ""),
        ("organic", ["TRUE", "false"], "yes-or-no", ""),
        ("organic", ["0", "1"], "yes-or-no", ""),
        ("bedrooms", ["0", "1"] * 20 + ["2"], "number", ""),
        ("directors", ["Fritz Lang", "F. W. Murnau"], "names", ""),
        ("colour", ["red|blue", "green"], "tags", ""),
        ("care", ["Wash it cold and dry it flat."], "text", ""),
        ("supplier_id", ["17", "18"], "text", "ids"),
        ("model", [f"X{n}b" for n in range(30)], "text", "codes"),
        ("post", ["01234", "98765"], "text", "codes"),
        ("photo", ["a/1.jpg", "https://shop.example/2"], "text", "URLs"),
        ("launched", ["31/01/2024", "2024-02-01T10:00"], "text", "dates"),
        ("spare", ["", "-"], "text", "empty"),
    ],
)
def test_a_kind_is_inferred(name, cells, kind, why_kept):
    assert infer_kind(name, cells) == (kind, why_kept)


def test_each_column_is_learned_from_or_kept(shop):
    table = read_items(shop)
    kinds = {"brand": "names", "price": "number", "in_stock": "yes-or-no", "colour": "tags"}
    assert table.slots == {"title": "text", "tags": "tags"} | kinds
    assert table.kept == {"page": "URLs", "added": "dates", "barcode": "ids"}
    item = relprof.Catalog(table)["s1"]
    assert (item.brand, item.price, item.in_stock, item.barcode) == (("Dune",), 120.5, True, "0012")


def test_given_slots_leave_the_other_fields_kept(shop):
    catalog = relprof.Catalog.read(shop, slots=["title"])
    assert catalog.shown_slots == {"title": "text"}
    assert (catalog["s2"].price, catalog["s2"].in_stock, catalog["s2"].tags) == (80, False, ("boots",))


def test_a_late_cell_that_is_no_number_is_not_lost():
    rows = [{"id": n, "title": "Tent", "price": n + 0.5} for n in range(2_500)] + [{"id": "x", "price": "ask us"}]
    table = read_items(rows)
    assert table.kept == {"price": "row 2501 has 'ask us', which is no number"}
    assert list(table)[-1]["price"] == "ask us"


def test_a_readers_own_columns_are_no_fields():
    book = {"Book Id": 3, "Title": "Emma", "Author": "Jane Austen", "Publisher": "Murray", "My Rating": 5}
    own = {"Exclusive Shelf": "read", "Private Notes": "a gift", "My Review": "Fine", "Date Added": "2020/01/01"}
    table = read_items([book | own])
    assert list(table.slots) == ["title", "authors"]
    assert set(next(iter(table))) == {"id", "title", "authors", "goodreads_id", "publisher"}
    assert list(read_items([{"id": 1, "title": "Emma", "my_rating": 5, "private_notes": "a gift"}])) == [
        {"id": "1", "title": "Emma"}
    ]


def test_a_later_file_is_read_as_the_store_has_its_columns(shop, tmp_path):
    with relprof.open(tmp_path / "shop.db") as store:
        assert "Only kept, to show and to filter on: page (URLs)" in str(store.import_items(shop))
        store.import_items([{"sku": "s1", "price": 1, "in_stock": 0, "colour": "7", "page": "soon", "added": ""}])
        item = store.catalog["s1"]
        assert (item.price, item.in_stock, item.colour, item.page, item.title) == (
            1,
            False,
            ("7",),
            "soon",
            "Dome tent",
        )
        assert "added" not in item.fields
        assert "page" not in store.catalog.slots


def test_a_later_file_keeps_to_the_slots_that_were_chosen(shop, tmp_path):
    with relprof.open(tmp_path / "shop.db") as store:
        store.import_items(shop, slots={"category": "tags", "price": "number"})
        shop.write_text(SHOP.replace("tents", "tarps"))
        store.import_items(shop)
        assert (store.catalog.slots, store.catalog["s1"].category) == (
            {"category": "tags", "price": "number"},
            ("tarps",),
        )


def test_a_list_gives_a_new_store_its_slots(tmp_path):
    with relprof.open(tmp_path / "shop.db") as store:
        store.add_items([{"id": n, "title": "Tent", "price": 9.5 * n} for n in range(3)])
        assert store.catalog.numbers("price").tolist() == [0, 9.5, 19]
