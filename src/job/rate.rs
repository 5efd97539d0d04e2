//! `rate`: one expert's ratings, taken at the bench, from a sheet, or from a program.

use std::path::PathBuf;
use std::sync::Arc;

use anyhow::{Context as _, Result};
use rayon::prelude::*;
use serde_json::json;

use super::common;
use super::panel::Fitting;
use super::{Common, Content, Env, Form, Format, Job, Opt, Options, Outcome, Spec};
use crate::config::Config;
use crate::data::fold;
use crate::elicit::{Import, MIN_RATINGS, Params, Responses, Session};
use crate::report::rate::{Analysis, Shortlist, questionnaire, ratings_sheet, words};
use crate::report::{Page, text};
use crate::store::study::Study;
use crate::{Error, Finding, Method, Setting};

/// A sheet is searched for slips if it has at most so many experts. A panel finds them in any case.
const SEARCHED: usize = 200;

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Rate {
    pub domain: PathBuf,
    pub expert: Option<String>,
    pub study: Option<PathBuf>,
    pub limit: Option<usize>,
    pub import: Option<PathBuf>,
    pub repeats: Option<usize>,
    pub questionnaire: Option<PathBuf>,
    pub fitting: Fitting,
}

impl Options for Rate {
    fn options(&mut self) -> Vec<Opt<'_>> {
        let mut options = self.fitting.options();
        let repeats = Opt::new(
            "repeats",
            &mut self.repeats,
            "Ask so many cases a second time, unannounced, to measure the expert's consistency",
        )
        .label("Repeats")
        .takes("N")
        .otherwise("0")
        .range(0.0..=100.0)
        .steps(&[0., 1., 2., 3., 5., 10.])
        .section("rate");
        // Beside the method, at the top of the settings panel.
        options.insert(1, repeats);
        options.extend([
            Opt::argument("domain", &mut self.domain, "A domain's TOML file, or a study's folder"),
            Opt::new("expert", &mut self.expert, "Who rates")
                .label("Expert")
                .takes("NAME")
                .otherwise("nobody"),
            Opt::new(
                "study",
                &mut self.study,
                "The folder for the ratings, in place of one in your data directory",
            )
            .label("Study")
            .folder(),
            Opt::new(
                "limit",
                &mut self.limit,
                "Stop asking once the expert has so many ratings in all",
            )
            .label("Limit")
            .takes("N")
            .otherwise("none")
            .steps(&[10., 20., 30., 40., 50., 75., 100.]),
            Opt::new(
                "import",
                &mut self.import,
                "Add a table's ratings, and ask nothing: a row for each rating, or for each person",
            )
            .label("Import")
            .reads("TABLE"),
            common::questionnaire(
                &mut self.questionnaire,
                "Write a page on which the expert rates their next round, and ask nothing",
            ),
        ]);
        options
    }
}

/// A study, ready for an expert.
pub struct Loaded {
    pub study: Study,
    /// A session with no ratings, which holds the plan and the hyperparameters.
    pub blank: Session,
    pub shortlist: Option<Arc<Shortlist>>,
}

impl Rate {
    pub fn params(&self, config: &Config) -> Result<Params, Error> {
        let mut params = self.fitting.params(config)?;
        params.protocol.repeats = self.configured(config).repeats.unwrap_or_default();
        Ok(params)
    }

    pub fn load(&self, env: &Env) -> Result<Loaded, Error> {
        let study = Study::open(&self.domain, self.study.as_deref(), &env.config.studies_folder())?;
        Job::from(self.clone()).check_destinations(&study.files()?)?;
        env.tell(&study.notices());
        let shortlist = self.fitting.shortlist(study.domain(), env)?;
        let blank = Session::new(study.domain().clone(), "", self.params(env.config)?);
        Ok(Loaded { study, blank, shortlist })
    }

    /// Whether it only takes in a sheet or sends one out.
    pub fn asks_nothing(&self) -> bool {
        self.import.is_some() || self.questionnaire.is_some()
    }

    pub fn expert(&self) -> Result<&str, Error> {
        let refusal = || Error::setting("say who rates").asking(Setting::Expert, "with their name");
        self.expert.as_deref().ok_or_else(refusal)
    }

    /// Adds the sheet's ratings, if there is one, to their experts' journals. Returns those experts.
    pub fn import(&self, study: &Study, blank: &Session, env: &Env) -> Result<Vec<String>> {
        let Some(sheet) = &self.import else { return Ok(Vec::new()) };
        let table = env.table(sheet, &self.fitting.reading)?;
        let (domain, expert) = (study.domain(), self.expert.as_deref());
        let Responses { experts, blanks, .. } = if Responses::is_survey(domain, &table) {
            let responses = Responses::read_survey(domain, blank.plan(), &table, expert)?;
            env.say(format!(
                "Each row is read as one person, and the numbered columns as the cases of the plan with seed {}.",
                blank.params().seed
            ));
            responses
        } else {
            Responses::read(domain, &table, expert)?
        };
        for (name, _) in &experts {
            let refusal = |error| Error::new(table.name(), format!("\"{name}\": {error}"));
            Study::check_name(name).map_err(refusal)?;
        }
        let (mut imports, mut sessions) = (Vec::new(), Vec::new());
        for (name, rows) in &experts {
            env.face.progress("Importing", imports.len() as f64 / experts.len() as f64);
            let (mut journal, mut contents) = study.journal(name)?;
            let import = Import::new(&contents.record, rows)?;
            journal.append(&import.events)?;
            import.events.iter().for_each(|event| contents.record.apply(event.clone()));
            sessions.push(blank.resume(&contents.expert, contents.record));
            imports.push((name.as_str(), import));
        }
        env.say(format!(
            "{} The study is {}",
            words::imported(&imports, blanks),
            study.folder().display()
        ));
        let concerns = |(session, (_, import)): (&Session, &(&str, Import))| {
            let knowledge = (experts.len() <= SEARCHED).then(|| session.fit(Method::Default).ok());
            let notice = |(id, sentence): (Option<u64>, String)| match id
                .and_then(|it| import.lines.get(&it))
            {
                Some(&line) => Finding::new(sentence).located(table.name(), Some(line)),
                None => Finding::new(sentence),
            };
            Vec::from_iter(
                words::concerns(session, knowledge.flatten().as_ref()).into_iter().map(notice),
            )
        };
        env.tell(&sessions.par_iter().zip(&imports).flat_map_iter(concerns).collect::<Vec<_>>());
        Ok(experts.into_iter().map(|it| it.0).collect())
    }

    /// What an expert's ratings teach. Too few are a fault only if a file is asked for.
    pub fn learn(
        &self,
        session: Session,
        shortlist: Option<Arc<Shortlist>>,
        env: &Env,
    ) -> Result<Rated> {
        let asks_for_files = self.fitting.model.is_some() || self.common().report.is_some();
        let is_due = session.can_learn() || asks_for_files;
        let analysis = is_due.then(|| Analysis::new(&session)).transpose()?;
        // An import has told of these, with their lines.
        let concerns =
            analysis.iter().filter(|_| self.import.is_none()).flat_map(Analysis::concerns);
        concerns.for_each(|sentence| env.say(sentence));
        let freed = analysis.iter().flat_map(|it| words::freed_orders(&it.valuation.knowledge));
        freed.for_each(|sentence| env.say(sentence));
        let analysis = match analysis {
            Some(analysis) if self.common().report.is_some() => Some(analysis.with_rival()?),
            analysis => analysis,
        };
        Ok(Rated { session, analysis, shortlist })
    }
}

impl Spec for Rate {
    fn about(&self) -> &'static str {
        "Turn an expert's ratings of cases into a knowledge base\n\n\
         On a terminal this opens the Rate bench. With --format json, or in a pipe, a program is the \
         expert: each case is printed as a line of JSON, and a line with its rating is read. --format text \
         prints what has been learned so far, and --format csv the ratings. Every rating is kept in the \
         study, so the same command goes on where it left off."
    }

    fn common(&self) -> &Common {
        &self.fitting.common
    }

    fn only_writes(&self) -> bool {
        self.questionnaire.is_some() && self.fitting.rank.is_none()
    }

    fn piped(&self) -> Format {
        if self.asks_nothing() { Format::Text } else { Format::Json }
    }

    /// Its files are written when the expert leaves.
    fn opens_bench(&self, _: bool) -> bool {
        self.common().format.is_none() && !self.asks_nothing()
    }

    fn check(&self, config: &Config) -> Result<(), Error> {
        self.expert.as_deref().map_or(Ok(()), Study::check_name).and(self.params(config).map(drop))
    }

    fn run(&self, env: &Env) -> Result<Box<dyn Outcome>> {
        let Loaded { study, blank, shortlist } = self.load(env)?;
        let imported = self.import(&study, &blank, env)?;
        let asks_for_results = shortlist.is_some() || Job::from(self.clone()).asks_for_results();
        let expert = match (&self.expert, &imported[..]) {
            (None, []) if self.questionnaire.is_some() => {
                return Ok(Box::new(self.learn(blank, shortlist, env)?));
            }
            (_, []) => self.expert()?,
            (Some(named), _) if imported.iter().any(|it| fold(it) == fold(named)) => named,
            (Some(named), _) if study.recall(named)?.is_some() => named,
            (_, [only]) => only,
            _ if self.questionnaire.is_some() => self.expert()?,
            _ if asks_for_results => {
                return Ok(Box::new(self.fitting.consensus(&study, shortlist, env)?));
            }
            _ => {
                let command = text::command(["panel", &study.folder().to_string_lossy()]);
                env.say(format!("To compare the experts, run {command}"));
                return Ok(Box::new(()));
            }
        };
        let contents = study.recall(expert)?;
        if contents.is_none() && self.questionnaire.is_some() {
            let session = blank.resume(expert, blank.record().clone());
            return Ok(Box::new(self.learn(session, shortlist, env)?));
        }
        let contents = contents
            .with_context(|| format!("{expert} has no ratings in {}", study.folder().display()))?;
        env.tell(&contents.notices);
        Ok(Box::new(self.learn(blank.resume(&contents.expert, contents.record), shortlist, env)?))
    }
}

pub struct Rated {
    session: Session,
    /// There are none with too few ratings.
    pub analysis: Option<Analysis>,
    shortlist: Option<Arc<Shortlist>>,
}

impl Outcome for Rated {
    fn content<'a>(&'a self, form: Form, env: &'a Env) -> Result<Content<'a>> {
        let (session, shortlist) = (&self.session, self.shortlist.as_deref());
        Ok(match (form, &self.analysis, shortlist) {
            (Form::Csv, Some(analysis), Some(it)) => {
                Content::Sheet(analysis.valuation.rank(it).sheet)
            }
            (Form::Questionnaire, analysis, _) => {
                let knowledge = analysis.as_ref().map(|it| &*it.valuation.knowledge);
                let (page, sentence) = questionnaire(session, knowledge);
                env.say(sentence);
                Content::stream(move |out| out.write_all(page.as_bytes()))
            }
            (Form::Csv, ..) => Content::Sheet(ratings_sheet(session)),
            (Form::Model, ..) => Content::Model((*session.knowledge()?).clone().into()),
            (Form::Json, Some(analysis), _) => Content::Json(analysis.json(shortlist)),
            (Form::Json, None, _) => Content::Json(
                json!({"expert": session.expert(), "ratings": session.ratings().len()}),
            ),
            (_, Some(analysis), _) => Content::Page(analysis.page(shortlist)),
            (_, None, _) => {
                let mut page = Page::new(session.domain().title());
                page.text(format!("A knowledge base needs at least {MIN_RATINGS} ratings."));
                Content::Page(page)
            }
        })
    }
}
