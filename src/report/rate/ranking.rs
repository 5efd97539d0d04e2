//! The user's real alternatives, best first.

use super::valuation::bar;
use super::{criteria, points, words};
use crate::Error;
use crate::Finding;
use crate::data::{Column, Kind, Table};
use crate::elicit::{Alternatives, Domain, Estimate, KnowledgeBase};
use crate::report::{Bars, Figure, Sheet, text};

/// A ranking lists so many of the best. `predict` rates any number.
const LISTED: usize = 1000;
/// Its figure draws so many.
const DRAWN: usize = 20;

/// A table of alternatives that fits a domain.
#[derive(Debug)]
pub struct Shortlist {
    table: Table,
    /// Where its rows lie among the levels.
    pub alternatives: Alternatives,
    /// The column that names them, if any does.
    names: Option<usize>,
}

impl Shortlist {
    /// Reads a column for each criterion. The first other column of words names the rows.
    pub fn new(domain: &Domain, table: Table) -> Result<Self, Error> {
        let alternatives = Alternatives::read(domain, &table)?;
        let taken: Vec<_> =
            criteria(domain).chain(["rating"]).flat_map(|it| table.column(it)).collect();
        let others =
            table.columns().filter(|it| taken.iter().all(|other| other.index() != it.index()));
        let names = others.min_by_key(|column| column.kind() != Kind::Text).map(Column::index);
        Ok(Self { table, alternatives, names })
    }

    /// What was skipped or assumed in reading it.
    pub fn notices(&self) -> Vec<Finding> {
        [self.table.notices(), self.alternatives.notices()].concat()
    }

    /// What a row is called.
    pub fn name(&self, row: usize) -> String {
        let name = self.names.and_then(|at| self.table.columns().nth(at)?.value(row));
        name.map_or_else(|| format!("line {}", self.table.line(row)), String::from)
    }
}

/// A [`Shortlist`] as one knowledge base rates it.
#[derive(Clone, Debug)]
pub struct Ranking {
    /// The best rows, each with its estimate.
    pub best: Vec<(usize, Estimate)>,
    /// The same, for people.
    pub sheet: Sheet,
    /// The very best, with their ranges.
    pub figure: Figure,
    /// Which is first, and how clearly.
    pub verdict: String,
}

impl Ranking {
    pub(super) fn new(shortlist: &Shortlist, knowledge: &KnowledgeBase) -> Self {
        let (domain, scale) = (knowledge.domain(), knowledge.domain().scale());
        let estimates = shortlist.alternatives.estimates(knowledge);
        let mut best: Vec<_> = estimates.into_iter().enumerate().collect();
        best.sort_by(|a, b| b.1.rating.total_cmp(&a.1.rating));
        let verdict = verdict(shortlist, knowledge, &best);
        best.truncate(LISTED);

        let columns = ["rank", "alternative", "rating", "rating_low", "rating_high"];
        let mut sheet = Sheet::new(columns.into_iter().chain(criteria(domain)));
        let given: Vec<_> =
            criteria(domain).flat_map(|name| shortlist.table.column(name)).collect();
        for &(row, estimate) in &best {
            // Equals share a rank.
            let rank = 1 + best.partition_point(|other| other.1.rating > estimate.rating);
            let start = [rank.into(), shortlist.name(row).into()].into_iter();
            let start = start.chain(estimate.parts().map(|amount| points(scale, amount)));
            sheet.push(start.chain(given.iter().map(|column| column.cell(row).into())));
        }
        let bars = best.iter().take(DRAWN).map(|&(row, estimate)| {
            bar(&shortlist.name(row), estimate, scale.show(estimate.rating))
        });
        let figure = Figure::new("The best alternatives", Bars(bars.collect()));
        Self { best, sheet, figure, verdict }
    }
}

fn verdict(shortlist: &Shortlist, knowledge: &KnowledgeBase, all: &[(usize, Estimate)]) -> String {
    let Some((&(row, first), rest)) = all.split_first() else {
        return "The table has no alternatives.".into();
    };
    let rivals = match rest.iter().filter(|(_, other)| other.rating >= first.low).count() {
        0 => "No other is".into(),
        1 => "1 other is".into(),
        count => format!("{} are", text::count(count, "other")),
    };
    let cut =
        if all.len() > LISTED { format!(" The best {LISTED} are listed.") } else { "".into() };
    format!(
        "{} ranks first of {}, at {}. {rivals} within that range.{cut}",
        shortlist.name(row),
        text::fixed(all.len() as f64, 0),
        words::estimate(knowledge.domain().scale(), first),
    )
}
