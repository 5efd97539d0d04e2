//! What every command does alike.

use std::io::Read;
use std::process::Stdio;

use crate::support::Home;

#[test]
fn a_wrong_call_is_status_2_and_a_failed_job_is_1() {
    let home = Home::new();
    assert!(home.fails(2, "").contains("needs a terminal"));
    assert!(home.fails(2, "solve example:maze --nonsense").contains("--nonsense"));
    assert!(home.fails(1, "solve missing.txt").contains("missing.txt: cannot be read"));
    assert!(home.fails(1, "solve example:mace").contains("example:maze"));
}

#[test]
fn a_closed_pipe_ends_quietly() {
    let home = Home::new();
    let mut command = home.command("solve hanoi:12 --format csv");
    let mut child = command.stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
    drop(child.stdout.take());
    let mut said = String::new();
    child.stderr.take().unwrap().read_to_string(&mut said).unwrap();
    assert_eq!((child.wait().unwrap().code(), said.as_str()), (Some(0), ""));
}

#[test]
fn the_printed_settings_are_the_defaults_and_are_read_back() {
    let home = Home::new();
    home.write("mine.toml", home.run("config"));
    assert_eq!(home.read("mine.toml"), include_str!("../../config.toml"));
    assert_eq!(home.run("solve hanoi:3 --config mine.toml"), home.run("solve hanoi:3"));
}

#[test]
#[cfg(target_os = "linux")]
fn the_users_own_settings_are_found_and_a_fault_in_them_is_named() {
    let home = Home::new();
    std::fs::create_dir_all(home.path(".config/tacit")).unwrap();
    home.write(".config/tacit/config.toml", "seed = 1\nmose = false");
    assert!(home.fails(1, "solve hanoi:3").contains("config.toml, line 2"));
    assert!(home.expect(0, "config", "").1.contains(".config/tacit/config.toml"));
}

#[test]
fn completions_and_the_manual_page_know_every_command() {
    let home = Home::new();
    let commands = ["train", "sweep", "predict", "evaluate", "explain", "flares", "solve"];
    let commands = commands.into_iter().chain(["plan", "rate", "panel", "forecast"]);
    let scripts = ["bash", "zsh", "fish"].map(|shell| home.run(&format!("completions {shell}")));
    let manual = home.run("man");
    for command in commands {
        assert!(scripts.iter().all(|script| script.contains(command)), "{command}");
        assert!(manual.contains(&format!(".SH \"TACIT {}\"", command.to_uppercase())), "{command}");
    }
}
