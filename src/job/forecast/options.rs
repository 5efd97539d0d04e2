//! The options of `forecast`.

use std::path::PathBuf;

use crate::Method;
use crate::data::ReadOptions;
use crate::data::series::{Duplicates, Every, SeriesOptions};
use crate::forecast::{Clustering, Grouping};
use crate::job::common::{self, under};
use crate::job::value::Choice;
use crate::job::{Common, Opt, Options};
use crate::neurosolver::Learning;

const HORIZONS: &[f64] = &[
    1., 2., 3., 4., 6., 7., 8., 12., 13., 14., 18., 24., 28., 36., 48., 56., 91., 168., 182., 365.,
];
const PERIODS: &[f64] = &[1., 2., 3., 4., 5., 6., 7., 12., 24., 48., 52., 168., 365.];
const LAGS: &[f64] = &[0., 1., 2., 3., 4., 5., 6., 7., 10., 14., 24., 28., 52.];

#[derive(
    Clone, Copy, Debug, PartialEq, Eq, strum::Display, strum::EnumMessage, strum::VariantArray,
)]
#[strum(serialize_all = "kebab-case")]
pub enum Gaps {
    /// The value is not known
    Unknown,
    /// Nothing was sold
    Zero,
}

impl Choice for Gaps {}
impl Choice for Duplicates {}
impl Choice for Every {}
impl Choice for Clustering {}
impl Choice for Learning {}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Forecast {
    pub input: Input,
    pub method: Option<Method>,
    pub horizon: Option<usize>,
    pub period: Option<usize>,
    pub holdout: bool,
    pub backtests: Option<usize>,
    pub events: Option<PathBuf>,
    pub holidays: Option<String>,
    pub what_if: Vec<String>,
    pub min: Option<f64>,
    pub max: Option<f64>,
    pub outputs: Outputs,
    pub paper: Paper,
    pub common: Common,
}

/// The file of series, and how to find them in it.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Input {
    pub file: PathBuf,
    pub columns: SeriesOptions,
    pub gaps: Option<Gaps>,
    pub reading: ReadOptions,
}

/// What is drawn from the forecasts.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Outputs {
    pub quantiles: Vec<f64>,
    pub total_over: Option<usize>,
    pub total_by: Vec<String>,
}

/// Changes to the settings of the paper's method.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Paper {
    pub clustering: Option<Clustering>,
    pub clusters: Option<usize>,
    pub learning: Option<Learning>,
    pub degree: Option<usize>,
    pub inhibition: Option<usize>,
    pub pooled: Option<bool>,
}

impl Options for Input {
    fn options(&mut self) -> Vec<Opt<'_>> {
        let help =
            "A long table (unique_id,ds,y), a wide table, a single column, or a Monash .tsf file";
        let columns = &mut self.columns;
        let finding = [
            Opt::new("id", &mut columns.id, "The columns that name a series")
                .label("Id")
                .role("id"),
            Opt::new("time", &mut columns.time, "The column of dates or positions")
                .label("Time")
                .role("time"),
            Opt::new("value", &mut columns.values, "The columns to forecast, or count for the number of rows")
                .label("Value")
                .role("value"),
            Opt::new("known", &mut columns.known, "Columns such as a price, whose future values are given in last rows with a blank outcome. Such rows imply them, and set the horizon").label("Known").role("known"),
            Opt::new("every", &mut columns.every, "Add up the rows of each day, week or month").label("Add up by").takes("PERIOD"),
            Opt::new(
                "duplicates",
                &mut columns.duplicates,
                "How to merge rows for the same series and time",
            )
            .label("Duplicates")
            .takes("RULE"),
            Opt::new("gaps", &mut self.gaps, "What a time without a value means")
                .label("Gaps")
                .takes("MEANING")
                .otherwise("unknown"),
        ];
        [Opt::argument("series", &mut self.file, help)]
            .into_iter()
            .chain(under("Finding the series in a table", finding))
            .chain(self.reading.options())
            .collect()
    }
}

impl Options for Outputs {
    fn options(&mut self) -> Vec<Opt<'_>> {
        let options = [
            Opt::new("quantiles", &mut self.quantiles, "Add a column for each of these quantiles")
                .label("Quantiles")
                .list("P,Q")
                .range(0.0001..=0.9999)
                .otherwise("none"),
            Opt::new(
                "total-over",
                &mut self.total_over,
                "Forecast totals of N steps, such as a lead time",
            )
            .label("Total over")
            .takes("N")
            .steps(HORIZONS)
            .otherwise("each step"),
            Opt::new(
                "total-by",
                &mut self.total_by,
                "Forecast totals of the series that share these id columns, or of all",
            )
            .label("Total by")
            .list("A,B|all")
            .otherwise("each series"),
        ];
        under("Quantiles and totals", options).collect()
    }
}

impl Outputs {
    /// What to add up, if anything.
    pub fn grouping(&self) -> Option<Grouping> {
        let by = match &self.total_by[..] {
            [] => None,
            [all] if all == "all" => Some(Vec::new()),
            columns => Some(columns.to_vec()),
        };
        (by.is_some() || self.total_over.is_some())
            .then(|| Grouping { steps: self.total_over.unwrap_or(1), by })
    }
}

impl Options for Paper {
    fn options(&mut self) -> Vec<Opt<'_>> {
        let is_raw = self.clustering == Some(Clustering::Raw);
        let options = [
            Opt::new("clustering", &mut self.clustering, "How values become nodes")
                .label("Clustering")
                .takes("KIND"),
            Opt::new("clusters", &mut self.clusters, "The most nodes")
                .label("Clusters")
                .takes("N")
                .steps(&[2., 5., 10., 20., 30., 50., 100., 173., 300., 1000.])
                .unless(is_raw, "raw values have a node each, so they take no --clusters"),
            Opt::new("learning", &mut self.learning, "How counts of transitions become strengths")
                .label("Learning")
                .takes("RULE"),
            Opt::new("degree", &mut self.degree, "How many of the latest firings send activity")
                .label("Degree")
                .takes("N")
                .steps(&LAGS[1..]),
            Opt::new(
                "inhibition",
                &mut self.inhibition,
                "For how many steps a node cannot fire again",
            )
            .label("Inhibition")
            .takes("N")
            .steps(LAGS),
            Opt::new("pooled", &mut self.pooled, "Whether all series share one network")
                .label("Pooled")
                .takes("BOOL"),
        ];
        under("The paper's method", options).map(|it| it.section("forecast.paper")).collect()
    }
}

impl Options for Forecast {
    fn options(&mut self) -> Vec<Opt<'_>> {
        let method = self.method.unwrap_or_default();
        let own = [
            common::method(&mut self.method, "Which forecaster to use"),
            Opt::new("horizon", &mut self.horizon, "How many steps to forecast. By default the file's own horizon, or one that suits its dates")
                .label("Horizon")
                .takes("H")
                .steps(HORIZONS),
            Opt::new("period", &mut self.period, "Steps in a seasonal cycle, or 1 for none. By default it comes from the dates or the values")
                .label("Period")
                .takes("M")
                .steps(PERIODS),
            Opt::new("holdout", &mut self.holdout, "Hide the last H steps, forecast them, and score the forecast").label("Hide the end"),
            Opt::new("backtest", &mut self.backtests, "Also score forecasts from K earlier origins, H steps apart")
                .label("Back-tests")
                .takes("K")
                .otherwise("0").steps(&[0., 1., 2., 3., 5., 8., 12.]),
            Opt::new("events", &mut self.events, "Your holidays or promotions: a table with a date, a name and optionally a series")
                .label("Events")
                .reads("TABLE")
                .only(Method::Default, method),
            Opt::new("holidays", &mut self.holidays, "Public holidays, by a country's code such as US, or a region's such as DE-BY")
                .label("Holidays").takes("COUNTRY").otherwise("none").only(Method::Default, method),
            Opt::new("what-if", &mut self.what_if, "Change a known input's future: price=1.99, price=+0.5, price=-10% or price@2024-05-06=1.99")
                .label("What if").list("CHANGES").otherwise("as planned").only(Method::Default, method),
            Opt::new("min", &mut self.min, "The least possible value. By default 0, unless a series has been negative")
                .label("Least").takes("X").dashed().only(Method::Default, method),
            Opt::new("max", &mut self.max, "The greatest possible value. By default only a percentage has one")
                .label("Greatest").takes("X").dashed().only(Method::Default, method),
        ];
        let paper = self.paper.options().into_iter().map(|it| it.only(Method::Paper, method));
        own.into_iter()
            .chain(self.outputs.options())
            .chain(paper)
            .chain(self.input.options())
            .chain(self.common.options())
            .collect()
    }
}
