//! `tacit panel`: a study's experts side by side, and their consensus.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use clap::Args;

use super::options::{Format, Output, Reading};
use super::shell::{Shell, check_destinations, progress, read_table, wrong_call};
use crate::Method;
use crate::data::Source;
use crate::elicit::{self, Domain, KnowledgeBase, Params, Protocol};
use crate::report::rate::{Consensus, Shortlist};
use crate::store::model::Model;
use crate::store::study::Study;
use crate::tui::Tab;
use crate::tui::rate::Rate;

/// The steps of the progress bar.
const STEPS: usize = 100;

#[derive(Args)]
pub struct Panel {
    /// A study's folder, or the domain of a study that is kept in the usual place
    study: PathBuf,
    #[command(flatten)]
    options: Options,
}

// What `rate` and `panel` both take.
#[derive(Args)]
pub struct Options {
    /// The default method learns from every rating; the paper's, from the plan and counter-examples
    #[arg(long, default_value_t)]
    pub method: Method,
    /// The paper's test tolerance, as a share of the scale
    #[arg(long, value_name = "SHARE")]
    tolerance: Option<f64>,
    /// Rank the real alternatives in this table
    #[arg(long, value_name = "TABLE")]
    rank: Option<PathBuf>,
    /// Save the knowledge base
    #[arg(short = 'o', long = "output", value_name = "MODEL", help_heading = "Results")]
    pub model: Option<PathBuf>,
    #[command(flatten)]
    pub output: Output,
    #[command(flatten)]
    pub reading: Reading,
}

impl Panel {
    pub fn run(self, shell: &mut Shell) -> Result<()> {
        let Self { study: path, options } = self;
        let params = options.params(shell)?;
        let study = Study::open(&path, None, &shell.config.studies_folder())?;
        options.check_destinations(&study, &[&path])?;
        let shortlist = options.shortlist(study.domain())?;
        if shell.on_terminal && !options.asks_for_results() {
            shell.open(Tab::Rate, Rate::new(study, params, shortlist).at_panel());
            return Ok(());
        }
        report(&study, params, shortlist.as_ref(), &options, shell)
    }
}

/// Learns every expert's knowledge base and the panel's, and prints and saves what is asked for.
pub fn report(
    study: &Study,
    params: Params,
    shortlist: Option<&Shortlist>,
    options: &Options,
    shell: &Shell,
) -> Result<()> {
    let mut notices = Vec::new();
    let experts = study.records(&mut notices)?;
    notices.iter().for_each(super::shell::tell);
    let bar = progress("Learning", STEPS);
    let watcher = |share: f64| {
        bar.set_position((share * STEPS as f64) as u64);
        true
    };
    let panel = elicit::Panel::new(study.domain(), &experts, params, &watcher);
    bar.finish_and_clear();
    let consensus = Consensus::new(panel.with_context(|| study.folder().display().to_string())?);
    if shell.format(&options.output, Format::Text) != Format::Text {
        consensus.notices().iter().for_each(super::shell::tell);
    }
    options.save(&consensus.valuation.knowledge)?;
    shell.emit(
        &options.output,
        Format::Text,
        || consensus.page(shortlist),
        || {
            shortlist.map_or_else(
                || consensus.experts_sheet(usize::MAX),
                |it| consensus.valuation.rank(it).sheet,
            )
        },
        || consensus.json(shortlist),
    )
}

impl Options {
    pub fn params(&self, shell: &Shell) -> Result<Params> {
        let mut protocol = shell.config.rate;
        match (self.tolerance, self.method) {
            (Some(_), Method::Default) => {
                return Err(wrong_call("--tolerance needs --method paper"));
            }
            (Some(share), _) => {
                protocol.tolerance = Protocol::check_tolerance(share).map_err(wrong_call)?
            }
            (None, _) => {}
        }
        Ok(Params { method: self.method, seed: shell.config.seed, protocol })
    }

    /// Refuses a result that would replace an input, or any of the study's own files.
    pub fn check_destinations(&self, study: &Study, inputs: &[&Path]) -> Result<()> {
        let own = study.files()?;
        let others = own.iter().chain(&self.rank).map(PathBuf::as_path);
        let inputs: Vec<&Path> = others.chain(inputs.iter().copied()).collect();
        check_destinations([&self.model, &self.output.report], &inputs)
    }

    pub fn asks_for_files(&self) -> bool {
        self.model.is_some() || self.output.report.is_some()
    }

    pub fn asks_for_results(&self) -> bool {
        self.asks_for_files() || self.output.format.is_some()
    }

    pub fn shortlist(&self, domain: &Domain) -> Result<Option<Shortlist>> {
        let Some(path) = &self.rank else { return Ok(None) };
        let shortlist = Shortlist::new(domain, read_table(&Source::read(path)?, &self.reading)?)?;
        shortlist.alternatives.notices().iter().for_each(super::shell::tell);
        Ok(Some(shortlist))
    }

    pub fn save(&self, knowledge: &KnowledgeBase) -> Result<()> {
        let Some(path) = &self.model else { return Ok(()) };
        Ok(Model::from(knowledge.clone()).save(path)?)
    }
}
