//! The Rate bench on the screen.

use rand::SeedableRng;
use rand::rngs::Xoshiro256PlusPlus;
use rand::seq::IndexedRandom;

use crate::support::{Home, Screen};
use crate::{ALTERNATIVES, formula, import_panel, marked, rows};

fn open(home: &Home, options: &str) -> Screen {
    Screen::open(
        home,
        &format!("rate example:proposals --study {} {options}", home.path("study").display()),
    )
}

fn give(screen: &mut Screen, rating: f64) -> &mut Screen {
    screen.paste(&rating.to_string()).press("enter")
}

/// Rates so many cases as the simulated Ann would.
fn rate(screen: &mut Screen, cases: usize) -> &mut Screen {
    for _ in 0..cases {
        let rating = formula(&marked(&screen.text()), 0);
        give(screen, rating);
    }
    screen
}

/// Ann's session after the plan, six checks and a slip.
fn slipped(home: &Home) -> Screen {
    import_panel(home);
    let mut screen =
        open(home, &format!("--expert Ann --rank {}", home.write("real.csv", ALTERNATIVES)));
    let is_poor = formula(&marked(&rate(&mut screen, 6).text()), 0) < 50.0;
    give(&mut screen, if is_poor { 100.0 } else { 0.0 }).shows("Case 32 was a counter-example");
    screen
}

/// Each rating in Ann's journal, with its note.
fn journal(home: &Home) -> Vec<String> {
    let ratings = rows(&home.run("rate study --expert Ann --format csv"));
    ratings.iter().map(|row| format!("{} {}", row[7], row[9]).trim().into()).collect()
}

#[test]
fn the_first_screens_ask_who_rates_and_show_one_card() {
    let home = Home::new();
    let mut screen = Screen::open(&home, "example:proposals");
    screen.shows("25 of the 675").shows("verified").draws_at_any_size();
    screen
        .press("enter")
        .shows("name first")
        .press("q backspace A n n")
        .shows("Name: Ann_")
        .press("enter");
    insta::assert_snapshot!("first_80x24", screen.text());
    insta::assert_snapshot!("plan_160x48", rate(&mut screen, 4).press("6").resize(160, 48).text());
    screen
        .press("esc esc")
        .shows("Who is rating?")
        .press("down enter")
        .shows("Case 5  from the plan");
}

#[test]
fn every_view_draws() {
    let home = Home::new();
    let mut screen = slipped(&home);
    insta::assert_snapshot!("counter_example_80x24", screen.hides("What matters").text());
    insta::assert_snapshot!("analyst_160x48", screen.press("a").resize(160, 48).text());
    insta::assert_snapshot!("analyst_80x24", screen.resize(80, 24).draws_at_any_size().text());
    for view in ["review", "values", "accuracy", "rules", "what_if", "rank", "panel"] {
        screen.press("v").draws_at_any_size();
        if !["rules", "what_if"].contains(&view) {
            insta::assert_snapshot!(format!("{view}_80x24"), screen.text());
        }
    }
}

#[test]
fn a_rating_can_be_refused_skipped_undone_corrected_and_removed() {
    let home = Home::new();
    let mut screen = open(&home, "--expert Ann");
    let first = marked(&screen.text());
    give(&mut screen, 150.0).shows("off the scale").shows("Case 1  from");
    assert_ne!(marked(&screen.press("n").text()), first);
    assert_eq!(marked(&screen.press("u").text()), first);
    screen.press("5 0 enter 5 1 enter 5 2 enter 5 3 enter u").shows("Case 4  from");
    assert_eq!(marked(&screen.press("left left left").shows("rated before").text()), first);
    screen
        .press("4 9 . 5 enter")
        .shows("Case 4  from")
        .press("R")
        .paste("too risky")
        .press("enter");
    assert_eq!(journal(&home), ["49.5 corrected", "51", "52 too risky"]);
    screen.press("v up x y c 4 8 enter");
    assert_eq!(journal(&home), ["48 corrected", "52 too risky"]);
    assert_eq!(home.read("study/ann.jsonl").matches("\"event\":\"rated\"").count(), 4);
}

#[test]
fn a_counter_example_is_kept_or_either_rating_is_corrected() {
    let home = Home::new();
    let mut screen = slipped(&home);
    screen.shows("on any criterion, yet got").press("c").shows("Which rating is wrong?");
    screen
        .press("down enter")
        .shows("rated before")
        .press("4 4 enter")
        .shows("Case 32 was a counter");
    screen
        .press("enter")
        .shows("Case 32 is kept")
        .press("c 4 5 enter")
        .shows("Case 32 is corrected");
    let journal = journal(&home);
    assert!(journal[..31].contains(&"44 corrected".into()) && journal[31] == "45 corrected");
}

#[test]
fn one_key_switches_method_and_both_errors_show() {
    let home = Home::new();
    let mut screen = slipped(&home);
    screen.click_on("Accuracy").shows("the paper's method has ±");
    screen.press("m").shows("the default method has ±").shows("The paper's network learned");
    screen.press("s down down right esc").shows("paper, within 15");
}

#[test]
fn an_overrule_in_what_if_or_the_ranking_becomes_a_counter_example() {
    let home = Home::new();
    import_panel(&home);
    home.write("real.csv", ALTERNATIVES);
    let mut screen = open(&home, "--expert Ann");
    screen.click_on("What if").press("c 7 enter").press("down").shows("Rating is 7.0");
    screen.press("v enter").paste("real.csv").press("enter").shows("Kettle ranks first");
    screen.press("c 2 0 enter").shows("nearest case").press("up").hides("Kettle ranks first");
    screen.press("w").shows("Most similar known cases");
    assert!(journal(&home)[25] == "7 overrule" && journal(&home)[26].ends_with("overrule"));
}

#[test]
fn the_panel_speaks_until_an_expert_is_chosen_and_its_exports_can_be_used() {
    let home = Home::new();
    import_panel(&home);
    let mut screen = Screen::open(&home, &format!("panel {}", home.path("study").display()));
    screen.shows("Furthest from the rest: Cy").press("v").shows("What matters to the panel");
    screen.press("e down down down enter enter").shows("Saved");
    assert!(home.run("evaluate knowledge.json sheet.csv").contains("the panel"));
    screen
        .press("V down down enter")
        .shows("What matters to Cy")
        .shows("contradict the declared order");
    screen
        .click_on("Rate  Review")
        .shows("Press a")
        .hides("contradict")
        .press("a")
        .shows("contradict");
}

#[test]
fn a_session_ends_at_its_limit_and_says_what_an_edit_set_aside() {
    let home = Home::new();
    rate(&mut open(&home, "--expert Ann --limit 9"), 9)
        .shows("That was the last case")
        .press("5 enter");
    assert_eq!(journal(&home).len(), 9);
    home.write("study/domain.toml", home.read("study/domain.toml").replace("$1M", "$0.9M"));
    Screen::open(&home, &format!("rate {} --expert Ann", home.path("study").display()))
        .shows("set aside");
}

#[test]
fn all_of_twenty_criteria_fit_on_a_small_screen() {
    let home = Home::new();
    let criterion = |at| {
        format!("[[criteria]]\nname = 'Criterion {at}'\nlevels = ['low', 'middling', 'high']\n")
    };
    let domain = home.write("wide.toml", (1..=20).map(criterion).collect::<String>());
    let mut screen = Screen::open(&home, &format!("rate {domain} --expert Ann"));
    assert_eq!(marked(&screen.press("1 enter 2 enter").text()).split(',').count(), 20);
    screen.draws_at_any_size().press("v v").draws_at_any_size();
}

#[test]
fn random_keys_never_panic_or_damage_the_journal() {
    let home = Home::new();
    let domain = home.write("d.toml", tacit::elicit::Domain::TEMPLATE);
    let study = home.path("study");
    let mut screen =
        Screen::open(&home, &format!("rate {domain} --expert Ann --study {}", study.display()));
    let keys = "enter enter enter enter 1 3 7 9 . - backspace esc left right up down page-down v v V a c x y n u R m s w z f r /";
    let (keys, mut random) =
        (Vec::from_iter(keys.split(' ')), Xoshiro256PlusPlus::seed_from_u64(1));
    screen.press("1 enter 5 0 enter 9 9 enter");
    for _ in 0..1500 {
        screen.press(keys.choose(&mut random).unwrap()).hides("A fault in Tacit");
    }
    home.run("rate study --expert Ann --format csv");
}
