//! What holds in every answer, however noisy the expert: orders, vetoes and overrules.

use ndarray::{Array2, array};
use rand::RngExt;
use tacit::Method;
use tacit::elicit::{Domain, KnowledgeBase, Order, Origin, Params, Plan, Question, Session};

use crate::experts::{Expert, domain, fit};

const CLINIC: &str = "[[criteria]]\nname = 'Pain'\nlevels = [1, 2, 3, 4]\nordered = true\n\
    [[criteria]]\nname = 'Wait'\nlevels = [1, 2, 3]\nordered = true\n\
    [[criteria]]\nname = 'Gain'\nlevels = [1, 2, 3]\nordered = true\n\
    [[criteria]]\nname = 'Fit'\nlevels = ['No', 'Yes']\nordered = true\n";

/// Raises each criterion whose order stands, at points on levels, between them and with a gap.
fn keeps_its_orders(knowledge: &KnowledgeBase, expert: &mut Expert) {
    let counts = knowledge.domain().level_counts();
    let points = Array2::from_shape_fn((300, counts.len()), |(row, at)| {
        let place = expert.random.random_range(0.0..=(counts[at] - 1) as f64);
        [place.round(), place, if at == 4 { f64::NAN } else { place }][row % 3]
    });
    let before = knowledge.predict(points.view()).unwrap();
    for (at, _) in knowledge.orders().iter().enumerate().filter(|it| *it.1 == Order::Rising) {
        let mut raised = points.clone();
        let last = (counts[at] - 1) as f64;
        raised.column_mut(at).mapv_inplace(|place| (place + 1.0).clamp(0.0, last));
        for (low, high) in before.iter().zip(knowledge.predict(raised.view()).unwrap()) {
            assert!(low.rating <= high.rating + 1e-4, "{at}: {low:?} above {high:?}");
        }
    }
}

#[test]
fn a_better_level_never_lowers_an_answer_and_the_newest_overrule_stands_as_typed() {
    for (seed, kind) in (1..).zip(["additive", "min-max", "veto", "balance"]) {
        let mut expert = Expert::simulated(kind, seed);
        expert.noise = 10.0;
        let mut session = expert.session(Method::Default, 27);
        keeps_its_orders(&session.knowledge().unwrap(), &mut expert);
        for (place, rating) in [
            ([3.0, 3.0, 1.0, 2.0, 1.0], 20.0),
            ([1.3, 2.5, 1.0, 1.0, 0.0], 71.0),
            ([2.0, 0.5, 2.0, 0.0, f64::NAN], 3.0),
        ] {
            session.apply(session.overrule(&place, rating).unwrap());
            let knowledge = session.knowledge().unwrap();
            let answer = knowledge.predict(Array2::from(vec![place]).view()).unwrap()[0];
            assert!((answer.rating - rating).abs() < 1e-9, "{kind}: {answer:?} for {rating}");
            keeps_its_orders(&knowledge, &mut expert);
        }
    }
}

#[test]
fn a_declared_veto_is_never_asked_and_gives_the_worst_rating() {
    let domain = domain(&format!("{CLINIC}veto = ['No']"));
    let plan = Plan::new(&domain, 1);
    assert!(plan.is_orthogonal() && plan.cases().len() == 16);
    for method in [Method::Default, Method::Paper] {
        let mut session = Session::new(domain.clone(), "simulated", Params::new(method, 1));
        for _ in 0..20 {
            assert_eq!(session.step(|case| (40 + 15 * case[0]) as f64).unwrap().case[3], 1);
        }
        let best_but_unfit = vec![3, 2, 2, 0];
        let estimate =
            session.knowledge().unwrap().estimates(std::slice::from_ref(&best_but_unfit));
        assert_eq!(estimate.unwrap()[0].parts(), [0.0; 3]);
        assert!(
            session
                .answer(&Question { case: best_but_unfit, origin: Origin::Overrule }, 50.0)
                .is_err()
        );
    }
}

fn rated(domain: &Domain, rate: impl Fn(&[usize]) -> usize) -> KnowledgeBase {
    let cases = domain.every_case().step_by(5);
    fit(domain, &Vec::from_iter(cases.map(|it| (it.clone(), rate(&it) as f64))), Method::Default)
}

#[test]
fn a_veto_that_the_ratings_show_is_exact_and_does_not_flatten_the_other_criteria() {
    let knowledge = rated(&domain(CLINIC), |case| case[3] * (10 + 20 * case[0] + 10 * case[1]));
    assert_eq!(knowledge.estimates(&[vec![3, 2, 2, 0]]).unwrap()[0].rating, 0.0);
    let values = knowledge.values();
    let swing = values[0].part_worths[3].rating - values[0].part_worths[0].rating;
    assert!((swing - 60.0).abs() < 3.0 && values[3].is_veto(0), "{values:?}");
    assert!((values[0].importance.rating - 0.75).abs() < 0.06, "{values:?}");
}

#[test]
fn the_plan_leaves_out_what_a_learned_veto_decides_until_a_rating_refutes_it() {
    let domain = Domain::with_levels(&[5, 5, 5, 5, 2]).unwrap();
    let plan = Plan::new(&domain, 1).cases().to_vec();
    for is_veto in [true, false] {
        // Without the veto, the one exception is the best case that has that level.
        let expert = |case: &[usize]| match case {
            [4, 4, 4, 4, 0] if !is_veto => 60.0,
            _ => (case[4] * (20 + 10 * case[0] + 5 * case[1])) as f64,
        };
        let mut session = Session::new(domain.clone(), "simulated", Params::default());
        let asked = Vec::from_iter((0..27).map(|_| session.step(expert).unwrap().case.clone()));
        let left_out = Vec::from_iter(plan.iter().filter(|case| !asked.contains(case)));
        assert!(left_out.iter().all(|case| case[4] == 0) && asked.contains(&vec![4, 4, 4, 4, 0]));
        assert!(if is_veto { left_out.len() >= 3 } else { left_out.len() <= 1 }, "{left_out:?}");
    }
}

#[test]
fn a_heavy_weight_is_no_veto() {
    let values = rated(&domain(CLINIC), |case| 5 + 70 * case[3] + 7 * case[0]).values();
    assert!(values[3].vetoes.is_empty() && values[3].importance.rating > 0.6, "{values:?}");
}

#[test]
fn a_gap_takes_the_mean_of_its_levels_and_a_range_that_holds_theirs() {
    let knowledge = rated(&domain(CLINIC), |case| 10 + 10 * case[0] + 20 * case[1]);
    let cases = [f64::NAN, 0.0, 1.0, 2.0].map(|wait| [1.5, wait, 1.0, 1.0]);
    let [gap, worst, middle, best] =
        knowledge.predict(Array2::from(cases.to_vec()).view()).unwrap()[..]
    else {
        panic!()
    };
    assert!((3.0 * gap.rating - worst.rating - middle.rating - best.rating).abs() < 1e-9);
    assert_eq!((gap.low, gap.high), (worst.low, best.high));
    assert!(knowledge.predict(array![[f64::NAN, f64::NAN, f64::NAN, f64::NAN]].view()).is_ok());
}
