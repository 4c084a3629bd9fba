"""Starting the server."""

import logging
import os
import socket
from contextlib import closing
from pathlib import Path

from wattcast.errors import InputError
from wattcast.report.saving import PathName

_MOST_WORKERS = 64

_log = logging.getLogger(__name__)


def serve(
    *,
    port: int = 8000,
    folder: PathName | None = None,
    host: str = "127.0.0.1",
    token: str | None = None,
    allow_host: str | list[str] | None = None,
    workers: int = 2,
    max_upload: int = 200,
    max_storage: int = 5000,
    max_queue: int = 20,
) -> None:
    """Serve the web app and its JSON API until interrupted. `max_upload` and `max_storage` are in megabytes."""
    import uvicorn

    from wattcast.web.access import Access
    from wattcast.web.app import create_app
    from wattcast.web.records import MEGABYTE, Limits
    from wattcast.web.store import Store

    for flag, value in {"--max-upload": max_upload, "--max-storage": max_storage, "--max-queue": max_queue}.items():
        if value < 1:
            raise InputError(f"{flag} {value} leaves no room. Give 1 or more.")
    if not 1 <= workers <= _MOST_WORKERS:
        raise InputError(f"--workers {workers} is out of range. Give a number from 1 to {_MOST_WORKERS}.")
    access = Access.checked(host, os.environ.get("WATTCAST_TOKEN") if token is None else token, allow_host)
    limits = Limits(upload=max_upload * MEGABYTE, storage=max_storage * MEGABYTE, queue=max_queue, workers=workers)

    with _listener(host, port) as listener, closing(Store(_home(folder), limits)) as store:
        _log.info("Files and runs are kept in %s", store.folder)
        _log.info("Open %s in a browser. Ctrl+C stops the server.", _address(host, listener))
        app = create_app(store, access)
        config = uvicorn.Config(app, log_level="warning", server_header=False, ws="none", timeout_graceful_shutdown=3)
        uvicorn.Server(config).run([listener])


def _home(folder: PathName | None) -> Path:
    default = Path(os.environ.get("XDG_DATA_HOME") or Path.home() / ".local" / "share") / "wattcast"
    return Path(default if folder is None else folder).expanduser().absolute()


def _listener(host: str, port: int) -> socket.socket:
    try:
        listener = socket.create_server((host, port), family=socket.AF_INET6 if ":" in host else socket.AF_INET)
    except (OSError, OverflowError) as error:
        cause = str(getattr(error, "strerror", error)).partition(" (")[0].rstrip(".")
        raise InputError(f"Port {port} of {host} cannot be used: {cause}. Give another --port or --host.") from None
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)  # or each answer's body waits 40 ms
    return listener


def _address(host: str, listener: socket.socket) -> str:
    name = socket.gethostname() if host in ("0.0.0.0", "::") else f"[{host}]" if ":" in host else host
    return f"http://{name}:{listener.getsockname()[1]}"
