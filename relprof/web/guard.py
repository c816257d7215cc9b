"""Who may ask: the checks that every request passes before it is routed."""

import re
from base64 import b64decode
from functools import partial
from hmac import compare_digest
from ipaddress import ip_address

from starlette.datastructures import Headers
from starlette.requests import ClientDisconnect, Request
from starlette.responses import Response
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from relprof.errors import InputError
from relprof.web import limits
from relprof.web.cancellation import replaying
from relprof.web.problems import problem

HEALTH = "/healthz"

_HOST = re.compile(r"(?:\[([0-9a-f:.]+)\]|([^:]+))(?::\d+)?")
_JSON = re.compile(r"application/(?:[\w.-]+\+)?json\s*(?:;|$)", re.IGNORECASE)
_POLICY = (
    b"default-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'; "
    b"require-trusted-types-for 'script'"  # the browser itself then refuses to read any text as HTML
)
_HEADERS = (
    (b"content-security-policy", _POLICY),
    (b"cross-origin-opener-policy", b"same-origin"),
    (b"cross-origin-resource-policy", b"same-origin"),
    (b"x-content-type-options", b"nosniff"),
    (b"cache-control", b"no-store"),
)


def is_loopback(host: str) -> bool:
    """Judged by spelling alone: any other name could be made to point anywhere."""
    try:
        return host.lower() == "localhost" or ip_address(host).is_loopback
    except ValueError:
        return False


def check_token(token: str | None) -> None:
    if token is not None and not re.fullmatch(r"[!-~]+", token):
        raise InputError("An access token is one or more ASCII letters, digits or signs, with no spaces.")


class Guard:
    """ASGI middleware. Without a token, only this machine is served. With one, only those who show it."""

    def __init__(self, app: ASGIApp, token: str | None) -> None:
        self.app, self.token = app, token

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            return await self.app(scope, receive, send)
        # Routes match the path as it was sent, so that an id may hold an escaped slash. `Name` decodes it.
        scope = {**scope, "path": scope["raw_path"].decode("latin-1")}
        headers = Headers(scope=scope)

        async def send_with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                message["headers"] = [*message["headers"], *_HEADERS]
            await send(message)

        body = _cross_site(scope, headers) or self._unauthorized(scope, headers) or await _body(scope, headers, receive)
        if isinstance(body, Response):
            return await body(scope, receive, send_with_headers)
        return await self.app(scope, replaying({"type": "http.request", "body": body}, receive), send_with_headers)

    def _unauthorized(self, scope: Scope, headers: Headers) -> Response | None:
        if self.token is None:
            # A site can point its own name at this machine, and would then count as the same origin.
            host = _HOST.fullmatch(headers.get("host", "").lower())
            caller, _ = scope.get("client") or ("localhost", 0)
            if not (host and is_loopback(host[1] or host[2])):
                return problem(403, "Without an access token, the Host must be localhost or a loopback address.")
            if not is_loopback(caller):
                return problem(403, "Without an access token, only this machine is served.")
        elif scope["path"] != HEALTH and not compare_digest(_shown_token(headers), self.token.encode()):
            advice = "Send the header 'Authorization: Bearer TOKEN'. In a browser, give it as the password."
            challenge = {"WWW-Authenticate": 'Basic realm="relprof", Bearer realm="relprof"'}
            return problem(401, f"The access token is missing or wrong. {advice}", challenge)
        return None


def _shown_token(headers: Headers) -> bytes:
    """Browsers keep a password for one origin, whereas a cookie would go to every port of the host."""
    scheme, _, value = headers.get("authorization", "").partition(" ")
    try:
        return b64decode(value).partition(b":")[2] if scheme.lower() == "basic" else value.strip().encode()
    except ValueError:
        return b""


def _cross_site(scope: Scope, headers: Headers) -> Response | None:
    origin, host = headers.get("origin"), headers.get("host", "").lower()
    if origin is not None and origin.lower() not in (f"http://{host}", f"https://{host}"):
        return problem(403, f"The Origin {origin[:200]!r} is another site, and may not use this server.")
    # Images, scripts and links come with no Origin. Only a link to the page itself is let through.
    is_link = scope["path"] == "/" and headers.get("sec-fetch-dest") == "document"
    if headers.get("sec-fetch-site") in ("cross-site", "same-site") and not is_link:
        return problem(403, "This request comes from another site, which may not use this server.")
    return None


async def _body(scope: Scope, headers: Headers, receive: Receive) -> bytes | Response:
    is_upload = scope["path"].endswith("/imports") and scope["method"] == "POST"
    limit = limits.UPLOAD_BYTES if is_upload or scope["path"].endswith("/api/background") else limits.BODY_BYTES
    too_large = partial(problem, 413, f"The {'file' if is_upload else 'body'} is over the limit of {limit:,} bytes.")
    size, kind = int(headers.get("content-length", 0)), headers.get("content-type", "")  # the server checked the number
    if size > limit:
        return too_large()
    if is_upload and kind.lower().startswith("multipart/"):
        return problem(415, "Send the file itself as the body, as `curl --data-binary @FILE` does, and not a form.")
    if (size or "transfer-encoding" in headers) and not (is_upload or _JSON.match(kind)):
        return problem(415, "A body must be JSON, sent with the header 'Content-Type: application/json'.")
    body = bytearray()
    try:
        async for chunk in Request(scope, receive).stream():
            body += chunk
            if len(body) > limit:
                return too_large()
    except ClientDisconnect:
        return problem(400, "The body was cut short.")
    return bytes(body)
