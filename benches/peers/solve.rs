//! The 512x512 maze's problems: `tacit solve`, from files to CSV, against the `pathfinding` crate's
//! searches alone, on a grid that is already in memory.

use pathfinding::prelude::{astar, dijkstra};

use crate::measure;
use crate::support::{Home, data};

const MAP: &str = "maps/maze512-32-9.map";
const SIDE: u32 = 512;
/// The problems are in order of length, so a regular sample has the same mix. The peers would
/// take minutes over all of them.
const EVERY: usize = 40;
/// The peers need whole costs, which are also the fastest to compare. Their ratio is √2 to 9 digits.
const STRAIGHT: u32 = 33_461;
const DIAGONAL: u32 = 47_321;

pub fn run() {
    let map = std::fs::read_to_string(data(MAP)).unwrap();
    let scenario = std::fs::read_to_string(data(&format!("{MAP}.scen"))).unwrap();
    let lines: Vec<_> = scenario.lines().skip(1).step_by(EVERY).collect();
    let open: Vec<_> = map.lines().skip(4).flat_map(str::bytes).map(|cell| cell == b'.').collect();
    let (home, problems): (_, Vec<_>) =
        (Home::new(), lines.iter().map(|line| problem(line)).collect());

    let sample = home.write("sample.scen", lines.join("\n"));
    let mut command = home.command(&format!("solve {} --scen {sample} --format csv", data(MAP)));
    let tacit = measure::seconds(2, || measure::output(&mut command));
    let work = format!("{} problems in the 512x512 maze", problems.len());
    for (peer, is_guided) in [("pathfinding's Dijkstra", false), ("pathfinding's A*", true)] {
        let solve = |&(start, goal, length): &(u32, u32, f64)| {
            let (next, is_goal) = (|&cell: &u32| moves(&open, cell), |&cell: &u32| cell == goal);
            let (_, cost) = match is_guided {
                true => astar(&start, next, |&cell| octile(cell, goal), is_goal).unwrap(),
                false => dijkstra(&start, next, is_goal).unwrap(),
            };
            assert!((f64::from(cost) / f64::from(STRAIGHT) - length).abs() < 1e-3);
        };
        measure::row(&work, tacit, peer, measure::seconds(1, || problems.iter().for_each(solve)));
    }
}

/// The start, the goal and the published length.
fn problem(line: &str) -> (u32, u32, f64) {
    let fields: Vec<f64> = line.split('\t').skip(4).map(|field| field.parse().unwrap()).collect();
    let cell = |at: usize| fields[at + 1] as u32 * SIDE + fields[at] as u32;
    (cell(0), cell(2), fields[4])
}

fn moves(open: &[bool], cell: u32) -> impl Iterator<Item = (u32, u32)> + use<> {
    const STEPS: [(i32, i32); 8] =
        [(-1, -1), (0, -1), (1, -1), (-1, 0), (1, 0), (-1, 1), (0, 1), (1, 1)];
    let at = |dx, dy| {
        let (x, y) = ((cell % SIDE).wrapping_add_signed(dx), (cell / SIDE).wrapping_add_signed(dy));
        (x < SIDE && y < SIDE && open[(y * SIDE + x) as usize]).then(|| y * SIDE + x)
    };
    let step = |(dx, dy)| match (dx, dy) {
        (0, _) | (_, 0) => Some((at(dx, dy)?, STRAIGHT)),
        _ => Some((at(dx, 0).and(at(0, dy)).and(at(dx, dy))?, DIAGONAL)),
    };
    STEPS.map(step).into_iter().flatten()
}

/// The cost between two cells, were there no walls.
fn octile(a: u32, b: u32) -> u32 {
    let (dx, dy) = ((a % SIDE).abs_diff(b % SIDE), (a / SIDE).abs_diff(b / SIDE));
    dx.min(dy) * DIAGONAL + dx.abs_diff(dy) * STRAIGHT
}
