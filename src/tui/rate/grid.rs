//! Cases as lines of text: one on a card, or several side by side.

use ratatui::style::{Modifier, Style};
use ratatui::text::{Line, Span};

use crate::config::Theme;
use crate::elicit::{Case, Criterion, Domain};
use crate::report::{Ink, text};

/// The cells between two columns.
const GAP: usize = 2;
/// Levels are drawn as tiles of this height or of two rows more, from this width on.
const TILE_HEIGHT: usize = 3;
const TILES_FROM: usize = 100;

/// The width and the height that lines must fit in.
pub type Room = (usize, usize);

/// One cell of a grid: its words, its width and its style.
type Cell = (String, usize, Style);

/// A case, in the roomiest form that fits. Which form that is depends on the domain alone, so that
/// the card keeps its shape from one case to the next.
pub fn card(domain: &Domain, case: &[usize], room: Room, theme: &Theme) -> Vec<Line<'static>> {
    let is_described = domain.criteria().iter().any(|it| !it.descriptions.is_empty());
    let plain = || (!is_described).then(|| one_line_each(domain, case, room, theme)).flatten();
    let lit = |at: usize, level| (case[at] == level).then(|| theme.selected().bold());
    tiles(domain, lit, room, theme).or_else(plain).unwrap_or_else(|| {
        let widths = widths(domain, 1, room.0, true);
        let row = |(criterion, &level): (&Criterion, &usize)| {
            let words = format!("[{}] {}", criterion.levels[level], criterion.description(level));
            vec![
                (criterion.name.clone(), widths[0], Style::new()),
                (words, widths[1], theme.ink(Ink::Accent).bold()),
            ]
        };
        fitted(domain.criteria().iter().zip(case).map(row).collect(), room.1)
    })
}

/// Some cases in columns under their headings. The criteria on which they differ are marked, and
/// come first.
pub fn comparison(
    domain: &Domain,
    cases: &[(String, &Case)],
    room: Room,
    theme: &Theme,
) -> Vec<Line<'static>> {
    let differs = |at: usize| cases.iter().any(|(_, case)| case[at] != cases[0].1[at]);
    let mut order = Vec::from_iter(0..domain.criteria().len());
    order.sort_by_key(|&at| !differs(at));
    let (faint, widths) =
        (theme.ink(Ink::Faint), widths(domain, cases.len(), room.0.saturating_sub(1 + GAP), false));
    let row = |at: usize| {
        let criterion = &domain.criteria()[at];
        let (mark, style) = if differs(at) {
            ("*", Style::new().bold())
        } else {
            ("", if cases.len() > 1 { faint } else { Style::new() })
        };
        let levels =
            cases.iter().map(|(_, case)| (criterion.levels[case[at]].clone(), widths[1], style));
        [(mark.into(), 1, theme.ink(Ink::Accent)), (criterion.name.clone(), widths[0], style)]
            .into_iter()
            .chain(levels)
            .collect()
    };
    let headings =
        cases.iter().map(|(heading, _)| (heading.clone(), widths[1], Style::new().underlined()));
    let header = [(String::new(), 1, faint), (String::new(), widths[0], faint)]
        .into_iter()
        .chain(headings)
        .collect();
    let mut rows: Vec<Vec<Cell>> =
        [header].into_iter().chain(order.iter().copied().map(row)).collect();
    let same = order.iter().filter(|&&at| !differs(at)).count();
    if rows.len() > room.1 && same > 1 && cases.len() > 1 {
        rows.truncate(rows.len() - same);
        rows.push(vec![
            (String::new(), 1, faint),
            (
                format!("The other {same} criteria are the same."),
                room.0.saturating_sub(1 + GAP),
                faint,
            ),
        ]);
    }
    fitted(rows, room.1)
}

/// The worst case beside the best. Where no level is the better one, that is the expert's to say.
pub fn anchors(domain: &Domain, ends: &[Case; 2], room: Room, theme: &Theme) -> Vec<Line<'static>> {
    let (scale, widths) = (domain.scale(), widths(domain, 2, room.0, false));
    let cells = |name: String, ends: [String; 2], styles: [Style; 2]| {
        let ends = ends.into_iter().zip(styles).map(|(words, style)| (words, widths[1], style));
        Vec::from_iter([(name, widths[0], Style::new())].into_iter().chain(ends))
    };
    let headings = [format!("Worst: about {}", scale.low), format!("Best: about {}", scale.high)];
    let styles = [Ink::Bad, Ink::Good].map(|ink| theme.ink(ink).bold().reversed());
    let lit = |at: usize, level| {
        let end = ends.iter().position(|case| case[at] == level);
        end.filter(|_| domain.criteria()[at].ordered).map(|end| styles[end])
    };
    // Without colour, the two ends would look alike.
    if let Some(tiles) =
        tiles(domain, lit, (room.0, room.1.saturating_sub(2)), theme).filter(|_| !theme.colourless)
    {
        let key = headings
            .iter()
            .zip(styles)
            .flat_map(|(words, style)| [Span::styled(format!(" {words} "), style), "  ".into()]);
        let unordered = domain.criteria().iter().any(|it| !it.ordered);
        let key = key.chain(unordered.then(|| "Where neither is lit, it is your call.".into()));
        return [Line::default(), key.collect()].into_iter().chain(tiles).collect();
    }
    let header =
        cells(String::new(), headings, [Ink::Bad, Ink::Good].map(|ink| theme.ink(ink).bold()));
    let row = |(at, criterion): (usize, &Criterion)| match criterion.ordered {
        true => cells(
            criterion.name.clone(),
            ends.each_ref().map(|case| criterion.levels[case[at]].clone()),
            [Style::new(); 2],
        ),
        false => cells(
            criterion.name.clone(),
            ["your call"; 2].map(String::from),
            [theme.ink(Ink::Faint); 2],
        ),
    };
    fitted(
        [header].into_iter().chain(domain.criteria().iter().enumerate().map(row)).collect(),
        room.1,
    )
}

/// The widths of the criteria's names, and of each of so many columns of levels.
fn widths(domain: &Domain, columns: usize, room: usize, fills: bool) -> [usize; 2] {
    /// Enough for a column's heading.
    const NARROWEST: usize = 20;
    let criteria = || domain.criteria().iter();
    let levels =
        criteria().flat_map(|it| &it.levels).map(|it| text::width(it)).fold(NARROWEST, usize::max);
    let (names, room) = (
        criteria().map(|it| text::width(&it.name)).max().unwrap_or(0),
        room.saturating_sub(GAP * columns),
    );
    let spare = if fills { 0 } else { room.saturating_sub(levels * columns) };
    let names = names.min(spare.max(room * 2 / (2 + 3 * columns)));
    let share = (room - names) / columns;
    [names, if fills { share } else { share.min(levels + GAP) }]
}

/// Every level of every criterion as a tile, if all their words fit. `lit` gives the style of those
/// that stand out, by the place of the criterion and of the level.
pub fn tiles(
    domain: &Domain,
    lit: impl Fn(usize, usize) -> Option<Style>,
    (width, height): Room,
    theme: &Theme,
) -> Option<Vec<Line<'static>>> {
    let (names, criteria) = (widths(domain, 3, width, true)[0], domain.criteria());
    // Brackets mark a level in bold, for terminals that have neither bold nor colour.
    let bracketed = |name: &String, style: Style| match style.add_modifier.contains(Modifier::BOLD)
    {
        true => format!("[{name}]"),
        false => name.clone(),
    };
    let row = |criterion: &Criterion, lit: &dyn Fn(usize) -> Option<Style>| -> Vec<Cell> {
        let across = (width.saturating_sub(names) / criterion.levels.len()).saturating_sub(GAP);
        let tile =
            |(level, name): (usize, &String)| match (lit(level), criterion.description(level)) {
                (Some(style), meaning) => {
                    (format!("{} {meaning}", bracketed(name, style)), across, style)
                }
                (None, "") => (name.clone(), across, theme.ink(Ink::Faint)),
                (None, meaning) => (format!("{name}: {meaning}"), across, theme.ink(Ink::Faint)),
            };
        [(criterion.name.clone(), names, Style::new().bold())]
            .into_iter()
            .chain(criterion.levels.iter().enumerate().map(tile))
            .collect()
    };
    let mut longest = criteria.iter().flat_map(|it| row(it, &|_| Some(Style::new().bold())));
    let fits = |(words, width, _): Cell| wrapped(&words, width).len() <= TILE_HEIGHT;
    if width < TILES_FROM || height < TILE_HEIGHT * criteria.len() || !longest.all(fits) {
        return None;
    }
    let pitch = (height - 1) / criteria.len();
    let tall = if pitch > TILE_HEIGHT + 2 { TILE_HEIGHT + 2 } else { TILE_HEIGHT };
    let spacing = usize::from(pitch > tall);
    let mut lines = vec![Line::default(); spacing];
    for (at, criterion) in criteria.iter().enumerate() {
        let cells = row(criterion, &|level| lit(at, level));
        let centred = |(at, (words, width, style)): (usize, Cell)| {
            let mut parts = wrapped(&words, width);
            parts.splice(0..0, vec![String::new(); (tall - parts.len()) / 2]);
            let indent = |part: &String| {
                if at == 0 { 0 } else { width.saturating_sub(text::width(part)) / 2 }
            };
            (parts.iter().map(|part| " ".repeat(indent(part)) + part).collect(), width, style)
        };
        lines.extend(joined(&Vec::from_iter(cells.into_iter().enumerate().map(centred)), tall));
        lines.extend(vec![Line::default(); spacing]);
    }
    Some(lines)
}

/// A line for each criterion, with the case's level among all of them. Where that does not fit,
/// the level stands alone, and then in columns.
fn one_line_each(
    domain: &Domain,
    case: &[usize],
    (width, height): Room,
    theme: &Theme,
) -> Option<Vec<Line<'static>>> {
    let (criteria, breadth) =
        (domain.criteria(), |words: &String| text::width(&text::printable(words)));
    let names = criteria.iter().map(|it| breadth(&it.name)).max().unwrap_or(0) + 1;
    let columns = criteria.len().div_ceil(height.max(1));
    let across = (width / columns).saturating_sub(usize::from(columns > 1));
    let fits = |levels: &dyn Fn(&Criterion) -> usize| {
        criteria.iter().all(|it| names + levels(it) <= across)
    };
    let shows_all = fits(&|it| it.levels.iter().map(|level| breadth(level) + 2).sum());
    if !fits(&|it| it.levels.iter().map(breadth).max().unwrap_or(0) + 2) {
        return None;
    }
    let mut rows = vec![Line::default(); criteria.len().div_ceil(columns)];
    for (at, (criterion, &chosen)) in criteria.iter().zip(case).enumerate() {
        let (column, row) = (at / rows.len(), at % rows.len());
        let gap = " ".repeat(column * (width / columns) - rows[row].width());
        rows[row].push_span(gap + &text::left(&text::printable(&criterion.name), names));
        for (level, name) in criterion.levels.iter().map(|name| text::printable(name)).enumerate() {
            if level == chosen {
                rows[row].push_span(Span::styled(format!("[{name}]"), theme.selected().bold()));
            } else if shows_all {
                rows[row].push_span(Span::styled(format!(" {name} "), theme.ink(Ink::Faint)));
            }
        }
    }
    Some(spaced(rows.into_iter().map(|row| vec![row]).collect(), height))
}

/// A grid in `height` lines, or one for each row if that is more. Spare lines go to the first rows
/// that need them, and words that find no room are cut.
fn fitted(rows: Vec<Vec<Cell>>, height: usize) -> Vec<Line<'static>> {
    let wrap = |row: Vec<Cell>| {
        Vec::from_iter(
            row.into_iter().map(|(words, width, style)| (wrapped(&words, width), width, style)),
        )
    };
    let rows: Vec<_> = rows.into_iter().map(wrap).collect();
    let needs = Vec::from_iter(
        rows.iter().map(|row| row.iter().map(|cell| cell.0.len()).max().unwrap_or(1)),
    );
    let (mut heights, mut spare) = (vec![1; rows.len()], height.saturating_sub(rows.len()));
    for at in (1..needs.iter().copied().max().unwrap_or(1)).flat_map(|_| 0..rows.len()) {
        let more = usize::from(spare > 0 && heights[at] < needs[at]);
        (heights[at], spare) = (heights[at] + more, spare - more);
    }
    spaced(rows.iter().zip(heights).map(|(row, height)| joined(row, height)).collect(), height)
}

/// Rows with a blank line before each, if there is room for that.
fn spaced(rows: Vec<Vec<Line<'static>>>, height: usize) -> Vec<Line<'static>> {
    let is_roomy = rows.iter().map(|row| row.len() + 1).sum::<usize>() < height;
    rows.into_iter().flat_map(|row| is_roomy.then(Line::default).into_iter().chain(row)).collect()
}

/// Wrapped cells side by side. The last line of each takes all that is left of it.
fn joined(cells: &[(Vec<String>, usize, Style)], height: usize) -> Vec<Line<'static>> {
    let line = |at: usize| {
        let spans = cells.iter().flat_map(|(parts, width, style)| {
            let rest = parts.iter().skip(at).take(if at + 1 == height { usize::MAX } else { 1 });
            let words = Vec::from_iter(rest.map(String::as_str)).join(" ");
            [Span::raw(" ".repeat(GAP)), Span::styled(text::left(&words, *width), *style)]
        });
        Line::from_iter(spans.skip(1))
    };
    (0..height).map(line).collect()
}

fn wrapped(words: &str, width: usize) -> Vec<String> {
    textwrap::wrap(text::printable(words).trim(), width.max(1))
        .into_iter()
        .map(String::from)
        .collect()
}
