"""Yaprakdal (2024): both cases' published R², beside the recipe rerun, our default and the baselines."""

import pandas as pd
from shared import data_folder, show

import wattcast

# By lookback: univariate, then multivariate.
DAILY = {7: (0.7708, 0.8209), 14: (0.8368, 0.8534), 21: (0.8406, 0.8487), 28: (0.8450, 0.8519)}
HOURLY = {6: (0.9714, 0.9530), 12: (0.9745, 0.9642), 24: (0.9772, 0.9365), 48: (0.9817, 0.8761), 72: (0.9755, 0.8640)}
PAST_ONLY = ("univariate", "multivariate")


def rerun(frame: pd.DataFrame, published: dict[int, tuple[float, float]], preset: str, **options: object) -> None:
    recipe = wattcast.study(frame, lookbacks=list(published), inputs=PAST_ONLY, preset=preset, **options).rows
    ours = wattcast.study(frame, lookbacks=list(published), **options).rows
    lines = []
    for place, inputs in enumerate((*PAST_ONLY, "ahead")):
        if inputs in PAST_ONLY:
            lines.append(["Published", inputs, *(f"{pair[place]:.3f}" for pair in published.values())])
        for title, rows, model in (("Recipe", recipe, "lstm"), ("Ridge", ours, "ridge"), ("Our lstm", ours, "lstm")):
            if len(scores := rows["r2"][(rows["model"] == model) & (rows["inputs"] == inputs)]):
                lines.append([title, inputs, *(f"{r2:.3f}" for r2 in scores)])
    r2 = ours.set_index("model")["r2"]
    show(pd.DataFrame(lines, columns=["R² by lookback", "Inputs", *published]))
    print(f"Persistence has {r2['persistence']:.3f}, and auto {r2['auto']:.3f}.\n")


def normal_days(days: pd.DataFrame) -> pd.DataFrame:
    """Without the load of days on which any column lies three deviations out, by the training rows' statistics."""
    values = days.drop(columns="time")
    training = values[: round(0.8 * len(values))]
    return days.assign(load=days["load"].mask(((values - training.mean()).abs() > 3 * training.std()).any(axis=1)))


def main() -> None:
    folder = data_folder(__doc__, "load")
    days = pd.read_csv(folder / "nsw.csv", index_col="time", parse_dates=True).resample("D").mean().reset_index()
    spring = pd.read_csv(folder / "isone_2023.csv", usecols=["time", "load", "dry_bulb", "dew_point"])
    year = pd.read_csv(folder / "isone.csv").tail(8760)
    hourly = {"published": HOURLY, "preset": "yaprakdal-hourly", "split": 0.7, "country": "US-MA", "seeds": 1}
    daily = {"published": DAILY, "preset": "yaprakdal-daily", "country": "AU-NSW"}
    for title, frame, case in [
        ("Case I, all days", days, daily),
        ("Case I, normal days", normal_days(days), daily),
        ("Case II, January to April 2023", spring, hourly),
        ("Case II, 2014", year, hourly),
    ]:
        print(f"**{title}**\n")
        rerun(frame, **case)


if __name__ == "__main__":
    main()
