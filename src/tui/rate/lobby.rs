//! The first screen: what is judged, and who will rate.

use anyhow::Result;
use ratatui::layout::{Constraint, Layout, Rect};

use crate::elicit::Session;
use crate::report::rate::words;
use crate::report::{Cell, Sheet, text};
use crate::store::study::Study;
use crate::tui::{Context, Job, Pane};

/// A sheet's header and borders.
const FRAME: u16 = 3;
/// The height of the pane about the plan and the study.
const ABOUT: u16 = 6;

#[derive(Default)]
pub struct Lobby {
    /// Each expert so far, with their number of ratings.
    experts: Vec<(String, usize)>,
    reading: Job<Vec<(String, usize)>>,
    has_begun: bool,
    /// The first row is for a new expert.
    pub selected: usize,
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

    pub fn rows(&self) -> usize {
        1 + self.experts.len()
    }

    /// The expert who is selected, unless that is a new one.
    pub fn expert(&self) -> Option<&str> {
        Some(&self.experts[self.selected.checked_sub(1)?].0)
    }

    pub fn panes(&self, study: &Study, blank: &Session, area: Rect) -> Vec<(Rect, Pane<'_>)> {
        let domain = study.domain();
        let mut experts = Sheet::new(["expert", "ratings"]);
        experts.push(["A new expert…".into()]);
        self.experts
            .iter()
            .for_each(|(name, count)| experts.push([name.as_str().into(), Cell::from(*count)]));
        let mut criteria = Sheet::new(["criterion", "levels"]);
        for criterion in domain.criteria() {
            let levels = criterion.levels.join(if criterion.ordered { " < " } else { ", " });
            criteria.push([criterion.name.as_str().into(), levels.into()]);
        }
        let about = [
            words::plan(domain, blank.plan()),
            format!("Ratings are kept in {}", text::printable(&study.folder().to_string_lossy())),
        ];

        let listed = (domain.criteria().len() as u16 + FRAME).min(area.height / 2);
        let heights = [Constraint::Length(listed), Constraint::Length(ABOUT), Constraint::Fill(1)];
        let [top, middle, bottom] = Layout::vertical(heights).areas(area);
        vec![
            (bottom, Pane::list("Who is rating?", experts, self.selected)),
            (
                top,
                Pane::sheet("What is judged", criteria)
                    .note(format!("rated from {}", domain.scale())),
            ),
            (middle, Pane::text("The study", about)),
        ]
    }
}
