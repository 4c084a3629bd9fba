"""Yaprakdal's univariate hourly recipe in Keras 3 on TensorFlow, with its defaults and both cores.

Usage: run_keras.py FILE SPLIT EPOCHS LOOKBACK...   Prints each fit's seconds an epoch, and its R² on the rest.
"""

import json
import sys
import time

import keras
import numpy as np
import pandas as pd

path, split, epochs, *lookbacks = sys.argv[1:]
load = pd.read_csv(path)["load"].to_numpy("float32")
cut = round(float(split) * len(load) / 24) * 24
scaled = (load - load[:cut].min()) / np.ptp(load[:cut])
started, fits = time.perf_counter(), []
for lookback in map(int, lookbacks):
    windows = np.lib.stride_tricks.sliding_window_view(scaled[:-1], lookback)[..., None]
    layers = keras.layers
    model = keras.Sequential(
        [keras.Input((lookback, 1)), layers.LSTM(64), layers.Dense(32, "relu"), layers.Dropout(0.2), layers.Dense(1)]
    )
    model.compile("adam", "mse")
    ends = []
    clock = keras.callbacks.LambdaCallback(on_epoch_end=lambda *_, ends=ends: ends.append(time.perf_counter()))
    model.fit(windows[: cut - lookback], scaled[lookback:cut], 57, int(epochs), verbose=0, callbacks=[clock])
    errors = model.predict(windows[cut - lookback :], batch_size=1024, verbose=0)[:, 0] - scaled[cut:]
    # Differences leave out the first epoch, which also builds the graph.
    fits.append({"epoch": np.median(np.diff(ends)), "r2": float(1 - np.mean(errors**2) / scaled[cut:].var())})
print(json.dumps({"seconds": time.perf_counter() - started, "fits": fits}))
