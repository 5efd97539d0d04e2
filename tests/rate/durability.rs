//! No acknowledged rating is lost, whatever happens to the program or its disk.

use std::io::{BufRead, BufReader, Write};
use std::os::unix::fs::PermissionsExt;
use std::process::{Child, Command, Stdio};
use std::time::Duration;

use rand::rngs::Xoshiro256PlusPlus;
use rand::{RngExt, SeedableRng};

use crate::support::{Home, Pty};
use crate::{formula, json_lines, marked, rows};

const RATE: &str = "rate example:proposals --study study --expert Ann";

fn start(home: &Home, arguments: &str) -> Child {
    let mut command = home.command(arguments);
    command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::null()).spawn().unwrap()
}

fn ratings(home: &Home, rate: &str) -> Vec<String> {
    rows(&home.run(&format!("{rate} --format csv"))).into_iter().map(|row| row[7].clone()).collect()
}

#[test]
fn two_hundred_kills_at_random_moments_lose_no_acknowledged_rating() {
    let (home, mut random) = (Home::new(), Xoshiro256PlusPlus::seed_from_u64(1));
    let mut acknowledged = 0;
    for expert in 0..25 {
        let (rate, mut promised) = (format!("{RATE}{expert}"), Vec::new());
        for _ in 0..8 {
            let mut child = start(&home, &rate);
            let mut lines =
                BufReader::new(child.stdout.take().unwrap()).lines().map(Result::unwrap);
            let answers: String =
                (0..4).map(|_| format!("{}\n", random.random_range(0..=100))).collect();
            child.stdin.as_mut().unwrap().write_all(answers.as_bytes()).unwrap();
            // Starting takes an unknown time, so the moment is counted from one of the first lines.
            let mut heard: Vec<String> = lines.by_ref().take(random.random_range(0..5)).collect();
            std::thread::sleep(Duration::from_micros(random.random_range(0..2000)));
            child.kill().unwrap();
            child.wait().unwrap();
            heard.extend(lines);
            for pair in json_lines(&heard.join("\n")).chunks_exact(2) {
                promised.push((pair[0]["number"].as_u64().unwrap(), pair[1]["rating"].to_string()));
            }
        }
        let kept = ratings(&home, &rate);
        assert!(promised.iter().all(|(number, rating)| kept[*number as usize - 1] == *rating));
        acknowledged += promised.len();
    }
    assert!(acknowledged > 100);
}

#[test]
fn a_full_disk_is_reported_and_leaves_the_journal_whole() {
    let home = Home::new();
    home.expect(0, RATE, "10\n20\n");
    // A limit on the size of files stands in for the disk. It falls within a line of the journal.
    let script =
        format!("trap '' XFSZ; ulimit -f 2; yes 30 | '{}' {RATE}", env!("CARGO_BIN_EXE_tacit"));
    let mut shell = Command::new("sh");
    let output = shell
        .args(["-c", &script])
        .current_dir(home.folder())
        .envs(home.environment())
        .output()
        .unwrap();
    let [printed, error] = [output.stdout, output.stderr].map(|it| String::from_utf8(it).unwrap());
    assert!(
        output.status.code() == Some(1) && error.contains("ann.jsonl cannot be written"),
        "{error}"
    );
    assert!(home.read("study/ann.jsonl").ends_with("}\n"));
    assert_eq!(ratings(&home, RATE).len(), 2 + printed.matches("counter_example").count());
}

#[test]
fn a_read_only_study_is_refused_before_any_question_and_can_still_be_read() {
    let home = Home::new();
    home.expect(0, RATE, "10\n20\n");
    let allow = |name, mode| {
        std::fs::set_permissions(home.path(name), PermissionsExt::from_mode(mode)).unwrap()
    };
    allow("study/ann.jsonl", 0o444);
    allow("study", 0o555);
    // Nothing is read-only to the superuser.
    if std::fs::write(home.path("study/probe"), "").is_err() {
        for rate in [RATE.into(), format!("{RATE}e")] {
            let (printed, error) = home.expect(1, &rate, "30\n");
            assert!(printed.is_empty() && error.contains("cannot be written"), "{error}");
        }
    }
    assert_eq!(ratings(&home, RATE), ["10", "20"]);
    allow("study", 0o755);
}

#[test]
fn a_second_instance_is_turned_away_until_the_first_ends() {
    let home = Home::new();
    let mut first = start(&home, RATE);
    BufReader::new(first.stdout.take().unwrap()).read_line(&mut String::new()).unwrap();
    assert!(home.fails(1, RATE).contains("Ann is being rated in another Tacit"));
    first.kill().unwrap();
    first.wait().unwrap();
    home.run(RATE);
}

/// Waits for a case to be drawn in full, which it is once the line under it has its count.
fn wait_for_case(terminal: &mut Pty, number: usize) -> String {
    let (title, count) = (format!("Case {number} ━"), format!(" {} rated", number - 1));
    terminal.wait_until(&title, |screen| {
        let text = screen.contents();
        text.contains(&title) && text.matches(']').count() == 5 && text.contains(&count)
    });
    marked(&terminal.text())
}

#[test]
fn a_full_session_in_a_terminal_meets_a_counter_example_and_writes_its_files() {
    let home = Home::new();
    let mut terminal =
        Pty::start(&home, "rate example:proposals --study study -o ann.json --report ann.html");
    terminal
        .wait_for("Who is rating?")
        .send("Ann\r")
        .wait_for("The worst case and the best")
        .send("\r");
    for number in 1..=26 {
        let rating = formula(&wait_for_case(&mut terminal, number), 0);
        terminal.send(&format!("{rating}\r"));
    }
    let is_poor = formula(&wait_for_case(&mut terminal, 27), 0) < 50.0;
    terminal.wait_for("Case 26 is saved").send(if is_poor { "100\r" } else { "0\r" });
    terminal.wait_for("Look again at case 27").send("\r").wait_for("Case 27 is saved");
    assert!(terminal.send("q").finish().success() && terminal.is_restored());
    assert!(home.read("ann.html").contains("kept") && home.run("explain ann.json").contains("NPV"));
}

#[test]
fn a_killed_session_resumes_at_the_same_case() {
    let home = Home::new();
    home.expect(0, RATE, &"40\n50\n60\n".repeat(9));
    let mut terminal = Pty::start(&home, RATE);
    wait_for_case(&mut terminal, 28);
    let case = wait_for_case(terminal.send("55\r"), 29);
    terminal.signal("KILL").finish();
    assert_eq!(wait_for_case(&mut Pty::start(&home, RATE), 29), case);
    assert_eq!(ratings(&home, RATE)[27], "55");
}

#[test]
fn a_new_domain_goes_through_the_editor_and_shows_its_plan() {
    let home = Home::new();
    let editor = [("EDITOR", "sed -i.old s/Job.offers/Posts/")];
    let mut terminal = Pty::with(&home, "example:proposals", (80, 24), &editor);
    terminal
        .wait_for("Name:")
        .send("\x1b")
        .wait_for("describe your own")
        .send("D")
        .wait_for("your editor")
        .send("\x1b[B\x1b[B\x1b[B\r")
        .wait_for("domain.toml")
        .send("\r");
    terminal.wait_for("Posts").wait_for("16 of the 36");
    assert!(home.read("domain.toml").starts_with("# A domain says"));
}
