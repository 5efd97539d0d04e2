//! What a sheet adds to an expert's record, and what it revises.

use std::collections::{HashMap, HashSet, VecDeque};

use super::{Case, Event, MAX_RATINGS, Origin, Rating, Record, Response};
use crate::Error;

/// What one expert's rows do to their record.
#[derive(Clone, Debug, Default)]
pub struct Import {
    /// The new ratings, the revisions and the remarks.
    pub events: Vec<Event>,
    /// How many rows are new.
    pub added: usize,
    /// How many revise a rating.
    pub changed: usize,
    /// How many were in the record already.
    pub known: usize,
    /// How many of those have a rating that was corrected since. The correction stands.
    pub outdated: usize,
    /// The sheet's line for each rating that it added or revised, by the rating's id.
    pub lines: HashMap<u64, usize>,
}

impl Import {
    /// A row revises the expert's earlier rating of its case, and is new if there is none. So a
    /// sheet can be imported again, finished or revised, and a case that it repeats counts each time.
    pub fn new(record: &Record, rows: &[Response]) -> Result<Self, Error> {
        let mut earlier: HashMap<&Case, VecDeque<&Rating>> = HashMap::new();
        for rating in record.ratings() {
            earlier.entry(&rating.case).or_default().push_back(rating);
        }
        let mut take = |row: &Response, fits: &dyn Fn(&Rating) -> bool| {
            let ratings = earlier.get_mut(&row.case)?;
            ratings.remove(ratings.iter().position(|rating| fits(rating))?)
        };
        // Rows that say nothing new are paired first, so that they leave the rest to the revisions.
        let is_same = |row: &Response, it: &Rating| {
            it.value == row.rating || it.first == row.rating && !row.was_questioned
        };
        let same = Vec::from_iter(rows.iter().map(|row| take(row, &|it| is_same(row, it))));

        let sheets = record
            .ratings()
            .iter()
            .filter_map(|it| if let Origin::Sheet(at) = it.origin { Some(at) } else { None });
        let origin = Origin::Sheet(sheets.max().map_or(1, |last| last.saturating_add(1)));
        let mut numbers: HashSet<usize> = record.ratings().iter().map(|it| it.number).collect();
        let mut import = Self::default();
        for (row, same) in rows.iter().zip(same) {
            let earlier = same.or_else(|| take(row, &|it| it.origin != Origin::Overrule));
            let (id, rating) =
                (earlier.map_or(record.next_id() + import.added as u64, |it| it.id), row.rating);
            match (same, earlier) {
                (Some(same), _) => {
                    import.known += 1;
                    import.outdated += usize::from(same.value != rating);
                    import.events.extend(
                        (row.was_questioned && !same.is_kept).then_some(Event::Kept { id }),
                    );
                }
                (None, Some(_)) => {
                    import.changed += 1;
                    import.events.push(Event::Changed { id, rating });
                }
                (None, None) => {
                    let number = row.number.filter(|&number| numbers.insert(number));
                    let (case, offsets) = (row.case.clone(), Default::default());
                    import.added += 1;
                    import.events.push(Event::Rated {
                        id,
                        number,
                        case,
                        offsets,
                        rating,
                        origin,
                        expected: None,
                        flagged: false,
                    });
                }
            }
            import.lines.insert(id, row.line);
            if !row.remark.is_empty() && earlier.is_none_or(|it| it.remark != row.remark) {
                import.events.push(Event::Remarked { id, remark: row.remark.clone() });
            }
        }
        let fits = record.ratings().len() + import.added <= MAX_RATINGS;
        fits.then_some(import).ok_or_else(super::too_many_ratings)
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
            let row =
                |(at, &rating)| Response { case: vec![at % 6], rating, ..Response::default() };
            let rows: Vec<_> =
                sheet.iter().enumerate().map(row).filter(|it| !it.rating.is_nan()).collect();
            Import::new(&record, &rows).unwrap().events.into_iter().for_each(|it| record.apply(it));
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
    fn a_finished_sheet_adds_the_rest_and_an_old_copy_undoes_no_correction() {
        let corrected = [1.0, 2.0, 9.0, 4.0, 5.0, 6.0];
        assert_eq!(after(&[&[1.0, f64::NAN, 3.0], SHEET]), [1.0, 3.0, 2.0, 4.0, 5.0, 6.0]);
        assert_eq!(after(&[SHEET, &corrected, &corrected, SHEET]), corrected);
    }

    #[test]
    fn a_revised_sheet_replaces_however_much_it_changes() {
        let revised = [2.0, 3.0, 4.0, 5.0, 6.0, 7.0];
        assert_eq!(after(&[SHEET, &revised]), revised);
    }
}
