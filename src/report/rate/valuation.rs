//! What a knowledge base values, whether it is one expert's or a panel's.

use std::sync::Arc;

use serde_json::json;

use super::{Ranking, Shortlist, bar, points, words};
use crate::elicit::{Criterion, Domain, Estimate, KnowledgeBase, Reversal, ValueFunction};
use crate::explain::Rules;
use crate::report::explain::{rules_section, words::signed};
use crate::report::text;
use crate::report::{Bar, Bars, Block, Cell, Figure, Ink, Page, Sheet};

/// A knowledge base, with each criterion's importance, value curve and vetoes.
#[derive(Clone, Debug)]
pub struct Valuation {
    /// The knowledge base.
    pub knowledge: Arc<KnowledgeBase>,
    pub(super) values: Vec<ValueFunction>,
    /// If it is a consensus, the knowledge base of each of its experts.
    pub(super) members: Vec<Arc<KnowledgeBase>>,
}

impl Valuation {
    /// Works out the values, which takes some milliseconds.
    pub fn new(knowledge: Arc<KnowledgeBase>) -> Self {
        Self { values: knowledge.values(), knowledge, members: Vec::new() }
    }

    /// A bar for each criterion.
    pub fn importance_figure(&self) -> Figure {
        importance_figure(self.knowledge.domain(), self.knowledge.expert(), &self.values)
    }

    /// One criterion's value curve: what each level adds to an average case.
    pub fn curve_figure(&self, criterion: usize) -> Figure {
        let (domain, value) = (self.knowledge.domain(), &self.values[criterion]);
        let Criterion { name, levels, .. } = &domain.criteria()[criterion];
        let bar = |(level, &worth): (usize, &Estimate)| {
            let veto = if value.is_veto(level) { "veto " } else { "" };
            let text = format!("{veto}{}", signed(worth.rating, domain.scale().decimals()));
            let ink = if worth.rating < 0.0 { Ink::Bad } else { Ink::Good };
            Bar { ink, ..bar(&levels[level], worth, text) }
        };
        Figure::new(name, Bars(value.part_worths.iter().enumerate().map(bar).collect()))
            .note("points added")
    }

    /// The criterion that matters most, then each veto and each order that was given up.
    pub fn remarks(&self) -> Vec<String> {
        let scale = self.knowledge.domain().scale();
        let weight = |value: &ValueFunction| value.importance.rating;
        let chief = self.criteria().max_by(|a, b| weight(a.1).total_cmp(&weight(b.1)));
        let mut remarks = Vec::from_iter(chief.map(|(criterion, value)| match weight(value) {
            0.0 => "No criterion makes a difference to the ratings.".into(),
            share => format!("{} matters most, with {}.", criterion.name, text::percent(share)),
        }));
        remarks.extend(words::freed_orders(&self.knowledge));
        for (Criterion { name, levels, .. }, value) in self.criteria() {
            remarks.extend(value.vetoes.iter().map(|veto| {
                let (level, ceiling) = (&levels[veto.level], scale.show(veto.ceiling));
                match veto.ceiling > scale.low {
                    true => format!(
                        "{name} = {level} is a veto: no case with it gets above about {ceiling}."
                    ),
                    false => {
                        format!("{name} = {level} is a veto: any case with it gets {ceiling}.")
                    }
                }
            }));
        }
        remarks.extend(words::interactions(&self.knowledge));
        remarks
    }

    /// Some real alternatives, best first.
    pub fn rank(&self, shortlist: &Shortlist) -> Ranking {
        Ranking::new(shortlist, &self.knowledge, &self.values, &self.members)
    }

    /// Opens a page with the decision, if there are alternatives, and what to know before trusting it.
    pub(super) fn opening(
        &self,
        page: &mut Page,
        shortlist: Option<&Shortlist>,
        mut caveats: Vec<String>,
    ) {
        let Some(shortlist) = shortlist else {
            page.text(self.remarks().remove(0)).figure(self.importance_figure());
            return caveats.into_iter().for_each(|caveat| _ = page.text(caveat));
        };
        caveats.extend(words::freed_orders(&self.knowledge));
        caveats.extend(shortlist.alternatives.notices().iter().map(|it| it.message.clone()));
        self.rank(shortlist).section(page, &caveats);
        page.heading("How far to trust the ratings");
    }

    /// Adds the values, the rules and a what-if to a page.
    pub(super) fn sections(&self, page: &mut Page) {
        page.heading("What matters").text(
            "Importance is a criterion's share of all the swings from worst level to best, among the \
             cases to which no veto applies. Ranges are 95% intervals.",
        );
        self.remarks().into_iter().for_each(|remark| _ = page.text(remark));
        let figure = self.importance_figure();
        if !page.blocks.contains(&Block::Figure(figure.clone())) {
            page.figure(figure);
        }
        page.sheet(self.importance_sheet());
        page.heading("Value curves").text("What each level adds to the rating of an average case.");
        (0..self.values.len()).for_each(|criterion| _ = page.figure(self.curve_figure(criterion)));
        page.sheet(self.part_worths_sheet());
        if let Some(rules) = Rules::find(&*self.knowledge, None, &|_| true) {
            rules_section(page, &*self.knowledge, &rules);
        }
        self.what_if_section(page);
    }

    /// The values and the ranking, for programs.
    pub(super) fn json(&self, shortlist: Option<&Shortlist>) -> serde_json::Value {
        let ranking = shortlist.map(|it| self.rank(it));
        let reversal = |(shortlist, it): (&Shortlist, &Reversal)| {
            let criterion = &self.knowledge.domain().criteria()[it.criterion].name;
            let [enters, leaves] = [it.enters, it.leaves].map(|row| shortlist.id(row));
            json!({"criterion": criterion, "from": it.from, "to": it.to, "enters": enters, "leaves": leaves})
        };
        let reversals = shortlist.zip(ranking.as_ref()).map(|(shortlist, ranking)| {
            Vec::from_iter(ranking.decision.reversals.iter().map(|it| reversal((shortlist, it))))
        });
        json!({
            "method": self.knowledge.params().method,
            "importance": self.importance_sheet().json(),
            "values": self.part_worths_sheet().json(),
            "remarks": self.remarks(),
            "ranking": ranking.as_ref().map(|it| it.sheet.json()),
            "reversals": reversals,
        })
    }

    fn what_if_section(&self, page: &mut Page) {
        let (domain, case) = (self.knowledge.domain(), self.knowledge.middling_case());
        let levels: Vec<_> =
            domain.describe(&case).map(|it| format!("{} = {}", it.0, it.1)).collect();
        let estimate = self.knowledge.estimate_each(std::slice::from_ref(&case))[0];
        page.heading("What if").text(format!(
            "A middling case gets {}: {}.",
            words::estimate(domain.scale(), estimate),
            levels.join(", ")
        ));
        let mut sheet = Sheet::new(["if", "were", "rating", "low", "high"]);
        for (at, criterion) in domain.criteria().iter().enumerate() {
            for (level, name) in criterion.levels.iter().enumerate().filter(|it| it.0 != case[at]) {
                let mut other = case.clone();
                other[at] = level;
                if domain.allows(&other) {
                    let estimate = self.knowledge.estimate_each(&[other])[0];
                    let names = [&criterion.name, name].map(|name| name.as_str().into());
                    sheet.push(names.into_iter().chain(self.cells(estimate)));
                }
            }
        }
        page.sheet(sheet);
    }

    fn importance_sheet(&self) -> Sheet {
        let mut sheet = Sheet::new(["criterion", "importance", "low", "high"]);
        for (criterion, value) in self.criteria() {
            let shares = value.importance.parts().map(|share| Cell::fixed(share, 2));
            sheet.push([criterion.name.as_str().into()].into_iter().chain(shares));
        }
        sheet
    }

    /// The numbers of every value curve.
    fn part_worths_sheet(&self) -> Sheet {
        let mut sheet = Sheet::new(["criterion", "level", "adds", "low", "high", "note"]);
        for (criterion, value) in self.criteria() {
            for (level, &worth) in value.part_worths.iter().enumerate() {
                let names =
                    [&criterion.name, &criterion.levels[level]].map(|it| it.as_str().into());
                let note = value.is_veto(level).then_some("veto").into();
                sheet.push(names.into_iter().chain(self.cells(worth)).chain([note]));
            }
        }
        sheet
    }

    fn cells(&self, estimate: Estimate) -> [Cell; 3] {
        estimate.parts().map(|amount| points(self.knowledge.domain().scale(), amount))
    }

    fn criteria(&self) -> impl Iterator<Item = (&Criterion, &ValueFunction)> {
        self.knowledge.domain().criteria().iter().zip(&self.values)
    }
}

pub(super) fn importance_figure(domain: &Domain, expert: &str, values: &[ValueFunction]) -> Figure {
    let bar = |(criterion, value): (&Criterion, &ValueFunction)| {
        let veto = if value.vetoes.is_empty() { "" } else { "veto, " };
        bar(
            &criterion.name,
            value.importance,
            format!("{veto}{}", text::percent(value.importance.rating)),
        )
    };
    let bars = domain.criteria().iter().zip(values).map(bar);
    Figure::new(format!("What matters to {expert}"), Bars(bars.collect()))
}
