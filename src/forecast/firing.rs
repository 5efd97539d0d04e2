//! The firings that explain a forecast, in the same terms for both methods.

use super::prediction::Prediction;
use crate::Method;
use crate::neurosolver::Node;

/// One series' forecast, firing by firing.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Trace {
    pub method: Method,
    /// The value of each of the paper's nodes, in ascending order.
    pub values: Vec<f64>,
    /// For each step of the history, the paper's node that its value fell into. A gap has none.
    pub history: Vec<Option<Node>>,
    /// The name of each of the default method's nodes, whose values differ from step to step.
    pub names: Vec<String>,
    /// The step ahead, from 0, of the first firing.
    pub first: usize,
    pub firings: Vec<Firing>,
}

/// What happened at one step.
#[derive(Clone, Debug, PartialEq)]
pub struct Firing {
    pub prediction: Prediction,
    /// The nodes that were activated or inhibited, in ascending order.
    pub activity: Vec<Activity>,
    /// The index into `activity` of the node that won.
    pub fired: usize,
    /// Amounts that add up to the forecast: recalls from the most activated, and then effects from
    /// the largest.
    pub parts: Vec<Part>,
    /// In the paper's method, what each earlier firing sent. They add up to each node's activation.
    pub inputs: Vec<Input>,
    /// What had to be done for one of the paper's nodes to fire at all.
    pub remedy: Option<Remedy>,
}

/// The state of one node at one step.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Activity {
    /// The node's place among all nodes.
    pub node: usize,
    /// What it stands for at this step, in the series' units.
    pub value: f64,
    pub activation: f64,
    /// Whether it fired too recently to fire again.
    pub is_inhibited: bool,
}

/// A named amount in the series' own units.
#[derive(Clone, Debug, PartialEq)]
pub struct Part {
    /// What it is due to, in a planner's words.
    pub cause: String,
    /// How much it adds to the forecast.
    pub amount: f64,
    /// For a recall, its activation: the amount is that share of the value that it recalls.
    pub share: Option<f64>,
    /// The past steps that it recalls.
    pub sources: Vec<usize>,
}

/// What one earlier firing sent.
#[derive(Clone, Debug, PartialEq)]
pub struct Input {
    /// Which firing it was.
    pub sender: String,
    /// The value of its node.
    pub value: f64,
    /// How often the node that won had followed that one, as many steps later.
    pub count: f64,
    /// What it sent to each node of [`Firing::activity`].
    pub sent: Vec<f64>,
}

/// The answers to the paper's two open problems.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Remedy {
    /// No free node was activated, so the nearest node with a successor, of this value, was boosted.
    Boost(f64),
    /// The node was inhibited, but it closes a learned cycle of this many steps.
    Cycle(usize),
}

impl Part {
    /// An amount that recalls nothing.
    pub fn new(cause: impl Into<String>, amount: f64) -> Self {
        Self { cause: cause.into(), amount, share: None, sources: Vec::new() }
    }
}

impl Firing {
    /// Each node's share of the activity once this share of it, from 0 to 1, has arrived. The
    /// paper's inputs arrive one by one.
    pub fn shares(&self, arrived: f64) -> Vec<f64> {
        let inputs = &self.inputs[..(arrived * self.inputs.len() as f64).ceil() as usize];
        let activation = |(at, node): (usize, &Activity)| match self.inputs.is_empty() {
            true => node.activation,
            false => inputs.iter().map(|input| input.sent[at]).sum(),
        };
        let activations: Vec<f64> = self.activity.iter().enumerate().map(activation).collect();
        let total = activations.iter().sum::<f64>().max(f64::MIN_POSITIVE);
        activations.into_iter().map(|activation| activation / total).collect()
    }
}

impl Trace {
    /// The firing at a step ahead, from 0, if it was traced.
    pub fn firing(&self, ahead: usize) -> Option<&Firing> {
        self.firings.get(ahead.checked_sub(self.first)?)
    }

    /// The step ahead that effects moved furthest, or else the first.
    pub fn most_moved(&self) -> Option<usize> {
        let moved = |firing: &Firing| {
            let effects = firing.parts.iter().filter(|part| part.share.is_none());
            effects.map(|part| part.amount).sum::<f64>().abs()
        };
        let steps = self.firings.iter().map(moved).enumerate().rev();
        steps.max_by(|a, b| a.1.total_cmp(&b.1)).map(|(at, _)| self.first + at)
    }
}
