//! `tacit solve`: plans through a world.

use std::io::{self, Write};
use std::path::PathBuf;

use anyhow::Result;
use clap::{Args, value_parser};

use super::options::{Format, Output, Reading};
use super::shell::{self, Shell, notice, wrong_call};
use crate::Finding;
use crate::Method;
use crate::data::Source;
use crate::neurosolver::Learning;
use crate::report::Page;
use crate::report::solve::{Tally, plan_page, words, write_csv, write_json, write_trace};
use crate::solve::{
    ColumnNames, Knowledge, MAX_EXPLORATION, Plan, Planner, Prefer, Problem, Settings, Shape,
    Terrain, World, read_scenario,
};
use crate::store;
use crate::tui::Tab;
use crate::tui::solve::{self, Setup};

#[derive(Args)]
pub struct Solve {
    /// A text maze, a Moving AI .map, hanoi:N, blocks:N, a table of from,to or a log of case,state
    world: PathBuf,
    /// The state to start in: x,y in a maze, AAB in Hanoi, AC/B in blocks, or a name
    #[arg(long, value_name = "STATE", allow_hyphen_values = true)]
    from: Option<String>,
    /// A goal. Given several, the plan goes to the best one
    #[arg(long, value_name = "STATE", allow_hyphen_values = true)]
    to: Vec<String>,
    /// Solve every problem of a Moving AI scenario
    #[arg(long, value_name = "FILE", conflicts_with_all = ["from", "to", "trace"])]
    scen: Option<PathBuf>,
    /// The default method weighs moves by cost or chance; the paper's, by learned strength
    #[arg(long, default_value_t)]
    method: Method,
    /// The plan that the default method looks for
    #[arg(long)]
    prefer: Option<Prefer>,
    /// The learning rule of the paper's method
    #[arg(long, value_name = "RULE")]
    learning: Option<Learning>,
    /// Plan only with what the rat learns by wandering for so many moves
    #[arg(long, value_name = "MOVES", value_parser = value_parser!(u32).range(..=i64::from(MAX_EXPLORATION)))]
    explore: Option<u32>,
    /// Write every step of the run as JSON Lines
    #[arg(long, value_name = "FILE")]
    trace: Option<PathBuf>,
    /// The column of a log that names each sequence
    #[arg(long, value_name = "COLUMN", help_heading = "Event logs")]
    case: Option<String>,
    /// The column of a log that holds the states
    #[arg(long, value_name = "COLUMN", help_heading = "Event logs")]
    state: Option<String>,
    /// The column of a log that puts each sequence in order
    #[arg(long, value_name = "COLUMN", help_heading = "Event logs")]
    time: Option<String>,
    /// The column that holds each move's cost
    #[arg(long, value_name = "COLUMN", help_heading = "Tables of transitions")]
    cost: Option<String>,
    /// The column that holds how often each move was seen
    #[arg(long, value_name = "COLUMN", help_heading = "Tables of transitions")]
    count: Option<String>,
    #[command(flatten)]
    output: Output,
    #[command(flatten)]
    reading: Reading,
}

impl Solve {
    pub fn run(self, shell: &mut Shell) -> Result<()> {
        let settings = self.settings(shell.config.solve.settings())?;
        let inputs: Vec<_> =
            [&self.world].into_iter().chain(&self.scen).map(PathBuf::as_path).collect();
        shell::check_destinations([&self.output.report, &self.trace], &inputs)?;
        let is_interactive = shell.is_interactive(&self.output) && self.trace.is_none();
        let (terrain, notices) = self.terrain()?;
        notices.iter().for_each(super::shell::tell);
        if self.columns() != ColumnNames::default()
            && !matches!(terrain.world().shape(), Shape::Graph)
        {
            return Err(wrong_call("this world is no table, so it has no columns to name"));
        }
        let seed = shell.config.seed;
        let setup = Setup {
            name: self.world.to_string_lossy().into_owned(),
            columns: self.columns(),
            problems: self.problems(&terrain, is_interactive)?,
            terrain,
            method: self.method,
            settings,
            knowledge: self
                .explore
                .map_or(Knowledge::Whole, |moves| Knowledge::Explored { moves, seed }),
        };
        if is_interactive {
            shell.open(Tab::Solve, solve::Solve::new(setup, &shell.config).saying(notices));
            Ok(())
        } else if self.scen.is_some() {
            self.solve_each(&setup, shell)
        } else {
            self.solve_one(&setup, shell)
        }
    }

    fn settings(&self, usual: Settings) -> Result<Settings> {
        match (self.method, self.prefer, self.learning) {
            (Method::Paper, Some(_), _) => Err(wrong_call(
                "the paper's method has no --prefer: it follows the strongest connections",
            )),
            (Method::Default, _, Some(_)) => Err(wrong_call("--learning needs --method paper")),
            (_, prefer, learning) => Ok(Settings {
                prefer: prefer.unwrap_or(usual.prefer),
                learning: learning.unwrap_or(usual.learning),
            }),
        }
    }

    /// The world, and the notices that reading it raised.
    fn terrain(&self) -> Result<(Terrain, Vec<Finding>)> {
        if let Some(puzzle) = Terrain::puzzle(&self.world.to_string_lossy()) {
            return Ok((puzzle?, Vec::new()));
        }
        Ok(Terrain::read(&Source::read(&self.world)?, &self.reading.options(), &self.columns())?)
    }

    fn columns(&self) -> ColumnNames {
        let [case, state, time, cost, count] =
            [&self.case, &self.state, &self.time, &self.cost, &self.count].map(Option::clone);
        ColumnNames { case, state, time, cost, count }
    }

    fn problems(&self, terrain: &Terrain, is_interactive: bool) -> Result<Vec<Problem>> {
        if let Some(path) = &self.scen {
            return Ok(read_scenario(&Source::read(path)?, terrain)?);
        }
        let pose = if is_interactive { Terrain::suggest } else { Terrain::problem };
        Ok(vec![pose(terrain, self.from.as_deref(), &self.to)?])
    }

    fn solve_one(&self, setup: &Setup, shell: &Shell) -> Result<()> {
        let mut solver = setup.solver();
        let plan = solver.run();
        if let Some(path) = &self.trace {
            let mut bytes = Vec::new();
            write_trace(&mut bytes, solver.clone())?;
            store::write(path, &bytes)?;
        }
        if plan.is_none() && self.format() != Format::Text {
            notice(words::no_way(&solver));
        }
        self.print_rows(shell, setup.terrain.world(), [(solver.problem(), plan)].into_iter())?;
        self.show_page(shell, || plan_page(setup.title(), &solver))
    }

    fn solve_each(&self, setup: &Setup, shell: &Shell) -> Result<()> {
        let (world, mut solver, mut tally) =
            (setup.terrain.world(), setup.solver(), Tally::default());
        // This is where a rat that explores does its learning.
        solver.run();
        let bar = shell::progress("Solving", setup.problems.len());
        let plans =
            Planner::new(solver.connections(), solver.preference()).plan_each(&setup.problems);
        let answers = setup.problems.iter().zip(bar.wrap_iter(plans));
        self.print_rows(
            shell,
            world,
            answers.inspect(|(problem, plan)| tally.add(world, problem, plan.as_ref())),
        )?;
        bar.finish_and_clear();
        if self.format() != Format::Text {
            notice(tally.summary());
        }
        self.show_page(shell, || tally.page(setup.title(), solver.preference()))
    }

    fn format(&self) -> Format {
        self.output.format.unwrap_or(Format::Text)
    }

    /// Takes every answer, and prints them as they come if the format is one of rows.
    fn print_rows<'a>(
        &self,
        shell: &Shell,
        world: &dyn World,
        answers: impl Iterator<Item = (&'a Problem, Option<Plan>)>,
    ) -> Result<()> {
        let write = |out: &mut dyn Write| -> io::Result<()> {
            match self.format() {
                Format::Csv => write_csv(out, world, answers),
                Format::Json => write_json(out, world, answers),
                Format::Text => {
                    answers.for_each(drop);
                    Ok(())
                }
            }
        };
        if !shell.on_terminal {
            return shell::print(write);
        }
        let mut bytes = Vec::new();
        write(&mut bytes)?;
        shell::show(&String::from_utf8(bytes)?)
    }

    /// Writes the report and prints the text, as far as they are asked for.
    fn show_page(&self, shell: &Shell, page: impl FnOnce() -> Page) -> Result<()> {
        let page = std::cell::LazyCell::new(page);
        if let Some(path) = &self.output.report {
            store::write(path, page.html(&shell.command).as_bytes())?;
        }
        match self.format() {
            Format::Text => shell::print(|out| write!(out, "{}", *page)),
            Format::Csv | Format::Json => Ok(()),
        }
    }
}
