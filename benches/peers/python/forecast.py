"""Forecasts the hidden end of a .tsf file's series with statsforecast, with intervals.

Usage: forecast.py FILE MODEL HORIZON [EVERY]

It prints the SMAPE, and then the processor time of fitting and forecasting alone.
"""

import sys
import time
import warnings
from pathlib import Path
from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray
from statsforecast import models

Values: TypeAlias = NDArray[np.float64]
PERIODS = {"hourly": 24, "daily": 7, "monthly": 12, "quarterly": 4, "yearly": 1}
LEVELS = [80, 95]


def read(path: str) -> tuple[list[Values], int]:
    """The series, with NaN for gaps, and their period."""
    lines = Path(path).read_text(encoding="latin-1").splitlines()
    frequency = next((line.split()[1] for line in lines if line.startswith("@frequency")), "yearly")
    rows = (line.rsplit(":", 1)[1] for line in lines if line and line[0] not in "@#")
    series = [np.array(row.replace("?", "nan").split(","), np.float64) for row in rows]
    return series, PERIODS[frequency]


def filled(values: Values, period: int) -> Values:
    """The models take no gaps, so each is interpolated within its own phase."""
    whole = values.copy()
    for phase in range(period):
        part = whole[phase::period]
        known = np.flatnonzero(~np.isnan(part))
        part[:] = np.interp(np.arange(len(part)), known, part[known])
    return whole


def smape(actual: Values, forecast: Values) -> float:
    size = np.maximum(np.abs(actual) + np.abs(forecast), np.finfo(float).tiny)
    return float(np.nanmean(200 * np.abs(actual - forecast) / size))


def main(path: str, name: str, steps: str, every: str = "1") -> None:
    warnings.simplefilter("ignore")
    series, period = read(path)
    horizon, series = int(steps), series[:: int(every)]
    histories = [filled(values[:-horizon], period) for values in series]
    model = getattr(models, name)(season_length=period)
    # The first call loads what the rest need.
    model.forecast(histories[0][-8 * max(period, 3) :], horizon, level=LEVELS)

    start = time.process_time()
    forecasts = [model.forecast(y, horizon, level=LEVELS)["mean"] for y in histories]
    seconds = time.process_time() - start
    errors = [smape(y[-horizon:], f) for y, f in zip(series, forecasts, strict=True)]
    print(f"SMAPE {np.mean(errors):.2f}\n{seconds}")


if __name__ == "__main__":
    main(*sys.argv[1:])
