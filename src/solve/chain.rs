//! The absorbing Markov chain of a world's counts.
//!
//! From state i a case moves to j with probability n(i→j) / n(i), or else it stops. Goals absorb.
//! With Q the probabilities among the other states, the probability h of ever reaching a goal
//! solves h = Q·h + r, where r is that of entering a goal at once. The moves that it takes follow
//! from u = Q·u + h: a case that arrives makes u / h of them on average.

use ndarray::Array1;

use super::World;
use crate::Error;
use crate::neurosolver::{Node, Transition};

/// The solution is taken once its residual is this share of its size: a hundred roundings or so.
const TOLERANCE: f64 = 1e-14;
/// Under this probability, u / h would be mostly the solver's own error.
const NEGLIGIBLE: f64 = 1e-9;
/// The iteration gives up after this many steps, and two more for each state. A long line of
/// states with moves both ways needs about one for each.
const ITERATIONS: usize = 1000;

/// One state's prospects of reaching a goal.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(super) struct Absorption {
    pub probability: f64,
    /// The mean number of moves, among the cases that get there.
    pub moves: Option<f64>,
}

/// The equation of one state that is no goal but can reach one.
struct Equation {
    state: usize,
    /// Each other state that it moves to, with the count.
    successors: Vec<(usize, f64)>,
    /// n(i): its moves and its stops.
    visits: f64,
    /// n(i) - n(i→i). Dividing by this accounts for the state's own loop exactly.
    exits: f64,
}

/// The absorption of every state of `world` in `goals`.
pub(super) fn absorb(world: &dyn World, goals: &[Node]) -> Result<Vec<Absorption>, Error> {
    let equations = equations(world, goals);
    let mut at_goal = Array1::zeros(world.states());
    goals.iter().for_each(|&goal| at_goal[goal as usize] = 1.0);
    let entering = |equation: &Equation| dot(&equation.successors, &at_goal);
    let probabilities = solve(&equations, at_goal.len(), entering)?;
    let weighted_moves =
        solve(&equations, at_goal.len(), |it| it.visits * probabilities[it.state])?;
    let absorption = |(&probability, moves): (&f64, f64)| Absorption {
        probability: probability.clamp(0.0, 1.0),
        moves: (probability > NEGLIGIBLE).then(|| moves / probability),
    };
    Ok((probabilities + at_goal).iter().zip(weighted_moves).map(absorption).collect())
}

/// The equations, by breadth-first search back from the goals. The states that it never finds have
/// probability 0, and leaving them out is what makes the system non-singular.
fn equations(world: &dyn World, goals: &[Node]) -> Vec<Equation> {
    let (walls, mut is_found) = (world.walls(), vec![false; world.states()]);
    let mut is_new = |state: &Node| !std::mem::replace(&mut is_found[*state as usize], true);
    let leaving = |state| {
        let mut moves = Vec::new();
        world.moves(state, &walls, &mut moves);
        moves
    };
    let mut queue: Vec<Node> = goals.iter().copied().filter(&mut is_new).collect();
    let (distinct_goals, mut next) = (queue.len(), 0);
    while let Some(&state) = queue.get(next) {
        let mut arriving = Vec::new();
        world.arrivals(state, &leaving(state), &mut arriving);
        queue.extend(arriving.iter().map(|arrival| arrival.from).filter(&mut is_new));
        next += 1;
    }
    let equation = |&state: &Node| {
        let (loops, others): (Vec<Transition>, _) =
            leaving(state).into_iter().partition(|it| it.to == state);
        let total = |moves: &[Transition]| moves.iter().map(|it| it.count).sum::<f64>();
        let exits = total(&others) + world.stops().get(state as usize).unwrap_or(&0.0);
        let successors = others.iter().map(|it| (it.to as usize, it.count)).collect();
        Equation { state: state as usize, successors, visits: exits + total(&loops), exits }
    };
    queue[distinct_goals..].iter().map(equation).collect()
}

fn dot(successors: &[(usize, f64)], values: &Array1<f64>) -> f64 {
    successors.iter().map(|&(to, count)| count * values[to]).sum()
}

/// Solves exits(i)·x(i) - Σ n(i→j)·x(j) = constant(i), with x = 0 at states that have no equation.
///
/// The method is BiCGSTAB, preconditioned by a symmetric Gauss-Seidel sweep. It needs only the moves that
/// exist, so thousands of states cost little, and it is not slowed by cases that circle for long.
fn solve(
    equations: &[Equation],
    states: usize,
    constant: impl Fn(&Equation) -> f64,
) -> Result<Array1<f64>, Error> {
    let sweep = |mut x: Array1<f64>, constant: &dyn Fn(&Equation) -> f64| {
        for equation in equations.iter().chain(equations.iter().rev()) {
            x[equation.state] =
                (constant(equation) + dot(&equation.successors, &x)) / equation.exits;
        }
        x
    };
    let operator = |x: &Array1<f64>| x - sweep(x.clone(), &|_| 0.0);
    let norm = |x: &Array1<f64>| x.iter().fold(0.0, |most: f64, value| most.max(value.abs()));
    let target = sweep(Array1::zeros(states), &constant);
    let (mut x, mut left) = (target.clone(), ITERATIONS + 2 * equations.len());
    // Each pass starts from the true residual, which mends a breakdown and any drift by rounding.
    while left > 0 {
        let mut residual = &target - operator(&x);
        if norm(&residual) <= TOLERANCE * norm(&x) {
            return Ok(x);
        }
        let (shadow, mut direction) = (residual.clone(), residual.clone());
        let mut rho = shadow.dot(&residual);
        while left > 0 && norm(&residual) > TOLERANCE * norm(&x) {
            left -= 1;
            let image = operator(&direction);
            let alpha = rho / shadow.dot(&image);
            let halfway = &residual - alpha * &image;
            let second_image = operator(&halfway);
            let omega = second_image.dot(&halfway) / second_image.dot(&second_image);
            let omega = if omega.is_finite() { omega } else { 0.0 };
            if !alpha.is_normal() {
                x = sweep(x, &constant);
                break;
            }
            x = x + alpha * &direction + omega * &halfway;
            residual = halfway - omega * second_image;
            let previous_rho = std::mem::replace(&mut rho, shadow.dot(&residual));
            let beta = (rho / previous_rho) * (alpha / omega);
            direction = &residual + beta * (direction - omega * image);
        }
    }
    Err(Error::input("the chances of reaching the goal cannot be solved for; merge some states"))
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;
    use crate::solve::Graph;

    fn graph(stops: Vec<f64>, moves: impl IntoIterator<Item = (Node, Node, f64)>) -> Graph {
        let made = |(from, to, count)| Transition { from, to, cost: 1.0, count };
        let names = (0..stops.len()).map(|state| state.to_string()).collect();
        Graph::new(names, moves.into_iter().map(made).collect(), stops)
    }

    /// Follows the whole distribution of a case from `start`, one move at a time, and gives the
    /// share that arrives with that share's total of moves.
    fn simulate(world: &Graph, start: usize, goals: &[Node]) -> (f64, f64) {
        let mut visits = world.stops().to_vec();
        world.transitions().iter().for_each(|it| visits[it.from as usize] += it.count);
        let (mut mass, mut arrived, mut moves) = (vec![0.0; visits.len()], 0.0, 0.0);
        mass[start] = 1.0;
        for step in 0..20_000 {
            let arriving: f64 =
                goals.iter().map(|&goal| std::mem::take(&mut mass[goal as usize])).sum();
            (arrived, moves) = (arrived + arriving, moves + arriving * f64::from(step));
            let mut next = vec![0.0; mass.len()];
            for &Transition { from, to, count, .. } in world.transitions() {
                next[to as usize] += mass[from as usize] * count / visits[from as usize];
            }
            mass = next;
            if mass.iter().sum::<f64>() < 1e-15 {
                break;
            }
        }
        (arrived, moves)
    }

    #[test]
    fn a_long_fair_walk_matches_the_gamblers_ruin() {
        const LAST: Node = 1500;
        let moves = (1..LAST).flat_map(|state| [(state, state - 1, 1.0), (state, state + 1, 1.0)]);
        let found = absorb(&graph(vec![0.0; LAST as usize + 1], moves), &[LAST]).unwrap();
        assert_eq!(found[0], Absorption { probability: 0.0, moves: None });
        for (state, found) in (1..).map(f64::from).zip(&found[1..]) {
            let last = f64::from(LAST);
            assert!((found.probability - state / last).abs() < 1e-8);
            assert!((found.moves.unwrap() - (last * last - state * state) / 3.0).abs() < 1.0);
        }
    }

    #[test]
    fn cases_that_circle_a_million_times_are_solved_exactly() {
        let world = graph(vec![0.0, 3.0, 0.0], [(0, 1, 1e6 + 4.0), (1, 0, 1e6), (1, 2, 1.0)]);
        assert!((absorb(&world, &[2]).unwrap()[0].probability - 0.25).abs() < 1e-8);
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(7), ..Default::default() })]

        #[test]
        fn absorption_agrees_with_following_the_chain_step_by_step(
            stops in prop::collection::vec((0..3).prop_map(f64::from), 9),
            moves in prop::collection::vec((0..9u32, 0..9u32, (1..6).prop_map(f64::from)), 0..30),
            goals in prop::collection::vec(0..9u32, 1..3),
        ) {
            let world = graph(stops, moves);
            for (state, found) in absorb(&world, &goals).unwrap().into_iter().enumerate() {
                let (arrived, moves) = simulate(&world, state, &goals);
                prop_assert!((found.probability - arrived).abs() < 1e-9);
                prop_assert!((found.moves.unwrap_or(0.0) * arrived - moves).abs() < 1e-6);
            }
        }
    }
}
