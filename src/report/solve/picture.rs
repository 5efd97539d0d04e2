//! A run as figures: the way through a maze, and how search grew.

use ndarray::Array2;

use crate::neurosolver::Node;
use crate::report::{Axis, Figure, Grid, Ink, Plot, Series, Shape};
use crate::solve::{self, Plan, Solver};

/// A picture has at most this many squares a side. In a larger maze each stands for several cells.
const SQUARES: usize = 128;

/// The walls, with the rat's way drawn between them, if the world is a maze.
pub(super) fn maze(solver: &Solver, way: &Plan) -> Option<Figure> {
    let terrain = solver.terrain();
    let solve::Shape::Maze(maze) = terrain.world().shape() else { return None };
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
        Series::new("the rat's way", Shape::Line, Ink::Bad, way.states().map(place)),
        Series::new("start", Shape::Symbol('S'), Ink::Plain, [place(way.start)]),
        Series::new("goal", Shape::Symbol('G'), Ink::Plain, goals),
    ];
    let (rows, columns, unit) = (labels(height), labels(width), "share of wall".into());
    Some(Figure::new("The maze", Grid { rows, columns, values, unit, symbols, ..Grid::default() }))
}

/// How many columns the latest search had reached after each wave.
pub(super) fn search(solver: &Solver) -> Figure {
    /// More points than this cannot be told apart.
    const POINTS: usize = 1000;
    let search = solver.search();
    let waves =
        (0..search.waves()).step_by(1 + search.waves() as usize / POINTS).chain([search.waves()]);
    let points = waves.map(|waves| (f64::from(waves), search.reached_by(waves) as f64));
    let plot = Plot::new(Axis::whole("waves"), Axis::whole("columns reached").from(0.0));
    Figure::new(
        "Search from the goal",
        plot.with(Series::new("columns", Shape::Line, Ink::Accent, points)),
    )
}
