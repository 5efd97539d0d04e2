//! Playing slowly enough to be watched.

use std::fmt;
use std::time::{Duration, Instant};

use super::{Context, Hint, step_through};
use crate::config::Action;

/// The least time between frames that no key asked for. The eye gains little from more.
pub const FRAME: Duration = Duration::from_millis(33);
/// Steps a second.
const SPEEDS: [u32; 13] = [1, 2, 5, 10, 20, 50, 100, 200, 500, 1000, 5000, 20_000, FLAT_OUT];
const FLAT_OUT: u32 = u32::MAX;
/// Time for which the bench was hidden or busy is not made up beyond this.
const CATCH_UP: Duration = Duration::from_millis(250);

/// Whether a bench is playing, and how fast. It displays as `▶ 10/s` or `paused`.
#[derive(Clone, Debug)]
pub struct Pace {
    pub is_playing: bool,
    per_second: u32,
    /// The time up to which steps have been handed out.
    paid_until: Option<Instant>,
}

impl Pace {
    /// The keys that change the speed.
    pub const SPEED_KEYS: Hint = Hint::new(&[Action::Faster, Action::Slower], "speed");

    /// Playing at so many steps a second; 0 is flat out.
    pub fn new(per_second: u32) -> Self {
        let per_second = if per_second == 0 { FLAT_OUT } else { per_second };
        Self { is_playing: true, per_second, paid_until: None }
    }

    /// The key that plays or pauses.
    pub fn play_key(&self) -> Hint {
        Hint::new(&[Action::Play], if self.is_playing { "pause" } else { "play" })
    }

    /// Handles `Play`, `Faster` and `Slower`.
    pub fn act(&mut self, action: Action) {
        match action {
            Action::Play => self.is_playing ^= true,
            Action::Faster => self.per_second = step_through(&SPEEDS, self.per_second, 1),
            Action::Slower => self.per_second = step_through(&SPEEDS, self.per_second, -1),
            _ => return,
        }
        self.paid_until = None;
    }

    /// How many steps are due; flat out, that is `usize::MAX`. While playing, it also asks for the
    /// next tick, so a bench that has nothing left to do pauses.
    pub fn due(&mut self, cx: &mut Context) -> usize {
        if !self.is_playing {
            self.paid_until = None;
            return 0;
        }
        let since = *self.paid_until.get_or_insert(cx.now);
        let owed = cx.now.saturating_duration_since(since);
        if self.per_second == FLAT_OUT {
            self.paid_until = Some(cx.now);
            cx.wake_at(cx.now + FRAME / 8);
            return if owed.is_zero() { 0 } else { usize::MAX };
        }
        let interval = Duration::from_secs(1) / self.per_second;
        let owed = owed.min(interval + CATCH_UP);
        let steps = owed.div_duration_f64(interval) as u32;
        let paid_until = cx.now - owed.saturating_sub(interval * steps);
        self.paid_until = Some(paid_until);
        cx.wake_at(paid_until + interval.max(FRAME));
        steps as usize
    }
}

impl fmt::Display for Pace {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(if self.is_playing { "▶ " } else { "paused, " })?;
        match self.per_second {
            FLAT_OUT => f.write_str("flat out"),
            speed => write!(f, "{speed}/s"),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn uneven_ticks_keep_the_speed_and_a_long_gap_is_not_made_up() {
        let ((mut cx, _), mut pace) = (Context::alone(), Pace::new(10));
        let mut after = |milliseconds| {
            cx.now += Duration::from_millis(milliseconds);
            pace.due(&mut cx)
        };
        assert_eq!([0, 70, 70, 70, 240, 60].map(&mut after), [0, 0, 1, 1, 2, 1]);
        assert_eq!(after(60_000), 3);
    }

    #[test]
    fn a_paused_bench_sets_no_timer() {
        let ((mut cx, _), mut pace) = (Context::alone(), Pace::new(10));
        pace.act(Action::Play);
        assert_eq!((pace.due(&mut cx), cx.wake_at), (0, None));
    }
}
