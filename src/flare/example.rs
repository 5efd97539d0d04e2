//! The bundled flare table's settings, which are those of the TheoNet paper.

use super::CLASSES;
use crate::data::Example;
use crate::net::{Formula, Holdout, Task};

/// The ten categories, with their levels in the order of the paper's Figure 1.
const ORDERS: [(&str, &[&str]); 10] = [
    ("zurich", &["A", "B", "C", "D", "E", "F", "H"]),
    ("spot_size", &["X", "R", "S", "A", "H", "K"]),
    ("distribution", &["X", "O", "I", "C"]),
    ("activity", &["reduced", "unchanged"]),
    ("evolution", &["decay", "no growth", "growth"]),
    ("previous_flares", &["below M1", "one M1", "more than one M1"]),
    ("historically_complex", &["yes", "no"]),
    ("became_complex", &["yes", "no"]),
    ("area_class", &["small", "large"]),
    ("largest_spot_area", &["up to 5", "above 5"]),
];

/// The areas in the paper's Figure 2, for each class.
const PUBLISHED: [(&str, [f64; 3]); 2] =
    [("THEO", [0.68, 0.70, 0.78]), ("TheoNet", [0.71, 0.78, 0.90])];

/// What a reader of a rule must know about one of the example's inputs.
pub(crate) fn caveat(input: &str) -> Option<&'static str> {
    (input == "historically_complex").then_some(
        "In the 1978 data, historically_complex looks swapped at its source: 40 of the 43 regions \
         of class F, the most complex, are \"no\".",
    )
}

/// Whether each class of flare follows, learned on one stratified half and tested on the other.
pub fn formula() -> Formula {
    let order = |(name, levels): (&str, &[&str])| {
        (name.to_owned(), levels.iter().map(|&level| level.to_owned()).collect())
    };
    Formula {
        task: Some(Task::Event),
        // A class that is not a target is still an outcome, and no input.
        ignore: CLASSES.map(String::from).into(),
        orders: ORDERS.map(order).into(),
        holdout: Holdout::RANDOM,
        test_share: 0.5,
        ..Formula::new(CLASSES)
    }
}

/// Each system's published a' for an output, if the table of this name is the example.
pub(crate) fn published(table: &str, output: &str) -> Vec<(&'static str, f64)> {
    let class = CLASSES.iter().position(|&class| class == output);
    let class = class.filter(|_| table == Example::Flares.name());
    PUBLISHED.iter().filter_map(|(system, areas)| Some((*system, areas[class?]))).collect()
}
