//! State spaces: what the states are called, and which moves join them.

mod blocks;
mod drawing;
mod graph;
mod hanoi;
mod kind;
mod log;
mod maze;
mod names;
mod space;
mod table;

pub use blocks::Blocks;
pub(super) use drawing::lines;
pub use graph::Graph;
pub use hanoi::Hanoi;
pub use kind::WorldKind;
pub use log::{EventLog, TimeUnit};
pub use maze::Maze;
pub use names::letter;
pub use space::World;
pub use table::ColumnNames;
