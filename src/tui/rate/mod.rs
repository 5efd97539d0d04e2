//! The Rate bench: an expert rates cases, and their analyst sees what has been learned.
//!
//! An expert sits at the [`Desk`]. While nobody does, the [`Lobby`] asks who will, and the views of
//! results speak for the panel of all the study's experts.

mod actions;
mod card;
mod desk;
mod files;
mod form;
mod grid;
mod lobby;
mod panel;
mod ranking;
mod results;
mod setup;
mod views;

use anyhow::Result;
use ratatui::layout::Rect;

use self::desk::Desk;
use self::form::DomainForm;
use self::lobby::Lobby;
use self::panel::PanelView;
use self::ranking::RankView;
use self::results::Results;
use self::views::RateView;
use super::{Bench, Change, Click, Context, Export, Field, Hint, Pane, Status};
use crate::Finding;
use crate::Method;
use crate::config::{Action, Config};
use crate::elicit::{Params, Session};
use crate::job::panel::Panel;
use crate::job::rate::{self, Loaded};
use crate::job::{Env, Job};
use crate::report::rate::{Valuation, words};
use crate::store::study::Study;

pub struct Rate {
    /// Its files are written when the first expert leaves.
    spec: rate::Rate,
    /// The settings to write them under.
    config: Config,
    study: Study,
    /// A session with no ratings, which holds the plan and the params.
    blank: Session,
    view: RateView,
    shows_analyst: bool,
    /// The row that is selected in the review.
    reviewed: usize,
    /// What was torn or set aside in the journal, until it has been shown.
    notices: Vec<Finding>,
    /// The domain that was last given to the editor, which may have faults to mend.
    drafted: Option<std::path::PathBuf>,
    /// While it is open, it has the whole bench.
    form: Option<DomainForm>,
    lobby: Lobby,
    desk: Option<Desk>,
    results: Option<Results>,
    ranking: RankView,
    panel: PanelView,
}

impl Rate {
    pub fn new(spec: rate::Rate, env: &Env) -> Result<Self> {
        let Loaded { study, blank, shortlist } = spec.load(env)?;
        spec.import(&study, &blank, env)?;
        let mut bench = Self {
            spec: rate::Rate { import: None, expert: None, ..spec },
            config: env.config.clone(),
            study,
            blank,
            view: RateView::Rate,
            shows_analyst: false,
            reviewed: 0,
            notices: Vec::new(),
            drafted: None,
            form: None,
            lobby: Lobby::default(),
            desk: None,
            results: None,
            ranking: RankView::new(shortlist),
            panel: PanelView::default(),
        };
        spec.expert.map_or(Ok(()), |expert| bench.seat(&expert))?;
        Ok(bench)
    }

    /// Opens on the panel's ranking, if there are alternatives, or else on the panel.
    pub fn of_panel(Panel { study, fitting }: Panel, env: &Env) -> Result<Self> {
        let view = if fitting.rank.is_some() { RateView::Rank } else { RateView::Panel };
        let spec = rate::Rate { domain: study, fitting, ..Default::default() };
        Ok(Self { view, ..Self::new(spec, env)? })
    }

    /// Locks an expert's journal, and goes on where they left off.
    pub fn seat(&mut self, expert: &str) -> Result<()> {
        let (journal, contents) = self.study.journal(expert)?;
        let session = self.blank.resume(&contents.expert, contents.record);
        self.change_desk(Some(Desk::new(session, journal, self.spec.limit)));
        self.notices.extend(contents.notices);
        Ok(())
    }

    /// Nothing that was learned of one expert stays in sight of the next.
    fn change_desk(&mut self, desk: Option<Desk>) {
        (self.desk, self.results, self.view, self.shows_analyst) =
            (desk, None, RateView::Rate, false);
        self.lobby = Lobby::default();
        self.ranking.forget();
    }

    /// What the expert at the desk values, or else the panel.
    fn valuation(&self) -> Option<&Valuation> {
        match &self.desk {
            Some(desk) => desk.analysis().map(|analysis| &analysis.valuation),
            None => self.panel.consensus().map(|consensus| &consensus.valuation),
        }
    }

    fn is_experts_screen(&self) -> bool {
        self.desk.is_some() && self.view == RateView::Rate && !self.shows_analyst
    }

    fn state(&self) -> String {
        let Params { method, protocol, .. } = self.blank.params();
        let tolerance = words::given(protocol.tolerance * self.study.domain().scale().span());
        match method {
            // The expert has no use for it.
            _ if self.form.is_some() || self.is_experts_screen() => String::new(),
            Method::Default => "default method".into(),
            Method::Paper => format!("paper, within {tolerance}"),
        }
    }
}

impl Bench for Rate {
    fn status(&self, config: &Config) -> Status {
        let (title, views) = (self.study.domain().title(), self.views());
        if let Some(form) = &self.form {
            let (input, sentence) = (form.outline().title.clone(), form.sentence());
            return Status { input, purpose: "Say what is judged", sentence, ..Status::default() };
        }
        let (tone, sentence) = self.sentence(config);
        Status {
            input: match &self.desk {
                Some(desk) => format!("{title}: {}", desk.session().expert()),
                None => title.into(),
            },
            purpose: "Learn from an expert",
            state: self.state(),
            view: views.iter().position(|&view| view == self.view).unwrap_or_default(),
            views: views.iter().map(|view| view.name()).collect(),
            sentence,
            tone,
        }
    }

    fn panes(&self, area: Rect, config: &Config) -> Vec<(Rect, Pane<'_>)> {
        self.form
            .as_ref()
            .map_or_else(|| self.lay_out(area, config), |form| form.panes(area, config))
    }

    fn keys(&self) -> Vec<Hint> {
        self.form.as_ref().map_or_else(|| self.hints(), DomainForm::hints)
    }

    fn act(&mut self, action: Action, cx: &mut Context) -> Result<()> {
        if self.form.is_some() { self.fill_in(action, cx) } else { self.perform(action, cx) }
    }

    fn tick(&mut self, cx: &mut Context) -> Result<()> {
        if !self.notices.is_empty() {
            cx.choose(
                Vec::from_iter(self.notices.drain(..).map(|it| crate::tui::notice::worded(&it)))
                    .join("\n"),
                vec!["Go on".into()],
                |_: &mut Self, _, _| Ok(()),
            );
        }
        if let Some(form) = &mut self.form {
            return form.tick();
        }
        let wants_rival =
            self.view == RateView::Accuracy || self.view == RateView::Rate && self.shows_analyst;
        match &mut self.desk {
            Some(desk) => desk.tick(wants_rival, cx)?,
            None => self.lobby.tick(&self.study, cx)?,
        }
        if self.view == RateView::Panel || self.desk.is_none() && self.view != RateView::Rate {
            self.panel.tick(&self.study, self.blank.params(), cx)?;
        } else if self.desk.is_some() || self.panel.consensus().is_none() {
            // The ratings may change before it is next shown.
            self.panel = PanelView::default();
        }
        let Some(valuation) = self.valuation().filter(|_| self.view.is_result()).cloned() else {
            self.results.take_if(|_| self.view.is_result());
            return Ok(());
        };
        if self.view == RateView::Rank {
            self.ranking.tick(&valuation, cx)?;
        }
        self.results.get_or_insert_with(|| Results::new(valuation.clone())).renew(valuation);
        self.embedded_mut().map_or(Ok(()), |bench| bench.tick(cx))
    }

    fn show(&mut self, view: usize, _: &mut Context) -> Result<()> {
        self.view = self.views()[view];
        // The key that goes through the views must not end up in a name.
        self.lobby.has_left_field = true;
        self.reviewed =
            self.desk.as_ref().map_or(0, |it| it.session().ratings().len().saturating_sub(1));
        Ok(())
    }

    fn field(&self) -> Option<&Field> {
        match (&self.desk, self.view) {
            _ if self.form.is_some() => None,
            (Some(desk), RateView::Rate) => desk.field(),
            (None, RateView::Rate) => self.lobby.field(),
            _ => self.embedded()?.field(),
        }
    }

    fn typed(&mut self, field: Field, cx: &mut Context) -> Result<()> {
        match (&mut self.desk, self.view) {
            (Some(desk), RateView::Rate) => desk.typed(field),
            (None, RateView::Rate) => self.lobby.typed(field),
            _ => return self.embedded_mut().map_or(Ok(()), |bench| bench.typed(field, cx)),
        }
        Ok(())
    }

    fn click(&mut self, click: Click, cx: &mut Context) -> Result<()> {
        if let Some(form) = &mut self.form {
            form.selected = click.row.filter(|_| click.pane == 0).unwrap_or(form.selected);
            return Ok(());
        } else if let Some(bench) = self.embedded_mut() {
            return bench.click(click, cx);
        }
        let start = self.review_start();
        if let (0, Some(row), Some((selected, rows))) = (click.pane, click.row, self.list()) {
            *selected = (start + row).min(rows.saturating_sub(1));
        }
        Ok(())
    }

    fn told(&mut self, notices: Vec<Finding>) {
        // The Rank view has a pane for what was assumed of its alternatives.
        let shortlist = self.ranking.shortlist().filter(|_| self.view == RateView::Rank);
        let shown = shortlist.map(|it| it.notices()).unwrap_or_default();
        let is_new = |notice: &Finding| shown.iter().all(|it| it.message != notice.message);
        self.notices.splice(0..0, notices.into_iter().filter(is_new));
    }

    fn job(&self, _: &Config) -> Option<Job> {
        self.form.is_none().then(|| self.showing_spec().into())
    }

    fn set(&mut self, change: &Change, cx: &mut Context) -> Result<()> {
        self.revise(change.to(&self.showing_spec())?, cx)
    }

    fn exports(&self, config: &Config) -> Vec<Export> {
        let embedded = self.embedded().map_or_else(Vec::new, |bench| bench.exports(config));
        embedded.into_iter().chain(self.files()).chain(self.taken_out()).collect()
    }

    fn unsaved(&self) -> Option<&'static str> {
        self.form.as_ref().filter(|form| form.is_changed()).map(|_| "The domain")
    }

    fn how_to_save(&self, _: &Config) -> String {
        "choose Save, the form's last row".into()
    }

    fn leave(&mut self) -> Result<()> {
        self.deliver()
    }
}
