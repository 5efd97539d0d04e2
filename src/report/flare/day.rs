//! One day's forecast, for people.

use crate::flare::{CLASSES, Counts, DayFlares, Evidence, Forecast, Region};
use crate::report::{Bar, Bars, Cell, Figure, Ink, Sheet, text};

pub const CLASSES_KEY: &str =
    "C, M and X are flare classes, each ten times as strong as the one before.";

/// The day's forecast for the whole disk.
pub fn headline(forecast: &Forecast) -> String {
    let Some(likeliest) = forecast.most_active() else {
        return "No region has sunspots, so there is none to forecast.".into();
    };
    let known = CLASSES.into_iter().zip(forecast.disk()).filter(|(_, chance)| !chance.is_nan());
    let chances: Vec<String> =
        known.map(|(class, chance)| format!("{class} {}", text::chance(chance))).collect();
    format!(
        "The chance of a flare in 24 hours, from {}: {}. The likeliest source is {}.",
        text::count(forecast.summary.regions.len(), "region"),
        chances.join(", "),
        name(&forecast.summary.regions[likeliest]),
    )
}

/// What the forecast was made from.
pub fn basis(forecast: &Forecast) -> &'static str {
    match forecast.model.needs {
        Evidence { growth: false, flares: false } => "from the day's report alone",
        Evidence { growth: true, flares: false } => "from the report and each region's growth",
        Evidence { growth: false, flares: true } => "from the report and recent flares",
        Evidence { growth: true, flares: true } => "from the report, growth and recent flares",
    }
}

/// The regions, and then the whole disk if there are any. The long form has the report's other
/// fields, and the flares that are known.
pub fn listing(forecast: &Forecast, is_long: bool) -> Sheet {
    let days = [("day before", &forecast.previous), ("followed", &forecast.observed)];
    let days: Vec<(&str, &DayFlares)> =
        days.into_iter().filter_map(|(name, day)| Some((name, day.as_ref()?))).collect();
    let classes = CLASSES.map(|class| format!("{class:>5}"));
    let more = days.iter().map(|day| day.0).chain(["location", "area", "spots", "magnetic type"]);
    let columns = ["region", "class"].into_iter().chain(classes.iter().map(String::as_str));
    let mut sheet = Sheet::new(columns.chain(more.filter(|_| is_long)));
    let percents = |chances: [f64; 3]| {
        chances.map(|chance| Cell::from(format!("{:>5}", text::chance(chance))))
    };
    let count = |count: Option<u32>| Cell::from(count.map(|count| count as usize));
    for (at, region) in forecast.summary.regions.iter().enumerate() {
        let mut row =
            vec![region.number.to_string().into(), region.class.map(|it| it.to_string()).into()];
        row.extend(percents(forecast.probabilities[at]));
        row.extend(days.iter().map(|day| flares(day.1.regions[at]).into()));
        row.push(region.location.map(|location| location.to_string()).into());
        row.extend([count(region.area), count(region.spots), region.magnetic_type.clone().into()]);
        sheet.push(row);
    }
    if !forecast.summary.regions.is_empty() {
        let start = ["disk".into(), Cell::Empty].into_iter().chain(percents(forecast.disk()));
        sheet.push(start.chain(days.iter().map(|day| flares(day.1.disk).into())));
    }
    sheet
}

/// `7 C, 5 M`, or `none`.
pub fn flares(counts: Counts) -> String {
    let classes = counts.into_iter().zip(CLASSES).filter(|&(count, _)| count > 0);
    let classes = Vec::from_iter(classes.map(|(count, class)| format!("{count} {class}")));
    if classes.is_empty() { "none".into() } else { classes.join(", ") }
}

/// A bar for each region's greatest chance, with the selected region's standing out.
pub fn ranking(forecast: &Forecast, selected: usize) -> Figure {
    let bar = |(index, region)| {
        let value = forecast.greatest(index);
        let ink = if index == selected { Ink::Accent } else { Ink::Faint };
        Bar::new(name(region), value, text::chance(value), ink)
    };
    let mut bars: Vec<Bar> = forecast.summary.regions.iter().enumerate().map(bar).collect();
    bars.sort_by(|a, b| b.value.total_cmp(&a.value));
    Figure::new("The likeliest first", Bars(bars)).note("by each one's greatest chance")
}

/// `13601 (Ekc)`.
pub fn name(region: &Region) -> String {
    format!(
        "{}{}",
        region.number,
        region.class.map(|class| format!(" ({class})")).unwrap_or_default()
    )
}
