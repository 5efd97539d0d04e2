//! `tacit explain`, on a table whose true rule is known.

use serde_json::Value;

use crate::support::Home;
use crate::{csv, loans, numbers, words};

#[test]
fn the_account_of_a_model_finds_the_true_rule_and_the_idle_input() {
    let home = Home::new();
    loans(&home);
    let inputs = csv(&home, "explain loans.json");
    assert_eq!(words(&inputs, "input"), ["place", "size", "colour"]);
    assert_eq!(words(&inputs, "redundant"), ["no", "no", "yes"]);

    let rules = csv(&home, "explain loans.json --show rules");
    let first = words(&rules, "if")[0];
    assert!(first.starts_with("place is south and size >= "), "{first}");
    assert!(numbers(&rules, "outcome")[0].is_nan() && numbers(&rules, "agreement")[0] > 0.97);
    let counted = csv(&home, "explain loans.json loans.csv --show rules");
    let [estimated, counted, outcome] =
        [(&rules, "support"), (&counted, "support"), (&counted, "outcome")]
            .map(|(rules, name)| numbers(rules, name)[0]);
    assert!(outcome > 0.9 && (estimated / counted - 1.0).abs() < 0.2, "{estimated} {counted}");

    let text = home.run("explain loans.json");
    assert!(text.contains("150 held-out rows") && text.contains("--ignore colour"), "{text}");
    let own = home.run("explain loans.json loans.csv --show inputs");
    assert!(own.contains("600 training rows"), "{own}");
    assert!(csv(&home, "explain loans.json --show units").rows() >= 32);
}

#[test]
fn rules_fitted_to_a_large_table_are_checked_on_the_quarter_that_they_did_not_see() {
    let home = Home::new();
    loans(&home);
    let row = |n: usize| format!("{},{},red\n", ["south", "east"][n % 2], n * 37 % 101);
    home.write(
        "later.csv",
        format!("place,size,colour\n{}", String::from_iter((0..4000).map(row))),
    );
    let command = "explain loans.json later.csv --show rules";
    assert!(numbers(&csv(&home, command), "agreement")[0] > 0.97);
    let text = home.run(command);
    assert!(text.contains("of 1000 held-out cases"), "{text}");
}

#[test]
fn each_rows_contributions_lead_from_the_base_rate_to_what_predict_says() {
    let home = Home::new();
    loans(&home);
    let reasons = csv(&home, "explain loans.json loans.csv");
    let predicted = numbers(&csv(&home, "predict loans.json loans.csv"), "late_pred");
    let base_rate = home.read("loans.csv").matches("yes").count() as f64 / 600.0;
    let shares = ["place", "size", "colour"].map(|input| numbers(&reasons, input));
    assert_eq!(reasons.rows(), 600);
    for (row, predicted) in predicted.iter().enumerate() {
        let sum: f64 = shares.iter().map(|shares| shares[row]).sum();
        assert!((base_rate + sum - predicted).abs() < 1e-5, "row {row}");
    }

    let json: Value =
        serde_json::from_str(&home.run("explain loans.json loans.csv --format json")).unwrap();
    assert_eq!(json[599]["row"], 600);
    assert!((json[599]["size"].as_f64().unwrap() - shares[1][599]).abs() < 1e-7);
    let alone = home
        .command("explain loans.json loans.csv --rows 600 --format csv")
        .env("RAYON_NUM_THREADS", "1")
        .output()
        .unwrap();
    assert!(String::from_utf8_lossy(&alone.stdout).contains(&shares[1][599].to_string()));
}

#[test]
fn a_few_rows_are_told_in_full_and_reported() {
    let home = Home::new();
    loans(&home);
    home.run("train loans.csv --target late -o loans.json --keep-rows");
    home.write("new.csv", "colour,size,place\nred,90,south\n<b>green</b>,,north\n");
    let (text, notices) = home.expect(0, "explain loans.json new.csv --report new.html", "");
    assert!(
        text.contains("Row 2, on line 3")
            && text.contains("place = south (+")
            && text.contains("differs in"),
        "{text}"
    );
    assert!(notices.contains("green"), "{notices}");
    assert_eq!(home.read("new.html").matches("<svg").count(), 2);

    assert!(home.fails(2, "explain loans.json new.csv --rows 3").contains("no row 3"));
    assert!(
        home.fails(2, "explain loans.json --show rules,units --format csv").contains("one table")
    );
    assert!(home.fails(1, "explain loans.csv").contains("not a Tacit model"));
}
