//! Answers that an analyst can defend: possible, monotone, with true intervals, and private.

use ndarray::Array2;
use rand::{RngExt, SeedableRng, rngs::Xoshiro256PlusPlus};
use tacit::data::Table;
use tacit::net::{Formula, Network, Overrides, Params, Problem};

use crate::support::Home;
use crate::{json, made_up, measures, parcels, table};

fn fitted(text: &str, formula: &Formula) -> Network {
    Params::default().fit(&Problem::from_table(&table(text), formula).unwrap()).unwrap()
}

fn column(table: &Table, name: &str) -> Vec<f64> {
    table.require(name).unwrap().numbers().unwrap()
}

/// A standard normal deviate from two uniform ones.
fn normal(one: f64, other: f64) -> f64 {
    (-2.0 * (1.0 - one).ln()).sqrt() * (std::f64::consts::TAU * other).cos()
}

/// Cases from far below the unit square to far above it, with gaps.
fn anywhere(inputs: usize) -> Array2<f64> {
    let mut random = Xoshiro256PlusPlus::seed_from_u64(1);
    Array2::from_shape_simple_fn((300, inputs), || {
        if random.random_bool(0.05) { f64::NAN } else { random.random_range(-2.0..3.0) }
    })
}

#[test]
fn answers_and_their_intervals_are_possible_values() {
    let text = made_up("a,b,price,share", 400, 1, |_, [a, b, u, v]| {
        let logit = 8.0 * (a - b) + normal(u, v);
        format!("{a},{b},{},{}", (logit / 2.0).exp(), 1.0 / (1.0 + (-logit).exp()))
    });
    let (network, cases) = (fitted(&text, &Formula::new(["price", "share"])), anywhere(2));
    let [low, high] = network.intervals(cases.view()).unwrap();
    let answers = network.predict(cases.view()).unwrap();
    assert!(low.iter().all(|&low| low > 0.0) && high.column(1).iter().all(|&high| high <= 1.0));
    assert!(
        ndarray::Zip::from(&low)
            .and(&answers)
            .and(&high)
            .all(|low, it, high| low <= it && it <= high)
    );
}

#[test]
fn intervals_hold_95_in_100_and_widen_where_an_input_brings_noise() {
    let rows = |count, seed| {
        made_up("a,b,y", count, seed, |_, [a, b, u, v]| {
            format!("{a},{b},{}", 5.0 * a + (0.1 + b * b) * normal(u, v))
        })
    };
    let home = Home::new();
    home.write("t.csv", rows(1500, 1));
    home.write("new.csv", rows(4000, 2));
    home.run("train t.csv --target y -o m.json");
    let new = table(&home.run("predict m.json new.csv"));
    let [b, y, low, high] = ["b", "y", "y_low", "y_high"].map(|name| column(&new, name));
    let within = |from: f64, to: f64| {
        let rows: Vec<usize> = (0..y.len()).filter(|&row| (from..to).contains(&b[row])).collect();
        let mean = |of: &dyn Fn(usize) -> f64| {
            rows.iter().map(|&row| of(row)).sum::<f64>() / rows.len() as f64
        };
        (
            mean(&|row| f64::from((low[row]..=high[row]).contains(&y[row]))),
            mean(&|row| high[row] - low[row]),
        )
    };
    let (all, quiet, noisy) = (within(0.0, 1.0), within(0.0, 0.3), within(0.7, 1.0));
    assert!(
        (0.93..0.97).contains(&all.0) && quiet.0.min(noisy.0) > 0.9,
        "{all:?} {quiet:?} {noisy:?}"
    );
    assert!(noisy.1 > 3.5 * quiet.1, "{quiet:?} {noisy:?}");
}

#[test]
fn a_rarely_non_zero_column_cannot_wreck_a_prediction() {
    // Of the three houses with a pool, one was sold for a song.
    let text = made_up("size,age,pool,price", 900, 1, |row, [size, age, noise]| {
        let pool = [600.0, 500.0, 450.0].get(row).unwrap_or(&0.0);
        let price = if row == 2 { 60.0 } else { 100.0 + 400.0 * size - 50.0 * age + 30.0 * noise };
        format!("{},{age},{pool},{price}", if row == 2 { 0.98 } else { size })
    });
    let answers = fitted(&text, &Formula::new(["price"]))
        .predict(ndarray::array![[0.9, 0.5, 0.0], [0.9, 0.5, 300.0]].view())
        .unwrap();
    assert!((answers[[1, 0]] / answers[[0, 0]] - 1.0).abs() < 0.15, "{answers}");
}

#[test]
fn a_monotone_input_is_so_for_every_row_even_against_the_data() {
    let text = made_up("a,b,c,y,event", 400, 1, |row, [a, b, c, noise]| {
        let y = (9.0 * a).sin() + a * c + b + noise;
        format!(
            "{a},{b},{},{},{}",
            if row % 9 == 0 { String::new() } else { c.to_string() },
            1e5 * y,
            y > 1.3
        )
    });
    let formula = Formula {
        increasing: vec!["a".into()],
        decreasing: vec!["b".into()],
        ..Formula::new(["y", "event"])
    };
    let problem = Problem::from_table(&table(&text), &formula).unwrap();
    for hidden in [0, 21] {
        let params = Params::default()
            .with(Overrides { hidden: Some(hidden), ..Overrides::default() })
            .unwrap();
        let network = params.fit(&problem).unwrap();
        for (input, sign) in [(0, 1.0), (1, -1.0)] {
            let at = |step: i32| {
                let mut cases = anywhere(3);
                cases.column_mut(input).fill(f64::from(step) / 23.0);
                network.predict(cases.view()).unwrap() * sign
            };
            let answers: Vec<_> = (-30..50).map(at).collect();
            assert!(
                answers.is_sorted_by(|before, after| before.iter().zip(after).all(|(a, b)| a <= b))
            );
            assert!(input == 1 || answers[79].sum() > answers[0].sum());
        }
    }
}

#[test]
fn constraints_that_cannot_be_kept_are_refused() {
    let home = Home::new();
    home.write("t.csv", parcels(60, 1));
    for (arguments, cause) in [
        ("--target cost --increasing zone", "it is a category"),
        ("--target van --increasing weight", "have no order"),
        ("--target cost --increasing weight --decreasing weight", "both"),
        ("--target cost --increasing weight --inputs zone", "not an input"),
        ("--target cost --increasing weight --method paper", "paper's method cannot"),
        ("--target cost --miss-cost 3", "no target is one"),
        ("--target late --miss-cost 0", "above zero"),
    ] {
        assert!(home.fails(2, &format!("train t.csv {arguments}")).contains(cause), "{arguments}");
    }
    // A report may advise ignoring an input that has a constraint, which then holds anyway.
    home.run(
        "train t.csv --target cost --ignore van --increasing weight --ignore weight --format json",
    );
}

#[test]
fn weights_undo_an_oversampled_outcome() {
    let home = Home::new();
    home.write(
        "t.csv",
        made_up("x,w,y", 600, 1, |row, [x]| format!("{x},{},{}", [9, 1][row % 2], row % 2)),
    );
    let account = json(&home, "train t.csv --target y --weight w -o m.json");
    let answers = column(&table(&home.run("predict m.json t.csv")), "y_pred");
    assert!(
        answers.iter().all(|answer| (answer - 0.1).abs() < 0.04)
            && account["inputs"] == serde_json::json!(["x"])
    );
    assert!((measures(&account, "mse")[0] - 0.09).abs() < 0.005);
    home.write("bad.csv", "x,w,y\n1,2,0\n2,-1,1\n3,1,1\n");
    assert!(home.fails(1, "train bad.csv --target y --weight w").contains("line 3"));
}

#[test]
fn the_decision_follows_the_cost_of_a_miss_and_is_spelled_as_in_training() {
    let home = Home::new();
    home.write("t.csv", parcels(200, 1));
    for (arguments, name, threshold, spellings) in [
        ("--target late --miss-cost 4", "late", 0.2, ["On time", "Late"]),
        (
            "--target van --positive large,medium --miss-cost 1",
            "van",
            0.5,
            ["small", "large or medium"],
        ),
    ] {
        home.run(&format!("train t.csv {arguments} -o m.json"));
        let rows = table(&home.run("predict m.json t.csv"));
        let said = column(&rows, &format!("{name}_pred"))
            .into_iter()
            .map(|it| spellings[usize::from(it >= threshold)]);
        let decisions = rows.columns().next_back().unwrap();
        assert!(decisions.name() == format!("{name}_decision") && decisions.cells().eq(said));
    }
}

#[test]
fn inputs_that_have_drifted_are_named_with_their_share_of_rows() {
    let rows = |seed, change: fn(usize, f64) -> String| {
        made_up("rate,x,y", 400, seed, |row, [rate, x, y]| {
            format!("{},{x},{}", change(row, 5.0 + 20.0 * rate), y < rate)
        })
    };
    let home = Home::new();
    home.write("t.csv", rows(1, |_, rate| rate.to_string()));
    home.run("train t.csv --target y --epochs 3 -o m.json");
    let told = |command: &str, change| {
        home.write("new.csv", rows(2, change));
        home.expect(0, &format!("{command} m.json new.csv"), "").1
    };
    assert_eq!(told("predict", |_, rate| rate.to_string()), "");
    for command in ["predict", "evaluate"] {
        let outside = told(command, |row, rate| (rate / [100.0, 1.0][row % 2]).to_string());
        assert!(
            outside.contains("\"rate\" lies outside")
                && ["50%", "51%"].iter().any(|it| outside.contains(it))
                && !outside.contains("\"x\"")
        );
        assert!(
            told(command, |row, rate| if row % 4 == 0 { String::new() } else { rate.to_string() })
                .contains("blank in 25% of rows")
        );
        assert!(
            told(command, |_, rate| (12.0 + rate / 2.0).to_string())
                .contains("\"rate\" has shifted")
        );
    }
}

#[test]
fn a_model_and_a_report_hold_no_row_unused_column_or_folder() {
    let home = Home::new();
    let text = made_up("phone,secret,salary,y", 200, 1, |row, [salary, y]| {
        format!(
            "{},note {row},{:.3},{}",
            7_700_900_000 + row * 7 % 190,
            20_000.0 + 60_000.0 * salary,
            y < salary
        )
    });
    std::fs::create_dir(home.path("clinic")).unwrap();
    home.write("clinic/t.csv", &text);
    let salaries = |file: &str| {
        let file = home.read(file);
        assert!(["phone", "7700900", "secret", "clinic"].iter().all(|word| !file.contains(word)));
        table(&text).require("salary").unwrap().cells().filter(|cell| file.contains(cell)).count()
    };
    home.run("train clinic/t.csv --target y -o clinic/m.json --report clinic/r.html");
    // The ends of its range, and perhaps of a step.
    assert!(salaries("clinic/m.json") <= 4 && salaries("clinic/r.html") == 0);
    assert!(home.run("explain clinic/m.json --show inputs,effects,rules").contains("if salary"));
    let why = home.run("explain clinic/m.json clinic/t.csv --rows 1");
    assert!(why.contains("against a base rate") && !why.contains("alike"), "{why}");
    assert!(home.run("evaluate clinic/m.json clinic/t.csv").contains("training scores"));

    home.run("train clinic/t.csv --target y -o kept.json --keep-rows");
    assert!(
        salaries("kept.json") > 150
            && home.run("explain kept.json clinic/t.csv --rows 1").contains("alike")
    );
}

#[test]
fn the_held_out_predictions_give_the_scores_of_all_rows_and_of_each_group() {
    let home = Home::new();
    home.write("t.csv", parcels(240, 1));
    let account = json(&home, "train t.csv --target late --by zone --predictions p.csv");
    let rows = table(&home.read("p.csv"));
    assert!(
        rows.require("weight")
            .unwrap()
            .cells()
            .eq(table(&parcels(240, 1)).require("weight").unwrap().cells())
    );
    let [zones, outcomes, decisions] = ["zone", "late", "late_decision"]
        .map(|it| Vec::from_iter(rows.require(it).unwrap().cells()));
    for group in account["groups"].as_array().unwrap() {
        let events: Vec<usize> = (0..240)
            .filter(|&row| group["group"] == zones[row] && outcomes[row] == "Late")
            .collect();
        let hits = events.iter().filter(|&&row| decisions[row] == "Late").count();
        assert!(
            (group["hit_rate"].as_f64().unwrap() - hits as f64 / events.len() as f64).abs() < 1e-12
        );
    }
    let squares = column(&rows, "late_pred")
        .into_iter()
        .zip(outcomes)
        .map(|(p, y)| (p - f64::from(y == "Late")).powi(2));
    assert!((squares.sum::<f64>() / 240.0 - measures(&account, "mse")[0]).abs() < 1e-6);
}

#[test]
fn the_default_methods_report_has_effects_and_pairs_in_place_of_weights() {
    let home = Home::new();
    home.write("t.csv", parcels(200, 1));
    for (method, has_weights) in [("default", false), ("paper", true)] {
        home.run(&format!(
            "train t.csv --target cost --inputs weight,zone --method {method} --report r.html"
        ));
        let report = home.read("r.html");
        assert!(
            ["cost by weight", "cost by zone", "The strongest pairs"]
                .iter()
                .all(|it| report.contains(it))
        );
        assert_eq!(report.contains("Restless weights"), has_weights);
    }
}

#[test]
fn a_wide_table_is_screened_without_fooling_its_scores() {
    let wide = |signal: f64| {
        let header = (0..400).map(|at| format!("x{at},")).collect::<String>() + "y";
        made_up(&header, 80, 1, |_, row: [f64; 401]| {
            row[..400].iter().map(|it| format!("{it:.3},")).collect::<String>()
                + &(signal * row[399] + row[400]).to_string()
        })
    };
    let home = Home::new();
    let [noise, signal] = [0.0, 4.0].map(|signal| {
        home.write("t.csv", wide(signal));
        measures(&json(&home, "train t.csv --target y --folds 2"), "skill")[0]
    });
    assert!(noise < 0.05 && signal > 0.6, "{noise} {signal}");
}
