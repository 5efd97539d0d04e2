//! The Solve bench: search spreads from the goal, and columns fire along the plan.
//!
//! [`Solve`] is a [`Solver`] with a pace and a cursor. What it draws is a [`Scene`], in the picture
//! that suits the world, beside the inspector of one column.

mod actions;
mod inspector;
mod layers;
mod maze;
mod playback;
mod puzzle;
mod scene;
mod settings;

use anyhow::Result;
use ratatui::layout::{Constraint, Layout, Rect};

use self::layers::Layers;
use self::maze::Lens;
use self::playback::Playback;
use self::scene::Scene;
use super::{Bench, Click, Context, Export, Hint, JobSlot, Pace, Pane, SettingRow, Status};
use super::{Change, setting};
use crate::Finding;
use crate::Method;
use crate::config::{Action, Config};
use crate::job::{Env, Job, Options, solve, title};
use crate::neurosolver::Node;
use crate::report::solve::words;
use crate::report::{Ink, text};
use crate::solve::{Event, Knowledge, Phase, Problem, Settings, Shape, Solver, Terrain};

/// The inspector's width on a small screen and on a large one.
const INSPECTOR_WIDTHS: (u16, u16) = (28, 48);

pub struct Solve {
    spec: solve::Solve,
    settings: Settings,
    /// The world as it was read, without the walls that have been built since.
    terrain: Terrain,
    /// At least one. A scenario has many.
    problems: Vec<Problem>,
    /// Which of them was last posed.
    problem: usize,
    solver: Solver,
    playback: Playback,
    /// How many moves the rat makes when it is sent to explore.
    exploration: u32,
    /// The column that the user chose to inspect, in place of the rat's.
    cursor: Option<Node>,
    /// The state that the view is centred on, in place of the rat's. A click leaves it alone, so
    /// that the picture does not move under the mouse.
    anchor: Option<Node>,
    /// Whether the mouse, while it is held down, is building walls or removing them.
    is_building: Option<bool>,
    lens: Lens,
    layers: Layers,
    /// Each method's result, for as long as the problem stands.
    comparison: String,
    /// What reading the world raised, until it has been said.
    notices: Vec<Finding>,
    learning: JobSlot<Solver>,
    layering: JobSlot<Layers>,
    comparing: JobSlot<String>,
}

impl Solve {
    pub fn new(spec: solve::Solve, env: &Env) -> Result<Self> {
        let (terrain, config) = (spec.input.read(env)?, env.config);
        let problems = spec.problems(&terrain, Terrain::suggest, env)?;
        let solver = spec.solver(terrain.clone(), problems[0].clone(), config);
        let settings =
            |method| solve::Solve { method: Some(method), ..spec.clone() }.params(config);
        Ok(Self {
            settings: Settings {
                learning: settings(Method::Paper).learning,
                ..settings(Method::Default)
            },
            problem: 0,
            playback: Playback::new(&solver, config),
            exploration: settings::usual_exploration(&solver),
            cursor: None,
            anchor: None,
            is_building: None,
            lens: Lens::default(),
            layers: Layers::of(&terrain, &solver.problem().goals),
            comparison: String::new(),
            notices: Vec::new(),
            learning: JobSlot::default(),
            layering: JobSlot::default(),
            comparing: JobSlot::default(),
            solver,
            spec,
            terrain,
            problems,
        })
    }

    fn shape(&self) -> Shape<'_> {
        self.solver.terrain().world().shape()
    }

    fn inspected(&self) -> Node {
        self.cursor.unwrap_or(self.solver.rat())
    }

    fn centre(&self) -> Node {
        self.anchor.unwrap_or(self.solver.rat())
    }

    fn scene(&self, config: &Config) -> Scene<'_> {
        Scene::new(&self.solver, self.cursor, self.centre(), &config.theme)
    }

    fn sentence(&self, config: &Config) -> String {
        let key = |action| config.keys.label(action);
        let story = words::story(&self.solver);
        match (self.solver.phase(), self.solver.knowledge(), self.solver.event()) {
            _ if self.learning.is_running() => "The rat is getting ready…".into(),
            (Phase::NoWay, Knowledge::Explored { .. }, _) => {
                format!("{story} Press {} to let it explore more.", key(Action::Learn))
            }
            (Phase::Arrived, _, Event::Fired(_) | Event::Ignited) => format!(
                "{story} Press {} for a new goal, {} for a wall, or {} to let the rat learn by exploring.",
                key(Action::Goal),
                key(Action::Wall),
                key(Action::Learn)
            ),
            (Phase::Arrived, ..) => format!("{story} Press {} to run again.", key(Action::Restart)),
            _ => story,
        }
    }
}

impl Bench for Solve {
    fn status(&self, config: &Config) -> Status {
        let method = self.solver.preference().method();
        let choice = match method {
            Method::Default => self.settings.prefer.to_string(),
            Method::Paper => self.settings.learning.to_string(),
        };
        let (phase, tone) = match self.solver.phase() {
            Phase::Exploring(left) => (format!("exploring, {left} to go"), Ink::Plain),
            Phase::Searching => ("searching".into(), Ink::Plain),
            Phase::Firing => ("firing".into(), Ink::Plain),
            Phase::Arrived => ("arrived".into(), Ink::Good),
            Phase::NoWay => ("no way".into(), Ink::Bad),
        };
        let step = text::fixed(self.solver.position() as f64, 0);
        let input = match self.problems.len() {
            1 => title(&self.spec.input.world),
            all => {
                format!("{}, problem {} of {all}", title(&self.spec.input.world), self.problem + 1)
            }
        };
        Status {
            input,
            purpose: "Watch a network find a plan",
            state: format!("{method}, {choice}  {phase}  step {step}  {}", self.playback.pace),
            sentence: self.sentence(config),
            tone,
            ..Status::default()
        }
    }

    fn panes(&self, area: Rect, config: &Config) -> Vec<(Rect, Pane<'_>)> {
        let (narrow, wide) = INSPECTOR_WIDTHS;
        let width = (area.width / 10 * 3).clamp(narrow, wide).min(area.width / 2);
        let [mut left, right] =
            Layout::horizontal([Constraint::Fill(1), Constraint::Length(width)]).areas(area);
        let scene = self.scene(config);
        let puzzle = puzzle::panes(&self.solver, self.inspected(), &mut left, &config.theme);
        let world = match self.shape() {
            Shape::Maze(grid) => Pane::custom("The maze", move |area, buffer| {
                self.lens.paint(grid, &scene, scene.paint_legend(area, buffer), buffer);
            }),
            _ => Pane::custom("States", move |area, buffer| {
                self.layers.paint(&scene, scene.paint_legend(area, buffer), buffer);
            }),
        };
        let note = match self.shape() {
            _ if !self.comparison.is_empty() => &self.comparison,
            Shape::Maze(_) => "",
            _ => "in rows, by moves from the goal",
        };
        let mut panes = vec![(left, world.note(note))];
        panes.extend(inspector::panes(self, right, &config.theme));
        panes.extend(puzzle);
        panes
    }

    fn keys(&self) -> Vec<Hint> {
        use Action::*;
        let is_over = self.solver.phase().is_over();
        let mut keys = vec![
            if is_over { Hint::new(&[Play], "again") } else { self.playback.pace.play_key() },
            Hint::new(&[Left, Right], "step"),
            Hint::new(&[CursorLeft, CursorDown, CursorUp, CursorRight], "cursor"),
            Hint::new(&[Goal], "goal"),
            Hint::new(&[Wall], "wall"),
            Hint::new(&[Learn], "learn"),
            Pace::SPEED_KEYS,
            Hint::new(&[Next, Previous], "firing"),
            Hint::new(&[Method], "method"),
        ];
        keys.extend(self.cursor.map(|_| Hint::new(&[Back], "follow the rat")));
        if self.problems.len() > 1 {
            keys.push(Hint::new(&[PageUp, PageDown], "problem"));
        }
        if matches!(self.shape(), Shape::Maze(_)) {
            keys.push(Hint::new(&[Smaller, Larger], "scale"));
        }
        keys.extend([
            Hint::quiet(&[Restart], "run again from the start"),
            Hint::quiet(&[Start], "start from the cursor"),
            Hint::quiet(&[AddGoal], "add or remove a goal"),
            Hint::quiet(&[Search], "find a state by name"),
            Hint::quiet(&[GoTo], "go to a step"),
            Hint::quiet(&[First, Last], "first or last step"),
        ]);
        keys
    }

    fn act(&mut self, action: Action, cx: &mut Context) -> Result<()> {
        if let Err(refusal) = self.perform(action, cx) {
            cx.warn(format!("{refusal}."));
        }
        Ok(())
    }

    fn tick(&mut self, cx: &mut Context) -> Result<()> {
        if !self.notices.is_empty() {
            // A message hides the run's own sentences until the next key, so the run waits for it.
            self.playback.play(false);
            let (notices, play) =
                (std::mem::take(&mut self.notices), cx.config.keys.label(Action::Play));
            cx.say(format!("{} Press {play} to play.", crate::tui::notice::paragraph(&notices)));
        }
        if let Some(solver) = self.learning.take()? {
            self.solver = solver;
            self.changed(true);
        }
        if let Some(comparison) = self.comparing.take()? {
            self.comparison = comparison;
        }
        if let Some(layers) = self.layering.take()? {
            self.layers = layers;
        }
        self.playback.advance(&mut self.solver, cx);
        let goals = &self.solver.problem().goals;
        if self.layers.is_stale(goals) && !self.layering.is_running() {
            // The layers ignore later walls, so that a state stays in its place when it is shut.
            let (terrain, goals) = (self.terrain.clone(), goals.clone());
            self.layering.start(cx, move |_| Ok(Layers::of(&terrain, &goals)));
        }
        Ok(())
    }

    fn click(&mut self, click: Click, cx: &mut Context) -> Result<()> {
        if let Err(refusal) = self.point(click, &cx.config.clone()) {
            cx.warn(format!("{refusal}."));
        }
        Ok(())
    }

    fn told(&mut self, notices: Vec<Finding>) {
        self.notices = notices;
    }

    /// Here `explore` is how long the rat wanders when it is sent to learn.
    fn job(&self, _: &Config) -> Option<Job> {
        Some(solve::Solve { explore: Some(self.exploration), ..self.posed() }.into())
    }

    /// Only a table has columns, and ways to be read.
    fn settings(&self, config: &Config) -> Vec<SettingRow> {
        let mut input = self.spec.input.clone();
        let of_tables = Vec::from_iter(input.options().iter().map(|option| option.name));
        let mut rows = self.job(config).map_or_else(Vec::new, |job| setting::rows(&job));
        rows.retain(|row| matches!(self.shape(), Shape::Graph) || !of_tables.contains(&row.name));
        rows
    }

    fn set(&mut self, change: &Change, cx: &mut Context) -> Result<()> {
        self.revise(change, cx)
    }

    fn exports(&self, _: &Config) -> Vec<Export> {
        self.files()
    }
}
