//! What a model must offer to be consulted and explained.

use ndarray::{Array2, ArrayView1, ArrayView2};

use super::{Dataset, Importance, Input, Marginal, Walker, walk};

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

    /// The cases that the model learned from, a sample of them, or made-up cases like them.
    fn dataset(&self) -> &Dataset;

    /// Whether the [`dataset`](Self::dataset) is real. If it is made up, it has no outcomes.
    fn has_real_cases(&self) -> bool {
        true
    }

    /// The histogram of one input in the cases that the model learned from.
    fn marginal(&self, input: usize) -> Marginal {
        Marginal::new(&self.inputs()[input].kind, self.dataset().cases.column(input))
    }

    /// The answers of each network, if the model has several.
    fn members(&self, _cases: ArrayView2<f64>) -> Vec<Array2<f64>> {
        Vec::new()
    }

    /// For each output, the range that the case's outcome is expected in, if the model knows.
    /// An output without one has NaN.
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
