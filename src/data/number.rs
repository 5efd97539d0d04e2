//! Numbers as people write them: `1,234.5`, `1.234,5`, `$ 12`, `12 %`, `(3)`.

/// The character between a number's whole part and its fraction.
#[derive(
    Clone, Copy, Debug, PartialEq, Eq, strum::Display, strum::EnumMessage, strum::VariantArray,
)]
#[strum(serialize_all = "kebab-case")]
pub enum DecimalMark {
    /// `1,234.5`
    Point,
    /// `1.234,5`
    Comma,
}

/// Signs that say what a number measures. They are dropped: `12%` is 12.
const UNITS: [char; 12] = ['%', '$', '€', '£', '¥', '₹', '₩', '₽', '₺', '₪', '¢', '₦'];
/// Characters that group thousands under either decimal mark.
const GROUPERS: [char; 6] = [' ', '\u{a0}', '\u{202f}', '\u{2009}', '\'', '’'];

/// Reads one number that a person typed, with either decimal mark. Where both would do, as in
/// `1.234`, the point is the decimal mark.
pub fn parse_number(text: &str) -> Option<f64> {
    let text = text.trim();
    DecimalMark::Point.parse(text).or_else(|| DecimalMark::Comma.parse(text))
}

impl DecimalMark {
    /// The finite number that `text` spells under this mark.
    pub(super) fn parse(self, text: &str) -> Option<f64> {
        let plain = (self == Self::Point).then(|| text.parse().ok()).flatten();
        plain.or_else(|| self.parse_formatted(text)).filter(|number: &f64| number.is_finite())
    }

    /// The mark that more of `cells` need, if any of them can be read in only one way.
    pub(super) fn needed_by<'a>(cells: impl Iterator<Item = &'a str>) -> Option<Self> {
        let votes: i64 = cells
            .filter(|cell| cell.contains(['.', ',']))
            .map(|cell| [Self::Point, Self::Comma].map(|mark| mark.parse(cell).is_some()))
            .map(|[point, comma]| i64::from(point) - i64::from(comma))
            .sum();
        (votes != 0).then_some(if votes > 0 { Self::Point } else { Self::Comma })
    }

    fn parse_formatted(self, text: &str) -> Option<f64> {
        let (mark, grouper) = match self {
            Self::Point => ('.', ','),
            Self::Comma => (',', '.'),
        };
        let (sign, digits) = split_sign(text);
        let (whole, fraction) = digits.split_once(mark).unwrap_or((digits, ""));
        if !digits.starts_with(|c: char| c.is_ascii_digit() || c == mark) {
            return None;
        }
        let is_grouper = |c: char| c == grouper || GROUPERS.contains(&c);
        if whole.contains(is_grouper) && !is_grouped(whole, grouper) {
            return None;
        }
        let mut plain = whole.replace(is_grouper, "");
        if digits.contains(mark) {
            plain = format!("{plain}.{fraction}");
        }
        plain.parse().ok().map(|number: f64| sign * number)
    }
}

/// Takes off units, and a sign in any of its spellings: `-3`, `−3`, `3-` and the accountant's `(3)`.
fn split_sign(text: &str) -> (f64, &str) {
    fn bare(text: &str) -> &str {
        text.trim_matches(|c: char| UNITS.contains(&c) || c.is_whitespace())
    }
    let text = bare(text);
    let negated = (text.strip_prefix(['-', '−', '–']))
        .or_else(|| text.strip_suffix('-'))
        .or_else(|| text.strip_prefix('(')?.strip_suffix(')'));
    match negated {
        Some(digits) => (-1.0, bare(digits)),
        None => (1.0, bare(text.strip_prefix('+').unwrap_or(text))),
    }
}

/// Whether digits are grouped in thousands, or in lakhs (`12,34,567`).
fn is_grouped(whole: &str, grouper: char) -> bool {
    let groups: Vec<&str> = whole.split(|c| c == grouper || GROUPERS.contains(&c)).collect();
    let [first, middle @ .., last] = groups.as_slice() else { return false };
    let is_lakh = |group: &&str| group.len() == 2 && whole.contains(',');
    (1..=3).contains(&first.len())
        && !first.starts_with('0')
        && last.len() == 3
        && (middle.iter().all(|group| group.len() == 3) || middle.iter().all(is_lakh))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn reads_the_usual_spellings() {
        for (text, number) in [
            ("1,234.5", 1234.5),
            ("1.234,5", 1234.5),
            ("1\u{a0}234,5", 1234.5),
            ("1'234.5", 1234.5),
            ("12,34,567", 1_234_567.0),
            ("0,125", 0.125),
            ("-$3.50", -3.5),
            ("$-3.50", -3.5),
            ("($1,000)", -1000.0),
            ("3,5 €", 3.5),
            ("−2", -2.0),
            ("12.5%", 12.5),
            ("1,5E+3", 1500.0),
        ] {
            assert_eq!(parse_number(text), Some(number), "{text}");
        }
    }

    #[test]
    fn refuses_what_only_looks_like_a_number() {
        for text in ["", "-", "$", "inf", "NaN", "1e999", "1.2.3", "1,2,3", "12 34", "3O", "--3"] {
            assert_eq!(parse_number(text), None, "{text}");
        }
    }
}
