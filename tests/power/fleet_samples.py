"""Small fleets of simulated meters."""

import numpy as np
import pandas as pd
from simulated import emptied, utility


def meters(count, days=40, coming=24):
    """`meter, time, load, temperature`. Each meter has its own size, weather and first day; all end together."""
    frames = [emptied(utility(days, seed=number), coming)[24 * (number % 3) :] for number in range(count)]
    return pd.concat(
        [frame.assign(meter=f"m{number}", load=frame["load"] * (1 + number)) for number, frame in enumerate(frames)],
        ignore_index=True,
    )


def rows_of(fleet, meter):
    return fleet.index[fleet["meter"] == meter]


def troubled():
    """m1 has two values for one time, m2 no readings, and m3 too few to train on."""
    fleet = meters(6)
    fleet.loc[rows_of(fleet, "m2"), "load"] = np.nan
    clash = fleet.loc[rows_of(fleet, "m1")[[50]]].assign(load=1.0)
    return pd.concat([fleet.drop(rows_of(fleet, "m3")[: -24 * 6]), clash])
