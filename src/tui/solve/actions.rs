//! What the keys and the mouse do.

use anyhow::Context as _;

use super::playback::Skip;
use super::{Solve, scene};
use crate::Error;
use crate::Method;
use crate::config::{Action, Config};
use crate::data::parse_number;
use crate::neurosolver::Node;
use crate::report::solve::words;
use crate::report::text;
use crate::solve::{Knowledge, Planner, Problem, Shape, Solver};
use crate::tui::{Click, Context, Field};

impl Solve {
    /// An error is a change that the world does not allow, such as a wall on the rat.
    pub(super) fn perform(&mut self, action: Action, cx: &mut Context) -> Result<(), Error> {
        let (position, state) = (self.solver.position(), self.inspected());
        let mut goals = self.solver.problem().goals.clone();
        match action {
            Action::Play if self.solver.phase().is_over() => self.restart(self.method())?,
            Action::Play => self.playback.play(!self.playback.pace.is_playing),
            Action::Faster | Action::Slower => self.playback.pace.act(action),
            Action::Left => self.playback.skip(Skip::ToStep(position.saturating_sub(1))),
            Action::Right => self.playback.skip(Skip::ToStep(position + 1)),
            Action::First => self.playback.skip(Skip::ToStep(0)),
            Action::Last => self.playback.skip(Skip::ToStep(usize::MAX)),
            Action::Next => self.playback.skip(Skip::ToFiring),
            Action::Previous => {
                let before = (0..position).rfind(|&step| self.solver.at(step).0.is_firing());
                self.playback.skip(Skip::ToStep(before.unwrap_or(0)));
            }
            Action::GoTo => ask_for_step(cx),
            Action::Restart => self.restart(self.method())?,
            Action::Method => self.switch_method(cx)?,
            Action::Learn => self.offer_learning(cx),
            Action::PageUp | Action::PageDown => {
                let all = self.problems.len();
                self.problem += if action == Action::PageDown { 1 } else { all - 1 };
                self.problem %= all;
                self.pose(self.problems[self.problem].clone())?;
            }

            Action::CursorLeft => self.move_cursor(-1, 0),
            Action::CursorRight => self.move_cursor(1, 0),
            Action::CursorUp => self.move_cursor(0, -1),
            Action::CursorDown => self.move_cursor(0, 1),
            Action::Search => ask_for_state(cx),
            Action::Back => (self.cursor, self.anchor) = (None, None),
            Action::Smaller => self.lens.rescale(-1),
            Action::Larger => self.lens.rescale(1),

            Action::Start | Action::Goal | Action::AddGoal | Action::Wall
                if self.cursor.is_none() =>
            {
                self.cursor = Some(state);
                let keys =
                    [Action::CursorLeft, Action::CursorDown, Action::CursorUp, Action::CursorRight];
                let keys = keys.map(|key| cx.config.keys.label(key)).join(" ");
                let again = cx.config.keys.label(action);
                cx.say(format!(
                    "Move the cursor with {keys} or the mouse, and press {again} there."
                ));
            }
            Action::Start => self.pose(Problem { start: state, goals })?,
            Action::Goal => self.retarget(vec![state])?,
            Action::AddGoal => {
                let removed = goals.extract_if(.., |goal| *goal == state).count();
                goals.extend((removed == 0).then_some(state));
                self.retarget(goals)?;
            }
            Action::Wall => self.toggle_wall(state)?,
            _ => {}
        }
        Ok(())
    }

    /// A press selects a state, and a second press makes it a wall or opens it. A drag does to
    /// every state that it crosses what a second press would have done to the first.
    pub(super) fn point(&mut self, click: Click, config: &Config) -> Result<(), Error> {
        let area = scene::above_legend(click.area);
        let found = match self.shape() {
            _ if click.pane != 0 => None,
            Shape::Maze(maze) => self.lens.state_at(maze, self.centre(), area, click.at),
            _ => self.layers.state_at(&self.scene(config), area, click.at),
        };
        let Some(state) = found else { return Ok(()) };
        self.anchor = Some(self.centre());
        let before = self.cursor.replace(state);
        let is_wall = |bench: &Self, state| bench.solver.terrain().is_wall(state);
        if !click.is_drag {
            self.is_building = Some(!is_wall(self, state));
            return if before == Some(state) { self.toggle_wall(state) } else { Ok(()) };
        }
        for state in before.filter(|&before| before != state).into_iter().flat_map(|b| [b, state]) {
            if self.is_building == Some(!is_wall(self, state)) {
                self.toggle_wall(state)?;
            }
        }
        Ok(())
    }

    pub(super) fn method(&self) -> Method {
        self.solver.preference().method()
    }

    /// Runs the present problem again. The rat keeps what it has learned.
    pub(super) fn restart(&mut self, method: Method) -> Result<(), Error> {
        let preference = self.settings.preference(method);
        self.solver.pose(self.solver.problem().clone(), preference)?;
        self.playback.play(true);
        Ok(())
    }

    /// Forgets results that a change has made untrue, and plays on if `resumes`.
    pub(super) fn changed(&mut self, resumes: bool) {
        self.comparison.clear();
        self.comparing.cancel();
        self.playback.play(resumes || self.playback.pace.is_playing);
    }

    pub(super) fn pose(&mut self, problem: Problem) -> Result<(), Error> {
        self.solver.pose(problem, self.solver.preference()).map(|()| self.changed(true))
    }

    fn retarget(&mut self, goals: Vec<Node>) -> Result<(), Error> {
        let was_over = self.solver.phase().is_over();
        self.solver.retarget(goals).map(|()| self.changed(was_over))
    }

    fn toggle_wall(&mut self, state: Node) -> Result<(), Error> {
        let was_over = self.solver.phase().is_over();
        self.solver.toggle_wall(state).map(|()| self.changed(was_over))
    }

    fn move_cursor(&mut self, across: isize, down: isize) {
        let state = match self.shape() {
            Shape::Maze(maze) => self.lens.neighbour(maze, self.inspected(), across, down),
            _ => self.layers.neighbour(self.inspected(), across, down),
        };
        (self.cursor, self.anchor) = (Some(state), Some(state));
    }

    pub(super) fn switch_method(&mut self, cx: &Context) -> Result<(), Error> {
        self.restart(self.method().other())?;
        let (solver, settings) = (self.solver.clone(), self.settings);
        self.comparing.start(cx, move |_| {
            let result = |method| {
                let mut planner = Planner::new(solver.connections(), settings.preference(method));
                let plan = planner.plan(solver.problem());
                format!("{method} {}", plan.map_or("no way".into(), |plan| words::brief(&plan)))
            };
            Ok([Method::Default, Method::Paper].map(result).join(", "))
        });
        Ok(())
    }

    fn offer_learning(&self, cx: &mut Context) {
        let moves = self.exploration;
        let amount = text::count(moves as usize, "move");
        let choices = vec![
            format!("Forget everything, and explore for {amount}"),
            format!("Keep what it knows, and explore for {amount}"),
            "Learn the whole world at once".into(),
        ];
        cx.choose("What should the rat learn?", choices, move |bench: &mut Self, choice, cx| {
            let seed = bench.spec.common.seed(&cx.config);
            let knowledge = match choice {
                0 => Knowledge::Explored { moves, seed },
                1 => {
                    bench.solver.explore(moves, seed);
                    bench.changed(true);
                    return Ok(());
                }
                _ => Knowledge::Whole,
            };
            let (terrain, problem) =
                (bench.solver.terrain().clone(), bench.solver.problem().clone());
            let preference = bench.solver.preference();
            bench
                .learning
                .start(cx, move |_| Ok(Solver::new(terrain, problem, preference, knowledge)));
            Ok(())
        });
    }
}

fn ask_for_step(cx: &mut Context) {
    cx.ask("Go to step", Field::number(""), |bench: &mut Solve, answer, _| {
        let step = parse_number(answer).filter(|step| *step >= 0.0 && step.fract() == 0.0);
        bench.playback.skip(Skip::ToStep(step.context("Type a whole number, from 0.")? as usize));
        Ok(())
    });
}

fn ask_for_state(cx: &mut Context) {
    cx.ask("Find the state", Field::text(""), |bench: &mut Solve, answer, _| {
        let state = bench.solver.terrain().world().find(answer)?;
        (bench.cursor, bench.anchor) = (Some(state), Some(state));
        Ok(())
    });
}
