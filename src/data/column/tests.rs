use super::*;
use crate::Setting;
use crate::data::{ReadOptions, Source};

/// A table whose column `x` has these cells, split at `|`, beside a counter.
fn table_with(cells: &str, options: &ReadOptions) -> Table {
    let rows = cells.split('|').zip(1..).map(|(cell, row)| format!("{row}\t{cell}\n"));
    let text = format!("n\tx\n{}", rows.collect::<String>());
    Table::read(&Source::new("t.tsv", text.into_bytes()), options).unwrap()
}

fn table(cells: &str) -> Table {
    table_with(cells, &ReadOptions::default())
}

fn x(table: &Table) -> Column<'_> {
    table.require("x").unwrap()
}

/// Thirty distinct numbers, each spelled by `spell`.
fn thirty(spell: impl Fn(u32) -> String) -> String {
    (1..=30).map(spell).collect::<Vec<_>>().join("|")
}

#[test]
fn numbers_stay_numbers_however_they_are_written() {
    for (cells, numbers) in [
        ("$500k|$1.2M|$950", [5e5, 1.2e6, 950.0]),
        ("500k|1.2m|2bn", [5e5, 1.2e6, 2e9]),
        ("1.75m|1.8m|2m", [1.75, 1.8, 2.0]),
        ("12 kg|7.5 kg|3kg", [12.0, 7.5, 3.0]),
        ("1 year|2 years|10+", [1.0, 2.0, 10.0]),
        ("0.7|<0.4|> 90", [0.7, 0.4, 90.0]),
        (" $1,234.00 | $-   | $(12.00)", [1234.0, 0.0, -12.0]),
        (" 12 | -   | (3)", [12.0, 0.0, -3.0]),
        ("850|1.400|1.125", [850.0, 1400.0, 1125.0]),
        ("850|1,400|1,125", [850.0, 1400.0, 1125.0]),
        ("2|1.400|1.125", [2.0, 1.4, 1.125]),
        ("450 g|2 kg|300 g", [450.0, 2000.0, 300.0]),
        ("45m|2h|30m", [45.0, 120.0, 30.0]),
        ("450m|2km|300m", [450.0, 2000.0, 300.0]),
        ("1 year|6 months|2 years", [1.0, 0.5, 2.0]),
        ("0:45|14:30|26:15", [0.75, 14.5, 26.25]),
        ("00:45:00|14:30:00|1 days 02:15:00", [0.75, 14.5, 26.25]),
        ("45:15|58:30|1:15:00", [45.25, 58.5, 75.0]),
        ("120,-|99,50|1.250,-", [120.0, 99.5, 1250.0]),
        ("900 million|1.5 billion|20 million", [9e8, 1.5e9, 2e7]),
        ("1|１２|3", [1.0, 12.0, 3.0]),
    ] {
        let table = table(cells);
        assert_eq!(x(&table).kind(), Kind::Number, "{cells}");
        assert_eq!(x(&table).numbers().unwrap(), numbers, "{cells}");
    }
}

#[test]
fn labels_stay_labels() {
    let ordinals = thirty(|n| format!("{}th", n + 3));
    let seats = thirty(|n| format!("{n}{}", ["A", "B", "C"][n as usize % 3]));
    for cells in ["<=50K|>50K|<=50K|>50K", "<5|5-10|>10", "1|2|3|4+|4+|1|2|3", &ordinals, &seats] {
        assert_eq!(x(&table(cells)).kind(), Kind::Text, "{cells}");
    }
}

#[test]
fn numbers_in_units_that_do_not_convert_are_faults_and_not_labels() {
    let ledger = thirty(|n| format!("{n}0 {}", if n % 3 == 0 { "DR" } else { "CR" }));
    let latitudes = thirty(|n| format!("{n}.{} {}", n % 4, if n % 3 == 0 { "S" } else { "N" }));
    let durations = thirty(|n| if n == 3 { "45".into() } else { format!("{n}:30") });
    for (cells, line) in [(ledger, 4), (latitudes, 2), (durations, 4)] {
        let table = table(&cells);
        assert_eq!(x(&table).kind(), Kind::Number, "{cells}");
        assert_eq!(x(&table).numbers().unwrap_err().first().line, Some(line), "{cells}");
    }
    let postcodes = thirty(|n| format!("10{n:02} A{}", char::from(b'A' + n as u8 % 26)));
    assert_eq!(x(&table(&postcodes)).kind(), Kind::Text);
}

#[test]
fn one_row_is_converted_to_the_unit_of_another_table() {
    let trained = table("450 g|2 kg|300 g");
    let numbers = |cells| x(&table(cells)).in_unit(x(&trained).unit()).numbers();
    assert_eq!(numbers("1.5 kg").unwrap(), [1500.0]);
    assert!(numbers("1.5 km").is_err());
}

#[test]
fn mixed_currencies_and_percentages_are_noticed() {
    for (cells, count) in
        [("$5|¥700|$6", 1), ("40%|0.35|12%", 1), ("$5|($1.2M)|7", 0), ("40%|0|-3%", 0)]
    {
        let mut notices = Vec::new();
        x(&table(cells)).markers(&mut notices);
        assert_eq!(notices.len(), count, "{cells}");
    }
}

#[test]
fn leading_zeros_mean_a_code_that_can_still_be_read_as_a_number() {
    let postcodes = table("76347|05733|92636");
    assert_eq!(x(&postcodes).kind(), Kind::Text);
    assert_eq!(x(&postcodes).numbers().unwrap()[1], 5733.0);
    for cells in ["0|10|200", "3|07|12|140", "01.5|02|03"] {
        assert_eq!(x(&table(cells)).kind(), Kind::Number, "{cells}");
    }
}

#[test]
fn errors_and_null_markers_are_gaps() {
    let table = table("1|#DIV/0!|\\N|#WERT!|(null)|#NAME?|2");
    assert_eq!((x(&table).kind(), x(&table).gaps()), (Kind::Number, 5));
}

#[test]
fn many_words_among_numbers_are_faults_whose_remedies_work() {
    let cells = thirty(|n| {
        ["pending".into(), "n.d.".into()].get(n as usize % 7).cloned().unwrap_or(n.to_string())
    });
    let error = x(&table(&cells)).numbers().unwrap_err();
    let remedies = error.faults().iter().flat_map(|fault| &fault.remedies);
    let missing =
        remedies.filter(|it| it.setting == Setting::Missing).filter_map(|it| it.value.clone());
    let mended =
        table_with(&cells, &ReadOptions { missing: missing.collect(), ..Default::default() });
    assert_eq!(x(&table(&cells)).kind(), Kind::Number);
    assert_eq!(x(&mended).numbers().unwrap().iter().filter(|it| it.is_nan()).count(), 9);
}

#[test]
fn a_sentinel_is_a_gap_unless_the_user_says_otherwise() {
    let (cells, mut notices) = ("0.5|-9999.0|-1.2|-9999", Vec::new());
    let guessed = table(cells);
    let markers = x(&guessed).markers(&mut notices);
    let numbers = x(&guessed).with_markers(&markers).numbers().unwrap();
    assert!(numbers.iter().map(|it| it.is_nan()).eq([false, true, false, true]));

    let missing = Vec::from_iter(notices[0].remedies[0].value.clone());
    let kept = table_with(cells, &ReadOptions { missing, ..Default::default() });
    assert_eq!(x(&kept).measurements(&mut notices).unwrap().values[1], -9999.0);
}

#[test]
fn a_models_range_settles_what_one_row_cannot() {
    let read = |cells, range| x(&table(cells)).numbers_for(range, &mut Vec::new()).unwrap();
    assert_eq!(read("1.400", 850.0..=1500.0), [1400.0]);
    assert_eq!(read("850|1.400", 1.1..=920.0), [850.0, 1.4]);
}

#[test]
fn declared_text_is_taken_as_written() {
    let options = ReadOptions { text_columns: vec!["X".into()], ..Default::default() };
    assert_eq!(x(&table_with("EU|NA|EU", &options)).levels().names, ["EU", "NA"]);
    assert_eq!(x(&table_with("1|NA|2", &options)).levels().names, ["1", "2"]);
    assert_eq!(x(&table("MA|NA")).first_unnamed(), None);
    assert_eq!(x(&table("c1|NA")).first_unnamed(), Some(1));
}

#[test]
fn a_row_id_needs_the_name_of_one() {
    let is_id = |name: &str, step: usize| {
        let rows = (1..=20).map(|row| (row, vec![(step * row).to_string()]));
        Table::from_rows("t", &[name], rows).require(name).unwrap().is_row_id()
    };
    for name in ["c1", "Unnamed: 0", "...1", "X", "S.No", "Row Number", "patient", "userid"] {
        assert!(is_id(name, 1), "{name}");
    }
    assert!(is_id("PassengerId", 7) && is_id("customer_id", 7));
    assert!(!is_id("dose", 1) && !is_id("age", 1) && !is_id("price index", 7) && !is_id("PAID", 7));
}
