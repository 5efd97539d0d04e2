//! Results, described once as data: [`Figure`]s, [`Sheet`]s, and the [`Page`]s that hold them.
//!
//! The terminal, SVG, HTML, plain text and CSV are all drawn from these descriptions. The
//! submodules named after the benches turn each model's results into them.

mod axis;
mod bars;
mod csv;
pub mod explain;
mod figure;
pub mod flare;
pub mod forecast;
mod html;
mod ink;
mod page;
pub mod rate;
mod regions;
mod sheet;
pub mod solve;
mod svg;
pub mod text;
pub mod train;

pub use axis::{Axis, Scale, Ticks, day_number};
pub use bars::{Bar, BarScale, Bars};
pub use csv::CsvWriter;
pub use figure::{Drawing, Figure, Grid, Plot, Series, Shade, Shape};
pub use ink::Ink;
pub use page::{Block, Page};
pub use regions::{Regions, Tint};
pub use sheet::{Cell, Sheet};
