//! The bench's job, and the files that it writes: exports, and what the command line asked for.

use anyhow::{Context as _, Result};

use super::panel::PanelView;
use super::{Rate, RateView};
use crate::elicit::Params;
use crate::job::panel::{Agreed, Fitting, Panel};
use crate::job::plan::Plan;
use crate::job::{Common, Env, Form, Job, Options, rate};
use crate::report::rate::ratings_sheet;
use crate::tui::{Context, Export, Listener};

impl Rate {
    /// The job as it stands, with the hyperparameters that are in use.
    pub(super) fn showing_spec(&self) -> rate::Rate {
        let (Params { method, protocol, .. }, spec) = (self.blank.params(), self.spec.clone());
        let fitting = Fitting {
            method: Some(method),
            tolerance: Some(protocol.tolerance),
            training_tolerance: Some(protocol.training_tolerance),
            epochs: Some(protocol.epochs),
            hidden: Some(protocol.hidden),
            ..spec.fitting
        };
        let expert = self.desk.as_ref().map(|desk| desk.session().expert().into());
        rate::Rate { expert, repeats: Some(protocol.repeats), fitting, ..spec }
    }

    /// The method and the alternatives change in place. For anything else the expert stands up.
    pub(super) fn revise(&mut self, new: rate::Rate, cx: &mut Context) -> Result<()> {
        let old = self.showing_spec();
        let seat =
            |it: &rate::Rate| (it.expert.clone(), it.study.clone(), it.limit, it.import.clone());
        if seat(&new) != seat(&old) {
            self.stand_up()?;
            let Fitting { model, common, .. } = self.spec.fitting.clone();
            cx.reopen(rate::Rate { fitting: Fitting { model, common, ..new.fitting }, ..new });
            return Ok(());
        }
        let params = new.params(&cx.config)?;
        if params != self.blank.params() {
            self.blank.set_params(params);
            self.desk.iter_mut().for_each(|desk| desk.set_params(params));
            self.panel = PanelView::default();
        }
        let table = |it: &Fitting| (it.rank.clone(), it.reading.clone(), it.top);
        if table(&new.fitting) != table(&old.fitting) {
            self.ranking.read(new.fitting.clone(), self.study.domain().clone(), cx);
        }
        self.spec = rate::Rate { expert: None, ..new };
        Ok(())
    }

    pub(super) fn files(&self) -> Vec<Export> {
        let (blank, shortlist) = (self.blank.clone(), self.ranking.shortlist());
        let (spec, folder) = (self.showing_spec(), self.study.folder().to_owned());
        let common = Common { seed: spec.fitting.common.seed, ..Common::default() };
        let fitting = Fitting { model: None, common: common.clone(), ..spec.fitting };
        let mut forms = vec![
            (Form::Report, "The report", "report"),
            (Form::Model, "The knowledge base", "knowledge"),
        ];
        forms.extend(shortlist.is_some().then_some((Form::Csv, "The ranking", "ranking")));
        let mut files = Vec::new();
        match (&self.desk, self.panel.consensus().cloned()) {
            (Some(desk), _) if self.view != RateView::Panel => {
                let [session, for_sheet] = [(); 2].map(|()| desk.session().clone());
                // With a format, the command reports on the ratings and asks for no more.
                let common = Common {
                    format: Some(crate::job::Format::Text),
                    report: Some("report.html".into()),
                    ..common.clone()
                };
                let fitting = Fitting { common, ..fitting };
                let spec = rate::Rate {
                    domain: folder.clone(),
                    study: None,
                    limit: None,
                    fitting,
                    ..spec
                };
                forms.retain(|_| session.can_learn());
                forms.push((Form::Questionnaire, "Their next round as a questionnaire", "round"));
                files = Export::outcomes(spec.clone(), forms, move |_, env| {
                    spec.learn(session.clone(), shortlist.clone(), env)
                });
                files.push(Export::new("The ratings, as CSV", "ratings.csv", move || {
                    Ok(ratings_sheet(&for_sheet).csv()?)
                }));
            }
            (_, Some(consensus)) => {
                let agreed = move |_, _: &Env| {
                    Ok(Agreed { consensus: consensus.clone(), shortlist: shortlist.clone() })
                };
                files = Export::outcomes(Panel { study: folder.clone(), fitting }, forms, agreed);
            }
            _ => {}
        }
        let plan = Plan { domain: Some(folder), blank: true, common, ..Plan::default() };
        files.extend(Export::outcomes(
            plan.clone(),
            [
                (Form::Csv, "The plan to fill in", "plan"),
                (Form::Questionnaire, "The plan as a questionnaire", "questionnaire"),
            ],
            move |_, _| Ok(plan.planned(blank.clone())),
        ));
        files
    }

    /// The ways to take out the expert's knowledge base, or else the panel's.
    pub(super) fn taken_out(&self) -> Vec<Export> {
        let points = crate::job::points::Points::of("knowledge.json");
        match (self.desk.as_ref().filter(|_| self.view != RateView::Panel), self.panel.consensus())
        {
            (Some(desk), _) if desk.session().can_learn() => {
                let session = desk.session().clone();
                Export::of_model(points, move |_| Ok((*session.knowledge()?).clone().into()))
            }
            (None, Some(consensus)) => {
                let knowledge = consensus.valuation.knowledge.clone();
                Export::of_model(points, move |_| Ok((*knowledge).clone().into()))
            }
            _ => Vec::new(),
        }
    }

    /// Writes what the command line asked for, once.
    pub(super) fn deliver(&mut self) -> Result<()> {
        let spec = self.showing_spec().configured(&self.config);
        (self.spec.fitting.model, self.spec.fitting.common.report) = (None, None);
        let (job, listener) = (Job::from(spec.clone()), Listener::new(&|_| true));
        let Some((_, first)) = job.outputs().into_iter().next() else { return Ok(()) };
        let (unwritten, env) =
            (|| format!("{} is not written", first.display()), Env::new(&self.config, &listener));
        let desk = self.desk.as_ref().context("no expert was chosen").with_context(unwritten)?;
        let rated = spec.learn(desk.session().clone(), self.ranking.shortlist(), &env);
        job.save(&rated.with_context(unwritten)?, &env)
    }

    /// Frees the desk. The files that were asked for are of the first expert to have rated.
    pub(super) fn stand_up(&mut self) -> Result<()> {
        if self.desk.as_ref().is_some_and(|desk| desk.session().can_learn()) {
            self.deliver()?;
        }
        self.change_desk(None);
        Ok(())
    }
}
