use ndarray::Array2;
use proptest::prelude::*;

use super::*;
use crate::config::{Config, Markers};
use crate::report::{Axis, Bar, Bars, Grid, Ink, Plot, Series, Shape};

fn drawn(
    drawing: &Drawing,
    (width, height): (u16, u16),
    markers: Markers,
    viewport: Viewport,
) -> Buffer {
    static CONFIG: std::sync::LazyLock<Config> =
        std::sync::LazyLock::new(|| Config::defaults().unwrap());
    let mut theme = CONFIG.theme.clone();
    theme.markers = markers;
    let mut buffer = Buffer::empty(Rect::new(3, 2, width, height));
    draw(&Figure::new("", drawing.clone()), buffer.area, &mut buffer, &theme, &viewport);
    buffer
}

fn lines(buffer: &Buffer) -> Vec<String> {
    let line =
        |cells: &[ratatui::buffer::Cell]| cells.iter().map(|it| it.symbol()).collect::<String>();
    buffer.content.chunks(buffer.area.width.into()).map(|it| line(it).trim_end().into()).collect()
}

fn peak() -> Drawing {
    let line = Series::new("up", Shape::Line, Ink::Plain, [(0.0, 0.0), (2.0, 2.0), (4.0, 0.0)]);
    Plot::new(Axis::whole("t"), Axis::whole("")).with(line).into()
}

#[test]
fn points_stand_at_their_ticks() {
    let buffer = drawn(&peak(), (7, 5), Markers::Ascii, Viewport::default());
    assert_eq!(lines(&buffer), ["• up", "2┤  •", "1┤ • •", "0┤•   •", "  0 2 4"]);
}

#[test]
fn the_cursor_goes_from_point_to_point_and_reads_them() {
    let (peak, area) = (peak(), Rect::new(0, 0, 40, 8));
    let last = move_cursor(&peak, area, None, (0, 0));
    assert_eq!(move_cursor(&peak, area, last, (1, 0)), Some(Cursor::At(4.0)));
    let cursor = move_cursor(&peak, area, last, (-1, 0));
    let buffer = drawn(&peak, (40, 8), Markers::Braille, Viewport { cursor, scroll: 0 });
    assert_eq!(lines(&buffer)[0], "t 2  • up 2");
}

#[test]
fn a_spike_shows_in_a_heat_map_that_is_squeezed() {
    let mut values = Array2::zeros((100, 100));
    values[(57, 31)] = 1.0;
    let grid = Grid { values, ..Grid::default() }.into();
    let rows = lines(&drawn(&grid, (11, 12), Markers::Braille, Viewport::default()));
    assert_eq!(rows[2..].concat(), "    █");
    assert_eq!(rows[2 + 5], "    █");
}

#[test]
fn equal_values_are_equally_long_in_figures_that_share_a_scale() {
    let bar = |label: &str, value| Bar { label: label.into(), value, ..Bar::default() };
    let all = [vec![bar("a", 1.0)], vec![bar("a longer label", 1.0), bar("b", 4.0)]];
    let mut figures = all.map(|bars| Figure::new("", Bars(bars)));
    Figure::share_scale(&mut figures);
    let lengths = figures.map(|figure| {
        let (mut buffer, config) =
            (Buffer::empty(Rect::new(0, 0, 59, 1)), Config::defaults().unwrap());
        draw(&figure, buffer.area, &mut buffer, &config.theme, &Viewport::default());
        lines(&buffer)[0].matches('▇').count()
    });
    assert_eq!(lengths, [10, 10]);
}

#[test]
fn a_band_has_edges_finer_than_a_cell_and_lies_behind_its_line() {
    let flat = |y| [(0.0, y), (1.0, y)];
    let plot = Plot::new(Axis::whole(""), Axis::whole("").from(0.0).to(4.0))
        .with(Series::band("", Ink::Accent, [(0.0, 0.25, 3.5), (1.0, 0.25, 3.5)]))
        .with(Series::new("", Shape::Line, Ink::Plain, flat(1.5)));
    let buffer = drawn(&plot.into(), (8, 5), Markers::Braille, Viewport::default());
    let [top, whole, line, foot] = [2, 3, 4, 5].map(|row| &buffer[(7, row)]);
    assert_eq!([top, whole, foot].map(|cell| cell.symbol()), ["▄", "█", "▂"]);
    assert!(foot.modifier.contains(Modifier::REVERSED) && line.bg == whole.fg);
}

#[test]
fn a_grid_scrolls_to_the_rows_that_it_follows() {
    let rows = (0..50).map(|row| format!("r{row}")).collect();
    let values = Array2::zeros((50, 2));
    let grid = Grid { rows, values, followed: vec![30, 33, 2], ..Grid::default() }.into();
    let shown = lines(&drawn(&grid, (12, 6), Markers::Braille, Viewport::default()));
    assert_eq!(shown[2..], ["r30", "r31", "r32", "r33"]);
}

fn any_drawing() -> impl Strategy<Value = Drawing> {
    let number = || prop_oneof![3 => -9.0..9.0, 1 => prop::num::f64::ANY];
    let numbers = move |count| prop::collection::vec(number(), count);
    let name =
        || prop::sample::select(vec!["", "a", "日本語の名前", "a long name, with \x1b[2J in it"]);
    let series = (name(), numbers(0..12), 0..6).prop_map(|(name, values, shape)| {
        let shapes = [
            Shape::Line,
            Shape::Dashed,
            Shape::Dots,
            Shape::Columns,
            Shape::Symbol('x'),
            Shape::Band(values.clone()),
        ];
        let points = values.chunks_exact(2).map(|pair| (pair[0], pair[1]));
        Series::new(name, shapes[shape as usize].clone(), Ink::Accent, points)
    });
    let all_series = prop::collection::vec(series, 0..4);
    let plot = (all_series.clone(), name(), number(), prop::option::of(number())).prop_map(
        |(series, name, at, end)| {
            let axis = Axis { low: end, high: end.map(|_| at), ..Axis::new(name) };
            Plot { series, ..Plot::new(axis.clone(), axis) }.mark(at, name, Ink::Bad).into()
        },
    );
    let bar = (name(), number(), prop::option::of((number(), number()))).prop_map(
        |(name, value, interval)| Bar {
            label: name.into(),
            text: name.into(),
            value,
            interval,
            ink: Ink::Good,
        },
    );
    let bars = prop::collection::vec(bar, 0..5).prop_map(|bars| Bars(bars).into());
    let grid = (0..9usize, 0..9usize, numbers(64..65), name(), all_series, any::<bool>()).prop_map(
        |(rows, columns, values, name, symbols, is_heat)| {
            let values =
                Array2::from_shape_fn((rows, columns), |(row, column)| values[row * 8 + column]);
            let shade = if is_heat { Shade::Heat } else { Shade::Hinton };
            let (rows, columns) = (vec![name.into(); rows], vec![name.into(); columns]);
            Grid { rows, columns, values, shade, unit: name.into(), symbols, followed: vec![3, 1] }
                .into()
        },
    );
    prop_oneof![plot, bars, grid]
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: prop::test_runner::RngSeed::Fixed(1), ..ProptestConfig::with_cases(3000) })]

    /// The buffer is only as large as the area, so a stroke outside it would panic.
    #[test]
    fn any_values_are_drawn_inside_any_area(
        drawing in any_drawing(),
        size in (1..40u16, 1..14u16),
        markers in prop::sample::select(vec![Markers::Braille, Markers::Block, Markers::Ascii]),
        moves in prop::collection::vec((-3..3isize, -3..3isize), 0..3),
    ) {
        let area = Rect::new(0, 0, size.0, size.1);
        let cursor = moves.into_iter().fold(None, |cursor, by| move_cursor(&drawing, area, cursor, by));
        let buffer = drawn(&drawing, size, markers, Viewport { cursor, scroll: 2 });
        prop_assert!(!lines(&buffer).concat().contains('\x1b'));
    }
}
