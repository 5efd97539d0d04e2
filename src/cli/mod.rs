//! The command line: it parses into a job, and then runs that job or opens its bench.

mod grammar;
mod interview;
mod setup;
mod shell;
#[cfg(test)]
mod tests;

use std::ffi::OsString;
use std::io::{self, IsTerminal};
use std::process::ExitCode;

use anyhow::Result;

use self::grammar::{Call, Launch};
use self::shell::Shell;
use crate::config::Config;
use crate::job::{self, Env, Format, Job, Options};
use crate::tui::{self, Workbench};
use crate::{Error, ErrorKind};

/// Runs the program on its arguments. The status is 1 for a failed job and 2 for a wrong call.
pub fn main() -> ExitCode {
    let outcome = run(std::env::args_os(), tui::can_draw());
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
    shell::notice(format!("error: {}", job::describe(&error, shell::worded)));
    let kind = error.downcast_ref().map(Error::kind);
    ExitCode::from(if kind == Some(ErrorKind::Setting) { 2 } else { 1 })
}

/// Runs a command line, the program's name first. A command that opens the workbench returns it,
/// ready to be shown; none does unless the terminal `can_draw` it.
pub fn run(
    words: impl IntoIterator<Item = impl Into<OsString> + Clone>,
    can_draw: bool,
) -> Result<Option<Workbench>> {
    let (Launch { config: file, seed, .. }, call) = grammar::parse(words)?;
    // A broken file must not stop the command that helps to mend it.
    let mut config = match (&call, &file) {
        (Call::Config, None) => Config::defaults()?,
        _ => Config::load(file.as_deref())?,
    };
    job::check_config(&config)?;
    seed.inspect(|seed| config.set("seed", seed.to_string()));
    match call {
        Call::Workbench(_) if !can_draw => Err(Error::setting(
            "the workbench needs a terminal; tacit --help lists the commands that do not",
        ))?,
        Call::Workbench(input) => return opening(|| Workbench::on_input(config, input)),
        Call::Job(job) => {
            job.check(&config, &Vec::from_iter(file))?;
            if can_draw && job.opens_bench() {
                return opening(|| Workbench::on_job(config, job));
            }
            // On a worker, a job starts its parallel steps without waking another thread for each.
            rayon::scope(|_| run_to_end(&job.configured(&config), &config))?;
        }
        Call::Config => setup::config(&config)?,
        Call::Completions(shell) => setup::completions(shell)?,
        Call::Man => setup::man()?,
    }
    Ok(None)
}

fn opening(open: impl FnOnce() -> Result<Workbench>) -> Result<Option<Workbench>> {
    Shell::new(true).timing("Opening", open).map(Some)
}

fn run_to_end(job: &Job, config: &Config) -> Result<()> {
    let (shell, spec) = (Shell::new(io::stdout().is_terminal()), job.spec());
    let env = Env::new(config, &shell);
    let usual = if shell.on_terminal { Format::Text } else { spec.piped() };
    let format = spec.common().format.unwrap_or(usual);
    if let Job::Rate(rate) = job
        && format == Format::Json
        && !rate.asks_nothing()
    {
        return job.save(&interview::hold(rate, &shell, &env)?, &env);
    }
    let outcome = shell.timing("Working", || spec.run(&env))?;
    job.save(&*outcome, &env)?;
    if spec.only_writes() && spec.common().format.is_none() {
        return Ok(());
    }
    shell.print(format == Format::Text, |out| job.write(&*outcome, format.into(), &env, out))
}
