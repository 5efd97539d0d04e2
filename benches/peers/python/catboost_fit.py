"""Prints the processor time of CatBoost's fit, at its defaults, to the last column of a CSV file."""

import sys
import time

import catboost
import pandas as pd

table = pd.read_csv(sys.argv[1])
inputs, target = table.iloc[:, :-1], table.iloc[:, -1]
labels = list(inputs.select_dtypes(exclude="number"))
inputs = inputs.fillna(dict.fromkeys(labels, "missing"))
is_number = pd.api.types.is_numeric_dtype(target)
kind = catboost.CatBoostRegressor if is_number else catboost.CatBoostClassifier
model = kind(cat_features=labels, thread_count=1, verbose=False, allow_writing_files=False)

start = time.process_time()
model.fit(inputs, target)
print(time.process_time() - start)
