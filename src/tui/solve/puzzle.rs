//! A puzzle's state drawn as itself: discs on pegs, or stacks of blocks.

use ratatui::buffer::Buffer;
use ratatui::layout::{Constraint, Layout, Rect};
use ratatui::text::{Line, Span};
use ratatui::widgets::Widget;

use crate::config::Theme;
use crate::neurosolver::Node;
use crate::report::Ink;
use crate::solve::{Hanoi, Solver, WorldKind, letter};
use crate::tui::Pane;

/// The rows that the picture leaves to the layers below it, borders included.
const LAYERS_HEIGHT: u16 = 6;
/// The least width that a block and its gap are drawn in.
const BLOCK_WIDTH: usize = 4;
/// The picture takes at least this share of the height, in fifths.
const FIFTHS: u16 = 2;

/// A pile from the bottom up, each piece with its number, label and width; and the pile's name.
struct Pile {
    pieces: Vec<(usize, String, usize)>,
    name: char,
}

/// The pictures of `state` and of the goal, if the world is a puzzle. They take the top of `area`.
pub fn panes<'a>(
    solver: &'a Solver,
    state: Node,
    area: &mut Rect,
    theme: &Theme,
) -> Vec<(Rect, Pane<'a>)> {
    let world = solver.terrain().world();
    let (pieces, needed) = match WorldKind::of(world) {
        // With this width, every disc is wider than the one above it.
        WorldKind::Hanoi(hanoi) => (hanoi.discs(), Hanoi::PEGS as usize * 2 * hanoi.discs()),
        WorldKind::Blocks(blocks) => (blocks.blocks(), blocks.blocks() * BLOCK_WIDTH),
        _ => return Vec::new(),
    };
    // The pieces, the ground under them, and two borders.
    let height = (pieces as u16 + 3)
        .max(area.height * FIFTHS / 5)
        .min(area.height.saturating_sub(LAYERS_HEIGHT));
    let [top, rest] =
        Layout::vertical([Constraint::Length(height), Constraint::Fill(1)]).areas(*area);
    *area = rest;
    let title = if state == solver.rat() { "Now" } else { "At the cursor" };
    let has_room = usize::from(top.width / 2) >= needed + 2;
    let mut pictures = vec![(title, state)];
    pictures.extend(has_room.then(|| ("Goal", solver.problem().goals[0])));
    let areas = Layout::horizontal(vec![Constraint::Fill(1); pictures.len()]).split(top);
    let panes = pictures.into_iter().map(|(title, state)| {
        let theme = theme.clone();
        let paint = move |area, buffer: &mut Buffer| {
            paint(WorldKind::of(world), state, pieces, area, buffer, &theme)
        };
        Pane::custom(title, paint).note(world.name(state))
    });
    areas.iter().copied().zip(panes).collect()
}

fn piles(kind: WorldKind, state: Node, width: usize, thickness: usize) -> Vec<Pile> {
    match kind {
        WorldKind::Hanoi(hanoi) => {
            // Widths are odd, so that every disc is centred on its peg.
            let reach = (width / Hanoi::PEGS as usize).saturating_sub(2) / 2;
            let discs = hanoi.discs();
            let step = |disc: usize| match reach >= discs {
                true => (disc + 1) * reach / discs,
                false => disc * reach / (discs - 1).max(1),
            };
            let pile = |peg| {
                let discs = hanoi.pegs(state).enumerate().filter(|&(_, on)| on == peg);
                let mut pieces: Vec<_> = discs
                    .map(|(disc, _)| (disc, (disc + 1).to_string(), 2 * step(disc) + 1))
                    .collect();
                pieces.reverse();
                Pile { pieces, name: letter(peg) }
            };
            (0..Hanoi::PEGS as u8).map(pile).collect()
        }
        WorldKind::Blocks(blocks) => {
            // A stack stands in its bottom block's own place, so that a move shifts no other stack.
            let (stacks, size) = (
                blocks.stacks(state),
                (width / blocks.blocks()).saturating_sub(1).min(3 * thickness + 2),
            );
            let pile = |bottom| {
                let stack = stacks.iter().filter(|stack| stack[0] == bottom).flatten();
                let pieces = stack.map(|&block| (block.into(), letter(block).to_string(), size));
                Pile { pieces: pieces.collect(), name: '─' }
            };
            (0..blocks.blocks() as u8).map(pile).collect()
        }
        _ => Vec::new(),
    }
}

fn paint(
    kind: WorldKind,
    state: Node,
    pieces: usize,
    area: Rect,
    buffer: &mut Buffer,
    theme: &Theme,
) {
    // The rows of one piece, such that a pile of all of them just fits above the ground.
    let thickness = (usize::from(area.height - 1) / pieces).max(1);
    let (piles, faint) = (piles(kind, state, area.width.into(), thickness), theme.ink(Ink::Faint));
    let width = area.width / piles.len().max(1) as u16;
    let left = area.x + (area.width - width * piles.len() as u16) / 2;
    for (index, pile) in (0..).zip(piles) {
        let place = Rect { x: left + index * width, width, ..area };
        let ground = Span::styled(format!("{:─^1$}", pile.name, width.into()), faint);
        let pieces = pile.pieces.iter().flat_map(|(number, label, size)| {
            (0..thickness).map(move |row| {
                let label = if row == thickness / 2 { label } else { "" };
                Span::styled(format!("{label:^size$}"), theme.ink(Ink::Hue(*number)).reversed())
            })
        });
        let peg = Span::styled(if matches!(kind, WorldKind::Hanoi(_)) { "│" } else { "" }, faint);
        let spans = [ground].into_iter().chain(pieces).chain(std::iter::repeat(peg));
        for (span, row) in spans.zip(place.rows().rev()) {
            let indent = width.saturating_sub(span.width() as u16) / 2;
            Line::from(span)
                .render(Rect { x: row.x + indent, width: width - indent, ..row }, buffer);
        }
    }
}
