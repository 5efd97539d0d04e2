//! The form that builds or edits a domain: its rows, and how it looks.

use std::path::PathBuf;

use anyhow::Result;
use ratatui::layout::{Constraint, Layout, Rect};
use ratatui::text::Line;

use super::card::room;
use super::grid;
use crate::config::{Action, Config};
use crate::data::Example;
use crate::elicit::{Case, Domain, Outline, Plan};
use crate::report::rate::words;
use crate::report::{Cell, Ink, Sheet, text};
use crate::tui::{Context, Hint, JobSlot, Pane};

/// From this width on, the expert's card stands beside the form.
const WIDE: u16 = 120;
/// It stands under a short form instead, if that leaves it so many rows.
const CARD_HEIGHT: u16 = 22;

pub struct DomainForm {
    outline: Outline,
    /// The outline as it was opened.
    original: Outline,
    /// The file of the domain that it edits, whose study it then stays with.
    pub source: Option<PathBuf>,
    /// The domain, or what is wrong with it.
    checked: Result<Domain, String>,
    plan: Option<Plan>,
    planning: JobSlot<Plan>,
    /// A case of the bundled domain, which shows what a card is until this domain has one.
    example: Option<(Domain, Case)>,
    pub selected: usize,
}

/// One line of the form.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Row {
    Title,
    Question,
    Scale,
    Criterion(usize),
    Level(usize, usize),
    AddCriterion,
    Forbidden(usize),
    AddForbidden,
    Save,
}

impl DomainForm {
    pub fn new(outline: Outline, source: Option<PathBuf>, cx: &Context) -> Self {
        let (original, checked) = (outline.clone(), Err(String::new()));
        let example = Domain::read(&Example::Proposals.source()).ok().map(|domain| {
            let middling = domain.level_counts().iter().map(|count| count / 2).collect();
            (domain, middling)
        });
        let mut form = Self {
            outline,
            original,
            source,
            checked,
            plan: None,
            planning: JobSlot::default(),
            example,
            selected: 0,
        };
        form.edit(cx, |_| {});
        form
    }

    pub fn outline(&self) -> &Outline {
        &self.outline
    }

    /// Whether closing it would lose anything.
    pub fn is_changed(&self) -> bool {
        self.outline != self.original
    }

    /// Changes the outline, and checks it again.
    pub fn edit(&mut self, cx: &Context, change: impl FnOnce(&mut Outline)) {
        change(&mut self.outline);
        self.selected = self.selected.min(self.rows().len() - 1);
        (self.checked, self.plan) = (self.outline.check().map_err(|fault| fault.to_string()), None);
        match self.checked.clone() {
            Ok(domain) => self.planning.start(cx, move |_| Ok(Plan::new(&domain, 1))),
            Err(_) => self.planning.cancel(),
        }
    }

    pub fn tick(&mut self) -> Result<()> {
        self.plan = self.planning.take()?.or(self.plan.take());
        Ok(())
    }

    pub fn rows(&self) -> Vec<Row> {
        let mut rows = vec![Row::Title, Row::Question, Row::Scale];
        for (at, criterion) in self.outline.criteria.iter().enumerate() {
            rows.push(Row::Criterion(at));
            rows.extend((0..criterion.levels.len()).map(|level| Row::Level(at, level)));
        }
        rows.push(Row::AddCriterion);
        rows.extend((0..self.outline.forbidden.len()).map(Row::Forbidden));
        rows.extend((self.outline.criteria.len() > 1).then_some(Row::AddForbidden));
        rows.push(Row::Save);
        rows
    }

    pub fn row(&self) -> Row {
        self.rows()[self.selected]
    }

    pub fn select(&mut self, row: Row) {
        self.selected = self.rows().iter().position(|it| *it == row).unwrap_or(self.selected);
    }

    pub fn hints(&self) -> Vec<Hint> {
        use Action::*;
        let (row, accept) = (self.row(), |label| Hint::new(&[Accept], label));
        let mut keys = vec![match row {
            Row::AddCriterion | Row::AddForbidden => accept("add"),
            Row::Forbidden(_) => accept("remove"),
            Row::Save => accept("save"),
            _ => accept("change"),
        }];
        keys.push(Hint::new(&[Up, Down], "row"));
        if matches!(row, Row::Criterion(_) | Row::Level(..)) {
            keys.extend([Hint::new(&[Smaller, Larger], "move"), Hint::new(&[Remove], "remove")]);
        }
        keys.extend([Hint::new(&[Last], "to Save"), Hint::new(&[Back], "cancel"), Hint::PAGE_KEYS]);
        keys.push(Hint::quiet(&[First], "to the title"));
        keys
    }

    pub fn sentence(&self) -> String {
        match self.row() {
            Row::Title => "The title says what is judged, such as \"Grant applications\".",
            Row::Question => "The question is put to the expert with each case, such as \"How urgent is this patient?\"",
            Row::Scale => "The scale runs from the worst rating to the best.",
            Row::Criterion(_) => "If its levels run from worst to best, say so: a better level then never lowers a rating.",
            Row::Level(..) => "Keep a level short, and give it a description. A veto gives any case the worst rating, and is never asked.",
            Row::AddCriterion => "A criterion is one thing that the expert weighs. Two to five levels are usually enough.",
            Row::Forbidden(_) | Row::AddForbidden => "Two levels that cannot occur together are never shown in one case.",
            Row::Save => "Saving opens the domain for its experts. What was only renamed keeps its ratings.",
        }
        .into()
    }

    pub fn panes(&self, area: Rect, config: &Config) -> Vec<(Rect, Pane<'_>)> {
        let mut sheet = Sheet::new(["", "", ""]);
        self.rows().into_iter().for_each(|row| sheet.push(self.cells(row).map(Cell::from)));
        let standing = [match (&self.checked, &self.plan) {
            (Err(fault), _) => Line::styled(
                format!("Not ready: {}.", text::printable(fault)),
                config.theme.ink(Ink::Bad),
            ),
            (Ok(domain), Some(plan)) => words::plan(domain, plan).into(),
            (Ok(_), None) => "Making the plan…".into(),
        }];
        let standing = Pane::text("What each expert is asked first", standing);
        let foot = standing.height(area).max(4);
        let [top, foot] = Layout::vertical([Constraint::Fill(1), foot.into()]).areas(area);
        let form = Pane::list("What is judged", sheet, self.selected);
        let spare = top.height.saturating_sub(form.height(top));
        let [list, card] = match area.width {
            ..WIDE => [top, Rect::ZERO],
            _ if spare >= CARD_HEIGHT => {
                Layout::vertical([Constraint::Fill(1), spare.into()]).areas(top)
            }
            _ => Layout::horizontal([Constraint::Fill(1); 2]).areas(top),
        };
        let mut panes = vec![(list, form), (foot, standing)];
        if !card.is_empty() {
            let (title, case) = match &self.checked {
                Ok(domain) => (
                    "A case, as the expert will see it",
                    self.plan.as_ref().map(|plan| (domain, &plan.cases()[0])),
                ),
                Err(_) => (
                    "An example from another problem: a row for each criterion, with its levels",
                    self.example.as_ref().map(|(domain, case)| (domain, case)),
                ),
            };
            let lines =
                case.map(|(domain, case)| grid::card(domain, case, room(card), &config.theme));
            panes.push((card, Pane::text(title, lines.unwrap_or_default())));
        }
        panes
    }

    fn cells(&self, row: Row) -> [String; 3] {
        let Outline { title, question, scale, criteria, forbidden, .. } = &self.outline;
        let or = |words: &str, otherwise: &str| {
            if words.is_empty() { otherwise.to_owned() } else { words.to_owned() }
        };
        let plain = |label: &str, value: String| [label.to_owned(), String::new(), value];
        match row {
            Row::Title => plain("Title", or(title, "(none yet)")),
            Row::Question => plain("Question", or(question, Domain::USUAL_QUESTION)),
            Row::Scale => plain("Scale", scale.to_string()),
            Row::Criterion(at) => plain(
                &criteria[at].name,
                if criteria[at].ordered { "from worst to best:" } else { "in no order:" }.into(),
            ),
            Row::Level(at, level) => {
                let level = &criteria[at].levels[level];
                [
                    format!("  - {}", level.name),
                    if level.is_veto { "veto" } else { "" }.into(),
                    level.description.clone(),
                ]
            }
            Row::AddCriterion => plain("+ Add a criterion", String::new()),
            Row::Forbidden(at) => {
                let terms = self.outline.terms(&forbidden[at]).into_iter();
                plain(
                    "Cannot occur",
                    Vec::from_iter(
                        terms.map(|(name, levels)| format!("{name} = {}", levels.join(" or "))),
                    )
                    .join(", with "),
                )
            }
            Row::AddForbidden => plain("+ Forbid a pair", String::new()),
            Row::Save => plain("Save", String::new()),
        }
    }
}
