//! The Forecast bench: read the forecast and its reasons, try another plan, and watch the nodes.
//!
//! A worker makes a [`Run`] of all series, and another makes the [`Detail`] of the selected one.
//! The animation is only a [`Playback`] within that detail, so it goes back as easily as forward.

mod actions;
mod list;
mod panes;
mod playback;
mod scores;
mod setup;
mod status;
mod what_if;
mod work;

use std::path::Path;
use std::sync::Arc;

use anyhow::Result;
use ratatui::layout::Rect;
use strum::VariantArray;

use self::list::List;
use self::playback::Playback;
use self::setup::Setup;
use self::work::{Detail, Run, TRACED};
use super::{Bench, Change, Click, Context, Export, Field, Hint, JobSlot, Pane, Status};
use crate::Method;
use crate::config::{Action, Config};
use crate::data::Example;

use crate::job::forecast::{self, Forecasts};
use crate::job::{Env, Form, Job};
use crate::report::forecast::Results;

/// The frames of one firing.
const FIRING_FRAMES: usize = 5;
/// At first, the paper's method learns a series in about this many seconds.
const LEARNING_SECONDS: usize = 20;

#[derive(Clone, Copy, PartialEq, Eq, strum::IntoStaticStr, strum::VariantArray)]
enum ForecastView {
    Forecast,
    /// Only the paper's method learns a series value by value.
    Learn,
    Nodes,
    Series,
    Plan,
    Scores,
}

impl ForecastView {
    /// Whether it goes step by step.
    fn is_animated(self) -> bool {
        matches!(self, Self::Forecast | Self::Learn | Self::Nodes)
    }
}

pub struct Forecast {
    setup: Setup,
    /// The latest setup that could be run, to go back to if a change cannot.
    last_good: Setup,
    /// The default method's run and the paper's, for as long as their settings stand.
    runs: [Option<Run>; 2],
    /// Whether the other method is set beside the chosen one.
    is_comparing: bool,
    detail: Option<Detail>,
    /// The series and the first firing that the newest detail was asked for.
    detailed: Option<(usize, usize)>,
    list: List,
    view: ForecastView,
    /// Among the steps ahead, and among those of the history.
    firings: Playback,
    learning: Playback,
    /// Until the first key, the sentence is the first notice.
    is_untouched: bool,
    running: JobSlot<Option<Run>>,
    detailing: JobSlot<Detail>,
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
        let length = setup.loaded.set.series.first().map_or(0, |series| series.values.len());
        let mut bench = Self {
            last_good: setup.clone(),
            setup,
            runs: [None, None],
            is_comparing: false,
            detail: None,
            detailed: None,
            list,
            view: ForecastView::Forecast,
            firings: Playback::new(FIRING_FRAMES, config.forecast.pace),
            learning: Playback::new(1, (length / LEARNING_SECONDS).max(2) as u32),
            is_untouched: true,
            running: JobSlot::default(),
            detailing: JobSlot::default(),
        };
        // The paper's method is there to be studied.
        if bench.method() == Method::Paper {
            bench.turn_to(ForecastView::Learn);
        }
        Ok(bench)
    }

    fn views(&self) -> Vec<ForecastView> {
        let all = ForecastView::VARIANTS.iter().copied();
        all.filter(|&view| view != ForecastView::Learn || self.method() == Method::Paper).collect()
    }

    /// Goes to a view. Those of the machinery start to play, and the planner's holds still.
    fn turn_to(&mut self, view: ForecastView) {
        (self.view, self.list.is_searching, self.firings.pace.is_playing) = (view, false, false);
        if matches!(view, ForecastView::Learn | ForecastView::Nodes) {
            let (playback, all) = self.playback();
            playback.play(all);
        }
    }

    /// The animation of the view that is showing, and the number of its steps.
    fn playback(&mut self) -> (&mut Playback, usize) {
        match (self.view, self.extent(), self.history()) {
            (ForecastView::Learn, _, history) => (&mut self.learning, history),
            (_, extent, _) => (&mut self.firings, extent),
        }
    }

    /// The number of values that there are to learn.
    fn history(&self) -> usize {
        self.detail.as_ref().map_or(0, |detail| detail.trace.history.len())
    }

    fn method(&self) -> Method {
        self.setup.spec.method.unwrap_or_default()
    }

    fn run(&self, method: Method) -> Option<&Run> {
        self.runs[method as usize].as_ref()
    }

    fn results(&self, method: Method) -> Option<&Arc<Results>> {
        self.run(method).map(|run| &run.results)
    }

    /// The number of firings that there are to play.
    fn extent(&self) -> usize {
        self.detail.as_ref().map_or(0, |detail| detail.forecast().len())
    }

    /// The number that have happened.
    fn fired(&self) -> usize {
        self.firings.steps(self.extent())
    }

    fn refresh_list(&mut self) {
        let results = self.results(self.method()).cloned();
        self.list.refresh(&self.setup.loaded.set, results.as_deref());
    }

    /// Takes in a finished run, and starts on whichever method is still wanted.
    fn keep_running(&mut self, cx: &mut Context) -> Result<()> {
        let taken = self.running.take();
        if taken.is_err() {
            (self.setup, self.is_comparing) = (self.last_good.clone(), false);
        }
        if let Some(run) = taken?.flatten() {
            let method = run.results.trial.method();
            (self.last_good, self.detailed) = (run.setup.clone(), None);
            self.runs[method as usize] = Some(run);
            self.refresh_list();
        }
        let mut wanted =
            [self.method()].into_iter().chain(self.is_comparing.then(|| self.method().other()));
        if let Some(method) = wanted.find(|&method| self.run(method).is_none())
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
        if let Some(detail) = self.detailing.take()? {
            self.detail = Some(detail);
        }
        let fired = self.fired();
        let half = TRACED / 2;
        let (series, first) = (self.list.selected, (fired / half).saturating_sub(1) * half);
        if let Some(results) = self.results(self.method()).cloned()
            && self.detailed != Some((series, first))
            && !self.detailing.is_running()
        {
            let other = self.results(self.method().other()).filter(|_| self.is_comparing).cloned();
            self.detailed = Some((series, first));
            self.detailing
                .start(cx, move |_| Ok(Detail::new(results, other, series, first..first + TRACED)));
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
            state: self.state(),
            views: self.views().into_iter().map(Into::into).collect(),
            view: self.views().iter().position(|&view| view == self.view).unwrap_or(0),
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
        self.is_untouched = false;
        self.obey(action, cx)
    }

    fn tick(&mut self, cx: &mut Context) -> Result<()> {
        let outcome = self.keep_running(cx);
        let is_animated = self.view.is_animated();
        if let (playback, all @ 1..) = self.playback()
            && is_animated
        {
            playback.tick(all, cx);
        }
        self.keep_detailing(cx).and(outcome)
    }

    fn show(&mut self, view: usize, _: &mut Context) -> Result<()> {
        self.turn_to(self.views()[view]);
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
        let (Some(row), height) = (click.row, usize::from(click.area.height).saturating_sub(1))
        else {
            return Ok(());
        };
        match (self.view, click.pane) {
            (ForecastView::Forecast, panes::VALUES) => {
                self.firings.stop_at(self.first_listed(height) + row + 1)
            }
            (ForecastView::Forecast, panes::LIST) | (ForecastView::Series, _) => {
                self.list.pick(self.list.page_start(height) + row);
            }
            _ => {}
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
        let Some(results) = self.results(self.method()).cloned() else { return Vec::new() };
        let forecasts =
            Arc::new(Forecasts { results, other: self.results(self.method().other()).cloned() });
        let forms = [
            (Form::Csv, "Every forecast", "forecast"),
            (Form::Report, "The report", "report"),
            (Form::Json, "Every forecast", "forecast"),
        ];
        Export::outcomes(self.spec(config), forms, move |_, _| Ok(forecasts.clone()))
    }
}
