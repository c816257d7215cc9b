"""Events, filters and background knowledge over HTTP."""

ANN = "/api/users/ann"


def test_events_are_recorded_listed_and_forgotten(http):
    assert http.post(f"{ANN}/events", json={"item": 62, "event": "share"}).status_code == 422
    assert http.patch("/api/strengths", json={"share": 0.5}).json()["strengths"]["share"] == 0.5
    http.post(f"{ANN}/events", json={"item": 1, "event": "share"})
    assert (
        http.post(f"{ANN}/events", json={"item": 62, "event": "buy"}).json()["summary"] == "You bought Treasure Island."
    )
    assert [each["event"] for each in http.get(f"{ANN}/events").json()["events"]] == ["purchase", "share"]
    why = http.get(f"{ANN}/explanations/63").json()
    assert why["expected_rating"] is None
    assert {book["rating"] for part in why["parts"] for book in part["books"]} == {None}
    http.delete(f"{ANN}/events/62")
    assert [each["id"] for each in http.get(f"{ANN}/events").json()["events"]] == ["1"]


def test_a_list_is_filtered_by_a_comparison(http, store):
    found = http.get("/api/users/sea-stories/recommendations", params={"having": "year<1820"}).json()["recommendations"]
    assert found
    assert all(store.catalog[each["id"]].year < 1820 for each in found)


def test_the_background_is_set_and_a_bad_one_changes_nothing(http):
    good = {"background": "afloat(B) :- tag(B, sea)."}
    assert http.put("/api/background", json=good).json() == good
    refused = http.put("/api/background", json={"background": "a(1).\nb(B) :- item(B), missing(B)."})
    assert (refused.status_code, "line 2" in refused.json()["detail"]) == (422, True)
    assert http.get("/api/background").json() == good
