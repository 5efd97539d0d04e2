//! The trained model: what is saved, consulted and explained.

use std::sync::OnceLock;

use ndarray::{Array2, ArrayView1, ArrayView2, Axis};
use serde::{Deserialize, Serialize};

use super::drift::drift;
use super::ensemble::Ensemble;
use super::estimator::{Estimator, OutputRule};
use super::problem::{Sketch, fingerprint};
use super::{Answers, Change, Label, Params, Problem, Schema, Task, Weights};
use crate::data::Table;
use crate::explain::{
    Dataset, Hidden, Importance, Input, Marginal, Output, Predictor, Profile, Walker,
};
use crate::{Error, Finding};

const MISFIT: &str = "its parts do not fit together";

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
    pub estimator: Estimator,
    pub importance: Option<Importance>,
    pub profile: Profile,
    pub sketch: Sketch,
    /// A sample of the training rows, which a saved model holds only if that was asked for.
    pub rows: Option<Dataset>,
    /// Otherwise these cases stand in for them, drawn from the profile when first needed.
    #[serde(skip)]
    pub drawn: OnceLock<Dataset>,
}

/// A network as format version 1 stored it.
#[derive(Deserialize)]
pub(crate) struct Format1 {
    made: Provenance,
    schema: Schema,
    thresholds: Vec<f64>,
    base_rates: Vec<f64>,
    committee: Ensemble,
    linear: Ensemble,
    importance: Option<Importance>,
    known: Dataset,
}

/// How a [`Network`] was made.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Provenance {
    /// The name of the table that it learned from, without its folder.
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
    /// What a miss was said to cost, beside a false alarm's 1.
    pub miss_cost: Option<f64>,
    pub(super) fingerprint: u32,
}

impl TryFrom<Parts> for Network {
    type Error = &'static str;

    fn try_from(parts: Parts) -> Result<Self, Self::Error> {
        let Parts { schema, thresholds, base_rates, estimator, importance, profile, rows, .. } =
            &parts;
        let (inputs, outputs) = (&schema.inputs, schema.width());
        let fits = !inputs.is_empty()
            && schema.targets.iter().all(|target| target.width() > 0)
            && schema.monotone.iter().all(|it| it.0 < inputs.len())
            && estimator.fits(schema)
            && [thresholds.len(), base_rates.len()] == [outputs; 2]
            && profile.fits(inputs)
            && rows.as_ref().is_none_or(|rows| !rows.is_empty() && rows.fits(inputs, outputs))
            && importance.as_ref().is_none_or(|importance| importance.fits(inputs.len()));
        if fits { Ok(Self(parts)) } else { Err(MISFIT) }
    }
}

/// It answers exactly as it did: unblended, unbounded and without intervals. It keeps its rows, and
/// its profile is made from them.
impl TryFrom<Format1> for Network {
    type Error = &'static str;

    fn try_from(old: Format1) -> Result<Self, Self::Error> {
        let Format1 { made, schema, thresholds, base_rates, committee, linear, importance, known } =
            old;
        if !known.fits(&schema.inputs, schema.width()) {
            return Err(MISFIT);
        }
        let outputs = vec![OutputRule::default(); schema.width()];
        Self::try_from(Parts {
            estimator: Estimator { ensemble: committee, linear, outputs },
            profile: Profile::new(&schema.inputs, known.cases.view()),
            sketch: Sketch::new(&known, &Vec::from_iter(0..known.len())),
            rows: Some(known),
            drawn: OnceLock::new(),
            made,
            schema,
            thresholds,
            base_rates,
            importance,
        })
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
        let cases = self.cases(table, &mut notices)?;
        Ok((Predictor::predict(self, cases.view()), notices))
    }

    /// The low and the high end of each answer's 95% prediction interval. They are NaN for a
    /// probability, and in a model that Tacit 0.1 saved.
    pub fn intervals(&self, cases: ArrayView2<f64>) -> Result<[Array2<f64>; 2], Error> {
        Ok(self.0.estimator.intervals(cases, self.predict(cases)?.view()))
    }

    /// A case for each of a table's rows. `notices` gains each way in which they differ from training.
    pub fn cases(&self, table: &Table, notices: &mut Vec<Finding>) -> Result<Array2<f64>, Error> {
        let cases = self.schema().cases(table, notices)?;
        notices.extend(self.drift(table, cases.view()));
        Ok(cases)
    }

    /// The inputs that lie outside their training range in these cases, have shifted or have gone blank.
    pub(crate) fn drift(&self, table: &Table, cases: ArrayView2<f64>) -> Vec<Finding> {
        drift(self.schema(), &self.0.profile, table, cases)
    }

    /// The arithmetic of its answers.
    #[doc(hidden)]
    pub fn estimator(&self) -> &Estimator {
        &self.0.estimator
    }

    /// The same model with no training row in it, unless they are to be kept.
    pub(super) fn keeping_rows(mut self, keep: bool) -> Self {
        self.0.rows.take_if(|_| !keep);
        self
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
        &self.0.estimator.ensemble.nets
    }

    /// For each input unit, the input that it belongs to and what it stands for.
    pub(crate) fn input_units(&self) -> Vec<(&Input, Label)> {
        let codes = self.0.estimator.ensemble.encoder.codes.iter().zip(self.inputs());
        codes
            .flat_map(|(code, input)| code.labels(input).into_iter().map(move |l| (input, l)))
            .collect()
    }

    /// What it and its yardsticks say about these rows of a problem with its schema.
    #[doc(hidden)]
    pub fn answers(&self, problem: &Problem, rows: &[usize]) -> Answers {
        let Parts { estimator, schema, .. } = &self.0;
        let cases = problem.data.cases.select(Axis(0), rows);
        let predict = |part: &Ensemble| part.predict(schema, rows.len(), |row| cases.row(row));
        let linear = predict(&estimator.linear);
        let network = estimator.finish(predict(&estimator.ensemble), || linear.clone());
        Answers {
            rows: rows.to_vec(),
            ends: estimator.intervals(cases.view(), network.view()),
            network,
            linear,
            actual: problem.data.outcomes.select(Axis(0), rows),
            weights: rows.iter().map(|&row| problem.weights[row]).collect(),
            clusters: rows.iter().map(|&row| problem.strategy.groups[row]).collect(),
            base_rates: self.0.base_rates.clone(),
            thresholds: self.0.thresholds.clone(),
        }
    }

    /// Whether it learned from most of these rows, so that scores on them are training scores.
    pub fn learned_from(&self, data: &Dataset) -> bool {
        fingerprint(data, 0..data.len()) == self.0.made.fingerprint
            || self.0.sketch.covers(data, self.0.made.rows)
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
        self.0.estimator.predict(self.schema(), cases)
    }

    fn walker(&self) -> Walker<'_> {
        super::walk::walker(&self.0.estimator, self.schema())
    }

    fn dataset(&self) -> &Dataset {
        let draw = || self.0.profile.draw(self.inputs(), self.schema().width());
        self.0.rows.as_ref().unwrap_or_else(|| self.0.drawn.get_or_init(draw))
    }

    fn has_real_cases(&self) -> bool {
        self.0.rows.is_some()
    }

    fn marginal(&self, input: usize) -> Marginal {
        self.0.profile.marginals[input].clone()
    }

    fn interval(&self, case: ArrayView1<f64>) -> Option<Vec<(f64, f64)>> {
        let [low, high] = self.intervals(case.insert_axis(Axis(0))).ok()?;
        low.iter().any(|end| !end.is_nan()).then(|| low.into_iter().zip(high).collect())
    }

    fn members(&self, cases: ArrayView2<f64>) -> Vec<Array2<f64>> {
        self.0.estimator.ensemble.each(self.schema(), cases.rows())
    }

    fn hidden(&self, cases: ArrayView2<f64>) -> Option<Hidden> {
        let mut hidden = self.0.estimator.ensemble.hidden(self.schema(), cases.rows())?;
        for (mut weights, rule) in
            hidden.weights.columns_mut().into_iter().zip(&self.0.estimator.outputs)
        {
            weights *= 1.0 - rule.linear_share;
        }
        Some(hidden)
    }

    fn importance(&self) -> Option<&Importance> {
        self.0.importance.as_ref()
    }
}
