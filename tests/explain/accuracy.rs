//! Contributions against a plain, slow version, and real reports against a compiled table.

use std::collections::HashMap;

use ndarray::{Array1, ArrayView1};
use tacit::data::{ReadOptions, Source, Table};
use tacit::explain::{Explainer, Predictor};
use tacit::flare::Summary;
use tacit::store::model::Model;

use crate::support::{Home, data};

fn table(path: &str) -> Table {
    Table::read(&Source::read(data(path)).expect(path), &ReadOptions::default()).expect(path)
}

pub fn regions() -> [Table; 2] {
    ["1996-2008", "2009-2018"].map(|years| table(&format!("flares/regions-{years}.csv")))
}

/// Shapley's formula for the first output, over every coalition and every known case.
fn exact_contributions(model: &dyn Predictor, case: ArrayView1<f64>) -> Array1<f64> {
    let has = |coalition: usize, input: usize| coalition >> input & 1 == 1;
    let worth = |coalition: usize| {
        let mut cases = model.dataset().cases.clone();
        for input in (0..case.len()).filter(|&input| has(coalition, input)) {
            cases.column_mut(input).fill(case[input]);
        }
        model.predict(cases.view()).column(0).sum() / cases.nrows() as f64
    };
    let worths: Vec<f64> = (0..1 << case.len()).map(worth).collect();
    let factorial = |n: usize| (1..=n).product::<usize>() as f64;
    Array1::from_shape_fn(case.len(), |input| {
        let gain = |others: usize| {
            let size = others.count_ones() as usize;
            let orders = factorial(size) * factorial(case.len() - size - 1);
            orders / factorial(case.len()) * (worths[others | 1 << input] - worths[others])
        };
        (0..worths.len()).filter(|&others| !has(others, input)).map(gain).sum()
    })
}

#[test]
#[ignore = "needs TACIT_DATA"]
fn sampled_contributions_are_close_to_those_over_every_order_and_known_case() {
    let home = Home::new();
    for (name, target) in [("concrete", "compressive_strength"), ("hpc", "class")] {
        let training = data(&format!("tables/{name}.train.csv"));
        home.run(&format!("train {training} --target {target} -o m.json"));
        let saved = Model::read(&Source::read(home.path("m.json")).unwrap()).unwrap();
        let cases = saved.cases(&table(&format!("tables/{name}.test.csv")), &mut Vec::new());
        let (model, cases) = (saved.predictor(), cases.unwrap());
        let (explainer, mut error, mut size) = (Explainer::new(&*model), 0.0, 0.0);
        for case in cases.rows().into_iter().step_by(cases.nrows() / 10).take(10) {
            let exact = exact_contributions(&*model, case);
            error += (&exact - &explainer.why(case).contributions.column(0)).abs().sum();
            size += exact.abs().sum();
        }
        println!("{name}: the mean error is {:.3} of the mean contribution", error / size);
        assert!(error < 0.15 * size);
    }
}

#[test]
#[ignore = "needs TACIT_DATA"]
fn every_real_report_agrees_with_the_compiled_table() {
    let columns = &Summary::COLUMNS[..10];
    let row = |table: &Table, row| {
        columns
            .iter()
            .map(|name| table.require(name).unwrap().cell(row).to_owned())
            .collect::<Vec<_>>()
    };
    let tables = regions();
    let compiled = tables.iter().flat_map(|table| (0..table.rows()).map(move |at| row(table, at)));
    let compiled: HashMap<Vec<String>, Vec<String>> =
        compiled.map(|cells| (cells[..2].to_vec(), cells)).collect();

    let (mut counts, mut matched) = (Vec::new(), 0);
    for file in std::fs::read_dir(data("flares/srs")).unwrap() {
        let summary =
            Summary::read(&Source::read(file.unwrap().path()).unwrap()).unwrap().remove(0);
        counts.push((summary.date, summary.regions.len(), summary.notices.len()));
        for cells in (0..summary.regions.len()).map(|at| row(&summary.table(), at)) {
            // The table starts in August 1996, and leaves out rows with gaps.
            let Some(expected) = compiled.get(&cells[..2]) else { continue };
            assert_eq!(&cells, expected);
            matched += 1;
        }
    }
    counts.sort_unstable();
    println!("{} reports; {matched} regions compared", counts.len());
    assert_eq!(
        counts.iter().map(|day| day.1).collect::<Vec<_>>(),
        [2, 0, 5, 8, 0, 1, 4, 5, 5, 2, 6]
    );
    assert_eq!((counts.iter().map(|day| day.2).sum::<usize>(), matched), (2, 34));
}
