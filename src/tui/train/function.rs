//! The Fit view: what the network has learned over one or two inputs, and what each hidden unit has.

use std::sync::Arc;

use anyhow::Result;
use ratatui::buffer::Buffer;
use ratatui::layout::{Constraint::Fill, Constraint::Length, Layout, Rect};
use ratatui::style::Style;

use super::latest::Latest;
use super::trainer::RunState;
use crate::config::Theme;
use crate::math::sample;
use crate::report::train::{Axes, Slice, Thumbnail};
use crate::report::{Figure, Ink, text};
use crate::tui::chart::{self, Canvas, Pen};
use crate::tui::{Context, Pane};

/// More training rows, and test rows, than these would cover the regions.
const DRAWN_ROWS: [usize; 2] = [240, 80];
/// The rows that the axes are chosen on.
const RANKING_ROWS: usize = 2000;
/// The least height of a thumbnail, without its caption.
const SMALLEST: u16 = 2;
/// The width of a caption such as `h12 -10.3`.
const CAPTION: u16 = 9;
/// An ensemble has hundreds of units, and more thumbnails than this would be too small to read.
const MOST_THUMBNAILS: usize = 20;

#[derive(Default)]
pub struct Function {
    /// The inputs that the user chose. Until then, they are the strongest.
    pub axes: Option<Axes>,
    drawn: Latest<Drawn>,
}

struct Drawn {
    axes: Axes,
    figure: Figure,
    thumbnails: Vec<Thumbnail>,
}

impl Function {
    pub fn renew(&mut self, state: Arc<RunState>, output: usize) {
        let inputs = state.run.problem().schema.inputs.len();
        let axes = self.axes.filter(|it| it.across.max(it.up.unwrap_or(0)) < inputs);
        self.drawn.request(move || {
            let (problem, split) = (state.run.problem(), state.run.split());
            let some = |rows: &[usize], most| problem.data.select(&sample(rows, most));
            let test = if problem.repeats_training { &[] } else { &split.test[..] };
            let rows = &[some(&split.train, DRAWN_ROWS[0]), some(test, DRAWN_ROWS[1])];
            let axes =
                axes.unwrap_or_else(|| Axes::strongest(&some(&split.train, RANKING_ROWS), output));
            let classes = problem.schema.spans().map(|it| it.1).find(|it| it.contains(&output));
            let (model, classes) = (&*state.snapshot.network, classes.unwrap_or(0..1));
            let slice = Slice { model, rows, axes, output, classes };
            Drawn { axes, figure: slice.figure(), thumbnails: slice.thumbnails() }
        });
    }

    pub fn tick(&mut self, cx: &Context) -> Result<()> {
        self.drawn.tick(cx)
    }

    pub fn panes(&self, errors: Figure, area: Rect, theme: &Theme) -> Vec<(Rect, Pane<'_>)> {
        let Some(Drawn { axes, figure, thumbnails }) = &self.drawn.value else { return Vec::new() };
        // A cell is twice as high as it is wide, so this makes the regions square.
        let square = area.height.saturating_mul(2).saturating_add(2).min(area.width * 3 / 5);
        let width = if axes.up.is_some() { square } else { area.width * 11 / 20 };
        let [left, right] = Layout::horizontal([Length(width), Fill(1)]).areas(area);
        if thumbnails.is_empty() {
            return vec![(left, figure.into()), (right, errors.into())];
        }
        let room = (right.width.saturating_sub(2), (right.height * 3 / 5).saturating_sub(2));
        let tiles = Tiles::fitting(thumbnails.len(), room);
        let [top, bottom] = Layout::vertical([Length(tiles.height() + 2), Fill(1)]).areas(right);
        let note = match tiles.count < thumbnails.len() {
            true => format!("strongest {} of {}", tiles.count, thumbnails.len()),
            false => "with their weights".into(),
        };
        let theme = theme.clone();
        let units = Pane::custom("Hidden units", move |area, buffer| {
            draw(thumbnails, area, buffer, &theme)
        });
        vec![(left, figure.into()), (top, units.note(note)), (bottom, errors.into())]
    }
}

/// A grid of thumbnails, each twice as many cells wide as high, under its caption.
struct Tiles {
    count: usize,
    columns: u16,
    side: u16,
}

impl Tiles {
    /// The largest tiles of which `count` fit, or else as many as fit of the smallest.
    fn fitting(count: usize, (width, height): (u16, u16)) -> Self {
        let count = count.min(MOST_THUMBNAILS);
        let sized = |side: u16| {
            let columns = ((width + 1) / ((2 * side).max(CAPTION - 1) + 1)).max(1);
            let room = usize::from(columns) * usize::from(height / (side + 1));
            Self { count: count.min(room), columns, side }
        };
        let largest =
            (SMALLEST..height.min(width / 2 + 1)).rev().map(sized).find(|it| it.count == count);
        largest.unwrap_or_else(|| sized(SMALLEST))
    }

    fn height(&self) -> u16 {
        (self.count as u16).div_ceil(self.columns) * (self.side + 1)
    }
}

fn draw(thumbnails: &[Thumbnail], area: Rect, buffer: &mut Buffer, theme: &Theme) {
    let tiles = Tiles::fitting(thumbnails.len(), (area.width, area.height));
    let mut shown: Vec<&Thumbnail> = thumbnails.iter().collect();
    shown.sort_by(|a, b| b.influence.total_cmp(&a.influence));
    shown.truncate(tiles.count);
    shown.sort_by_key(|it| it.unit);
    let pitch = (area.width + 1) / tiles.columns.min(tiles.count as u16).max(1);
    let width = (2 * tiles.side).max(CAPTION - 1);
    for (at, thumbnail) in (0..).zip(shown) {
        let x = area.x + at % tiles.columns * pitch + pitch.saturating_sub(width + 1) / 2;
        let y = area.y + at / tiles.columns * (tiles.side + 1);
        let caption = Rect::new(x, y, pitch.saturating_sub(1), 1).intersection(area);
        let weight =
            text::fixed(thumbnail.weight.abs(), text::decimals_for(10.0 * thumbnail.weight).min(2));
        let sign = if thumbnail.weight < 0.0 { '-' } else { '+' };
        let name = format!("h{}", thumbnail.unit + 1);
        // Half a number would mislead.
        let words =
            Some(format!("{name} {sign}{weight}")).filter(|it| it.len() <= caption.width.into());
        chart::write(buffer, caption, (0, 0), &words.unwrap_or(name), Style::new());
        let picture = Rect::new(x, y + 1, width, tiles.side).intersection(area);
        let tints = &thumbnail.activation.0;
        if tints.nrows() > 1 {
            chart::paint_regions(&thumbnail.activation, picture, buffer, theme);
        } else if !picture.is_empty() {
            let ink = if thumbnail.weight < 0.0 { Ink::Bad } else { Ink::Good };
            let pen = Pen { style: theme.ink(ink), symbol: '•', is_dashed: false };
            let point = |at: usize| (at as f64 / (tints.len() - 1) as f64, tints[[0, at]].strength);
            let mut canvas = Canvas::new(picture, buffer, theme.markers);
            let axis = Pen { style: theme.ink(Ink::Faint), symbol: '·', ..pen };
            [(0.0, 1.0), (1.0, 0.0)].into_iter().for_each(|end| canvas.line((0.0, 0.0), end, axis));
            (1..tints.len()).for_each(|at| canvas.line(point(at - 1), point(at), pen));
        }
    }
}
