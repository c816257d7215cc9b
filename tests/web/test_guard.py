"""Who is served. Other names and addresses appear only in headers: every connection is to our own loopback server."""

import re
import socket

import httpx
import pytest

from relprof.errors import InputError
from relprof.web import Server

RATING = "/api/users/ann/ratings/1"
TOKEN = "correct-horse"


@pytest.mark.parametrize(
    "headers",
    [
        {"Host": "rebound.example"},
        {"Host": "rebound.example", "Origin": "http://rebound.example"},
        {"Host": "127.0.0.1.rebound.example"},
        {"Host": "localhost:80@rebound.example"},
        {"Origin": "https://other.example"},
        {"Origin": "http://127.0.0.1:1"},
        {"Origin": "null"},
        {"Sec-Fetch-Site": "cross-site", "Sec-Fetch-Dest": "document"},
        {"Sec-Fetch-Site": "same-site"},
        {"X-Forwarded-For": "192.0.2.1"},  # as a proxy on this machine would say
    ],
    ids=str,
)
def test_other_sites_can_neither_read_nor_change(http, store, headers):
    for response in (http.get("/api/users", headers=headers), http.put(RATING, json={"rating": 5}, headers=headers)):
        assert response.status_code == 403
        assert "access-control-allow-origin" not in response.headers
    assert not store.profile("ann").ratings


@pytest.mark.parametrize("host", ["localhost:8000", "LOCALHOST", "127.0.0.1:8000", "[::1]:8000"])
def test_the_page_s_own_origin_is_served(http, host):
    headers = {"Host": host, "Origin": f"http://{host}", "Sec-Fetch-Site": "same-origin"}
    assert http.get("/api/users", headers=headers).status_code == 200


def test_another_site_may_link_to_the_page_but_not_frame_it(http):
    page = http.get("/", headers={"Sec-Fetch-Site": "cross-site", "Sec-Fetch-Dest": "document"})
    assert page.status_code == 200
    assert "frame-ancestors 'none'" in page.headers["Content-Security-Policy"]
    assert http.get("/", headers={"Sec-Fetch-Site": "cross-site", "Sec-Fetch-Dest": "iframe"}).status_code == 403


def test_with_a_token_every_route_but_the_health_check_needs_it(store):
    with Server(store, token=TOKEN) as server, httpx.Client(base_url=server.url, trust_env=False) as http:
        bearer = {"Authorization": f"Bearer {TOKEN}"}
        document = http.get("/openapi.json", headers=bearer).json()
        assert document["security"] == [{"token": []}]
        routes = [(method, path) for path, methods in document["paths"].items() for method in methods]
        for method, path in [*routes, ("get", "/"), ("get", "/static/app.js"), ("get", "/openapi.json")]:
            status = http.request(method, re.sub(r"\{\w+\}", "1", path)).status_code
            assert status == (200 if path == "/healthz" else 401), path
        for wrong in (b"Bearer correct", b"Bearer ", b"Basic !", b"Basic \xe9", b"Bearer \xe9", TOKEN.encode()):
            assert http.get("/api/users", headers={"Authorization": wrong.strip()}).status_code == 401
        assert http.get("/", auth=("anyone", TOKEN)).status_code == 200
        assert http.get("/api/users", headers=bearer | {"Host": "shop.example"}).status_code == 200
        assert http.get("/api/users", headers=bearer | {"Origin": "http://other.example"}).status_code == 403


@pytest.mark.parametrize("host", ["0.0.0.0", "::", "", "192.0.2.1", "shop.example"])
def test_it_will_not_listen_beyond_loopback_without_a_token(store, monkeypatch, host):
    monkeypatch.setattr(socket, "create_server", lambda *_, **__: pytest.fail("It tried to listen."))
    with pytest.raises(InputError, match="access token"):
        Server(store, host)
    with pytest.raises(InputError, match="access token"):
        Server(store, host, token="")


def test_a_port_in_use_is_named(server, store):
    port = httpx.URL(server.url).port
    with pytest.raises(InputError, match=f"Port {port} is in use"):
        Server(store, port=port)
