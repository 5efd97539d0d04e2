//! Moving through a run at the user's pace, never for longer than a frame at a time.

use std::collections::VecDeque;

use crate::config::{Action, Config};
use crate::solve::{Event, Objective, Phase, Solver};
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
    Forward,
    Back,
    ToFiring,
    BackToFiring,
}

pub struct Playback {
    pub pace: Pace,
    /// The skips that are yet to be made, in the order of their keys.
    skips: VecDeque<Skip>,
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
        Self { pace, skips: VecDeque::new(), is_exploring: is_exploring(solver) }
    }

    /// Plays or pauses, and gives up any skips.
    pub fn play(&mut self, is_playing: bool) {
        self.skips.clear();
        if self.pace.is_playing != is_playing {
            self.pace.act(Action::Play);
        }
    }

    /// Pauses, and goes to a place in the run, over several ticks if it is far.
    pub fn skip(&mut self, skip: Skip) {
        // A skip to a given step makes those before it needless.
        if self.pace.is_playing || matches!(skip, Skip::ToStep(_)) {
            self.play(false);
        }
        self.skips.push_back(skip);
    }

    /// Makes the skips that are waiting, as far as one frame's work goes.
    pub fn hurry(&mut self, solver: &mut Solver) {
        let mut spent = 0;
        while let Some(&skip) = self.skips.front().filter(|_| spent < BUDGET) {
            let position = solver.position();
            // Steps that are behind are cheap to reach, whatever their number.
            let behind = match skip {
                Skip::ToStep(step) => Some(step).filter(|&step| step <= position),
                Skip::Back => Some(position.saturating_sub(1)),
                Skip::BackToFiring => {
                    (0..position).rfind(|&step| solver.at(step).0.is_firing()).or(Some(0))
                }
                Skip::Forward | Skip::ToFiring => None,
            };
            let is_done = behind.map(|step| solver.seek(step)).is_some()
                || !solver.step()
                || skip == Skip::Forward
                || skip == Skip::ToFiring && solver.event().is_firing();
            if is_done {
                self.skips.pop_front();
            }
            spent += cost(solver);
        }
    }

    /// Takes the steps that are due.
    pub fn advance(&mut self, solver: &mut Solver, cx: &mut Context) {
        self.hurry(solver);
        if !self.skips.is_empty() {
            return cx.wake_at(cx.now);
        }
        let is_at_end =
            |solver: &Solver| solver.phase().is_over() && solver.position() == solver.recorded();
        let (mut due, mut spent) = (if is_at_end(solver) { 0 } else { self.pace.due(cx) }, 0);
        while spent < BUDGET
            && due > 0
            && self.is_exploring == is_exploring(solver)
            && solver.step()
        {
            (due, spent) = (due - 1, spent + cost(solver));
        }
        if self.pace.is_playing && self.is_exploring != is_exploring(solver) {
            *self = Self::new(solver, &cx.config);
            self.pace.due(cx);
        }
        if is_at_end(solver) {
            self.play(false);
        }
    }
}

fn is_exploring(solver: &Solver) -> bool {
    matches!(solver.phase(), Phase::Exploring(_))
}

/// The work that the latest step took.
fn cost(solver: &Solver) -> usize {
    let weighing = if solver.objective() == Objective::Shortest { 1 } else { COUNTED_COST };
    STEP_COST
        + match solver.event() {
            Event::Spread => weighing * solver.search().front().len(),
            // The rat weighed every move on offer, and a hub has thousands.
            Event::Explored(made) => solver.terrain().moves(made.from).len(),
            _ => 0,
        }
}
