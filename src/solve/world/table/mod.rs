//! Reading a [`Graph`] from a table of transitions or from a log of event sequences.

mod order;
mod roles;
#[cfg(test)]
mod tests;

use std::collections::HashMap;

use self::order::Order;
pub use self::roles::ColumnNames;
use self::roles::{Roles, Seen};
use super::{Graph, grouped, some_of, within_limit};
use crate::Error;
use crate::Finding;
use crate::Setting;
use crate::data::{self, Column, Kind, Levels, Table};
use crate::neurosolver::{Node, Transition};

/// Costs and counts stay below this, so that whole numbers add exactly and no sum overflows.
const GREATEST: f64 = 1e12;
/// Connections hold whole counts, so a probability is taken as its share of this many moves.
const TRIALS: f64 = 1e6;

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
            let names = some_of(names.iter().copied());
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
    seen: Option<Seen<'a>>,
    notices: &mut Vec<Finding>,
) -> Reading<'a> {
    let rows = ends[0].cells().len();
    let (names, codes) = states(ends, notices)?;
    let costs = amounts(cost, rows, "a number", |_| true)?;
    let count = seen.map(|(Seen::Count(column) | Seen::Chance(column))| column);
    let counts = if let Some(Seen::Chance(column)) = seen {
        let (name, trials) = (column.name(), grouped(TRIALS as u64));
        notices
            .push(Finding::new(format!("Each \"{name}\" counts as that share of {trials} moves.")));
        let chances = amounts(count, rows, "a number", |_| true)?;
        let moves = |chance: f64| (chance * TRIALS).round().clamp(chance.ceil().min(1.0), GREATEST);
        chances.into_iter().map(moves).collect()
    } else {
        amounts(count, rows, "a whole number", |count| count.fract() == 0.0)?
    };
    if let Some(column) = cost.filter(|column| data::fold(column.name()) != "cost") {
        notices.push(Finding::new(format!("The cost of a move is its \"{}\".", column.name())));
    }
    let transitions = (codes.chunks(2).zip(costs).zip(counts))
        .map(|((ends, cost), count)| Transition { from: ends[0], to: ends[1], cost, count });
    let used = ends.into_iter().chain(cost).chain(count).collect();
    Ok((Graph::new(names, transitions.collect(), None), used))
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
    let Order { rows, by } = Order::of(table, &cases, time, [case, state], notices)?;

    let mut transitions = Vec::new();
    let (mut first, mut last) = (vec![0; names.len()], vec![0; names.len()]);
    for case in rows.chunk_by(|&a, &b| cases[a] == cases[b]) {
        first[codes[case[0]] as usize] += 1;
        last[codes[case[case.len() - 1]] as usize] += 1;
        transitions.extend(case.windows(2).map(|p| Transition::unit(codes[p[0]], codes[p[1]])));
    }
    let commonest =
        |cases: &[usize]| (0..cases.len() as Node).rev().max_by_key(|&state| cases[state as usize]);
    let start = commonest(&first);
    // Many cases of a live log have not yet left their first state, which is no goal for that.
    start.inspect(|&start| last[start as usize] = 0);
    let graph = Graph::new(names, transitions, start.zip(commonest(&last)));
    Ok((graph, [case, state].into_iter().chain(by).collect()))
}

/// [`labels`] that are to be states, and so are limited in number.
fn states<const N: usize>(
    columns: [Column; N],
    notices: &mut Vec<Finding>,
) -> Result<(Vec<String>, Vec<Node>), Error> {
    let (names, codes) = labels(columns, notices)?;
    within_limit("the table", names.len() as f64)?;
    let stopped: HashMap<_, _> =
        names.iter().filter_map(|name| Some((name.strip_suffix(['.', ',', ';'])?, name))).collect();
    if let Some((name, twin)) = names.iter().find_map(|name| Some((name, stopped.get(&**name)?))) {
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
