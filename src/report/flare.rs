//! Flare forecasts as sentences, sheets and a map of the Sun.

use serde_json::{Value, json};

use super::explain::{why_section, words};
use super::{Axis, Bar, Bars, Cell, Figure, Ink, Page, Plot, Series, Shape, Sheet, text};
use crate::explain::{Explainer, Predictor};
use crate::flare::{CLASSES, Forecast, Forecaster, Location, Region};

/// Chances from which a region is worth watching, and likely to flare, with the symbol and the ink
/// that it then has on the disk.
pub const GRADES: [(f64, char, Ink); 3] =
    [(0.0, '○', Ink::Good), (0.1, '●', Ink::Hue(3)), (0.3, '◆', Ink::Bad)];
/// A page gives reasons for this many days. With more, it is an archive and not a briefing.
const EXPLAINED_DAYS: usize = 7;

/// For programs: a row for each region, then one for the whole disk.
pub fn sheet(forecasts: &[Forecast]) -> Sheet {
    let mut sheet = Sheet::new(["date", "region", "mcintosh"].into_iter().chain(CLASSES));
    for forecast in forecasts {
        let regions =
            forecast.summary.regions.iter().map(|region| (region.number.to_string(), region.class));
        let rows = regions
            .zip(forecast.chances.iter().copied())
            .chain([(("disk".into(), None), forecast.disk())]);
        for ((name, class), chances) in rows {
            let start = [
                forecast.summary.date.to_string().into(),
                name.into(),
                class.map(|class| class.to_string()).into(),
            ];
            sheet.push(start.into_iter().chain(chances.map(|chance| Cell::fixed(chance, 3))));
        }
    }
    sheet
}

/// The same rows, with all that the reports say of each region.
pub fn json(forecasts: &[Forecast]) -> Value {
    let mut rows = sheet(forecasts).json();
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

/// One day's regions for people, and then the whole disk. The long form has the report's other fields.
pub fn listing(forecast: &Forecast, is_long: bool) -> Sheet {
    let more = if is_long { &["location", "area", "spots", "magnetic type"][..] } else { &[] };
    let classes = CLASSES.map(|class| format!("{class:>5}"));
    let classes = classes.each_ref().map(String::as_str);
    let mut sheet = Sheet::new([&["region", "class"][..], &classes, more].concat());
    let percents = |chances: [f64; 3]| {
        chances.map(|chance| Cell::from(format!("{:>5}", words::percent(chance))))
    };
    let count = |count: Option<u32>| Cell::from(count.map(|count| count as usize));
    for (region, &chances) in forecast.summary.regions.iter().zip(&forecast.chances) {
        let start =
            [region.number.to_string().into(), region.class.map(|class| class.to_string()).into()];
        let location = region.location.map(|location| location.to_string()).into();
        let more = [
            location,
            count(region.area),
            count(region.spots),
            region.magnetic_type.clone().into(),
        ];
        sheet.push(start.into_iter().chain(percents(chances)).chain(more));
    }
    sheet.push(["disk".into(), Cell::Empty].into_iter().chain(percents(forecast.disk())));
    sheet
}

/// A bar for each region's greatest chance, with the selected region's standing out.
pub fn ranking(forecast: &Forecast, selected: usize) -> Figure {
    let bar = |(index, region)| {
        let value = forecast.activity(index);
        let ink = if index == selected { Ink::Accent } else { Ink::Faint };
        Bar { label: name(region), value, interval: None, text: words::percent(value), ink }
    };
    let mut bars: Vec<Bar> = forecast.summary.regions.iter().enumerate().map(bar).collect();
    bars.sort_by(|a, b| b.value.total_cmp(&a.value));
    Figure::new("The likeliest first", Bars(bars)).note("by each one's greatest chance")
}

/// The day's outlook for the whole disk.
pub fn outlook(forecast: &Forecast) -> String {
    let Some(chief) = forecast.most_active() else {
        return "No region has sunspots, so no flare is forecast.".into();
    };
    let known = CLASSES.into_iter().zip(forecast.disk()).filter(|(_, chance)| !chance.is_nan());
    let chances: Vec<String> =
        known.map(|(class, chance)| format!("{class} {}", words::percent(chance))).collect();
    format!(
        "The chance of a flare in 24 hours, from {}: {}. The likeliest source is {}.",
        text::count(forecast.summary.regions.len(), "region"),
        chances.join(", "),
        name(&forecast.summary.regions[chief]),
    )
}

/// Where the model came from: this file, or else the bundled rows.
pub fn origin(forecaster: &Forecaster, file: Option<&str>) -> String {
    let rows = text::count(forecaster.network().made().rows, "region day");
    let inputs = words::some(forecaster.inputs().iter().map(|input| input.name.clone()), 9);
    match file {
        Some(file) => format!("The model in {file} learned from {rows}, and reads {inputs}."),
        None => format!(
            "The bundled model learned from {rows} of 1978, and reads only the McIntosh class."
        ),
    }
}

/// `13601 (Ekc)`.
pub fn name(region: &Region) -> String {
    format!(
        "{}{}",
        region.number,
        region.class.map(|class| format!(" ({class})")).unwrap_or_default()
    )
}

/// Which of the [`GRADES`] a region has.
pub fn grade(forecast: &Forecast, region: usize) -> usize {
    GRADES.iter().rposition(|&(least, ..)| forecast.activity(region) >= least).unwrap_or(0)
}

/// What a grade means.
pub fn grade_name(grade: usize) -> String {
    match GRADES.get(grade + 1) {
        Some((next, ..)) => format!("<{:.0}%", 100.0 * next),
        None => format!("{:.0}% or more", 100.0 * GRADES[grade].0),
    }
}

/// The limb, the equator and the central meridian, as lines on a disk of radius 1.
pub fn outline() -> [Vec<(f64, f64)>; 3] {
    let limb = (0..=360).step_by(5).map(|angle| f64::from(angle).to_radians().sin_cos());
    [limb.collect(), vec![(-1.0, 0.0), (1.0, 0.0)], vec![(0.0, -1.0), (0.0, 1.0)]]
}

/// The forecasts for people. `explains` adds each region's reasons.
pub fn page(
    forecaster: &Forecaster,
    file: Option<&str>,
    forecasts: &[Forecast],
    explains: bool,
) -> Page {
    let mut page = Page::new("Solar flare forecast");
    page.text(origin(forecaster, file));
    let explainer =
        (explains && forecasts.len() <= EXPLAINED_DAYS).then(|| Explainer::new(forecaster));
    for forecast in forecasts {
        let summary = &forecast.summary;
        page.heading(summary.date.to_string()).text(outlook(forecast));
        page.sheet(listing(forecast, true));
        let Some(explainer) = &explainer else { continue };
        for notice in &summary.notices {
            page.text(notice.to_string());
        }
        page.figure(disk(forecast));
        for (region, case) in summary.regions.iter().zip(forecast.cases.rows()) {
            page.heading(format!("Region {} on {}", name(region), summary.date));
            why_section(&mut page, forecaster, case, &explainer.why(case));
        }
    }
    page
}

/// The regions on the Sun's disk.
fn disk(forecast: &Forecast) -> Figure {
    let axis = |label| Axis::new(label).from(-1.0).to(1.0);
    let mut plot = Plot::new(axis("east to west, in solar radii"), axis("south to north"));
    plot.series.extend(outline().map(|line| Series::new("", Shape::Line, Ink::Faint, line)));
    for (index, region) in forecast.summary.regions.iter().enumerate() {
        let symbol = Shape::Symbol(GRADES[grade(forecast, index)].1);
        plot.series.push(Series::new(
            name(region),
            symbol,
            Ink::Hue(index),
            region.location.map(Location::on_disk),
        ));
    }
    Figure::new(format!("The Sun on {}", forecast.summary.date), plot)
}
