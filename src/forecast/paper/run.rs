//! Sections 4.2 and 4.3: one firing after another, with inhibition and higher degrees.

use super::network::Network;
use crate::forecast::{Activity, Firing, Input, Part, Prediction, Remedy};
use crate::neurosolver::Node;

/// A forecast in progress.
pub(super) struct Run<'a> {
    network: &'a Network,
    /// The nodes that have fired, the latest last, with nothing for a gap.
    fired: Vec<Option<Node>>,
    latest: Node,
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
        let mut run = Self { network, latest: (*fired.last()?)?, fired };
        for _ in (end..values.len()).take(GAP_FOLLOWED) {
            run.fire();
        }
        Some(run)
    }

    pub fn centres(&self) -> &'a [f64] {
        &self.network.clusters.centres
    }

    /// Fires the next node.
    pub fn predict(&mut self) -> Prediction {
        let contest = self.fire();
        self.prediction(&contest)
    }

    /// Fires the next node, and says why it won. `unit` is what a step is called.
    pub fn explain(&mut self, unit: &str) -> Firing {
        let before = self.value(self.latest);
        let contest = self.fire();
        let prediction = self.prediction(&contest);
        let Contest { senders, activity, winner, remedy } = contest;
        let place = |node: Node| activity.partition_point(|active| active.node < node as usize);
        let fired = place(winner);
        let input = |(sender, degree): (Node, usize)| {
            let mut sent = vec![0.0; activity.len()];
            self.network
                .sends(sender, degree)
                .for_each(|(node, strength)| sent[place(node)] = strength);
            let share = sent[fired] / activity[fired].activation.max(f64::MIN_POSITIVE);
            let cause = match degree {
                1 if matches!(remedy, Some(Remedy::Boost(_))) => "The boosted node".into(),
                1 => format!("From 1 {unit} ago"),
                _ => format!("From {degree} {unit}s ago"),
            };
            Input { push: Part { cause, amount: share * (prediction.value - before) }, sent }
        };
        let inputs = senders.into_iter().map(input).collect();
        let baseline = vec![Part { cause: "Last firing".into(), amount: before }];
        Firing { prediction, activity, fired, baseline, inputs, remedy }
    }

    fn fire(&mut self) -> Contest {
        let ago = self.fired.iter().rev().zip(1..=self.network.settings.degree);
        let senders = ago.filter_map(|(&node, degree)| Some((node?, degree))).collect();
        let contest = self.contest(senders).or_else(|| self.boost()).unwrap_or_else(|| Contest {
            // Nothing has a way on, as when there was only one value: that node fires again.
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
        self.latest = contest.winner;
        self.fired.push(Some(contest.winner));
        contest
    }

    /// The most activated free node wins, and the lower one on a tie. It is a dead end if there
    /// is none.
    fn contest(&self, senders: Vec<(Node, usize)>) -> Option<Contest> {
        let resting = self.resting().map(|(node, _)| (node, 0.0));
        let sends = senders.iter().flat_map(|&(sender, degree)| self.network.sends(sender, degree));
        let mut signals: Vec<(Node, f64)> = sends.chain(resting).collect();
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

    /// The way out of a dead end: the nearest node that has a way on sends in the latest's place.
    fn boost(&self) -> Option<Contest> {
        let boosted = self.network.nearest_way_on(self.latest, |node| self.is_free(node))?;
        let remedy = Some(Remedy::Boost(self.value(boosted)));
        self.contest(vec![(boosted, 1)]).map(|contest| Contest { remedy, ..contest })
    }

    /// The nodes within the span of inhibition, each with the number of steps since it fired.
    fn resting(&self) -> impl Iterator<Item = (Node, usize)> {
        let ago = self.fired.iter().rev().zip(1..=self.network.settings.inhibition);
        ago.filter_map(|(&node, steps)| Some((node?, steps)))
    }

    /// The length of the learned cycle that a resting node would close by firing now.
    fn cycle(&self, node: Node) -> Option<usize> {
        let mut own = self.resting().filter(|&(resting, _)| resting == node);
        own.find(|&(_, steps)| self.network.is_cycle(node, steps)).map(|(_, steps)| steps)
    }

    fn is_free(&self, node: Node) -> bool {
        self.resting().all(|(resting, _)| resting != node) || self.cycle(node).is_some()
    }

    fn value(&self, node: Node) -> f64 {
        self.centres()[node as usize]
    }

    /// The paper has no intervals. These hold the middle of the activation, inhibited or not.
    fn prediction(&self, contest: &Contest) -> Prediction {
        let value = self.value(contest.winner);
        let total: f64 = contest.activity.iter().map(|active| active.activation).sum();
        Prediction::new(value, |share| {
            let mut passed = 0.0;
            let reaches = |active: &&Activity| {
                passed += active.activation;
                passed >= share * total
            };
            contest.activity.iter().find(reaches).map_or(value, |active| active.value)
        })
    }
}
