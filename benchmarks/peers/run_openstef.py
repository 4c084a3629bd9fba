"""OpenSTEF's preset XGBoost workflow, median only (each further quantile grows its own trees).

One 24-hour horizon, so no lag is under a day and the test year is forecast in one call. Rolling aggregates
stay off, as by default: in one call they would include the hour being forecast. Changes to the preset, meant
in its favour: every core instead of one; no days held out, since nothing stops early on them; inputs not
clipped at two standard deviations; the region's holidays beside the nation's; no MLflow tracking; and no
post-processing, which takes most of the preset's time to add a deviation column that is not scored.
"""

import logging
import os
from datetime import timedelta

os.environ["MLFLOW_DISABLE_TELEMETRY"] = "true"

import pandas as pd
import protocol
import pvlib  # noqa: F401  OpenSTEF would import it during the timed fit
from openstef_core.datasets import TimeSeriesDataset
from openstef_core.mixins import TransformPipeline
from openstef_core.types import LeadTime
from openstef_models.models.forecasting.xgboost_forecaster import XGBoostForecaster
from openstef_models.presets.forecasting_workflow import (
    ForecastingWorkflowConfig,
    LocationConfig,
    create_forecasting_workflow,
)
from openstef_models.utils.data_split import DataSplitter
from openstef_models.utils.feature_selection import FeatureSelection

HOUR = timedelta(hours=1)
# For the daylight feature. Local time is passed as UTC, so longitude 0 puts the sun's noon at 12:00.
LATITUDES = {"AU": -35, "US": 42}


def forecast(task: protocol.Task) -> pd.DataFrame:
    config = ForecastingWorkflowConfig(
        model_id="benchmark",
        model=task.model,
        sample_interval=HOUR,
        horizons=[LeadTime(protocol.DAY * HOUR)],
        location=LocationConfig(country_code=task.country, coordinate=(LATITUDES.get(task.country, 50), 0)),
        clip_features=FeatureSelection.NONE,
        data_splitter=DataSplitter(val_fraction=0, test_fraction=0),
        mlflow_storage=None,
    )
    workflow = create_forecasting_workflow(config)
    workflow.model.forecaster = XGBoostForecaster(
        quantiles=config.quantiles, horizons=config.horizons, n_jobs=-1, verbosity=0
    )
    workflow.model.postprocessing = TransformPipeline(transforms=[])
    data = task.data.tz_localize("UTC").rename_axis("timestamp")
    start = data.index[task.origins[0]]
    workflow.fit(TimeSeriesDataset(data[: start - HOUR], HOUR))
    result = workflow.predict(TimeSeriesDataset(data[start - config.predict_history :], HOUR), start)
    return result.median_series.tz_localize(None).to_frame("forecast")


if __name__ == "__main__":
    logging.disable(logging.WARNING)
    protocol.run(protocol.read_task(__doc__, ["xgboost"]), forecast)
