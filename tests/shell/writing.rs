//! Writing a result harms nothing that was there.

use std::fs::{self, Permissions};
use std::os::unix::fs::{PermissionsExt, symlink};

use crate::support::Home;

/// Runs a shell script, in which `$T` is the program, and gives its status and standard error.
fn sh(home: &Home, script: &str) -> (Option<i32>, String) {
    let mut shell = std::process::Command::new("sh");
    shell.args(["-c", script]).current_dir(home.folder()).envs(home.environment());
    let output = shell.env("T", env!("CARGO_BIN_EXE_tacit")).output().unwrap();
    (output.status.code(), String::from_utf8(output.stderr).unwrap())
}

#[test]
fn a_result_never_replaces_an_input_under_any_name() {
    let home = Home::new();
    home.write("maze.txt", "S.G");
    home.write("mine.toml", "seed = 2");
    symlink("maze.txt", home.path("link")).unwrap();
    for call in [
        "solve maze.txt --report ./maze.txt",
        "solve maze.txt --report link",
        "solve - --trace maze.txt < maze.txt",
        "solve maze.txt --report new --trace ./new",
        "solve maze.txt --config mine.toml --report mine.toml",
    ] {
        let (status, error) = sh(&home, &format!("\"$T\" {call}"));
        assert!(status == Some(2) && error.contains("already in use"), "{call}: {error}");
    }
    assert_eq!(home.read("maze.txt"), "S.G");
}

#[test]
fn a_write_that_runs_out_of_room_leaves_the_earlier_file_whole() {
    let home = Home::new();
    home.write("report.html", "earlier");
    let (status, error) =
        sh(&home, "trap '' XFSZ; ulimit -f 1; \"$T\" solve example:maze --report report.html");
    assert!(status == Some(1) && error.contains("report.html cannot be written"), "{error}");
    assert_eq!(home.read("report.html"), "earlier");
    assert_eq!(home.folder().read_dir().unwrap().count(), 1, "nothing is left lying about");
}

#[test]
fn a_dangling_link_is_followed_to_a_file_of_the_usual_mode() {
    let home = Home::new();
    symlink("real.html", home.path("link")).unwrap();
    assert_eq!(sh(&home, "umask 027; \"$T\" solve hanoi:2 --report link").0, Some(0));
    assert!(home.path("link").is_symlink());
    assert_eq!(home.path("real.html").metadata().unwrap().permissions().mode() & 0o777, 0o640);
}

#[test]
fn a_stream_is_added_to() {
    let home = Home::new();
    for route in [
        "/dev/stdout >> log",
        "/dev/stderr 2>> log",
        "/dev/fd/3 3>> log",
        "/dev/stdout | cat >> log",
    ] {
        home.write("log", "earlier\n");
        assert_eq!(sh(&home, &format!("\"$T\" solve hanoi:2 --report {route}")).0, Some(0));
        let log = home.read("log");
        assert!(log.starts_with("earlier\n<!DOCTYPE") && log.contains("</html>"), "{route}: {log}");
    }
}

#[test]
fn what_cannot_be_written_is_refused_before_any_input_is_read() {
    let home = Home::new();
    home.write("kept.json", "earlier");
    fs::set_permissions(home.path("kept.json"), Permissions::from_mode(0o444)).unwrap();
    symlink("loop", home.path("loop")).unwrap();
    let mut cases = vec![
        ("kept.json", "read-only"),
        ("no/m.json", "folder"),
        (".", "a folder"),
        ("loop", "circle"),
    ];
    // Not even the superuser can make a file here.
    cases.extend(cfg!(target_os = "linux").then_some(("/proc/m.json", "cannot be written")));
    for (path, cause) in cases {
        let error = home.fails(1, &format!("train missing.csv --target y -o {path}"));
        assert!(error.contains(cause) && !error.contains("missing.csv"), "{error}");
    }
    assert_eq!(home.read("kept.json"), "earlier");
}
