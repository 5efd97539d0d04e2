//! A sweep's grid.

use ndarray::Array2;

use crate::net::{Params, RunScore, SweepCell};
use crate::report::{Cell, Figure, Grid, Ink, Page, Series, Shade, Shape, Sheet, text};

/// What a sweep's grid is shaded by.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Measure {
    /// Held-out skill.
    Skill,
    /// The held-out area under the ROC curve.
    Area,
    /// Oscillation.
    Oscillation,
}

impl Measure {
    fn of(self, run: &RunScore) -> Option<f64> {
        match self {
            Self::Skill => Some(run.skill),
            Self::Area => run.area,
            Self::Oscillation => Some(run.oscillation),
        }
    }
}

/// The cells in their order: a column for each rate, and a row for each hidden size and momentum.
/// The best cell is marked, and so are those in which most networks just say no.
pub fn sweep_grid(cells: &[SweepCell], measure: Measure) -> Figure {
    let row_of = |cell: &SweepCell| (cell.settings.hidden(), cell.settings.momentum());
    let rows: Vec<&[SweepCell]> = cells.chunk_by(|a, b| row_of(a) == row_of(b)).collect();
    let width = rows.first().map_or(0, |row| row.len());
    let momentum_varies = cells.iter().any(|cell| row_of(cell).1 != row_of(&cells[0]).1);
    let label = |row: &&[SweepCell]| match row_of(&row[0]) {
        (hidden, Some(momentum)) if momentum_varies => {
            format!("{hidden} hidden, momentum {momentum}")
        }
        (hidden, _) => format!("{hidden} hidden"),
    };
    let place = |at: usize| ((at % width) as f64, (at / width) as f64);
    let dead = (0..cells.len()).filter(|&at| 2 * saying_no(&cells[at]) > cells[at].runs.len());
    let mut symbols = vec![
        Series::new("best", Shape::Symbol('*'), Ink::Good, SweepCell::best(cells).map(place)),
        Series::new("just says no", Shape::Symbol('x'), Ink::Bad, dead.map(place)),
    ];
    symbols.retain(|symbol| !symbol.points.is_empty());
    let (title, unit) = match measure {
        Measure::Skill => ("Held-out skill", "skill"),
        Measure::Area => ("Held-out area under the ROC curve", "a'"),
        Measure::Oscillation => ("Oscillation", "oscillation"),
    };
    let grid = Grid {
        rows: rows.iter().map(label).collect(),
        columns: cells[..width]
            .iter()
            .map(|cell| format!("rate {}", cell.settings.rate()))
            .collect(),
        values: Array2::from_shape_fn((rows.len(), width), |(row, column)| {
            rows[row][column].mean(|run| measure.of(run))
        }),
        shade: Shade::Heat,
        unit: unit.into(),
        symbols,
        ..Grid::default()
    };
    let runs = text::count(cells.first().map_or(0, |cell| cell.planned), "run");
    Figure::new(title, grid).note(format!("mean of {runs}"))
}

/// A row for each cell.
pub fn sweep_sheet(cells: &[SweepCell]) -> Sheet {
    let columns =
        ["hidden", "rate", "momentum", "runs", "skill", "sd", "auc", "oscillation", "dead", "best"];
    let (mut sheet, best) = (Sheet::new(columns), SweepCell::best(cells));
    for (at, cell) in cells.iter().enumerate() {
        let (settings, skill, runs) = (cell.settings, cell.skill(), cell.runs.len());
        let variance =
            cell.mean(|run| Some((run.skill - skill).powi(2))) / (1.0 - 1.0 / runs as f64);
        sheet.push([
            settings.hidden().into(),
            settings.rate().into(),
            settings.momentum().into(),
            runs.into(),
            Cell::estimate(skill, 3),
            Cell::estimate(variance.sqrt(), 3),
            Cell::estimate(cell.mean(|run| run.area), 3),
            Cell::estimate(cell.mean(|run| Some(run.oscillation)), 2),
            saying_no(cell).into(),
            (best == Some(at)).then_some("yes").into(),
        ]);
    }
    sheet
}

/// A cell's settings in words: `9 hidden, rate 0.2, momentum 0.9`.
pub fn cell_name(settings: Params) -> String {
    let momentum = settings.momentum().map(|momentum| format!(", momentum {momentum}"));
    format!(
        "{} hidden, rate {}{}",
        settings.hidden(),
        settings.rate(),
        momentum.unwrap_or_default()
    )
}

/// A page that opens with the best cell and the grids, for that cell's scores to follow.
pub fn sweep_page(table: &str, cells: &[SweepCell]) -> Page {
    let mut page = Page::new(format!("Sweep of {table}"));
    if let Some(best) = SweepCell::best(cells).map(|best| &cells[best]) {
        page.text(format!(
            "Of {}, the best is {}. Its skill is {}, where 1 is perfect and 0 is no better than the base rate.",
            text::count(cells.len(), "setting"),
            cell_name(best.settings),
            text::fixed(best.skill(), 2)
        ));
    }
    page.figure(sweep_grid(cells, Measure::Skill)).figure(sweep_grid(cells, Measure::Oscillation));
    page.text(
        "Cells are compared on rows set apart within the training rows. Dead networks just say no.",
    );
    page.sheet(sweep_sheet(cells));
    page
}

fn saying_no(cell: &SweepCell) -> usize {
    cell.runs.iter().filter(|run| run.says_no).count()
}
