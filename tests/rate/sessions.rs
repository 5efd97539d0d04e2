//! Sessions through the library.

use std::collections::HashSet;

use tacit::Method;
use tacit::data::Example;
use tacit::elicit::{
    Conflict, Domain, Event, Order, Origin, Panel, Params, Question, Relation, Session,
    ValueFunction,
};

use crate::experts::{Expert, domain, proposals};

fn predicted(session: &Session, cases: &[Vec<usize>]) -> Vec<f64> {
    session.knowledge().unwrap().estimates(cases).unwrap().iter().map(|it| it.rating).collect()
}

#[test]
fn a_case_that_is_not_the_domains_is_refused() {
    let knowledge =
        Expert::simulated("additive", 1).session(Method::Default, 3).knowledge().unwrap();
    for case in [vec![0; 4], vec![0; 6], vec![0, 0, 3, 0, 0]] {
        assert!(knowledge.estimates(&[case]).is_err());
    }
    for level in [-0.5, 4.5, f64::INFINITY] {
        assert!(knowledge.predict(ndarray::array![[level, 0.0, 0.0, 0.0, 0.0]].view()).is_err());
    }
}

fn give(session: &mut Session, case: [usize; 5], rating: f64, origin: Origin) {
    session.apply(session.answer(&Question { case: case.into(), origin }, rating).unwrap());
}

#[test]
fn the_default_learns_an_additive_expert_and_knows_how_well() {
    let mut expert = Expert::simulated("additive", 1);
    let session = expert.session(Method::Default, 45);
    assert!(expert.error(&session) < 4.0);
    let accuracy = session.accuracy(&session.knowledge().unwrap());
    assert!((4.0..9.0).contains(&accuracy.error().unwrap()), "{accuracy:?}");
    assert!(accuracy.is_settled && !accuracy.is_cross_validated && accuracy.checks.len() == 20);
}

#[test]
fn importances_and_worths_are_those_of_the_experts_formula() {
    let mut session = Session::new(proposals(), "simulated", Params::new(Method::Default, 1));
    for _ in 0..28 {
        session.step(|case| (5 + 10 * case[0] + 5 * case[1] + 10 * case[2]) as f64).unwrap();
    }
    for method in [Method::Default, Method::Paper] {
        let values = session.fit(method).unwrap().values();
        for (value, share) in values.iter().zip([0.5, 0.25, 0.25, 0.0, 0.0]) {
            assert!((value.importance.rating - share).abs() < 0.1, "{method}: {value:?}");
            assert!(value.vetoes.is_empty());
        }
        assert!((values[0].part_worths[4].rating - 20.0).abs() < 5.0);
    }
}

#[test]
fn vetoes_are_found_at_the_two_worst_levels_only() {
    let mut expert = Expert::simulated("veto", 2);
    let values = expert.session(Method::Default, 40).knowledge().unwrap().values();
    for (criterion, value) in values.iter().enumerate() {
        let is_veto =
            expert.truth.iter().all(|(case, &rating)| case[criterion] > 0 || rating <= 15.0);
        assert!(value.vetoes.iter().map(|veto| veto.level).eq(is_veto.then_some(0)), "{value:?}");
    }
}

#[test]
fn an_order_that_the_ratings_contradict_is_given_up() {
    let mut session = Session::new(proposals(), "simulated", Params::new(Method::Default, 1));
    for _ in 0..25 {
        session.step(|case| (40 + 8 * case[0] - 8 * case[1] + 20 * (case[2] % 2)) as f64).unwrap();
    }
    let orders = session.knowledge().unwrap().orders();
    assert_eq!(orders, [Order::Rising, Order::Falling, Order::Free, Order::Rising, Order::Rising]);
}

#[test]
fn the_papers_network_learns_only_the_plan_and_the_counter_examples() {
    let session = Expert::simulated("veto", 3).session(Method::Paper, 40);
    let flagged = session.ratings().iter().filter(|rating| rating.is_counter_example()).count();
    for rating in &session.ratings()[25..] {
        assert_eq!(
            rating.is_flagged,
            (rating.expected.unwrap().estimate.rating - rating.value).abs() > 10.0
        );
    }
    assert!(flagged > 0);
    assert_eq!(session.knowledge().unwrap().ratings_used(), (40, 25 + flagged));
}

#[test]
fn a_resumed_session_asks_and_predicts_the_same() {
    for method in [Method::Default, Method::Paper] {
        let mut session = Expert::simulated("multiplicative", 4).session(method, 30);
        let mut resumed = session.resume("simulated", session.record().clone());
        let question = session.next_question();
        assert_eq!(resumed.next_question(), question);
        assert_eq!(resumed.answer(&question, 50.0), session.answer(&question, 50.0));
    }
}

#[test]
fn undo_takes_back_an_answer_or_a_skip_and_asks_that_case_again() {
    for count in [3, 26] {
        let mut session = Expert::simulated("additive", 5).session(Method::Default, count);
        let first = session.next_question();
        session.apply(Event::Skipped { case: first.case.clone() });
        let second = session.next_question();
        assert_ne!(first, second);
        session.step(|_| 50.0).unwrap();
        for question in [second, first] {
            session.apply(session.record().undo().unwrap());
            assert_eq!(session.next_question(), question);
        }
    }
}

#[test]
fn a_better_case_that_is_rated_clearly_lower_is_flagged_from_the_start() {
    let mut session = Session::new(proposals(), "simulated", Params::new(Method::Default, 1));
    give(&mut session, [1, 1, 1, 1, 1], 60.0, Origin::Plan);
    give(&mut session, [2, 0, 1, 1, 1], 10.0, Origin::Plan);
    give(&mut session, [1, 2, 1, 1, 1], 55.0, Origin::Plan);
    give(&mut session, [2, 1, 1, 1, 2], 30.0, Origin::Plan);
    assert!(
        session.ratings().iter().map(|rating| rating.is_flagged).eq([false, false, false, true])
    );
    assert_eq!(session.conflicts(3), [Conflict { place: 0, relation: Relation::NoBetter }]);
}

#[test]
fn an_overrule_stands_for_its_case_and_moves_its_neighbours() {
    for method in [Method::Default, Method::Paper] {
        let mut session = Expert::simulated("additive", 6).session(method, 26);
        let cases = [vec![4, 4, 2, 2, 2], vec![4, 3, 2, 2, 2]];
        let before = predicted(&session, &cases);
        give(&mut session, [4, 4, 2, 2, 2], 55.0, Origin::Overrule);
        let after = predicted(&session, &cases);
        assert!(
            (after[0] - 55.0).abs() < 1e-9 && after[1] < before[1] - 5.0,
            "{before:?} {after:?}"
        );
        assert!(session.ratings()[26].is_counter_example());
    }
}

#[test]
fn repeats_are_asked_among_the_checks_and_measure_consistency() {
    let mut params = Params::new(Method::Paper, 1);
    params.protocol.repeats = 2;
    let (mut session, mut seen) = (Session::new(proposals(), "simulated", params), HashSet::new());
    for _ in 0..40 {
        session
            .step(|case| (10 * case[0] + if seen.insert(case.to_vec()) { 20 } else { 26 }) as f64)
            .unwrap();
    }
    assert_eq!(session.accuracy(&session.knowledge().unwrap()).consistency, Some((2, 6.0)));
}

#[test]
fn a_forbidden_case_is_never_asked() {
    let rule = "[[forbidden]]\n'NPV of cash flow' = ['$4M', '$5M']\n'Market growth rate' = ['fair', 'very good']";
    let domain = domain(&format!("{}\n{rule}", Example::Proposals.source().text()));
    for (method, count) in [(Method::Default, 32), (Method::Paper, 60)] {
        let mut session = Session::new(domain.clone(), "simulated", Params::new(method, 1));
        for _ in 0..count {
            let case = &session.step(|case| (20 * case[0]) as f64).unwrap().case;
            assert!(case[0] < 3 || case[2] == 1);
        }
    }
}

#[test]
fn a_tiny_domain_is_asked_in_full_before_any_case_comes_again() {
    for rating in [0.0, 50.0, 100.0] {
        let mut session = Session::new(
            Domain::with_levels(&[2, 2, 2]).unwrap(),
            "flat",
            Params::new(Method::Default, 1),
        );
        let cases: HashSet<_> =
            (0..8).map(|_| session.step(|_| rating).unwrap().case.clone()).collect();
        assert!(cases.len() == 8 && session.is_exhausted());
        let again = session.step(|_| rating).unwrap();
        assert_eq!((again.origin, again.is_flagged), (Origin::Repeat, false));
    }
}

#[test]
fn one_experts_many_ratings_do_not_make_a_panel_sure_of_the_others() {
    let mut expert = Expert::simulated("additive", 7);
    let mut member = |name: &str, count| {
        (name.to_owned(), expert.session(Method::Paper, count).record().clone())
    };
    let experts = [member("Ann", 100), member("Bob", 25), member("Cy", 25)];
    let panel = Panel::new(&proposals(), &experts, Params::default(), &|_| true).unwrap();
    let width = |values: &[ValueFunction]| {
        values.iter().map(|it| it.importance.high - it.importance.low).sum::<f64>()
    };
    // Roughly that of a mean of three independent estimates: a share is no linear function of them.
    let due = panel.members.iter().map(|it| width(&it.values).powi(2)).sum::<f64>().sqrt() / 3.0;
    let stated = width(&panel.consensus.values());
    assert!((0.7 * due..1.3 * due).contains(&stated), "{stated} against {due}");
}
