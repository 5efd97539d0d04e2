//! One series laid out as a calendar: years down and months across, or the other way round.

use crate::Finding;
use crate::data::date::YEARS;
use crate::data::{Column, Table, parse_date};

/// A table of dates and values, if `table` has years along one edge and all the months or quarters
/// along the other. What stands beside them, such as each year's mean, is left out.
pub(super) fn unfold(table: &Table, notices: &mut Vec<Finding>) -> Option<Table> {
    let side = table.columns().next()?;
    let columns: Vec<Column> = table.columns().skip(1).collect();
    let headings = || columns.iter().map(|column| column.name());
    // Each cell's year, month, row and column.
    let mut places = Vec::new();
    if let Some(months) = months(headings()) {
        for (row, year) in years(side.cells())? {
            places.extend(months.iter().map(|&(at, month)| (year, month, row, at)));
        }
    } else {
        let years = years(headings())?;
        for (row, month) in months(side.cells())? {
            places.extend(years.iter().map(|&(at, year)| (year, month, row, at)));
        }
    }
    places.sort_unstable();
    // The first year and the last are seldom whole.
    let is_filled = |&(_, _, row, at): &(_, _, usize, usize)| columns[at].value(row).is_some();
    let filled = places.iter().position(is_filled)?..=places.iter().rposition(is_filled)?;
    let rows = places[filled].iter().map(|&(year, month, row, at)| {
        (table.line(row), vec![format!("{year}-{month:02}-01"), columns[at].cell(row).into()])
    });
    let mut unfolded = Table::from_rows(table.name(), &["date", "value"], rows);
    (unfolded.mark, unfolded.dialect) = (table.mark, table.dialect);
    unfolded.options = table.options.clone();
    notices.push(Finding::new("Read the table as one series, which runs on from year to year."));
    Some(unfolded)
}

/// The place of each year among some labels, if most are years and none comes twice.
fn years<'a>(labels: impl ExactSizeIterator<Item = &'a str>) -> Option<Vec<(usize, i64)>> {
    let count = labels.len();
    let year = |label: &str| label.parse().ok().filter(|year| YEARS.contains(year));
    let mut years = Vec::from_iter(labels.enumerate().filter_map(|(at, it)| Some((at, year(it)?))));
    years.sort_unstable_by_key(|&(_, year)| year);
    (2 * years.len() > count && years.is_sorted_by(|a, b| a.1 < b.1)).then_some(years)
}

/// The place and first month of each period, if labels name a year's months or quarters in order.
fn months<'a>(labels: impl Iterator<Item = &'a str>) -> Option<Vec<(usize, i8)>> {
    let month = |label: &str| {
        let is_named = label.contains(char::is_alphabetic);
        let date = is_named.then(|| parse_date(&format!("2000 {label}")))??;
        (date.day() == 1).then_some(date.month())
    };
    let months = Vec::from_iter(labels.enumerate().filter_map(|(at, it)| Some((at, month(it)?))));
    let is_year = |step| months.iter().map(|&(_, month)| month).eq((1..=12).step_by(step));
    (is_year(1) || is_year(3)).then_some(months)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::data::{ReadOptions, Source};

    fn unfolded(text: &'static str) -> Option<Vec<String>> {
        let table = Table::read(&Source::new("t", text.as_bytes()), &ReadOptions::default());
        let table = unfold(&table.unwrap(), &mut Vec::new())?;
        let values = table.require("value").unwrap().numbers().unwrap();
        let dates = table.require("date").unwrap().cells();
        Some(dates.zip(values).map(|(date, value)| format!("{date} {value}")).collect())
    }

    #[test]
    fn a_calendar_is_one_series_either_way_round() {
        let series = ["2022-07-01 1.5", "2022-10-01 2", "2023-01-01 3", "2023-04-01 4"];
        for text in [
            "Jahr;Q1;Q2;Q3;Q4;Mittel\n2023;3;4;;;3,5\n2022;;;1,5;2;1,75\n",
            "quarter,2022,2023\nQ1,,3\nQ2,,4\nQ3,1.5,\nQ4,2,\n",
        ] {
            assert_eq!(unfolded(text).unwrap(), series, "{text}");
        }
        let months = "Jan Feb Mar Apr May Jun Jul Aug Sep Oct Nov Dec\n\
                      1949 1 2 3 4 5 6 7 8 9 10 11 12\n1950 13 1 1 1 1 1 1 1 1 1 1 1\n";
        assert_eq!(unfolded(months).unwrap()[11..13], ["1949-12-01 12", "1950-01-01 13"]);
    }

    #[test]
    fn rows_that_are_not_years_are_series_of_their_own() {
        assert_eq!(unfolded("shop,Q1,Q2,Q3,Q4\na,1,2,3,4\nb,5,6,7,8\n"), None);
        assert_eq!(unfolded("year,shop,Q1,Q2,Q3,Q4\n2023,a,1,2,3,4\n2023,b,5,6,7,8\n"), None);
    }
}
