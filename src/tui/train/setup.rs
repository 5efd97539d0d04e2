//! The bench's job as it stands, what a change of a setting does, and the export menu.

use anyhow::Result;

use super::Train;
use super::trainer::Command;
use crate::explain::Predictor;
use crate::job::points::Points;
use crate::job::{Form, train};
use crate::net::{Experiment, Overrides};
use crate::store::model::Model;
use crate::tui::{Change, Context, Export, setting};
use crate::{Error, Method};

impl Train {
    /// The job of the run that is showing: its hyperparameters, and the inputs that it has kept.
    pub(super) fn showing_spec(&self) -> train::Train {
        let mut spec = self.spec.with_params(self.trainer.settings());
        let inputs = self.trainer.state.snapshot.network.inputs();
        if inputs.len() < self.problem.schema.inputs.len() {
            spec.data.inputs = inputs.iter().map(|input| input.name.clone()).collect();
            spec.data.ignore.clear();
        }
        spec
    }

    /// Moves an option to its next value (`by` is 1) or to the one before (-1).
    pub(super) fn step(&mut self, name: &str, by: isize, cx: &mut Context) -> Result<()> {
        let row =
            setting::rows(&self.showing_spec().into()).into_iter().find(|row| row.name == name);
        row.and_then(|row| row.stepped(by)).map_or(Ok(()), |change| self.revise(&change, cx))
    }

    /// The rate and the momentum change mid-run. Anything else starts a new run.
    pub(super) fn revise(&mut self, change: &Change, cx: &mut Context) -> Result<()> {
        let (old, new) = (self.showing_spec(), change.to(&self.showing_spec())?);
        if new.method() != old.method() {
            return self.switch_method(cx);
        } else if new.data != old.data || new.by != old.by || new.common != old.common {
            let overrides = Overrides { epochs: self.spec.overrides.epochs, ..new.overrides };
            cx.reopen(train::Train { overrides, ..new });
            return Ok(());
        }
        let (old, new) = (self.trainer.settings(), new.params(&cx.config)?);
        let is_reshaped = (new.hidden(), new.epochs()) != (old.hidden(), old.epochs());
        if is_reshaped || new != old && self.trainer.has_ended() {
            self.pause_at =
                (new.epochs() != old.epochs()).then_some(new.epochs()).or(self.pause_at);
            self.restart(new, self.trainer.state.run.problem().clone());
        } else if new != old {
            self.trainer.send(Command::SetSgd(new));
        }
        Ok(())
    }

    pub(super) fn files(&self) -> Vec<Export> {
        let (state, thresholds) = (self.trainer.state.clone(), self.verifier.kept_thresholds());
        let (snapshot, params) = (&state.snapshot, state.snapshot.network.made().settings);
        let mut spec = self.showing_spec().with_params(params);
        if !(params.method() == Method::Default && snapshot.is_done) {
            spec.overrides.epochs = Some(snapshot.epoch.max(1));
        }
        let model = if self.problem.can_refit() {
            "The network, refitted on all rows"
        } else {
            "The network"
        };
        let forms = [
            (Form::Report, "The report", "report"),
            (Form::Csv, "The scores", "scores"),
            (Form::Json, "The scores", "scores"),
            (Form::Predictions, "The held-out predictions", "predictions"),
            (Form::Model, model, "model"),
        ];
        let points = Points {
            table: Some(spec.data.table.clone()),
            reading: spec.data.reading.clone(),
            ..Points::of("model.json")
        };
        let (run, kept) = (state.run.clone(), thresholds.clone());
        let taken_out = Export::of_model(points, move |env| {
            let experiment =
                Experiment::conclude(run.clone(), None, true, &env.watcher("Training"))?;
            let mut model = experiment.and_then(|it| it.model).ok_or_else(Error::stopped)?;
            kept.iter().for_each(|(&output, &at)| model.set_threshold(output, at));
            Ok(Model::Network(Box::new(model)))
        });
        let own = Export::outcomes(spec.clone(), forms, move |form, env| {
            let (run, watcher) = (state.run.clone(), &env.watcher("Training"));
            let experiment = Experiment::conclude(
                run,
                Some(state.snapshot.clone()),
                form == Form::Model,
                watcher,
            )?;
            let mut experiment = experiment.ok_or_else(Error::stopped)?;
            if let Some(model) = &mut experiment.model {
                thresholds.iter().for_each(|(&output, &at)| model.set_threshold(output, at));
            }
            let (data, is_quoted) = (&spec.data, spec.by.is_some() || form == Form::Predictions);
            let table = is_quoted
                .then(|| env.table(data.test.as_ref().unwrap_or(&data.table), &data.reading));
            Ok(spec.outcome(experiment, table.transpose()?)?)
        });
        own.into_iter().chain(taken_out).collect()
    }
}
