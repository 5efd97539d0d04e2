//! The figures in docs/methods/elicitation.md. Errors are in points of a hundred.

use rand::RngExt;
use rayon::prelude::*;
use tacit::Method;
use tacit::data::{ReadOptions, Source, Table};
use tacit::elicit::{Case, Domain, Event, Import, Params, Plan, Responses, Session};

use crate::experts::{Expert, mean, root_mean_square};
use crate::support::data;

const SEEDS: u64 = 8;

fn table(name: &str) -> Table {
    let source = Source::read(data(&format!("judgments/{name}.csv"))).unwrap();
    Table::read(&source, &ReadOptions::default()).unwrap()
}

fn judgments(name: &str) -> (Domain, Responses) {
    let domain =
        Domain::read(&Source::read(data(&format!("judgments/{name}.toml"))).unwrap()).unwrap();
    let responses = Responses::read(&domain, &table(name), Some(name)).unwrap();
    (domain, responses)
}

fn over_seeds<const N: usize>(figures: impl Fn(u64) -> [f64; N] + Sync) -> [f64; N] {
    let runs: Vec<[f64; N]> = (1..=SEEDS).into_par_iter().map(&figures).collect();
    std::array::from_fn(|at| mean(runs.iter().map(|run| run[at])))
}

/// Prints and gives the paper's error at 100 ratings, and the default's at 35 and at 50.
fn errors(name: &str, expert: impl Fn(u64) -> Expert + Sync) -> [f64; 3] {
    let [paper, early, late] = over_seeds(|seed| {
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

#[test]
#[ignore = "needs TACIT_DATA"]
fn the_default_needs_a_third_of_the_papers_ratings() {
    let simulated = [("additive", 3.1), ("multiplicative", 3.2), ("veto", 3.5), ("min-max", 8.3)];
    let simulated =
        simulated.map(|(kind, most)| (errors(kind, |seed| Expert::simulated(kind, seed)), most));
    let rule_bases = [("car", 10.5), ("nursery", 8.0)].map(|(name, most)| {
        let (domain, responses) = judgments(name);
        (
            errors(name, |seed| {
                Expert::of_rules(domain.clone(), responses.experts[0].1.clone(), seed)
            }),
            most,
        )
    });
    let reversed = errors("reversed", |seed| Expert::simulated("reversed", seed));
    for ([paper, early, late], most) in simulated.into_iter().chain(rule_bases) {
        assert!(early <= paper && late <= most, "{paper}, {early}, {late}");
    }
    assert!(reversed[2] <= simulated[0].0[2] + 1.0);
}

#[test]
#[ignore = "needs a release build"]
fn that_holds_for_other_kinds_of_judgment() {
    let kinds = [
        "ideal point",
        "two of three",
        "weakest link",
        "either will do",
        "threshold",
        "it depends",
        "balance",
        "one reason",
    ];
    for [paper, early, _] in kinds.map(|kind| errors(kind, |seed| Expert::simulated(kind, seed))) {
        assert!(early <= paper, "{paper}, {early}");
    }
}

/// Every check is tried both as it was meant and as a slip of 30 points, up or down as the scale
/// allows. One slip in ten is then left in the session, uncorrected.
#[test]
#[ignore = "needs a release build"]
fn slips_are_flagged_and_consistent_ratings_seldom_are() {
    const CHECKS: usize = 35;
    for kind in ["additive", "multiplicative", "veto"] {
        let [false_flags, caught] = over_seeds(|seed| {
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
    let [default, _] = [Method::Default, Method::Paper].map(|method| {
        let blank = Session::new(domain.clone(), "", Params::new(method, 1));
        let misses = |(_, rows): &(String, Vec<(Case, f64)>)| {
            let ((seen, held_out), mut session) = (rows.split_at(16), blank.clone());
            Import::new(blank.record(), seen)
                .unwrap()
                .events
                .into_iter()
                .for_each(|it| session.apply(it));
            let (cases, ratings): (Vec<Case>, Vec<f64>) = held_out.iter().cloned().unzip();
            let pairs =
                session.knowledge().unwrap().estimates(&cases).unwrap().into_iter().zip(ratings);
            pairs.map(|(it, rating)| {
                (10.0 * (it.rating - rating), (it.low..=it.high).contains(&rating))
            })
        };
        let misses: Vec<(f64, bool)> = responses.experts.par_iter().flat_map_iter(misses).collect();
        let error = root_mean_square(misses.iter().map(|miss| miss.0));
        let covered = mean(misses.iter().map(|miss| f64::from(miss.1)));
        println!("lenk, {method}: {error:.2}, with {:.0}% in range", 100.0 * covered);
        error
    });
    assert!(default <= 18.2);
}

#[test]
#[ignore = "needs TACIT_DATA"]
fn no_plan_is_larger_than_the_smallest_known() {
    let sizes = table("plan-sizes");
    for (levels, most) in sizes
        .require("levels")
        .unwrap()
        .cells()
        .zip(sizes.require("cases").unwrap().numbers().unwrap())
    {
        let mut levels: Vec<usize> =
            levels.split(' ').map(|count| count.parse().unwrap()).collect();
        for _ in 0..3 {
            let plan = Plan::new(&Domain::with_levels(&levels).unwrap(), 1);
            assert!(plan.is_orthogonal() && plan.cases().len() <= most as usize, "{levels:?}");
            levels.rotate_left(1);
        }
    }
}
