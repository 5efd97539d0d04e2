//! The Sweep view: a grid of settings that fills as their runs end.

use std::sync::Arc;

use anyhow::Result;
use ratatui::layout::{Constraint::Fill, Constraint::Length, Layout, Rect};

use crate::config::{Action, Config};
use crate::job::{Form, Job, sweep, train};
use crate::net::{ParamGrid, Params, Problem, Run, Sweep, SweepCell, Task, Verification};
use crate::report::train::{Measure, cell_name, sweep_grid, sweep_sheet};
use crate::report::{Drawing, Figure, Ink, Series, Shape, text};
use crate::tui::{Bench, Change, Click, Context, Export, Hint, JobSlot, Pane, Progress, Status};

/// In percent.
const BARELY_BEGUN: usize = 5;
/// A gap in a' that is well beyond what one seed or another makes.
const NOTABLE_AREA: f64 = 0.1;
/// The place of the list of cells among the panes.
const LIST: usize = 2;
const LIST_WIDTH: u16 = 72;

#[derive(Default)]
pub struct Sweeper {
    spec: Option<sweep::Sweep>,
    problem: Option<Arc<Problem>>,
    is_due: bool,
    filled: Filled,
    /// The cell that the user has moved to. Until then, it is the best one.
    selected: Option<usize>,
    job: JobSlot<Filled>,
}

#[derive(Default)]
struct Filled {
    cells: Vec<SweepCell>,
    /// The best cell's skill on the test rows, which had no part in choosing it.
    tested: Option<f64>,
}

impl Sweeper {
    pub fn of(spec: sweep::Sweep) -> Self {
        Self { spec: Some(spec), ..Self::default() }
    }

    /// Sweeps again if the run, which `train` asks for, is of another method or on other inputs.
    pub fn renew(&mut self, run: &Run, train: train::Train) {
        let train::Train { data, method, common, .. } = train;
        let kept = self.spec.take().filter(|spec| Some(spec.train().method()) == method);
        self.is_due |= kept.is_none();
        let kept = kept.unwrap_or_default();
        let data = train::Data { folds: kept.data.folds, ..data };
        self.spec = Some(sweep::Sweep { data, method, common, ..kept });
        let before = self.problem.replace(run.problem().clone());
        self.is_due |= before.is_none_or(|before| !Arc::ptr_eq(&before, run.problem()));
    }

    /// Puts off a sweep that has barely begun, so that passing through the view costs nothing.
    pub fn hide(&mut self) {
        if self.job.is_running() && self.job.percent() < BARELY_BEGUN {
            self.job.cancel();
            self.is_due = true;
        }
    }

    pub fn selected(&self) -> Option<Params> {
        Some(self.filled.cells.get(self.place())?.settings)
    }

    fn place(&self) -> usize {
        self.selected.or(SweepCell::best(&self.filled.cells)).unwrap_or(0)
    }

    /// The number of cells in a row of the grid: one for each rate.
    fn width(&self) -> usize {
        let row = |cell: &SweepCell| (cell.settings.hidden(), cell.settings.momentum());
        self.filled.cells.chunk_by(|a, b| row(a) == row(b)).next().map_or(1, <[_]>::len)
    }

    fn grid(&self, measure: Measure) -> Figure {
        let mut figure = sweep_grid(&self.filled.cells, measure);
        if let Drawing::Grid(grid) = &mut figure.drawing {
            let place =
                ((self.place() % self.width()) as f64, (self.place() / self.width()) as f64);
            grid.symbols.push(Series::new("selected", Shape::Symbol('◀'), Ink::Accent, [place]));
        }
        figure
    }
}

impl Bench for Sweeper {
    fn status(&self, _: &Config) -> Status {
        let Filled { cells, tested } = &self.filled;
        let sentence = match SweepCell::best(cells).zip(*tested) {
            Some((best, _)) if let Some(caveat) = caveat(cells, best) => caveat,
            Some((best, tested)) => format!(
                "Best: {}, with skill {} here, and {} on the test rows, which had no part in choosing it.",
                cell_name(cells[best].settings),
                text::fixed(cells[best].skill(), 3),
                text::fixed(tested, 3),
            ),
            None => "Each cell learns from part of the training rows, and is judged on the rest of them.".into(),
        };
        let done = match tested {
            _ if self.job.is_running() => format!("{}%", self.job.percent()),
            Some(_) => "done".into(),
            None => "stopped".into(),
        };
        let state = self.spec.as_ref().map(|spec| {
            format!("{}  {}  {done}", spec.train().method(), text::count(cells.len(), "cell"))
        });
        Status { state: state.unwrap_or_default(), sentence, ..Status::default() }
    }

    fn panes(&self, area: Rect, _: &Config) -> Vec<(Rect, Pane<'_>)> {
        if self.filled.cells.is_empty() {
            return Vec::new();
        }
        let list = if area.width >= 2 * LIST_WIDTH { LIST_WIDTH } else { 0 };
        let [grids, list] = Layout::horizontal([Fill(1), Length(list)]).areas(area);
        let [skill, oscillation] = Layout::vertical([Fill(1); 2]).areas(grids);
        // Only events and classes have an area under the ROC curve.
        let mut targets = self.problem.iter().flat_map(|it| &it.schema.targets);
        let has_area = targets.any(|it| it.task() != Task::Number);
        let is_shown = |it: &str| !["runs", "best"].contains(&it) && (has_area || it != "auc");
        let cells =
            Pane::list("Cells", sweep_sheet(&self.filled.cells).keeping(is_shown), self.place());
        // A short list leaves room for a third grid.
        let spare = list.height.saturating_sub(cells.height(list));
        let spare =
            if has_area && !list.is_empty() && 3 * spare >= list.height { spare } else { 0 };
        let [list, under] = Layout::vertical([Fill(1), Length(spare)]).areas(list);
        let mut panes = vec![
            (skill, self.grid(Measure::Skill).into()),
            (oscillation, self.grid(Measure::Oscillation).into()),
            (list, cells),
        ];
        panes.extend((spare > 0).then(|| (under, self.grid(Measure::Area).into())));
        panes
    }

    fn keys(&self) -> Vec<Hint> {
        use Action::*;
        vec![
            Hint::new(&[Left, Right, Up, Down], "cell"),
            Hint::new(&[Accept], "run it"),
            match self.job.is_running() {
                true => Hint::new(&[Back], "stop"),
                false => Hint::new(&[Restart], "again"),
            },
            Hint::new(&[Best], "best"),
        ]
    }

    fn act(&mut self, action: Action, _: &mut Context) -> Result<()> {
        let (place, width) = (self.place(), self.width());
        let moved = match action {
            Action::Back | Action::Restart => {
                self.job.cancel();
                self.is_due = action == Action::Restart;
                None
            }
            Action::Left => place.checked_sub(1),
            Action::Right => Some(place + 1),
            Action::Up => place.checked_sub(width),
            Action::Down => Some(place + width),
            _ => SweepCell::best(&self.filled.cells),
        };
        self.selected = moved.filter(|&cell| cell < self.filled.cells.len()).or(self.selected);
        Ok(())
    }

    fn tick(&mut self, cx: &mut Context) -> Result<()> {
        let due =
            std::mem::take(&mut self.is_due).then(|| self.spec.clone().zip(self.problem.clone()));
        if let Some((spec, problem)) = due.flatten() {
            let (settings, choices) = spec.params(&cx.config)?;
            (self.filled, self.selected) = Default::default();
            self.job.start(cx, move |progress| fill(problem, settings, &choices, progress));
        }
        if let Some(filled) = self.job.take()? {
            self.filled = filled;
        }
        Ok(())
    }

    fn click(&mut self, click: Click, _: &mut Context) -> Result<()> {
        self.selected = click.row.filter(|_| click.pane == LIST).or(self.selected);
        Ok(())
    }

    fn job(&self, config: &Config) -> Option<Job> {
        self.spec.as_ref()?.explicit(config).ok().map(Job::from)
    }

    fn set(&mut self, change: &Change, cx: &mut Context) -> Result<()> {
        let Some(old) = &self.spec else { return Ok(()) };
        let new = change.to(&old.explicit(&cx.config)?)?;
        if new.method != old.method {
            cx.reopen(sweep::Sweep {
                data: new.data,
                method: new.method,
                common: new.common,
                ..Default::default()
            });
        } else if new.train() != old.train() {
            cx.reopen(new);
        } else {
            new.params(&cx.config)?;
            (self.spec, self.is_due) = (Some(new), true);
        }
        Ok(())
    }

    fn exports(&self, _: &Config) -> Vec<Export> {
        let done =
            self.spec.clone().zip(self.problem.clone()).filter(|_| self.filled.tested.is_some());
        let Some((spec, problem)) = done else { return Vec::new() };
        let forms =
            [(Form::Report, "The sweep's report", "sweep"), (Form::Csv, "The cells", "sweep")];
        let cells = self.filled.cells.clone();
        Export::outcomes(spec.clone(), forms, move |_, env| {
            spec.conclude(&problem, cells.clone(), env)
        })
    }
}

/// A network too small to overfit can have the best skill, and yet hardly tell events from non-events.
fn caveat(cells: &[SweepCell], best: usize) -> Option<String> {
    let area = |cell: &SweepCell| cell.mean(|run| run.area);
    let keenest = cells.iter().max_by(|a, b| area(a).total_cmp(&area(b)))?;
    (area(keenest) - area(&cells[best]) > NOTABLE_AREA).then(|| {
        format!(
            "The star has the best skill, but an a' of only {:.2}, against {:.2} with {} hidden units. Those may be overfitting: try fewer epochs, in the settings.",
            area(&cells[best]),
            area(keenest),
            keenest.settings.hidden()
        )
    })
}

/// Runs the sweep, and then the best cell on all of the training rows.
fn fill(
    problem: Arc<Problem>,
    settings: Params,
    choices: &ParamGrid,
    progress: &Progress<Filled>,
) -> Result<Filled> {
    let mut sweep = Sweep::new(&problem, settings, choices)?;
    while !sweep.is_done() && progress.goes_on_from(sweep.progress()) {
        progress.publish(Filled { cells: sweep.cells().to_vec(), tested: None });
        sweep.step();
    }
    let mut filled = Filled { cells: sweep.cells().to_vec(), tested: None };
    if let Some(best) = SweepCell::best(&filled.cells) {
        let mut run = Run::new(problem.clone(), filled.cells[best].settings)?;
        while !run.is_done() && !progress.is_cancelled() {
            run.step();
        }
        filled.tested = Some(Verification::new(&problem.schema, &[run.answers()]).skill());
    }
    Ok(filled)
}
