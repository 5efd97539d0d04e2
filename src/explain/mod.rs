//! Reasons for any model's answers. Trained networks and elicited knowledge bases both speak
//! through [`Predictor`], so each kind of explanation is written once.

mod predictor;

pub use predictor::{Input, InputKind, Predictor};
