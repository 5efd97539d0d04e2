//! The workbench: a shell that is the same for every bench, and a folder for each bench.
//!
//! A bench describes its screen as panes and lists the keys that work now. The shell does the
//! rest: borders, focus, zoom, cursors, dialogs, help, export, and the terminal itself.

mod app;
mod ascii;
mod bench;
mod chart;
mod consult;
mod context;
mod dialog;
mod field;
pub(crate) mod flares;
pub(crate) mod forecast;
mod insight;
mod job;
mod notice;
mod open;
mod pace;
mod pane;
mod preview;
pub(crate) mod rate;
mod run;
mod saved;
pub(crate) mod solve;
mod terminal;
pub(crate) mod train;

pub use app::Workbench;
pub(crate) use bench::{
    Bench, Click, Export, Hint, Opening, Setting, Status, Tab, move_in_list, step_through,
};
use context::Context;
use field::Field;
use job::{Job, Progress};
pub(crate) use open::open;
use pace::Pace;
use pane::Pane;
pub(crate) use run::run;
