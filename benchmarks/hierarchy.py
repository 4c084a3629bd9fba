"""GEFCom2012's twenty zones and their sum, before and after reconciliation: python benchmarks/hierarchy.py DATA"""

import sys
import time
from pathlib import Path

import pandas as pd
from harness import machine, markdown

import wattcast

ZONES = [f"zone_{number}" for number in range(1, 21)]
TOTAL = "load"
STAGES = {"fast (unreconciled)": "Each on its own", "fast": "Reconciled"}


def main(data: Path) -> None:
    tree, started = pd.DataFrame({"child": ZONES, "parent": TOTAL}), time.perf_counter()
    result = wattcast.backtest(
        data / "load" / "gefcom2012.csv", hierarchy=tree, model="fast", ignore="held_out", country="US"
    )
    seconds, scores = time.perf_counter() - started, result.scores.set_index(["model", "series"])
    rows = [
        {
            "Forecasts": stage,
            "Zones: mean MAE, kW": f"{zones['mae'].mean():,.0f}",
            "Mean MASE": f"{zones['mase'].mean():.4f}",
            "Mean pinball, kW": f"{zones['pinball'].mean():,.0f}",
            "In 80% range": f"{zones['coverage'].mean():.1f}%",
            "Total: MAE, kW": f"{total['mae']:,.0f}",
            "Total in 80% range": f"{total['coverage']:.1f}%",
        }
        for model, stage in STAGES.items()
        for zones, total in [(scores.loc[model].loc[ZONES], scores.loc[model].loc[TOTAL])]
    ]
    before, after = (scores.loc[model, "mae"][ZONES] for model in STAGES)
    change, wide = 100 * (after / before - 1), result.rows.pivot(index="time", columns="series", values="forecast")
    print(markdown(pd.DataFrame(rows)))
    print(f"\n{wide.index[0]:%Y-%m-%d} to {wide.index[-1]:%Y-%m-%d}; {seconds:.0f} s on {machine()}.")
    print(f"The zones' mean MAE changes by {100 * (after.mean() / before.mean() - 1):+.3f}%.")
    print(f"{(change < 0).sum()} zones gain. Their MAE changes by {change.min():+.2f}% to {change.max():+.2f}%.")
    print(f"The zones' sum is at most {(wide[ZONES].sum(axis=1) - wide[TOTAL]).abs().max():.0e} kW from the total.")


if __name__ == "__main__":
    if len(sys.argv) != 2:
        raise SystemExit(__doc__)
    main(Path(sys.argv[1]))
