//! Mazes on a grid: plain text with four neighbours, and Moving AI maps with eight.

use std::f64::consts::SQRT_2;

use super::drawing::{self, Line, Row, lines};
use super::names::no_such_state;
use super::space::{World, within_limit};
use crate::Error;
use crate::data::Source;
use crate::neurosolver::{Node, Transition};

/// The steps to a cell's neighbours, in ascending order of the neighbour's number.
const NEIGHBOURS: [(isize, isize); 8] =
    [(-1, -1), (0, -1), (1, -1), (-1, 0), (1, 0), (-1, 1), (0, 1), (1, 1)];

/// A grid of cells, numbered row by row from the top left.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Maze {
    width: usize,
    walls: Vec<bool>,
    diagonals: bool,
    start: Option<Node>,
    goals: Vec<Node>,
}

impl Maze {
    /// Whether a file holds a maze or a map, and not a table: it opens as a map does, or most of
    /// its opening lines are drawn with nothing but a maze's characters.
    pub(crate) fn is_in(source: &Source) -> bool {
        /// Enough lines to outvote a title or a typo.
        const SAMPLE: usize = 9;
        let text = source.text();
        let lines = lines(&text).map(|(number, line)| (number, line.trim()));
        let lines: Vec<_> = lines.filter(|(_, line)| !line.is_empty()).take(SAMPLE).collect();
        let drawn =
            lines.iter().filter(|(_, line)| line.chars().all(|c| "#. \u{a0}SGsg".contains(c)));
        source.extension() == "map"
            || lines.first().is_some_and(|&line| header(line).0 == "type")
                && lines.iter().any(|&line| header(line).0 == "map")
            || !lines.is_empty() && 2 * drawn.count() >= lines.len()
    }

    /// Reads a text maze, or a Moving AI map if the file opens with `type`.
    pub fn read(source: &Source) -> Result<Self, Error> {
        let text = source.text();
        // Every row has a cell, so this keeps a huge file from being gathered into memory.
        within_limit(source.name(), lines(&text).count() as f64)?;
        let lines: Vec<_> = lines(&text).collect();
        match lines.iter().find(|(_, line)| !line.trim().is_empty()) {
            None => Err(Error::new(source.name(), "there is no maze in it")),
            Some(&line) if header(line).0 == "type" => Self::from_map(source.name(), &lines),
            Some(_) => Self::from_text(source.name(), &drawing::rows(source.name(), &lines)?),
        }
    }

    fn blank(name: &str, width: usize, height: usize, diagonals: bool) -> Result<Self, Error> {
        within_limit(&format!("{name}, at {width}x{height},"), width as f64 * height as f64)?;
        let walls = vec![false; width * height];
        Ok(Self { width, walls, diagonals, start: None, goals: Vec::new() })
    }

    fn from_text(name: &str, rows: &[Row]) -> Result<Self, Error> {
        let width = rows.iter().map(|row| row.cells().count()).max().unwrap_or(0);
        let mut maze = Self::blank(name, width, rows.len(), false)?;
        for (y, row) in rows.iter().enumerate() {
            for (x, (column, cell)) in row.cells().enumerate() {
                let state = (y * width + x) as Node;
                let fault =
                    |message| Error::at(name, row.line, format!("column {column}: {message}"));
                match cell.to_ascii_uppercase() {
                    '#' => maze.walls[state as usize] = true,
                    ' ' | '\u{a0}' | '.' => {}
                    'G' => maze.goals.push(state),
                    'S' if maze.start.is_none() => maze.start = Some(state),
                    'S' => Err(fault("a second S; a maze has one start".into()))?,
                    _ => Err(fault(format!(
                        "{cell:?} is not part of a maze; use # for a wall, a space or a dot for floor, S and G"
                    )))?,
                }
            }
        }
        // Editors trim spaces from the end of a row, but a missing dot is a mistake.
        if rows.iter().any(|row| row.cells().any(|(_, cell)| cell == '.')) {
            let lengths = rows.iter().map(|row| (row.line, row.cells().count()));
            let mut sorted: Vec<_> = lengths.clone().map(|(_, cells)| cells).collect();
            check_widths(name, lengths, *sorted.select_nth_unstable(rows.len() / 2).1)?;
        }
        Ok(maze)
    }

    fn from_map(name: &str, lines: &[Line]) -> Result<Self, Error> {
        let Some(end) = lines.iter().position(|&line| header(line).0 == "map") else {
            return Err(Error::new(name, "the header needs a last line that says map"));
        };
        let size = |key: &str| {
            let Some(&line) = lines[..end].iter().find(|&&line| header(line).0 == key) else {
                return Err(Error::new(name, format!("the header needs a {key} line")));
            };
            let size = header(line).1.parse().ok().filter(|&size: &usize| size > 0);
            let fault = format!("the {key} must be a whole number from 1 up");
            size.ok_or_else(|| Error::at(name, line.0, fault))
        };
        let (width, height) = (size("width")?, size("height")?);
        let mut maze = Self::blank(name, width, height, true)?;
        let rows = lines[end + 1..].iter().map(|&(line, row)| (line, row.trim()));
        let rows: Vec<_> = rows.filter(|row| !row.1.is_empty()).collect();
        check_widths(name, rows.iter().map(|&(line, row)| (line, row.chars().count())), width)?;
        if rows.len() != height {
            let fault = format!("the header says {height} rows, but there are {}", rows.len());
            return Err(Error::new(name, fault));
        }
        let cells = rows.iter().flat_map(|&(line, row)| row.chars().map(move |cell| (line, cell)));
        for (wall, (line, cell)) in maze.walls.iter_mut().zip(cells) {
            *wall = match cell {
                '.' | 'G' | 'S' => false,
                '@' | 'O' | 'T' | 'W' => true,
                _ => {
                    let fault = format!(
                        "{cell:?} is no terrain; use . G S for floor and @ O T W for walls"
                    );
                    return Err(Error::at(name, line, fault));
                }
            };
        }
        Ok(maze)
    }

    /// The width and the height, in cells.
    pub fn size(&self) -> (usize, usize) {
        (self.width, self.walls.len() / self.width)
    }

    /// The state at `x,y`, if that is on the grid.
    pub fn at(&self, x: usize, y: usize) -> Option<Node> {
        let (width, height) = self.size();
        (x < width && y < height).then(|| (y * width + x) as Node)
    }

    /// The `x,y` of a state.
    pub fn place(&self, state: Node) -> (usize, usize) {
        (state as usize % self.width, state as usize / self.width)
    }
}

/// A header line's key, in lower case, and its value.
fn header((_, line): Line<'_>) -> (String, &str) {
    let mut words = line.split_whitespace();
    (words.next().unwrap_or_default().to_lowercase(), words.next().unwrap_or_default())
}

/// Refuses the first of some lines that has another number of cells than `width`.
fn check_widths(
    name: &str,
    mut lengths: impl Iterator<Item = (usize, usize)>,
    width: usize,
) -> Result<(), Error> {
    lengths.find(|&(_, cells)| cells != width).map_or(Ok(()), |(line, cells)| {
        Err(Error::at(name, line, format!("this row has {cells} cells; it needs {width}")))
    })
}

impl World for Maze {
    fn states(&self) -> usize {
        self.walls.len()
    }

    fn moves(&self, from: Node, walls: &[bool], moves: &mut Vec<Transition>) {
        let (x, y) = self.place(from);
        let open = |dx, dy| {
            let state = self.at(x.checked_add_signed(dx)?, y.checked_add_signed(dy)?)?;
            (!walls[state as usize]).then_some(state)
        };
        for (dx, dy) in NEIGHBOURS {
            let Some(to) = open(dx, dy) else { continue };
            if dx == 0 || dy == 0 {
                moves.push(Transition::unit(from, to));
            } else if self.diagonals && open(dx, 0).and(open(0, dy)).is_some() {
                // A diagonal may not cut a corner.
                moves.push(Transition { cost: SQRT_2, ..Transition::unit(from, to) });
            }
        }
    }

    fn name(&self, state: Node) -> String {
        let (x, y) = self.place(state);
        format!("{x},{y}")
    }

    fn find(&self, text: &str) -> Result<Node, Error> {
        let cell = || {
            let (x, y) = text.trim().trim_matches(['(', ')']).split_once(',')?;
            self.at(x.trim().parse().ok()?, y.trim().parse().ok()?)
        };
        cell().ok_or_else(|| {
            let last = self.name(self.states() as Node - 1);
            no_such_state(text, format!("a cell is x,y, from 0,0 at the top left to {last}"))
        })
    }

    fn default_ends(&self) -> (Option<Node>, Vec<Node>) {
        (self.start, self.goals.clone())
    }

    fn walls(&self) -> Vec<bool> {
        self.walls.clone()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn read(text: &str) -> Result<Maze, String> {
        Maze::read(&Source::new("m", text.as_bytes().to_vec())).map_err(|error| error.to_string())
    }

    #[test]
    fn a_maze_is_the_same_however_it_was_typed_or_saved() {
        let clean = read("####\n#S G\n#   \n####\n").unwrap();
        assert_eq!((clean.size(), clean.default_ends()), ((4, 4), (Some(5), vec![7])));
        for text in [
            "\u{feff}####\r\n#S G\r\n#\r\n####",
            "\n\n####  \n#s.g\n#...\t\n####\n\n",
            "####\r#S G\r#\r####\r",
        ] {
            assert_eq!(read(text).as_ref(), Ok(&clean), "{text:?}");
        }
    }

    #[test]
    fn a_margin_and_gaps_between_cells_or_rows_are_no_floor() {
        let clean = read("S..\n##.\nG..\n").unwrap();
        for text in
            ["    S..\n    ##.\n    G..\n", "\tS . .\n\t# # .\n\tG . .", "S..\n\n##.\n\nG..\n"]
        {
            assert_eq!(read(text).as_ref(), Ok(&clean), "{text:?}");
        }
        let walled = read("###\n#S#\n# G\n").unwrap();
        for text in ["# # #\n# S #\n#   G\n", "  ###\n  #S#\n  # G\n"] {
            assert_eq!(read(text).as_ref(), Ok(&walled), "{text:?}");
        }
    }

    #[test]
    fn spaces_that_make_a_rectangle_are_floor_to_its_edges() {
        assert_eq!(read("S#G \n #  \n    \n"), read("S#G.\n.#..\n....\n"));
        assert_eq!(read("   \n S#\n #G\n"), read("...\n.S#\n.#G\n"));
        assert_eq!(read("S   G"), read("S...G"));
    }

    #[test]
    fn faults_name_their_line() {
        for (text, fault) in [
            ("###\n#x#", "m, line 2: column 2: 'x' is not part of a maze"),
            ("S#\n#S", "m, line 2: column 2: a second S"),
            ("S..\n....\n..G", "m, line 2: this row has 4 cells; it needs 3"),
            ("###\n#S#\n\n#G#", "m, line 3: this row is blank"),
            (" \n", "m: there is no maze in it"),
            ("type octile\nheight 2\nwidth 2\nmap\n..\n", "m: the header says 2 rows"),
            ("type octile\nheight 1\nwidth 2\nmap\n.?\n", "m, line 5: '?' is no terrain"),
            ("type octile\nheight x\nwidth 2\nmap\n", "m, line 2: the height must be"),
            (
                "type octile\nheight 9000\nwidth 8000\nmap\n",
                "m, at 8000x9000, has 72,000,000 states",
            ),
        ] {
            assert!(read(text).unwrap_err().starts_with(fault), "{:?}", read(text));
        }
    }

    #[test]
    fn a_diagonal_costs_root_two_and_cuts_no_corner() {
        let maze = read("type octile\nheight 2\nwidth 3\nmap\n..T\n...\n").unwrap();
        let mut moves = Vec::new();
        maze.moves(1, &maze.walls(), &mut moves);
        let moves: Vec<_> = moves.iter().map(|step| (step.to, step.cost)).collect();
        assert_eq!(moves, [(0, 1.0), (3, SQRT_2), (4, 1.0)]);
    }
}
