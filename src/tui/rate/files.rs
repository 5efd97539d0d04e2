//! The files that the bench writes: exports, what the command line asked for, and new domains.

use std::path::{Path, PathBuf};

use anyhow::{Context as _, Result, ensure};

use super::{Rate, RateView, from_path};
use crate::Method;
use crate::elicit::{Domain, KnowledgeBase, MIN_RATINGS};
use crate::report::rate::{Analysis, blank_sheet, ratings_sheet};
use crate::report::text;
use crate::store::{self, model::Model};
use crate::tui::dialog::resolve;
use crate::tui::{Context, Export, Field, Tab};

/// The files to write when the expert leaves.
#[derive(Default)]
pub struct Deliveries {
    pub model: Option<PathBuf>,
    /// With the command line that asked for it.
    pub report: Option<(PathBuf, String)>,
}

impl Rate {
    pub(super) fn files(&self) -> Vec<Export> {
        let (blank, shortlist) = (self.blank.clone(), self.ranking.shortlist());
        let mut files = Vec::new();
        match (&self.desk, self.panel.consensus().cloned()) {
            (Some(desk), _) if self.view != RateView::Panel => {
                let [for_report, for_model, for_sheet] = [(); 3].map(|()| desk.session().clone());
                if for_sheet.ratings().len() >= MIN_RATINGS {
                    let command =
                        self.command(&["rate", "--expert", for_sheet.expert(), "--format", "text"]);
                    let page = move || {
                        Ok(Analysis::new(&for_report)?.with_rival()?.page(shortlist.as_deref()))
                    };
                    files.push(Export::report(command, page));
                    files.push(model("The knowledge base", move || {
                        Ok((*for_model.knowledge()?).clone())
                    }));
                }
                files.push(Export::new("The ratings, as CSV", "ratings.csv", move || {
                    Ok(ratings_sheet(&for_sheet).csv()?)
                }));
            }
            (_, Some(consensus)) => {
                let knowledge = consensus.valuation.knowledge.clone();
                files.push(Export::report(self.command(&["panel"]), move || {
                    Ok(consensus.page(shortlist.as_deref()))
                }));
                files.push(model("The consensus knowledge base", move || Ok((*knowledge).clone())));
            }
            _ => {}
        }
        if let Some((valuation, shortlist)) =
            self.valuation().cloned().zip(self.ranking.shortlist())
        {
            let sheet = move || Ok(valuation.rank(&shortlist).sheet.csv()?);
            files.push(Export::new(
                "The ranking, with a column for each criterion",
                "ranking.csv",
                sheet,
            ));
        }
        let sheet = move || Ok(blank_sheet(blank.domain(), blank.plan(), &[]).csv()?);
        files.push(Export::new("The plan, as a sheet to fill in", "plan.csv", sheet));
        files
    }

    /// Writes what the command line asked for, once.
    pub(super) fn deliver(&mut self) -> Result<()> {
        let Deliveries { model, report } = std::mem::take(&mut self.deliveries);
        let Some(first) = model.as_ref().or(report.as_ref().map(|it| &it.0)) else { return Ok(()) };
        let unwritten = || format!("{} is not written", first.display());
        let desk = self.desk.as_ref().context("no expert was chosen").with_context(unwritten)?;
        let analysis = Analysis::new(desk.session()).with_context(unwritten)?;
        if let Some(path) = &model {
            Model::from((*analysis.valuation.knowledge).clone()).save(path)?;
        }
        if let Some((path, command)) = &report {
            let page = analysis.with_rival()?.page(self.ranking.shortlist().as_deref());
            store::write(path, page.html(command).as_bytes())?;
        }
        Ok(())
    }

    /// Frees the desk. The files that were asked for are of the first expert to have rated.
    pub(super) fn stand_up(&mut self) -> Result<()> {
        if self.desk.as_ref().is_some_and(|desk| desk.session().ratings().len() >= MIN_RATINGS) {
            self.deliver()?;
        }
        self.change_desk(None);
        Ok(())
    }

    /// Opens a domain in the user's editor, and then in the bench. A new one starts as the template.
    pub(super) fn write_domain(&self, cx: &mut Context) {
        let own = self.study.source();
        let field = Field::suggesting(
            self.drafted.as_deref().or(own).map_or("domain.toml".into(), Path::to_string_lossy),
        );
        cx.ask(
            "The domain's file. A new name starts from a template.",
            field,
            |bench: &mut Self, name, cx| {
                let path = resolve(&cx.folder, name);
                ensure!(
                    path.extension().is_some_and(|it| it == "toml"),
                    "A domain's name ends in .toml."
                );
                if !path.exists() {
                    store::write(&path, Domain::TEMPLATE.as_bytes())?;
                }
                bench.drafted = Some(path.clone());
                cx.edit(path.clone(), move |bench: &mut Self, cx| {
                    // An edit of this study's domain stays with this study, wherever that is kept.
                    let study = bench
                        .study
                        .source()
                        .filter(|own| *own == path)
                        .map(|_| bench.study.folder().to_owned());
                    cx.open(Tab::Rate, move |config| from_path(&path, study.as_deref(), config));
                    Ok(())
                });
                Ok(())
            },
        );
    }

    /// The command line that makes a report again.
    fn command(&self, start: &[&str]) -> String {
        let params = self.blank.params();
        let mut words: Vec<String> = start.iter().map(|&word| word.into()).collect();
        words.insert(1, self.study.folder().display().to_string());
        words.extend([format!("--method={}", params.method), format!("--seed={}", params.seed)]);
        words.extend(
            (params.method == Method::Paper)
                .then(|| format!("--tolerance={}", params.protocol.tolerance)),
        );
        words.extend(self.ranking.shortlist().map(|it| format!("--rank={}", it.source())));
        text::command(words.into_iter().chain(["--report=report.html".into()]))
    }
}

fn model(
    label: &str,
    knowledge: impl FnOnce() -> Result<KnowledgeBase> + Send + 'static,
) -> Export {
    Export::new(format!("{label}, as a model"), "knowledge.json", move || {
        Ok(Model::from(knowledge()?).to_json()?)
    })
}
