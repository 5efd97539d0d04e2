//! What Tacit keeps on disk: model files, and studies with their journals.

mod checksum;
mod file;
pub mod model;
mod predictor;
pub mod study;

pub use file::write;
pub(crate) use file::{check_writable, is_same_file};
