"""Operators' downloads and public load sets. Skipped where the data folder is absent."""

from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from data.reading_samples import one, repairs_of

DATA = Path(__file__).parents[3] / "shared" / "data"
pytestmark = pytest.mark.skipif(not DATA.is_dir(), reason="the public data is not here")

DOWNLOADS = [
    ("PRICE_AND_DEMAND_201901_VIC1.csv", {}, 1488, 7_552_060.83, "2019-01-01"),
    ("PRICE_AND_DEMAND_202404_TAS1.csv", {}, 8640, 9_676_791.62, "2024-04-01"),
    ("eia_930-data-export.csv", {}, 182, 4_894_973, "2022-04-08 23:00"),
    ("entsoe_total_load_CH_2021.csv", {}, 8760, 63_526_209, "2021-01-01"),
    (
        "ercot_Native_Load_2021.xlsx",
        {"target": "ERCOT", "tz": "America/Chicago"},
        6551,
        301_879_198.83,
        "2021-01-01",
    ),
    ("ieso_PUB_Demand_2020.csv", {"target": "Ontario Demand"}, 8784, 132_225_424, "2020-01-01"),
    ("neso_demanddata_2025.csv", {"target": "ND", "tz": "Europe/London"}, 11_374, 290_599_033, "2025-01-01"),
    (
        "smard_stromverbrauch.csv",
        {"target": "Netzlast", "tz": "Europe/Berlin"},
        12_638,
        172_925_565.25,
        "2025-01-01",
    ),
    ("2023_smd_hourly.xlsx", {"target": "System_Load"}, 2880, 37_133_742, "2023-01-01"),
    ("ausdata.csv", {"stamps": "end"}, 87_648, 779_541_356.93, "2006-01-01"),
]


@pytest.mark.parametrize(("name", "options", "count", "total", "start"), DOWNLOADS)
def test_downloads(name, options, count, total, start):
    history = one(DATA / "downloads" / "power" / name, **options)
    assert np.isfinite(history.actual).sum() == count
    assert np.nansum(history.actual) == pytest.approx(total, abs=0.01)
    assert history.times[0].tz_localize(None) == pd.Timestamp(start)


# Doubled autumn hours, blackouts, a cyclone, stuck meters and dropouts. Every other set loses nothing.
REJECTED = {
    "benchmark/isone": 6,
    "load/isone": 12,
    "load/covid_nyiso": 1,
    "load/aemo_sa_2016_2020": 6,
    "load/delhi_2010_2013": 3,
    "load/delhi_2017_2024": 22,
    "load/odisha_daily": 1,
    "load/spain_entsoe": 3,
}
SETS = [
    path for folder in ("benchmark", "load", "prices", "renewables") for path in sorted(DATA.glob(f"{folder}/*.csv"))
]


@pytest.mark.parametrize("path", SETS, ids=lambda path: f"{path.parent.name}/{path.stem}")
def test_real_extremes_survive(path):
    history = one(path)
    lost = np.isnan(history.readings) & ~np.isnan(history.actual)
    assert lost.sum() == REJECTED.get(f"{path.parent.name}/{path.stem}", 0)
    assert np.nanmax(history.readings) == np.nanmax(history.actual)


def test_real_faults_are_named():
    assert {start[11:] for _, start, _ in repairs_of(one(DATA / "load/isone.csv"), "spike")} == {"01:00:00"}
    assert repairs_of(one(DATA / "load/covid_nyiso.csv"), "dead meter") == [("load", "2019-04-17 23:00:00", 1)]
    assert all(np.nanmin(item.values) > -99 for item in one(DATA / "renewables/solar_xinjiang.csv").inputs)
