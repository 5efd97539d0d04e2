//! The column screen: a table's columns, each with its type, gaps and role, before the table goes to
//! a bench. The roles are those that the job's options declare.

mod distribution;
mod sample;

use anyhow::{Result, ensure};
use ratatui::layout::{Constraint::Fill, Constraint::Length, Layout, Rect};

use self::sample::Sample;
use super::context::{Destination, OpenRequest};
use super::{
    Bench, Change, Click, Context, Field, Hint, JobSlot, Listener, Pane, SettingRow, Status, Tab,
};
use super::{move_in_list, notice, setting};
use crate::Finding;
use crate::config::{Action, Config};
use crate::data::fold;
use crate::job::{self, Arity, Env, Job, Meaning, Options};
use crate::report::{Ink, Sheet, text};

pub struct Preview {
    /// The options that were last asked for. The sample catches up with them.
    job: Job,
    /// Whether the table is for this job, or the user has yet to choose its bench.
    is_decided: bool,
    sample: Sample,
    /// The role that each column has been given, if any.
    roles: Vec<Option<&'static str>>,
    reading: JobSlot<Sample>,
    selected: usize,
    /// Part of a name, while it is being typed.
    search: Option<Field>,
}

impl Preview {
    pub fn new(job: Job, is_decided: bool, env: &Env) -> Result<Self> {
        let sample = Sample::read(&job, env)?;
        let roles = sample.roles();
        let selected = roles.iter().position(|role| *role == Some("target")).unwrap_or(0);
        Ok(Self {
            job,
            is_decided,
            sample,
            roles,
            reading: JobSlot::default(),
            selected,
            search: None,
        })
    }

    fn names(&self) -> impl Iterator<Item = &str> {
        self.sample.table.columns().map(|column| column.name())
    }

    /// The columns in the list: all of them, or those whose names hold what is being typed.
    fn listed(&self) -> Vec<usize> {
        let typed = fold(self.search.as_ref().map_or("", Field::value));
        self.names()
            .enumerate()
            .filter(|(_, name)| fold(name).contains(&typed))
            .map(|it| it.0)
            .collect()
    }

    fn named(&self, role: &str) -> Vec<String> {
        let columns = self.names().zip(&self.roles).filter(|(_, own)| **own == Some(role));
        columns.map(|(name, _)| name.into()).collect()
    }

    /// The job with the roles as they stand. While they are as they were inferred, it names only a
    /// target, which is never inferred.
    fn assigned(&self) -> Result<Job> {
        let (mut job, is_changed) = (self.job.clone(), self.roles != self.sample.roles());
        for (name, role, arity) in roles(&self.job) {
            let columns = self.named(role);
            let is_needed = ["target", "input"].contains(&role);
            ensure!(!is_needed || !columns.is_empty(), "First give a column the role of {role}.");
            ensure!(
                arity == Arity::List || columns.len() < 2,
                "Only one column can be the {role}."
            );
            if is_changed || role == "target" {
                job = job.with(
                    name,
                    &if arity == Arity::List { job::join(&columns) } else { columns },
                )?;
            }
        }
        Ok(job)
    }

    fn go_on(&self, job: Result<Job>, cx: &mut Context) {
        match job {
            Ok(job) => {
                let (destination, preloaded) =
                    (Destination::Bench(job), Some(self.sample.preloaded()));
                cx.open(OpenRequest { destination, preloaded, is_revision: false });
            }
            Err(lack) => cx.warn(lack.to_string()),
        }
    }

    fn offer_benches(&self, cx: &mut Context) {
        let targets = self.named("target").join(", ");
        let choices = vec![
            format!("Train: predict {}", if targets.is_empty() { "a column" } else { &targets }),
            "Forecast: its series of values".into(),
            "Solve: its transitions, or its log of events".into(),
        ];
        cx.choose("Which bench is it for?", choices, |preview: &mut Self, choice, cx| {
            let other =
                |tab: Tab| Ok(tab.job(&preview.sample.path, preview.sample.table.options()));
            let job = match choice {
                0 => preview.assigned(),
                1 => other(Tab::Forecast),
                _ => other(Tab::Solve),
            };
            preview.go_on(job, cx);
            Ok(())
        });
    }

    /// Reads the selected column as labels, or stops doing so.
    fn retype(&mut self, cx: &mut Context) -> Result<()> {
        let name = self.names().nth(self.selected).unwrap_or_default().to_owned();
        let mut labels = self.sample.table.options().text_columns.clone();
        if labels.extract_if(.., |label| *label == name).count() == 0 {
            labels.push(name);
        }
        self.set(&Change { name: crate::Setting::Text.name(), typed: job::join(&labels) }, cx)
    }
}

/// The job's options that give columns a role: each one's name, its role, and its arity.
fn roles(job: &Job) -> Vec<(&'static str, &'static str, Arity)> {
    let role = |option: &job::Opt| match option.meaning {
        Meaning::Role(role) => Some((option.name, role, option.field.arity())),
        _ => None,
    };
    job.clone().options().iter().filter(|option| option.applies()).filter_map(role).collect()
}

impl Bench for Preview {
    fn status(&self, config: &Config) -> Status {
        let (key, table) = (|action| config.keys.label(action), &self.sample.table);
        let column = &self.sample.columns[self.selected];
        let (tone, sentence) = match (&column.fault, column.set_aside) {
            _ if self.reading.is_running() => (Ink::Accent, "Reading…".into()),
            _ if let Some(typed) = &self.search => {
                let found = text::count(self.listed().len(), "column");
                (Ink::Accent, format!("Find: {}_  {found}", typed.value()))
            }
            (Some(fault), _) => {
                let cause =
                    Finding { source: None, advice: None, ..fault.clone() }.worded(|_| None);
                let (labels, settings) = (key(Action::Change), key(Action::Settings));
                (
                    Ink::Bad,
                    format!(
                        "{cause}. Press {labels} to read it as labels, or {settings} to say how dates and numbers are written."
                    ),
                )
            }
            (None, Some(reason)) if self.roles[self.selected].is_none() => (
                Ink::Plain,
                format!("This column is set aside: {reason}. Give it another role to use it."),
            ),
            (None, _) => {
                let purpose = match self.job {
                    Job::Forecast(_) => {
                        "Each id has a series of values in time, which is forecast."
                    }
                    Job::Solve(_) => {
                        "A log has a case and a state in each row, and perhaps a time."
                    }
                    _ => "A network learns the targets from the inputs.",
                };
                (
                    Ink::Plain,
                    format!("{purpose} Check the roles, then press {}.", key(Action::Accept)),
                )
            }
        };
        let size = [text::count(table.rows(), "row"), text::count(table.columns().len(), "column")];
        Status {
            input: job::title(&self.sample.path),
            purpose: "Check its columns",
            state: size.join("  "),
            sentence,
            tone,
            ..Status::default()
        }
    }

    fn panes(&self, area: Rect, _: &Config) -> Vec<(Rect, Pane<'_>)> {
        let mut sheet = Sheet::new(["column", "role", "type", "gaps", "spread", "values"]);
        let room = usize::from(area.width).saturating_sub(54).max(12);
        let (listed, names) = (self.listed(), Vec::from_iter(self.names()));
        for &at in &listed {
            let (name, column) = (names[at], &self.sample.columns[at]);
            let role = match self.roles[at] {
                Some("input") => "input".into(),
                Some(role) => format!("▶ {role}"),
                None => "· ignore".into(),
            };
            let holds =
                format!("{}{}", column.holds, if column.fault.is_some() { " ✗" } else { "" });
            let examples = text::cut(&column.examples, room).into_owned();
            sheet.push([
                name.into(),
                role.into(),
                holds.into(),
                column.gaps.into(),
                column.distribution.sparkline.as_str().into(),
                examples.into(),
            ]);
        }
        let notices = self.sample.table.notices();
        let height = if notices.is_empty() { 0 } else { notices.len().min(4) as u16 + 2 };
        let room = area.height.saturating_sub(height);
        let list = (names.len().min(room.into()) as u16 + 3).min(room - room * 2 / 5);
        let [above, middle, below] =
            Layout::vertical([Length(list), Fill(1), Length(height)]).areas(area);
        let row = listed.iter().position(|&at| at == self.selected).unwrap_or(0);
        let mut panes = vec![(above, Pane::list("Columns", sheet, row))];
        // A large screen has room for the charts of the selected column's neighbours too.
        let (across, down) = ((middle.width / 50).max(1), (middle.height / 12).max(1));
        let rows = Layout::vertical(vec![Fill(1); down.into()]).split(middle);
        let places = rows
            .iter()
            .flat_map(|&row| Layout::horizontal(vec![Fill(1); across.into()]).split(row).to_vec());
        let count = usize::from(across * down);
        let first = (row / count * count).min(listed.len().saturating_sub(count));
        let figures =
            listed[first..].iter().map(|&at| &self.sample.columns[at].distribution.figure);
        panes.extend(places.zip(figures.map(Pane::from)));
        let lines = notices.iter().map(notice::worded);
        panes.extend((height > 0).then(|| (below, Pane::text("While reading", lines))));
        panes
    }

    fn keys(&self) -> Vec<Hint> {
        use Action::*;
        if self.search.is_some() {
            return vec![Hint::new(&[Up, Down], "column"), Hint::new(&[Accept, Back], "take it")];
        }
        vec![
            Hint::new(&[Up, Down], "column"),
            Hint::new(&[Left, Right], "role"),
            Hint::new(&[Change], "type"),
            Hint::new(&[Accept], "go on"),
            Hint::new(&[Search], "find"),
            Hint::new(&[Back], "close"),
            Hint::PAGE_KEYS,
        ]
    }

    fn act(&mut self, action: Action, cx: &mut Context) -> Result<()> {
        match action {
            Action::Search => self.search = Some(Field::text("")),
            Action::Accept | Action::Back if self.search.is_some() => self.search = None,
            Action::Left | Action::Right => {
                let round: Vec<_> =
                    roles(&self.job).iter().rev().map(|it| Some(it.1)).chain([None]).collect();
                let role = &mut self.roles[self.selected];
                let at = round.iter().position(|it| it == role).unwrap_or(0);
                *role = round[(at + if action == Action::Right { 1 } else { round.len() - 1 })
                    % round.len()];
            }
            Action::Change => self.retype(cx)?,
            Action::Accept if self.reading.is_running() => {}
            Action::Accept if self.is_decided => self.go_on(self.assigned(), cx),
            Action::Accept => self.offer_benches(cx),
            Action::Back => cx.close(),
            _ => {
                let listed = self.listed();
                let row = listed.iter().position(|&at| at == self.selected).unwrap_or(0);
                self.selected =
                    *listed.get(move_in_list(row, listed.len(), action)).unwrap_or(&self.selected);
            }
        }
        Ok(())
    }

    fn tick(&mut self, _: &mut Context) -> Result<()> {
        let Some(sample) = self.reading.take()? else { return Ok(()) };
        if !sample.table.columns().map(|column| column.name()).eq(self.names()) {
            (self.selected, self.roles) = (0, sample.roles());
        } else if self.roles == self.sample.roles() {
            self.roles = sample.roles();
        }
        self.sample = sample;
        Ok(())
    }

    fn click(&mut self, click: Click, _: &mut Context) -> Result<()> {
        self.selected =
            click.row.and_then(|row| self.listed().get(row).copied()).unwrap_or(self.selected);
        Ok(())
    }

    fn field(&self) -> Option<&Field> {
        self.search.as_ref()
    }

    fn typed(&mut self, field: Field, _: &mut Context) -> Result<()> {
        self.search = Some(field);
        self.selected = self.listed().first().copied().unwrap_or(self.selected);
        Ok(())
    }

    /// How the table is read comes first, and the roles are on the screen itself.
    fn settings(&self, _: &Config) -> Vec<SettingRow> {
        let mut reading = self.sample.table.options().clone();
        let reading = Vec::from_iter(reading.options().iter().map(|option| option.name));
        let (mut rows, sheet) = (setting::rows(&self.job), crate::Setting::Sheet.name());
        rows.retain(|row| !matches!(row.meaning, Meaning::Role(_)));
        rows.retain(|row| row.name != sheet || self.sample.sheets.len() > 1);
        rows.sort_by_key(|row| !reading.contains(&row.name));
        for row in &mut rows {
            if row.name == sheet {
                row.choices.clone_from(&self.sample.sheets);
            } else if row.meaning == Meaning::Column {
                row.choices = self.names().map(String::from).collect();
            }
        }
        rows
    }

    fn set(&mut self, change: &Change, cx: &mut Context) -> Result<()> {
        self.job = change.to(&self.job)?;
        let (job, config, preloaded) =
            (self.job.clone(), cx.config.clone(), Some(self.sample.preloaded()));
        self.reading.start(cx, move |_| {
            Sample::read(&job, &Env { preloaded, ..Env::new(&config, &Listener::new(&|_| true)) })
        });
        Ok(())
    }
}
