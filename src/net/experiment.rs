//! A whole training job: every split is learned and scored, and a model is made to keep.

use std::sync::Arc;

use super::{Network, Params, Problem, Run, Snapshot, Verification, Watch};
use crate::Error;
use crate::explain::{Importance, Watcher};

/// Importance is measured on at most this many held-out rows.
const IMPORTANCE_ROWS: usize = 20_000;

/// What a [`Experiment`] is to make besides its scores. Each takes time.
#[derive(Clone, Copy, Debug, Default)]
pub struct Extras {
    /// The learning curves of the first split.
    pub curves: bool,
    /// A model to save.
    pub model: bool,
}

/// The result of a training job.
#[derive(Clone, Debug)]
pub struct Experiment {
    /// The scores on all of the held-out rows.
    pub scores: Verification,
    /// The finished run on the first split.
    pub run: Run,
    /// That run's last view, if its curves were asked for.
    pub view: Option<Snapshot>,
    /// The model to save, if it was asked for. See [`Run::model`].
    pub model: Option<Network>,
}

impl Experiment {
    /// Does the job. It gives nothing if the `watcher` stops it.
    pub fn run(
        problem: &Arc<Problem>,
        settings: Params,
        extras: Extras,
        watcher: Watcher,
    ) -> Result<Option<Self>, Error> {
        let stages = problem.splits.len() + usize::from(extras.model && problem.can_refit());
        let stage =
            |stage: usize| move |share: f64| watcher((stage as f64 + share) / stages as f64);
        let (mut run, mut view) = (Run::new(problem.clone(), settings)?, None);
        if extras.curves {
            let mut watch = Watch::new(run);
            while !watch.run().is_done() {
                if !stage(0)(watch.run().progress()) {
                    return Ok(None);
                }
                // Long runs are the paper's, which cannot stop early.
                let left = settings.epochs() - watch.run().epoch();
                let is_long = settings.method() == crate::Method::Paper;
                watch.advance(if is_long { (1 + watch.run().epoch() / 20).min(left) } else { 1 });
            }
            (run, view) = (watch.run().clone(), Some(watch.snapshot()));
        }
        let Some(run) = run.finish_watched(&stage(0)) else { return Ok(None) };
        let others = (problem.splits.len() - 1) as f64;
        let Some(scores) = run.scores(&|share| stage(1)(share * others))? else { return Ok(None) };
        let model = if extras.model { run.model(&stage(stages - 1))? } else { None };
        Ok((model.is_some() == extras.model).then_some(Self { scores, run, view, model }))
    }
}

impl Params {
    /// Trains a network on all of the problem's own rows.
    pub fn fit(&self, problem: &Problem) -> Result<Network, Error> {
        Ok(Run::on(Arc::new(problem.clone()), problem.whole(), *self)?.finish().network())
    }

    /// Trains a network on each of the problem's splits, and scores it on the rows held out.
    pub fn cross_validate(&self, problem: &Problem) -> Result<Verification, Error> {
        let run = Run::new(Arc::new(problem.clone()), *self)?.finish();
        run.scores(&|_| true)?.ok_or_else(Error::stopped)
    }
}

impl Run {
    /// The scores on held-out rows, with intervals. If the problem has other folds, the run is
    /// repeated on each and their answers are pooled. It gives nothing if the `watcher` stops it.
    pub fn scores(&self, watcher: Watcher) -> Result<Option<Verification>, Error> {
        let problem = self.problem();
        let others: Vec<_> = problem.splits.iter().filter(|&split| split != self.split()).collect();
        let mut folds = vec![self.answers()];
        for (done, &split) in others.iter().enumerate() {
            let watcher = |share: f64| watcher((done as f64 + share) / others.len() as f64);
            let Some(other) = self.repeat_on(split.clone())?.finish_watched(&watcher) else {
                return Ok(None);
            };
            folds.push(other.answers());
        }
        Ok(Some(Verification::new(&problem.schema, &folds).with_intervals(self.settings().seed())))
    }

    /// The model to save: refitted on all rows unless there is a test table, and with the importance
    /// of its inputs as this run's test rows show it. It gives nothing if the `watcher` stops it.
    pub fn model(&self, watcher: Watcher) -> Result<Option<Network>, Error> {
        let (problem, scored) = (self.problem(), self.network());
        let held_out =
            problem.data.select(&crate::math::sample(&self.split().test, IMPORTANCE_ROWS));
        let measure = || Importance::measure(&scored, &held_out, &|_| true);
        let importance = (!problem.repeats_training).then(measure).flatten();
        let mut model = match problem.can_refit() {
            true => {
                self.repeat_on(problem.whole())?.finish_watched(watcher).map(|run| run.network())
            }
            false => Some(scored),
        };
        if let Some(model) = &mut model {
            model.set_importance(importance);
        }
        Ok(model)
    }

    /// About what share of the run is done. When the default method will stop is not known.
    pub fn progress(&self) -> f64 {
        if self.is_done() { 1.0 } else { self.epoch() as f64 / self.settings().epochs() as f64 }
    }

    fn finish_watched(mut self, watcher: Watcher) -> Option<Self> {
        while !self.is_done() {
            watcher(self.progress()).then(|| self.step())?;
        }
        Some(self)
    }
}
