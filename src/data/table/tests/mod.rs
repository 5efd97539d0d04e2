mod containers;
mod layouts;

use jiff::civil::date;
use proptest::prelude::*;

use super::*;
use crate::data::Column;
use crate::data::Kind;

fn read_with(bytes: impl AsRef<[u8]>, options: &ReadOptions) -> Result<Table, Error> {
    Table::read(&Source::new("t.csv", bytes.as_ref().to_vec()), options)
}

fn read(bytes: impl AsRef<[u8]>) -> Table {
    read_with(bytes, &ReadOptions::default()).unwrap()
}

fn numbers(text: &str, name: &str) -> Result<Vec<f64>, Error> {
    read(text).require(name)?.numbers()
}

fn assert_is_the_clean_table(table: &Table, form: &str) {
    let names: Vec<_> = table.columns().map(|column| fold(column.name())).collect();
    assert_eq!(names, ["day", "café", "sales"], "{form}");
    let days = [date(2024, 3, 1), date(2024, 3, 14), date(2024, 4, 2)].map(|day| Some(day.into()));
    assert_eq!(table.require("day").unwrap().dates().unwrap(), days, "{form}");
    assert_eq!(table.require("café").unwrap().levels().codes, [0, 1, 0].map(Some), "{form}");
    assert_eq!(table.require("sales").unwrap().numbers().unwrap(), [1.5, 1200.0, -3.0], "{form}");
}

const CLEAN: &str = "day,café,sales\n2024-03-01,yes,1.5\n2024-03-14,no,1200\n2024-04-02,yes,-3\n";

#[test]
fn a_spreadsheets_day_numbers_are_dates_only_under_that_name() {
    let table = read("Order date,salary,sales to date\n45352,45352,45352\n45365.5,45365,45365\n");
    assert!(table.columns().map(Column::kind).eq([Kind::Date, Kind::Number, Kind::Number]));
    let days = [date(2024, 3, 1).at(0, 0, 0, 0), date(2024, 3, 14).at(12, 0, 0, 0)];
    assert_eq!(table.require("order date").unwrap().dates().unwrap(), days.map(Some));
}

#[test]
fn an_accent_is_one_letter_however_it_is_encoded() {
    let table = read("town,n\nZ\u{fc}rich,1\nZu\u{308}rich,2\nZurich,3\n");
    assert_eq!(table.require("town").unwrap().levels().codes, [0, 0, 1].map(Some));
}

#[test]
fn files_as_people_save_them_give_the_clean_table() {
    for form in [
        CLEAN,
        &CLEAN.replace('\n', "\r\n"),
        &CLEAN.replace('\n', "\r"),
        &CLEAN.replace('\n', ",\n,,,\n"),
        &CLEAN.replace(',', "\t"),
        &CLEAN.replace(',', "   "),
        &CLEAN.replace(',', " , "),
        &CLEAN.replacen('\n', "\n---,---,---\n", 1),
        &CLEAN.replacen('\n', "\ndate,y/n,euros\n", 1),
        &format!("\u{feff}{CLEAN}"),
        &CLEAN.replace("1200\n", "1200\n\u{feff}day,café,sales\n"),
        &format!("Sales, spring\n\n{CLEAN}\nSource: the till\n"),
        &format!("Sales,,\nPrinted by,Jo,today\n,,\n{CLEAN}Total,,1198.5\n"),
        "sep=;\nDay;Café;Sales\n01.03.2024;Yes;1,5\n14.03.2024;NO;1.200,0\n02.04.2024;yes;-3\n",
        "day, café, sales\n3/1/24, yes, $1.50\n3/14/24, \"no\", \"$1,200\"\n4/2/24, yes, ($3)",
        "day,café,sales\n1 Mar 2024,yes,1.5%\n14 Mar 2024,\"n\no\",1200%\n2 Apr 2024,yes,-3%\n",
    ] {
        assert_is_the_clean_table(&read(form), form);
    }
}

#[test]
fn encodings_give_the_clean_table() {
    let utf16: Vec<u8> =
        format!("\u{feff}{CLEAN}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    assert_is_the_clean_table(&read(utf16), "UTF-16");
    assert_is_the_clean_table(&read(encoding_rs::WINDOWS_1252.encode(CLEAN).0), "Windows-1252");
}

#[test]
fn a_workbook_gives_its_fullest_sheet_or_the_one_named() {
    let workbook = include_bytes!("../../../../tests/fixtures/sales.xlsx");
    let table = read(workbook);
    assert_is_the_clean_table(&table, "xlsx");
    assert_eq!(table.line(0), 4);
    assert!(table.notices()[0].to_string().contains("`sheet`"));

    let sheet = |name: &str| {
        read_with(workbook, &ReadOptions { sheet: Some(name.into()), ..Default::default() })
    };
    assert_eq!(sheet("about").unwrap().require("by").unwrap().cell(0), "Jo");
    assert_eq!(sheet("2").unwrap().rows(), 3);
    assert!(sheet("May").unwrap_err().first().message.contains("About, Sales"));
}

#[test]
fn decimal_commas_are_not_separators() {
    assert_eq!(numbers("1,5;2,5\n3,5;4,5\n", "c2").unwrap(), [2.5, 4.5]);
    assert_eq!(numbers("y\n1,5\n2,25\n", "y").unwrap(), [1.5, 2.25]);
    assert_eq!(numbers("a;b\n1,234;0,5\n2,345;1\n", "a").unwrap(), [1.234, 2.345]);
}

#[test]
fn a_banner_over_spaced_columns_is_skipped() {
    let table = read("*** DATA; 1978 (08/19/78) ***\nH A 1 0 0 2\nD R 3 0 1 0\nH S 2 0 0 0\n");
    assert_eq!((table.rows(), table.has_header(), table.line(0)), (3, false, 2));
    assert_eq!(table.require("c3").unwrap().numbers().unwrap(), [1.0, 3.0, 2.0]);
    assert_eq!(table.notices().len(), 2);
}

#[test]
fn a_total_is_known_by_its_sums_in_any_language_or_none() {
    let shops = "shop,n,y\na,3,10\nb,4,20\nc,5,30\nd,6,20\ne,2,40\n";
    for (last, rows) in
        [(",20,120", 5), (",,120", 5), ("Razem,20,120", 5), ("f,20,50", 6), (",21,125", 6)]
    {
        assert_eq!(read(format!("{shops}{last}\n")).rows(), rows, "{last}");
    }
    let days = String::from_iter((1..=5).map(|day| format!("2024-03-0{day},{day}\n")));
    assert_eq!(read(format!("day,y\n{days}Итого,15\n")).rows(), 5);
    let doubling = String::from_iter((0..30).map(|n| format!("{},{}\n", 1u64 << n, 3u64 << n)));
    assert_eq!(read(format!("size,bytes\n{doubling}")).rows(), 30);
}

#[test]
fn years_can_name_columns() {
    assert!(read("shop,2019,2020,2021\na,5,6,7\nb,8,9,9\n").has_header());
    assert!(read("shop,2024,2023\na,5,6\nb,8,9\n").has_header());
    assert!(!read("a,2001,2002\nb,1990,1995\nc,1980,1999\n").has_header());
    assert!(!read("a,5,6,7\nb,8,9,9\n").has_header());
}

#[test]
fn a_typo_is_reported_with_its_line() {
    let text = "title\r\n\r\nx,y\r\n1,\"a\r\nb\"\r\n\r\n2O,c\r\n3,d\r\n4,e\r\n";
    assert_eq!(read(text).require("x").unwrap().kind(), Kind::Number);
    let error = numbers(text, "x").unwrap_err();
    assert_eq!(error.first().line, Some(7));
    assert!(error.first().message.contains("\"2O\""));
}

#[test]
fn what_is_ambiguous_names_the_option_that_settles_it() {
    let text = "d;n\n01/02/2024;1.234\n03/02/2024;2.500\n";
    assert!(read(text).require("d").unwrap().dates().unwrap_err().to_string().contains("`dates`"));
    assert!(numbers(text, "n").unwrap_err().to_string().contains("`decimal`"));

    let (dates, decimal) = (Some(DateOrder::DayFirst), Some(DecimalMark::Comma));
    let table = read_with(text, &ReadOptions { dates, decimal, ..Default::default() }).unwrap();
    assert_eq!(table.require("d").unwrap().dates().unwrap()[0], Some(date(2024, 2, 1).into()));
    assert_eq!(table.require("n").unwrap().numbers().unwrap(), [1234.0, 2500.0]);
}

#[test]
fn gaps_keep_their_rows() {
    let values = numbers("x,y\n1,a\nNA,b\n?,c\n,d\n-,e\n2,f\n", "x").unwrap();
    assert_eq!(
        values.iter().map(|x| x.is_nan()).collect::<Vec<_>>(),
        [false, true, true, true, true, false]
    );
    assert_eq!(read("y\n1\n\"\"\n3\n").rows(), 3);
}

#[test]
fn a_level_takes_its_most_frequent_spelling() {
    let levels = read("x,n\nyes,1\nYes,1\nNA,1\nNone,1\nYes,1\n").require("x").unwrap().levels();
    assert_eq!(levels.names, ["Yes", "None"]);
    assert_eq!(levels.codes, [Some(0), Some(0), None, Some(1), Some(0)]);
    assert_eq!(levels.respelled, ["yes"]);
}

#[test]
fn hourly_readings_stay_an_hour_apart_when_the_clocks_change() {
    let table =
        read("t,y\n2024-10-27T02:00+02:00,1\n2024-10-27T02:00+01:00,2\n2024-10-27T03:00+01:00,3\n");
    let times = table.require("t").unwrap().dates().unwrap();
    assert_eq!(times.iter().flatten().map(|time| time.hour()).collect::<Vec<_>>(), [2, 3, 4]);
}

#[test]
fn rows_that_cannot_be_lined_up_are_refused() {
    for (text, line) in [
        ("a,b\n1,2\n3,4\n5,6,7\n", 4),
        ("a b c\n1 2 3\n4 5\n6 7 8\n", 3),
        ("a,b\n1,2\n3,\"x\n5,6\n7,8\n", 3),
    ] {
        assert_eq!(
            read_with(text, &ReadOptions::default()).unwrap_err().first().line,
            Some(line),
            "{text}"
        );
    }
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: prop::test_runner::RngSeed::Fixed(1), ..Default::default() })]

    #[test]
    fn numbers_survive_any_separator_and_mark(
        rows in prop::collection::vec(prop::array::uniform3(-9_999_999..9_999_999i32), 1..20),
        separator in prop::sample::select(vec![";", "\t", "|", ",", " "]),
        decimal_comma: bool,
    ) {
        let mark = if decimal_comma && ![",", " "].contains(&separator) { "," } else { "." };
        let cell = |cents: i32| format!("{:.2}", f64::from(cents) / 100.0).replace('.', mark);
        let mut text = ["a", "b", "c"].join(separator);
        for row in &rows {
            text = format!("{text}\n{}", row.map(cell).join(separator));
        }
        let expected: Vec<f64> = rows.iter().map(|row| f64::from(row[1]) / 100.0).collect();
        prop_assert_eq!(numbers(&text, "b").unwrap(), expected);
    }

    #[test]
    fn any_text_is_a_table_or_an_error(text in "[a1-3,;\"\t\r\n ./:é-]{0,60}") {
        if let Ok(table) = read_with(&text, &ReadOptions::default()) {
            for column in table.columns() {
                prop_assert_eq!(column.levels().codes.len(), table.rows());
                prop_assert!(column.numbers().is_ok() || column.dates().is_ok() || column.kind() != Kind::Empty);
            }
        }
    }
}
