//! The Solve bench on the screen.

use crossterm::event::{Event, MouseButton, MouseEventKind};
use rand::rngs::Xoshiro256PlusPlus;
use rand::seq::IndexedRandom;
use rand::{RngExt, SeedableRng};
use tacit::program::Key;

use crate::support::{Home, Screen};
use crate::{LOG, rows};

fn open(home: &Home, name: &str, contents: &str, options: &str) -> Screen {
    Screen::open(home, &format!("solve {} {options}", home.write(name, contents)))
}

/// A short way along the top, and a long way round. At 80x24, each cell is 10 characters by 5.
fn ring(home: &Home) -> Screen {
    open(home, "ring.txt", "S...G\n.###.\n.....\n", "")
}

fn log(home: &Home) -> Screen {
    let mut screen = open(home, "log.csv", LOG, "--case order --state desk");
    screen.press("v v");
    screen
}

/// An open field with two long walls, too large to be drawn cell by cell.
fn field(home: &Home) -> Screen {
    let cell = |x, y| if x == 100 && y < 150 || x == 200 && y > 50 { '@' } else { '.' };
    let rows: String =
        (0..200).flat_map(|y| (0..300).map(move |x| cell(x, y)).chain(['\n'])).collect();
    let map = format!("type octile\nheight 200\nwidth 300\nmap\n{rows}");
    open(home, "field.map", &map, "--from 5,5 --to 290,190")
}

#[test]
fn each_world_is_drawn_as_itself() {
    let home = Home::new();
    for (name, mut screen, keys) in [
        ("maze", Screen::open(&home, "example:maze"), "g 7 0 enter"),
        ("hanoi", Screen::open(&home, "hanoi:3"), "n n n"),
        ("blocks", Screen::open(&home, "solve blocks:3 --from AC/B --to CBA"), "n n"),
        ("log", log(&home), "end"),
        ("field", field(&home), "g 2 5 0 enter"),
    ] {
        insta::assert_snapshot!(format!("{name}_80x24"), screen.press(keys).text());
        if name == "maze" {
            insta::assert_snapshot!("maze_160x48", screen.resize(160, 48).text());
        }
        screen.draws_at_any_size().press("l > >").draws_at_any_size();
    }
}

#[test]
fn it_plays_by_itself_and_then_rests() {
    let home = Home::new();
    let mut screen = Screen::open(&home, "example:maze");
    screen.shows("wants 23,13").wait(2000).shows("by wave 20 it").wait(9000);
    screen.shows("arrived in 50 moves").shows("paused").press("space").shows("wants 23,13");
}

#[test]
fn stepping_back_and_forward_gives_the_same_screen() {
    let home = Home::new();
    let mut screen = Screen::open(&home, "example:maze");
    let there = screen.press("n n n").shows("step 54").text();
    for keys in ["left left left right right right", "N n", "end g 5 4 enter", "home n n n"] {
        assert_eq!(screen.press(keys).text(), there, "{keys}");
    }
}

#[test]
fn keys_that_come_in_one_burst_all_count() {
    let (home, keys) = (Home::new(), "right right right n n n left l l #");
    let mut screen = ring(&home);
    for key in keys.split(' ') {
        screen.workbench.input(Event::Key(key.parse::<Key>().unwrap().into()));
    }
    assert_eq!(screen.wait(0).shows("3,0 is now a wall").text(), ring(&home).press(keys).text());
}

#[test]
fn a_graph_shows_every_state_and_the_counts_on_its_route() {
    let home = Home::new();
    let branches: String = (0..14).map(|at| format!("start,side {at},1\n")).collect();
    let table = format!("from,to,count\nstart,middle,30\nmiddle,end,25\n{branches}");
    let mut screen = open(&home, "t.csv", &table, "--from start --to end");
    screen.press("end").shows("30 of 44").shows("▼");
    (0..14).for_each(|at| _ = screen.shows(&format!("· side {at}")));
}

#[test]
fn a_wall_built_mid_run_blocks_the_rat_and_it_goes_round() {
    let home = Home::new();
    let mut screen = ring(&home);
    screen.press("n n l l #").shows("3,0 is now a wall").press("right right");
    screen.shows("The way from 2,0 to 3,0 is blocked").press("end").shows("arrived in 12 moves");
    screen.press("r end").shows("arrived in 8 moves").press("# r end").shows("arrived in 4 moves");
}

#[test]
fn the_mouse_selects_and_builds_walls() {
    let home = Home::new();
    let (mut screen, left) = (ring(&home), MouseButton::Left);
    let (down, drag) = (MouseEventKind::Down(left), MouseEventKind::Drag(left));
    screen.mouse(down, 24, 5).shows("Column 2,0").hides("a wall");
    screen.mouse(down, 24, 5).shows("2,0 is now a wall");
    screen.mouse(down, 14, 15).mouse(drag, 24, 15).shows("2,2 is now a wall");
    screen.press("left").shows("1,2 is now a wall").press("end").shows("There is no way from");
    log(&home).click_on("Shipped G").shows("Column Shipped");
}

#[test]
fn goals_and_the_start_move_to_the_cursor() {
    let home = Home::new();
    let mut screen = ring(&home);
    screen.press("G").shows("Move the cursor").press("j j A").shows("The goal is now 4,0 or 0,2");
    screen.press("end").shows("The goal 0,2 fires").press("l G end").shows("The goal 1,2 fires");
    screen.press("A").shows("needs a goal").press("k G").shows("1,1 is a wall");
    screen.press("/").paste("4,2").press("enter S end").shows("arrived in 3 moves");
}

#[test]
fn a_plan_uses_only_what_the_rat_has_learned() {
    let home = Home::new();
    let mut screen = Screen::open(&home, "solve example:maze --explore 20");
    screen.press("right").shows("makes a new connection").press("end").shows("has learned no way");
    screen
        .press("s down down right right right right right esc L down enter end")
        .shows("has arrived");
    screen.press("L down down enter end").shows("arrived in 50 moves");
}

#[test]
fn one_key_switches_the_method_and_shows_both_results() {
    let home = Home::new();
    let mut screen =
        open(&home, "t.csv", "from,to,count\na,b,9\nb,c,9\na,c,1\n", "--from a --to c");
    screen.press("m").shows("paper, incremental").shows("default 1 move, paper 2 moves");
    screen
        .press("m s down right right esc end")
        .shows("default, probable")
        .shows("arrived in 2 moves");
}

#[test]
fn what_was_assumed_in_reading_is_the_first_sentence() {
    let home = Home::new();
    let mut screen = open(&home, "t.csv", "from,to,km\na,b,3\n", "");
    screen.wait(5000).shows("The cost of a move is its \"km\"").shows("step 0");
    screen.press("space").wait(5000).shows("at a cost of 3");
}

#[test]
fn a_log_that_is_opened_as_a_table_has_its_columns_picked() {
    let home = Home::new();
    let mut screen = Screen::open(&home, &home.write("log.csv", LOG));
    screen.press("enter down down enter").shows("Choose the case").press("enter");
    screen.shows("A log has a case").press("left down left left").shows("▶ case").shows("▶ state");
    screen.press("enter v v end").shows("The goal Shipped fires");
}

#[test]
fn the_papers_rules_show_their_strengths_as_the_rat_learns() {
    let home = Home::new();
    let options = "--explore 9 --method paper --learning statistical";
    // Right, right, and back: the only move from the end is one of two into the middle.
    let mut screen = open(&home, "m.txt", "S.G", options);
    screen.resize(160, 48).press("right right right").shows("Its strength is 0.5");
}

#[test]
fn a_scenario_is_paged_through() {
    let home = Home::new();
    let scenario = home.write("s.scen", "0 m 3 1 0 0 1 0 1\n0 m 3 1 2 0 0 0 2\n");
    let mut screen = open(&home, "m.txt", "...\n", &format!("--scen {scenario}"));
    screen.press("page-down end").shows("problem 2 of 2").shows("arrived in 2 moves");
}

#[test]
fn exports_hold_the_whole_run_with_its_detours() {
    let home = Home::new();
    let mut screen = ring(&home);
    screen.press("n n l l # e enter enter e down enter enter e down down enter enter");
    assert!(home.read("report.html").contains("blocked 1 time"));
    assert_eq!(rows(&home.read("plan.csv"))[0][2], "12");
    assert!(home.read("trace.jsonl").contains(r#""event":"blocked","rat":"2,0""#));
}

#[test]
fn random_keys_and_clicks_leave_a_run_that_can_be_finished() {
    let keys =
        "space left right home end n N h j k l h j k l # # G A S r m < > + - esc L enter down";
    let (keys, home): (Vec<_>, _) = (keys.split(' ').collect(), Home::new());
    let mut rng = Xoshiro256PlusPlus::seed_from_u64(7);
    for mut screen in [ring(&home), log(&home), Screen::open(&home, "blocks:4")] {
        for _ in 0..600 {
            let (x, y) = (rng.random_range(1..120), rng.random_range(2..40));
            match rng.random_range(0..12) {
                0 => screen.resize(x, y),
                1 => screen.mouse(MouseEventKind::Down(MouseButton::Left), x, y),
                2 => screen.mouse(MouseEventKind::Drag(MouseButton::Left), x, y),
                3 => screen.wait(500),
                _ => screen.press(keys.choose(&mut rng).unwrap()),
            }
            .buffer();
        }
        let text = screen.resize(80, 24).press("esc end").text();
        assert!(text.contains("  arrived  ") || text.contains("  no way  "), "{text}");
    }
}
