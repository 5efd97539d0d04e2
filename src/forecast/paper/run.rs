//! Sections 4.2 and 4.3: one firing after another, with inhibition and higher degrees.

use super::network::Network;
use crate::forecast::firing::{Activity, Firing, Input, Part, Remedy};
use crate::forecast::prediction::{LEVELS, Prediction};
use crate::neurosolver::Node;

/// A forecast in progress.
pub(super) struct Run<'a> {
    pub network: &'a Network,
    /// The nodes that have fired, the latest last, with nothing for a gap.
    fired: Vec<Option<Node>>,
    latest: Node,
    /// The step that the next firing is for.
    step: usize,
}

/// One step's contest between the nodes.
struct Contest {
    /// Each node that sent activity, with the degree of its connections.
    senders: Vec<(Node, usize)>,
    activity: Vec<Activity>,
    winner: Node,
    remedy: Option<Remedy>,
}

impl<'a> Run<'a> {
    /// A run that starts from the last observed value. Gaps after it are forecast like any step.
    pub fn new(network: &'a Network, values: &[f64]) -> Option<Self> {
        /// After a longer gap the run has long settled into its loop.
        const GAP_FOLLOWED: usize = 1000;
        let end = values.iter().rposition(|value| value.is_finite())? + 1;
        let reach = network.settings.degree.max(network.settings.inhibition);
        let fired = network.nodes(&values[end.saturating_sub(reach)..end]);
        let mut run = Self { network, latest: (*fired.last()?)?, fired, step: end };
        for _ in (end..values.len()).take(GAP_FOLLOWED) {
            run.fire();
        }
        Some(Self { step: values.len(), ..run })
    }

    pub fn centres(&self) -> &'a [f64] {
        &self.network.clusters.centres
    }

    /// Fires on up to a step, and gives the contest there.
    fn fire_until(&mut self, step: usize) -> Contest {
        while self.step < step {
            self.fire();
        }
        self.fire()
    }

    /// The forecast of a step after the last one.
    pub fn predict(&mut self, step: usize) -> Prediction {
        let contest = self.fire_until(step);
        self.prediction(&contest)
    }

    /// The same, and says why it won. `unit` is what a step is called.
    pub fn explain(&mut self, step: usize, unit: &str) -> Firing {
        let contest = self.fire_until(step);
        let prediction = self.prediction(&contest);
        let Contest { senders, activity, winner, remedy } = contest;
        let place = |node: Node| activity.partition_point(|active| active.node < node as usize);
        let fired = place(winner);
        let input = |(sender, degree): (Node, usize)| {
            let mut sent = vec![0.0; activity.len()];
            self.network
                .sends(sender, degree)
                .for_each(|(node, strength)| sent[place(node)] = strength);

            let (value, count) = (self.value(sender), self.network.count(sender, winner, degree));
            let sender = match remedy {
                Some(Remedy::Boost(_)) => "boosted".into(),
                _ => format!("{} ago", crate::wording::count(degree, unit)),
            };
            Input { sender, value, count, sent }
        };
        let inputs = senders.into_iter().map(input).collect();
        let parts =
            vec![Part { share: Some(1.0), ..Part::new("the node that fired", prediction.value) }];
        Firing { prediction, activity, fired, parts, inputs, remedy }
    }

    fn fire(&mut self) -> Contest {
        let ago = self.fired.iter().rev().zip(1..=self.network.settings.degree);
        let senders = ago.filter_map(|(&node, degree)| Some((node?, degree))).collect();
        let contest = self.contest(senders).or_else(|| self.boost()).unwrap_or_else(|| Contest {
            // Nothing has a successor, as when there was only one value: that node fires again.
            senders: Vec::new(),
            activity: vec![Activity {
                node: self.latest as usize,
                value: self.value(self.latest),
                activation: 0.0,
                is_inhibited: false,
            }],
            winner: self.latest,
            remedy: Some(Remedy::Boost(self.value(self.latest))),
        });
        (self.latest, self.step) = (contest.winner, self.step + 1);
        self.fired.push(Some(contest.winner));
        contest
    }

    /// The most activated free node wins, and the lower one on a tie. It is a dead end if there
    /// is none.
    fn contest(&self, senders: Vec<(Node, usize)>) -> Option<Contest> {
        let inhibited = self.inhibited().map(|(node, _)| (node, 0.0));
        let sends = senders.iter().flat_map(|&(sender, degree)| self.network.sends(sender, degree));
        let mut signals: Vec<(Node, f64)> = sends.chain(inhibited).collect();
        signals.sort_by_key(|&(node, _)| node);
        let sum = |signals: &[(Node, f64)]| Activity {
            node: signals[0].0 as usize,
            value: self.value(signals[0].0),
            activation: signals.iter().map(|&(_, strength)| strength).sum(),
            is_inhibited: !self.is_free(signals[0].0),
        };
        let activity: Vec<Activity> = signals.chunk_by(|a, b| a.0 == b.0).map(sum).collect();
        let free =
            activity.iter().rev().filter(|active| !active.is_inhibited && active.activation > 0.0);
        let winner = free.max_by(|a, b| a.activation.total_cmp(&b.activation))?.node as Node;
        Some(Contest { senders, activity, winner, remedy: self.cycle(winner).map(Remedy::Cycle) })
    }

    /// The way out of a dead end: the nearest node that has a successor sends in the latest's place.
    fn boost(&self) -> Option<Contest> {
        let boosted =
            self.network.nearest_with_successor(self.latest, |node| self.is_free(node))?;
        let remedy = Some(Remedy::Boost(self.value(boosted)));
        self.contest(vec![(boosted, 1)]).map(|contest| Contest { remedy, ..contest })
    }

    /// The nodes within the span of inhibition, each with the number of steps since it fired.
    fn inhibited(&self) -> impl Iterator<Item = (Node, usize)> {
        let ago = self.fired.iter().rev().zip(1..=self.network.settings.inhibition);
        ago.filter_map(|(&node, steps)| Some((node?, steps)))
    }

    /// The length of the learned cycle that a inhibited node would close by firing now.
    fn cycle(&self, node: Node) -> Option<usize> {
        let mut own = self.inhibited().filter(|&(inhibited, _)| inhibited == node);
        own.find(|&(_, steps)| self.network.is_cycle(node, steps)).map(|(_, steps)| steps)
    }

    fn is_free(&self, node: Node) -> bool {
        self.inhibited().all(|(inhibited, _)| inhibited != node) || self.cycle(node).is_some()
    }

    fn value(&self, node: Node) -> f64 {
        self.centres()[node as usize]
    }

    /// The paper has no intervals. These hold the middle of the activation, inhibited or not.
    fn prediction(&self, contest: &Contest) -> Prediction {
        let value = self.value(contest.winner);
        let total: f64 = contest.activity.iter().map(|active| active.activation).sum();
        let quantiles = LEVELS.map(|share| {
            let mut passed = 0.0;
            let reaches = |active: &&Activity| {
                passed += active.activation;
                passed >= share * total
            };
            contest.activity.iter().find(reaches).map_or(value, |active| active.value)
        });
        let weighted: f64 =
            contest.activity.iter().map(|active| active.activation * active.value).sum();
        let mean = if total > 0.0 { weighted / total } else { value };
        let bounds = (quantiles[0].min(value), quantiles[LEVELS.len() - 1].max(value));
        Prediction { step: self.step - 1, value, mean, quantiles, bounds }
    }
}
