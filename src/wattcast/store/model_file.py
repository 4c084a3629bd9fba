"""The model file: one safetensors file, whose metadata holds the JSON that says what its arrays are."""

import hashlib
import json
from collections.abc import Iterator
from contextlib import contextmanager
from importlib.metadata import version
from pathlib import Path

from safetensors import SafetensorError, safe_open
from safetensors.numpy import save

from wattcast.errors import InputError
from wattcast.models.compute import Compute
from wattcast.report.saving import PathName
from wattcast.store.encoding import Arrays, decode, encode
from wattcast.store.named_weights import check_named
from wattcast.store.saved_model import CLASSES, SavedModel

# Format 2 adds classes and fields. A field that an older file lacks has a default under which it forecasts as it did.
FORMAT = 2

_MOST_BYTES = 8 * 2**30


def to_bytes(model: SavedModel) -> bytes:
    arrays: Arrays = {}
    tree = json.dumps(encode(model, arrays), separators=(",", ":"), allow_nan=False)
    about = {"format": FORMAT, "written_by": version("wattcast"), "sha256": checksum(tree, arrays)}
    return save(arrays, {"wattcast": json.dumps(about), "model": tree})


def load(path: PathName, *, chronos: str | None = None) -> SavedModel:
    """Open a model file once, to forecast from it many times: `wattcast.forecast(frame, from_=model)`.

    `chronos` allows the pretrained model of that name, if the file needs one.
    """
    # Catching up is many small steps, which threads would only slow down.
    path, compute = Path(path).expanduser(), Compute(jobs=1)
    try:
        if not path.is_file() or path.stat().st_size > _MOST_BYTES:
            raise InputError(f"--from {path} is not a file of at most 8 GiB. Give one that `wattcast train` wrote.")
        with safe_open(path, "numpy") as file:
            metadata = file.metadata()
            about = json.loads(metadata["wattcast"])
            if about["format"] > FORMAT:
                raise InputError(
                    f"{path} is a model file of format {about['format']}, and this wattcast reads up to {FORMAT}. "
                    "Upgrade wattcast, or train the model again."
                )
            arrays = {name: file.get_tensor(name) for name in file.keys()}  # noqa: SIM118
        if about["format"] >= 1 and about["sha256"] == checksum(metadata["model"], arrays):
            model = decode(json.loads(metadata["model"]), arrays, CLASSES, compute)
            if isinstance(model, SavedModel):
                check_named(path, metadata["model"], model.model, model.options, chronos and str(chronos))
                return model
    except InputError:
        raise
    except OSError as error:
        raise InputError(f"--from {path} cannot be read: {error.strerror or error}. Check its permissions.") from None
    except (SafetensorError, ValueError, TypeError, LookupError, AttributeError, ArithmeticError, RuntimeError):
        pass
    raise InputError(f"{path} is damaged, or is not a wattcast model file. Restore it, or run `wattcast train` again.")


@contextmanager
def blaming(model: SavedModel | None) -> Iterator[None]:
    """Around work with a saved model, if any. That its arrays do not fit each other shows only when they are used."""
    try:
        yield
    except Exception as error:
        if model is None or isinstance(error, InputError | MemoryError | OSError | ImportError):
            raise
        raise InputError(
            f"The saved model cannot forecast ({type(error).__name__}: {str(error)[:200]}). "
            "Its file may have been altered. Restore it, or run `wattcast train` again."
        ) from error


def checksum(tree: str, arrays: Arrays) -> str:
    digest = hashlib.sha256(tree.encode())
    for name, array in sorted(arrays.items()):
        digest.update(f"{name} {array.dtype.str} {array.shape}".encode())
        digest.update(array.reshape(-1).data)
    return digest.hexdigest()
