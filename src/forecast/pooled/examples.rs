//! What the network learns from: forecasts that could have been made earlier, and what followed.

use rand::rngs::Xoshiro256PlusPlus;
use rand::{RngExt, SeedableRng};

use super::bands::View;
use super::calendar::Calendar;
use super::closures::closures;
use super::learning::Example;
use super::nodes::{Nodes, node_at};
use crate::forecast::Problem;
use crate::forecast::baseline::{Level, Outlook, Tracker};

/// About this many origins are drawn from all series together, and up to twice as many if the
/// horizon has few steps.
const ORIGINS: f32 = 8000.0;
/// At most so many steps ahead are drawn from each.
const STEPS_PER_ORIGIN: f32 = 16.0;
/// About how many examples there are at most.
pub const USUAL: usize = (1.05 * ORIGINS * STEPS_PER_ORIGIN) as usize;
/// An origin has at least so many steps, and so many cycles, behind it.
const EARLIEST: (usize, usize) = (5, 2);
/// Forecasts from neighbouring origins overlap, so an observation counts as one over the horizon
/// to this power.
const OVERLAP: f32 = 0.2;
/// The latest origins are drawn this much more often than the mean, and the earliest less.
const RECENCY: f32 = 0.3;
/// A series whose typical error is less than this on its own scale has no noise to learn about.
const NOISELESS: f32 = 1e-6;

/// One series' outlook at its end, and its examples.
pub struct Study {
    pub outlook: Outlook,
    pub examples: Vec<Example>,
    /// About how many independent observations the examples amount to.
    pub evidence: f32,
}

/// The chance with which each possible origin is drawn.
pub fn density(problem: &Problem) -> f32 {
    let possible = |series| {
        let history = problem.history(series);
        origins(Tracker::length_used(history), history.period).len()
    };
    let drawn = ORIGINS * (STEPS_PER_ORIGIN / problem.horizon() as f32).clamp(1.0, 2.0);
    drawn / (0..problem.count()).map(possible).sum::<usize>().max(1) as f32
}

fn origins(length: usize, period: usize) -> std::ops::Range<usize> {
    EARLIEST.0.max(EARLIEST.1 * period)..length
}

impl Study {
    /// Studies a series, unless it has no values. Each series has a random stream of its own.
    pub fn new(problem: &Problem, series: usize, density: f32, seed: u64) -> Option<Self> {
        let (history, horizon) = (problem.history(series), problem.horizon());
        let events = problem.events_of(series);
        let mut tracker = Tracker::new(history, &events, horizon)?;
        let mut outlook = tracker.outlook().clone();
        if let Level::Smooth(_) = outlook.level {
            outlook.subject.close(closures(history, &events, horizon));
        }
        let mut rng = Xoshiro256PlusPlus::seed_from_u64(seed ^ (series as u64).rotate_left(32));
        let (values, mut examples) = (&outlook.subject.values, Vec::new());
        let possible = origins(values.len(), history.period);
        let calendar = Calendar::new(history.timeline, outlook.subject.first, values.len());
        let mut due: f32 = rng.random();
        for origin in possible.clone() {
            let lateness = (origin - possible.start) as f32 / possible.len() as f32;
            due += (density.min(1.0) * (1.0 + RECENCY * (2.0 * lateness - 1.0))).min(1.0);
            if due < 1.0 {
                continue;
            }
            due -= 1.0;
            let view = View::new(tracker.move_to(origin), &calendar, horizon);
            // One step from each of equal stretches of the horizon.
            let stride = (horizon as f32 / STEPS_PER_ORIGIN).max(1.0);
            for stretch in 0..horizon.min(STEPS_PER_ORIGIN as usize) {
                let ahead =
                    (stretch as f32 + rng.random::<f32>() * f32::from(stride > 1.0)) * stride;
                let step = origin + (ahead as usize).min(horizon - 1);
                examples.extend(
                    values.get(step).and_then(|&value| example(&view, step, value, &mut rng)),
                );
            }
        }
        let evidence = possible.len().min(examples.len()) as f32 / (horizon as f32).powf(OVERLAP);
        Some(Self { outlook, examples, evidence })
    }
}

fn example(view: &View, step: usize, value: f32, rng: &mut Xoshiro256PlusPlus) -> Option<Example> {
    let expected = view.outlook.expect(step);
    let node = match &view.outlook.level {
        _ if value.is_nan() => return None,
        Level::Smooth(_) if expected.scale > NOISELESS => {
            node_at((value - expected.centre) / expected.scale)
        }
        // Many nodes stand for zero, and one of them is drawn to fire.
        Level::Intermittent(demand) if demand.is_known() => {
            let (low, high) = demand.ranks(expected.centre, value);
            Nodes::get().at_rank(low + (high - low) * rng.random::<f32>())
        }
        _ => return None,
    };
    Some(Example { stimulus: view.stimulus(step, expected), node })
}
