//! A run in plain sentences.

use crate::neurosolver::{Node, Transition};
use crate::report::text::{self, count};
use crate::solve::{
    Activity, Column, Event, Objective, Phase, Plan, Solver, World, WorldKind, letter,
};

/// A sentence names this many goals, and counts the rest.
const NAMED_GOALS: usize = 3;

/// The kind of plan being looked for: `the shortest plan`.
pub fn aim(objective: Objective) -> String {
    match objective {
        Objective::Shortest => "the shortest plan".into(),
        Objective::Probable => "the most probable plan".into(),
        Objective::Strongest(rule) => format!("the strongest plan by {rule} learning"),
    }
}

/// `A`, `A or B`, `A or B or C or 2 more`.
pub fn goals(world: &dyn World, goals: &[Node]) -> String {
    let named = goals.iter().take(NAMED_GOALS).map(|&goal| world.name(goal));
    let rest = (goals.len() > NAMED_GOALS).then(|| format!("{} more", goals.len() - NAMED_GOALS));
    named.chain(rest).collect::<Vec<_>>().join(" or ")
}

/// How many decimals show a cost or a strength: none for a whole number, and otherwise at least two.
pub fn decimals(cost: f64) -> usize {
    if cost.fract() == 0.0 { 0 } else { text::decimals_for(cost).max(2) }
}

/// A cost or a strength.
pub fn amount(value: f64) -> String {
    text::fixed(value, decimals(value))
}

/// A probability to two figures. One that is short of 1 never reads as 1.
pub fn chance(probability: Activity) -> String {
    /// The Markov chain is solved more exactly than this.
    const CERTAIN: f64 = 1.0 - 1e-9;
    match probability.value() {
        CERTAIN.. => "1".into(),
        0.995.. => "over 0.99".into(),
        _ => probability.to_string(),
    }
}

/// `New → Checked → Shipped`. A long route loses its middle.
pub fn route(world: &dyn World, states: &[Node]) -> String {
    /// How many states are named at each end.
    const ENDS: usize = 12;
    let names = |states: &[Node]| Vec::from_iter(states.iter().map(|&state| world.name(state)));
    match states.len().saturating_sub(2 * ENDS) {
        0 | 1 => names(states),
        more => {
            [names(&states[..ENDS]), vec![format!("({more} more)")], names(&states[ENDS + more..])]
                .concat()
        }
    }
    .join(" → ")
}

/// `7 moves`, and the cost if that is another number.
pub fn length(plan: &Plan) -> String {
    let (moves, cost) = (count(plan.moves.len(), "move"), plan.cost());
    if cost == plan.moves.len() as f64 {
        return moves;
    }
    format!("{moves} at a cost of {}", amount(cost))
}

/// `7 moves`, or `cost 8.24` if that is another number.
pub fn brief(plan: &Plan) -> String {
    match plan.cost() {
        cost if cost == plan.moves.len() as f64 => length(plan),
        cost => format!("cost {}", amount(cost)),
    }
}

/// A move in its world's own terms, where the states' names don't already say it.
pub fn action(world: &dyn World, Transition { from, to, .. }: Transition) -> Option<String> {
    match WorldKind::of(world) {
        WorldKind::Maze(maze) => {
            let ((x, y), (next_x, next_y)) = (maze.place(from), maze.place(to));
            let parts = [
                (next_y < y, "up"),
                (next_y > y, "down"),
                (next_x < x, "left"),
                (next_x > x, "right"),
            ];
            Some(
                parts.iter().filter(|part| part.0).map(|part| part.1).collect::<Vec<_>>().join("-"),
            )
        }
        WorldKind::Hanoi(hanoi) => {
            let (disc, old, new) = hanoi.moved(from, to)?;
            Some(format!("disc {} from {} to {}", disc + 1, letter(old), letter(new)))
        }
        WorldKind::Blocks(blocks) => {
            let (block, support) = blocks.moved(from, to)?;
            let support = support.map_or("the table".into(), |below| letter(below).to_string());
            Some(format!("{} onto {support}", letter(block)))
        }
        WorldKind::Log(_) | WorldKind::Graph => None,
    }
}

/// Why a run ended without a plan.
pub fn no_way(solver: &Solver) -> String {
    let world = solver.terrain().world();
    let (from, to) = (world.name(solver.rat()), goals(world, &solver.problem().goals));
    match solver.exploration() {
        None => format!("There is no way from {from} to {to}."),
        Some(_) => format!("The rat has learned no way from {from} to {to}."),
    }
}

/// What the present step did, and why.
pub fn narration(solver: &Solver) -> String {
    let world = solver.terrain().world();
    let name = |state| world.name(state);
    let (rat, goals) = (name(solver.rat()), goals(world, &solver.problem().goals));
    match *solver.event() {
        Event::Posed if matches!(solver.phase(), Phase::Exploring(_)) => {
            format!(
                "The rat sets out from {rat} to explore. A plan can use only the moves it learns."
            )
        }
        Event::Posed => {
            format!("The rat is at {rat} and wants {goals}. Search will spread back from there.")
        }
        Event::Retargeted => format!("The goal is now {goals}, so search starts again."),
        Event::Explored(Transition { from, to, .. }) => {
            let news = match solver.connections().count(from, to) as usize {
                1 => "makes a new connection".into(),
                seen => format!("strengthens that connection, now seen {}", count(seen, "time")),
            };
            let learned = solver.connections();
            let strength = match solver.objective() {
                Objective::Strongest(rule) => {
                    let seen = learned.count(from, to);
                    let strength = rule.strength(seen, learned.sent(from), learned.received(to));
                    format!(" Its strength is {}.", amount(strength))
                }
                _ => String::new(),
            };
            format!("The rat wanders from {} to {rat}, which {news}.{strength}", name(from))
        }
        Event::Carried => format!("The rat had no move to make, and was carried back to {rat}."),
        Event::Spread => format!(
            "Search spreads from the goal through the upper divisions: by wave {} it has reached {} in all.",
            solver.search().waves(),
            count(solver.search().reached().len(), "column")
        ),
        Event::Ignited | Event::Fired(_) if solver.phase() == Phase::Arrived => {
            format!("The goal {rat} fires: the rat has arrived in {}.", length(&solver.walked()))
        }
        Event::Ignited => format!(
            "{rat} fires: search activity has met its thalamic input, and together they pass the threshold."
        ),
        Event::Fired(made) => why_fired(solver, made),
        Event::Blocked(Transition { to, .. }) => format!(
            "The way from {rat} to {} is blocked. The rat drops that connection and searches again.",
            name(to)
        ),
        Event::Exhausted => {
            format!("{} Search died out before it reached the rat.", no_way(solver))
        }
        Event::Walled(state) => {
            format!("{} is now a wall. The rat will not know until it runs into it.", name(state))
        }
        Event::Opened(state, _) if solver.exploration().is_none() => {
            format!("{} is now open. Its moves are learned, and search starts again.", name(state))
        }
        Event::Opened(state, _) => {
            format!("{} is now open. The rat must explore it to learn its moves.", name(state))
        }
    }
}

fn why_fired(solver: &Solver, made: Transition) -> String {
    let world = solver.terrain().world();
    let successors = Column::of(solver, made.from).successors;
    let excitations = || successors.iter().map(|each| (each.transition.to, each.excitation));
    let excitation = excitations()
        .find(|&(to, _)| to == made.to)
        .map_or(Activity::NONE, |(_, excitation)| excitation);
    let rival = excitations().find(|&(to, excitation)| {
        excitation != Activity::NONE && to != made.to && solver.inhibition(to) == 0
    });
    let (winner, from) = (world.name(made.to), world.name(made.from));
    let reason = match rival {
        None => format!("it is the only uninhibited successor of {from} that search reached"),
        Some((rival, other)) if other.ties_with(excitation) => {
            format!(
                "its w·U of {excitation} ties with {}, and either is as good",
                world.name(rival)
            )
        }
        Some((rival, other)) if other.to_string() == excitation.to_string() => {
            format!("its w·U of {excitation} is just above that of {}", world.name(rival))
        }
        Some((rival, other)) => format!(
            "of the successors of {from} it has the greatest w·U, {excitation} against {other} for {}",
            world.name(rival)
        ),
    };
    // Under this objective alone, a column's distance is the cost of the rest of its way.
    let left =
        solver.search().distance(made.to).filter(|_| solver.objective() == Objective::Shortest);
    let left = left.map(|cost| format!(" A cost of {} is left.", amount(cost)));
    format!("{winner} fires: {reason}.{}", left.unwrap_or_default())
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::solve::Terrain;

    fn solver(puzzle: &str, from: Option<&str>, to: &[String]) -> Solver {
        let terrain = Terrain::puzzle(puzzle).unwrap().unwrap();
        let problem = terrain.problem(from, to).unwrap();
        Solver::new(terrain, problem, Objective::Shortest, None)
    }

    fn actions(mut solver: Solver) -> Vec<String> {
        let moves = solver.run().unwrap().moves.into_iter();
        moves.filter_map(|made| action(solver.terrain().world(), made)).collect()
    }

    #[test]
    fn moves_are_told_in_the_puzzles_own_terms() {
        assert_eq!(
            actions(solver("hanoi:2", None, &[])),
            ["disc 1 from A to B", "disc 2 from A to C", "disc 1 from B to C"]
        );
        assert_eq!(
            actions(solver("blocks:3", Some("AC/B"), &["CBA".into()])),
            ["C onto the table", "B onto C", "A onto B"]
        );
    }

    #[test]
    fn a_firing_is_explained_by_its_bid_and_its_rival() {
        let mut solver = solver("hanoi:2", None, &[]);
        while !matches!(solver.event(), Event::Fired(_)) {
            solver.step();
        }
        // BA is two moves from the goal and CA is three, so their excitations are e⁻³ and e⁻⁴.
        assert_eq!(
            narration(&solver),
            "BA fires: of the successors of AA it has the greatest w·U, 0.050 against 0.018 for CA. \
             A cost of 2 is left."
        );
    }
}
