"""Which model each series of a fleet gets."""

from collections.abc import Callable
from dataclasses import dataclass, replace

from wattcast.data.history import History
from wattcast.models.calibrated import Calibrated
from wattcast.models.registry import model_named
from wattcast.store.saved_model import SavedModel

LARGE = 100

_NOTE = (
    f"From {LARGE} series on, fast runs as the model lean, which is several times quicker and a little less accurate."
)


@dataclass(frozen=True)
class Recipe:
    """For a fleet of this `size`. No series learns from another, so none can be told another's future."""

    size: int

    def name(self, asked: str, history: History) -> str:
        return "lean" if asked == "fast" and self.size >= LARGE and history.kind in ("load", "net-load") else asked

    def model(self, asked: str, model: Calibrated, history: History) -> Calibrated:
        name = self.name(asked, history)
        return model if name == asked else model_named(name, model.weather_errors)

    def notes(self, asked: str, history: History) -> list[str]:
        return [_NOTE] * (self.name(asked, history) != asked)


def shares_of(saved: SavedModel | None) -> Callable[[History], SavedModel | None]:
    """So that a worker is sent one series' model, and not the whole fleet's."""
    if saved is None:
        return lambda history: None
    by_name = {each.history.series: replace(saved, series=(each,)) for each in saved.series}
    return lambda history: by_name.get(history.series, saved)
