//! A user's own graph: the planned route down the left, with an arrow and a count for each move,
//! and every other state on an arc to its right. Lines between the two are the other moves.

use std::collections::HashMap;

use ratatui::buffer::Buffer;
use ratatui::layout::{Position, Rect};
use ratatui::style::Style;
use ratatui::text::Line;
use ratatui::widgets::Widget;

use super::scene::{LOWER, Scene};
use crate::neurosolver::{Node, Transition};
use crate::report::solve::words;
use crate::report::{Ink, text};
use crate::solve::{Plan, Problem, Terrain};
use crate::tui::chart::{Canvas, Pen};

/// The route's states lie up to this many rows apart before any room is left above and below it.
const ROOMY_PITCH: usize = 8;
/// A column of other states is at least this wide: a mark, a few letters and a gap.
const NARROWEST: usize = 9;
/// Past this many moves among the states in view, only the inspected state's are drawn.
const MOST_LINES: usize = 30;
/// Of the inspected state's moves, this many of the commonest are drawn.
const OWN_LINES: usize = 8;

pub struct Diagram {
    /// The route from the start, and the other states in the order in which they branch off it.
    sides: [Vec<Node>; 2],
    /// What is written beside each of the route's arrows. It is empty if there is no way.
    captions: Vec<String>,
    /// Each state's side, and its place there.
    places: Vec<(usize, usize)>,
}

/// A state as it lies on the screen.
struct Placed {
    state: Node,
    mark: Position,
    name: Rect,
}

impl Diagram {
    pub fn new(terrain: &Terrain, problem: &Problem, plan: Option<&Plan>) -> Self {
        let route = plan.map_or(vec![problem.start], |plan| plan.states().collect());
        let states = terrain.world().states();
        // Breadth-first from the whole route: each state takes the place of the step nearest to it.
        let (mut branch, mut queue) = (vec![usize::MAX; states], route.clone());
        route.iter().enumerate().for_each(|(step, &state)| branch[state as usize] = step);
        for next in 0..states {
            let Some(&from) = queue.get(next) else { break };
            for Transition { to, .. } in terrain.moves(from) {
                if branch[to as usize] == usize::MAX {
                    branch[to as usize] = branch[from as usize];
                    queue.push(to);
                }
            }
        }
        let mut others = queue.split_off(route.len());
        others.extend((0..states as Node).filter(|&state| branch[state as usize] == usize::MAX));
        others.sort_by_key(|&state| branch[state as usize]);

        let (sides, mut places) = ([route, others], vec![(0, 0); states]);
        for (side, states) in sides.iter().enumerate() {
            states.iter().enumerate().for_each(|(at, &state)| places[state as usize] = (side, at));
        }
        Self { sides, places, captions: plan.map_or(Vec::new(), |plan| captions(terrain, plan)) }
    }

    /// The next state up or down a side, or the one as far down the other side.
    pub fn neighbour(&self, state: Node, across: isize, down: isize) -> Node {
        let (side, place) = self.places[state as usize];
        let wanted = &self.sides[side.saturating_add_signed(across).min(1)];
        let next = if wanted.is_empty() { &self.sides[side] } else { wanted };
        let place = (2 * place + 1) * next.len() / (2 * self.sides[side].len());
        next[place.saturating_add_signed(down).min(next.len() - 1)]
    }

    pub fn state_at(&self, scene: &Scene, area: Rect, at: Position) -> Option<Node> {
        let mut placed = self.place(scene, area).into_iter().flatten();
        placed.find(|it| it.mark == at || it.name.contains(at)).map(|it| it.state)
    }

    /// How many states do not fit, in words for the pane's title.
    pub fn note(&self, scene: &Scene, area: Rect) -> String {
        match self.places.len() - self.place(scene, area).iter().map(Vec::len).sum::<usize>() {
            0 => "the route, and the rest".into(),
            hidden => format!("{} out of view", text::fixed(hidden as f64, 0)),
        }
    }

    pub fn paint(&self, scene: &Scene, area: Rect, buffer: &mut Buffer) {
        let [route, others] = self.place(scene, area);
        self.paint_moves(scene, route.iter().chain(&others), area, buffer);
        for [above, below] in route.array_windows() {
            let has_fired =
                scene.way.array_windows().any(|&ends| ends == [above.state, below.state]);
            let style = scene.theme.ink(if has_fired { LOWER } else { Ink::Plain });
            let Position { x, y } = above.mark;
            let caption = &self.captions[self.places[above.state as usize].1];
            if below.mark.y == y + 1 {
                let beside = Rect::new(x + 1, y, area.right() - x - 1, 1);
                Line::styled(format!("↓{caption}"), style).render(beside, buffer);
                continue;
            }
            for y in y + 1..below.mark.y {
                let symbol = if y + 1 == below.mark.y { '▼' } else { '│' };
                stamp(buffer, Position::new(x, y), symbol, style);
            }
            let left =
                Rect::new(area.x, y.midpoint(below.mark.y), (x - area.x).saturating_sub(1), 1);
            let faint = if has_fired { style } else { scene.theme.ink(Ink::Faint) };
            Line::styled(caption, faint).right_aligned().render(left, buffer);
        }
        for Placed { state, mark, name } in route.into_iter().chain(others) {
            let (symbol, style) = scene.label_mark(state);
            stamp(buffer, mark, symbol, style);
            name.positions().for_each(|at| buffer[at].reset());
            let words = scene.solver.terrain().world().name(state);
            Line::styled(text::cut(&words, name.width.into()), style).render(name, buffer);
        }
    }

    /// The states of each side that fit. Each side shows the part that holds the scene's centre.
    fn place(&self, scene: &Scene, area: Rect) -> [Vec<Placed>; 2] {
        let (width, height) = (usize::from(area.width), usize::from(area.height));
        if width < 2 * NARROWEST || height == 0 {
            return Default::default();
        }
        let name_width = |&state: &Node| text::width(&scene.solver.terrain().world().name(state));
        let in_view = |side: usize, room: usize| {
            let (states, (centred, place)) =
                (&self.sides[side], self.places[scene.centre as usize]);
            let (shown, place) = (states.len().min(room), if centred == side { place } else { 0 });
            &states[place.saturating_sub(shown / 2).min(states.len() - shown)..][..shown]
        };
        let place = |state, (x, y): (usize, usize), name_x: usize, name_width: usize| Placed {
            state,
            mark: Position::new(area.x + x as u16, area.y + y as u16),
            name: Rect::new(area.x + name_x as u16, area.y + y as u16, name_width as u16, 1),
        };

        let route = in_view(0, height);
        let pitch = ((height - 1) / (route.len() - 1).max(1)).clamp(1, ROOMY_PITCH);
        let pitch = pitch.max(height / route.len());
        let caption_width = self.captions.iter().map(|it| text::width(it)).max().unwrap_or(0);
        let widest = route.iter().map(name_width).max().unwrap_or(0).max(caption_width);
        let least = if self.sides[1].is_empty() { width * 2 / 5 } else { width / 4 };
        let spine = (widest + 2).clamp(least, width * 2 / 5);
        let top = (height - 1 - (route.len() - 1) * pitch) / 2;
        let route = route.iter().enumerate().map(|(at, state)| {
            let name = name_width(state).min(spine - 1);
            place(*state, (spine, top + at * pitch), spine - 1 - name, name)
        });

        // With no row between the route's states, its captions stand to their right.
        let left = (spine + 3 + if pitch == 1 { caption_width } else { 0 }).min(width - NARROWEST);
        let others = in_view(1, (width - left) / NARROWEST * height);
        let columns = others.len().div_ceil(height).max(1);
        let rows = others.len().div_ceil(columns);
        let slot = match columns {
            1 => (others.iter().map(name_width).max().unwrap_or(0) + 3).min((width - left) * 2 / 3),
            _ => (width - left) / columns,
        };
        let others = others.iter().enumerate().map(|(at, state)| {
            let (row, column) = (at / columns, at % columns);
            let along = (row as f64 + 0.5) / rows as f64;
            // On an arc, no line between two of these states crosses a name.
            let spare = (width - left - columns * slot).min(width / 2) as f64;
            let x =
                left + column * slot + (spare * (1.0 - 0.6 * (2.0 * along - 1.0).powi(2))) as usize;
            let name = name_width(state).min(slot - 3);
            place(*state, (x, (along * height as f64) as usize), x + 2, name)
        });
        [route.collect(), others.collect()]
    }

    /// Lines for the moves that are not on the route. Those of the inspected state, and those that
    /// the rat has made, stand out and end in an arrow.
    fn paint_moves<'a>(
        &self,
        scene: &Scene,
        placed: impl Iterator<Item = &'a Placed> + Clone,
        area: Rect,
        buffer: &mut Buffer,
    ) {
        let marks: HashMap<Node, Position> = placed.clone().map(|it| (it.state, it.mark)).collect();
        let has_line = |&(from, to): &(Node, Node)| {
            let (side, place) = self.places[from as usize];
            let is_on_route = side == 0 && self.places[to as usize] == (0, place + 1);
            from != to && !is_on_route && marks.contains_key(&from) && marks.contains_key(&to)
        };
        let (connections, ends) = (scene.solver.connections(), |it: Transition| (it.from, it.to));
        let all = placed.flat_map(|it| connections.successors(it.state)).map(ends).filter(has_line);
        let mut lines = Vec::from_iter(all.take(MOST_LINES + 1).map(|ends| (ends, Ink::Faint)));
        if lines.len() > MOST_LINES {
            lines.clear();
        }
        let mut own = Vec::from_iter(connections.successors(scene.inspected()));
        own.sort_by(|a, b| b.count.total_cmp(&a.count));
        lines.extend(
            own.into_iter().map(ends).filter(has_line).take(OWN_LINES).map(|it| (it, Ink::Plain)),
        );
        let made = scene.way.array_windows().map(|&[from, to]| (from, to));
        lines.extend(made.filter(has_line).map(|ends| (ends, LOWER)));

        // A line leaves and meets a state on the side that faces the middle.
        let port = |state: Node| match self.places[state as usize].0 {
            0 => (Position { x: marks[&state].x + 1, ..marks[&state] }, '◀'),
            _ => (Position { x: marks[&state].x - 1, ..marks[&state] }, '▶'),
        };
        let point = |x: f64, y: f64| {
            let share =
                |at: f64, start: u16, all: u16| (at + 0.5 - f64::from(start)) / f64::from(all);
            (share(x, area.x, area.width), 1.0 - share(y, area.y, area.height))
        };
        let mut canvas = Canvas::new(area, buffer, scene.theme.markers);
        for &((from, to), ink) in &lines {
            let [(start, side), (end, other_side)] = [from, to].map(port);
            let [(x0, y0), (x1, y1)] = [start, end].map(|at| (f64::from(at.x), f64::from(at.y)));
            // Between two states of one side, a line bows toward the middle.
            let toward = if side != other_side {
                0.0
            } else if side == '◀' {
                1.0
            } else {
                -1.0
            };
            let bow = toward * ((y1 - y0).abs() / 2.0 + 1.0).min(f64::from(area.width) / 8.0);
            let along =
                |t: f64| point(x0 + t * (x1 - x0) + 4.0 * bow * t * (1.0 - t), y0 + t * (y1 - y0));
            let pen = Pen { style: scene.theme.ink(ink), symbol: '.', is_dashed: false };
            let points: [_; 13] = std::array::from_fn(|step| along(step as f64 / 12.0));
            points.array_windows().for_each(|&[a, b]| canvas.line(a, b, pen));
        }
        for ((_, to), ink) in lines.into_iter().filter(|line| line.1 != Ink::Faint) {
            let (at, arrow) = port(to);
            stamp(buffer, at, arrow, scene.theme.ink(ink));
        }
    }
}

/// For each move of a plan, its cost and how often it was seen, as far as either says anything.
fn captions(terrain: &Terrain, plan: &Plan) -> Vec<String> {
    let has_costs = plan.moves.iter().any(|made| made.cost != 1.0);
    let has_counts = terrain.kind().log().is_some() || plan.moves.iter().any(|it| it.count > 1.0);
    let caption = |&made: &Transition| {
        let (count, visits) = terrain.frequency(made);
        let count = format!("{} of {}", text::fixed(count, 0), text::fixed(visits, 0));
        let cost = format!("cost {}", words::amount(made.cost));
        Vec::from_iter(has_costs.then_some(cost).into_iter().chain(has_counts.then_some(count)))
            .join(", ")
    };
    plan.moves.iter().map(caption).collect()
}

fn stamp(buffer: &mut Buffer, at: Position, symbol: char, style: Style) {
    buffer[at].reset();
    buffer[at].set_char(symbol).set_style(style);
}
