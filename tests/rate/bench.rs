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
    give(&mut screen, if is_poor { 100.0 } else { 0.0 }).shows("Look again at case 32");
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
    insta::assert_snapshot!("anchors_80x24", screen.draws_at_any_size().text());
    insta::assert_snapshot!("first_80x24", screen.press("enter").text());
    insta::assert_snapshot!("plan_160x48", rate(&mut screen, 4).press("6").resize(160, 48).text());
    screen
        .press("esc esc")
        .shows("Who is rating?")
        .press("down enter")
        .shows("Case 5 ━")
        .shows("4 rated, about 31 left");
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
fn a_slip_in_a_sheet_is_marked_in_the_review_and_on_the_chart() {
    let home = Home::new();
    home.run("rate example:proposals --study study --import example:ratings --format csv");
    let mut screen = open(&home, "--expert Bob");
    let review = screen.press("v").shows("may be a slip").text();
    let marked = Vec::from_iter(review.lines().filter(|line| line.contains("may be a slip")));
    let words = Vec::from_iter(marked[0].split_whitespace());
    assert_eq!((marked.len(), &words[1..3]), (1, &["24", "8"][..]), "{review}");
    screen.press("v v").shows("? may be a slip").shows("always the mean");
}

#[test]
fn a_large_screen_names_in_full_what_would_change_the_choice() {
    let home = Home::new();
    import_panel(&home);
    let mut screen = open(&home, "--expert Ann --rank example:alternatives --top 3");
    screen.press("enter").resize(160, 48).click_on("Rank").shows("What would change the choice");
    screen.shows("The best alternatives").hides("…");
}

#[test]
fn a_rating_can_be_refused_skipped_undone_corrected_and_removed() {
    let home = Home::new();
    let mut screen = open(&home, "--expert Ann");
    screen
        .press("enter 1 / 2 enter")
        .shows("\"1/2\" is not a rating")
        .press("1 O 0 enter")
        .shows("\"1O0\" is not");
    let first = marked(&screen.text());
    give(&mut screen, 150.0).shows("off the scale").shows("Case 1 ━");
    assert_ne!(marked(&screen.press("n").text()), first);
    assert_eq!(marked(&screen.press("u").text()), first);
    screen.press("5 0 enter 5 1 enter 5 2 enter 5 3 enter u").shows("Case 4 ━");
    screen.press("u u U U").shows("The 52 for case 3 is restored").shows("Case 4 ━");
    assert_eq!(marked(&screen.press("left left left").shows("rated before").text()), first);
    screen.press("4 9 . 5 enter").shows("Case 4 ━").press("R").paste("too risky").press("enter");
    assert_eq!(journal(&home), ["49.5 corrected", "51", "52 too risky"]);
    screen.press("v up x y c 4 8 enter");
    assert_eq!(journal(&home), ["48 corrected", "52 too risky"]);
    assert_eq!(home.read("study/ann.jsonl").matches("\"event\":\"rated\"").count(), 6);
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
        .shows("Look again at case 32");
    // What is typed now corrects this case, and does not rate the next.
    screen.hides("Case 33").press("4 5 enter").shows("Case 32 is now rated 45");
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
    screen.press("c 2 0 enter").shows("rating stands").press("up").hides("Kettle ranks first");
    screen.press("w").shows("Most similar known cases");
    assert!(journal(&home)[25] == "7 overrule" && journal(&home)[26] == "20 overrule");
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
        .shows("ratings contradict the declared");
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
    rate(open(&home, "--expert Ann --limit 9").press("enter"), 9)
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
    assert_eq!(marked(&screen.press("enter 1 enter 2 enter").text()).split(',').count(), 20);
    screen.draws_at_any_size().press("v v").draws_at_any_size();
}

#[test]
fn a_domain_is_built_from_nothing_and_a_rename_keeps_its_ratings() {
    let home = Home::new();
    let mut screen = Screen::open(&home, "example:proposals");
    screen
        .press("esc D")
        .choose("new domain")
        .shows("Not ready")
        .resize(160, 48)
        .shows("An example from another problem")
        .resize(80, 24)
        .press("enter")
        .paste("Flats")
        .press("enter");
    screen.press("down enter").paste("Would you live here?").press("enter down down");
    for (name, levels, order) in [
        ("Rent", "$800, $1,200, $1,600", "the best"),
        ("Rooms", "1-2, 3-4, 5+", "the worst"),
        ("Safe", "No,Yes", "the worst"),
    ] {
        screen.press("enter").paste(name).press("enter").paste(levels).press("enter").choose(order);
    }
    screen
        .press("up up enter")
        .choose("veto")
        .press("down enter")
        .choose("Describe")
        .paste("It has a fire exit")
        .press("enter");
    screen.press("end up enter").choose("Rent = $800").choose("Rooms = 5+");
    insta::assert_snapshot!("form_80x24", screen.draws_at_any_size().text());
    screen.press("end enter enter").shows("$1,600 < $1,200 < $800").shows("No (veto) < Yes");
    screen
        .press("A n n enter")
        .shows("A case gets 0 if Safe is")
        .press("enter")
        .shows("It has a fire exit");
    screen.shows("Would you live here?").press("5 0 enter 5 1 enter 5 2 enter");

    screen
        .press("D")
        .choose("Edit this")
        .press("enter")
        .paste("Homes")
        .press("enter down down down enter");
    screen.choose("Rename").paste("Price").press("enter");
    for price in ["$1,700", "$1,300", "$900"] {
        screen.press("down enter").choose("Rename").paste(price).press("enter");
    }
    screen.press("end enter").shows("Who is rating?");
    let ratings =
        rows(&home.run("rate flats.toml --study studies/homes --expert Ann --format csv"));
    assert!(
        ratings.len() == 3
            && ratings.iter().all(|row| ["$1,700", "$1,300", "$900"].contains(&&*row[2]))
    );
}

#[test]
fn a_domain_is_drafted_from_a_sheet_and_a_slip_in_a_revised_sheet_is_questioned() {
    let home = Home::new();
    import_panel(&home);
    home.write("real.csv", ALTERNATIVES);
    let sheet = home.read("sheet.csv");
    let best = sheet.lines().skip(1).take(25).max_by_key(|line| formula(line, 0) as usize).unwrap();
    home.write("slip.csv", sheet.replace(best, &format!("{},8", best.rsplit_once(',').unwrap().0)));
    let mut screen = open(&home, "--expert Ann");
    screen.press("i").paste("slip.csv").press("enter").shows("1 row changed").press("enter");
    screen
        .wait_for("Look again at case")
        .shows("You gave it 8,")
        .press("enter")
        .hides("Look again");
    screen
        .press("D")
        .choose("Draft")
        .paste("real.csv")
        .press("enter")
        .shows("constants: Proposal")
        .resize(80, 40)
        .shows("- good")
        .shows("- $2M");
    screen.press("esc").shows("not saved").press("y").shows("Who is rating?");
}

#[test]
fn random_keys_never_panic_or_damage_the_journal() {
    let home = Home::new();
    let domain = home.write("d.toml", tacit::elicit::Domain::TEMPLATE);
    let study = home.path("study");
    let mut screen =
        Screen::open(&home, &format!("rate {domain} --expert Ann --study {}", study.display()));
    let keys = "enter enter enter enter 1 3 7 9 . - backspace esc left right up down page-down v v V a c x y n u U b < > R m s w z f r /";
    let (keys, mut random) =
        (Vec::from_iter(keys.split(' ')), Xoshiro256PlusPlus::seed_from_u64(1));
    screen.press("enter 1 enter 5 0 enter 9 9 enter");
    for _ in 0..1500 {
        screen.press(keys.choose(&mut random).unwrap()).hides("A fault in Tacit");
    }
    home.run("rate study --expert Ann --format csv");
}
