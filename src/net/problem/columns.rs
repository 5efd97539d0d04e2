//! Choosing a table's inputs and targets, as a formula asks.

use std::collections::BTreeMap;

use rayon::prelude::*;

use super::levels::listed;
use super::{Direction, Formula, Role, Schema, Target, Task, schema};
use crate::data::Table;
use crate::explain::InputKind;
use crate::{Error, Finding, Setting};

/// The schema that the formula gives this table. A number's range is left for the rows to set.
pub fn choose_columns(
    table: &Table,
    formula: &Formula,
    notices: &mut Vec<Finding>,
) -> Result<Schema, Error> {
    let refuse = |message: String| Error::new(table.name(), message);
    let roles = formula.roles(table)?;
    let locate = |fault: Finding| Error::from(fault.located(table.name(), None));
    let (mut missing, mut units) = (BTreeMap::new(), BTreeMap::new());
    for (column, role) in table.columns().zip(&roles) {
        if matches!(role, Role::Input | Role::Target) {
            let markers = Some(column.markers(notices)).filter(|markers| !markers.is_empty());
            missing.extend(markers.map(|markers| (column.name().to_owned(), markers)));
            units.extend(column.unit().map(|unit| (column.name().to_owned(), unit.to_owned())));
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
    let inputs = inputs.into_iter().collect::<Result<_, _>>().map_err(locate)?;
    let weight = formula.weight.as_ref().map(|name| table.require(name)).transpose()?;
    let schema = Schema {
        inputs,
        targets,
        missing,
        units,
        monotone: Vec::new(),
        weight: weight.map(|it| it.name().into()),
    };
    if let Some(cost) = formula.miss_cost {
        if !(cost > 0.0 && cost.is_finite()) {
            return Err(Error::setting("the cost of a miss must be above zero"));
        }
        if schema.targets.iter().all(|target| target.task() != Task::Event) {
            let refusal = Error::setting(
                "the cost of a miss sets the threshold of an event, and no target is one",
            );
            return Err(refusal.asking(Setting::Positive, "to say which values are a yes"));
        }
    }
    Ok(Schema { monotone: monotone(table, formula, &schema)?, ..schema })
}

/// The monotone inputs that the formula names.
fn monotone(
    table: &Table,
    formula: &Formula,
    schema: &Schema,
) -> Result<Vec<(usize, Direction)>, Error> {
    let lists = [
        (&formula.increasing, Direction::Increasing),
        (&formula.decreasing, Direction::Decreasing),
    ];
    let mut monotone: Vec<(usize, Direction)> = Vec::new();
    for (name, direction) in
        lists.into_iter().flat_map(|(names, way)| names.iter().map(move |it| (it, way)))
    {
        let column = table.require(name)?;
        // The prediction neither falls nor rises with a column that is ignored.
        if formula.ignores(table, column) {
            continue;
        }
        let name = column.name();
        let refuse = |why: &str| {
            Error::setting(format!("\"{name}\" cannot be increasing or decreasing: {why}"))
        };
        let at = schema
            .inputs
            .iter()
            .position(|input| input.name == name)
            .ok_or_else(|| refuse("it is not an input"))?;
        if let InputKind::Levels { .. } = schema.inputs[at].kind {
            return Err(
                refuse("it is a category").advising("write its levels as numbers, in their order")
            );
        }
        if let Some(class) = schema.targets.iter().find(|target| target.task() == Task::Class) {
            let refusal = refuse(&format!("the classes of \"{}\" have no order", class.name));
            return Err(refusal.asking(Setting::Positive, "to predict some of them as an event"));
        }
        match monotone.iter().find(|it| it.0 == at) {
            Some(earlier) if earlier.1 != direction => {
                return Err(Error::setting(format!(
                    "\"{name}\" cannot be both increasing and decreasing"
                )));
            }
            Some(_) => {}
            None => monotone.push((at, direction)),
        }
    }
    Ok(monotone)
}
