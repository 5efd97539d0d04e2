//! A [`Figure`] as SVG. Colours come from a style sheet, so that a figure follows a dark page.

use std::fmt::Write;

use maud::{Markup, PreEscaped, html};

use super::{
    BarScale, Bars, Drawing, Figure, Grid, Ink, Plot, Regions, Series, Shade, Shape, text,
};

pub(super) const STYLE: &str = include_str!("../../assets/figure.css");

/// Narrow enough for the words to be read when the figure is shrunk to fit a phone.
const WIDTH: f64 = 440.0;
/// The gap under the title and its note.
const TOP: f64 = 10.0;
/// The characters in a line of the title, and of the note.
const LINES: [usize; 2] = [50, 66];
const MARGIN: f64 = 14.0;
const ROW: f64 = 20.0;
/// The mean width of a character. A browser's fonts are not known, so layout errs on the wide side.
const CHARACTER: f64 = 6.6;

impl Figure {
    /// The figure as an SVG file.
    pub fn svg(&self) -> String {
        draw(self, html! { style { (PreEscaped(STYLE)) } }).into_string()
    }
}

pub(super) fn draw(figure: &Figure, style: Markup) -> Markup {
    let (body, bottom) = match &figure.drawing {
        Drawing::Plot(drawing) if drawing.is_map => map(drawing),
        Drawing::Plot(drawing) => plot(drawing),
        Drawing::Bars(drawing) => {
            bars(drawing, figure.shared.unwrap_or_else(|| BarScale::of(&drawing.0)))
        }
        Drawing::Grid(drawing) => grid(drawing),
    };
    let (title, note) =
        (text::printable(&figure.title), text::printable(&figure.note).replace("  ", " · "));
    let lines = [(&*title, true), (&note, false)].into_iter().zip(LINES);
    let lines: Vec<_> = lines
        .flat_map(|((words, is_title), width)| {
            textwrap::wrap(words, width).into_iter().take(3).map(move |line| (line, is_title))
        })
        .collect();
    let head = 4.0 + 17.0 * lines.len() as f64;
    html! {
        svg.figure xmlns="http://www.w3.org/2000/svg" role="img" viewBox={ "0 0 " (WIDTH) " " (px(head + bottom)) } {
            title { (text::printable(&figure.title)) }
            (style)
            @for (row, (line, is_title)) in lines.iter().enumerate() {
                text.title[*is_title] x=(MARGIN) y=(20 + 17 * row) { (line) }
            }
            g transform={ "translate(0 " (head) ")" } { (body) }
        }
    }
}

/// A coordinate to a tenth of a pixel.
fn px(value: f64) -> f64 {
    (value.clamp(-1e6, 1e6) * 10.0).round() / 10.0
}

fn class(ink: Ink) -> String {
    match ink {
        Ink::Hue(index) => format!("hue{}", index % 6),
        _ => format!("{ink:?}").to_lowercase(),
    }
}

fn extent(words: &str) -> f64 {
    text::width(words) as f64 * CHARACTER
}

fn label(x: f64, y: f64, anchor: &str, words: &str) -> Markup {
    html! { text x=(px(x)) y=(px(y)) text-anchor=(anchor) { (text::printable(words)) } }
}

fn rule(from: (f64, f64), to: (f64, f64), opacity: f64) -> Markup {
    html! { path d=(trace([from, to])) stroke="currentColor" opacity=(opacity) {} }
}

/// Path data through `points`, lifting the pen at those that are not finite.
fn trace(points: impl IntoIterator<Item = (f64, f64)>) -> String {
    let (mut data, mut verb, mut last) = (String::new(), 'M', None);
    for (x, y) in points {
        if !(x.is_finite() && y.is_finite()) {
            verb = 'M';
        } else if last.replace((px(x), px(y))) != Some((px(x), px(y))) {
            let _ = write!(data, "{verb}{} {}", px(x), px(y));
            verb = 'L';
        }
    }
    data
}

/// One series, with `place` taking its points to pixels.
fn series(series: &Series, place: impl Fn((f64, f64)) -> (f64, f64)) -> Markup {
    let is_finite = |&(x, y): &(f64, f64)| x.is_finite() && y.is_finite();
    let points = series.points.iter().map(|&point| place(point));
    html! {
        g class=(class(series.ink)) fill="currentColor" {
            @match &series.shape {
                Shape::Line | Shape::Dashed => {
                    path d=(trace(points)) fill="none" stroke="currentColor" stroke-linejoin="round"
                        stroke-width=(if series.ink == Ink::Faint { 1.0 } else { 1.7 })
                        stroke-dasharray=[(series.shape == Shape::Dashed).then_some("5 4")] {}
                }
                Shape::Columns => @for [from, to] in series.points.array_windows() {
                    @let corners = [(from.0, 0.0), *from, (to.0, from.1), (to.0, 0.0)];
                    path d=(trace(corners.map(&place))) opacity="0.7" {}
                },
                Shape::Dots => @for (x, y) in points.filter(is_finite) {
                    circle cx=(px(x)) cy=(px(y)) r="2.3" opacity="0.7" {}
                },
                Shape::Symbol(symbol) => @for (x, y) in points.filter(is_finite) {
                    (label(x, y + 4.0, "middle", &symbol.to_string()))
                },
                Shape::Band(highs) => {
                    @let upper = series.points.iter().zip(highs).map(|(point, &y)| place((point.0, y)));
                    path d={ (trace(points.chain(upper.rev()).filter(is_finite))) } opacity="0.2" {}
                }
            }
        }
    }
}

/// The named series in rows from `top` down, and where they end.
fn legend(entries: &[Series], top: f64) -> (Markup, f64) {
    let (mut x, mut y, mut drawn) = (WIDTH, top - ROW / 2.0, Vec::new());
    let mut layers = 0;
    for entry in entries.iter().filter(|entry| !entry.name.is_empty()) {
        let name = text::cut(&entry.name, 56);
        if x + 26.0 + extent(&name) > WIDTH - MARGIN {
            (x, y) = (MARGIN, y + ROW);
        }
        let sample = match &entry.shape {
            Shape::Band(_) | Shape::Columns => {
                Series::band("", entry.ink, [(x, y - 5.0, y + 5.0), (x + 20.0, y - 5.0, y + 5.0)])
            }
            Shape::Line | Shape::Dashed => {
                Series::new("", entry.shape.clone(), entry.ink, [(x, y), (x + 20.0, y)])
            }
            shape => Series::new("", shape.clone(), entry.ink, [(x + 12.0, y)]),
        };
        // A band lies over those before it, and so is darker than they are.
        layers = if entry.highs().is_empty() || entry.ink == Ink::Faint { 0 } else { layers + 1 };
        drawn.push(
            html! { @for _ in 0..layers.max(1) { (series(&sample, |point| point)) } (label(x + 25.0, y + 4.0, "start", &name)) },
        );
        x += 40.0 + extent(&name);
    }
    (html! { @for entry in drawn { (entry) } }, y + ROW)
}

fn plot(plot: &Plot) -> (Markup, f64) {
    const HEIGHT: f64 = 220.0;
    let (xs, ys) = (plot.x.ticks(plot.xs(), 5), plot.y.ticks(plot.ys(), 6));
    let left = 36.0 + ys.labels.iter().map(|(_, label)| extent(label)).fold(0.0, f64::max);
    let (width, bottom) = (WIDTH - 2.0 * MARGIN - left, TOP + HEIGHT);
    let place = |(x, y)| (left + xs.share(x) * width, bottom - ys.share(y) * HEIGHT);
    let (legend, end) = legend(&plot.series, bottom + 42.0);
    // A nested viewport clips what lies beyond the axes, and needs no id that might clash.
    let [x, y, w, h] = [left - 4.0, TOP - 6.0, width + 8.0, HEIGHT + 12.0].map(px);
    let body = html! {
        @for (value, words) in &ys.labels {
            @let y = place((xs.low, *value)).1;
            (rule((left, y), (left + width, y), 0.12)) (label(left - 6.0, y + 4.0, "end", words))
        }
        @for (value, words) in &xs.labels {
            @let x = place((*value, ys.low)).0;
            (rule((x, bottom), (x, bottom + 4.0), 0.5)) (label(x, bottom + 17.0, "middle", words))
        }
        (rule((left, bottom), (left + width, bottom), 0.5))
        (label(left + width / 2.0, bottom + 35.0, "middle", &plot.x.label))
        g transform="rotate(-90)" { (label(-TOP - HEIGHT / 2.0, MARGIN + 6.0, "middle", &plot.y.label)) }
        svg x=(x) y=(y) width=(w) height=(h) viewBox={ (x) " " (y) " " (w) " " (h) } {
            @if let Some(all) = &plot.regions { (regions(all, left, (width, HEIGHT))) }
            @for entry in &plot.series { (series(entry, place)) }
            @for (mark, row) in plot.marks.iter().filter(|mark| mark.x.is_finite()).zip((1..=3).cycle()) {
                @let x = place((mark.x, ys.low)).0;
                @let (anchor, gap) = if xs.share(mark.x) > 0.7 { ("end", -4.0) } else { ("start", 4.0) };
                g class=(class(mark.ink)) {
                    (rule((x, TOP), (x, bottom), 0.6))
                    (label(x + gap, TOP + 13.0 * f64::from(row), anchor, &mark.label))
                }
            }
        }
        (legend)
    };
    (body, end)
}

/// The regions, as a rectangle for each run of one shade along a row.
fn regions(Regions(tints): &Regions, left: f64, (width, height): (f64, f64)) -> Markup {
    let shades =
        tints.mapv(|tint| (tint.hue, (tint.strength.clamp(0.0, 1.0) * 8.0).round() / 20.0));
    let (width, height) = (width / tints.ncols() as f64, height / tints.nrows() as f64);
    html! {
        g fill="currentColor" shape-rendering="crispEdges" {
            @for (row, shades) in shades.rows().into_iter().enumerate() {
                @let cells = Vec::from_iter(shades.iter().enumerate());
                @for run in cells.chunk_by(|a, b| a.1 == b.1) {
                    @let (column, &(hue, opacity)) = run[0];
                    @let (top, bottom) = (px(TOP + row as f64 * height), px(TOP + (row + 1) as f64 * height));
                    rect class=(class(Ink::Hue(hue))) x=(px(left + column as f64 * width)) y=(top)
                        width=(px(run.len() as f64 * width)) height=(px(bottom - top)) opacity=(opacity) {}
                }
            }
        }
    }
}

fn map(plot: &Plot) -> (Markup, f64) {
    const SIDE: f64 = 360.0;
    let (low, high) = (plot.x.low.unwrap_or(0.0), plot.x.high.unwrap_or(1.0));
    let along = |value: f64| (value - low) / (high - low) * SIDE;
    let place = |(x, y)| ((WIDTH - SIDE) / 2.0 + along(x), TOP + SIDE - along(y));
    let mut names: Vec<(f64, f64, &str)> = Vec::new();
    for entry in plot.series.iter().filter(|entry| !entry.name.is_empty()) {
        let Some((x, y)) = entry.points.first().map(|&point| place(point)) else { continue };
        // Above its symbol, or else at the nearest height that no earlier name has taken.
        let is_free = |&y: &f64| {
            names.iter().all(|it| (it.0 - x).abs() > extent(&entry.name) || (it.1 - y).abs() > 12.0)
        };
        let height = [-8.0, 17.0, -22.0, 31.0].map(|offset| y + offset).into_iter().find(is_free);
        names.push((x, height.unwrap_or(y - 8.0), &entry.name));
    }
    let body = html! {
        @for entry in &plot.series { (series(entry, place)) }
        @for (x, y, name) in names { (label(x, y, "middle", name)) }
    };
    (body, TOP + SIDE + MARGIN)
}

fn bars(bars: &Bars, scale: BarScale) -> (Markup, f64) {
    const SHORTEST: f64 = 130.0;
    let [labels, values] = [scale.label, scale.text.min(28)].map(|it| 8.0 + it as f64 * CHARACTER);
    // Where labels beside the bars would leave them no room, each stands over its bar.
    let is_beside = 2.0 * MARGIN + labels + values + SHORTEST <= WIDTH;
    let (left, pitch) = if is_beside { (MARGIN + labels, ROW) } else { (MARGIN, 1.8 * ROW) };
    let place = |value: f64| left + scale.share(value) * (WIDTH - MARGIN - values - left);
    let body = html! {
        @for (row, bar) in bars.0.iter().enumerate() {
            @let y = TOP + pitch * (row + 1) as f64 - ROW / 2.0;
            @if is_beside {
                (label(left - 8.0, y + 4.0, "end", &bar.label))
            } @else {
                (label(left, y - 11.0, "start", &text::cut(&bar.label, LINES[1])))
            }
            path class=(class(bar.ink)) d=(trace([(place(0.0), y), (place(bar.value), y)]))
                stroke="currentColor" stroke-width="13" opacity="0.8" {}
            @if let Some((low, high)) = bar.interval { (rule((place(low), y), (place(high), y), 1.0)) }
            (rule((place(0.0), y - 8.0), (place(0.0), y + ROW / 2.0 + if is_beside { 2.0 } else { -2.0 }), 0.5))
            (label(WIDTH - MARGIN, y + 4.0, "end", &text::cut(&bar.text, 28)))
        }
    };
    (body, TOP + pitch * bars.0.len() as f64 + MARGIN)
}

fn grid(grid: &Grid) -> (Markup, f64) {
    const TALLEST: f64 = 640.0;
    let (rows, columns) = grid.values.dim();
    let widest = |labels: &[String]| {
        labels.iter().map(|words| extent(&text::cut(words, 30))).fold(0.0, f64::max)
    };
    let left = MARGIN + 6.0 + widest(&grid.rows);
    let width = ((WIDTH - MARGIN - left) / columns.max(1) as f64).min(3.5 * ROW);
    let height = TALLEST / rows.max(1) as f64;
    let is_picture = grid.unit.is_empty();
    let [width, height] =
        if is_picture { [width.min(height); 2] } else { [width, height.min(ROW)] };
    let place =
        |(column, row): (f64, f64)| (left + (column + 0.5) * width, TOP + (row + 0.5) * height);
    let (range, bottom) = (grid.range(), TOP + rows as f64 * height);
    let every = |needed: f64, room: f64| (needed / room).ceil().max(1.0) as usize;
    let key = match grid.shade {
        _ if is_picture => String::new(),
        Shade::Heat => {
            format!("{}: pale {}, strong {}", grid.unit, text::brief(range.0), text::brief(range.1))
        }
        Shade::Hinton => format!(
            "{}: filled positive, hollow negative, largest {}",
            grid.unit,
            text::brief(range.1)
        ),
    };
    let (legend, end) = legend(&grid.symbols, bottom + 42.0);
    let body = html! {
        @for (row, words) in grid.rows.iter().enumerate().step_by(every(13.0, height)) {
            (label(left - 6.0, place((0.0, row as f64)).1 + 4.0, "end", &text::cut(words, 30)))
        }
        @for (column, words) in grid.columns.iter().enumerate().step_by(every(widest(&grid.columns) + 4.0, width)) {
            (label(place((column as f64, 0.0)).0, bottom + 15.0, "middle", &text::cut(words, 30)))
        }
        @for ((row, column), &value) in grid.values.indexed_iter().filter(|(_, value)| value.is_finite()) {
            @let ((x, y), strength) = (place((column as f64, row as f64)), grid.strength(value, range));
            @if grid.shade == Shade::Heat {
                rect.accent x=(px(x - width / 2.0)) y=(px(y - height / 2.0)) width=(px(width)) height=(px(height))
                    fill="currentColor" opacity={ (format!("{:.2}", 0.04 + 0.8 * strength)) } {}
            } @else {
                @let side = 0.9 * width.min(height) * strength.sqrt();
                rect.good[value >= 0.0].bad[value < 0.0] x=(px(x - side / 2.0)) y=(px(y - side / 2.0))
                    width=(px(side)) height=(px(side)) stroke="currentColor"
                    fill=(if value < 0.0 { "none" } else { "currentColor" }) {}
            }
        }
        g.outlined { @for entry in &grid.symbols { (series(entry, place)) } }
        (label(MARGIN, bottom + 35.0, "start", &key))
        (legend)
    };
    (body, end)
}
