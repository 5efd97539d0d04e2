//! Walks: cases that each differ from the one before in a single input.
//!
//! Shapley values and importances ask a model about little else. A network can answer each step for
//! the cost of one input, where a whole case costs as much as all of them.

use ndarray::{Array2, ArrayView1, ArrayView2, Axis};

/// The most values in one batch of cases put to a model, which keeps wide tables in a few megabytes.
const BATCH_CELLS: usize = 1 << 18;

/// An input's place in a case, and its new value.
pub type Step = (usize, f64);

/// Takes a case and some steps. Gives a row of answers for the case, then one after each step. They
/// may differ from [`predict`](super::Predictor::predict)'s by rounding.
pub type Walker<'a> = Box<dyn Fn(ArrayView1<f64>, &[Step]) -> Array2<f64> + Send + Sync + 'a>;

/// The walker that suits any model: it spells out every case.
pub(super) fn by_whole_cases<'a>(
    outputs: usize,
    predict: impl Fn(ArrayView2<f64>) -> Array2<f64> + Send + Sync + 'a,
) -> Walker<'a> {
    Box::new(move |start, steps| {
        let (mut case, mut steps) = (start.to_owned(), steps.iter());
        let mut answers = Array2::zeros((steps.len() + 1, outputs));
        let batch = (BATCH_CELLS / case.len().max(1)).max(1);
        for mut answers in answers.axis_chunks_iter_mut(Axis(0), batch) {
            let mut cases = Array2::zeros((answers.nrows(), case.len()));
            for mut row in cases.rows_mut() {
                row.assign(&case);
                if let Some(&(input, value)) = steps.next() {
                    case[input] = value;
                }
            }
            answers.assign(&predict(cases.view()));
        }
        answers
    })
}
