//! What a points table is to copy of a model, and the cases that it is fitted on.

use ndarray::Array2;
use rand::rngs::Xoshiro256PlusPlus;
use rand::{RngExt, SeedableRng};

use crate::elicit::{KnowledgeBase, Order};
use crate::explain::{InputKind, Predictor};
use crate::report::text;
use crate::store::model::Model;

/// The table is fitted on at most so many cases.
pub const MAX_CASES: usize = 20_000;
/// A level with fewer cases than this is given to so many others, for the model to answer.
const FEWEST_CASES: usize = 4;

/// What a table is to copy of a model.
pub struct Brief {
    /// For each input, as in [`Term::direction`].
    pub directions: Vec<f64>,
    /// Each input and level that gives the worst outcome.
    pub vetoes: Vec<(usize, usize)>,
    /// The least and the greatest possible outcome.
    pub bounds: (f64, f64),
}

impl Brief {
    pub fn of(model: &Model, output: usize) -> Self {
        match model {
            Model::Network(network) => {
                let mut directions = vec![0.0; network.inputs().len()];
                network
                    .schema()
                    .monotone
                    .iter()
                    .for_each(|&(at, it)| directions[at] = it.sign().into());
                let rule = &network.estimator().outputs[output];
                Self {
                    directions,
                    vetoes: Vec::new(),
                    bounds: (rule.clamp(f64::MIN), rule.clamp(f64::MAX)),
                }
            }
            Model::KnowledgeBase(knowledge) => {
                let sign =
                    |order| f64::from(order == Order::Rising) - f64::from(order == Order::Falling);
                let (directions, scale) = (
                    knowledge.orders().into_iter().map(sign).collect(),
                    knowledge.domain().scale(),
                );
                Self {
                    directions,
                    vetoes: knowledge.constraints.vetoes.clone(),
                    bounds: (scale.low, scale.high),
                }
            }
        }
    }

    /// An input's levels that are no veto.
    pub fn open_levels(&self, input: usize, count: usize) -> Vec<usize> {
        (0..count).filter(|&level| !self.vetoes.contains(&(input, level))).collect()
    }
}

/// Every case that is neither vetoed nor forbidden, or a random sample if there are too many.
pub fn domain_cases(knowledge: &KnowledgeBase, brief: &Brief) -> (String, Array2<f64>) {
    let (domain, mut random) = (knowledge.domain(), Xoshiro256PlusPlus::seed_from_u64(0));
    let levels = Vec::from_iter(
        domain
            .level_counts()
            .into_iter()
            .enumerate()
            .map(|(at, count)| brief.open_levels(at, count)),
    );
    let size = levels.iter().fold(1, |size: usize, it| size.saturating_mul(it.len()));
    let mut case = |mut digits: usize| {
        let pick = |levels: &Vec<usize>| {
            let at = if size > MAX_CASES {
                random.random_range(0..levels.len())
            } else {
                digits % levels.len()
            };
            digits /= levels.len();
            levels[at]
        };
        Vec::from_iter(levels.iter().map(pick))
    };
    let cases =
        Vec::from_iter((0..size.min(MAX_CASES)).map(&mut case).filter(|case| domain.allows(case)));
    let count = text::fixed(cases.len() as f64, 0);
    let which = if size > MAX_CASES {
        format!("{count} random cases")
    } else {
        format!("all {count} possible cases")
    };
    let which = if brief.vetoes.is_empty() { which } else { which + " without a veto" };
    (which, Array2::from_shape_fn((cases.len(), levels.len()), |(row, at)| cases[row][at] as f64))
}

/// Adds cases for each level that the model knows and the cases lack, so that it too gets its points.
pub fn cover_levels(cases: &mut Array2<f64>, model: &dyn Predictor, brief: &Brief) {
    let (rows, mut random) = (cases.nrows(), Xoshiro256PlusPlus::seed_from_u64(0));
    for (at, input) in model.inputs().iter().enumerate() {
        let InputKind::Levels { levels, .. } = &input.kind else { continue };
        let mut counts = vec![0; levels.len()];
        cases
            .column(at)
            .iter()
            .filter(|it| !it.is_nan())
            .for_each(|&level| counts[level as usize] += 1);
        for level in brief.open_levels(at, levels.len()) {
            for _ in counts[level]..FEWEST_CASES.min(rows) {
                let mut case = cases.row(random.random_range(0..rows)).to_owned();
                case[at] = level as f64;
                // It has the width of the rest.
                let _ = cases.push_row(case.view());
            }
        }
    }
}
