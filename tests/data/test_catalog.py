import pickle

import numpy as np
import pandas as pd
import pytest
from sklearn.feature_extraction.text import TfidfTransformer

from relprof import Catalog, Item, sample
from relprof.data.index import Weighting
from relprof.data.items import Place, split_title
from relprof.data.text import name_key
from relprof.errors import InputError, NotFoundError


def terms(catalog, item, slot):
    vocabulary = catalog.vocabulary
    columns, counts = catalog.index.row(catalog.row(item))
    return {vocabulary.terms[c]: n for c, n in zip(columns, counts, strict=True) if vocabulary.slot(c) == slot}


def test_text_is_stemmed_and_names_stay_whole():
    catalog = Catalog([Item(1, title="The Dragons' Dragon (Earthsea, #2)", authors="Ursula K. Le Guin|O'Brien")])
    assert terms(catalog, 1, "title") == {"dragon": 2, "earthsea": 1}
    assert terms(catalog, "1", "authors") == {"ursula_k_le_guin": 1, "o_brien": 1}
    assert terms(catalog, 1, "series") == {"earthsea": 1}
    assert catalog.vocabulary.written(catalog[1], catalog.vocabulary.column("title", "dragon")) == "Dragons"


@pytest.mark.parametrize(
    ("text", "language", "expected"),
    [
        ("Война и миры", "russian", {"войн", "мир"}),
        ("L'amour des maisons", "french", {"amour", "maison"}),
        ("हिन्दी किताब", "english", {"हिन्दी", "किताब"}),
        ("三体问题", "english", {"三体", "体问", "问题"}),
        ("The running of 1984", None, {"the", "running", "of", "1984"}),
    ],
)
def test_any_script_keeps_its_words(text, language, expected):
    assert set(terms(Catalog([Item("1", title=text)], language=language), "1", "title")) == expected


@pytest.mark.parametrize(
    ("title", "expected"),
    [
        ("Mort (Discworld, #4; Death, #1)", ("Mort", (Place("Discworld", 4, 4), Place("Death", 1, 1)))),
        ("Boxed (Dune #1-3)", ("Boxed", (Place("Dune", 1, 3),))),
        ("Aside (Dune, Book 2.5)", ("Aside", (Place("Dune", 2.5, 2.5),))),
        ("Emma (Penguin Classics)", ("Emma (Penguin Classics)", ())),
    ],
)
def test_series_come_from_the_title(title, expected):
    assert split_title(title) == expected


def test_a_file_a_frame_and_a_list_give_one_catalogue():
    read = sample.catalog()
    for other in (Catalog(pd.read_csv(sample.CATALOG)), Catalog(list(read)), pickle.loads(pickle.dumps(read))):
        assert list(other) == list(read)
        assert (other.index.counts != read.index.counts).nnz == 0


def test_vectors_match_scikit_learn():
    catalog = Catalog(list(sample.catalog())[:60], slots=["annotation"])
    expected = TfidfTransformer(sublinear_tf=True).fit_transform(catalog.index.counts.astype(float))
    assert catalog.index.vectors(Weighting()).toarray() == pytest.approx(expected.toarray(), abs=1e-6)


def test_adding_one_at_a_time_equals_building_at_once():
    whole = sample.catalog()
    grown = Catalog(slots=["title", "authors", "annotation", "tags"])
    for item in whole:
        grown.add(item)
        grown.index.vectors(Weighting())
        grown.index.holders(0)
    assert (grown.index.vectors(Weighting()) != whole.index.vectors(Weighting())).nnz == 0
    holders = whole.index.counts.toarray().T
    assert all(grown.index.holders(c).tolist() == np.flatnonzero(held).tolist() for c, held in enumerate(holders))


def test_most_additions_leave_the_other_vectors_alone():
    catalog = Catalog(list(sample.catalog())[:128])
    edition, before = catalog.edition, catalog.index.vectors(Weighting()).data.copy()
    catalog.add({"id": "new", "title": "A Voyage to Zembla", "description": "A ship sails."})
    assert catalog.edition == edition
    assert np.array_equal(catalog.index.vectors(Weighting()).data[: len(before)], before)
    assert catalog.index.holders(catalog.vocabulary.column("title", "zembla")).tolist() == [128]


def test_correcting_replaces_one_row():
    catalog = Catalog([Item(n, title=title) for n, title in enumerate(["Red", "Grean Tree", "Blue"])])
    catalog.correct(Item(1, title="Green"))
    assert [terms(catalog, n, "title") for n in range(3)] == [{"red": 1}, {"green": 1}, {"blue": 1}]


def test_bad_input_is_named_and_changes_nothing():
    catalog = Catalog([Item(1, title="Emma")])
    with pytest.raises(InputError, match="Two items have the id '1'"):
        catalog.add([Item(2, title="Kim"), Item(1, title="She")])
    with pytest.raises(InputError, match="needs an id"):
        catalog.add({"title": "Kim"})
    with pytest.raises(NotFoundError, match="'2'"):
        catalog[2]
    with pytest.raises(InputError, match="No stemmer for 'klingon'"):
        Catalog(language="klingon")
    assert len(catalog) == 1


def test_spelling_all_of_an_items_authors_reads_each_once(monkeypatch):
    authors = [f"Author {number}" for number in range(1000)]
    catalog, read = Catalog([Item(1, title="Proceedings", authors=authors)]), []
    monkeypatch.setattr("relprof.data.vocabulary.name_key", lambda name: read.append(name) or name_key(name))
    vocabulary = catalog.vocabulary
    assert [vocabulary.written(catalog[1], column) for column in vocabulary.columns("authors").values()] == authors
    assert len(read) <= len(authors)


def test_private_items_count_in_no_statistic():
    books, mixed = list(sample.catalog()), Catalog()
    for number, book in enumerate(books):
        mixed.add(book)
        mixed.add(Item(f"own {number}", **book.fields), private=True)
        mixed.index.holders(0)
    public = Catalog(books, mixed.slots)
    assert (mixed.edition, mixed.offered.tolist()) == (public.edition, [True, False] * len(books))
    assert np.array_equal(mixed.index.idf(), public.index.idf())
    assert (mixed.index.vectors(Weighting())[::2] != public.index.vectors(Weighting())).nnz == 0
    assert mixed.index.holders(0).tolist() == [2 * row + own for row in public.index.holders(0) for own in (0, 1)]


def test_columns_and_counts_do_not_depend_on_how_many_items_come_at_once():
    whole = Catalog.read(sample.CATALOG)
    single = Catalog(slots=whole.slots)
    for item in whole:
        single.add(item)
    assert single.vocabulary.terms == whole.vocabulary.terms
    assert (single.index.counts != whole.index.counts).nnz == 0
