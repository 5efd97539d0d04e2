//! A finished trial, with all that was asked to be drawn from it.

use crate::forecast::{Concern, Grouping, Params, Total, Trial};
use crate::report::text;
use crate::{Error, Finding, Method};

/// A notice names this many causes, and counts the rest.
const NAMED: usize = 5;

pub struct Results {
    pub trial: Trial,
    /// The probabilities of the quantiles that get columns.
    pub quantiles: Vec<f64>,
    /// The totals that take the place of each series' steps.
    pub totals: Option<(Grouping, Vec<Total>)>,
    pub concerns: Vec<Option<Concern>>,
    /// The series that have a forecast, the largest error first.
    pub worst_first: Vec<usize>,
}

impl Results {
    pub fn new(
        trial: Trial,
        quantiles: Vec<f64>,
        grouping: Option<Grouping>,
    ) -> Result<Self, Error> {
        let totals =
            grouping.map(|it| it.totals(&trial.forecast).map(|totals| (it, totals))).transpose()?;
        let has_forecast = |&series: &usize| !trial.forecast.forecasts[series].is_empty();
        let mut worst_first: Vec<usize> =
            (0..trial.problem().count()).filter(has_forecast).collect();
        trial.sort_worst_first(&mut worst_first);
        Ok(Self { concerns: trial.concerns(), trial, quantiles, totals, worst_first })
    }

    /// What a series calls for attention to, in words.
    pub fn concern(&self, series: usize) -> Option<String> {
        Some(super::words::concern(
            self.concerns[series]?,
            self.trial.problem().history(series).timeline,
        ))
    }

    /// What the user should know of the results themselves.
    pub fn notices(&self) -> Vec<Finding> {
        let problem = self.trial.problem();
        let mut concerned =
            self.worst_first.iter().filter_map(|&series| Some((series, self.concern(series)?)));
        let attention = concerned.next().map(|(series, concern)| {
            let others = match concerned.count() {
                0 => String::new(),
                count => format!(" The report lists {count} more to look at."),
            };
            format!("\"{}\" {concern}.{others}", problem.set().series[series].name)
        });
        let left_over =
            self.totals.as_ref().map(|(grouping, _)| problem.horizon() % grouping.steps);
        let left_over = left_over.filter(|&steps| steps > 0).map(|steps| {
            format!(
                "The last {steps} of {} steps make no whole total, and are left out.",
                problem.horizon()
            )
        });
        let notices = [attention, left_over, self.totals_tested(), self.idle_causes()];
        notices.into_iter().flatten().map(Finding::new).collect()
    }

    /// How the totals fared, if any was hidden. The scores are those of single steps.
    fn totals_tested(&self) -> Option<String> {
        let totals = self.totals.as_ref().filter(|_| self.trial.is_scored())?.1.iter();
        let pairs = totals.flat_map(|total| total.predictions.iter().zip(&total.actuals));
        let known = Vec::from_iter(pairs.filter(|pair| pair.1.is_finite()));
        let held = known
            .iter()
            .filter(|(it, actual)| (it.quantile(0.1)..=it.quantile(0.9)).contains(actual));
        let (expected, actual) =
            known.iter().fold((0.0, 0.0), |(a, b), it| (a + it.0.mean, b + it.1));
        let tested = (!known.is_empty()).then(|| {
            format!(
                " Of {}, {} fell in the 80% interval; {} was expected in all, and {} came.",
                text::count(known.len(), "hidden total"),
                held.count(),
                text::brief(expected),
                text::brief(actual)
            )
        });
        Some(format!(
            "The scores are of single steps of each series.{}",
            tested.unwrap_or_default()
        ))
    }

    /// The inputs, events and holidays that were given, and that move no series.
    fn idle_causes(&self) -> Option<String> {
        let (problem, evaluation) = (self.trial.problem(), &self.trial.forecast);
        let Params { events, holidays, method, .. } = problem.params();
        let inputs = problem.set().inputs.iter().map(|input| (&*input.name, &*input.column));
        let events = events.iter().flat_map(|it| it.names()).map(|name| (&**name, &**name));
        let holidays = holidays.iter().flat_map(|it| it.names());
        let holidays = holidays.map(|name| (&**name, "the public holidays"));
        // Each cause, with what the user gave it as.
        let mut idle = Vec::from_iter(inputs.chain(events).chain(holidays));
        for series in 0..problem.count() {
            if idle.is_empty() || *method == Method::Paper {
                return None;
            }
            for effect in evaluation.effects(series).into_iter().filter(|it| it.amount != 0.0) {
                let given = idle.iter().find(|it| it.0 == effect.cause).map(|it| it.1);
                idle.retain(|it| Some(it.1) != given);
            }
        }
        idle.dedup_by_key(|it| it.1);
        let names = text::listed(idle.iter().map(|it| it.1), NAMED);
        (!idle.is_empty())
            .then(|| format!("The history shows no effect of {names}, so none is in the forecast. An input must have varied, and an event needs its past dates."))
    }
}
