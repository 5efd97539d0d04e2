//! One network that reads a region's features.

use ndarray::{Array2, ArrayView2, Axis};

use super::{Archive, CLASSES, Evidence};
use crate::data::Table;
use crate::explain::{Dataset, Input, InputKind, Output, Predictor};
use crate::net::{Network, Schema};
use crate::{Error, Finding, Setting};

/// The columns of the three McIntosh letters: all that the rows of 1978 share with a report.
pub(super) const LETTERS: [&str; 3] = ["zurich", "spot_size", "distribution"];
/// The McIntosh classes of Zurich class B.
const B_CLASSES: [[&str; 3]; 2] = [["B", "X", "O"], ["B", "X", "I"]];

/// A network that predicts flares from the columns of an [`Archive`].
///
/// Zurich class A, a lone pore, is the quietest class, and the 1978 rows have none. For a network
/// that has never seen one, it gets the least of the answers for class B.
#[derive(Debug)]
pub struct RegionModel {
    pub network: Network,
    /// The network's own, with a level for class A.
    schema: Schema,
    /// The network's output for each of the [`CLASSES`].
    columns: [Option<usize>; 3],
    unseen_a: Option<UnseenA>,
    /// What its inputs need to be known.
    pub needs: Evidence,
}

#[derive(Debug)]
struct UnseenA {
    /// The Zurich input, and its levels for classes A and B.
    zurich: usize,
    a: f64,
    b: f64,
    /// For each of the [`B_CLASSES`], the inputs and levels that spell it.
    b_classes: [Vec<(usize, f64)>; 2],
}

impl RegionModel {
    /// Takes a network whose inputs an archive holds, and that predicts some class of flare. `name`
    /// is what an error calls it.
    pub fn new(name: &str, network: Network) -> Result<Self, Error> {
        let known = Vec::from_iter(Archive::columns());
        let header = Table::from_rows::<&str>(name, &known, []);
        let names = network.inputs().iter().map(|input| input.name.as_str());
        let (held, lacking): (Vec<&str>, Vec<&str>) =
            names.partition(|name| header.column(name).is_some());
        if !lacking.is_empty() {
            let needs =
                format!("the model needs {}, which a report does not hold", lacking.join(", "));
            let refusal = Error::new(name, needs);
            return Err(match held.is_empty() {
                false => refusal.offering(Setting::Ignore, lacking.join(","), "to train it again"),
                true => refusal.advising(format!("train one on some of {}", known[2..].join(", "))),
            });
        }
        let reads = |evidence: Evidence| {
            let mut held = held.iter().filter_map(|name| header.column(name));
            held.any(|column| evidence.columns().any(|name| name == column.name()))
        };
        let needs = Evidence {
            growth: reads(Evidence { growth: true, flares: false }),
            flares: reads(Evidence { growth: false, flares: true }),
        };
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
        Ok(Self { network, schema, columns, unseen_a, needs })
    }

    /// A case for each row of a table of features. `notices` gains any level that is new to it.
    pub fn cases(
        &self,
        features: &Table,
        notices: &mut Vec<Finding>,
    ) -> Result<Array2<f64>, Error> {
        self.schema.cases(features, notices)
    }

    /// For each case, the probability of each of the [`CLASSES`], or NaN for one that it lacks.
    pub fn probabilities(&self, cases: ArrayView2<f64>) -> Vec<[f64; 3]> {
        let answers = self.predict(cases);
        let of_case =
            |row| self.columns.map(|column| column.map_or(f64::NAN, |at| answers[[row, at]]));
        (0..cases.nrows()).map(of_case).collect()
    }

    /// Whether it predicts one of the [`CLASSES`].
    pub fn predicts(&self, class: usize) -> bool {
        self.columns[class].is_some()
    }
}

impl Predictor for RegionModel {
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

    fn has_real_cases(&self) -> bool {
        self.network.has_real_cases()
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
