//! Explanations in the user's own words, as sentences, sheets and figures.

mod importance;
mod rules;
mod units;
mod why;
pub mod words;

pub use importance::{importance_figure, importance_section, importance_sheet, importance_verdict};
pub use rules::{rules_section, rules_sheet, rules_verdict};
pub use units::{
    effects_figure, stimuli_figure, unit_rule, units_section, units_sheet, units_verdict,
};
pub use why::{Reasons, similar_sheet, why_figure, why_section, why_sentence};
