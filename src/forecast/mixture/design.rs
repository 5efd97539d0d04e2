//! A series of a problem, in the terms that effects and recalls are fitted in.

use crate::data::series::Cadence;
use crate::forecast::cycles::Cycles;
use crate::forecast::effects::{Cause, Design, Grain};
use crate::forecast::problem::{History, Problem};

/// A history's cycles. Without dates, a period that is a day or a week in common use has the next
/// cycle up too: its recalls get no activation if the series has no such cycle.
pub fn cycles(History { timeline, period, .. }: History) -> Cycles {
    let long = match timeline.cadence() {
        Some(cadence) => cadence.long_period().filter(|_| cadence.period() == period),
        None if period == 7 => Some(52 * period),
        None => [24, 48, 96].contains(&period).then_some(7 * period),
    };
    let start_in_week = timeline.moment(0).map_or(0, |start| {
        let seconds = start.duration_since(start.start_of_day()).as_secs() as usize;
        start.weekday().to_monday_zero_offset() as usize * period + seconds * period / 86_400
    });
    Cycles { short: period, long: long.unwrap_or(period), start_in_week }
}

/// A series' history, and all that acts on it up to the end of the horizon.
pub fn of(problem: &Problem, series: usize) -> Design<'_> {
    let (history, steps) = (problem.history(series), problem.end(series));
    let cycles = cycles(history);
    let grain = match history.timeline.cadence() {
        Some(_) if cycles.long > cycles.short => Grain::Days,
        Some(Cadence::WEEKLY) => Grain::Weeks,
        Some(Cadence::Months(1) | Cadence::MonthEnds(1)) => Grain::Months,
        _ => Grain::Other,
    };
    let dated = if grain == Grain::Other { 0 } else { steps };
    let dates = (0..dated).filter_map(|step| Some(history.timeline.moment(step)?.date())).collect();
    let events = problem.events(series).into_iter().map(|(step, name)| (step, Cause::Event(name)));
    let holidays = problem.params().holidays.iter().flat_map(|it| it.of(history.timeline, steps));
    let occasions =
        events.chain(holidays.map(|(step, name)| (step, Cause::Holiday(name)))).collect();
    let inputs = problem.set().series[series].inputs.iter().map(Vec::as_slice).collect();
    Design { values: history.values, steps, cycles, grain, dates, inputs, occasions }
}
