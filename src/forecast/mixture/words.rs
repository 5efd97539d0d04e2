//! Nodes and effects in a planner's words.

use jiff::civil::{DateTime, date};

use super::design;
use super::nodes::Node;
use crate::data::series::{Cadence, Timeline};
use crate::forecast::cycles::Cycles;
use crate::forecast::effects::{CalendarDay, Cause};
use crate::forecast::problem::Problem;

/// The wording for one series.
pub struct Words<'a> {
    problem: &'a Problem,
    timeline: Timeline,
    cycles: Cycles,
    inputs: &'a [Vec<f64>],
}

impl<'a> Words<'a> {
    pub fn new(problem: &'a Problem, series: usize) -> Self {
        let (history, inputs) = (problem.history(series), &problem.set().series[series].inputs);
        Self { problem, timeline: history.timeline, cycles: design::cycles(history), inputs }
    }

    /// The cadence, unless the user chose a period that is not the calendar's.
    fn cadence(&self) -> Option<Cadence> {
        self.timeline.cadence().filter(|cadence| cadence.period() == self.cycles.short)
    }

    /// What the short cycle and the long one are called.
    fn cycle_names(&self) -> (&'static str, &'static str) {
        match self.cadence() {
            _ if self.cycles.short == 1 => (self.timeline.unit(), self.timeline.unit()),
            Some(_) if self.cycles.is_within_days() => ("day", "week"),
            Some(_) if self.cycles.long > self.cycles.short => ("week", "year"),
            Some(cadence) if cadence.is_week_or_more() => ("year", "year"),
            _ => ("cycle", "long cycle"),
        }
    }

    /// A node's short name, which holds for every step.
    pub fn node(&self, node: Node) -> String {
        let (short, long) = self.cycle_names();
        match node {
            Node::Level => "level".into(),
            Node::Trend => "trend".into(),
            Node::Last => format!("last {short}"),
            Node::LastThree => format!("3 {short}s"),
            Node::LastSeven => format!("7 {short}s"),
            Node::Season => "season".into(),
            Node::SeasonAndTrend => "season, trend".into(),
            Node::LongLast => format!("last {long}"),
            Node::LongFew => format!("past {long}s"),
            Node::Nearby if long == "week" => "like days".into(),
            Node::Nearby => format!("time of {long}"),
        }
    }

    /// What a node recalls for a step, from so many past values, with the correction that scales it.
    pub fn recall(&self, node: Node, step: usize, sources: usize, change: Option<f64>) -> String {
        let ((short, long), unit) = (self.cycle_names(), self.timeline.unit());
        let moment = self.cadence().and(self.timeline.moment(step));
        let at =
            |format: &str| moment.map(|it| it.strftime(format).to_string()).unwrap_or_default();
        // What the step's phase is called, if it has a name that takes a plural.
        let phase = match (short, unit) {
            ("week", "day") => Some(at("%A")),
            ("year", "month") => Some(at("%B")),
            ("year", "quarter") => moment.map(|it| format!("Q{}", (it.month() + 2) / 3)),
            _ => (self.cycles.short == 1).then(|| unit.into()),
        };
        let same = if short == "day" { at("%H:%M") } else { format!("the same {unit}") };
        // A short history holds fewer values than the node would recall.
        let counts = ["two", "three", "four", "five", "six", "seven"];
        let count = sources.checked_sub(2).and_then(|at| counts.get(at));
        let last = |name: &str| {
            count.map_or(format!("the last {name}"), |it| format!("the last {it} {name}s"))
        };
        let usual = phase.as_ref().map_or(
            if short == "day" { same.clone() } else { format!("{unit} of the {short}") },
            String::clone,
        );
        let weekday = |it: DateTime| it.weekday().to_monday_zero_offset() < 5;
        let recalled = match (node, moment.filter(|_| long == "week")) {
            (Node::Level, _) => "the recent level".into(),
            (Node::Trend, _) => "the trend".into(),
            (Node::Last | Node::LastThree | Node::LastSeven, _) => {
                phase.as_deref().map_or(format!("{same} in {}", last(short)), last)
            }
            (Node::Season, _) => format!("a usual {usual}, at the recent level"),
            (Node::SeasonAndTrend, _) => format!("a usual {usual}, on the trend"),
            (Node::LongLast, Some(_)) => at("last %A at %H:%M"),
            (Node::LongLast, None) => format!("the same {unit} last {long}"),
            (Node::LongFew, Some(_)) => at("recent %As at %H:%M"),
            (Node::LongFew, None) => format!("the same {unit} in past {long}s"),
            (Node::Nearby, Some(it)) => format!(
                "recent {} at {same}",
                if weekday(it) { "working days" } else { "weekends" }
            ),
            (Node::Nearby, None) => format!("this time of {long}, at the recent level"),
        };
        match change.map(|change| (100.0 * change).round()) {
            Some(percent @ 1.0..) => format!("{recalled}, up {percent}%"),
            Some(percent @ ..=-1.0) => format!("{recalled}, down {}%", -percent),
            _ => recalled,
        }
    }

    /// What an effect is due to.
    pub fn cause(&self, cause: Cause) -> String {
        let params = self.problem.params();
        match cause {
            Cause::Input(input) => self.problem.set().inputs[input].name.clone(),
            Cause::Event(name) => {
                params.events.as_ref().map(|it| it.names()[name].clone()).unwrap_or_default()
            }
            Cause::Holiday(name) => {
                params.holidays.as_ref().map(|it| it.names()[name].clone()).unwrap_or_default()
            }
            Cause::AnyHoliday => "a public holiday".into(),
            Cause::TradingDays => "the month's mix of weekdays".into(),
            Cause::TimeOfYear => "the time of year".into(),
            Cause::Day(day) => match self.timeline.unit() {
                unit @ ("week" | "month") => format!("the {unit} of {}", calendar_day(day)),
                _ => calendar_day(day),
            },
        }
    }

    /// The same, with the value that a series' known input has at a step.
    pub fn cause_at(&self, cause: Cause, step: usize) -> String {
        let Cause::Input(input) = cause else { return self.cause(cause) };
        let (name, value) = (self.cause(cause), self.inputs[input].get(step));
        match value
            .filter(|value| value.is_finite() && self.problem.set().inputs[input].column == name)
        {
            Some(value) => format!("{name} at {}", *value as f32),
            None => name,
        }
    }
}

fn calendar_day(day: CalendarDay) -> String {
    let month_name = |month: i8| date(2001, month, 1).strftime("%B");
    match day {
        CalendarDay::Easter(-2) => "Good Friday".into(),
        CalendarDay::Easter(0) => "Easter Sunday".into(),
        CalendarDay::Easter(1) => "Easter Monday".into(),
        CalendarDay::Easter(days @ ..0) => format!("the {} day before Easter", ordinal(-days)),
        CalendarDay::Easter(days) => format!("the {} day after Easter", ordinal(days)),
        CalendarDay::Date { month, day } => format!("{day} {}", month_name(month)),
        CalendarDay::YearEnd => "the days round the New Year".into(),
        CalendarDay::OfMonth(day) => format!("the {} of the month", ordinal(day)),
        CalendarDay::Payday(day) => format!("the last working day up to the {}", ordinal(day)),
        CalendarDay::BeforeMonthEnd(days) => format!("the month's {} day", ordinal(-1 - days)),
        CalendarDay::WorkingDay(nth) => format!("the month's {} working day", ordinal(nth)),
        CalendarDay::Weekday { month, nth, weekday } => {
            // 2001 began on a Monday.
            let (weekday, month) = (
                date(2001, 1, 1 + weekday).strftime("%A"),
                month.map(|it| month_name(it).to_string()),
            );
            format!("the {} {weekday} of {}", ordinal(nth), month.as_deref().unwrap_or("the month"))
        }
    }
}

/// `3rd`, or from the end if negative: `last`, `2nd last`.
fn ordinal(nth: i8) -> String {
    match (nth, nth % 10) {
        (-1, _) => "last".into(),
        (..0, _) => format!("{} last", ordinal(-nth)),
        (11..=13, _) | (_, 0 | 4..) => format!("{nth}th"),
        (_, digit) => format!("{nth}{}", ["st", "nd", "rd"][digit as usize - 1]),
    }
}
