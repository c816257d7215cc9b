"""The routes for lists, imports and the menus of rules."""

import pytest

import relprof
from relprof.relations.language import Language
from relprof.web import limits
from relprof.web.conditions import conditions


def ok(response):
    assert response.is_success, response.text
    return response.json()


def ids(response, key="recommendations"):
    return [each["id"] for each in ok(response)[key]]


@pytest.mark.parametrize("name", ["wanted", "read", "dismissed"])
def test_a_list_is_kept_and_each_change_says_what_was_before(http, name):
    assert [ok(http.put(f"/api/users/ann/{name}/{item}"))["previous"][name] for item in "344"] == [False, False, True]
    assert [ids(http.get(f"/api/users/ann/{name}?limit=1&offset={n}"), "items") for n in (0, 1)] == [["4"], ["3"]]
    assert [each[name] for each in ok(http.get("/api/users/ann/marks?items=3&items=5"))["marks"]] == [True, False]
    assert ids(http.get("/api/users/ann/recommendations?candidates=3")) == ["3"] * (name == "wanted")
    assert set(ids(http.get("/api/users/ann/recommendations?wanted=true"))) == (
        {"3", "4"} if name == "wanted" else set()
    )
    ok(http.delete(f"/api/users/ann/{name}/3"))
    assert ids(http.get(f"/api/users/ann/{name}"), "items") == ["4"]


def test_every_condition_on_the_menu_makes_a_rule(http, store, subtests):
    store.catalog.declare({"year": "number"})
    item, profile = store.catalog["62"], store.profile("sea-stories")
    store.catalog.correct(item.to_dict() | {"series": ["Sea Tales"]})
    names = {"author": item.authors[0], "tag": item.tags[0], "series": "Sea Tales", "mentions": "treasure"}
    conditions = ok(http.get("/api/users/nobody/conditions"))["conditions"]
    assert {"author", "tag", "year", "same_author", "similar_to"} <= {each["relation"] for each in conditions}
    for condition in conditions:
        for choice in condition["choices"]:
            value = "1" if choice["blank"] == "number" else f"'{names.get(condition['relation'])}'"
            goals = choice["goals"].replace("$X", "X").replace("$VALUE", value)
            with subtests.test(goals), profile.transaction():
                assert "{" not in condition["english"] + choice["english"]
                profile.add_rule(f"picks(B) :- \\+ ({goals}).", weight=1)
                profile.undo()


def test_a_relation_of_the_background_is_on_the_menu():
    items = [{"id": "1", "title": "Tent", "kind": "tents"}, {"id": "2", "title": "Peg", "kind": "pegs"}]
    catalog = relprof.Catalog(
        items, {"title": "text", "kind": "tags"}, background="isa(tents, camping). fits('2', '1')."
    )
    profile = relprof.Profile(catalog)
    offered = [
        choice["goals"] for each in conditions(Language.of(catalog, profile.scale)) for choice in each["choices"]
    ]
    for goals in ("kind(B, $X), isa($X, $VALUE)", "fits(B, $X), liked($X)"):
        assert goals in offered
        profile.add_rule(f"likes(B) :- {goals.replace('$X', 'X').replace('$VALUE', 'camping')}.")


def test_a_library_is_imported(http, store):
    export = b"title,author,rating\nEmma,Jane Austen,5\nDracola,Bram Stoker,2\nFog,Eve Orr,4\nSalt,Eve Orr,lots\n"
    refused = http.post("/api/users/ann/imports?name=mine.csv&scale=1-5", content=export)
    assert (refused.status_code, refused.json()["detail"][:16]) == (422, "mine.csv, line 5")
    assert http.get("/api/users/ann").status_code == 404
    report = ok(http.post("/api/users/ann/imports?scale=1-5&skip_bad=true", content=export))
    assert (report["matched"], report["new_items"]) == ({"title and author": 1}, ["Dracola", "Fog"])
    assert (report["doubtful"], report["skipped"][0]["line"]) == (["Dracola"], 5)
    assert list(store.profile("ann").ratings.values()) == [5, 2, 4]
    assert ok(http.post("/api/users/ann/imports?scale=1-5&skip_bad=true", content=export))["imported_before"]
    ok(http.post("/api/users/bob/imports?column=title=Work&likes=true", content=b"Work,author\nEmma,Jane Austen\n"))


def test_an_upload_that_cannot_be_used_changes_nothing(http, store):
    for content, status, cause in [
        (b"", 422, "The file is empty"),
        (b"\x89PNG\r\n\x1a\n" + bytes(range(256)), 422, "The file"),
        (b"user,item,rating\nsea-stories,1,1\n", 422, "no ratings by 'ann'"),
        (b"item,rating\n" + b"1,5\n" * (limits.UPLOAD_ROWS + 2000), 413, "50,000 rows"),
        (bytes(limits.UPLOAD_BYTES + 1), 413, "20,000,000 bytes"),
    ]:
        response = http.post("/api/users/ann/imports?scale=1-5", content=content)
        assert (response.status_code, cause in response.json()["detail"]) == (status, True), response.text
    assert http.post("/api/users/ann/imports", files={"file": b"item,rating\n1,5\n"}).status_code == 415
    assert not store.profile("ann").ratings
