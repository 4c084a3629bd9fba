"""A model file says which pretrained network it needs, but only its user can have one fetched or opened."""

import json
from pathlib import Path
from typing import Any

from wattcast.errors import InputError
from wattcast.models.chronos import FittedChronos
from wattcast.models.networks import pretrained
from wattcast.models.registry import PRETRAINED


def check_named(path: Path, tree: str, model: str, options: dict[str, Any], allowed: str | None) -> None:
    """`tree` is the file's JSON. `model` and `options` count too, since they may be trained afresh."""
    needed = [options.get("chronos", pretrained.DEFAULT)] * (str(model).strip().lower() in PRETRAINED)

    def noted(node: dict[str, Any]) -> dict[str, Any]:
        if isinstance(fitted := node.get(FittedChronos.__name__), dict):
            needed.append(fitted["source"])
        return node

    json.loads(tree, object_hook=noted)
    for source in (each for each in needed if each != allowed):
        pretrained.check_installed()
        # Having wattcast's own default at hand means that the user has asked for it before.
        if source != pretrained.DEFAULT or Path(source).exists() or not pretrained.is_downloaded(source):
            raise InputError(
                f"{path} needs the pretrained model {str(source)[:200]!r}. If you trust that, name it with --chronos."
            )
