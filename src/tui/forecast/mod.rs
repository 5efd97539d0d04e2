//! The Forecast bench: watch the network learn, step through each firing, and compare methods.
//!
//! A worker makes a [`Run`] of all series, and another makes the [`Detail`] of the selected one.
//! The animation is only a [`Place`] within that detail, so it goes back as easily as forward.

mod actions;
mod list;
mod panes;
mod playback;
mod setup;
mod status;
mod work;

use std::path::Path;
use std::sync::Arc;

use anyhow::Result;
use ratatui::layout::Rect;

use self::list::List;
use self::playback::{Extent, Place};
use self::setup::Setup;
use self::work::{Detail, Run, TRACED};
use super::{Bench, Change, Click, Context, Export, Field, Hint, JobSlot, Pace, Pane, Status};
use crate::Method;
use crate::config::{Action, Config};
use crate::data::Example;
use crate::forecast::Trial;
use crate::job::forecast::{self, Forecasts};
use crate::job::{Env, Form, Job};

#[derive(Clone, Copy, PartialEq, Eq)]
enum View {
    Trace,
    Series,
    Scores,
}

impl View {
    const ALL: [(Self, &str); 3] =
        [(Self::Trace, "Trace"), (Self::Series, "Series"), (Self::Scores, "Scores")];
}

pub struct Forecast {
    setup: Setup,
    /// The latest setup that could be run, to go back to if a change cannot.
    last_good: Setup,
    /// The default method's run and the paper's, for as long as their settings stand.
    runs: [Option<Arc<Run>>; 2],
    /// Whether the other method is set beside the chosen one.
    is_comparing: bool,
    detail: Option<Detail>,
    /// The series and the first firing that the newest detail was asked for.
    detailed: Option<(usize, usize)>,
    list: List,
    view: View,
    place: Place,
    pace: Pace,
    running: JobSlot<Run>,
    detailing: JobSlot<Option<Detail>>,
}

impl Forecast {
    pub fn new(mut spec: forecast::Forecast, env: &Env) -> Result<Self> {
        // The example is there to be watched, so its end is hidden. A user's file is to be forecast.
        spec.holdout |=
            spec.input.file == Path::new(Example::Ridership.name()) && spec.backtests.is_none();
        let (config, setup) = (env.config, Setup { loaded: spec.load(env)?, spec });
        // A bench has nothing to go back to if its first setup fails.
        setup.trial(config)?;
        let mut list = List::default();
        list.refresh(&setup.loaded.set, None);
        Ok(Self {
            last_good: setup.clone(),
            setup,
            runs: [None, None],
            is_comparing: false,
            detail: None,
            detailed: None,
            list,
            view: View::Trace,
            place: Place::Learning(0),
            pace: Pace::new(config.forecast.pace),
            running: JobSlot::default(),
            detailing: JobSlot::default(),
        })
    }

    fn method(&self) -> Method {
        self.setup.spec.method.unwrap_or_default()
    }

    fn run(&self, method: Method) -> Option<&Arc<Run>> {
        self.runs[method as usize].as_ref()
    }

    fn trial(&self, method: Method) -> Option<&Arc<Trial>> {
        self.run(method)?.trial.as_ref()
    }

    fn extent(&self) -> Extent {
        self.detail.as_ref().map_or_else(Extent::default, |detail| Extent {
            stages: detail.stages.len(),
            firings: detail.is_learned.then_some(detail.forecast.len()),
        })
    }

    fn refresh_list(&mut self) {
        let trial = self.trial(self.method()).cloned();
        self.list.refresh(&self.setup.loaded.set, trial.as_deref());
    }

    /// Takes in what has been learned, and starts on whichever method is still wanted.
    fn keep_running(&mut self, cx: &mut Context) -> Result<()> {
        let taken = self.running.take();
        if taken.is_err() {
            (self.setup, self.is_comparing) = (self.last_good.clone(), false);
        }
        if let Some(run) = taken? {
            let method = run.method();
            (self.last_good, self.detailed) = (run.setup.clone(), None);
            self.runs[method as usize] = Some(Arc::new(run));
            self.refresh_list();
        }
        let mut wanted =
            [self.method()].into_iter().chain(self.is_comparing.then(|| self.method().other()));
        if let Some(method) = wanted.find(|&method| self.trial(method).is_none())
            && !self.running.is_running()
        {
            let mut setup = self.setup.clone();
            setup.spec.method = Some(method);
            let config = cx.config.clone();
            self.running.start(cx, move |progress| Run::work(setup, &config, progress));
        }
        Ok(())
    }

    /// Keeps the detail on the selected series, and on the firings round the one that is showing.
    fn keep_detailing(&mut self, cx: &mut Context) -> Result<()> {
        if let Some(detail) = self.detailing.take()?.flatten() {
            self.detail = Some(detail);
        }
        let fired = self.place.firings(self.extent()).map_or(0, |(fired, _)| fired);
        let half = TRACED / 2;
        let (series, first) = (self.list.selected, (fired / half).saturating_sub(1) * half);
        if let Some(run) = self.run(self.method()).cloned()
            && self.detailed != Some((series, first))
            && !self.detailing.is_running()
        {
            let other = self.run(self.method().other()).filter(|_| self.is_comparing).cloned();
            self.detailed = Some((series, first));
            self.detailing.start(cx, move |_| {
                Ok(Detail::new(&run, other.as_deref(), series, first..first + TRACED))
            });
        }
        Ok(())
    }
}

impl Bench for Forecast {
    fn status(&self, config: &Config) -> Status {
        let (sentence, tone) = self.sentence(config);
        Status {
            input: self.setup.loaded.set.title.clone(),
            purpose: "Forecast series, and see why",
            state: self.state(config),
            views: View::ALL.map(|(_, name)| name).into(),
            view: self.view as usize,
            sentence,
            tone,
        }
    }

    fn panes(&self, area: Rect, _: &Config) -> Vec<(Rect, Pane<'_>)> {
        self.arrange(area)
    }

    fn keys(&self) -> Vec<Hint> {
        self.hints()
    }

    fn act(&mut self, action: Action, cx: &mut Context) -> Result<()> {
        self.obey(action, cx);
        Ok(())
    }

    fn tick(&mut self, cx: &mut Context) -> Result<()> {
        let outcome = self.keep_running(cx);
        if self.view == View::Trace && self.detail.is_some() {
            self.place = self.place.played(self.pace.due(cx), self.extent());
            self.pace.is_playing &= !self.place.is_end(self.extent());
        }
        self.keep_detailing(cx).and(outcome)
    }

    fn show(&mut self, view: usize, _: &mut Context) -> Result<()> {
        self.view = View::ALL[view].0;
        self.list.is_searching = false;
        Ok(())
    }

    fn field(&self) -> Option<&Field> {
        self.list.is_searching.then_some(&self.list.search)
    }

    fn typed(&mut self, field: Field, _: &mut Context) -> Result<()> {
        self.list.search = field;
        self.refresh_list();
        Ok(())
    }

    fn click(&mut self, click: Click, _: &mut Context) -> Result<()> {
        if let Some(row) = click.row.filter(|_| self.view != View::Scores) {
            let height = usize::from(click.area.height).saturating_sub(1);
            self.list.pick(self.list.page_start(height) + row);
        }
        Ok(())
    }

    fn job(&self, config: &Config) -> Option<Job> {
        Some(self.spec(config).into())
    }

    fn set(&mut self, change: &Change, cx: &mut Context) -> Result<()> {
        self.revise(change, cx)
    }

    fn exports(&self, config: &Config) -> Vec<Export> {
        let Some(trial) = self.trial(self.method()).cloned() else { return Vec::new() };
        let forecasts =
            Arc::new(Forecasts { trial, other: self.trial(self.method().other()).cloned() });
        let forms = [
            (Form::Csv, "Every forecast", "forecast"),
            (Form::Report, "The report", "report"),
            (Form::Json, "Every forecast", "forecast"),
        ];
        Export::outcomes(self.spec(config), forms, move |_, _| Ok(forecasts.clone()))
    }
}
