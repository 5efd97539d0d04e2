//! The last pass over a frame, so that nothing that draws has to think about it.

use ratatui::buffer::Buffer;

use crate::config::Markers;
use crate::report::text;

/// Each symbol that Tacit draws, grouped by the ASCII character that stands in for it.
const STAND_INS: [(&str, char); 19] = [
    ("─━╌–—−▔", '-'),
    ("│┃┊┆╎▏▕▎", '|'),
    ("█▉▊▋▌▍▐▓■▇▆▅▀", '#'),
    ("▒▪▄▃", '='),
    ("░▫", ':'),
    ("·…∙", '.'),
    ("●○◦◯", 'o'),
    ("□▢◇", 'O'),
    ("◆★☀✱•", '*'),
    ("◉◎", '@'),
    ("▲△↑", '^'),
    ("▼▽↓", 'v'),
    ("▶▷▸›→»≥↗↘", '>'),
    ("◀◁◂‹←«≤↖↙", '<'),
    ("×✕✗", 'x'),
    ("▁▂", '_'),
    ("±≈┄", '~'),
    ("²", '2'),
    ("′’°", '\''),
];

/// Disarms any character that a terminal would obey, and keeps to ASCII symbols if asked. Letters
/// in users' text stay as they are.
pub fn finish(buffer: &mut Buffer, markers: Markers) {
    for cell in &mut buffer.content {
        let Some(symbol) = cell.symbol().chars().next() else { continue };
        if text::printable(cell.symbol()) != cell.symbol() {
            cell.set_char('?');
        } else if markers == Markers::Ascii && !symbol.is_ascii() {
            let listed = STAND_INS.iter().find(|(symbols, _)| symbols.contains(symbol));
            match (listed, symbol) {
                (Some(&(_, stand_in)), _) => cell.set_char(stand_in),
                // Arrows, box drawing, blocks, shapes and braille.
                (None, '\u{2190}'..='\u{28ff}') => cell.set_char('+'),
                (None, _) => cell,
            };
        }
    }
}
