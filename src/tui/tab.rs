//! The four places for a bench.

use std::path::Path;

use crate::data::ReadOptions;
use crate::job::{Job, forecast, rate, solve, train};

#[derive(Clone, Copy, Debug, PartialEq, Eq, strum::IntoStaticStr)]
pub enum Tab {
    Train,
    Rate,
    Forecast,
    Solve,
}

impl Tab {
    pub const ALL: [Self; 4] = [Self::Train, Self::Rate, Self::Forecast, Self::Solve];

    pub fn name(self) -> &'static str {
        self.into()
    }

    /// Its job on this input, with nothing else set.
    pub fn job(self, path: &Path, reading: &ReadOptions) -> Job {
        let (file, reading) = (path.to_owned(), reading.clone());
        match self {
            Self::Train => {
                let data = train::Data { table: file, reading, ..Default::default() };
                train::Train { data, ..Default::default() }.into()
            }
            Self::Rate => rate::Rate { domain: file, ..Default::default() }.into(),
            Self::Forecast => {
                let input = forecast::Input { file, reading, ..Default::default() };
                forecast::Forecast { input, ..Default::default() }.into()
            }
            Self::Solve => {
                let input = solve::Input { world: file, reading, ..Default::default() };
                solve::Solve { input, ..Default::default() }.into()
            }
        }
    }
}
