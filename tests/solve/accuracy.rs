//! Moving AI's benchmarks, against their published lengths.

use crate::rows;
use crate::support::{Home, data};

const ARENA: (&str, &str) = ("arena.map", "arena.map.scen");
const ROOMS: (&str, &str) = ("room-64-64-8.map", "room-64-64-8-even-1.scen");
const MAZE: (&str, &str) = ("maze512-32-9.map", "maze512-32-9.map.scen");
/// The least exact of the files has four decimals.
const ROUNDING: f64 = 1e-4;

/// Solves a scenario, walks each path over the map's own text, and gives how much longer than its
/// published length each one is.
fn excesses((map, scenario): (&str, &str), options: &str) -> Vec<f64> {
    let (map, scenario) = (data(&format!("maps/{map}")), data(&format!("maps/{scenario}")));
    let plans =
        rows(&Home::new().run(&format!("solve {map} --scen {scenario} --format csv {options}")));
    let [grid, problems] = [&map, &scenario].map(|path| std::fs::read_to_string(path).unwrap());
    let grid: Vec<_> = grid.lines().skip(4).map(str::as_bytes).collect();
    let problems: Vec<Vec<_>> =
        problems.lines().skip(1).map(|line| line.split('\t').collect()).collect();
    assert_eq!(plans.len(), problems.len());
    let mut excesses = Vec::new();
    for (plan, problem) in plans.iter().zip(&problems) {
        let cell = |name: &str| -> (usize, usize) {
            name.split_once(',').map(|(x, y)| (x.parse().unwrap(), y.parse().unwrap())).unwrap()
        };
        let path: Vec<_> = plan[4].split(' ').map(cell).collect();
        assert_eq!(
            [path[0], path[path.len() - 1]],
            [4, 6].map(|at| cell(&problem[at..at + 2].join(",")))
        );
        let step = |&[(x, y), (to_x, to_y)]: &[(usize, usize); 2]| {
            assert!([grid[y][to_x], grid[to_y][x], grid[to_y][to_x]] == [b'.'; 3]);
            assert_eq!(x.abs_diff(to_x).max(y.abs_diff(to_y)), 1);
            ((x.abs_diff(to_x) + y.abs_diff(to_y)) as f64).sqrt()
        };
        let walked: f64 = path.array_windows().map(step).sum();
        assert!((walked - plan[3].parse::<f64>().unwrap()).abs() < 1e-3);
        excesses.push(walked - problem[8].parse::<f64>().unwrap());
    }
    let exact = excesses.iter().filter(|excess| excess.abs() < ROUNDING).count();
    let mean = excesses.iter().sum::<f64>() / plans.len() as f64;
    println!("{map} {options}: {exact} of {} at their length, mean excess {mean:.3}", plans.len());
    excesses
}

#[test]
#[ignore = "needs TACIT_DATA"]
fn every_problem_is_solved_at_its_published_length() {
    let paper = "--method paper";
    for (files, options) in [(ARENA, ""), (ROOMS, ""), (MAZE, ""), (ARENA, paper), (ROOMS, paper)] {
        assert!(excesses(files, options).iter().all(|excess| excess.abs() < ROUNDING));
    }
}

#[test]
#[ignore = "needs TACIT_DATA"]
fn statistical_strengths_give_valid_plans_that_may_be_longer() {
    for files in [ARENA, ROOMS] {
        let excesses = excesses(files, "--method paper --learning statistical");
        assert!(excesses.iter().all(|&excess| excess > -ROUNDING));
    }
}

#[test]
#[ignore = "needs TACIT_DATA"]
#[cfg(target_os = "linux")]
fn the_trace_of_the_largest_maze_needs_under_100_mb() {
    let (home, map) = (Home::new(), data("maps/maze512-32-9.map"));
    let mut bench =
        crate::support::Pty::start(&home, &format!("solve {map} --from 373,48 --to 235,236"));
    bench
        .wait_for("searching")
        .send("\x1b[F")
        .wait_for("has arrived")
        .send("\x1b[H")
        .wait_for("wants");
    let megabytes = bench.peak_memory();
    println!("The workbench, with the longest problem's whole trace: {megabytes:.0} MB");
    assert!(megabytes < 100.0);
}
