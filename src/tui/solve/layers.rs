//! A puzzle's states as rows of names: the farthest from the goal at the top, the goal at the foot.

use std::cmp::Ordering;
use std::collections::HashMap;

use ratatui::buffer::Buffer;
use ratatui::layout::{Position, Rect};
use ratatui::text::{Line, Span};
use ratatui::widgets::Widget;

use super::scene::{LOWER, Scene};
use crate::neurosolver::Node;
use crate::report::{Ink, text};
use crate::solve::Terrain;
use crate::tui::chart::{Canvas, Pen};

/// The width of each margin: the left has a row's distance, the right how many states don't fit.
const MARGINS: (u16, u16) = (5, 7);
/// Rows lie at most this far apart.
const WIDEST_PITCH: usize = 6;
/// Past this many moves between the states in view, their lines would be a blur.
const MOST_LINES: usize = 150;

pub struct Layers {
    /// From the top down. Every move of a puzzle can be undone, so each state is in one of them.
    rows: Vec<Vec<Node>>,
    /// Each state's row, and its place in it.
    places: Vec<(u32, u32)>,
}

/// A row as it lies on the screen.
struct PlacedRow {
    row: usize,
    y: u16,
    labels: Vec<(Node, Rect, String)>,
}

impl Layers {
    pub fn of(terrain: &Terrain, goals: &[Node]) -> Self {
        let (mut rows, mut places) =
            (terrain.layers(goals), vec![(0, 0); terrain.world().states()]);
        rows.reverse();
        for (row, states) in (0..).zip(&rows) {
            (0..).zip(states).for_each(|(place, &state)| places[state as usize] = (row, place));
        }
        Self { rows, places }
    }

    /// The next state along a row, or the one as far along the next row.
    pub fn neighbour(&self, state: Node, across: isize, down: isize) -> Node {
        let (row, place) = self.place(state);
        let next = &self.rows[row.saturating_add_signed(down).min(self.rows.len() - 1)];
        let place = (2 * place + 1) * next.len() / (2 * self.rows[row].len());
        next[place.saturating_add_signed(across).min(next.len() - 1)]
    }

    pub fn state_at(&self, scene: &Scene, area: Rect, at: Position) -> Option<Node> {
        let mut labels = self.placed_rows(scene, area).into_iter().flat_map(|placed| placed.labels);
        labels.find(|(_, place, _)| place.contains(at)).map(|(state, ..)| state)
    }

    pub fn paint(&self, scene: &Scene, area: Rect, buffer: &mut Buffer) {
        let placed_rows = self.placed_rows(scene, area);
        paint_moves(scene, &placed_rows, area, buffer);
        let faint = scene.theme.ink(Ink::Faint);
        for PlacedRow { row, y, labels } in placed_rows {
            let (line, distance) = (Rect { y, height: 1, ..area }, self.rows.len() - 1 - row);
            Line::from(Span::styled(format!("{distance:>4}"), faint)).render(line, buffer);
            if let hidden @ 1.. = self.rows[row].len() - labels.len() {
                let more = Span::styled(format!("+{hidden}"), faint);
                Line::from(more).right_aligned().render(line, buffer);
            }
            for (state, place, label) in labels {
                place.positions().for_each(|at| buffer[at].reset());
                Line::styled(label, scene.label_mark(state).1).render(place, buffer);
            }
        }
    }

    fn place(&self, state: Node) -> (usize, usize) {
        let (row, place) = self.places[state as usize];
        (row as usize, place as usize)
    }

    /// The rows that fit around the scene's centre. Each shows the part that the rat went through.
    fn placed_rows(&self, scene: &Scene, area: Rect) -> Vec<PlacedRow> {
        let height = usize::from(area.height);
        let pitch = ((height - 1) / (self.rows.len() - 1).max(1)).clamp(1, WIDEST_PITCH);
        let shown = self.rows.len().min(height.div_ceil(pitch));
        let first =
            self.place(scene.centre).0.saturating_sub(shown / 2).min(self.rows.len() - shown);
        let top = usize::from(area.y) + (height - 1 - (shown - 1) * pitch) / 2;
        let wanted = scene.way.iter().chain([&scene.centre]).map(|&state| self.place(state));
        let wanted: HashMap<_, _> =
            wanted.filter(|(row, _)| (first..first + shown).contains(row)).collect();
        let placed = |row: usize| {
            let y = (top + (row - first) * pitch) as u16;
            let line = Rect {
                x: area.x + MARGINS.0,
                y,
                width: area.width.saturating_sub(MARGINS.0),
                height: 1,
            };
            PlacedRow {
                row,
                y,
                labels: labels(
                    scene,
                    &self.rows[row],
                    wanted.get(&row).copied().unwrap_or(0),
                    line,
                ),
            }
        };
        (first..first + shown).map(placed).collect()
    }
}

/// As many of `states` as fit along `line`, evenly spread, and the one at `wanted` among them.
fn labels(scene: &Scene, states: &[Node], wanted: usize, line: Rect) -> Vec<(Node, Rect, String)> {
    let (world, mut room) = (scene.solver.terrain().world(), usize::from(line.width));
    // A label is a symbol and a name, and has a gap after it.
    let widths = states.iter().take(room).map(|&state| text::width(&world.name(state)) + 2);
    let slot = widths.max().unwrap_or(1);
    if slot * states.len() > room {
        room = room.saturating_sub(MARGINS.1.into());
    }
    let shown = states.len().min(room / slot);
    if shown == 0 {
        return Vec::new();
    }
    let first = (wanted / shown * shown).min(states.len() - shown);
    let place = |(index, &state): (usize, &Node)| {
        // In a full row the symbol touches the name, unless it is a letter and would join it.
        let symbol = scene.label_mark(state).0;
        let space = if room / shown > slot || symbol.is_alphabetic() { " " } else { "" };
        let label = format!("{symbol}{space}{}", world.name(state));
        let width = text::width(&label);
        let x = (room * (2 * index + 1) / shown).saturating_sub(width) / 2;
        (
            state,
            Rect { x: line.x + x as u16, width: width as u16, ..line }.intersection(line),
            label,
        )
    };
    states[first..first + shown].iter().enumerate().map(place).collect()
}

/// Lines for the learned moves that lead one row nearer to the goal, for the inspected column's
/// other moves, and for the rat's own way.
fn paint_moves(scene: &Scene, placed_rows: &[PlacedRow], area: Rect, buffer: &mut Buffer) {
    /// Heights in rows, from the top of a name.
    const BELOW: f64 = 1.1;
    const ABOVE: f64 = -0.1;
    const BRACKET: f64 = -0.7;
    if !matches!(placed_rows, [above, below, ..] if below.y - above.y > 1) {
        return;
    }
    let places = placed_rows
        .iter()
        .flat_map(|placed| placed.labels.iter().map(|it| (it.0, (placed.row, it.1))));
    let places: HashMap<Node, (usize, Rect)> = places.collect();
    let point = |place: Rect, edge: f64| {
        let x = f64::from(place.x - area.x) + f64::from(place.width) / 2.0;
        (
            x / f64::from(area.width),
            1.0 - (f64::from(place.y - area.y) + edge) / f64::from(area.height),
        )
    };
    let mut canvas = Canvas::new(area, buffer, scene.theme.markers);
    let mut draw = |(from, to), ink, symbol| {
        let (Some(&(from_row, from)), Some(&(to_row, to))) = (places.get(&from), places.get(&to))
        else {
            return;
        };
        // A line joins the facing edges of two names. Along a row, it is a bracket above them.
        let corners = match to_row.cmp(&from_row) {
            Ordering::Greater => &[(from, BELOW), (to, ABOVE)][..],
            Ordering::Less => &[(from, ABOVE), (to, BELOW)],
            Ordering::Equal if from == to => &[],
            Ordering::Equal => &[(from, ABOVE), (from, BRACKET), (to, BRACKET), (to, ABOVE)],
        };
        let pen = Pen { style: scene.theme.ink(ink), symbol, is_dashed: false };
        for &[(from, start), (to, end)] in corners.array_windows() {
            canvas.line(point(from, start), point(to, end), pen);
        }
    };
    let sources =
        placed_rows.iter().flat_map(|placed| placed.labels.iter().map(|it| (it.0, placed.row)));
    let moves = sources.flat_map(|(from, row)| {
        let successors =
            scene.solver.connections().successors(from).map(|made| (made.from, made.to));
        let places = &places;
        successors.filter(move |(_, to)| places.get(to).is_some_and(|place| place.0 == row + 1))
    });
    let moves: Vec<_> = moves.take(MOST_LINES + 1).collect();
    if moves.len() <= MOST_LINES {
        moves.into_iter().for_each(|ends| draw(ends, Ink::Faint, '.'));
    }
    let own = scene.solver.connections().successors(scene.inspected()).take(MOST_LINES);
    own.for_each(|made| draw((made.from, made.to), Ink::Plain, '.'));
    scene.way.array_windows().for_each(|&[from, to]| draw((from, to), LOWER, '*'));
}
