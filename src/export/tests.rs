//! A lowered model answers as the model does. The real consumers are run by `tests/export`.

use ndarray::{Array2, array};
use rand::rngs::Xoshiro256PlusPlus;
use rand::{RngExt, SeedableRng};

use super::interpreter;
use super::program::Program;
use crate::Method;
use crate::data::Source;
use crate::elicit::{self, Domain, Judgments};
use crate::explain::InputKind;
use crate::store::model::Model;

/// Random cases, a third of whose numbers lie outside the trained range, with a share of gaps.
fn cases(model: &Model, gaps: f64) -> Array2<f64> {
    let (predictor, mut random) = (model.predictor(), Xoshiro256PlusPlus::seed_from_u64(1));
    Array2::from_shape_fn((60, predictor.inputs().len()), |(_, at)| {
        match &predictor.inputs()[at].kind {
            _ if random.random_bool(gaps) => f64::NAN,
            InputKind::Levels { levels, .. } => random.random_range(0..levels.len()) as f64,
            InputKind::Number { low, high } => {
                low + (high - low) * random.random_range(-0.25..1.25)
            }
        }
    })
}

#[track_caller]
fn assert_lowered(model: &Model) {
    let program = Program::of(model);
    for gaps in [0.0, 0.2, 0.9] {
        let cases = cases(model, gaps);
        let values = interpreter::run(&program.ops, cases.view());
        let expected: Vec<Vec<f64>> = match model {
            Model::Network(network) => {
                let all = [
                    [network.predict(cases.view()).unwrap()].as_slice(),
                    &network.intervals(cases.view()).unwrap(),
                ]
                .concat();
                all.iter()
                    .flat_map(|it| it.columns())
                    .map(|it| it.to_vec())
                    .filter(|it| !it[0].is_nan())
                    .collect()
            }
            Model::KnowledgeBase(knowledge) => {
                let estimates = knowledge.predict(cases.view()).unwrap();
                (0..3).map(|part| estimates.iter().map(|it| it.parts()[part]).collect()).collect()
            }
        };
        for expected in expected {
            let size = expected.iter().fold(1.0, |size: f64, it| size.max(it.abs()));
            let miss = |id: usize| {
                values[id].iter().zip(&expected).map(|(a, b)| (a - b).abs()).fold(0.0, f64::max)
            };
            let nearest = program.columns.iter().map(|it| miss(it.1)).fold(f64::MAX, f64::min);
            assert!(nearest < 2e-5 * size, "{}, with gaps {gaps}: off by {nearest}", program.title);
        }
    }
}

#[test]
fn every_stored_model_is_lowered_faithfully() {
    let fixtures = std::path::Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/fixtures");
    let folders = [fixtures.clone()]
        .into_iter()
        .chain(fixtures.read_dir().unwrap().map(|it| it.unwrap().path()));
    let files = folders
        .flat_map(|folder| folder.read_dir().into_iter().flatten().map(|it| it.unwrap().path()));
    let models: Vec<_> =
        files.filter_map(|path| Source::read(path).ok()).filter(Model::is_in).collect();
    assert!(models.len() >= 4);
    models.iter().for_each(|source| assert_lowered(&Model::read(source).unwrap()));
}

#[test]
fn a_knowledge_base_with_interactions_and_a_learned_veto_is_lowered_faithfully() {
    let (counts, mut random) = ([3, 4, 2, 5, 3], Xoshiro256PlusPlus::seed_from_u64(2));
    let cases = Array2::from_shape_fn((70, 5), |(_, at)| random.random_range(0..counts[at]));
    let shares = cases.mapv(|level| level as f64) / array![2.0, 3.0, 1.0, 4.0, 2.0];
    let ratings = shares.map_axis(ndarray::Axis(1), |it| {
        it[2] * (20.0 + 50.0 * it[0].max(it[1]) + 30.0 * it[3].min(it[4]))
    });
    let judgments =
        Judgments::new(&Domain::with_levels(&counts).unwrap(), cases.view(), ratings.view())
            .unwrap();
    for method in [Method::Default, Method::Paper] {
        let mut knowledge = elicit::Params::new(method, 1).fit(&judgments).unwrap();
        assert_lowered(&knowledge.clone().into());
        knowledge.constraints.overrules =
            vec![(vec![1.0, 1.0, 1.0, 2.0, 1.0], 0.9), (vec![2.0, 2.5, 1.0, f64::NAN, 1.0], 0.3)];
        assert_lowered(&knowledge.into());
    }
}
