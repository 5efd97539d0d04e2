//! Forecasts, and the firings that explain them, in the same terms for both methods.

use crate::Method;

/// The quantiles that bound the 80% and 95% intervals: lower and upper of each.
pub(super) const BOUNDS: [f64; 4] = [0.1, 0.9, 0.025, 0.975];

/// The forecast for one step.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Prediction {
    /// The value of the node that fired.
    pub value: f64,
    /// The range that should hold the actual value four times in five.
    pub interval_80: (f64, f64),
    /// The range that should hold it nineteen times in twenty.
    pub interval_95: (f64, f64),
}

impl Prediction {
    /// The value, and then the lower and upper bound of each interval.
    pub fn numbers(&self) -> [f64; 5] {
        [self.value, self.interval_80.0, self.interval_80.1, self.interval_95.0, self.interval_95.1]
    }

    /// A prediction from a quantile function. Its intervals are stretched to hold its value.
    pub(super) fn new(value: f64, quantile: impl Fn(f64) -> f64) -> Self {
        let [low_80, high_80, low_95, high_95] = BOUNDS.map(quantile);
        Self {
            value,
            interval_80: (low_80.min(value), high_80.max(value)),
            interval_95: (low_95.min(value), high_95.max(value)),
        }
    }
}

/// One series' forecast, firing by firing.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Trace {
    /// The method that fired.
    pub method: Method,
    /// The value of each of the paper's nodes, in ascending order. The default method's nodes are
    /// distances from the baseline, whose values differ from step to step, so it has none here.
    pub nodes: Vec<f64>,
    /// The step ahead, from 0, of the first firing.
    pub first: usize,
    /// One firing for each step.
    pub firings: Vec<Firing>,
}

/// What happened at one step.
#[derive(Clone, Debug, PartialEq)]
pub struct Firing {
    /// The forecast.
    pub prediction: Prediction,
    /// The nodes that were activated or inhibited, in ascending order.
    pub activity: Vec<Activity>,
    /// The index into `activity` of the node that fired.
    pub fired: usize,
    /// What the forecast is before any connection acts: level, trend and season, or the value
    /// that fired last. These and the inputs' pushes add up to the forecast.
    pub baseline: Vec<Part>,
    /// The groups of connections that acted. They add up to each node's activation.
    pub inputs: Vec<Input>,
    /// What had to be done for a node to fire at all.
    pub remedy: Option<Remedy>,
}

/// The state of one node at one step.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Activity {
    /// The node's place among all nodes, from the lowest.
    pub node: usize,
    /// What it stands for at this step, in the series' units.
    pub value: f64,
    /// The sum of its inputs.
    pub activation: f64,
    /// Whether it fired too recently to fire again.
    pub is_inhibited: bool,
}

/// A named amount in the series' own units.
#[derive(Clone, Debug, PartialEq)]
pub struct Part {
    /// What it is due to, in the user's words.
    pub cause: String,
    /// How much it adds to the forecast.
    pub amount: f64,
}

/// What one group of connections did.
#[derive(Clone, Debug, PartialEq)]
pub struct Input {
    /// Where the connections come from, and how far they moved the forecast.
    pub push: Part,
    /// What they sent to each node of [`Firing::activity`].
    pub sent: Vec<f64>,
}

/// The answers to the paper's two open problems.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Remedy {
    /// No free node was activated, so the nearest node with a way on, of this value, was boosted.
    Boost(f64),
    /// The node was inhibited, but it closes a learned cycle of this many steps.
    Cycle(usize),
}

impl Firing {
    /// The forecast before any connection acts.
    pub fn expected(&self) -> f64 {
        self.baseline.iter().map(|part| part.amount).sum()
    }

    /// The inputs' pushes, from the one that moved the forecast furthest.
    pub fn largest_pushes(&self) -> Vec<&Part> {
        let mut pushes: Vec<&Part> = self.inputs.iter().map(|input| &input.push).collect();
        pushes.sort_by(|a, b| b.amount.abs().total_cmp(&a.amount.abs()));
        pushes
    }
}

impl Trace {
    /// The firing at a step ahead, from 0, if it was traced.
    pub fn firing(&self, step: usize) -> Option<&Firing> {
        self.firings.get(step.checked_sub(self.first)?)
    }

    /// The step ahead whose forecast the connections moved furthest.
    pub fn most_moved(&self) -> Option<usize> {
        let moved = |firing: &Firing| {
            firing.inputs.iter().map(|input| input.push.amount).sum::<f64>().abs()
        };
        let steps = (self.first..).zip(self.firings.iter().map(moved));
        steps.max_by(|a, b| a.1.total_cmp(&b.1)).map(|(step, _)| step)
    }

    /// Each node's share of a firing's activity once its first `inputs` have arrived.
    pub fn shares(&self, firing: &Firing, inputs: usize) -> Vec<f64> {
        let arrived = &firing.inputs[..inputs.min(firing.inputs.len())];
        let activation = |at: usize| arrived.iter().map(|input| input.sent[at]).sum::<f64>();
        let mut shares: Vec<f64> = (0..firing.activity.len()).map(activation).collect();
        if self.method == Method::Default {
            let top = shares.iter().copied().fold(f64::MIN, f64::max);
            shares.iter_mut().for_each(|share| *share = (*share - top).exp());
        }
        let total = shares.iter().sum::<f64>().max(f64::MIN_POSITIVE);
        shares.into_iter().map(|share| share / total).collect()
    }
}
