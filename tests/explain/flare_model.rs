//! The bundled flare model: making it again, and its skill on years that it has not seen.
#![allow(clippy::unwrap_used, reason = "a test that cannot go on should stop")]

use std::collections::BTreeMap;
use std::fmt::Write;
use std::ops::RangeInclusive;

use jiff::ToSpan;
use jiff::civil::Date;
use tacit::data::{ReadOptions, Source, Table};
use tacit::flare::{
    Archive, CLASSES, FlareTable, Forecast, Forecaster, Params, Summary, Verification,
};
use tacit::store::model::Model;

const FOLDER: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/assets/flares");

/// The region days of these years, written out as NOAA's reports and a table of flares, and read
/// back as a user's would be.
fn records(years: RangeInclusive<i16>) -> (Vec<Summary>, FlareTable) {
    let (mut days, mut flares) =
        (BTreeMap::<Date, String>::new(), "time,region,class\n".to_owned());
    let text = std::fs::read_to_string(format!("{FOLDER}/regions.csv")).unwrap();
    for row in text.lines().skip(1).map(|line| Vec::from_iter(line.split(','))) {
        let [date, region, z, p, c, magnetic, area, extent, spots, longitude] = row[..10] else {
            panic!()
        };
        let side =
            longitude.strip_prefix('-').map_or(format!("W{longitude}"), |east| format!("E{east}"));
        let report = days.entry(date.parse().unwrap()).or_default();
        writeln!(report, "{region} N00{side} 000 {area:0>4} {z}{p}{c} {extent} {spots} {magnetic}")
            .unwrap();
        for (class, count) in CLASSES.iter().zip(&row[10..]) {
            flares += &format!("{date},{region},{class}1.0\n").repeat(count.parse().unwrap());
        }
    }
    // Two weak flares say that the table covers every day between them.
    flares += "1996-07-01,,A1.0\n2019-01-31,,A1.0\n";
    let dates = jiff::civil::date(*years.start(), 1, 1).series(1.day());
    let report = |date: Date| {
        let regions = days.get(&date).map_or("None\n", String::as_str);
        format!(":Issued: {}\nI. Regions with Sunspots.\n{regions}IA.\n", date.strftime("%Y %b %d"))
    };
    let reports: String =
        dates.take_while(|date| years.contains(&date.year())).map(report).collect();
    let flares = Table::read(&Source::new("flares", flares.into_bytes()), &ReadOptions::default());
    (
        Summary::read(&Source::new("reports", reports.into_bytes())).unwrap(),
        FlareTable::read(&flares.unwrap(), &mut Vec::new()).unwrap(),
    )
}

fn learn(years: RangeInclusive<i16>) -> Forecaster {
    let (summaries, flares) = records(years);
    Params::default().fit(&Archive::new(summaries, Some(flares)).training_rows().unwrap()).unwrap()
}

/// Each region's magnetic type and forecasts, with whether each class of flare followed.
fn trials<'a>(
    forecasts: &'a [Forecast],
    flares: &FlareTable,
) -> Vec<(&'a str, [f64; 3], [bool; 3])> {
    let mut trials = Vec::new();
    for Forecast { summary, probabilities, .. } in forecasts {
        for (region, &forecast) in summary.regions.iter().zip(probabilities) {
            let flared = flares.counts(summary.date, Some(region.number)).map(|count| count > 0);
            trials.push((region.magnetic_type.as_deref().unwrap(), forecast, flared));
        }
    }
    trials
}

/// Each class's Brier skill, and the mean M forecast of beta-gamma-delta regions over their rate.
fn scores(forecasts: &[Forecast], flares: &FlareTable) -> ([f64; 3], f64) {
    let trials = trials(forecasts, flares);
    let skills = [0, 1, 2].map(|class| {
        let events = trials.iter().filter(|it| it.2[class]).count() as f64;
        let error: f64 =
            trials.iter().map(|it| (it.1[class] - f64::from(it.2[class])).powi(2)).sum();
        1.0 - error / (events * (1.0 - events / trials.len() as f64))
    });
    let complex = || trials.iter().filter(|it| it.0 == "beta-gamma-delta");
    (
        skills,
        complex().map(|it| it.1[1]).sum::<f64>() / complex().filter(|it| it.2[1]).count() as f64,
    )
}

#[test]
#[ignore = "slow: .ci/run runs it"]
fn slow_the_bundled_model_is_what_1996_to_2018_teach() {
    let learned = learn(1996..=2018);
    if std::env::var_os("TACIT_REWRITE").is_some() {
        for (network, name) in
            learned.networks().zip(["report", "growth", "history", "growth-history"])
        {
            let model = Model::Network(network.clone().into());
            model.save(format!("{FOLDER}/{name}.json").as_ref()).unwrap();
        }
        return;
    }
    let (summaries, flares) = records(2014..=2014);
    let archive = Archive::new(summaries, Some(flares.clone()));
    let [new, bundled] = [learned, Forecaster::bundled()]
        .map(|it| scores(&it.predict(&archive).unwrap(), &flares).0);
    assert!((new[0] - bundled[0]).abs() < 0.01 && (new[1] - bundled[1]).abs() < 0.01);
}

#[test]
#[ignore = "slow: .ci/run runs it"]
fn slow_learned_to_2008_it_has_skill_from_2009() {
    let (forecaster, (summaries, flares)) = (learn(1996..=2008), records(2009..=2018));
    for (name, has_growth, has_flares, least) in [
        ("one report", false, false, [0.225, 0.15]),
        ("with growth", true, false, [0.225, 0.15]),
        ("with flares", false, true, [0.275, 0.20]),
        ("with both", true, true, [0.275, 0.20]),
    ] {
        // Every other day makes an archive in which no report has the day before.
        let stride = if has_growth { 1 } else { 2 };
        let forecasts = (0..stride).flat_map(|first| {
            let days = summaries.iter().skip(first).step_by(stride).cloned().collect();
            forecaster.predict(&Archive::new(days, has_flares.then(|| flares.clone()))).unwrap()
        });
        let forecasts = Vec::from_iter(forecasts);
        let (skills, ratio) = scores(&forecasts, &flares);
        println!("{name}: skill {skills:.3?}; beta-gamma-delta M forecast over rate {ratio:.2}");
        if let Some(Verification { regions, disk, .. }) = Verification::new(&forecasts) {
            for (scope, all) in [("regions", regions), ("disk", disk)] {
                let all = all.map(Option::unwrap);
                let each = all.map(|it| {
                    [it.skill(it.brier_climatology), it.skill(it.brier_persistence), it.auc]
                        .map(Option::unwrap)
                });
                println!("  {scope}: against climatology, against persistence, a' {each:.3?}");
            }
        }
        assert!(skills[0] >= least[0] && skills[1] >= least[1] && (ratio - 1.0).abs() < 0.2);
    }
}

#[test]
fn the_bundled_model_gives_the_most_complex_regions_their_real_rate() {
    let (summaries, flares) = records(2011..=2014);
    let forecasts = Forecaster::bundled().predict(&Archive::new(summaries, Some(flares.clone())));
    let (skills, ratio) = scores(&forecasts.unwrap(), &flares);
    assert!(skills[0] > 0.25 && (ratio - 1.0).abs() < 0.2, "{skills:?} {ratio}");
}
