//! Reading a [`Graph`] from a table of transitions or from a log of event sequences.

mod headers;
mod order;
mod roles;
#[cfg(test)]
mod tests;

use std::collections::HashMap;

use self::order::EventOrder;
pub use self::roles::ColumnNames;
use self::roles::{Frequency, Roles};
use super::names::LISTED;
use super::space::within_limit;
use super::{EventLog, Graph};
use crate::Error;
use crate::Finding;
use crate::Setting;
use crate::data::{self, Column, Kind, Levels, Table};
use crate::neurosolver::{Node, Transition};
use crate::wording::fixed;
use crate::wording::listed;

/// Costs and counts stay below this, so that whole numbers add exactly and no sum overflows.
const GREATEST: f64 = 1e12;
/// Connections hold whole counts, so a probability is taken as its share of this many moves.
const TRIALS: f64 = 1e6;
/// A state's probabilities may fall this far short of 1 by rounding alone, as three of 0.33 do.
const ROUNDING: f64 = 0.02;

impl Graph {
    /// Reads `from,to` with an optional `cost` and `count`, or `case,state` with an optional
    /// `time`. Whatever a user should know about the reading is added to `notices`.
    pub fn read(
        table: &Table,
        names: &ColumnNames,
        notices: &mut Vec<Finding>,
    ) -> Result<Self, Error> {
        let roles = names.roles(table)?;
        let lacks_costs = matches!(roles, Roles::Transitions { cost: None, .. });
        let (graph, used) = match roles {
            Roles::Transitions { ends, cost, seen } => from_transitions(ends, cost, seen, notices)?,
            Roles::Log { case, state, time, is_guess } => {
                let guess = format!("Each \"{}\" is taken for one case.", case.name());
                notices.extend(is_guess.then_some(guess.into()));
                from_log(table, case, state, time, notices)?
            }
        };
        let unused = table.columns().filter(|it| used.iter().all(|own| own.index() != it.index()));
        if let names @ [_, ..] = &unused.clone().map(Column::name).collect::<Vec<_>>()[..] {
            let number = unused.clone().find(|it| lacks_costs && it.kind() == Kind::Number);
            let names = listed(names.iter().copied(), LISTED);
            let notice = Finding::new(format!("These columns play no part in a plan: {names}."));
            notices.push(match number {
                Some(column) => notice.offering(Setting::Cost, column.name(), "if it is a cost"),
                None => notice,
            });
        }
        if graph.transitions().is_empty() {
            return Err(Error::new(table.name(), "there are no transitions in it"));
        }
        Ok(graph)
    }
}

/// A graph, and the columns that it was read from.
type Reading<'a> = Result<(Graph, Vec<Column<'a>>), Error>;

fn from_transitions<'a>(
    ends: [Column<'a>; 2],
    cost: Option<Column<'a>>,
    seen: Option<Frequency<'a>>,
    notices: &mut Vec<Finding>,
) -> Reading<'a> {
    let rows = ends[0].cells().len();
    let (names, codes) = states(ends, notices)?;
    let costs = amounts(cost, rows, "a number", |_| true)?;
    let count = seen.map(|(Frequency::Count(column) | Frequency::Probability(column))| column);
    let counts = if let Some(Frequency::Probability(column)) = seen {
        let (name, trials) = (column.name(), fixed(TRIALS, 0));
        notices
            .push(Finding::new(format!("Each \"{name}\" counts as that share of {trials} moves.")));
        let probabilities = amounts(count, rows, "a number", |_| true)?;
        let moves = |p: f64| (p * TRIALS).round().clamp(p.ceil().min(1.0), GREATEST);
        probabilities.into_iter().map(moves).collect()
    } else {
        amounts(count, rows, "a whole number", |count| count.fract() == 0.0)?
    };
    if let Some(column) = cost.filter(|column| data::fold(column.name()) != "cost") {
        notices.push(Finding::new(format!("The cost of a move is its \"{}\".", column.name())));
    }
    let transitions: Vec<_> = (codes.chunks(2).zip(costs).zip(counts))
        .map(|((ends, cost), count)| Transition { from: ends[0], to: ends[1], cost, count })
        .collect();
    let stops = match seen {
        Some(Frequency::Probability(_)) => shortfalls(&names, &transitions, notices),
        _ => Vec::new(),
    };
    let used = ends.into_iter().chain(cost).chain(count).collect();
    Ok((Graph::new(names, transitions, stops), used))
}

/// For each state, the trials that its probabilities leave over. They count as stopping there.
fn shortfalls(
    names: &[String],
    transitions: &[Transition],
    notices: &mut Vec<Finding>,
) -> Vec<f64> {
    let mut sent = vec![0.0; names.len()];
    transitions.iter().for_each(|transition| sent[transition.from as usize] += transition.count);
    let is_short = |sent: f64| sent > 0.0 && sent < TRIALS * (1.0 - ROUNDING);
    if let Some(state) = sent.iter().position(|&sent| is_short(sent)) {
        notices.push(Finding::new(format!(
            "Where the probabilities from a state add up to less than 1, as from \"{}\", the rest is the chance of stopping there.",
            names[state]
        )));
    }
    sent.into_iter().map(|sent| if is_short(sent) { TRIALS - sent } else { 0.0 }).collect()
}

fn from_log<'a>(
    table: &'a Table,
    case: Column<'a>,
    state: Column<'a>,
    time: Option<Column<'a>>,
    notices: &mut Vec<Finding>,
) -> Reading<'a> {
    // Events whose case is `NULL` would otherwise all be joined into one sequence.
    if let Some(row) = case.first_unnamed() {
        return Err(case.error(row, "this event has no case; fill it or remove the row"));
    }
    let (_, cases) = labels([case], notices)?;
    let (names, codes) = states([state], notices)?;
    let EventOrder { rows, by, times } =
        EventOrder::of(table, &cases, time, [case, state], notices)?;

    let states = rows.iter().map(|&row| codes[row]).collect();
    let lengths = rows.chunk_by(|&a, &b| cases[a] == cases[b]).map(<[usize]>::len);
    let graph = Graph::from_log(names, EventLog::new(states, lengths, times));
    Ok((graph, [case, state].into_iter().chain(by).collect()))
}

/// The [`labels`] of columns of states, within the limit on the number of states.
fn states<const N: usize>(
    columns: [Column; N],
    notices: &mut Vec<Finding>,
) -> Result<(Vec<String>, Vec<Node>), Error> {
    let (names, codes) = labels(columns, notices)?;
    within_limit("the table", names.len() as f64)?;
    let punctuated: HashMap<_, _> =
        names.iter().filter_map(|name| Some((name.strip_suffix(['.', ',', ';'])?, name))).collect();
    if let Some((name, twin)) = names.iter().find_map(|name| Some((name, punctuated.get(&**name)?)))
    {
        notices.push(Finding::new(format!(
            "\"{name}\" and \"{twin}\" are two states. If they are one, spell them alike."
        )));
    }
    Ok((names, codes))
}

/// The distinct names in some columns, and the number of each cell's name, row by row. Only a
/// blank cell is a gap: `NA` and `Null` are good names for a state.
fn labels<const N: usize>(
    columns: [Column; N],
    notices: &mut Vec<Finding>,
) -> Result<(Vec<String>, Vec<Node>), Error> {
    let cells =
        (0..columns[0].cells().len()).flat_map(|row| columns.map(|column| column.cell(row)));
    let Levels { names, codes, respelled } =
        Levels::of(cells.map(|cell| Some(cell).filter(|cell| !cell.is_empty())));
    if let Some(spelling) = respelled.first() {
        notices.push(Finding::new(format!(
            "Names that differ only in case or spacing count as one, such as \"{spelling}\"."
        )));
    }
    let blank = "this cell is blank; fill it or remove the row";
    let filled = (codes.iter().enumerate())
        .map(|(at, code)| code.ok_or_else(|| columns[at % N].error(at / N, blank)));
    Ok((names, filled.collect::<Result<_, _>>()?))
}

/// A column of costs or counts, which are all 1 where there is no such column.
fn amounts(
    column: Option<Column>,
    rows: usize,
    kind: &str,
    is_of_kind: impl Fn(f64) -> bool,
) -> Result<Vec<f64>, Error> {
    let Some(column) = column else { return Ok(vec![1.0; rows]) };
    let amounts = column.numbers()?;
    match amounts.iter().position(|&x| !((0.0..=GREATEST).contains(&x) && is_of_kind(x))) {
        None => Ok(amounts),
        Some(row) => {
            let cell = match column.cell(row) {
                "" => "this blank cell".into(),
                cell => format!("\"{cell}\""),
            };
            Err(column.error(row, format!("{cell} must be {kind} from 0 to {GREATEST:e}")))
        }
    }
}
