"""Who may use the server."""

import hmac
import ipaddress
import re
import socket
from collections.abc import Mapping
from dataclasses import dataclass, field

from wattcast.errors import InputError

COOKIE = "wattcast"

_TOKEN = re.compile(r"[!-~]{16,}")
_HOST = re.compile(r"(?:\[(?P<address>[0-9a-f:.]+)\]|(?P<name>[a-z0-9_.-]+))(?::\d+)?")
_MAKE_ONE = 'python -c "import secrets; print(secrets.token_urlsafe())"'


@dataclass(frozen=True)
class Access:
    token: str | None = field(repr=False)
    names: frozenset[str]

    @classmethod
    def checked(cls, host: str, token: str | None, allow_host: str | list[str] | None) -> "Access":
        given = allow_host.split(",") if isinstance(allow_host, str) else allow_host or []
        names = [name.strip().lower() for name in given]
        if bad := [name for name in names if not (match := _HOST.fullmatch(name)) or match["name"] != name]:
            raise InputError(f"--allow-host {bad[0]!r} is not a host's name. Give one such as forecasts.example.com.")
        if token is None:
            if names or not (host == "localhost" or ((address := _address(host)) and address.is_loopback)):
                raise InputError(
                    f"{'--allow-host' if names else f'--host {host}'} would let other machines in, so it needs a "
                    f"token. Set WATTCAST_TOKEN to a secret, such as what this prints: {_MAKE_ONE}"
                )
            return cls(None, frozenset(["localhost"]))
        if not _TOKEN.fullmatch(token):
            raise InputError(
                f"The token must be 16 or more ASCII characters without spaces, such as what this prints: {_MAKE_ONE}"
            )
        return cls(token, frozenset(["localhost", host.lower(), socket.gethostname().lower(), *names]))

    def knows(self, host: str) -> bool:
        """Any other name may be a stranger's that has been pointed at this machine. An address cannot be."""
        if not (match := _HOST.fullmatch(host.lower())):
            return False
        name = match["address"] or match["name"]
        address = _address(name)
        return name in self.names if address is None else address.is_loopback or self.token is not None

    def is_token(self, text: str) -> bool:
        return self.token is not None and _same(text, self.token)

    @property
    def session(self) -> str:
        """What a browser keeps in place of the token."""
        return hmac.new((self.token or "").encode(), b"session", "sha256").hexdigest()

    def admits(self, authorization: str, cookies: Mapping[str, str]) -> bool:
        scheme, _, token = authorization.partition(" ")
        presented = scheme.lower() == "bearer" and self.is_token(token)
        return self.token is None or presented or _same(cookies.get(COOKIE, ""), self.session)


def _same(given: str, secret: str) -> bool:
    return hmac.compare_digest(given.encode(errors="replace"), secret.encode())


def _address(text: str) -> ipaddress.IPv4Address | ipaddress.IPv6Address | None:
    try:
        return ipaddress.ip_address(text)
    except ValueError:
        return None
