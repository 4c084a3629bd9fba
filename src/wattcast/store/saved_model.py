"""What a model file holds."""

from dataclasses import dataclass
from typing import Any

from wattcast.data.history import History, Input, Runs
from wattcast.data.origins import Schedule
from wattcast.data.step import Step
from wattcast.models.adaptive import FittedAdaptive
from wattcast.models.arima import Arima, Order
from wattcast.models.calibrated import Distribution, FittedCalibrated
from wattcast.models.chronos import FittedChronos
from wattcast.models.contract import Forecast, LeftOut
from wattcast.models.corrected import FittedCorrected
from wattcast.models.day_encoder import DayEncoder
from wattcast.models.ensemble import FittedEnsemble
from wattcast.models.folds import Folds
from wattcast.models.lean import FittedLean
from wattcast.models.naive import FittedNaive
from wattcast.models.networks.settings import Layer, Network, Training
from wattcast.models.networks.trained import Curves, TrainedNetwork
from wattcast.models.recurrent import FittedRecurrent
from wattcast.models.recursive import Moments
from wattcast.models.regressions import Regressions
from wattcast.models.resource import Resource
from wattcast.models.ridge import Ridge
from wattcast.models.sarima import FittedSarima
from wattcast.models.scales import Mixture, Scales, Transform
from wattcast.models.similar_days import FittedSimilarDays
from wattcast.models.thinned import FittedThinned
from wattcast.models.trees import FittedTrees, Grove
from wattcast.models.vanilla import FittedVanilla
from wattcast.models.weather_error import WeatherError
from wattcast.models.window_encoder import WindowEncoder
from wattcast.models.window_networks import OverRidge, WindowNetworks


@dataclass(frozen=True, repr=False)
class SavedSeries:
    """The history is kept too, so that a day's new rows are enough to forecast from."""

    history: History
    schedule: Schedule
    fitted: FittedCalibrated


@dataclass(frozen=True)
class SavedModel:
    """`options` are those that it was trained with: the gate and delay, the network's, and those for reading."""

    model: str
    options: dict[str, Any]
    series: tuple[SavedSeries, ...]


# These classes' names and fields are the format, and so are the inputs that they compute from a history.
# A change to any of them needs a new FORMAT, and a migration that keeps the older files' tests passing.
CLASSES = (
    *(SavedModel, SavedSeries, History, Input, Runs, Step, Schedule, Forecast, Distribution, LeftOut),
    *(FittedCalibrated, WeatherError, FittedThinned, FittedEnsemble, FittedCorrected, Scales, Mixture, Transform),
    *(FittedAdaptive, Regressions, Moments, FittedTrees, Grove, Folds, FittedNaive, FittedVanilla, FittedLean),
    *(FittedSarima, Arima, Order, FittedRecurrent, DayEncoder, WindowEncoder, WindowNetworks, OverRidge, Ridge),
    *(TrainedNetwork, Network, Layer, Training, Curves, FittedChronos, Resource, FittedSimilarDays),
)
