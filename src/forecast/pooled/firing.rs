//! One firing of the pooled network: its forecast, and that forecast taken apart.

use super::bands::{BANDS, CONTEXTS, Stimulus, View};
use super::nodes::{self, NODES, Nodes, SHAPES};
use super::strengths::{Drive, Strengths, spread};
use crate::forecast::baseline::{Expectation, Level, Outlook};
use crate::forecast::{Activity, Firing, Input, Part, Prediction};

const MEDIAN: f64 = 0.5;
/// What was learned about drift says little where a level wanders widely, and less the further a
/// step lies beyond the length of its history. It is divided by 1 + this × wander × that reach..
const DISTRUST: f32 = 90.0;
/// ..which counts up to this share of the history.
const FARTHEST_REACH: f32 = 1.0 / 3.0;

/// The network, about to fire at one step.
pub struct Moment<'a> {
    view: &'a View<'a>,
    strengths: &'a Strengths,
    step: usize,
    expected: Expectation,
    stimulus: Stimulus,
}

impl<'a> Moment<'a> {
    pub fn new(view: &'a View, strengths: &'a Strengths, step: usize) -> Self {
        let expected = view.outlook.expect(step);
        Self { view, strengths, step, expected, stimulus: view.stimulus(step, expected) }
    }

    /// A drive, with the shapes that move the forecast weakened as far as they are distrusted.
    fn trusted(&self, [tilt, tails, near_tilt, peak]: Drive) -> Drive {
        let Outlook { origin, adjusted, .. } = self.view.outlook;
        let reach = ((self.step + 1 - origin) as f32 / adjusted.len() as f32).min(FARTHEST_REACH);
        let trust = (1.0 + DISTRUST * self.expected.wander * reach).recip();
        [tilt * trust, tails, near_tilt * trust, peak]
    }

    /// The activation of each node, with all connections acting.
    fn activations(&self) -> [f64; NODES] {
        activations(self.trusted(self.strengths.drive(&self.stimulus)))
    }

    pub fn predict(&self) -> Prediction {
        let chances = nodes::chances(self.activations());
        Prediction::new(self.forecast(&chances), |share| {
            let place = nodes::place_of(share, &chances);
            self.value_between(place, place)
        })
    }

    /// The median of the activity. That of intermittent demand is mostly zero, which no stock can
    /// be planned on, so there it is the mean.
    fn forecast(&self, chances: &[f64; NODES]) -> f64 {
        if let Level::Intermittent(_) = self.view.outlook.level {
            return chances
                .iter()
                .enumerate()
                .map(|(node, chance)| chance * self.value_of(node))
                .sum();
        }
        let place = nodes::place_of(MEDIAN, chances);
        self.value_between(place, place)
    }

    fn value_of(&self, node: usize) -> f64 {
        self.value_between(node as f32, node as f32 + 1.0)
    }

    /// What the nodes between two places stand for, in the series' units.
    fn value_between(&self, low: f32, high: f32) -> f64 {
        let (outlook, Expectation { centre, scale, .. }) = (self.view.outlook, self.expected);
        let rank = |place| Nodes::get().rank(place);
        match &outlook.level {
            _ if outlook.subject.is_closed(self.step) => 0.0,
            Level::Smooth(_) => {
                outlook.subject.unscaled(centre + scale * nodes::distance(low.midpoint(high)))
            }
            Level::Intermittent(demand) => {
                outlook.subject.unscaled(demand.between(centre, rank(low), rank(high)))
            }
        }
    }

    /// The firing, with `events` naming the user's events.
    pub fn explain(&self, events: &[String]) -> Firing {
        let prediction = self.predict();
        let activations = self.activations();
        let activity = |(node, activation)| Activity {
            node,
            value: self.value_of(node),
            activation,
            is_inhibited: false,
        };
        let (baseline, own_effects) = self.baseline(events);
        let expected: f64 = baseline.iter().chain(&own_effects).map(|part| part.amount).sum();
        let drives = self.drives(events);
        let mut inputs: Vec<Input> = (drives.iter().zip(self.pushes(&drives)))
            .map(|((cause, drive), amount)| Input {
                push: Part { cause: cause.clone(), amount },
                sent: spread(*drive).to_vec(),
            })
            .collect();
        for effect in own_effects {
            match inputs.iter_mut().find(|input| input.push.cause == effect.cause) {
                Some(input) => input.push.amount += effect.amount,
                None => inputs.push(Input { push: effect, sent: vec![0.0; NODES] }),
            }
        }
        // The first input is the one that is always active. It carries the resting activation, and
        // the little by which the resting nodes' forecast differs from the baseline.
        let at_rest = self.forecast(&nodes::chances(self::activations([0.0; SHAPES])));
        inputs[0].push.amount += at_rest - expected;
        inputs[0]
            .sent
            .iter_mut()
            .zip(Nodes::get().resting)
            .for_each(|(sent, resting)| *sent += f64::from(resting));

        Firing {
            prediction,
            activity: activations.into_iter().enumerate().map(activity).collect(),
            fired: self.fired(&nodes::chances(activations), prediction.value),
            baseline,
            inputs,
            remedy: None,
        }
    }

    /// The node that holds the forecast.
    fn fired(&self, chances: &[f64; NODES], value: f64) -> usize {
        let node = match self.view.outlook.level {
            Level::Smooth(_) => nodes::place_of(MEDIAN, chances) as usize,
            Level::Intermittent(_) => {
                (0..NODES).take_while(|&node| self.value_of(node) < value).count()
            }
        };
        node.min(NODES - 1)
    }

    /// Level, trend and season, and then what each event has done to this series before. Each is
    /// the change that it makes to those before it.
    fn baseline(&self, events: &[String]) -> (Vec<Part>, Vec<Part>) {
        let (outlook, subject) = (self.view.outlook, &self.view.outlook.subject);
        let mut reached = 0.0;
        let mut part = |cause: &str, value: f64| Part {
            cause: cause.into(),
            amount: value - std::mem::replace(&mut reached, value),
        };
        let with = |effects: f32| match subject.is_closed(self.step) {
            true => 0.0,
            false => subject.unscaled(outlook.with(self.expected.level, effects)),
        };
        let mut effects = self.expected.season;
        let baseline = vec![
            part("Level", subject.unscaled(outlook.level_now())),
            part("Trend", subject.unscaled(self.expected.level)),
            part(if subject.is_closed(self.step) { "Closed" } else { "Season" }, with(effects)),
        ];
        let own = subject.events_at(self.step).map(|event| {
            effects += outlook.effect_of(event);
            part(&events[event], with(effects))
        });
        (baseline, own.collect())
    }

    /// What each named group of connections sends.
    fn drives(&self, events: &[String]) -> Vec<(String, Drive)> {
        let contexts = self.view.contexts(self.step).take(CONTEXTS);
        let contexts =
            contexts.map(|context| (context.name(events), self.strengths.context(context.index())));
        let bands = (0..BANDS).filter(|&band| self.stimulus.traits[band][0] != 0);
        let bands = bands.map(|band| {
            (self.view.name(band, self.step), self.strengths.band(&self.stimulus, band))
        });
        let mut groups: Vec<(String, Drive)> = Vec::new();
        for (name, drive) in contexts.chain(bands) {
            let drive = self.trusted(drive);
            match groups.iter_mut().find(|(known, _)| *known == name) {
                Some((_, sum)) => *sum = add(*sum, drive),
                None => groups.push((name, drive)),
            }
        }
        groups
    }

    /// How far each group moves the forecast: the mean of what it adds when the groups arrive in
    /// order and when they arrive in reverse. Either way, the changes add up to the whole.
    fn pushes(&self, drives: &[(String, Drive)]) -> Vec<f64> {
        let forecast = |drive| self.forecast(&nodes::chances(activations(drive)));
        let mut pushes = vec![0.0; drives.len()];
        for order in [Vec::from_iter(0..drives.len()), (0..drives.len()).rev().collect()] {
            let (mut drive, mut before) = ([0.0; SHAPES], forecast([0.0; SHAPES]));
            for group in order {
                drive = add(drive, drives[group].1);
                let after = forecast(drive);
                pushes[group] += (after - std::mem::replace(&mut before, after)) / 2.0;
            }
        }
        pushes
    }
}

fn add(one: Drive, other: Drive) -> Drive {
    std::array::from_fn(|shape| one[shape] + other[shape])
}

fn activations(drive: Drive) -> [f64; NODES] {
    let (sent, resting) = (spread(drive), &Nodes::get().resting);
    std::array::from_fn(|node| sent[node] + f64::from(resting[node]))
}
