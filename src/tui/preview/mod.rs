//! A table's columns, each with its type, gaps and role, before the table goes to a bench.

mod sample;

use std::sync::Arc;

use anyhow::Result;
use ratatui::layout::{Constraint::Fill, Constraint::Length, Layout, Rect};

use self::sample::Sample;
use super::{
    Bench, Click, Context, Hint, Job, Pane, Setting, Status, Tab, forecast, move_in_list, solve,
    train,
};
use crate::config::{Action, Config};
use crate::data::{DateOrder, DecimalMark, Kind, ReadOptions, Source, Table};
use crate::net::{Formula, Holdout, Role, Task};
use crate::report::{Ink, Sheet, text};

const ROLES: [Role; 3] = [Role::Input, Role::Target, Role::Ignore];
const TASKS: [(Option<Task>, &str); 4] = [
    (None, "inferred"),
    (Some(Task::Event), "event"),
    (Some(Task::Class), "class"),
    (Some(Task::Number), "number"),
];
const HEADERS: [(Option<bool>, &str); 3] =
    [(None, "inferred"), (Some(true), "names"), (Some(false), "data")];
const MARKS: [(Option<DecimalMark>, &str); 3] =
    [(None, "inferred"), (Some(DecimalMark::Point), "point"), (Some(DecimalMark::Comma), "comma")];
const ORDERS: [(Option<DateOrder>, &str); 3] = [
    (None, "inferred"),
    (Some(DateOrder::DayFirst), "day first"),
    (Some(DateOrder::MonthFirst), "month first"),
];

pub struct Preview {
    source: Arc<Source>,
    sheets: Vec<String>,
    /// The options that were last asked for. The sample catches up with them.
    options: ReadOptions,
    sample: Sample,
    reading: Job<Sample>,
    selected: usize,
    task: Option<Task>,
    holdout: Holdout,
}

impl Preview {
    pub fn new(source: Source, options: &ReadOptions) -> Result<Self> {
        let sample = Sample::read(&source, options)?;
        Ok(Self {
            sheets: Table::sheets(&source),
            source: Arc::new(source),
            options: options.clone(),
            selected: sample.columns.iter().position(|it| it.role == Role::Target).unwrap_or(0),
            sample,
            reading: Job::default(),
            task: None,
            holdout: Holdout::Inferred,
        })
    }

    fn names(&self) -> impl Iterator<Item = &str> {
        self.sample.table.columns().map(|column| column.name())
    }

    fn formula(&self, config: &Config) -> Formula {
        let (task, holdout, test_share) =
            (self.task, self.holdout.clone(), config.train.test_share);
        let mut formula = Formula { task, holdout, test_share, ..Formula::new([""; 0]) };
        let roles: Vec<Role> = self.sample.columns.iter().map(|column| column.role).collect();
        formula.assign(&self.sample.table, &roles);
        if let Holdout::Group(name) = &self.holdout {
            formula.inputs.retain(|input| input != name);
        }
        formula
    }

    fn holdouts(&self) -> Vec<(Holdout, String)> {
        let by_column =
            self.names().zip(&self.sample.columns).filter_map(|(name, column)| match column.kind {
                Kind::Date => Some((Holdout::Time(name.into()), format!("latest {name}"))),
                Kind::Empty => None,
                _ => Some((Holdout::Group(name.into()), format!("whole {name} groups"))),
            });
        [(Holdout::Inferred, "inferred".into())].into_iter().chain(by_column).collect()
    }

    fn read_again(&mut self, cx: &Context) {
        let (source, options) = (self.source.clone(), self.options.clone());
        self.reading.start(cx, move |_| Sample::read(&source, &options));
    }

    /// Reads the selected column as labels, or stops doing so.
    fn retype(&mut self, cx: &Context) {
        let Some(name) = self.names().nth(self.selected).map(String::from) else { return };
        let labels = &mut self.options.text_columns;
        match labels.iter().position(|label| *label == name) {
            Some(at) => drop(labels.remove(at)),
            None => labels.push(name),
        }
        self.read_again(cx);
    }

    fn offer_benches(&self, cx: &mut Context) {
        let targets = self.formula(&cx.config).targets.join(", ");
        let choices = vec![
            format!("Train: predict {}", if targets.is_empty() { "a column" } else { &targets }),
            "Forecast: its series of values".into(),
            "Solve: its transitions, or its log of events".into(),
        ];
        cx.choose("Which bench is it for?", choices, |preview: &mut Self, choice, cx| {
            let (source, table) = (preview.source.clone(), preview.sample.table.clone());
            let formula = preview.formula(&cx.config);
            match choice {
                0 if formula.targets.is_empty() => {
                    cx.warn("First give a column the role of target.")
                }
                0 if formula.inputs.is_empty() => cx.warn("First give a column the role of input."),
                0 => cx.open(Tab::Train, move |config| {
                    train::from_table(&source, &table, &formula, config)
                }),
                1 => cx.open(Tab::Forecast, move |config| {
                    forecast::from_table(&source, &table, config)
                }),
                _ => solve::open_table::<Self>(table, cx),
            }
            Ok(())
        });
    }
}

impl Bench for Preview {
    fn status(&self, config: &Config) -> Status {
        let (key, table) = (|action| config.keys.label(action), &self.sample.table);
        let column = &self.sample.columns[self.selected];
        let (tone, sentence) = match (&column.fault, column.role) {
            _ if self.reading.is_running() => (Ink::Accent, "Reading…".into()),
            (Some(fault), _) => {
                // The message goes on to name a command's option, for which the keys stand here.
                let cause = fault.split([';', ':']).take(2).collect::<Vec<_>>().join(":");
                let (labels, settings) = (key(Action::Change), key(Action::Settings));
                (
                    Ink::Bad,
                    format!(
                        "{cause}. Press {labels} to read it as labels, or {settings} to say how dates and numbers are written."
                    ),
                )
            }
            (None, Role::SetAside(reason)) => (
                Ink::Plain,
                format!("This column is set aside: {reason}. Give it another role to use it."),
            ),
            (None, _) => (
                Ink::Plain,
                format!(
                    "A network learns the targets from the inputs. Check the roles, then press {}.",
                    key(Action::Accept)
                ),
            ),
        };
        Status {
            input: self.source.title().into(),
            purpose: "Check its columns",
            state: format!(
                "{}  {}",
                text::count(table.rows(), "row"),
                text::count(table.columns().len(), "column")
            ),
            sentence,
            tone,
            ..Status::default()
        }
    }

    fn panes(&self, area: Rect, _: &Config) -> Vec<(Rect, Pane<'_>)> {
        let mut sheet = Sheet::new(["column", "role", "type", "gaps", "values"]);
        let room = usize::from(area.width).saturating_sub(44).max(12);
        for (name, column) in self.names().zip(&self.sample.columns) {
            let role = match column.role {
                Role::Input => "input",
                Role::Target => "▶ target",
                Role::Ignore | Role::SetAside(_) => "· ignore",
            };
            let holds =
                format!("{}{}", column.holds, if column.fault.is_some() { " ✗" } else { "" });
            let examples = text::cut(&column.examples, room).into_owned();
            sheet.push([
                name.into(),
                role.into(),
                holds.into(),
                column.gaps.into(),
                examples.into(),
            ]);
        }
        let notices = self.sample.table.notices();
        let height = if notices.is_empty() { 0 } else { notices.len().min(4) as u16 + 2 };
        let [above, below] = Layout::vertical([Fill(1), Length(height)]).areas(area);
        let mut panes = vec![(above, Pane::list("Columns", sheet, self.selected))];
        let lines = notices.iter().map(crate::tui::notice::worded);
        panes.extend((height > 0).then(|| (below, Pane::text("While reading", lines))));
        panes
    }

    fn keys(&self) -> Vec<Hint> {
        use Action::*;
        vec![
            Hint::new(&[Up, Down], "column"),
            Hint::new(&[Left, Right], "role"),
            Hint::new(&[Change], "type"),
            Hint::new(&[Accept], "go on"),
            Hint::new(&[Back], "close"),
            Hint::PAGE_KEYS,
        ]
    }

    fn act(&mut self, action: Action, cx: &mut Context) -> Result<()> {
        match action {
            Action::Left | Action::Right => {
                let role = &mut self.sample.columns[self.selected].role;
                let at = ROLES.iter().position(|it| it == role).unwrap_or(2);
                *role = ROLES[(at + if action == Action::Right { 1 } else { 2 }) % ROLES.len()];
            }
            Action::Change => self.retype(cx),
            Action::Accept if !self.reading.is_running() => self.offer_benches(cx),
            Action::Back => cx.close(),
            _ => self.selected = move_in_list(self.selected, self.sample.columns.len(), action),
        }
        Ok(())
    }

    fn tick(&mut self, _: &mut Context) -> Result<()> {
        let Some(mut sample) = self.reading.take()? else { return Ok(()) };
        if sample.table.columns().map(|column| column.name()).eq(self.names()) {
            let pairs = sample.columns.iter_mut().zip(&self.sample.columns);
            pairs.for_each(|(new, old)| new.role = old.role);
        } else {
            (self.selected, self.holdout) = Default::default();
        }
        self.sample = sample;
        Ok(())
    }

    fn click(&mut self, click: Click, _: &mut Context) -> Result<()> {
        self.selected = click.row.unwrap_or(self.selected);
        Ok(())
    }

    fn settings(&self) -> Vec<Setting> {
        let options = &self.options;
        let sheet = Setting::new(
            "Sheet",
            options.sheet.as_deref().unwrap_or("the fullest"),
            "The sheet of the workbook to read.",
        );
        let rest = [
            Setting::new(
                "First row",
                label(&HEADERS, &options.header),
                "Whether the first row names the columns.",
            ),
            Setting::new(
                "Decimal mark",
                label(&MARKS, &options.decimal),
                "Whether 1,500 is fifteen hundred (point) or one and a half (comma).",
            ),
            Setting::new(
                "Dates",
                label(&ORDERS, &options.dates),
                "Whether 03/04 is in April (day first) or in March.",
            ),
            Setting::new(
                "Targets are",
                label(&TASKS, &self.task),
                "An event has a probability; a count above zero is then a yes. A class is one of several labels.",
            ),
            Setting::new(
                "Test on",
                label(&self.holdouts(), &self.holdout),
                "The rows held out for scoring. Inferred is the latest if there are dates, or else a stratified share.",
            ),
        ];
        (self.sheets.len() > 1).then_some(sheet).into_iter().chain(rest).collect()
    }

    fn adjust(&mut self, name: &str, by: isize, cx: &mut Context) -> Result<()> {
        let holdouts = self.holdouts();
        let options = &mut self.options;
        match name {
            "Targets are" => turn(&TASKS, &mut self.task, by),
            "Test on" => turn(&holdouts, &mut self.holdout, by),
            "Decimal mark" => turn(&MARKS, &mut options.decimal, by),
            "Dates" => turn(&ORDERS, &mut options.dates, by),
            "First row" => {
                turn(&HEADERS, &mut options.header, by);
                options.text_columns.clear();
            }
            _ => {
                let sheets: Vec<_> =
                    self.sheets.iter().map(|sheet| (Some(sheet.clone()), "")).collect();
                turn(&sheets, &mut options.sheet, by);
                options.text_columns.clear();
            }
        }
        if self.options != *self.sample.table.options() || self.reading.is_running() {
            self.read_again(cx);
        }
        Ok(())
    }
}

fn label<T: PartialEq>(choices: &[(T, impl AsRef<str>)], value: &T) -> String {
    choices.iter().find(|it| it.0 == *value).map_or("", |it| it.1.as_ref()).to_owned()
}

/// Takes the next choice or the one before, going round.
fn turn<T: Clone + PartialEq, L>(choices: &[(T, L)], value: &mut T, by: isize) {
    let at = choices.iter().position(|it| it.0 == *value).map_or(0, |at| at as isize + by);
    *value = choices[at.rem_euclid(choices.len() as isize) as usize].0.clone();
}
