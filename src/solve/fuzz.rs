//! Damaged mazes, maps, tables and scenarios are read or refused, and whatever is read can be solved.

use rand::rngs::Xoshiro256PlusPlus;
use rand::seq::IndexedRandom;
use rand::{RngExt, SeedableRng};

use super::*;
use crate::Error;
use crate::data::{ReadOptions, Source, Table};

const MAP: &str = "type octile\nheight 3\nwidth 4\nmap\n..@.\n.T..\n....\n";
const SPLINTERS: [&str; 16] = [
    "\n",
    "\r",
    "\t",
    " ",
    "#",
    "S",
    "G",
    ",",
    "0",
    "-1",
    "é",
    "\u{feff}",
    "map",
    "\"",
    "1e999",
    "18446744073709551616",
];

/// Copies of `text`, each with a few bytes cut, doubled, changed or added.
fn damaged(text: &'static str) -> impl Iterator<Item = Source> {
    let mut rng = Xoshiro256PlusPlus::seed_from_u64(7);
    (0..1500).map(move |_| {
        let mut bytes = text.as_bytes().to_vec();
        for _ in 0..rng.random_range(1..4) {
            let start = rng.random_range(0..=bytes.len());
            let end = bytes.len().min(start + rng.random_range(0..4));
            let new = match rng.random_range(0..5) {
                0 => Vec::new(),
                1 => bytes[start..end].repeat(2),
                2 => vec![rng.random()],
                _ => SPLINTERS.choose(&mut rng).unwrap().as_bytes().to_vec(),
            };
            bytes.splice(start..end, new);
        }
        Source::new("damaged", bytes)
    })
}

fn read(source: &Source) -> Result<Terrain, Error> {
    if Maze::is_in(source) {
        return Maze::read(source).map(Terrain::new);
    }
    let table = Table::read(source, &ReadOptions::default())?;
    Graph::read(&table, &ColumnNames::default(), &mut Vec::new()).map(Terrain::new)
}

#[test]
fn a_damaged_world_is_refused_or_can_be_solved() {
    let table = "from,to,cost,count\na,b,1,2\nb,c,2.5,1\nc,a,0,3\n";
    let log = "case,state,time\n1,new,1\n1,paid,2\n2,new,3\n2,done,4\n";
    for text in ["#####\n#S..#\n#.#G#\n#####\n", MAP, table, log] {
        let mut solved = 0;
        for terrain in damaged(text).filter_map(|source| read(&source).ok()) {
            let Ok(problem) = terrain.suggest(None, &[]) else { continue };
            let layers = terrain.layers(&problem.goals);
            let reachable = layers.concat().contains(&problem.start);
            let plan = Solver::new(terrain, problem, Objective::Shortest, None).run();
            assert_eq!(plan.is_some(), reachable);
            solved += 1;
        }
        assert!(solved > 10, "only {solved} damaged copies of {text:?} were read");
    }
}

#[test]
fn a_damaged_scenario_gives_only_problems_that_fit() {
    let terrain = read(&Source::new("map", MAP.as_bytes())).unwrap();
    let scenarios = damaged("version 1\n0\tm.map\t4\t3\t0\t0\t3\t2\t5\n1 m.map 4 3 3 0 0 2 5\n");
    let problems =
        scenarios.flat_map(|source| read_scenario(&source, &terrain).unwrap_or_default());
    assert!(problems.inspect(|problem| terrain.check(problem).unwrap()).count() > 100);
}
