//! How files say that a value is missing: markers such as `NA`, and sentinels such as -9999.

/// Markers in any column, ignoring case: those of R, pandas, databases and spreadsheets.
const MARKERS: [&str; 17] = [
    "", "?", "na", "n/a", "n.a.", "nan", "null", "<na>", "\\n", "(null)", "[null]", "<null>",
    "<nil>", "#n/a", "#nv", "#n/d", "#n/b",
];
/// Markers among numbers or dates, which among words may be a level.
const QUANTITY_MARKERS: [&str; 13] =
    ["-", "--", "---", "–", "—", ".", "..", "...", "…", ":", "none", "nat", "missing"];
/// A sentinel lies beyond the other values by this many times their range.
const REMOTE: f64 = 5.0;

/// Whether a cell is missing, whatever its column holds.
pub(super) fn is_marker(cell: &str) -> bool {
    !cell.starts_with(|c: char| c.is_ascii_digit())
        && (MARKERS.iter().any(|marker| cell.eq_ignore_ascii_case(marker)) || is_error(cell))
}

/// Whether a cell is missing, if its column holds numbers or dates.
pub(super) fn is_quantity_marker(cell: &str) -> bool {
    is_marker(cell) || QUANTITY_MARKERS.iter().any(|marker| cell.eq_ignore_ascii_case(marker))
}

/// A spreadsheet's error in any language: `#DIV/0!`, `#NAME?`, `#WERT!`, `Err:502`.
fn is_error(cell: &str) -> bool {
    cell.starts_with('#') && cell.ends_with(['!', '?']) && !cell.contains(char::is_lowercase)
        || cell.strip_prefix("Err:").is_some_and(|code| code.parse::<u16>().is_ok())
}

/// Whether a number is written with nothing but nines, as sentinels are: -99, 999, -9999.9.
pub(super) fn is_nines(number: f64) -> bool {
    let least = if number < 0.0 { 99.0 } else { 999.0 };
    // The first test spares most numbers the formatting.
    number.abs() >= least
        && number.abs() as u64 % 100 == 99
        && number.abs().to_string().bytes().all(|byte| b"9.".contains(&byte))
}

/// The numbers in a column that stand for a missing value. Each is all nines, and is either remote
/// from the other values, or the only negative one. A positive one must also recur, as 999 may be
/// one true peak.
pub(super) fn sentinels(numbers: &[f64]) -> Vec<f64> {
    let mut nines: Vec<f64> = numbers.iter().copied().filter(|&number| is_nines(number)).collect();
    if nines.is_empty() {
        return nines;
    }
    let others = || numbers.iter().copied().filter(|&number| !is_nines(number));
    let (low, high) = (others().fold(f64::NAN, f64::min), others().fold(f64::NAN, f64::max));
    nines.sort_by(f64::total_cmp);
    let is_sentinel = |same: &&[f64]| match same[0] {
        // Beside a price of 99.99, its negative is a refund.
        number if number < 0.0 && numbers.contains(&-number) && -number <= REMOTE * high => false,
        number if number < 0.0 => low >= 0.0 || low - number > REMOTE * (high - low).max(-low),
        // Beside nothing but zeros and one other price, 999 is a price.
        number => {
            same.len() > 1
                && number - high > REMOTE * (high - low).max(high)
                && others().any(|other| low < other && other < high)
        }
    };
    nines.chunk_by(|a, b| a == b).filter(is_sentinel).map(|same| same[0]).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn nines_are_sentinels_only_apart_from_the_other_values() {
        assert_eq!(sentinels(&[-2.0, 0.5, -9999.0, 3.0]), [-9999.0]);
        assert_eq!(sentinels(&[20.0, 5000.0, -99.0, -999.9]), [-999.9, -99.0]);
        assert_eq!(sentinels(&[1.0, 999.0, 27.0, 999.0, 3.0]), [999.0]);
        for real in [
            [199.0, 499.0, 999.0, 999.0, 250.0],
            [-40.0, 12.0, -99.0, 30.0, 0.0],
            [1.0, 2.0, 3.0, 999.0, 2.0],
            [25.0, 99.99, -99.99, 40.0, 12.0],
            [0.0, 0.0, 999.0, 999.0, 0.0],
            [-9999.0, -9999.0, f64::NAN, -9999.0, -9999.0],
        ] {
            assert_eq!(sentinels(&real), [0.0; 0], "{real:?}");
        }
    }
}
