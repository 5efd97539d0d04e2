//! A titled box of content, and the scrolling and cursor that the shell gives it.

use std::borrow::Cow;
use std::ops::Range;

use ratatui::buffer::Buffer;
use ratatui::layout::{Margin, Rect};
use ratatui::style::Stylize;
use ratatui::text::{Line, Span};
use ratatui::widgets::{Block, BorderType, Paragraph, Widget, Wrap};

use super::chart::{self, Viewport};
use crate::config::Theme;
use crate::report::{Drawing, Figure, Ink, Sheet, text};

/// Draws inside a pane's border.
type Painter<'a> = Box<dyn Fn(Rect, &mut Buffer) + 'a>;

/// A pane's borders and a sheet's header, in rows.
pub const SHEET_FRAME: u16 = 3;

/// One box on a bench's screen.
pub struct Pane<'a> {
    pub(super) title: String,
    note: String,
    pub(super) content: Content<'a>,
}

pub(super) enum Content<'a> {
    Figure(Cow<'a, Figure>),
    Sheet(Cow<'a, Sheet>, Option<usize>),
    Text(Vec<Line<'a>>),
    Custom(Painter<'a>),
}

impl From<Figure> for Pane<'_> {
    fn from(figure: Figure) -> Self {
        Self::figure(Cow::Owned(figure))
    }
}

impl<'a> From<&'a Figure> for Pane<'a> {
    fn from(figure: &'a Figure) -> Self {
        Self::figure(Cow::Borrowed(figure))
    }
}

impl From<Sheet> for Cow<'_, Sheet> {
    fn from(sheet: Sheet) -> Self {
        Cow::Owned(sheet)
    }
}

impl<'a> From<&'a Sheet> for Cow<'a, Sheet> {
    fn from(sheet: &'a Sheet) -> Self {
        Cow::Borrowed(sheet)
    }
}

impl<'a> Pane<'a> {
    /// A table that the shell scrolls.
    pub fn sheet(title: impl Into<String>, sheet: impl Into<Cow<'a, Sheet>>) -> Self {
        Self::new(title, Content::Sheet(sheet.into(), None))
    }

    /// A table with a selected row, which is kept in view. The bench moves the selection.
    pub fn list(title: impl Into<String>, sheet: impl Into<Cow<'a, Sheet>>, row: usize) -> Self {
        Self::new(title, Content::Sheet(sheet.into(), Some(row)))
    }

    /// Lines that the shell wraps and scrolls.
    pub fn text(
        title: impl Into<String>,
        lines: impl IntoIterator<Item = impl Into<Line<'a>>>,
    ) -> Self {
        Self::new(title, Content::Text(lines.into_iter().map(Into::into).collect()))
    }

    /// Anything else. `paint` gets the area inside the border, which is never empty.
    pub fn custom(title: impl Into<String>, paint: impl Fn(Rect, &mut Buffer) + 'a) -> Self {
        Self::new(title, Content::Custom(Box::new(paint)))
    }

    /// Sets the words after the title.
    pub fn note(self, note: impl Into<String>) -> Self {
        Self { note: note.into(), ..self }
    }

    fn figure(figure: Cow<'a, Figure>) -> Self {
        Self {
            title: figure.title.clone(),
            note: figure.note.clone(),
            content: Content::Figure(figure),
        }
    }

    fn new(title: impl Into<String>, content: Content<'a>) -> Self {
        Self { title: title.into(), note: String::new(), content }
    }

    /// The rows that it takes to show all of a sheet or a text, in an area of this width.
    pub(super) fn height(&self, area: Rect) -> u16 {
        let inner = self.inner(area);
        let (length, room) = self.extent(inner);
        let frame = usize::from(area.height).saturating_sub(room);
        u16::try_from(length + frame).unwrap_or(u16::MAX)
    }

    /// Where the content goes, of a pane that is placed in `area`.
    pub(super) fn inner(&self, area: Rect) -> Rect {
        let has_words = matches!(self.content, Content::Sheet(..) | Content::Text(_));
        area.inner(Margin::new(1 + u16::from(has_words), 1))
    }

    pub(super) fn draw(
        &self,
        area: Rect,
        buffer: &mut Buffer,
        theme: &Theme,
        focus: Option<&Viewport>,
    ) {
        let (inner, viewport) = (self.inner(area), focus.copied().unwrap_or_default());
        let (ink, edge) = match focus {
            Some(_) => (Ink::Accent, BorderType::Thick),
            None => (Ink::Faint, BorderType::Rounded),
        };
        let words = theme.ink(Ink::Plain).not_dim().fg(ratatui::style::Color::Reset);
        let (heading, other_notes) = self.heading(usize::from(area.width).saturating_sub(4));
        let plot = if let Some(Drawing::Plot(plot)) = self.drawing() { Some(plot) } else { None };
        let label = plot.and_then(|plot| chart::vertical_label(plot, inner.width));
        let label = label.filter(|(_, fits)| *fits).map(|(label, _)| format!(" {label} "));
        Block::bordered()
            .border_type(edge)
            .border_style(theme.ink(ink))
            .title(heading.style(words))
            .title_bottom(label.unwrap_or_default())
            .title_bottom(Line::from(self.footing(inner, &viewport)).right_aligned())
            .render(area, buffer);
        if inner.is_empty() {
            return;
        }
        match &self.content {
            Content::Figure(figure) => {
                chart::draw(figure, inner, buffer, theme, &viewport);
                if plot.is_some() {
                    chart::fill_gaps(&other_notes, inner, buffer);
                }
            }
            Content::Sheet(sheet, selected) => {
                let shown = self.shown(inner, &viewport);
                let lines = sheet.lines(shown.clone(), inner.width.into());
                let rows = [None].into_iter().chain(shown.map(Some));
                for ((line, row), place) in lines.iter().zip(rows).zip(inner.rows()) {
                    let line = Line::raw(text::cut(line, inner.width.into()));
                    match row {
                        None => line.style(theme.ink(Ink::Faint)),
                        _ if row == *selected => line.style(theme.selected()),
                        _ => line,
                    }
                    .render(place, buffer);
                }
            }
            Content::Text(lines) => {
                let scroll = self.shown(inner, &viewport).start.min(usize::from(u16::MAX) / 2);
                let paragraph = Paragraph::new(lines.clone()).wrap(Wrap { trim: false });
                paragraph.scroll((scroll as u16, 0)).render(inner, buffer);
            }
            Content::Custom(paint) => paint(inner, buffer),
        }
    }

    /// The title with as much of the note as fits, and the rest of the note.
    fn heading(&self, room: usize) -> (Line<'static>, Vec<&str>) {
        let title = text::cut(&self.title, room);
        let mut spans = vec![Span::raw(format!(" {title} ")).bold()];
        // A note is a list of figures, two spaces apart. Half of one would mislead.
        let mut parts = self.note.split("  ").filter(|part| !part.is_empty()).peekable();
        let mut room = room.saturating_sub(text::width(&title));
        while let Some(part) = parts.next_if(|part| text::width(part) + 2 <= room) {
            spans.push(Span::raw(format!(" {} ", text::printable(part))));
            room -= text::width(part) + 2;
        }
        (if self.title.is_empty() { Line::default() } else { Line::from(spans) }, parts.collect())
    }

    /// The horizontal axis's label, or how much of a long content shows.
    fn footing(&self, inner: Rect, viewport: &Viewport) -> String {
        let (shown, (length, _)) = (self.shown(inner, viewport), self.extent(inner));
        match (self.drawing(), &self.content) {
            (Some(Drawing::Plot(plot)), _) if !plot.x.label.is_empty() => {
                format!(
                    " {} → ",
                    text::cut(&plot.x.label, usize::from(inner.width).saturating_sub(4))
                )
            }
            _ if shown.len() >= length => String::new(),
            (_, Content::Text(_)) => if shown.end < length { " more ↓ " } else { "" }.into(),
            _ => format!(
                " {} to {} of {} ",
                shown.start + 1,
                shown.end,
                text::fixed(length as f64, 0)
            ),
        }
    }

    pub(super) fn drawing(&self) -> Option<&Drawing> {
        if let Content::Figure(figure) = &self.content { Some(&figure.drawing) } else { None }
    }

    /// How many rows the content has, and how many fit.
    fn extent(&self, inner: Rect) -> (usize, usize) {
        let (width, height) = (usize::from(inner.width), usize::from(inner.height));
        match &self.content {
            Content::Figure(figure) => chart::extent(&figure.drawing, height),
            Content::Sheet(sheet, _) => (sheet.rows().len(), height.saturating_sub(1)),
            Content::Text(lines) => {
                (lines.iter().map(|line| wrapped_height(line, width)).sum(), height)
            }
            Content::Custom(_) => (0, height),
        }
    }

    /// The rows of the content that are in view.
    pub(super) fn shown(&self, inner: Rect, viewport: &Viewport) -> Range<usize> {
        let (length, room) = self.extent(inner);
        let selected = match &self.content {
            Content::Sheet(_, row) => *row,
            _ => self.drawing().and_then(|drawing| chart::centre(drawing, room)),
        };
        viewport.window(length, room, selected)
    }

    /// Whether the pane has a cursor, or more rows than fit.
    pub(super) fn can_move(&self, inner: Rect) -> bool {
        let (length, room) = self.extent(inner);
        self.drawing().is_some_and(chart::has_cursor)
            || length > room && !matches!(self.content, Content::Sheet(_, Some(_)))
    }

    /// Scrolls by rows if there are more than fit and none is followed, and otherwise moves the cursor.
    pub(super) fn wheel(&self, inner: Rect, viewport: &mut Viewport, rows: isize) {
        let (length, room) = self.extent(inner);
        if length <= room || self.drawing().is_some_and(|it| chart::centre(it, room).is_some()) {
            return self.nudge(inner, viewport, (0, rows));
        }
        let scroll = self.shown(inner, viewport).start.saturating_add_signed(rows);
        *viewport = Viewport { cursor: None, scroll };
    }

    /// Moves the cursor, or scrolls, by columns and rows.
    pub(super) fn nudge(&self, inner: Rect, viewport: &mut Viewport, by: (isize, isize)) {
        let moved =
            self.drawing().and_then(|it| chart::move_cursor(it, inner, viewport.cursor, by));
        viewport.cursor = moved;
        viewport.scroll = self.shown(inner, viewport).start.saturating_add_signed(by.1);
    }
}

/// The rows that a line takes when it is wrapped between words.
pub(super) fn wrapped_height(line: &Line, width: usize) -> usize {
    let width = width.max(1);
    if line.width() <= width {
        return 1;
    }
    let (mut rows, mut used) = (1, 0);
    for word in line.to_string().split(' ').map(text::width) {
        if used > 0 && used + word > width {
            (rows, used) = (rows + 1, 0);
        }
        rows += word.saturating_sub(1) / width;
        used += word.saturating_sub(1) % width + usize::from(word > 0) + 1;
    }
    rows
}
