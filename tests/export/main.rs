//! `export` and `points` as commands, and from the benches. `test_consumers.py` runs what they write.
#![allow(clippy::unwrap_used, reason = "a test that cannot go on should stop")]

#[path = "../support/mod.rs"]
mod support;

use support::{Home, Screen, data, fixture};

#[test]
fn an_unknown_extension_is_a_wrong_call_that_lists_the_known_ones() {
    let (home, model) = (Home::new(), fixture("knowledge.json"));
    assert!(home.fails(2, &format!("export {model} -o model.pmml")).contains(".onnx, .html"));
    assert!(home.fails(2, &format!("export {model}")).contains(".onnx, .html"));
    assert!(home.fails(2, &format!("points {model} -o points.pdf")).contains(".xlsx, .sql, .html"));
    assert_eq!(home.folder().read_dir().unwrap().count(), 0);
}

#[test]
fn a_calculator_names_no_expert_and_fetches_nothing() {
    let home = Home::new();
    let sheet = home.run("plan example:proposals --blank");
    let rated = sheet
        .lines()
        .zip(0..)
        .map(|(row, at)| if at == 0 { format!("{row}\n") } else { format!("{row}{}\n", 20 + at) });
    home.write("sheet.csv", rated.collect::<String>());
    home.run("rate example:proposals --expert Zebedee --import sheet.csv -o model.json");
    home.run("export model.json -o page.html");
    let page = home.read("page.html");
    assert!(home.read("model.json").contains("Zebedee") && !page.contains("Zebedee"));
    assert!(page.len() < 1_000_000 && !page.contains("://") && page.contains("default-src 'none'"));
}

#[test]
fn a_networks_points_follow_the_rule_that_made_its_table() {
    let home = Home::new();
    let row = |at: usize| {
        let (age, shop) = (20 + at * 7 % 50, at % 3);
        format!(
            "{age},{},{}\n",
            ["north", "south", "=west"][shop],
            30 * usize::from(age >= 50) + 10 * shop
        )
    };
    home.write("t.csv", format!("age,shop,spend\n{}", (0..600).map(row).collect::<String>()));
    home.run("train t.csv --target spend -o model.json");
    let (csv, said) = home.expect(0, "points model.json t.csv", "");
    let points = |level: &str| {
        csv.lines()
            .rfind(|it| it.contains(level))
            .unwrap()
            .rsplit(',')
            .next()
            .unwrap()
            .parse::<u32>()
            .unwrap()
    };
    assert!(
        csv.starts_with("input,level,points\n") && said.contains("rank correlation"),
        "{csv}{said}"
    );
    for (level, expected) in [("and over", 60), ("north", 0), ("south", 20), ("'=west", 40)] {
        assert!(points(level).abs_diff(expected) <= 3, "{csv}");
    }
}

#[test]
fn a_bench_exports_what_the_commands_write() {
    let (home, model) = (Home::new(), fixture("knowledge.json"));
    let mut screen = Screen::open(&home, &model);
    screen.press("e").choose("as ONNX").press("enter").shows("Saved");
    screen.press("e").choose("as SQL").press("enter").shows("Saved");
    home.run(&format!("export {model} -o again.onnx"));
    home.run(&format!("points {model} -o again.sql"));
    let bytes = |name| std::fs::read(home.path(name)).unwrap();
    assert!(
        bytes("model.onnx") == bytes("again.onnx") && bytes("points.sql") == bytes("again.sql")
    );

    let mut screen = Screen::open(&home, "");
    screen.wait(500).press("e").choose("as a calculator").press("enter").shows("Saved");
    screen.press("e").choose("as a workbook").press("enter").shows("Saved");
    assert!(
        home.read("calculator.html").contains("zurich") && bytes("points.xlsx").starts_with(b"PK")
    );
}

#[test]
#[ignore = "needs TACIT_DATA"]
fn on_credit_the_points_rank_cases_nearly_as_well_as_the_network() {
    use tacit::data::{ReadOptions, Source, Table};
    let (home, [train, test]) =
        (Home::new(), ["train", "test"].map(|it| data(&format!("tables/credit.{it}.csv"))));
    home.run(&format!("train {train} --target Status -o model.json"));
    let read = |text: String| {
        Table::read(&Source::new("output", text.into_bytes()), &ReadOptions::default()).unwrap()
    };
    let points: serde_json::Value =
        serde_json::from_str(&home.run(&format!("points model.json {train} --format json")))
            .unwrap();
    let predicted = read(home.run(&format!("predict model.json {test}")));
    let cell = |name: &str, row| predicted.require(name).unwrap().cell(row);
    let holds = |level: &str, cell: &str| match (
        cell.parse::<f64>(),
        &Vec::from_iter(level.split(' '))[..],
    ) {
        (Ok(value), ["under", end]) => value < end.parse().unwrap(),
        (Ok(value), [start, "and", "over"]) => value >= start.parse().unwrap(),
        (Ok(value), [start, "to", "under", end]) => {
            (start.parse().unwrap()..end.parse().unwrap()).contains(&value)
        }
        _ => level == cell || level == "(blank)" && ["", "NA"].contains(&cell),
    };
    let total = |row| {
        let rows = points["points"].as_array().unwrap().iter();
        let own = rows.filter(|it| {
            holds(it["level"].as_str().unwrap(), cell(it["input"].as_str().unwrap(), row))
        });
        own.map(|it| it["points"].as_f64().unwrap()).sum::<f64>()
    };
    let area = |score: &dyn Fn(usize) -> f64| {
        tacit::score::Roc::new(
            (0..predicted.rows()).map(|row| (score(row), cell("Status", row) == "bad")),
        )
        .area()
        .unwrap()
    };
    let (copy, network) = (area(&total), area(&|row| cell("Status_pred", row).parse().unwrap()));
    println!("credit: a' {copy:.3} for the points, and {network:.3} for the network");
    assert!(copy > network - 0.02);
}
