//! What a command has around it: settings, the two output streams, and the workbench.

use std::ffi::OsString;
use std::io::{self, BufWriter, Write};
use std::path::Path;

use anyhow::Result;
use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};
use serde_json::Value;

use super::options::{Format, Output, Reading};
use crate::config::Config;
use crate::data::{Source, Table};
use crate::report::{Page, Sheet, text};
use crate::store;
use crate::tui::{Bench, Opening, Tab};
use crate::{Error, Finding, Remedy};

/// Options that make no sense together. The exit status is 2.
pub fn wrong_call(message: impl Into<String>) -> anyhow::Error {
    Error::setting(message).into()
}

pub struct Shell {
    /// The settings, with `--seed` applied.
    pub config: Config,
    /// Whether standard output is a terminal.
    pub on_terminal: bool,
    /// The command line, quoted for a shell.
    pub command: String,
    /// What the workbench opens on, once the command has returned.
    pub opening: Option<Opening>,
}

impl Shell {
    pub fn new(config: Config, words: &[OsString], on_terminal: bool) -> Self {
        let command = text::command(words.iter().skip(1).map(|word| word.to_string_lossy()));
        Self { config, on_terminal, command, opening: None }
    }

    /// Whether a command that has a bench should open it, given that it has no `-o`.
    pub fn is_interactive(&self, output: &Output) -> bool {
        self.on_terminal && output.format.is_none() && output.report.is_none()
    }

    /// Has the workbench open on `bench`.
    pub fn open(&mut self, tab: Tab, bench: impl Bench) {
        self.opening = Some(Opening::at(tab, bench));
    }

    /// The format that was asked for; failing that, text for a person and `piped` for a program.
    pub fn format(&self, output: &Output, piped: Format) -> Format {
        output.format.unwrap_or(if self.on_terminal { Format::Text } else { piped })
    }

    /// Writes the report, if one was asked for, and prints the results. Each form is made only if
    /// it is needed.
    pub fn emit(
        &self,
        output: &Output,
        piped: Format,
        page: impl FnOnce() -> Page,
        sheet: impl FnOnce() -> Sheet,
        json: impl FnOnce() -> Value,
    ) -> Result<()> {
        let page = std::cell::LazyCell::new(page);
        if let Some(path) = &output.report {
            store::write(path, page.html(&self.command).as_bytes())?;
        }
        match self.format(output, piped) {
            Format::Text if self.on_terminal => show(&wrapped(&page.to_string())),
            Format::Text => print(|out| write!(out, "{}", *page)),
            Format::Csv if self.on_terminal => show(&String::from_utf8(sheet().csv()?)?),
            Format::Csv => print(|out| sheet().write_csv(out)),
            Format::Json if self.on_terminal => show(&format!("{:#}", json())),
            Format::Json => print(|out| writeln!(out, "{:#}", json())),
        }
    }
}

/// A page with its sentences broken between words to suit the terminal. Its tables are indented,
/// and stay as they are.
fn wrapped(page: &str) -> String {
    let width =
        crossterm::terminal::size().map_or(usize::MAX, |(columns, _)| columns.max(40).into());
    let line = |line: &str| match line.starts_with(' ') {
        true => format!("{line}\n"),
        false => textwrap::fill(line, width) + "\n",
    };
    page.lines().map(line).collect()
}

/// Writes to standard output through a buffer.
pub fn print(write: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> Result<()> {
    let mut out = BufWriter::new(io::stdout().lock());
    write(&mut out)?;
    Ok(out.flush()?)
}

/// Prints text that holds users' words to a terminal, with nothing in it that would be obeyed.
pub fn show(lines: &str) -> Result<()> {
    print(|out| lines.lines().try_for_each(|line| writeln!(out, "{}", text::printable(line))))
}

/// Tells the user something, on standard error.
pub fn notice(message: impl AsRef<str>) {
    for line in message.as_ref().lines() {
        // If standard error is closed, there is nobody to tell.
        let _ = writeln!(io::stderr(), "{}", text::printable(line));
    }
}

/// A finding, with each remedy as the option to pass.
pub fn worded(finding: &Finding) -> String {
    finding.worded(|Remedy { setting, value, .. }| {
        let words = [Some(format!("--{}", setting.name())), value.clone()];
        Some(text::command(words.into_iter().flatten()).replacen("tacit", "pass", 1))
    })
}

/// Tells the user of a finding, on standard error.
pub fn tell(finding: &Finding) {
    notice(worded(finding));
}

/// A bar on standard error, if that is a terminal. It clears itself when it is dropped.
pub fn progress(label: &'static str, total: usize) -> ProgressBar {
    let style = ProgressStyle::with_template("{msg} {wide_bar} {percent}% {elapsed}");
    ProgressBar::new(total as u64)
        .with_style(style.unwrap_or_else(|_| ProgressStyle::default_bar()))
        .with_message(label)
        .with_finish(ProgressFinish::AndClear)
}

/// Reads a table, and passes on the reader's notices.
pub fn read_table(source: &Source, reading: &Reading) -> Result<Table> {
    let table = Table::read(source, &reading.options())?;
    table.notices().iter().for_each(super::shell::tell);
    Ok(table)
}

/// Refuses, before any work is done, a result that would replace an input or has no folder to go in.
pub fn check_destinations<'a>(
    results: impl IntoIterator<Item = &'a Option<std::path::PathBuf>>,
    inputs: &[&Path],
) -> Result<()> {
    let mut taken: Vec<_> = inputs.iter().filter_map(|input| input.canonicalize().ok()).collect();
    for path in results.into_iter().flatten() {
        let whole = path.canonicalize().or_else(|_| std::path::absolute(path))?;
        let name = path.display();
        if taken.contains(&whole) {
            return Err(wrong_call(format!(
                "{name} is already in use by this command; choose another name"
            )));
        }
        anyhow::ensure!(
            whole.parent().is_some_and(Path::is_dir),
            "{name} cannot be written: its folder does not exist"
        );
        taken.push(whole);
    }
    Ok(())
}
