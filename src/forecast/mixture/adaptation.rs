//! Adaptation: a little more training on a set's own histories, where its series are many and short.
//!
//! The gate first learns from earlier origins. It is kept only if it then forecasts the latest
//! values better than the pretrained gate does, and in that case it learns from those too.

use rand::rngs::Xoshiro256PlusPlus;
use rand::seq::SliceRandom;
use rand::{Rng, RngExt, SeedableRng};
use rayon::prelude::*;

use super::example::Example;
use super::features::Origin;
use super::gate::{Gate, Pass, loss};
use super::recall::Recalls;
use super::training::{Labelled, Trainer};

/// Fewer series than this have too little in common to learn from.
const FEWEST_SERIES: usize = 24;
/// Histories longer than this have back-tests enough of their own, and gain nothing from others.
pub const LONGEST: usize = 400;
/// The origins that are drawn from each series, and the most in all.
const ORIGINS: (usize, usize) = (16, 4000);
/// The targets that are drawn at each origin.
const LEADS: usize = 4;
/// One origin in this many is drawn from the latest values, to test on.
const TESTED: usize = 5;
const BATCH: usize = 64;
/// The first learning rate. It falls in a straight line to zero.
const RATE: f32 = 1.5e-3;
/// The share of the change in the weights that is kept. Going part of the way is steadier than
/// either end (Wortsman and others 2022).
const KEPT: f32 = 0.7;

/// The gate after training on so many series, if that helps.
pub fn adapt(
    gate: &Gate,
    count: usize,
    horizon: usize,
    seed: u64,
    recalls: impl Fn(usize) -> Option<Recalls> + Sync,
) -> Option<Gate> {
    if count < FEWEST_SERIES {
        return None;
    }
    let mut rng = Xoshiro256PlusPlus::seed_from_u64(seed);
    let origins = (ORIGINS.1 / count).clamp(TESTED, ORIGINS.0);
    let chosen = count.min(ORIGINS.1 / origins);
    let seeds: Vec<u64> = (0..chosen).map(|_| rng.random()).collect();
    let draw = |(at, seed): (usize, u64)| {
        let mut rng = Xoshiro256PlusPlus::seed_from_u64(seed);
        recalls(at * count / chosen)
            .map(|it| draw(&it, horizon, origins, &mut rng))
            .unwrap_or_default()
    };
    let (earlier, latest): (Vec<_>, Vec<_>) = seeds.into_par_iter().enumerate().map(draw).unzip();
    let [mut earlier, mut latest] =
        [earlier, latest].map(|it| Vec::from_iter(it.into_iter().flatten()));

    let mut trainer = Trainer::new(gate.clone());
    let (batches, mut done) = ((earlier.len() / BATCH + latest.len() / BATCH) as f32, 0.0);
    let mut train = |trainer: &mut Trainer, examples: &mut [Labelled]| {
        examples.shuffle(&mut rng);
        for batch in examples.chunks_exact(BATCH) {
            trainer.step(batch, RATE * (1.0 - done / batches));
            done += 1.0;
        }
    };
    train(&mut trainer, &mut earlier);
    let (before, after) = rayon::join(|| test(gate, &latest), || test(&trainer.gate, &latest));
    (after < before).then(|| {
        train(&mut trainer, &mut latest);
        let pairs = trainer.gate.parameters.iter_mut().zip(&gate.parameters);
        pairs.for_each(|(new, old)| *new = old + KEPT * (*new - old));
        trainer.gate
    })
}

/// Examples from the later half of a history: those whose targets come before its last stretch,
/// and those whose targets are in it.
fn draw(
    recalls: &Recalls,
    horizon: usize,
    origins: usize,
    rng: &mut impl Rng,
) -> (Vec<Labelled>, Vec<Labelled>) {
    let (length, span) = (recalls.values.len(), (recalls.values.len() - recalls.observed[0]) / 2);
    let stretch = horizon.min(span / 2);
    let mut examples = (Vec::new(), Vec::new());
    for at in (0..origins).filter(|_| stretch > 0) {
        let (end, limit, examples) = match at % TESTED {
            0 => (
                length - rng.random_range(stretch..=stretch + stretch / 2),
                length,
                &mut examples.1,
            ),
            _ => (length - rng.random_range(stretch + 1..=span), length - stretch, &mut examples.0),
        };
        let mut origin = Origin::new(recalls, end);
        let first = if limit == length { length - stretch } else { end };
        let mut targets =
            [(); LEADS].map(|()| rng.random_range(first..limit.min(end + horizon).max(first + 1)));
        targets.sort_unstable();
        for target in targets {
            if origin.has_varied() && recalls.values[target].is_finite() {
                let mut example = Example::default();
                origin.describe(target, &mut example);
                examples.push((example, recalls.values[target]));
            }
        }
    }
    examples
}

/// The sum of ln(1 + loss), which a few outliers cannot decide.
fn test(gate: &Gate, examples: &[Labelled]) -> f32 {
    let mut pass = Pass::default();
    let loss = |(example, actual): &Labelled| {
        gate.forward(example, &mut pass);
        loss(example, &pass, *actual).ln_1p()
    };
    examples.iter().map(loss).sum()
}
