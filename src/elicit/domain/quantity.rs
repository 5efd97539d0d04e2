//! Levels that are quantities (`$2M`, `30 min`) or bands of them (`6-20`, `>20`), and where a
//! number lies among them.

use super::Position;
use crate::data::{fold, parse_number};

/// Suffixes that multiply a quantity, in lower case.
const MAGNITUDES: [(&str, f64); 5] = [("", 1.0), ("k", 1e3), ("m", 1e6), ("b", 1e9), ("bn", 1e9)];
/// Words between a band's two ends.
const BETWEEN: [&str; 4] = [" to ", "-", "–", "—"];
/// Words before and after a band's one end, which is its lower end if the band is open above.
const OPEN_ENDS: [(&str, &str, Open); 19] = [
    (">=", "", Open::From),
    ("≥", "", Open::From),
    ("at least", "", Open::From),
    ("", "+", Open::From),
    ("", "or more", Open::From),
    ("", "and over", Open::From),
    (">", "", Open::Above),
    ("over", "", Open::Above),
    ("above", "", Open::Above),
    ("more than", "", Open::Above),
    ("<=", "", Open::UpTo),
    ("≤", "", Open::UpTo),
    ("up to", "", Open::UpTo),
    ("", "or less", Open::UpTo),
    ("", "or fewer", Open::UpTo),
    ("<", "", Open::Below),
    ("under", "", Open::Below),
    ("below", "", Open::Below),
    ("less than", "", Open::Below),
];

#[derive(Clone, Copy)]
enum Open {
    From,
    Above,
    UpTo,
    Below,
}

/// A number and the word after it: `$2.5M`, `30 min`, `12`.
#[derive(Clone, PartialEq)]
pub struct Quantity {
    pub number: f64,
    pub unit: String,
    is_percent: bool,
}

impl Quantity {
    pub fn read(text: &str) -> Option<Self> {
        let (number, unit) = text.split_at(text.rfind(|c: char| c.is_ascii_digit())? + 1);
        let unit = unit.trim_matches(|c: char| !c.is_alphanumeric() && c != '+');
        Some(Self {
            number: parse_number(number)?,
            unit: fold(unit),
            is_percent: text.ends_with('%'),
        })
    }

    pub fn in_unit(&self, unit: &str) -> Option<f64> {
        let magnitude = |unit: &str| Some(MAGNITUDES.iter().find(|(name, _)| *name == unit)?.1);
        if self.unit == unit {
            return Some(self.number);
        }
        Some(self.number * magnitude(&self.unit)? / magnitude(unit)?)
    }

    /// What the quantity may mean in `unit`, likeliest first. Among levels in $M, both `2.3` and
    /// `2,300,000` mean $2.3M.
    fn readings(&self, unit: &str) -> impl Iterator<Item = f64> {
        self.unit.is_empty().then_some(self.number).into_iter().chain(self.in_unit(unit))
    }
}

/// A level's least and greatest quantity. They are the same for a level that is no band.
pub fn band(level: &str) -> Option<[Quantity; 2]> {
    let text = fold(level);
    let open = OPEN_ENDS.iter().find_map(|&(before, after, open)| {
        let (number, unit) =
            text.strip_prefix(before)?.rsplit_once(after).filter(|it| !it.0.is_empty())?;
        let end = Quantity::read(format!("{number}{unit}").trim())?;
        let ends = match open {
            Open::From => [end.number, f64::INFINITY],
            Open::Above => [end.number.next_up(), f64::INFINITY],
            Open::UpTo => [f64::NEG_INFINITY, end.number],
            Open::Below => [f64::NEG_INFINITY, end.number.next_down()],
        };
        Some(ends.map(|number| Quantity { number, ..end.clone() }))
    });
    let closed = || {
        BETWEEN.iter().flat_map(|word| text.match_indices(word)).find_map(|(at, word)| {
            let [low, high] =
                [&text[..at], &text[at + word.len()..]].map(|it| Quantity::read(it.trim()));
            let (low, high) = (low?, high?);
            // In "6-20 km" the unit is both ends'.
            let is_bare = low.unit.is_empty() && low.number <= high.number;
            Some([if is_bare { Quantity { unit: high.unit.clone(), ..low } } else { low }, high])
        })
    };
    open.or_else(closed).or_else(|| Quantity::read(level).map(|it| [it.clone(), it]))
}

/// A criterion's levels in ascending order of quantity.
#[derive(Clone, Debug)]
pub struct Ladder {
    /// The word after the levels' numbers, in lower case.
    pub unit: String,
    pub is_percent: bool,
    /// Each level's least and greatest quantity, and its index.
    rungs: Vec<([f64; 2], usize)>,
}

impl Ladder {
    /// The levels as quantities or bands in one unit, if that is what they are, and none overlap.
    pub fn of(levels: &[String]) -> Option<Self> {
        let bands: Vec<[Quantity; 2]> =
            levels.iter().map(|level| band(level)).collect::<Option<_>>()?;
        let Quantity { unit, is_percent, .. } = bands.first()?[1].clone();
        let rung = |([low, high], level): (&[Quantity; 2], usize)| {
            Some(([low.in_unit(&unit)?, high.in_unit(&unit)?], level))
        };
        let mut rungs: Vec<_> = bands.iter().zip(0..).map(rung).collect::<Option<_>>()?;
        rungs.sort_by(|a, b| a.0[0].total_cmp(&b.0[0]));
        let are_apart = rungs.is_sorted_by(|a, b| a.0[0] < b.0[0] && a.0[1] <= b.0[0]);
        (are_apart && rungs.iter().all(|([low, high], _)| low <= high)).then_some(Self {
            unit,
            is_percent,
            rungs,
        })
    }

    /// Where a quantity lies. Of two readings, it takes the one that is nearer to the levels.
    pub fn locate(&self, quantity: &Quantity) -> Option<Position> {
        let ([least, _], [_, greatest]) = (self.rungs.first()?.0, self.rungs.last()?.0);
        let ends = self.rungs.iter().flat_map(|rung| rung.0).filter(|end| end.is_finite());
        let size = ends.clone().fold(0.0, |size, end| end.abs().max(size));
        // A workbook may show the level 0.25 as 25%, or hold the level 25% as 0.25.
        let number = quantity.number;
        let is_share =
            number.abs() <= 1.0 && ends.clone().all(|end| end > 1.0 || end == 0.0 && number != 1.0);
        let rescaled = match (quantity.is_percent, self.is_percent) {
            (true, false) if size <= 1.0 => self.position(number / 100.0),
            (false, true) if is_share => self.position(number * 100.0),
            _ => None,
        };
        if let Some(position) = rescaled.filter(|it| !it.beyond) {
            return Some(position);
        }
        let oddity = |value: &f64| match (least..=greatest).contains(value) && value.abs() <= size {
            true => 0.0,
            false => (value.abs() / size).ln().abs(),
        };
        self.position(quantity.readings(&self.unit).min_by(|a, b| oddity(a).total_cmp(&oddity(b)))?)
    }

    pub fn has_bands(&self) -> bool {
        self.rungs.iter().any(|([low, high], _)| low < high)
    }

    /// The numbers that the levels are written with, ascending, in the ladder's unit.
    pub fn marks(&self) -> Vec<f64> {
        // An open end lies one last digit from its number.
        let written = |end: f64| format!("{end:.12e}").parse().ok().filter(|_| end.is_finite());
        let ends = self.rungs.iter().flat_map(|rung| rung.0).filter_map(written);
        let mut marks = Vec::from_iter(ends.map(|it: f64| if it.is_normal() { it } else { 0.0 }));
        marks.dedup();
        marks
    }

    /// Each word that may follow a number, with what it multiplies that number by.
    pub fn suffixes(&self) -> Vec<(&str, f64)> {
        let factor = |unit: &str| {
            Quantity { number: 1.0, unit: unit.into(), is_percent: false }.in_unit(&self.unit)
        };
        match factor("") {
            _ if self.is_percent => vec![("%", 1.0)],
            Some(_) => {
                MAGNITUDES[1..].iter().filter_map(|it| Some((it.0, factor(it.0)?))).collect()
            }
            None => vec![(&self.unit, 1.0)],
        }
    }

    /// How to read a number with no word after it, as a rule that a formula can follow: up to a
    /// size it is multiplied by the first factor, and above that by the second.
    pub fn bare_numbers(&self) -> (f64, [f64; 2]) {
        let size = self.marks().into_iter().fold(0.0, |size, mark| mark.abs().max(size));
        match MAGNITUDES.iter().find(|it| it.0 == self.unit) {
            _ if self.is_percent => ((size / 10.0).min(1.0), [100.0, 1.0]),
            Some((_, magnitude)) => (size * magnitude.sqrt(), [1.0, magnitude.recip()]),
            None => (size, [1.0; 2]),
        }
    }

    /// Where a number in the ladder's unit lies. An end that two bands share belongs to the higher.
    pub fn position(&self, value: f64) -> Option<Position> {
        let holds = |[low, high]: [f64; 2]| {
            (low..=high).contains(&value) || low == high && (low - value).abs() <= low.abs() * 1e-12
        };
        if let Some(rung) = self.rungs.iter().rfind(|rung| holds(rung.0)) {
            return Some(Position::on(rung.1));
        }
        let above = self.rungs.partition_point(|rung| rung.0[0] < value);
        Some(match (above.checked_sub(1).map(|at| self.rungs[at]), self.rungs.get(above)) {
            (Some(([_, low], from)), Some(&([high, _], to))) => {
                Position { from, to, share: (value - low) / (high - low), beyond: false }
            }
            (below, above) => {
                Position { beyond: true, ..Position::on(below.or(above.copied())?.1) }
            }
        })
    }
}
