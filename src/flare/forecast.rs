//! From a day's regions to their chances of a flare.

use std::sync::Arc;

use ndarray::{Array2, ArrayView2, Axis};

use super::{CLASSES, Summary, example};
use crate::Error;
use crate::Finding;
use crate::Method;
use crate::Setting;
use crate::data::{Example, ReadOptions, Table};
use crate::explain::{Dataset, Input, InputKind, Output, Predictor};
use crate::net::{Formula, Network, Params, Problem, Run, Schema};

/// The columns of the three McIntosh letters: all that the bundled rows share with a report.
const LETTERS: [&str; 3] = ["zurich", "spot_size", "distribution"];
/// The McIntosh classes of Zurich class B.
const B_CLASSES: [[&str; 3]; 2] = [["B", "X", "O"], ["B", "X", "I"]];

/// A network that reads Solar Region Summaries.
///
/// Zurich class A, a lone pore, is the quietest class, and the 1978 rows have none. For a network
/// that has never seen one, it gets the least of the answers for class B.
pub struct Forecaster {
    network: Network,
    /// The network's own, with a level for class A.
    schema: Schema,
    /// The network's output for each of the [`CLASSES`].
    columns: [Option<usize>; 3],
    unseen_a: Option<UnseenA>,
}

struct UnseenA {
    /// The Zurich input, and its levels for classes A and B.
    zurich: usize,
    a: f64,
    b: f64,
    /// For each of the [`B_CLASSES`], the inputs and levels that spell it.
    b_classes: [Vec<(usize, f64)>; 2],
}

/// One day's chances of a flare within 24 hours. A class that the model lacks has NaN.
#[derive(Clone, Debug)]
pub struct Forecast {
    /// The report, with a further notice for any value that the model has never seen.
    pub summary: Summary,
    /// Each region as the model sees it.
    pub cases: Array2<f64>,
    /// For each region, the chance of each of the [`CLASSES`].
    pub chances: Vec<[f64; 3]>,
    columns: [Option<usize>; 3],
}

impl Forecaster {
    /// Learns the chances of each McIntosh class from the bundled rows of 1978.
    pub fn bundled(method: Method, seed: u64) -> Result<Self, Error> {
        let table = Table::read(&Example::Flares.source(), &ReadOptions::default())?;
        let formula = Formula { inputs: LETTERS.map(String::from).into(), ..example::formula() };
        // With itself as the test table, none of its rows is held out.
        let problem = Arc::new(Problem::new(&table, Some(&table), &formula, seed)?);
        let run = Run::new(problem, Params::new(method, seed));
        let run = run.map_err(|cause| Error::new(table.name(), cause.to_string()))?;
        Self::new(table.name(), run.finish().network())
    }

    /// Takes a network whose inputs a report holds, and that predicts some class of flare. `name`
    /// is what an error calls it.
    pub fn new(name: &str, network: Network) -> Result<Self, Error> {
        let report = Table::from_rows::<&str>(name, &Summary::COLUMNS, []);
        let names = network.inputs().iter().map(|input| input.name.as_str());
        let (held, lacking): (Vec<&str>, Vec<&str>) =
            names.partition(|name| report.column(name).is_some());
        if !lacking.is_empty() {
            let needs =
                format!("the model needs {}, which a report does not hold", lacking.join(", "));
            let refusal = Error::new(name, needs);
            return Err(match held.is_empty() {
                false => refusal.offering(Setting::Ignore, lacking.join(","), "to train it again"),
                true => refusal
                    .advising(format!("train one on some of {}", Summary::COLUMNS[2..].join(", "))),
            });
        }
        let outputs = network.outputs();
        let is_class = |output: &Output, class| {
            output.is_probability && output.name.eq_ignore_ascii_case(class)
        };
        let columns =
            CLASSES.map(|class| outputs.iter().position(|output| is_class(output, class)));
        if columns == [None; 3] {
            return Err(Error::new(
                name,
                "the model gives no chance of a flare; train it on the events C, M and X",
            ));
        }
        let mut schema = network.schema().clone();
        let unseen_a = UnseenA::add_to(&mut schema.inputs, network.dataset());
        Ok(Self { network, schema, columns, unseen_a })
    }

    /// The network behind it.
    pub fn network(&self) -> &Network {
        &self.network
    }

    /// The chances for one report.
    pub fn forecast(&self, mut summary: Summary) -> Result<Forecast, Error> {
        let mut unseen = Vec::new();
        let cases = self.schema.cases(&summary.table(), &mut unseen)?;
        summary
            .notices
            .extend(unseen.into_iter().map(|it: Finding| it.located(&summary.name, None)));
        let answers = self.predict(cases.view());
        let chances =
            |region| self.columns.map(|column| column.map_or(f64::NAN, |at| answers[[region, at]]));
        Ok(Forecast {
            chances: (0..cases.nrows()).map(chances).collect(),
            summary,
            cases,
            columns: self.columns,
        })
    }
}

impl Predictor for Forecaster {
    fn inputs(&self) -> &[Input] {
        &self.schema.inputs
    }

    fn outputs(&self) -> Vec<Output> {
        self.network.outputs()
    }

    fn predict(&self, cases: ArrayView2<f64>) -> Array2<f64> {
        let Some(UnseenA { zurich, a, b, b_classes }) = &self.unseen_a else {
            return Predictor::predict(&self.network, cases);
        };
        let pores: Vec<usize> =
            (0..cases.nrows()).filter(|&row| cases[[row, *zurich]] == *a).collect();
        let mut cases = cases.to_owned();
        pores.iter().for_each(|&row| cases[[row, *zurich]] = *b);
        let mut answers = Predictor::predict(&self.network, cases.view());
        for spelling in b_classes {
            let mut as_b = cases.select(Axis(0), &pores);
            spelling.iter().for_each(|&(input, level)| as_b.column_mut(input).fill(level));
            for (&row, ceiling) in
                pores.iter().zip(Predictor::predict(&self.network, as_b.view()).rows())
            {
                answers
                    .row_mut(row)
                    .zip_mut_with(&ceiling, |answer, &most| *answer = answer.min(most));
            }
        }
        answers
    }

    fn dataset(&self) -> &Dataset {
        self.network.dataset()
    }
}

impl UnseenA {
    /// Gives the Zurich input a level for class A, if no known case has that class and B is a level.
    fn add_to(inputs: &mut [Input], known: &Dataset) -> Option<Self> {
        let (zurich, b) = find(inputs, LETTERS[0], "B")?;
        let a = match (find(inputs, LETTERS[0], "A"), &mut inputs[zurich].kind) {
            (Some((_, a)), _) => a,
            (None, InputKind::Levels { levels, .. }) => {
                levels.push("A".into());
                levels.len() as f64 - 1.0
            }
            (None, InputKind::Number { .. }) => return None,
        };
        let spell = |class: [&str; 3]| {
            LETTERS
                .iter()
                .zip(class)
                .filter_map(|(name, letter)| find(inputs, name, letter))
                .collect()
        };
        let is_seen = known.cases.column(zurich).iter().any(|&level| level == a);
        (!is_seen).then(|| Self { zurich, a, b, b_classes: B_CLASSES.map(spell) })
    }
}

/// The place of the input of this name, and of this level in it.
fn find(inputs: &[Input], name: &str, level: &str) -> Option<(usize, f64)> {
    let at =
        inputs.iter().position(|input| input.name.replace(' ', "_").eq_ignore_ascii_case(name))?;
    let InputKind::Levels { levels, .. } = &inputs[at].kind else { return None };
    Some((at, levels.iter().position(|it| it.eq_ignore_ascii_case(level))? as f64))
}

impl Forecast {
    /// The chance that any region flares, taking the regions as independent: 1 - Π(1 - p).
    pub fn disk(&self) -> [f64; 3] {
        let quiet =
            |class: usize| self.chances.iter().map(|chances| 1.0 - chances[class]).product::<f64>();
        std::array::from_fn(|class| self.columns[class].map_or(f64::NAN, |_| 1.0 - quiet(class)))
    }

    /// A region's greatest chance over the classes.
    pub fn activity(&self, region: usize) -> f64 {
        self.chances[region].into_iter().fold(0.0, f64::max)
    }

    /// The region that is likeliest to flare, if there are any.
    pub fn most_active(&self) -> Option<usize> {
        (0..self.chances.len()).rev().max_by(|&a, &b| self.activity(a).total_cmp(&self.activity(b)))
    }
}
