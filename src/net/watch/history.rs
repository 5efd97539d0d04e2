//! Curves over any number of epochs, in bounded memory.

/// More than a wide terminal has dots across.
const MOST_BUCKETS: usize = 400;

/// The values of some curves at some epochs. When it is full, neighbours merge and keep their
/// least and greatest values, so that a spike survives.
#[derive(Clone, Debug, Default)]
pub struct History {
    buckets: Vec<Bucket>,
    /// Each bucket covers two to this power of epochs.
    coarseness: u32,
}

#[derive(Clone, Debug)]
struct Bucket {
    first: usize,
    last: usize,
    /// For each curve, (epoch, value) at its least and at its greatest.
    extremes: Vec<[(usize, f64); 2]>,
}

impl History {
    /// Adds each curve's value at an epoch that is later than all so far.
    pub(super) fn record(&mut self, epoch: usize, values: impl Iterator<Item = f64>) {
        let extremes = values.map(|value| [(epoch, value); 2]).collect();
        self.push(Bucket { first: epoch, last: epoch, extremes });
        while self.buckets.len() > MOST_BUCKETS {
            self.coarseness += 1;
            std::mem::take(&mut self.buckets).into_iter().for_each(|bucket| self.push(bucket));
        }
    }

    /// Forgets the buckets that reach `epoch` or beyond.
    pub(super) fn forget_from(&mut self, epoch: usize) {
        self.buckets.retain(|bucket| bucket.last < epoch);
        while self.coarseness > 0 && epoch >> (self.coarseness - 1) < MOST_BUCKETS {
            self.coarseness -= 1;
        }
    }

    /// (epoch, mean squared error) on the training rows.
    pub fn train(&self) -> Vec<(f64, f64)> {
        self.curve(0)
    }

    /// The same on the test rows.
    pub fn test(&self) -> Vec<(f64, f64)> {
        self.curve(1)
    }

    /// The error that the default method stops by. The paper's has none.
    pub fn validation(&self) -> Vec<(f64, f64)> {
        self.curve(2)
    }

    fn curve(&self, curve: usize) -> Vec<(f64, f64)> {
        let extremes = self.buckets.iter().filter_map(|bucket| bucket.extremes.get(curve));
        let in_order = extremes.flat_map(|&[a, b]| if a.0 < b.0 { [a, b] } else { [b, a] });
        let mut points: Vec<_> = in_order.map(|(epoch, value)| (epoch as f64, value)).collect();
        points.dedup_by_key(|point| point.0);
        points
    }

    fn push(&mut self, next: Bucket) {
        let slot = |epoch: usize| epoch >> self.coarseness;
        match self.buckets.last_mut() {
            Some(bucket) if slot(bucket.first) == slot(next.last) => {
                bucket.last = next.last;
                for ([low, high], [lower, higher]) in bucket.extremes.iter_mut().zip(next.extremes)
                {
                    *low = if lower.1 < low.1 { lower } else { *low };
                    *high = if higher.1 > high.1 { higher } else { *high };
                }
            }
            _ => self.buckets.push(next),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_spike_survives_a_long_run_in_bounded_memory() {
        let mut history = History::default();
        for epoch in 0..100_000 {
            history.record(epoch, [if epoch == 777 { 9.0 } else { 1.0 }].into_iter());
        }
        let curve = history.train();
        assert!(curve.contains(&(777.0, 9.0)));
        assert!((MOST_BUCKETS / 2..=2 * MOST_BUCKETS).contains(&curve.len()));
        assert!(curve.is_sorted_by(|a, b| a.0 < b.0));
    }
}
