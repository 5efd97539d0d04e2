//! A column's distinct labels, and which spellings are one label.

use std::cmp::Reverse;
use std::collections::HashMap;

use unicode_normalization::UnicodeNormalization;

use super::date::time_of_day;

/// Short answers, which mean the same in either case.
const ANSWERS: [&str; 7] = ["y", "n", "no", "ok", "m", "f", "t"];
/// A second spelling is no slip if it is in this many rows, and in a fifth as many as the first.
const FEWEST_MEANT: usize = 3;

/// The form in which names are compared: lower case, with single spaces, and with one encoding of
/// each accent.
pub fn fold(text: &str) -> String {
    normalize(text).to_lowercase()
}

/// [`fold`], but keeping case.
pub(super) fn normalize(text: &str) -> String {
    let words = text.split_whitespace().collect::<Vec<_>>().join(" ");
    if words.is_ascii() { words } else { words.nfkc().collect() }
}

/// What two spellings of one level share, but for case: `1` and `1.0`, `25%` and `25.0 %`, or
/// `14:30` and `2:30:00 PM`. The labels `007` and `7`, or `1.1` and `1.10`, differ.
pub(crate) fn canonical(level: &str) -> String {
    if let Some(time) = time_of_day(level).filter(|_| !level.contains(['+', '-'])) {
        return format!(
            "{:02}:{:02}:{:02}",
            time.as_hours(),
            time.as_mins() % 60,
            time.as_secs_f64() % 60.0
        );
    }
    let number = level.trim_end_matches('%').trim_end();
    let percent = if level.ends_with('%') { "%" } else { "" };
    let (whole, fraction) = number.split_once('.').unwrap_or((number, ""));
    let is_whole = whole.bytes().all(|byte| byte.is_ascii_digit() || byte == b'-')
        && fraction.bytes().all(|byte| byte == b'0');
    if is_whole { format!("{whole}{percent}") } else { normalize(level) }
}

/// Finds cells among known levels, however they are spelled.
pub(crate) struct LevelIndex {
    /// Each level under its own spelling, its canonical one, and that in lower case. A spelling that
    /// two levels share finds neither.
    keys: [HashMap<String, Option<usize>>; 3],
}

impl LevelIndex {
    const KEYS: [fn(&str) -> String; 3] =
        [str::to_owned, canonical, |it| canonical(it).to_lowercase()];

    pub(crate) fn new(levels: &[String]) -> Self {
        let keys = Self::KEYS.map(|key| {
            let mut places = HashMap::new();
            for (place, level) in levels.iter().enumerate() {
                places.entry(key(level)).and_modify(|it| *it = None).or_insert(Some(place));
            }
            places
        });
        Self { keys }
    }

    /// The level that is spelled most like `cell`.
    pub(crate) fn find(&self, cell: &str) -> Option<usize> {
        self.keys.iter().zip(Self::KEYS).find_map(|(places, key)| *places.get(&key(cell))?)
    }
}

/// A column's distinct values, and which of them each row holds.
///
/// Spellings that differ only in spacing are one level. So are those that differ only in case,
/// unless they are codes and more than one spelling is common: `AA`, `Aa` and `aa`, or `mW` and
/// `MW`.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Levels {
    /// The levels in order of first appearance, each in its most frequent spelling.
    pub names: Vec<String>,
    /// For each row, an index into `names`, or nothing for a gap.
    pub codes: Vec<Option<u32>>,
    /// Spellings that differ from their level's name only in case or spacing.
    pub respelled: Vec<String>,
}

/// Each distinct spelling with its count, in order of first appearance, and each row's spelling.
pub(crate) struct Spellings<'a> {
    pub counts: Vec<(&'a str, usize)>,
    pub of_row: Vec<Option<u32>>,
}

impl<'a> Spellings<'a> {
    pub(crate) fn of(cells: impl Iterator<Item = Option<&'a str>>) -> Self {
        let (mut counts, mut places) = (Vec::<(&str, usize)>::new(), HashMap::new());
        let mut last = 0;
        let mut place = |cell| {
            // Long tables come in runs, which saves most of the hashing.
            if counts.get(last).is_none_or(|&(same, _)| same != cell) {
                last = *places.entry(cell).or_insert_with(|| {
                    counts.push((cell, 0));
                    counts.len() - 1
                });
            }
            counts[last].1 += 1;
            last as u32
        };
        let of_row = cells.map(|cell| cell.map(&mut place)).collect();
        Self { counts, of_row }
    }

    /// The levels, given what each spelling is compared by.
    fn merged_by(self, keys: &[String]) -> Levels {
        let mut by_key = HashMap::new();
        let mut level = |key| {
            let next = by_key.len() as u32;
            *by_key.entry(key).or_insert(next)
        };
        let of_spelling: Vec<u32> = keys.iter().map(&mut level).collect();
        let mut levels = Levels { codes: self.of_row, ..Levels::default() };
        levels.codes.iter_mut().flatten().for_each(|code| *code = of_spelling[*code as usize]);

        let mut spellings: Vec<_> = of_spelling.into_iter().zip(self.counts).collect();
        spellings.sort_by_key(|&(level, (_, count))| (level, Reverse(count)));
        for (level, (spelling, _)) in spellings {
            let is_new = level as usize == levels.names.len();
            if is_new { &mut levels.names } else { &mut levels.respelled }
                .push(spelling.to_owned());
        }
        levels
    }
}

impl Levels {
    /// The levels of any cells, in which `None` is a gap.
    pub(crate) fn of<'a>(cells: impl Iterator<Item = Option<&'a str>>) -> Self {
        let spellings = Spellings::of(cells);
        let mut keys: Vec<String> = spellings.counts.iter().map(|it| fold(it.0)).collect();
        let mut variants: HashMap<&str, Vec<usize>> = HashMap::new();
        keys.iter().zip(0..).for_each(|(key, at)| variants.entry(key).or_default().push(at));
        let spelling = |at: usize| spellings.counts[at];
        let codes: Vec<Vec<usize>> = (variants.into_iter())
            .filter(|(key, group)| group.len() > 1 && !ANSWERS.contains(key))
            .map(|(_, group)| group)
            .filter(|group| group.iter().any(|&at| is_code(spelling(at).0)))
            .collect();
        if codes.iter().any(|group| has_two_common_cases(group.iter().map(|&at| spelling(at)))) {
            codes.iter().flatten().for_each(|&at| keys[at] = normalize(spelling(at).0));
        }
        spellings.merged_by(&keys)
    }

    /// The levels of cells in which case always matters.
    pub(super) fn case_sensitive<'a>(cells: impl Iterator<Item = Option<&'a str>>) -> Self {
        let spellings = Spellings::of(cells);
        let keys: Vec<String> = spellings.counts.iter().map(|it| normalize(it.0)).collect();
        spellings.merged_by(&keys)
    }
}

/// Whether text is no word: it has at most two letters, or repeats one, or has a capital after a
/// small letter and never four small letters together.
fn is_code(text: &str) -> bool {
    let letters: Vec<char> = text.chars().filter(|c| c.is_alphabetic()).collect();
    let is_mixed = (text.chars().zip(text.chars().skip(1)))
        .any(|(before, after)| before.is_lowercase() && after.is_uppercase());
    letters.len() <= 2
        || letters.iter().all(|letter| letter.eq_ignore_ascii_case(&letters[0]))
        || is_mixed && text.split(|c: char| !c.is_lowercase()).all(|run| run.chars().count() < 4)
}

fn has_two_common_cases<'a>(spellings: impl Iterator<Item = (&'a str, usize)>) -> bool {
    let mut by_case: HashMap<String, usize> = HashMap::new();
    spellings.for_each(|(text, count)| *by_case.entry(normalize(text)).or_default() += count);
    let most = by_case.values().copied().max().unwrap_or_default();
    by_case.values().filter(|&&count| count >= FEWEST_MEANT && 5 * count >= most).count() > 1
}

#[cfg(test)]
mod tests {
    use super::*;

    fn names(counts: &[(&str, usize)]) -> Vec<String> {
        Levels::of(counts.iter().flat_map(|&(cell, count)| vec![Some(cell); count])).names
    }

    #[test]
    fn case_tells_codes_apart_where_both_spellings_are_common() {
        assert_eq!(names(&[("AA", 64), ("Aa", 32), ("aa", 2)]), ["AA", "Aa", "aa"]);
        assert_eq!(names(&[("AaBb", 9), ("AABB", 9)]), ["AaBb", "AABB"]);
        assert_eq!(names(&[("mW", 9), ("MW", 5), ("kW", 9)]), ["mW", "MW", "kW"]);
    }

    #[test]
    fn words_and_slips_merge_whatever_their_case() {
        assert_eq!(names(&[("Yes", 9), ("yes", 8), ("NO", 9), ("No", 8)]), ["Yes", "NO"]);
        assert_eq!(names(&[("m", 8), ("M", 9), ("F", 9), ("f", 8)]), ["M", "F"]);
        assert_eq!(names(&[("NY", 40), ("ny", 3), ("CA", 9)]), ["NY", "CA"]);
        assert_eq!(names(&[("McDonald", 9), ("Mcdonald", 8)]), ["McDonald"]);
    }
}
