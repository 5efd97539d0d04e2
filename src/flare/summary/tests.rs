use jiff::civil::date;
use rand::rngs::Xoshiro256PlusPlus;
use rand::{RngExt, SeedableRng};

use super::*;
use crate::flare::{Location, McIntosh};

const REPORT: &str = include_str!("../../../tests/fixtures/regions.txt");
const FIELDS: [&str; 8] = ["3601", "S12W35", "119", "0920", "Ekc", "13", "41", "Beta-Gamma-Delta"];
const GAPS: [&str; 8] = ["", " ", "   ", "  ", " ", "  ", "   ", " "];

fn read(text: &str) -> Result<Vec<Summary>, Error> {
    Summary::read(&Source::new("srs", text.as_bytes().to_vec()))
}

fn whole() -> Region {
    Region {
        number: 3601,
        line: 0,
        location: Some(Location { latitude: -12, longitude: 35 }),
        area: Some(920),
        class: McIntosh::parse("EKC"),
        extent: Some(13),
        spots: Some(41),
        magnetic_type: Some("beta-gamma-delta".into()),
    }
}

/// The first row of the report, with the fields in `left_out` (a bit for each) rewritten.
fn row_without(left_out: u8, blank: fn(usize) -> String) -> String {
    let field = |at: usize| {
        if left_out >> at & 1 == 1 { blank(FIELDS[at].len()) } else { FIELDS[at].into() }
    };
    (0..FIELDS.len()).map(|at| format!("{}{}", GAPS[at], field(at))).collect()
}

const BLANKS: [fn(usize) -> String; 3] =
    [|_| String::new(), |width| " ".repeat(width), |width| "/".repeat(width)];

#[test]
fn only_regions_with_spots_are_read_and_a_gap_is_named() {
    let [summary] = &read(REPORT).unwrap()[..] else { panic!() };
    assert_eq!(summary.date, date(2024, 3, 14));
    assert_eq!(summary.regions[0], Region { number: 13601, line: 10, ..whole() });
    assert_eq!(
        Vec::from_iter(summary.notices.iter().map(ToString::to_string)),
        ["srs, line 14: region 13606 is forecast without its number of spots."]
    );
    let table = summary.table();
    let last: Vec<&str> = table.columns().map(|column| column.cell(4)).collect();
    assert_eq!(last, ["2024-03-14", "13606", "A", "X", "X", "alpha", "10", "1", "", "-58", "25"]);
    assert_eq!(table.rows(), 5);
}

#[test]
fn one_missing_field_leaves_the_others_in_place() {
    let expected = [
        Region { location: None, ..whole() },
        whole(),
        Region { area: None, ..whole() },
        Region { class: None, ..whole() },
        Region { extent: None, ..whole() },
        Region { spots: None, ..whole() },
        Region { magnetic_type: None, ..whole() },
    ];
    for (field, expected) in (1..).zip(expected) {
        for row in BLANKS.map(|blank| row_without(1 << field, blank)) {
            assert_eq!(row::read(&row), Ok(expected.clone()), "{row}");
        }
    }
}

#[test]
fn no_set_of_missing_fields_shifts_a_value_even_with_the_spacing_lost() {
    for (left_out, blank) in
        (0..=u8::MAX).step_by(2).flat_map(|set| BLANKS.map(|blank| (set, blank)))
    {
        let row = row_without(left_out, blank);
        for row in [fold(&row), row] {
            let (read, whole) = (row::read(&row).expect(&row), whole());
            let counts = |region: &Region| [region.area, region.extent, region.spots];
            let in_place = |(read, whole): (Option<u32>, _)| read.is_none() || read == whole;
            assert!(counts(&read).into_iter().zip(counts(&whole)).all(in_place), "{row}");
            assert_eq!(read.class.is_none(), left_out >> 4 & 1 == 1, "{row}");
        }
    }
}

#[test]
fn case_line_ends_and_indents_make_no_difference() {
    let regions = |text: &str| read(text).unwrap().remove(0).regions;
    let forms = ["\r\n", "\r", "\r\r\n", "  \n  "].map(|end| REPORT.replace('\n', end));
    for text in
        forms.into_iter().chain([REPORT.to_uppercase(), REPORT.replace("Beta-Gamma-Delta", "BGD")])
    {
        assert_eq!(regions(&text), regions(REPORT));
        assert!(Summary::is_in(&Source::new("srs", text.into_bytes())));
    }
}

#[test]
fn a_spotless_day_may_follow_another_report_in_one_file() {
    let quiet = "SRS NUMBER 121 ISSUED AT 0030Z ON 30 APRIL 1996\nI. REGIONS WITH SUNSPOTS.\nNONE\nII. REGIONS DUE";
    let days = read(&format!("{REPORT}{quiet}")).unwrap();
    assert_eq!((days.len(), days[1].date, days[1].regions.len()), (2, date(1996, 4, 30), 0));
    assert!(days[1].notices.is_empty());
}

#[test]
fn numbers_carry_on_past_9999() {
    let numbers = [(9997, 2002), (1, 2002), (7938, 1996), (2673, 2017), (12673, 2017)];
    assert_eq!(
        numbers.map(|(number, year)| full_number(number, date(year, 6, 24))),
        [9997, 10001, 7938, 12673, 12673]
    );
}

#[test]
fn a_fault_is_named_with_its_line() {
    let faults = [
        ("Dai", "Dqi", "line 11: \"Dqi\" is not a McIntosh class"),
        ("0210", "021O", "line 11: \"021O\" is not an area"),
        ("N18W08", "N98W08", "line 11: \"N98W08\" is not a location"),
        ("17 Beta", "17 Btea", "line 11: \"Btea\" is not a magnetic type"),
        ("3602", "3601", "line 11: region 13601 is listed twice"),
        ("3602 ", "", "line 11: a region's row must start with its number"),
        ("2024", "", "line 8: no date"),
        ("I.  Regions", "Regions", "not a Solar Region Summary"),
    ];
    for (right, wrong, message) in faults {
        let error = read(&REPORT.replace(right, wrong)).unwrap_err().to_string();
        assert!(error.contains(message), "{error}");
    }
}

#[test]
fn a_report_that_is_cut_short_anywhere_in_its_regions_says_so() {
    for end in 0..REPORT.find("IA.").unwrap() {
        if let Ok(days) = read(&REPORT[..end]) {
            assert!(days[0].notices.last().unwrap().message.contains("ends inside"), "{end}");
        }
    }
}

#[test]
fn mutated_reports_never_panic_and_every_row_is_accounted_for() {
    let mut random = Xoshiro256PlusPlus::seed_from_u64(4);
    let mut sound = 0;
    for _ in 0..4000 {
        let mut bytes = REPORT.as_bytes().to_vec();
        for _ in 0..random.random_range(1..4) {
            let at = random.random_range(0..bytes.len());
            let end = bytes.len().min(at + random.random_range(0..8));
            let inserts: [&[u8]; 8] =
                [b"", b" ", b"\n", b"99999999999", b"/", b"E", "É".as_bytes(), &[random.random()]];
            bytes.splice(at..end, inserts[random.random_range(0..inserts.len())].iter().copied());
        }
        let source = Source::new("srs", bytes);
        let Ok(days) = Summary::read(&source) else { continue };
        let intact = ["S12W35", "N18W08", "N07W93", "S21E27", "N25E58"].map(|place| {
            let row = REPORT.lines().find(|row| row.contains(place)).unwrap();
            source.text().contains(&format!("\n{row}\n"))
        });
        assert!(days[0].table().rows() >= intact.iter().filter(|&&is| is).count());
        sound += 1;
    }
    assert!(sound > 1000, "{sound}");
}
