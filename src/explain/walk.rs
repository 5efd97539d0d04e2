//! Walks: cases that each differ from the one before in a single input.
//!
//! Shapley values and importances ask a model about little else. A network can answer each step for
//! the cost of one input, where a whole case costs as much as all of them.

use ndarray::{Array2, ArrayView1, ArrayView2, Axis};

/// The most values in one batch of cases put to a model, which keeps wide tables in a few megabytes.
const BATCH_CELLS: usize = 1 << 18;

/// A walk that starts at some case, and goes among the mixtures of that case with another.
#[derive(Clone, Debug)]
pub struct Walk<'a> {
    /// The other case.
    pub other: ArrayView1<'a, f64>,
    /// At each step, the input that switches to the other case's value, or back if it has that.
    pub steps: Vec<usize>,
}

/// Takes a case and some walks from it. Gives a row of answers for the case, then one after each step
/// of each walk. They may differ from [`predict`](super::Predictor::predict)'s by rounding.
pub type Walker<'a> = Box<dyn Fn(ArrayView1<f64>, &[Walk]) -> Array2<f64> + Send + Sync + 'a>;

/// The walker that suits any model: it spells out every case.
pub(super) fn by_whole_cases<'a>(
    outputs: usize,
    predict: impl Fn(ArrayView2<f64>) -> Array2<f64> + Send + Sync + 'a,
) -> Walker<'a> {
    Box::new(move |start, walks| {
        let along = walks.iter().flat_map(|walk| {
            let (mut case, mut spare) = (start.to_vec(), walk.other.to_vec());
            walk.steps.iter().map(move |&input| {
                std::mem::swap(&mut case[input], &mut spare[input]);
                case.clone()
            })
        });
        let mut cases = [start.to_vec()].into_iter().chain(along);
        let steps: usize = walks.iter().map(|walk| walk.steps.len()).sum();
        let mut answers = Array2::zeros((steps + 1, outputs));
        let batch = (BATCH_CELLS / start.len().max(1)).max(1);
        for mut answers in answers.axis_chunks_iter_mut(Axis(0), batch) {
            let values = cases.by_ref().take(batch).flatten().collect();
            let cases = Array2::from_shape_vec((answers.nrows(), start.len()), values);
            answers.assign(&predict(cases.unwrap_or_default().view()));
        }
        answers
    })
}
