//! The real binary in a pseudo-terminal. Tests wait for a screen, never for a time.

use std::io::{Read, Write};
use std::process::Command;
use std::sync::mpsc::{Receiver, channel};
use std::time::Instant;

use portable_pty::{Child, CommandBuilder, ExitStatus, MasterPty, PtySize, native_pty_system};

use super::home::BINARY;
use super::{Home, PATIENCE};

pub struct Pty {
    pub terminal: vt100::Parser,
    /// Whether the program's last output, which `finish` reads, had any escape sequence.
    pub has_sent_escapes: bool,
    child: Box<dyn Child + Send + Sync>,
    master: Box<dyn MasterPty + Send>,
    keys: Box<dyn Write + Send>,
    output: Receiver<Vec<u8>>,
    /// The terminal's modes before the program started.
    modes: String,
}

impl Pty {
    /// Starts `tacit` with these arguments, at 80x24.
    pub fn start(home: &Home, arguments: &str) -> Self {
        Self::with(home, arguments, (80, 24), &[])
    }

    pub fn with(
        home: &Home,
        arguments: &str,
        (cols, rows): (u16, u16),
        variables: &[(&str, &str)],
    ) -> Self {
        let pair =
            native_pty_system().openpty(PtySize { rows, cols, ..PtySize::default() }).unwrap();
        let mut command = CommandBuilder::new(BINARY);
        command.args(super::words(arguments));
        command.cwd(home.folder());
        command.env_remove("VISUAL");
        command.env("TERM", "xterm");
        home.environment().iter().for_each(|(name, value)| command.env(name, value));
        variables.iter().for_each(|(name, value)| command.env(name, value));
        let modes = modes(&*pair.master);
        let child = pair.slave.spawn_command(command).unwrap();
        let (sender, output) = channel();
        let mut reader = pair.master.try_clone_reader().unwrap();
        std::thread::spawn(move || {
            let mut bytes = [0; 1 << 16];
            while let Ok(count @ 1..) = reader.read(&mut bytes) {
                let _ = sender.send(bytes[..count].to_vec());
            }
        });
        let (terminal, keys) = (
            vt100::Parser::new(rows.try_into().unwrap(), cols.try_into().unwrap(), 0),
            pair.master.take_writer().unwrap(),
        );
        Self { terminal, has_sent_escapes: false, child, master: pair.master, keys, output, modes }
    }

    /// Types these bytes: `\r` is Enter, `\t` is Tab.
    pub fn send(&mut self, keys: &str) -> &mut Self {
        self.keys.write_all(keys.as_bytes()).unwrap();
        self
    }

    pub fn text(&self) -> String {
        self.terminal.screen().contents()
    }

    #[track_caller]
    pub fn wait_for(&mut self, words: &str) -> &mut Self {
        self.wait_until(words, |screen| screen.contents().contains(words))
    }

    #[track_caller]
    pub fn wait_until(&mut self, what: &str, holds: impl Fn(&vt100::Screen) -> bool) -> &mut Self {
        let deadline = Instant::now() + PATIENCE;
        while !holds(self.terminal.screen()) {
            match self.output.recv_timeout(deadline.saturating_duration_since(Instant::now())) {
                Ok(bytes) if Instant::now() < deadline => self.terminal.process(&bytes),
                _ => panic!("\"{what}\" never showed:\n{}", self.text()),
            }
        }
        self
    }

    pub fn id(&self) -> u32 {
        self.child.process_id().unwrap()
    }

    /// Sends a signal, such as `TERM` or `KILL`.
    pub fn signal(&mut self, name: &str) -> &mut Self {
        let kill = format!("kill -s {name} {}", self.id());
        assert!(Command::new("sh").args(["-c", &kill]).status().unwrap().success());
        self
    }

    /// Waits for the program to end.
    #[track_caller]
    pub fn finish(&mut self) -> ExitStatus {
        let deadline = Instant::now() + PATIENCE;
        while let Ok(bytes) =
            self.output.recv_timeout(deadline.saturating_duration_since(Instant::now()))
        {
            self.has_sent_escapes |= bytes.contains(&0x1b);
            self.terminal.process(&bytes);
        }
        assert!(Instant::now() < deadline, "the program never ended:\n{}", self.text());
        self.child.wait().unwrap()
    }

    /// Whether the terminal is as it was before the program started.
    pub fn is_restored(&self) -> bool {
        let screen = self.terminal.screen();
        let has_mouse = screen.mouse_protocol_mode() != vt100::MouseProtocolMode::None;
        let is_taken =
            screen.alternate_screen() || screen.hide_cursor() || screen.bracketed_paste();
        !(has_mouse || is_taken) && modes(&*self.master) == self.modes
    }
}

impl Drop for Pty {
    fn drop(&mut self) {
        if self.child.try_wait().is_ok_and(|status| status.is_none()) {
            self.signal("KILL").child.wait().unwrap();
        }
    }
}

fn modes(master: &dyn MasterPty) -> String {
    format!("{:?}", master.get_termios().unwrap().local_flags)
}
