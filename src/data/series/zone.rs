//! Time zones, as far as a file's own offsets show them.

use jiff::SignedDuration;
use jiff::civil::{Date, DateTime, Weekday};

use crate::data::date::Moment;

const HOUR: SignedDuration = SignedDuration::from_hours(1);

/// The offsets from UTC of a series' local clock.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Zone {
    /// In minutes, outside daylight saving time.
    standard: i16,
    rule: Option<DstRule>,
}

impl Zone {
    /// The zone of readings in ascending order, if the last has an offset. It has daylight saving
    /// time if a known rule gives every offset of the last year, and they are not all the same.
    pub(super) fn fit(moments: &[Moment]) -> Option<Self> {
        let last = moments.last()?;
        let fixed = Self { standard: last.offset?, rule: None };
        let since = last.clock.saturating_sub(HOUR * 24 * 366);
        let recent = &moments[moments.partition_point(|it| it.clock < since)..];
        let standard = recent.iter().filter_map(|it| it.offset).min()?;
        if recent.iter().all(|it| it.offset == last.offset) {
            return Some(fixed);
        }
        let fits = |zone: &Self| {
            let agrees = |it: &Moment, clock| it.offset == Some(zone.offset(clock));
            // In the hour that the clocks repeat, either offset is right.
            recent
                .iter()
                .all(|it| agrees(it, it.clock) || agrees(it, it.clock.saturating_add(HOUR)))
        };
        let mut zones = DstRule::ALL.into_iter().map(|rule| Self { standard, rule: Some(rule) });
        Some(zones.find(fits).unwrap_or(fixed))
    }

    /// The offset in minutes when the local clock shows `clock`.
    pub fn offset(self, clock: DateTime) -> i16 {
        let is_summer = |rule: DstRule| {
            let [start, end] = rule.changes(clock.year(), self.standard)?;
            Some(if start < end {
                (start..end).contains(&clock)
            } else {
                !(end..start).contains(&clock)
            })
        };
        self.standard + if self.rule.and_then(is_summer) == Some(true) { 60 } else { 0 }
    }
}

/// Whether some region's clocks go back at about this time, so that it may be shown twice.
pub(super) fn may_repeat(clock: DateTime) -> bool {
    is_night_of(1, clock)
}

/// Whether some region's clocks go forward at about this time, so that it may never be shown.
pub(super) fn may_be_skipped(clock: DateTime) -> bool {
    is_night_of(0, clock)
}

fn is_night_of(change: usize, clock: DateTime) -> bool {
    let day = |rule: DstRule| Some(rule.changes(clock.year(), 0)?[change].date());
    (1..=3).contains(&clock.hour()) && DstRule::ALL.map(day).contains(&Some(clock.date()))
}

/// When daylight saving time starts and ends.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum DstRule {
    Europe,
    NorthAmerica,
    Australia,
    NewZealand,
}

impl DstRule {
    const ALL: [Self; 4] = [Self::Europe, Self::NorthAmerica, Self::Australia, Self::NewZealand];

    /// What the summer clock shows at the start and at the end of daylight saving time.
    fn changes(self, year: i16, standard: i16) -> Option<[DateTime; 2]> {
        // Each is a month, which of its Sundays (-1 is the last), and minutes after midnight.
        let changes = match self {
            Self::Europe => [(3, -1, 120 + standard), (10, -1, 120 + standard)],
            Self::NorthAmerica => [(3, 2, 180), (11, 1, 120)],
            Self::Australia => [(10, 1, 180), (4, 1, 180)],
            Self::NewZealand => [(9, -1, 180), (4, 1, 180)],
        };
        let [start, end] = changes.map(|(month, nth, minutes)| {
            let day = Date::new(year, month, 1).ok()?.nth_weekday_of_month(nth, Weekday::Sunday);
            DateTime::from(day.ok()?).checked_add(SignedDuration::from_mins(minutes.into())).ok()
        });
        Some([start?, end?])
    }
}
