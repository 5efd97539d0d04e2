//! What the keys and the mouse do.

use anyhow::Context as _;

use super::overview::Picture;
use super::playback::Skip;
use super::scene;
use super::state::{Solve, Topic};
use crate::Error;
use crate::Method;
use crate::config::{Action, Config};
use crate::data::parse_number;
use crate::neurosolver::Node;
use crate::report::text;
use crate::solve::{Exploration, Problem, Solver, WorldKind};
use crate::tui::{Click, Context, Field, move_in_list};

impl Solve {
    /// An error is a change that the world does not allow, such as a wall on the rat.
    pub(super) fn perform(&mut self, action: Action, cx: &mut Context) -> Result<(), Error> {
        if let Some(log) = self.overview.log.as_ref().filter(|_| self.topic == Topic::Chances) {
            self.cursor =
                Some(log.listed[move_in_list(self.selected_row(), log.listed.len(), action)]);
            if matches!(action, Action::Up | Action::Down | Action::PageUp | Action::PageDown) {
                return Ok(());
            }
        }
        let state = self.inspected();
        let mut goals = self.solver.problem().goals.clone();
        match action {
            Action::Play if self.solver.phase().is_over() => self.restart(self.method())?,
            Action::Play => self.playback.play(!self.playback.pace.is_playing),
            Action::Faster | Action::Slower => self.playback.pace.act(action),
            Action::Left => self.playback.skip(Skip::Back),
            Action::Right => self.playback.skip(Skip::Forward),
            Action::First => self.playback.skip(Skip::ToStep(0)),
            Action::Last => self.playback.skip(Skip::ToStep(usize::MAX)),
            Action::Next => self.playback.skip(Skip::ToFiring),
            Action::Previous => self.playback.skip(Skip::BackToFiring),
            Action::GoTo => ask_for_step(cx),
            Action::Restart => self.restart(self.method())?,
            Action::Method => self.switch_method()?,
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
            Action::Smaller => self.zoom.shrink(),
            Action::Larger => self.zoom.enlarge(),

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
        let found = match (&self.overview.picture, self.kind()) {
            _ if click.pane != 0 => None,
            _ if self.topic != Topic::Search => {
                let listed = self.overview.log.as_ref().zip(click.row);
                self.cursor =
                    listed.and_then(|(log, row)| log.listed.get(row).copied()).or(self.cursor);
                None
            }
            (Picture::Layers(layers), _) => layers.state_at(&self.scene(config), area, click.at),
            (Picture::Diagram(diagram), _) => diagram.state_at(&self.scene(config), area, click.at),
            (_, WorldKind::Maze(maze)) => self.zoom.state_at(maze, self.centre(), area, click.at),
            _ => None,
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

    /// The row of a log's list of states that holds the cursor, or else the start.
    pub(super) fn selected_row(&self) -> usize {
        let state = self.cursor.unwrap_or(self.solver.problem().start);
        let mut listed = self.overview.log.iter().flat_map(|log| &log.listed);
        listed.position(|&it| it == state).unwrap_or(0)
    }

    /// Runs the present problem again. The rat keeps what it has learned.
    pub(super) fn restart(&mut self, method: Method) -> Result<(), Error> {
        self.solver.pose(self.solver.problem().clone(), self.objective(method))?;
        self.playback.play(true);
        Ok(())
    }

    /// Forgets results that a change has made untrue, and plays on if `resumes`.
    pub(super) fn changed(&mut self, resumes: bool) {
        self.comparison.forget();
        self.playback.play(resumes || self.playback.pace.is_playing);
    }

    pub(super) fn pose(&mut self, problem: Problem) -> Result<(), Error> {
        self.solver.pose(problem, self.solver.objective()).map(|()| self.changed(true))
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
        let from = self.inspected();
        let state = match (&self.overview.picture, self.kind()) {
            (Picture::Layers(layers), _) => layers.neighbour(from, across, down),
            (Picture::Diagram(diagram), _) => diagram.neighbour(from, across, down),
            (_, WorldKind::Maze(maze)) => self.zoom.neighbour(maze, from, across, down),
            _ => from,
        };
        (self.cursor, self.anchor) = (Some(state), Some(state));
    }

    pub(super) fn switch_method(&mut self) -> Result<(), Error> {
        self.comparison.request();
        self.restart(self.method().other())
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
            let exploration = match choice {
                0 => Some(Exploration { moves, seed }),
                1 => {
                    bench.solver.explore(moves, seed);
                    bench.changed(true);
                    return Ok(());
                }
                _ => None,
            };
            let (terrain, problem) =
                (bench.solver.terrain().clone(), bench.solver.problem().clone());
            let objective = bench.solver.objective();
            bench
                .learning
                .start(cx, move |_| Ok(Solver::new(terrain, problem, objective, exploration)));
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
