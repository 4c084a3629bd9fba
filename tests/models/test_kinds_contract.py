"""Each kind of series under the hardest timings of the contract table."""

from dataclasses import dataclass

import pytest
from models import test_contract as contract

from wattcast.data.grid import Grid
from wattcast.data.origins import Origins
from wattcast.data.reading import read


@dataclass(frozen=True)
class CaseOfKind(contract.Case):
    """The table's temperature, with its runs and its poison, stands in for the weather that drives the kind."""

    kind: str = "load"

    def origins(self, frame, weather):
        driver = {"temperature": {"wind": "wind_speed", "solar": "ghi"}.get(self.kind, "temperature")}
        usual, weather = super().origins(frame, weather), None if weather is None else weather.rename(columns=driver)
        [history] = read(frame.rename(columns=driver), weather=weather, kind=self.kind)
        return Origins(Grid(history), usual.schedule, usual.numbers)


@pytest.mark.parametrize("kind", ["price", "wind", "solar", "net-load"])
@pytest.mark.parametrize("timing", ["gate, delay and overlap", "weather runs", "weather runs several a day"])
def test_the_future_is_unseen_and_a_batch_equals_its_origins(kind, timing):
    case = CaseOfKind(**vars(contract.CASES[timing]), kind=kind)
    contract.check_blind_to_poison("fast", case, 4)
    contract.test_a_batch_equals_its_origins_one_by_one("fast", case)
