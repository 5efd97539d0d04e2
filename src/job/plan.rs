//! `plan`: the cases to put to an expert first.

use std::path::PathBuf;

use anyhow::Result;

use super::common;
use super::{Common, Content, Env, Form, Format, Job, Opt, Options, Outcome, Spec};
use crate::Error;
use crate::elicit::{Domain, Params, Session};
use crate::report::Sheet;
use crate::report::rate::{blank_sheet, plan_json, plan_page, plan_sheet, questionnaire, words};
use crate::store::study::Study;

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Plan {
    pub domain: Option<PathBuf>,
    pub levels: Vec<usize>,
    pub blank: bool,
    pub experts: Vec<String>,
    pub questionnaire: Option<PathBuf>,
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
            common::questionnaire(
                &mut self.questionnaire,
                "Write a page on which remote experts rate the plan",
            ),
        ];
        own.into_iter().chain(self.common.options()).collect()
    }
}

impl Plan {
    /// The outcome for the plan of a session that has no ratings.
    pub fn planned(&self, blank: Session) -> Planned {
        let (domain, plan) = (blank.domain(), blank.plan());
        let sheet = match self.blank || !self.experts.is_empty() {
            true => blank_sheet(domain, plan, &self.experts),
            false => plan_sheet(domain, plan),
        };
        Planned { blank, sheet }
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

    fn only_writes(&self) -> bool {
        self.questionnaire.is_some() && !self.blank && self.experts.is_empty()
    }

    fn piped(&self) -> Format {
        Format::Csv
    }

    fn run(&self, env: &Env) -> Result<Box<dyn Outcome>> {
        let domain = match &self.domain {
            Some(path) => {
                let study = Study::open(path, None, &env.config.studies_folder())?;
                Job::from(self.clone()).check_destinations(&study.files()?)?;
                study.domain().clone()
            }
            None if self.levels.is_empty() => {
                Err(Error::setting("name a DOMAIN, or give --levels"))?
            }
            None => Domain::with_levels(&self.levels)?,
        };
        let params = Params { seed: self.common.seed(env.config), ..Params::default() };
        Ok(Box::new(self.planned(Session::new(domain, "", params))))
    }
}

pub struct Planned {
    blank: Session,
    sheet: Sheet,
}

impl Outcome for Planned {
    fn content<'a>(&'a self, form: Form, env: &'a Env) -> Result<Content<'a>> {
        let (domain, plan, sheet) = (self.blank.domain(), self.blank.plan(), &self.sheet);
        Ok(match form {
            Form::Csv => {
                env.say(words::plan(domain, plan));
                Content::Sheet(sheet.clone())
            }
            Form::Questionnaire => {
                let (page, sentence) = questionnaire(&self.blank, None);
                env.say(sentence);
                Content::stream(move |out| out.write_all(page.as_bytes()))
            }
            Form::Json => Content::Json(plan_json(plan, sheet)),
            _ => Content::Page(plan_page(domain, plan, sheet.clone())),
        })
    }
}
