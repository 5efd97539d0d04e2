//! Moving through a run at the user's pace, never for longer than a frame at a time.

use crate::config::{Action, Config};
use crate::solve::{Event, Phase, Preference, Solver};
use crate::tui::{Context, Pace};

/// The work of one tick, in columns settled: about two milliseconds.
const BUDGET: usize = 50_000;
/// A step costs about as much as this many columns, whatever it does.
const STEP_COST: usize = 30;
/// A column costs this many times more when its weights come from counts.
const COUNTED_COST: usize = 10;
/// At the usual pace, exploring lasts about this long.
const EXPLORING_SECONDS: u32 = 15;

/// A place in the run to hurry to.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Skip {
    ToStep(usize),
    ToFiring,
}

pub struct Playback {
    pub pace: Pace,
    skip: Option<Skip>,
    /// Whether the pace was set for exploring, which takes far more steps than planning.
    is_exploring: bool,
}

impl Playback {
    /// Playing, at a pace that suits the size of the world.
    pub fn new(solver: &Solver, config: &Config) -> Self {
        let per_second = match (solver.phase(), solver.terrain().world().states()) {
            (Phase::Exploring(moves), _) => (moves / EXPLORING_SECONDS).max(2).next_multiple_of(5),
            (_, ..100) => 2,
            (_, ..1000) => 10,
            (_, ..50_000) => 20,
            _ => 200,
        };
        let pace = Pace::new(config.solve.pace.unwrap_or(per_second));
        Self { pace, skip: None, is_exploring: is_exploring(solver) }
    }

    /// Plays or pauses, and gives up any skip.
    pub fn play(&mut self, is_playing: bool) {
        self.skip = None;
        if self.pace.is_playing != is_playing {
            self.pace.act(Action::Play);
        }
    }

    /// Pauses, and goes to a place in the run over the next few ticks.
    pub fn skip(&mut self, skip: Skip) {
        self.play(false);
        self.skip = Some(skip);
    }

    /// Takes the steps that are due.
    pub fn advance(&mut self, solver: &mut Solver, cx: &mut Context) {
        if let Some(Skip::ToStep(step)) = self.skip {
            // Steps that are behind are cheap to reach, whatever their number.
            solver.seek(step.min(solver.position()));
        }
        let mut due = if solver.phase().is_over() && solver.position() == solver.recorded() {
            0
        } else {
            self.pace.due(cx)
        };
        let mut spent = 0;
        while spent < BUDGET && (due > 0 || self.skip.is_some()) {
            if self.skip == Some(Skip::ToStep(solver.position())) {
                self.skip = None;
            } else if !solver.step() {
                self.play(false);
                break;
            } else if self.skip == Some(Skip::ToFiring) && solver.event().is_firing() {
                self.skip = None;
            }
            due = due.saturating_sub(1);
            spent += cost(solver);
            if self.pace.is_playing && self.is_exploring != is_exploring(solver) {
                break;
            }
        }
        if self.pace.is_playing && self.is_exploring != is_exploring(solver) {
            *self = Self::new(solver, &cx.config);
            self.pace.due(cx);
        }
        if solver.phase().is_over() && solver.position() == solver.recorded() {
            self.play(false);
        } else if self.skip.is_some() {
            cx.wake_at(cx.now);
        }
    }
}

fn is_exploring(solver: &Solver) -> bool {
    matches!(solver.phase(), Phase::Exploring(_))
}

/// The work that the latest step took.
fn cost(solver: &Solver) -> usize {
    let weighing = if solver.preference() == Preference::Shortest { 1 } else { COUNTED_COST };
    STEP_COST
        + match solver.event() {
            Event::Spread => weighing * solver.search().front().len(),
            // The rat weighed every move on offer, and a hub has thousands.
            Event::Explored(made) => solver.terrain().moves(made.from).len(),
            _ => 0,
        }
}
