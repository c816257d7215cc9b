import relprof
from relprof import sample


def table(community):
    rows, readers = community.ratings.tocoo(), list(community.readers)
    return {(readers[r], community.items[c]): v for r, c, v in zip(rows.row, rows.col, rows.data, strict=True)}


def test_it_holds_everyones_ratings(shop, other):
    rows = [(reader, *rating) for reader, ratings in sample.ratings().items() for rating in ratings]
    assert table(other.community) == table(relprof.Community(rows))


def test_scales_and_categories_are_brought_together(store):
    store.add_ratings([("ten", "1", 10), ("ten", "2", 1), ("ten", "3", 5.5)], (1, 10))
    store.add_ratings([("ten", "4", 2)], (1, 5), category="gifts")
    assert table(store.community) == {("ten", "1"): 5, ("ten", "2"): 1, ("ten", "3"): 3, ("ten", "4"): 2}


def test_a_reader_alone_has_no_community(store):
    store.profile("me").rate("1", 5)
    store.profile("me", "gifts").rate("2", 5)
    profile = store.profile("me")
    assert profile.community is None
    store.profile("you").rate("1", 5)
    assert list(profile.community.readers) == ["me", "you"]


def test_single_ratings_wait_until_they_are_a_twentieth_of_it(shop, other):
    first, books = other.community, iter(shop.catalog.ids)
    for _ in range(len(first) // 20):
        shop.profile("me").rate(next(books), 4)
        assert other.community is first
    shop.profile("me").rate(next(books), 4)
    assert len(other.community) == len(first) + len(first) // 20 + 1


def test_it_can_be_refreshed_on_request(shop):
    shop.profile("me").rate("1", 4)
    assert ("me", "1") not in table(shop.community)
    shop.refresh_community()
    assert table(shop.community)["me", "1"] == 4


def test_removals_leave_it_at_once(shop, other):
    item = sample.ratings()["sea-stories"][0][0]
    before = table(other.community)
    shop.profile("sea-stories").unrate(item)
    shop.delete_reader("gothic-nights")
    gone = {key for key in before if key[0] == "gothic-nights"} | {("sea-stories", item)}
    assert table(other.community) == {key: value for key, value in before.items() if key not in gone}


def test_asking_about_one_reader_reads_no_other_readers_rating_rows(shop, other):
    statements = []
    other._db._connection.get().set_trace_callback(statements.append)
    other.profile("sea-stories").recommend(3)
    assert len([statement for statement in statements if "FROM ratings" in statement]) == 1
