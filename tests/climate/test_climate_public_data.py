"""Berkeley Earth's temperatures and the world's energy use. Skipped where the data folder is absent."""

from pathlib import Path

import pytest

from wattcast.climate import project, warn
from wattcast.evaluation.hindcasts import ranked

DATA = Path(__file__).parents[3] / "shared" / "data" / "climate"
pytestmark = pytest.mark.skipif(not DATA.is_dir(), reason="the public data is not here")


def test_thirty_year_hindcasts_of_berkeley_earths_own_file():
    result = project(DATA / "Complete_TMAX_complete.txt", forcing=DATA / "forcing_historical.csv")
    scores = ranked(result.hindcasts.query("origin >= 1961")).set_index("model")
    assert result.rows["year"].iloc[0] == 2022
    assert scores.loc[["drift", "trend"], "rmse"].tolist() == pytest.approx([0.32, 0.43], abs=0.005)
    assert scores.loc["auto", "rmse"] < 0.21
    assert scores.loc[["auto", "extrapolation"], "coverage"].between(80, 97).all()


def test_the_world_has_tiers_of_14_21_and_6_years():
    result = warn(DATA / "energy_world_eia.csv")
    assert result.tiers["years"].tolist() == [14, 21, 6]
    assert result.test.accuracy["classifier"] > result.test.accuracy["majority"]
