//! The solver as a whole, against hand calculations and a plain Dijkstra.

use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use super::*;
use crate::Error;
use crate::data::Source;
use crate::neurosolver::{Connections, Learning, Node, Transition};

const OBJECTIVES: [Objective; 4] = [
    Objective::Shortest,
    Objective::Probable,
    Objective::Strongest(Learning::Incremental),
    Objective::Strongest(Learning::Statistical),
];

fn at_start(terrain: Terrain, exploration: Option<Exploration>) -> Solver {
    let problem = terrain.problem(None, &[]).unwrap();
    Solver::new(terrain, problem, Objective::Shortest, exploration)
}

fn maze(text: &'static str) -> Terrain {
    Terrain::new(Maze::read(&Source::new("maze", text.as_bytes())).unwrap())
}

fn graph(states: Node, transitions: &[(Node, Node, f64, f64)]) -> Terrain {
    let transitions =
        transitions.iter().map(|&(from, to, cost, count)| Transition { from, to, cost, count });
    Terrain::new(Graph::new(
        (0..states).map(|s| s.to_string()).collect(),
        transitions.collect(),
        Vec::new(),
    ))
}

fn names(solver: &Solver, plan: &Plan) -> String {
    plan.states().map(|state| solver.terrain().world().name(state)).collect::<Vec<_>>().join(" ")
}

/// From 0, a rare direct move to 3, and a well-trodden way through 1. State 2 is a dead end.
fn trodden() -> Terrain {
    graph(4, &[(0, 3, 1.0, 1.0), (0, 1, 1.0, 3.0), (1, 3, 1.0, 2.0), (1, 2, 1.0, 1.0)])
}

#[test]
fn a_hand_worked_network_gives_the_expected_activity_and_firings() {
    let rule = Objective::Strongest(Learning::Statistical);
    let problem = Problem { start: 0, goals: vec![3] };
    let mut solver = Solver::new(trodden(), problem, rule, None);
    let plan = solver.run().unwrap();
    assert_eq!(names(&solver, &plan), "0 1 3");

    // w(1→3) = 2/3 · 2/3, w(0→1) = 3/4 · 3/3 and w(0→3) = 1/4 · 1/3.
    let close = |activity: Activity, expected: f64| (activity.value() - expected).abs() < 1e-12;
    for (state, upper) in [(3, 1.0), (1, 4.0 / 9.0), (0, 1.0 / 3.0), (2, 0.0)] {
        assert!(close(Column::of(&solver, state).upper, upper), "U({state})");
    }
    let successors = Column::of(&solver, 0).successors;
    assert!(
        close(successors[0].excitation, 1.0 / 3.0) && close(successors[1].excitation, 1.0 / 12.0)
    );
    assert_eq!([0, 1, 2, 3].map(|state| solver.inhibition(state)), [2, 3, 0, 4]);
}

#[test]
fn the_shortest_plan_and_the_most_probable_one_can_differ() {
    let moves = |prefer| {
        let planner = Planner::learn(
            trodden(),
            Params { prefer, ..Params::default() }.objective(WorldKind::Graph),
        );
        planner.plan(Some("0"), &["3"]).unwrap().unwrap().moves.len()
    };
    assert_eq!([Prefer::Auto, Prefer::Shortest, Prefer::Probable].map(moves), [1, 1, 2]);
}

#[test]
fn a_column_fires_only_when_search_meets_the_thalamic_input() {
    let mut solver = at_start(maze("S.G"), None);
    let mut narration = Vec::new();
    while solver.step() {
        narration.push((solver.event().clone(), Column::of(&solver, 0).above_threshold()));
    }
    let fired = |from| Event::Fired(Transition::unit(from, from + 1));
    let spread = |met| (Event::Spread, met);
    let ending = [(Event::Ignited, true), (fired(0), false), (fired(1), false)];
    assert_eq!(narration, [[spread(false), spread(false), spread(true)], ending].concat());
}

#[test]
fn hanoi_takes_two_to_the_n_minus_one_moves() {
    for discs in 1..=12 {
        let plan = at_start(Terrain::new(Hanoi::new(discs).unwrap()), None).run();
        assert_eq!(plan.unwrap().moves.len(), (1 << discs) - 1, "{discs} discs");
    }
}

#[test]
fn reversing_a_stack_moves_each_block_once() {
    let mut solver = at_start(Terrain::new(Blocks::new(4).unwrap()), None);
    let plan = solver.run().unwrap();
    assert_eq!(names(&solver, &plan), "ABCD ABC/D AB/DC A/DCB DCBA");
}

const RING: &str = "S...G\n.###.\n.....";

#[test]
fn a_blocked_rat_drops_the_connection_and_turns_back() {
    let mut solver = at_start(maze(RING), None);
    while solver.rat() != 1 {
        solver.step();
    }
    solver.toggle_wall(3).unwrap();
    let plan = solver.run().unwrap();
    assert_eq!(names(&solver, &plan), "0,0 1,0 2,0 1,0 0,0 0,1 0,2 1,2 2,2 3,2 4,2 4,1 4,0");
    assert_eq!(solver.connections().count(2, 3), 0.0);

    // It remembers the wall, and learns of its removal.
    let problem = solver.problem().clone();
    solver.pose(problem.clone(), Objective::Shortest).unwrap();
    assert_eq!(solver.run().unwrap().moves.len(), 8);
    solver.toggle_wall(3).unwrap();
    solver.pose(problem, Objective::Shortest).unwrap();
    assert_eq!(solver.run().unwrap().moves.len(), 4);
}

#[test]
fn the_nearest_goal_wins_and_an_unreachable_one_ends_the_run() {
    let mut solver = at_start(maze("G...S.G#."), None);
    assert_eq!(solver.run().unwrap().end(), 6);
    solver.retarget(vec![8]).unwrap();
    assert_eq!((solver.run(), solver.phase(), solver.rat()), (None, Phase::NoWay, 6));
    let refusal = |result: Result<(), Error>| result.unwrap_err().to_string();
    assert!(refusal(solver.retarget(vec![7])).starts_with("7,0 is a wall"));
    assert!(refusal(solver.retarget(Vec::new())).contains("needs a goal"));
    assert!(refusal(solver.toggle_wall(6)).starts_with("6,0 holds the rat"));
}

#[test]
fn a_plan_uses_only_what_the_rat_has_explored() {
    let lengths = |moves| {
        let run = |seed| at_start(maze(RING), Some(Exploration { moves, seed })).run();
        let lengths = (0..20).map(|seed| run(seed).map(|plan| plan.moves.len()));
        Vec::from_iter(lengths.collect::<std::collections::BTreeSet<_>>())
    };
    assert_eq!(lengths(3), [None]);
    // Eight moves take it one way round the ring or the other.
    assert_eq!(lengths(8), [Some(4), Some(8)]);
    assert_eq!(lengths(40), [Some(4)]);
}

/// The least total of `length` from `start` to any goal, by the textbook's quadratic Dijkstra.
fn dijkstra(
    terrain: &Terrain,
    problem: &Problem,
    length: impl Fn(&Transition) -> f64,
) -> Option<f64> {
    let mut distance = vec![f64::INFINITY; terrain.world().states()];
    let mut left: Vec<_> = (0..distance.len()).collect();
    distance[problem.start as usize] = 0.0;
    loop {
        left.sort_by(|&a, &b| distance[b].total_cmp(&distance[a]));
        let nearest = left.pop().filter(|&state| distance[state].is_finite())?;
        if problem.goals.contains(&(nearest as Node)) {
            return Some(distance[nearest]);
        }
        for step in terrain.moves(nearest as Node) {
            let through = distance[nearest] + length(&step);
            distance[step.to as usize] = distance[step.to as usize].min(through);
        }
    }
}

const STATES: Node = 12;

/// Costs of one scale make wide waves. Zeros, ties and extremes make narrow ones.
fn graphs() -> impl Strategy<Value = Terrain> {
    let costs = prop_oneof![
        Just((1.0..3.0).boxed()),
        Just((0..3).prop_map(f64::from).boxed()),
        Just((-20.0..20.0).prop_map(f64::exp).boxed()),
    ];
    costs.prop_flat_map(|cost| {
        let transition = (0..STATES, 0..STATES, cost, (1..9).prop_map(f64::from));
        prop::collection::vec(transition, 0..50).prop_map(|all| graph(STATES, &all))
    })
}

fn problems() -> impl Strategy<Value = Problem> {
    (0..STATES, prop::collection::vec(0..STATES, 1..3))
        .prop_map(|(start, goals)| Problem { start, goals })
}

/// Everything that can be seen of a solver.
fn snapshot(solver: &Solver) -> (Connections, String) {
    let columns = (0..STATES).map(|s| (Column::of(solver, s), solver.terrain().is_wall(s)));
    let rest = (solver.event(), solver.phase(), solver.walked(), solver.search().front());
    (solver.connections().clone(), format!("{:?} {rest:?}", columns.collect::<Vec<_>>()))
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(7), ..ProptestConfig::default() })]

    #[test]
    fn the_fired_sequence_is_a_valid_path_as_good_as_dijkstras(
        terrain in graphs(), earlier in problems(), problem in problems()
    ) {
        let all: Vec<_> = (0..STATES).flat_map(|state| terrain.moves(state)).collect();
        for objective in OBJECTIVES {
            let length = |step: &Transition| {
                let sent: f64 = all.iter().filter(|t| t.from == step.from).map(|t| t.count).sum();
                let received: f64 = all.iter().filter(|t| t.to == step.to).map(|t| t.count).sum();
                match objective {
                    Objective::Shortest => step.cost,
                    Objective::Probable => (sent / step.count).ln(),
                    Objective::Strongest(Learning::Incremental) => step.cost * (1.0 + step.count.recip()).ln(),
                    Objective::Strongest(_) => step.cost * (sent * received / step.count.powi(2)).ln(),
                }
            };
            let plan = Solver::new(terrain.clone(), problem.clone(), objective, None).run();
            let best = dijkstra(&terrain, &problem, length);
            prop_assert_eq!(plan.is_some(), best.is_some());
            if let Some((plan, best)) = plan.as_ref().zip(best) {
                prop_assert!(problem.goals.contains(&plan.end()));
                prop_assert!(plan.states().zip(&plan.moves).all(|(at, m)| m.from == at && all.contains(m)));
                prop_assert!((plan.moves.iter().map(length).sum::<f64>() - best).abs() <= 1e-9 * (1.0 + best));
            }
            let planner = Planner::learn(terrain.clone(), objective);
            prop_assert_eq!(planner.solve_each(&[earlier.clone(), problem.clone()]).last(), Some(plan));
        }
    }

    #[test]
    fn every_step_is_the_same_when_it_is_visited_again(
        terrain in graphs(),
        problem in problems(),
        explored in prop::option::of(0..30u32),
        changes in prop::collection::vec((0..12, 0..STATES), 0..60),
        visits in prop::collection::vec(any::<prop::sample::Index>(), 30),
    ) {
        let exploration = explored.map(|moves| Exploration { moves, seed: 1 });
        let mut solver = Solver::new(terrain, problem.clone(), Objective::Shortest, exploration);
        let mut snapshots = vec![snapshot(&solver)];
        for (change, state) in changes {
            // A refused change, such as a wall on the rat, leaves the solver as it was.
            match change {
                0 | 1 => drop(solver.toggle_wall(state)),
                2 => drop(solver.retarget(vec![state])),
                3 => drop(solver.pose(problem.clone(), OBJECTIVES[state as usize % 4])),
                4 => solver.seek(solver.position().saturating_sub(2)),
                _ => drop(solver.step()),
            }
            snapshots.resize(solver.recorded() + 1, snapshot(&solver));
            snapshots[solver.position()] = snapshot(&solver);
        }
        for visit in visits {
            solver.seek(visit.index(snapshots.len()));
            prop_assert_eq!(&snapshot(&solver), &snapshots[solver.position()]);
        }
    }

    #[test]
    fn a_rat_among_new_walls_arrives_whenever_there_is_a_way(
        terrain in graphs(), problem in problems(), walls in prop::collection::vec(0..STATES, 0..8)
    ) {
        let mut solver = Solver::new(terrain, problem.clone(), Objective::Shortest, None);
        for wall in walls {
            drop(solver.toggle_wall(wall));
            solver.step();
        }
        let arrived = solver.run().is_some();
        let rest = Problem { start: solver.rat(), goals: problem.goals };
        prop_assert_eq!(arrived, dijkstra(solver.terrain(), &rest, |step| step.cost).is_some());
    }
}
