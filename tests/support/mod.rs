//! Three ways to use the program in a test: as a command, as a workbench in memory, and as the
//! real binary in a pseudo-terminal. Each has a home folder of its own.
#![allow(dead_code, unused_imports, clippy::unwrap_used, reason = "each test binary uses a part")]

mod home;
#[cfg(unix)]
mod pty;
mod screen;
#[cfg(target_os = "linux")]
mod usage;

use std::path::PathBuf;

pub use home::Home;
#[cfg(unix)]
pub use pty::Pty;
pub use screen::Screen;

/// Only a test that is about to fail waits this long.
pub const PATIENCE: std::time::Duration = std::time::Duration::from_secs(60);

/// A file in the folder that `TACIT_DATA` names.
pub fn data(path: &str) -> String {
    let folder = std::env::var("TACIT_DATA").expect("TACIT_DATA names the folder of check data");
    format!("{folder}/{path}")
}

/// A file in `tests/fixtures`.
pub fn fixture(name: &str) -> String {
    let path: PathBuf = [env!("CARGO_MANIFEST_DIR"), "tests", "fixtures", name].iter().collect();
    path.display().to_string()
}

/// A command line's words, split as a shell would.
fn words(arguments: &str) -> Vec<String> {
    shlex::split(arguments).unwrap()
}
