//! Moving AI's `.scen` files: lists of problems on one map.

use super::world::lines;
use super::{Problem, Terrain, WorldKind};
use crate::Error;
use crate::data::Source;

/// The fields that end a problem's line. The map's name comes before them, and may hold spaces.
const FIELDS: &str = "width, height, start x, start y, goal x, goal y, length";

/// Reads the problems of a scenario, and checks that they fit the terrain. The published lengths
/// are not used.
pub fn read_scenario(source: &Source, terrain: &Terrain) -> Result<Vec<Problem>, Error> {
    let WorldKind::Maze(maze) = terrain.kind() else {
        return Err(Error::new(source.name(), "a scenario needs a maze or a map as its world"));
    };
    let read = |line: &str| {
        let numbers = line.split_whitespace().rev().skip(1).map_while(|field| field.parse().ok());
        let [goal_y, goal_x, y, x, height, width] = numbers.take(6).collect::<Vec<usize>>()[..]
        else {
            return Err(format!("a problem needs a bucket, a map, and then {FIELDS}"));
        };
        let (own_width, own_height) = maze.size();
        // Some published scenarios give the height first.
        if ![(width, height), (height, width)].contains(&maze.size()) {
            return Err(format!(
                "this is for a map of {width}x{height}, but the world is {own_width}x{own_height}"
            ));
        }
        let cell = |x, y| maze.at(x, y).ok_or_else(|| format!("{x},{y} is off the map"));
        let problem = Problem { start: cell(x, y)?, goals: vec![cell(goal_x, goal_y)?] };
        terrain.check(&problem).map_err(|error| error.to_string())?;
        Ok(problem)
    };
    let text = source.text();
    let problems: Vec<_> = lines(&text)
        .map(|(number, line)| (number, line.trim()))
        .filter(|(_, line)| !line.is_empty() && !line.to_lowercase().starts_with("version"))
        .map(|(number, line)| read(line).map_err(|fault| Error::at(source.name(), number, fault)))
        .collect::<Result<_, _>>()?;
    if problems.is_empty() {
        return Err(Error::new(source.name(), "there are no problems in it"));
    }
    Ok(problems)
}

#[cfg(test)]
mod tests {
    use super::super::Maze;
    use super::*;

    fn read(text: &'static str) -> Result<Vec<Problem>, String> {
        let terrain = Terrain::new(Maze::read(&Source::new("m", &b"..#\n..."[..])).unwrap());
        read_scenario(&Source::new("s", text.as_bytes()), &terrain).map_err(|e| e.to_string())
    }

    #[test]
    fn fields_may_be_split_by_tabs_or_spaces() {
        let problems =
            read("version 1\r\n0\tmy map 2\t3\t2\t0\t0\t2\t1\t3\r\n\r\n0 m 3 2 1 1 1 0 1.0");
        let expected = [(0, 5), (4, 1)].map(|(start, goal)| Problem { start, goals: vec![goal] });
        assert_eq!(problems, Ok(expected.to_vec()));
    }

    #[test]
    fn a_problem_that_does_not_fit_names_its_line() {
        for (text, fault) in [
            ("version 1\n0 m 9 9 0 0 1 1 1", "s, line 2: this is for a map of 9x9"),
            ("0 m 3 2 0 0 3 1 1", "s, line 1: 3,1 is off the map"),
            ("0 m 3 2 0 0 2 0 1", "s, line 1: 2,0 is a wall"),
            ("0 m 3 2 0 0 1 1", "s, line 1: a problem needs"),
            ("version 1\n", "s: there are no problems"),
        ] {
            assert!(read(text).unwrap_err().starts_with(fault), "{:?}", read(text));
        }
    }
}
