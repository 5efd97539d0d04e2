//! Signal detection: what happens as the threshold for saying yes is lowered.

use rand::{SeedableRng, rngs::Xoshiro256PlusPlus};
use rand_distr::{Distribution, Poisson};

use super::Confusion;
use crate::math::quantile;

/// Enough for each end of a 95% interval to rest on 25 resamples.
const RESAMPLES: usize = 1000;
/// The bootstrap redraws at most this many stretches of the curve, however many rows there are.
const STRETCHES: usize = 100;

/// The confusion table at every threshold. The curve that is drawn, its area and the threshold
/// table all come from this one list, so they cannot disagree.
///
/// ```
/// use tacit::score::Roc;
///
/// let roc = Roc::new([(0.9, true), (0.6, false), (0.4, true), (0.1, false)]);
/// assert_eq!(roc.area(), Some(0.75));
/// assert_eq!(roc.at(0.5).hits, 1);
/// ```
#[derive(Clone, Debug, PartialEq)]
pub struct Roc {
    steps: Vec<(f64, Confusion)>,
}

impl Roc {
    /// From each forecast, with whether the event happened.
    pub fn new(forecasts: impl IntoIterator<Item = (f64, bool)>) -> Self {
        let mut forecasts: Vec<_> = forecasts.into_iter().collect();
        forecasts.sort_unstable_by(|a, b| b.0.total_cmp(&a.0));
        let events = |some: &[(f64, bool)]| some.iter().filter(|forecast| forecast.1).count();
        let misses = events(&forecasts);
        let mut table =
            Confusion { misses, correct_noes: forecasts.len() - misses, ..Confusion::default() };
        let mut steps = vec![(f64::INFINITY, table)];
        for tied in forecasts.chunk_by(|a, b| a.0 == b.0) {
            let (yes, no) = (events(tied), tied.len() - events(tied));
            (table.hits, table.misses) = (table.hits + yes, table.misses - yes);
            table.false_alarms += no;
            table.correct_noes -= no;
            steps.push((tied[0].0, table));
        }
        Self { steps }
    }

    /// Each threshold that changes anything, from infinity down, with the table for saying yes at
    /// or above it.
    pub fn steps(&self) -> &[(f64, Confusion)] {
        &self.steps
    }

    /// The index of the step that `threshold` acts as.
    pub fn step_at(&self, threshold: f64) -> usize {
        self.steps.partition_point(|step| step.0 >= threshold).saturating_sub(1)
    }

    /// The table for saying yes at or above `threshold`.
    pub fn at(&self, threshold: f64) -> Confusion {
        self.steps[self.step_at(threshold)].1
    }

    /// How often the event happened.
    pub fn events(&self) -> usize {
        self.steps[0].1.events()
    }

    /// How often it did not.
    pub fn non_events(&self) -> usize {
        self.steps[0].1.non_events()
    }

    /// The paper's a': the chance that an event outranks a non-event, with a tie counting half.
    /// It is undefined unless both occur.
    pub fn area(&self) -> Option<f64> {
        area(rises(self.steps.iter().map(|step| step.1)))
    }

    /// The area under precision against recall, as steps.
    pub fn average_precision(&self) -> Option<f64> {
        let gain = |[(_, above), (_, here)]: &[(f64, Confusion); 2]| {
            (here.hit_rate() - above.hit_rate()) * here.precision()
        };
        (self.events() > 0).then(|| self.steps.array_windows().map(gain).sum())
    }

    /// The threshold with the greatest true skill statistic, midway to the next forecast below.
    pub fn best_threshold(&self) -> Option<f64> {
        let choices = self.steps[1..].array_windows().filter(|[step, _]| step.1.tss() > 0.0);
        let [best, next] = choices.max_by(|[a, _], [b, _]| a.1.tss().total_cmp(&b.1.tss()))?;
        Some(best.0.midpoint(next.0))
    }

    /// A 95% percentile interval for the [`area`](Self::area), by the Poisson bootstrap of rows.
    pub fn interval(&self, seed: u64) -> Option<(f64, f64)> {
        let stretches = self.stretches();
        // Joining steps makes ties, which move the area a little.
        let shift = self.area()? - area(stretches.iter().copied())?;
        let redraws: Vec<_> =
            stretches.iter().map(|counts| counts.map(|count| Poisson::new(count).ok())).collect();
        let mut random = Xoshiro256PlusPlus::seed_from_u64(seed);
        let mut draw = |count: Option<Poisson<f64>>| count.map_or(0.0, |c| c.sample(&mut random));
        let resample = |_| area(redraws.iter().map(|counts| counts.map(&mut draw)));
        let mut areas: Vec<f64> = (0..RESAMPLES).filter_map(resample).collect();
        areas.sort_by(f64::total_cmp);
        let end = |share| (quantile(&areas, share) + shift).clamp(0.0, 1.0);
        (!areas.is_empty()).then(|| (end(0.025), end(0.975)))
    }

    /// The steps' rises, joined until each is a fair part of the curve's length.
    fn stretches(&self) -> Vec<[f64; 2]> {
        let part = |table: Confusion| {
            ((table.hit_rate() + table.false_alarm_rate()) / 2.0 * STRETCHES as f64).ceil()
        };
        let parts = self.steps.chunk_by(|a, b| part(a.1) == part(b.1));
        rises(parts.map(|steps| steps[steps.len() - 1].1)).collect()
    }
}

/// The events and non-events that each table adds to the one before.
fn rises(tables: impl Iterator<Item = Confusion>) -> impl Iterator<Item = [f64; 2]> {
    tables.scan(Confusion::default(), |before, table| {
        let rise = [table.hits - before.hits, table.false_alarms - before.false_alarms];
        *before = table;
        Some(rise.map(|count| count as f64))
    })
}

/// The trapezoid rule.
fn area(rises: impl Iterator<Item = [f64; 2]>) -> Option<f64> {
    let (mut area, mut events, mut non_events) = (0.0, 0.0, 0.0);
    for [up, across] in rises {
        area += across * (events + up / 2.0);
        events += up;
        non_events += across;
    }
    (events * non_events > 0.0).then(|| area / (events * non_events))
}
