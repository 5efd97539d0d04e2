//! Intermittent demand: its rate, and the sizes that it comes in.

/// The rate is a blend of means that forget at these half-lives, in steps.
const HALF_LIVES: [f32; 6] = [1.5, 4.0, 8.0, 16.0, 48.0, 400.0];
/// How sharply the blend leans to the half-life with the least squared error, per observation.
const SHARPNESS: f32 = 0.25;
/// Errors fade by this much at each step.
const KEEP: f32 = 0.99;
/// Sizes are those of this many latest demands.
const SIZES: usize = 64;

/// The means and sizes, part of the way through a series.
#[derive(Clone, Debug, Default)]
pub struct Rates {
    means: [f32; 6],
    masses: [f32; 6],
    errors: [f32; 6],
    count: f32,
    sizes: Vec<f32>,
}

impl Rates {
    /// Follows more values, each with the factor that season and events gave it.
    pub fn follow(&mut self, values: impl Iterator<Item = (f32, f32)>) {
        let keeps = HALF_LIVES.map(|half_life| 0.5f32.powf(1.0 / half_life));
        for (value, factor) in values.filter(|(value, _)| value.is_finite()) {
            self.count = KEEP * self.count + 1.0;
            for (at, keep) in keeps.into_iter().enumerate() {
                let error = value - factor * self.means[at];
                self.errors[at] = KEEP * self.errors[at] + error * error;
                self.masses[at] = keep * self.masses[at] + factor;
                self.means[at] += error / self.masses[at].max(f32::EPSILON);
            }
            self.sizes.extend((value > 0.0).then_some(value));
        }
    }

    pub fn demand(&self) -> Demand {
        let errors = self.errors.map(|error| error.max(f32::MIN_POSITIVE));
        let least = errors.into_iter().fold(f32::MAX, f32::min);
        let weights = errors.map(|error| (least / error).powf(SHARPNESS * self.count));
        let weighted: f32 =
            self.means.iter().zip(weights).map(|(mean, weight)| mean * weight).sum();
        let mut sizes = self.sizes[self.sizes.len().saturating_sub(SIZES)..].to_vec();
        sizes.sort_unstable_by(f32::total_cmp);
        let mean_size = sizes.iter().sum::<f32>() / sizes.len().max(1) as f32;
        Demand { rate: (weighted / weights.iter().sum::<f32>()).max(0.0), sizes, mean_size }
    }
}

/// Demand at a step: nothing, or with some chance one of the sizes seen lately.
#[derive(Clone, Debug, Default)]
pub struct Demand {
    /// The mean demand at an ordinary step.
    pub rate: f32,
    /// In ascending order.
    sizes: Vec<f32>,
    mean_size: f32,
}

impl Demand {
    /// Whether there has been any demand to go by.
    pub fn is_known(&self) -> bool {
        !self.sizes.is_empty()
    }

    /// The chance of any demand when its mean is `mean`, and how much sizes must grow besides.
    fn chance_and_stretch(&self, mean: f32) -> (f32, f32) {
        let ratio = (mean / self.mean_size.max(f32::MIN_POSITIVE)).max(f32::EPSILON);
        (ratio.min(1.0), ratio.max(1.0))
    }

    /// The ranks, from 0 to 1, between which demand with this mean is `value`.
    pub fn ranks(&self, mean: f32, value: f32) -> (f32, f32) {
        let (chance, stretch) = self.chance_and_stretch(mean);
        let rank =
            |sizes: usize| 1.0 - chance * (1.0 - sizes as f32 / self.sizes.len().max(1) as f32);
        let below = self.sizes.partition_point(|&size| size * stretch < value);
        let up_to = self.sizes.partition_point(|&size| size * stretch <= value);
        (if value > 0.0 { rank(below) } else { 0.0 }, rank(up_to))
    }

    /// The mean of demand between two ranks, or its value at a rank if they are the same.
    pub fn between(&self, mean: f32, low: f32, high: f32) -> f32 {
        let (chance, stretch) = self.chance_and_stretch(mean);
        let place = |rank: f32| (1.0 - (1.0 - rank) / chance) * self.sizes.len() as f32;
        let (low, high) = (place(low), place(high));
        if high <= 0.0 || mean <= 0.0 || !self.is_known() {
            return 0.0;
        }
        let last = self.sizes.len() - 1;
        let spanned = (low as usize).min(last)..=(high as usize).min(last);
        if high - low < 1e-3 {
            return stretch * self.sizes[*spanned.end()];
        }
        let part =
            |at: usize| self.sizes[at] * (high.min(at as f32 + 1.0) - low.max(at as f32)).max(0.0);
        stretch * spanned.map(part).sum::<f32>() / (high - low)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn ranks_and_means_match_a_hand_calculation() {
        // With a mean of 1, half of the steps are 0, a quarter are 1 and a quarter are 3.
        let demand = Demand { rate: 1.0, sizes: vec![1.0, 3.0], mean_size: 2.0 };
        assert_eq!(
            [0.0, 1.0, 3.0].map(|value| demand.ranks(1.0, value)),
            [(0.0, 0.5), (0.5, 0.75), (0.75, 1.0)]
        );
        let means = [(0.0, 1.0), (0.0, 0.5), (0.5, 1.0), (0.9, 0.9)]
            .map(|(low, high)| demand.between(1.0, low, high));
        assert_eq!(means, [1.0, 0.0, 2.0, 3.0]);
    }
}
