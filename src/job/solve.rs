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
use crate::report::solve::{
    PlanLengths, log, plan_page, words, write_csv, write_json, write_trace,
};
use crate::solve::{
    ColumnNames, Exploration, Graph, LogAnalysis, MAX_EXPLORATION, Maze, Params, Plan, Prefer,
    Problem, Solver, Terrain, World, read_scenario,
};
use crate::{Error, Method};

/// The lengths of a walk to choose from. A trace of the last but one stays under 100 MB.
pub const EXPLORATIONS: &[f64] =
    &[20., 50., 100., 200., 500., 1e3, 2e3, 5e3, 2e4, 1e5, 5e5, MAX_EXPLORATION as f64];

impl Choice for Prefer {}
impl Choice for Part {}

/// The table that CSV and JSON hold.
#[derive(
    Clone,
    Copy,
    Debug,
    Default,
    PartialEq,
    Eq,
    strum::Display,
    strum::EnumMessage,
    strum::VariantArray,
)]
#[strum(serialize_all = "kebab-case")]
pub enum Part {
    /// The plan
    #[default]
    Plan,
    /// Each state of a log, with its chance of reaching the goal and its time to get there
    States,
    /// Each route that a log's cases took to the goal
    Routes,
}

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
    pub show: Option<Part>,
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
                .excludes(&["from", "to", "show", "trace"]),
            Opt::new("show", &mut self.show, "The table that CSV or JSON holds").takes("PART"),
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
    pub fn params(&self, config: &Config) -> Params {
        let Self { method, prefer, learning, .. } = self.configured(config);
        Params {
            method: method.unwrap_or_default(),
            prefer: prefer.unwrap_or_default(),
            learning: learning.unwrap_or_default(),
        }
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
        let exploration = self.explore.map(|moves| Exploration { moves, seed });
        let objective = self.params(config).objective(terrain.kind());
        Solver::new(terrain, problem, objective, exploration)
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
        !asks_for_results && self.show.is_none()
    }

    fn run(&self, env: &Env) -> Result<Box<dyn Outcome>> {
        let terrain = self.input.read(env)?;
        let problems = self.problems(&terrain, Terrain::problem, env)?;
        // For a scenario too, since this is where a rat that explores does its learning.
        let first = Solved::new(self, self.solver(terrain, problems[0].clone(), env.config))?;
        Ok(match self.scenario {
            Some(_) => Box::new(Scenario { first, problems, lengths: OnceCell::new() }),
            None => Box::new(first),
        })
    }
}

/// One problem, run to its end.
pub struct Solved {
    title: String,
    solver: Solver,
    plan: Option<Plan>,
    log: Option<LogAnalysis>,
    part: Part,
}

impl Solved {
    pub fn new(spec: &Solve, mut solver: Solver) -> Result<Self, Error> {
        let (plan, part) = (solver.run(), spec.show.unwrap_or_default());
        let terrain = solver.terrain();
        let analyse = |log| LogAnalysis::new(terrain.world(), log, solver.problem());
        let log = terrain.kind().log().map(analyse).transpose()?;
        if log.is_none() && part != Part::Plan {
            return Err(Error::setting(format!("--show {part} needs a log of events")));
        }
        Ok(Self { title: title(&spec.input.world), solver, plan, log, part })
    }
}

impl Outcome for Solved {
    fn content<'a>(&'a self, form: Form, env: &'a Env) -> Result<Content<'a>> {
        let Self { title, solver, plan, log, part } = self;
        let (terrain, plan) = (solver.terrain(), plan.as_ref());
        Ok(match (form, log, part) {
            (Form::Trace, ..) => Content::stream(|out| write_trace(out, solver.clone())),
            (Form::Csv | Form::Json, Some(log), Part::States) => {
                Content::Sheet(log::states_sheet(log))
            }
            (Form::Csv | Form::Json, Some(log), Part::Routes) => {
                Content::Sheet(log::routes_sheet(terrain.world(), log))
            }
            (Form::Csv | Form::Json, ..) => {
                if plan.is_none() {
                    env.say(words::no_way(solver));
                }
                let more =
                    log.as_ref().map_or(Vec::new(), |log| log::plan_columns(terrain, log, plan));
                let answer = [(solver.problem(), plan.cloned())].into_iter();
                Content::stream(move |out| write_rows(form, out, terrain.world(), &more, answer))
            }
            _ => Content::Page(plan_page(title, solver, plan, log.as_ref())),
        })
    }
}

/// Many problems. Their plans are made as they are written, and only their lengths are kept.
struct Scenario {
    first: Solved,
    problems: Vec<Problem>,
    lengths: OnceCell<PlanLengths>,
}

impl Scenario {
    fn solve(&self, form: Form, out: &mut dyn Write, env: &Env) -> io::Result<&PlanLengths> {
        let (solver, mut lengths) = (&self.first.solver, PlanLengths::default());
        let (world, all) = (solver.terrain().world(), self.problems.len() as f64);
        let planner = solver.planner(solver.objective());
        let plans = planner.solve_each(&self.problems);
        let answers = self.problems.iter().zip(plans).zip(1..).map(|((problem, plan), done)| {
            env.face.progress("Solving", f64::from(done) / all);
            lengths.add(world, problem, plan.as_ref());
            (problem, plan)
        });
        write_rows(form, out, world, &[], answers)?;
        Ok(self.lengths.get_or_init(|| lengths))
    }
}

impl Outcome for Scenario {
    fn content<'a>(&'a self, form: Form, env: &'a Env) -> Result<Content<'a>> {
        if matches!(form, Form::Csv | Form::Json) {
            return Ok(Content::stream(move |out| {
                self.solve(form, out, env).map(|lengths| env.say(lengths.summary()))
            }));
        }
        let lengths =
            self.lengths.get().map_or_else(|| self.solve(form, &mut io::sink(), env), Ok)?;
        Ok(Content::Page(lengths.page(&self.first.title, self.first.solver.objective())))
    }
}

/// Takes every answer, and writes it if the form is one of rows.
fn write_rows<'a>(
    form: Form,
    out: &mut dyn Write,
    world: &dyn World,
    more: &[(&str, Option<f64>)],
    mut answers: impl Iterator<Item = (&'a Problem, Option<Plan>)>,
) -> io::Result<()> {
    match form {
        Form::Csv => write_csv(out, world, more, answers),
        Form::Json => write_json(out, world, more, answers),
        _ => answers.try_for_each(|_| Ok(())),
    }
}
