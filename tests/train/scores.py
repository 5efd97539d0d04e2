"""Prints tests/fixtures/scores.json: made-up cases, with scikit-learn's scores for them."""

import json

import numpy as np
from sklearn import metrics
from sklearn.calibration import calibration_curve
from sklearn.linear_model import LogisticRegression, Ridge
from sklearn.preprocessing import scale

RANDOM = np.random.default_rng(1)
THRESHOLD = 0.3


def events(rows: int, decimals: int, skew: float) -> dict[str, object]:
    """Fewer decimals make more ties, and more skew makes the event rarer."""
    chance = (RANDOM.random(rows) ** skew).round(decimals)
    actual = (RANDOM.random(rows) < 0.05 + 0.8 * chance).astype(int)
    said = chance >= THRESHOLD
    alarm_rates, hit_rates, _ = metrics.roc_curve(actual, chance, drop_intermediate=False)
    observed, forecast = calibration_curve(actual, chance, n_bins=10)
    resamples = RANDOM.integers(rows, size=(2000, rows))
    areas = [metrics.roc_auc_score(actual[some], chance[some]) for some in resamples]
    return {
        "predicted": chance,
        "actual": actual,
        "areas": [
            metrics.roc_auc_score(actual, chance),
            metrics.average_precision_score(actual, chance),
        ],
        "interval": np.percentile(areas, [2.5, 97.5]),
        "brier": [metrics.brier_score_loss(actual, chance), metrics.r2_score(actual, chance)],
        "hit_rates": hit_rates,
        "alarm_rates": alarm_rates,
        "counts": metrics.confusion_matrix(actual, said).ravel(),
        "rates": [
            metrics.recall_score(actual, said),
            1 - metrics.precision_score(actual, said),
            metrics.balanced_accuracy_score(actual, said, adjusted=True),
            metrics.cohen_kappa_score(actual, said),
        ],
        "observed": observed,
        "forecast": forecast,
    }


def numbers(offset: float, noise: float) -> dict[str, object]:
    actual = (offset + RANDOM.normal(size=30)).round(3)
    predicted = (actual + noise * RANDOM.normal(size=30)).round(3)
    measures = [metrics.root_mean_squared_error, metrics.mean_absolute_error, metrics.r2_score]
    scores = [measure(actual, predicted) for measure in measures]
    return {"predicted": predicted, "actual": actual, "scores": scores}


def classes() -> dict[str, object]:
    chances = RANDOM.multinomial(20, RANDOM.dirichlet([1, 2, 1], size=60)) / 20
    actual = RANDOM.multinomial(1, chances)
    scores = [
        metrics.r2_score(actual, chances, multioutput="variance_weighted"),
        metrics.accuracy_score(actual.argmax(axis=1), chances.argmax(axis=1)),
    ]
    return {"predicted": chances.ravel(), "actual": actual.ravel(), "scores": scores}


def linear(is_event: bool) -> dict[str, object]:
    x, level = RANDOM.normal(5, 2, size=80).round(2), RANDOM.integers(3, size=80)
    y = (x / 2 - level + RANDOM.normal(size=80)).round(2)
    inputs = np.column_stack([scale(x), np.eye(3)[level]])
    if is_event:
        y = (y > 2).astype(int)
        predicted = LogisticRegression().fit(inputs, y).predict_proba(inputs)[:, 1]
    else:
        predicted = Ridge().fit(inputs, y).predict(inputs)
    rows = "".join(f"{a},k{b},{c}\n" for a, b, c in zip(x, level, y, strict=True))
    return {"table": "x,level,y\n" + rows, "predicted": predicted.round(4)}


if __name__ == "__main__":
    cases = {
        "events": [events(100, 3, 1), events(100, 1, 1), events(200, 2, 6)],
        "numbers": [numbers(0, 0.5), numbers(1e8, 2)],
        "classes": [classes()],
        "linear": [linear(is_event=True), linear(is_event=False)],
    }
    print(json.dumps(cases, default=np.ndarray.tolist, separators=(",", ":")))
