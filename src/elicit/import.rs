//! Ratings that come in on a sheet, and telling a new sheet from one that was seen before.

use std::collections::{BTreeMap, HashMap};

use super::{Case, Domain, Event, MAX_RATINGS, Origin, Rating, Record};
use crate::Error;
use crate::Setting;
use crate::data::{Table, fold};

/// Each has a journal, and a panel learns a knowledge base for each.
const MAX_EXPERTS: usize = 5000;
/// Two sheets are one, saved twice, if this share of the shorter one's rows is in the other.
const SAME_SHEET: f64 = 0.8;

/// A sheet's ratings, by expert.
#[derive(Clone, Debug, Default)]
pub struct Responses {
    /// Each expert's name and ratings, in the sheet's order.
    pub experts: Vec<(String, Vec<(Case, f64)>)>,
    /// How many rows had no rating.
    pub blanks: usize,
}

impl Responses {
    /// Reads a column for each criterion, `rating`, and `expert` if there is one. Rows that name
    /// no expert are `default`'s.
    pub fn read(domain: &Domain, table: &Table, default: Option<&str>) -> Result<Self, Error> {
        let criteria = domain.criteria().iter().map(|it| Ok((it, table.require(&it.name)?)));
        let criteria: Vec<_> = criteria.collect::<Result<_, Error>>()?;
        let (ratings, names) = (table.require("rating")?, table.column("expert"));
        let (mut responses, mut places) = (Self::default(), HashMap::new());
        for (row, rating) in ratings.numbers()?.into_iter().enumerate() {
            if rating.is_nan() {
                responses.blanks += 1;
                continue;
            }
            let refuse = |message: String| Error::at(table.name(), table.line(row), message);
            let rating = domain
                .scale()
                .check(rating)
                .map_err(|error| ratings.error(row, error.to_string()))?;
            let levels = criteria.iter().map(|(it, cells)| {
                it.level(cells.cell(row)).map_err(|fault| cells.error(row, fault))
            });
            let case: Case = levels.collect::<Result<_, _>>()?;
            if !domain.allows(&case) {
                return Err(refuse(format!("{}; remove the row, or the rule", super::FORBIDDEN)));
            }
            let name =
                names.map(|names| names.cell(row)).filter(|name| !name.is_empty()).or(default);
            let name = name.ok_or_else(|| {
                refuse("the row names no expert".into()).asking(Setting::Expert, "to name one")
            })?;
            let place = *places.entry(fold(name)).or_insert_with(|| {
                responses.experts.push((name.into(), Vec::new()));
                responses.experts.len() - 1
            });
            responses.experts[place].1.push((case, rating));
            if place >= MAX_EXPERTS {
                return Err(refuse(format!("a sheet can have at most {MAX_EXPERTS} experts")));
            } else if responses.experts[place].1.len() > MAX_RATINGS {
                return Err(refuse(super::too_many_ratings().to_string()));
            }
        }
        if responses.experts.is_empty() {
            return Err(Error::new(
                table.name(),
                "its column \"rating\" is empty; fill it in first",
            ));
        }
        Ok(responses)
    }
}

/// What one expert's rows add to their record.
#[derive(Clone, Debug, Default)]
pub struct Import {
    /// The new ratings, and the corrections.
    pub events: Vec<Event>,
    /// How many of the events are corrections.
    pub corrected: usize,
    /// How many rows were in the record already.
    pub known: usize,
}

impl Import {
    /// Every row of a new sheet counts, repeated or not. Of a sheet that was imported before, only
    /// the rows that were filled in or changed since then do.
    pub fn new(record: &Record, rows: &[(Case, f64)]) -> Result<Self, Error> {
        let mut sheets: BTreeMap<u32, Vec<&Rating>> = BTreeMap::new();
        for rating in record.ratings() {
            if let Origin::Sheet(number) = rating.origin {
                sheets.entry(number).or_default().push(rating);
            }
        }
        let mut number = sheets.keys().next_back().map_or(1, |last| last.saturating_add(1));
        let (mut fresh, mut outdated) = (Vec::from_iter(rows), Unmatched::default());
        for (&earlier, ratings) in &sheets {
            let mut unmatched = Unmatched::of(ratings);
            let mut left = fresh.clone();
            left.retain(|(case, value)| {
                unmatched.take(case, |it| [it.first, it.value].contains(value)).is_none()
            });
            let matched = fresh.len() - left.len();
            if matched > 0 && matched as f64 >= SAME_SHEET * fresh.len().min(ratings.len()) as f64 {
                (fresh, outdated, number) = (left, unmatched, earlier);
            }
        }

        let mut import = Self { known: rows.len() - fresh.len(), ..Self::default() };
        for (&(ref case, rating), id) in fresh.into_iter().zip(record.next_id()..) {
            let earlier = outdated.take(case, |_| true);
            import.corrected += usize::from(earlier.is_some());
            let (case, origin) = (case.clone(), Origin::Sheet(number));
            import.events.push(match earlier {
                Some(earlier) => Event::Changed { id: earlier.id, rating },
                None => Event::Rated { id, case, rating, origin, expected: None, flagged: false },
            });
        }
        let fits = record.ratings().len() + import.added() <= MAX_RATINGS;
        fits.then_some(import).ok_or_else(super::too_many_ratings)
    }

    /// How many ratings are new.
    pub fn added(&self) -> usize {
        self.events.len() - self.corrected
    }
}

/// The ratings of an earlier sheet that no row has yet been paired with.
#[derive(Default)]
struct Unmatched<'a>(HashMap<&'a Case, Vec<&'a Rating>>);

impl<'a> Unmatched<'a> {
    fn of(ratings: &[&'a Rating]) -> Self {
        let mut unmatched = Self::default();
        ratings.iter().for_each(|rating| unmatched.0.entry(&rating.case).or_default().push(rating));
        unmatched
    }

    fn take(&mut self, case: &Case, fits: impl Fn(&Rating) -> bool) -> Option<&'a Rating> {
        let ratings = self.0.get_mut(case)?;
        Some(ratings.remove(ratings.iter().position(|rating| fits(rating))?))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::elicit::Scale;

    /// Imports sheets in turn. A sheet is a rating for each of the cases [0], [1].., or NaN.
    fn after(sheets: &[&[f64]]) -> Vec<f64> {
        let mut record = Record::new(Scale { low: 0.0, high: 9.0 });
        for sheet in sheets {
            let rows = sheet.iter().enumerate().map(|(at, &rating)| (vec![at % 6], rating));
            let rows: Vec<_> = rows.filter(|row| !row.1.is_nan()).collect();
            Import::new(&record, &rows)
                .unwrap()
                .events
                .into_iter()
                .for_each(|event| record.apply(event));
        }
        record.ratings().iter().map(|rating| rating.value).collect()
    }

    const SHEET: &[f64] = &[1.0, 2.0, 3.0, 4.0, 5.0, 6.0];

    #[test]
    fn repeated_rows_all_count_but_a_repeated_sheet_does_not() {
        let twice = [SHEET, SHEET].concat();
        assert_eq!(after(&[&twice, &twice]), twice);
    }

    #[test]
    fn a_sheet_that_was_finished_or_corrected_adds_only_the_difference() {
        let corrected = [1.0, 2.0, 9.0, 4.0, 5.0, 6.0];
        assert_eq!(after(&[&[1.0, f64::NAN, 3.0], SHEET]), [1.0, 3.0, 2.0, 4.0, 5.0, 6.0]);
        assert_eq!(after(&[SHEET, &corrected, &corrected, SHEET]), corrected);
    }

    #[test]
    fn a_second_round_counts_in_full_though_some_ratings_agree() {
        let again = [1.0, 2.0, 4.0, 4.0, 6.0, 7.0];
        let both = [SHEET, &again].concat();
        assert_eq!(after(&[SHEET, &again, &again, &both]), both);
    }
}
