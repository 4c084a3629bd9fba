"""What a study's networks and ridges learn from and are tested on."""

from dataclasses import dataclass, replace

import numpy as np

from wattcast.data.history import Floats
from wattcast.models.networks.windows import Windows
from wattcast.models.panel import Panel
from wattcast.models.ridge import Ridge
from wattcast.models.scales import Scales
from wattcast.models.window_encoder import InputSet, WindowEncoder
from wattcast.power.study.design import Design

_MOST_WATCHED = 500


@dataclass(frozen=True)
class Samples:
    """Windows of one row, until `looking_back`. The tables are the same for every lookback."""

    encoder: WindowEncoder
    training: Windows
    targets: Floats
    test: Windows
    outcomes: Floats

    @classmethod
    def of(cls, design: Design, inputs: InputSet, *, min_max: bool = False) -> "Samples":
        scales = Scales.learn(design.training)
        training, test = Panel(design.training, scales), Panel(design.test, scales)
        encoder = WindowEncoder.learn(design.training, inputs, 1, min_max=min_max)
        targets, outcomes = (
            encoder.to_scale(values) for values in (training.origins.outcomes, design.grid.readings[test.now])
        )
        return cls(encoder, encoder.windows(training), targets, encoder.windows(test), outcomes)

    def looking_back(self, lookback: int) -> "Samples":
        training, test = (replace(each, length=lookback - 1) for each in (self.training, self.test))
        whole = training.ends[:, None] >= lookback
        return replace(self, training=training, test=test, targets=np.where(whole, self.targets, np.nan))

    @property
    def watched(self) -> tuple[Windows, Floats]:
        """Enough of the test to draw a learning curve."""
        spread = np.flatnonzero(np.isfinite(self.outcomes))[:: 1 + len(self.test) // _MOST_WATCHED]
        return self.test[spread], self.outcomes[spread]

    def ridge(self) -> Ridge:
        return Ridge.fit(self.training, self.targets[:, 0])

    def by_ridge(self, ridge: Ridge) -> Floats:
        return self.encoder.from_scale(ridge.predict(self.test))
