"""A pretrained Chronos network: finding its two files, building it from them alone, and running it."""

import json
import logging
import re
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import lru_cache
from importlib.util import find_spec
from pathlib import Path
from typing import Any

import numpy as np
from safetensors import SafetensorError

from wattcast.data.history import Floats
from wattcast.errors import InputError

DEFAULT = "amazon/chronos-2"

_FILES = ("config.json", "model.safetensors")
_CHRONOS_2, _BOLT = "Chronos2Model", "ChronosBoltModelForForecasting"
_HUB_ID = re.compile(r"\w[\w.-]*/\w[\w.-]*")
# Only sizes are taken from config.json. Its other keys could name code or further files to load.
_SIZES = re.compile(
    r"chronos_config|d_(ff|kv|model)|num_\w+|relative_attention_\w+|\w+_token_id"
    r"|feed_forward_proj|layer_norm_epsilon|rope_theta|vocab_size"
)
_loading = threading.Lock()


@dataclass(frozen=True)
class Pretrained:
    """`reach` is the most steps that one pass forecasts. Chronos-Bolt takes no covariates."""

    network: Any
    reach: int
    takes_covariates: bool

    def median(self, past: Floats, coming: Floats) -> Floats:
        """The first of these `[column, step]` carried on through `coming`, which is NaN where it is not known."""
        coming = coming.copy()
        for first in range(0, coming.shape[1], self.reach):
            known, wanted = np.hstack([past, coming[:, :first]]), coming[:, first : first + self.reach]
            wanted[0] = self._one_pass(known, wanted)[: wanted.shape[1]]
        return coming[0]

    def _one_pass(self, past: Floats, coming: Floats) -> Floats:
        """Not through the package's pipeline, whose data loader draws from the caller's random numbers."""
        import torch

        config = self.network.chronos_config
        context, future = (
            torch.tensor(each, dtype=torch.float32, device=self.network.device) for each in (past, coming)
        )
        extra = {}
        if self.takes_covariates:
            extra = {
                "group_ids": context.new_zeros(len(context), dtype=torch.long),
                "future_covariates": future,
                "num_output_patches": -(-coming.shape[1] // config.output_patch_size),
            }
        with torch.no_grad():
            return self.network(context, **extra).quantile_preds[0, config.quantiles.index(0.5)].cpu().numpy()


def check_installed() -> None:
    if find_spec("chronos") is None:
        raise InputError('Chronos needs an optional package. In wattcast\'s clone, run: pip install ".[chronos]"')


def is_downloaded(name: str) -> bool:
    from huggingface_hub import try_to_load_from_cache

    return all(isinstance(try_to_load_from_cache(name, file), str) for file in _FILES)


def _files_of(source: str) -> list[Path]:
    """From a folder, or else from Hugging Face; what has been downloaded once is not asked for again."""
    check_installed()
    if (folder := Path(source).expanduser()).is_dir():
        if missing := [file for file in _FILES if not (folder / file).is_file()]:
            raise InputError(
                f"--chronos {source} has no {missing[0]}. Give a folder with {' and '.join(_FILES)}: "
                "weights in other formats can run code, and are never read."
            )
        return [folder / file for file in _FILES]
    if not _HUB_ID.fullmatch(source):
        raise InputError(f"--chronos {source} is neither a folder nor the name of a model, such as {DEFAULT}.")
    from huggingface_hub import hf_hub_download

    try:
        if not (offline := is_downloaded(source)):
            logging.getLogger(__name__).info("Downloading %s from Hugging Face", source)
        return [Path(hf_hub_download(source, file, local_files_only=offline)) for file in _FILES]
    except Exception as error:  # its errors have no common class
        raise InputError(
            f"{source} is no folder, and cannot be fetched from Hugging Face ({type(error).__name__}). "
            f"Check the name and the connection, or give --chronos a folder with its {' and '.join(_FILES)}."
        ) from None


def _config_of(source: str) -> dict[str, Any]:
    described = _files_of(source)[0]
    with _refusing(source):
        config: dict[str, Any] = json.loads(described.read_bytes())
        if config["architectures"] not in ([_CHRONOS_2], [_BOLT]):
            raise ValueError(config["architectures"])
    return config


@contextmanager
def _refusing(source: str) -> Iterator[None]:
    try:
        yield
    except (OSError, ValueError, TypeError, LookupError, AssertionError, RuntimeError, SafetensorError):
        raise InputError(
            f"--chronos {source} is damaged, or is not a Chronos-2 or Chronos-Bolt model. Give one such as {DEFAULT}."
        ) from None


def takes_covariates(source: str) -> bool:
    return _config_of(source)["architectures"] == [_CHRONOS_2]


def pretrained(source: str, device: str) -> Pretrained:
    with _loading:
        return _loaded(source, device)


@lru_cache(maxsize=1)
def _loaded(source: str, device: str) -> Pretrained:
    given, weights, is_second = _config_of(source), _files_of(source)[1], takes_covariates(source)
    import torch
    from chronos.chronos2 import Chronos2CoreConfig, Chronos2Model
    from chronos.chronos_bolt import ChronosBoltModelForForecasting
    from safetensors.torch import load_file
    from transformers import T5Config
    from transformers.initialization import no_init_weights

    from wattcast.models.networks.devices import build, choose_device

    classes: Any = (Chronos2Model, Chronos2CoreConfig) if is_second else (ChronosBoltModelForForecasting, T5Config)
    with _refusing(source):
        config = classes[1](**{key: value for key, value in given.items() if _SIZES.fullmatch(key)})
        # Skipping the random start affects all of PyTorch, so it happens inside the lock that `build` holds.
        network = build(no_init_weights()(lambda: classes[0](config)), 0)
        stored = load_file(weights)
        # Bolt's encoder and decoder share one table of tokens, which is stored once.
        tied = {name: stored["shared.weight"] for name in network.state_dict() if name.endswith("embed_tokens.weight")}
        network.load_state_dict(tied | stored, assign=True)
    network, sizes = network.to(choose_device(device), torch.float32).eval(), network.chronos_config
    reach = sizes.max_output_patches * sizes.output_patch_size if is_second else sizes.prediction_length
    return Pretrained(network, reach, is_second)
