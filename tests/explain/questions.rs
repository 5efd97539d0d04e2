//! The claims of docs/guides/five-questions.md. Each test prints the guide's figures.

use std::collections::HashMap;

use tacit::data::{Source, Table};
use tacit::flare::{Archive, CLASSES, Forecaster, Summary};
use tacit::store::model::Model;

use crate::accuracy::regions;
use crate::flares::report;
use crate::support::{Home, data};
use crate::{csv, numbers, words};

const SEEDS: u32 = 10;

fn later_years() -> String {
    data("flares/regions-2009-2018.csv")
}

/// The arguments that train on 1996 to 2008, and test on the years after.
fn modern() -> String {
    let (early, late) = (data("flares/regions-1996-2008.csv"), later_years());
    format!("{early} --test {late} --target C,M,X --task event --ignore date,region")
}

/// The a' of each class.
fn areas(home: &Home, training: &str) -> Vec<f64> {
    let scores = csv(home, &format!("train {training}"));
    let (areas, skills) = (numbers(&scores, "auc"), numbers(&scores, "skill"));
    println!("{training}: a' {areas:.3?}, skill {skills:.3?}");
    areas
}

#[test]
#[ignore = "needs TACIT_DATA"]
fn twelve_rules_a_class_agree_with_the_network_on_held_out_rows() {
    let home = Home::new();
    for (training, table, seeds) in [
        ("example:flares --method paper", "", SEEDS),
        ("example:flares --method default", "", SEEDS),
        (&modern(), &later_years(), 1),
    ] {
        let mut agreements = [const { Vec::new() }; 3];
        for seed in 1..=seeds {
            home.run(&format!("train {training} --seed {seed} -o m.json"));
            let rules = csv(&home, &format!("explain m.json {table} --show rules"));
            for (class, agreements) in CLASSES.iter().zip(&mut agreements) {
                let own = words(&rules, "output").into_iter().zip(numbers(&rules, "agreement"));
                let own: Vec<f64> =
                    own.filter(|(output, _)| output == class).map(|(_, share)| share).collect();
                assert!(own.len() <= 12);
                agreements.push(own[0]);
            }
        }
        let least = agreements.each_ref().map(|shares| shares.iter().copied().fold(1.0, f64::min));
        let mean = agreements.map(|shares| shares.iter().sum::<f64>() / f64::from(seeds));
        println!("{training}: agreement, mean {mean:.3?}, least {least:.3?}");
        assert!(least.iter().all(|&share| share >= 0.95));
    }
}

#[test]
#[ignore = "slow: .ci/run runs it"]
fn slow_only_some_hidden_units_are_like_rules() {
    let (home, mut fits) = (Home::new(), Vec::new());
    for seed in 1..=SEEDS {
        home.run(&format!("train example:flares --method paper --seed {seed} -o m.json"));
        fits.extend(numbers(&csv(&home, "explain m.json --show units"), "rule fit"));
    }
    fits.sort_by(f64::total_cmp);
    let [close, exact] = [0.9, 0.99].map(|bar| fits.iter().filter(|&&fit| fit >= bar).count());
    let (count, median) = (fits.len(), fits[fits.len() / 2]);
    println!("of {count} units, {close} fit at 90% and {exact} at 99%; median {median:.3}");
    assert!((count / 4..count * 3 / 4).contains(&close) && exact < count / 10);
}

#[test]
#[ignore = "needs TACIT_DATA"]
fn a_few_hidden_units_are_enough() {
    let home = Home::new();
    let with = |training: &str, hidden: u32| areas(&home, &format!("{training} --hidden {hidden}"));
    let [none, few, usual, many] =
        [0, 3, 9, 17].map(|hidden| with("example:flares --method paper --folds 5", hidden));
    assert!(none[1] < few[1] - 0.05);
    assert!([usual, many].iter().all(|more| more[0] < few[0] + 0.03 && more[1] < few[1] + 0.05));

    for training in ["example:flares --method default --folds 5", &modern()] {
        let [none, two, usual] = [0, 2, 32].map(|hidden| with(training, hidden));
        assert!(usual[0] < none[0] + 0.01 && usual[0] < two[0] + 0.01 && usual[1] < two[1] + 0.02);
    }
}

#[test]
#[ignore = "needs TACIT_DATA"]
fn the_three_letters_do_as_well_as_all_ten_inputs_until_a_report_has_more() {
    let (home, letters) = (Home::new(), "--inputs zurich,spot_size,distribution");
    let training = "example:flares --method default --folds 5";
    let (all, three) = (areas(&home, training), areas(&home, &format!("{training} {letters}")));
    assert!(three[0] > all[0] - 0.02 && three[1] > all[1] - 0.02);

    let all = areas(&home, &format!("{} -o m.json", modern()));
    let three = areas(&home, &modern().replace("--ignore date,region", letters));
    assert!(three[0] < all[0] - 0.03 && three[1] < all[1] - 0.03);
    let inputs = csv(&home, "explain m.json --show inputs");
    assert_eq!(words(&inputs, "input")[..3], ["previous_C", "spots", "longitude"]);
}

#[test]
#[ignore = "needs TACIT_DATA"]
fn a_model_of_one_cycle_holds_in_every_year_of_the_next() {
    let home = Home::new();
    home.run(&format!("train {} -o m.json", modern()));
    let scores = csv(&home, &format!("evaluate m.json {} --by year", later_years()));
    let areas = words(&scores, "output").into_iter().zip(numbers(&scores, "auc")).skip(3);
    let areas: Vec<f64> = areas.filter(|row| row.0 == "C").map(|row| row.1).collect();
    println!("a' for C, year by year: {areas:.3?}");
    assert!(areas.len() == 10 && areas.iter().all(|&area| area > 0.75));
}

/// For each row, its three letters as a report spells them.
fn classes(table: &Table) -> Vec<String> {
    let [zurich, spot, distribution] =
        ["zurich", "spot_size", "distribution"].map(|name| words(table, name));
    (0..table.rows())
        .map(|row| {
            format!("{}{}", zurich[row], [spot[row], distribution[row]].concat().to_lowercase())
        })
        .collect()
}

#[test]
#[ignore = "needs TACIT_DATA"]
fn a_model_of_1978_holds_from_1996_to_2018() {
    let tables = regions();
    let all: Vec<String> = tables.iter().flat_map(classes).collect();
    let mut distinct: Vec<&str> = all.iter().map(String::as_str).collect();
    distinct.sort_unstable();
    distinct.dedup();
    let day = Summary::read(&Source::new("classes", report("2024 Mar 15", &distinct).into_bytes()))
        .unwrap()
        .remove(0);
    let home = Home::new();
    home.run(
        "train example:flares --method default --inputs zurich,spot_size,distribution -o m.json",
    );
    let saved = Model::read(&Source::read(home.path("m.json")).unwrap()).unwrap();
    let Model::Network(network) = saved else { panic!("train saves a network") };
    let model = Forecaster::from_network("m.json", *network).unwrap();
    let forecast = model.predict(&Archive::new(vec![day], None)).unwrap().remove(0);
    let chances: HashMap<&str, [f64; 3]> =
        distinct.into_iter().zip(forecast.probabilities).collect();

    for (index, (class, must)) in CLASSES.into_iter().zip([0.77, 0.83, 0.91]).enumerate() {
        let flared = tables.iter().flat_map(|table| numbers(table, class)).map(|count| count > 0.0);
        let rows: Vec<(f64, bool)> =
            all.iter().map(|it| chances[it.as_str()][index]).zip(flared).collect();
        let [yes, no] = [true, false].map(|side| {
            rows.iter().filter(|row| row.1 == side).map(|row| row.0).collect::<Vec<_>>()
        });
        let wins = |hit: &f64| {
            no.iter().map(|miss| f64::from(hit > miss) + f64::from(hit == miss) / 2.0).sum::<f64>()
        };
        let area = yes.iter().map(wins).sum::<f64>() / (yes.len() * no.len()) as f64;
        let error: f64 =
            rows.iter().map(|&(chance, flared)| (chance - f64::from(flared)).powi(2)).sum();
        let skill = 1.0 - error * rows.len() as f64 / (yes.len() * no.len()) as f64;
        println!("{class}: a' {area:.3}, skill {skill:.3}, on {} region days", rows.len());
        assert!(area >= must && (skill > 0.0 || class == "X"));
    }
}
