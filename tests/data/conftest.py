import itertools

import pandas as pd
import pytest


@pytest.fixture
def save(tmp_path):
    """Writes a frame as CSV, or text or bytes as they are, and returns the path."""
    numbers = itertools.count()

    def write(content, name=None, encoding="utf-8", **csv):
        if isinstance(content, pd.DataFrame):
            content = content.to_csv(index=False, **csv)
        path = tmp_path / (name or f"file{next(numbers)}.csv")
        path.write_bytes(content.encode(encoding) if isinstance(content, str) else content)
        return path

    return write
