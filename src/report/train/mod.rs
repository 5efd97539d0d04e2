//! Training's figures, sheets and pages. The bench and the HTML report draw the same ones.

mod detection;
mod function;
mod learning;
mod numbers;
mod page;
mod predictions;
mod scores;
mod sweep;
mod weights;

pub use detection::{confusion, precision_recall, reliability, roc};
pub use function::{Axes, Slice, Thumbnail};
pub use learning::{error_curves, live_roc};
pub use numbers::{predicted_against_actual, residuals};
pub use page::Account;
pub use predictions::{Added, Predictions, RATING_COLUMNS, added_columns};
pub use scores::{breakdown, score_sheets, scores_in_full};
pub use sweep::{Measure, cell_name, sweep_grid, sweep_page, sweep_sheet};
pub use weights::{hinton, input_names, restless_weights};

/// A score that lies within ±1, as the paper prints it: `.74`, `-.03`.
fn short(score: f64) -> String {
    if score.is_nan() {
        return "undefined".into();
    }
    let digits = super::text::fixed(score, 2);
    if score.abs() < 1.0 { digits.replacen("0.", ".", 1) } else { digits }
}
