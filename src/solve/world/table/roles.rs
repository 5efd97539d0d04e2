//! Which column of a table plays which part.

use std::collections::HashSet;

use super::headers::named;
use super::order::holds_times;
use crate::Error;
use crate::Setting;
use crate::data::{Column, Kind, Table};
use crate::solve::world::names::LISTED;
use crate::wording::listed;

// The names that each column may have, the surest first. `concept name` and the like
// are from the XES standard for logs.
const FROM: &[&str] = &["from *", "source *", "origin *", "src", "previous *", "old *", "state"];
const TO: &[&str] = &["to *", "target *", "destination *", "dst", "dest", "next *", "new *"];
const COST: &[&str] = &[
    "cost *",
    "distance *",
    "length *",
    "* cost",
    "weight",
    "price *",
    "duration *",
    "km",
    "miles",
    "minutes",
    "hours",
];
const COUNT: &[&str] = &["count", "frequency", "freq", "n", "* count"];
const PROBABILITY: &[&str] = &["probability", "prob", "p", "* probability"];
const CASE: &[&str] =
    &["case", "case id", "caseid", "case concept name", "trace id", "session id", "session"];
const IDENTIFIER: &[&str] = &["id", "* id", "* no", "* number", "* key"];
const STATE: &[&str] = &[
    "state",
    "activity",
    "activity name",
    "concept name",
    "event",
    "event name",
    "status",
    "stage",
];

/// The columns of a table that don't have the usual names.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct ColumnNames {
    /// In a log, the column that says which sequence an event belongs to.
    pub case: Option<String>,
    /// In a log, the column of states.
    pub state: Option<String>,
    /// In a log, the column that puts a case's events in order.
    pub time: Option<String>,
    /// In a table of transitions, the column of costs.
    pub cost: Option<String>,
    /// In a table of transitions, the column of counts.
    pub count: Option<String>,
}

/// The two kinds of table, with their columns.
pub(super) enum Roles<'a> {
    Transitions { ends: [Column<'a>; 2], cost: Option<Column<'a>>, seen: Option<Frequency<'a>> },
    Log { case: Column<'a>, state: Column<'a>, time: Option<Column<'a>>, is_guess: bool },
}

/// How often each transition is made.
#[derive(Clone, Copy)]
pub(super) enum Frequency<'a> {
    Count(Column<'a>),
    Probability(Column<'a>),
}

impl ColumnNames {
    pub(super) fn roles<'a>(&self, table: &'a Table) -> Result<Roles<'a>, Error> {
        let given = |name: &Option<String>| name.as_ref().map(|it| table.require(it)).transpose();
        let (case, state, time) = (given(&self.case)?, given(&self.state)?, given(&self.time)?);
        let (cost, count) = (given(&self.cost)?, given(&self.count)?);
        let find = |names| named(table, names).next();
        let is_free = |it: &Column| cost.iter().chain(&count).all(|own| own.index() != it.index());
        let amount = |names| named(table, names).filter(is_free).find(|it| it.is_numeric());
        // A log may say from when to when each state lasted.
        let end = |names| named(table, names).find(|it| it.kind() != Kind::Date);

        let (is_log, is_no_log) = (case.or(state).or(time).is_some(), cost.or(count).is_some());
        let (case, state) = (case.or_else(|| find(CASE)), state.or_else(|| find(STATE)));
        let log = case.zip(state);
        // Beside the columns of a log, only the plainest names make a table of transitions.
        let (from, to) = if log.is_some() { (&["from"][..], &["to"][..]) } else { (FROM, TO) };
        let ends = end(from).zip(end(to)).filter(|_| !is_log);
        let guess = || likely_case(table, state?).zip(state);
        match (ends, log.or_else(|| ends.is_none().then(guess)?)) {
            (Some(ends), _) => {
                let seen = count.or(table.column("count")).or_else(|| amount(COUNT));
                Ok(Roles::Transitions {
                    ends: ends.into(),
                    cost: cost.or(table.column("cost")).or_else(|| amount(COST)),
                    seen: seen
                        .map(Frequency::Count)
                        .or_else(|| amount(PROBABILITY).map(Frequency::Probability)),
                })
            }
            (_, Some(_)) if is_no_log => Err(Error::new(
                table.name(),
                "this is a log, in which every move costs 1 and counts once; \
                 columns of costs and counts are for a table with the columns from and to",
            )),
            (_, Some((case, state))) => {
                Ok(Roles::Log { case, state, time, is_guess: log.is_none() })
            }
            (_, None) => {
                let (lacking, purpose) = match case {
                    Some(_) => (Setting::State, "to name the column that says what happened"),
                    None => {
                        (Setting::Case, "to name the column that says who or what it happened to")
                    }
                };
                Err(Error::new(
                table.name(),
                format!(
                    "a world is a maze drawn with #, a table with the columns from and to, or a \
                     log with the columns case and state; \
                     the columns here are {}",
                    listed(table.columns().map(Column::name), LISTED)
                ),
            )
            .asking(lacking, purpose))
            }
        }
    }
}

/// The only column that could name a log's cases: its values repeat, and where several do, it alone
/// is named like an identifier.
fn likely_case<'a>(table: &'a Table, state: Column) -> Option<Column<'a>> {
    let could_be = |column: &Column| {
        let mut seen = HashSet::new();
        column.index() != state.index()
            && !holds_times(table, *column)
            && !column.cells().all(|cell| seen.insert(cell))
    };
    let only = |columns: Vec<Column<'a>>| columns.first().copied().filter(|_| columns.len() == 1);
    only(named(table, IDENTIFIER).filter(could_be).collect())
        .or_else(|| only(table.columns().filter(could_be).collect()))
}
