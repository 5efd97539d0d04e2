//! A maze, at any scale: several characters to a cell, or many cells to a dot.

use std::cell::Cell;
use std::ops::Range;

use ratatui::buffer::Buffer;
use ratatui::layout::{Position, Rect};
use ratatui::style::Style;

use super::scene::{Scene, StateMark};
use crate::neurosolver::Node;
use crate::solve::Maze;
use crate::tui::chart::{Canvas, Pen};

/// The user can enlarge a cell to this many rows, if the maze does not already fit at more.
const LARGEST: f64 = 4.0;
/// A character is about this many times as tall as it is wide.
const ASPECT: f64 = 2.0;
/// The dots of a character, across and down. Dots are square.
const DOTS: (usize, usize) = (2, 4);
/// A product that should be whole may miss by this much.
const ROUNDING: f64 = 1e-9;

/// How large a maze is drawn. The scale is a cell's height in rows. From 1 up it is whole, and cells
/// are drawn with characters. Under 1 they are drawn with dots.
#[derive(Default)]
pub struct Zoom {
    /// The user's choice. The maze is never drawn smaller than fills the pane.
    chosen: Option<f64>,
    /// The scale of the last frame. It depends on the size of the pane, which a key does not know.
    drawn: Cell<Option<f64>>,
}

/// The part of one axis of the maze that is in view.
#[derive(Clone, Copy)]
struct Viewport {
    /// Characters to a cell.
    scale: f64,
    /// The cells in view.
    first: usize,
    end: usize,
    /// Where they begin on the screen, and how much of it they take.
    origin: u16,
    length: u16,
}

impl Viewport {
    fn new(scale: f64, all: usize, centre: usize, room: Range<u16>) -> Self {
        let shown = all.min((room.len() as f64 / scale + ROUNDING) as usize);
        // It scrolls by whole characters, so that the dots do not shimmer.
        let first =
            centre.saturating_sub(shown / 2).next_multiple_of(stride(scale)).min(all - shown);
        let length = ((shown as f64 * scale - ROUNDING).ceil() as u16).min(room.len() as u16);
        let origin = room.start + (room.len() as u16 - length) / 2;
        Self { scale, first, end: first + shown, origin, length }
    }

    /// The cell at a place on the screen.
    fn cell_at(self, place: u16) -> Option<usize> {
        let offset = place.checked_sub(self.origin).filter(|&offset| offset < self.length)?;
        Some(self.cells_under(offset.into(), 1).start).filter(|&cell| cell < self.end)
    }

    /// The cells under one dot, where a character has so many dots. There is one at least, unless
    /// the dot is past the maze's edge.
    fn cells_under(self, dot: usize, dots: usize) -> Range<usize> {
        let edge =
            |dot: usize| self.first + (dot as f64 / dots as f64 / self.scale + ROUNDING) as usize;
        edge(dot).min(self.end)..edge(dot + 1).max(edge(dot) + 1).min(self.end)
    }

    /// How far along the view the middle of a cell is, from its first dot to its last.
    fn share(self, cell: usize, dots: usize) -> Option<f64> {
        let offset = (self.first..self.end).contains(&cell).then(|| cell - self.first)?;
        let dot = ((offset as f64 + 0.5) * self.scale * dots as f64).floor();
        Some(dot / (usize::from(self.length) * dots - 1) as f64)
    }
}

/// The cells that one character holds, and at least one.
fn stride(scale: f64) -> usize {
    scale.recip().ceil().max(1.0) as usize
}

impl Zoom {
    pub fn enlarge(&mut self) {
        self.choose(
            |scale| if scale < 1.0 { (2.0 * scale).min(1.0) } else { (scale + 1.0).min(LARGEST) },
        );
    }

    pub fn shrink(&mut self) {
        self.choose(|scale| if scale > 1.0 { scale - 1.0 } else { scale / 2.0 });
    }

    fn choose(&mut self, change: impl Fn(f64) -> f64) {
        self.chosen = self.drawn.get().map(change);
        self.drawn.set(self.chosen);
    }

    /// The state one cell away, or one character away where that is further.
    pub fn neighbour(&self, maze: &Maze, state: Node, across: isize, down: isize) -> Node {
        let ((x, y), (width, height)) = (maze.place(state), maze.size());
        let scale = self.drawn.get().unwrap_or(1.0);
        let [stride_x, stride_y] = [ASPECT * scale, scale].map(|scale| stride(scale) as isize);
        let x = x.saturating_add_signed(across * stride_x).min(width - 1);
        maze.at(x, y.saturating_add_signed(down * stride_y).min(height - 1)).unwrap_or(state)
    }

    pub fn state_at(&self, maze: &Maze, centre: Node, area: Rect, at: Position) -> Option<Node> {
        let [across, down] = self.viewports(maze, centre, area);
        maze.at(across.cell_at(at.x)?, down.cell_at(at.y)?)
    }

    pub fn paint(&self, maze: &Maze, scene: &Scene, area: Rect, buffer: &mut Buffer) {
        let viewports @ [across, down] = self.viewports(maze, scene.centre, area);
        self.drawn.set(Some(down.scale));
        let area = Rect::new(across.origin, down.origin, across.length, down.length);
        if down.scale >= 1.0 {
            paint_cells(maze, scene, viewports, buffer);
        } else if !area.is_empty() {
            paint_dots(maze, scene, viewports, area, buffer);
        }
    }

    fn viewports(&self, maze: &Maze, centre: Node, area: Rect) -> [Viewport; 2] {
        let ((x, y), (width, height)) = (maze.place(centre), maze.size());
        let fills = (f64::from(area.width.max(1)) / ASPECT / width as f64)
            .min(f64::from(area.height.max(1)) / height as f64);
        let scale = self.chosen.map_or(fills, |chosen| chosen.max(fills));
        let scale = if scale < 1.0 { scale } else { scale.floor() };
        [
            Viewport::new(ASPECT * scale, width, x, area.x..area.right()),
            Viewport::new(scale, height, y, area.y..area.bottom()),
        ]
    }
}

fn paint_cells(maze: &Maze, scene: &Scene, [across, down]: [Viewport; 2], buffer: &mut Buffer) {
    let (width, height) = (across.scale as u16, down.scale as u16);
    for (x, y) in product(across.first..across.end, down.first..down.end) {
        let Some(state) = maze.at(x, y) else { continue };
        let left = across.origin + (x - across.first) as u16 * width;
        let top = down.origin + (y - down.first) as u16 * height;
        let (mark, is_chosen) = (scene.mark(state), scene.cursor == Some(state));
        let style = if is_chosen { scene.cursor_style() } else { mark.style(&scene.theme) };
        // One symbol would be lost in a large cell, so there it is repeated.
        let is_on_way = matches!(mark, StateMark::Fired | StateMark::Inhibited) && height > 1;
        let middle = Position::new(left + (width - 1) / 2, top + (height - 1) / 2);
        for at in Rect::new(left, top, width, height).positions() {
            let symbol = match mark {
                // Reversed, a block or a shade would hide the cursor.
                StateMark::Wall if is_chosen => '#',
                StateMark::Front | StateMark::Reached | StateMark::Quiet if is_chosen => '+',
                StateMark::Wall | StateMark::Front | StateMark::Reached => mark.symbol(),
                _ if at == middle || is_on_way && at.x % 2 == middle.x % 2 => mark.symbol(),
                _ => ' ',
            };
            buffer[at].set_char(symbol).set_style(style);
        }
    }
}

fn paint_dots(
    maze: &Maze,
    scene: &Scene,
    [across, down]: [Viewport; 2],
    area: Rect,
    buffer: &mut Buffer,
) {
    let (solver, walls, width) = (scene.solver, scene.solver.terrain().walls(), maze.size().0);
    let (columns, rows) = (usize::from(area.width), usize::from(area.height));
    let point = |(x, y): (usize, usize)| {
        (x as f64 / (columns * DOTS.0 - 1) as f64, 1.0 - y as f64 / (rows * DOTS.1 - 1) as f64)
    };
    let cells = |(x, y)| (across.cells_under(x, DOTS.0), down.cells_under(y, DOTS.1));
    // A dot is a wall if it holds enough of one to cross it.
    let is_wall = |&dot: &(usize, usize)| {
        let (xs, ys) = cells(dot);
        let count = |y: usize| walls[y * width..][xs.clone()].iter().filter(|&&wall| wall).count();
        ys.clone().map(count).sum::<usize>() >= xs.len().min(ys.len()).max(1)
    };
    let pen = |symbol, style| Pen { style, symbol, is_dashed: false };
    let mut canvas = Canvas::new(area, buffer, scene.theme.markers);

    for (column, row) in product(0..columns, 0..rows) {
        let (left, top) = (column * DOTS.0, row * DOTS.1);
        let dots = product(left..left + DOTS.0, top..top + DOTS.1);
        let states =
            dots.clone().map(cells).filter_map(|(mut xs, mut ys)| maze.at(xs.next()?, ys.next()?));
        let active = (states.map(|state| scene.ground(state)))
            .find(|mark| !matches!(mark, StateMark::Quiet | StateMark::Unexplored));
        let style = active.map_or(Style::new(), |mark| mark.style(&scene.theme));
        let drawn = dots.filter(is_wall).map(|dot| canvas.dot(point(dot), pen('#', style))).count();
        if let (0, Some(mark)) = (drawn, active) {
            canvas.stamp((column, row), mark.symbol(), style);
        }
    }

    let in_view = |&state: &Node| {
        let (x, y) = maze.place(state);
        Some((across.share(x, DOTS.0)?, 1.0 - down.share(y, DOTS.1)?))
    };
    let front = if scene.is_searching() { solver.search().front() } else { &[] };
    let [front_pen, way_pen] = [('=', StateMark::Front), ('o', StateMark::Fired)]
        .map(|(symbol, mark)| pen(symbol, mark.style(&scene.theme)));
    front.iter().filter_map(in_view).for_each(|point| canvas.dot(point, front_pen));
    let moves = scene.way.array_windows().filter_map(|[from, to]| in_view(from).zip(in_view(to)));
    moves.for_each(|(from, to)| canvas.line(from, to, way_pen));
    let problem = solver.problem();
    for state in
        problem.goals.iter().copied().chain([problem.start, solver.rat()]).chain(scene.cursor)
    {
        let Some(cell) = in_view(&state).and_then(|point| canvas.cell(point)) else { continue };
        match scene.mark(state) {
            _ if scene.cursor == Some(state) => canvas.stamp(cell, '+', scene.cursor_style()),
            mark => canvas.stamp(cell, mark.symbol(), mark.style(&scene.theme)),
        }
    }
}

/// Every `(x, y)`, row by row.
fn product(xs: Range<usize>, ys: Range<usize>) -> impl Iterator<Item = (usize, usize)> + Clone {
    ys.flat_map(move |y| xs.clone().map(move |x| (x, y)))
}
