//! A criterion, and finding a cell's text among its levels.

use serde::{Deserialize, Serialize};

use super::quantity::{Ladder, Quantity};
use super::{MAX_LEVELS, Position};
use crate::Error;
use crate::data::{Column, Table, fold};

/// One thing that an expert weighs.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Criterion {
    /// Its name.
    pub name: String,
    /// The values that it takes.
    pub levels: Vec<String>,
    /// Whether the levels are declared to run from worst to best.
    pub ordered: bool,
    /// What each level means, in the expert's words, or nothing.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub descriptions: Vec<String>,
    /// The levels that give a case the worst rating, whatever else it has.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub veto: Vec<usize>,
    /// What it was called earlier in its study.
    #[serde(skip)]
    pub(crate) former_names: Vec<String>,
    /// The same for its levels, each with the level's index now.
    #[serde(skip)]
    pub(crate) former_levels: Vec<(String, usize)>,
}

impl Criterion {
    /// The level that `text` spells, or the band that holds it. Case and spacing don't matter, nor
    /// how a quantity is written: a spreadsheet turns `2.0` into `2`.
    pub fn level(&self, text: &str) -> Result<usize, String> {
        self.position(text).ok().and_then(Position::level).ok_or_else(|| self.not_a_level(text))
    }

    /// Where `text` lies among the levels. A quantity may lie between two of them, or beyond them.
    pub fn position(&self, text: &str) -> Result<Position, String> {
        let between = || Ladder::of(&self.levels)?.locate(&Quantity::read(text)?);
        self.named(text).map(Position::on).or_else(between).ok_or_else(|| self.not_a_level(text))
    }

    /// [`position`](Self::position) for each row of a column, which reads the levels once.
    pub(in crate::elicit) fn locator(
        &self,
        column: Column,
    ) -> impl Fn(usize) -> Result<Position, String> {
        let ladder = Ladder::of(&self.levels);
        // Only the whole column can tell whether 1,500 is a thousand times 1.5.
        let numbers = std::cell::LazyCell::new(move || column.numbers().ok());
        move |row| {
            let text = column.cell(row);
            let between = || {
                let is_unclear = text.contains([',', '.']) && !text.contains(char::is_alphabetic);
                let sign = if text.ends_with('%') { "%" } else { "" };
                let number = is_unclear.then(|| Some(format!("{}{sign}", numbers.as_ref()?[row])));
                ladder
                    .as_ref()?
                    .locate(&Quantity::read(number.flatten().as_deref().unwrap_or(text))?)
            };
            let exact = self.levels.iter().position(|level| level == text).map(Position::on);
            let former = || self.former_level(text).map(Position::on);
            let named = || self.named(text).map(Position::on);
            exact
                .or_else(former)
                .or_else(between)
                .or_else(named)
                .ok_or_else(|| self.not_a_level(text))
        }
    }

    /// Its column in a table, under its name or a former one.
    pub(crate) fn column<'a>(&self, table: &'a Table) -> Result<Column<'a>, Error> {
        let former = self.former_names.iter().find_map(|name| table.column(name));
        table.require(&self.name).or_else(|missing| former.ok_or(missing))
    }

    /// What a level means, if the domain says.
    pub fn description(&self, level: usize) -> &str {
        self.descriptions.get(level).map_or("", String::as_str)
    }

    /// The one level whose name starts with these words, such as `Yes` for `Y`.
    pub(in crate::elicit) fn begun(&self, text: &str) -> Option<usize> {
        let text = Some(fold(text)).filter(|text| text.ends_with(char::is_alphabetic))?;
        let mut levels =
            (0..self.levels.len()).filter(|&at| fold(&self.levels[at]).starts_with(&text));
        let (level, other) = (levels.next()?, levels.next());
        // A whole word or an initial, so that "No" is not taken for "Normal".
        let rest = fold(&self.levels[level]).split_off(text.len());
        (other.is_none() && (text.chars().count() == 1 || !rest.starts_with(char::is_alphanumeric)))
            .then_some(level)
    }

    /// How far apart two levels are, from 0 to 1.
    pub(in crate::elicit) fn distance(&self, one: usize, other: usize) -> f64 {
        let steps = one.abs_diff(other) as f64;
        if self.ordered { steps / (self.levels.len() - 1) as f64 } else { steps.min(1.0) }
    }

    pub(super) fn named(&self, text: &str) -> Option<usize> {
        self.levels.iter().position(|level| level == text).or_else(|| {
            let folded = fold(text);
            let among = |names: &[String]| names.iter().position(|name| fold(name) == folded);
            let described = || among(&self.descriptions).filter(|_| !folded.is_empty());
            among(&self.levels).or_else(|| self.former_level(text)).or_else(described)
        })
    }

    fn former_level(&self, text: &str) -> Option<usize> {
        self.former_levels
            .iter()
            .find(|(name, _)| fold(name) == fold(text))
            .map(|&(_, level)| level)
    }

    pub(in crate::elicit) fn not_a_level(&self, text: &str) -> String {
        format!("\"{text}\" is not a level of \"{}\"; use {}", self.name, self.levels.join(", "))
    }

    pub(super) fn check_levels(&self) -> Result<(), String> {
        let name = &self.name;
        if !(2..=MAX_LEVELS).contains(&self.levels.len()) {
            return Err(format!("\"{name}\" needs 2 to {MAX_LEVELS} levels"));
        }
        for (index, level) in self.levels.iter().enumerate() {
            if level.trim().is_empty() {
                return Err(format!("\"{name}\" has a level with no name"));
            } else if self.levels[..index].iter().any(|earlier| fold(earlier) == fold(level)) {
                return Err(format!("\"{name}\" has the level \"{level}\" twice; remove one"));
            }
        }
        let (count, open) =
            (self.levels.len(), (0..self.levels.len()).find(|it| !self.veto.contains(it)));
        if ![0, count].contains(&self.descriptions.len()) {
            return Err(format!(
                "\"{name}\" has {count} levels, and needs a description for each, or none"
            ));
        }
        let open = open.ok_or_else(|| format!("every level of \"{name}\" is a veto; leave one"))?;
        match self.veto.iter().find(|&&level| level >= count || self.ordered && level > open) {
            Some(&level) => Err(format!(
                "\"{}\" is a veto, but the worse \"{}\" is not; levels run from worst to best, so reorder them",
                self.levels.get(level).map_or("", String::as_str),
                self.levels[open]
            )),
            None => Ok(()),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn criterion(levels: &[&str]) -> Criterion {
        let levels = levels.iter().map(|&level| level.into()).collect();
        Criterion { name: "Cost".into(), levels, ordered: true, ..Criterion::default() }
    }

    #[test]
    fn a_level_is_found_however_a_spreadsheet_respelled_it() {
        assert_eq!(criterion(&["fair", "very good"]).level(" Very  GOOD"), Ok(1));
        assert_eq!(criterion(&["1.50", "2.0"]).level("2"), Ok(1));
        assert_eq!(criterion(&["1.5", "2.0"]).level("1,5"), Ok(0));
        assert_eq!(criterion(&["10%", "25%"]).level("25.0 %"), Ok(1));
        assert_eq!(criterion(&["10%", "25%"]).level("0.25"), Ok(1));
        assert_eq!(criterion(&["0.1", "0.25"]).level("25%"), Ok(1));
        assert_eq!(criterion(&["1", "-1"]).level("-1.0"), Ok(1));
        assert!(criterion(&["1", "2"]).level("1.5").unwrap_err().contains("use 1, 2"));
        assert!(criterion(&["1", "2"]).level("3").is_err());
    }

    #[test]
    fn a_quantity_lies_between_its_neighbours_in_any_notation() {
        let cost = criterion(&["$3M", "$2M", "$500k"]);
        for text in ["2.25", "$2.25M", "2,25 m", "2250k", "$2,250,000"] {
            let between = Position { from: 1, to: 0, share: 0.25, beyond: false };
            assert_eq!(cost.position(text), Ok(between), "{text}");
        }
    }

    #[test]
    fn a_band_takes_the_numbers_in_it() {
        let staff = criterion(&["1-5", "6 to 20", ">20"]);
        assert_eq!(
            ["5", "12", "20", "21", "9000"].map(|it| staff.level(it).unwrap()),
            [0, 1, 1, 2, 2]
        );
        assert_eq!(staff.position("5.5").unwrap().place(), 0.5);
        let cost = criterion(&["$50k+", "$10k–50k", "under $10k"]);
        assert_eq!(
            ["50k", "$12,000", "10000", "900"].map(|it| cost.level(it).unwrap()),
            [0, 1, 1, 2]
        );
        assert_eq!(criterion(&["0-10 km", "10-20 km"]).level("10"), Ok(1));
        assert!(criterion(&["1-5", "3-9"]).position("4").is_err());
    }

    #[test]
    fn only_an_initial_or_whole_words_shorten_a_level() {
        let pain = criterion(&["Normal", "Severe at rest, with opioids", "Severe on activity"]);
        assert_eq!(
            ["n", "severe at rest", "No", "Severe"].map(|it| pain.begun(it)),
            [Some(0), Some(1), None, None]
        );
    }

    #[test]
    fn a_quantity_outside_the_levels_is_the_outermost() {
        let commute = criterion(&["60 min", "30 min", "10 min"]);
        assert_eq!(commute.position("75"), Ok(Position { beyond: true, ..Position::on(0) }));
        assert_eq!(commute.position("1800"), commute.position("75"));
        assert!(commute.position("20 km").is_err());
        assert!(criterion(&["2", "4", "more"]).position("3").is_err());
    }
}
