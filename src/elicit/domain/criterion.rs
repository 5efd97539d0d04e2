//! A criterion, and finding a cell's text among its levels.

use serde::{Deserialize, Serialize};

use super::MAX_LEVELS;
use crate::data::{fold, parse_number};

/// Suffixes that multiply a quantity, in lower case.
const MAGNITUDES: [(&str, f64); 5] = [("", 1.0), ("k", 1e3), ("m", 1e6), ("b", 1e9), ("bn", 1e9)];

/// One thing that an expert weighs.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Criterion {
    /// Its name.
    pub name: String,
    /// The values that it takes.
    pub levels: Vec<String>,
    /// Whether the levels are declared to run from worst to best.
    pub ordered: bool,
}

/// Where a value lies among a criterion's levels: on one, or between two that are quantities.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Position {
    /// The level at or just below the value.
    pub from: usize,
    /// The level at or just above the value.
    pub to: usize,
    /// How far the value is from one to the other, from 0 to 1.
    pub share: f64,
    /// Whether the value was beyond the outermost level, and is taken as that level.
    pub beyond: bool,
}

impl Position {
    /// Exactly on a level.
    pub fn on(level: usize) -> Self {
        Self { from: level, to: level, share: 0.0, beyond: false }
    }

    /// The closer of the two levels.
    pub fn nearest(self) -> usize {
        if self.share < 0.5 { self.from } else { self.to }
    }
}

impl Criterion {
    /// The level that `text` spells. Case and spacing don't matter, nor how a quantity is written:
    /// a spreadsheet turns `2.0` into `2`.
    pub fn level(&self, text: &str) -> Result<usize, String> {
        match self.position(text) {
            Ok(position) if position == Position::on(position.from) => Ok(position.from),
            _ => Err(self.not_a_level(text)),
        }
    }

    /// Where `text` lies among the levels. A quantity may lie between two of them, or beyond the
    /// last by as much as they span; further out it is more likely to be in the wrong unit.
    pub fn position(&self, text: &str) -> Result<Position, String> {
        self.named(text).map_or_else(
            || self.between(self.ladder().as_ref(), text),
            |level| Ok(Position::on(level)),
        )
    }

    /// [`position`](Self::position) for many cells, which reads the levels once.
    pub(in crate::elicit) fn locator(&self) -> impl Fn(&str) -> Result<Position, String> {
        let ladder = self.ladder();
        move |text| match ladder.as_ref().and_then(|ladder| ladder.locate(text)) {
            Some(position) => Ok(position),
            None => self.position(text),
        }
    }

    /// How far apart two levels are, from 0 to 1.
    pub(in crate::elicit) fn distance(&self, one: usize, other: usize) -> f64 {
        let steps = one.abs_diff(other) as f64;
        if self.ordered { steps / (self.levels.len() - 1) as f64 } else { steps.min(1.0) }
    }

    fn between(&self, ladder: Option<&Ladder>, text: &str) -> Result<Position, String> {
        let ladder = ladder
            .filter(|_| Quantity::read(text).is_some())
            .ok_or_else(|| self.not_a_level(text))?;
        ladder.locate(text).ok_or_else(|| {
            let [first, last] =
                [0, self.levels.len() - 1].map(|at| &self.levels[ladder.rungs[at].1]);
            format!("\"{text}\" is not near the levels, {first} to {last}; check its unit")
        })
    }

    fn named(&self, text: &str) -> Option<usize> {
        self.levels.iter().position(|level| level == text).or_else(|| {
            let text = fold(text);
            self.levels.iter().position(|level| fold(level) == text)
        })
    }

    fn not_a_level(&self, text: &str) -> String {
        format!("\"{text}\" is not a level of \"{}\"; use {}", self.name, self.levels.join(", "))
    }

    /// The levels as distinct quantities in one unit, if that is what they are.
    fn ladder(&self) -> Option<Ladder> {
        let quantities: Vec<Quantity> =
            self.levels.iter().map(|level| Quantity::read(level)).collect::<Option<_>>()?;
        let unit = quantities.first()?.unit.clone();
        let values = quantities.iter().zip(0..);
        let mut rungs: Vec<(f64, usize)> = values
            .map(|(value, level)| Some((value.in_unit(&unit)?, level)))
            .collect::<Option<_>>()?;
        rungs.sort_by(|a, b| a.0.total_cmp(&b.0));
        rungs.is_sorted_by(|a, b| a.0 < b.0).then_some(Ladder {
            unit,
            is_percent: quantities[0].is_percent,
            rungs,
        })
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
        Ok(())
    }
}

/// A number and the word after it: `$2.5M`, `30 min`, `12`.
struct Quantity {
    number: f64,
    unit: String,
    is_percent: bool,
}

impl Quantity {
    fn read(text: &str) -> Option<Self> {
        let (number, unit) = text.split_at(text.rfind(|c: char| c.is_ascii_digit())? + 1);
        let unit = unit.trim_matches(|c: char| !c.is_alphanumeric() && c != '+');
        Some(Self {
            number: parse_number(number)?,
            unit: fold(unit),
            is_percent: text.ends_with('%'),
        })
    }

    fn in_unit(&self, unit: &str) -> Option<f64> {
        let magnitude = |unit: &str| Some(MAGNITUDES.iter().find(|(name, _)| *name == unit)?.1);
        if self.unit == unit {
            return Some(self.number);
        }
        Some(self.number * magnitude(&self.unit)? / magnitude(unit)?)
    }

    /// What the quantity may mean in `unit`, likeliest first. Among levels in $M, both `2.3` and
    /// `2,300,000` mean $2.3M.
    fn readings(&self, unit: &str) -> [Option<f64>; 2] {
        [self.unit.is_empty().then_some(self.number), self.in_unit(unit)]
    }
}

/// A criterion's levels in ascending order of quantity.
struct Ladder {
    unit: String,
    is_percent: bool,
    rungs: Vec<(f64, usize)>,
}

impl Ladder {
    fn locate(&self, text: &str) -> Option<Position> {
        let quantity = Quantity::read(text)?;
        // A workbook may show the level 0.25 as 25%, or hold the level 25% as 0.25.
        let rescaled = match (quantity.is_percent, self.is_percent) {
            (true, false) if self.rungs.iter().all(|rung| rung.0.abs() <= 1.0) => {
                Some(quantity.number / 100.0)
            }
            (false, true)
                if self
                    .rungs
                    .iter()
                    .all(|rung| rung.0 > 1.0 || rung.0 == 0.0 && quantity.number != 1.0) =>
            {
                Some(100.0 * quantity.number).filter(|_| quantity.number.abs() <= 1.0)
            }
            _ => None,
        };
        let rescaled = rescaled.and_then(|value| self.position(value)).filter(|it| !it.beyond);
        rescaled.or_else(|| {
            quantity
                .readings(&self.unit)
                .into_iter()
                .flatten()
                .find_map(|value| self.position(value))
        })
    }

    fn position(&self, value: f64) -> Option<Position> {
        let (least, greatest) = (self.rungs.first()?, self.rungs.last()?);
        let span = greatest.0 - least.0;
        if let Some(rung) = self.rungs.iter().find(|rung| (rung.0 - value).abs() <= span * 1e-12) {
            return Some(Position::on(rung.1));
        }
        if let Some(pair) =
            self.rungs.windows(2).find(|pair| (pair[0].0..pair[1].0).contains(&value))
        {
            let share = (value - pair[0].0) / (pair[1].0 - pair[0].0);
            return Some(Position { from: pair[0].1, to: pair[1].1, share, beyond: false });
        }
        let end = if value < least.0 { least } else { greatest };
        ((value - end.0).abs() <= span).then(|| Position { beyond: true, ..Position::on(end.1) })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn criterion(levels: &[&str]) -> Criterion {
        let levels = levels.iter().map(|&level| level.into()).collect();
        Criterion { name: "Cost".into(), levels, ordered: true }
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
    fn a_quantity_outside_the_levels_is_the_last_level_or_an_error() {
        let commute = criterion(&["60 min", "30 min", "10 min"]);
        assert_eq!(commute.position("75"), Ok(Position { beyond: true, ..Position::on(0) }));
        assert!(commute.position("1800").unwrap_err().contains("check its unit"));
        assert!(commute.position("20 km").is_err());
        assert!(criterion(&["2", "4", "more"]).position("3").is_err());
    }
}
