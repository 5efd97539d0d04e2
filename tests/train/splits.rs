//! Splits that cannot flatter, and the findings that say when the scores might.

use serde_json::Value;

use crate::support::Home;
use crate::{json, made_up, measures};

/// The account of training on this table.
fn trained(table: &str, arguments: &str) -> Value {
    let home = Home::new();
    home.write("t.csv", table);
    json(&home, &format!("train t.csv --target y {arguments}"))
}

fn findings(account: &Value) -> String {
    Vec::from_iter(account["findings"].as_array().unwrap().iter().map(|it| it.as_str().unwrap()))
        .join("\n")
}

fn scored_on(account: &Value) -> &str {
    account["scored_on"].as_str().unwrap()
}

fn body(table: &str) -> &str {
    table.split_once('\n').unwrap().1
}

#[test]
fn noise_that_is_pasted_twice_is_still_noise() {
    let numbers =
        made_up("a,b,c,y", 150, 1, |_, [a, b, c, y]| format!("{a:.3},{b:.3},{c:.3},{}", y < 0.5));
    let levels = made_up("a,b,c,d,y", 150, 2, |_, row: [f64; 5]| {
        let level = |at: usize| ["p", "q", "r", "s"][(4.0 * row[at]) as usize];
        format!("{},{},{},{},{}", level(0), level(1), level(2), level(3), row[4] < 0.5)
    });
    for table in [numbers, levels] {
        let account = trained(&format!("{table}{}", body(&table)), "");
        assert!(measures(&account, "auc")[0] < 0.62, "{account:#}");
        assert!(
            findings(&account).contains("Copies stay")
                && findings(&account).contains("than the base rate")
        );
    }
}

#[test]
fn different_cases_that_share_a_pattern_are_not_copies() {
    let flares = tacit::data::Example::Flares.source().text().into_owned();
    let account =
        trained(&flares.replacen(",C,M,X", ",y,M,X", 1), "--task event --ignore M,X --epochs 1");
    assert!(
        scored_on(&account).ends_with("a stratified quarter")
            && !findings(&account).contains("Copies")
    );
}

/// Six visits of each of 100 patients, whose outcome is their own and has nothing to do with the inputs.
fn visits(id: &str, spelled: fn(usize) -> String) -> String {
    let patients = made_up("", 100, 3, |_, [age, height, y]| {
        format!("{:.0},{:.1},{}", 80.0 * age, 150.0 + 40.0 * height, y < 0.5)
    });
    let patients: Vec<&str> = body(&patients).lines().collect();
    made_up(&format!("{id},week,pulse,age,height,y"), 600, 4, |row, [pulse]| {
        format!(
            "{},{},{:.1},{}",
            spelled(row / 6),
            row / 12 + row % 6,
            60.0 + 30.0 * pulse,
            patients[row / 6]
        )
    })
}

#[test]
fn a_repeating_id_is_held_out_whole_and_is_no_input() {
    let spellings = [
        ("patient_id", (|n| (n * 7).to_string()) as fn(usize) -> String),
        ("PatientID", |n| format!("P{n}")),
        ("ref", |n| format!("AX-{}", 9000 - n)),
    ];
    for (id, spelled) in spellings {
        let account = trained(&visits(id, spelled), "");
        assert!(scored_on(&account).contains(&format!("whole groups of \"{id}\"")));
        assert!(
            !account["inputs"].to_string().contains(id) && measures(&account, "auc_low")[0] < 0.5
        );
    }
    let mixed = trained(&visits("patient_id", |n| n.to_string()), "--split random");
    assert!(measures(&mixed, "auc")[0] > 0.8 && findings(&mixed).contains("--group patient_id"));
}

#[test]
fn time_and_group_combine_for_newcomers_and_for_a_panel() {
    let panel =
        made_up("who,week,x,y", 600, 1, |row, [x, y]| format!("{},{},{x},{y}", row % 20, row / 20));
    for table in [visits("who", |n| n.to_string()), panel] {
        let table = crate::table(&table);
        let holdout = tacit::net::Holdout {
            group: Some("who".into()),
            time: Some("week".into()),
            is_random: false,
        };
        for folds in [None, Some(3)] {
            let formula = tacit::net::Formula {
                holdout: holdout.clone(),
                folds,
                ..tacit::net::Formula::new(["y"])
            };
            let [who, week] =
                ["who", "week"].map(|name| table.require(name).unwrap().numbers().unwrap());
            for split in tacit::net::Problem::new(&table, None, &formula, 1).unwrap().splits {
                let is_apart = |&test: &usize| {
                    split.train.iter().all(|&row| who[row] != who[test] && week[row] < week[test])
                };
                assert!(split.test.len() > 25 && split.test.iter().all(is_apart));
            }
        }
    }
}

#[test]
fn a_year_is_offered_for_the_split() {
    let table =
        made_up("year,x,y", 600, 1, |row, [x, y]| format!("{},{x},{}", 2000 + row % 12, x + y));
    let mixes = |arguments| findings(&trained(&table, arguments)).contains("late rows by \"year\"");
    assert_eq!(["", "--time year", "--ignore year"].map(mixes), [true, false, false]);
}

#[test]
fn a_date_chooses_the_split_only_if_the_table_is_a_record_by_it() {
    let dated = |name: &str, day: fn(usize) -> Option<usize>| {
        made_up(&format!("{name},x,y"), 600, 1, |row, [x, y]| {
            let date = day(row).map(|day| format!("{}-03-{:02}", 1990 + day / 28, 1 + day % 28));
            format!("{},{x},{}", date.unwrap_or_default(), x + y)
        })
    };
    let is_by_time = |table: String, arguments| {
        scored_on(&trained(&table, &format!("--epochs 1 {arguments}"))).contains("latest")
    };
    assert!(
        is_by_time(dated("day", Some), "") && is_by_time(dated("day", |row| Some(600 - row)), "")
    );
    assert!(
        !is_by_time(dated("day", Some), "--ignore day")
            && !is_by_time(dated("day", Some), "--split random")
    );
    assert!(!is_by_time(dated("day", |row| Some(row * 37 % 600)), ""));
    assert!(!is_by_time(dated("day", |row| (row > 3).then_some(row)), ""));
    assert!(!is_by_time(dated("date_of_birth", Some), ""));
}

#[test]
fn an_input_that_gives_the_answer_away_is_named_first_and_on_standard_error() {
    let leaks: [fn(bool, f64) -> String; 3] = [
        |y, _| if y { "closed" } else { "open" }.into(),
        |y, noise| (10.0 * f64::from(y) + noise).to_string(),
        |y, noise| if y { noise.to_string() } else { String::new() },
    ];
    for leak in leaks {
        let home = Home::new();
        home.write(
            "t.csv",
            made_up("a,status,y", 200, 1, |_, [a, y, noise]| {
                format!("{a},{},{}", leak(y < a, noise), y < a)
            }),
        );
        let (out, error) = home.expect(0, "train t.csv --target y --epochs 3", "");
        assert!(out.lines().nth(3).unwrap().contains("\"status\" gives the answer away"), "{out}");
        assert!(error.contains("--ignore status") && !error.contains("\"a\""), "{error}");
    }
}

#[test]
fn a_row_number_that_tracks_the_outcome_is_named() {
    let table = |sorted: bool| {
        made_up("ticket,x,y", 200, 1, |row, [x, y]| {
            format!("{},{x},{}", 3 * row + row % 2, if sorted { row > 120 } else { y < x })
        })
    };
    assert!(
        findings(&trained(&table(true), "--epochs 3"))
            .contains("\"ticket\" counts the rows and tracks")
    );
    assert!(!findings(&trained(&table(false), "--epochs 3")).contains("ticket"));
}

#[test]
fn a_small_table_is_cross_validated_and_a_sound_model_has_no_findings() {
    let table = |rows| {
        made_up("a,b,y", rows, 1, |_, [a, b, noise]| format!("{a},{b},{}", a + b + noise / 2.0))
    };
    let account = trained(&table(300), "");
    assert_eq!(
        (scored_on(&account), &*findings(&account)),
        ("300 rows, held out in 5 stratified folds", "")
    );
    for score in ["skill", "rmse", "mae", "coverage"] {
        let [low, it, high] =
            ["_low", "", "_high"].map(|end| measures(&account, &format!("{score}{end}"))[0]);
        assert!(low < it && it < high, "{score}");
    }
    assert!(findings(&trained(&table(20), "")).contains("too few to trust"));
}

#[test]
fn ignoring_an_input_holds_out_nearly_the_same_rows_and_a_filtered_index_is_no_input() {
    let home = Home::new();
    // Without `c`, one row in fifty has the inputs of the row before it.
    let row = |at: usize| {
        let like = at - usize::from(at % 50 == 1);
        format!(
            "{},{},{},{},{}\n",
            3 * at + at % 2,
            like * 37 % 997,
            like * 53 % 991,
            at % 7,
            at % 3 % 2
        )
    };
    home.write("t.csv", format!(",a,b,c,y\n{}", (0..800).map(row).collect::<String>()));
    let [all, fewer] = ["", "--ignore c"].map(|ignore| {
        let account = json(&home, &format!("train t.csv --target y --predictions p.csv {ignore}"));
        assert_eq!(account["inputs"][0], "a");
        std::fs::read_to_string(home.path("p.csv")).unwrap()
    });
    let indexes = |text: &str| -> Vec<String> {
        text.lines().skip(1).filter_map(|line| Some(line.split_once(',')?.0.to_owned())).collect()
    };
    let (all, fewer) = (indexes(&all), indexes(&fewer));
    assert!(all.iter().filter(|row| fewer.contains(row)).count() > 185, "{all:?} {fewer:?}");
}
