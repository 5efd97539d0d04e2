//! Forecasting many series, with intervals and the reasons for each value.
//!
//! In both methods, nodes stand for values and their activations decide the forecast.
//! [`Method::Paper`] is Bieszczad's Neurosolver, in which each firing drives the next. In
//! [`Method::Default`], nodes are values recalled from the series' past, and a small pretrained
//! network activates them: a mixture of experts.
//!
//! ```
//! use ndarray::Array2;
//! use tacit::data::series::SeriesSet;
//! use tacit::forecast::Params;
//!
//! let sales = Array2::from_shape_fn((40, 1), |(step, _)| [10.0, 14.0, 20.0, 12.0][step % 4]);
//! let params = Params { horizon: Some(3), ..Params::default() };
//! let model = params.fit(SeriesSet::from_columns(sales.view()))?;
//! let values: Vec<f64> = model.predict(0).iter().map(|step| step.value.round()).collect();
//! assert_eq!(values, [10.0, 14.0, 20.0]);
//! # Ok::<(), tacit::Error>(())
//! ```
//!
//! [`Method::Paper`]: crate::Method::Paper
//! [`Method::Default`]: crate::Method::Default

mod attention;
mod cycles;
mod effects;
mod firing;
mod forecaster;
mod limits;
mod mixture;
mod model;
mod paper;
mod params;
mod prediction;
mod problem;
mod totals;
mod trial;

pub(crate) use attention::Concern;
pub(crate) use firing::{Activity, Firing, Part, Remedy, Trace};
pub(crate) use mixture::Effect;
#[doc(hidden)]
pub use mixture::pretrain;
pub use model::Model;
pub use paper::{Clustering, PaperSettings};
pub use params::Params;
pub use prediction::Prediction;
pub(crate) use problem::Problem;
pub use totals::{Grouping, Total};
pub use trial::Contender;
pub(crate) use trial::Trial;
