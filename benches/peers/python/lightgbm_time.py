"""Prints the least processor time, in three runs, of some work by pandas with LightGBM's defaults.

    lightgbm_time.py fit|explain TRAINING_TABLE TEST_TABLE

`fit` reads the training table, learns its last column and spells out the model. `explain` reads the
test table, and spells out each row's TreeSHAP values.
"""

import sys
import time
from typing import Any

import lightgbm
import pandas as pd

part, training, test = sys.argv[1:]


def read(path: str) -> tuple[Any, Any]:
    table = pd.read_csv(path)
    inputs = table.iloc[:, :-1]
    labels = inputs.select_dtypes(exclude="number")
    return inputs.astype(dict.fromkeys(labels, "category")), table.iloc[:, -1]


def fit() -> Any:
    inputs, target = read(training)
    is_number = target.nunique() > 2 and pd.api.types.is_numeric_dtype(target)
    kind = lightgbm.LGBMRegressor if is_number else lightgbm.LGBMClassifier
    model = kind(n_jobs=1, verbose=-1).fit(inputs, target)
    model.booster_.model_to_string()
    return model


def seconds(model: Any) -> float:
    start = time.process_time()
    if part == "fit":
        fit()
    else:
        pd.DataFrame(model.predict(read(test)[0], pred_contrib=True)).to_csv()
    return time.process_time() - start


fitted = fit()
print(min(seconds(fitted) for _ in range(3)))
