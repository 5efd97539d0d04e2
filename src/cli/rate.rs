//! `tacit rate`: one expert's ratings, taken at the bench, from a sheet, or from a program.

use std::io::{self, BufRead, Read};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use clap::{Args, value_parser};
use serde_json::{Map, Value, json};

use super::options::Format;
use super::panel::{self, Options};
use super::shell::{Shell, notice, print, progress, read_table, show, wrong_call};
use crate::data::{Source, fold};
use crate::elicit::{Import, MIN_RATINGS, Question, Responses, Session};
use crate::report::rate::{Analysis, Shortlist, ratings_sheet, words};
use crate::report::{Page, text};
use crate::store;
use crate::store::study::{Journal, Study};
use crate::tui::Tab;
use crate::tui::rate::{self, Deliveries};

/// No rating is longer. The rest of such a line is passed over, so that it takes no memory.
const MAX_LINE: u64 = 200;

#[derive(Args)]
pub struct Rate {
    /// A domain's TOML file, or a study's folder
    domain: PathBuf,
    /// Who rates
    #[arg(long, value_name = "NAME")]
    expert: Option<String>,
    /// The folder for the ratings, in place of one in your data directory
    #[arg(long, value_name = "DIR")]
    study: Option<PathBuf>,
    /// Stop asking once the expert has so many ratings in all
    #[arg(long, value_name = "N")]
    limit: Option<usize>,
    /// Add a table's ratings, and ask nothing: a column per criterion, rating, and perhaps expert
    #[arg(long, value_name = "TABLE")]
    import: Option<PathBuf>,
    /// Ask so many cases a second time, unannounced, to measure the expert's consistency
    #[arg(long, value_name = "N", value_parser = value_parser!(u8).range(..=100))]
    repeats: Option<u8>,
    #[command(flatten)]
    options: Options,
}

impl Rate {
    pub fn run(self, shell: &mut Shell) -> Result<()> {
        let mut params = self.options.params(shell)?;
        params.protocol.repeats = self.repeats.map_or(params.protocol.repeats, usize::from);
        if let Some(expert) = &self.expert {
            Study::check_name(expert).map_err(|error| wrong_call(error.to_string()))?;
        }
        let study =
            Study::open(&self.domain, self.study.as_deref(), &shell.config.studies_folder())?;
        let inputs: Vec<&Path> =
            [&*self.domain].into_iter().chain(self.import.as_deref()).collect();
        self.options.check_destinations(&study, &inputs)?;
        let shortlist = self.options.shortlist(study.domain())?;
        if shell.on_terminal && self.options.output.format.is_none() && self.import.is_none() {
            return self.open(rate::Rate::new(study, params, shortlist), shell);
        }
        let blank = Session::new(study.domain().clone(), "", params);

        if let Some(sheet) = &self.import {
            return match self.import(&study, sheet)? {
                Some(expert) => self.report(&recall(&study, &blank, &expert)?, shortlist, shell),
                None if shortlist.is_none() && !self.options.asks_for_results() => {
                    let folder = study.folder().to_string_lossy();
                    notice(format!(
                        "To compare the experts, run {}",
                        text::command(["panel", &folder])
                    ));
                    Ok(())
                }
                None => panel::report(&study, params, shortlist.as_ref(), &self.options, shell),
            };
        }
        let expert =
            self.expert.as_ref().ok_or_else(|| wrong_call("say who rates, with --expert NAME"))?;
        if shell.format(&self.options.output, Format::Json) != Format::Json {
            return self.report(&recall(&study, &blank, expert)?, shortlist, shell);
        }
        let (journal, contents) = study.journal(expert)?;
        contents.notices.iter().for_each(super::shell::tell);
        let mut session = blank.resume(&contents.expert, contents.record);
        self.interview(&mut session, journal, shell)?;
        self.conclude(&session, shortlist, shell)
    }

    fn open(self, bench: rate::Rate, shell: &mut Shell) -> Result<()> {
        let report = self.options.output.report.map(|path| (path, shell.command.clone()));
        let mut bench = bench.ending(self.limit, Deliveries { model: self.options.model, report });
        if let Some(expert) = &self.expert {
            bench.seat(expert)?;
        }
        shell.open(Tab::Rate, bench);
        Ok(())
    }

    /// Adds a sheet's ratings to their experts' journals. Returns the expert to report on, unless
    /// that must be the whole panel.
    fn import(&self, study: &Study, sheet: &Path) -> Result<Option<String>> {
        let table = read_table(&Source::read(sheet)?, &self.options.reading)?;
        let Responses { experts, blanks } =
            Responses::read(study.domain(), &table, self.expert.as_deref())?;
        for (name, _) in &experts {
            Study::check_name(name).with_context(|| format!("{}: \"{name}\"", table.name()))?;
        }
        let mut imports = Vec::new();
        for (name, rows) in progress("Importing", experts.len()).wrap_iter(experts.iter()) {
            let (mut journal, contents) = study.journal(name)?;
            let import = Import::new(&contents.record, rows)?;
            journal.append(&import.events)?;
            imports.push((name.as_str(), import));
        }
        notice(format!(
            "{} The study is {}",
            words::imported(&imports, blanks),
            study.folder().display()
        ));
        Ok(match (&self.expert, &experts[..]) {
            (Some(named), _) if experts.iter().any(|it| fold(&it.0) == fold(named)) => {
                Some(named.clone())
            }
            (Some(named), _) if study.recall(named)?.is_some() => Some(named.clone()),
            (_, [(only, _)]) => Some(only.clone()),
            _ => None,
        })
    }

    /// The line protocol. Each answer is on disk before it is acknowledged.
    fn interview(&self, session: &mut Session, mut journal: Journal, shell: &Shell) -> Result<()> {
        let say = |line: Value| match shell.on_terminal {
            true => show(&line.to_string()),
            false => print(|out| writeln!(out, "{line}")),
        };
        while self.limit.is_none_or(|limit| session.ratings().len() < limit) {
            let question = session.next_question();
            say(question_json(session, &question))?;
            let Some(line) = read_line(&mut io::stdin().lock())? else { break };
            match session.domain().scale().parse(&line).and_then(|it| session.answer(&question, it))
            {
                Ok(event) => {
                    journal.append(std::slice::from_ref(&event))?;
                    session.apply(event);
                    say(answer_json(session))?;
                }
                Err(error) => say(json!({"error": error.to_string()}))?,
            }
        }
        Ok(())
    }

    /// Ends the line protocol, whose standard output has room for nothing else.
    fn conclude(
        &self,
        session: &Session,
        shortlist: Option<Shortlist>,
        shell: &Shell,
    ) -> Result<()> {
        let Some(analysis) = self.analysis(session)? else { return Ok(()) };
        notice(words::accuracy(session.domain().scale(), &analysis.accuracy));
        if let Some(path) = &self.options.output.report {
            let page = analysis.with_rival()?.page(shortlist.as_ref());
            store::write(path, page.html(&shell.command).as_bytes())?;
        }
        Ok(())
    }

    fn report(&self, session: &Session, shortlist: Option<Shortlist>, shell: &Shell) -> Result<()> {
        let (output, shortlist) = (&self.options.output, shortlist.as_ref());
        let Some(mut analysis) = self.analysis(session)? else {
            let mut page = Page::new(session.domain().title());
            page.text(format!("A knowledge base needs at least {MIN_RATINGS} ratings."));
            let json = json!({"expert": session.expert(), "ratings": session.ratings().len()});
            return shell.emit(output, Format::Text, || page, || ratings_sheet(session), || json);
        };
        if output.report.is_some() {
            analysis = analysis.with_rival()?;
        }
        shell.emit(
            output,
            Format::Text,
            || analysis.page(shortlist),
            || {
                shortlist
                    .map_or_else(|| ratings_sheet(session), |it| analysis.valuation.rank(it).sheet)
            },
            || analysis.json(shortlist),
        )
    }

    /// Learns from the ratings, and saves the model. Too few are a fault only if a file was asked for.
    fn analysis(&self, session: &Session) -> Result<Option<Analysis>> {
        if session.ratings().len() < MIN_RATINGS && !self.options.asks_for_files() {
            return Ok(None);
        }
        let analysis = Analysis::new(session)?;
        words::freed_orders(&analysis.valuation.knowledge).iter().for_each(notice);
        self.options.save(&analysis.valuation.knowledge)?;
        Ok(Some(analysis))
    }
}

/// An expert's session as it stands, without locking their journal.
fn recall(study: &Study, blank: &Session, expert: &str) -> Result<Session> {
    let contents = study.recall(expert)?;
    let contents = contents
        .with_context(|| format!("{expert} has no ratings in {}", study.folder().display()))?;
    contents.notices.iter().for_each(super::shell::tell);
    Ok(blank.resume(&contents.expert, contents.record))
}

fn read_line(input: &mut impl BufRead) -> io::Result<Option<String>> {
    let mut line = Vec::new();
    let length = input.by_ref().take(MAX_LINE).read_until(b'\n', &mut line)?;
    if length as u64 == MAX_LINE && !line.ends_with(b"\n") {
        input.skip_until(b'\n')?;
        line.extend("…".bytes());
    }
    let text = String::from_utf8_lossy(&line);
    Ok((length > 0).then(|| text.trim_start_matches('\u{feff}').trim().into()))
}

fn question_json(session: &Session, question: &Question) -> Value {
    let levels = session.domain().describe(&question.case);
    let case: Map<String, Value> =
        levels.map(|(name, level)| (name.into(), level.into())).collect();
    json!({"number": session.ratings().len() + 1, "case": case})
}

fn answer_json(session: &Session) -> Value {
    let rating = &session.ratings()[session.ratings().len() - 1];
    let expected = rating.expected.map(|expected| expected.estimate);
    json!({
        "rating": if rating.value.fract() == 0.0 { json!(rating.value as i64) } else { json!(rating.value) },
        "predicted": expected.map(|it| it.rating),
        "low": expected.map(|it| it.low),
        "high": expected.map(|it| it.high),
        "counter_example": rating.is_counter_example(),
    })
}
