"""What a daily job waits for: --help, and forecasts from saved models a week old. Use an idle machine."""

import argparse
import compileall
import subprocess
import sys
import tempfile
import timeit
from collections.abc import Callable
from pathlib import Path
from statistics import median

import pandas as pd
from harness import machine, markdown

import wattcast

# As on the command line, LightGBM is imported without scikit-learn.
_IMPORTS = "import sys; sys.modules['sklearn'] = None; import pandas, scipy.linalg, lightgbm, holidays, click, rich"


def seconds(work: Callable[[], object]) -> float:
    return median(timeit.repeat(work, number=1, repeat=7))


def process(*arguments: str | Path) -> float:
    return seconds(lambda: subprocess.run([sys.executable, *arguments], check=True, capture_output=True))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="the folder that holds benchmark/isone.csv")
    frame = pd.read_csv(parser.parse_args().data / "benchmark" / "isone.csv", parse_dates=["time"])
    newer = frame.assign(load=frame["load"].mask(frame.index >= len(frame) - 24)).tail(14 * 24)
    compileall.compile_dir(Path(wattcast.__file__).parent, quiet=1)  # as an installation does
    with tempfile.TemporaryDirectory() as folder:
        newer.to_csv(rows := Path(folder, "newer.csv"), index=False)
        for model in ("fast", "auto"):
            wattcast.train(frame[: -8 * 24], model=model, country="US-MA", output=Path(folder, model))
        loaded = {model: wattcast.load(Path(folder, model)) for model in ("fast", "auto")}
        measured = {
            "`wattcast --help`": process("-m", "wattcast", "--help"),
            "Importing the libraries that `fast` needs": process("-c", _IMPORTS + "; import os; os._exit(0)"),
            **{
                f"`wattcast forecast --from`, `{model}`": process(
                    "-m", "wattcast", "forecast", rows, "--from", Path(folder, model)
                )
                for model in loaded
            },
            **{
                f"In Python, from a loaded `{model}`": seconds(
                    lambda model=model: wattcast.forecast(newer, from_=loaded[model])
                )
                for model in loaded
            },
        }
    table = pd.DataFrame({"Median of seven": list(measured), "Seconds": [f"{each:.2f}" for each in measured.values()]})
    print(machine(), markdown(table), sep="\n\n")


if __name__ == "__main__":
    main()
