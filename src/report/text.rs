//! Numbers and users' text, made fit to show.

use std::borrow::Cow;

use unicode_segmentation::UnicodeSegmentation;
use unicode_width::UnicodeWidthStr;

pub use crate::wording::{brief, chance, count, decimals_for, fixed, listed, percent};
use crate::{Finding, Remedy};

/// `text` on one line, with nothing in it that a terminal would obey.
pub fn printable(text: &str) -> Cow<'_, str> {
    // Bidirectional overrides are not control characters, but they too reorder what follows.
    let is_obeyed =
        |c: char| c.is_control() || matches!(c, '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}');
    if !text.contains(is_obeyed) {
        return text.into();
    }
    let shown = |c: char| match c {
        _ if !is_obeyed(c) => c,
        _ if c.is_whitespace() => ' ',
        _ => '\u{fffd}',
    };
    text.chars().map(shown).collect()
}

/// The number of terminal cells that `text` takes.
pub fn width(text: &str) -> usize {
    printable(text).width()
}

/// `text` cut between graphemes to at most `cells`, ending in an ellipsis if it was cut.
pub fn cut(text: &str, cells: usize) -> Cow<'_, str> {
    let text = printable(text);
    if text.width() <= cells {
        return text;
    }
    let mut used = 0;
    let fits = |grapheme: &&str| {
        used += grapheme.width();
        used < cells
    };
    text.graphemes(true).take_while(fits).chain((cells > 0).then_some("…")).collect()
}

/// `text` cut or padded on the right to exactly `cells`.
pub fn left(text: &str, cells: usize) -> String {
    let text = cut(text, cells);
    format!("{text}{}", " ".repeat(cells.saturating_sub(text.width())))
}

/// `text` cut or padded on the left to exactly `cells`.
pub fn right(text: &str, cells: usize) -> String {
    let text = cut(text, cells);
    format!("{}{text}", " ".repeat(cells.saturating_sub(text.width())))
}

/// `value` rounded to so many significant digits, for a file.
pub fn significant(value: f64, digits: usize) -> f64 {
    format!("{value:.*e}", digits - 1).parse().unwrap_or(value)
}

/// The `tacit` command line with these arguments, quoted for a shell.
pub fn command(arguments: impl IntoIterator<Item = impl AsRef<str>>) -> String {
    format!("tacit {}", quoted(arguments))
}

/// These words as a shell takes them, with spaces between.
pub fn quoted(words: impl IntoIterator<Item = impl AsRef<str>>) -> String {
    let quoted = words.into_iter().map(|word| {
        let word = printable(word.as_ref());
        // Lists read better bare, and no shell gives a comma a meaning outside braces.
        let without_commas = word.replace(',', "_");
        match (shlex::try_quote(&word), shlex::try_quote(&without_commas)) {
            (Ok(quoted), Ok(probe)) if probe != without_commas => quoted.into_owned(),
            _ => word.to_string(),
        }
    });
    quoted.collect::<Vec<_>>().join(" ")
}

/// A finding, with each remedy as the option to pass.
pub fn worded(finding: &Finding) -> String {
    finding.worded(|Remedy { setting, value, .. }| {
        let flag = format!("--{}", setting.name());
        let words = match value {
            Some(value) if value.starts_with('-') => vec![format!("{flag}={value}")],
            Some(value) if value == "true" => vec![flag],
            _ => [flag].into_iter().chain(value.clone()).collect(),
        };
        Some(format!("pass {}", quoted(words)))
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn escape_sequences_are_disarmed() {
        assert_eq!(printable("a\x1b[2J\u{9b}\r\nb\u{202e}"), "a\u{fffd}[2J\u{fffd}  b\u{fffd}");
    }

    #[test]
    fn text_is_cut_by_grapheme_and_width() {
        assert_eq!(cut("日本語です", 6), "日本…");
        assert_eq!(cut("e\u{301}e\u{301}e\u{301}", 2), "e\u{301}…");
        assert_eq!(left("日本語です", 6), "日本… ");
        assert_eq!(cut("abc", 0), "");
    }

    #[test]
    fn a_command_can_be_pasted_into_a_shell() {
        let words = ["train", "my $file.csv", "--target", "C,M", ""];
        assert_eq!(command(words), "tacit train 'my $file.csv' --target C,M ''");
    }
}
