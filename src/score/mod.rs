//! Measures of how good predictions are.

mod confusion;
mod errors;
mod estimate;
pub mod forecast;
mod reliability;
mod roc;

pub use confusion::Confusion;
pub use errors::Errors;
pub(crate) use estimate::{Ratio, Z_95, wilson};
pub use reliability::{Bin, reliability};
pub use roc::Roc;
