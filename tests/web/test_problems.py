"""A bad request gets a 4xx that names the cause, and changes nothing."""

import pytest

from relprof.store import StoredProfile
from relprof.web import limits

SEA = "/api/users/sea-stories"
JSON = {"Content-Type": "application/json"}

BAD = [
    ("PUT", f"{SEA}/ratings/1", '{"rating": 6}', 422, "outside the scale of 1 to 5"),
    ("PUT", f"{SEA}/ratings/1", '{"rating": true}', 422, "rating: Input should be a valid number"),
    ("PUT", f"{SEA}/ratings/1", '{"rating": NaN}', 422, "finite"),
    ("PUT", f"{SEA}/ratings/1", '{"rating": 1e999}', 422, "finite"),
    ("PUT", f"{SEA}/ratings/1", '{"stars": 5}', 422, "lacks 'rating'. The body has 'stars'"),
    ("PUT", f"{SEA}/ratings/1", '{"rating": 5, "time": "soon"}', 422, "'soon' is not a time"),
    ("PUT", f"{SEA}/ratings/1", '{"rating": 5', 422, "not JSON. At character 12"),
    ("PUT", f"{SEA}/ratings/1", "", 422, "needs a JSON body"),
    ("PUT", f"{SEA}/ratings/1", "[" * 100_000, 400, "parsing the body"),
    ("PUT", f"{SEA}/ratings/1", " " * (limits.BODY_BYTES + 1), 413, "1,000,000 bytes"),
    ("PUT", f"{SEA}/ratings/nope", '{"rating": 5}', 404, "no item with the id 'nope'"),
    ("PUT", "/api/users/%20/ratings/1", '{"rating": 5}', 422, "cannot be empty"),
    ("PUT", "/api/users/%FF/ratings/1", '{"rating": 5}', 422, "UTF-8"),
    ("PUT", f"/api/users/{'n' * 201}/ratings/1", '{"rating": 5}', 422, "at most 200"),
    ("GET", "/api/users/sea-storeis/rules", "", 404, "Did you mean 'sea-stories'"),
    ("GET", f"{SEA}/recommendations?n=201", "", 422, "n: Input should be less than or equal to 200"),
    ("GET", f"{SEA}/recommendations?exlude=1", "", 422, "'exlude'"),
    ("GET", f"{SEA}/recommendations?exclude=nope", "", 404, "'nope'"),
    ("GET", f"{SEA}/recommendations?having=sea", "", 422, "Write NAME=VALUE"),
    ("GET", f"{SEA}/recommendations?without=author:Jane+Austin", "", 404, "Did you mean 'Jane Austen'"),
    ("GET", f"{SEA}/recommendations?learner=magic", "", 422, "'rocchio'"),
    ("GET", "/api/items?limit=0", "", 422, "limit"),
    ("POST", f"{SEA}/rules", '{"clause": "likes(B) :- shell(B)."}', 422, "shell"),
    ("POST", f"{SEA}/rules", f'{{"clause": "{"x" * 2001}"}}', 422, "at most 2000 characters"),
    ("POST", f"{SEA}/vetoes", '{"what": "colour", "name": "red"}', 422, "no 'colour' to veto"),
    ("POST", f"{SEA}/vetoes", '{"what": "self", "name": "red"}', 422, "no 'self' to veto"),
    ("DELETE", f"{SEA}/edits", "", 404, "no rule, ban or veto"),
    ("PUT", f"{SEA}/ratings/1", '{"rating": 5, "time": "9999-12-31T23:59:59.999999"}', 422, "not a time"),
    ("PATCH", SEA, '{"scale": [-1e308, 1e308]}', 422, "1000000000"),
    ("PATCH", SEA, '{"scale": [1, 2]}', 422, "outside the scale"),
    ("POST", "/api/items", '{"title": "No id"}', 422, "lacks 'id'"),
    ("POST", "/api/items", '{"id": "x", "tags": 3}', 422, "'tags' must hold text or a list"),
    ("POST", "/api/items", '{"id": "x", "price": Infinity}', 422, "finite number"),
    ("POST", "/api/items", '{"id": "x", "note": "\\ud800"}', 422, "Unicode"),
    ("PATCH", "/api/items/1", '{"id": "2"}', 422, "cannot be changed"),
    ("GET", "/api/nothing", "", 404, "/openapi.json"),
    ("POST", "/healthz", "", 405, "no POST /healthz"),
    ("GET", "/static/..%2Fapp.py", "", 404, "no GET"),
]


def test_bad_requests(http, store, tmp_path, subtests):
    store.export(tmp_path / "before.jsonl")
    for method, address, body, status, cause in BAD:
        with subtests.test(f"{method} {address[:60]} {body[:40]}"):
            response = http.request(method, address, content=body, headers=JSON)
            assert (response.status_code, cause in response.json()["detail"]) == (status, True), response.text
    store.export(tmp_path / "after.jsonl")
    before, after = ((tmp_path / f"{name}.jsonl").read_text().splitlines()[1:] for name in ("before", "after"))
    assert before == after


def test_a_rule_s_fault_has_a_position(http):
    problem = http.post(f"{SEA}/rules", json={"clause": "likes(B) :-\n  tag(B, )."}).json()
    assert (problem["line"], problem["column"]) == (2, 10)


@pytest.mark.parametrize(("chunks", "status"), [(2, 200), (101, 413)])
def test_a_body_of_unstated_length_is_counted(http, chunks, status):
    body = iter([b'{"rating": 5}', *[b" " * 10_000] * chunks])
    assert http.put(f"{SEA}/ratings/1", content=body, headers=JSON).status_code == status


def test_a_form_is_not_taken_for_json(http):
    response = http.put(f"{SEA}/ratings/1", data={"rating": 5})
    assert response.status_code == 415
    assert "Content-Type: application/json" in response.json()["detail"]


def test_a_fault_of_our_own_shows_no_traceback(http, monkeypatch):
    monkeypatch.setattr(StoredProfile, "explain", lambda *_: 1 / 0)
    response = http.get(f"{SEA}/explanations/1")
    assert response.status_code == 500
    assert "division" not in response.text and "log" in response.json()["detail"]
