//! The grammar of the command line, made from the jobs' declarations.

use std::ffi::{OsStr, OsString};
use std::path::PathBuf;

use anyhow::Result;
use clap::builder::{PossibleValue, ValueParser};
use clap::{Arg, ArgAction, ArgMatches, Command, value_parser};

use crate::Error;
use crate::data::ReadOptions;
use crate::job::{self, Arity, Job, Meaning, Opt, Options};

const ABOUT: &str = "A terminal workbench for small neural expert systems\n\n\
    With no command, Tacit opens the workbench: on its bundled examples, or with FILE in the bench \
    that fits it. Wherever a file is asked for, - is standard input, and example:flares, \
    example:proposals, example:ridership and example:maze name the examples.";
/// Options that may stand before a command, or after it.
const GLOBAL: [&str; 2] = ["seed", "config"];

/// What a command line asks for.
#[derive(Debug, PartialEq)]
pub enum Call {
    /// The workbench, perhaps on a file that is to be read in this way.
    Workbench(Option<(PathBuf, ReadOptions)>),
    Job(Job),
    Config,
    Completions(clap_complete::Shell),
    Man,
}

/// The options of the program itself.
#[derive(Clone, Default)]
pub struct Launch {
    pub config: Option<PathBuf>,
    pub seed: Option<u64>,
    file: Option<PathBuf>,
    reading: ReadOptions,
}

impl Options for Launch {
    fn options(&mut self) -> Vec<Opt<'_>> {
        let own = [
            Opt::argument(
                "file",
                &mut self.file,
                "A table, model, domain, study, series, maze or region report",
            ),
            job::seed(&mut self.seed),
            Opt::new(
                "config",
                &mut self.config,
                "Read settings from this file instead of your usual one",
            )
            .reads("FILE"),
        ];
        own.into_iter().chain(self.reading.options()).collect()
    }
}

/// The program with all of its commands.
pub fn program() -> Command {
    let (mut launch, is_global) = (Launch::default(), |option: &Opt| GLOBAL.contains(&option.name));
    let options = launch.options();
    let own = options.iter().flat_map(|option| {
        let place = move |arg: Arg| {
            if is_global(option) { arg.global(true).display_order(900) } else { arg }
        };
        arguments(option).map(place)
    });
    let command = |mut job: Job| {
        let command = described(Command::new(job.name()), job.spec().about());
        command.args(job.options().iter().filter(|it| !is_global(it)).flat_map(arguments))
    };
    let shell = Arg::new("SHELL").required(true).value_parser(value_parser!(clap_complete::Shell));
    described(Command::new("tacit"), ABOUT)
        .version(env!("CARGO_PKG_VERSION"))
        .max_term_width(100)
        .override_usage("tacit [OPTIONS] [FILE]\n       tacit <COMMAND> [OPTIONS]")
        .args(own)
        .subcommands(Job::all().into_iter().map(command))
        .subcommands([
            Command::new("config")
                .about("Print the default settings, and say where your own file goes"),
            Command::new("completions").about("Print a shell's completion script").arg(shell),
            Command::new("man").about("Print the manual page"),
        ])
}

/// Reads a command line, the program's name first.
pub fn parse(
    words: impl IntoIterator<Item = impl Into<OsString> + Clone>,
) -> Result<(Launch, Call)> {
    let matches = program().try_get_matches_from(words)?;
    let launch = filled(Launch::default(), &matches)?;
    let Some((name, matches)) = matches.subcommand() else {
        let input = launch.file.clone().map(|file| (file, launch.reading.clone()));
        return Ok((launch, Call::Workbench(input)));
    };
    if launch.file.is_some() || launch.reading != ReadOptions::default() {
        Err(Error::setting("put the command first, then its options"))?;
    }
    let call = match Job::all().into_iter().find(|job| job.name() == name) {
        Some(job) => Call::Job(filled(job, matches)?),
        None if name == "config" => Call::Config,
        None if name == "man" => Call::Man,
        None => Call::Completions(*matches.get_one("SHELL").unwrap_or(&clap_complete::Shell::Bash)),
    };
    Ok((launch, call))
}

fn described(command: Command, about: &'static str) -> Command {
    match about.split_once("\n\n") {
        Some((line, _)) => command.about(line).long_about(about),
        None => command.about(about),
    }
}

/// The argument for an option, and the one that negates it, if it has that.
fn arguments(option: &Opt) -> impl Iterator<Item = Arg> + use<> {
    let flag = |name: String| Arg::new(name.clone()).long(name).help_heading(option.heading);
    let switch = |arg: Arg| arg.num_args(0).default_missing_value("true").action(ArgAction::Set);
    let placeholder = if option.placeholder.is_empty() { option.name } else { option.placeholder };
    let choices = option.field.choices().into_iter().map(|(name, help)| match help {
        "" => PossibleValue::new(name),
        help => PossibleValue::new(name).help(help),
    });
    let arity = option.field.arity();
    let arg = match option.is_positional {
        true => Arg::new(option.name).required(matches!(arity, Arity::Required | Arity::List)),
        false => flag(option.name.into()).short(option.short),
    };
    let arg = match arity {
        _ if arity == Arity::Switch || option.negation.is_some() => switch(arg),
        Arity::Tristate => switch(arg).num_args(0..=1).require_equals(true).value_name(placeholder),
        _ => {
            let parser = match option.meaning {
                Meaning::Input | Meaning::Folder | Meaning::Output(_) => ValueParser::path_buf(),
                _ if choices.len() > 0 => choices.collect::<Vec<_>>().into(),
                _ => ValueParser::os_string(),
            };
            let has_choices = !option.field.choices().is_empty();
            arg.value_name(placeholder.to_uppercase().replace(".HTML", ".html"))
                .value_parser(parser)
                .ignore_case(has_choices)
                .value_delimiter((has_choices && option.has_commas).then_some(','))
                .allow_negative_numbers(!option.is_positional)
                .allow_hyphen_values(option.takes_dashes)
                .action(if arity == Arity::List { ArgAction::Append } else { ArgAction::Set })
        }
    };
    let negation = option.negation.map(|help| {
        let arg = switch(flag(format!("no-{}", option.name))).default_missing_value("false");
        arg.help(help).conflicts_with(option.name)
    });
    [arg.help(option.help)].into_iter().chain(negation)
}

/// `spec` with each option set as it was typed.
fn filled<T: Options>(mut spec: T, matches: &ArgMatches) -> Result<T, Error> {
    for mut option in spec.options() {
        let names =
            [Some(option.name.into()), option.negation.map(|_| format!("no-{}", option.name))];
        let typed: Vec<&OsStr> =
            names.iter().flatten().filter_map(|name| matches.get_raw(name)).flatten().collect();
        option.set(&typed).map_err(|advice| {
            let typed = typed.join(OsStr::new(" "));
            Error::setting(format!("--{} cannot be \"{}\"", option.name, typed.display()))
                .advising(advice)
        })?;
    }
    Ok(spec)
}
