//! Which characters of a text maze are its cells.
//!
//! A space may be floor, but people also indent a maze, and put gaps between its cells or its rows.
//! Taken for floor, those would let the rat through the walls.

use crate::Error;

/// A line of a file, with its number from 1.
pub(super) type Line<'a> = (usize, &'a str);

/// The lines of a file from any system.
pub fn lines(text: &str) -> impl Iterator<Item = Line<'_>> + Clone {
    (1..).zip(text.lines().flat_map(|line| line.trim_end_matches('\r').split('\r')))
}

/// One row of a maze.
pub(super) struct Row<'a> {
    pub line: usize,
    text: &'a str,
    /// The characters before the first cell, and from one cell to the next.
    margin: usize,
    pitch: usize,
}

impl Row<'_> {
    /// Each cell's column in the file, from 1, and its character.
    pub fn cells(&self) -> impl Iterator<Item = (usize, char)> {
        (1..).zip(self.text.chars()).skip(self.margin).step_by(self.pitch)
    }
}

/// The rows that `lines` draw.
pub(super) fn rows<'a>(name: &str, lines: &[Line<'a>]) -> Result<Vec<Row<'a>>, Error> {
    let has_dots = lines.iter().any(|(_, text)| text.contains('.'));
    // A program that draws floor with spaces makes every row as long as the rest.
    let mut lengths = lines.iter().map(|(_, text)| text.chars().count()).filter(|&it| it > 0);
    let first = lengths.next();
    let keeps_spaces = !has_dots
        && lengths.all(|length| Some(length) == first)
        && !lines.iter().any(|(_, text)| text.contains('\t'));
    let lines: Vec<_> = (lines.iter())
        .map(|&(line, text)| (line, if keeps_spaces { text } else { text.trim_end() }))
        .filter(|(_, text)| !text.is_empty())
        .collect();

    let gaps = || lines.array_windows().map(|[above, below]| (above.0 + 1, below.0 - above.0));
    if let Some((line, _)) = gaps().find(|gap| gap.1 > 1)
        && (lines.len() < 3 || gaps().any(|gap| gap.1 != 2))
    {
        let advice = "remove it or, if it is floor, draw all of the floor with dots";
        return Err(Error::at(name, line, format!("this row is blank; {advice}")));
    }

    let indent = |text: &str| text.chars().take_while(|c| c.is_whitespace()).count();
    let margin = lines.iter().map(|(_, text)| indent(text)).min().unwrap_or(0);
    // Where spaces are floor, an indent could be floor too. It is a margin only if it is two or
    // more wide, and every row then starts with a wall.
    let is_fenced =
        || margin > 1 && lines.len() > 2 && lines.iter().all(|it| indent(it.1) == margin);
    let margin = if has_dots || is_fenced() { margin } else { 0 };
    let is_spaced = lines.len() > 1
        && lines.iter().any(|(_, text)| text.contains("# # #") || text.contains(". ."))
        && lines
            .iter()
            .all(|(_, text)| text.chars().skip(margin + 1).step_by(2).all(char::is_whitespace));
    let pitch = if is_spaced { 2 } else { 1 };
    Ok(lines.into_iter().map(|(line, text)| Row { line, text, margin, pitch }).collect())
}
