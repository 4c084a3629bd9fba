"""What every request must pass, and the headers on every answer."""

from dataclasses import dataclass

from starlette.datastructures import MutableHeaders
from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import JSONResponse, RedirectResponse, Response
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from wattcast.web.access import Access
from wattcast.web.records import Limits, size_in_words

_HEADERS = {
    # Plotly writes style elements.
    "Content-Security-Policy": "default-src 'self'; style-src 'self' 'unsafe-inline'; img-src 'self' data:; "
    "object-src 'none'; base-uri 'none'; form-action 'self'; frame-ancestors 'none'",
    "Cross-Origin-Resource-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
    "Referrer-Policy": "same-origin",
    "Cache-Control": "private, no-cache",
}
_SMALL_BODY = 64_000


@dataclass(frozen=True)
class Guard:
    app: ASGIApp
    access: Access
    limits: Limits

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            return await self.app(scope, receive, send)

        async def send_with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                headers = MutableHeaders(scope=message)
                for name, value in _HEADERS.items():
                    headers.setdefault(name, value)
            await send(message)

        request = Request(scope)
        answer = self._refusal(request) or self.app
        return await answer(scope, self._limited(request, receive), send_with_headers)

    def _refusal(self, request: Request) -> Response | None:
        headers, path = request.headers, request.scope["path"]
        host = headers.get("host", "")
        if not self.access.knows(host):
            return refusal(421, "The server does not answer to this name. Start it with a token and --allow-host NAME.")
        foreign = headers.get("origin", f"http://{host}") not in (f"http://{host}", f"https://{host}")
        followed_link = request.method == "GET" and headers.get("sec-fetch-dest") == "document"
        if foreign or (headers.get("sec-fetch-site") in ("cross-site", "same-site") and not followed_link):
            return refusal(403, "Requests from other sites are refused.")
        public = path in ("/login", "/static/page.css", "/static/app.css", "/static/icon.svg")
        if public or self.access.admits(headers.get("authorization", ""), request.cookies):
            return None
        if not path.startswith(("/api", "/openapi")):
            return RedirectResponse("/login", 303)
        advice = "The token is needed. Send the header 'Authorization: Bearer TOKEN', or reload the page to log in."
        return refusal(401, advice, {"WWW-Authenticate": "Bearer"})

    def _limited(self, request: Request, receive: Receive) -> Receive:
        """Counts the body as it arrives, since its stated length may be absent."""
        uploading, received = request.scope["path"] == "/api/files", 0
        most = _SMALL_BODY + self.limits.upload * uploading  # an upload comes wrapped in a form
        stated = int(request.headers.get("content-length", 0))
        error = too_large(self.limits) if uploading else HTTPException(413, "The request is too large.")

        async def counting() -> Message:
            nonlocal received
            if stated > most:
                raise error
            message = await receive()
            received += len(message.get("body", b""))
            if received > most:
                raise error
            return message

        return counting


def too_large(limits: Limits) -> HTTPException:
    return HTTPException(413, f"The file is over the limit of {size_in_words(limits.upload)}. Zip it, or split it.")


def refusal(status: int, message: str, headers: dict[str, str] | None = None) -> Response:
    return JSONResponse({"error": message}, status, headers)
