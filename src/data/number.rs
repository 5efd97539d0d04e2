//! Numbers as people write them: `1,234.5`, `1.234,5`, `$ 12`, `12 %`, `(3)`, `$1.2M`, `<0.4`.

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
const SYMBOLS: &str = "%$€£¥₹₩₽₺₪¢₦₫₱฿₴₡￥円元원";
/// Currencies that are written in letters, on either side of a number.
const CURRENCIES: &[&str] = &[
    "USD", "EUR", "GBP", "JPY", "CHF", "CAD", "AUD", "NZD", "CNY", "RMB", "HKD", "SGD", "INR",
    "BRL", "MXN", "ARS", "CLP", "COP", "ZAR", "SEK", "NOK", "DKK", "PLN", "CZK", "HUF", "RON",
    "TRY", "RUB", "UAH", "KRW", "IDR", "MYR", "THB", "PHP", "VND", "AED", "SAR", "ILS", "EGP",
    "NGN", "KES", "kr", "Kr", "zł", "Kč", "Ft", "lei", "Rs", "Rp", "RM", "Fr", "SFr", "TL", "руб",
    "грн", "лв",
];
/// Characters that group thousands under either decimal mark.
const GROUPERS: [char; 6] = [' ', '\u{a0}', '\u{202f}', '\u{2009}', '\'', '’'];
/// Signs that make a number a limit.
pub(super) const BOUNDS: [char; 5] = ['<', '>', '≤', '≥', '='];
const MINUSES: [char; 3] = ['-', '−', '–'];
/// Suffixes that multiply, each with its power of ten and whether it can be nothing else. `m` may
/// be metres and `B` bytes.
const MAGNITUDES: [(&str, i32, bool); 6] = [
    ("k K thousand Thousand Tsd", 3, true),
    ("M mn mln million Million Mio", 6, true),
    ("m MM", 6, false),
    ("bn Bn billion Billion Mrd mld", 9, true),
    ("B b", 9, false),
    ("trillion Trillion", 12, true),
];
/// The suffix that `1:30` is given. Its number counts the first field: 1.5.
pub(super) const SHORT_CLOCK: &str = "h:mm";
/// The suffix that `1:30:00` is given.
pub(super) const LONG_CLOCK: &str = "h:mm:ss";

/// Reads one number that a person typed, with either decimal mark. Where both would do, as in
/// `1.234`, the point is the decimal mark.
pub fn parse_number(text: &str) -> Option<f64> {
    Quantity::parse(text.trim())?.plain()
}

/// A number with whatever was written beside it.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Quantity<'a> {
    pub number: f64,
    /// A unit or a magnitude, or nothing.
    pub suffix: &'a str,
    /// Whether the number is only a limit on the value: `<0.4`, `65+`.
    pub is_censored: bool,
}

impl<'a> Quantity<'a> {
    /// Reads a quantity with either decimal mark.
    pub(super) fn parse(text: &'a str) -> Option<Self> {
        DecimalMark::Point.quantity(text).or_else(|| DecimalMark::Comma.quantity(text))
    }

    /// The number, if it needs no other cell to explain it.
    pub(super) fn plain(self) -> Option<f64> {
        (self.suffix.is_empty() && !self.is_censored).then_some(self.number)
    }

    /// The number times its suffix, if that may be a magnitude, and whether it must be one.
    pub(super) fn magnified(self) -> Option<(f64, bool)> {
        let suffix = Some(self.suffix.trim_end_matches('.')).filter(|it| !it.is_empty())?;
        let &(_, power, is_sure) =
            MAGNITUDES.iter().find(|(names, ..)| names.split(' ').any(|name| name == suffix))?;
        // Through text, 1.1k is exactly 1100.
        let number: f64 = format!("{}e{power}", self.number).parse().ok()?;
        number.is_finite().then_some((number, is_sure))
    }
}

impl DecimalMark {
    /// The finite quantity that `text` spells under this mark.
    pub(super) fn quantity(self, text: &str) -> Option<Quantity<'_>> {
        let plain = (self == Self::Point).then(|| text.parse().ok()).flatten();
        let plain = plain.map(|number| Quantity { number, suffix: "", is_censored: false });
        plain.or_else(|| self.formatted(text)).filter(|it| it.number.is_finite())
    }

    /// The mark that more of `cells` need, if any of them can be read in only one way.
    pub(super) fn needed_by<'a>(cells: impl Iterator<Item = &'a str>) -> Option<Self> {
        let votes: i64 = cells
            .filter(|cell| cell.contains(['.', ',']))
            .map(|cell| [Self::Point, Self::Comma].map(|mark| mark.quantity(cell).is_some()))
            .map(|[point, comma]| i64::from(point) - i64::from(comma))
            .sum();
        (votes != 0).then_some(if votes > 0 { Self::Point } else { Self::Comma })
    }

    fn formatted(self, text: &str) -> Option<Quantity<'_>> {
        // Most labels end here, and are spared the search for a currency.
        if !text.contains(|c: char| c.is_ascii_digit() || MINUSES.contains(&c)) {
            return None;
        }
        let unbounded = text.strip_suffix('+').unwrap_or(text).trim_start_matches(BOUNDS);
        let (sign, bare) = split_sign(unbounded);
        let is_money = bare.len() < unbounded.len()
            && unbounded.contains(|c: char| {
                !c.is_whitespace() && !bare.contains(c) && !"-−–+()%".contains(c)
            });
        // An accountant's zero is a dash beside the currency.
        if is_money && sign < 0.0 && bare.trim_matches('?').is_empty() {
            return Some(Quantity { number: 0.0, suffix: "", is_censored: false });
        }
        let digits = self.digits(bare).map(|number| (number, ""));
        let (number, suffix) = digits.or_else(|| duration(bare)).or_else(|| {
            let (digits, suffix) =
                bare.split_at(bare.find(|c: char| c.is_alphabetic() || c == '°')?);
            Some((self.digits(digits.trim_end())?, suffix)).filter(|_| !suffix.contains(' '))
        })?;
        let is_censored = unbounded.len() < text.len();
        let quantity = Quantity { number: sign * number, suffix, is_censored };
        Some(match quantity.magnified() {
            Some((number, _)) if is_money => Quantity { number, suffix: "", is_censored },
            _ => quantity,
        })
    }

    /// Reads digits, with their thousands grouped or not.
    fn digits(self, digits: &str) -> Option<f64> {
        let (mark, grouper) = match self {
            Self::Point => ('.', ','),
            Self::Comma => (',', '.'),
        };
        let (whole, fraction) = digits.split_once(mark).unwrap_or((digits, ""));
        let is_grouper = |c: char| c == grouper || GROUPERS.contains(&c);
        if !digits.starts_with(|c: char| c.is_ascii_digit() || c == mark)
            || whole.contains(is_grouper) && !is_grouped(whole, grouper)
        {
            return None;
        }
        let mut plain = whole.replace(is_grouper, "");
        if digits.contains(mark) {
            plain = format!("{plain}.{fraction}");
        }
        plain.parse().ok()
    }
}

/// The hours in `1:30`, `26:10:05.5` or `1 days 02:00:00`, and the suffix for that form.
fn duration(text: &str) -> Option<(f64, &'static str)> {
    let (hours, rest) = text.split_once(':')?;
    let (days, hours) = match hours.split_once(" day") {
        Some((days, hours)) => (days, hours.trim_start_matches(['s', ',', ' '])),
        None => ("0", hours),
    };
    let whole = |digits: &str| digits.parse::<u32>().ok().map(f64::from);
    let sixtieths = |field: &str| {
        let is_padded = field.bytes().take_while(u8::is_ascii_digit).count() == 2;
        field.replace(',', ".").parse::<f64>().ok().filter(|&it| is_padded && it < 60.0)
    };
    let (minutes, suffix) = match rest.split_once(':') {
        Some((minutes, seconds)) => (sixtieths(minutes)? + sixtieths(seconds)? / 60.0, LONG_CLOCK),
        None => (sixtieths(rest)?, SHORT_CLOCK),
    };
    Some((24.0 * whole(days)? + whole(hours)? + minutes / 60.0, suffix))
}

/// The currency or percent sign beside a number, or nothing.
pub(super) fn symbol(text: &str) -> String {
    let around = text.replacen(split_sign(text).1, "", 1);
    around.chars().filter(|&c| c.is_alphabetic() || SYMBOLS.contains(c)).collect()
}

/// Takes off currencies, and a sign in any of its spellings: `-3`, `−3`, `3-` and the accountant's
/// `(3)`.
fn split_sign(text: &str) -> (f64, &str) {
    let text = without_currency(text);
    // After a decimal mark, dashes stand for no cents: `12,-` is 12.
    let undashed = text.trim_end_matches(|c| MINUSES.contains(&c) || c == '—');
    let text = if undashed.ends_with([',', '.']) { undashed } else { text };
    let negated = (text.strip_prefix(MINUSES))
        .or_else(|| text.strip_suffix(MINUSES))
        .or_else(|| text.strip_prefix('(')?.strip_suffix(')'));
    match negated {
        Some(digits) => (-1.0, without_currency(digits)),
        None => (1.0, without_currency(text.strip_prefix('+').unwrap_or(text))),
    }
}

/// Takes a currency or a percent sign off either end: `R$ 5`, `5 €`, `Rs. 5`, `5 kr.`.
fn without_currency(text: &str) -> &str {
    let is_symbol =
        |c: char| !c.is_ascii_alphanumeric() && SYMBOLS.contains(c) || c.is_whitespace();
    let is_currency = |word: &str| word.len() > 1 && CURRENCIES.contains(&word);
    let mut text = text.trim_matches(is_symbol);
    let rest = text.trim_start_matches(char::is_alphabetic);
    let word = &text[..text.len() - rest.len()];
    // Letters before a symbol name a country. Alone they need a space, or `RM12` would be a price.
    if word.len() <= 3 && rest.starts_with(['$', '£', '¥']) {
        text = rest;
    } else if rest.starts_with(|c: char| c == '.' || c.is_whitespace()) && is_currency(word) {
        text = rest.strip_prefix('.').unwrap_or(rest);
    }
    let undotted = text.strip_suffix('.').unwrap_or(text);
    let rest = undotted.trim_end_matches(char::is_alphabetic);
    if is_currency(&undotted[rest.len()..]) { rest } else { text }.trim_matches(is_symbol)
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
            ("R$ 100,50", 100.5),
            ("-US$1,200", -1200.0),
            ("1 234,50 zł", 1234.5),
            ("CHF 1'200", 1200.0),
            ("Rs. 12", 12.0),
            ("12 kr.", 12.0),
            ("$(1,234.00)", -1234.0),
            ("$-", 0.0),
            ("- €", 0.0),
            ("$1.1k", 1100.0),
            ("£2.5m", 2.5e6),
            ("1,2 M€", 1.2e6),
            ("1.250,- €", 1250.0),
            ("Fr. 1'250.–", 1250.0),
            ("-12,--", -12.0),
            ("12,50-", -12.5),
            ("1,5 Mio. €", 1.5e6),
            ("$2 billion", 2e9),
        ] {
            assert_eq!(parse_number(text), Some(number), "{text}");
        }
    }

    #[test]
    fn refuses_what_only_looks_like_a_number() {
        for text in [
            "", "-", "$", "inf", "NaN", "1e999", "1.2.3", "1,2,3", "12 34", "3O", "--3", "A12",
            "RM12", "5m", "<5", "-%",
        ] {
            assert_eq!(parse_number(text), None, "{text}");
        }
    }
}
