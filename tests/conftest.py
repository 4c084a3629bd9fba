from dataclasses import fields, is_dataclass, replace

import pytest
from hypothesis import settings

from wattcast.models.registry import MODELS

settings.register_profile("seeded", max_examples=30, derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")


def shortened(settings):
    """The same model, with every network inside it trained for a few steps only."""
    if isinstance(settings, tuple):
        return tuple(map(shortened, settings))
    if not is_dataclass(settings):
        return settings
    parts = {field.name: shortened(getattr(settings, field.name)) for field in fields(settings)}
    return replace(settings, **parts | ({"most_steps": 10} if "most_steps" in parts else {}))


@pytest.fixture
def quick_networks(monkeypatch):
    for name, model in MODELS.items():
        monkeypatch.setitem(MODELS, name, shortened(model))
