//! Taking a model out of Tacit: as ONNX, as a calculator, or as a table of points.

mod calculator;
#[cfg(test)]
mod interpreter;
mod onnx;
pub mod points;
mod program;
mod quantities;
#[cfg(test)]
mod tests;

pub use calculator::calculator;
pub use onnx::onnx;
