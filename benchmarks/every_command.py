"""Every command through Python, the command line and HTTP, at three sizes, beside a baseline. Use an idle machine."""

import argparse
import compileall
import tempfile
from pathlib import Path

import httpx
import pandas as pd
from every import doors
from every.cases import CASES, Case
from every.inputs import SIZES, Inputs
from harness import Cost, machine, markdown, progress, serving, watched

import wattcast

METHOD = """Each cell is small / usual / ten times, from one run. Python is a second call in one process. For the slow
commands, marked †, it is the first call, and ten times goes through the CLI alone. The CLI and the baseline are whole
processes, and the ratio is between those two. HTTP runs from the upload to the result, and also writes the report; its
memory is the server's with all its workers'. The server has no `train`, `--from`, `monitor` or `demo`."""

Costs = dict[tuple[str, str], Cost]


def measure(case: Case, sizes: dict[str, Inputs], server: doors.Server) -> Costs:
    """By size, and by door or "Baseline"."""
    costs = {}
    for size in (size for size in case.sizes if size in sizes):
        options, script = case.options(sizes[size]), case.script(sizes[size])
        found = {"CLI": doors.command_line(case.command, options), "Baseline": watched(script)[0]}
        through = () if case.slow and size == SIZES[-1] else case.doors
        if "Python" in through:
            found["Python"] = doors.python(case.command, options, calls=1 if case.slow else 2)
        if "HTTP" in through:
            found["HTTP"] = server.run(case.command, options)
        progress(f"{case.name}, {size}: " + ", ".join(f"{door} {cost.seconds:.2f} s" for door, cost in found.items()))
        costs |= {(size, door): cost for door, cost in found.items()}
    return costs


def tables(measured: dict[Case, Costs]) -> list[pd.DataFrame]:
    times, memory, set_ups = [], [], []
    for case, costs in measured.items():
        table = pd.DataFrame(costs.values(), pd.MultiIndex.from_tuples(costs)).unstack().reindex(SIZES)
        seconds, megabytes = (
            table[name].reindex(columns=[*doors.DOORS, "Baseline"]) for name in ("seconds", "megabytes")
        )
        name = {"Command": f"`{case.name}`" + " †" * case.slow}
        ratio = seconds["CLI"] / seconds["Baseline"]
        times.append(name | {f"{door}, s": _cell(seconds[door]) for door in seconds} | {"Ratio": _cell(ratio)})
        memory.append(name | {f"{door}, MB": _cell(megabytes[door]) for door in megabytes})
        set_ups.append(name | {"Input": case.input, "Baseline": case.baseline})
    return list(map(pd.DataFrame, (times, memory, set_ups)))


def _cell(values: "pd.Series[float]") -> str:
    return " / ".join(f"{value:.{(value < 10) + (value < 1)}f}" for value in values.dropna())


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="the folder that holds load/covid_nyiso.csv and england_wales.csv")
    parser.add_argument("--only", nargs="+", default=[""], metavar="WORD", help="cases whose name has one of these")
    parser.add_argument("--sizes", nargs="+", choices=SIZES, default=SIZES)
    asked = parser.parse_args()
    if not (cases := [case for case in CASES if any(word in case.name for word in asked.only)]):
        parser.error(f"--only matches none of: {', '.join(case.name for case in CASES)}")
    compileall.compile_dir(Path(wattcast.__file__).parent, quiet=1)  # as an installation does
    measured = {}
    with (
        tempfile.TemporaryDirectory() as folder,
        serving() as (address, pid),
        httpx.Client(base_url=address, timeout=60) as client,
    ):
        sizes = {size: Inputs(asked.data, Path(tempfile.mkdtemp(dir=folder)), size) for size in asked.sizes}
        (server := doors.Server(client, pid)).rest()
        try:
            for case in cases:
                if costs := measure(case, sizes, server):
                    measured[case] = costs
        finally:  # a late failure spares what was measured before it
            print(f"{machine()}. {METHOD}", *map(markdown, tables(measured)), sep="\n\n")


if __name__ == "__main__":
    main()
