"""Prints the processor time of reading a CSV file, adding an MLP's probabilities and writing it.

The arguments are the training table with its target last, the table to predict, and the result.
"""

import sys
import time

import pandas as pd
from sklearn.compose import make_column_selector, make_column_transformer
from sklearn.impute import SimpleImputer
from sklearn.neural_network import MLPClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import OneHotEncoder, StandardScaler

training, given, result = sys.argv[1:]
table = pd.read_csv(training)
numbers = make_pipeline(SimpleImputer(), StandardScaler())
encoder = make_column_transformer(
    (numbers, make_column_selector(dtype_include="number")),
    remainder=OneHotEncoder(handle_unknown="ignore"),
)
model = make_pipeline(encoder, MLPClassifier(early_stopping=True, random_state=0))
model.fit(table.iloc[:, :-1], table.iloc[:, -1])

start = time.process_time()
rows = pd.read_csv(given)
rows[list(model.classes_)] = model.predict_proba(rows[table.columns[:-1]])
rows.to_csv(result, index=False)
print(time.process_time() - start)
