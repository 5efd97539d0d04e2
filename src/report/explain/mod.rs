//! Explanations in the user's own words, as sentences, sheets and figures.

mod account;
mod effects;
mod importance;
mod rules;
mod units;
mod what_if;
mod why;
pub mod words;

pub use account::Account;
pub use effects::{Effects, effect_figure};
pub use importance::{
    NO_IMPORTANCE, importance_figure, importance_section, importance_sheet, importance_verdict,
};
pub use rules::{rules_figure, rules_listing, rules_section, rules_sheet, rules_verdict};
pub use units::{
    effects_figure, sensitivities_figure, unit_rule, units_section, units_sheet, units_verdict,
};
pub use what_if::WhatIf;
pub use why::{Reasons, similar_sheet, why_figure, why_section, why_sentence};
