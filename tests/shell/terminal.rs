//! The real program in a pseudo-terminal: however it ends, the terminal is as it was.

use crate::support::{Home, Pty};

fn started(home: &Home) -> Pty {
    let mut pty = Pty::start(home, "");
    pty.wait_for("Restless weights");
    assert!(!pty.is_restored());
    pty
}

#[test]
fn the_terminal_is_restored_after_quitting() {
    for keys in ["q", "\x03"] {
        let home = Home::new();
        let mut pty = started(&home);
        assert!(pty.send(keys).finish().success());
        assert!(pty.is_restored());
    }
}

#[test]
fn the_terminal_is_restored_after_a_signal() {
    for signal in ["TERM", "HUP", "INT"] {
        let home = Home::new();
        let mut pty = started(&home);
        assert_eq!(pty.signal(signal).finish().signal(), None);
        assert!(pty.is_restored());
    }
}

#[test]
#[cfg(debug_assertions)]
fn the_terminal_is_restored_after_a_panic_and_the_message_stays() {
    let home = Home::new();
    let variables = [("TACIT_TEST_PANIC", "1"), ("RUST_BACKTRACE", "0")];
    let mut pty = Pty::with(&home, "", (80, 24), &variables);
    assert_eq!(pty.finish().exit_code(), 101);
    assert!(pty.is_restored() && pty.text().contains("panicked"), "{}", pty.text());
}

#[test]
fn suspending_gives_the_terminal_back_and_resuming_repaints_it() {
    let home = Home::new();
    let mut pty = started(&home);
    pty.send("\x1a").wait_until("the shell's screen", |screen| !screen.alternate_screen());
    wait_until_stopped(&pty);
    assert!(pty.is_restored());
    pty.signal("CONT").wait_for("Restless weights");
    assert!(pty.send("q").finish().success());
}

#[test]
fn a_paste_fires_no_shortcut() {
    let home = Home::new();
    started(&home)
        .send("\x1b[200~q\tq\x1b[201~?")
        .wait_for("Keys")
        .send("\x1b")
        .wait_until("the bench, without the help", |screen| !screen.contents().contains("Keys"));
}

#[test]
fn keys_typed_ahead_of_a_bench_reach_it() {
    let home = Home::new();
    Pty::start(&home, "").wait_for("Train").send("\tquentin").wait_for("quentin");
}

#[test]
fn no_color_means_no_colour_and_ascii_means_ascii() {
    let home = Home::new();
    home.write("plain.toml", "[theme]\nmarkers = \"ascii\"");
    let mut pty = Pty::with(&home, "--config plain.toml", (160, 48), &[("NO_COLOR", "1")]);
    pty.wait_for("Restless weights").wait_for("help");
    let screen = pty.terminal.screen();
    let cells = (0..48).flat_map(|row| (0..160).filter_map(move |column| screen.cell(row, column)));
    assert!(cells.into_iter().all(|cell| cell.fgcolor() == vt100::Color::Default));
    assert!(pty.text().is_ascii(), "{}", pty.text());
}

#[test]
fn printed_sentences_break_between_words() {
    let home = Home::new();
    let mut pty = Pty::with(&home, "train example:flares --format text", (56, 60), &[]);
    assert!(pty.finish().success());
    let rows: Vec<String> = pty.terminal.screen().rows(0, 56).collect();
    assert!(rows.iter().any(|row| row == "yes."), "{rows:#?}");
}

#[test]
fn a_dumb_terminal_gets_no_escapes() {
    let home = Home::new();
    let mut pty = Pty::with(&home, "solve example:maze", (80, 60), &[("TERM", "dumb")]);
    assert!(pty.finish().success());
    assert!(!pty.has_sent_escapes && pty.text().contains("moves"), "{}", pty.text());
    assert_eq!(Pty::with(&home, "", (80, 24), &[("TERM", "dumb")]).finish().exit_code(), 2);
}

#[test]
fn it_ends_when_its_terminal_closes_without_a_signal() {
    let (home, pair) =
        (Home::new(), portable_pty::native_pty_system().openpty(Default::default()).unwrap());
    let mut command = portable_pty::CommandBuilder::new(env!("CARGO_BIN_EXE_tacit"));
    // Only a controlling terminal sends SIGHUP.
    command.set_controlling_tty(false);
    command.env("TERM", "xterm");
    home.environment().iter().for_each(|(name, value)| command.env(name, value));
    let mut child = pair.slave.spawn_command(command).unwrap();
    let (mut reader, mut seen) = (pair.master.try_clone_reader().unwrap(), Vec::new());
    while !String::from_utf8_lossy(&seen).contains("Verify") {
        let mut bytes = [0; 4096];
        let count = std::io::Read::read(&mut reader, &mut bytes).unwrap();
        assert!(count > 0, "{}", String::from_utf8_lossy(&seen));
        seen.extend(&bytes[..count]);
    }
    // Paused, it draws nothing, so no failed write can tell it.
    std::io::Write::write_all(&mut pair.master.take_writer().unwrap(), b" ").unwrap();
    drop((reader, pair));
    let deadline = std::time::Instant::now() + crate::support::PATIENCE;
    while child.try_wait().unwrap().is_none() && std::time::Instant::now() < deadline {
        std::thread::yield_now();
    }
    assert!(child.try_wait().unwrap().is_some() || child.kill().is_err(), "it ran on");
}

#[test]
fn ctrl_z_in_the_editor_stops_the_workbench_too() {
    let home = Home::new();
    let editor = [("EDITOR", "sh -c 'echo editing; read line' editor")];
    let mut pty = Pty::with(&home, "rate example:proposals --expert ann", (80, 24), &editor);
    pty.wait_for("ann")
        .send("D")
        .wait_for("your editor")
        .send("\x1b[B\x1b[B\x1b[B\r")
        .wait_for("domain.toml")
        .send("\r")
        .wait_for("editing");
    wait_until_stopped(pty.signal("TSTP"));
    pty.signal("CONT").send("done\r").wait_for("Learn from an expert");
}

fn wait_until_stopped(pty: &Pty) {
    let deadline = std::time::Instant::now() + crate::support::PATIENCE;
    let mut ps = std::process::Command::new("ps");
    ps.args(["-o", "stat=", "-p", &pty.id().to_string()]);
    while !ps.output().unwrap().stdout.contains(&b'T') {
        assert!(std::time::Instant::now() < deadline, "it never stopped");
    }
}
