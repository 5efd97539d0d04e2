"""Fits a Gaussian process to each expert's ratings, and picks the case that it is least sure of.

Prints the processor time of that, in seconds.
"""

import sys
import time
import warnings

import numpy as np
import pandas as pd
from sklearn.gaussian_process import GaussianProcessRegressor
from sklearn.gaussian_process.kernels import RBF, ConstantKernel, WhiteKernel

CANDIDATES = 600
OTHER_COLUMNS = [
    "expert",
    "case",
    "holdout",
    "rating",
    "rating_expected",
    "rating_note",
]


def main(path: str) -> None:
    warnings.simplefilter("ignore")
    table = pd.read_csv(path)
    levels = table.drop(columns=OTHER_COLUMNS, errors="ignore")
    cases = (levels - levels.min()) / (levels.max() - levels.min())
    candidates = np.random.default_rng(1).random((CANDIDATES, cases.shape[1]))
    start = time.process_time()
    for _, rows in table.groupby("expert"):
        kernel = ConstantKernel() * RBF(np.ones(cases.shape[1])) + WhiteKernel(0.1)
        model = GaussianProcessRegressor(kernel, normalize_y=True)
        model.fit(cases.loc[rows.index].to_numpy(), rows["rating"])
        model.predict(candidates, return_std=True)[1].argmax()
    print(time.process_time() - start)


if __name__ == "__main__":
    main(sys.argv[1])
