//! The unit of a column's numbers, and the conversion of cells that are written in another.

use std::collections::BTreeMap;

use crate::data::number::{LONG_CLOCK, Quantity, SHORT_CLOCK};

/// The unit of race times, in which `45:10` stands beside `1:02:03` and so counts minutes.
const MINUTE_CLOCK: &str = "m:ss";
/// Each dimension's units: their names in the singular, and their size.
const DIMENSIONS: [&[(&str, f64)]; 9] = [
    &[
        ("mm", 1.0),
        ("cm", 10.0),
        ("m meter metre", 1e3),
        ("km", 1e6),
        ("in inch", 25.4),
        ("ft feet", 304.8),
        ("mi mile", 1_609_344.0),
    ],
    &[
        ("mg", 1.0),
        ("g gram", 1e3),
        ("kg kilo", 1e6),
        ("t tonne", 1e9),
        ("oz", 28_349.523_125),
        ("lb", 453_592.37),
    ],
    &[
        ("ms", 1.0),
        ("s sec second", 1e3),
        ("m min minute", 6e4),
        ("h hr hour", 3.6e6),
        ("d day", 8.64e7),
        ("wk week", 7.0 * 8.64e7),
        ("mo month", 365.25 / 12.0 * 8.64e7),
        ("yr year", 365.25 * 8.64e7),
    ],
    &[("ml mL", 1.0), ("cl", 10.0), ("dl", 100.0), ("l L liter litre", 1e3)],
    &[("byte", 1.0), ("kB KB", 1e3), ("MB", 1e6), ("GB", 1e9), ("TB", 1e12)],
    &[("W", 1.0), ("kW", 1e3), ("MW", 1e6), ("GW", 1e9)],
    &[("Wh", 1.0), ("kWh", 1e3), ("MWh", 1e6), ("GWh", 1e9)],
    &[(SHORT_CLOCK, 1.0), (LONG_CLOCK, 1.0)],
    &[(MINUTE_CLOCK, 1.0), (SHORT_CLOCK, 1.0), (LONG_CLOCK, 60.0)],
];

/// What the suffixes of a column's numbers mean.
#[derive(Clone, Copy, Debug, Default)]
pub(in crate::data) struct Unit<'a> {
    /// The unit that the numbers are given in, or nothing.
    pub name: &'a str,
    /// Whether some cell has a suffix such as `k`, beside which `m` is a million.
    has_magnitudes: bool,
}

impl<'a> Unit<'a> {
    /// The commonest unit, if most cells are in it or can be converted to it.
    pub(in crate::data) fn of(cells: impl Iterator<Item = &'a str>) -> Self {
        let (mut counts, mut all) = (BTreeMap::new(), 0);
        let (mut has_magnitudes, mut outruns_day) = (false, false);
        for quantity in cells.filter_map(Quantity::parse) {
            all += 1;
            has_magnitudes |= quantity.magnified().is_some_and(|(_, is_sure)| is_sure);
            outruns_day |= quantity.suffix == SHORT_CLOCK && quantity.number > 24.0;
            if is_unit(quantity.suffix) {
                *counts.entry(singular(quantity.suffix)).or_insert(0) += 1;
            }
        }
        let prevails = |name: &&str| {
            let alike = counts.iter().filter(|(other, _)| convert(1.0, other, name).is_some());
            2 * alike.map(|(_, count)| count).sum::<usize>() > all
        };
        let commonest = counts.iter().max_by_key(|&(_, count)| count).map(|(&name, _)| name);
        let name = match commonest.filter(prevails).unwrap_or_default() {
            SHORT_CLOCK | LONG_CLOCK if outruns_day && counts.contains_key(LONG_CLOCK) => {
                MINUTE_CLOCK
            }
            // Beside `500k`, the `m` of `2m` is no unit.
            "m" if has_magnitudes => "",
            name => name,
        };
        Self { name, has_magnitudes }
    }

    /// A quantity's value, unless its suffix is foreign to the column. A limit counts as a value.
    pub(in crate::data) fn value(self, quantity: Quantity) -> Option<f64> {
        if quantity.suffix.is_empty() {
            // Beside `1:30`, nothing says what `45` counts.
            return Some(quantity.number).filter(|&it| it == 0.0 || !self.name.contains(':'));
        }
        let magnified = quantity.magnified().filter(|_| self.has_magnitudes);
        let in_unit = || convert(quantity.number, singular(quantity.suffix), self.name);
        magnified.map(|(number, _)| number).or_else(in_unit)
    }
}

/// A number of one unit in another, if both measure the same thing.
fn convert(number: f64, from: &str, to: &str) -> Option<f64> {
    if from == to {
        return Some(number);
    }
    DIMENSIONS.iter().find_map(|units| {
        let size = |name| units.iter().find(|(names, _)| names.split(' ').any(|it| it == name));
        let ((_, to), (_, from)) = (size(to)?, size(from)?);
        Some(number * from / to).filter(|it| it.is_finite())
    })
}

/// Whether a suffix may be a unit, and is not an ordinal's ending, a code's letter or a typo.
pub(super) fn is_unit(suffix: &str) -> bool {
    let has_digit = suffix.trim_end_matches(['2', '3']).contains(|c: char| c.is_ascii_digit());
    match suffix.len() {
        0 | 1 => ["m", "g", "s", "h", "t", "x", "L", "V", "W"].contains(&suffix),
        _ => !has_digit && !["st", "nd", "rd", "th"].contains(&suffix),
    }
}

fn singular(unit: &str) -> &str {
    unit.strip_suffix('s').filter(|stem| stem.len() > 1 && !stem.contains(':')).unwrap_or(unit)
}
