//! Opening the bench from the workbench, where there are no options to name a problem or columns.

use std::sync::Arc;

use anyhow::Result;

use super::{Setup, Solve};
use crate::Method;
use crate::config::Config;
use crate::data::{Column, Table};
use crate::solve::{ColumnNames, Graph, Knowledge, Terrain};
use crate::tui::{Bench, Context, Tab};

/// The bench on the usual problem of the world called `name`.
pub fn from_world(name: &str, terrain: Terrain, config: &Config) -> Result<Solve> {
    let setup = Setup {
        name: name.into(),
        columns: ColumnNames::default(),
        problems: vec![terrain.suggest(None, &[])?],
        terrain,
        method: Method::Default,
        settings: config.solve.settings(),
        knowledge: Knowledge::Whole,
    };
    Ok(Solve::new(setup, config))
}

/// Opens a table of transitions or a log. If its columns' names don't say what they hold, it is
/// taken for a log, and the user picks them in `B`, the bench that is showing.
pub fn open_table<B: Bench>(table: Arc<Table>, cx: &mut Context) {
    let names: Vec<String> = table.columns().map(Column::name).map(String::from).collect();
    if names.len() < 2 || ColumnNames::default().suffice_for(&table) {
        return open(table, ColumnNames::default(), cx);
    }
    let question = "In this log, which column says whose event a row is?";
    cx.choose(question, names.clone(), move |_: &mut B, case, cx| {
        let mut names = names;
        let case = Some(names.remove(case));
        cx.choose("Which column holds the states?", names.clone(), move |_: &mut B, state, cx| {
            let state = Some(names.remove(state));
            open(table, ColumnNames { case, state, ..ColumnNames::default() }, cx);
            Ok(())
        });
        Ok(())
    });
}

fn open(table: Arc<Table>, columns: ColumnNames, cx: &mut Context) {
    cx.open(Tab::Solve, move |config| {
        let mut notices = Vec::new();
        let terrain = Terrain::new(Graph::read(&table, &columns, &mut notices)?);
        let mut bench = from_world(table.name(), terrain, config)?;
        bench.setup.columns = columns;
        Ok(bench.saying(notices))
    });
}
