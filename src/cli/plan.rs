//! `tacit plan`: the cases to put to an expert first.

use std::path::PathBuf;

use anyhow::Result;
use clap::{ArgGroup, Args};

use super::options::{Format, Output};
use super::shell::{Shell, check_destinations, notice, wrong_call};
use crate::elicit::{Domain, Plan as Cases};
use crate::report::rate::{blank_sheet, plan_json, plan_page, plan_sheet, words};
use crate::store::study::Study;

#[derive(Args)]
#[command(group(ArgGroup::new("criteria").required(true).args(["domain", "levels"])))]
pub struct Plan {
    /// A domain's TOML file, or a study's folder
    domain: Option<PathBuf>,
    /// Each criterion's number of levels, in place of a domain
    #[arg(long, value_name = "N", value_delimiter = ',')]
    levels: Vec<usize>,
    /// Add an empty rating column, to fill in for `tacit rate --import`
    #[arg(long)]
    blank: bool,
    /// Like --blank, with rows for each of these experts
    #[arg(long, value_name = "NAME", value_delimiter = ',')]
    experts: Vec<String>,
    #[command(flatten)]
    output: Output,
}

impl Plan {
    pub fn run(self, shell: &mut Shell) -> Result<()> {
        check_destinations([&self.output.report], &Vec::from_iter(self.domain.as_deref()))?;
        let domain = match &self.domain {
            Some(path) => Study::open(path, None, &shell.config.studies_folder())?.domain().clone(),
            None => Domain::with_levels(&self.levels).map_err(|it| wrong_call(it.to_string()))?,
        };
        let plan = Cases::new(&domain, shell.config.seed);
        let sheet = match self.blank || !self.experts.is_empty() {
            true => blank_sheet(&domain, &plan, &self.experts),
            false => plan_sheet(&domain, &plan),
        };
        if shell.format(&self.output, Format::Csv) == Format::Csv {
            notice(words::plan(&domain, &plan));
        }
        let page = || plan_page(&domain, &plan, sheet.clone());
        shell.emit(&self.output, Format::Csv, page, || sheet.clone(), || plan_json(&plan, &sheet))
    }
}
