//! Public data sets, each on its usual hidden end. The peers' scores on the same steps are
//! statsforecast 2.1's, as `benches/peers/python/forecast.py` prints them.

use std::path::Path;

use tacit::Method;
use tacit::data::Source;
use tacit::data::series::{Series, SeriesSet};
use tacit::forecast::{Contender, Grouping, Params};
use tacit::score::forecast::{Outcome, Scores};

use crate::support::data;
use crate::{ahead, held_out, values};

fn read(name: &str) -> SeriesSet {
    let source = Source::read(Path::new(&data(&format!("series/{name}.tsf")))).unwrap();
    SeriesSet::read(&source, &Default::default(), &Default::default()).unwrap()
}

fn sum(scores: impl Iterator<Item = Scores>) -> Scores {
    scores.fold(Scores::default(), Scores::and)
}

#[test]
#[ignore = "needs TACIT_DATA"]
fn the_default_method_beats_ets_and_theta() {
    // Where the peers are slow, every few series are scored, though all are learned from.
    for (name, horizon, every, peers) in [
        ("nn5", 56, 1, [21.62, 21.76]),
        ("tourism-quarterly", 8, 1, [14.84, 15.25]),
        ("m4-hourly", 48, 4, [15.99, 19.43]),
        ("hospital", 12, 3, [18.19, 17.82]),
        ("m3-monthly", 18, 1, [13.79, 14.49]),
        ("m1-yearly", 6, 1, [19.17, 17.65]),
    ] {
        let (count, model) = (read(name).series.len(), held_out(read(name), horizon, None));
        let ours = sum((0..count).step_by(every).map(|series| model.scores_of(series)));
        let [smape, mase, held_80, held_95] =
            [ours.smape, ours.mase, ours.coverage_80, ours.coverage_95].map(|it| it.get());
        println!(
            "{name}: SMAPE {smape:.2}, MASE {mase:.3}, intervals {held_80:.1} and {held_95:.1}"
        );
        assert!(peers.iter().all(|&peer| smape < peer));
        assert!(name != "nn5" || smape <= 18.4 && (76.0..=84.0).contains(&held_80));
    }
}

#[test]
#[ignore = "needs TACIT_DATA"]
fn the_papers_method_scores_about_40_on_nn5() {
    let evaluation =
        Params { method: Method::Paper, holdout: true, ..ahead(56) }.fit(read("nn5")).unwrap();
    let smape = evaluation.scores(Contender::Neurosolver).smape.get();
    println!("nn5, the paper's method: SMAPE {smape:.2}");
    assert!((smape - 40.5).abs() < 1.5);
}

#[test]
#[ignore = "needs TACIT_DATA"]
fn the_interval_of_a_fortnights_total_holds_four_in_five_on_nn5() {
    let totals = held_out(read("nn5"), 56, None).totals(&Grouping { steps: 14, by: None }).unwrap();
    let pairs = totals.iter().flat_map(|total| total.predictions.iter().zip(&total.actuals));
    let known = pairs.filter(|(_, actual)| actual.is_finite());
    let held: Vec<bool> =
        known.map(|(it, actual)| (it.quantile(0.1)..=it.quantile(0.9)).contains(actual)).collect();
    let held = 100.0 * held.iter().filter(|&&is_held| is_held).count() as f64 / held.len() as f64;
    println!("nn5: the 80% intervals of 14-day totals hold {held:.1}%");
    assert!((72.0..=88.0).contains(&held));
}

/// Croston's method, with the usual weight of 0.1 for both the sizes and the intervals.
fn croston(history: impl Iterator<Item = f64>) -> f64 {
    let (mut means, mut waited) = (None::<[f64; 2]>, 0.0);
    for value in history {
        waited += 1.0;
        if value > 0.0 {
            let [size, interval] = means.unwrap_or([value, waited]);
            means = Some([0.9 * size + 0.1 * value, 0.9 * interval + 0.1 * waited]);
            waited = 0.0;
        }
    }
    means.map_or(0.0, |[size, interval]| size / interval)
}

#[test]
#[ignore = "needs TACIT_DATA"]
fn intermittent_demand_is_forecast_better_than_by_crostons_method() {
    let (set, evaluation) = (read("car-parts"), held_out(read("car-parts"), 12, None));
    let theirs = sum(set.series.iter().enumerate().map(|(at, series)| {
        assert!(values(&evaluation, at).iter().all(|value| (0.0..1e3).contains(value)));
        let (history, actuals) = series.values.split_at(series.values.len() - 12);
        let forecast = croston(history.iter().copied().filter(|value| value.is_finite()));
        let outcomes = actuals.iter().map(|&actual| Outcome { actual, forecast, intervals: None });
        Scores::new(history, 12, outcomes)
    }));
    let [ours, theirs] = [evaluation.scores(Contender::Neurosolver), theirs]
        .map(|scores| [scores.rmsse.get(), scores.bias.get()]);
    println!("car-parts, RMSSE and bias: {ours:.3?}; Croston's method {theirs:.3?}");
    assert!(ours[0] <= theirs[0] && ours[1].abs() <= theirs[1].abs());
}

#[test]
#[ignore = "needs TACIT_DATA"]
fn a_short_series_alone_is_no_worse_on_average_than_seasonal_naive() {
    let mut ratios = Vec::new();
    for (name, known, horizon) in [
        ("m3-monthly", 18, 6),
        ("m3-monthly", 36, 12),
        ("hospital", 24, 12),
        ("tourism-quarterly", 12, 4),
        ("m1-yearly", 8, 4),
        ("nn5", 28, 14),
        ("m4-hourly", 96, 24),
    ] {
        let alone = |series: &Series| {
            let values = series.values[series.values.len() - known - horizon..].to_vec();
            let set = SeriesSet::new("", vec![Series::undated("", values)]);
            held_out(set, horizon, series.period)
        };
        let evaluations: Vec<_> = read(name).series.iter().step_by(3).map(alone).collect();
        let [ours, naive, _] = Contender::ALL
            .map(|contender| sum(evaluations.iter().map(|it| it.scores(contender))).smape.get());
        println!("{name}, {known} steps alone: SMAPE {ours:.2}; seasonal naive {naive:.2}");
        ratios.push(ours / naive);
    }
    // Smooth hourly series are as good as tied.
    assert!(ratios.iter().all(|&ratio| ratio < 1.02));
    assert!(ratios.iter().sum::<f64>() < 0.9 * ratios.len() as f64);
}
