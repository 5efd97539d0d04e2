//! `train`, `sweep`, `predict` and `evaluate` without a terminal.

use crate::support::Home;
use crate::{json, made_up, measures, parcels, table};

const TRAIN: &str = "train parcels.csv --inputs weight,zone --epochs 30";

fn home() -> Home {
    let home = Home::new();
    home.write("parcels.csv", parcels(240, 1));
    home
}

#[test]
fn the_example_is_theonet() {
    let out = Home::new().run("train example:flares");
    assert!(out.contains("17-9-3 network, after 12 epochs on 533 rows"), "{out}");
    assert!(out.contains("a stratified half") && out.contains("X has only"), "{out}");
}

#[test]
fn predict_adds_the_columns_of_each_kind_of_target() {
    let home = home();
    let out = home.run(&format!("{TRAIN} --target cost,late,van -o model.json"));
    assert!(out.contains("\"Late\" is a yes") && out.contains("refitted on all 240 rows"), "{out}");
    let (out, _) = home.expect(0, "predict model.json -", "Zone,note,weight\nhills,=1+1,25\n");
    let (header, row) = out.trim_end().split_once('\n').unwrap();
    assert_eq!(
        header,
        "Zone,note,weight,cost_pred,late_pred,late_p_Late,late_p_On time,\
         van_pred,van_p_large,van_p_medium,van_p_small,cost_low,cost_high,late_decision"
    );
    let cells: Vec<&str> = row.split(',').collect();
    let number = |at: usize| cells[at].parse::<f64>().unwrap();
    assert_eq!([cells[1], cells[7]], ["'=1+1", "large"]);
    assert!((number(3) - 12.0).abs() < 1.0 && number(4) > 0.5, "{row}");
    assert!((number(5) + number(6) - 1.0).abs() < 1e-6);
    assert!((number(8) + number(9) + number(10) - 1.0).abs() < 1e-6);
}

#[test]
fn predict_names_missing_columns_and_counts_unseen_levels() {
    let home = home();
    home.run(&format!("{TRAIN} --target cost -o model.json"));
    let (_, error) = home.expect(1, "predict model.json -", "name,size\nbox,3\n");
    assert!(error.contains("\"weight\", \"zone\""), "{error}");
    let rows = "weight,zone\n3,moon\n4,moon\n,CITY\n1e90,coast\n";
    let (out, notices) = home.expect(0, "predict model.json -", rows);
    assert!(notices.contains("1 level unseen in training (\"moon\") in 2 rows"), "{notices}");
    let costs = table(&out).require("cost_pred").unwrap().numbers().unwrap();
    assert!(costs.len() == 4 && costs.iter().all(|cost| (0.0..40.0).contains(cost)), "{out}");
}

#[test]
fn evaluate_gives_the_scores_that_train_gave() {
    let home = home();
    home.write("test.csv", parcels(100, 2));
    let trained = json(&home, &format!("{TRAIN} --target cost,late --test test.csv -o model.json"));
    let evaluated = json(&home, "evaluate model.json test.csv");
    assert_eq!(trained["scores"], evaluated["scores"]);
    assert!(measures(&evaluated, "skill")[0] > 0.9 && evaluated["held_out"] == true);
    assert_eq!(json(&home, "evaluate model.json parcels.csv")["held_out"], false);
}

#[test]
fn evaluate_breaks_scores_down_by_year_or_by_any_column() {
    let home = Home::new();
    let row = |at: usize, [x, noise]: [f64; 2]| {
        let (year, month, shop) = (2021 + at / 40, 1 + at % 40 / 4, ["north", "south"][at % 2]);
        format!("{year}-{month:02}-15,{shop},{x:.3},{:.3}", x + noise / 9.0)
    };
    home.write("sales.csv", made_up("day,shop,x,y", 120, 1, row));
    let out = home.run("train sales.csv --target y --epochs 5 -o model.json");
    assert!(out.contains("the latest quarter by \"day\""), "{out}");
    let groups = |by: &str| -> Vec<String> {
        let account = json(&home, &format!("evaluate model.json sales.csv --by {by}"));
        let groups = account["groups"].as_array().unwrap().iter();
        groups.map(|it| format!("{} {}", it["group"].as_str().unwrap(), it["rows"])).collect()
    };
    assert_eq!(groups("year"), ["2021 40", "2022 40", "2023 40"]);
    assert_eq!(groups("shop"), ["north 60", "south 60"]);
    assert_eq!(groups("x").len(), 5);
}

#[test]
fn what_is_set_aside_or_left_out_is_said() {
    let row = |at: usize, [x, y]: [f64; 2]| {
        let y = if at < 3 { "NA".into() } else { format!("{y:.3}") };
        format!("{at},the {at} words of a remark,{x:.3},{y}")
    };
    let rows = made_up("id,remark,x,y", 40, 1, row);
    let (_, notices) = Home::new().expect(0, "train - --target y --epochs 1", &rows);
    for words in ["\"id\" (a row id)", "\"remark\" (free text)", "Left out 3 rows"] {
        assert!(notices.contains(words), "{notices}");
    }
}

#[test]
fn the_yes_of_two_values_is_said_or_else_rarer_unless_it_is_named() {
    let yes = |common: &str, rare: &str, options: &str| {
        let row = |at: usize, [x]: [f64; 1]| {
            format!("{x},{}", if at.is_multiple_of(4) { rare } else { common })
        };
        let home = Home::new();
        home.write("t.csv", made_up("x,y", 24, 1, row));
        let account = json(&home, &format!("train t.csv --target y --epochs 1 {options}"));
        account["targets"][0]["is"].as_str().unwrap().to_owned()
    };
    assert!(yes("Yes", "No", "").contains("\"Yes\""));
    assert!(yes("TRUE", "FALSE", "").contains("\"TRUE\""));
    assert!(yes("1", "0", "").contains("above zero"));
    assert!(yes("good", "bad", "").contains("\"bad\""));
    assert!(yes("good", "bad", "--positive GOOD").contains("\"good\""));
}

#[test]
fn a_sweep_names_its_best_cell_and_scores_it_on_other_rows() {
    let sweep = "sweep example:flares --hidden 0,3 --rate 0.05,5 --seeds 3 --epochs 20";
    let result = json(&Home::new(), sweep);
    let cells = result["cells"].as_array().unwrap();
    let best = cells.iter().find(|cell| cell["best"] == "yes").unwrap();
    assert!(cells.len() == 4 && cells.iter().all(|cell| cell["runs"] == 3));
    assert!(cells.iter().all(|cell| cell["skill"].as_f64() <= best["skill"].as_f64()));
    assert!(best["rate"] == 0.05 && cells[3]["dead"] != 0, "{result}");
    assert_eq!(result["best"]["settings"]["hidden"], best["hidden"]);
    assert_eq!(measures(&result["best"], "rows"), [533.0; 3]);
}

#[test]
fn a_report_has_the_charts_and_the_command() {
    let home = home();
    home.run(&format!("{TRAIN} --target cost,late --report report.html"));
    let page = home.read("report.html");
    assert!(page.matches("<svg").count() >= 7 && page.contains("tacit train parcels.csv"));
}

#[test]
fn wrong_calls_and_failed_jobs_say_what_to_do() {
    let home = home();
    home.write("same.csv", "x,y\n1.5,a\n2.5,a\n3.5,a\n");
    home.write("typo.csv", parcels(30, 1) + "1O.5,city,5,Late,small\n");
    for (status, arguments, words) in [
        (2, "train parcels.csv", "--target van"),
        (2, "train parcels.csv --target cost --momentum 0.5", "--method paper"),
        (2, "sweep parcels.csv --target cost --momentum 0.5,0.9", "--method paper"),
        (2, "train parcels.csv --target cost --rate 0", "above 0"),
        (2, "train parcels.csv --target cost --hidden 5000", "limit is 1024"),
        (2, "train parcels.csv --target cost -o parcels.csv", "choose another name"),
        (1, "train parcels.csv --target price", "weight, zone, cost"),
        (1, "train parcels.csv --target van --task event", "--positive"),
        (1, "train parcels.csv --target cost --group zone --folds 5", "--folds with a smaller"),
        (1, "train same.csv --target y", "only one value"),
        (1, "train typo.csv --target cost", "32"),
        (1, "predict parcels.csv parcels.csv", "not a Tacit model"),
    ] {
        let error = home.fails(status, arguments);
        assert!(error.contains(words), "{arguments}: {error}");
    }
}

#[test]
fn a_table_past_a_limit_is_refused() {
    let home = Home::new();
    let row = |at: usize, [x]: [f64; 1]| format!("{x:.2},a{at},k{}", at % 501);
    home.write("t.csv", made_up("x,name,kind", 50_001, 1, row));
    assert!(home.fails(1, "train t.csv --target x --inputs name").contains("limit is 50000"));
    assert!(home.fails(1, "train t.csv --target kind --inputs x").contains("limit is 500"));
}

#[test]
fn results_do_not_depend_on_the_number_of_threads() {
    let home = home();
    let on = |threads: &str, arguments: &str| {
        let mut command = home.command(&format!("{arguments} --format json -o model.json"));
        let output = command.env("RAYON_NUM_THREADS", threads).output().unwrap();
        assert!(output.status.success());
        (output.stdout, home.read("model.json"))
    };
    for arguments in [
        "train parcels.csv --target late,van --folds 3 --epochs 10",
        "sweep parcels.csv --target cost --hidden 0,8 --epochs 5",
        "sweep example:flares --hidden 0,3 --seeds 20 --epochs 3",
    ] {
        assert!(on("1", arguments) == on("5", arguments), "{arguments}");
    }
}
