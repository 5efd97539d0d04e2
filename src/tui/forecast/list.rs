//! The list of series: searched, sorted, and with one selected.

use crate::config::Action;
use crate::data::fold;
use crate::data::series::SeriesSet;
use crate::report::forecast::{Results, series_sheet, words};
use crate::report::{Cell, Sheet, text};
use crate::tui::{Field, move_in_list};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Order {
    #[default]
    File,
    WorstFirst,
    BestFirst,
}

#[derive(Default)]
pub struct List {
    pub selected: usize,
    pub search: Field,
    pub is_searching: bool,
    pub order: Order,
    /// The series that match the search, in order.
    rows: Vec<usize>,
}

impl List {
    /// Sorts and searches again. The selection moves only if the search has left it out.
    pub fn refresh(&mut self, set: &SeriesSet, results: Option<&Results>) {
        let wanted = fold(self.search.value());
        let matches =
            |&series: &usize| wanted.is_empty() || fold(&set.series[series].name).contains(&wanted);
        self.rows = (0..set.series.len()).filter(matches).collect();
        if let Some(results) = results.filter(|_| self.order != Order::File) {
            let unforecast = self
                .rows
                .iter()
                .copied()
                .filter(|&series| results.trial.forecast.forecasts[series].is_empty());
            let mut sorted: Vec<usize> =
                results.worst_first.iter().copied().filter(matches).collect();
            if self.order == Order::BestFirst {
                sorted.reverse();
            }
            self.rows = sorted.into_iter().chain(unforecast).collect();
        }
        if !self.rows.contains(&self.selected) {
            self.pick(0);
        }
    }

    pub fn next_order(&mut self) {
        self.order = match self.order {
            Order::File => Order::WorstFirst,
            Order::WorstFirst => Order::BestFirst,
            Order::BestFirst => Order::File,
        };
    }

    pub fn pick(&mut self, row: usize) {
        self.selected = self.rows.get(row).copied().unwrap_or(self.selected);
    }

    pub fn act(&mut self, action: Action) {
        self.pick(move_in_list(self.row(), self.rows.len(), action));
    }

    pub fn row(&self) -> usize {
        self.rows.iter().position(|&series| series == self.selected).unwrap_or(0)
    }

    /// The first row of the page that holds the selection, of pages of `height` rows.
    pub fn page_start(&self, height: usize) -> usize {
        self.row() - self.row() % height.max(1)
    }

    /// That page alone, so that drawing takes no longer for a million series than for ten. A narrow
    /// one has only names and errors, with a mark on those that call for attention.
    pub fn page(&self, results: &Results, height: usize, width: u16) -> Sheet {
        let rows = self.rows.iter().copied().skip(self.page_start(height)).take(height.max(1));
        if width >= 60 {
            return series_sheet(results, rows, width >= 110);
        }
        let mut sheet = Sheet::new(["series", "error"]);
        for series in rows {
            let (name, error) =
                (&results.trial.problem().set().series[series].name, results.trial.error(series));
            let mark = if results.concerns[series].is_some() { "! " } else { "" };
            sheet.push([
                format!("{mark}{name}").into(),
                Cell::fixed(error, words::Units::new(error).decimals),
            ]);
        }
        sheet
    }

    /// Where the selection is, and how the list is searched and sorted.
    pub fn note(&self) -> String {
        let place = match self.rows.len() {
            0 => "none".into(),
            rows => format!("{} of {}", self.row() + 1, text::fixed(rows as f64, 0)),
        };
        let search = (self.is_searching || !self.search.value().is_empty()).then(|| {
            format!("/{}{}", self.search.value(), if self.is_searching { "▏" } else { "" })
        });
        let order = match self.order {
            Order::File => None,
            Order::WorstFirst => Some("worst first".into()),
            Order::BestFirst => Some("best first".into()),
        };
        search.into_iter().chain([place]).chain(order).collect::<Vec<String>>().join("  ")
    }
}
