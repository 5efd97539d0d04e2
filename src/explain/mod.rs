//! Reasons for any model's answers. Trained networks and elicited knowledge bases both speak
//! through [`Predictor`], so each kind of explanation is written once.
//!
//! | Question | Answer |
//! |---|---|
//! | Why this answer? | [`Explainer`]: Shapley values, and the most [`Neighbour`] known cases |
//! | What has it learned? | [`Rules`] |
//! | What does each hidden unit do? | [`Unit`] |
//! | Which inputs matter? | [`Importance`] |
//! | What does each do, alone and in pairs? | [`Effect`], [`Interaction`] |
//!
//! ```
//! use ndarray::{Array2, ArrayView2, Axis, array};
//! use tacit::explain::{Explainer, Input, InputKind, Dataset, Output, Predictor};
//!
//! /// The area of a rectangle.
//! struct Area(Vec<Input>, Dataset);
//!
//! impl Predictor for Area {
//!     fn inputs(&self) -> &[Input] {
//!         &self.0
//!     }
//!     fn outputs(&self) -> Vec<Output> {
//!         vec![Output { name: "area".into(), is_probability: false, base_rate: 1.0 }]
//!     }
//!     fn predict(&self, cases: ArrayView2<f64>) -> Array2<f64> {
//!         cases.product_axis(Axis(1)).insert_axis(Axis(1))
//!     }
//!     fn dataset(&self) -> &Dataset {
//!         &self.1
//!     }
//! }
//!
//! let side = |name: &str| Input { name: name.into(), kind: InputKind::Number { low: 0.0, high: 9.0 } };
//! let square = Dataset { cases: array![[1.0, 1.0]], outcomes: array![[1.0]], labels: vec!["square".into()] };
//! let model = Area(vec![side("width"), side("height")], square);
//!
//! let why = Explainer::new(&model).why(array![3.0, 2.0].view());
//! assert_eq!((why.base[0], why.prediction[0]), (1.0, 6.0));
//! assert_eq!(why.contributions, array![[3.0], [2.0]]);
//! ```

mod background;
mod dataset;
mod effects;
mod game;
mod importance;
mod input;
mod neighbours;
mod permutation;
mod predictor;
mod profile;
mod rules;
mod shapley;
#[cfg(test)]
pub(crate) mod toy;
mod units;
mod walk;

use crate::math::{mean, variance};
use ndarray::ArrayView1;
use rand::SeedableRng;
use rand::rngs::Xoshiro256PlusPlus;

pub use dataset::Dataset;
pub use effects::{Effect, Interaction};
pub use importance::{Estimate, Importance};
pub use input::{Input, InputKind};
pub use neighbours::Neighbour;
pub use predictor::{Hidden, Output, Predictor};
pub use profile::Marginal;
pub(crate) use profile::Profile;
pub use rules::{Condition, Rule, Rules, Test};
pub use shapley::{Attribution, Explainer};
pub use units::{Sensitivity, Unit};
pub use walk::{Walk, Walker};

/// Hears what share of some long work is done, and answers whether to go on. Work that is told to
/// stop gives `None`.
pub type Watcher<'a> = &'a (dyn Fn(f64) -> bool + Sync);

/// Explanations draw on fixed streams, so that one model always gives the same reasons.
fn stream(number: usize) -> Xoshiro256PlusPlus {
    Xoshiro256PlusPlus::seed_from_u64(number as u64)
}

/// Whether two values of an input are the same. Two missing values are.
fn same(one: f64, other: f64) -> bool {
    one == other || (one.is_nan() && other.is_nan())
}

/// A case as a key, which is the same for cases that are the [`same`] on every input.
fn bits(case: ArrayView1<f64>) -> Vec<u64> {
    case.iter()
        .map(|&value| if value.is_nan() { u64::MAX } else { (value + 0.0).to_bits() })
        .collect()
}
