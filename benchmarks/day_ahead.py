"""Day-ahead load: wattcast and its peers side by side, on the last 365 days of three sets. Use an idle machine."""

import argparse
from collections.abc import Callable
from functools import partial
from pathlib import Path

import pandas as pd
from harness import PEERS, SETS, Run, machine, markdown, progress, run_command, run_in_process, run_peer, score

OURS = ("auto", "fast", "lstm", "naive", "vanilla")

ACCURACY = {
    "mape": ("MAPE, %", "{:.2f}"),
    "holiday_mape": ("MAPE on holidays, %", "{:.1f}"),
    "top_peak_error": ("Ten highest peaks, %", "{:.1f}"),
    "pinball": ("Pinball loss, MW", "{:.1f}"),
    "coverage": ("80% interval covers, %", "{:.1f}"),
}
COST = {
    "seconds": ("Fit and 365 forecasts, s", "{:.2f}"),
    "command_seconds": ("Whole command, s", "{:.1f}"),
    "peak_megabytes": ("Peak memory, MB", "{:.0f}"),
}
_REPEAT_UNDER_SECONDS = 10


def typical(run: Callable[[], Run]) -> Run:
    """Short runs vary, so they get the median of five."""
    runs = [run()]
    if runs[0].command_seconds < _REPEAT_UNDER_SECONDS:
        runs += [run() for _ in range(4)]
    return sorted(runs, key=lambda each: each.seconds if each.seconds > 0 else each.command_seconds)[len(runs) // 2]


def measure(name: str, data: Path, country: str) -> dict[str, float]:
    if name in PEERS:
        run = typical(partial(run_peer, name, data, country))
        seconds = run.seconds
    else:
        run = typical(partial(run_command, name, data, "--country", country, "--test", "365d", "--device", "cpu"))
        seconds = typical(partial(run_in_process, name, data, country)).seconds if name == "fast" else float("nan")
    costs = {"seconds": seconds, "command_seconds": run.command_seconds, "peak_megabytes": run.peak_megabytes}
    return score(run.rows, data, country) | costs


def across_sets(values: "pd.Series[float]", form: str) -> str:
    return " / ".join(map(form.format, values)) if values.notna().all() else ""


def table(results: pd.DataFrame, columns: dict[str, tuple[str, str]]) -> str:
    rows = [
        {"Model": name} | {title: across_sets(group[key], form) for key, (title, form) in columns.items()}
        for name, group in results.groupby("model", sort=False)
    ]
    return markdown(pd.DataFrame(rows))


def ratios(results: pd.DataFrame) -> str:
    by_model = results.set_index(["model", "set"])
    pairs = [
        ("auto", "command_seconds", "NeuralForecast NHITS", "seconds"),
        ("lstm", "command_seconds", "NeuralForecast LSTM", "seconds"),
        ("fast", "seconds", "OpenSTEF XGBoost", "seconds"),
        ("fast", "seconds", "mlforecast LightGBM", "seconds"),
        ("auto", "pinball", "Chronos-2", "pinball"),
    ]
    titles = {key: title.rpartition(",")[0].lower() for key, (title, _) in (ACCURACY | COST).items()}
    rows = [
        {
            "wattcast": f"{ours}: {titles[our_key]}",
            "Peer": f"{peer}: {titles[peer_key]}",
            "Ratio": across_sets(by_model.loc[ours][our_key] / by_model.loc[peer][peer_key], "{:.2f}"),
        }
        for ours, our_key, peer, peer_key in pairs
        if {ours, peer} <= set(results["model"])
    ]
    return markdown(pd.DataFrame(rows, columns=["wattcast", "Peer", "Ratio"]))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="the folder that holds benchmark/nsw.csv, isone.csv and vic.csv")
    parser.add_argument("--only", nargs="+", default=[], metavar="WORD", help="models whose name has one of these")
    arguments = parser.parse_args()
    words = [word.lower() for word in arguments.only] or [""]
    measured = []
    for name in (name for name in (*OURS, *PEERS) if any(word in name.lower() for word in words)):
        for key, country in SETS.items():
            measured.append(
                {"model": name, "set": key} | measure(name, arguments.data / "benchmark" / f"{key}.csv", country)
            )
            progress(str(measured[-1]))
    results = pd.DataFrame(measured)
    print(
        f"{machine()}. Each cell: {' / '.join(SETS)}.",
        table(results, ACCURACY),
        table(results, COST),
        ratios(results),
        sep="\n\n",
    )


if __name__ == "__main__":
    main()
