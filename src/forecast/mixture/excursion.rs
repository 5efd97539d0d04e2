//! How far the level now stands from its usual place, and whether such excursions have lasted.

use super::backtest::spread;
use super::recall::Recalls;

/// The earlier levels that are sampled.
const SAMPLE: usize = 128;
/// The usual level is that of so many windows.
const MEMORY: usize = 60;

/// The level at an origin, beside the levels before it.
pub struct Excursion {
    median: f32,
    /// The median absolute deviation of the levels, and a little more so that it is never zero.
    deviation: f32,
    span: usize,
    /// For the gate: the level's rank, its distance from the median in deviations and as a ratio,
    /// the age of the excursion, the deviation as a share of the median, how far earlier levels
    /// went each way, and how long the longest earlier excursion lasted.
    pub features: [f32; 8],
}

impl Excursion {
    /// The excursion at the last of the observed steps.
    pub fn new(recalls: &Recalls, observed: &[usize]) -> Self {
        let span = MEMORY * recalls.cycles.window();
        let mut levels =
            Vec::from_iter(spread(observed, span, SAMPLE).map(|at| recalls.level(at).max(0.0)));
        let (now, count) = (levels[0], levels.len());
        let rank: f32 = levels.iter().map(|&it| f32::from(it < now) - f32::from(it > now)).sum();
        let median = *levels.select_nth_unstable_by(count / 2, f32::total_cmp).1;
        levels.iter_mut().for_each(|level| *level = (*level - median).abs());
        let deviation =
            *levels.select_nth_unstable_by(count / 2, f32::total_cmp).1 + 1e-3 * median + 1e-5;
        // It began when the level last came half of the way from the median.
        let is_out =
            |at: &&usize| (recalls.level(**at) - now.midpoint(median)) * (now - median) > 0.0;
        let age = observed.iter().rev().take(span).take_while(is_out).count();
        // Each earlier level's distance from the median, where 1 is as far as the level is now.
        let earlier = observed[..observed.len() - age].iter().rev().take(2 * span);
        let unit = ((now - median).abs() + deviation).copysign(now - median).recip();
        let (mut ends, mut run, mut longest) = ((0.0f32, 0.0f32), 0, 0);
        for distance in earlier.map(|&at| (recalls.level(at) - median) * unit) {
            ends = (ends.0.max(-distance), ends.1.max(distance));
            run = if distance > 0.5 { run + 1 } else { 0 };
            longest = longest.max(run);
        }
        let features = [
            rank / count as f32,
            ((now - median) / deviation).asinh().clamp(-5.0, 5.0) / 2.0,
            ((now + 0.1 * deviation) / (median + 0.1 * deviation)).ln().clamp(-3.0, 3.0),
            ((age + 1) as f32 / recalls.cycles.window() as f32).ln() / 2.0,
            (deviation / (median + deviation)).ln() / 2.0 + 1.0,
            (ends.0 + 0.1).ln().min(2.0),
            (ends.1 + 0.1).ln().min(2.0),
            ((longest + 1) as f32 / (age + 1) as f32).ln() / 2.0,
        ];
        Self { median, deviation, span, features }
    }

    /// The level's autocorrelation at a lead, with large distances from the median clipped, and
    /// the logarithm of its mean change over that lead, in deviations.
    pub fn persistence(&self, recalls: &Recalls, targets: &[usize], lead: usize) -> [f32; 2] {
        let distance =
            |at| ((recalls.level(at).max(0.0) - self.median) / self.deviation).clamp(-6.0, 6.0);
        let [mut products, mut squares, mut changes, mut count] = [0.0, 1.0, 1.0, 1.0];
        for target in spread(targets, self.span.max(4 * lead), SAMPLE) {
            let (before, after) = (distance(target - lead), distance(target));
            products += before * after;
            squares += (before * before).midpoint(after * after);
            changes += (after - before).abs();
            count += 1.0;
        }
        [2.0 * products / squares - 0.5, (changes / count).ln()]
    }
}
