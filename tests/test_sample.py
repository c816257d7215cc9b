from relprof import sample


def test_every_book_is_fully_described():
    catalog = sample.catalog()
    assert len(catalog) >= 160
    assert len({item.title for item in catalog}) == len(catalog)
    assert all(item.authors and item.tags and 25 <= len(item.annotation.split()) <= 45 for item in catalog)


def test_every_reader_has_likes_and_dislikes_among_the_books():
    catalog, readers = sample.catalog(), sample.ratings()
    assert len(readers) == 8
    for ratings in readers.values():
        assert 35 <= len(dict(ratings)) == len(ratings) <= 60
        assert all(item in catalog and 1 <= rating <= 5 for item, rating in ratings)
        assert 0.3 < sum(rating > 3 for _, rating in ratings) / len(ratings) < 0.7
