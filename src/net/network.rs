//! The trained model: what is saved, consulted and explained.

use ndarray::{Array2, ArrayView2, Axis};
use serde::{Deserialize, Serialize};

use super::ensemble::Ensemble;
use super::problem::{copied_share, fingerprint};
use super::{Answers, Change, Label, Params, Schema, Task, Weights};
use crate::data::Table;
use crate::explain::{Dataset, Hidden, Importance, Input, Output, Predictor};
use crate::{Error, Finding};

/// A trained network with its encoders, its thresholds and how it was made. Deserializing checks
/// that all of these fit together.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(try_from = "Parts")]
pub struct Network(Parts);

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(super) struct Parts {
    pub made: Provenance,
    pub schema: Schema,
    pub thresholds: Vec<f64>,
    pub base_rates: Vec<f64>,
    #[serde(rename = "committee")]
    pub ensemble: Ensemble,
    pub linear: Ensemble,
    pub importance: Option<Importance>,
    #[serde(rename = "known")]
    pub data: Dataset,
}

/// How a [`Network`] was made.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Provenance {
    /// The name of the table that it learned from.
    pub table: String,
    /// The number of rows that it learned from.
    pub rows: usize,
    /// Whether it was fitted again on all rows, after a twin was scored on some of them.
    pub refitted: bool,
    /// The settings that it started with.
    pub settings: Params,
    /// Later changes of rate or momentum.
    pub changes: Vec<Change>,
    /// The epoch that its weights are from.
    pub epochs: usize,
    pub(super) fingerprint: u32,
}

impl TryFrom<Parts> for Network {
    type Error = &'static str;

    fn try_from(parts: Parts) -> Result<Self, Self::Error> {
        let Parts { schema, thresholds, base_rates, ensemble, linear, importance, data, .. } =
            &parts;
        let outputs = schema.width();
        let fits = !schema.inputs.is_empty()
            && schema.targets.iter().all(|target| target.width() > 0)
            && ensemble.fits(schema)
            && linear.fits(schema)
            && [thresholds.len(), base_rates.len()] == [outputs; 2]
            && !data.is_empty()
            && data.fits(&schema.inputs, outputs)
            && importance.as_ref().is_none_or(|importance| importance.fits(schema.inputs.len()));
        if fits { Ok(Self(parts)) } else { Err("its parts do not fit together") }
    }
}

impl Network {
    pub(super) fn new(parts: Parts) -> Self {
        Self(parts)
    }

    /// A row of answers for each case: probabilities, or quantities in the user's units.
    ///
    /// A case has a value for each input of the [`schema`](Self::schema): a number, a level's
    /// index, or NaN for a gap.
    pub fn predict(&self, cases: ArrayView2<f64>) -> Result<Array2<f64>, Error> {
        self.schema().check(cases)?;
        Ok(Predictor::predict(self, cases))
    }

    /// A row of answers for each of a table's rows, and what the user should know about them.
    pub fn predict_table(&self, table: &Table) -> Result<(Array2<f64>, Vec<Finding>), Error> {
        let mut notices = Vec::new();
        let cases = self.schema().cases(table, &mut notices)?;
        Ok((Predictor::predict(self, cases.view()), notices))
    }

    /// Its inputs and targets, which know how to read a table.
    pub fn schema(&self) -> &Schema {
        &self.0.schema
    }

    /// How it was made.
    pub fn made(&self) -> &Provenance {
        &self.0.made
    }

    /// For each output that is a probability, the least at which the answer is yes.
    pub fn thresholds(&self) -> &[f64] {
        &self.0.thresholds
    }

    /// Sets one output's threshold, within 0 to 1.
    pub fn set_threshold(&mut self, output: usize, threshold: f64) {
        self.0.thresholds[output] = if threshold > 0.0 { threshold.min(1.0) } else { 0.0 };
    }

    /// Keeps what was measured on held-out rows, which a refitted model has none of.
    pub(crate) fn set_importance(&mut self, importance: Option<Importance>) {
        self.0.importance = importance;
    }

    /// The weights of each of its networks, whose answers are averaged.
    #[doc(hidden)]
    pub fn nets(&self) -> &[Weights] {
        &self.0.ensemble.nets
    }

    /// For each input unit, the input that it belongs to and what it stands for.
    pub(crate) fn input_units(&self) -> Vec<(&Input, Label)> {
        let codes = self.0.ensemble.encoder.codes.iter().zip(self.inputs());
        codes
            .flat_map(|(code, input)| code.labels(input).into_iter().map(move |l| (input, l)))
            .collect()
    }

    /// What it and its yardsticks say about these rows of `known`.
    pub fn answers(&self, data: &Dataset, rows: &[usize]) -> Answers {
        let predict = |ensemble: &Ensemble| {
            ensemble.predict(self.schema(), rows.len(), |at| data.cases.row(rows[at]))
        };
        Answers {
            network: predict(&self.0.ensemble),
            linear: predict(&self.0.linear),
            actual: data.outcomes.select(Axis(0), rows),
            base_rates: self.0.base_rates.clone(),
            thresholds: self.0.thresholds.clone(),
        }
    }

    /// Whether it learned from most of these rows, so that scores on them are training scores.
    pub fn learned_from(&self, data: &Dataset) -> bool {
        let kept = &self.0.data;
        // The kept rows are a fair sample, so they tell what share of the training rows is there.
        let shared = copied_share(data, kept) * self.0.made.rows as f64;
        fingerprint(data, 0..data.len()) == self.0.made.fingerprint
            || shared >= 0.5 * data.len() as f64
    }
}

impl Predictor for Network {
    fn inputs(&self) -> &[Input] {
        &self.0.schema.inputs
    }

    fn outputs(&self) -> Vec<Output> {
        let names = self.schema().targets.iter().flat_map(|target| {
            target.outputs().into_iter().map(|name| (name, target.task() != Task::Number))
        });
        let output =
            |((name, is_probability), &base_rate)| Output { name, is_probability, base_rate };
        names.zip(&self.0.base_rates).map(output).collect()
    }

    fn predict(&self, cases: ArrayView2<f64>) -> Array2<f64> {
        self.0.ensemble.predict(self.schema(), cases.nrows(), |row| cases.row(row))
    }

    fn walker(&self) -> crate::explain::Walker<'_> {
        super::walk::walker(&self.0.ensemble, self.schema())
    }

    fn dataset(&self) -> &Dataset {
        &self.0.data
    }

    fn hidden(&self, cases: ArrayView2<f64>) -> Option<Hidden> {
        self.0.ensemble.hidden(self.schema(), cases.rows())
    }

    fn importance(&self) -> Option<&Importance> {
        self.0.importance.as_ref()
    }
}
