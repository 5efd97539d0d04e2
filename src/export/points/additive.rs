//! An additive model of binned inputs, by weighted backfitting, with isotonic effects where an
//! input has an order.

/// Backfitting stops when no effect moves by more than this share of the targets' spread.
const TOLERANCE: f64 = 1e-4;
const MAX_SWEEPS: usize = 200;

/// One input: each case's bin, and each bin's effect.
#[derive(Clone, Debug)]
pub struct Term {
    pub bins: Vec<usize>,
    pub effects: Vec<f64>,
    /// The first so many bins are in order. The last may be for blanks, which are not.
    pub ordered: usize,
    /// 1 if the effect never falls along those, -1 if it never rises, and otherwise 0.
    pub direction: f64,
}

/// The weight of the cases in a bin, and their weighted mean.
#[derive(Clone, Copy, Debug, Default)]
pub struct Mean {
    pub weight: f64,
    pub value: f64,
}

impl Mean {
    pub fn with(self, other: Self) -> Self {
        let weight = self.weight + other.weight;
        let value = if weight > 0.0 {
            self.value + (other.value - self.value) * other.weight / weight
        } else {
            self.value
        };
        Self { weight, value }
    }
}

/// The weighted mean of `values` in each of so many groups.
pub fn means(
    groups: impl Iterator<Item = usize>,
    count: usize,
    values: &[f64],
    weights: &[f64],
) -> Vec<Mean> {
    let mut sums = vec![(0.0, 0.0); count];
    for ((group, value), weight) in groups.zip(values).zip(weights) {
        sums[group] = (sums[group].0 + weight, sums[group].1 + weight * value);
    }
    sums.into_iter()
        .map(|(weight, sum)| Mean { weight, value: if weight > 0.0 { sum / weight } else { 0.0 } })
        .collect()
}

/// Fits the terms' effects to the targets, starting from the effects that they have. Gives the residuals.
pub fn backfit(terms: &mut [Term], targets: &[f64], weights: &[f64]) -> Vec<f64> {
    let spread = crate::math::variance(targets.iter().copied()).sqrt();
    let mut residuals = targets.to_vec();
    terms.iter().for_each(|term| subtract(&mut residuals, term, &term.effects));
    for _ in 0..MAX_SWEEPS {
        let mut largest: f64 = 0.0;
        for term in terms.iter_mut() {
            let mut fitted =
                means(term.bins.iter().copied(), term.effects.len(), &residuals, weights);
            fitted.iter_mut().zip(&term.effects).for_each(|(mean, effect)| mean.value += effect);
            if term.direction != 0.0 {
                pool_adjacent_violators(&mut fitted[..term.ordered], term.direction);
            }
            let changes =
                Vec::from_iter(fitted.iter().zip(&term.effects).map(|(new, old)| new.value - old));
            subtract(&mut residuals, term, &changes);
            largest = changes.iter().fold(largest, |largest, change| largest.max(change.abs()));
            term.effects = fitted.iter().map(|mean| mean.value).collect();
        }
        if largest <= TOLERANCE * spread {
            break;
        }
    }
    residuals
}

fn subtract(residuals: &mut [f64], term: &Term, effects: &[f64]) {
    residuals.iter_mut().zip(&term.bins).for_each(|(residual, &bin)| *residual -= effects[bin]);
}

/// Isotonic regression: the nearest values that never go against `direction`.
fn pool_adjacent_violators(values: &mut [Mean], direction: f64) {
    let mut pools: Vec<(Mean, usize)> = Vec::new();
    for &value in &*values {
        let mut pool = (value, 1);
        while let Some(last) = pools.pop_if(|last| direction * (last.0.value - pool.0.value) > 0.0)
        {
            pool = (last.0.with(pool.0), last.1 + pool.1);
        }
        pools.push(pool);
    }
    let pooled = pools.into_iter().flat_map(|(mean, count)| std::iter::repeat_n(mean.value, count));
    values.iter_mut().zip(pooled).for_each(|(value, pooled)| value.value = pooled);
}

/// Each term's effects as whole points from 0, scaled so that the greatest of each add up to `total`.
/// The greatest are apportioned by largest remainder. Rounding never reverses an order.
pub fn whole_points(terms: &[Term], total: u32) -> Vec<Vec<u32>> {
    let extreme = |term: &Term, pick: fn(f64, f64) -> f64| {
        term.effects.iter().copied().reduce(pick).unwrap_or(0.0)
    };
    let ranges =
        Vec::from_iter(terms.iter().map(|term| extreme(term, f64::max) - extreme(term, f64::min)));
    let sum = ranges.iter().sum::<f64>().max(f64::MIN_POSITIVE);
    let quotas = Vec::from_iter(ranges.iter().map(|range| f64::from(total) * range / sum));
    let mut seats = Vec::from_iter(quotas.iter().map(|quota| *quota as u32));
    let mut order = Vec::from_iter((0..terms.len()).filter(|&at| ranges[at] > 0.0));
    order.sort_by(|&a, &b| quotas[b].fract().total_cmp(&quotas[a].fract()));
    let spare = total.saturating_sub(seats.iter().sum()) as usize;
    order.into_iter().take(spare).for_each(|at| seats[at] += 1);
    let points = |((term, range), seats): ((&Term, f64), u32)| {
        let (least, step) =
            (extreme(term, f64::min), if seats > 0 { f64::from(seats) / range } else { 0.0 });
        term.effects.iter().map(|effect| ((effect - least) * step).round() as u32).collect()
    };
    terms.iter().zip(ranges).zip(seats).map(points).collect()
}
