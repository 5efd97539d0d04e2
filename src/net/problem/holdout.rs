//! Choosing which rows are held out, so that the scores say how the model will do on new cases.

use std::collections::HashMap;
use std::hash::Hash;

use super::copies::copy_keys;
use super::entity::words;
use super::formula::is_among;
use super::{Formula, Split, SplitStrategy};
use crate::data::{Column, Kind, Table};
use crate::explain::Dataset;
use crate::wording;
use crate::{Error, Finding, Setting};

/// Up to this many rows, a quarter is too few to score on, so every row is held out in turn.
const SMALL_TABLE: usize = 500;
/// The folds of such a table.
const FOLDS: usize = 5;

/// A smaller share of copies is kept together without remark.
const NOTABLE_COPIES: f64 = 0.02;

/// What ties a table's rows together, and what orders them.
pub struct Structure<'a> {
    pub group: Option<Column<'a>>,
    time: Option<Column<'a>>,
    has_copies: bool,
    /// The strategy before copies were joined, if there are any.
    loose: Option<SplitStrategy>,
    /// What to say if rows are held out without regard to a date that the table has.
    pub mixes_times: Option<Finding>,
}

impl<'a> Structure<'a> {
    /// Finds the structure of `data`, which is these `rows` of the table, and tells `strategy`.
    pub fn find(
        (table, rows, data): (&'a Table, &[usize], &Dataset),
        formula: &Formula,
        strategy: &mut SplitStrategy,
        findings: &mut Vec<Finding>,
    ) -> Result<Self, Error> {
        let holdout = &formula.holdout;
        let named =
            |name: &Option<String>| name.as_ref().map(|name| table.require(name)).transpose();
        let (mut group, mut time) = (named(&holdout.group)?, named(&holdout.time)?);
        let mut mixes_times = None;
        if time.is_none() && group.is_none() && !holdout.is_random {
            (time, mixes_times) = ordering_date(table, formula).unwrap_or_default();
        }
        if let Some(id) = formula.repeating_id(table).filter(|_| group.is_none()) {
            let name = id.name();
            let repeats = format!("\"{name}\" looks like an id that repeats");
            findings.push(if holdout.is_random || formula.names_input(table, id) {
                Finding::new(format!("{repeats}, so the scores hold only for ids that the model has seen."))
                    .offering(Setting::Group, name, "to score on new ones")
            } else {
                group = Some(id);
                Finding::new(format!("{repeats}, so it is no input, and each id's rows stay on one side of every split."))
                    .offering(Setting::Split, "random", "only if the model will be used on these same ids")
            });
        }
        if let Some(column) = group {
            // An inferred id's blanks are unknown people, but a named group's are one more group.
            let (codes, is_named) = (column.levels().codes, holdout.group.is_some());
            let key =
                |&row: &usize| (codes[row], if codes[row].is_some() || is_named { 0 } else { row });
            join(&mut strategy.groups, rows.iter().map(key));
        }
        let keys = copy_keys(data);
        let loose = keys.is_some().then(|| strategy.clone());
        let copies = keys.map_or(0, |keys| join(&mut strategy.groups, keys));
        let has_copies = copies as f64 >= NOTABLE_COPIES * rows.len() as f64;
        if has_copies {
            findings.push(Finding::new(format!(
                "Found a copy of an earlier case's inputs in {}. Copies stay on one side of every split.",
                wording::count(copies, "row")
            )));
        }
        strategy.times = time.map(|column| times(column, rows, findings)).transpose()?;
        Ok(Self { group, time, has_copies, loose, mixes_times })
    }

    /// The splits, and which rows they test on, in words that follow "scored on".
    pub fn hold_out(
        &self,
        table: &Table,
        formula: &Formula,
        strategy: &SplitStrategy,
        seed: u64,
    ) -> Result<(Vec<Split>, String), Error> {
        let rows: Vec<usize> = (0..strategy.groups.len()).collect();
        // Which rows are copies depends on the inputs. So the rows are divided without regard to
        // them, and then each copy follows its original: other inputs hold out nearly the same rows.
        let divide = |folds| {
            let loose = self.loose.as_ref().filter(|_| self.time.is_none());
            let splits = loose.and_then(|it| it.splits(&rows, formula.test_share, folds, seed));
            let reunited = splits.and_then(|it| it.iter().map(|it| strategy.reunite(it)).collect());
            reunited.or_else(|| strategy.splits(&rows, formula.test_share, folds, seed))
        };
        let is_small =
            rows.len() <= SMALL_TABLE && self.time.is_none() && !formula.holdout.is_random;
        let splits = match formula.folds {
            None if is_small => divide(FOLDS).or_else(|| divide(1)),
            folds => divide(folds.unwrap_or(1)),
        };
        let splits = splits.ok_or_else(|| {
            let column = self.group.or(self.time);
            let what = column.map_or("rows".into(), |it| format!("values of \"{}\"", it.name()));
            let refusal = Error::new(table.name(), format!("too few {what} to hold some out"))
                .advising("add rows");
            match formula.folds {
                Some(2..) => refusal.asking(Setting::Folds, "with a smaller number"),
                _ => refusal.asking(Setting::Test, "to score on another table"),
            }
        })?;
        let words = self.describe(&splits, formula.test_share);
        Ok((splits, words))
    }

    fn describe(&self, splits: &[Split], share: f64) -> String {
        let tested = wording::count(splits.iter().map(|split| split.test.len()).sum(), "row");
        let share = match share {
            0.25 => "quarter".into(),
            0.5 => "half".into(),
            _ => format!("{:.0}%", 100.0 * share),
        };
        let [group, time] =
            [self.group, self.time].map(|it| it.map(|it| format!("\"{}\"", it.name())));
        let how = match (time, &group, splits.len()) {
            (None, None, 1) => format!(" held out: a stratified {share}"),
            (None, Some(group), 1) => format!(" held out: whole groups of {group}"),
            (Some(time), None, 1) => format!(" held out: the latest {share} by {time}"),
            (Some(time), Some(group), 1) => {
                format!(
                    " held out: those in the latest {share} by {time} whose {group} is not in training"
                )
            }
            (None, None, n) => format!(", held out in {n} stratified folds"),
            (None, Some(group), n) => format!(", held out in {n} folds of whole {group} groups"),
            (Some(time), _, n) => {
                let groups = group.map(|it| format!(" of whole {it} groups")).unwrap_or_default();
                format!(", held out in {n} folds{groups} that follow their training rows in {time}")
            }
        };
        format!("{tested}{how}{}", if self.has_copies { ", with their copies" } else { "" })
    }
}

/// Merges the groups of rows that share a key, by union-find, and counts the merges.
fn join<K: Hash + Eq>(groups: &mut [usize], keys: impl IntoIterator<Item = K>) -> usize {
    fn root(groups: &mut [usize], mut row: usize) -> usize {
        while groups[row] != row {
            groups[row] = groups[groups[row]];
            row = groups[row];
        }
        row
    }
    let (mut firsts, mut merges) = (HashMap::new(), 0);
    for (row, key) in keys.into_iter().enumerate() {
        let first = *firsts.entry(key).or_insert(row);
        let (one, other) = (root(groups, first), root(groups, row));
        merges += usize::from(one != other);
        groups[one.max(other)] = one.min(other);
    }
    (0..groups.len()).for_each(|row| groups[row] = root(groups, row));
    merges
}

/// The date that the table is a record by: the first that every row has, and that the rows are in
/// the order of, oldest or newest first. A birth date is an attribute, even in a table sorted by it.
/// If a date is passed over, a finding says so.
fn ordering_date<'a>(
    table: &'a Table,
    formula: &Formula,
) -> Option<(Option<Column<'a>>, Option<Finding>)> {
    let is_candidate = |column: &Column| {
        column.kind() == Kind::Date
            && !formula.ignores(table, *column)
            && !words(column.name())
                .iter()
                .any(|word| word.contains("birth") || word == "dob" || word == "born")
    };
    let is_in_order = |column: &Column| {
        column.dates().is_ok_and(|dates| {
            let is_sorted = dates.is_sorted() || dates.iter().rev().is_sorted();
            is_sorted && dates.iter().all(Option::is_some) && dates.first() != dates.last()
        })
    };
    // A bare year may be a car's or a house's, so it is offered and never chosen.
    let year = table.column("year").filter(|&year| {
        let is_spoken_for = is_among(table, year, formula.ignore.iter().chain(&formula.targets));
        year.is_numeric() && !is_spoken_for && year.levels().names.len() > 2
    });
    let first = table.columns().find(is_candidate).or(year)?;
    let ordering = table.columns().filter(is_candidate).find(is_in_order);
    let chosen = ordering.filter(|_| formula.folds.is_none_or(|folds| folds == 1));
    let name = ordering.unwrap_or(first).name();
    let mixed = Finding::new(format!("The split mixes early and late rows by \"{name}\"."));
    Some((
        chosen,
        chosen.is_none().then(|| mixed.offering(Setting::Time, name, "to test on later rows only")),
    ))
}

fn times(column: Column, rows: &[usize], findings: &mut Vec<Finding>) -> Result<Vec<f64>, Error> {
    let all = if column.is_numeric() {
        column.numbers()?
    } else {
        let seconds =
            |date: jiff::civil::DateTime| date.duration_since(Default::default()).as_secs_f64();
        column.dates()?.into_iter().map(|date| date.map_or(f64::NAN, seconds)).collect()
    };
    let undated = rows.iter().filter(|&&row| all[row].is_nan()).count();
    if undated > 0 {
        let (undated, name) = (wording::count(undated, "row"), column.name());
        findings.push(Finding::new(format!("Kept {undated} without a \"{name}\" for training.")));
    }
    Ok(rows.iter().map(|&row| all[row].max(f64::MIN)).collect())
}
