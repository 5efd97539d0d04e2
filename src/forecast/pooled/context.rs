//! Context nodes: the thalamic input that tells the network what kind of step is coming.

use jiff::civil::Weekday;

use super::holiday::Holiday;
use super::learning::Restraint;

const MONTHS: &str =
    "January February March April May June July August September October November December";

/// For each kind of node but events, in the order of [`Context`], how many there are and how
/// firmly their strengths are held to zero. The many rare ones would otherwise learn noise.
const KINDS: [(u16, Restraint); 9] = [
    (1, Restraint::GENERAL),
    (16, Restraint::GENERAL),
    (7, Restraint::by_evidence(1.0)),
    (32, Restraint::by_evidence(1.0)),
    (12, Restraint::by_evidence(100.0)),
    (53, Restraint::by_evidence(300.0)),
    (53 * 7, Restraint::by_evidence(120.0)),
    (12 * 31, Restraint::by_evidence(150.0)),
    (Holiday::COUNT, Restraint::by_evidence(4.0)),
];
const OF_EVENTS: Restraint = Restraint::by_evidence(3.0);

/// One context node.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Context {
    /// Active at every step.
    Always,
    /// How far ahead the step is: 1, 2, 3 to 4, 5 to 8..
    Lead(u16),
    Weekday(Weekday),
    /// Counted from the start up to the 15th, and from the end after it, since pay days are.
    DayOfMonth(i8),
    Month(i8),
    /// An ISO week.
    Week(i8),
    /// One day of an ISO week, which catches holidays such as the fourth Thursday of November.
    DayOfWeek(i8, Weekday),
    /// A month and its day, which catches holidays such as the fourth of July.
    Date(i8, i8),
    Holiday(Holiday),
    /// One of the user's events, by the index of its name.
    Event(u16),
}

impl Context {
    /// The node for a forecast so many steps ahead.
    pub fn lead(steps: usize) -> Self {
        Self::Lead(steps.next_power_of_two().ilog2() as u16)
    }

    /// Its place among all context nodes.
    #[inline]
    pub fn index(self) -> u16 {
        let number = |weekday: Weekday| weekday.to_monday_zero_offset() as u16;
        let at = |kind: usize, within| KINDS[..kind].iter().map(|it| it.0).sum::<u16>() + within;
        match self {
            Self::Always => 0,
            Self::Lead(band) => at(1, band),
            Self::Weekday(weekday) => at(2, number(weekday)),
            Self::DayOfMonth(day) => at(3, (day + 16) as u16),
            Self::Month(month) => at(4, month as u16 - 1),
            Self::Week(week) => at(5, week as u16 - 1),
            Self::DayOfWeek(week, weekday) => at(6, 7 * (week as u16 - 1) + number(weekday)),
            Self::Date(month, day) => at(7, 31 * (month as u16 - 1) + day as u16 - 1),
            Self::Holiday(holiday) => at(8, holiday.index()),
            Self::Event(name) => at(9, name),
        }
    }

    /// The restraint on each context node, in the order of their indices.
    pub fn restraints(events: usize) -> impl Iterator<Item = Restraint> {
        let kinds = KINDS.into_iter().chain([(events as u16, OF_EVENTS)]);
        kinds.flat_map(|(nodes, restraint)| std::iter::repeat_n(restraint, nodes.into()))
    }

    /// What users would call it. Nodes with the same name are explained together.
    pub fn name(self, events: &[String]) -> String {
        match self {
            Self::Always | Self::Lead(_) => "This far ahead".into(),
            Self::Weekday(weekday) => format!("Any {weekday:?}"),
            Self::DayOfMonth(-1) => "Month's last day".into(),
            Self::DayOfMonth(-2) => "Eve of month end".into(),
            Self::DayOfMonth(day @ ..0) => format!("{} days to month end", -1 - day),
            Self::DayOfMonth(day) => format!("Day {day} of month"),
            Self::Month(month) => format!("Any {}", month_name(month)),
            Self::Week(week) => format!("Week {week}"),
            Self::DayOfWeek(week, weekday) => format!("Week {week} {weekday:?}"),
            Self::Date(month, day) => format!("{day} {}", month_name(month)),
            Self::Holiday(holiday) => holiday.name(),
            Self::Event(name) => events[usize::from(name)].clone(),
        }
    }
}

/// The name of a month, from 1.
pub fn month_name(month: i8) -> &'static str {
    MONTHS.split(' ').nth(month as usize - 1).unwrap_or_default()
}
