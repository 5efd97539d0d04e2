//! What a model makes of a table's cells, in training and afterwards.

use crate::made_up;
use crate::support::Home;

const TRAIN: &str = "train old.csv --target y --method paper --epochs 30 -o model.json";

/// The predictions for a table of new rows.
fn predictions(home: &Home, rows: &str) -> Vec<String> {
    home.write("new.csv", rows);
    let printed = home.run("predict model.json new.csv --format csv");
    printed.lines().skip(1).map(|line| line.rsplit(',').next().unwrap().to_owned()).collect()
}

#[test]
fn a_model_remembers_what_marked_a_gap() {
    let home = Home::new();
    let cell = |row: usize| match row % 9 {
        0 => "-9999".into(),
        1 => "n.d.".into(),
        _ => (row % 31).to_string(),
    };
    home.write("old.csv", made_up("x,y", 120, 1, |row, []| format!("{},{}", cell(row), row % 31)));
    assert!(home.fails(1, TRAIN).contains("--missing n.d."));
    home.run(&format!("{TRAIN} --missing n.d."));
    let answers = predictions(&home, "x,k\n,a\n-9999,a\nn.d.,a\n30,a\n");
    assert!(answers[0] == answers[1] && answers[0] == answers[2] && answers[0] != answers[3]);
}

#[test]
fn codes_that_differ_in_case_stay_apart_in_a_few_new_rows() {
    let home = Home::new();
    let row = |row: usize, []: [f64; 0]| format!("{},{}", ["AA", "Aa", "aa"][row % 3], row % 3);
    home.write("old.csv", made_up("gene,y", 90, 1, row));
    home.run(TRAIN);
    let answers = predictions(&home, "gene,k\nAA,1\nAa,1\naa,1\n");
    assert!(answers.is_sorted_by(|a, b| a.parse::<f64>().unwrap() + 0.3 < b.parse().unwrap()));
}

#[test]
fn a_model_converts_new_rows_to_the_unit_that_it_learned() {
    let home = Home::new();
    home.write("old.csv", made_up("x,y", 90, 1, |row, []| format!("{} g,{row}", 25 * row)));
    home.run(TRAIN);
    let answers = predictions(&home, "x,k\n1.5 kg,a\n0.5 kg,a\n");
    assert_eq!(answers, predictions(&home, "x,k\n1500 g,a\n500 g,a\n"));
    assert_ne!(answers[0], answers[1]);
}
