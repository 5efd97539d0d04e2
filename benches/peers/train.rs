//! The paper's back-propagation against FANN, `train` and `explain` against LightGBM, and `predict`
//! against pandas with scikit-learn.

use std::fs::File;
use std::process::Command;

use ndarray::Array2;
use rand::{RngExt, SeedableRng, rngs::Xoshiro256PlusPlus};
use tacit::program::{Backprop, Examples, Sgd, Weights};

use crate::measure;
use crate::support::{Home, data};

/// The training half of the flares.
const PATTERNS: usize = 533;
const TABLES: &str =
    "ames chem-proc-yield chile college deliveries email hmda lending-club meats nmes1988";

pub fn backprop() {
    let home = Home::new();
    let source = concat!(env!("CARGO_MANIFEST_DIR"), "/benches/peers/c/fann.c");
    let mut compile = Command::new("cc");
    measure::output(
        compile.args(["-O2", source, "-lfloatfann", "-lm", "-o"]).arg(home.path("fann")),
    );
    for ((inputs, hidden, outputs), epochs) in
        [((5, 5, 1), 3000), ((17, 9, 3), 1000), ((64, 64, 10), 100)]
    {
        let (x, y) = patterns(inputs, outputs);
        let fann = fann(&home, &x, &y, hidden, epochs);
        let examples = Examples::new(x.view(), y.view());
        let tacit = |nets: usize| {
            let start = |seed| Weights::random(inputs, hidden, outputs, seed as u64);
            let learn = || {
                let mut nets = Backprop::new(&Vec::from_iter((0..nets).map(start)), Sgd::PAPER);
                (0..epochs).for_each(|_| nets.step(&examples));
            };
            measure::seconds(3, learn) / (nets * epochs * PATTERNS) as f64
        };
        let work = format!("One pattern, {inputs}-{hidden}-{outputs}");
        measure::row(&work, tacit(1), "FANN", fann);
        if inputs == 17 {
            measure::row(&format!("{work}, for each of 16 nets"), tacit(16), "FANN", fann);
            commands(&home, fann);
        }
    }
}

/// Whole commands, which also read, score and print, against FANN's learning alone.
fn commands(home: &Home, fann: f64) {
    let train = seconds(home, "train example:flares --method paper --epochs 3000");
    let work = "One pattern, 17-9-3, through `train --epochs 3000`";
    measure::row(work, train / (3000 * PATTERNS) as f64, "FANN", fann);

    // A cell learns from two thirds of the training rows. The best is then trained again on all.
    let sweep = seconds(home, "sweep example:flares --hidden 9 --seeds 64 --epochs 3000");
    let patterns = 3000 * (64 * (PATTERNS * 2 / 3) + PATTERNS);
    let work = "One pattern of one net, 17-9-3, through `sweep --seeds 64`";
    measure::row(work, sweep / patterns as f64, "FANN", fann);
}

/// Random bits, and outcomes that each lean on one of them.
fn patterns(inputs: usize, outputs: usize) -> (Array2<f64>, Array2<f64>) {
    let mut random = Xoshiro256PlusPlus::seed_from_u64(1);
    let x = Array2::from_shape_simple_fn((PATTERNS, inputs), || f64::from(random.random_bool(0.5)));
    let outcome = |at: (usize, usize)| f64::from(random.random_bool(0.05 + 0.25 * x[at]));
    let y = Array2::from_shape_fn((PATTERNS, outputs), outcome);
    (x, y)
}

/// FANN's least time for one pattern, in three runs.
fn fann(home: &Home, x: &Array2<f64>, y: &Array2<f64>, hidden: usize, epochs: usize) -> f64 {
    let values = x.rows().into_iter().zip(y.rows()).flat_map(|(x, y)| x.into_iter().chain(y));
    let values: String = values.map(|value| format!("{value} ")).collect();
    let file = home.write("patterns", format!("{PATTERNS} {} {}\n{values}", x.ncols(), y.ncols()));
    let mut command = Command::new(home.path("fann"));
    command.args([file, hidden.to_string(), epochs.to_string()]);
    let once = |_| measure::output(&mut command).trim().parse().unwrap();
    (0..3).map(once).fold(f64::INFINITY, f64::min)
}

/// `train -o` and `explain`, each from files to a file, against the same in pandas with LightGBM.
pub fn fit() {
    let (home, mut totals) = (Home::new(), [[0.0; 2]; 2]);
    let work = [("`train -o`", "LightGBM", "fit"), ("`explain`", "TreeSHAP", "explain")];
    for name in TABLES.split(' ') {
        let [train, test] =
            ["train", "test"].map(|part| data(&format!("more-tables/{name}.{part}.csv")));
        let rows = std::fs::read_to_string(&train).unwrap();
        let target = rows.lines().next().unwrap().rsplit(',').next().unwrap();
        let commands = [
            format!("train {train} --target {target} -o m.json"),
            format!("explain m.json {test} --format csv"),
        ];
        for (((work, peer, part), command), total) in work.iter().zip(commands).zip(&mut totals) {
            let times = [
                seconds(&home, &command),
                measure::python("lightgbm_time.py", &[part, &train, &test]),
            ];
            measure::row(&format!("{work} on {name}"), times[0], peer, times[1]);
            *total = [total[0] + times[0], total[1] + times[1]];
        }
    }
    for ((work, peer, _), [tacit, peers]) in work.into_iter().zip(totals) {
        measure::row(&format!("{work} on all ten"), tacit, peer, peers);
    }
}

pub fn predict() {
    let (home, train) = (Home::new(), data("tables/credit.train.csv"));
    home.run(&format!("train {train} --target Status -o model.json"));
    let test = std::fs::read_to_string(data("tables/credit.test.csv")).unwrap();
    let lines = test.lines().take(1).chain(test.lines().skip(1).cycle().take(1_000_000));
    let rows = home.write("rows.csv", lines.collect::<Vec<_>>().join("\n"));
    let result = home.write("result.csv", "");
    let tacit = measure::seconds(3, || {
        let mut command = home.command("predict model.json rows.csv");
        measure::output(command.stdout(File::create(&result).unwrap()))
    });
    let peer = measure::python("mlp_predict.py", &[&train, &rows, &result]);
    measure::row("`predict` on a million rows", tacit, "pandas with scikit-learn's MLP", peer);
}

/// Each job at ten times its size, against itself: a ratio of 0.1 is growth in proportion.
pub fn growth() {
    let home = Home::new();
    for (work, small, large) in [
        ("a million rows", [100_000, 10, 10], [1_000_000, 10, 10]),
        ("1,000 columns", [5000, 100, 10], [5000, 1000, 10]),
        ("10,000 levels", [100_000, 10, 1000], [100_000, 10, 10_000]),
    ] {
        let [small, large] = [small, large].map(|size| {
            home.write("table.csv", made_up(size));
            let mut command = home.command("train table.csv --target y -o model.json");
            measure::seconds(1, || measure::output(&mut command))
        });
        measure::row(&format!("`train -o` on {work}"), large, "A tenth of that", small);
    }
}

/// An event that depends on a category and on two of the numbers.
fn made_up([rows, numbers, levels]: [usize; 3]) -> String {
    let mut random = Xoshiro256PlusPlus::seed_from_u64(1);
    let mut text: String =
        (0..numbers).map(|at| format!("x{at},")).collect::<String>() + "kind,y\n";
    for _ in 0..rows {
        let x: Vec<u32> = (0..numbers).map(|_| random.random_range(0..1000)).collect();
        let level = random.random_range(0..levels);
        let y = random.random_bool(f64::from(x[0] * x[1]) / 2e6 + (level % 2) as f64 / 4.0);
        text.extend(x.iter().map(|x| format!("{x},")));
        text += &format!("k{level},{y}\n");
    }
    text
}

fn seconds(home: &Home, arguments: &str) -> f64 {
    measure::seconds(3, || measure::output(&mut home.command(arguments)))
}
