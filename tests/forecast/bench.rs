//! The Forecast bench on the screen.

use rand::SeedableRng;
use rand::rngs::Xoshiro256PlusPlus;
use rand::seq::IndexedRandom;
use ratatui::style::Modifier;

use crate::sales;
use crate::support::{Home, Screen};

fn open(home: &Home, contents: &str, options: &str) -> Screen {
    Screen::open(home, &format!("forecast {} {options}", home.write("sales.csv", contents)))
}

fn shops(home: &Home) -> Screen {
    open(home, &sales(90, |_| 1.0), "--horizon 7 --holdout")
}

#[test]
fn the_example_shows_each_method_and_each_view() {
    let home = Home::new();
    let mut screen = Screen::open(&home, "example:ridership");
    screen.shows("Why").draws_at_any_size();
    let views = [
        ("forecast", "g 1 2 enter"),
        ("nodes", "v"),
        ("series", "v O"),
        ("plan", "v"),
        ("scores", "v"),
        ("learn", "v L g 3 0 0 enter"),
        ("paper", "v g 1 2 enter"),
    ];
    for (name, keys) in views {
        let buffer = screen.press(keys).buffer();
        let underlined =
            buffer.content.iter().filter(|it| it.modifier.contains(Modifier::UNDERLINED));
        let view: String = underlined.map(|cell| cell.symbol().to_lowercase()).collect();
        assert_eq!(view, name.replace("paper", "nodes"));
        insta::assert_snapshot!(format!("{name}_80x24"), screen.text());
        if matches!(name, "forecast" | "paper" | "scores") {
            insta::assert_snapshot!(format!("{name}_160x48"), screen.resize(160, 48).text());
        }
        screen.resize(80, 24).draws_at_any_size();
    }
}

#[test]
fn the_whole_forecast_shows_at_once_and_the_nodes_fire_one_key_away() {
    let home = Home::new();
    let mut screen = shops(&home);
    screen.wait(5000).shows("step 1/7").shows("Values").shows("led by").shows("◆ recalled");
    screen.press("v").shows("activation").wait(5000).shows("step 7/7").hides("▶");
    screen.press("space").shows("step 1/7");
}

#[test]
fn the_papers_method_learns_value_by_value_and_names_the_counts_that_fire_a_node() {
    let home = Home::new();
    let paper = "--method paper --clustering raw --degree 2 --inhibition 0 --horizon 2";
    let mut screen = open(&home, "y\n1\n2\n3\n1\n2\n5\n1\n2\n3\n1\n", paper);
    screen.press("g 8 enter").shows("2 falls into the node at 2").shows("now counts 3");
    screen.press("right").shows("now counts 2").draws_at_any_size();
    // 2 has followed 1 three times, and has come two steps after 3 once.
    let why = screen.press("space").wait(2000).shows("All is learned").press("v home").text();
    let line = |source| why.lines().find(|line| line.contains(source)).expect(&why);
    assert!(line("1.00, 1 step ago").contains(" 3×") && line("3.00, 2 steps ago").contains(" 1×"));
}

#[test]
fn each_row_of_the_raster_is_one_node_so_none_fires_while_it_is_inhibited() {
    let home = Home::new();
    let mut screen = Screen::open(&home, "forecast example:ridership --method paper");
    let text = screen.press("v end").shows(" of ").text();
    let rows =
        text.lines().filter_map(|line| line.split('┃').nth(1)).filter(|it| !it.contains("fired"));
    let rows: Vec<&str> = rows.collect();
    assert_eq!(rows.concat().matches('●').count(), 28);
    for after in rows.iter().flat_map(|row| row.split('●').skip(1)) {
        assert!(after.starts_with("×××") || after.trim_matches(['×', ' ']).is_empty(), "{text}");
    }
}

#[test]
fn stepping_back_and_forward_gives_the_same_screen() {
    let home = Home::new();
    let mut screen = shops(&home);
    let there = screen.press("g 3 enter").shows("step 3/7").text();
    for keys in ["left left right right", "home right right", "end g 3 enter", "down up"] {
        assert_eq!(screen.press(keys).text(), there, "{keys}");
    }
}

#[test]
fn series_are_searched_and_sorted_by_error() {
    let home = Home::new();
    let mut screen = shops(&home);
    screen.press("O").shows("worst first").shows(" kiosk  SMAPE");
    screen.press("O").shows("best first").shows(" market  SMAPE");
    screen.press("/ A L").hides("kiosk").press("enter enter end").shows(" mall  SMAPE");
    screen.press("/ x").shows("none").press("esc").click_on("kiosk").shows(" kiosk  SMAPE");
}

#[test]
fn the_papers_settings_change_live_and_its_remedies_are_marked() {
    let home = Home::new();
    let paper = "--method paper --clustering raw --degree 1 --horizon 2";
    open(&home, "y\n1\n7\n2\n3\n9\n", paper).press("v home").shows("A dead end").shows("▲ boost");
    let mut screen = open(&home, &"1\n2\n".repeat(6), paper);
    screen.press("v home").shows("inhibition yields").shows("◆ cycle");
    screen.press("s").press(&"down ".repeat(11)).press("left left esc").shows("the most activated");
}

#[test]
fn a_setting_that_cannot_be_run_is_taken_back() {
    let home = Home::new();
    let mut screen = open(&home, "y\n1\n7\n2\n", "--horizon 3");
    screen.press("s down down down right").shows("leaves no series").press("esc esc end");
    screen.hides("leaves no series").shows("step 3/3").press("O").shows("Nothing is scored");
}

#[test]
fn a_table_reaches_the_bench_from_its_preview_and_exports_what_the_command_prints() {
    let home = Home::new();
    let mut screen = Screen::open(&home, &home.write("sales.csv", sales(90, |_| 1.0)));
    screen.press("enter down enter end").shows("step 28/28").press("e down down enter enter");
    assert_eq!(home.read("forecast.csv"), home.run("forecast sales.csv --backtest 1"));
}

#[test]
fn a_what_if_changes_one_step_or_all_and_is_exported_as_the_command_gives_it() {
    let home = Home::new();
    let mut screen = open(&home, &crate::planner::priced(), "--value units");
    screen.press("home c enter 1 enter").shows("price at 1 ").shows("as planned");
    screen
        .press("v v v")
        .shows("With price set to 1 at 2024-12-02, the expected")
        .shows("price at");
    screen
        .press("u")
        .hides("With price")
        .press("c enter x enter")
        .shows("cannot be \"x\"")
        .press("esc");
    screen.press("c enter - 5 0 % enter").shows("With price down 50%");
    screen.press("e").choose("Every forecast, as CSV").press("enter");
    let printed = home.run("forecast sales.csv --value units --what-if price=-50% --backtest 1");
    assert_eq!(home.read("forecast.csv"), printed);
}

#[test]
fn a_long_horizon_is_traced_where_the_animation_stands() {
    let home = Home::new();
    let mut screen = open(&home, &"1\n2\n4\n".repeat(9), "--horizon 1000");
    screen.press("end").shows("step 1027: 1.0").press("g 5 0 0 enter").shows("step 527: 2.0");
}

#[test]
fn random_keys_never_panic() {
    let keys =
        "left right up down space m m v V O / a esc esc enter s home end w c u r z f + - g 3 L j";
    let (keys, home): (Vec<_>, _) = (keys.split(' ').collect(), Home::new());
    let mut rng = Xoshiro256PlusPlus::seed_from_u64(1);
    let mut screen =
        open(&home, "a,b,c\n1,0,\n2,0,\n4,3,\n3,0,-1\n5,,\n7,,\n", "--horizon 3 --holdout");
    for _ in 0..600 {
        screen.press(keys.choose(&mut rng).unwrap()).wait(100).text();
    }
}
