//! The settings panel. Every change is learned again at once.

use std::sync::Arc;

use super::Forecast;
use crate::Method;
use crate::data::series::Events;
use crate::data::{ReadOptions, Source};
use crate::forecast::Clustering;
use crate::neurosolver::Learning;
use crate::report::forecast::words;
use crate::tui::{Context, Setting, step_through};

const HORIZONS: [usize; 20] =
    [1, 2, 3, 4, 6, 7, 8, 12, 13, 14, 18, 24, 28, 36, 48, 56, 91, 168, 182, 365];
/// 0 leaves the period to the dates or the values.
const PERIODS: [usize; 14] = [0, 1, 2, 3, 4, 5, 6, 7, 12, 24, 48, 52, 168, 365];
const BACKTESTS: [usize; 7] = [0, 1, 2, 3, 5, 8, 12];
const CLUSTERS: [usize; 10] = [2, 5, 10, 20, 30, 50, 100, 173, 300, 1000];
const REACHES: [usize; 13] = [0, 1, 2, 3, 4, 5, 6, 7, 10, 14, 24, 28, 52];
const CLUSTERINGS: [Clustering; 3] = [Clustering::Raw, Clustering::Range, Clustering::Density];

impl Forecast {
    pub(super) fn setting_rows(&self) -> Vec<Setting> {
        let (setup, paper) = (&self.setup, self.setup.settings.paper);
        let yes = |is_on| if is_on { "yes" } else { "no" };
        let period = setup.period.map_or("automatic".into(), |period| period.to_string());
        let mut rows = vec![
            Setting::new("Method", self.method(), "The default method, or the paper's."),
            Setting::new("Horizon", self.horizon(), "How many steps to forecast."),
            Setting::new("Period", period, "The steps in a seasonal cycle; 1 for none."),
            Setting::new(
                "Hide the end",
                yes(setup.holdout),
                "Forecast the last steps, and compare with what happened.",
            ),
            Setting::new(
                "Back-tests",
                self.backtests(),
                "Score forecasts from earlier origins, a horizon apart.",
            ),
        ];
        if self.method() == Method::Default {
            let events = setup.events.as_ref().map_or("none", |(file, _)| file);
            rows.push(Setting::new(
                "Events",
                events,
                "A table of your holidays or promotions: right opens one, left drops it.",
            ));
            return rows;
        }
        rows.push(Setting::new(
            "Clustering",
            words::clustering(paper.clustering),
            "A node for each value, for equal ranges, or more where values are dense.",
        ));
        if paper.clustering != Clustering::Raw {
            rows.push(Setting::new("Clusters", paper.clusters, "The most nodes."));
        }
        rows.extend([
            Setting::new(
                "Learning",
                words::learning(paper.learning),
                "Add a step for each transition, or multiply two probabilities.",
            ),
            Setting::new("Degree", paper.degree, "How many of the latest firings send activity."),
            Setting::new(
                "Inhibition",
                paper.inhibition,
                "For how many steps a node cannot fire again.",
            ),
            Setting::new(
                "Pooled",
                yes(paper.pooled),
                "One network for all series, or one for each.",
            ),
        ]);
        rows
    }

    pub(super) fn change_setting(&mut self, name: &str, by: isize, cx: &mut Context) {
        let (horizon, backtests) = (self.horizon(), self.backtests());
        let setup = &mut self.setup;
        match name {
            "Method" => return self.switch_method(),
            "Horizon" => setup.horizon = Some(step_through(&HORIZONS, horizon, by)),
            "Period" => {
                setup.period =
                    Some(step_through(&PERIODS, setup.period.unwrap_or(0), by)).filter(|&it| it > 0)
            }
            "Hide the end" => setup.holdout ^= true,
            "Back-tests" => setup.backtests = Some(step_through(&BACKTESTS, backtests, by)),
            "Events" if by < 0 => setup.events = None,
            "Events" => return pick_events(cx),
            _ => return self.change_paper_setting(name, by),
        }
        self.forget(&[Method::Default, Method::Paper]);
    }

    fn change_paper_setting(&mut self, name: &str, by: isize) {
        let paper = &mut self.setup.settings.paper;
        match (name, paper.learning) {
            ("Clustering", _) => {
                paper.clustering =
                    CLUSTERINGS[(paper.clustering as isize + by).rem_euclid(3) as usize]
            }
            ("Clusters", _) => paper.clusters = step_through(&CLUSTERS, paper.clusters, by),
            ("Learning", Learning::Incremental) => paper.learning = Learning::Statistical,
            ("Learning", Learning::Statistical) => paper.learning = Learning::Incremental,
            ("Degree", _) => paper.degree = step_through(&REACHES[1..], paper.degree, by),
            ("Inhibition", _) => paper.inhibition = step_through(&REACHES, paper.inhibition, by),
            _ => paper.pooled ^= true,
        }
        self.forget(&[Method::Paper]);
    }

    /// Drops runs that no longer match the settings. The picture stays until there is a new one.
    fn forget(&mut self, methods: &[Method]) {
        self.running.cancel();
        methods.iter().for_each(|&method| self.runs[method as usize] = None);
    }

    fn horizon(&self) -> usize {
        let shown = self.detail.as_ref().map_or(1, |detail| detail.problem().horizon());
        self.setup.horizon.unwrap_or(shown)
    }

    fn backtests(&self) -> usize {
        let made = self.trial(self.method()).map(|trial| trial.backtests.len());
        self.setup.backtests.or(made).unwrap_or(usize::from(!self.setup.holdout))
    }
}

fn pick_events(cx: &mut Context) {
    cx.pick_file("Open a table of events", |bench: &mut Forecast, path, _| {
        let source = Source::read(path)?;
        let events = Events::read(&source, &ReadOptions::default(), &bench.setup.set)?;
        bench.setup.events = Some((source.name().into(), Arc::new(events)));
        bench.forget(&[Method::Default]);
        Ok(())
    });
}
