//! The Train bench on the screen.

use crate::support::{Home, Screen};

/// The paper's run, paused at this epoch.
fn flares_at(home: &Home, epoch: usize) -> Screen {
    let mut screen = Screen::open(home, "");
    screen.press("g").paste(&epoch.to_string()).press("enter");
    screen
}

/// The panes, without the lines that name the pace and the keys.
fn panes(screen: &mut Screen) -> String {
    screen.text().lines().skip(3).take(18).collect::<Vec<_>>().join("\n")
}

#[test]
fn each_view_of_the_papers_run() {
    let mut screen = flares_at(&Home::new(), 12);
    for (view, keys) in [
        ("live", ""),
        ("fit", "v"),
        ("network", "v right"),
        ("weights", "v"),
        ("verify", "v"),
        ("sweep", "V V V V V"),
    ] {
        insta::assert_snapshot!(format!("{view}_80x24"), screen.press(keys).resize(80, 24).text());
        if ["live", "verify", "sweep"].contains(&view) {
            insta::assert_snapshot!(format!("{view}_160x48"), screen.resize(160, 48).text());
        }
        screen.draws_at_any_size().press("z").draws_at_any_size().press("z");
    }
}

#[test]
fn it_opens_on_theonet_learning_and_one_key_makes_it_oscillate() {
    let home = Home::new();
    let mut screen = Screen::open(&home, "");
    screen.shows("paper 17-9-3").shows("epoch 0").shows("Untrained");
    for _ in 0..11 {
        screen.wait(500).shows("Converging");
    }
    screen.wait(5000).shows("epoch 12  paused").shows("THEO had 0.68").shows("Press L");
    screen.press("L").wait(5000).shows("rate 0.5").shows("Oscillating");
}

#[test]
fn each_teaching_table_is_learned_by_its_preset() {
    let home = Home::new();
    for (name, least) in [("xor", 0.95), ("circle", 0.9), ("spiral", 0.85), ("sine", 0.8)] {
        let result = home.run(&format!("train example:{name} --format json"));
        let result: serde_json::Value = serde_json::from_str(&result).unwrap();
        assert!(result["scores"][0]["skill"].as_f64().unwrap() > least, "{result}");
    }
}

#[test]
fn a_truth_table_is_learned_whole_by_either_method() {
    let home = Home::new();
    home.write("xor.csv", "a,b,y\nno,no,no\nno,yes,yes\nyes,no,yes\nyes,yes,no\n");
    for method in ["default", "paper --epochs 3000"] {
        let result = home.run(&format!("train xor.csv --target y --format json --method {method}"));
        let result: serde_json::Value = serde_json::from_str(&result).unwrap();
        assert_eq!((&result["training_rows"], &result["held_out"]), (&4.into(), &false.into()));
        assert!(result["scores"][0]["skill"].as_f64().unwrap() > 0.9, "{result}");
    }
}

#[test]
fn a_similar_case_is_named_by_its_id() {
    let home = Home::new();
    let rows: String = (0..60).map(|n| format!("INV-{n:03},{},{}\n", n % 17, n % 17 * 2)).collect();
    let table = home.write(
        "bills.csv",
        format!("InvoiceID,size,cost\n{}", rows.replace(",8,", ",8.5,").replacen("8.5", "8", 1)),
    );
    let mut screen = Screen::open(&home, &format!("train {table} --target cost --inputs size"));
    screen.press("g 5 enter w 8 enter").shows("INV-008").hides("line ");
}

#[test]
fn the_regions_of_xor_take_the_colours_of_its_corners() {
    let home = Home::new();
    let mut screen = Screen::open(&home, "example:xor");
    let buffer = screen.wait(7000).shows("epoch 300  paused").shows("h2 ").buffer();
    let under = |mark: &str| {
        let rows = buffer.content.iter().filter(|cell| cell.symbol() == mark);
        rows.map(|cell| cell.bg).collect::<Vec<_>>()
    };
    // The legend shows each mark in the depth of its own region.
    let (yes, no) = (under("●"), under("■"));
    assert_eq!((&yes, &no), (&vec![yes[0]; 3], &vec![no[0]; 3]));
    assert_ne!(yes, no);
    screen.draws_at_any_size().press("c enter enter").shows("training rows").draws_at_any_size();
}

#[test]
fn a_pattern_steps_through_the_network_and_on_into_the_next_epoch() {
    let home = Home::new();
    let mut screen = Screen::open(&home, "example:xor");
    screen.press("v n").shows("pattern 2 of 4");
    let mut stages = String::new();
    for _ in 0..7 {
        stages += &screen.draws_at_any_size().text();
        screen.press("right");
    }
    insta::assert_snapshot!("xor_stages", stages);
    screen.press("n n").shows("pattern 1 of 4").shows("epoch 1 ");
    screen.press("left").shows("7/7").shows("pattern 4 of 4").shows("epoch 0 ");
    screen.press("m home right right").shows("2/3").shows("max(0, sum").draws_at_any_size();
    screen.press("right").shows("3/3").shows("one of several networks");
}

#[test]
fn playing_stepping_and_going_back_show_the_same_network() {
    let home = Home::new();
    let jumped = panes(&mut flares_at(&home, 5));
    assert_eq!(panes(Screen::open(&home, "").wait(2500)), jumped);
    assert_eq!(panes(flares_at(&home, 3).press("right right")), jumped);
    assert_eq!(panes(flares_at(&home, 40).press("g 6 enter left")), jumped);
    assert_ne!(panes(&mut flares_at(&home, 6)), jumped);
}

#[test]
fn a_high_rate_oscillates_and_leaves_a_mark() {
    let home = Home::new();
    let mut screen = flares_at(&home, 0);
    screen.press("[ g 6 0 enter").shows("rate 0.1 ").hides("Oscillating");
    screen.press("] ] ] g 1 2 0 enter").shows("Oscillating").press("z").shows("┊rate 0.5");
}

#[test]
fn a_rate_that_is_far_too_high_just_says_no() {
    flares_at(&Home::new(), 0).press("] ] ] ] g 2 0 enter").shows("Just saying no");
}

#[test]
fn overfitting_is_named_and_the_best_epoch_is_a_key_away() {
    let mut screen = flares_at(&Home::new(), 300);
    let text = screen.shows("Overfitting").text();
    let best = text.split("since epoch ").nth(1).unwrap().split(',').next().unwrap();
    screen.press("b").shows(&format!("epoch {best} ")).shows("flatter it");
}

#[test]
fn a_small_rise_in_test_error_is_named_once_it_has_lasted() {
    let mut screen = Screen::open(&Home::new(), "example:spiral");
    screen.press("g 3 5 0 enter").shows("Converging").press("g 1 2 0 0 enter").shows("Overfitting");
}

#[test]
fn panes_that_a_small_screen_has_no_room_for_are_reached_by_their_focus() {
    let mut screen = flares_at(&Home::new(), 12);
    screen.press("v v v v").shows("f more").hides("Precision of");
    screen.press("f f").shows("Precision of C").press("f").shows("Reliability of C");
    screen.press("f").shows("Brier skill").press("esc").shows("ROC of C");
}

#[test]
fn a_table_that_is_sorted_by_outcome_is_named_as_the_reason_for_not_learning() {
    let home = Home::new();
    let rows: String = (0..80).map(|n| format!("{},{}\n", n / 40 + n * 7 % 5, n >= 40)).collect();
    let table = home.write("sorted.csv", format!("size,y\n{rows}"));
    let mut screen = Screen::open(&home, &format!("train {table} --target y --method paper"));
    screen.press("g 2 enter").shows("sorted by outcome");
}

#[test]
fn a_new_size_starts_a_run_with_the_last_one_behind_it() {
    let mut screen = flares_at(&Home::new(), 10);
    screen.press("> z").shows("17-12-3").shows("epoch 0 ").press("z").resize(160, 48);
    screen.shows("previous run");
}

#[test]
fn one_key_sets_the_other_method_beside_this_one() {
    let mut screen = flares_at(&Home::new(), 12);
    screen.press("m g 9 9 9 enter").shows("default").shows("Done").shows("for the paper method");
    screen.press("m").shows("paper 17-9-3").shows("epoch 12 ");
}

#[test]
fn a_zoomed_pane_has_a_cursor_that_reads_what_is_exported() {
    let home = Home::new();
    let mut screen = flares_at(&home, 12);
    screen.press("e down enter enter").shows("Saved").press("z left left").shows("epoch 10 ");
    let numbers = home.read("error.csv");
    let error = numbers.lines().find_map(|row| row.strip_prefix("test,10,")).unwrap();
    screen.shows(&format!("test {}", tacit::program::text::brief(error.parse().unwrap())));
}

#[test]
fn a_threshold_that_is_kept_is_saved_with_the_model() {
    let home = Home::new();
    let mut screen = flares_at(&home, 12);
    let before = panes(screen.press("v v v v"));
    assert_ne!(panes(screen.press("right right right")), before);
    let text = screen.press("enter").text();
    let threshold = text.split("Saying yes from ").nth(1).unwrap().split(' ').next().unwrap();
    screen.press("e").choose("as a model").press("enter").shows("Saved");
    let saved: serde_json::Value = serde_json::from_str(&home.read("model.json")).unwrap();
    let saved = saved["model"]["network"]["thresholds"][0].as_f64().unwrap();
    assert_eq!(tacit::program::text::brief(saved), threshold);
}

#[test]
fn the_benchs_model_is_the_commands() {
    let home = Home::new();
    flares_at(&home, 12).press("e").choose("as a model").press("enter").shows("Saved");
    home.run("train example:flares --method paper --epochs 12 -o headless.json");
    let predictions = |model| home.run(&format!("predict {model} example:flares"));
    assert_eq!(predictions("model.json"), predictions("headless.json"));
}

#[test]
fn a_cell_of_a_sweep_opens_as_a_run() {
    let home = Home::new();
    let sweep = "sweep example:flares --method paper --hidden 0,3 --rate 0.05,0.1 --seeds 2";
    let mut screen = Screen::open(&home, &format!("{sweep} --epochs 4"));
    screen.shows("4 cells").shows("no part in choosing").press("up up left left down right");
    screen.press("enter").wait(2500).shows("17-3-3  rate 0.1 ").shows("epoch 4 ");
}

#[test]
fn a_sweep_for_a_number_has_no_area_under_the_roc_curve() {
    let sweep = "sweep example:sine --method paper --hidden 0,3 --seeds 2 --epochs 4";
    let mut screen = Screen::open(&Home::new(), sweep);
    screen.resize(160, 48).shows("Cells").hides("auc").hides("ROC");
}

#[test]
fn a_long_sweep_can_be_stopped() {
    let home = Home::new();
    let mut screen = flares_at(&home, 0).hurried();
    screen
        .press("V s")
        .wait_for("Seeds")
        .press("right right right right down right right right esc");
    screen.wait_for("esc stop").press("esc").shows("stopped").press("r").wait_for("esc stop");
}

#[test]
fn steps_that_come_before_the_network_is_drawn_all_count() {
    let mut screen = Screen::open(&Home::new(), "example:xor");
    for key in "v home right right right".split(' ') {
        let key = key.parse::<tacit::program::Key>().unwrap();
        screen.workbench.input(crossterm::event::Event::Key(key.into()));
    }
    screen.wait(100).wait_for("4/7");
}
