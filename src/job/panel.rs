//! `panel`: a study's experts side by side, and their consensus.

use std::path::PathBuf;
use std::sync::Arc;

use anyhow::{Context as _, Result};

use super::common::{self, under};
use super::{Common, Content, Env, Form, Job, Opt, Options, Outcome, Spec};
use crate::config::Config;
use crate::data::ReadOptions;
use crate::elicit::{self, Domain, Params, Protocol};
use crate::report::rate::{Consensus, Shortlist};
use crate::store::study::Study;
use crate::{Error, Method};

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Panel {
    pub study: PathBuf,
    pub fitting: Fitting,
}

/// How ratings are learned from, and what is made of the result. `rate` takes the same.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Fitting {
    pub method: Option<Method>,
    pub tolerance: Option<f64>,
    pub training_tolerance: Option<f64>,
    pub epochs: Option<usize>,
    pub hidden: Option<usize>,
    pub rank: Option<PathBuf>,
    pub top: Option<usize>,
    pub model: Option<PathBuf>,
    pub reading: ReadOptions,
    pub common: Common,
}

impl Options for Fitting {
    fn options(&mut self) -> Vec<Opt<'_>> {
        let method = self.method.unwrap_or_default();
        let has_alternatives = self.rank.is_some();
        let shares = &[0.025, 0.05, 0.1, 0.15, 0.2, 0.3, 0.5];
        let paper = [
            Opt::new(
                "tolerance",
                &mut self.tolerance,
                "A check that is off by more than this share of the scale is a counter-example",
            )
            .label("Tolerance")
            .takes("SHARE")
            .steps(shares),
            Opt::new(
                "training-tolerance",
                &mut self.training_tolerance,
                "Training stops when no error is larger than this share of the scale",
            )
            .label("Training tolerance")
            .takes("SHARE")
            .steps(shares),
            Opt::new("epochs", &mut self.epochs, "Training stops after so many epochs in any case")
                .label("Epochs")
                .takes("N")
                .range(1.0..=1e5),
            Opt::new("hidden", &mut self.hidden, "Hidden units")
                .label("Hidden units")
                .takes("N")
                .range(1.0..=100.0),
        ];
        let help = "The default method learns from every rating; the paper's, from the plan and counter-examples";
        [common::method(&mut self.method, help)]
            .into_iter()
            .chain(
                under("The paper's method", paper)
                    .map(|it| it.section("rate").only(Method::Paper, method)),
            )
            .chain([
                Opt::new("rank", &mut self.rank, "Rank the real alternatives in this table")
                    .label("Alternatives")
                    .reads("TABLE"),
                Opt::new("top", &mut self.top, "How many alternatives are to be chosen. Adds p_top, the chance of being among them")
                    .label("How many to choose")
                    .takes("N")
                    .otherwise("1")
                    .range(1.0..=1e6)
                    .steps(&[1., 2., 3., 4., 5., 8., 10., 15., 20., 30., 50., 100.])
                    .unless(!has_alternatives, "--top needs the alternatives, in --rank"),
                common::model(&mut self.model, "Save the knowledge base"),
            ])
            .chain(self.common.options())
            .chain(self.reading.options())
            .collect()
    }
}

impl Fitting {
    pub fn params(&self, config: &Config) -> Result<Params, Error> {
        // A report shows the paper's method beside the default one, so its settings always count.
        let paper = Self { method: Some(Method::Paper), ..self.clone() }.configured(config);
        let (usual, share) =
            (Protocol::PAPER, |it| Protocol::check_tolerance(it).map_err(Error::setting));
        let protocol = Protocol {
            tolerance: share(paper.tolerance.unwrap_or(usual.tolerance))?,
            training_tolerance: share(
                paper.training_tolerance.unwrap_or(usual.training_tolerance),
            )?,
            epochs: paper.epochs.unwrap_or(usual.epochs),
            hidden: paper.hidden.unwrap_or(usual.hidden),
            ..usual
        };
        Ok(Params {
            method: self.method.unwrap_or_default(),
            seed: self.common.seed(config),
            protocol,
        })
    }

    pub fn shortlist(&self, domain: &Domain, env: &Env) -> Result<Option<Arc<Shortlist>>, Error> {
        let Some(path) = &self.rank else { return Ok(None) };
        let shortlist = Shortlist::new(
            domain,
            Arc::unwrap_or_clone(env.table(path, &self.reading)?),
            self.top,
        )?;
        env.tell(shortlist.alternatives.notices());
        Ok(Some(Arc::new(shortlist)))
    }

    /// Learns every expert's knowledge base, and the panel's.
    pub(super) fn consensus(
        &self,
        study: &Study,
        shortlist: Option<Arc<Shortlist>>,
        env: &Env,
    ) -> Result<Agreed> {
        let experts = env.telling(|notices| study.records(notices))?;
        let panel = elicit::Panel::new(
            study.domain(),
            &experts,
            self.params(env.config)?,
            &env.watcher("Learning"),
        );
        let consensus =
            Consensus::new(panel.with_context(|| study.folder().display().to_string())?);
        Ok(Agreed { consensus, shortlist })
    }
}

impl Options for Panel {
    fn options(&mut self) -> Vec<Opt<'_>> {
        let help = "A study's folder, or the domain of a study that is kept in the usual place";
        [Opt::argument("study", &mut self.study, help)]
            .into_iter()
            .chain(self.fitting.options())
            .collect()
    }
}

impl Spec for Panel {
    fn about(&self) -> &'static str {
        "Compare a study's experts, and learn their consensus"
    }

    fn common(&self) -> &Common {
        &self.fitting.common
    }

    fn opens_bench(&self, asks_for_results: bool) -> bool {
        !asks_for_results
    }

    fn check(&self, config: &Config) -> Result<(), Error> {
        self.fitting.params(config).map(drop)
    }

    fn run(&self, env: &Env) -> Result<Box<dyn Outcome>> {
        let study = Study::open(&self.study, None, &env.config.studies_folder())?;
        Job::from(self.clone()).check_destinations(&study.files()?)?;
        env.tell(&study.notices());
        let shortlist = self.fitting.shortlist(study.domain(), env)?;
        Ok(Box::new(self.fitting.consensus(&study, shortlist, env)?))
    }
}

pub struct Agreed {
    pub consensus: Consensus,
    pub shortlist: Option<Arc<Shortlist>>,
}

impl Outcome for Agreed {
    fn content<'a>(&'a self, form: Form, env: &'a Env) -> Result<Content<'a>> {
        let (consensus, shortlist) = (&self.consensus, self.shortlist.as_deref());
        if matches!(form, Form::Csv | Form::Json) {
            // A page has these among its sentences.
            env.tell(&consensus.notices());
        }
        Ok(match (form, shortlist) {
            (Form::Model, _) => Content::Model((*consensus.valuation.knowledge).clone().into()),
            (Form::Csv, Some(shortlist)) => {
                Content::Sheet(consensus.valuation.rank(shortlist).sheet)
            }
            (Form::Csv, None) => Content::Sheet(consensus.experts_sheet(usize::MAX)),
            (Form::Json, _) => Content::Json(consensus.json(shortlist)),
            _ => Content::Page(consensus.page(shortlist)),
        })
    }
}
