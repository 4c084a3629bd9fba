"""NeuralForecast's NHITS and LSTM, point forecasts.

168 hours of input, 1,000 steps, the standard scaler; weather, holiday, hour, weekend and season as future
inputs; NHITS draws 256 windows a batch. The rest is the library's defaults. `cross_validation` fits once on
the rows before the test and forecasts all days in one batch; each window is scaled on its input hours only.
"""

import logging

import numpy as np
import pandas as pd
import protocol
from neuralforecast import NeuralForecast
from neuralforecast.models import LSTM, NHITS

MODELS = {"nhits": (NHITS, {"windows_batch_size": 256}), "lstm": (LSTM, {})}
STEPS = 1000


def forecast(task: protocol.Task) -> pd.DataFrame:
    times = task.data.index
    data = task.data.assign(weekend=(times.dayofweek >= 5).astype(float))
    for name, turn in {"hour": times.hour / protocol.DAY, "season": times.dayofyear / 365.25}.items():
        data[f"{name}_sin"], data[f"{name}_cos"] = np.sin(2 * np.pi * turn), np.cos(2 * np.pi * turn)
    network, settings = MODELS[task.model]
    model = network(
        h=protocol.DAY,
        input_size=168,
        max_steps=STEPS,
        scaler_type="standard",
        futr_exog_list=list(data.columns.drop("load")),
        alias="forecast",
        accelerator="cpu",
        logger=False,
        enable_checkpointing=False,
        enable_model_summary=False,
        enable_progress_bar=False,
        **settings,
    )
    rows = NeuralForecast([model], freq="h").cross_validation(
        protocol.nixtla_frame(data), n_windows=len(task.origins), step_size=protocol.DAY, refit=False
    )
    return rows.set_index("ds")[["forecast"]]


if __name__ == "__main__":
    logging.disable(logging.INFO)
    protocol.run(protocol.read_task(__doc__, MODELS), forecast)
