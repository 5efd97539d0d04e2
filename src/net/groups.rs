//! Dividing scored rows by year, or by any column.

use std::collections::BTreeMap;

use rayon::prelude::*;

use super::{Answers, Problem, Verification};
use crate::Error;
use crate::data::{Column, Kind, Table, fold};

/// Numbers with more distinct values than this go in bands.
const MOST_VALUES: usize = 50;
/// The number of bands, each with about as many rows.
const BANDS: usize = 5;
/// Beyond the commonest so many levels, the rest are one group.
const MOST_LEVELS: usize = 1000;

/// Each group's name, with its places among the rows.
type Groups = Vec<(String, Vec<usize>)>;

/// The scores of each group of rows.
#[derive(Clone, Debug)]
pub struct Breakdown {
    /// What the rows are divided by.
    pub by: String,
    /// Each group's name and scores.
    pub groups: Vec<(String, Verification)>,
}

impl Breakdown {
    /// Divides answers by the column `name` of the table that their rows come from.
    pub fn new(
        problem: &Problem,
        folds: &[Answers],
        table: &Table,
        name: &str,
    ) -> Result<Self, Error> {
        let places = folds
            .iter()
            .enumerate()
            .flat_map(|(fold, it)| (0..it.rows.len()).map(move |at| (fold, at)));
        let places: Vec<(usize, usize)> = places.collect();
        let rows: Vec<usize> =
            places.iter().map(|&(fold, at)| problem.table_rows[folds[fold].rows[at]]).collect();
        let (by, groups) = groups(table, name, &rows)?;
        let score = |(name, members): (String, Vec<usize>)| {
            let parts = members.chunk_by(|&a, &b| places[a].0 == places[b].0).map(|part| {
                folds[places[part[0]].0]
                    .select(&Vec::from_iter(part.iter().map(|&at| places[at].1)))
            });
            (
                name,
                Verification::with_intervals(&problem.schema, &Vec::from_iter(parts), problem.seed),
            )
        };
        Ok(Self { by, groups: groups.into_par_iter().map(score).collect() })
    }

    /// Refuses a column that the table lacks, before any work is done.
    pub fn check(table: &Table, name: &str) -> Result<(), Error> {
        groups(table, name, &[]).map(drop)
    }
}

/// Divides these `rows` of the table by the column `name`, and says what they are divided by.
///
/// Dates go by year, and `year` stands for the first date column if no column has that name.
fn groups(table: &Table, name: &str, rows: &[usize]) -> Result<(String, Groups), Error> {
    let dates = || table.columns().find(|column| column.kind() == Kind::Date);
    let column = match table.column(name).or_else(|| dates().filter(|_| fold(name) == "year")) {
        Some(column) => column,
        None => table.require(name)?,
    };
    let (title, (names, codes)) = match column.kind() {
        Kind::Date => {
            let years = column
                .dates()?
                .into_iter()
                .map(|date| date.map_or(f64::NAN, |it| it.year().into()));
            ("year", by_value(years.collect(), usize::MAX))
        }
        Kind::Number => (column.name(), by_value(column.numbers()?, MOST_VALUES)),
        Kind::Text | Kind::Empty => (column.name(), by_level(column)),
    };
    let mut places: BTreeMap<usize, Vec<usize>> = BTreeMap::new();
    for (place, &row) in rows.iter().enumerate() {
        places.entry(codes[row].unwrap_or(usize::MAX)).or_default().push(place);
    }
    let name = |code: usize| names.get(code).cloned().unwrap_or_else(|| "(missing)".into());
    Ok((title.into(), places.into_iter().map(|(code, places)| (name(code), places)).collect()))
}

/// The groups' names in order, and each row's group.
type Coded = (Vec<String>, Vec<Option<usize>>);

fn by_value(values: Vec<f64>, most: usize) -> Coded {
    let mut sorted: Vec<f64> = values.iter().map(|it| it + 0.0).filter(|it| !it.is_nan()).collect();
    sorted.sort_by(f64::total_cmp);
    let mut lows = sorted.clone();
    lows.dedup();
    if lows.len() > most {
        lows = (0..BANDS).map(|band| sorted[band * sorted.len() / BANDS]).collect();
        lows.dedup();
    }
    let name = |(band, low): (usize, &f64)| {
        let end =
            lows.get(band + 1).map_or(sorted.len(), |next| sorted.partition_point(|it| it < next));
        if sorted[end - 1] == *low {
            low.to_string()
        } else {
            format!("{low} to {}", sorted[end - 1])
        }
    };
    let band = |value: f64| lows.partition_point(|&low| low <= value).checked_sub(1);
    (lows.iter().enumerate().map(name).collect(), values.into_iter().map(band).collect())
}

fn by_level(column: Column) -> Coded {
    let levels = column.levels();
    let mut counts = vec![0; levels.names.len()];
    levels.codes.iter().flatten().for_each(|&code| counts[code as usize] += 1);
    let mut kept: Vec<usize> = (0..counts.len()).collect();
    kept.sort_by_key(|&level| std::cmp::Reverse(counts[level]));
    kept.truncate(MOST_LEVELS);
    kept.sort_by_cached_key(|&level| fold(&levels.names[level]));
    let mut groups = vec![kept.len(); counts.len()];
    kept.iter().enumerate().for_each(|(group, &level)| groups[level] = group);
    let names = kept.iter().map(|&level| levels.names[level].clone()).chain(["(others)".into()]);
    (
        names.collect(),
        levels.codes.iter().map(|code| code.map(|code| groups[code as usize])).collect(),
    )
}
