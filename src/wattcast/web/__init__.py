"""The web app and its JSON API. Only `work`, which runs in processes of its own, loads the numerical libraries."""

from wattcast.web.server import serve

__all__ = ["serve"]
