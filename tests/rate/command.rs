//! `tacit plan`, `rate` and `panel`, and what other commands make of a knowledge base.

use serde_json::Value;

use crate::support::{Home, fixture};
use crate::{ALTERNATIVES, formula, import_panel, json_lines, rows};

const RATE: &str = "rate example:proposals --study study";

fn number(cell: &str) -> f64 {
    cell.parse().unwrap()
}

#[test]
fn a_plan_of_levels_has_every_pair_equally_often() {
    let plan = Home::new().run("plan --levels 3,3,3,3");
    assert!(plan.starts_with("case,c1,c2,c3,c4\n1,"));
    let mut pairs: Vec<String> = rows(&plan).iter().map(|row| row[2].clone() + &row[4]).collect();
    pairs.sort();
    assert_eq!(pairs, ["11", "12", "13", "21", "22", "23", "31", "32", "33"]);
}

#[test]
fn the_line_protocol_asks_again_after_a_bad_line_and_counts_across_restarts() {
    let home = Home::new();
    let command = format!("{RATE} --expert Ann --format json --limit 3");
    let input = format!("70\nabc\n101\n\n{}\n 62.5\r\n", "1".repeat(5000));
    let lines = json_lines(&home.expect(0, &command, &input).0);
    assert_eq!(
        lines[1].to_string(),
        r#"{"rating":70,"predicted":null,"low":null,"high":null,"counter_example":false}"#
    );
    for bad in lines[2..10].chunks(2) {
        assert!(bad[0] == lines[10] && bad[1]["error"].as_str().unwrap().contains("0 to 100"));
    }
    assert_eq!((&lines[10]["number"], &lines[11]["rating"]), (&2.into(), &62.5.into()));

    let resumed = json_lines(&home.expect(0, &command, "5\n6\n").0);
    assert_eq!((resumed.len(), &resumed[0]), (2, &lines[12]));
    assert_eq!(home.expect(0, &command, "7\n").0, "");
}

#[test]
fn a_rating_far_from_its_prediction_is_a_counter_example() {
    let home = Home::new();
    import_panel(&home);
    let command = format!("{RATE} --expert Ann --format json");
    let truth = formula(&json_lines(&home.run(&command))[0]["case"].to_string(), 0);
    let wrong = if truth < 50.0 { 100 } else { 0 };
    let answer = &json_lines(&home.expect(0, &command, &format!("{wrong}\n")).0)[1];
    let [predicted, low, high] =
        ["predicted", "low", "high"].map(|it| answer[it].as_f64().unwrap());
    assert!(low < truth && truth < high && (predicted - truth).abs() < 5.0, "{answer} {truth}");
    assert_eq!(answer["counter_example"], true);
}

#[test]
fn a_sheet_counts_once_and_exported_ratings_import_to_the_same() {
    let home = Home::new();
    import_panel(&home);
    let notice = home.expect(0, &format!("{RATE} --import sheet.csv"), "").1;
    assert!(
        notice
            .contains("Added 0 ratings for Ann (0), Bob (0) and Cy (0); 75 rows had been imported"),
        "{notice}"
    );
    let exported = home.run(&format!("{RATE} --expert bob --format csv"));
    home.write("bob.csv", &exported);
    assert_eq!(home.run("rate example:proposals --import bob.csv --format csv"), exported);
    assert_eq!(rows(&exported).len(), 25);
}

#[test]
fn a_faulty_sheet_is_refused_whole_with_its_line() {
    let home = Home::new();
    let domain = "[[criteria]]\nname = 'a'\nlevels = ['x', 'y']\n[[criteria]]\nname = 'b'\nlevels = [1, 2]\n[[forbidden]]\na = 'y'\nb = 2";
    home.write("d.toml", domain);
    for (row, words) in [
        ("z,1,5", "not a level"),
        ("x,1,500", "off the scale"),
        ("x,1,good", "good"),
        ("y,2,5", "forbidden"),
    ] {
        home.write("s.csv", format!("a,b,rating\nx,1,3\nx,2,4\n{row}\n"));
        let error = home.fails(1, "rate d.toml --study study --expert Ann --import s.csv");
        assert!(error.contains("line 4") && error.contains(words), "{error}");
    }
    assert!(!home.path("study").exists());
}

#[test]
fn a_plan_holds_no_formula_and_imports_back_to_its_levels() {
    let home = Home::new();
    let domain = "[[criteria]]\nname = '=A1'\nlevels = ['=1+1', '@x', '+a', \"\\u001b[31m<b>\"]\n\
                  [[criteria]]\nname = 'b'\nlevels = [-1, 0, 1]";
    home.write("d.toml", domain);
    let plan = home.run("plan d.toml --blank");
    let cells = || plan.split([',', '\n']);
    assert!(cells().all(|cell| !cell.starts_with(['=', '@', '+'])) && cells().any(|it| it == "-1"));
    home.write("s.csv", plan.replace(",\n", ",50\n"));
    let back =
        rows(&home.run("rate d.toml --expert =me --import s.csv --format csv --report r.html"));
    assert!(back.iter().map(|row| &row[1..4]).eq(rows(&plan).iter().map(|row| &row[..3])));
    assert!(back[0][0] == "'=me" && !home.read("r.html").contains("<b>"));
    assert!(!home.run("rate d.toml --expert =me --format text").contains('\u{1b}'));
}

#[test]
fn predict_interpolates_with_the_saved_knowledge_base_and_the_report_ranks() {
    let home = Home::new();
    import_panel(&home);
    home.write("real.csv", ALTERNATIVES);
    let text = home.run(&format!(
        "{RATE} --expert Ann --format text -o ann.json --rank real.csv --report r.html"
    ));
    assert!(text.contains("Kettle ranks first of 4"), "{text}");
    for section in
        ["The decision", "What matters", "Value curves", "Rules for rating", "What if", "<svg"]
    {
        assert!(home.read("r.html").contains(section), "{section}");
    }
    let predicted = home.run("predict ann.json real.csv");
    assert!(predicted.lines().next().unwrap().ends_with(",rating_pred,rating_low,rating_high"));
    let ratings: Vec<f64> = rows(&predicted).iter().map(|row| number(&row[6])).collect();
    assert!((ratings[1] - (0.7 * ratings[0] + 0.3 * ratings[2])).abs() < 1e-4, "{ratings:?}");
    assert!((ratings[2] - ratings[0] - 10.0).abs() < 2.0, "{ratings:?}");

    home.write("ann.csv", home.run(&format!("{RATE} --expert Ann --format csv")));
    let scores = rows(&home.run("evaluate ann.json ann.csv --format csv"));
    assert!(scores[0][0] == "25" && number(&scores[0][1]) < 2.0, "{scores:?}");
    assert!(home.run("explain ann.json real.csv").contains("NPV of cash flow"));
}

#[test]
fn a_panel_finds_the_dissenter_and_its_consensus_is_the_mean() {
    let home = Home::new();
    import_panel(&home);
    let (printed, notices) = home.expect(0, "panel study --format json -o all.json", "");
    let panel: Value = serde_json::from_str(&printed).unwrap();
    let of = |expert: usize, what: &str| panel["experts"][expert][what].as_f64().unwrap();
    assert!(of(2, "agreement") < of(0, "agreement").min(of(1, "agreement")));
    assert!((of(0, "NPV of cash flow") - 0.5).abs() < 0.05, "{panel}");
    assert!(notices.contains("\"Initial investment\" is freed for Cy."), "{notices}");

    home.write("plan.csv", home.run("plan study"));
    for row in rows(&home.run("predict all.json plan.csv")) {
        let mean = (0..3).map(|expert| formula(&row[1..6].join(","), expert)).sum::<f64>() / 3.0;
        assert!((number(&row[6]) - mean).abs() < 2.0, "{row:?} {mean}");
    }
    let alone = home.expect(0, &format!("{RATE} --expert Cy --format json"), "").1;
    assert!(alone.contains("contradict the declared order of \"Initial investment\""), "{alone}");
}

#[test]
fn a_wrong_call_has_status_2_and_spares_the_study() {
    let home = Home::new();
    import_panel(&home);
    for call in [
        "plan",
        "plan --levels 3,1",
        "plan example:proposals --levels 2,2",
        "rate example:proposals",
        "rate example:proposals --expert ''",
        "rate example:proposals --expert Ann --tolerance 0.2",
        "rate study --expert Ann -o study/bob.jsonl",
        "panel study --report study/domain.toml",
    ] {
        home.fails(2, call);
    }
    assert!(home.fails(1, "panel example:proposals").contains("needs two experts"));
    assert!(home.fails(1, "rate study --expert Dee -o dee.json").contains("at least 2 ratings"));
}

/// These files were written by version 0.1.0, and are never written again.
#[test]
fn the_stored_study_and_knowledge_bases_still_open() {
    let (home, study) = (Home::new(), fixture("study"));
    let ratings = rows(&home.run(&format!("rate {study} --expert Ann --format csv")));
    insta::assert_debug_snapshot!(ratings.iter().map(|row| row.join(",")).collect::<Vec<_>>());
    assert!(home.run(&format!("panel {study}")).contains("The 2 experts"));
    home.write("offer.csv", "Salary,Commute,Sector\n$75k,30 min,start-up\n");
    for (model, rating) in [("knowledge.json", 53.765), ("knowledge-paper.json", 43.68)] {
        let predicted = rows(&home.run(&format!("predict {} offer.csv", fixture(model))));
        assert!((number(&predicted[0][3]) - rating).abs() < 0.01, "{predicted:?}");
    }
}
