//! Measures of how good predictions are.

mod confusion;
mod errors;
pub mod forecast;
mod reliability;
mod roc;

pub use confusion::Confusion;
pub use errors::Errors;
pub use reliability::{Bin, reliability};
pub use roc::Roc;
