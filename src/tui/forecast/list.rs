//! The list of series: searched, sorted, and with one selected.

use crate::config::Action;
use crate::data::fold;
use crate::data::series::SeriesSet;
use crate::forecast::Trial;
use crate::report::forecast::series_sheet;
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
    pub fn refresh(&mut self, set: &SeriesSet, trial: Option<&Trial>) {
        let wanted = fold(self.search.value());
        let matches =
            |&series: &usize| wanted.is_empty() || fold(&set.series[series].name).contains(&wanted);
        self.rows = (0..set.series.len()).filter(matches).collect();
        if let Some(trial) = trial.filter(|_| self.order != Order::File) {
            trial.sort_worst_first(&mut self.rows);
            if self.order == Order::BestFirst {
                let scored = self
                    .rows
                    .partition_point(|&series| trial.scores_of(series).smape.get().is_finite());
                self.rows[..scored].reverse();
            }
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

    /// That page alone, so that drawing takes no longer for a million series than for ten. A brief
    /// one has only names and errors.
    pub fn page(
        &self,
        set: &SeriesSet,
        trial: Option<&Trial>,
        height: usize,
        is_brief: bool,
    ) -> Sheet {
        let rows = self.rows.iter().copied().skip(self.page_start(height)).take(height.max(1));
        if let Some(trial) = trial.filter(|_| !is_brief) {
            return series_sheet(trial, rows);
        }
        let mut sheet = Sheet::new(["series", "SMAPE"]);
        for series in rows {
            let smape = trial.map_or(f64::NAN, |trial| trial.scores_of(series).smape.get());
            sheet.push([set.series[series].name.as_str().into(), Cell::fixed(smape, 1)]);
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
