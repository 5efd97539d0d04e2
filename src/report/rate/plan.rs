//! A plan, to read or to fill in.

use ndarray::Array2;
use serde_json::{Value, json};

use super::{criteria, levels, words};
use crate::elicit::{Domain, Plan};
use crate::report::{Cell, Figure, Grid, Page, Sheet};

/// `case`, and a column for each criterion.
pub fn plan_sheet(domain: &Domain, plan: &Plan) -> Sheet {
    let mut sheet = Sheet::new(["case"].into_iter().chain(criteria(domain)));
    for (case, number) in plan.cases().iter().zip(1_usize..) {
        sheet.push([number.into()].into_iter().chain(levels(domain, case)));
    }
    sheet
}

/// The plan with an empty `rating` column. If experts are named, each has their own rows.
pub fn blank_sheet(domain: &Domain, plan: &Plan, experts: &[String]) -> Sheet {
    let cases = plan_sheet(domain, plan);
    let columns = cases.columns().iter().map(String::as_str).chain(["rating"]);
    let mut sheet = Sheet::new(experts.first().map(|_| "expert").into_iter().chain(columns));
    for expert in 0..experts.len().max(1) {
        let name = experts.get(expert).map(|name| Cell::from(name.as_str()));
        cases.rows().iter().for_each(|row| sheet.push(name.iter().chain(row).cloned()));
    }
    sheet
}

/// A plan's sheet, under what was verified of it.
pub fn plan_page(domain: &Domain, plan: &Plan, sheet: Sheet) -> Page {
    let mut page = Page::new(format!("Plan for {}", domain.title()));
    let (cases, rows) = (plan.cases(), Vec::from_iter(criteria(domain).map(String::from)));
    let grid = Grid {
        values: Array2::from_shape_fn((rows.len(), cases.len()), |(row, at)| {
            cases[at][row] as f64 + 1.0
        }),
        rows,
        columns: (1..=cases.len()).map(|case| case.to_string()).collect(),
        unit: "level".into(),
        ..Grid::default()
    };
    page.text(words::plan(domain, plan))
        .figure(Figure::new("Each case's levels", grid))
        .sheet(sheet);
    page
}

/// The same, for programs.
pub fn plan_json(plan: &Plan, sheet: &Sheet) -> Value {
    json!({
        "size": plan.cases().len(),
        "orthogonal": plan.is_orthogonal(),
        "d_efficiency": plan.efficiency(),
        "cases": sheet.json(),
    })
}
