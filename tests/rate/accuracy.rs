//! The figures in docs/methods/elicitation.md. Errors are in points of a hundred.

use rand::rngs::Xoshiro256PlusPlus;
use rand::seq::SliceRandom;
use rand::{RngExt, SeedableRng};
use rayon::prelude::*;
use tacit::Method;
use tacit::data::{ReadOptions, Source, Table};
use tacit::elicit::{Case, Domain, Event, Plan, Response, Responses};

use crate::experts::{Expert, fit, mean, root_mean_square};
use crate::points;
use crate::support::data;

const SEEDS: u64 = 8;

fn table(name: &str) -> Table {
    let source = Source::read(data(&format!("judgments/{name}.csv"))).unwrap();
    Table::read(&source, &ReadOptions::default()).unwrap()
}

fn judgments(name: &str) -> (Domain, Vec<Vec<(Case, f64)>>) {
    let domain =
        Domain::read(&Source::read(data(&format!("judgments/{name}.toml"))).unwrap()).unwrap();
    let responses = Responses::read(&domain, &table(name), Some(name)).unwrap();
    let rated =
        |(_, rows): (_, Vec<Response>)| rows.into_iter().map(|it| (it.case, it.rating)).collect();
    (domain, responses.experts.into_iter().map(rated).collect())
}

fn over_seeds<const N: usize>(seeds: u64, figures: impl Fn(u64) -> [f64; N] + Sync) -> [f64; N] {
    let runs: Vec<[f64; N]> = (1..=seeds).into_par_iter().map(&figures).collect();
    std::array::from_fn(|at| mean(runs.iter().map(|run| run[at])))
}

/// Prints and gives the paper's error at 100 ratings, and the default's at 35 and at 50.
fn errors(name: &str, expert: impl Fn(u64) -> Expert + Sync) -> [f64; 3] {
    let [paper, early, late] = over_seeds(SEEDS, |seed| {
        let mut expert = expert(seed);
        let mut session = expert.session(Method::Default, 35);
        let early = expert.error(&session);
        expert.go_on(&mut session, 50);
        let paper = expert.session(Method::Paper, 100);
        [expert.error(&paper), early, expert.error(&session)]
    });
    println!("| {name} | {paper:.1} | {early:.1} | {late:.2} |");
    [paper, early, late]
}

/// Each expert comes with the error of version 0.1 at 50 ratings. None may be over 5% worse.
fn holds_its_own(figures: &[([f64; 3], f64)]) {
    for ([paper, early, late], earlier) in figures {
        assert!(early <= paper && *late <= 1.05 * earlier, "{paper}, {early}, {late}");
    }
}

#[test]
#[ignore = "slow: .ci/run runs it"]
fn slow_the_default_needs_a_third_of_the_papers_ratings() {
    let kinds = [
        ("additive", 2.6),
        ("multiplicative", 2.9),
        ("veto", 3.1),
        ("min-max", 7.6),
        ("reversed", 2.6),
        ("ideal point", 2.9),
        ("two of three", 5.9),
        ("weakest link", 2.6),
        ("either will do", 2.9),
        ("threshold", 4.7),
        ("it depends", 5.7),
        ("balance", 5.0),
        ("one reason", 2.4),
    ];
    holds_its_own(
        &kinds.map(|(kind, earlier)| (errors(kind, |seed| Expert::simulated(kind, seed)), earlier)),
    );
}

/// The share of sessions that end with some order freed.
#[test]
#[ignore = "slow: .ci/run runs it"]
fn slow_an_order_is_freed_soon_if_it_is_broken_and_seldom_if_not() {
    for (kind, is_broken) in
        [("balance", true), ("it depends", true), ("veto", false), ("threshold", false)]
    {
        let [freed] = over_seeds(4 * SEEDS, |seed| {
            let session = Expert::simulated(kind, seed).session(Method::Default, 35);
            [f64::from(session.knowledge().unwrap().orders() != session.domain().orders())]
        });
        println!("{kind}: an order is freed in {:.0}% of sessions", 100.0 * freed);
        assert!(if is_broken { freed > 0.5 } else { freed < 0.1 });
    }
}

#[test]
#[ignore = "needs TACIT_DATA"]
fn that_holds_for_rule_bases() {
    holds_its_own(&[("car", 10.4), ("nursery", 7.3)].map(|(name, earlier)| {
        let (domain, rules) = judgments(name);
        (errors(name, |seed| Expert::of_rules(domain.clone(), rules[0].clone(), seed)), earlier)
    }));
}

/// The mean errors of the default and of the points model. `draw` gives a domain, some rated cases
/// to learn from, and others to be scored on.
fn beside_points(
    name: &str,
    draw: impl Fn(u64) -> (Domain, [Vec<(Case, f64)>; 2]) + Sync,
) -> [f64; 2] {
    let run = |seed| {
        let (domain, [seen, unseen]) = draw(seed);
        let (cases, ratings): (Vec<Case>, Vec<f64>) = unseen.into_iter().unzip();
        let estimates = fit(&domain, &seen, Method::Default).estimates(&cases).unwrap();
        [estimates.iter().map(|it| it.rating).collect(), points::predict(&domain, &seen, &cases)]
            .map(|it: Vec<f64>| {
                100.0 * root_mean_square(it.iter().zip(&ratings).map(|(a, b)| a - b))
                    / domain.scale().span()
            })
    };
    let [default, points] = over_seeds(200, run);
    println!("| {name} | {default:.2} | {points:.2} |");
    [default, points]
}

#[test]
#[ignore = "needs TACIT_DATA"]
fn from_25_real_ratings_it_does_as_well_as_a_points_model() {
    let (domain, rated) = judgments("esl");
    let [default, points] = beside_points("esl", |seed| {
        let mut seen = rated[0].clone();
        seen.shuffle(&mut Xoshiro256PlusPlus::seed_from_u64(seed));
        let unseen = seen.split_off(25);
        (domain.clone(), [seen, unseen])
    });
    assert!(default <= points.min(7.2));
}

#[test]
#[ignore = "slow: .ci/run runs it"]
fn slow_noisy_experts_on_a_short_scale_do_as_well_as_by_a_points_model() {
    for (kind, steps) in [("additive", 4), ("additive", 5), ("multiplicative", 5)] {
        let [default, points] = beside_points(&format!("{kind}, {steps} steps"), |seed| {
            let (mut expert, step) = (Expert::simulated(kind, seed), 100.0 / f64::from(steps - 1));
            let (domain, plan) = (expert.domain.clone(), Plan::new(&expert.domain, seed));
            let truth = domain.every_case().map(|it| (it.clone(), expert.truth[&it])).collect();
            expert.noise = 20.0;
            let seen =
                plan.cases().iter().map(|it| (it.clone(), (expert.rate(it) / step).round() * step));
            (domain, [seen.map(|(case, rating)| (case, rating.min(100.0))).collect(), truth])
        });
        assert!(default <= points);
    }
}

/// Every check is tried both as it was meant and as a slip of 30 points, up or down as the scale
/// allows. One slip in ten is then left in the session, uncorrected.
#[test]
#[ignore = "slow: .ci/run runs it"]
fn slow_slips_are_flagged_and_consistent_ratings_seldom_are() {
    const CHECKS: usize = 35;
    for kind in ["additive", "multiplicative", "veto"] {
        let [false_flags, caught] = over_seeds(8 * SEEDS, |seed| {
            let (mut expert, mut shares) = (Expert::simulated(kind, seed), [0.0; 2]);
            let mut session = expert.session(Method::Default, 25);
            for _ in 0..CHECKS {
                let question = session.next_question();
                let meant = expert.rate(&question.case);
                let goes_up = meant < 30.0 || meant <= 70.0 && expert.random.random_bool(0.5);
                let answers = [meant, if goes_up { meant + 30.0 } else { meant - 30.0 }]
                    .map(|rating| session.answer(&question, rating).unwrap());
                for (share, answer) in shares.iter_mut().zip(&answers) {
                    *share += f64::from(matches!(answer, Event::Rated { flagged: true, .. }))
                        / CHECKS as f64;
                }
                session.apply(answers[usize::from(expert.random.random_bool(0.1))].clone());
            }
            shares
        });
        println!("| {kind} | {:.1}% | {:.1}% |", 100.0 * false_flags, 100.0 * caught);
        assert!(false_flags <= 0.10 && caught >= 0.85);
    }
}

#[test]
#[ignore = "needs TACIT_DATA"]
fn peoples_held_out_ratings_are_predicted() {
    let (domain, responses) = judgments("lenk");
    let [(default, covered), _] = [Method::Default, Method::Paper].map(|method| {
        let misses = |rows: &Vec<(Case, f64)>| {
            let (seen, held_out) = rows.split_at(16);
            let (cases, ratings): (Vec<Case>, Vec<f64>) = held_out.iter().cloned().unzip();
            let pairs =
                fit(&domain, seen, method).estimates(&cases).unwrap().into_iter().zip(ratings);
            pairs.map(|(it, rating)| (10.0 * (it.rating - rating), it.holds(rating)))
        };
        let misses: Vec<(f64, bool)> = responses.par_iter().flat_map_iter(misses).collect();
        let error = root_mean_square(misses.iter().map(|miss| miss.0));
        let covered = mean(misses.iter().map(|miss| f64::from(miss.1)));
        println!("lenk, {method}: {error:.2}, with {:.1}% in range", 100.0 * covered);
        (error, covered)
    });
    assert!(default < 18.0 && covered >= 0.92);
}
