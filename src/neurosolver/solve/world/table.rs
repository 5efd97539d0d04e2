//! Reading a [`Graph`] from a table of transitions or from a log of event sequences.

use std::collections::HashMap;

use super::{Error, Graph, within_limit};
use crate::data::{self, Column, Kind, Levels, Table};
use crate::neurosolver::{Node, Transition};

/// The names that each column may have. The last of a log's are those of the XES standard.
const FROM: &[&str] = &["from", "source", "from state", "origin"];
const TO: &[&str] = &["to", "target", "to state", "destination"];
const COST: &[&str] = &["cost", "distance", "length"];
const COUNT: &[&str] = &["count", "frequency"];
const CASE: &[&str] = &["case", "case id", "caseid", "case:concept:name"];
const STATE: &[&str] = &["state", "activity", "event", "status", "concept:name"];
const TIME: &[&str] = &["time", "timestamp", "date", "step", "time:timestamp"];

/// Costs and counts stay below this, so that whole numbers add exactly and no sum overflows.
const GREATEST: f64 = 1e12;

/// The columns of an event log, where they don't have the usual names.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct LogColumns {
    /// The column that says which sequence an event belongs to.
    pub case: Option<String>,
    /// The column of states.
    pub state: Option<String>,
    /// The column that puts a case's events in order.
    pub time: Option<String>,
}

impl Graph {
    /// Reads `from,to` with an optional `cost` and `count`, or `case,state` with an optional
    /// `time`. Whatever a user should know about the reading is added to `notices`.
    pub fn read(table: &Table, log: &LogColumns, notices: &mut Vec<String>) -> Result<Self, Error> {
        let find = |names: &[&str]| names.iter().find_map(|name| table.column(name));
        let given = |name: &Option<String>, usual| match name {
            Some(name) => table.require(name).map(Some),
            None => Ok(find(usual)),
        };
        let ends = find(FROM).zip(find(TO)).filter(|_| *log == LogColumns::default());
        let events = given(&log.case, CASE)?.zip(given(&log.state, STATE)?);
        let (graph, used) = if let Some((from, to)) = ends {
            let (cost, count) = (find(COST), find(COUNT));
            (
                from_transitions([from, to], cost, count, notices)?,
                [Some(from), Some(to), cost, count],
            )
        } else if let Some((case, state)) = events {
            let dated = || table.columns().find(|column| column.kind() == Kind::Date);
            let is_own = |time: &Column| ![case.index(), state.index()].contains(&time.index());
            let time = given(&log.time, TIME)?.or_else(dated).filter(is_own);
            (from_sequences(case, state, time, notices)?, [Some(case), Some(state), time, None])
        } else {
            let fault = format!(
                "a world is a maze drawn with #, a table with the columns from and to, or a log \
                 with the columns case and state (or name them with --case and --state); \
                 the columns here are {}",
                super::some_of(table.columns().map(Column::name))
            );
            return Err(data::Error::new(table.name(), fault).into());
        };
        let is_used = |column: &Column| used.iter().flatten().any(|u| u.index() == column.index());
        let unused = super::some_of(table.columns().filter(|c| !is_used(c)).map(Column::name));
        if !unused.is_empty() {
            notices.push(format!("These columns play no part in a plan: {unused}."));
        }
        if graph.transitions().is_empty() {
            return Err(data::Error::new(table.name(), "there are no transitions in it").into());
        }
        Ok(graph)
    }
}

fn from_transitions(
    ends: [Column; 2],
    cost: Option<Column>,
    count: Option<Column>,
    notices: &mut Vec<String>,
) -> Result<Graph, Error> {
    let rows = ends[0].cells().len();
    let (names, codes) = states(ends, notices)?;
    let costs = amounts(cost, rows, "a number", |_| true)?;
    let counts = amounts(count, rows, "a whole number", |count| count.fract() == 0.0)?;
    let transitions = (codes.chunks(2).zip(costs).zip(counts))
        .map(|((ends, cost), count)| Transition { from: ends[0], to: ends[1], cost, count });
    Ok(Graph::new(names, transitions.collect(), None))
}

fn from_sequences(
    case: Column,
    state: Column,
    time: Option<Column>,
    notices: &mut Vec<String>,
) -> Result<Graph, Error> {
    let (_, cases) = labels([case], notices)?;
    let (names, codes) = states([state], notices)?;
    let mut rows: Vec<_> = (0..cases.len()).collect();
    if let Some(time) = time {
        sort_by_time(&mut rows, time)?;
        notices.push(format!("Each case's events are in the order of \"{}\".", time.name()));
    }
    rows.sort_by_key(|&row| cases[row]);

    let mut transitions = Vec::new();
    let (mut first, mut last) = (vec![0; names.len()], vec![0; names.len()]);
    for case in rows.chunk_by(|&a, &b| cases[a] == cases[b]) {
        first[codes[case[0]] as usize] += 1;
        last[codes[case[case.len() - 1]] as usize] += 1;
        transitions.extend(case.windows(2).map(|p| Transition::unit(codes[p[0]], codes[p[1]])));
    }
    let commonest =
        |cases: &[usize]| (0..cases.len() as Node).rev().max_by_key(|&state| cases[state as usize]);
    Ok(Graph::new(names, transitions, commonest(&first).zip(commonest(&last))))
}

/// [`labels`] that are to be states, and so are limited in number.
fn states<const N: usize>(
    columns: [Column; N],
    notices: &mut Vec<String>,
) -> Result<(Vec<String>, Vec<Node>), Error> {
    let (names, codes) = labels(columns, notices)?;
    within_limit("the table", names.len() as f64)?;
    let stopped: HashMap<_, _> =
        names.iter().filter_map(|name| Some((name.strip_suffix(['.', ',', ';'])?, name))).collect();
    if let Some((name, twin)) = names.iter().find_map(|name| Some((name, stopped.get(&**name)?))) {
        notices.push(format!(
            "\"{name}\" and \"{twin}\" are two states. If they are one, spell them alike."
        ));
    }
    Ok((names, codes))
}

/// The distinct names in some columns, and the number of each cell's name, row by row. Only a
/// blank cell is a gap: `NA` and `Null` are good names for a state.
fn labels<const N: usize>(
    columns: [Column; N],
    notices: &mut Vec<String>,
) -> Result<(Vec<String>, Vec<Node>), data::Error> {
    let cells =
        (0..columns[0].cells().len()).flat_map(|row| columns.map(|column| column.cell(row)));
    let Levels { names, codes, respelled } =
        Levels::of(cells.map(|cell| Some(cell).filter(|cell| !cell.is_empty())));
    if let Some(spelling) = respelled.first() {
        notices.push(format!(
            "Names that differ only in case or spacing count as one, such as \"{spelling}\"."
        ));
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
) -> Result<Vec<f64>, data::Error> {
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

/// Puts rows in order of a column of numbers or dates. Equal times keep the file's order.
fn sort_by_time(rows: &mut [usize], time: Column) -> Result<(), data::Error> {
    let gap = if time.kind() == Kind::Number {
        let times = time.numbers()?;
        rows.sort_by(|&a, &b| times[a].total_cmp(&times[b]));
        times.iter().position(|time| time.is_nan())
    } else {
        let times = time.dates()?;
        rows.sort_by_key(|&row| times[row]);
        times.iter().position(Option::is_none)
    };
    gap.map_or(Ok(()), |row| {
        Err(time.error(row, "this event has no time; fill it or remove the row"))
    })
}

#[cfg(test)]
mod tests {
    use super::super::World;
    use super::*;
    use crate::data::{ReadOptions, Source};

    fn read(text: &str) -> Result<(Graph, Vec<String>), String> {
        let source = Source::new("t", text.as_bytes().to_vec());
        let table = Table::read(&source, &ReadOptions::default()).unwrap();
        let mut notices = Vec::new();
        let graph = Graph::read(&table, &LogColumns::default(), &mut notices)
            .map_err(|error| error.to_string())?;
        Ok((graph, notices))
    }

    fn moves(graph: &Graph) -> Vec<String> {
        let describe = |&Transition { from, to, cost, count }| {
            format!("{}>{} cost {cost} x{count}", graph.name(from), graph.name(to))
        };
        graph.transitions().iter().map(describe).collect()
    }

    #[test]
    fn repeated_transitions_add_their_counts_and_keep_the_least_cost() {
        let text = "From,To,Cost,Count,Note\na,NA,3,2,x\nNA,a,1,0,y\nA,NA,2.5,5,z\n";
        let (graph, notices) = read(text).unwrap();
        assert_eq!(moves(&graph), ["a>NA cost 2.5 x7"]);
        assert_eq!(notices.len(), 2, "{notices:?}");
        assert!(notices[1].ends_with("Note."));
    }

    #[test]
    fn interleaved_cases_are_separated_and_ordered_by_time() {
        let text =
            "case,state,time\n1,new,1\n2,done,9\n1,paid,2\n2,new,3\n1,done,10\n3,new,4\n3,paid,5\n";
        let (graph, _) = read(text).unwrap();
        assert_eq!(
            moves(&graph),
            ["new>done cost 1 x1", "new>paid cost 1 x2", "paid>done cost 1 x1"]
        );
        assert_eq!(graph.usual(), (graph.find("NEW").ok(), vec![graph.find("done").unwrap()]));
    }

    #[test]
    fn a_stray_full_stop_is_pointed_out() {
        let (_, notices) = read("from,to\nnew,paid\npaid.,done\n").unwrap();
        assert!(notices[0].starts_with("\"paid\" and \"paid.\" are two states"), "{notices:?}");
    }

    #[test]
    fn faults_name_their_cause() {
        for (text, fault) in [
            (
                "from,to,cost\na,b,1\nb,c,-2\n",
                "t, line 3: column \"cost\": \"-2\" must be a number",
            ),
            ("from,to,count\na,b,0.5\n", "t, line 2: column \"count\": \"0.5\" must be a whole"),
            ("from,to\na,b\nb,\n", "t, line 3: column \"to\": this cell is blank"),
            (
                "case,state,time\n1,a,1\n1,b,\n",
                "t, line 3: column \"time\": this event has no time",
            ),
            ("case,state\n1,a\n2,b\n", "t: there are no transitions"),
            ("here,there\na,b\n", "t: a world is a maze drawn with #, a table with"),
        ] {
            assert!(read(text).unwrap_err().starts_with(fault), "{:?}", read(text));
        }
    }
}
