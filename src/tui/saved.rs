//! The screen for a saved model of either kind: consult it, and see what it has learned.

use std::sync::Arc;

use anyhow::Result;
use ratatui::layout::Rect;

use super::consult::Consult;
use super::insight::Insight;
use super::{Bench, Context, Export, Hint, Pane, Status};
use crate::config::{Action, Config};
use crate::job::explain::Explain;
use crate::job::points::Points;
use crate::job::{Env, Form, title};
use crate::store::model::Model;

pub struct SavedModel {
    spec: Explain,
    saved: Arc<Model>,
    consult: Consult,
    insight: Insight,
    /// Consult is the first, and the rest are the insight's.
    view: usize,
}

impl SavedModel {
    pub fn new(spec: Explain, env: &Env) -> Result<Self> {
        let saved = Arc::new(Model::read(&*env.source(&spec.model)?)?);
        let (consult, insight) =
            (Consult::new(saved.predictor()), Insight::new(saved.predictor(), None));
        Ok(Self { spec, saved, consult, insight, view: 0 })
    }

    fn showing(&self) -> &dyn Bench {
        if self.view == 0 { &self.consult } else { &self.insight }
    }
}

impl Bench for SavedModel {
    fn status(&self, config: &Config) -> Status {
        Status {
            input: title(&self.spec.model),
            purpose: "Consult a saved model, and ask it why",
            views: ["Consult"].into_iter().chain(Insight::VIEWS).collect(),
            view: self.view,
            ..self.showing().status(config)
        }
    }

    fn panes(&self, area: Rect, config: &Config) -> Vec<(Rect, Pane<'_>)> {
        self.showing().panes(area, config)
    }

    fn keys(&self) -> Vec<Hint> {
        self.showing().keys()
    }

    fn act(&mut self, action: Action, cx: &mut Context) -> Result<()> {
        self.part_mut().map_or(Ok(()), |part| part.act(action, cx))
    }

    fn part(&self) -> Option<&dyn Bench> {
        Some(self.showing())
    }

    fn part_mut(&mut self) -> Option<&mut dyn Bench> {
        Some(if self.view == 0 { &mut self.consult } else { &mut self.insight })
    }

    fn show(&mut self, view: usize, cx: &mut Context) -> Result<()> {
        self.view = view;
        view.checked_sub(1).map_or(Ok(()), |view| self.insight.show(view, cx))
    }

    fn exports(&self, config: &Config) -> Vec<Export> {
        let (mut spec, saved) = (self.spec.clone(), self.saved.clone());
        // A report has every part of the account.
        spec.common.report = Some(Default::default());
        let forms = [(Form::Report, "The report", "report")];
        let report =
            Export::outcomes(spec.clone(), forms, move |_, env| spec.account(&saved, None, env));
        let saved = self.saved.clone();
        let taken_out =
            Export::of_model(Points::of(&self.spec.model), move |_| Ok((*saved).clone()));
        self.showing().exports(config).into_iter().chain(report).chain(taken_out).collect()
    }
}
