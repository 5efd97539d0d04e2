//! The Solve bench's results: plans as rows and pages, and a run as sentences and as a trace.

pub(crate) mod log;
mod page;
mod picture;
mod rows;
mod trace;
pub(crate) mod words;

pub use page::{PlanLengths, plan_page};
pub use rows::{write_csv, write_json};
pub use trace::write_trace;
