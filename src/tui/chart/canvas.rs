//! Dots and lines at a finer grain than the terminal's cells.

use ratatui::buffer::Buffer;
use ratatui::layout::{Position, Rect};
use ratatui::style::{Modifier, Style};
use ratatui::symbols::{braille::BRAILLE, pixel::QUADRANTS};

use crate::config::Markers;

/// A cell that is filled from below by one eighth, two eighths, and so on.
pub const EIGHTHS: [char; 8] = ['▁', '▂', '▃', '▄', '▅', '▆', '▇', '█'];

/// A place as shares of the canvas's width and height, from the bottom left.
pub type Point = (f64, f64);

/// What is drawn with.
#[derive(Clone, Copy)]
pub struct Pen {
    pub style: Style,
    /// What fills a cell where there are only ASCII markers.
    pub symbol: char,
    pub is_dashed: bool,
}

pub struct Canvas<'a> {
    area: Rect,
    buffer: &'a mut Buffer,
    markers: Markers,
    /// A bit for each dot of each cell, row by row.
    dots: Vec<u8>,
    /// Dots drawn so far, which sets where dashes fall.
    travelled: usize,
}

impl<'a> Canvas<'a> {
    /// A canvas over `area`, which must not be empty.
    pub fn new(area: Rect, buffer: &'a mut Buffer, markers: Markers) -> Self {
        Self { area, buffer, markers, dots: vec![0; area.area() as usize], travelled: 0 }
    }

    /// The column and row of the cell that holds a point, if it is on the canvas.
    pub fn cell(&self, point: Point) -> Option<(usize, usize)> {
        let ((x, y), (across, down)) = (self.dot_at(point)?, self.grain());
        Some((x / across, y / down))
    }

    /// Fills a cell with one character.
    pub fn stamp(&mut self, (column, row): (usize, usize), symbol: char, style: Style) {
        let at = Position::new(self.area.x + column as u16, self.area.y + row as u16);
        self.buffer[at].reset();
        self.buffer[at].set_char(symbol).set_style(style);
    }

    pub fn dot(&mut self, point: Point, pen: Pen) {
        let Some((x, y)) = self.dot_at(point) else { return };
        let (across, down) = self.grain();
        let (column, row) = (x / across, y / down);
        // A cell has one colour. Faint dots give way rather than take a later line's.
        let under = &self.buffer[(self.area.x + column as u16, self.area.y + row as u16)];
        let is_faint = |modifier: Modifier| modifier.contains(Modifier::DIM);
        let gives_way = is_faint(under.modifier) && !is_faint(pen.style.add_modifier);
        let dots = &mut self.dots[row * usize::from(self.area.width) + column];
        *dots = if gives_way { 0 } else { *dots } | 1 << (y % down * across + x % across);
        let symbol = match self.markers {
            Markers::Braille => BRAILLE[usize::from(*dots)],
            Markers::Block => QUADRANTS[usize::from(*dots)],
            Markers::Ascii => pen.symbol,
        };
        self.stamp((column, row), symbol, pen.style);
    }

    /// Draws as much of a straight line as is on the canvas.
    pub fn line(&mut self, from: Point, to: Point, pen: Pen) {
        let Some((from, to)) = clip(from, to) else { return };
        let (Some(first), Some(last)) = (self.dot_at(from), self.dot_at(to)) else { return };
        let length = first.0.abs_diff(last.0).max(first.1.abs_diff(last.1));
        for step in 0..=length {
            self.travelled += usize::from(step > 0);
            if !pen.is_dashed || self.travelled % 4 < 2 {
                self.dot(between(from, to, step as f64 / length.max(1) as f64), pen);
            }
        }
    }

    /// Fills in under each step, as far as the next. A cell shows the highest step that it meets.
    pub fn columns(&mut self, steps: &[Point], style: Style) {
        let (width, height) = (usize::from(self.area.width), usize::from(self.area.height));
        for column in 0..width {
            let middle = (column as f64 + 0.5) / width as f64;
            let meets = |[from, to]: &&[Point; 2]| {
                (from.0..to.0).contains(&middle)
                    || ((from.0 + to.0) / 2.0 - middle).abs() * (width as f64) < 0.5
            };
            let top = steps.array_windows().filter(meets).fold(0.0, |top, step| step[0].1.max(top));
            let eighths = (top.min(1.0) * 8.0 * height as f64).ceil() as usize;
            for row in 0..eighths.div_ceil(8) {
                self.stamp(
                    (column, height - 1 - row),
                    EIGHTHS[(eighths - 8 * row).min(8) - 1],
                    style,
                );
            }
        }
    }

    /// Dots to a cell, across and down.
    fn grain(&self) -> (usize, usize) {
        match self.markers {
            Markers::Braille => (2, 4),
            Markers::Block => (2, 2),
            Markers::Ascii => (1, 1),
        }
    }

    fn dot_at(&self, (x, y): Point) -> Option<(usize, usize)> {
        const EDGE: std::ops::RangeInclusive<f64> = -1e-9..=1.0 + 1e-9;
        let (across, down) = self.grain();
        let nearest = |share: f64, dots: usize| (share * (dots - 1) as f64).round() as usize;
        (EDGE.contains(&x) && EDGE.contains(&y)).then(|| {
            let (width, height) = (usize::from(self.area.width), usize::from(self.area.height));
            (nearest(x, width * across), nearest(1.0 - y, height * down))
        })
    }
}

fn between(from: Point, to: Point, share: f64) -> Point {
    (from.0 + (to.0 - from.0) * share, from.1 + (to.1 - from.1) * share)
}

/// The part of a line inside the unit square, by Liang and Barsky's method.
fn clip(from: Point, to: Point) -> Option<(Point, Point)> {
    let (mut enter, mut leave) = (0.0f64, 1.0f64);
    for (start, run) in [(from.0, to.0 - from.0), (from.1, to.1 - from.1)] {
        if run != 0.0 {
            let (at_zero, at_one) = (-start / run, (1.0 - start) / run);
            (enter, leave) = (enter.max(at_zero.min(at_one)), leave.min(at_zero.max(at_one)));
        }
    }
    (enter <= leave).then(|| (between(from, to, enter), between(from, to, leave)))
}
