"""The BiLSTM across the forecast day. One sample a day, not one a slot, is where its speed comes from."""

from dataclasses import dataclass, replace
from typing import TYPE_CHECKING

import numpy as np

from wattcast.data.history import Bools, Floats
from wattcast.data.origins import Origins
from wattcast.models.compute import Compute
from wattcast.models.contract import Forecast, Static
from wattcast.models.day_encoder import Encoder
from wattcast.models.folds import Folds, affordable
from wattcast.models.networks.settings import Network, Training, layers
from wattcast.models.networks.windows import Windows
from wattcast.models.panel import Panel
from wattcast.models.scales import Scales

if TYPE_CHECKING:
    from wattcast.models.networks.fitting import TrainedNetwork

_CELLS_A_BATCH = 768


@dataclass(frozen=True)
class BiLSTM:
    """With `lags`, it looks at recent load; without, at the calendar and weather alone."""

    lags: bool = True
    width: int = 32
    most_steps: int = 1200
    rate: float = 0.015
    needs = 180

    @property
    def name(self) -> str:
        return "BiLSTM on recent load" if self.lags else "BiLSTM on calendar and weather"

    def fit(self, origins: Origins, compute: Compute) -> "FittedBiLSTM":
        panel = Panel(affordable(origins), Scales.learn(origins))
        encoder = Encoder.learn(panel, self.lags)
        inputs, baseline = Windows.whole(encoder(panel)), encoder.baseline(panel)
        targets = encoder.to_days(panel.outcomes - baseline)
        days = int(panel.trainable.any(axis=1).sum()) / origins.per_cycle
        settings = Training(
            steps=int(min(self.most_steps, 200 + 0.8 * days)),
            batch=min(_CELLS_A_BATCH // encoder.length, 64),
            rate=self.rate,
            # Less history needs more restraint.
            decay=90 / days,
            schedule="triangle",
            loss="absolute",
            beta2=0.99,
        )
        network = Network(layers(f"dense 48, bilstm {self.width}, dense 48"), settings, "silu", skip=True)

        def train(cells: Bools, seed: int) -> "TrainedNetwork":
            learned = encoder.to_days(cells) & ~encoder.padding(panel)
            return network.fit(inputs, np.where(learned, targets, np.nan), seed, compute.device)

        folds = Folds.train(panel.origins, panel.trainable, compute, train)
        values, unseen = folds.hindcast(
            panel.origins, lambda network: encoder.to_leads(network.predict(inputs), panel), compute
        )
        record = replace(Forecast.of(panel.origins, panel.to_unit(values + baseline)), unseen=unseen)
        return FittedBiLSTM(record, panel.scales, encoder, folds, compute)


@dataclass(frozen=True)
class FittedBiLSTM(Static):
    scales: Scales
    encoder: Encoder
    folds: "Folds[TrainedNetwork]"
    compute: Compute

    def forecast(self, origins: Origins) -> Floats:
        panel = Panel(origins, self.scales)
        inputs = Windows.whole(self.encoder(panel))
        values = self.encoder.to_leads(self.folds.mean(lambda network: network.predict(inputs), self.compute), panel)
        return panel.to_unit(values + self.encoder.baseline(panel))
