use jiff::ToSpan;
use jiff::civil::date;
use rand::rngs::Xoshiro256PlusPlus;
use rand::{RngExt, SeedableRng};

use super::*;

const TSF: &str = "# Two shops\n@relation shops\n@attribute series_name string\n\
    @attribute start_timestamp date\n@frequency daily\n@horizon 2\n@data\n\
    a:2024-01-01 00-00-00:1,2,?,4\nb:2024-01-02 00-00-00:5,6.5\n";

fn source(name: &str, text: &str) -> Source {
    Source::new(name, text.as_bytes().to_vec())
}

fn read_with(text: &str, options: &SeriesOptions) -> Result<SeriesSet, Error> {
    SeriesSet::read(&source("t.csv", text), &ReadOptions::default(), options)
}

fn read(text: &str) -> SeriesSet {
    read_with(text, &SeriesOptions::default()).unwrap()
}

fn refusal(text: &str) -> String {
    read_with(text, &SeriesOptions::default()).unwrap_err().to_string()
}

/// Each series as its name, its known values, and the time of its next step.
fn outline(set: &SeriesSet) -> String {
    let line = |series: &Series| {
        let values = series.values.iter().skip_while(|value| value.is_nan());
        let next = series.timeline.stamp(series.values.len());
        format!("{} {:?} {next}", series.name, values.collect::<Vec<_>>())
    };
    set.series.iter().map(line).collect::<Vec<_>>().join("; ")
}

#[test]
fn years_and_their_periods_make_one_series() {
    for text in [
        "year,Q1,Q2,Q3,Q4\n2022,,,1,2\n2023,3,4,,\n",
        "Year,Period,value\n2022,Q03,1\n2022,Q04,2\n2023,Q01,3\n2023,Q02,4\n",
    ] {
        assert_eq!(outline(&read(text)), "value [1.0, 2.0, 3.0, 4.0] 2023-07-01", "{text}");
    }
}

#[test]
fn every_layout_gives_the_same_series() {
    for text in [
        TSF,
        "unique_id,ds,y\na,2024-01-04,4\nb,2024-01-03,6.5\na,2024-01-01,1\nb,2024-01-02,5\na,2024-01-02,2",
        "Day;Weekday;Shop;Sold\n1.1.2024;Mon;a;1\n2.1.2024;Tue;a;2\n2.1.2024;Tue;b;5\n3.1.2024;Wed;b;6,5\n4.1.2024;Thu;a;4",
        "y,ds,shop\n1,2024-01-01,a\n2,2024-01-02,\n4,2024-01-04,\n5,2024-01-02,b\n6.5,2024-01-03,",
        "date,a,b\n2024-01-01,1,\n2024-01-02,2,5\n2024-01-03,,6.5\n2024-01-04,4,",
        ",date,a,b\n0,2024-01-01,1,\n1,2024-01-02,2,5\n2,2024-01-03,,6.5\n3,2024-01-04,4,",
        "date,a,b\n20240101,1,\n20240102,2,5\n20240103,,6.5\n20240104,4,",
        "shop,2024-01-01,2024-01-02,2024-01-03,2024-01-04\na,1,2,,4\nb,,5,6.5,",
    ] {
        let expected = "a [1.0, 2.0, NaN, 4.0] 2024-01-05; b [5.0, 6.5] 2024-01-04";
        assert_eq!(outline(&read(text)), expected, "{text}");
    }
    assert_eq!(read(TSF).horizon, Some(2));
}

#[test]
fn undated_series_are_numbered() {
    assert_eq!(outline(&read("3\n1\n4\n")), "c1 [3.0, 1.0, 4.0] 4");
    assert_eq!(outline(&read("1\n2\n3\n")), "c1 [1.0, 2.0, 3.0] 4");
    assert_eq!(outline(&read("a,b\n3,1\n1,\n")), "a [3.0, 1.0] 3; b [1.0] 2");
    assert_eq!(outline(&read("unique_id,ds,y\n7,1,3\n7,3,4\n7,2,1\n")), "7 [3.0, 1.0, 4.0] 4");
    assert_eq!(
        outline(&read("V1,V2,V3,V4\nQ1,3,1,4\nQ2,1,5,\n")),
        "Q1 [3.0, 1.0, 4.0] 4; Q2 [1.0, 5.0] 3"
    );
    assert_eq!(outline(&read("item,Jan,Feb,Mar,Total\na,3,1,4,8\n")), "a [3.0, 1.0, 4.0] 4");
    let years = read("year,gdp\n2019,3\n2020,1\n");
    assert_eq!(
        (outline(&years).as_str(), years.series[0].period),
        ("gdp [3.0, 1.0] 2021", Some(1))
    );
}

#[test]
fn the_dates_give_the_period_and_the_next_step() {
    let working_days =
        [1, 2, 3, 4, 5, 8, 9, 11, 12].map(|day| format!("2024-01-{day:02}")).join("|");
    for (dates, period, next) in [
        ("2024-01-01 22:00|2024-01-01 23:00", 24, "2024-01-02 00:00:00"),
        ("2024-01-01 00:00|2024-01-01 00:15|2024-01-01 00:45", 96, "2024-01-01 01:00:00"),
        ("2024-01-01|2024-01-08|2024-01-22", 52, "2024-01-29"),
        ("2023-01-01|2023-02-01|2023-03-01", 12, "2023-04-01"),
        ("2023-12-31|2024-01-31|2024-02-29", 12, "2024-03-31"),
        ("2024-03-29|2024-04-30|2024-05-31", 12, "2024-06-30"),
        ("2023Q3|2023Q4|2024Q1", 4, "2024-04-01"),
        ("2021-01-01|2022-01-01", 1, "2023-01-01"),
        (&working_days, 5, "2024-01-15"),
    ] {
        let set = read(&format!("ds,y\n{},1\n", dates.replace('|', ",1\n")));
        let series = &set.series[0];
        let found = (series.period, series.timeline.stamp(series.values.len()));
        assert_eq!(found, (Some(period), next.to_owned()), "{dates}");
    }
}

#[test]
fn duplicate_times_get_a_message_or_are_merged() {
    let text = "ds,y\n2024-01-01,1\n2024-01-02,2\n2024-01-02,4\n";
    assert!(
        refusal(text).starts_with("t.csv, line 4: column \"ds\": duplicate rows for 2024-01-02")
    );
    for (rule, merged) in [(Duplicates::Sum, 6.0), (Duplicates::Mean, 3.0), (Duplicates::Last, 4.0)]
    {
        let options = SeriesOptions { duplicates: Some(rule), ..SeriesOptions::default() };
        assert_eq!(read_with(text, &options).unwrap().series[0].values, [1.0, merged]);
    }
    let repeated = read("ds,y\n2024-01-01,1\n2024-01-02,2\n2024-01-02,2\n");
    assert!(repeated.notices[0].message.starts_with("Skipped line 4 with a duplicate time"));
}

/// A table with a row for each of `count` steps.
fn rows(header: &str, count: i32, row: impl Fn(i32) -> String) -> String {
    (0..count).fold(header.to_owned(), |text, step| format!("{text}\n{}", row(step)))
}

fn next_stamp(set: &SeriesSet, ahead: usize) -> String {
    set.series[0].timeline.stamp(set.series[0].values.len() + ahead)
}

#[test]
fn equal_sales_are_not_taken_for_copies() {
    for (sales_a_day, price) in [(5, 0), (2, 1)] {
        let sale =
            |at| format!("2024-01-{},{}", 1 + at / sales_a_day, 1 + price * (at / sales_a_day));
        let text = rows("date,qty", 20, sale);
        assert!(refusal(&text).contains("`duplicates` to \"sum\""));
        let options = SeriesOptions { duplicates: Some(Duplicates::Sum), ..Default::default() };
        assert_eq!(read_with(&text, &options).unwrap().series[0].values[0], f64::from(sales_a_day));
    }
    let one_pair = rows("date,qty", 9, |at| format!("2024-01-{},1", at.max(1)));
    assert!(refusal(&one_pair).contains("line 3"));
}

#[test]
fn steps_follow_the_local_clock_and_carry_its_offset() {
    for (zone, next, next_summer) in [
        ("CET-1CEST,M3.5.0,M10.5.0/3", "2024-11-10 00:00:00+01:00", "2025-04-09 00:00:00+02:00"),
        ("EST5EDT,M3.2.0,M11.1.0", "2024-11-10 00:00:00-05:00", "2025-04-09 00:00:00-04:00"),
    ] {
        let start = jiff::tz::TimeZone::posix(zone)
            .unwrap()
            .to_zoned_datetime(date(2024, 3, 1).into())
            .unwrap();
        for format in ["%FT%T%:z,%H", "%F %T,%H"] {
            let row = |hour: i32| (&start + hour.hours()).strftime(format).to_string();
            let set = read(&rows("time,y", 254 * 24, row));
            let mut hours = set.series[0].values.iter().zip(0..);
            assert!(hours.all(|(&value, step)| value.is_nan() || value == f64::from(step % 24)));
            assert_eq!(set.notices.len(), 1, "{:?}", set.notices);
            let shown = if format.contains('z') { 25 } else { 19 };
            assert_eq!(
                [0, 150 * 24].map(|it| next_stamp(&set, it)),
                [&next[..shown], &next_summer[..shown]]
            );
        }
    }
}

#[test]
fn local_midnights_in_utc_are_days() {
    for zone in ["GMT0BST,M3.5.0/1,M10.5.0", "CET-1CEST,M3.5.0,M10.5.0/3"] {
        let start = jiff::tz::TimeZone::posix(zone)
            .unwrap()
            .to_zoned_datetime(date(2024, 3, 20).into())
            .unwrap();
        let set =
            read(&rows("ds,y", 20, |day| format!("{},{day}", (&start + day.days()).timestamp())));
        assert_eq!((set.series[0].values.len(), &*next_stamp(&set, 0)), (20, "2024-04-09"));
    }
}

#[test]
fn a_time_may_be_spread_over_columns() {
    for (header, format, step, next) in [
        ("year,week", "%G,%-V", 1.week(), "2021-07-19"),
        ("Month,Year", "%b,%Y", 1.month(), "2023-07-01"),
        ("year,month,day", "%Y,%-m,%-d", 1.day(), "2021-02-03"),
        ("Date,Time", "%F,%H:%M", 1.hour(), "2021-01-05 06:00:00"),
        ("date,hour", "%F,%-H", 1.hour(), "2021-01-05 06:00:00"),
    ] {
        let start = date(2021, 1, 4).at(0, 0, 0, 0);
        let row = |at: i32| format!("{},{at}", (start + step * i64::from(at)).strftime(format));
        let text =
            rows(&format!("{header},sales"), if header == "year,week" { 28 } else { 30 }, row);
        let set = read(&text);
        assert_eq!((set.series.len(), &*next_stamp(&set, 0)), (1, next), "{header}");
        assert_eq!(read_with(&text, &set.columns).unwrap().series, set.series, "{header}");
    }
}

#[test]
fn the_time_of_a_daily_reading_does_not_divide_its_day() {
    let set = read(&rows("date,time,y", 20, |at| {
        format!("2024-01-{},{}:{},1", at + 1, 6 + at % 9, 10 + at)
    }));
    assert_eq!(next_stamp(&set, 0), "2024-01-21");
}

#[test]
fn the_set_names_the_columns_that_it_used() {
    let set = read("day,shop,qty,price\n1,a,3,9\n1,b,4,9\n2,a,5,9\n2,b,6,9\n");
    let SeriesOptions { id, time, values, .. } = set.columns;
    assert_eq!((id, time, values), (vec!["shop".into()], Some("day".into()), vec!["qty".into()]));
}

#[test]
fn one_far_off_date_is_named_by_its_line() {
    for (count, mistyped, years) in [(120, 40, 1), (1000, 999, 1), (1000, 0, -1), (400, 60, 1)] {
        let day =
            |at: i32| date(2021, 1, 1) + at.days() + (years * i32::from(at == mistyped)).years();
        let fault = refusal(&rows("date,y", count, |at| format!("{},1", day(at))));
        assert!(fault.starts_with(&format!("t.csv, line {}:", mistyped + 2)), "{fault}");
    }
}

#[test]
fn names_that_differ_in_case_are_one_series_unless_they_share_times() {
    let set = read("shop,t,y\nNorth,1,1\nNorth,2,2\nNORTH,3,3\nSouth,1,4\nSouth,2,5\nSouth,3,6\n");
    assert_eq!(outline(&set), "North [1.0, 2.0, 3.0] 4; South [4.0, 5.0, 6.0] 4");
    let set = read("sku,t,y\nabc,1,1\nabc,2,2\nABC,1,3\nABC,2,4\n");
    assert_eq!(outline(&set), "abc [1.0, 2.0] 3; ABC [3.0, 4.0] 3");
}

#[test]
fn a_bad_series_is_left_out_and_the_rest_are_kept() {
    for (bad, cause) in [
        ("b,2024-01-01,12o", "\"12o\" is not a number"),
        ("b,2024-01-01,", "no values"),
        ("b,2024-01-01,1e200", "over the limit"),
        ("b,2024-01-01,1\nb,2024-01-01,2", "duplicate"),
        ("b,2024-01-01,1\nb,2024-01-02,1\nb,2204-01-03,2", "line 6: column \"ds\": 2204-01-03 is"),
    ] {
        let set = read(&format!("unique_id,ds,y\na,2024-01-01,1\na,2024-01-02,2\n{bad}\n"));
        assert_eq!(outline(&set), "a [1.0, 2.0] 2024-01-03");
        assert!(
            set.notices[0].to_string().contains("Left out \"b\"")
                && set.notices[0].to_string().contains(cause),
            "{set:?}"
        );
    }
}

#[test]
fn every_typo_in_a_series_is_listed() {
    let text = rows("t,y", 40, |at| format!("{at},{at}{}", if at % 30 == 5 { "o" } else { "" }));
    let error = read_with(&text, &SeriesOptions::default()).unwrap_err();
    assert!(error.faults().iter().map(|fault| fault.line).eq([Some(7), Some(37)]));
}

#[test]
fn columns_can_be_named() {
    let text = "when,shop,item,boxes,price\n2024-01-01,1,x,3,9\n2024-01-03,1,x,4,9\n2024-01-02,2,x,5,9\n\
                2024-01-03,2,x,6,9\n";
    let names = |names: &[&str]| names.iter().map(|&name| name.to_owned()).collect();
    let mut options = SeriesOptions { id: names(&["shop", "item"]), ..SeriesOptions::default() };
    assert!(read_with(text, &options).unwrap_err().to_string().contains("`value`"));
    let sold = read_with(&text.replace("boxes", "Qty"), &options).unwrap();
    assert!(
        sold.notices.iter().any(|notice| notice.to_string().contains("the column \"Qty\"")),
        "{sold:?}"
    );
    (options.values, options.gaps_are_zero) = (names(&["boxes"]), true);
    assert_eq!(
        outline(&read_with(text, &options).unwrap()),
        "1 / x [3.0, 0.0, 4.0] 2024-01-04; 2 / x [5.0, 6.0] 2024-01-04"
    );
}

#[test]
fn a_series_that_stops_early_is_pointed_out_or_runs_on_with_zeros() {
    let text =
        "day,item,y\n2024-01-01,a b,1\n2024-01-02,a\u{a0} b,2\n2024-01-02,c,3\n2024-01-03,c,4\n";
    assert!(read(text).notices[1].to_string().starts_with("\"a b\" stops before"));
    let options = SeriesOptions { gaps_are_zero: true, ..SeriesOptions::default() };
    assert_eq!(
        outline(&read_with(text, &options).unwrap()),
        "a b [1.0, 2.0, 0.0] 2024-01-04; c [3.0, 4.0] 2024-01-04"
    );
}

#[test]
fn a_damaged_tsf_file_is_refused_with_its_line() {
    assert!(refusal(&TSF.replace("daily", "often")).starts_with("t.csv, line 5: \"often\""));
    assert!(refusal(&TSF.replace("@data\n", "")).starts_with("t.csv, line 7"));
    assert!(read(&TSF.replace("6.5", "six")).notices[0].to_string().contains("line 9: \"six\""));
}

#[test]
fn mutated_files_never_panic_and_never_give_a_series_without_values() {
    const BYTES: &[u8] = b"0123456789,:?@#-. \n\re\xff";
    let long = "unique_id,ds,y\na,2024-01-31,1\na,2024-02-29,2\nb,2024-02-29,3\nb,2024-04-30,4\n";
    let mut rng = Xoshiro256PlusPlus::seed_from_u64(1);
    let mut accepted = 0;
    for (name, text) in [("t.tsf", TSF), ("t.tsf", TSF), ("t.csv", long)].repeat(700) {
        let mut bytes = text.as_bytes().to_vec();
        for _ in 0..rng.random_range(1..4) {
            let at = rng.random_range(0..bytes.len());
            let end = (at + rng.random_range(0..3)).min(bytes.len());
            let byte = BYTES[rng.random_range(0..BYTES.len())];
            bytes.splice(at..end, vec![byte; rng.random_range(0..3)]);
        }
        let (reading, options) = Default::default();
        for series in SeriesSet::read(&Source::new(name, bytes), &reading, &options)
            .iter()
            .flat_map(|set| &set.series)
        {
            assert!(series.values.iter().any(|value| value.is_finite()));
            assert!(!series.timeline.stamp(0).is_empty());
            accepted += 1;
        }
    }
    assert!(accepted > 1000);
}

fn events(text: &str, series: &Series) -> Result<Vec<(usize, usize)>, Error> {
    let set = SeriesSet::new("t", vec![series.clone()]);
    Events::read(&source("e.csv", text), &ReadOptions::default(), &set)
        .map(|events| events.of(series, 40))
}

#[test]
fn events_fall_on_the_steps_that_hold_them() {
    let dated = |cadence| Series::new("a", vec![1.0], Timeline::dated(date(2024, 1, 1), cadence));
    let text = "date,name,series\n2024-01-02,Sale,\n2024-01-09,Fair,A\n2024-01-03,Fair,b\n2023-12-25,Sale,\n";
    assert_eq!(events(text, &dated(Cadence::DAILY)).unwrap(), [(1, 0), (8, 1)]);
    assert_eq!(events(text, &dated(Cadence::WEEKLY)).unwrap(), [(0, 0), (1, 1)]);
    assert_eq!(
        events(text, &dated(Cadence::HOURLY)).unwrap(),
        Vec::from_iter((24..40).map(|at| (at, 0)))
    );
    let spell = "what,from,until\nSale,2024-01-02,2024-01-04\n";
    assert_eq!(events(spell, &dated(Cadence::DAILY)).unwrap(), [(1, 0), (2, 0), (3, 0)]);

    let undated = Series::undated("a", vec![1.0]);
    assert_eq!(events("ds,name\n3,Sale\n", &undated).unwrap(), [(2, 0)]);
    assert!(events(text, &undated).unwrap_err().first().message.contains("no dates"));
}

#[test]
fn events_are_read_in_the_encoding_that_was_named() {
    let set = read("ds,y\n2024-01-01,1\n2024-01-02,2\n2024-01-03,3\n");
    let file = Source::new("e.csv", b"date,name\n2024-01-02,Bo\xbfe Cia\xb3o\n".as_slice());
    let reading = ReadOptions { encoding: Some("cp1250".into()), ..Default::default() };
    let events = Events::read(&file, &reading, &set).unwrap();
    assert!(format!("{events:?}").contains("Boże Ciało"));
}
