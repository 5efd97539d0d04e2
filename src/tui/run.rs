//! The event loop. Input, signals and workers feed one channel; with nothing to do, it sleeps.

use std::io;
use std::path::Path;
use std::process::Command;
use std::time::{Duration, Instant};

use anyhow::{Context as _, Result, ensure};
use crossbeam_channel::{Receiver, Sender, bounded};
use crossterm::event::{self, Event as Input, MouseEventKind};

use super::Workbench;
use super::app::Errand;
use super::event::Event;
use super::pace::FRAME;
use super::terminal::{self, Terminal};

/// Keys that arrive together are drawn once, but a flood of them must not starve the screen.
const MAX_BATCH: usize = 256;

/// Shows the workbench until the user leaves.
pub fn run(mut workbench: Workbench) -> Result<()> {
    let (sender, events) = workbench.channel();
    #[cfg(unix)]
    watch_signals(sender.clone())?;
    let mut terminal = Terminal::take(workbench.config().mouse)?;
    let (handled, may_read) = bounded(1);
    // Detached, because a read from a terminal that has closed may never return.
    std::thread::spawn(move || {
        let _ = read_input(&sender, &may_read);
        let _ = sender.send(Event::End);
    });
    let outcome = serve(&mut workbench, &mut terminal, &events, &handled);
    drop(terminal);
    workbench.leave().and(outcome)
}

fn serve(
    workbench: &mut Workbench,
    terminal: &mut Terminal,
    events: &Receiver<Event>,
    handled: &Sender<()>,
) -> Result<()> {
    let mut next_frame = Instant::now();
    let mut owes_reader = false;
    loop {
        let now = Instant::now();
        let mut next_tick = workbench.tick(now);
        while let Some(errand) = workbench.errand() {
            match errand {
                Errand::Quit => return Ok(()),
                Errand::Suspend => terminal.lend(suspend)?,
                Errand::Edit(path, then) => {
                    let edited = terminal.lend(|| edit(&path))?;
                    workbench.attempt(|workbench| edited.and_then(|()| then(workbench, ())));
                }
            }
            (next_tick, next_frame) = (Some(now), now);
        }
        if std::mem::take(&mut owes_reader) {
            let _ = handled.send(());
        }
        let deadline = if now >= next_frame {
            terminal.draw(|frame| workbench.draw(frame.buffer_mut()))?;
            // The tests of the real program need a panic to check the terminal after.
            debug_assert!(std::env::var_os("TACIT_TEST_PANIC").is_none(), "a test asked for this");
            next_frame = if workbench.is_opening() { now } else { now + FRAME };
            next_tick
        } else {
            Some(next_tick.map_or(next_frame, |tick| tick.min(next_frame)))
        };
        let event = match deadline {
            Some(deadline) => events.recv_deadline(deadline).unwrap_or(Event::Wake),
            None => events.recv()?,
        };
        match event {
            Event::Input(batch) => {
                batch.into_iter().for_each(|input| workbench.input(input));
                next_frame = now;
                owes_reader = true;
            }
            Event::Wake => {}
            Event::End => return Ok(()),
            #[cfg(unix)]
            Event::Suspend => terminal.lend(suspend)?,
        }
    }
}

fn read_input(events: &Sender<Event>, may_read: &Receiver<()>) -> Result<()> {
    loop {
        let mut batch = vec![event::read()?];
        while batch.len() < MAX_BATCH && event::poll(Duration::ZERO)? {
            batch.push(event::read()?);
        }
        batch
            .retain(|it| !matches!(it, Input::Mouse(mouse) if mouse.kind == MouseEventKind::Moved));
        if !batch.is_empty() {
            ensure!(events.send(Event::Input(batch)).is_ok(), "the loop has ended");
            may_read.recv()?;
        }
    }
}

#[cfg(unix)]
fn watch_signals(events: Sender<Event>) -> io::Result<()> {
    use signal_hook::consts::{SIGHUP, SIGINT, SIGQUIT, SIGTERM, SIGTSTP};
    let mut signals =
        signal_hook::iterator::Signals::new([SIGHUP, SIGINT, SIGQUIT, SIGTERM, SIGTSTP])?;
    let hangups = events.clone();
    std::thread::spawn(move || terminal::wait_for_hangup().then(|| hangups.send(Event::End)));
    std::thread::spawn(move || {
        for signal in &mut signals {
            match (signal, terminal::is_taken()) {
                (SIGTSTP, true) => drop(events.send(Event::Suspend)),
                // The loop is waiting for an editor. The shell goes on only once both have stopped.
                (SIGTSTP, false) => suspend(),
                // These keys were typed at the editor.
                (SIGINT | SIGQUIT, false) => {}
                _ => drop(events.send(Event::End)),
            }
        }
    });
    Ok(())
}

/// Stops the process, and returns when the shell lets it go on.
fn suspend() {
    #[cfg(unix)]
    let _ = signal_hook::low_level::raise(signal_hook::consts::SIGSTOP);
}

fn edit(path: &Path) -> Result<()> {
    let named = ["VISUAL", "EDITOR"].into_iter().flat_map(std::env::var).find(|it| !it.is_empty());
    let editor = named.unwrap_or_else(|| if cfg!(windows) { "notepad" } else { "vi" }.into());
    let words = editor_words(&editor, cfg!(windows));
    let (program, arguments) = words.split_first().context("EDITOR names no program")?;
    let status = Command::new(program).args(arguments).arg(path).status().with_context(|| {
        format!("{editor} cannot be run. Set EDITOR, or edit {} yourself", path.display())
    })?;
    ensure!(status.success(), "{editor} failed ({status}); the file is {}", path.display());
    Ok(())
}

/// The words of an editor's command. Where paths have backslashes, those escape nothing.
fn editor_words(command: &str, paths_have_backslashes: bool) -> Vec<String> {
    if Path::new(command).is_file() {
        return vec![command.into()];
    }
    let literal = command.replace('\\', "\\\\");
    shlex::split(if paths_have_backslashes { &literal } else { command }).unwrap_or_default()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_editors_path_keeps_its_backslashes_on_windows() {
        let words = editor_words(r#""C:\Program Files\Vim\vim.exe" -u C:\vimrc"#, true);
        assert_eq!(words, [r"C:\Program Files\Vim\vim.exe", "-u", r"C:\vimrc"]);
        assert_eq!(editor_words(r"my\ editor --wait", false), ["my editor", "--wait"]);
    }
}
