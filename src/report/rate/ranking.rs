//! The user's real alternatives, best first: which to choose, and how firm that choice is.

use std::collections::HashSet;
use std::sync::Arc;

use super::{bar, criteria, points, words};
use crate::data::{Column, Kind, Table};
use crate::elicit::{
    Alternatives, Decision, Domain, KnowledgeBase, Placing, Reversal, ValueFunction, ranks,
};
use crate::report::{Bars, Cell, Figure, Page, Sheet, text};
use crate::{Error, Finding};

/// The figure draws so many of the best.
const DRAWN: usize = 40;
/// A sentence names so many alternatives, and counts the rest.
const NAMED: usize = 10;
/// The ranks of so many experts stand side by side for people. CSV has them all.
const SIDE_BY_SIDE: usize = 8;
/// A place is in doubt if the chance of having it lies between this and its complement.
const DOUBT: f64 = 0.2;

/// A table of alternatives that fits a domain.
#[derive(Debug)]
pub struct Shortlist {
    table: Table,
    /// Where its rows lie among the levels.
    pub alternatives: Alternatives,
    /// How many are to be chosen, if the user has said.
    pub top: Option<usize>,
    /// The column of each criterion, and the rest.
    given: Vec<usize>,
    others: Vec<usize>,
    /// The column that names the rows, if any does.
    names: Option<usize>,
    /// Where those names are numbers, the column that says in words what most rows are.
    titles: Option<usize>,
}

impl Shortlist {
    /// Reads a column for each criterion. The first other column that tells the rows apart names them.
    pub fn new(domain: &Domain, table: Table, top: Option<usize>) -> Result<Self, Error> {
        let alternatives = Alternatives::read(domain, &table)?;
        let given = Vec::from_iter(
            domain.criteria().iter().flat_map(|it| it.column(&table)).map(Column::index),
        );
        let others = Vec::from_iter(table.columns().filter(|it| !given.contains(&it.index())));
        let unfitness = |column: &Column| {
            let is_amount = column.kind() != Kind::Text
                && !column.cells().all(|it| it.bytes().all(|c| c.is_ascii_digit()));
            let distinct =
                HashSet::<_>::from_iter((0..table.rows()).filter_map(|row| column.value(row)));
            (is_amount, table.rows() - distinct.len())
        };
        let is_rating =
            |column: &Column| table.column("rating").is_some_and(|it| it.index() == column.index());
        let names = others
            .iter()
            .copied()
            .filter(|it| !is_rating(it))
            .min_by_key(unfitness)
            .map(Column::index);
        let is_wordy = |it: &Column| it.kind() == Kind::Text && 2 * unfitness(it).1 < table.rows();
        let titles =
            others.iter().copied().filter(is_wordy).min_by_key(unfitness).map(Column::index);
        let titles = titles.filter(|&at| Some(at) != names);
        let others = others.into_iter().map(Column::index).collect();
        Ok(Self { table, alternatives, top, given, others, names, titles })
    }

    /// What was skipped or assumed in reading it.
    pub fn notices(&self) -> Vec<Finding> {
        [self.table.notices(), self.alternatives.notices()].concat()
    }

    /// What people call a row: its id, and its title if it has one.
    pub fn name(&self, row: usize) -> String {
        let title = self.titles.and_then(|at| self.column(at).value(row));
        title.map_or_else(|| self.id(row), |title| format!("{} {title}", self.id(row)))
    }

    /// What programs call it.
    pub fn id(&self, row: usize) -> String {
        let name = self.names.and_then(|at| self.column(at).value(row));
        name.map_or_else(|| format!("line {}", self.table.line(row)), String::from)
    }

    /// A row's cell for each criterion, as it was written.
    pub fn cells(&self, row: usize) -> impl Iterator<Item = &str> {
        self.given.iter().map(move |&at| self.column(at).cell(row))
    }

    fn column(&self, index: usize) -> Column<'_> {
        self.table.columns().nth(index).expect("the index is that of one of its columns")
    }
}

/// A [`Shortlist`] as one knowledge base rates it.
#[derive(Clone, Debug)]
pub struct Ranking {
    /// The best rows, in order.
    pub decision: Decision,
    /// All that is known of each, for programs.
    pub sheet: Sheet,
    /// What people need of that.
    pub summary: Sheet,
    /// The very best, with their ranges.
    pub figure: Figure,
    /// Which are chosen, and which of them narrowly.
    pub verdict: String,
    /// The least change of the weights that would change the choice.
    pub firmness: String,
    /// The same for each criterion.
    pub reversals: Sheet,
}

impl Ranking {
    /// If `knowledge` is a consensus, `members` are its experts, whose own ranks stand beside it.
    pub(super) fn new(
        shortlist: &Shortlist,
        knowledge: &KnowledgeBase,
        values: &[ValueFunction],
        members: &[Arc<KnowledgeBase>],
    ) -> Self {
        let alternatives = &shortlist.alternatives;
        let (domain, scale) = (knowledge.domain(), knowledge.domain().scale());
        let decision = Decision::new(alternatives, knowledge, values, shortlist.top.unwrap_or(1));
        let own_ranks = |it: &Arc<_>| {
            ranks(&Vec::from_iter(alternatives.estimates(it).iter().map(|it| it.rating)))
        };
        let by_experts = Vec::from_iter(members.iter().map(own_ranks));
        let experts = || members.iter().map(|member| member.expert());
        let beside = if by_experts.len() <= SIDE_BY_SIDE { by_experts.len() } else { 0 };

        let mut columns = Vec::from_iter(
            ["rank", "alternative", "rating", "rating_low", "rating_high"].map(String::from),
        );
        columns.extend(
            criteria(domain)
                .chain(shortlist.top.map(|_| "p_top"))
                .chain(["rating_note"])
                .map(String::from),
        );
        columns.extend(experts().map(|name| format!("rank_{name}")));
        let others = shortlist.others.iter().map(|&at| shortlist.column(at));
        let others =
            Vec::from_iter(others.filter(|it| !columns.iter().any(|name| name == it.name())));
        let mut sheet =
            Sheet::new(columns.iter().map(String::as_str).chain(others.iter().map(|it| it.name())));
        let name = shortlist.names.map_or("alternative", |at| shortlist.column(at).name());
        let in_top =
            if decision.top > 1 { format!("in top {}", decision.top) } else { "is first".into() };
        let headings = ["rank", name, "rating", "range", &in_top].into_iter();
        let mut summary = Sheet::new(headings.chain(experts().take(beside)).chain(["note"]));

        for &Placing { row, rank, estimate, chance: p_top } in &decision.placings {
            let (start, note) = (
                [rank.into(), shortlist.name(row).into()],
                Cell::from(note(shortlist, domain, values, row)),
            );
            let ranks = || by_experts.iter().map(|ranks| Cell::from(ranks[row]));
            let mut cells = vec![rank.into(), shortlist.id(row).into()];
            cells.extend(estimate.parts().map(|amount| points(scale, amount)));
            cells.extend(shortlist.cells(row).map(Cell::from));
            cells.extend(
                shortlist.top.map(|_| Cell::fixed(p_top, 2)).into_iter().chain([note.clone()]),
            );
            sheet.push(
                cells.into_iter().chain(ranks()).chain(others.iter().map(|it| it.cell(row).into())),
            );
            let range = format!("{} to {}", scale.show(estimate.low), scale.show(estimate.high));
            let figures =
                [points(scale, estimate.rating), range.into(), text::right(&odds(p_top), 4).into()];
            summary
                .push(start.into_iter().chain(figures).chain(ranks().take(beside)).chain([note]));
        }
        let bar = |it: &Placing| {
            bar(&shortlist.name(it.row), it.estimate, scale.show(it.estimate.rating))
        };
        let bars = Bars(decision.placings.iter().take(DRAWN).map(bar).collect());
        let figure =
            Figure::new("The best alternatives", bars).note("with the range of one rating");

        let mut reversals = Sheet::new(["criterion", "importance", "would need", "for", "to pass"]);
        for &Reversal { criterion, from, to, enters, leaves } in &decision.reversals {
            let [from, to] = shares(from, to);
            let cells = [
                domain.criteria()[criterion].name.clone(),
                from,
                to,
                shortlist.name(enters),
                shortlist.name(leaves),
            ];
            reversals.push(cells.map(Cell::from));
        }
        let (verdict, firmness) =
            (verdict(shortlist, domain, &decision), firmness(shortlist, domain, &decision));
        Self { decision, sheet, summary, figure, verdict, firmness, reversals }
    }

    /// Adds the decision to a page, with what a reader must know before trusting it.
    pub(super) fn section(self, page: &mut Page, caveats: &[String]) {
        page.text(self.verdict).figure(self.figure).heading("The decision").text(self.firmness);
        page.text(
            "A range holds 95% of the single ratings that an expert would give, and so is wide. A chance \
             is about the mean of many such ratings, which is better known. A column named after an \
             expert is that expert's own rank.",
        );
        page.sheet(self.summary);
        if !caveats.is_empty() {
            page.heading("Before you adopt it");
            caveats.iter().for_each(|caveat| _ = page.text(caveat));
        }
        if !self.reversals.rows().is_empty() {
            page.heading("What would change the choice")
                .text("Each row changes one criterion's importance, and keeps the others in proportion.")
                .sheet(self.reversals);
        }
    }
}

/// A chance that was counted over a few hundred draws, and so is never said to be certain.
fn odds(share: f64) -> String {
    match share {
        ..0.01 => "<1%".into(),
        0.99.. => ">99%".into(),
        _ => text::percent(share),
    }
}

/// Two importances, with a decimal if they would otherwise look the same.
fn shares(from: f64, to: f64) -> [String; 2] {
    let decimals = usize::from(text::percent(from) == text::percent(to));
    [from, to].map(|share| format!("{:.decimals$}%", 100.0 * share))
}

/// The vetoes that apply to a row, its gaps, and the levels that stand in for values beyond them.
fn note(shortlist: &Shortlist, domain: &Domain, values: &[ValueFunction], row: usize) -> String {
    let criteria = domain.criteria().iter().zip(values);
    let notes = criteria.zip(shortlist.alternatives.point(row)).filter_map(
        |((criterion, value), position)| match position {
            None => Some(format!("unknown: {}", criterion.name)),
            Some(at) if value.is_veto(at.from) && value.is_veto(at.to) => {
                Some(format!("veto: {}", criterion.name))
            }
            Some(at) => {
                at.beyond.then(|| format!("{} as {}", criterion.name, criterion.levels[at.from]))
            }
        },
    );
    Vec::from_iter(notes).join("; ")
}

fn verdict(
    shortlist: &Shortlist,
    domain: &Domain,
    Decision { placings, top, .. }: &Decision,
) -> String {
    let Some(first) = placings.first() else { return "The table has no alternatives.".into() };
    let (all, (chosen, rest)) =
        (text::fixed(shortlist.table.rows() as f64, 0), placings.split_at(*top));
    let mut verdict = match top {
        1 => format!(
            "{} ranks first of {all}, at {}. The chance that it is the best is {}.",
            shortlist.name(first.row),
            words::estimate(domain.scale(), first.estimate),
            odds(first.chance),
        ),
        _ => format!(
            "The top {top} of {all} are {}.",
            text::listed(chosen.iter().map(|it| shortlist.name(it.row)), NAMED)
        ),
    };
    if rest.first().is_some_and(|next| next.rank == chosen[top - 1].rank) {
        verdict += " The last place is tied, and goes by the table's order.";
    }
    let named = |it: &Placing| format!("{} ({})", shortlist.name(it.row), odds(it.chance));
    let narrow = text::listed(
        chosen.iter().filter(|it| *top > 1 && it.chance < 1.0 - DOUBT).map(named),
        NAMED,
    );
    let close = text::listed(rest.iter().filter(|it| it.chance > DOUBT).map(named), NAMED);
    for (words, names) in [("Narrowly in", narrow), ("Close behind", close)] {
        verdict.extend((!names.is_empty()).then(|| format!(" {words}: {names}.")));
    }
    let is_cut = placings.len() < shortlist.table.rows();
    verdict.extend(is_cut.then(|| format!(" The best {} are listed.", placings.len())));
    verdict
}

fn firmness(shortlist: &Shortlist, domain: &Domain, decision: &Decision) -> String {
    let Some(&Reversal { criterion, from, to, enters, leaves }) = decision.reversals.first() else {
        return "No change of one criterion's importance would change the choice.".into();
    };
    let [from, to] = shares(from, to);
    format!(
        "The least change of weights that alters the choice: if {} had {to} of the importance, not {from}, {} would pass {}.",
        domain.criteria()[criterion].name,
        shortlist.name(enters),
        shortlist.name(leaves),
    )
}
