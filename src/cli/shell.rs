//! The command line as a job's face: notices and progress on standard error, results on standard
//! output.

use std::io::{self, BufWriter, Write};
use std::sync::atomic::{AtomicBool, Ordering::SeqCst};
use std::sync::mpsc::{self, RecvTimeoutError};
use std::time::Duration;

use anyhow::Result;
use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};

use crate::Finding;
use crate::job::Face;
use crate::report::text;
pub use crate::report::text::worded;

/// The length of the progress bar.
const TICKS: u64 = 1000;
/// Sentences are broken to fit the terminal, but to no fewer columns than this.
const NARROWEST: u16 = 40;

pub struct Shell {
    /// Whether standard output is a terminal.
    pub on_terminal: bool,
    /// It is drawn only if standard error is a terminal, and clears itself when it is dropped.
    bar: ProgressBar,
    /// Whether results are going to the terminal, where they take the bar's place.
    is_showing: AtomicBool,
}

impl Shell {
    pub fn new(on_terminal: bool) -> Self {
        let bar = ProgressBar::new(TICKS)
            .with_style(style("{spinner} {msg} {elapsed}"))
            .with_finish(ProgressFinish::AndClear);
        Self { on_terminal, bar, is_showing: AtomicBool::new(false) }
    }

    /// Does some work. If that is slow, a clock shows, even while it reports no progress.
    pub fn timing<T>(&self, stage: &'static str, work: impl FnOnce() -> T) -> T {
        let (working, end) = mpsc::channel::<()>();
        std::thread::scope(|scope| {
            scope.spawn(move || {
                while end.recv_timeout(Duration::from_secs(1)) == Err(RecvTimeoutError::Timeout) {
                    if self.bar.message().is_empty() {
                        self.bar.set_message(stage);
                    }
                    self.bar.tick();
                }
            });
            let _working = working;
            work()
        })
    }

    /// Writes to standard output. On a terminal nothing in it is obeyed, and `is_prose` has its
    /// sentences broken between words.
    pub fn print(
        &self,
        is_prose: bool,
        write: impl FnOnce(&mut dyn Write) -> Result<()>,
    ) -> Result<()> {
        if !self.on_terminal {
            return print(write);
        }
        self.is_showing.store(true, SeqCst);
        self.bar.finish_and_clear();
        let columns = crossterm::terminal::size().ok().filter(|_| is_prose);
        let width = columns.map(|(columns, _)| columns.max(NARROWEST).into());
        print(|out| write(&mut Screened { out, line: Vec::new(), width }))
    }
}

impl Face for Shell {
    fn tell(&self, finding: &Finding) {
        let say = || notice(worded(finding));
        if self.bar.message().is_empty() { say() } else { self.bar.suspend(say) }
    }

    fn progress(&self, stage: &'static str, share: f64) -> bool {
        let position = (share * TICKS as f64) as u64;
        if position != self.bar.position() && !self.is_showing.load(SeqCst) {
            if self.bar.message() != stage {
                self.bar.set_style(style("{msg} {wide_bar} {percent}% {elapsed}"));
                self.bar.set_message(stage);
            }
            self.bar.set_position(position);
        }
        true
    }

    fn reruns(&self) -> bool {
        false
    }
}

fn style(template: &str) -> ProgressStyle {
    ProgressStyle::with_template(template).unwrap_or_else(|_| ProgressStyle::default_bar())
}

/// Passes on whole lines, with nothing in them that a terminal would obey.
struct Screened<'a> {
    out: &'a mut dyn Write,
    line: Vec<u8>,
    /// The width to break sentences at. Tables are indented, and stay as they are.
    width: Option<usize>,
}

impl Write for Screened<'_> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        for piece in bytes.split_inclusive(|&byte| byte == b'\n') {
            self.line.extend(piece);
            let Some(line) = self.line.strip_suffix(b"\n").map(String::from_utf8_lossy) else {
                break;
            };
            let line = text::printable(&line);
            match self.width.filter(|_| !line.starts_with(' ') && !line.contains("  ")) {
                Some(width) => writeln!(self.out, "{}", textwrap::fill(&line, width))?,
                None => writeln!(self.out, "{line}")?,
            }
            self.line.clear();
        }
        Ok(bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        self.out.flush()
    }
}

/// Writes to standard output through a buffer.
pub fn print(write: impl FnOnce(&mut dyn Write) -> Result<()>) -> Result<()> {
    let mut out = BufWriter::new(io::stdout().lock());
    write(&mut out)?;
    Ok(out.flush()?)
}

/// Tells the user something, on standard error.
pub fn notice(message: impl AsRef<str>) {
    for line in message.as_ref().lines() {
        // If standard error is closed, there is nobody to tell.
        let _ = writeln!(io::stderr(), "{}", text::printable(line));
    }
}
