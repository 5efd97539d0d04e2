//! A points table as one query in standard SQL.

use super::table::{Award, Bin, Item, PointsTable};
use crate::report::text::printable;

/// A query that gives each row of the table `cases` its total, and the outcome at that total. A value
/// that the table has no row for makes both NULL.
pub fn sql(table: &PointsTable) -> String {
    let notes = [format!(
        "Points for {}. Put your own table's name in place of \"cases\" in the FROM clause.",
        table.title
    )];
    let notes = notes.into_iter().chain(table.verdict()).chain([
        "A value that has no points, or a number with commas or units, makes the total NULL."
            .into(),
    ]);
    let notes: String = notes.map(|note| format!("-- {}\n", printable(&note))).collect();
    let mut total = Vec::from_iter(table.items.iter().map(points)).join("\n    + ");
    let is_vetoed = |item: &Item| {
        let levels = item.rows.iter().filter(|row| row.1 == Award::Veto);
        Vec::from_iter(levels.map(|(bin, _)| test(item, bin)))
    };
    let (mut veto, mut vetoed) = (String::new(), String::new());
    if table.vetoes().next().is_some() {
        let any = Vec::from_iter(table.items.iter().flat_map(is_vetoed)).join("\n      OR ");
        total = format!("CASE WHEN {any} THEN 0 ELSE\n    {total}\n    END");
        veto = format!(",\n    CASE WHEN {any} THEN 1 ELSE 0 END AS \"vetoed\"");
        vetoed = format!("\n    WHEN s.\"vetoed\" = 1 THEN {:e}", table.worst);
    }
    let outcome = |(total, outcome): (usize, &f64)| {
        format!("\n    WHEN s.\"total_points\" = {total} THEN {outcome:.5e}")
    };
    let outcomes: String = table.by_total.iter().enumerate().map(outcome).collect();
    format!(
        "{notes}SELECT s.*,\n  CASE{vetoed}{outcomes}\n  END AS {}\nFROM (\n  SELECT c.*,\n    {total} AS \"total_points\"{veto}\n  FROM \"cases\" c\n) s;\n",
        quoted(&table.outcome_heading(), '"')
    )
}

fn points(item: &Item) -> String {
    let blank = item
        .rows
        .iter()
        .find(|row| row.0 == Bin::Blank)
        .map_or("NULL".into(), |row| row.1.points().to_string());
    let rule = |(bin, award): &(Bin, Award)| {
        format!("\n        WHEN {} THEN {}", test(item, bin), award.points())
    };
    let rules: String = item.rows.iter().filter(|row| row.0 != Bin::Blank).map(rule).collect();
    let blank = format!("\n        WHEN {} THEN {blank}", test(item, &Bin::Blank));
    // A level may be spelled like a blank. A blank must not be cast to a number.
    match item.rows[0].0 {
        Bin::Band(..) => {
            // Some databases would cast "4,350" to 4, and a word to 0.
            let rest =
                "0123456789.-+e".chars().fold(format!("LOWER({})", as_text(item)), |text, it| {
                    format!("REPLACE({text}, '{it}', '')")
                });
            format!("CASE{blank}\n        WHEN {rest} <> '' THEN NULL{rules}\n      END")
        }
        _ => format!("CASE{rules}{blank}\n      END"),
    }
}

/// The condition for one row. Casting makes it hold whether a column was loaded as text or as numbers.
fn test(item: &Item, bin: &Bin) -> String {
    let column = format!("c.{}", quoted(&item.name, '"'));
    let text = as_text(item);
    match bin {
        Bin::Level(level) => {
            let spellings =
                [Some(level.clone()), level.parse::<i64>().ok().map(|_| format!("{level}.0"))];
            let fold =
                |text: String| if item.minds_case() { text } else { format!("LOWER({text})") };
            let spellings =
                Vec::from_iter(spellings.iter().flatten().map(|it| fold(quoted(it, '\''))));
            format!("{} IN ({})", fold(text), spellings.join(", "))
        }
        // The bands are tried from the lowest.
        Bin::Band(_, f64::INFINITY) => format!("{column} IS NOT NULL"),
        Bin::Band(_, under) => format!("CAST({column} AS DOUBLE PRECISION) < {under}"),
        Bin::Blank => {
            let blanks = Vec::from_iter(item.blanks().iter().map(|it| quoted(it, '\'')));
            format!("{column} IS NULL OR LOWER({text}) IN ({})", blanks.join(", "))
        }
    }
}

fn as_text(item: &Item) -> String {
    format!("TRIM(CAST(c.{} AS VARCHAR(1000)))", quoted(&item.name, '"'))
}

fn quoted(text: &str, quote: char) -> String {
    format!("{quote}{}{quote}", text.replace(quote, &format!("{quote}{quote}")))
}
