"""The routes, through a real server, against the Python API as the oracle."""

import json
import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor
from urllib.parse import quote

import pytest

import relprof
from relprof.store import StoredProfile
from relprof.web import responses

SEA = "/api/users/sea-stories"


def ok(response):
    assert response.is_success, response.text
    return response.json()


def ids(response, key="recommendations"):
    return [each["id"] for each in ok(response)[key]]


def all_pages(http, address, key, **query):
    found, offset = [], 0
    while offset is not None:
        page = ok(http.get(address, params=query | {"offset": offset}))
        found, offset = found + page[key], page["next"]
    return found


def test_answers_are_those_of_the_python_api(http, store):
    profile = store.profile("sea-stories")
    for address, result in {
        "recommendations?n=4": profile.recommend(4),
        "explanations/1": profile.explain("1"),
        "why-not/1": profile.why_not("1"),
        "counterfactuals/1?learner=rocchio": profile.preview("rocchio").what_would_change("1"),
    }.items():
        answer = ok(http.get(f"{SEA}/{address}"))
        answer.pop("next", None)
        assert answer == json.loads(result.to_json()), address
    assert [entry["summary"] for entry in ok(http.get(f"{SEA}/history"))["history"]] == [
        entry.change.summary for entry in profile.history()
    ]
    responses.Recommendations.model_validate(ok(http.get(f"{SEA}/recommendations")))  # these two go out unchecked
    responses.Theory.model_validate(ok(http.get(f"{SEA}/rules")))
    rules = ok(http.get(f"{SEA}/rules"))["rules"]
    assert rules == [rule.to_dict() | {"fact": not rule.body} for rule in profile.theory] != []
    assert http.get(f"{SEA}/program?items=1").text == profile.to_prolog(["1"])


def test_rating_creates_a_reader_and_asking_does_not(http, store):
    for address in ("", "/rules", "/explanations/1", "/history", "/ratings", "/edits"):
        assert http.get(f"/api/users/ann{address}").status_code == 404
    assert len(ids(http.get("/api/users/ann/recommendations"))) == 10
    assert http.put("/api/users/ann/ratings/1", json={"rating": 9}).status_code == 422
    assert ok(http.get("/api/users?q=ann&limit=1"))["users"][0]["name"] == "courtship-and-manners"

    change = ok(http.put("/api/users/ann/ratings/1", json={"rating": 5, "time": "2024-03-31"}))
    assert change["summary"] == "Rated Pride and Prejudice: 5 stars."
    assert "1" not in ids(http.get("/api/users/ann/recommendations?n=200"))
    with relprof.open(store.path) as other:
        assert other.profile("ann").ratings == {"1": 5}
    ok(http.delete("/api/users/ann/ratings/1"))
    assert ok(http.get("/api/users/ann"))["ratings"] == 0
    assert http.delete("/api/users/ann").status_code == 204
    assert http.get("/api/users/ann").status_code == 404


@pytest.mark.parametrize("name", ["a/b", "100%2F", "é ?#&+", "a/ratings/1"])
def test_any_text_can_name_a_reader_or_an_item(http, store, name):
    escaped = quote(name, safe="")
    ok(http.post("/api/items", json={"id": name, "title": "Odd"}))
    ok(http.put(f"/api/users/{escaped}/ratings/{escaped}", json={"rating": 4}))
    assert store.profile(name).ratings == {name: 4}


def test_categories_and_settings(http):
    ok(http.patch("/api/users/ann?category=poetry", json={"learner": "bayes", "scale": [1, 10], "half_life": 30}))
    ok(http.put("/api/users/ann/ratings/1?category=poetry", json={"rating": 9}))
    profile = ok(http.get("/api/users/ann?category=poetry"))
    assert (profile["learner"], profile["scale"], profile["half_life"], profile["ratings"]) == ("bayes", [1, 10], 30, 1)
    assert "1" not in ids(http.get("/api/users/ann/recommendations?category=poetry&n=200"))
    assert ok(http.get("/api/users/ann/rules?category=poetry"))["has_clauses"] is False
    assert ok(http.get("/api/users/ann/keywords?category=poetry&learner=rocchio"))["keywords"]
    assert http.get("/api/users/ann/recommendations?category=prose").status_code == 404


def test_pages_add_up_to_the_whole(http, store):
    store.configure(learner="bayes")
    profile = store.profile("sea-stories")
    assert [item["id"] for item in all_pages(http, "/api/items", "items", limit=46)] == store.catalog.ids
    assert [user["name"] for user in all_pages(http, "/api/users", "users", limit=3)] == [
        reader.name for reader in store.readers()
    ]
    ratings = all_pages(http, f"{SEA}/ratings", "ratings", limit=7)
    assert [(each["id"], each["rating"]) for each in ratings] == list(profile.ratings.items())[::-1]
    listed = all_pages(http, f"{SEA}/recommendations", "recommendations", n=40)
    assert [each["id"] for each in listed] == [found.item.id for found in profile.recommend(1000)]
    assert ok(http.get(f"{SEA}/recommendations?n=0")) == {"recommendations": [], "next": None}


def test_filters_and_exclusions(http, store):
    store.configure(learner="bayes")

    def found(**wishes):
        asked = ids(http.get(f"{SEA}/recommendations", params={"n": 200} | wishes))
        assert asked == ids(http.post(f"{SEA}/recommendations", json={"n": 200} | wishes))
        return {store.catalog[item] for item in asked}

    everything = found()
    romances = {item for item in everything if "romance" in item.tags}
    by_austen = {item for item in everything if "Jane Austen" in item.authors}
    assert by_austen & romances and romances - by_austen
    assert found(having=["tag:Romance"], without=["author:jane austen"]) == romances - by_austen
    assert found(having=["tag:romance", "author:Jane Austen"]) == romances & by_austen
    assert found(having=["tag:romance", "tag:sea"]) > romances
    assert found(year_from=1890, year_to=1899) == {item for item in everything if 1890 <= item.year <= 1899}
    first, second, *_ = (item.id for item in romances)
    assert found(candidates=[first, int(second)], exclude=[first]) == {store.catalog[second]}
    authors = [item.authors for item in found(per_author=1)]
    assert len(authors) == len(set(authors))
    assert ids(http.post(f"{SEA}/recommendations", json={"candidates": []})) == []


def test_another_learner_answers_without_being_saved(http, store):
    expected = [found.item.id for found in store.profile("sea-stories").preview("bayes").recommend(10)]
    assert ids(http.get(f"{SEA}/recommendations?learner=bayes")) == expected
    assert ok(http.get(SEA))["learner"] == "default"


def test_an_item_is_added_corrected_withdrawn_and_offered_again(http):
    def is_recommended():
        return ids(http.get(f"{SEA}/recommendations?candidates=900")) == ["900"]

    new = {"id": 900, "title": "Salt", "authors": "A. Mariner", "description": "A ship.", "year": 1900}
    assert http.post("/api/items", json=new).status_code == 201
    assert http.post("/api/items", json=new).status_code == 409
    assert is_recommended()
    fields = ok(http.patch("/api/items/900", json={"description": "A whaler.", "year": None}))["fields"]
    assert fields == {"title": "Salt", "authors": ["A. Mariner"], "annotation": "A whaler."}
    assert ok(http.delete("/api/items/900"))["status"] == "withdrawn"
    assert not is_recommended()
    assert ids(http.get("/api/items?q=salt+marin"), "items") == []
    assert ids(http.get("/api/items?q=salt+marin&offered_only=false"), "items") == ["900"]
    ok(http.post("/api/items/900/offer"))
    assert is_recommended()
    ok(http.put(f"{SEA}/read/900"))
    assert not is_recommended()
    ok(http.delete(f"{SEA}/read/900"))
    assert is_recommended()


def test_a_doubtful_match_is_listed_and_answered(http, store):
    rows = [("Emma", "Joan Austen"), ("Dracola", "Bram Stoker")]
    store.import_ratings([{"title": title, "author": author, "rating": 5} for title, author in rows], user="ann")
    emma, dracula = http.get("/api/users/ann/doubtful").json()["matches"]
    assert emma["candidates"] == [{"id": "3", "title": "Emma", "authors": ["Jane Austen"]}]
    assert ids(http.get("/api/users/ann/recommendations?candidates=3"), "recommendations") == []
    assert http.put(f"/api/users/sea-stories/doubtful/{emma['id']}", json={"same": True}).status_code == 404
    assert ids(http.put(f"/api/users/ann/doubtful/{emma['id']}", json={"same": False}), "candidates") == ["3"]
    assert ids(http.get("/api/users/ann/recommendations?candidates=3"), "recommendations") == ["3"]
    (same,) = ids(http.put(f"/api/users/ann/doubtful/{dracula['id']}", json={"same": True}), "candidates")
    assert store.profile("ann").ratings == {emma["id"]: 5, same: 5}
    assert http.get("/api/users/ann/doubtful").json() == {"matches": [], "next": None}


def test_a_private_item_is_found_only_for_its_reader(http, store):
    store.import_ratings([{"item_id": "diary", "title": "Prode and Prejudices", "rating": 5}], user="ann")
    (own,) = store.profile("ann").ratings
    assert ids(http.get("/api/items?q=prode+and+prejudice&offered_only=false"), "items") == ["1"]
    assert ids(http.get("/api/items?q=prode+and+prejudices+zombies&offered_only=false"), "suggestions") == ["1"]
    for response in (
        http.get(f"/api/items/{own}"),
        http.get(f"/api/items/{own}?user=bob"),
        http.patch(f"/api/items/{own}", json={"title": "Taken"}),
        http.delete(f"/api/items/{own}"),
        http.post(f"/api/items/{own}/offer"),
        http.put(f"/api/users/bob/ratings/{own}", json={"rating": 5}),
    ):
        assert (response.status_code, "Prode" in response.text) == (404, False)
    assert ids(http.get("/api/items?q=prode&offered_only=false&user=ann"), "items") == [own, "1"]
    assert ok(http.patch(f"/api/items/{own}?user=ann", json={"year": 2001}))["status"] == "private"
    assert ok(http.post(f"/api/items/{own}/offer?user=ann"))["id"] == "diary"


def test_starters_are_varied(http, store):
    starters = [store.catalog[item] for item in ids(http.get("/api/starters"), "items")]
    assert len({item.authors for item in starters}) == 12
    assert len({item.tags[0] for item in starters}) >= 8
    assert ids(http.get("/api/starters?offset=6&limit=6"), "items") == [item.id for item in starters[6:]]


def test_rules_are_added_banned_and_restored(http):
    def clauses():
        return [rule["clause"] for rule in ok(http.get(f"{SEA}/rules"))["rules"]]

    before = clauses()
    ok(http.post(f"{SEA}/bans", json={"clause": before[0]}))
    assert before[0] not in clauses()
    ok(http.post(f"{SEA}/rules", json={"clause": "likes(B) :- tag(B, romance)."}))
    assert ok(http.get(f"{SEA}/explanations/1"))["liked"]
    ok(http.post(f"{SEA}/vetoes", json={"name": "jane austen"}))
    assert ok(http.get(f"{SEA}/why-not/2"))["reason"] == "You vetoed “Jane Austen”."
    assert [edit["kind"] for edit in ok(http.get(f"{SEA}/edits"))["edits"]] == ["veto", "add", "ban"]

    ok(http.delete(f"{SEA}/edits", params={"text": before[0]}))
    ok(http.delete(f"{SEA}/edits?kind=add"))
    assert http.delete(f"{SEA}/edits?kind=add").status_code == 404
    ok(http.delete(f"{SEA}/edits"))
    assert clauses() == before
    assert len(ok(http.get(f"{SEA}/history"))["history"]) == 7


def test_changes_made_by_the_command_line_show_up(http, store):
    best = ids(http.get(f"{SEA}/recommendations"))[0]
    command = [sys.executable, "-c", "from relprof.cli import main; main()", "rate", "sea-stories", best, "2"]
    subprocess.run([*command, "--db", store.path], check=True, capture_output=True)
    assert best not in ids(http.get(f"{SEA}/recommendations"))
    assert ok(http.get(f"{SEA}/ratings?items={best}"))["ratings"][0]["rating"] == 2


def test_sixteen_clients_lose_no_rating(http, store):
    def client(number):
        for item in range(1 + 3 * number, 4 + 3 * number):
            ok(http.put(f"/api/users/reader{number % 2}/ratings/{item}", json={"rating": 1 + item % 5}))
        ok(http.get(f"/api/users/reader{number % 2}/recommendations"))

    with ThreadPoolExecutor(16) as pool:
        list(pool.map(client, range(16)))
    with relprof.open(store.path) as other:
        saved = {**other.profile("reader0").ratings, **other.profile("reader1").ratings}
    assert saved == {str(item): 1 + item % 5 for item in range(1, 49)}


def test_a_stuck_request_holds_up_neither_the_health_check_nor_the_page(http, monkeypatch):
    entered, released = threading.Event(), threading.Event()

    def stuck(*_, **__):
        entered.set()
        released.wait(60)
        return []

    monkeypatch.setattr(StoredProfile, "recommend", stuck)
    with ThreadPoolExecutor(1) as pool:
        slow = pool.submit(http.get, f"{SEA}/recommendations")
        assert entered.wait(60)
        try:
            assert ok(http.get("/healthz")) == {"status": "ok"}
            assert http.get("/").is_success
            assert not slow.done()
        finally:
            released.set()
        assert ids(slow.result()) == []


def test_a_busy_store_asks_for_patience_and_loses_nothing(http, store):
    with relprof.open(store.path) as other, other.transaction():
        response = http.put("/api/users/ann/ratings/1", json={"rating": 5})
    assert (response.status_code, response.headers["Retry-After"]) == (503, "5")
    assert "Nothing was changed" in response.json()["detail"]
    assert "so already" not in ok(http.put("/api/users/ann/ratings/1", json={"rating": 5}))["summary"]


def test_an_empty_store_can_be_filled_over_http(http, server, tmp_path):
    with relprof.open(tmp_path / "empty.db") as server.app.state.store:
        assert ids(http.get("/api/starters"), "items") == ids(http.get("/api/items?q=x"), "items") == []
        for number, title in enumerate(["Whale Road", "Whale Song"]):
            ok(http.post("/api/items", json={"id": number, "title": title}))
        ok(http.put("/api/users/ann/ratings/0", json={"rating": 5}))
        assert ids(http.get("/api/users/ann/recommendations")) == ["1"]
