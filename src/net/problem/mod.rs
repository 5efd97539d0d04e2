//! A table made ready for learning: its cases, their outcomes, and which rows are held out.

mod columns;
mod copies;
mod entity;
mod folds;
mod formula;
mod holdout;
mod leakage;
mod levels;
mod schema;
mod split;
mod target;

use std::collections::{BTreeMap, HashSet};

use ndarray::{ArrayView1, ArrayView2, Axis};

use crate::data::Table;
use crate::explain::{Dataset, Input, InputKind};
use crate::wording;
use crate::{Error, Finding, Setting};
use columns::choose_columns;
use copies::copied_share;
pub(crate) use copies::{Sketch, fingerprint};
pub(crate) use folds::Folds;
pub use formula::{Formula, Holdout, Role, Task};
use holdout::Structure;
pub(crate) use levels::listed;
pub use schema::{Direction, Schema};
pub use split::Split;
pub(crate) use split::SplitStrategy;
pub use target::{Target, TargetKind};

/// Rows times inputs and outputs. Each takes some 50 bytes, between the table and the patterns.
const MAX_CELLS: usize = 100_000_000;

/// Everything about a training job but the method.
#[derive(Clone, Debug)]
pub struct Problem {
    /// The name of the table, without its folder.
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
    /// What was set aside or assumed in reading the table.
    pub notices: Vec<Finding>,
    /// What bears on how far the scores can be trusted: how rows were kept apart, and signs of leakage.
    pub findings: Vec<Finding>,
    /// For each row of the data, its row in the table that it came from.
    pub(crate) table_rows: Vec<usize>,
    pub(super) weights: Vec<f64>,
    pub(super) strategy: SplitStrategy,
    pub(super) miss_cost: Option<f64>,
    pub(super) keep_rows: bool,
    /// The seed of every division of the rows.
    pub(super) seed: u64,
    /// How many rows of the data come from the table itself.
    own_rows: usize,
}

impl Problem {
    /// Reads the formula's columns, and holds out rows unless there is a `test` table.
    pub fn new(
        table: &Table,
        test: Option<&Table>,
        formula: &Formula,
        seed: u64,
    ) -> Result<Self, Error> {
        let (mut problem, structure) = Self::read(table, test.map_or(0, Table::rows), formula)?;
        problem.seed = seed;
        let is_unasked =
            formula.holdout == Holdout::default() && formula.folds.is_none_or(|it| it == 1);
        match test {
            Some(test) => problem.test_on(test, table, structure.group.map(|it| it.name()))?,
            None if is_unasked && SplitStrategy::is_truth_table(&problem.data) => {
                (problem.strategy.is_whole, problem.repeats_training) = (true, true);
                problem.splits = problem.strategy.k_fold(&problem.whole().train, 1, seed);
                let rows = wording::count(problem.data.len(), "row");
                problem.held_out = format!("all {rows}, as none of a truth table is held out");
            }
            None => {
                (problem.splits, problem.held_out) =
                    structure.hold_out(table, formula, &problem.strategy, seed)?
            }
        }
        if test.is_none() {
            problem.findings.splice(0..0, structure.mixes_times);
        }
        Ok(problem)
    }

    /// Reads the formula's columns, and holds out no rows.
    pub fn from_table(table: &Table, formula: &Formula) -> Result<Self, Error> {
        Ok(Self::read(table, 0, formula)?.0)
    }

    /// A table's rows as a model with this schema reads them, all to be scored.
    #[doc(hidden)]
    pub fn for_scoring(schema: &Schema, table: &Table) -> Result<Self, Error> {
        let mut problem = Self::of_rows(schema.clone(), table, Vec::new())?;
        // Only the groups are wanted, so that the scores' intervals allow for copies and entities.
        let formula =
            Formula { folds: Some(2), ..Formula::new(schema.targets.iter().map(|it| &it.name)) };
        let rows = (table, &problem.table_rows[..], &problem.data);
        Structure::find(rows, &formula, &mut problem.strategy, &mut Vec::new())?;
        problem.held_out =
            format!("the {} of {}", wording::count(problem.data.len(), "row"), problem.name);
        Ok(problem)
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
        let schema = Schema {
            inputs: (0..x.ncols()).map(input).collect(),
            targets: vec![target],
            monotone: Vec::new(),
            weight: None,
            missing: BTreeMap::new(),
            units: BTreeMap::new(),
        };
        schema.check(x)?;
        let labels = (0..y.len()).map(|row| format!("case {row}")).collect();
        Ok(Self::unsplit("arrays", schema, Dataset { cases: x.to_owned(), outcomes, labels })
            .with_ranges())
    }

    fn read<'a>(
        table: &'a Table,
        test_rows: usize,
        formula: &Formula,
    ) -> Result<(Self, Structure<'a>), Error> {
        let mut notices = Vec::new();
        let schema = choose_columns(table, formula, &mut notices)?;
        let cells = (table.rows() + test_rows) * (schema.inputs.len() + schema.width());
        if cells > MAX_CELLS {
            let message = format!("{cells} values are more than the limit of {MAX_CELLS}");
            let refusal = Error::new(table.name(), message).advising("use fewer rows");
            return Err(refusal.asking(Setting::Inputs, "to name fewer columns"));
        }
        let mut problem = Self::of_rows(schema, table, notices)?.with_ranges();
        if problem.data.len() < 2 {
            return Err(
                Error::new(table.name(), "one row is too few to learn from").advising("add rows")
            );
        }
        (problem.miss_cost, problem.keep_rows) = (formula.miss_cost, formula.keep_rows);
        let rows = (table, &problem.table_rows[..], &problem.data);
        let structure =
            Structure::find(rows, formula, &mut problem.strategy, &mut problem.findings)?;
        problem
            .findings
            .splice(0..0, leakage::leaks(rows, &problem.schema, &problem.strategy.groups));
        Ok((problem, structure))
    }

    fn of_rows(schema: Schema, table: &Table, mut notices: Vec<Finding>) -> Result<Self, Error> {
        let (data, table_rows) = schema.dataset(table, &mut notices)?;
        let weights = schema.weights(table)?;
        let weights = table_rows.iter().map(|&row| weights[row]).collect();
        Ok(Self { notices, weights, table_rows, ..Self::unsplit(table.name(), schema, data) })
    }

    fn unsplit(name: &str, schema: Schema, data: Dataset) -> Self {
        Self {
            name: name.rsplit(['/', '\\']).next().unwrap_or(name).to_owned(),
            strategy: SplitStrategy::stratified(&schema, data.outcomes.view()),
            own_rows: data.len(),
            table_rows: (0..data.len()).collect(),
            weights: vec![1.0; data.len()],
            schema,
            data,
            splits: Vec::new(),
            held_out: String::new(),
            repeats_training: false,
            notices: Vec::new(),
            findings: Vec::new(),
            miss_cost: None,
            keep_rows: false,
            seed: 1,
        }
    }

    /// Gives each number its range in the data.
    fn with_ranges(mut self) -> Self {
        for (input, values) in self.schema.inputs.iter_mut().zip(self.data.cases.columns()) {
            if let InputKind::Number { low, high } = &mut input.kind {
                let range = |pick: fn(f64, f64) -> f64| values.fold(f64::NAN, |a, &b| pick(a, b));
                [*low, *high] =
                    [f64::min, f64::max].map(range).map(|end| if end.is_nan() { 0.0 } else { end });
            }
        }
        self
    }

    /// The same problem and splits, without the inputs at these places.
    pub fn without(&self, inputs: &[usize]) -> Self {
        let kept: Vec<usize> =
            (0..self.schema.inputs.len()).filter(|at| !inputs.contains(at)).collect();
        let mut problem = self.clone();
        problem.schema.inputs = kept.iter().map(|&at| self.schema.inputs[at].clone()).collect();
        let place = |&(input, direction)| Some((kept.binary_search(&input).ok()?, direction));
        problem.schema.monotone = self.schema.monotone.iter().filter_map(place).collect();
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

    /// Adds the rows of a test table. `group` is the column of `table` that ties rows together.
    fn test_on(&mut self, test: &Table, table: &Table, group: Option<&str>) -> Result<(), Error> {
        let more = Self::for_scoring(&self.schema, test)?;
        let (name, copied) = (&more.name, copied_share(&self.data, &more.data));
        self.repeats_training = copied >= 0.5;
        if copied > 0.0 {
            self.findings.push(Finding::new(format!(
               "About {:.0}% of the rows of {name} repeat training rows, so its scores flatter the model.",
                100.0 * copied
            )));
        } else if let Some((trained, tested)) =
            group.and_then(|it| table.column(it).zip(test.column(it)))
        {
            let seen: HashSet<&str> = trained.cells().filter(|cell| !cell.is_empty()).collect();
            let shared = tested.cells().filter(|cell| seen.contains(cell)).count();
            if shared > 0 {
                let (rows, id) = (wording::count(shared, "row"), trained.name());
                let shared = format!("In {rows} of {name}, \"{id}\" is one that training has too");
                self.findings
                    .push(format!("{shared}, so its scores may not hold for new ones.").into());
            }
        }
        let rows = self.own_rows..self.own_rows + more.data.len();
        self.splits = vec![Split { test: rows.collect(), ..self.whole() }];
        self.held_out = more.held_out;
        self.notices.extend(more.notices);
        self.table_rows.extend(more.table_rows);
        self.weights.extend(more.weights);
        self.strategy.groups.extend(more.strategy.groups.iter().map(|group| self.own_rows + group));
        let Dataset { cases, outcomes, labels } = &mut self.data;
        labels.extend(more.data.labels.iter().map(|label| format!("test {label}")));
        let joined = cases.append(Axis(0), more.data.cases.view());
        let joined = joined.and(outcomes.append(Axis(0), more.data.outcomes.view()));
        joined.map_err(|cause| Error::new(test.name(), cause.to_string()))
    }
}
