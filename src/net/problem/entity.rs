//! Finding a repeating id: the column that says whose rows are whose.
//!
//! A model that has seen a patient's other visits can recognise the patient, and so score well
//! without having learned anything that holds for the next one.

use std::collections::HashMap;

use crate::data::{Column, Kind, fold};

/// Words for someone who has several rows, which name an id by themselves.
const PEOPLE: [&str; 9] = [
    "patient",
    "subject",
    "participant",
    "respondent",
    "customer",
    "client",
    "user",
    "mrn",
    "animal",
];
/// Others, which by themselves may name a count.
const HOLDERS: [&str; 6] = ["person", "member", "student", "employee", "household", "account"];
/// Words that make a name an id's.
const ID_WORDS: [&str; 9] = ["id", "uid", "uuid", "pid", "key", "no", "nr", "number", "#"];
/// With fewer values than this, a column is a category, whatever its name.
const FEWEST_ENTITIES: usize = 8;
/// The same, for a column whose name does not say what it identifies.
const FEWEST_UNNAMED: usize = 20;
/// An unnamed id is looked for in this many rows, and checked against this many columns.
const SEARCHED: (usize, usize) = (5000, 40);
/// An unnamed column with more rows than this for each name, or each code, is a useful category.
const MOST_ROWS: (usize, usize) = (10, 50);
/// Whole numbers with fewer digits than this are more often measurements than ids.
const ID_DIGITS: usize = 5;

/// The column among `columns` that most clearly identifies entities with several rows.
pub fn repeating_id<'a>(columns: &[Column<'a>]) -> Option<Column<'a>> {
    let ranked = columns.iter().filter_map(|&column| Some((evidence(column, columns)?, column)));
    ranked.max_by_key(|it| it.0).map(|it| it.1)
}

/// How sure it is that the column is an id, and its number of values.
fn evidence(column: Column, columns: &[Column]) -> Option<(usize, usize)> {
    let words = words(column.name());
    let (last, before) = words.split_last()?;
    let is_entity = |word: &str| PEOPLE.contains(&word) || HOLDERS.contains(&word);
    let is_id = ID_WORDS.contains(&last.as_str());
    // "number" and "no" also end the names of counts.
    let is_named = last.ends_with("id") && is_id;
    let names_entity = before.is_empty()
        && (PEOPLE.contains(&last.as_str()) || last.strip_suffix("id").is_some_and(is_entity))
        || (is_id || last == "name" || last == "code")
            && before.last().is_some_and(|word| is_entity(word));

    let filled = || (0..column.cells().len().min(SEARCHED.0)).filter_map(|row| column.value(row));
    let is_code = match column.kind() {
        Kind::Text => filled().all(|cell| cell.contains(|c: char| c.is_ascii_digit())),
        Kind::Number => filled().all(|cell| cell.len() >= ID_DIGITS),
        _ => return None,
    };
    let is_whole = || filled().all(|cell| cell.parse::<u128>().is_ok());
    if column.kind() == Kind::Number && !((names_entity || is_named || is_code) && is_whole()) {
        return None;
    }
    let (distinct, rows) = (column.levels().names.len(), column.cells().len() - column.gaps());
    let rank = match distinct {
        _ if distinct == rows => return None,
        FEWEST_ENTITIES.. if names_entity => 2,
        FEWEST_UNNAMED.. if is_named => 1,
        FEWEST_UNNAMED..
            if rows <= distinct * if is_code { MOST_ROWS.1 } else { MOST_ROWS.0 }
                && has_attributes(column, columns, is_code) =>
        {
            0
        }
        _ => return None,
    };
    Some((rank, distinct))
}

/// Whether other columns are fixed within each of the column's values, as a person's age and sex
/// are. A state fixes its region too, so a third of the columns must be fixed, or a tenth for a
/// column of codes. If nearly all are, the rows are merely copies.
fn has_attributes(id: Column, columns: &[Column], is_code: bool) -> bool {
    let rows = id.cells().len().min(SEARCHED.0);
    let mut firsts = HashMap::new();
    let first: Vec<usize> =
        (0..rows).map(|row| *firsts.entry(id.cell(row)).or_insert(row)).collect();
    // An attribute varies between entities: its first value is not nearly all of it.
    let varies = |other: &&Column| {
        10 * (0..rows).filter(|&row| other.cell(row) != other.cell(0)).count() > rows
    };
    let others: Vec<&Column> = columns
        .iter()
        .filter(|other| other.index() != id.index())
        .take(SEARCHED.1)
        .filter(varies)
        .collect();
    let is_fixed =
        |other: &&&Column| (0..rows).all(|row| other.cell(row) == other.cell(first[row]));
    let fixed = others.iter().filter(is_fixed).count();
    3 * firsts.len() <= 2 * rows
        && fixed >= 2
        && fixed * if is_code { 10 } else { 3 } >= others.len()
        && (fixed < others.len() || id.kind() == Kind::Text)
}

/// A name's words in lower case: `PatientID` and `patient_id` are both "patient", "id".
pub fn words(name: &str) -> Vec<String> {
    let (mut spaced, mut previous) = (String::new(), ' ');
    for letter in name.chars() {
        if letter.is_uppercase() && previous.is_lowercase() {
            spaced.push(' ');
        }
        spaced.push(if letter.is_alphanumeric() || letter == '#' { letter } else { ' ' });
        previous = letter;
    }
    spaced.split_whitespace().map(fold).collect()
}
