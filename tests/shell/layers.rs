//! Imports point down the list of layers only, and models know no terminal, file or clock.

use std::path::{Path, PathBuf};

/// From the top. A module may use those after it.
const LAYERS: [&str; 20] = [
    "cli",
    "tui",
    "job",
    "config",
    "export",
    "report",
    "store",
    "flare",
    "elicit",
    "forecast",
    "solve",
    "net",
    "neurosolver",
    "explain",
    "score",
    "data",
    "math",
    "finding",
    "method",
    "wording",
];
const MODELS: [&str; 9] =
    ["flare", "elicit", "forecast", "solve", "net", "neurosolver", "explain", "score", "math"];

/// Each source file of a layer with its code, without comments and unit tests.
fn sources(layer: &str) -> Vec<(PathBuf, String)> {
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("src");
    let (mut paths, mut sources) =
        (vec![root.join(layer), root.join(format!("{layer}.rs"))], vec![]);
    while let Some(path) = paths.pop() {
        paths.extend(path.read_dir().into_iter().flatten().flatten().map(|entry| entry.path()));
        let is_test = path.iter().rev().take(2).any(|part| part == "tests" || part == "tests.rs");
        if let Some(text) = std::fs::read_to_string(&path).ok().filter(|_| !is_test) {
            let code = text.split("#[cfg(test)]\nmod tests {").next().unwrap_or_default().lines();
            sources.push((path, code.filter(|line| !line.trim().starts_with("//")).collect()));
        }
    }
    assert!(!sources.is_empty(), "there is no layer {layer}");
    sources
}

#[test]
fn imports_point_down() {
    for (depth, layer) in LAYERS.iter().enumerate() {
        for (path, code) in sources(layer) {
            for list in code.split("use crate::{").skip(1).filter_map(|rest| rest.split(';').next())
            {
                assert!(!list.contains("::"), "{path:?} hides its imports in a list");
            }
            for above in &LAYERS[..depth] {
                assert!(!code.contains(&format!("crate::{above}")), "{path:?} uses {above}");
            }
        }
    }
}

#[test]
fn models_know_no_terminal_file_or_clock() {
    for (path, code) in MODELS.into_iter().flat_map(sources) {
        for word in ["ratatui", "crossterm", "println!", "std::fs", "Instant", "::now()"] {
            assert!(!code.contains(word), "{path:?} uses {word}");
        }
    }
}

#[test]
fn every_module_is_in_a_layer() {
    let modules = include_str!("../../src/lib.rs").lines().filter_map(|it| it.split_once("mod "));
    let modules: Vec<_> = modules.filter_map(|(_, name)| name.strip_suffix(';')).collect();
    assert!(modules.len() == LAYERS.len() && modules.iter().all(|name| LAYERS.contains(name)));
}
