//! A bench and its command are two faces of one job.

use crate::support::{Home, Screen};

/// Daily sales of two shops, as a German till exports them. No day is past the 12th.
fn sales() -> String {
    let row = |at: usize| {
        let (day, shop) = (1 + at / 2, ["Nord", "Süd"][at % 2]);
        format!("{shop};{day:02}/03/2024;{},5;{}\n", 10 + at % 7, 300 + at)
    };
    format!("Laden;Tag;Menge;Kunden\n{}", (0..24).map(row).collect::<String>())
}

/// Runs the command that a report records, and gives the page that it makes.
fn made_again(home: &Home, report: &str) -> String {
    let command = report.split("<pre>tacit ").nth(1).unwrap().split('<').next().unwrap();
    home.run(&command.replace("&quot;", "\""));
    home.read("report.html")
}

#[test]
fn a_report_from_the_bench_records_how_its_file_was_read() {
    let home = Home::new();
    let file = home.write("de.csv", sales());
    let options = "--decimal comma --dates day-first --value Menge --horizon 2";
    let mut screen = Screen::open(&home, &format!("forecast {file} {options}"));
    screen.press("e").choose("The report").press("enter").shows("Saved");
    let report = home.read("report.html");
    std::fs::remove_file(home.path("report.html")).unwrap();
    assert_eq!(made_again(&home, &report), report);
}

#[test]
fn forecast_opens_a_table_with_a_choice_of_id_time_and_value() {
    let home = Home::new();
    home.write("till.csv", sales().replace("/03/2024", ".03.2024"));
    let mut screen = Screen::open(&home, "example:ridership");
    screen.press("o t i l l enter").shows("Each id has a series").hides("target");
    let give = |screen: &mut Screen, column: &str, role: &str| {
        let has_role = |screen: &mut Screen| {
            screen.text().lines().any(|it| it.contains(column) && it.contains(role))
        };
        assert!((0..6).any(|_| has_role(screen) || has_role(screen.press("right"))));
        screen.press("down");
    };
    for (column, role) in
        [("Laden", "▶ id"), ("Tag", "▶ time"), ("Menge", "ignore"), ("Kunden", "▶ value")]
    {
        give(&mut screen, column, role);
    }
    screen
        .press("enter")
        .shows("till.csv")
        .shows("Nord")
        .press("e")
        .choose("Every forecast, as CSV")
        .press("enter");
    let command = home.run("forecast till.csv --id Laden --time Tag --value Kunden");
    assert_eq!(home.read("forecast.csv"), command);
}

#[test]
fn a_bench_offers_a_faults_remedies_as_choices() {
    let home = Home::new();
    let days =
        (1..=20).map(|day| format!("2024-03-{day:02},{day}\n2024-03-{day:02},{}\n", 100 + day));
    home.write("till.csv", format!("day,sold\n{}", days.collect::<String>()));
    assert!(home.fails(1, "forecast till.csv").contains("--duplicates sum"));
    let mut screen = Screen::open(&home, "example:ridership");
    screen.press("o t i l l enter enter").shows("duplicate rows").hides("--");
    screen
        .choose("Set duplicates to sum")
        .shows("till.csv")
        .press("e")
        .choose("Every forecast, as CSV")
        .press("enter");
    assert_eq!(home.read("forecast.csv"), home.run("forecast till.csv --duplicates sum"));
}

#[test]
fn an_option_with_no_key_of_its_own_is_typed_in_the_settings() {
    let home = Home::new();
    let table = home.write("weather.csv", crate::weather(60));
    let mut screen = Screen::open(&home, &format!("train {table} --target rain"));
    screen.press("s").choose("Group").paste("sky").press("enter").shows("‹ sky ›");
    screen.press("esc g 9 9 9 enter e").choose("The report").press("enter").shows("Saved");
    let report = home.read("report.html");
    assert!(report.contains("--group sky") && report.contains("whole groups"));
}
