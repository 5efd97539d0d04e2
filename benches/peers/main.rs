//! Times Tacit and its peers on the same work, in one run, and prints the ratios.
//!
//! `TACIT_DATA=FOLDER cargo bench --bench peers [-- PART..]`; docs/benchmarks.md has the set-up.
#![allow(clippy::unwrap_used, reason = "a benchmark that cannot run should stop")]

mod forecast;
mod measure;
mod rate;
mod solve;
#[path = "../../tests/support/mod.rs"]
mod support;
mod train;
#[cfg(target_os = "linux")]
mod workbench;

/// Each part's name, and the function that prints its rows.
const PARTS: &[(&str, fn())] = &[
    ("backprop", train::backprop),
    ("fit", train::fit),
    ("predict", train::predict),
    ("train-growth", train::growth),
    ("forecast", forecast::run),
    ("rate", rate::run),
    ("solve", solve::run),
    // It prints a table of its own, so it comes last.
    #[cfg(target_os = "linux")]
    ("workbench", workbench::run),
];

fn main() {
    // Every peer gets one core, and so does Tacit.
    rayon::ThreadPoolBuilder::new().num_threads(1).use_current_thread().build_global().unwrap();
    let wanted: Vec<String> = std::env::args().skip(1).filter(|it| !it.starts_with('-')).collect();
    measure::header();
    for (name, run) in PARTS {
        if wanted.is_empty() || wanted.iter().any(|part| part == name) {
            run();
        }
    }
}
