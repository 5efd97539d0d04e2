//! Charts as data. The terminal and the SVG back end both draw from these types.

use ndarray::Array2;

use super::{Axis, BarScale, Bars, Cell, Ink, Regions, Scale, Sheet};

/// A chart with its title.
#[derive(Clone, Debug, PartialEq)]
pub struct Figure {
    /// What it shows, in a few words.
    pub title: String,
    /// Its headline numbers, set after the title where there is room.
    pub note: String,
    /// The chart itself.
    pub drawing: Drawing,
    /// For bars, the layout that they share with those of other figures.
    pub shared: Option<BarScale>,
}

/// The kinds of chart.
#[derive(Clone, Debug, PartialEq)]
pub enum Drawing {
    /// Lines, points and bands on two axes.
    Plot(Box<Plot>),
    /// Labelled horizontal bars.
    Bars(Bars),
    /// A matrix of shaded cells.
    Grid(Box<Grid>),
}

/// How a series is drawn.
#[derive(Clone, Debug, PartialEq)]
pub enum Shape {
    /// A solid line. A NaN breaks it.
    Line,
    /// A dashed line.
    Dashed,
    /// A small dot at each point.
    Dots,
    /// A histogram: from each point, a column of its height as far as the next point.
    Columns,
    /// This character at each point, over everything else.
    Symbol(char),
    /// The area between each point and the value here at the same index.
    Band(Vec<f64>),
}

/// Points drawn in one way.
#[derive(Clone, Debug, PartialEq)]
pub struct Series {
    /// Its name in the legend. A series without one is left out of the legend and the cursor.
    pub name: String,
    /// How it is drawn.
    pub shape: Shape,
    /// Its colour.
    pub ink: Ink,
    /// Its (x, y) points. Those that are not finite are not drawn.
    pub points: Vec<(f64, f64)>,
}

/// A vertical line across a plot, at an event.
#[derive(Clone, Debug, PartialEq)]
pub struct Mark {
    /// Where it stands.
    pub x: f64,
    /// What happened there.
    pub label: String,
    /// Its colour.
    pub ink: Ink,
}

/// Series on two axes. Later series are drawn over earlier ones.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Plot {
    /// The horizontal axis.
    pub x: Axis,
    /// The vertical axis.
    pub y: Axis,
    /// What is drawn.
    pub series: Vec<Series>,
    /// Events along the horizontal axis.
    pub marks: Vec<Mark>,
    /// Whether a page draws it as a map: square, with no axes, and with names beside their symbols.
    pub is_map: bool,
    /// What lies behind the series, which are then all symbols.
    pub regions: Option<Regions>,
}

/// How a [`Grid`] shows a value.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Shade {
    /// Darker for more, between the least and the greatest value.
    #[default]
    Heat,
    /// A Hinton diagram: larger for further from zero, filled if positive and hollow if negative.
    Hinton,
}

/// A matrix with labelled rows and columns.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Grid {
    /// A label for each row, from the top.
    pub rows: Vec<String>,
    /// A label for each column. Those that don't fit are skipped.
    pub columns: Vec<String>,
    /// The values. NaN leaves a cell empty.
    pub values: Array2<f64>,
    /// How values are shown.
    pub shade: Shade,
    /// What a value is, for the legend. With none, a page draws a picture: square cells and no key.
    pub unit: String,
    /// Symbols set over cells. Each series' points are (column, row), and its shape a
    /// [`Shape::Symbol`].
    pub symbols: Vec<Series>,
    /// Rows that a screen scrolls to keep in view, the most important first.
    pub followed: Vec<usize>,
}

impl Figure {
    /// A figure without a note.
    pub fn new(title: impl Into<String>, drawing: impl Into<Drawing>) -> Self {
        Self { title: title.into(), note: String::new(), drawing: drawing.into(), shared: None }
    }

    /// Sets the note.
    pub fn note(self, note: impl Into<String>) -> Self {
        Self { note: note.into(), ..self }
    }

    /// Puts the bars of these figures on one scale, so that equal values are equally long.
    pub fn share_scale(figures: &mut [Self]) {
        let bars = figures.iter().flat_map(|figure| match &figure.drawing {
            Drawing::Bars(bars) => &bars.0[..],
            _ => &[],
        });
        let shared = Some(BarScale::of(bars));
        figures.iter_mut().for_each(|figure| figure.shared = shared);
    }

    /// The numbers behind the figure.
    pub fn numbers(&self) -> Sheet {
        match &self.drawing {
            Drawing::Plot(plot) => plot.numbers(),
            Drawing::Bars(bars) => bars.numbers(),
            Drawing::Grid(grid) => grid.numbers(),
        }
    }
}

impl From<Plot> for Drawing {
    fn from(plot: Plot) -> Self {
        Self::Plot(Box::new(plot))
    }
}

impl From<Bars> for Drawing {
    fn from(bars: Bars) -> Self {
        Self::Bars(bars)
    }
}

impl From<Grid> for Drawing {
    fn from(grid: Grid) -> Self {
        Self::Grid(Box::new(grid))
    }
}

impl Series {
    /// A series of any shape.
    pub fn new(
        name: impl Into<String>,
        shape: Shape,
        ink: Ink,
        points: impl IntoIterator<Item = (f64, f64)>,
    ) -> Self {
        Self { name: name.into(), shape, ink, points: points.into_iter().collect() }
    }

    /// A band through (x, low, high) triples.
    pub fn band(
        name: impl Into<String>,
        ink: Ink,
        spans: impl IntoIterator<Item = (f64, f64, f64)>,
    ) -> Self {
        let (points, highs): (Vec<_>, _) =
            spans.into_iter().map(|(x, low, high)| ((x, low), high)).unzip();
        Self::new(name, Shape::Band(highs), ink, points)
    }

    /// The upper edge of a band; nothing for other shapes.
    pub fn highs(&self) -> &[f64] {
        if let Shape::Band(highs) = &self.shape { highs } else { &[] }
    }
}

impl Plot {
    /// An empty plot.
    pub fn new(x: Axis, y: Axis) -> Self {
        Self { x, y, ..Self::default() }
    }

    /// Adds a series over those that are there.
    pub fn with(mut self, series: Series) -> Self {
        self.series.push(series);
        self
    }

    /// Adds a mark.
    pub fn mark(mut self, x: f64, label: impl Into<String>, ink: Ink) -> Self {
        self.marks.push(Mark { x, label: label.into(), ink });
        self
    }

    /// Every horizontal position that the plot must show.
    pub fn xs(&self) -> impl Iterator<Item = f64> + '_ {
        self.series.iter().flat_map(|series| series.points.iter().map(|point| point.0))
    }

    /// Every vertical position that the plot must show: those within the horizontal axis.
    pub fn ys(&self) -> impl Iterator<Item = f64> + '_ {
        let shown = self.x.low.unwrap_or(f64::MIN)..=self.x.high.unwrap_or(f64::MAX);
        let all = self.series.iter().flat_map(|series| {
            let highs =
                series.points.iter().zip(series.highs()).map(|(point, &high)| (point.0, high));
            series.points.iter().copied().chain(highs)
        });
        all.filter(move |(x, _)| shown.contains(x)).map(|(_, y)| y)
    }

    fn numbers(&self) -> Sheet {
        let has_bands = self.series.iter().any(|series| !series.highs().is_empty());
        let name = |axis: &Axis, or: &str| {
            if axis.label.is_empty() { or.into() } else { axis.label.clone() }
        };
        let columns = ["series".into(), name(&self.x, "x"), name(&self.y, "y")];
        let mut sheet = Sheet::new(columns.into_iter().chain(has_bands.then(|| "high".into())));
        for series in self.series.iter().filter(|series| !series.name.is_empty()) {
            for (index, &(x, y)) in series.points.iter().enumerate() {
                let x =
                    if self.x.scale == Scale::Dates { self.x.format(x).into() } else { x.into() };
                let high = series.highs().get(index).copied().into();
                sheet.push([series.name.as_str().into(), x, y.into(), high]);
            }
        }
        sheet
    }
}

impl Grid {
    /// The values at the two ends of the shading.
    pub fn range(&self) -> (f64, f64) {
        let finite = self.values.iter().copied().filter(|value| value.is_finite());
        let (low, high) = finite.fold((f64::MAX, f64::MIN), |(a, b), v| (v.min(a), v.max(b)));
        match self.shade {
            _ if low > high => (0.0, 1.0),
            Shade::Heat => (if low < high { low } else { low.min(0.0) }, high),
            Shade::Hinton => (0.0, high.max(-low)),
        }
    }

    /// How strongly a value shows, from 0 to 1, given the [`range`](Self::range).
    pub fn strength(&self, value: f64, (low, high): (f64, f64)) -> f64 {
        let value = if self.shade == Shade::Hinton { value.abs() } else { value };
        if high > low { ((value - low) / (high - low)).clamp(0.0, 1.0) } else { 0.0 }
    }

    fn numbers(&self) -> Sheet {
        let mut sheet = Sheet::new([&self.unit].into_iter().chain(&self.columns));
        for (label, values) in self.rows.iter().zip(self.values.rows()) {
            sheet.push(
                [Cell::from(label.as_str())].into_iter().chain(values.iter().map(|&v| v.into())),
            );
        }
        sheet
    }
}
