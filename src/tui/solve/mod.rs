//! The Solve bench: search spreads from the goal, and columns fire along the plan.
//!
//! [`Solve`] is a solver with a pace and a cursor. It draws a scene, in the picture that suits the
//! world, beside the inspector of one column. An event log also has views of its cases.

mod actions;
mod cases;
mod comparison;
mod diagram;
mod inspector;
mod layers;
mod maze;
mod overview;
mod playback;
mod puzzle;
mod scene;
mod settings;
mod state;

use anyhow::Result;
use ratatui::layout::{Constraint, Layout, Margin, Rect};
use strum::VariantArray;

use self::cases::Cases;
use self::overview::{Overview, Picture};
pub use self::state::Solve;
use self::state::Topic;
use super::{Bench, Click, Context, Export, Hint, Pace, Pane, SettingRow, Status};
use super::{Change, setting};
use crate::config::{Action, Config};
use crate::job::{Job, Options, solve, title};
use crate::report::solve::{log, words};
use crate::report::{Ink, text};
use crate::solve::{Event, Objective, Phase, WorldKind};
use crate::{Finding, Method};

/// The inspector's width on a small screen and on a large one.
const INSPECTOR_WIDTHS: (u16, u16) = (28, 48);

impl Solve {
    /// The log's cases, while one of their views is showing.
    fn cases(&self) -> Option<Cases<'_>> {
        let log = self.overview.log.as_ref().filter(|_| self.topic != Topic::Search)?;
        Some(Cases { terrain: &self.terrain, log, objective: self.overview.objective })
    }

    fn sentence(&self, config: &Config) -> String {
        let key = |action| config.keys.label(action);
        let narration = words::narration(&self.solver);
        match (self.solver.phase(), self.solver.exploration(), self.solver.event()) {
            _ if self.learning.is_running() => "The rat is getting ready…".into(),
            (Phase::NoWay, Some(_), _) => {
                format!("{narration} Press {} to let it explore more.", key(Action::Learn))
            }
            (Phase::Arrived, _, Event::Fired(_) | Event::Ignited) => format!(
                "{narration} Press {} for a new goal, {} for a wall, or {} to let the rat learn by exploring.",
                key(Action::Goal),
                key(Action::Wall),
                key(Action::Learn)
            ),
            (Phase::Arrived, ..) => {
                format!("{narration} Press {} to run again.", key(Action::Restart))
            }
            _ => narration,
        }
    }
}

impl Bench for Solve {
    fn status(&self, config: &Config) -> Status {
        let aim = match self.solver.objective() {
            Objective::Shortest => "default, shortest".into(),
            Objective::Probable => "default, probable".into(),
            Objective::Strongest(rule) => format!("paper, {rule}"),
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
        let views = if self.overview.log.is_some() { Topic::VARIANTS } else { &[] };
        let search = Status {
            input,
            purpose: "Watch a network find a plan",
            state: format!("{aim}  {phase}  step {step}  {}", self.playback.pace),
            views: views.iter().map(Into::into).collect(),
            view: self.topic as usize,
            sentence: self.sentence(config),
            tone,
        };
        let Some(Cases { terrain, log, .. }) = self.cases() else { return search };
        Status {
            purpose: "See how cases reach a goal",
            state: terrain
                .kind()
                .log()
                .map_or(String::new(), |it| text::count(it.cases().len(), "case")),
            sentence: match self.topic {
                Topic::Routes => log::routes_sentence(&log.analysis),
                _ => log::headline(terrain.world(), &log.analysis),
            },
            tone: Ink::Plain,
            ..search
        }
    }

    fn panes(&self, area: Rect, config: &Config) -> Vec<(Rect, Pane<'_>)> {
        match (self.cases(), self.topic) {
            (Some(cases), Topic::Routes) => return cases.routes(area, &config.theme),
            (Some(cases), _) => return cases.chances(self.selected_row(), area, &config.theme),
            (None, _) => {}
        }
        let (narrow, wide) = INSPECTOR_WIDTHS;
        let width = (area.width / 10 * 3).clamp(narrow, wide).min(area.width / 2);
        let [mut left, right] =
            Layout::horizontal([Constraint::Fill(1), Constraint::Length(width)]).areas(area);
        let scene = self.scene(config);
        let puzzle = puzzle::panes(&self.solver, self.inspected(), &mut left, &config.theme);
        let (title, note) = match &self.overview.picture {
            Picture::Maze => ("The maze", String::new()),
            Picture::Layers(_) => ("States", "in rows, by moves from the goal".into()),
            Picture::Diagram(diagram) => {
                ("States", diagram.note(&scene, scene::above_legend(left.inner(Margin::new(1, 1)))))
            }
        };
        let note =
            if self.comparison.text.is_empty() { note } else { self.comparison.text.clone() };
        let world = Pane::custom(title, move |area, buffer| {
            let area = scene.paint_legend(area, buffer);
            match (&self.overview.picture, self.kind()) {
                (Picture::Layers(layers), _) => layers.paint(&scene, area, buffer),
                (Picture::Diagram(diagram), _) => diagram.paint(&scene, area, buffer),
                (_, WorldKind::Maze(maze)) => self.zoom.paint(maze, &scene, area, buffer),
                _ => {}
            }
        });
        let mut panes = vec![(left, world.note(note))];
        panes.extend(inspector::panes(&self.solver, self.inspected(), right, &config.theme));
        panes.extend(puzzle);
        panes
    }

    fn keys(&self) -> Vec<Hint> {
        use Action::*;
        match self.topic {
            Topic::Search => {}
            Topic::Routes => return vec![Hint::new(&[Method], "method")],
            Topic::Chances => {
                return vec![
                    Hint::new(&[Up, Down], "state"),
                    Hint::new(&[Goal], "goal"),
                    Hint::new(&[AddGoal], "add goal"),
                    Hint::new(&[Start], "start"),
                    Hint::PAGE_KEYS,
                ];
            }
        }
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
        if matches!(self.kind(), WorldKind::Maze(_)) {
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
        // The next key of a burst comes before the next tick, and must find these steps taken.
        self.playback.hurry(&mut self.solver);
        Ok(())
    }

    fn show(&mut self, view: usize, _: &mut Context) -> Result<()> {
        self.topic = Topic::VARIANTS[view];
        self.playback.play(self.topic == Topic::Search);
        Ok(())
    }

    fn tick(&mut self, cx: &mut Context) -> Result<()> {
        if !self.notices.is_empty() {
            // A message hides the run's own sentences until the next key, so the run waits for it.
            self.playback.play(false);
            let notices = crate::tui::notice::paragraph(&std::mem::take(&mut self.notices));
            cx.say(match self.topic {
                Topic::Search => {
                    format!("{notices} Press {} to play.", cx.config.keys.label(Action::Play))
                }
                _ => notices,
            });
        }
        if let Some(solver) = self.learning.take()? {
            self.solver = solver;
            self.changed(true);
        }
        let objectives = [Method::Default, Method::Paper].map(|method| self.objective(method));
        self.comparison.tick(&self.solver, objectives, cx)?;
        if let Some(overview) = self.surveying.take()? {
            self.overview = overview;
        }
        if self.topic == Topic::Search {
            self.playback.advance(&mut self.solver, cx);
        }
        let (problem, objective) = (self.solver.problem(), self.solver.objective());
        if self.overview.is_stale(problem, objective) && !self.surveying.is_running() {
            let (terrain, problem) = (self.terrain.clone(), problem.clone());
            self.surveying.start(cx, move |_| Ok(Overview::new(&terrain, &problem, objective)?));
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
        rows.retain(|row| self.kind().is_graph() || !of_tables.contains(&row.name));
        rows
    }

    fn set(&mut self, change: &Change, cx: &mut Context) -> Result<()> {
        self.revise(change, cx)
    }

    fn exports(&self, _: &Config) -> Vec<Export> {
        self.files()
    }
}
