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
use crate::solve::{Phase, Solver};

/// The colours of the upper divisions, the lower divisions, and learning.
pub const UPPER: Ink = Ink::Accent;
pub const LOWER: Ink = Ink::Hue(1);
const LEARNING: Ink = Ink::Hue(3);
/// It is always reversed, which tells it from learning.
const CURSOR: Ink = LEARNING;

/// What is shown of a state. Each has a symbol of its own, so none needs its colour.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum StateMark {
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

impl StateMark {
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

    pub fn mark(&self, state: Node) -> StateMark {
        match state {
            _ if state == self.solver.rat() => StateMark::Rat,
            _ if self.solver.terrain().is_wall(state) => StateMark::Wall,
            _ if self.goals.contains(&state) => StateMark::Goal,
            _ if state == self.solver.problem().start => StateMark::Start,
            _ if self.inhibited.contains(&state) => StateMark::Inhibited,
            _ if self.fired.contains(&state) => StateMark::Fired,
            _ => self.ground(state),
        }
    }

    /// What lies under the rat and its way: search, or what has been learned.
    pub fn ground(&self, state: Node) -> StateMark {
        let (search, visits) = (self.solver.search(), self.solver.connections().received(state));
        match search.wave(state) {
            Some(wave) if wave + 1 == search.waves() && self.is_searching() => StateMark::Front,
            Some(_) => StateMark::Reached,
            None if self.solver.exploration().is_none() && !self.is_exploring => StateMark::Quiet,
            None if visits == 0.0 => StateMark::Unexplored,
            None if self.is_exploring => StateMark::Visited(visits as u32),
            None => StateMark::Quiet,
        }
    }

    /// The symbol and the style of a state that is drawn by its name.
    pub fn label_mark(&self, state: Node) -> (char, Style) {
        let mark = self.mark(state);
        let style = match mark {
            _ if self.cursor == Some(state) => self.cursor_style(),
            StateMark::Wall => mark.style(&self.theme).crossed_out(),
            _ => mark.style(&self.theme),
        };
        (if mark == StateMark::Quiet { '·' } else { mark.symbol() }, style)
    }

    /// The state whose column the inspector shows.
    pub fn inspected(&self) -> Node {
        self.cursor.unwrap_or(self.solver.rat())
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
            [(StateMark::Visited(2), "visits"), (StateMark::Unexplored, "unexplored")]
        } else {
            [(StateMark::Reached, "search"), (StateMark::Fired, "fired")]
        };
        let entries =
            [(StateMark::Rat, "rat"), (StateMark::Goal, "goal")].into_iter().chain(entries);
        let mut line = Line::default();
        for (mark, meaning) in
            entries.chain([(StateMark::Inhibited, "inhibited"), (StateMark::Start, "start")])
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
    Rect { height: area.height.saturating_sub(1).max(1), ..area }
}
