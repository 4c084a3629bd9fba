"""Short tasks that print their result."""

import sys

import pandas as pd

from wattcast.errors import InputError
from wattcast.report.export import encoded
from wattcast.web.work.samples import SAMPLES


def run(errand: str, subject: str) -> int:
    """`sample NAME` or `workbook ROWS.parquet`. With status 2, what is printed says why it cannot be done."""
    try:
        if errand == "sample":
            content, status = encoded(SAMPLES[subject](), ".csv"), 0
        else:
            content, status = encoded(pd.read_parquet(subject), ".xlsx"), 0
    except InputError as error:
        content, status = str(error).replace("Give -o a", "Download a").encode(), 2
    sys.stdout.buffer.write(content)
    sys.stdout.flush()
    return status
