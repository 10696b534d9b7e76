"""Checks each request's host, token and size before anything else sees it."""

import ipaddress
import secrets
from collections.abc import Collection
from dataclasses import dataclass
from urllib.parse import urlencode

from starlette.requests import Request
from starlette.responses import JSONResponse, RedirectResponse, Response
from starlette.types import ASGIApp, Message, Receive, Scope, Send

MAX_BODY_BYTES = 2_000_000
MAX_REQUESTS_AT_ONCE = 500

_COOKIE = "lexstore_token"
_HEADERS = [
    (
        b"content-security-policy",
        b"default-src 'self'; frame-ancestors 'none'; form-action 'self'; base-uri 'none'",
    ),
    (b"x-content-type-options", b"nosniff"),
    (b"referrer-policy", b"no-referrer"),
]


@dataclass
class Guard:
    app: ASGIApp
    hosts: Collection[str]
    token: str | None
    running: int = 0

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        async def send_with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                message["headers"] = [*message["headers"], *_HEADERS]
            await send(message)

        answer = self._refusal(Request(scope)) if scope["type"] == "http" else None
        self.running += 1
        try:
            await (answer or self.app)(scope, receive, send_with_headers)
        finally:
            self.running -= 1

    def _refusal(self, request: Request) -> Response | None:
        headers = request.headers
        if not self._is_ours(headers.get("host", "")):
            return _error(
                400, "This Host is not allowed. Start the server with --allow-host and its name."
            )
        if self.token:
            if self._is_token(request.query_params.get("token")):
                rest = [each for each in request.query_params.multi_items() if each[0] != "token"]
                response = RedirectResponse(
                    f"/{request.url.path.lstrip('/' + chr(92))}?{urlencode(rest)}", 303
                )
                response.set_cookie(_COOKIE, self.token, httponly=True, samesite="lax")
                return response
            bearer = headers.get("authorization", "").removeprefix("Bearer ")
            if not (self._is_token(bearer) or self._is_token(request.cookies.get(_COOKIE))):
                return _error(
                    401, "Add ?token=TOKEN to the address, or send Authorization: Bearer TOKEN."
                )
        if "transfer-encoding" in headers:
            return _error(411, "Send the body with a Content-Length.")
        if int(headers.get("content-length", 0)) > MAX_BODY_BYTES:
            return _error(413, f"A request may hold {MAX_BODY_BYTES:,} bytes.")
        if self.running >= MAX_REQUESTS_AT_ONCE:
            return _error(
                429, f"The server is busy with {MAX_REQUESTS_AT_ONCE} requests. Try again soon."
            )
        return None

    def _is_ours(self, host: str) -> bool:
        """Another site can point a name of its own at this server, but not an address."""
        name = (
            host.partition("]")[0][1:] if host.startswith("[") else host.partition(":")[0]
        ).lower()
        if name in self.hosts:
            return True
        try:
            return ipaddress.ip_address(name).is_loopback or bool(self.token)
        except ValueError:
            return False

    def _is_token(self, given: str | None) -> bool:
        return secrets.compare_digest(
            (given or "").encode(errors="replace"), (self.token or "").encode()
        )


def _error(status: int, message: str) -> Response:
    return JSONResponse({"error": message}, status)
