//! Bands of connections: the paper's higher degrees, carried back years and gathered into groups.
//!
//! Every past observation has fired one node. A band is a set of those firings, such as the four
//! latest Fridays, and what it sends depends on the mean traits of its nodes.

use std::ops::Range;

use super::calendar::Calendar;
use super::context::{Context, month_name};
use super::holiday::Holiday;
use super::learning::Restraint;
use super::nodes::{Nodes, TRAITS, Tally};
use super::past::Past;
use crate::data::series::Cadence;
use crate::forecast::baseline::{Expectation, Level, Outlook};

/// The firings 1, 2, 3 to 4 .. 257 to 512 steps before the origin.
const AGES: Range<usize> = 0..10;
/// The target's phase in the latest 1, 2, 3 to 4 .. 33 to 64 cycles.
const PHASES: Range<usize> = 10..17;
/// The target's phase in the latest 1, 2, and 3 to 4 long periods.
const LONG_PHASES: Range<usize> = 17..20;
/// A narrow and a wide window round the latest two of those, and the steps as long before the
/// origin, which say what level the windows are to be compared with.
const WINDOWS: Range<usize> = 20..23;
/// The same holiday in earlier years.
const HOLIDAY: usize = 23;
/// The nodes that trend and season would fire by themselves, so that the network can temper them.
const TREND: usize = 24;
const SEASON: usize = 25;
/// The number of bands. It is even, so that their traits fill whole vectors.
pub const BANDS: usize = 26;
/// The most context nodes that are active at once. Further events at one step are left out.
pub const CONTEXTS: usize = 10;

/// Past firings are measured in the typical error at this share of the horizon.
const SCALE_LEAD: f32 = 0.1;

/// Bands reach back so many steps, which is 64 days of hours, or so many long periods.
const RECALLED: (usize, usize) = (1536, 4);
/// The windows are taken in so many of the latest long periods.
const WINDOW_CYCLES: isize = 2;

/// The restraint on each trait of each band.
pub fn restraints() -> impl Iterator<Item = Restraint> {
    const PENALTY: f32 = 30.0;
    (0..BANDS * TRAITS).map(|at| {
        let caution = match at / TRAITS {
            // That a band has fired at all says no more than that the series is that old.
            _ if at % TRAITS == 0 => Restraint::GENERAL.caution,
            band if AGES.contains(&band) => 0.02,
            TREND => 0.04,
            SEASON => 0.01,
            _ => 0.002,
        };
        Restraint { penalty: PENALTY, caution }
    })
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
        contexts.for_each(|context| {
            if let Some(slot) = stimulus.contexts.get_mut(usize::from(stimulus.active)) {
                (*slot, stimulus.active) = (context.index(), stimulus.active + 1);
            }
        });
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
    calendar: &'a Calendar,
    /// The long period, or else the period, and the reach of the narrow window within it.
    long: (isize, isize),
    /// What turns the logarithm of a lead to η.
    per_lead: f32,
    past: Past,
    /// The bands that are the same for every step ahead.
    shared: [[i8; TRAITS]; BANDS],
}

impl<'a> View<'a> {
    pub fn new(outlook: &'a Outlook, calendar: &'a Calendar, horizon: usize) -> Self {
        /// The wide windows must fit in a tally.
        const WIDEST: usize = 15;
        let period = outlook.subject.period;
        let long = calendar.timeline.cadence().and_then(Cadence::long_period);
        let (long, radius) = match long.filter(|&long| long > period) {
            Some(long) => (long as isize, (period / 2).clamp(1, WIDEST) as isize),
            None => (period as isize, 1),
        };
        let lead = ((SCALE_LEAD * horizon as f32) as usize).max(1);
        let mut view = Self {
            outlook,
            calendar,
            long: (long, radius),
            per_lead: 2.0 / (horizon.max(2) as f32).ln(),
            past: Past::new(outlook, RECALLED.0.max(RECALLED.1 * long as usize), lead),
            shared: [[0; TRAITS]; BANDS],
        };
        let origin = outlook.origin as isize;
        for band in AGES {
            let Range { start, end } = doubling(band);
            view.shared[band] = view.past.stretch(origin - end..origin - start).means();
        }
        view.shared[WINDOWS.end - 1] = view.windows(origin - long - 4 * radius..origin - long);
        view
    }

    /// What reaches the network for a step from the origin on.
    pub fn stimulus(&self, step: usize, expected: Expectation) -> Stimulus {
        let (ahead, period) =
            (step + 1 - self.outlook.origin, self.outlook.subject.period as isize);
        let mut traits = self.shared;
        // The latest observed step of the same phase.
        let latest = |period: isize| step as isize - ((ahead as isize - 1) / period + 1) * period;
        if period > 1 {
            let phase = latest(period);
            for band in PHASES {
                let cycles = doubling(band - PHASES.start);
                traits[band] = self.past.steps(cycles.map(|back| phase - back * period)).means();
            }
            let (long, radius) = self.long;
            let phase = latest(long);
            for (band, reach) in WINDOWS.zip([radius, 4 * radius + 2]) {
                traits[band] = self.windows(phase - reach..phase + reach + 1);
            }
            let is_ordinary = |step: &isize| self.calendar.holiday(*step).is_none();
            for band in LONG_PHASES.filter(|_| long > period && is_ordinary(&(step as isize))) {
                let steps = doubling(band - LONG_PHASES.start).map(|back| phase - back * long);
                traits[band] = self.past.steps(steps.filter(is_ordinary)).means();
            }
        }
        if self.calendar.holiday(step as isize).is_some() {
            traits[HOLIDAY] = self.past.steps(self.calendar.earlier(step as isize)).means();
        }
        if let Level::Smooth(course) = &self.outlook.level {
            let alone = |shift: f32| Nodes::get().traits_at(shift / expected.scale).means();
            traits[TREND] = alone(expected.level - course.level);
            traits[SEASON] = if period > 1 { alone(expected.season) } else { [0; TRAITS] };
        }
        Stimulus::new(traits, (ahead as f32).ln() * self.per_lead - 1.0, self.contexts(step))
    }

    /// The context nodes that are active at a step.
    #[inline]
    pub fn contexts(&self, step: usize) -> impl Iterator<Item = Context> {
        let general = [Context::Always, Context::lead(step + 1 - self.outlook.origin)];
        let events = self.outlook.subject.events_at(step).map(|name| Context::Event(name as u16));
        general.into_iter().chain(self.calendar.contexts(step)).chain(events)
    }

    /// The mean traits of a window, and of its likes in the long periods before.
    #[inline]
    fn windows(&self, latest: Range<isize>) -> [i8; TRAITS] {
        let shifts = (0..WINDOW_CYCLES).map(|back| back * self.long.0);
        let tallies = shifts.map(|by| self.past.stretch(latest.start - by..latest.end - by));
        tallies.fold(Tally::default(), Tally::and).means()
    }

    /// What users would call a band. Bands with the same name are explained together.
    pub fn name(&self, band: usize, step: usize) -> String {
        let (unit, subject) = (self.calendar.timeline.unit(), &self.outlook.subject);
        let moment = self.calendar.timeline.moment(subject.first + step);
        let phases = match (moment, unit, subject.period) {
            (Some(at), "day", 5 | 7) => format!("{:?}s", at.weekday()),
            (Some(at), "month", 12) => format!("{}s", month_name(at.month())),
            (Some(at), "quarter", 4) => format!("Q{}s", (at.month() + 2) / 3),
            (Some(at), "hour", 24) => format!("{:02}:00s", at.hour()),
            _ => format!("Like {unit}s"),
        };
        let cycle = match (self.long.0 > subject.period as isize, unit, subject.period) {
            (true, "day", _) | (_, "month", 12) | (_, "quarter", 4) | (_, "week", 52) => "year",
            (true, ..) => "week",
            _ => "cycle",
        };
        match band {
            0..3 => format!("Last 4 {unit}s"),
            3..6 => format!("5 to 32 {unit}s ago"),
            _ if AGES.contains(&band) => "The longer past".into(),
            _ if (PHASES.start..PHASES.start + 3).contains(&band) => format!("{phases} lately"),
            _ if PHASES.contains(&band) => format!("{phases} before"),
            _ if LONG_PHASES.contains(&band) => format!("A {cycle} earlier"),
            _ if WINDOWS.contains(&band) => format!("This time of {cycle}"),
            HOLIDAY => self.calendar.holiday(step as isize).map(Holiday::name).unwrap_or_default(),
            TREND => "Similar trends".into(),
            _ => "Similar seasons".into(),
        }
    }
}

/// How far back each band of a kind lies: 0, then 1, then 2 to 3, then 4 to 7..
fn doubling(band: usize) -> Range<isize> {
    (1 << band) / 2..1 << band
}
