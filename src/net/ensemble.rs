//! Networks that share an encoder, and whose answers are averaged.

use std::sync::OnceLock;

use ndarray::{Array2, ArrayView1, Axis};
use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use super::encoder::Encoder;
use super::engine::{Frozen, Patterns};
use super::{Schema, Weights};
use crate::explain::Hidden;

/// Cases are answered this many at a time, so that their patterns stay in the cache.
const CHUNK: usize = 2048;

/// One network or several, with their encoder.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Ensemble {
    pub encoder: Encoder,
    pub nets: Vec<Weights>,
    #[serde(skip)]
    ready: OnceLock<Ready>,
}

/// What is worked out once, on the first question.
#[derive(Clone, Debug)]
struct Ready {
    starts: Vec<usize>,
    nets: Vec<Frozen>,
}

impl Ensemble {
    pub fn new(encoder: Encoder, nets: Vec<Weights>) -> Self {
        Self { encoder, nets, ready: OnceLock::new() }
    }

    /// A row of answers for each of so many cases.
    pub fn predict<'a>(
        &self,
        schema: &Schema,
        count: usize,
        case: impl Fn(usize) -> ArrayView1<'a, f64> + Sync,
    ) -> Array2<f64> {
        let ready = self.ready(schema);
        let mut answers = Array2::zeros((count, schema.width()));
        let chunks: Vec<_> = answers.axis_chunks_iter_mut(Axis(0), CHUNK).collect();
        chunks.into_par_iter().enumerate().for_each(|(chunk, mut answers)| {
            let cases = (chunk * CHUNK..).take(answers.nrows()).map(&case);
            answers.assign(&self.answer(schema, &self.encoder.patterns(&ready.starts, cases)));
        });
        answers
    }

    /// A row of answers for each pattern.
    pub fn answer(&self, schema: &Schema, patterns: &Patterns) -> Array2<f64> {
        if !schema.monotone.is_empty() {
            let (units, mut sum) =
                (self.encoder.units(schema), Array2::zeros((patterns.len(), schema.width())));
            self.nets.iter().for_each(|net| sum += &net.outputs_precisely(&units, patterns));
            return self
                .encoder
                .decode(schema, &sum.mapv(|sum: f64| (sum / self.nets.len() as f64) as f32));
        }
        let mut sum = Array2::zeros((patterns.len(), schema.width()));
        self.ready(schema).nets.iter().for_each(|net| sum += &net.outputs(patterns));
        self.encoder.decode(schema, &(sum / self.nets.len() as f32))
    }

    /// Each network's own answers.
    pub fn each<'a>(
        &self,
        schema: &Schema,
        cases: impl IntoIterator<Item = ArrayView1<'a, f64>>,
    ) -> Vec<Array2<f64>> {
        let ready = self.ready(schema);
        let patterns = self.encoder.patterns(&ready.starts, cases);
        ready.nets.iter().map(|net| self.encoder.decode(schema, &net.outputs(&patterns))).collect()
    }

    /// The hidden units of all the networks side by side, if they have any.
    pub fn hidden<'a>(
        &self,
        schema: &Schema,
        cases: impl IntoIterator<Item = ArrayView1<'a, f64>>,
    ) -> Option<Hidden> {
        let (_, units, outputs) = self.nets[0].shape();
        if units == 0 {
            return None;
        }
        let ready = self.ready(schema);
        let patterns = self.encoder.patterns(&ready.starts, cases);
        let layers: Vec<_> = ready.nets.iter().map(|net| net.hidden(&patterns)).collect();
        let all = units * self.nets.len();
        let activation =
            |(row, unit): (usize, usize)| layers[unit / units][[row, unit % units]].into();
        let weight = |(unit, output): (usize, usize)| {
            let own = f64::from(self.nets[unit / units].output()[[unit % units, output]]);
            own * self.encoder.scales[output].1 / self.nets.len() as f64
        };
        Some(Hidden {
            activations: Array2::from_shape_fn((patterns.len(), all), activation),
            weights: Array2::from_shape_fn((all, outputs), weight),
        })
    }

    /// Whether these could be networks for `schema`.
    pub fn fits(&self, schema: &Schema) -> bool {
        self.encoder.fits(schema)
            && self.nets.first().is_some_and(|first| {
                let shape = (self.encoder.width(), first.shape().1, schema.width());
                self.nets.iter().all(|net| net.shape() == shape)
            })
    }

    fn ready(&self, schema: &Schema) -> &Ready {
        self.ready.get_or_init(|| Ready {
            starts: self.encoder.starts(),
            nets: self
                .nets
                .iter()
                .map(|net| Frozen::new(net, self.encoder.units(schema)))
                .collect(),
        })
    }
}
