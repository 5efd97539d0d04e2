//! A plan as a figure, in its world's own terms.

use ndarray::Array2;

use super::words;
use crate::neurosolver::{Node, Transition};
use crate::report::{Axis, Bar, Bars, Figure, Grid, Ink, Plot, Series, Shape};
use crate::solve::{Maze, Plan, Solver, WorldKind, letter};

/// A picture has at most this many squares a side. In a larger maze each stands for several cells.
const SQUARES: usize = 128;
/// Outside a maze, a picture has room for this many of a plan's moves.
const MOST_MOVES: usize = 32;
/// More points than this cannot be told apart.
const POINTS: usize = 1000;

/// The rat's way. Only a maze has anything to show when there are no moves.
pub(super) fn plan(solver: &Solver, way: &Plan) -> Option<Figure> {
    let (world, moves) = (solver.terrain().world(), &way.moves[..way.moves.len().min(MOST_MOVES)]);
    let figure = match solver.terrain().kind() {
        WorldKind::Maze(grid) => return Some(maze(solver, grid, way)),
        _ if moves.is_empty() => return None,
        WorldKind::Hanoi(hanoi) => {
            let discs = (1..=hanoi.discs()).map(|disc| format!("disc {disc}"));
            let moved = moves.iter().filter_map(|made| hanoi.moved(made.from, made.to));
            timeline(
                discs.collect(),
                moved.map(|(disc, _, peg)| (disc, letter(peg))),
                "the peg that it goes to",
            )
        }
        WorldKind::Blocks(blocks) => {
            let names = (0..blocks.blocks() as u8).map(|block| format!("block {}", letter(block)));
            let moved = moves.iter().filter_map(|made| blocks.moved(made.from, made.to));
            let moved = moved.map(|(block, support)| (block, support.map_or('_', letter)));
            timeline(names.collect(), moved, "what it goes onto; _ is the table")
        }
        WorldKind::Log(_) | WorldKind::Graph => {
            let bar = |made: &Transition| {
                Bar::new(
                    words::route(world, &[made.from, made.to]),
                    made.cost,
                    words::amount(made.cost),
                    Ink::Accent,
                )
            };
            Figure::new("The cost of each move", Bars(moves.iter().map(bar).collect()))
        }
    };
    Some(match moves.len() < way.moves.len() {
        true => Figure { title: format!("{}: the first {MOST_MOVES}", figure.title), ..figure },
        false => figure,
    })
}

/// A row for each piece of a puzzle and a column for each move, with a letter where the piece goes.
fn timeline(pieces: Vec<String>, moves: impl Iterator<Item = (u8, char)>, letters: &str) -> Figure {
    let moves: Vec<_> = moves.collect();
    let mut values = Array2::from_elem((pieces.len(), moves.len()), f64::NAN);
    let symbols = moves.iter().enumerate().map(|(step, &(piece, place))| {
        values[(usize::from(piece), step)] = 0.0;
        Series::new("", Shape::Symbol(place), Ink::Plain, [(step as f64, f64::from(piece))])
    });
    let symbols = symbols.collect();
    let columns = (1..=moves.len()).map(|step| step.to_string()).collect();
    Figure::new("Each move", Grid { rows: pieces, columns, values, symbols, ..Grid::default() })
        .note(format!("the piece that moves, and {letters}"))
}

/// The walls, with the rat's way drawn between them.
fn maze(solver: &Solver, maze: &Maze, way: &Plan) -> Figure {
    let terrain = solver.terrain();
    let (width, height) = maze.size();
    let scale = width.max(height).div_ceil(SQUARES);
    let mut values = Array2::zeros((height.div_ceil(scale), width.div_ceil(scale)));
    for wall in (0..(width * height) as Node).filter(|&state| terrain.is_wall(state)) {
        let (x, y) = maze.place(wall);
        values[(y / scale, x / scale)] += 1.0 / (scale * scale) as f64;
    }
    values.mapv_inplace(|share: f64| if share > 0.0 { share } else { f64::NAN });
    let place = |state| {
        let (x, y) = maze.place(state);
        let along = |cell| (cell as f64 + 0.5) / scale as f64 - 0.5;
        (along(x), along(y))
    };
    let labels = |cells| (0..cells).step_by(scale).map(|cell: usize| cell.to_string()).collect();
    let goals = solver.problem().goals.iter().copied().map(place);
    let symbols = vec![
        Series::new("the plan", Shape::Line, Ink::Bad, way.states().map(place)),
        Series::new("start", Shape::Symbol('S'), Ink::Plain, [place(way.start)]),
        Series::new("goal", Shape::Symbol('G'), Ink::Plain, goals),
    ];
    let (rows, columns) = (labels(height), labels(width));
    Figure::new("The maze", Grid { rows, columns, values, symbols, ..Grid::default() })
}

/// The cost of each of many plans, from the least.
pub(super) fn costs(costs: &[f64]) -> Figure {
    let mut sorted = costs.to_vec();
    sorted.sort_unstable_by(f64::total_cmp);
    let points = (1..).map(f64::from).zip(sorted).step_by(1 + costs.len() / POINTS);
    let plot = Plot::new(Axis::whole("plans, from the cheapest"), Axis::new("cost").from(0.0));
    Figure::new("The plans' costs", plot.with(Series::new("", Shape::Line, Ink::Accent, points)))
}
