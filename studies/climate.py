"""Yang and Li's climate early warning, rerun: published figures beside measured ones and baselines."""

from pathlib import Path

import numpy as np
import pandas as pd
from shared import data_folder, show
from sklearn.ensemble import RandomForestClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.svm import SVC

from wattcast.climate import project, warn
from wattcast.models.annual.growth_rates import YANG_AND_LI, RateNetwork, growth_of, strongest_period
from wattcast.models.arima import Arima, Order
from wattcast.models.compute import Compute

TEST_RATES, SHUFFLES = 5, 100
PUBLISHED_ORDER = Order(4, 0, 4, 4, 0, 4, 5)


def show_rows(header: str, rows: list[tuple[object, ...]]) -> None:
    show(pd.DataFrame(rows, columns=header.split(", "), dtype=object))


def century(file: Path) -> None:
    result = project(file, model="bilstm,sarima,auto", vary_hidden=True)
    before, rows = result.series.iloc[-100:].mean(), [("Published BiLSTM", "15.76", "14.98 to 16.83", "1.36")]
    for model, path in result.rows.groupby("model", sort=False)["forecast"]:
        rows.append(
            (model, f"{path.mean():.2f}", f"{path.min():.2f} to {path.max():.2f}", f"{path.mean() - before:.2f}")
        )
    show_rows("The next 100 years in °C, Mean, Range, Rise over the last 100", rows)
    rises = (result.hidden_units["mean"] - before).groupby(result.hidden_units["layer"])
    show_rows(
        "Layer with ±20% units, Rise", [(layer, f"{each.min():.2f} to {each.max():.2f}") for layer, each in rises]
    )
    show_rows("Series, Form, Lag, ADF, p", list(result.adf.round(3).itertuples(index=False)))


def five_rates(file: Path) -> None:
    rates = growth_of(pd.read_csv(file)["tmax"].to_numpy())
    seen, unseen = np.split(rates, [-TEST_RATES])
    chosen = Arima.chosen(seen, Order(4, 0, 4, 4, 0, 4, strongest_period(seen)))
    forecasts = {
        **{
            f"BiLSTM, seed {seed}": RateNetwork.fit(YANG_AND_LI, seen, Compute(seed)).run(TEST_RATES)[0]
            for seed in range(3)
        },
        f"SARIMA {PUBLISHED_ORDER}": Arima.fit(seen, PUBLISHED_ORDER).forecast(seen, TEST_RATES)[0],
        f"SARIMA by AIC: {chosen.order}": chosen.forecast(seen, TEST_RATES)[0],
        "No change": np.zeros(TEST_RATES),
    }
    rows = [("Published BiLSTM", "0.0056", "0.0064"), ("Published SARIMA", "0.0060", "0.0071")]
    for name, forecast in forecasts.items():
        errors = forecast - unseen
        rows.append((name, f"{np.abs(errors).mean():.4f}", f"{np.sqrt(np.mean(errors**2)):.4f}"))
    show_rows("The last five growth rates, MAE, RMSE", rows)


def shuffled_accuracy(history: pd.DataFrame, seed: int) -> float:
    """The paper's test: plain growth rates, tiers from all years, and a tenth of the years drawn at random."""
    order = np.random.default_rng(seed).permutation(len(history))
    train, test = history.iloc[order[: len(order) * 8 // 10]], history.iloc[order[-(len(order) // 10) :]]
    fuels = history.columns.drop(["year", "level", "emissions"])
    machine = make_pipeline(StandardScaler(), SVC()).fit(train[fuels], train["level"])
    forest = RandomForestClassifier(50, random_state=seed).fit(train[fuels], train["level"])
    margins = np.exp(machine.decision_function(test[fuels]))
    votes = margins / margins.sum(axis=1, keepdims=True) + forest.predict_proba(test[fuels])
    return float(np.mean(forest.classes_[votes.argmax(axis=1)] == test["level"]))


def warning(file: Path) -> None:
    results = {model: warn(file, model=model) for model in ("bilstm", "auto")}
    result, tiers = results["auto"], results["auto"].tiers
    shuffled = [shuffled_accuracy(result.history, seed) for seed in range(SHUFFLES)]
    rows = [
        ("Low / medium / high years", "18 / 17 / 6", " / ".join(map(str, tiers["years"]))),
        ("Their mean growth", "-0.0032 / 0.0233 / 0.0524", " / ".join(f"{mean:.4f}" for mean in tiers["emissions"])),
        ("Silhouette", "0.7314", f"{result.silhouette:.4f}"),
        (f"Accuracy, best of {SHUFFLES} shuffled splits", "100%", f"{max(shuffled):.0%}"),
        ("Accuracy, their mean", "", f"{np.mean(shuffled):.0%}"),
        *(
            (f"Accuracy forward in time: {method}", "", f"{right:.0f}%")
            for method, right in result.test.accuracy.items()
        ),
    ]
    for model, each in results.items():
        levels = ", ".join(f"{count} {level}" for level, count in each.rows["level"].value_counts().items())
        rows.append((f"2022-2031 by {model}", "5 low, 5 medium" * (model == "bilstm"), levels))
    show_rows("World emissions, Published, Measured", rows)
    show_rows("Series, Form, Lag, ADF, p", list(result.adf.round(3).itertuples(index=False)))


if __name__ == "__main__":
    folder = data_folder(__doc__, "climate")
    century(folder / "berkeley_land_tmax_annual.csv")
    five_rates(folder / "berkeley_land_tmax_annual.csv")
    warning(folder / "energy_world_eia.csv")
