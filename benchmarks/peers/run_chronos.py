"""Chronos-2, zero-shot, with quantiles.

2,048 hours of context; the weather and a flag for days off (weekends and holidays) as past and future
covariates. The model reads no timestamps, so the flag is its only calendar. Origins are batched with
cross-learning off, or one origin could read a later one's context. Loading the weights is not timed.
"""

import os
from functools import partial

os.environ["HF_HUB_DISABLE_TELEMETRY"] = "1"

import pandas as pd
import protocol
import torch
from chronos import Chronos2Pipeline

CONTEXT = 2048
PERCENTS = range(10, 100, 10)


def load(model: str) -> Chronos2Pipeline:
    try:
        return Chronos2Pipeline.from_pretrained(f"amazon/{model}", device_map="cpu")
    except OSError as error:
        raise SystemExit(f"Cannot load amazon/{model} from Hugging Face: {error}") from None


def forecast(pipeline: Chronos2Pipeline, task: protocol.Task) -> pd.DataFrame:
    data = task.data.copy()
    data["day_off"] = data.pop("holiday").mask(data.index.dayofweek >= 5, 1)
    covariates = {name: column.to_numpy("float32") for name, column in data.items()}
    target = covariates.pop("load")
    inputs = []
    for origin in task.origins:
        past, ahead = slice(max(origin - CONTEXT, 0), origin), slice(origin, origin + protocol.DAY)
        inputs.append(
            {
                "target": target[past],
                "past_covariates": {name: values[past] for name, values in covariates.items()},
                "future_covariates": {name: values[ahead] for name, values in covariates.items()},
            }
        )
    quantiles, _ = pipeline.predict_quantiles(
        inputs, protocol.DAY, [percent / 100 for percent in PERCENTS], batch_size=32, cross_learning=False
    )
    values = torch.cat(quantiles).flatten(0, 1).numpy()
    rows = pd.DataFrame(values, task.test_times, [f"q{percent}" for percent in PERCENTS])
    rows.insert(0, "forecast", rows["q50"])
    return rows


if __name__ == "__main__":
    task = protocol.read_task(__doc__, ["chronos-2"])
    protocol.run(task, partial(forecast, load(task.model)))
