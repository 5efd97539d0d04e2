//! The Network view: one pattern goes through the network, a stage at a time.

mod diagram;
mod walk;

use std::sync::Arc;

use anyhow::Result;
use ratatui::layout::{Constraint::Fill, Constraint::Length, Layout, Rect};
use ratatui::text::{Line, Span};

use self::diagram::Diagram;
use self::walk::{Stage, Walk};
use super::latest::Latest;
use super::trainer::RunState;
use crate::config::{Action, Config};
use crate::explain::{Input, Predictor};
use crate::net::Pass;
use crate::report::explain::words;
use crate::report::train::{hinton, input_names};
use crate::report::{Ink, text};
use crate::tui::{Context, Hint, Pane, move_in_list};

/// From this width up, the arithmetic stands beside the diagram.
const WIDE: u16 = 130;
/// The width that the arithmetic then takes.
const SIDE: u16 = 66;

/// Where the user is in the epoch that comes next.
#[derive(Default)]
pub struct Stepper {
    /// A place among the training rows.
    pattern: usize,
    /// A place in [`Walk::stages`].
    stage: usize,
    /// The selected unit of each layer.
    units: [usize; 2],
    state: Option<Arc<RunState>>,
    walk: Latest<Option<Walk>>,
    /// The keys that came before there was a walk to step through.
    early: Vec<Action>,
}

impl Stepper {
    pub const KEYS: [Hint; 3] = [
        Hint::new(&[Action::Left, Action::Right], "step"),
        Hint::new(&[Action::Up, Action::Down], "unit"),
        Hint::new(&[Action::Next, Action::Previous], "pattern"),
    ];

    pub fn renew(&mut self, state: Arc<RunState>) {
        self.pattern = self.pattern.min(state.run.split().train.len() - 1);
        self.state = Some(state.clone());
        let pattern = self.pattern;
        self.walk.request(move || {
            let (pass, problem) = (Pass::of(&state.run, pattern)?, state.run.problem());
            let hidden =
                (1..=state.run.settings().hidden()).map(|unit| format!("h{unit}")).collect();
            let mut names =
                vec![input_names(&state.snapshot.network), hidden, problem.schema.outputs()];
            names.retain(|layer| !layer.is_empty());
            let (network, case) = (&state.snapshot.network, problem.data.cases.row(pass.row));
            let value = |(input, _): &(&Input, _)| {
                let at = network.inputs().iter().position(|it| it.name == input.name);
                at.map_or_else(String::new, |at| words::value(input, case[at]))
            };
            let values = network.input_units().iter().map(value).collect();
            Some(Walk { values, label: problem.data.labels[pass.row].clone(), pass, names })
        });
    }

    /// Gives back the keys that came early, once they can be taken.
    pub fn tick(&mut self, cx: &Context) -> Result<Vec<Action>> {
        self.walk.tick(cx)?;
        Ok(if self.showing().is_some() { std::mem::take(&mut self.early) } else { Vec::new() })
    }

    /// Takes one of its [`KEYS`](Self::KEYS), and says by how many epochs the run must move.
    pub fn act(&mut self, action: Action, epoch: usize) -> isize {
        let (Some(state), Some((walk, stage, unit))) = (self.state.clone(), self.showing()) else {
            self.early.push(action);
            return 0;
        };
        let stages = walk.stages().len();
        let by = match action {
            Action::Left => -1,
            Action::Right => 1,
            Action::Previous => -(stages as isize),
            Action::Next => stages as isize,
            _ => {
                if let Some(layer) = stage.layer() {
                    self.units[layer] = move_in_list(unit, walk.names[layer + 1].len(), action);
                }
                return 0;
            }
        };
        let (length, to) = (
            state.run.split().train.len() * stages,
            self.pattern * stages + self.stage.min(stages - 1),
        );
        let is_learning = !walk.pass.is_forward_only;
        let to = if epoch == 0 { (to as isize + by).max(0) } else { to as isize + by };
        let (epochs, to) =
            (to.div_euclid(length as isize), to.rem_euclid(length as isize) as usize);
        let epochs = if is_learning { epochs } else { 0 };
        self.stage = to % stages;
        if std::mem::replace(&mut self.pattern, to / stages) != to / stages && epochs == 0 {
            self.renew(state);
        }
        epochs
    }

    pub fn sentence(&self, config: &Config) -> String {
        let key = |action| config.keys.label(action);
        match self.showing() {
            Some((walk, Stage::Input, _)) => {
                let is_trained = self.state.as_ref().is_some_and(|state| state.snapshot.epoch > 0);
                let rewind = format!(", or {} to untrain it", key(Action::First));
                format!(
                    "{} Green weights are positive, red negative. Press {} to send them through the network{}.",
                    walk.sentence(Stage::Input, 0),
                    key(Action::Right),
                    if is_trained { &rewind } else { "" }
                )
            }
            Some((walk, stage @ Stage::Forward(at), unit))
                if walk.pass.is_forward_only && walk.is_output(at) =>
            {
                format!(
                    "{} This is one of several networks, which learn in batches. Press {} for the paper's, to follow its learning by hand.",
                    walk.sentence(stage, unit),
                    key(Action::Method)
                )
            }
            Some((walk, stage, unit)) => walk.sentence(stage, unit),
            None => String::new(),
        }
    }

    pub fn panes(&self, area: Rect, config: &Config) -> Vec<(Rect, Pane<'_>)> {
        let (Some(state), Some((walk, stage, unit))) = (&self.state, self.showing()) else {
            return Vec::new();
        };
        let (stages, theme) = (walk.stages(), &config.theme);
        let place = stages.iter().position(|&it| it == stage).unwrap_or(0);
        let patterns = text::fixed(state.run.split().train.len() as f64, 0);
        let diagram = Diagram { walk, stage, unit, theme: theme.clone() };
        let title = format!("{}/{} {}", place + 1, stages.len(), walk.heading(stage).0);
        let diagram = Pane::custom(title, move |area, buffer| diagram.draw(area, buffer))
            .note(format!("pattern {} of {patterns}  {}", self.pattern + 1, walk.label));
        let subject = match stage {
            Stage::Input => "The pattern",
            Stage::Backward(layer) if walk.is_output(layer) => "The outputs",
            Stage::Forward(layer) | Stage::Backward(layer) | Stage::Update(layer) => {
                &walk.names[layer + 1][unit]
            }
        };
        let sheet = walk.sheet(stage, unit);
        let rows = sheet.rows().len().min(usize::from(area.height)) as u16 + 3;
        let sheet = Pane::sheet(subject, sheet);
        if area.width < WIDE {
            let height = rows.max(7).min(area.height * 2 / 5);
            let [top, bottom] = Layout::vertical([Fill(1), Length(height)]).areas(area);
            return vec![(top, diagram), (bottom, sheet.note(walk.heading(stage).1))];
        }
        let outline = stages.iter().enumerate().flat_map(|(at, &it)| {
            let (name, rule) = walk.heading(it);
            let style = if it == stage { theme.selected() } else { theme.ink(Ink::Plain) };
            let rule = Line::styled(
                format!("   {rule}"),
                theme.ink(if it == stage { Ink::Plain } else { Ink::Faint }),
            );
            [Line::from(Span::styled(format!("{}  {name}", at + 1), style)), rule]
        });
        let [left, right] = Layout::horizontal([Fill(1), Length(SIDE)]).areas(area);
        let height = (2 * stages.len() as u16 + 2).min(area.height / 2);
        let rows = rows.max(8).min((area.height - height) / 2);
        let [top, middle, bottom] =
            Layout::vertical([Length(height), Length(rows), Fill(1)]).areas(right);
        let weights = hinton(&state.snapshot.network);
        let weights = if walk.pass.is_forward_only {
            weights
        } else {
            weights.note("at the start of this epoch")
        };
        vec![
            (left, diagram),
            (middle, sheet),
            (bottom, weights.into()),
            (top, Pane::text("Stages", outline)),
        ]
    }

    /// The pass, its stage, and the selected unit of that stage's layer.
    fn showing(&self) -> Option<(&Walk, Stage, usize)> {
        let walk = self.walk.value.as_ref()?.as_ref()?;
        let stages = walk.stages();
        let stage = stages[self.stage.min(stages.len() - 1)];
        let unit = stage.layer().map_or(0, |at| self.units[at].min(walk.names[at + 1].len() - 1));
        Some((walk, stage, unit))
    }
}
