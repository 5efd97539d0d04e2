//! The screens for a saved model and for region reports.

use insta::assert_snapshot;

use crate::flares::report;
use crate::support::{Home, Screen, fixture};
use crate::{csv, loans, numbers};

#[test]
fn the_answer_follows_the_form_and_is_what_predict_says() {
    let home = Home::new();
    let mut screen = Screen::open(&home, &loans(&home));
    home.write("cases.csv", "place,size,colour\nsouth,42,red\nsouth,,red\n");
    let predicted = numbers(&csv(&home, "predict loans.json cases.csv"), "late_pred");
    let sentence = |row: usize| format!("late = yes is {:.1}%", 100.0 * predicted[row]);

    screen.press("/ s o u").shows("sets place = south").press("enter");
    screen.click_on("colour").press("right right up 4 2").shows(&sentence(0));
    screen.press("enter x").shows("missing").shows(&sentence(1));
    screen.press("9 9 9").shows("size = 999 is outside the known 0 to 99");
    screen.press(". .").shows("is not a number").press("enter r").hides("999");
}

#[test]
fn a_saved_model_shows_its_reasons_rules_units_and_inputs() {
    let home = Home::new();
    let mut screen = Screen::open(&home, &loans(&home));
    assert_snapshot!(
        "consult_80x24",
        screen.press("right right down 6 0 enter").draws_at_any_size().text()
    );
    assert_snapshot!("why_80x24", screen.press("w").draws_at_any_size().text());
    screen.press("v").shows("if place is south and size >=").draws_at_any_size();
    screen.press("v down").shows("What excites unit").draws_at_any_size();
    screen.press("v").shows("One input looks redundant: colour").draws_at_any_size();
    assert_snapshot!("inputs_160x48", screen.resize(160, 48).text());
}

#[test]
fn a_report_opens_on_the_disk_and_each_region_says_why() {
    let home = Home::new();
    home.write("today.txt", std::fs::read(fixture("regions.txt")).unwrap());
    let mut screen = Screen::open(&home, &home.path("today.txt").display().to_string());
    assert_snapshot!("flares_80x24", screen.draws_at_any_size().text());
    assert_snapshot!("flares_160x48", screen.resize(160, 48).text());
    assert_snapshot!("flares_why_160x48", screen.press("down w").draws_at_any_size().text());
    screen.press("/ esc").shows("region 13602 (Dai)").press("esc").shows("The Sun");
}

#[test]
fn the_arrows_go_through_the_days_a_spotless_one_among_them() {
    let home = Home::new();
    let days =
        home.write("days.txt", report("2024 Mar 15", &["Dkc"]) + &report("2024 Mar 16", &[]));
    let mut screen = Screen::open(&home, &format!("flares {days} --open"));
    screen
        .shows("report 2 of 2")
        .press("left right right w v down")
        .shows("No region has sunspots");
    screen.draws_at_any_size().press("home w").shows("zurich = D");
}

#[test]
fn classes_are_listed_by_their_own_names_and_a_typed_number_is_one_move() {
    let home = Home::new();
    let row = |n: usize| format!("{},{}\n", n % 90, ["sparrow", "pigeon", "goose"][n % 90 / 30]);
    let rows: String = (0..270).map(row).collect();
    home.write("birds.csv", format!("wing,a rather long name for a kind\n{rows}"));
    home.run("train birds.csv --target 'a rather long name for a kind' -o birds.json");
    home.write("two.csv", "wing\n45\n85\n");
    let geese =
        numbers(&csv(&home, "predict birds.json two.csv"), "a rather long name for a kind_p_goose");

    let mut screen = Screen::open(&home, &home.path("birds.json").display().to_string());
    screen.shows("│ sparrow").press("8 5").shows(&format!("+{:.1}", 100.0 * (geese[1] - geese[0])));
}

#[test]
fn one_key_retrains_without_the_redundant_inputs_and_compares() {
    let home = Home::new();
    loans(&home);
    let table = home.path("loans.csv").display().to_string();
    let mut screen = Screen::open(&home, &format!("train {table} --target late"));
    screen.wait(31_000).press("V V").shows("One input looks redundant: colour");
    screen.press("x").shows("with 2 inputs; it was").hides("colour");
}
