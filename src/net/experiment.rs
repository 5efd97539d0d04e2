//! A whole training job: every split is learned and scored, and a model is made to keep.

use std::sync::Arc;

use super::{Answers, Network, Params, Problem, Run, Snapshot, Split, Verification, Watch};
use crate::explain::{Importance, Predictor, Watcher};
use crate::math::sample;
use crate::{Error, Finding};

/// Importance is measured on at most this many held-out rows.
const IMPORTANCE_ROWS: usize = 20_000;

/// What an [`Experiment`] is to make besides its scores. Each takes time.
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
    /// What they come from: the answers for each split's test rows.
    pub answers: Vec<Answers>,
    /// The first split's model, with the importance of its inputs if a model or curves were asked for.
    pub scored: Network,
    /// The finished run on the first split.
    pub run: Run,
    /// That run's last view, if its curves were asked for.
    pub view: Option<Snapshot>,
    /// The model to save, if it was asked for.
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
        let stages =
            (problem.splits.len() + usize::from(extras.model && problem.can_refit())) as f64;
        let first = |share: f64| watcher(share / stages);
        let (mut run, mut view) = (Run::new(problem.clone(), settings)?, None);
        if extras.curves {
            let mut watch = Watch::new(run);
            while !watch.run().is_done() {
                if !first(watch.run().progress()) {
                    return Ok(None);
                }
                // Long runs are the paper's, which cannot stop early.
                let left = settings.epochs() - watch.run().epoch();
                let is_long = settings.method() == crate::Method::Paper;
                watch.advance(if is_long { (1 + watch.run().epoch() / 20).min(left) } else { 1 });
            }
            (run, view) = (watch.run().clone(), Some(watch.snapshot()));
        }
        let Some(run) = run.finish_watched(&first) else { return Ok(None) };
        Self::conclude(run, view, extras.model, &|share| {
            watcher((1.0 + share * (stages - 1.0)) / stages)
        })
    }

    /// The rest of the job after `run`: its like on the other splits, the scores, and if asked the
    /// model to save, which is refitted on all rows unless there is a test table.
    pub fn conclude(
        run: Run,
        view: Option<Snapshot>,
        saves: bool,
        watcher: Watcher,
    ) -> Result<Option<Self>, Error> {
        let problem = run.problem();
        let (refits, others) = (saves && problem.can_refit(), (problem.splits.len() - 1) as f64);
        let stages = others + f64::from(refits);
        let Some(folds) = run.folds(&|share| watcher(share * others / stages))? else {
            return Ok(None);
        };
        let answers = folds.answers();
        let scores = Verification::with_intervals(&problem.schema, &answers, run.settings().seed());
        let importance = (saves || view.is_some()).then(|| folds.importance()).flatten();
        let mut model = None;
        if refits {
            let refit = run.repeat_on(problem.whole())?;
            let Some(refit) = refit.finish_watched(&|share| watcher((others + share) / stages))
            else {
                return Ok(None);
            };
            model = Some(refit.network());
        }
        let finish = |mut network: Network| {
            network.set_importance(importance.clone());
            network.keeping_rows(problem.keep_rows)
        };
        let scored = finish(folds.networks[0].clone());
        let model = model.map(finish).or_else(|| saves.then(|| scored.clone()));
        Ok(Some(Self { scores, answers, scored, run, view, model }))
    }

    /// What the reader must know before trusting the scores.
    pub fn findings(&self) -> Vec<Finding> {
        [self.run.problem().findings.clone(), self.scores.cautions(self.run.problem())].concat()
    }
}

/// A network for each of a problem's splits.
struct CrossValidation<'a> {
    problem: &'a Problem,
    networks: Vec<Network>,
    splits: Vec<&'a Split>,
}

impl CrossValidation<'_> {
    /// What each network says about its test rows.
    fn answers(&self) -> Vec<Answers> {
        let folds = self.networks.iter().zip(&self.splits);
        folds.map(|(network, split)| network.answers(self.problem, &split.test)).collect()
    }

    /// The importance of the inputs, over all of the test rows.
    fn importance(&self) -> Option<Importance> {
        let tested =
            |split: &&Split| self.problem.data.select(&sample(&split.test, IMPORTANCE_ROWS));
        let rows: Vec<_> = self.splits.iter().map(tested).collect();
        let folds: Vec<_> =
            self.networks.iter().map(|it| it as &dyn Predictor).zip(&rows).collect();
        (!self.problem.repeats_training).then(|| Importance::pooled(&folds, &|_| true)).flatten()
    }
}

impl Params {
    /// Trains a network on all of the problem's own rows.
    pub fn fit(&self, problem: &Problem) -> Result<Network, Error> {
        Ok(Run::on(Arc::new(problem.clone()), problem.whole(), *self)?
            .finish()
            .network()
            .keeping_rows(problem.keep_rows))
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
        let scores = |folds: CrossValidation| {
            Verification::with_intervals(
                &folds.problem.schema,
                &folds.answers(),
                self.settings().seed(),
            )
        };
        Ok(self.folds(watcher)?.map(scores))
    }

    /// This run's network, and one like it for each other split. It gives nothing if the `watcher` stops it.
    fn folds(&self, watcher: Watcher) -> Result<Option<CrossValidation<'_>>, Error> {
        let problem = self.problem();
        let others: Vec<_> = problem.splits.iter().filter(|&split| split != self.split()).collect();
        let mut networks = vec![self.network()];
        for (done, &split) in others.iter().enumerate() {
            let watcher = |share: f64| watcher((done as f64 + share) / others.len() as f64);
            let Some(other) = self.repeat_on(split.clone())?.finish_watched(&watcher) else {
                return Ok(None);
            };
            networks.push(other.network());
        }
        Ok(Some(CrossValidation {
            problem,
            networks,
            splits: [vec![self.split()], others].concat(),
        }))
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
