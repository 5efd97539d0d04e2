//! The figures in docs/methods/training.md, through the `train` command.

use crate::support::{Home, data};
use crate::{json, measures};

const FLARES: &str = "--target C,M,X --task event";

fn read(path: &str) -> String {
    std::fs::read_to_string(data(path)).unwrap()
}

#[track_caller]
fn at_least(figures: &[f64], floors: &[f64]) {
    assert!(figures.iter().zip(floors).all(|(it, floor)| it >= floor), "{figures:?} < {floors:?}");
}

/// Each class's mean a' and skill over the ten half-splits of the 1978 flares.
fn half_splits(method: &str) -> [[f64; 3]; 2] {
    let (home, rows) = (Home::new(), read("bundle/flares-1978.csv"));
    let (folds, mut accounts) = (read("flares/folds-1978.csv"), Vec::new());
    for repeat in 0..5 {
        for (half, other) in [("a", "b"), ("b", "a")] {
            let is_kept = |halves: &str| halves.split(',').nth(repeat) != Some(other);
            let kept = rows.lines().zip(folds.lines()).filter(|(_, halves)| is_kept(halves));
            home.write(half, kept.map(|(row, _)| format!("{row}\n")).collect::<String>());
        }
        for halves in ["a --test b", "b --test a"] {
            accounts.push(json(&home, &format!("train {halves} {FLARES} --method {method}")));
        }
    }
    let [areas, skills] = ["auc", "skill"].map(|name| {
        [0, 1, 2].map(|class| accounts.iter().map(|it| measures(it, name)[class] / 10.0).sum())
    });
    println!("1978 half-splits, {method}: a' {areas:.3?}, skill {skills:.3?}");
    [areas, skills]
}

#[test]
#[ignore = "needs TACIT_DATA"]
fn the_papers_method_beats_theo() {
    at_least(&half_splits("paper")[0], &[0.70, 0.72, 0.78]);
}

#[test]
#[ignore = "needs TACIT_DATA"]
fn the_default_method_on_the_1978_flares() {
    let [areas, skills] = half_splits("default");
    at_least(&areas, &[0.75, 0.765]);
    at_least(&skills, &[0.13]);
}

#[test]
#[ignore = "needs TACIT_DATA"]
fn the_default_method_from_one_solar_cycle_to_the_next() {
    let [train, test] =
        ["1996-2008", "2009-2018"].map(|it| data(&format!("flares/regions-{it}.csv")));
    let account =
        json(&Home::new(), &format!("train {train} --test {test} {FLARES} --ignore date,region"));
    let [areas, skills, linear_areas, linear_skills] =
        ["auc", "skill", "auc_linear", "skill_linear"].map(|name| measures(&account, name));
    println!("2009-2018: a' {areas:.3?}, skill {skills:.3?}");
    println!("2009-2018, linear: a' {linear_areas:.3?}, skill {linear_skills:.3?}");
    at_least(&areas, &[0.825, 0.90, 0.94]);
    at_least(&skills, &[0.27, 0.195]);
}

/// The mean skill on some tables, each of which must be within 0.01 of its linear model's or better.
fn mean_skill(folder: &str, names: &[&str]) -> f64 {
    let skill = |name: &&str| {
        let [train, test] = ["train", "test"].map(|part| format!("{folder}/{name}.{part}.csv"));
        let rows = read(&train);
        let target = rows.lines().next().unwrap().rsplit(',').next().unwrap();
        let command = format!("train {} --test {} --target {target}", data(&train), data(&test));
        let account = json(&Home::new(), &command);
        let [skill, linear, held] =
            ["skill", "skill_linear", "coverage"].map(|it| measures(&account, it)[0]);
        println!("{name}: skill {skill:.3}, linear {linear:.3}, intervals hold {held:.3}");
        at_least(&[skill], &[linear - 0.01]);
        skill
    };
    let mean = names.iter().map(skill).sum::<f64>() / names.len() as f64;
    println!("{folder}: mean skill {mean:.3}");
    mean
}

#[test]
#[ignore = "needs TACIT_DATA"]
fn the_default_method_on_four_tables() {
    at_least(&[mean_skill("tables", &["concrete", "credit", "hpc", "penguins"])], &[0.695]);
}

#[test]
#[ignore = "needs TACIT_DATA"]
fn the_default_method_on_ten_more_tables() {
    let names = [
        "ames",
        "chem-proc-yield",
        "chile",
        "college",
        "deliveries",
        "email",
        "hmda",
        "lending-club",
        "meats",
        "nmes1988",
    ];
    at_least(&[mean_skill("more-tables", &names)], &[0.571]);
}
