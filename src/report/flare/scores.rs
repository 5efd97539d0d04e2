//! How past forecasts did.

use super::rows::DIGITS;
use crate::flare::{CLASSES, ClassScores, Verification};
use crate::report::{Axis, Cell, Figure, Ink, Plot, Series, Shape, Sheet, text};

/// With fewer events than this, a skill score is mostly chance.
const FEWEST_EVENTS: usize = 20;
/// A reliability diagram's line joins the bins that hold this many forecasts. The rest are dots.
const FEWEST_IN_BIN: usize = 10;

pub const KEY: &str = "Skill is 1 for perfect forecasts, and 0 for ones no better than the reference. \
    Climatology always gives these days' own rate, and persistence says that today will be as yesterday was.";

/// The regions' skill against climatology, for each class that had enough flares to tell.
pub fn headline(verification: &Verification) -> String {
    let skills = CLASSES.iter().zip(&verification.regions).filter_map(|(class, scores)| {
        let scores = scores.as_ref().filter(|scores| scores.events >= FEWEST_EVENTS)?;
        Some(format!("{class} {}", text::fixed(scores.skill(scores.brier_climatology)?, 2)))
    });
    let (days, skills) = (&verification.days, Vec::from_iter(skills).join(", "));
    let period = match days[..] {
        [first, .., last] => {
            format!("Over {} from {first} to {last}", text::count(days.len(), "day"))
        }
        _ => format!("On {}", days[0]),
    };
    match skills.is_empty() {
        true => format!("{period}, too few regions flared for the scores to mean much."),
        false => format!(
            "{period}, the regions' forecasts have a skill against climatology of {skills}."
        ),
    }
}

/// Each scope and class that has scores.
fn each(verification: &Verification) -> impl Iterator<Item = (&str, &str, &ClassScores)> {
    [("regions", &verification.regions), ("disk", &verification.disk)].into_iter().flat_map(
        |(scope, all)| {
            CLASSES
                .into_iter()
                .zip(all)
                .filter_map(move |(class, it)| Some((scope, class, it.as_ref()?)))
        },
    )
}

/// The scores, for people.
pub fn listing(verification: &Verification) -> Sheet {
    let mut sheet = Sheet::new([
        "for",
        "flared",
        "rate",
        "forecast",
        "vs climatology",
        "vs persistence",
        "ROC",
    ]);
    for (scope, class, it) in each(verification) {
        let skill = |reference| it.skill(reference).map(|skill| Cell::fixed(skill, 3)).into();
        sheet.push([
            format!("{scope} {class}").into(),
            it.events.into(),
            text::chance(it.events as f64 / it.forecasts as f64).into(),
            text::chance(it.mean_forecast).into(),
            skill(it.brier_climatology),
            skill(it.brier_persistence),
            it.auc.map(|area| Cell::fixed(area, 3)).into(),
        ]);
    }
    sheet
}

/// The scores, for programs.
pub fn sheet(verification: &Verification) -> Sheet {
    let mut sheet = Sheet::new([
        "scope",
        "class",
        "forecasts",
        "events",
        "mean_forecast",
        "brier",
        "brier_climatology",
        "brier_persistence",
        "skill_climatology",
        "skill_persistence",
        "auc",
    ]);
    for (scope, class, it) in each(verification) {
        let means =
            [it.mean_forecast, it.brier, it.brier_climatology, it.brier_persistence].map(Some);
        let skills = [it.skill(it.brier_climatology), it.skill(it.brier_persistence), it.auc];
        let numbers = means
            .into_iter()
            .chain(skills)
            .map(|number| number.map(|it| text::significant(it, DIGITS)).into());
        sheet.push(
            [scope.into(), class.into(), it.forecasts.into(), it.events.into()]
                .into_iter()
                .chain(numbers),
        );
    }
    sheet
}

/// Reliability diagrams of the regions and of the disk, on axes that end with their data.
pub fn figures(verification: &Verification) -> [Figure; 2] {
    [("regions", &verification.regions), ("the whole disk", &verification.disk)].map(
        |(scope, all)| {
            let classes =
                CLASSES.into_iter().zip(all).enumerate().filter_map(|(hue, (class, it))| {
                    let bins = &it.as_ref()?.reliability;
                    let points = |least| {
                        let full = bins.iter().filter(move |bin| bin.count >= least);
                        full.map(|bin| (100.0 * bin.forecast, 100.0 * bin.observed))
                    };
                    Some([
                        Series::new(class, Shape::Line, Ink::Hue(hue), points(FEWEST_IN_BIN)),
                        Series::new("", Shape::Dots, Ink::Hue(hue), points(1)),
                    ])
                });
            let series = Vec::from_iter(classes.flatten());
            let end =
                series.iter().flat_map(|it| &it.points).fold(1.0, |end, &(x, y)| x.max(y).max(end));
            let mut plot =
                Plot::new(Axis::new("forecast, %").from(0.0), Axis::new("flared, %").from(0.0))
                    .with(Series::new(
                        "perfect",
                        Shape::Dashed,
                        Ink::Faint,
                        [(0.0, 0.0), (end, end)],
                    ));
            plot.series.extend(series);
            Figure::new(format!("Reliability for {scope}"), plot)
                .note(format!("lines join bins of {FEWEST_IN_BIN} or more"))
        },
    )
}
