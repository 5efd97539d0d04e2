//! A series made ready for the default method: what its zeros mean, and the scale it is seen on.

use crate::forecast::History;

/// Level and season are judged on at least this many points, which holds four years of days..
const SHORTEST_WINDOW: usize = 1500;
/// ..and on at least this many cycles.
const WINDOW_CYCLES: usize = 64;
/// Examples are drawn from this many windows at the end of a series.
const WINDOWS_KEPT: usize = 12;
/// With more zeros than this share, outside closed phases, demand is intermittent.
const MOST_OUTAGES: f64 = 0.2;
/// Whole numbers with a median under this are counts, among which a zero is no accident.
const SMALL_COUNT: f64 = 8.0;
/// A phase is closed if it was zero in nearly all of this many latest cycles.
const CLOSED_CYCLES: usize = 8;
/// Values are lifted to at least this share of their median, so that logarithms stay moderate.
const LIFT: f64 = 0.05;

/// How season, events and noise act on a series.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Form {
    /// In proportion to its level. Values are seen as logarithms.
    Multiplicative,
    /// By the same amount at any level.
    Additive,
    /// Likewise, with negative values, so that nothing is a share of the level.
    Signed,
    /// Demand comes now and then, and is zero in between.
    Intermittent,
}

/// The latest stretch of a series, scaled to about 1. Steps are counted from its start.
#[derive(Clone, Debug)]
pub struct Subject {
    /// The step of the whole series at which the stretch starts.
    pub first: usize,
    /// The scaled values, with NaN for gaps, outages and closed phases.
    pub values: Vec<f32>,
    pub form: Form,
    pub period: usize,
    /// Each (step, name) of the user's events, in ascending order.
    pub events: Vec<(usize, usize)>,
    centre: f64,
    unit: f64,
    /// The phases in which the series is always zero, as a shop is on Sundays.
    closed: Vec<bool>,
    /// Single steps ahead at which it will be, in ascending order.
    closures: Vec<usize>,
}

impl Subject {
    /// The forms that a series may have, the likelier first. It has none if it has no values.
    pub fn forms(history: History, events: &[(usize, usize)]) -> Vec<Self> {
        let period = history.period;
        let Some(end) = history.values.iter().rposition(|value| value.is_finite()) else {
            return Vec::new();
        };
        let kept = end.saturating_sub(longest(period));
        let first = kept + launch(&history.values[kept..=end]);
        let values = &history.values[first..];
        let events =
            events.iter().filter_map(|&(step, name)| Some((step.checked_sub(first)?, name)));
        let is_non_negative = !values.iter().any(|&value| value < 0.0);
        let closed = closed_phases(values, period);
        let open = values
            .iter()
            .enumerate()
            .filter(|(step, value)| value.is_finite() && !closed[step % period]);
        let mut open: Vec<f64> = open.map(|(_, &value)| value).collect();
        let subject = Self {
            first,
            values: Vec::new(),
            form: Form::Additive,
            period,
            events: events.collect(),
            centre: 0.0,
            unit: 1.0,
            closed,
            closures: Vec::new(),
        };

        if is_non_negative && is_intermittent(&open, period) {
            let largest = values.iter().copied().fold(f64::MIN_POSITIVE, f64::max);
            let subject = Self {
                form: Form::Intermittent,
                unit: largest,
                closed: vec![false; period],
                ..subject
            };
            return vec![subject.seeing(values, |_| true)];
        }
        if !is_non_negative {
            let centre = median(&mut open);
            let unit =
                open.iter().fold(f64::MIN_POSITIVE, |far, value| (value - centre).abs().max(far));
            return vec![
                Self { form: Form::Signed, centre, unit, ..subject }.seeing(values, |_| true),
            ];
        }
        open.retain(|&value| value > 0.0);
        let centre = median(&mut open);
        let lift = (LIFT * centre - open.iter().copied().fold(f64::MAX, f64::min)).max(0.0);
        let seen_as = |form| {
            Self { form, centre, unit: centre + lift, ..subject.clone() }
                .seeing(values, |value| value > 0.0)
        };
        // Sums of scaled values must stay well within an `f32`.
        let is_moderate = open.iter().all(|value| value / centre < 1e12);
        let forms = [Form::Multiplicative].into_iter().chain(is_moderate.then_some(Form::Additive));
        forms.map(seen_as).collect()
    }

    fn seeing(mut self, values: &[f64], is_real: impl Fn(f64) -> bool) -> Self {
        let scaled = |(step, &value): (usize, &f64)| {
            let ratio = (value - self.centre) / self.unit;
            match self.form {
                _ if self.is_closed(step) || !is_real(value) => f32::NAN,
                Form::Multiplicative => ratio.ln_1p() as f32,
                _ => ratio as f32,
            }
        };
        self.values = values.iter().enumerate().map(scaled).collect();
        self
    }

    /// A scaled value in the series' own units.
    pub fn unscaled(&self, scaled: f32) -> f64 {
        /// Growth stops at e to this power, so that no horizon overflows.
        const MOST_GROWTH: f64 = 50.0;
        let ratio = match self.form {
            Form::Multiplicative => f64::from(scaled).min(MOST_GROWTH).exp_m1(),
            _ => f64::from(scaled),
        };
        let value = self.centre + self.unit * ratio;
        if self.form == Form::Signed { value } else { value.max(0.0) }
    }

    pub fn is_closed(&self, step: usize) -> bool {
        self.closed[step % self.period] || self.closures.binary_search(&step).is_ok()
    }

    /// Marks steps of the whole series at which it will be zero.
    pub fn close(&mut self, steps: Vec<usize>) {
        self.closures.extend(steps.into_iter().map(|step| step - self.first));
        self.closures.sort_unstable();
    }

    /// The names of the events at a step.
    pub fn events_at(&self, step: usize) -> impl Iterator<Item = usize> + Clone {
        let later = &self.events[self.events.partition_point(|&(at, _)| at < step)..];
        later.iter().take_while(move |&&(at, _)| at == step).map(|&(_, name)| name)
    }
}

/// How far back level and season look.
pub fn window(period: usize) -> usize {
    SHORTEST_WINDOW.max(WINDOW_CYCLES * period)
}

/// How much of a series' end is used at all.
pub fn longest(period: usize) -> usize {
    WINDOWS_KEPT * window(period)
}

fn median(values: &mut [f64]) -> f64 {
    *values.select_nth_unstable_by(values.len() / 2, f64::total_cmp).1
}

/// Where a series really starts: after its leading gaps, and after more leading zeros than its
/// later demand would explain.
fn launch(values: &[f64]) -> usize {
    /// A wait of this many usual intervals comes by chance once in twenty times.
    const WAITS: usize = 3;
    let first_known = values.iter().position(|value| value.is_finite()).unwrap_or(0);
    let is_demand = |value: &f64| value.abs() > 0.0;
    let Some(first_demand) = values.iter().position(is_demand) else { return first_known };
    let demands = values.iter().filter(|value| is_demand(value)).count();
    let was_waiting =
        (first_demand - first_known) * demands > WAITS * (values.len() - first_demand);
    if was_waiting && demands > WAITS { first_demand } else { first_known }
}

/// For each phase, whether it was zero in its latest cycles, but for an exception or so.
fn closed_phases(values: &[f64], period: usize) -> Vec<bool> {
    let is_closed = |phase: usize| {
        let latest =
            values.iter().skip(phase).step_by(period).rev().filter(|value| value.is_finite());
        let (zeros, all) = (latest.take(CLOSED_CYCLES))
            .fold((0, 0), |(zeros, all), &value| (zeros + usize::from(value == 0.0), all + 1));
        zeros >= 2 && zeros + all / CLOSED_CYCLES >= all
    };
    let closed: Vec<bool> = (0..period).map(is_closed).collect();
    let has_open =
        values.iter().enumerate().any(|(step, value)| value.is_finite() && !closed[step % period]);
    if has_open { closed } else { vec![false; period] }
}

/// Whether zeros are real demand. If they are rare among large values, they are outages.
fn is_intermittent(open: &[f64], period: usize) -> bool {
    let zeros = open.iter().filter(|&&value| value == 0.0).count();
    let small = open.iter().filter(|&&value| value < SMALL_COUNT).count();
    let is_count = 2 * small > open.len() && open.iter().all(|value| value.fract() == 0.0);
    // An outage may last a week, but after a few months without demand an item has been dropped.
    let longest_outage = if matches!(period, 1..=4 | 12 | 52) { 2 } else { 2 * period };
    let has_stopped = open.iter().rev().take_while(|&&value| value == 0.0).count() > longest_outage;
    zeros as f64 > MOST_OUTAGES * open.len() as f64 || zeros > 0 && is_count || has_stopped
}
