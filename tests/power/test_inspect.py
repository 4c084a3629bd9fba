import numpy as np
import pandas as pd
from simulated import utility

import wattcast


def test_rows_are_as_read_and_the_repairs_are_listed():
    frame = utility(30, tz="Europe/Berlin")
    frame.loc[500, "load"] = -9999
    result = wattcast.inspect(frame)
    assert list(result.rows) == ["time", "actual", "temperature"]
    np.testing.assert_allclose(result.rows["actual"], frame["load"])
    wanted = {
        "rows": 720,
        "start": "2023-01-02T00:00:00+01:00",
        "end": "2023-01-31T23:00:00+01:00",
        "step_seconds": 3600,
        "target": "load",
        "series": 1,
    }
    found = result.to_dict()
    assert {key: found[key] for key in wanted} == wanted
    [repair] = found["repairs"]
    assert (repair["kind"], repair["start"], repair["count"]) == ("sentinel", "2023-01-22T20:00:00+01:00", 1)
    assert "Missing: 0. Rejected or excluded: 1." in repr(result)


def test_series_keep_their_ids_and_their_own_repairs(tmp_path):
    frame = utility(3)[["time", "load"]]
    stacked = pd.concat([frame.assign(meter="007"), frame.drop(index=5).assign(meter="7")])
    result = wattcast.inspect(stacked, output=tmp_path / "rows.csv")
    written = pd.read_csv(tmp_path / "rows.csv", dtype=str)
    assert written.groupby("series")["actual"].count().to_dict() == {"007": 72, "7": 71}
    assert written["time"][0] == "2023-01-02T00:00:00"
    [repair] = result.to_dict()["repairs"]
    assert (repair["series"], repair["kind"], repair["start"]) == ("7", "gap", "2023-01-02T05:00:00")


def test_an_input_named_like_a_column_of_the_result_is_kept_apart():
    frame = utility(3).rename(columns={"temperature": "actual"})
    rows = wattcast.inspect(frame, target="load").rows
    np.testing.assert_allclose(rows[["actual", "actual (input)"]], frame[["load", "actual"]])
