//! The first screen: what is judged, and who will rate.

use anyhow::Result;
use ratatui::layout::{Constraint, Layout, Rect};

use super::card::room;
use super::grid;
use crate::config::{Action, Config};
use crate::elicit::Session;
use crate::report::rate::words;
use crate::report::{Cell, Ink, Sheet, text};
use crate::store::study::Study;
use crate::tui::pane::SHEET_FRAME;
use crate::tui::{Context, Field, Hint, JobSlot, Pane};

/// The least height of the panes under the criteria.
const LOWER: u16 = 8;

#[derive(Default)]
pub struct Lobby {
    /// Each expert so far, with their number of ratings.
    experts: Vec<(String, usize)>,
    reading: JobSlot<Vec<(String, usize)>>,
    has_begun: bool,
    /// The first row is for a new expert.
    pub selected: usize,
    name: Field,
    /// Whether letters are shortcuts, though a name could be typed.
    pub has_left_field: bool,
}

impl Lobby {
    pub fn tick(&mut self, study: &Study, cx: &Context) -> Result<()> {
        if !std::mem::replace(&mut self.has_begun, true) {
            let study = study.clone();
            self.reading.start(cx, move |_| {
                let journals = study.read()?.into_iter();
                Ok(journals.map(|it| (it.expert, it.record.ratings().len())).collect())
            });
        }
        self.experts.extend(self.reading.take()?.into_iter().flatten());
        Ok(())
    }

    pub fn hints(&self) -> Vec<Hint> {
        use Action::*;
        let mut keys = match (self.field(), self.selected) {
            (Some(_), _) => vec![Hint::new(&[Accept], "begin"), Hint::new(&[Back], "other keys")],
            (None, 0) => vec![Hint::new(&[Accept], "type a name")],
            (None, _) => vec![Hint::new(&[Accept], "go on")],
        };
        keys.extend([Hint::new(&[Domain], "domain"), Hint::new(&[Import], "import")]);
        if self.rows() > 1 {
            keys.extend([Hint::new(&[Up, Down], "expert"), Hint::PAGE_KEYS]);
        }
        keys
    }

    pub fn sentence(&self, config: &Config) -> String {
        let [accept, back, domain] =
            [Action::Accept, Action::Back, Action::Domain].map(|it| config.keys.label(it));
        let steps = match self.field() {
            Some(_) => format!(
                "Type a name and press {accept}. For your own problem, press {back}, then {domain}."
            ),
            None => format!("Press {accept} to begin, or {domain} to describe your own problem."),
        };
        format!(
            "An expert rates a few cases, and Tacit learns to rate any case as they would. {steps}"
        )
    }

    pub fn rows(&self) -> usize {
        1 + self.experts.len()
    }

    /// The new expert's name, while it is being typed.
    pub fn field(&self) -> Option<&Field> {
        (self.selected == 0 && !self.has_left_field).then_some(&self.name)
    }

    pub fn typed(&mut self, name: Field) {
        self.name = name;
    }

    /// The name that is selected or being typed.
    pub fn expert(&self) -> Option<&str> {
        match self.selected.checked_sub(1) {
            Some(expert) => Some(&self.experts[expert].0),
            None => self.field().map(Field::value),
        }
    }

    pub fn panes(
        &self,
        study: &Study,
        blank: &Session,
        area: Rect,
        config: &Config,
    ) -> Vec<(Rect, Pane<'_>)> {
        let domain = study.domain();
        let mut experts = Sheet::new(["expert", "ratings"]);
        let typed = self.field().map(|name| format!("Name: {}_", name.value()));
        experts.push([typed.unwrap_or("A new expert…".into()).into()]);
        self.experts
            .iter()
            .for_each(|(name, count)| experts.push([name.as_str().into(), Cell::from(*count)]));
        let mut criteria = Sheet::new(["criterion", "levels"]);
        for criterion in domain.criteria() {
            let veto = |at| if criterion.veto.contains(&at) { " (veto)" } else { "" };
            let levels =
                criterion.levels.iter().enumerate().map(|(at, level)| level.clone() + veto(at));
            let levels = Vec::from_iter(levels).join(if criterion.ordered { " < " } else { ", " });
            criteria.push([criterion.name.as_str().into(), levels.into()]);
        }
        let [export, import] = [Action::Export, Action::Import].map(|it| config.keys.label(it));
        let about = [
            words::plan(domain, blank.plan()),
            format!(
                "For remote experts, {export} saves a questionnaire, and {import} imports their answers."
            ),
            format!("Ratings are kept in {}", text::printable(&study.folder().to_string_lossy())),
        ];

        // A large screen shows the levels as the card will, from the worst to the best.
        let above = Rect { height: area.height - area.height / 4, ..area };
        let veto = |at: usize, level| {
            let is_veto = domain.criteria()[at].veto.contains(&level);
            Some(config.theme.ink(if is_veto { Ink::Bad } else { Ink::Accent }).reversed())
        };
        let (listed, judged) = match grid::tiles(domain, veto, room(above), &config.theme) {
            Some(tiles) => (tiles.len() as u16 + 2, Pane::text("What is judged", tiles)),
            None => (
                domain.criteria().len() as u16 + SHEET_FRAME,
                Pane::sheet("What is judged", criteria),
            ),
        };
        let listed = listed.min(area.height.saturating_sub(LOWER));
        let [top, bottom] =
            Layout::vertical([Constraint::Length(listed), Constraint::Fill(1)]).areas(area);
        let [left, right] = Layout::horizontal([Constraint::Fill(1); 2]).areas(bottom);
        vec![
            (left, Pane::list("Who is rating?", experts, self.selected)),
            (top, judged.note(format!("rated from {}", domain.scale()))),
            (right, Pane::text("The study", about)),
        ]
    }
}
