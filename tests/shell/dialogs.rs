//! Help, settings, export and the mouse, which every bench gets from the shell.

use crossterm::event::MouseEventKind;

use crate::support::{Home, Screen};

/// A user's own table, learned and not yet saved.
fn trained(home: &Home) -> Screen {
    let table = home.write("weather.csv", crate::weather(60));
    let mut screen = Screen::open(home, &format!("train {table} --target rain"));
    screen.wait(300);
    screen
}

#[test]
fn help_and_the_bottom_line_follow_the_users_keys() {
    let home = Home::new();
    let mut screen = Screen::with_config(&home, "", "[keys]\nplay = [\"p\"]");
    screen.shows(" p pause").press("space").shows(" p pause").press("p").shows(" p play");
    insta::assert_snapshot!("help_80x24", screen.press("?").text());
    screen.draws_at_any_size().press("page-down page-down page-down").shows("Leave Tacit");
}

#[test]
fn settings_change_a_run_while_it_plays() {
    let home = Home::new();
    let mut screen = Screen::open(&home, "");
    screen.wait(1000).press("s down down left").draws_at_any_size().press("esc").wait(1000);
    screen.shows("momentum 0.8  epoch 4");
}

#[test]
fn a_file_is_overwritten_only_after_a_question() {
    let home = Home::new();
    home.write("error.svg", "earlier");
    let mut screen = Screen::open(&home, "");
    screen.press("e enter enter").shows("already there").press("enter");
    assert_eq!(home.read("error.svg"), "earlier");
    screen.press("e enter enter y").shows("Saved");
    assert!(home.read("error.svg").starts_with("<svg"));
}

#[test]
fn a_name_that_cannot_be_saved_is_refused_in_place() {
    let home = Home::new();
    let mut screen = Screen::open(&home, "");
    screen.press("e enter").paste("no/such.svg").press("enter").shows("There is no folder");
    screen.press("ctrl-u").paste("such").press("enter").shows("Saved");
    assert!(home.path("such.svg").exists());
}

#[test]
fn the_reports_command_makes_the_same_scores() {
    let home = Home::new();
    trained(&home).press("g 9 9 9 enter e down down enter enter").shows("Saved");
    let report = home.read("report.html");
    let command = report.split("<pre>tacit ").nth(1).unwrap().split('<').next().unwrap();
    home.run(&command.replace("report.html", "again.html"));
    let scores = |page: &str| {
        page.split("<table>").nth(1).unwrap().split("</table>").next().map(String::from)
    };
    assert_eq!(scores(&home.read("again.html")), scores(&report));
}

#[test]
fn an_unsaved_model_is_not_discarded_without_a_question() {
    let home = Home::new();
    let mut screen = trained(&home);
    screen.press("q").shows("not saved").press("enter").shows("weather.csv");
    screen.press("o").paste("example:flares").press("enter").shows("will be lost").press("n");
    screen.press("space e").choose("as a model").press("enter").shows("Saved");
    screen.press("o").paste("example:flares").press("enter").shows("example:flares  Watch");
}

#[test]
fn a_file_that_cannot_be_opened_costs_nothing() {
    let home = Home::new();
    home.write("broken.csv", "a,b\n1,\"2\n3,4\n");
    let mut screen = trained(&home);
    screen.press("o b r o enter").shows("line 2").press("esc").shows("rain = Yes");
}

#[test]
fn the_mouse_selects_tabs_views_and_panes_and_scrolls() {
    let home = Home::new();
    let mut screen = Screen::open(&home, "");
    screen.click_on("Solve").shows("example:maze").click_on("Train").click_on("ROC, and");
    screen.press("z").hides("Restless").press("z v v v").shows("1 to 14 of 21").click_on("Network");
    screen.shows("Set the inputs").press("v");
    screen.mouse(MouseEventKind::ScrollDown, 40, 10).hides("1 to 14 of 21");
}

#[test]
fn a_hidden_bench_stands_still() {
    let home = Home::new();
    let mut screen = Screen::open(&home, "");
    screen.wait(1000).press("shift-tab").wait(5000).press("tab").shows("epoch 3 ");
}
