//! From the file picker, through a table's preview, to a bench.

use crate::support::{Home, Screen, fixture};
use crate::weather;

fn preview(home: &Home, contents: &str) -> Screen {
    Screen::open(home, &home.write("weather.csv", contents))
}

#[test]
fn a_messy_table_goes_from_the_picker_to_a_model() {
    let home = Home::new();
    home.write("weather.csv", weather(200));
    let mut screen = Screen::open(&home, "");
    screen.press("o w e a enter");
    insta::assert_snapshot!("preview_80x24", screen.text());
    screen.draws_at_any_size().press("enter").shows("Train: predict rain").press("enter");
    screen.shows("weather.csv").press("g 9 9 9 enter").shows("Done");
    screen.press("e").choose("as a model").press("enter").shows("Saved");
    home.write("new.csv", "sky,wind,humidity\nclear,3,95\nclear,3,35\n");
    let predicted = home.run("predict model.json new.csv");
    let chance = |row: &str| row.split(',').nth(3).unwrap().parse::<f64>().unwrap();
    let chances: Vec<f64> = predicted.lines().skip(1).map(chance).collect();
    assert!(chances[0] > 0.8 && chances[1] < 0.2, "{predicted}");
}

#[test]
fn roles_can_be_changed() {
    let home = Home::new();
    let mut screen = preview(&home, &weather(60));
    screen.press("right enter enter").shows("First give a column the role of target");
    screen.press("up up up right enter").shows("Train: predict humidity").press("enter");
    screen.wait(500).shows("Learned humidity");
}

#[test]
fn a_column_is_found_by_part_of_its_name_and_shows_its_distribution() {
    let home = Home::new();
    let row = |n: usize| format!("{},{},{}\n", n * n, ["ash", "ash", "elm"][n % 3], n % 2);
    let mut screen =
        preview(&home, &format!("Girth,Species,felled\n{}", (0..9).map(row).collect::<String>()));
    screen.press("/ s p e").shows("1 column").hides("Girth").shows("ash 6 █").shows("elm 3 █");
    screen.press("q").shows("0 columns").draws_at_any_size().press("down enter up");
    screen.shows("0 to 64  median 16").draws_at_any_size();
}

#[test]
fn a_typo_is_shown_with_its_line_and_the_column_can_be_read_as_labels() {
    let home = Home::new();
    let mut screen = preview(&home, &weather(60).replacen("67 %", "6z", 1));
    screen.press("up up up").shows("numbers ✗").shows("Line 4").shows("6z");
    screen.press("c").hides("✗").shows("60 labels");
}

#[test]
fn a_workbooks_sheet_can_be_chosen() {
    let mut screen = Screen::open(&Home::new(), &fixture("sales.xlsx"));
    let fullest = screen.shows("Read the sheet").text();
    assert_ne!(screen.press("s right esc").hides("Read the sheet").text(), fullest);
}

#[test]
fn a_table_can_go_to_the_other_benches() {
    let home = Home::new();
    let months: String = (1..=36).map(|month| format!("{}\n", 100 + month * 3 % 17)).collect();
    preview(&home, &format!("sales\n{months}")).press("enter down enter").shows("forecast");
    preview(&home, "from,to\nLeeds,York\nYork,Hull\n").press("enter down down enter").shows("York");
}

#[test]
fn escape_sequences_in_a_table_never_reach_the_screen() {
    let home = Home::new();
    let table = weather(60).replace("sky", "\x1b]0;sky\x07").replace("hazy", "\x1b[2J\u{9b}");
    let mut screen = preview(&home, &table);
    let mut seen = screen.text() + &screen.press("enter enter g 9 9 enter").text();
    (0..9).for_each(|_| seen += &screen.press("v").text());
    assert!(seen.contains("[2J") && !seen.contains(['\x1b', '\x07', '\u{9b}']));
}
