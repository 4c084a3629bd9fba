"""Small fleets of simulated meters."""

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
