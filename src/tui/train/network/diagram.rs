//! The network as units and connections, with what a pass has worked out so far.

use ratatui::buffer::Buffer;
use ratatui::layout::{Position, Rect};
use ratatui::style::Style;
use ratatui::widgets::{Block, BorderType, Clear, Widget};

use super::walk::{Stage, Walk, number};
use crate::config::{Markers, Theme};
use crate::report::{Ink, text};
use crate::tui::chart::{Canvas, Pen, write};

/// The width of a hidden or an output unit: a short name and a delta.
const UNIT_WIDTH: u16 = 15;
/// Between two layers, more connections than this for each row of the screen would be a blur.
const CONNECTIONS_PER_ROW: usize = 2;

pub struct Diagram<'a> {
    pub walk: &'a Walk,
    pub stage: Stage,
    /// The selected unit of the stage's layer.
    pub unit: usize,
    pub theme: Theme,
}

/// A unit that is drawn: its place in its layer, and on the screen.
type Node = (usize, Rect);

impl Diagram<'_> {
    pub fn draw(&self, area: Rect, buffer: &mut Buffer) {
        let columns: Vec<Vec<Node>> =
            (0..self.walk.names.len()).map(|it| self.place(it, area)).collect();
        for (layer, [below, above]) in columns.array_windows().enumerate() {
            self.connect(layer, below, above, area, buffer);
        }
        for (column, nodes) in columns.iter().enumerate() {
            nodes.iter().for_each(|&node| self.node(column, node, buffer));
            let left_out = self.walk.names[column].len() - nodes.len();
            if let Some((_, last)) = nodes.last().filter(|_| left_out > 0) {
                let place = (usize::from(last.x - area.x), usize::from(area.height) - 1);
                write(
                    buffer,
                    area,
                    place,
                    &format!("and {left_out} more"),
                    self.theme.ink(Ink::Faint),
                );
            }
        }
    }

    /// The units of one column that fit: the most active inputs, or those around the selected unit.
    fn place(&self, column: usize, area: Rect) -> Vec<Node> {
        let (names, height) = (&self.walk.names[column], usize::from(area.height));
        let room = if names.len() > height { height - 1 } else { height };
        let mut units: Vec<usize> = (0..names.len()).collect();
        if column == 0 {
            let inputs = &self.walk.pass.layers[0].inputs;
            units.retain(|&unit| inputs[unit] != 0.0 || names.len() <= height);
            units.sort_by(|&a, &b| inputs[b].abs().total_cmp(&inputs[a].abs()));
        } else if self.stage.layer() == Some(column - 1) {
            units.sort_by_key(|unit| unit.abs_diff(self.unit));
        }
        units.truncate(room);
        units.sort_unstable();

        let widths: Vec<u16> =
            self.walk.names.iter().map(|names| column_width(names, area)).collect();
        let gaps = area.width.saturating_sub(widths.iter().sum()) * column as u16
            / (widths.len() as u16 - 1);
        let (x, width) = (area.x + widths[..column].iter().sum::<u16>() + gaps, widths[column]);
        let (count, tall) = (units.len(), if room >= 3 * units.len() { 3 } else { 1 });
        let node = |(at, unit): (usize, usize)| {
            let y = ((2 * at + 1) * room / (2 * count)).saturating_sub(tall / 2);
            (unit, Rect::new(x, area.y + y as u16, width, tall as u16).intersection(area))
        };
        units.into_iter().enumerate().map(node).collect()
    }

    /// Draws the weights into one layer. Those in use are bright, and bear their numbers.
    fn connect(
        &self,
        layer: usize,
        below: &[Node],
        above: &[Node],
        area: Rect,
        buffer: &mut Buffer,
    ) {
        let (Some((_, left)), Some((_, right))) = (below.first(), above.first()) else { return };
        let gap = Rect { x: left.right(), width: right.x.saturating_sub(left.right()), ..area };
        if gap.is_empty() {
            return;
        }
        let (pass, is_few) = (
            &self.walk.pass,
            below.len() * above.len() <= CONNECTIONS_PER_ROW * usize::from(area.height),
        );
        let is_back = matches!(self.stage, Stage::Backward(_));
        let is_in_use = |from: usize, to: usize| match self.stage {
            Stage::Input => false,
            Stage::Backward(at) => at + 1 == layer && from == self.unit,
            Stage::Forward(at) | Stage::Update(at) => at == layer && to == self.unit,
        };
        let pairs = below.iter().flat_map(|from| above.iter().map(move |to| (from, to)));
        let mut pairs: Vec<_> =
            pairs.map(|(from, to)| (is_in_use(from.0, to.0), from, to)).collect();
        pairs.sort_by_key(|pair| pair.0);
        // Of many idle connections, each unit keeps its strongest, which show the network's shape.
        let weights = &pass.layers[layer].weights;
        let is_strongest = |from: usize, to: usize| {
            above.iter().all(|other| weights[[from, other.0]].abs() <= weights[[from, to]].abs())
        };
        pairs.retain(|(is_in_use, from, to)| *is_in_use || is_few || is_strongest(from.0, to.0));

        let middle = |node: &Node| f64::from(node.1.y - area.y) + f64::from(node.1.height) / 2.0;
        let ink = |from, to| if weights[[from, to]] < 0.0 { Ink::Bad } else { Ink::Good };
        let mut canvas = Canvas::new(gap, buffer, self.theme.markers);
        for &(is_in_use, from, to) in &pairs {
            let style = self.theme.ink(ink(from.0, to.0));
            let style = if is_in_use { style } else { style.dim() };
            let pen = Pen {
                style,
                symbol: '·',
                is_dashed: self.theme.colourless && weights[[from.0, to.0]] < 0.0,
            };
            let [start, end] = [from, to].map(|node| 1.0 - middle(node) / f64::from(area.height));
            canvas.line((0.0, start), (1.0, end), pen);
        }
        let mut labelled: Vec<usize> = Vec::new();
        for &(_, from, to) in pairs.iter().filter(|pair| pair.0) {
            let words = match self.stage {
                Stage::Update(_) => {
                    let change: f64 = pass.change(layer, from.0, to.0).iter().sum();
                    format!("{}{}", if change < 0.0 { "" } else { "+" }, number(change))
                }
                _ => format!("× {}", number(weights[[from.0, to.0]])),
            };
            let words = format!(" {words} ");
            // A number stands at the end where the connections are spread out, and an arrow at the other.
            let far = usize::from(gap.width).saturating_sub(text::width(&words));
            let (spread, x, meeting, tip) = match is_back {
                true => (to, far, from, (0, "◀")),
                false => (from, 0, to, (usize::from(gap.width) - 1, "▶")),
            };
            let row = middle(spread) as usize;
            if !labelled.contains(&row) && far > 0 {
                write(buffer, gap, (x, row), &words, Style::reset().bold());
                labelled.push(row);
            }
            let style = Style::reset().patch(self.theme.ink(Ink::Accent));
            write(buffer, gap, (tip.0, middle(meeting) as usize), tip.1, style);
        }
    }

    fn node(&self, column: usize, (unit, area): Node, buffer: &mut Buffer) {
        let (pass, name) = (&self.walk.pass, &self.walk.names[column][unit]);
        let stages = self.walk.stages();
        let is_done = |stage: Stage| {
            stages.iter().rev().skip_while(|&&it| it != self.stage).any(|&it| it == stage)
        };
        let (activation, delta) = match column.checked_sub(1) {
            None => (Some(pass.layers[0].inputs[unit]), None),
            Some(at) => (
                is_done(Stage::Forward(at)).then(|| pass.layers[at].activations[unit]),
                is_done(Stage::Backward(at)).then(|| pass.layers[at].delta(unit)),
            ),
        };
        let is_selected =
            self.stage.layer().is_some_and(|at| at + 1 == column && unit == self.unit);
        let symbol = if self.theme.markers == Markers::Ascii { 'd' } else { 'δ' };
        let delta = delta.map(|delta| format!("{symbol} {}", number(delta)));
        let value = activation.map_or("?".into(), |it| text::fixed(it, 3));
        let width = usize::from(area.width);
        Clear.render(area, buffer);
        if area.height < 3 {
            let value = delta.unwrap_or(value);
            let words = format!(
                "{} {value}",
                text::left(name, width.saturating_sub(text::width(&value) + 1))
            );
            let style = if is_selected { self.theme.selected() } else { Style::new() };
            return write(buffer, area, (0, 0), &words, style);
        }
        let (edge, ink) = if is_selected {
            (BorderType::Thick, Ink::Accent)
        } else {
            (BorderType::Rounded, Ink::Plain)
        };
        Block::bordered().border_type(edge).border_style(self.theme.ink(ink)).render(area, buffer);
        let inside = Rect { x: area.x + 1, width: area.width.saturating_sub(2), ..area };
        let width = usize::from(inside.width);
        write(
            buffer,
            inside,
            (0, 0),
            &text::cut(&format!(" {name} "), width),
            Style::reset().bold(),
        );
        write(buffer, inside, (width.saturating_sub(value.len()), 1), &value, Style::new());
        let gauge = width.saturating_sub(value.len() + 1);
        let filled = (activation.unwrap_or(0.0).clamp(0.0, 1.0) * gauge as f64).round() as usize;
        for cell in (0..gauge).filter(|_| activation.is_some()) {
            let (symbol, ink) =
                if cell < filled { ('█', Ink::Accent) } else { ('░', Ink::Faint) };
            let at = Position::new(inside.x + cell as u16, inside.y + 1);
            buffer[at].set_char(symbol).set_style(self.theme.ink(ink));
        }
        let is_output = column == pass.layers.len();
        let target = is_output.then(|| format!("target {}", text::brief(pass.targets[unit])));
        if let Some(words) = delta.or(target) {
            write(buffer, inside, (0, 2), &text::cut(&format!(" {words} "), width), Style::reset());
        }
    }
}

/// The width of a column of units with these names.
fn column_width(names: &[String], area: Rect) -> u16 {
    let longest = names.iter().map(|name| text::width(name)).max().unwrap_or(0).min(30) as u16;
    (longest + 7).max(UNIT_WIDTH).min(area.width * 3 / 10)
}
