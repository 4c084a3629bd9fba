import pytest
from simulated import utility


@pytest.fixture
def load(tmp_path, monkeypatch):
    """`load.csv` in the working folder: 40 days in Berlin, then only the temperature of 29 October, a 25-hour day."""
    monkeypatch.chdir(tmp_path)
    frame = utility(41, start="2023-09-19", tz="Europe/Berlin")
    frame.loc[frame.index[-25:], "load"] = None
    frame.to_csv("load.csv", index=False)
    return frame
