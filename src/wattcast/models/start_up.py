"""For wattcast's own processes only: a user's program may want what is kept out here."""

import sys


def keep_out_scikit_learn(job: str = "") -> None:
    """LightGBM imports it if it can, which takes a second. Only the climate jobs need it."""
    if not job.startswith("climate"):
        sys.modules.setdefault("sklearn", None)  # type: ignore[arg-type]
