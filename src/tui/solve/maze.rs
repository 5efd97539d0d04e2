//! A maze, at any scale: several characters to a cell, or many cells to a dot.

use std::cell::Cell;
use std::ops::Range;

use ratatui::buffer::Buffer;
use ratatui::layout::{Position, Rect};
use ratatui::style::Style;

use super::scene::{Mark, Scene};
use crate::neurosolver::Node;
use crate::solve::Maze;
use crate::tui::chart::{Canvas, Pen};

/// The largest scale, at which a cell is six characters by three.
const LARGEST: i32 = 3;
/// At this scale, one character holds the widest maze that there can be.
const SMALLEST: i32 = -22;
/// The dots of a character, across and down. Dots are square.
const DOTS: (usize, usize) = (2, 4);

/// How large a maze is drawn. At a scale k from 1 up, a cell is 2k characters by k. From 0 down, a
/// dot is 2⁻ᵏ cells a side.
#[derive(Default)]
pub struct Lens {
    /// The user's choice. The maze is never drawn smaller than fits.
    chosen: Option<i32>,
    /// The scale of the last frame. It depends on the size of the pane, which a key does not know.
    drawn: Cell<i32>,
}

/// One axis of a view: `cells` cells take `characters` characters.
#[derive(Clone, Copy)]
struct Axis {
    cells: usize,
    characters: usize,
    /// The cells in view.
    first: usize,
    end: usize,
    /// Where they begin on the screen, and how much of it they take.
    origin: u16,
    length: u16,
}

impl Axis {
    fn new(
        (cells, characters): (usize, usize),
        all: usize,
        centre: usize,
        room: Range<u16>,
    ) -> Self {
        let (groups, fitting) = (all.div_ceil(cells), room.len() / characters);
        let shown = groups.min(fitting);
        let first = (centre / cells).saturating_sub(shown / 2).min(groups - shown) * cells;
        let length = (shown * characters) as u16;
        let origin = room.start + (room.len() as u16 - length) / 2;
        Self { cells, characters, first, end: all.min(first + shown * cells), origin, length }
    }

    /// The first cell at a place on the screen.
    fn cell_at(self, place: u16) -> Option<usize> {
        let offset = place.checked_sub(self.origin).filter(|&offset| offset < self.length)?;
        Some(self.first + usize::from(offset) / self.characters * self.cells)
    }

    /// The first place on the screen that a cell has.
    fn place_of(self, cell: usize) -> Option<u16> {
        let offset = (self.first..self.end).contains(&cell).then(|| cell - self.first)?;
        Some(self.origin + (offset / self.cells * self.characters) as u16)
    }
}

/// Cells and the characters that they take, across and down.
fn grain(scale: i32) -> [(usize, usize); 2] {
    match usize::try_from(scale) {
        Ok(size @ 1..) => [(1, 2 * size), (1, size)],
        _ => [(DOTS.0 << -scale, 1), (DOTS.1 << -scale, 1)],
    }
}

impl Lens {
    pub fn rescale(&mut self, by: i32) {
        let scale = (self.drawn.get() + by).clamp(SMALLEST, LARGEST);
        self.chosen = Some(scale);
        self.drawn.set(scale);
    }

    /// The state one cell away, or one character away where that is further.
    pub fn neighbour(&self, maze: &Maze, state: Node, across: isize, down: isize) -> Node {
        let ((x, y), (width, height)) = (maze.place(state), maze.size());
        let [stride_x, stride_y] = grain(self.drawn.get()).map(|(cells, _)| cells as isize);
        let x = x.saturating_add_signed(across * stride_x).min(width - 1);
        maze.at(x, y.saturating_add_signed(down * stride_y).min(height - 1)).unwrap_or(state)
    }

    pub fn state_at(&self, maze: &Maze, centre: Node, area: Rect, at: Position) -> Option<Node> {
        let (_, [across, down]) = self.view(maze, centre, area);
        maze.at(across.cell_at(at.x)?, down.cell_at(at.y)?)
    }

    pub fn paint(&self, maze: &Maze, scene: &Scene, area: Rect, buffer: &mut Buffer) {
        let (scale, axes @ [across, down]) = self.view(maze, scene.centre, area);
        self.drawn.set(scale);
        let area = Rect::new(across.origin, down.origin, across.length, down.length);
        if scale > 0 {
            paint_cells(maze, scene, axes, buffer);
        } else if !area.is_empty() {
            paint_dots(maze, scene, axes, area, buffer);
        }
    }

    fn view(&self, maze: &Maze, centre: Node, area: Rect) -> (i32, [Axis; 2]) {
        let ((x, y), (width, height)) = (maze.place(centre), maze.size());
        let axes = |scale| {
            let [across, down] = grain(scale);
            [
                Axis::new(across, width, x, area.x..area.right()),
                Axis::new(down, height, y, area.y..area.bottom()),
            ]
        };
        let fits = |&scale: &i32| {
            let [across, down] = axes(scale);
            (across.end - across.first, down.end - down.first) == (width, height)
        };
        let fitting = (SMALLEST..=LARGEST).rfind(fits).unwrap_or(SMALLEST);
        let scale = self.chosen.map_or(fitting, |chosen| chosen.max(fitting));
        (scale, axes(scale))
    }
}

fn paint_cells(maze: &Maze, scene: &Scene, [across, down]: [Axis; 2], buffer: &mut Buffer) {
    let (width, height) = (across.characters as u16, down.characters as u16);
    for (x, y) in product(across.first..across.end, down.first..down.end) {
        let (Some(state), Some(left), Some(top)) =
            (maze.at(x, y), across.place_of(x), down.place_of(y))
        else {
            continue;
        };
        let (mark, is_chosen) = (scene.mark(state), scene.cursor == Some(state));
        let style = if is_chosen { scene.cursor_style() } else { mark.style(&scene.theme) };
        let middle = Position::new(left + (width - 1) / 2, top + (height - 1) / 2);
        for at in Rect::new(left, top, width, height).positions() {
            let symbol = match mark {
                // Reversed, a block or a shade would hide the cursor.
                Mark::Wall if is_chosen => '#',
                Mark::Front | Mark::Reached | Mark::Quiet if is_chosen => '+',
                Mark::Wall | Mark::Front | Mark::Reached => mark.symbol(),
                _ if at == middle => mark.symbol(),
                _ => ' ',
            };
            buffer[at].set_char(symbol).set_style(style);
        }
    }
}

fn paint_dots(
    maze: &Maze,
    scene: &Scene,
    [across, down]: [Axis; 2],
    area: Rect,
    buffer: &mut Buffer,
) {
    let (side, walls, width) =
        (across.cells / DOTS.0, scene.solver.terrain().walls(), maze.size().0);
    let (columns, rows) = (usize::from(area.width), usize::from(area.height));
    let share = |cell: usize, axis: Axis, dots: usize| {
        ((cell - axis.first) / side) as f64 / (dots - 1) as f64
    };
    let point = |(x, y)| (share(x, across, columns * DOTS.0), 1.0 - share(y, down, rows * DOTS.1));
    let pen = |symbol, style| Pen { style, symbol, is_dashed: false };
    let mut canvas = Canvas::new(area, buffer, scene.theme.markers);

    let corners = product(0..columns, 0..rows);
    for (left, top) in
        corners.map(|(x, y)| (across.first + x * across.cells, down.first + y * down.cells))
    {
        let dots = product(0..DOTS.0, 0..DOTS.1).map(|(x, y)| (left + x * side, top + y * side));
        let dots = dots.filter(|&(x, y)| x < across.end && y < down.end);
        let grounds =
            dots.clone().filter_map(|(x, y)| maze.at(x, y)).map(|state| scene.ground(state));
        let active =
            grounds.into_iter().find(|mark| !matches!(mark, Mark::Quiet | Mark::Unexplored));
        let style = active.map_or(Style::new(), |mark| mark.style(&scene.theme));
        // A dot is a wall if it holds enough of one to cross it.
        let is_wall = |&(x, y): &(usize, usize)| {
            let row = |y| &walls[y * width + x..y * width + across.end.min(x + side)];
            let count = |y| row(y).iter().filter(|&&wall| wall).count();
            (y..down.end.min(y + side)).map(count).sum::<usize>() >= side
        };
        let drawn = dots.filter(is_wall).map(|dot| canvas.dot(point(dot), pen('#', style))).count();
        if let (0, Some(mark), Some(cell)) = (drawn, active, canvas.cell(point((left, top)))) {
            canvas.stamp(cell, mark.symbol(), style);
        }
    }

    let solver = scene.solver;
    let in_view = |&state: &Node| {
        let (x, y) = maze.place(state);
        across.place_of(x).and(down.place_of(y)).map(|_| point((x, y)))
    };
    let front = if scene.is_searching() { solver.search().front() } else { &[] };
    for (states, mark, symbol) in [(front, Mark::Front, '='), (&scene.way, Mark::Fired, 'o')] {
        let pen = pen(symbol, mark.style(&scene.theme));
        states.iter().filter_map(in_view).for_each(|point| canvas.dot(point, pen));
    }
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
