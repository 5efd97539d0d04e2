//! Bands of connections: the paper's higher degrees, carried back years and gathered into groups.
//!
//! Every past observation has fired one node. A band is a set of those firings, such as the four
//! latest Fridays, and what it sends depends on the mean traits of its nodes.

use std::ops::Range;

use super::calendar::{Context, Holiday, month_name};
use super::nodes::{Nodes, TRAITS, Tally};
use crate::data::series::{Cadence, Timeline};
use crate::neurosolver::forecast::baseline::{Expectation, Level, Outlook};

/// The firings 1, 2, 3 to 4 .. 257 to 512 steps before the origin.
const AGES: Range<usize> = 0..10;
/// The target's phase in the latest 1, 2, 3 to 4 .. 33 to 64 cycles.
const PHASES: Range<usize> = 10..17;
/// The target's phase in the latest 1, 2, and 3 to 4 long periods.
const LONG_PHASES: Range<usize> = 17..20;
/// A narrow and a wide window round the latest of those, and the steps a long period before the
/// origin, which say what level the windows are to be compared with.
const WINDOWS: Range<usize> = 20..23;
/// The same holiday in earlier years.
const HOLIDAY: usize = 23;
/// The nodes that trend and season would fire by themselves, so that the network can temper them.
const TREND: usize = 24;
const SEASON: usize = 25;
/// The number of bands, rounded up to fill whole vectors.
pub const BANDS: usize = 28;
/// The most context nodes that are active at once. Further events at one step are left out.
pub const CONTEXTS: usize = 9;

/// Past firings are measured in the typical error at this share of the horizon.
const SCALE_LEAD: f32 = 0.25;
/// The share of the trend that is taken out of past firings.
const BACKCAST: f32 = 0.01;

/// How firmly the strengths of each kind of band are held to zero, against the evidence: presence,
/// ages, phases, long periods, trend and season.
const PENALTIES: [f32; 6] = [30.0, 30.0, 30.0, 30.0, 30.0, 30.0];
/// The same, whatever the evidence, for strengths that move the forecast.
const CAUTIONS: [f32; 6] = [0.3, 0.02, 0.002, 0.002, 0.05, 0.01];

pub fn penalties() -> impl Iterator<Item = (f32, f32)> {
    (0..BANDS * TRAITS)
        .map(|at| match at / TRAITS {
            _ if at % TRAITS == 0 => 0,
            band if band < AGES.end => 1,
            band if band < PHASES.end => 2,
            TREND => 4,
            SEASON => 5,
            _ => 3,
        })
        .map(|kind| (PENALTIES[kind], CAUTIONS[kind]))
}

/// All that reaches the network for one step of one forecast.
#[derive(Clone, Copy, Debug)]
pub struct Stimulus {
    /// The mean traits of each band's nodes.
    pub traits: [[i8; TRAITS]; BANDS],
    /// η: how far ahead the step is, from -1 for the next to 1 at the horizon.
    pub lead: f32,
    contexts: [u16; CONTEXTS],
    active: u8,
}

impl Stimulus {
    pub fn new(
        traits: [[i8; TRAITS]; BANDS],
        lead: f32,
        contexts: impl Iterator<Item = Context>,
    ) -> Self {
        let mut stimulus = Self { traits, lead, contexts: [0; CONTEXTS], active: 0 };
        for context in contexts {
            stimulus.contexts[usize::from(stimulus.active)] = context.index();
            stimulus.active += 1;
        }
        stimulus
    }

    /// The indices of the active context nodes.
    #[inline]
    pub fn contexts(&self) -> &[u16] {
        &self.contexts[..usize::from(self.active)]
    }
}

/// The past as the network sees it from one origin.
pub struct View<'a> {
    pub outlook: &'a Outlook,
    timeline: Timeline,
    horizon: usize,
    nodes: &'static Nodes,
    level: f32,
    slope: f32,
    /// One over the typical error.
    precision: f32,
    /// The bands that are the same for every step ahead.
    shared: [[i8; TRAITS]; BANDS],
}

impl<'a> View<'a> {
    pub fn new(outlook: &'a Outlook, timeline: Timeline, horizon: usize) -> Self {
        let lead = ((SCALE_LEAD * horizon as f32) as usize).max(1);
        let (level, (later, error)) = (outlook.ahead(0).0, outlook.ahead(lead));
        let precision = error.max(f32::EPSILON).recip();
        let slope = BACKCAST * (later - level) / lead as f32;
        let shared = [[0; TRAITS]; BANDS];
        let mut view = Self {
            outlook,
            timeline,
            horizon,
            nodes: Nodes::get(),
            level,
            slope,
            precision,
            shared,
        };
        let origin = outlook.origin as isize;
        for band in AGES {
            view.shared[band] = view.band(doubling(band).map(|age| origin - age));
        }
        let (long, radius) = view.long_period_and_radius();
        view.shared[WINDOWS.start + 2] = view.band(origin - long - 4 * radius..origin - long);
        view
    }

    /// What reaches the network for a step from the origin on.
    pub fn stimulus(&self, step: usize, expected: Expectation) -> Stimulus {
        let (ahead, period) = (step + 1 - self.outlook.origin, self.outlook.subject.period);
        let mut traits = self.shared;
        // The same phase so many periods before the latest one that has been observed.
        let before = |period: isize, cycles: isize| {
            step as isize - ((ahead as isize - 1) / period + cycles) * period
        };
        for band in PHASES.filter(|_| period > 1) {
            traits[band] = self
                .band(doubling(band - PHASES.start).map(|cycles| before(period as isize, cycles)));
        }
        let (long, radius) = self.long_period_and_radius();
        let holiday = self.holiday(step as isize);
        for band in LONG_PHASES.filter(|_| long > period as isize && holiday.is_none()) {
            let steps = doubling(band - LONG_PHASES.start).map(|cycles| before(long, cycles));
            traits[band] = self.band(steps.filter(|&step| self.holiday(step).is_none()));
        }
        for (band, reach) in WINDOWS.zip([radius, 4 * radius + 2]).filter(|_| period > 1) {
            traits[band] = self.band(before(long, 1) - reach..=before(long, 1) + reach);
        }
        if let Some(holiday) = holiday {
            traits[HOLIDAY] =
                self.band((1..=4).filter_map(|years| self.earlier(holiday, step, years)));
        }
        if matches!(self.outlook.level, Level::Smooth(_)) {
            let alone = |shift: f32| self.nodes.traits_at(shift / expected.scale).means();
            traits[TREND] = alone(expected.level - self.level);
            traits[SEASON] = alone(expected.season);
        }

        let lead = 2.0 * (ahead as f32).ln() / (self.horizon.max(2) as f32).ln() - 1.0;
        Stimulus::new(traits, lead, self.contexts(step))
    }

    /// The context nodes that are active at a step.
    pub fn contexts(&self, step: usize) -> impl Iterator<Item = Context> {
        let subject = &self.outlook.subject;
        let calendar = Context::of_calendar(self.timeline, subject.first + step);
        let general = [Context::Always, Context::lead(step + 1 - self.outlook.origin)];
        general
            .into_iter()
            .chain(calendar)
            .chain(subject.events_at(step).map(Context::Event))
            .take(CONTEXTS)
    }

    /// The mean traits of the nodes that fired at those of `steps` that have been observed.
    #[inline]
    fn band(&self, steps: impl Iterator<Item = isize>) -> [i8; TRAITS] {
        let Outlook { adjusted, start, origin, level, .. } = self.outlook;
        let values = steps
            .filter_map(|step| Some((step, *adjusted.get((step as usize).wrapping_sub(*start))?)));
        let tally = match level {
            Level::Smooth(_) => values.fold(Tally::default(), |tally, (step, value)| {
                let line = self.level + self.slope * (step - *origin as isize) as f32;
                tally.and(self.nodes.traits_at((value - line) * self.precision))
            }),
            Level::Intermittent(demand) => values.filter(|(_, value)| value.is_finite()).fold(
                Tally::default(),
                |tally, (_, value)| {
                    let (low, high) = demand.ranks(demand.rate, value);
                    tally.and(self.nodes.traits(self.nodes.at_rank(low.midpoint(high))))
                },
            ),
        };
        tally.means()
    }

    /// The long period, or else the period, and the reach of the narrow window within it.
    fn long_period_and_radius(&self) -> (isize, isize) {
        /// Windows in cycles of minutes would take long to add up, and say no more.
        const WIDEST: usize = 24;
        let period = self.outlook.subject.period;
        match self.timeline.cadence().and_then(Cadence::long_period).filter(|&long| long > period) {
            Some(long) => (long as isize, (period / 2).clamp(1, WIDEST) as isize),
            None => (period as isize, 1),
        }
    }

    /// The holiday that a step of a daily series falls on.
    fn holiday(&self, step: isize) -> Option<Holiday> {
        let is_daily = matches!(self.timeline.cadence()?, Cadence::DAILY | Cadence::Weekdays);
        let step = usize::try_from(step).ok().filter(|_| is_daily)?;
        Holiday::on(self.timeline.moment(self.outlook.subject.first + step)?.date())
    }

    /// The step of the holiday at `step`, so many years before.
    fn earlier(&self, holiday: Holiday, step: usize, years: i16) -> Option<isize> {
        let first = self.outlook.subject.first;
        let day = holiday.before(self.timeline.moment(first + step)?.date(), years)?;
        let earlier = self.timeline.step_holding(day.into())? as isize - first as isize;
        (self.holiday(earlier) == Some(holiday)).then_some(earlier)
    }

    /// What users would call a band. Bands with the same name are explained together.
    pub fn name(&self, band: usize, step: usize) -> String {
        let (unit, cadence) = (self.timeline.unit(), self.timeline.cadence());
        let subject = &self.outlook.subject;
        let moment = self.timeline.moment(subject.first + step);
        let phases = match (moment, unit, subject.period) {
            (Some(at), "day", 5 | 7) => format!("{:?}s", at.weekday()),
            (Some(at), "month", 12) => format!("{}s", month_name(at.month())),
            (Some(at), "quarter", 4) => format!("Q{}s", (at.month() + 2) / 3),
            (Some(at), "hour", 24) => format!("{:02}:00s", at.hour()),
            _ => format!("Like {unit}s"),
        };
        let has_long =
            cadence.and_then(Cadence::long_period).is_some_and(|long| long > subject.period);
        let cycle = match (has_long, unit, subject.period) {
            (true, "day", _)
            | (false, "month", 12)
            | (false, "quarter", 4)
            | (false, "week", 52) => "year",
            (true, ..) => "week",
            _ => "cycle",
        };
        match band {
            0..3 => format!("The last 4 {unit}s"),
            3..6 => format!("The 28 {unit}s before those"),
            _ if AGES.contains(&band) => "The longer past".into(),
            _ if (PHASES.start..PHASES.start + 3).contains(&band) => format!("{phases} lately"),
            _ if PHASES.contains(&band) => format!("{phases} further back"),
            _ if LONG_PHASES.contains(&band) => format!("This {unit} in past {cycle}s"),
            _ if WINDOWS.contains(&band) => format!("Around this time last {cycle}"),
            HOLIDAY => self.holiday(step as isize).map(Holiday::name).unwrap_or_default(),
            TREND => "Trends like this one".into(),
            _ => "Seasons like this one".into(),
        }
    }
}

/// 1, then 2, then 3 to 4, then 5 to 8..
fn doubling(band: usize) -> Range<isize> {
    (1 << band) / 2 + 1..(1 << band) + 1
}
