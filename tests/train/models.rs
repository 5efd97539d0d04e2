//! Model files: saved, stored long ago, and damaged.

use rand::{RngExt, SeedableRng, rngs::Xoshiro256PlusPlus, seq::IndexedRandom};
use serde_json::{Value, json};
use tacit::Method;
use tacit::data::Source;
use tacit::explain::Predictor;
use tacit::net::{Formula, Params, Problem, Verification};
use tacit::program::Run;
use tacit::program::{Account, hinton};
use tacit::store::model::Model;

use crate::support::{Home, fixture};
use crate::{parcels, problem, table};

const METHODS: [&str; 2] = ["default", "paper"];

fn stored(method: &str) -> Vec<u8> {
    std::fs::read(fixture(&format!("model-1/{method}.json"))).unwrap()
}

fn read(bytes: Vec<u8>) -> Result<Model, tacit::Error> {
    Model::read(&Source::new("model.json", bytes))
}

#[test]
fn a_saved_model_gives_identical_predictions() {
    let problem = problem(&parcels(80, 1), &Formula::new(["cost", "late"]));
    for method in [Method::Default, Method::Paper] {
        let network = Run::new(problem.clone(), Params::new(method, 1)).unwrap().finish().network();
        let loaded = read(Model::Network(Box::new(network.clone())).to_json().unwrap()).unwrap();
        let (loaded, cases) = (loaded.network().unwrap(), problem.data.cases.view());
        assert_eq!(loaded.predict(cases), network.predict(cases));
        assert_eq!(loaded.thresholds(), network.thresholds());
    }
}

/// These files are never made again: every later version must open them.
#[test]
fn a_model_of_format_version_2_still_gives_its_predictions() {
    let [model, rows] = ["json", "csv"].map(|kind| fixture(&format!("model-2/default.{kind}")));
    let now = table(&Home::new().run(&format!("predict '{model}' '{rows}'")));
    let then = table(&std::fs::read_to_string(rows).unwrap());
    for name in ["cost_pred", "late_pred", "cost_low", "cost_high"] {
        let [now, then] = [&now, &then].map(|it| it.require(name).unwrap().numbers().unwrap());
        assert!(now.iter().zip(then).all(|(now, then)| (now - then).abs() < 1e-4), "{name}");
    }
}

/// Nor are these.
#[test]
fn models_of_format_version_1_still_give_their_predictions() {
    for method in METHODS {
        let [model, rows] =
            ["json", "csv"].map(|kind| fixture(&format!("model-1/{method}.{kind}")));
        let now = table(&Home::new().run(&format!("predict '{model}' '{rows}'")));
        let then = table(&std::fs::read_to_string(rows).unwrap());
        for name in ["cost_pred", "late_pred", "van_p_large"] {
            let [now, then] = [&now, &then].map(|it| it.require(name).unwrap().numbers().unwrap());
            assert!(now.iter().zip(then).all(|(now, then)| (now - then).abs() < 1e-4), "{name}");
        }
    }
}

#[test]
fn indenting_does_no_harm_but_a_newer_version_is_refused() {
    let mut file: Value = serde_json::from_slice(&stored("paper")).unwrap();
    read(format!("{file:#}").replace('\n', "\r\n").into_bytes()).unwrap();
    file["version"] = 99.into();
    assert!(
        read(file.to_string().into_bytes()).unwrap_err().first().message.contains("update Tacit")
    );
}

#[test]
fn a_damaged_file_is_refused_unless_it_means_the_same() {
    let mut random = Xoshiro256PlusPlus::seed_from_u64(1);
    for whole in METHODS.map(stored) {
        let meaning = read(whole.clone()).unwrap().to_json().unwrap();
        for _ in 0..200 {
            let (mut bytes, at) = (whole.clone(), random.random_range(0..whole.len()));
            match random.random_range(0..4) {
                0 => bytes.truncate(at),
                1 => drop(bytes.remove(at)),
                2 => bytes[at] ^= 1 << random.random_range(0..8),
                _ => bytes.insert(at, *b"0-9.,e[]\"".choose(&mut random).unwrap()),
            }
            assert!(read(bytes).ok().is_none_or(|model| model.to_json().unwrap() == meaning));
        }
    }
}

/// The checksum is no guard against a program that edits a model and sums it again.
#[test]
fn a_model_whose_parts_were_edited_never_panics() {
    let mut random = Xoshiro256PlusPlus::seed_from_u64(1);
    let (rows, mut accepted) = (table(&parcels(12, 2)), 0);
    for file in METHODS
        .map(stored)
        .into_iter()
        .chain([std::fs::read(fixture("model-2/default.json")).unwrap()])
    {
        let file = read(file).unwrap().to_json().unwrap();
        let whole = serde_json::from_slice::<Value>(&file).unwrap()["model"].take();
        for _ in 0..1000 {
            let mut edited = whole.clone();
            edit(&mut edited["network"], &mut random);
            let Ok(Model::Network(network)) = serde_json::from_value(edited) else { continue };
            let Ok(problem) = Problem::for_scoring(network.schema(), &rows) else { continue };
            let answers = network.answers(&problem, &Vec::from_iter(0..problem.data.len()));
            let scores = Verification::new(network.schema(), &[answers]);
            network.hidden(network.dataset().cases.slice(ndarray::s![..1, ..]));
            hinton(&network);
            let (_, findings) = network.predict_table(&rows).unwrap();
            let are_training_scores = network.learned_from(&problem.data);
            let (table, scored_on, view, saved, breakdown) = ("", "", None, None, None);
            let (network, scores) = (&*network, &scores);
            Account {
                table,
                network,
                scores,
                scored_on,
                are_training_scores,
                view,
                saved,
                findings,
                breakdown,
            }
            .page();
            accepted += 1;
        }
    }
    assert!(accepted > 100, "the edits reach past the checks");
}

/// Changes one value somewhere within `value`.
fn edit(value: &mut Value, random: &mut Xoshiro256PlusPlus) {
    let odd =
        [json!(0), json!(1), json!(40), json!(-1e300), json!(u64::MAX), json!(null), json!([])];
    let (goes_deeper, pick) = (random.random_bool(0.85), random.random_range(0..10_000_usize));
    match value {
        Value::Object(fields) if !fields.is_empty() => {
            let pick = pick % fields.len();
            edit(fields.values_mut().nth(pick).unwrap(), random);
        }
        Value::Array(items) if !items.is_empty() => {
            let at = pick % items.len();
            match random.random_range(0..3) {
                _ if goes_deeper => edit(&mut items[at], random),
                0 => drop(items.remove(at)),
                1 => items.push(items[at].clone()),
                _ => items.clear(),
            }
        }
        _ => *value = odd[pick % odd.len()].clone(),
    }
}
