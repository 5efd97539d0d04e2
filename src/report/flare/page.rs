//! The pages of `flares`.

use std::ops::RangeInclusive;

use super::{day, scores, sun};
use crate::Finding;
use crate::explain::{Explainer, Predictor};
use crate::flare::{CLASSES, Forecast, Verification};
use crate::report::explain::why_section;
use crate::report::{Axis, Figure, Ink, Page, Plot, Scale, Series, Shape, day_number, text};

/// A report gives reasons for this many days. With more, it is an archive and not a briefing.
const EXPLAINED_DAYS: usize = 7;
/// The years that the bundled model learned from.
const BUNDLED_YEARS: RangeInclusive<i16> = 1996..=2018;

/// Where the model came from.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Origin {
    Bundled,
    TheoNet,
    File(String),
}

impl Origin {
    /// What the model behind a forecast learned from.
    pub fn describe(&self, forecast: &Forecast) -> String {
        let rows = text::count(forecast.model.network.made().rows, "region day");
        match self {
            Self::Bundled => format!("The bundled model learned from {rows} of 1996-2018."),
            Self::TheoNet => {
                format!("TheoNet learned from {rows} of 1978, and reads only the McIntosh class.")
            }
            Self::File(file) => {
                let inputs = text::listed(forecast.model.inputs().iter().map(|it| &it.name), 9);
                format!("The model in {file} learned from {rows}, and reads {inputs}.")
            }
        }
    }

    /// A warning that the scores may be of days that the model has seen.
    pub fn warning(&self, verification: &Verification) -> Option<String> {
        let seen = verification.days.iter().filter(|day| BUNDLED_YEARS.contains(&day.year()));
        match (self, seen.count()) {
            (Self::Bundled, seen @ 1..) => Some(format!(
                "The bundled model learned from 1996-2018, so its scores on {} of those years are not a fair test.",
                text::count(seen, "day")
            )),
            (Self::File(_), _) => Some(
                "The scores are a fair test only on days that the model did not learn from.".into(),
            ),
            _ => None,
        }
    }
}

/// The forecasts for people, from the latest day back. `explains` adds each region's reasons.
pub fn page(
    origin: &Origin,
    forecasts: &[Forecast],
    verification: Option<&Verification>,
    explains: bool,
) -> Page {
    let mut days = Vec::from_iter(forecasts);
    days.sort_by_key(|forecast| forecast.summary.date);
    days.reverse();
    let mut page = Page::new(format!("Solar flare forecast for {}", days[0].summary.date));
    let is_briefing = days.len() <= EXPLAINED_DAYS;
    for (index, &forecast) in days.iter().enumerate() {
        if index > 0 {
            page.heading(forecast.summary.date.to_string());
        }
        page.text(day::headline(forecast));
        if index == 0 || is_briefing {
            page.figure(sun::figure(forecast));
        }
        if let Some(likeliest) = forecast.most_active() {
            if index == 0 {
                page.figure(day::ranking(forecast, likeliest));
            }
            page.sheet(day::listing(forecast, true));
        }
        for notice in forecast.summary.notices.iter().filter(|_| explains) {
            page.text(Finding { source: None, ..notice.clone() }.to_string());
        }
        if index == 0 {
            page.text(day::CLASSES_KEY);
            if !is_briefing {
                page.figure(timeline(&days));
            }
            if let Some(verification) = verification.filter(|_| !is_briefing) {
                page.heading("How the forecasts did");
                add_scores(&mut page, origin, verification);
            }
        }
    }
    for forecast in days.iter().filter(|_| explains && is_briefing) {
        let (model, summary) = (&*forecast.model, &forecast.summary);
        let explainer = Explainer::new(model);
        for (region, case) in summary.regions.iter().zip(forecast.cases.rows()) {
            page.heading(format!("Region {} on {}", day::name(region), summary.date));
            why_section(&mut page, model, case, &explainer.why(case));
        }
    }
    page.heading("The model").text(origin.describe(days[0]));
    if *origin == Origin::Bundled && !days[0].probabilities.is_empty() {
        page.text(format!("The forecast for {} is {}.", days[0].summary.date, day::basis(days[0])));
    }
    page
}

/// The scores alone.
pub fn scores_page(origin: &Origin, forecasts: &[Forecast], verification: &Verification) -> Page {
    let mut page = Page::new("How the flare forecasts did");
    add_scores(&mut page, origin, verification);
    page.heading("The model").text(origin.describe(&forecasts[0]));
    page
}

fn add_scores(page: &mut Page, origin: &Origin, verification: &Verification) {
    page.text(scores::headline(verification));
    if let Some(warning) = origin.warning(verification) {
        page.text(warning);
    }
    for figure in scores::figures(verification) {
        page.figure(figure);
    }
    page.sheet(scores::listing(verification)).text(scores::KEY);
}

/// The whole disk's chances, day by day. A day with no regions is a gap.
fn timeline(days: &[&Forecast]) -> Figure {
    let dates = Axis { scale: Scale::Dates, ..Axis::default() };
    let mut plot = Plot::new(dates, Axis::new("chance, %").from(0.0));
    for (class, name) in CLASSES.into_iter().enumerate() {
        let points = days.iter().rev().map(|day| {
            let chance = day.most_active().map_or(f64::NAN, |_| day.disk()[class]);
            (day_number(day.summary.date.into()), 100.0 * chance)
        });
        plot.series.push(Series::new(name, Shape::Line, Ink::Hue(class), points));
    }
    Figure::new("The whole disk, day by day", plot)
}
