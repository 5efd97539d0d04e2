//! Forecasts, firings and scores in sentences.

use crate::Method;
use crate::data::series::Timeline;
use crate::forecast::{
    Activity, Clustering, Concern, Contender, Firing, Grouping, PaperSettings, Problem, Remedy,
    Trial,
};
use crate::neurosolver::Learning;
use crate::report::text;

/// What a method is called in a legend or a table.
pub fn method(method: Method) -> &'static str {
    match method {
        Method::Default => "default method",
        Method::Paper => "paper's method",
    }
}

pub fn clustering(clustering: Clustering) -> &'static str {
    match clustering {
        Clustering::Raw => "raw",
        Clustering::Range => "range",
        Clustering::Density => "density",
    }
}

pub fn learning(learning: Learning) -> &'static str {
    match learning {
        Learning::Incremental => "incremental",
        Learning::Statistical => "statistical",
    }
}

/// The paper's settings in a sentence.
pub fn paper_settings(paper: PaperSettings) -> String {
    let nodes = match paper.clustering {
        Clustering::Raw => "A node for each value".into(),
        by => format!("Up to {} by {}", text::count(paper.clusters, "node"), clustering(by)),
    };
    format!(
        "{nodes}, {} learning, degree {}, inhibition {}, {}.",
        learning(paper.learning),
        paper.degree,
        paper.inhibition,
        if paper.pooled { "pooled" } else { "a network for each series" }
    )
}

/// What is forecast, and how far.
pub fn problem(problem: &Problem) -> String {
    let history = problem.history(0);
    let unit = history.timeline.unit();
    let cadence =
        history.timeline.cadence().map_or("undated".into(), |cadence| cadence.to_string());
    let season = match history.period {
        1 => "no season".into(),
        period => format!("a season of {}", text::count(period, unit)),
    };
    let ahead = text::count(problem.horizon(), unit);
    let reach = match problem.hidden() {
        0 => format!("The forecast runs {ahead} ahead"),
        _ => format!("The forecast is of the last {ahead}, hidden from it"),
    };
    format!("{}, {cadence}, with {season}. {reach}.", text::count(problem.count(), "series"))
}

/// A step for people: `Fri 5 Aug 2016`, `Aug 2016`, `step 37`.
pub fn step(timeline: Timeline, index: usize) -> String {
    let Some(moment) = timeline.moment(index) else {
        let stamp = timeline.stamp(index);
        return if timeline.counts_years() { stamp } else { format!("step {stamp}") };
    };
    match timeline.unit() {
        "year" => moment.year().to_string(),
        "quarter" => format!("Q{} {}", (moment.month() + 2) / 3, moment.year()),
        "month" => moment.strftime("%b %Y").to_string(),
        _ if timeline.cadence().is_some_and(|cadence| cadence.is_within_day()) => {
            moment.strftime("%a %-d %b %H:%M").to_string()
        }
        _ => moment.strftime("%a %-d %b %Y").to_string(),
    }
}

/// How a series' values are written: all to the same decimals, which give about three figures.
#[derive(Clone, Copy, Debug)]
pub struct Units {
    pub decimals: usize,
}

impl Units {
    /// For values of about this size.
    pub fn new(size: f64) -> Self {
        Self { decimals: text::decimals_for(size / 10.0).min(text::decimals_for(size).max(1)) }
    }

    /// For the values of a firing.
    pub fn of(firing: &Firing) -> Self {
        let (low, high) = firing.prediction.interval_80();
        Self::new(low.abs().max(high.abs()))
    }

    pub fn plain(self, value: f64) -> String {
        text::fixed(value, self.decimals)
    }

    pub fn signed(self, amount: f64) -> String {
        let digits = self.plain(amount);
        if digits.starts_with('-') { digits } else { format!("+{digits}") }
    }

    /// Whether an amount is written as anything but zero.
    pub fn shows(self, amount: f64) -> bool {
        self.plain(amount) != self.plain(0.0)
    }
}

/// Why a node fired.
pub fn firing(method: Method, firing: &Firing) -> String {
    let units = Units::of(firing);
    let value = units.plain(firing.prediction.value);
    if method == Method::Default {
        let effect =
            firing.parts.iter().find(|part| part.share.is_none() && units.shows(part.amount));
        let effect = effect.map(|it| format!("; {} adds {}", it.cause, units.signed(it.amount)));
        let recall = firing.parts.first().map_or("", |part| &part.cause);
        return format!("{value}, led by {recall}{}.", effect.unwrap_or_default());
    }
    let fired = firing.activity[firing.fired];
    let stronger = firing.activity.iter().filter(|node| node.activation > fired.activation).count();
    let is_tied = |node: &&Activity| node.activation == fired.activation && !node.is_inhibited;
    match (firing.remedy, stronger) {
        (Some(Remedy::Boost(boosted)), _) => {
            format!(
                "A dead end. The nearest node with a successor, {}, is boosted, and {value} fires.",
                units.plain(boosted)
            )
        }
        (Some(Remedy::Cycle(steps)), _) => format!(
            "{value} fires though it has just fired: inhibition yields to a learned cycle of {}.",
            text::count(steps, "step")
        ),
        (None, 0) if firing.activity.iter().filter(is_tied).count() > 1 => {
            format!("{value} fires, as the lowest of the nodes that tie for most activation.")
        }
        (None, 0) => format!("{value} fires, as the most activated node."),
        (None, 1) => {
            format!("{value} fires, since the one node with more activation is inhibited.")
        }
        (None, _) => {
            format!("{value} fires, since the {stronger} nodes with more activation are inhibited.")
        }
    }
}

/// How a finished trial did over all series, if anything was scored.
pub fn verdict(trial: &Trial) -> Option<String> {
    /// Any forecast above an actual zero scores 200, so only zeros give a SMAPE this high.
    const MISLEADING: f64 = 100.0;
    let (ours, naive) =
        (trial.scores(Contender::Neurosolver), trial.scores(Contender::SeasonalNaive));
    let errors = match ours.smape.get() {
        smape if smape.is_nan() => return None,
        MISLEADING.. => format!(
            "RMSSE {} against {} for seasonal naive (SMAPE misleads near zero)",
            text::fixed(ours.rmsse.get(), 2),
            text::fixed(naive.rmsse.get(), 2)
        ),
        smape => format!(
            "SMAPE {smape:.1} against {:.1} for seasonal naive, MASE {}",
            naive.smape.get(),
            text::fixed(ours.mase.get(), 2)
        ),
    };
    Some(format!("{errors}; the 80% intervals held {:.0}%.", ours.coverage_80.get()))
}

/// What has happened to a series, in words that follow its name.
pub fn concern(concern: Concern, timeline: Timeline) -> String {
    match concern {
        Concern::Stale(last) => format!("is stale: no value since {}", step(timeline, last)),
        Concern::Stopped(first) => format!("has been 0 since {}", step(timeline, first)),
        Concern::Break { step: first, before, after } => {
            let units = Units::new(before.abs().max(after.abs()));
            let (before, after) = (units.plain(before), units.plain(after));
            format!("had a break, {}: {before} to {after}", step(timeline, first))
        }
    }
}

/// What the error of a series is.
pub fn error(trial: &Trial) -> String {
    let miss = match (trial.problem().hidden(), trial.is_scored()) {
        (1.., _) => "mean miss of a hidden step",
        (_, true) => "mean miss of a step in the back-tests",
        _ => "miss to expect of a step",
    };
    format!("The error is the {miss}, in the series' units. The total adds up the means.")
}

/// What the effects' amounts are.
pub fn effects(timeline: Timeline) -> String {
    format!("Effects on one {}, at the recent level", timeline.unit())
}

/// What is added up.
pub fn totals(grouping: &Grouping, problem: &Problem) -> String {
    let steps = text::count(grouping.steps, problem.history(0).timeline.unit());
    match grouping.by.as_deref() {
        None => format!("Totals of {steps}"),
        Some([]) => format!("Totals of {steps}, over all series"),
        Some(columns) => format!("Totals of {steps}, by {}", columns.join(" and ")),
    }
}

/// What a what-if does to the expected total of one series, or of all.
pub fn what_if(trial: &Trial, series: Option<usize>) -> Option<String> {
    let changes =
        Vec::from_iter(trial.problem().params().what_if.iter().map(|it| it.to_string())).join(", ");
    let both = [&trial.forecast, trial.planned.as_ref()?];
    let totals =
        |at: usize| both.map(|it| it.forecasts[at].iter().map(|step| step.mean).sum::<f64>());
    let totals =
        Vec::from_iter(series.map_or(0..trial.problem().count(), |at| at..at + 1).map(totals));
    let [changed, planned] = [0, 1].map(|side| totals.iter().map(|it| it[side]).sum::<f64>());
    // The total nets these away.
    let against = totals.iter().filter(|it| (it[0] - it[1]) * (changed - planned) < 0.0).count();
    let against = match against {
        0 => String::new(),
        _ => format!(" It moves the other way in {against} of the {} series.", totals.len()),
    };
    let units = Units::new(changed.abs().max(planned.abs()));
    let [changed, change, planned] =
        [units.plain(changed), units.signed(changed - planned), units.plain(planned)];
    Some(format!(
        "With {changes}, the expected total is {changed}: {change} on the {planned} as planned.{against}"
    ))
}
