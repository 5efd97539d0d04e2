//! The frame around every bench: tabs, views and state above; a sentence and the keys below.

use ratatui::buffer::Buffer;
use ratatui::layout::{Constraint, Layout, Margin, Position, Rect};
use ratatui::style::{Style, Stylize};
use ratatui::text::{Line, Span};
use ratatui::widgets::{Paragraph, Widget, Wrap};

use super::Workbench;
use super::dialog::{Dialog, overlay};
use super::{help, settings};
use crate::config::Action;
use crate::report::{Ink, text};
use crate::tui::pane::wrapped_height;
use crate::tui::{Hint, Pane, Status, Tab, ascii};

/// Below this width, the sentence gets a second line.
const ONE_LINE: u16 = 157;

/// What a place on the screen belongs to.
#[derive(Clone, Copy)]
pub(super) enum Target {
    Tab(Tab),
    View(usize),
    Pane(usize),
}

struct Regions {
    tabs: Rect,
    views: Rect,
    /// The views' row, unless they need it all.
    state: Rect,
    body: Rect,
    sentence: Rect,
    keys: Rect,
}

impl Workbench {
    /// Draws the whole screen.
    pub fn draw(&mut self, buffer: &mut Buffer) {
        self.area = buffer.area;
        let (regions, theme, focus) = (self.regions(), &self.config.theme, self.slot().focus);
        let status = self.status();
        self.draw_header(&status, &regions, buffer);
        let panes = self.all_panes();
        let focused = self.focused_index(panes.len());
        let has_more = panes.iter().any(|(area, _)| area.is_empty());
        for (index, area, pane) in self.visible(panes) {
            let viewport = (index == focused).then_some(&focus.viewport);
            pane.draw(area, buffer, theme, viewport);
        }

        let opening = self.opening_sentence();
        let (ink, sentence) = match &self.message {
            _ if self.opening.is_running() || self.is_opening() => (Ink::Accent, opening.as_str()),
            _ if !self.saving.is_empty() => (Ink::Accent, "Saving…"),
            Some((ink, words)) => (*ink, words.as_str()),
            None => (status.tone, status.sentence.as_str()),
        };
        let place = regions.sentence.inner(Margin::new(1, 0));
        let sentence = text::cut(sentence, place.area() as usize);
        Paragraph::new(sentence)
            .style(theme.ink(ink))
            .wrap(Wrap { trim: true })
            .render(place, buffer);
        self.key_line(regions.keys.width.into(), has_more).render(regions.keys, buffer);
        if let Some(dialog) = self.dialogs.last() {
            dialog.draw(regions.body, buffer, self);
        }
        ascii::finish(buffer, theme.markers);
    }

    /// Every pane of the bench, where it lies when none is zoomed.
    pub(super) fn all_panes(&self) -> Vec<(Rect, Pane<'_>)> {
        let body = self.regions().body;
        let panes = self.bench().map_or_else(Vec::new, |bench| bench.panes(body, &self.config));
        panes.into_iter().map(|(area, pane)| (area.intersection(body), pane)).collect()
    }

    pub(super) fn focused_pane(&self) -> Option<(Rect, Pane<'_>)> {
        let panes = self.all_panes();
        let focused = self.focused_index(panes.len());
        self.visible(panes).find(|it| it.0 == focused).map(|(_, area, pane)| (area, pane))
    }

    pub(super) fn target(&self, at: Position) -> Option<Target> {
        let (regions, status) = (self.regions(), self.status());
        let tabs = self.tabs(regions.tabs).map(|(area, tab)| (area, Target::Tab(tab)));
        let views = views(&status, &regions).into_iter().map(|(area, it)| (area, Target::View(it)));
        let panes = self.visible(self.all_panes()).map(|(it, area, _)| (area, Target::Pane(it)));
        tabs.chain(views).chain(panes).find(|(area, _)| area.contains(at)).map(|(_, target)| target)
    }

    pub(in crate::tui) fn body_height(&self) -> usize {
        self.regions().body.height.into()
    }

    fn focused_index(&self, panes: usize) -> usize {
        self.slot().focus.pane.min(panes.saturating_sub(1))
    }

    /// Those of the bench's panes that show, each with its place in the list.
    fn visible<'a>(
        &self,
        panes: Vec<(Rect, Pane<'a>)>,
    ) -> impl Iterator<Item = (usize, Rect, Pane<'a>)> + use<'a> {
        let (focused, body) = (self.focused_index(panes.len()), self.regions().body);
        let fills =
            self.slot().focus.is_zoomed || panes.get(focused).is_some_and(|it| it.0.is_empty());
        panes.into_iter().enumerate().filter_map(move |(index, (area, pane))| match fills {
            true => (index == focused).then_some((index, body, pane)),
            false => (!area.is_empty()).then_some((index, area, pane)),
        })
    }

    fn status(&self) -> Status {
        self.bench().map(|bench| bench.status(&self.config)).unwrap_or_default()
    }

    fn regions(&self) -> Regions {
        let sentence = if self.area.width < ONE_LINE { 2 } else { 1 };
        let has_many_views =
            8 * strip_width(&self.status().views) > 7 * usize::from(self.area.width);
        let heights =
            [Some(1), Some(1), Some(has_many_views.into()), None, Some(sentence), Some(1)];
        let heights = heights.map(|rows| rows.map_or(Constraint::Fill(1), Constraint::Length));
        let [tabs, views, state, body, sentence, keys] = Layout::vertical(heights).areas(self.area);
        Regions {
            tabs,
            views,
            state: if has_many_views { state } else { views },
            body,
            sentence,
            keys,
        }
    }

    fn tabs(&self, row: Rect) -> impl Iterator<Item = (Rect, Tab)> {
        strip(row, Tab::ALL.map(Tab::name)).zip(Tab::ALL)
    }

    fn draw_header(&self, status: &Status, regions: &Regions, buffer: &mut Buffer) {
        let theme = &self.config.theme;
        let mut used = 0;
        for (area, tab) in self.tabs(regions.tabs) {
            let is_showing = tab == self.tab && self.cover.is_none();
            let style = if is_showing { theme.selected().bold() } else { Style::new() };
            Line::styled(tab.name(), style).centered().render(area, buffer);
            used = area.right();
        }
        let room = usize::from(regions.tabs.right().saturating_sub(used + 2));
        let input = text::cut(&status.input, room);
        let purpose = format!("  {} ", status.purpose);
        let has_room = text::width(&input) + text::width(&purpose) <= room + 1;
        let purpose =
            Span::styled(if has_room { purpose } else { " ".into() }, theme.ink(Ink::Faint));
        Line::from(vec![input.bold(), purpose]).right_aligned().render(regions.tabs, buffer);

        let (mut used, mut unseen) = (0, 0);
        for (area, view) in views(status, regions) {
            let style = match view == status.view {
                true => theme.ink(Ink::Accent).bold().underlined(),
                false => theme.ink(Ink::Faint),
            };
            Line::from(Span::styled(status.views[view], style)).centered().render(area, buffer);
            (used, unseen) = (area.right(), status.views.len() - view - 1);
        }
        let more = Rect { x: used, width: (unseen > 0).into(), ..regions.views };
        Span::styled("…", theme.ink(Ink::Faint)).render(more.intersection(regions.views), buffer);
        let used = if regions.state == regions.views { used } else { 0 };
        let state = text::cut(&status.state, regions.state.right().saturating_sub(used + 2).into());
        Line::raw(format!("{state} ")).right_aligned().render(regions.state, buffer);
    }

    /// As many of the keys that work now as fit, and then the way to the rest.
    fn key_line(&self, width: usize, has_more_panes: bool) -> Line<'static> {
        let (mut hints, last) = match self.dialogs.last() {
            Some(dialog) => (dialog.hints(), None),
            None => (self.hints(), Some(Hint::new(&[Action::Help], "help"))),
        };
        if let Some(at) =
            hints.iter().position(|it| has_more_panes && it.actions == [Action::NextPane])
        {
            hints.remove(at);
            hints.insert(at.min(3), Hint::new(&[Action::NextPane], "more"));
        }
        let spans = |hint: &Hint| {
            let keys = self.key_labels(hint.actions).filter(|_| !hint.is_quiet)?;
            let keys = Span::styled(format!(" {keys}"), self.config.theme.ink(Ink::Accent).bold());
            Some(Line::from(vec![keys, format!(" {} ", hint.label).into()]))
        };
        let last = last.as_ref().and_then(spans).unwrap_or_default();
        let mut line = Line::default();
        for hint in hints.iter().filter_map(spans) {
            if line.width() + hint.width() + last.width() <= width {
                line.extend(hint);
            }
        }
        line.extend(last);
        line
    }

    /// The keys of these actions, as `←→` or `home/end`. A key that would be typed is passed over.
    fn key_labels(&self, actions: &[Action]) -> Option<String> {
        let field = self.field();
        let works = |key: &&crate::config::Key| !field.is_some_and(|field| field.takes(**key));
        let first = |&action: &Action| self.config.keys.of(action).iter().find(works);
        let labels: Vec<String> = actions
            .iter()
            .filter_map(first)
            .map(|key| key.label(self.config.theme.markers))
            .collect();
        let are_short = labels.iter().all(|label| label.chars().count() == 1);
        (!labels.is_empty()).then(|| labels.join(if are_short { "" } else { "/" }))
    }
}

/// Where each of a row of names lies, with a space on either side of it.
fn strip<'a>(row: Rect, names: impl IntoIterator<Item = &'a str>) -> impl Iterator<Item = Rect> {
    names.into_iter().scan(row.x, move |x, name| {
        let area = Rect { x: *x, width: text::width(name) as u16 + 2, ..row };
        *x = area.right();
        Some(area.intersection(row))
    })
}

fn strip_width(names: &[&str]) -> usize {
    names.iter().map(|name| text::width(name) + 2).sum()
}

/// The views that fit beside the state, the one that is showing among them.
fn views(status: &Status, regions: &Regions) -> Vec<(Rect, usize)> {
    if status.views.len() < 2 {
        return Vec::new();
    }
    let row = regions.views;
    let state = if regions.state == row { text::width(&status.state) + 3 } else { 0 };
    let room = usize::from(row.width).saturating_sub(state);
    let view = status.view.min(status.views.len() - 1);
    let (mut first, mut last) = (view, view);
    // Grow by turns, so that both neighbours show where there is room.
    for _ in 0..status.views.len() {
        if last + 1 < status.views.len() && strip_width(&status.views[first..=last + 1]) <= room {
            last += 1;
        }
        if first > 0 && strip_width(&status.views[first - 1..=last]) <= room {
            first -= 1;
        }
    }
    let areas = strip(row, status.views[first..=last].iter().copied());
    areas.zip(first..).filter(|(area, _)| !area.is_empty()).collect()
}

/// Wide enough for a sentence, and narrow enough to leave the bench in sight.
const DIALOG_WIDTH: u16 = 66;

impl Dialog {
    fn draw(&self, area: Rect, buffer: &mut Buffer, shell: &Workbench) {
        let theme = &shell.config().theme;
        let room = usize::from(DIALOG_WIDTH.min(area.width)).saturating_sub(4);
        let (title, lines) = match self {
            Self::Prompt(prompt) => ("", prompt.lines(room, theme)),
            Self::Menu(menu) => ("", menu.lines(room, area.height.into(), theme)),
            Self::Picker(picker) => (picker.title, picker.lines(room, area.height.into(), theme)),
            Self::Settings(row) => return settings::draw(*row, area, buffer, shell),
            Self::Help(scroll) => return help::draw(*scroll, area, buffer, shell),
            Self::Error(words) => (
                "That did not work",
                words.lines().map(|it| Line::styled(it, theme.ink(Ink::Bad))).collect(),
            ),
        };
        let height = lines.iter().map(|line| wrapped_height(line, room)).sum::<usize>() + 2;
        let height = Constraint::Length(height.min(area.height.into()) as u16);
        let place = area.centered(Constraint::Length(DIALOG_WIDTH), height);
        overlay(Pane::text(title, lines), place, 0, buffer, theme);
    }
}
