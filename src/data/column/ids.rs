//! Columns that number a table's rows.

use std::collections::HashSet;

use super::Column;
use crate::data::fold;

/// Words that call a column an identifier.
const ID_WORDS: &str = "id uid rowid";
/// What a column that counts the rows is called by people, and by R and pandas for want of a name.
const COUNTER_WORDS: &str = " c x v unnamed level column i idx ix n no nr num number obs observation \
    row rownum line record entry serial seq s sl sr sno case sample subject patient participant \
    respondent customer student person item instant";
/// Fewer rows than this may count up by chance.
const FEWEST_COUNTED: usize = 12;

impl Column<'_> {
    /// Whether the cells are whole numbers, one for each row, with none left out or repeated.
    pub(crate) fn counts_rows(self) -> bool {
        self.table.rows() >= FEWEST_COUNTED
            && self.sorted_integers().is_some_and(|it| it.array_windows().all(|&[a, b]| b - a == 1))
    }

    /// Whether the column numbers its rows, by its name and its cells. A dose of 1 to 60 has the
    /// same cells, so they alone are not enough.
    pub(crate) fn is_row_id(self) -> bool {
        let name = self.name_in_words();
        let words: Vec<&str> = name.split(' ').collect();
        let is_id = words.iter().any(|word| is_among(ID_WORDS, word))
            || is_among("index row rownames key no #", &name)
            || name.ends_with(" no")
            || name.ends_with(" key");
        let is_counter = words
            .iter()
            .all(|word| is_among(COUNTER_WORDS, word.trim_end_matches(char::is_numeric)))
            || words.last().is_some_and(|word| {
                is_among("index number num nr #", word) || word.ends_with("id")
            });
        let is_distinct = || self.sorted_integers().is_some_and(|it| it.is_sorted_by(|a, b| a < b));
        // pandas saves its index first and without a name, and filtering leaves holes in it.
        let is_unnamed =
            name == "unnamed 0" || self.name() == "c1" && self.table.column("c2").is_none();
        let is_index = is_unnamed && self.index == 0 && self.table.rows() >= FEWEST_COUNTED;
        (is_id || is_index) && is_distinct() || is_counter && self.counts_rows()
    }

    /// Whether people would call a row by its cell here: a row id, or an id such as `INV-0042`.
    pub(crate) fn names_rows(self) -> bool {
        let mut seen = HashSet::new();
        self.is_row_id()
            || self.name_in_words().split(' ').any(|word| is_among(ID_WORDS, word))
                && self.cells().all(|cell| !cell.is_empty() && seen.insert(cell))
    }

    /// The name in lower case, with spaces between its words.
    fn name_in_words(self) -> String {
        let mut spaced = String::new();
        for c in self.name().chars() {
            let starts_word = c.is_uppercase() && spaced.ends_with(char::is_lowercase);
            spaced.extend(starts_word.then_some(' ').into_iter().chain([c]));
        }
        fold(&spaced.replace(['_', '.', '-', ':'], " "))
    }

    fn sorted_integers(self) -> Option<Vec<i128>> {
        let whole = |cell: &str| {
            cell.strip_suffix(".0")
                .unwrap_or(cell)
                .parse::<i128>()
                .ok()
                .filter(|it| it.unsigned_abs() < 1 << 126)
        };
        let mut numbers: Vec<i128> = self.cells().map(whole).collect::<Option<_>>()?;
        numbers.sort_unstable();
        Some(numbers)
    }
}

fn is_among(names: &str, word: &str) -> bool {
    names.split(' ').any(|name| name == word)
}
