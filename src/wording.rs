//! Numbers, counts and lists as a sentence has them.

/// `value` to so many decimals, grouped in thousands from five digits up: `2013`, `12,400.5`.
pub fn fixed(value: f64, decimals: usize) -> String {
    /// Past this, the digits are more than an `f64` knows.
    const HUGE: f64 = 1e15;
    if !value.is_finite() {
        return "-".into();
    }
    if value.abs() >= HUGE {
        return format!("{value:.2e}");
    }
    let mut text = format!("{:.decimals$}", value.abs());
    let digits = text.find('.').unwrap_or(text.len());
    if digits > 4 {
        (1..=(digits - 1) / 3).for_each(|group| text.insert(digits - 3 * group, ','));
    }
    if value < 0.0 && text.contains(|c| ('1'..='9').contains(&c)) {
        text.insert(0, '-');
    }
    text
}

/// How many decimals show a quantity of this size to three significant figures.
pub fn decimals_for(size: f64) -> usize {
    if size.is_normal() { (2.0 - size.abs().log10().floor()).clamp(0.0, 12.0) as usize } else { 0 }
}

/// `value` to about three significant figures, without trailing zeros: `0.0123`, `4.5`, `12,400`.
pub fn brief(value: f64) -> String {
    let text = fixed(value, decimals_for(value));
    if text.contains('.') && !text.contains('e') {
        text.trim_end_matches('0').trim_end_matches('.').to_owned()
    } else {
        text
    }
}

/// A count with its noun: `1 row`, `12,400 rows`.
pub fn count(number: usize, noun: &str) -> String {
    let plural = match noun.strip_suffix('s') {
        _ if number == 1 => "",
        Some(stem) if stem.ends_with('s') => "es",
        Some(_) => "",
        None => "s",
    };
    format!("{} {noun}{plural}", fixed(number as f64, 0))
}

/// A probability as a percentage, never rounded to nothing or to certainty.
pub fn chance(share: f64) -> String {
    match 100.0 * share {
        _ if share.is_nan() => "-".into(),
        0.0 => "0%".into(),
        ..0.05 => "<0.1%".into(),
        100.0.. => "100%".into(),
        99.95.. => ">99.9%".into(),
        points => format!("{points:.1}%"),
    }
}

/// A share to the nearest percent, but never rounded to nothing.
pub fn percent(share: f64) -> String {
    if share > 0.0 && share <= 0.005 { "<1%".into() } else { format!("{:.0}%", 100.0 * share) }
}

/// Names as a list that ends in a conjunction: `a, b or c`.
pub fn joined(mut names: Vec<String>, conjunction: &str) -> String {
    match names.pop() {
        Some(last) if !names.is_empty() => format!("{} {conjunction} {last}", names.join(", ")),
        last => last.unwrap_or_default(),
    }
}

/// About `most` names as a list, and the rest as a count: `a, b and 3 more`.
pub fn listed(names: impl IntoIterator<Item = impl ToString>, most: usize) -> String {
    let mut names = names.into_iter();
    let mut list: Vec<String> = names.by_ref().take(most + 1).map(|it| it.to_string()).collect();
    if let rest @ 1.. = names.count() {
        list[most] = format!("{} more", rest + 1);
    }
    joined(list, "and")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn numbers_read_easily() {
        assert_eq!(fixed(-1_234_567.891, 1), "-1,234,567.9");
        assert_eq!(fixed(-0.001, 2), "0.00");
        assert_eq!([0.012_34, 4.5, 2013.4, 0.0].map(brief), ["0.0123", "4.5", "2013", "0"]);
        assert_eq!(
            [count(1, "row"), count(2, "class"), count(2, "series")],
            ["1 row", "2 classes", "2 series"]
        );
    }

    #[test]
    fn a_small_chance_is_not_rounded_to_none() {
        assert_eq!(
            [0.0, 0.0002, 0.171, 0.9999, 1.0].map(chance),
            ["0%", "<0.1%", "17.1%", ">99.9%", "100%"]
        );
    }

    #[test]
    fn a_long_list_ends_in_a_count() {
        let lists = [1, 3, 4].map(|count| listed(1..=count, 2));
        assert_eq!(lists, ["1", "1, 2 and 3", "1, 2 and 2 more"]);
    }
}
