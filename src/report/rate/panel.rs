//! A study's experts side by side, and their consensus.

use std::borrow::Cow;

use ndarray::Array2;
use serde_json::{Value, json};

use super::valuation::importance_figure;
use super::{Shortlist, Valuation, criteria, levels, points, words};
use crate::Finding;
use crate::elicit::{Dispute, Domain, Member, Order, Panel};
use crate::report::{Cell, Figure, Grid, Page, Sheet, text};

/// The most disputed cases that are listed.
const DISPUTES: usize = 10;
/// A sentence names so many experts, and counts the rest.
const NAMED: usize = 4;
/// Cut to less, a name says nothing.
const SHORTEST_NAME: usize = 5;
/// A figure with a row for each expert draws so many.
const DRAWN: usize = 40;

/// Agreements that differ by less are the same to two decimals.
const APART: f64 = 0.01;

/// A panel, with what its consensus values.
#[derive(Clone, Debug)]
pub struct Consensus {
    panel: Panel,
    /// What the panel as a whole values.
    pub valuation: Valuation,
}

impl Consensus {
    /// Works out the consensus's values.
    pub fn new(panel: Panel) -> Self {
        let members = panel.members.iter().map(|member| member.knowledge.clone()).collect();
        Self { valuation: Valuation { members, ..Valuation::new(panel.consensus.clone()) }, panel }
    }

    /// The experts, compared.
    pub fn panel(&self) -> &Panel {
        &self.panel
    }

    /// What matters to one of them.
    pub fn member_figure(&self, member: usize) -> Figure {
        let Member { name, values, .. } = &self.panel.members[member];
        importance_figure(self.domain(), name, values)
    }

    /// How far the experts agree, and who agrees least.
    pub fn verdict(&self) -> String {
        let experts = text::count(self.panel.members.len(), "expert");
        let Some(agreement) = self.panel.agreement else {
            return format!("Too few of the {experts} tell any cases apart to measure agreement.");
        };
        let how = match agreement {
            0.8.. => "agree closely",
            0.5.. => "agree in the main",
            0.2.. => "agree only loosely",
            _ => "do not agree",
        };
        let scored = self.panel.members.iter().filter_map(|it| Some((&it.name, it.agreement?)));
        // Nobody is furthest unless they stand apart from the next.
        let mut scored: Vec<_> = scored.collect();
        scored.sort_by(|a, b| a.1.total_cmp(&b.1));
        let furthest =
            scored.first().filter(|least| scored.len() > 2 && scored[1].1 - least.1 > APART);
        let apart = if self.panel.vetoed > 0 { ", where no veto applies" } else { "" };
        let furthest = furthest.map(|(name, _)| format!(" Furthest from the rest: {name}."));
        format!(
            "The {experts} {how}: two experts' ratings correlate by {agreement:.2} on average{apart}.{}",
            furthest.unwrap_or_default()
        )
    }

    /// Who was left out and why, whose ratings look like slips, and whose contradict a declared order.
    pub fn notices(&self) -> Vec<Finding> {
        let (left_out, scale) = (self.panel.left_out.iter(), self.domain().scale());
        let too_few =
            text::listed(left_out.clone().filter(|it| it.1.is_none()).map(|it| &it.0), NAMED);
        let mut notices = Vec::from_iter(
            (!too_few.is_empty()).then(|| format!("Left out for want of ratings: {too_few}.")),
        );
        notices.extend(left_out.filter_map(|(name, it)| {
            Some(words::scale_use(name, scale, (*it)?) + " They are left out.")
        }));
        let slips = self.panel.members.iter().filter(|member| !member.slips.is_empty());
        let slips = text::listed(
            slips.map(|it| format!("{} (case {})", it.name, text::listed(&it.slips, NAMED))),
            NAMED,
        );
        notices.extend(
            (!slips.is_empty()).then(|| format!("Left out, as they may be slips: {slips}.")),
        );
        for (at, criterion) in self.domain().criteria().iter().enumerate().filter(|it| it.1.ordered)
        {
            let dissenters = self.panel.members.iter().filter(|it| it.orders[at] != Order::Rising);
            let consensus =
                (self.panel.consensus.orders()[at] != Order::Rising).then_some("the consensus");
            let names = text::listed(
                consensus.into_iter().chain(dissenters.map(|member| &*member.name)),
                NAMED,
            );
            notices.extend((!names.is_empty()).then(|| {
                format!("The declared order of \"{}\" is freed for {names}.", criterion.name)
            }));
        }
        notices.into_iter().map(Finding::new).collect()
    }

    /// A row for each expert: their agreement with the rest, how much higher they rate, and the
    /// importance that they give each criterion. The criteria's names are cut to `room` in all.
    pub fn experts_sheet(&self, room: usize) -> Sheet {
        let room = (room / self.domain().criteria().len()).saturating_sub(2).max(SHORTEST_NAME);
        let columns = ["expert", "ratings", "agreement", "leniency"].map(Cow::from).into_iter();
        let cut = |name| if text::width(name) > room { text::cut(name, room) } else { name.into() };
        let mut sheet = Sheet::new(columns.chain(criteria(self.domain()).map(cut)));
        for member in &self.panel.members {
            let start = [
                member.name.as_str().into(),
                member.ratings.into(),
                Cell::estimate(member.agreement.unwrap_or(f64::NAN), 2),
                points(self.domain().scale(), member.leniency),
            ];
            let weights = member.values.iter().map(|it| Cell::estimate(it.importance.rating, 2));
            sheet.push(start.into_iter().chain(weights));
        }
        sheet
    }

    /// The cases on which the experts differ most, with the two ratings that are furthest apart.
    pub fn disputes_sheet(&self) -> Sheet {
        let (domain, scale) = (self.domain(), self.domain().scale());
        let columns = ["case", "mean", "spread", "lowest", "highest", "raters"].into_iter();
        let mut sheet = Sheet::new(columns.chain(criteria(domain)));
        for Dispute { case, number, ratings, raters, mean, spread } in
            self.panel.disputes.iter().take(DISPUTES).filter(|it| it.spread > 0.0)
        {
            let mut voices: Vec<_> = ratings.iter().zip(&self.panel.members).collect();
            voices.sort_by(|a, b| a.0.total_cmp(b.0));
            let [lowest, highest] =
                [voices[0], voices[voices.len() - 1]].map(|(&rating, member)| {
                    format!("{} ({})", scale.show(rating), member.name).into()
                });
            let start = [
                (*number).into(),
                points(scale, *mean),
                points(scale, *spread),
                lowest,
                highest,
                (*raters).into(),
            ];
            sheet.push(start.into_iter().chain(levels(domain, case)));
        }
        sheet
    }

    /// The whole report.
    pub fn page(&self, shortlist: Option<&Shortlist>) -> Page {
        let mut page = Page::new(format!("{}, as the panel rates them", self.domain().title()));
        let caveats = self.notices().into_iter().map(|notice| notice.message).collect();
        self.valuation.opening(&mut page, shortlist, caveats);
        page.text(self.verdict());
        page.heading("Experts").text(
            "Agreement is the correlation with the others' mean, and leniency how much higher the \
             expert rates. The rest is each criterion's importance.",
        );
        page.figure(self.weights_figure()).sheet(self.experts_sheet(usize::MAX));
        let disputes = self.disputes_sheet();
        if !disputes.rows().is_empty() {
            page.heading("Where they differ most").text(
                "Where an expert was not among a case's raters, their knowledge base speaks for them.",
            );
            page.sheet(disputes);
        }
        page.heading("The consensus").text(
            "It predicts the experts' mean rating, and its ranges hold one expert's. Each counts \
             the same, however many ratings they gave.",
        );
        page.text(words::learning(&self.panel.consensus, "mean rating"));
        self.valuation.sections(&mut page);
        page
    }

    /// The panel, for programs.
    pub fn json(&self, shortlist: Option<&Shortlist>) -> Value {
        json!({
            "agreement": self.panel.agreement,
            "experts": self.experts_sheet(usize::MAX).json(),
            "left_out": Vec::from_iter(self.panel.left_out.iter().map(|(name, _)| name)),
            "disputes": self.disputes_sheet().json(),
            "consensus": self.valuation.json(shortlist),
        })
    }

    fn weights_figure(&self) -> Figure {
        let members = &self.panel.members[..self.panel.members.len().min(DRAWN)];
        let columns: Vec<String> = criteria(self.domain()).map(String::from).collect();
        let weight = |(member, at): (usize, usize)| members[member].values[at].importance.rating;
        let grid = Grid {
            values: Array2::from_shape_fn((members.len(), columns.len()), weight),
            rows: members.iter().map(|member| member.name.clone()).collect(),
            columns,
            unit: "importance".into(),
            ..Grid::default()
        };
        let is_cut = self.panel.members.len() > DRAWN;
        let note = if is_cut { format!("the first {DRAWN}") } else { String::new() };
        Figure::new("What matters to each expert", grid).note(note)
    }

    fn domain(&self) -> &Domain {
        self.panel.consensus.domain()
    }
}
