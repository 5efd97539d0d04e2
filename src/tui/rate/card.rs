//! What the expert sees: the case, the question and the progress.

use ratatui::layout::{Constraint, Layout, Rect};
use ratatui::style::Stylize;
use ratatui::text::{Line, Span};

use super::desk::{Card, Desk};
use super::grid::{self, Room};
use crate::config::{Action, Config, Theme};
use crate::report::rate::{review_sheet, words};
use crate::report::{Ink, text};
use crate::tui::Pane;
use crate::tui::pane::wrapped_height;

/// A pane's borders, and its margins too.
const BORDERS: u16 = 2;
const MARGINS: u16 = 4;
/// The height of the pane that the rating is typed in.
const ENTRY: u16 = 3;
/// From this width on, a dispute shows two other cases, and the anchors stay in sight of the card.
const WIDE: u16 = 120;
/// The cells that a rating is typed in, and the most that the progress bar takes.
const FIELD: usize = 10;
const BAR: usize = 40;
/// The conflicting cases that are spelled out.
pub const WITNESSES: usize = 2;

impl Desk {
    pub fn panes(&self, area: Rect, config: &Config) -> Vec<(Rect, Pane<'_>)> {
        let (session, theme) = (self.session(), &config.theme);
        let domain = session.domain();
        let case_pane = |number: usize, case: &[usize], area| {
            let lines = grid::card(domain, case, room(area), theme);
            Pane::text(format!("Case {number}"), lines)
        };
        if let Card::Anchors = self.card() {
            return vec![(area, self.instructions(area, theme))];
        }
        // The anchors and the latest ratings take what the card can spare, if that is enough for them.
        let (count, question) = (domain.criteria().len() as u16, [Line::from(self.question())]);
        let is_long = question[0].width() + 2 > room(area).0;
        let entry = ENTRY + if is_long { height(&question, room(area).0) - BORDERS } else { 0 };
        let needs = |rows_each: u16| rows_each * count + 1 + BORDERS;
        let spare = |rows_each| {
            area.height.checked_sub(needs(rows_each) + entry).filter(|&it| it >= needs(1))
        };
        let spare = spare(4).or(spare(3)).or(spare(2)).filter(|_| area.width >= WIDE).unwrap_or(0);
        let [card, entry, foot] =
            Layout::vertical([Constraint::Fill(1), entry.into(), spare.into()]).areas(area);

        let pane = match self.card() {
            Card::New(question) if self.remaining() == 0 => Pane::text(
                format!("You are done. Case {} is optional", session.number(question)),
                grid::card(domain, &question.case, room(card), theme),
            ),
            Card::New(question) => case_pane(session.number(question), &question.case, card),
            Card::Earlier(_, rating) => case_pane(rating.number, &rating.case, card)
                .note(format!("rated before, as {}", words::given(rating.value))),
            Card::Disputed(place, _) => self.dispute(place, card, theme),
            Card::Waiting | Card::Anchors => Pane::text("", ["Choosing the next case…"]),
            Card::Done => Pane::text("Done", ["That was the last case. Thank you."]),
        };
        let lines =
            question.into_iter().filter(|_| is_long).chain([self.entry_line(room(entry).0, theme)]);
        let title = if is_long || self.field().is_none() { String::new() } else { self.question() };
        let mut panes = vec![(card, pane), (entry, Pane::text(title, lines))];
        if spare > 0 {
            let [left, right] =
                Layout::horizontal([Constraint::Fill(3), Constraint::Fill(2)]).areas(foot);
            let latest = (0..session.ratings().len()).rev().take(room(right).1.saturating_sub(1));
            panes.push((
                left,
                Pane::text(
                    "The two ends of the scale",
                    grid::anchors(domain, self.anchors(), room(left), theme),
                ),
            ));
            panes.push((
                right,
                Pane::sheet("Your latest ratings", review_sheet(session, latest, None)),
            ));
        }
        panes
    }

    pub fn sentence(&self, config: &Config) -> (Ink, String) {
        let (key, session) = (|action| config.keys.label(action), self.session());
        let (accept, back) = (key(Action::Accept), key(Action::Back));
        let saved = session
            .ratings()
            .last()
            .map(|it| format!("Case {} is saved, as {}. ", it.number, words::given(it.value)));
        let saved = saved.unwrap_or_default();
        match self.card() {
            Card::Anchors => (
                Ink::Plain,
                format!(
                    "Keep these two in mind as you rate. Press {accept} to go on; {} brings them back.",
                    key(Action::Best)
                ),
            ),
            Card::Earlier(_, rating) => (
                Ink::Plain,
                format!(
                    "You gave case {} a rating of {}. Type another and press {accept} to correct it, or {back} to go back.",
                    rating.number,
                    words::given(rating.value),
                ),
            ),
            Card::Disputed(_, rating) => (
                Ink::Bad,
                format!(
                    "Press {accept} to keep {}, or type another rating for case {}. If it is another case that is wrong, press {}.",
                    words::given(rating.value),
                    rating.number,
                    key(Action::Change),
                ),
            ),
            Card::Done => (
                Ink::Plain,
                format!(
                    "All {} are saved. Press {} to see what was learned, or {} to leave.",
                    text::count(session.ratings().len(), "rating"),
                    key(Action::NextView),
                    key(Action::Quit)
                ),
            ),
            _ if session.is_exhausted() => (
                Ink::Good,
                format!(
                    "{saved}Every case has been asked, so from here on they come again. You can stop."
                ),
            ),
            _ if self.remaining() == 0 => (
                Ink::Good,
                format!(
                    "{saved}More ratings would add little, so you can stop. Press {} to leave.",
                    key(Action::Quit)
                ),
            ),
            _ => (
                Ink::Plain,
                format!("{saved}Type a number and press {accept}. You can stop at any time."),
            ),
        }
    }

    fn question(&self) -> String {
        text::printable(self.session().domain().question()).into_owned()
    }

    fn instructions(&self, area: Rect, theme: &Theme) -> Pane<'_> {
        let (domain, (width, rows)) = (self.session().domain(), room(area));
        let advice = format!(
            "You will see about {} made-up cases. Rate each as a whole, from {}; there are no right answers. {}",
            self.remaining(),
            domain.scale(),
            text::printable(&words::vetoes(domain)),
        );
        let mut lines = vec![self.question().bold().into(), advice.into()];
        let rest = rows.saturating_sub((height(&lines, width) - BORDERS).into());
        lines.extend(grid::anchors(domain, self.anchors(), (width, rest), theme));
        Pane::text("The worst case and the best", lines)
    }

    /// A questioned rating, beside the ratings that speak against it.
    fn dispute(&self, place: usize, area: Rect, theme: &Theme) -> Pane<'_> {
        let (session, (width, rows)) = (self.session(), room(area));
        let (rating, scale) = (&session.ratings()[place], session.domain().scale());
        let mut conflicts = session.conflicts(place);
        conflicts.truncate(if area.width >= WIDE { WITNESSES } else { 1 });
        let expected = rating
            .expected
            .map(|it| it.estimate.rating)
            .or_else(|| session.latest()?.held_out(place));
        // From a few ratings, a suggestion would only sway the expert.
        let expected = expected.filter(|_| session.is_predicting());
        let hint =
            expected.map(|it| format!(", but your other ratings suggest about {}", scale.show(it)));
        let said =
            format!("You gave it {}{}.", words::given(rating.value), hint.unwrap_or_default());
        let mut lines = vec![Line::styled(said, theme.ink(Ink::Bad))];
        lines.extend(conflicts.iter().map(|&it| words::conflict(session, it).into()));
        let shown = [place]
            .into_iter()
            .chain(conflicts.iter().map(|it| it.place))
            .map(|at| &session.ratings()[at]);
        let cases =
            Vec::from_iter(shown.map(|it| {
                (format!("Case {}: rated {}", it.number, words::given(it.value)), &it.case)
            }));
        let rest = rows.saturating_sub((height(&lines, width) - BORDERS).into());
        lines.extend(grid::comparison(session.domain(), &cases, (width, rest), theme));
        let note = if conflicts.is_empty() { "" } else { "* marks what differs" };
        Pane::text(format!("Look again at case {}", rating.number), lines).note(note)
    }

    /// The rating being typed, and how far the expert has come.
    fn entry_line(&self, width: usize, theme: &Theme) -> Line<'static> {
        let mut line = Line::default();
        if let Some(field) = self.field() {
            let what = if matches!(self.card(), Card::Earlier(..) | Card::Disputed(..)) {
                "New rating"
            } else {
                "Rating"
            };
            line.push_span(format!("{what}, {}: ", self.session().domain().scale()).bold());
            line.extend(field.spans(FIELD));
        }
        let (done, left) = (self.session().ratings().len(), self.remaining());
        let count = if left > 0 {
            format!(" {done} rated, about {left} left")
        } else {
            format!(" {done} rated")
        };
        let Some(spare) = width.checked_sub(line.width() + text::width(&count)) else {
            return line;
        };
        let bar = Some((width / 4).min(BAR)).filter(|&bar| bar < spare).unwrap_or(0);
        let filled = bar * done / (done + left).max(1);
        line.push_span(" ".repeat(spare - bar));
        line.push_span(Span::styled("█".repeat(filled), theme.ink(Ink::Accent)));
        line.push_span(Span::styled("░".repeat(bar - filled), theme.ink(Ink::Faint)));
        line.push_span(count);
        line
    }
}

/// The room for words inside a pane that is placed in `area`.
pub fn room(area: Rect) -> Room {
    (area.width.saturating_sub(MARGINS).into(), area.height.saturating_sub(BORDERS).into())
}

/// The height of a pane that shows all of these lines.
fn height(lines: &[Line], width: usize) -> u16 {
    let rows: usize = lines.iter().map(|line| wrapped_height(line, width)).sum();
    rows.min(usize::from(u8::MAX)) as u16 + BORDERS
}
