"""Scores `tacit forecast` and Chronos-2 on a folder of tasks, and times both.

Usage: planning.py TACIT FOLDER

Each task is forecast from each of its origins, from rows that hold no later outcome. The loss is the
mean pinball loss at 0.1, 0.5 and 0.9, over the history's mean seasonal naive error. Times are
processor time on one thread: Tacit's whole commands, and Chronos-2's predictions alone.
"""

import io
import os
import resource
import subprocess
import sys
import time
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pandas as pd
import torch
from chronos import Chronos2Pipeline
from numpy.typing import NDArray

LEVELS = np.array([0.1, 0.5, 0.9])
# For each series, a row for each step and a column for each of LEVELS.
Quantiles = list[NDArray[np.float64]]


@dataclass
class Window:
    """Each series' rows before an origin and after it."""

    pasts: list[pd.DataFrame]
    futures: list[pd.DataFrame]
    known: list[str]


def windows(rows: pd.DataFrame, task: pd.Series) -> Iterator[Window]:
    for origin in task["origins"].split(";"):
        split = [(it[it["ds"] < origin], it[it["ds"] >= origin]) for _, it in rows.groupby("unique_id", sort=False)]
        whole = [(past, rest[: task["horizon"]]) for past, rest in split if len(past) and len(rest) >= task["horizon"]]
        yield Window([it[0] for it in whole], [it[1] for it in whole], [it for it in task["known"].split(";") if it])


def by_tacit(program: str, window: Window) -> Quantiles:
    plans = [it.assign(y=np.nan) for it in window.futures if window.known]
    command = [program, "forecast", "-", "--horizon", str(len(window.futures[0])), "--format", "csv"]
    command += ["--known", ",".join(window.known)] if window.known else []
    text = pd.concat(window.pasts + plans).to_csv(index=False)
    one_thread = os.environ | {"RAYON_NUM_THREADS": "1"}
    printed = subprocess.run(command, input=text, env=one_thread, capture_output=True, text=True, check=True).stdout
    rows = pd.read_csv(io.StringIO(printed), dtype={"unique_id": str}).groupby("unique_id")
    return [rows.get_group(it["unique_id"].iloc[0])[["lo-80", "forecast", "hi-80"]].to_numpy() for it in window.pasts]


def by_chronos(model: Chronos2Pipeline, window: Window) -> Quantiles:
    def known(rows: pd.DataFrame) -> dict[str, NDArray[np.float32]]:
        return {name: rows[name].to_numpy(np.float32) for name in window.known}

    inputs = [
        {"target": past["y"].to_numpy(np.float32), "past_covariates": known(past), "future_covariates": known(future)}
        for past, future in zip(window.pasts, window.futures, strict=True)
    ]
    quantiles, _ = model.predict_quantiles(inputs, len(window.futures[0]), LEVELS.tolist())
    return [it[0].numpy() for it in quantiles]


def scores(window: Window, period: int, forecasts: Quantiles) -> Iterator[tuple[float, float]]:
    """Each series' loss, and the share of its outcomes that lie within the 80% interval."""
    for past, future, quantiles in zip(window.pasts, window.futures, forecasts, strict=True):
        errors = (future[["y"]].to_numpy() - quantiles)[future["y"].notna()]
        scale = past["y"].diff(period if len(past) > 2 * period else 1).abs().mean()
        if len(errors):
            pinball = np.maximum(LEVELS * errors, (LEVELS - 1) * errors).mean()
            yield pinball / scale, np.mean((errors[:, 0] >= 0) & (errors[:, 2] <= 0))


def main(program: str, folder: str) -> None:
    torch.set_num_threads(1)
    model = Chronos2Pipeline.from_pretrained("amazon/chronos-2", device_map="cpu")
    children = resource.getrusage(resource.RUSAGE_CHILDREN)
    ratios, coverages, seconds = [], [], 0.0
    for _, task in pd.read_csv(Path(folder) / "tasks.csv", keep_default_na=False).iterrows():
        rows = pd.read_csv(Path(folder) / f"{task['task']}.csv", dtype={"unique_id": str})
        ours: list[tuple[float, float]] = []
        theirs: list[tuple[float, float]] = []
        for window in windows(rows, task):
            ours += scores(window, task["period"], by_tacit(program, window))
            start = time.process_time()
            forecasts = by_chronos(model, window)
            seconds += time.process_time() - start
            theirs += scores(window, task["period"], forecasts)
        (loss, coverage), (their_loss, _) = np.mean(ours, axis=0), np.mean(theirs, axis=0)
        ratios.append(loss / their_loss)
        coverages.append(coverage)
        print(f"{task['task']:24} loss {loss:.3f}, {ratios[-1]:.2f} of Chronos-2's; {coverage:.0%} in the 80% interval")
    own = sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2]) - sum(children[:2])
    print(f"Geometric mean {np.exp(np.log(ratios).mean()):.3f}, worst {max(ratios):.2f}, {np.mean(coverages):.1%} held")
    print(f"Tacit took {own:.2f} s and Chronos-2 {seconds:.1f} s: {seconds / own:.0f}x")


if __name__ == "__main__":
    main(*sys.argv[1:])
