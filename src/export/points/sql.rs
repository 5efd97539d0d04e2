//! A points table as one query in standard SQL.

use super::table::{Award, Bin, Item, Line, PointsTable};
use crate::elicit::Ladder;
use crate::export::quantities::{ORNAMENTS, Place, Stretch, stretches};
use crate::report::text::printable;

/// Stands for a veto among an item's points.
const VETO: i32 = -1;

/// A query that gives each row of the table `cases` its total, and the outcome at that total. A value
/// that the table has no row for makes both NULL.
pub fn sql(table: &PointsTable) -> String {
    let notes = [format!(
        "Points for {}. Put your own table's name in place of \"cases\" in the FROM clause.",
        table.title
    )];
    let notes = notes.into_iter().chain(table.verdict()).chain([
        "A value that has no points, or a number that cannot be read, makes the total NULL.".into(),
    ]);
    let notes: String = notes.map(|note| format!("-- {}\n", printable(&note))).collect();
    let mut total = Vec::from_iter(table.items.iter().map(points)).join("\n    + ");
    let (mut veto, mut vetoed) = (String::new(), String::new());
    let gates = Vec::from_iter(table.items.iter().filter(|item| item.has_veto()).map(points));
    if !gates.is_empty() {
        let any =
            Vec::from_iter(gates.iter().map(|it| format!("{it} = {VETO}"))).join("\n      OR ");
        total = format!("CASE WHEN {any} THEN 0 ELSE\n    {total}\n    END");
        // It is NULL, and not 0, if a value that may be a veto cannot be read.
        veto = format!(
            ",\n    CASE WHEN {any} THEN 1\n      WHEN NOT ({any}) THEN 0 END AS \"vetoed\""
        );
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
        format!("\n        WHEN {} THEN {}", test(item, bin), awarded(*award))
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
        _ => {
            let number =
                item.ladder.as_ref().map(|it| format!("\n        ELSE {}", by_number(item, it)));
            format!("CASE{rules}{blank}{}\n      END", number.unwrap_or_default())
        }
    }
}

fn awarded(award: Award) -> String {
    if award == Award::Veto { VETO.to_string() } else { award.points().to_string() }
}

/// The points of a cell that is a quantity. From the inside out: its text `t` without ornaments, the
/// word `w` that is left without the digits, and its number `x` in the levels' unit.
fn by_number(item: &Item, ladder: &Ladder) -> String {
    let without = |text: String, sign: &str| format!("REPLACE({text}, {}, '')", quoted(sign, '\''));
    let text = ORNAMENTS.into_iter().fold(format!("LOWER({})", as_text(item)), without);
    let word = "0123456789.,-".split_inclusive(|_| true).fold("t".into(), without);
    let reading = |suffix: &str, scaled: &dyn Fn(String) -> String| {
        let suffix = suffix.replace(' ', "");
        let digits = without("t".into(), &suffix);
        let number = scaled(format!("CAST({} AS DOUBLE PRECISION)", without(digits.clone(), ",")));
        // A comma before fewer than three digits may be a decimal mark.
        let is_plain = format!("(t NOT LIKE '%,%' OR {digits} LIKE '%,___%')");
        format!("\n            WHEN w = {} AND {is_plain} THEN {number}", quoted(&suffix, '\''))
    };
    let mut readings = reading("", &|x| match ladder.bare_numbers() {
        (_, [1.0, 1.0]) => x,
        (size, [small, large]) => {
            format!("{x} * CASE WHEN ABS({x}) <= {size} THEN {small} ELSE {large} END")
        }
    });
    for (suffix, factor) in ladder.suffixes() {
        readings += &reading(suffix, &|x| format!("{x} * {factor}"));
    }
    let rule = |it: Stretch| {
        let points = match (it.place, item.line(it.place)) {
            (Place::On(level), _) => awarded(item.rows[level].1),
            (_, Some(Line { start, points, slope })) => {
                format!("ROUND(CAST({points} + (x - {start}) * {slope} AS DECIMAL(12, 6)), 0)")
            }
            (_, None) => "NULL".into(),
        };
        let test = match it.end {
            f64::INFINITY => "IS NOT NULL".into(),
            end => format!("{} {end}", if it.holds_end { "<=" } else { "<" }),
        };
        format!("\n          WHEN x {test} THEN {points}")
    };
    format!(
        "(SELECT CASE{}\n          END FROM (SELECT ROUND(CAST(CASE\n            \
         WHEN w = t OR t LIKE '_%-%' OR t LIKE '%.%.%' THEN NULL{readings}\n          \
         END AS DECIMAL(30, 9)), 9) AS x FROM (SELECT t, {word} AS w\n            FROM (SELECT {text} AS t) a) b) n)",
        String::from_iter(stretches(ladder).into_iter().map(rule))
    )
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
