//! Fitting a points table to a model's answers, and measuring how closely it follows them.

use ndarray::{Array2, ArrayView2, Axis, concatenate};

use super::additive::{Term, means};
use super::brief::{Brief, MAX_CASES, cover_levels, domain_cases};
use super::card::{Binning, Card};
use super::table::{Award, Bin, Fidelity, Item, MAX_TOTAL, PointsTable};
use crate::Error;
use crate::explain::Predictor;
use crate::export::program::title;
use crate::export::quantities::ladder;
use crate::math::{mean, sample, spearman};
use crate::net::Task;
use crate::report::text;
use crate::store::model::Model;

/// A table with fewer rows is joined by the cases that the network keeps, lest the points be noise.
const ENOUGH_ROWS: usize = 1000;
/// A network's table is measured on rows that it was not fitted to, in so many folds.
const FOLDS: usize = 5;
/// Probabilities are held this far from 0 and 1, where their log-odds would be infinite.
const NEAR_CERTAIN: f64 = 1e-4;
/// Interactions are looked for among so many inputs, and named if they are this share of the misfit.
const PAIRED_INPUTS: usize = 15;
const NAMED_SHARE: f64 = 0.1;

/// Fits a table to one output of a model. A network's is fitted on `rows`, or else on the cases that
/// it keeps. A knowledge base's is fitted on its whole domain, and only measured on any `rows`.
pub fn fit(
    model: &Model,
    output: usize,
    rows: Option<(&str, ArrayView2<f64>)>,
) -> Result<PointsTable, Error> {
    let (predictor, brief) = (model.predictor(), Brief::of(model, output));
    let (inputs, about) = (predictor.inputs(), predictor.outputs().swap_remove(output));
    let (mut cases, measured, description) = choose_cases(model, &*predictor, &brief, rows);
    if measured.nrows() < 2 {
        return Err(Error::input("a points table needs at least two cases"));
    }
    cover_levels(&mut cases, &*predictor, &brief);

    // The target is the answer, or its log-odds. A gap in those matters most near a chance of a half.
    let target = |&answer: &f64| match answer.clamp(NEAR_CERTAIN, 1.0 - NEAR_CERTAIN) {
        chance if about.is_probability => (chance / (1.0 - chance)).ln(),
        _ => answer,
    };
    let weight = |p: &f64| if about.is_probability { p * (1.0 - p) + 0.02 } else { 1.0 };
    let outcome = |target: f64| {
        if about.is_probability {
            1.0 / (1.0 + (-target).exp())
        } else {
            target.clamp(brief.bounds.0, brief.bounds.1)
        }
    };
    let answers = predictor.predict(cases.view()).column(output).to_vec();
    if answers.iter().all(|it| (it - answers[0]).abs() <= 1e-6 * answers[0].abs()) {
        return Err(Error::input(
            "the model gives every one of these cases the same answer, so there is nothing to score",
        ));
    }
    let (targets, weights): (Vec<_>, Vec<_>) =
        answers.iter().map(|it| (target(it), weight(it))).unzip();
    let fine = Vec::from_iter(
        inputs.iter().enumerate().map(|(at, it)| Binning::new(&it.kind, at, &brief, cases.view())),
    );
    let card = Card::fit(fine.clone(), &brief, cases.view(), &targets, &weights);

    let without = |fold: usize| {
        let kept = |(row, &weight): (usize, &f64)| {
            if row < measured.nrows() && row % FOLDS == fold { 0.0 } else { weight }
        };
        Card::fit(
            fine.clone(),
            &brief,
            cases.view(),
            &targets,
            &Vec::from_iter(weights.iter().enumerate().map(kept)),
        )
    };
    let folds = Vec::from_iter((0..FOLDS).filter(|_| model.network().is_some()).map(without));
    let copy = |(row, case)| {
        let card = folds.get(row % FOLDS).unwrap_or(&card);
        card.total(case).map_or(brief.bounds.0, |total| outcome(card.target(total)))
    };
    let own = predictor.predict(measured.view()).column(output).to_vec();
    let copied = Vec::from_iter(measured.rows().into_iter().enumerate().map(copy));
    let gaps = || own.iter().zip(&copied).map(|(a, b)| (a - b).abs());
    let residual = |(case, target): (_, &f64)| target - card.target(card.total(case).unwrap_or(0));
    let residuals = Vec::from_iter(cases.rows().into_iter().zip(&targets).map(residual));
    let name = |at: usize| inputs[at].name.clone();
    let fidelity = Fidelity {
        cases: description,
        typical_gap: mean(gaps()),
        worst_gap: gaps().fold(0.0, f64::max),
        rank_correlation: spearman(&own, &copied),
        explained: 1.0
            - mean(gaps().map(|gap| gap * gap)) / crate::math::variance(own.iter().copied()),
        interactions: interactions(&card.terms, &card.points, &residuals, &weights)
            .into_iter()
            .map(|pair| pair.map(name))
            .collect(),
    };

    let network = model.network();
    let knowledge = if let Model::KnowledgeBase(it) = model { Some(it.domain()) } else { None };
    let items = card.binnings.iter().zip(&card.points).map(|(binning, points)| {
        let (name, at) = (name(binning.input), binning.input);
        let mut item = Item {
            rows: binning.rows(&inputs[at].kind, points),
            markers: network
                .and_then(|it| it.schema().missing.get(&name))
                .cloned()
                .unwrap_or_default(),
            ladder: ladder(model, at),
            name,
        };
        // No points can stand for a blank that may hide a veto.
        let blank =
            binning.points(f64::NAN, points).filter(|_| network.is_none() && !item.has_veto());
        item.rows.extend(blank.map(|points| (Bin::Blank, Award::Points(points))));
        item
    });
    let counts =
        |item: &Item| network.is_none() || item.rows.iter().any(|row| row.1 != Award::Points(0));
    let (items, left_out): (Vec<_>, Vec<_>) = items.partition(counts);
    let by_total = Vec::from_iter((0..=MAX_TOTAL).map(|total| outcome(card.target(total))));
    let is_event = |it: &&crate::net::Network| {
        it.schema()
            .spans()
            .any(|(target, span)| span.start == output && target.task() == Task::Event)
    };
    Ok(PointsTable {
        title: if network.is_some() { about.name.clone() } else { title(model) },
        outcome: about.name.clone(),
        is_probability: about.is_probability,
        question: knowledge.map(|it| it.question().into()),
        yes_from: network
            .filter(is_event)
            .and_then(|it| by_total.iter().position(|&chance| chance >= it.thresholds()[output])),
        by_total,
        worst: brief.bounds.0,
        items,
        left_out: left_out.into_iter().map(|item| item.name).collect(),
        fidelity,
    })
}

/// The cases to fit on, those to measure on, and what the latter are. For a network, those that are
/// measured on are the first of those that are fitted on.
fn choose_cases(
    model: &Model,
    predictor: &dyn Predictor,
    brief: &Brief,
    rows: Option<(&str, ArrayView2<f64>)>,
) -> (Array2<f64>, Array2<f64>, String) {
    let some =
        |rows: ArrayView2<f64>, kept: Vec<usize>| rows.select(Axis(0), &sample(&kept, MAX_CASES));
    let counted = |rows: &Array2<f64>, noun| text::count(rows.nrows(), noun);
    let kept = &predictor.dataset().cases;
    match (model, rows) {
        (Model::KnowledgeBase(knowledge), rows) => {
            let (description, all) = domain_cases(knowledge, brief);
            let Some((name, rows)) = rows else { return (all.clone(), all, description) };
            let is_open = |&row: &usize| {
                let is_clear =
                    |&(at, level): &(usize, usize)| (rows[[row, at]] - level as f64).abs() >= 1.0;
                brief.vetoes.iter().all(is_clear)
            };
            let rows = some(rows, (0..rows.nrows()).filter(is_open).collect());
            let which = if brief.vetoes.is_empty() { "" } else { " without a veto" };
            let description = format!("{} of {name}{which}", counted(&rows, "row"));
            (all, rows, description)
        }
        (_, Some((name, rows))) => {
            let rows = some(rows, (0..rows.nrows()).collect());
            let joined = (rows.nrows() < ENOUGH_ROWS)
                .then(|| concatenate(Axis(0), &[rows.view(), kept.view()]).ok());
            let description = format!("{} of {name}, each held out in turn", counted(&rows, "row"));
            (joined.flatten().unwrap_or_else(|| rows.clone()), rows, description)
        }
        (_, None) if predictor.has_real_cases() => {
            (kept.clone(), kept.clone(), counted(kept, "training row") + ", each held out in turn")
        }
        (_, None) => {
            (kept.clone(), kept.clone(), counted(kept, "made-up case") + " like the training rows")
        }
    }
}

/// The pairs of inputs whose joint bins account for most of the residuals, beyond what chance would.
fn interactions(
    terms: &[Term],
    points: &[Vec<u32>],
    residuals: &[f64],
    weights: &[f64],
) -> Vec<[usize; 2]> {
    let misfit: f64 = residuals.iter().zip(weights).map(|(r, w)| w * r * r).sum();
    let mut inputs =
        Vec::from_iter((0..terms.len()).filter(|&at| terms[at].effects.len().pow(2) <= MAX_CASES));
    inputs.sort_by_key(|&at| std::cmp::Reverse(points[at].iter().max()));
    inputs.truncate(PAIRED_INPUTS);
    inputs.sort_unstable();
    let mut pairs = Vec::new();
    for (place, &one) in inputs.iter().enumerate() {
        for &other in &inputs[place + 1..] {
            let [a, b] = [&terms[one], &terms[other]];
            let joint =
                a.bins.iter().zip(&b.bins).map(|(a_bin, b_bin)| a_bin * b.effects.len() + b_bin);
            let cells = means(joint, a.effects.len() * b.effects.len(), residuals, weights);
            let found: f64 = cells.iter().map(|cell| cell.weight * cell.value * cell.value).sum();
            let luck = (a.effects.len() - 1) * (b.effects.len() - 1);
            let luck = if luck < residuals.len() / 4 {
                luck as f64 / residuals.len() as f64
            } else {
                0.25
            };
            pairs.push((found / misfit - luck, [one, other]));
        }
    }
    pairs.retain(|pair| pair.0 >= NAMED_SHARE);
    pairs.sort_by(|a, b| b.0.total_cmp(&a.0));
    pairs.into_iter().take(3).map(|pair| pair.1).collect()
}
