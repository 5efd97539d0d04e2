//! `solve`: plans through a world.

use std::cell::OnceCell;
use std::io::{self, Write};
use std::path::PathBuf;

use anyhow::Result;

use super::common::{self, under};
use super::value::Choice;
use super::{Common, Content, Env, Form, Opt, Options, Outcome, Spec, title};
use crate::config::Config;
use crate::data::ReadOptions;
use crate::neurosolver::Learning;
use crate::report::solve::{Tally, plan_page, words, write_csv, write_json, write_trace};
use crate::solve::{
    ColumnNames, Graph, Knowledge, MAX_EXPLORATION, Maze, Plan, Planner, Prefer, Problem, Settings,
    Solver, Terrain, World, read_scenario,
};
use crate::{Error, Method};

/// The lengths of a walk to choose from. A trace of the last but one stays under 100 MB.
pub const EXPLORATIONS: &[f64] =
    &[20., 50., 100., 200., 500., 1e3, 2e3, 5e3, 2e4, 1e5, 5e5, MAX_EXPLORATION as f64];

impl Choice for Prefer {}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Solve {
    pub input: Input,
    pub from: Option<String>,
    pub to: Vec<String>,
    pub scenario: Option<PathBuf>,
    pub method: Option<Method>,
    pub prefer: Option<Prefer>,
    pub learning: Option<Learning>,
    pub explore: Option<u32>,
    pub trace: Option<PathBuf>,
    pub common: Common,
}

/// The world, and how to read it.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Input {
    pub world: PathBuf,
    pub columns: ColumnNames,
    pub reading: ReadOptions,
}

impl Options for Input {
    fn options(&mut self) -> Vec<Opt<'_>> {
        let help = "A text maze, a Moving AI .map, hanoi:N, blocks:N, a table of from,to or a log of case,state";
        let columns = &mut self.columns;
        let log = [
            Opt::new("case", &mut columns.case, "The column of a log that names each sequence")
                .label("Case")
                .role("case"),
            Opt::new("state", &mut columns.state, "The column of a log that holds the states")
                .label("State")
                .role("state"),
            Opt::new(
                "time",
                &mut columns.time,
                "The column of a log that puts each sequence in order",
            )
            .label("Time")
            .role("time"),
        ];
        let transitions = [
            Opt::new("cost", &mut columns.cost, "The column that holds each move's cost")
                .label("Cost")
                .role("cost"),
            Opt::new(
                "count",
                &mut columns.count,
                "The column that holds how often each move was seen",
            )
            .label("Count")
            .role("count"),
        ];
        [Opt::argument("world", &mut self.world, help)]
            .into_iter()
            .chain(under("Event logs", log))
            .chain(under("Tables of transitions", transitions))
            .chain(self.reading.options())
            .collect()
    }
}

impl Options for Solve {
    fn options(&mut self) -> Vec<Opt<'_>> {
        let method = self.method.unwrap_or_default();
        let own = [
            common::method(
                &mut self.method,
                "The default method weighs moves by cost or chance; the paper's, by learned strength",
            ),
            Opt::new("prefer", &mut self.prefer, "The plan that the default method looks for")
                .label("Prefer")
                .section("solve")
                .only(Method::Default, method),
            Opt::new("learning", &mut self.learning, "The learning rule of the paper's method")
                .label("Learning")
                .takes("RULE")
                .section("solve")
                .only(Method::Paper, method),
            Opt::new(
                "explore",
                &mut self.explore,
                "Plan only with what the rat learns by wandering for so many moves",
            )
            .label("Explore")
            .takes("MOVES")
            .steps(EXPLORATIONS)
            .otherwise("0")
            .range(0.0..=MAX_EXPLORATION.into()),
            Opt::new(
                "from",
                &mut self.from,
                "The state to start in: x,y in a maze, AAB in Hanoi, AC/B in blocks, or a name",
            )
            .label("From")
            .takes("STATE")
            .dashed(),
            Opt::new("to", &mut self.to, "A goal. Given several, the plan goes to the best one")
                .label("To")
                .takes("STATE")
                .dashed(),
            Opt::new("scen", &mut self.scenario, "Solve every problem of a Moving AI scenario")
                .label("Scenario")
                .reads("FILE")
                .excludes(&["from", "to", "trace"]),
            Opt::new("trace", &mut self.trace, "Write every step of the run as JSON Lines")
                .writes(Form::Trace, "FILE"),
        ];
        own.into_iter().chain(self.common.options()).chain(self.input.options()).collect()
    }
}

impl Input {
    pub fn read(&self, env: &Env) -> Result<Terrain, Error> {
        let drawn = match Terrain::puzzle(&self.world.to_string_lossy()) {
            Some(puzzle) => puzzle?,
            None => {
                let env = env.holding(&self.world)?;
                let source = env.source(&self.world)?;
                if !Maze::is_in(&source) {
                    let table = env.table(&self.world, &self.reading)?;
                    let graph = env.telling(|notices| Graph::read(&table, &self.columns, notices));
                    return graph.map(Terrain::new);
                }
                Terrain::new(Maze::read(&source)?)
            }
        };
        match self.columns == ColumnNames::default() {
            true => Ok(drawn),
            false => Err(Error::setting("this world is no table, so it has no columns to name")),
        }
    }
}

impl Solve {
    pub fn params(&self, config: &Config) -> Settings {
        let Self { prefer, learning, .. } = self.configured(config);
        Settings { prefer: prefer.unwrap_or_default(), learning: learning.unwrap_or_default() }
    }

    /// The scenario's problems, or else the one that `pose` makes of the start and the goals.
    pub fn problems(
        &self,
        terrain: &Terrain,
        pose: impl Fn(&Terrain, Option<&str>, &[String]) -> Result<Problem, Error>,
        env: &Env,
    ) -> Result<Vec<Problem>, Error> {
        match &self.scenario {
            Some(path) => read_scenario(&*env.source(path)?, terrain),
            None => Ok(vec![pose(terrain, self.from.as_deref(), &self.to)?]),
        }
    }

    /// A rat at the start of a problem.
    pub fn solver(&self, terrain: Terrain, problem: Problem, config: &Config) -> Solver {
        let seed = self.common.seed(config);
        let knowledge =
            self.explore.map_or(Knowledge::Whole, |moves| Knowledge::Explored { moves, seed });
        let preference = self.params(config).preference(self.method.unwrap_or_default());
        Solver::new(terrain, problem, preference, knowledge)
    }
}

impl Spec for Solve {
    fn about(&self) -> &'static str {
        "Find a plan in a maze, a puzzle or a state space of your own"
    }

    fn common(&self) -> &Common {
        &self.common
    }

    fn opens_bench(&self, asks_for_results: bool) -> bool {
        !asks_for_results
    }

    fn run(&self, env: &Env) -> Result<Box<dyn Outcome>> {
        let terrain = self.input.read(env)?;
        let problems = self.problems(&terrain, Terrain::problem, env)?;
        // For a scenario too, since this is where a rat that explores does its learning.
        let first = Solved::new(self, self.solver(terrain, problems[0].clone(), env.config));
        Ok(match self.scenario {
            Some(_) => Box::new(Scenario { first, problems, tally: OnceCell::new() }),
            None => Box::new(first),
        })
    }
}

/// One problem, run to its end.
pub struct Solved {
    title: String,
    solver: Solver,
    plan: Option<Plan>,
}

impl Solved {
    pub fn new(spec: &Solve, mut solver: Solver) -> Self {
        Self { title: title(&spec.input.world), plan: solver.run(), solver }
    }
}

impl Outcome for Solved {
    fn content<'a>(&'a self, form: Form, env: &'a Env) -> Result<Content<'a>> {
        let Self { title, solver, plan } = self;
        Ok(match form {
            Form::Trace => Content::stream(|out| write_trace(out, solver.clone())),
            Form::Csv | Form::Json => {
                if plan.is_none() {
                    env.say(words::no_way(solver));
                }
                let answer = [(solver.problem(), plan.clone())].into_iter();
                Content::stream(move |out| write_rows(form, out, solver.terrain().world(), answer))
            }
            _ => Content::Page(plan_page(title, solver)),
        })
    }
}

/// Many problems. Their plans are made as they are written, and only a tally is kept.
struct Scenario {
    first: Solved,
    problems: Vec<Problem>,
    tally: OnceCell<Tally>,
}

impl Scenario {
    fn solve(&self, form: Form, out: &mut dyn Write, env: &Env) -> io::Result<&Tally> {
        let (solver, mut tally) = (&self.first.solver, Tally::default());
        let (world, all) = (solver.terrain().world(), self.problems.len() as f64);
        let plans =
            Planner::new(solver.connections(), solver.preference()).plan_each(&self.problems);
        let answers = self.problems.iter().zip(plans).zip(1..).map(|((problem, plan), done)| {
            env.face.progress("Solving", f64::from(done) / all);
            tally.add(world, problem, plan.as_ref());
            (problem, plan)
        });
        write_rows(form, out, world, answers)?;
        Ok(self.tally.get_or_init(|| tally))
    }
}

impl Outcome for Scenario {
    fn content<'a>(&'a self, form: Form, env: &'a Env) -> Result<Content<'a>> {
        if matches!(form, Form::Csv | Form::Json) {
            return Ok(Content::stream(move |out| {
                self.solve(form, out, env).map(|tally| env.say(tally.summary()))
            }));
        }
        let tally = self.tally.get().map_or_else(|| self.solve(form, &mut io::sink(), env), Ok)?;
        Ok(Content::Page(tally.page(&self.first.title, self.first.solver.preference())))
    }
}

/// Takes every answer, and writes it if the form is one of rows.
fn write_rows<'a>(
    form: Form,
    out: &mut dyn Write,
    world: &dyn World,
    mut answers: impl Iterator<Item = (&'a Problem, Option<Plan>)>,
) -> io::Result<()> {
    match form {
        Form::Csv => write_csv(out, world, answers),
        Form::Json => write_json(out, world, answers),
        _ => answers.try_for_each(|_| Ok(())),
    }
}
