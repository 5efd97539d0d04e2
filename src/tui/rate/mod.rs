//! The Rate bench: an expert rates cases, and their analyst sees what has been learned.
//!
//! An expert sits at the [`Desk`]. While nobody does, the [`Lobby`] asks who will, and the views of
//! results speak for the panel of all the study's experts.

mod actions;
mod card;
mod desk;
mod files;
mod lobby;
mod panel;
mod ranking;
mod results;
mod views;

use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::Result;
use ratatui::layout::Rect;

use self::desk::Desk;
pub use self::files::Deliveries;
use self::lobby::Lobby;
use self::panel::PanelView;
use self::ranking::RankView;
use self::results::Results;
use self::views::RateView;
use super::{Bench, Click, Context, Export, Field, Hint, Pane, Setting, Status, step_through};
use crate::Finding;
use crate::Method;
use crate::config::{Action, Config};
use crate::elicit::{Params, Session};
use crate::report::rate::{Shortlist, Valuation, words};
use crate::store::study::Study;

/// The tolerances and the numbers of repeats that the settings step through.
const TOLERANCES: [f64; 7] = [0.025, 0.05, 0.1, 0.15, 0.2, 0.3, 0.5];
const REPEATS: [usize; 6] = [0, 1, 2, 3, 5, 10];

pub struct Rate {
    study: Study,
    /// A session with no ratings, which holds the plan and the parameters.
    blank: Session,
    /// No case is asked of an expert who has so many ratings.
    limit: Option<usize>,
    deliveries: Deliveries,
    view: RateView,
    shows_analyst: bool,
    /// The row that is selected in the review.
    reviewed: usize,
    /// What was torn or set aside in the journal, until it has been shown.
    notices: Vec<Finding>,
    /// The domain that was last given to the editor, which may have faults to mend.
    drafted: Option<PathBuf>,
    lobby: Lobby,
    desk: Option<Desk>,
    results: Option<Results>,
    ranking: RankView,
    panel: PanelView,
}

/// The bench for a domain's file or a study's folder. Ratings go in `study`, if that is given.
pub fn from_path(path: &Path, study: Option<&Path>, config: &Config) -> Result<Rate> {
    let params = Params { method: Method::Default, seed: config.seed, protocol: config.rate };
    Ok(Rate::new(Study::open(path, study, &config.studies_folder())?, params, None))
}

impl Rate {
    pub fn new(study: Study, params: Params, shortlist: Option<Shortlist>) -> Self {
        Self {
            blank: Session::new(study.domain().clone(), "", params),
            study,
            limit: None,
            deliveries: Deliveries::default(),
            view: RateView::Rate,
            shows_analyst: false,
            reviewed: 0,
            notices: Vec::new(),
            drafted: None,
            lobby: Lobby::default(),
            desk: None,
            results: None,
            ranking: RankView::new(shortlist.map(Arc::new)),
            panel: PanelView::default(),
        }
    }

    /// Sets when the session ends, and what it then writes.
    pub fn ending(self, limit: Option<usize>, deliveries: Deliveries) -> Self {
        Self { limit, deliveries, ..self }
    }

    /// Opens on the panel.
    pub fn at_panel(self) -> Self {
        Self { view: RateView::Panel, ..self }
    }

    /// Locks an expert's journal, and goes on where they left off.
    pub fn seat(&mut self, expert: &str) -> Result<()> {
        let (journal, contents) = self.study.journal(expert)?;
        let session = self.blank.resume(&contents.expert, contents.record);
        self.change_desk(Some(Desk::new(session, journal, self.limit)));
        self.notices = contents.notices;
        Ok(())
    }

    /// Nothing that was learned of one expert stays in sight of the next.
    fn change_desk(&mut self, desk: Option<Desk>) {
        (self.desk, self.results, self.view, self.shows_analyst) =
            (desk, None, RateView::Rate, false);
        self.lobby = Lobby::default();
        self.ranking.forget();
    }

    fn set_params(&mut self, params: Params) {
        self.blank.set_params(params);
        self.desk.iter_mut().for_each(|desk| desk.set_params(params));
        self.panel = PanelView::default();
    }

    /// What the expert at the desk values, or else the panel.
    fn valuation(&self) -> Option<&Valuation> {
        match &self.desk {
            Some(desk) => desk.analysis().map(|analysis| &analysis.valuation),
            None => self.panel.consensus().map(|consensus| &consensus.valuation),
        }
    }

    fn state(&self) -> String {
        let Params { method, protocol, .. } = self.blank.params();
        let tolerance = words::given(protocol.tolerance * self.study.domain().scale().span());
        match method {
            Method::Default => "default method".into(),
            Method::Paper => format!("paper, within {tolerance}"),
        }
    }
}

impl Bench for Rate {
    fn status(&self, config: &Config) -> Status {
        let (title, views) = (self.study.domain().title(), self.views());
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
        self.lay_out(area, config)
    }

    fn keys(&self) -> Vec<Hint> {
        self.hints()
    }

    fn act(&mut self, action: Action, cx: &mut Context) -> Result<()> {
        self.perform(action, cx)
    }

    fn tick(&mut self, cx: &mut Context) -> Result<()> {
        if !self.notices.is_empty() {
            cx.choose(
                crate::tui::notice::paragraph(&std::mem::take(&mut self.notices)),
                vec!["Go on".into()],
                |_: &mut Self, _, _| Ok(()),
            );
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
        if let Some(bench) = self.embedded_mut() {
            return bench.click(click, cx);
        }
        let start = self.review_start();
        if let (0, Some(row), Some((selected, rows))) = (click.pane, click.row, self.list()) {
            *selected = (start + row).min(rows.saturating_sub(1));
        }
        Ok(())
    }

    fn settings(&self) -> Vec<Setting> {
        let Params { method, protocol, .. } = self.blank.params();
        let mut rows = vec![
            Setting::new(
                "method",
                method,
                "The default learns from every rating; the paper's, from the plan and the counter-examples.",
            ),
            Setting::new(
                "repeats",
                protocol.repeats,
                "Cases that are asked again, unannounced, to measure the expert's consistency.",
            ),
        ];
        let help = "A check that is off by more than this share of the scale is a counter-example.";
        rows.extend(
            (method == Method::Paper).then(|| Setting::new("tolerance", protocol.tolerance, help)),
        );
        rows
    }

    fn adjust(&mut self, name: &str, by: isize, _: &mut Context) -> Result<()> {
        let Params { mut method, seed, mut protocol } = self.blank.params();
        match name {
            "method" => method = method.other(),
            "repeats" => protocol.repeats = step_through(&REPEATS, protocol.repeats, by),
            _ => protocol.tolerance = step_through(&TOLERANCES, protocol.tolerance, by),
        }
        self.set_params(Params { method, seed, protocol });
        Ok(())
    }

    fn exports(&self) -> Vec<Export> {
        let embedded = self.embedded().map_or_else(Vec::new, |bench| bench.exports());
        embedded.into_iter().chain(self.files()).collect()
    }

    fn leave(&mut self) -> Result<()> {
        self.deliver()
    }
}
