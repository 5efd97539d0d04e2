use jiff::ToSpan;
use jiff::civil::date;
use proptest::prelude::*;

use super::*;

fn read(cells: &[String], order: Option<DateOrder>) -> Result<Vec<Date>, DateFault> {
    let dates = Dates::read(cells.iter().map(|cell| Some(cell.as_str())), order, "when")?;
    Ok(dates.moments.iter().flatten().map(|moment| moment.clock.date()).collect())
}

fn series(start: Date, step: jiff::Span, count: usize) -> Vec<Date> {
    start.series(step).take(count).collect()
}

fn written(dates: &[Date], format: &str) -> Vec<String> {
    let quarter = |date: &Date| ((date.month() + 2) / 3).to_string();
    dates
        .iter()
        .map(|date| date.strftime(&format.replace('#', &quarter(date))).to_string())
        .collect()
}

#[test]
fn the_whole_column_chooses_the_format() {
    let months = series(date(2019, 1, 1), 1.month(), 48);
    let weeks = series(date(2019, 12, 30), 1.week(), 150);
    let quarters = series(date(2010, 1, 1), 3.months(), 20);
    let days = series(date(2024, 1, 1), 1.day(), 70);
    for (dates, formats) in [
        (&months, "%m.%d.%Y|%d.%m.%Y|%m/%d/%y|%d/%m/%y|%y-%m-%d|%Y%m|%b-%y|%y-%b|%m/%y|%YM%m"),
        (&weeks, "%G%V|%G-%V|%G-W%V|%V/%G|Week %V %G|%y%m%d"),
        (&quarters, "%Y-#|%Y#|%Y0#|%Y.#|Q# %y|#Q%y|%y-Q#|%Y Qtr #"),
        (&days, "%y/%m/%d|%y%m%d|%d%m%y|%d%m%Y|%m%d%Y|%Y%j|%Y-%j|%d%b%Y|%Y%m%d00|%Y%m%dT000000Z"),
        (&series(date(1930, 1, 15), 1.month(), 540), "%-d/%-m/%y"),
        (&series(date(1960, 1, 1), 1.month(), 780), "%b %y"),
    ] {
        for format in formats.split('|') {
            assert_eq!(read(&written(dates, format), None).as_ref().ok(), Some(dates), "{format}");
        }
    }
}

#[test]
fn two_regular_readings_are_both_offered_and_each_can_be_chosen() {
    for (format, count) in [("%d/%m/%Y", 12), ("%y-%m-%d", 28), ("%y/%m/%d", 28), ("%b %d", 31)] {
        let cells = written(&series(date(2005, 1, 1), 1.day(), count), format);
        let Err(DateFault::Ambiguous(row, readings)) = read(&cells, None) else {
            panic!("{format} was read")
        };
        assert!(readings.iter().any(|&(_, day)| day == date(2005, 1, 1 + row as i8)), "{format}");
        for (order, day) in readings {
            assert_eq!(read(&cells, Some(order)).unwrap()[row], day, "{format} {order}");
        }
    }
}

#[test]
fn days_without_a_year_run_on_over_new_year() {
    let days = series(date(2003, 11, 20), 1.day(), 120);
    assert_eq!(read(&written(&days, "%d-%b"), None).unwrap(), days);
}

#[test]
fn weeks_may_be_numbered_as_a_spreadsheet_does() {
    let cells = ["2021-52", "2021-53", "2022-02"].map(String::from);
    let mondays = [date(2021, 12, 20), date(2021, 12, 27), date(2022, 1, 3)];
    assert_eq!(read(&cells, None).unwrap(), mondays);
}

#[test]
fn months_are_named_in_many_languages() {
    for names in [
        "Jan Feb Mrz Apr Mai Jun Jul Aug Sep Okt Nov Dez",
        "janv. févr. mars avr. mai juin juil. août sept. oct. nov. déc.",
        "ene feb mar abr may jun jul ago sep oct nov dic",
        "jan fev mar abr mai jun jul ago set out nov dez",
        "gen feb mar apr mag giu lug ago set ott nov dic",
        "jan feb mrt apr mei jun jul aug sep okt nov dec",
        "sty lut mar kwi maj cze lip sie wrz paź lis gru",
        "Oca Şub Mar Nis May Haz Tem Ağu Eyl Eki Kas Ara",
        "янв фев мар апр май июн июл авг сен окт ноя дек",
    ] {
        let cells = Vec::from_iter(names.split(' ').map(|name| format!("{name}-98")));
        assert_eq!(read(&cells, None).unwrap(), series(date(1998, 1, 1), 1.month(), 12), "{names}");
        assert!(cells.iter().all(|cell| is_date(cell)), "{names}");
    }
    assert_eq!(parse_date("1 jui 2013"), None);
}

#[test]
fn october_may_have_lost_its_zero() {
    let cells = ["2023.09", "2023.1", "2023.11", "2023.12", "2024.01"].map(String::from);
    assert_eq!(read(&cells, None).unwrap(), series(date(2023, 9, 1), 1.month(), 5));
}

#[test]
fn a_fiscal_year_is_its_first_year() {
    let cells = ["2010-11", "2011-12"].map(String::from);
    assert_eq!(read(&cells, None).unwrap(), [date(2010, 1, 1), date(2011, 1, 1)]);
    assert_eq!(parse_date("2011-12"), Some(date(2011, 12, 1).into()));
}

#[test]
fn times_have_many_spellings() {
    for text in [
        "15AUG2013:14:30:00",
        "15AUG13:14:30",
        "201308151430",
        "2013-08-15 14:30 CEST",
        "15.8.2013 14.30",
        "15-AUG-13 02.30.00.000000 PM",
        "15/08/2013 14h30",
        "15.08.2013 14:30 Uhr",
        "15/08/2013 2:30:00 p. m.",
        "15.08.2013 14:30 - 15.08.2013 14:45",
        "2013-08-15 - 14:30",
    ] {
        assert_eq!(parse_date(text), Some(date(2013, 8, 15).at(14, 30, 0, 0)), "{text}");
    }
    assert_eq!(parse_date("8/15/2013 2 PM"), Some(date(2013, 8, 15).at(14, 0, 0, 0)));
    assert_eq!(parse_date("2013-08-15 24:00"), Some(date(2013, 8, 16).into()));
}

#[test]
fn codes_and_ranges_do_not_look_like_dates() {
    for text in ["10-19", "2019-20", "10W30", "Q1", "May", "3/4", "Gen 12", "Set 3"] {
        assert!(!is_date(text), "{text}");
    }
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: prop::test_runner::RngSeed::Fixed(1), ..Default::default() })]

    #[test]
    fn a_series_is_read_rightly_or_asked_about(
        start in 0..12_000i32,
        step in prop::sample::select(vec![1.day(), 1.week(), 1.month(), 3.months(), 1.year()]),
        count in 6..16usize,
        format in prop::sample::select(vec!["%d/%m/%y", "%m/%d/%y", "%y-%m-%d", "%d-%m-%Y"]),
    ) {
        let dates = series(date(1985, 1, 1) + start.days(), step, count);
        match read(&written(&dates, format), None) {
            Ok(read) => prop_assert_eq!(read, dates),
            Err(DateFault::Ambiguous(row, readings)) => {
                prop_assert!(readings.iter().any(|&(_, day)| day == dates[row]));
            }
            Err(fault) => prop_assert!(false, "{fault:?}"),
        }
    }
}

#[test]
fn reads_the_usual_spellings_of_a_day() {
    for text in [
        "2013-08-15",
        "2013/8/15",
        "20130815",
        "15/08/2013",
        "8/15/13",
        "15.08.2013",
        "15-Aug-13",
        "Donnerstag, 15. August 2013",
        "15 de agosto de 2013",
        "15 sierpnia 2013 r.",
        "15 августа 2013 г.",
        "15. 8. 2013",
        "2013年8月15日",
        "Thursday, August 15th, 2013",
        "2013-08-15T00:00:00Z",
        "8/15/2013 12:00 AM",
    ] {
        assert_eq!(parse_date(text), Some(date(2013, 8, 15).into()), "{text}");
    }
}

#[test]
fn a_period_is_its_first_day() {
    for text in ["2013-07", "Jul 2013", "Jul-13", "07/2013", "2013Q3", "Q3 2013", "2013-W27"] {
        assert_eq!(parse_date(text), Some(date(2013, 7, 1).into()), "{text}");
    }
}

#[test]
fn reads_times() {
    for text in ["2013-08-15 14:30", "15/8/2013 2:30:00 PM", "2013-08-15T14:30:00.000+02:00"] {
        assert_eq!(parse_date(text), Some(date(2013, 8, 15).at(14, 30, 0, 0)), "{text}");
    }
}

#[test]
fn refuses_what_is_ambiguous_or_no_date() {
    for text in ["03/04/2024", "2013-02-30", "Thu", "May", "14:30", "2013-08-15 25:00"] {
        assert_eq!(parse_date(text), None, "{text}");
    }
}
