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
mod event;
mod export;
mod field;
mod flares;
mod forecast;
mod insight;
mod job;
mod listener;
mod notice;
mod open;
mod pace;
mod pane;
mod preview;
mod rate;
mod run;
mod saved;
mod setting;
mod solve;
mod tab;
mod terminal;
mod train;

pub use app::Workbench;
use bench::{Bench, Click, Hint, Opening, Status, move_in_list};
use context::Context;
use export::Export;
use field::Field;
use job::{JobSlot, Progress};
use listener::Listener;
use pace::Pace;
use pane::Pane;
pub(crate) use run::run;
use setting::{Change, SettingRow, step_through};
use tab::Tab;
pub(crate) use terminal::can_draw;
