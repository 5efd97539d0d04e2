//! The commands: a file for each, on the options and the shell that they share.

mod evaluate;
mod explain;
mod flares;
mod forecast;
mod options;
mod panel;
mod plan;
mod predict;
mod rate;
mod setup;
mod shell;
mod solve;
mod sweep;
mod train;

use std::ffi::OsString;
use std::io::{self, IsTerminal};
use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::Result;
use clap::{Parser, Subcommand};

use self::options::Reading;
use self::shell::Shell;
use crate::config::Config;
use crate::tui::{self, Workbench};
use crate::{Error, ErrorKind};

/// A terminal workbench for small neural expert systems
///
/// With no command, Tacit opens the workbench: on its bundled examples, or with FILE in the bench
/// that fits it. Wherever a file is asked for, - is standard input, and example:flares,
/// example:proposals, example:ridership and example:maze name the examples.
#[derive(Parser)]
#[command(name = "tacit", version, max_term_width = 100)]
#[command(override_usage = "tacit [OPTIONS] [FILE]\n       tacit <COMMAND> [OPTIONS]")]
struct Arguments {
    #[command(subcommand)]
    command: Option<Command>,
    /// A table, model, domain, study, series, maze or region report
    file: Option<PathBuf>,
    /// Read settings from this file instead of your usual one
    #[arg(long, global = true, value_name = "FILE", display_order = 900)]
    config: Option<PathBuf>,
    /// The seed of every random choice
    #[arg(long, global = true, value_name = "N", display_order = 899)]
    seed: Option<u64>,
    #[command(flatten)]
    reading: Reading,
}

#[derive(Subcommand)]
enum Command {
    /// Train a network on a table, and score it on rows that it did not see
    Train(Box<train::Train>),
    /// Compare hidden sizes, rates and momenta over several seeds
    ///
    /// The cells are compared within the training rows: on a third of them, or by --folds. The best
    /// is then trained again, and scored on held-out rows that had no part in choosing it. With no
    /// lists, the grid is one around the method's usual values.
    Sweep(Box<sweep::Sweep>),
    /// Print a table with a model's predictions added
    ///
    /// Columns are matched by name. Each target T adds T_pred: an event's probability, a class's
    /// name or a number. A class, or an event with named values, also adds T_p_VALUE for each value.
    /// A knowledge base adds rating_pred, rating_low and rating_high.
    Predict(predict::Predict),
    /// Score a model against known outcomes
    Evaluate(evaluate::Evaluate),
    /// Show which inputs matter and a model's rules, or its reasons for each row of a table
    Explain(Box<explain::Explain>),
    /// Forecast solar flares from NOAA's Solar Region Summary
    Flares(flares::Flares),
    /// Forecast time series, with intervals and the reasons for each value
    Forecast(Box<forecast::Forecast>),
    /// Print the few cases that show every criterion's effect
    ///
    /// The plan is the smallest orthogonal main-effect plan that Tacit can build, verified by counting.
    /// Where forbidden combinations rule that out, it is a D-efficient plan.
    Plan(plan::Plan),
    /// Turn an expert's ratings of cases into a knowledge base
    ///
    /// On a terminal this opens the Rate bench. With --format json, or in a pipe, a program is the
    /// expert: each case is printed as a line of JSON, and a line with its rating is read. --format text
    /// prints what has been learned so far, and --format csv the ratings. Every rating is kept in the
    /// study, so the same command goes on where it left off.
    Rate(Box<rate::Rate>),
    /// Compare a study's experts, and learn their consensus
    Panel(Box<panel::Panel>),
    /// Find a plan in a maze, a puzzle or a state space of your own
    Solve(Box<solve::Solve>),
    /// Print the default settings, and say where your own file goes
    Config,
    /// Print a shell's completion script
    Completions { shell: clap_complete::Shell },
    /// Print the manual page
    Man,
}

impl Command {
    fn run(self, shell: &mut Shell) -> Result<()> {
        match self {
            Self::Train(command) => command.run(shell),
            Self::Sweep(command) => command.run(shell),
            Self::Predict(command) => command.run(shell),
            Self::Evaluate(command) => command.run(shell),
            Self::Explain(command) => command.run(shell),
            Self::Flares(command) => command.run(shell),
            Self::Forecast(command) => command.run(shell),
            Self::Plan(command) => command.run(shell),
            Self::Rate(command) => command.run(shell),
            Self::Panel(command) => command.run(shell),
            Self::Solve(command) => command.run(shell),
            Self::Config => setup::config(shell),
            Self::Completions { shell } => setup::completions(shell),
            Self::Man => setup::man(),
        }
    }
}

/// Runs the program on its arguments. The status is 1 for a failed job and 2 for a wrong call.
pub fn main() -> ExitCode {
    let outcome = run(std::env::args_os(), io::stdout().is_terminal());
    let Err(error) = outcome.and_then(|workbench| workbench.map_or(Ok(()), tui::run)) else {
        return ExitCode::SUCCESS;
    };
    if let Some(usage) = error.downcast_ref::<clap::Error>() {
        usage.exit();
    }
    let mut causes = error.chain().filter_map(|cause| cause.downcast_ref::<io::Error>());
    if causes.any(|cause| cause.kind() == io::ErrorKind::BrokenPipe) {
        return ExitCode::SUCCESS;
    }
    let fault = error.downcast_ref::<Error>();
    let context = error.chain().take_while(|cause| !cause.is::<Error>()).map(|it| it.to_string());
    let faults = fault.map(|it| Vec::from_iter(it.faults().iter().map(shell::worded)).join("\n"));
    shell::notice(format!("error: {}", Vec::from_iter(context.chain(faults)).join(": ")));
    ExitCode::from(if fault.is_some_and(|it| it.kind() == ErrorKind::Setting) { 2 } else { 1 })
}

/// Runs a command line, the program's name first. A command that opens the workbench returns it,
/// ready to be shown; none does unless `on_terminal`.
pub fn run(
    words: impl IntoIterator<Item = impl Into<OsString>>,
    on_terminal: bool,
) -> Result<Option<Workbench>> {
    let words: Vec<OsString> = words.into_iter().map(Into::into).collect();
    let arguments = Arguments::try_parse_from(&words)?;
    // A broken file must not stop the commands that help to mend it.
    let mut config = match arguments.command {
        Some(Command::Config) if arguments.config.is_none() => Config::defaults()?,
        _ => Config::load(arguments.config.as_deref())?,
    };
    config.seed = arguments.seed.unwrap_or(config.seed);
    let mut shell = Shell::new(config, &words, on_terminal);
    let reading = arguments.reading.options();
    match (arguments.command, arguments.file) {
        (Some(command), None) if reading == Default::default() => command.run(&mut shell)?,
        (Some(_), _) => return Err(shell::wrong_call("put the command first, then its options")),
        (None, _) if !on_terminal => {
            return Err(shell::wrong_call(
                "the workbench needs a terminal; tacit --help lists the commands that do not",
            ));
        }
        (None, Some(file)) => shell.opening = Some(tui::open(&file, &reading, &shell.config)?),
        (None, None) => return Ok(Some(Workbench::new(shell.config, None))),
    }
    Ok(shell.opening.map(|opening| Workbench::new(shell.config, Some(opening))))
}
