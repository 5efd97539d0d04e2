//! What a model must offer to be consulted and explained.

use ndarray::{Array2, ArrayView1, ArrayView2};

use super::{Dataset, Importance, Input, Walker, walk};

/// One column of a model's answer.
#[derive(Clone, Debug, PartialEq)]
pub struct Output {
    /// What is predicted: `C`, `species = Adelie`, `rating`.
    pub name: String,
    /// Whether it is a probability. If not, it is a quantity in the user's units.
    pub is_probability: bool,
    /// The mean outcome of all the cases that the model learned from.
    pub base_rate: f64,
}

/// A network's hidden layer, as it responds to some cases.
#[derive(Clone, Debug, PartialEq)]
pub struct Hidden {
    /// A row for each case, and a column for each unit.
    pub activations: Array2<f64>,
    /// A row for each unit, and a column for each output: what one step of activation adds to a
    /// probability's log-odds, or to a quantity in the user's units.
    pub weights: Array2<f64>,
}

/// A fitted model, seen from outside.
///
/// A case is a row with one value for each input: a level's index or a quantity, NaN when missing.
pub trait Predictor: Send + Sync {
    /// The columns of a case.
    fn inputs(&self) -> &[Input];

    /// The columns of [`predict`](Self::predict)'s answer.
    fn outputs(&self) -> Vec<Output>;

    /// A row for each case: probabilities, or quantities in the user's units.
    fn predict(&self, cases: ArrayView2<f64>) -> Array2<f64>;

    /// A way to answer for cases that differ in one input at a time. A model overrides this if it
    /// has a quicker one than asking [`predict`](Self::predict).
    fn walker(&self) -> Walker<'_> {
        walk::by_whole_cases(self.outputs().len(), |cases| self.predict(cases))
    }

    /// The cases that the model learned from, or a sample of them.
    fn dataset(&self) -> &Dataset;

    /// For each output, the range that the case's outcome is expected in, if the model knows.
    fn interval(&self, _case: ArrayView1<f64>) -> Option<Vec<(f64, f64)>> {
        None
    }

    /// The hidden layer's response, if there is such a layer.
    fn hidden(&self, _cases: ArrayView2<f64>) -> Option<Hidden> {
        None
    }

    /// The importance of the inputs, if it was measured on held-out rows when the model was made.
    fn importance(&self) -> Option<&Importance> {
        None
    }
}
