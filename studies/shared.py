"""What every study's script needs: the folder of data, and its tables as the benchmarks print theirs."""

import argparse
import sys
from pathlib import Path

import pandas as pd

sys.path.append(str(Path(__file__).resolve().parents[1] / "benchmarks"))
from harness import markdown


def data_folder(description: str, name: str) -> Path:
    parser = argparse.ArgumentParser(description=description)
    parser.add_argument("data", type=Path, help=f"the folder that holds {name}/")
    return parser.parse_args().data / name


def show(table: pd.DataFrame) -> None:
    print(markdown(table), end="\n\n", flush=True)
