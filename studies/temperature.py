"""Thitiwatthanakan et al. (2025): Fourier + Ornstein-Uhlenbeck and Fourier + Elman, on the stations at hand."""

import numpy as np
import pandas as pd
from shared import data_folder, show

from wattcast import weather

ALPHA, BETA, SIGMA = 0.25641, 0.00296, 1.17392
PUBLISHED = {
    "Harmonics": "3",
    "R² of the series": "0.657",
    "alpha": f"{ALPHA:.3f}",
    "beta": f"{BETA:.3f}",
    "sigma": f"{SIGMA:.3f}",
    "RMSE / MAE, one OU path": "2.30 / 1.81",
    "RMSE / MAE, elman": "0.11 / 0.04",
}
YEARS = 17


def ou_path(alpha: float, beta: float, sigma: float, days: int, seed: int) -> np.ndarray:
    slope = np.exp(-alpha)
    path = sigma * np.sqrt((1 - slope**2) / (2 * alpha)) * np.random.default_rng(seed).standard_normal(days)
    for day in range(1, days):
        path[day] += slope * path[day - 1]
    return beta + path


def simulated() -> pd.DataFrame:
    """The published process, on a tropical year of three harmonics."""
    dates = pd.date_range("2005-01-01", "2021-12-31")
    turn = 2 * np.pi * np.arange(len(dates)) / 365.25
    seasons = 27 - 2.8 * np.cos(turn) - 1.4 * np.cos(2 * turn) + 0.6 * np.sin(3 * turn)
    return pd.DataFrame({"date": dates, "temperature": seasons + ou_path(ALPHA, BETA, SIGMA, len(dates), seed=1)})


def rerun(frame: pd.DataFrame) -> dict[str, str]:
    """Fitted to 17 years, as in the paper; forecasts are scored on the last five, by models trained before them."""
    frame = frame[frame["date"] > frame["date"].max() - pd.DateOffset(years=YEARS)]
    fit = weather.fit(frame, model="ou", unit="C")
    alpha, beta, sigma = fit.parameters.set_index("name")["value"][["alpha", "beta", "sigma"]]
    misses = fit.rows["normal"] + ou_path(alpha, beta, sigma, len(fit.rows), seed=2) - fit.rows["actual"]
    scores = weather.backtest(frame, model="ou,elman,auto", test="5y", years=0, unit="C").scores
    return {
        "Harmonics": str(fit.harmonics["kept"].sum()),
        "R² of the series": f"{fit.diagnostics['seasonal_r2']:.3f}",
        **{name: f"{value:z.3f}" for name, value in {"alpha": alpha, "beta": beta, "sigma": sigma}.items()},
        "RMSE / MAE, one OU path": f"{np.sqrt((misses**2).mean()):.2f} / {misses.abs().mean():.2f}",
        **{f"RMSE / MAE, {row.model}": f"{row.rmse:.2f} / {row.mae:.2f}" for row in scores.itertuples()},
    }


def main() -> None:
    files = sorted(data_folder(__doc__, "stations").glob("*.csv"))
    frames = {"simulated": simulated(), **{file.stem: pd.read_csv(file, parse_dates=["date"]) for file in files}}
    table = pd.DataFrame({name: rerun(frame) for name, frame in frames.items()})
    table.insert(0, "Published", pd.Series(PUBLISHED).reindex(table.index, fill_value=""))
    show(table.reset_index(names="°C"))


if __name__ == "__main__":
    main()
