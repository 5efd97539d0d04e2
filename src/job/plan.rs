//! `plan`: the cases to put to an expert first.

use std::path::PathBuf;

use anyhow::Result;

use super::{Common, Content, Env, Form, Format, Opt, Options, Outcome, Spec};
use crate::Error;
use crate::elicit::{self, Domain};
use crate::report::Sheet;
use crate::report::rate::{blank_sheet, plan_json, plan_page, plan_sheet, words};
use crate::store::study::Study;

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Plan {
    pub domain: Option<PathBuf>,
    pub levels: Vec<usize>,
    pub blank: bool,
    pub experts: Vec<String>,
    pub common: Common,
}

impl Options for Plan {
    fn options(&mut self) -> Vec<Opt<'_>> {
        let own = [
            Opt::argument("domain", &mut self.domain, "A domain's TOML file, or a study's folder"),
            Opt::new(
                "levels",
                &mut self.levels,
                "Each criterion's number of levels, in place of a domain",
            )
            .list("N")
            .excludes(&["domain"]),
            Opt::new(
                "blank",
                &mut self.blank,
                "Add an empty rating column, to fill in for `tacit rate --import`",
            ),
            Opt::new(
                "experts",
                &mut self.experts,
                "Like --blank, with rows for each of these experts",
            )
            .list("NAME"),
        ];
        own.into_iter().chain(self.common.options()).collect()
    }
}

impl Plan {
    /// The outcome for a plan that has been made.
    pub fn planned(&self, domain: Domain, plan: elicit::Plan) -> Planned {
        let sheet = match self.blank || !self.experts.is_empty() {
            true => blank_sheet(&domain, &plan, &self.experts),
            false => plan_sheet(&domain, &plan),
        };
        Planned { domain, plan, sheet }
    }
}

impl Spec for Plan {
    fn about(&self) -> &'static str {
        "Print the few cases that show every criterion's effect\n\n\
         The plan is the smallest orthogonal main-effect plan that Tacit can build, verified by counting. \
         Where forbidden combinations rule that out, it is a D-efficient plan."
    }

    fn common(&self) -> &Common {
        &self.common
    }

    fn piped(&self) -> Format {
        Format::Csv
    }

    fn run(&self, env: &Env) -> Result<Box<dyn Outcome>> {
        let domain = match &self.domain {
            Some(path) => Study::open(path, None, &env.config.studies_folder())?.domain().clone(),
            None if self.levels.is_empty() => {
                Err(Error::setting("name a DOMAIN, or give --levels"))?
            }
            None => Domain::with_levels(&self.levels)?,
        };
        let plan = elicit::Plan::new(&domain, self.common.seed(env.config));
        Ok(Box::new(self.planned(domain, plan)))
    }
}

pub struct Planned {
    domain: Domain,
    plan: elicit::Plan,
    sheet: Sheet,
}

impl Outcome for Planned {
    fn content<'a>(&'a self, form: Form, env: &'a Env) -> Result<Content<'a>> {
        let Self { domain, plan, sheet } = self;
        Ok(match form {
            Form::Csv => {
                env.say(words::plan(domain, plan));
                Content::Sheet(sheet.clone())
            }
            Form::Json => Content::Json(plan_json(plan, sheet)),
            _ => Content::Page(plan_page(domain, plan, sheet.clone())),
        })
    }
}
