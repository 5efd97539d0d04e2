//! A table made ready for learning: its cases, their outcomes, and which rows are held out.

mod formula;
mod levels;
mod overlap;
mod schema;
mod split;
mod target;

use std::collections::BTreeMap;

use ndarray::{ArrayView1, ArrayView2, Axis};
use rayon::prelude::*;

use crate::Error;
use crate::Finding;
use crate::Setting;
use crate::data::{Column, Kind, Table};
use crate::explain::{Dataset, Input, InputKind};
pub use formula::{Formula, Holdout, Role, Task};
use levels::{counted, listed};
pub(crate) use overlap::{copied_share, fingerprint};
pub use schema::Schema;
pub use split::Split;
pub(crate) use split::SplitStrategy;
pub use target::{Target, TargetKind};

/// Rows times inputs and outputs. Each takes some 50 bytes, between the table and the patterns.
const MAX_CELLS: usize = 100_000_000;

/// Everything about a training job but the method.
#[derive(Clone, Debug)]
pub struct Problem {
    /// The name of the table.
    pub name: String,
    /// The inputs and targets.
    pub schema: Schema,
    /// The table's rows that have an outcome, then those of the test table.
    pub data: Dataset,
    /// One split, or one for each fold.
    pub splits: Vec<Split>,
    /// Which rows the scores come from, in words that follow "scored on".
    pub held_out: String,
    /// Whether the test rows are training rows, so that the scores flatter.
    pub repeats_training: bool,
    /// What was set aside or assumed, for the user to see.
    pub notices: Vec<Finding>,
    /// How many of the known rows come from the table itself.
    own_rows: usize,
    pub(super) strategy: SplitStrategy,
}

impl Problem {
    /// Reads the formula's columns, and holds out rows unless there is a `test` table.
    pub fn new(
        table: &Table,
        test: Option<&Table>,
        formula: &Formula,
        seed: u64,
    ) -> Result<Self, Error> {
        let (mut problem, rows) = Self::read(table, test.map_or(0, Table::rows), formula)?;
        match test {
            Some(test) => problem.test_on(test)?,
            None => problem.hold_out(table, &rows, formula, seed)?,
        }
        Ok(problem)
    }

    /// Reads the formula's columns, and holds out no rows.
    pub fn from_table(table: &Table, formula: &Formula) -> Result<Self, Error> {
        Ok(Self::read(table, 0, formula)?.0)
    }

    /// Numeric inputs `x0`, `x1`.. with NaN for a gap, and one target `y`. An event's outcomes are
    /// 0 or 1, and a class's are 0, 1, 2 and so on. No rows are held out.
    pub fn from_arrays(x: ArrayView2<f64>, y: ArrayView1<f64>, task: Task) -> Result<Self, Error> {
        if x.nrows() != y.len() || x.nrows() < 2 || x.ncols() == 0 {
            let shape = format!("{} by {} inputs and {} outcomes", x.nrows(), x.ncols(), y.len());
            return Err(Error::input(format!(
                "{shape} are not two or more cases with an outcome each"
            )));
        }
        let (target, outcomes) = Target::from_array(y, task)?;
        let input =
            |at| Input { name: format!("x{at}"), kind: InputKind::Number { low: 0.0, high: 0.0 } };
        let inputs = (0..x.ncols()).map(input).collect();
        let schema = Schema { inputs, targets: vec![target], missing: BTreeMap::new() };
        schema.check(x)?;
        let labels = (0..y.len()).map(|row| format!("case {row}")).collect();
        Ok(Self::unsplit("arrays", schema, Dataset { cases: x.to_owned(), outcomes, labels }))
    }

    /// The problem, and the table's row for each of its cases.
    fn read(
        table: &Table,
        test_rows: usize,
        formula: &Formula,
    ) -> Result<(Self, Vec<usize>), Error> {
        let mut notices = Vec::new();
        let schema = choose_columns(table, formula, &mut notices)?;
        let cells = (table.rows() + test_rows) * (schema.inputs.len() + schema.width());
        if cells > MAX_CELLS {
            let message = format!("{cells} values are more than the limit of {MAX_CELLS}");
            let refusal = Error::new(table.name(), message).advising("use fewer rows");
            return Err(refusal.asking(Setting::Inputs, "to name fewer columns"));
        }
        let (data, rows) = schema.dataset(table, &mut notices)?;
        Ok((Self { notices, ..Self::unsplit(table.name(), schema, data) }, rows))
    }

    fn unsplit(name: &str, mut schema: Schema, data: Dataset) -> Self {
        for (input, values) in schema.inputs.iter_mut().zip(data.cases.columns()) {
            if let InputKind::Number { low, high } = &mut input.kind {
                let range = |pick: fn(f64, f64) -> f64| values.fold(f64::NAN, |a, &b| pick(a, b));
                [*low, *high] =
                    [f64::min, f64::max].map(range).map(|end| if end.is_nan() { 0.0 } else { end });
            }
        }
        Self {
            name: name.to_owned(),
            strategy: SplitStrategy::strata(&schema, data.outcomes.view()),
            own_rows: data.len(),
            schema,
            data,
            splits: Vec::new(),
            held_out: String::new(),
            repeats_training: false,
            notices: Vec::new(),
        }
    }

    /// The same problem and splits, without the inputs at these places.
    pub fn without(&self, inputs: &[usize]) -> Self {
        let kept: Vec<usize> =
            (0..self.schema.inputs.len()).filter(|at| !inputs.contains(at)).collect();
        let mut problem = self.clone();
        problem.schema.inputs = kept.iter().map(|&at| self.schema.inputs[at].clone()).collect();
        problem.data.cases = self.data.cases.select(Axis(1), &kept);
        problem
    }

    /// Whether the table held out rows of its own, which a saved model can learn from too.
    pub fn can_refit(&self) -> bool {
        self.own_rows == self.data.len()
    }

    /// All of the table's own rows, with none to test on.
    pub(super) fn whole(&self) -> Split {
        Split { train: (0..self.own_rows).collect(), test: Vec::new() }
    }

    fn test_on(&mut self, test: &Table) -> Result<(), Error> {
        let (more, _) = self.schema.dataset(test, &mut self.notices)?;
        let copied = copied_share(&self.data, &more);
        self.repeats_training = copied >= 0.5;
        if copied > 0.0 {
            self.notices.push(Finding::new(format!(
                "About {:.0}% of the rows of {} repeat training rows, so its scores flatter the model.",
                100.0 * copied,
                test.name()
            )));
        }
        self.held_out = format!("the {} of {}", counted(more.len(), "row"), test.name());
        let rows = self.own_rows..self.own_rows + more.len();
        self.splits = vec![Split { test: rows.collect(), ..self.whole() }];
        let Dataset { cases, outcomes, labels } = &mut self.data;
        labels.extend(more.labels.iter().map(|label| format!("test {label}")));
        let joined = cases.append(Axis(0), more.cases.view());
        let joined = joined.and(outcomes.append(Axis(0), more.outcomes.view()));
        joined.map_err(|cause| Error::new(test.name(), cause.to_string()))
    }

    /// Divides the known rows, which are these `rows` of the table.
    fn hold_out(
        &mut self,
        table: &Table,
        rows: &[usize],
        formula: &Formula,
        seed: u64,
    ) -> Result<(), Error> {
        let all = self.whole().train;
        let splits = |strategy: &SplitStrategy| {
            strategy.splits(&all, formula.test_share, formula.folds, seed)
        };
        let by = match &formula.holdout {
            Holdout::Stratified => None,
            Holdout::Group(name) => {
                let column = table.require(name)?;
                Some((column, groups(column, rows)))
            }
            Holdout::Time(name) => {
                let column = table.require(name)?;
                Some((column, self.times(column, rows)?))
            }
            Holdout::Inferred => match table.columns().find(|column| column.kind() == Kind::Date) {
                Some(column) if formula.folds.is_none() => {
                    let times = self.times(column, rows)?;
                    splits(&times).map(|_| (column, times))
                }
                Some(column) => {
                    self.notices.push(Finding::new("The folds mix early and late rows.").offering(
                        Setting::Time,
                        column.name(),
                        "to test on later rows only",
                    ));
                    None
                }
                None => None,
            },
        };
        let name = by.as_ref().map(|(column, _)| column.name());
        if let Some((_, strategy)) = by {
            self.strategy = strategy;
        }
        let is_unasked = formula.holdout == Holdout::Inferred && formula.folds.is_none();
        if is_unasked && SplitStrategy::is_truth_table(&self.data) {
            (self.strategy, self.repeats_training) = (SplitStrategy::Whole, true);
        }
        self.splits = splits(&self.strategy).ok_or_else(|| {
            let what = name.map_or("rows".into(), |name| format!("values of \"{name}\""));
            let refusal = Error::new(table.name(), format!("too few {what} to hold some out"))
                .advising("add rows");
            match formula.folds {
                Some(_) => refusal.asking(Setting::Folds, "with a smaller number"),
                None => refusal.asking(Setting::Test, "to score on another table"),
            }
        })?;
        let tested = counted(self.splits.iter().map(|split| split.test.len()).sum(), "row");
        let (name, share) = (name.unwrap_or_default(), share_in_words(formula.test_share));
        self.held_out = match (&self.strategy, formula.folds) {
            (SplitStrategy::Whole, _) => format!("all {tested}: a truth table is learned whole"),
            (SplitStrategy::Strata(_), None) => format!("{tested} held out: a stratified {share}"),
            (SplitStrategy::Groups(_), None) => {
                format!("{tested} held out: whole groups of \"{name}\"")
            }
            (SplitStrategy::Times(_), None) => {
                format!("{tested} held out: the latest {share} by \"{name}\"")
            }
            (SplitStrategy::Strata(_), Some(n)) => {
                format!("{tested}, held out in {n} stratified folds")
            }
            (SplitStrategy::Groups(_), Some(n)) => {
                format!("{tested}, held out in {n} folds of whole \"{name}\" groups")
            }
            (SplitStrategy::Times(_), Some(n)) => format!(
                "{tested}, held out in {n} folds that follow their training rows in \"{name}\""
            ),
        };
        Ok(())
    }

    fn times(&mut self, column: Column, rows: &[usize]) -> Result<SplitStrategy, Error> {
        let all = if column.is_numeric() {
            column.numbers()?
        } else {
            let seconds =
                |date: jiff::civil::DateTime| date.duration_since(Default::default()).as_secs_f64();
            column.dates()?.into_iter().map(|date| date.map_or(f64::NAN, seconds)).collect()
        };
        let undated = rows.iter().filter(|&&row| all[row].is_nan()).count();
        if undated > 0 {
            let undated = counted(undated, "row");
            self.notices.push(Finding::new(format!(
                "Kept {undated} without a \"{}\" for training.",
                column.name()
            )));
        }
        Ok(SplitStrategy::Times(rows.iter().map(|&row| all[row].max(f64::MIN)).collect()))
    }
}

/// Rows with one value are a group, and so are those with none.
fn groups(column: Column, rows: &[usize]) -> SplitStrategy {
    let codes = column.levels().codes;
    SplitStrategy::Groups(
        rows.iter().map(|&row| codes[row].map_or(0, |code| code as usize + 1)).collect(),
    )
}

fn share_in_words(share: f64) -> String {
    match share {
        0.25 => "quarter".into(),
        0.5 => "half".into(),
        _ => format!("{:.0}%", 100.0 * share),
    }
}

fn choose_columns(
    table: &Table,
    formula: &Formula,
    notices: &mut Vec<Finding>,
) -> Result<Schema, Error> {
    let refuse = |message: String| Error::new(table.name(), message);
    let roles = formula.roles(table)?;
    let locate = |fault: Finding| Error::from(fault.located(table.name(), None));
    let mut missing = BTreeMap::new();
    for (column, role) in table.columns().zip(&roles) {
        if matches!(role, Role::Input | Role::Target) {
            let markers = Some(column.markers(notices)).filter(|markers| !markers.is_empty());
            missing.extend(markers.map(|markers| (column.name().to_owned(), markers)));
        }
        if *role == Role::Input && formula.inputs.is_empty() && column.counts_rows() {
            let notice =
                Finding::new(format!("\"{}\" counts up, as a row id would.", column.name()));
            notices.push(notice.offering(Setting::Ignore, column.name(), "if it is one"));
        }
    }
    let mut targets: Vec<Target> = Vec::new();
    for name in &formula.targets {
        let column = table.require(name)?;
        if targets.iter().all(|target| target.name != column.name()) {
            let column = column.with_markers(missing.get(column.name()).map_or(&[], Vec::as_slice));
            targets.push(Target::infer(column, formula, notices).map_err(locate)?);
        }
    }
    let (mut columns, mut aside) = (Vec::new(), Vec::new());
    for (column, role) in table.columns().zip(roles) {
        match role {
            Role::Input => columns.push(column),
            Role::SetAside(reason) => aside.push(format!("\"{}\" ({reason})", column.name())),
            Role::Target | Role::Ignore => {}
        }
    }
    if !aside.is_empty() {
        notices.push(
            Finding::new(format!("Set aside {}.", listed(&aside)))
                .asking(Setting::Inputs, "to choose otherwise"),
        );
    }
    if targets.is_empty() {
        return Err(refuse("there is nothing to predict".into())
            .asking(Setting::Target, "to name a column"));
    }
    if columns.is_empty() {
        let why = if aside.is_empty() { String::new() } else { format!(" but {}", listed(&aside)) };
        return Err(refuse(format!("there is no column to predict from{why}"))
            .asking(Setting::Inputs, "to name some"));
    }
    let inputs: Vec<_> =
        columns.into_par_iter().map(|column| schema::input(column, formula)).collect();
    Ok(Schema {
        inputs: inputs.into_iter().collect::<Result<_, _>>().map_err(locate)?,
        targets,
        missing,
    })
}
