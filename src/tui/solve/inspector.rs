//! One column opened up: its inputs, its two divisions, its connections, and the latest steps.

use ratatui::layout::{Constraint, Layout, Rect};
use ratatui::style::Style;
use ratatui::text::{Line, Span};

use super::scene::{LOWER, UPPER};
use crate::config::Theme;
use crate::neurosolver::{Node, Transition};
use crate::report::solve::words;
use crate::report::{Cell, Ink, Sheet, text};
use crate::solve::{Activity, Column, Event, Objective, Solver};
use crate::tui::Pane;
use crate::tui::pane::SHEET_FRAME;

/// The rows of the divisions' pane, with its borders.
const DIVISIONS_HEIGHT: u16 = 10;
/// From this width there is room for explanations, and for every number of a connection.
const ROOMY: u16 = 44;
/// From this height there is room for the list of steps.
const TALL: u16 = 32;
/// A hub's weakest connections are left out past this many.
const MOST_CONNECTIONS: usize = 200;

pub fn panes<'a>(
    solver: &'a Solver,
    state: Node,
    area: Rect,
    theme: &Theme,
) -> Vec<(Rect, Pane<'a>)> {
    let (column, is_roomy) = (Column::of(solver, state), area.width >= ROOMY);
    // The connections get room for a maze's eight at least, so that the panes seldom change in size.
    let listed = column.successors.len().clamp(8, usize::from(TALL / 2)) as u16 + SHEET_FRAME;
    let steps = if area.height >= TALL { area.height - DIVISIONS_HEIGHT - listed } else { 0 };
    let heights =
        [Constraint::Length(DIVISIONS_HEIGHT), Constraint::Fill(1), Constraint::Length(steps)];
    let [top, middle, bottom] = Layout::vertical(heights).areas(area);

    let title = format!("Column {}", solver.terrain().world().name(state));
    let note = match state {
        _ if solver.terrain().is_wall(state) => "a wall",
        _ if state == solver.rat() => "the rat's",
        _ => "",
    };
    let lines = divisions(&column, is_roomy, theme);
    let sheet = connections(solver, state, &column, is_roomy);
    let title_of_connections = match column.successors.len() {
        0 => "No connections".into(),
        all => format!("Its {}", text::count(all, "connection")),
    };
    let mut panes = vec![
        (top, Pane::text(title, lines).note(note)),
        (middle, Pane::sheet(title_of_connections, sheet)),
    ];
    if let Some(rows) = steps.checked_sub(SHEET_FRAME) {
        panes.push((bottom, Pane::sheet("Latest steps", latest(solver, rows.into()))));
    }
    panes
}

fn divisions(column: &Column, is_roomy: bool, theme: &Theme) -> Vec<Line<'static>> {
    let input = |is_on| u8::from(is_on).to_string();
    let is_active = column.upper != Activity::NONE;
    let lower = match (column.thalamic, is_active) {
        (true, true) => "1 + U".into(),
        (true, false) => "1".into(),
        (false, _) => column.upper.to_string(),
    };
    let passed = if column.above_threshold() { ", passed" } else { "" };
    let inhibition = match column.inhibition {
        0 => "none".into(),
        firings => text::count(firings, "firing"),
    };
    let row = |name: &str, value: String, ink: Option<Ink>, meaning: &'static str| {
        let value = Span::styled(
            format!("{value:<11}"),
            ink.map_or(Style::new(), |ink| theme.ink(ink).bold()),
        );
        let meaning = Span::styled(if is_roomy { meaning } else { "" }, theme.ink(Ink::Faint));
        Line::from(vec![format!(" {name:<11}").into(), value, meaning])
    };
    let heading = |words, ink| Line::styled(words, theme.ink(ink).bold());
    vec![
        heading("Upper division", UPPER),
        row("limbic", input(column.limbic), column.limbic.then_some(UPPER), " input: 1 at a goal"),
        row(
            "activity U",
            column.upper.to_string(),
            is_active.then_some(UPPER),
            " search from a goal",
        ),
        heading("Lower division", LOWER),
        row(
            "thalamic",
            input(column.thalamic),
            column.thalamic.then_some(LOWER),
            " input: 1 at the rat",
        ),
        row("activity", lower, column.above_threshold().then_some(LOWER), " thalamic plus U"),
        row("threshold", format!("{}{passed}", Column::THRESHOLD), None, " fires above this"),
        row("inhibition", inhibition, None, " until it may fire"),
    ]
}

/// The column's successors, the highest excitation first. With room, also each weight and what it is made
/// from.
fn connections(solver: &Solver, state: Node, column: &Column, is_roomy: bool) -> Sheet {
    let (world, learned) = (solver.terrain().world(), solver.connections());
    let (basis, measure): (_, &dyn Fn(Transition) -> f64) = match solver.objective() {
        Objective::Shortest => ("cost", &|made| made.cost),
        Objective::Probable => ("of", &|_| learned.visits(state)),
        Objective::Strongest(rule) => ("strength", &move |made| {
            rule.strength(made.count, learned.sent(state), learned.received(made.to))
        }),
    };
    let measures = column.successors.iter().map(|successor| measure(successor.transition));
    let decimals = measures.take(MOST_CONNECTIONS).map(words::decimals).max().unwrap_or(0);
    let more = is_roomy.then_some([basis, "w"]).into_iter().flatten();
    let mut sheet = Sheet::new(["to", "seen"].into_iter().chain(more).chain(["w·U"]));
    let winner = solver.winner().filter(|winner| winner.from == state);
    for successor in column.successors.iter().take(MOST_CONNECTIONS) {
        let made = successor.transition;
        let sign = match made {
            _ if winner == Some(made) => "▶",
            _ if solver.inhibition(made.to) > 0 => "×",
            _ => " ",
        };
        let more = is_roomy
            .then(|| [Cell::fixed(measure(made), decimals), successor.weight.to_string().into()]);
        let row = [format!("{sign}{}", world.name(made.to)).into(), Cell::fixed(made.count, 0)];
        sheet.push(
            row.into_iter()
                .chain(more.into_iter().flatten())
                .chain([successor.excitation.to_string().into()]),
        );
    }
    sheet
}

fn latest(solver: &Solver, rows: usize) -> Sheet {
    let mut sheet = Sheet::new(["step", "event", "column"]);
    let name = |state| solver.terrain().world().name(state);
    for step in (solver.position() + 1).saturating_sub(rows)..=solver.position() {
        let (event, rat) = solver.at(step);
        let column = match (event, solver.wave_at(step)) {
            (_, Some(&[only])) => Some(name(only)),
            (_, Some(wave)) => Some(text::count(wave.len(), "column")),
            (Event::Spread | Event::Exhausted | Event::Retargeted, _) => None,
            (Event::Blocked(made), _) => Some(name(made.to)),
            (Event::Walled(state) | Event::Opened(state, _), _) => Some(name(*state)),
            _ => Some(name(rat)),
        };
        sheet.push([step.into(), event.name().into(), column.into()]);
    }
    sheet
}
