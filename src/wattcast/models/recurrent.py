"""The recurrent family: any stack of layers, run across the slots of the day forecast or along a lookback.

Across the day, a network takes one sample a day, not one a slot, which is where its speed comes from.
"""

from dataclasses import dataclass, field, replace

from wattcast.data.history import Bools, Floats
from wattcast.data.origins import Origins
from wattcast.errors import InputError
from wattcast.models.blocks import block_length
from wattcast.models.compute import Compute
from wattcast.models.contract import Forecast, Static
from wattcast.models.day_encoder import DayEncoder
from wattcast.models.folds import Folds, affordable
from wattcast.models.networks.settings import Network, Training
from wattcast.models.networks.tuning import Tuning
from wattcast.models.panel import Panel
from wattcast.models.scales import Scales
from wattcast.models.window_encoder import WindowEncoder
from wattcast.models.window_networks import WindowNetworks, default_network, window_network

_CELLS_A_BATCH = 768
_LOOKBACK = 14


@dataclass(frozen=True)
class Recurrent:
    """With `lags`, it looks at recent load; without, at the calendar and weather alone.

    Rows of a day or longer have no slots to run across. They get a lookback, unless the model is `by_day` always.
    `effort` multiplies the training steps of a network that runs across the day.
    """

    name: str
    layers: str
    lags: bool = True
    by_day: bool = False
    needs: int = 60
    effort: float = 1
    tuning: Tuning = field(default_factory=Tuning)

    def fit(self, origins: Origins, compute: Compute) -> "FittedRecurrent":
        panel = Panel(affordable(origins), Scales.learn(origins))
        encoder, network = self._design(panel)
        windows = encoder.windows(panel)

        def train(cells: Bools, seed: int) -> WindowNetworks:
            return WindowNetworks.fit(network, windows, encoder.targets(panel, cells), seed, compute.device)

        folds = Folds.train(panel.origins, panel.trainable, compute, train)
        values, unseen = folds.hindcast(
            panel.origins, lambda part: encoder.to_unit(panel, part.predict(windows)), compute
        )
        record = replace(Forecast.of(panel.origins, values), unseen=unseen)
        return FittedRecurrent(record, panel.scales, encoder, folds, compute)

    def _design(self, panel: Panel) -> tuple[DayEncoder | WindowEncoder, Network]:
        origins, preset = panel.origins, self.tuning.preset
        samples = int(panel.trainable.any(axis=1).sum())
        lookback = self.tuning.lookback or (preset.lookback if preset else None)
        if lookback is None and (self.by_day or origins.step.sub_daily):
            across, days = DayEncoder.learn(panel, self.lags), samples / origins.per_cycle
            steps, batch = int(200 + 0.8 * days), min(_CELLS_A_BATCH // block_length(origins), 64)
            # Less history needs more restraint.
            training = Training(steps=steps, batch=batch, rate=0.015, decay=90 / days)
            network = default_network(self.layers, 48, training, self.effort)
            return across, self.tuning.applied(network, has_inputs=True)
        if lookback and 2 * lookback > origins.known[-1]:
            raise InputError(
                f"A lookback of {lookback:,} needs {2 * lookback:,} rows before the first forecast, and there are "
                f"{origins.known[-1]:,}. Give a shorter --lookback."
            )
        along = WindowEncoder.learn(origins, "ahead", lookback or _LOOKBACK, min_max=preset is not None)
        network = window_network(self.layers, samples)
        return along, self.tuning.applied(network, has_inputs=bool(along.past))


@dataclass(frozen=True)
class FittedRecurrent(Static):
    scales: Scales
    encoder: DayEncoder | WindowEncoder
    folds: Folds[WindowNetworks]
    compute: Compute

    def forecast(self, origins: Origins) -> Floats:
        panel = Panel(origins, self.scales)
        windows = self.encoder.windows(panel)
        return self.encoder.to_unit(panel, self.folds.mean(lambda part: part.predict(windows), self.compute))
