//! A finished trial, with all that was asked to be drawn from it.

use crate::forecast::{Concern, Grouping, Total, Trial};
use crate::{Error, Finding};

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
        let scored = (self.totals.is_some() && self.trial.is_scored())
            .then(|| "The scores are of single steps of each series, not of the totals.".into());
        attention.into_iter().chain(left_over).chain(scored).map(Finding::new).collect()
    }
}
