//! The screen for a saved model of either kind: consult it, and see what it has learned.

use std::sync::Arc;

use anyhow::Result;
use ratatui::layout::Rect;

use super::consult::Consult;
use super::insight::Insight;
use super::{Bench, Click, Context, Export, Field, Hint, Pane, Status};
use crate::config::{Action, Config};
use crate::data::Source;
use crate::explain::Predictor;
use crate::report::explain::Account;
use crate::report::text;

pub struct SavedModel {
    title: String,
    /// The command that makes the report.
    command: String,
    model: Arc<dyn Predictor>,
    consult: Consult,
    insight: Insight,
    /// Consult is the first, and the rest are the insight's.
    view: usize,
}

impl SavedModel {
    pub fn new(source: &Source, model: Arc<dyn Predictor>) -> Self {
        Self {
            title: source.title().to_owned(),
            command: text::command(["explain", source.name(), "--report", "report.html"]),
            consult: Consult::new(model.clone()),
            insight: Insight::new(model.clone(), None),
            model,
            view: 0,
        }
    }

    fn showing(&self) -> &dyn Bench {
        if self.view == 0 { &self.consult } else { &self.insight }
    }

    fn showing_mut(&mut self) -> &mut dyn Bench {
        if self.view == 0 { &mut self.consult } else { &mut self.insight }
    }
}

impl Bench for SavedModel {
    fn status(&self, config: &Config) -> Status {
        Status {
            input: self.title.clone(),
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
        self.showing_mut().act(action, cx)
    }

    fn tick(&mut self, cx: &mut Context) -> Result<()> {
        self.showing_mut().tick(cx)
    }

    fn show(&mut self, view: usize, cx: &mut Context) -> Result<()> {
        self.view = view;
        view.checked_sub(1).map_or(Ok(()), |view| self.insight.show(view, cx))
    }

    fn field(&self) -> Option<&Field> {
        self.showing().field()
    }

    fn typed(&mut self, field: Field, cx: &mut Context) -> Result<()> {
        self.showing_mut().typed(field, cx)
    }

    fn click(&mut self, click: Click, cx: &mut Context) -> Result<()> {
        self.showing_mut().click(click, cx)
    }

    fn exports(&self) -> Vec<Export> {
        let (model, title) = (self.model.clone(), self.title.clone());
        let report = Export::report(self.command.clone(), move || {
            Ok(Account::of(&*model, &|_| true).page(&title))
        });
        self.showing().exports().into_iter().chain([report]).collect()
    }
}
