//! What each state has to show at the present step, whatever the picture of the world.

use std::collections::HashSet;

use ratatui::buffer::Buffer;
use ratatui::layout::Rect;
use ratatui::style::Style;
use ratatui::text::{Line, Span};
use ratatui::widgets::Widget;

use crate::config::Theme;
use crate::neurosolver::Node;
use crate::report::Ink;
use crate::solve::{Knowledge, Phase, Solver};

/// The colours of the upper divisions, the lower divisions, and learning.
pub const UPPER: Ink = Ink::Accent;
pub const LOWER: Ink = Ink::Hue(1);
const LEARNING: Ink = Ink::Hue(3);
/// It is always reversed, which tells it from learning.
const CURSOR: Ink = LEARNING;

/// The most telling thing about a state. Each has a symbol of its own, so none needs its colour.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Mark {
    Wall,
    Rat,
    Goal,
    Start,
    Inhibited,
    Fired,
    /// In the newest wave of search.
    Front,
    Reached,
    /// How often the exploring rat has come here.
    Visited(u32),
    Unexplored,
    Quiet,
}

impl Mark {
    pub fn symbol(self) -> char {
        match self {
            Self::Wall => '█',
            Self::Rat => '@',
            Self::Goal => 'G',
            Self::Start => 'S',
            Self::Inhibited => '×',
            Self::Fired => '●',
            Self::Front => '▒',
            Self::Reached => '░',
            Self::Visited(times) => char::from_digit(times, 10).unwrap_or('+'),
            Self::Unexplored => '?',
            Self::Quiet => ' ',
        }
    }

    pub fn style(self, theme: &Theme) -> Style {
        match self {
            Self::Wall | Self::Unexplored => theme.ink(Ink::Faint),
            Self::Rat => theme.ink(LOWER).bold().reversed(),
            Self::Goal => theme.ink(Ink::Good).bold().reversed(),
            Self::Start => Style::new().bold(),
            Self::Inhibited => theme.ink(LOWER).dim(),
            Self::Fired => theme.ink(LOWER),
            Self::Front => theme.ink(UPPER).bold(),
            Self::Reached => theme.ink(UPPER),
            Self::Visited(_) => theme.ink(LEARNING),
            Self::Quiet => Style::new(),
        }
    }
}

pub struct Scene<'a> {
    pub solver: &'a Solver,
    pub theme: Theme,
    pub cursor: Option<Node>,
    /// The state to keep in view.
    pub centre: Node,
    /// The columns that have fired since the rat set out, in order.
    pub way: Vec<Node>,
    fired: HashSet<Node>,
    goals: HashSet<Node>,
    inhibited: Vec<Node>,
    is_exploring: bool,
}

impl<'a> Scene<'a> {
    pub fn new(solver: &'a Solver, cursor: Option<Node>, centre: Node, theme: &Theme) -> Self {
        let is_exploring = matches!(solver.phase(), Phase::Exploring(_));
        let way: Vec<_> =
            if is_exploring { Vec::new() } else { solver.walked().states().collect() };
        let (fired, inhibited) = (way.iter().copied().collect(), solver.inhibited().collect());
        let goals = solver.problem().goals.iter().copied().collect();
        Self {
            solver,
            theme: theme.clone(),
            cursor,
            centre,
            way,
            fired,
            goals,
            inhibited,
            is_exploring,
        }
    }

    pub fn mark(&self, state: Node) -> Mark {
        match state {
            _ if state == self.solver.rat() => Mark::Rat,
            _ if self.solver.terrain().is_wall(state) => Mark::Wall,
            _ if self.goals.contains(&state) => Mark::Goal,
            _ if state == self.solver.problem().start => Mark::Start,
            _ if self.inhibited.contains(&state) => Mark::Inhibited,
            _ if self.fired.contains(&state) => Mark::Fired,
            _ => self.ground(state),
        }
    }

    /// What lies under the rat and its way: search, or what has been learned.
    pub fn ground(&self, state: Node) -> Mark {
        let (search, visits) = (self.solver.search(), self.solver.connections().received(state));
        match search.wave(state) {
            Some(wave) if wave + 1 == search.waves() && self.is_searching() => Mark::Front,
            Some(_) => Mark::Reached,
            None if self.solver.knowledge() == Knowledge::Whole && !self.is_exploring => {
                Mark::Quiet
            }
            None if visits == 0.0 => Mark::Unexplored,
            None if self.is_exploring => Mark::Visited(visits as u32),
            None => Mark::Quiet,
        }
    }

    /// How the state at the cursor is drawn, whatever its mark.
    pub fn cursor_style(&self) -> Style {
        self.theme.ink(CURSOR).bold().reversed()
    }

    pub fn is_searching(&self) -> bool {
        self.solver.phase() == Phase::Searching
    }

    /// Draws the legend at the foot of `area`, and gives the room above it.
    pub fn paint_legend(&self, area: Rect, buffer: &mut Buffer) -> Rect {
        let entries = if self.is_exploring {
            [(Mark::Visited(2), "visits"), (Mark::Unexplored, "unexplored")]
        } else {
            [(Mark::Reached, "search"), (Mark::Fired, "fired")]
        };
        let entries = [(Mark::Rat, "rat"), (Mark::Goal, "goal")].into_iter().chain(entries);
        let mut line = Line::default();
        for (mark, meaning) in
            entries.chain([(Mark::Inhibited, "inhibited"), (Mark::Start, "start")])
        {
            if line.width() + meaning.len() + 3 <= area.width.into() {
                let symbol = Span::styled(mark.symbol().to_string(), mark.style(&self.theme));
                line.extend([" ".into(), symbol, format!(" {meaning}").into()]);
            }
        }
        let above = above_legend(area);
        line.centered()
            .render(Rect { y: above.bottom(), height: area.height - above.height, ..area }, buffer);
        above
    }
}

/// The part of a pane that its picture has. In a single row there is no legend.
pub fn above_legend(area: Rect) -> Rect {
    Rect { height: (area.height - 1).max(1), ..area }
}
