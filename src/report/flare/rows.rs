//! Forecasts and training rows, for programs.

use serde_json::{Value, json};

use crate::data::Table;
use crate::flare::{CLASSES, Forecast};
use crate::report::{Cell, Sheet, text};

/// A probability has this many significant digits, so that a sum or a product of many stays true.
pub(super) const DIGITS: usize = 6;

/// A row for each region, then one for the whole disk. `has_flares` adds the flares that followed.
pub fn sheet(forecasts: &[Forecast], has_flares: bool) -> Sheet {
    let columns = ["date", "region", "mcintosh"].into_iter().chain(CLASSES).map(String::from);
    let observed = CLASSES.iter().filter(|_| has_flares).map(|class| format!("{class}_observed"));
    let mut sheet = Sheet::new(columns.chain(observed));
    for forecast @ Forecast { summary, probabilities, observed, .. } in forecasts {
        let regions = summary.regions.iter().enumerate().map(|(at, region)| {
            let flares = observed.as_ref().map(|it| it.regions[at]);
            (region.number.to_string(), region.class, probabilities[at], flares)
        });
        let disk = ("disk".into(), None, forecast.disk(), observed.as_ref().map(|it| it.disk));
        for (name, class, probabilities, flares) in regions.chain([disk]) {
            let start = [
                summary.date.to_string().into(),
                name.into(),
                class.map(|it| it.to_string()).into(),
            ];
            let probabilities = probabilities.map(|p| Cell::fixed(text::significant(p, DIGITS), 3));
            let flares = flares.into_iter().flatten().map(|count| Cell::from(count as usize));
            sheet.push(start.into_iter().chain(probabilities).chain(flares));
        }
    }
    sheet
}

/// The same rows, with all that the reports say of each region.
pub fn json(forecasts: &[Forecast], has_flares: bool) -> Value {
    let mut rows = sheet(forecasts, has_flares).json();
    let regions = forecasts
        .iter()
        .flat_map(|forecast| forecast.summary.regions.iter().map(Some).chain([None]));
    for (row, region) in rows.as_array_mut().into_iter().flatten().zip(regions) {
        let Some(region) = region else { continue };
        row["location"] = json!(region.location.map(|location| location.to_string()));
        row["magnetic_type"] = json!(region.magnetic_type);
        for (name, count) in
            [("area", region.area), ("extent", region.extent), ("spots", region.spots)]
        {
            row[name] = json!(count);
        }
    }
    rows
}

/// A table's cells as they are.
pub fn table_sheet(table: &Table) -> Sheet {
    let mut sheet = Sheet::new(table.columns().map(|column| column.name()));
    for row in 0..table.rows() {
        sheet.push(table.columns().map(|column| column.cell(row).into()));
    }
    sheet
}
