//! What the expert sees: the case, the place for its rating, and the verdict on the last one.

use ratatui::layout::{Constraint, Layout, Rect};
use ratatui::style::Stylize;
use ratatui::text::{Line, Span};

use super::desk::{Card, Desk};
use crate::config::{Action, Config, Theme};
use crate::elicit::{Criterion, Domain, Origin, Rating};
use crate::report::rate::{comparison_sheet, review_sheet, words};
use crate::report::{Ink, text};
use crate::tui::Pane;
use crate::tui::pane::wrapped_height;

/// A pane's borders, and its margins too.
const BORDERS: u16 = 2;
pub const MARGINS: u16 = 4;
/// The height of the pane that the rating is typed in.
const ENTRY: u16 = 3;
/// The rows of a verdict besides its criteria: three sentences, a gap and a header.
const VERDICT: u16 = 5;
/// The latest ratings are listed if so many rows are left.
const LIST: u16 = 5;
/// From this height on, the card is spaced out.
const TALL: u16 = 32;
/// The cells that a rating is typed in, and the most that the progress bar takes.
const FIELD: usize = 10;
const BAR: usize = 30;
/// The conflicting cases that are spelled out.
pub const WITNESSES: usize = 2;

impl Desk {
    pub fn panes(&self, area: Rect, config: &Config) -> Vec<(Rect, Pane<'_>)> {
        let (domain, theme) = (self.session().domain(), &config.theme);
        let count = domain.criteria().len() as u16;
        let width = usize::from(area.width.saturating_sub(MARGINS));
        let room = usize::from(area.height.saturating_sub(ENTRY + BORDERS));
        let is_roomy = area.height >= TALL.max(3 * count + ENTRY + VERDICT + 2 * BORDERS + 1);
        let mut lines = match self.card() {
            Card::New(question) => case_lines(domain, &question.case, (width, room), theme),
            Card::Earlier(_, rating) => case_lines(domain, &rating.case, (width, room), theme),
            Card::Waiting => padded("Choosing the next case…", usize::from(count).min(room)),
            Card::Done => {
                padded("That was the last case. Thank you.", usize::from(count).min(room))
            }
        };
        if is_roomy {
            lines = lines.into_iter().flat_map(|line| [Line::default(), line]).collect();
            lines.push(Line::default());
        }
        let card = height(&lines, width).min(area.height.saturating_sub(ENTRY));
        let rest = area.height.saturating_sub(card + ENTRY);
        let (heading, remarks) = self.verdict(width, theme);
        let verdict = height(&remarks, width);
        let has_list = self.subject().is_some() && rest >= verdict + LIST;
        let verdict = if has_list { verdict } else { rest };
        let heights = [card, ENTRY, verdict, rest - verdict].map(Constraint::Length);
        let [card, entry, verdict, latest] = Layout::vertical(heights).areas(area);

        let mut panes = vec![
            (card, self.card_pane(lines)),
            (entry, Pane::text("", [self.entry_line(width, theme)])),
        ];
        panes.extend((verdict.height > BORDERS).then(|| (verdict, Pane::text(heading, remarks))));
        if has_list {
            let places = (0..self.session().ratings().len())
                .rev()
                .take(latest.height.saturating_sub(3).into());
            panes.push((
                latest,
                Pane::sheet("Your latest ratings", review_sheet(self.session(), places)),
            ));
        }
        panes
    }

    pub fn sentence(&self, config: &Config) -> (Ink, String) {
        let (key, scale) = (|action| config.keys.label(action), self.session().domain().scale());
        let (accept, count) = (key(Action::Accept), self.session().ratings().len());
        let accuracy = self.analysis().map(|analysis| &analysis.accuracy);
        let sentence = match (self.card(), self.subject()) {
            (Card::Earlier(place, rating), _) => format!(
                "You gave case {} a rating of {}. Type another and press {accept} to correct it, or {} to go back.",
                place + 1,
                words::given(rating.value),
                key(Action::Back),
            ),
            (_, Some((place, rating))) if rating.is_in_doubt() => {
                let (heading, answer) = (heading(place, rating), words::answer(scale, rating));
                let change = key(Action::Change);
                return (
                    Ink::Bad,
                    format!(
                        "{heading}. {answer} Press {accept} to keep it or {change} to change it, or rate the next case."
                    ),
                );
            }
            (Card::Done, _) => format!(
                "All {} are saved. Press {} to see what was learned, or {} to leave.",
                text::count(count, "rating"),
                key(Action::NextView),
                key(Action::Quit)
            ),
            _ if self.session().is_exhausted() => {
                return (
                    Ink::Good,
                    "Every case has been asked, so from here on they come again. You can stop."
                        .into(),
                );
            }
            _ => match accuracy.filter(|_| self.session().is_predicting()) {
                Some(accuracy) if accuracy.is_settled => {
                    return (Ink::Good, words::accuracy(scale, accuracy));
                }
                Some(accuracy) => {
                    format!("{} Each new rating tests it.", words::accuracy(scale, accuracy))
                }
                None => format!(
                    "How good is this case, from {} (worst) to {} (best)? Type a number and press {accept}. Each rating is saved at once.",
                    scale.low, scale.high
                ),
            },
        };
        (Ink::Plain, sentence)
    }

    fn card_pane<'a>(&self, lines: Vec<Line<'a>>) -> Pane<'a> {
        let next = self.session().ratings().len() + 1;
        let (title, note) = match self.card() {
            Card::Earlier(place, _) => (format!("Case {}", place + 1), "rated before"),
            Card::Done => ("Done".into(), ""),
            Card::New(question) if question.origin == Origin::Plan => {
                (format!("Case {next}"), "from the plan")
            }
            Card::New(_) | Card::Waiting => (format!("Case {next}"), "the plan is done; checking"),
        };
        Pane::text(title, lines).note(note)
    }

    /// The rating being typed, and how far the expert has come.
    fn entry_line(&self, width: usize, theme: &Theme) -> Line<'static> {
        let mut line = Line::default();
        if let Some(field) = self.field() {
            let what =
                if matches!(self.card(), Card::Earlier(..)) { "New rating" } else { "Rating" };
            line.push_span(format!("{what}, {}: ", self.session().domain().scale()).bold());
            line.extend(field.spans(FIELD));
        }
        let done = self.session().ratings().len();
        let count =
            self.goal().map_or(format!(" {done} rated"), |goal| format!(" {done} of {goal}"));
        let Some(spare) = width.checked_sub(line.width() + text::width(&count)) else {
            return line;
        };
        let (bar, goal) =
            (self.goal().map_or(0, |_| (width / 3).min(BAR)), self.goal().unwrap_or(1));
        let bar = if bar < spare { bar } else { 0 };
        let filled = (bar * done / goal.max(1)).min(bar);
        line.push_span(" ".repeat(spare - bar));
        line.push_span(Span::styled("█".repeat(filled), theme.ink(Ink::Accent)));
        line.push_span(Span::styled("░".repeat(bar - filled), theme.ink(Ink::Faint)));
        line.push_span(count);
        line
    }

    fn verdict(&self, width: usize, theme: &Theme) -> (String, Vec<Line<'static>>) {
        let session = self.session();
        let Some((place, rating)) = self.subject() else {
            let advice = [
                "Judge each case as a whole; there are no right answers.",
                "The marked level on each line is the one that this case has.",
                "After the plan, Tacit checks what it has learned on new cases. It shows its prediction only once you have answered.",
            ];
            return ("How it works".into(), advice.map(Line::from).into());
        };
        let ink = if rating.is_in_doubt() { Ink::Bad } else { Ink::Plain };
        let mut lines =
            vec![Line::styled(words::answer(session.domain().scale(), rating), theme.ink(ink))];
        let mut places = vec![place];
        if rating.is_flagged {
            for conflict in session.conflicts(place).into_iter().take(WITNESSES) {
                lines.push(words::conflict(session, conflict).into());
                places.push(conflict.place);
            }
        }
        lines.extend(
            (!rating.remark.is_empty())
                .then(|| format!("Remark: {}", text::printable(&rating.remark)).into()),
        );
        if places.len() > 1 || rating.is_in_doubt() {
            let sheet = comparison_sheet(session, &places);
            let mut rows = sheet.lines(0..sheet.rows().len(), width).into_iter();
            lines.extend(rows.next().map(|header| Line::styled(header, theme.ink(Ink::Faint))));
            lines.extend(rows.map(Line::from));
        }
        (heading(place, rating), lines)
    }
}

fn heading(place: usize, rating: &Rating) -> String {
    let what = match rating {
        Rating { origin: Origin::Overrule, .. } => "overruled a prediction",
        _ if rating.value != rating.first => "is corrected",
        Rating { is_kept: true, .. } => "is kept",
        _ if rating.is_counter_example() => "was a counter-example",
        Rating { is_flagged: true, .. } => "conflicts with an earlier one",
        Rating { expected: Some(_), .. } => "was as expected",
        _ => "is saved",
    };
    format!("Case {} {what}", place + 1)
}

/// The height of a pane that shows all of these lines.
pub fn height(lines: &[Line], width: usize) -> u16 {
    let rows: usize = lines.iter().map(|line| wrapped_height(line, width)).sum();
    rows.min(usize::from(u8::MAX)) as u16 + BORDERS
}

fn padded(words: &'static str, rows: usize) -> Vec<Line<'static>> {
    [words.into()].into_iter().chain(std::iter::repeat(Line::default())).take(rows.max(1)).collect()
}

/// How a case's level is set beside its criterion.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Form {
    AmongAll,
    Alone,
    AtTheRight,
}

/// A line for each criterion, with the case's level among all of them. Where that does not fit,
/// the level stands alone, and then in columns. No name is ever cut.
fn case_lines(
    domain: &Domain,
    case: &[usize],
    (width, room): (usize, usize),
    theme: &Theme,
) -> Vec<Line<'static>> {
    let criteria = domain.criteria();
    let names =
        criteria.iter().map(|it| text::width(&text::printable(&it.name))).max().unwrap_or(0);
    let columns = criteria.len().div_ceil(room.max(1));
    let across = (width / columns).saturating_sub(usize::from(columns > 1));
    let line = |(criterion, &chosen): (&Criterion, &usize), form: Form| {
        let mut levels = Line::default();
        for (level, name) in criterion.levels.iter().map(|name| text::printable(name)).enumerate() {
            if level == chosen {
                levels.push_span(Span::styled(format!("[{name}]"), theme.selected().bold()));
            } else if form == Form::AmongAll {
                levels.push_span(Span::styled(format!(" {name} "), theme.ink(Ink::Faint)));
            }
        }
        let name = text::printable(&criterion.name);
        let start = if form == Form::AtTheRight {
            across.saturating_sub(levels.width())
        } else {
            names + 1
        };
        let name = Span::raw(text::left(&name, start.max(text::width(&name) + 1)));
        Line::from_iter([name].into_iter().chain(levels))
    };
    let lines = |form| Vec::from_iter(criteria.iter().zip(case).map(|it| line(it, form)));
    // The form must suit every case, or the card would change its shape from one to the next.
    let longest =
        criteria.iter().flat_map(|it| &it.levels).map(|it| text::width(it)).max().unwrap_or(0);
    let alone =
        if names + longest + " []".len() <= across { Form::Alone } else { Form::AtTheRight };
    let fits = |lines: &Vec<Line>| lines.iter().all(|line| line.width() <= across);
    let Some(lines) = [Form::AmongAll, alone].into_iter().map(lines).find(fits) else {
        return lines(alone);
    };
    let mut rows = vec![Line::default(); criteria.len().div_ceil(columns)];
    for (at, line) in lines.into_iter().enumerate() {
        let (column, row) = (at / rows.len(), at % rows.len());
        let gap = column * (width / columns) - rows[row].width();
        rows[row].extend([Span::raw(" ".repeat(gap))].into_iter().chain(line));
    }
    rows
}
