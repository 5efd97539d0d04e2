//! The problem domain: criteria, their levels, the rating scale, and what cannot occur.

mod criterion;
mod forbidden;
mod outline;
mod position;
mod quantity;
mod read;
mod rename;

use serde::{Deserialize, Serialize};

pub use criterion::Criterion;
use forbidden::Forbidden;
pub(crate) use outline::Outline;
pub use position::Position;
pub(crate) use quantity::Ladder;
pub(crate) use rename::Rename;

use super::Order;
use crate::Error;
use crate::data::{fold, parse_number};

/// Twice what an expert can weigh on one card, and within what plans are built for at once.
pub const MAX_CRITERIA: usize = 40;
/// Two criteria of this many levels already need a plan of 900 cases.
pub const MAX_LEVELS: usize = 30;
/// Every candidate case is checked against each forbidden combination.
const MAX_FORBIDDEN: usize = 1000;
/// The other columns of a sheet of ratings, which no criterion may be named after.
const RESERVED: [&str; 3] = ["case", "expert", "rating"];

/// One level of each criterion, as indexes in the domain's order.
pub type Case = Vec<usize>;

/// A real alternative: where it lies among each criterion's levels, or nothing for a gap.
pub(crate) type Point = Vec<Option<Position>>;

/// What an expert judges. A `Domain` is always valid: it has at least one case that can occur.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(try_from = "Draft", into = "Draft")]
pub struct Domain(Draft);

/// A domain before it is checked.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
struct Draft {
    title: String,
    #[serde(default, skip_serializing_if = "String::is_empty")]
    question: String,
    scale: Scale,
    criteria: Vec<Criterion>,
    forbidden: Vec<Forbidden>,
}

/// The range of ratings.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Scale {
    /// The worst rating.
    pub low: f64,
    /// The best rating.
    pub high: f64,
}

/// What is wrong with a draft, and in which part of it.
#[derive(Debug)]
struct Fault(Part, String);

impl std::fmt::Display for Fault {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        f.write_str(&self.1)
    }
}

#[derive(Clone, Copy, Debug)]
enum Part {
    Whole,
    Scale,
    Name(usize),
    Levels(usize),
    Forbidden(usize),
}

impl Domain {
    /// A commented domain for a user to edit into their own.
    pub const TEMPLATE: &str = include_str!("../../../assets/domain-template.toml");

    /// What the expert is asked, unless the domain has words of its own.
    pub(crate) const USUAL_QUESTION: &str = "How good is this case?";

    /// Ordered criteria `c1`, `c2`.. with levels numbered from 1, rated from 0 to 100.
    pub fn with_levels(counts: &[usize]) -> Result<Self, Error> {
        let criterion = |(&count, number): (&usize, usize)| Criterion {
            name: format!("c{number}"),
            levels: (1..=count.min(MAX_LEVELS + 1)).map(|level| level.to_string()).collect(),
            ordered: true,
            ..Criterion::default()
        };
        let draft = Draft {
            title: format!("{} criteria", counts.len()),
            question: String::new(),
            scale: Scale::PERCENT,
            criteria: counts.iter().zip(1..).map(criterion).collect(),
            forbidden: Vec::new(),
        };
        Self::try_from(draft).map_err(|fault| Error::setting(fault.1))
    }

    /// What is being judged.
    pub fn title(&self) -> &str {
        &self.0.title
    }

    /// The words that are put to the expert.
    pub fn question(&self) -> &str {
        if self.0.question.is_empty() { Self::USUAL_QUESTION } else { &self.0.question }
    }

    /// Each criterion and level that is declared a veto.
    pub fn vetoes(&self) -> impl Iterator<Item = (usize, usize)> {
        let criteria = self.criteria().iter().enumerate();
        criteria.flat_map(|(at, criterion)| criterion.veto.iter().map(move |&level| (at, level)))
    }

    /// Whether a case has a level that is declared a veto.
    pub fn is_vetoed(&self, case: &[usize]) -> bool {
        self.vetoes().any(|(criterion, level)| case.get(criterion) == Some(&level))
    }

    /// The range of ratings.
    pub fn scale(&self) -> Scale {
        self.0.scale
    }

    /// The criteria, in the order that a [`Case`] follows.
    pub fn criteria(&self) -> &[Criterion] {
        &self.0.criteria
    }

    /// The index of the criterion with this name, whatever its case and spacing.
    pub fn criterion(&self, name: &str) -> Option<usize> {
        self.0.criterion(name)
    }

    /// The number of levels of each criterion.
    pub fn level_counts(&self) -> Vec<usize> {
        self.criteria().iter().map(|criterion| criterion.levels.len()).collect()
    }

    /// The order that each criterion's levels are declared to have.
    pub fn orders(&self) -> Vec<Order> {
        self.criteria()
            .iter()
            .map(|it| if it.ordered { Order::Rising } else { Order::Free })
            .collect()
    }

    /// Whether any combination is ruled out.
    pub fn has_forbidden(&self) -> bool {
        !self.0.forbidden.is_empty()
    }

    /// The number of combinations of levels, forbidden ones included. It can pass any integer.
    pub fn size(&self) -> f64 {
        self.criteria().iter().map(|criterion| criterion.levels.len() as f64).product()
    }

    /// Refuses a case that does not have one level of each criterion.
    pub(super) fn check(&self, case: &[usize]) -> Result<(), Error> {
        let criteria = self.criteria();
        if case.len() != criteria.len() {
            let message = format!("a case has {} levels, not {}", criteria.len(), case.len());
            return Err(Error::input(message));
        }
        match criteria.iter().zip(case).find(|(of, level)| **level >= of.levels.len()) {
            Some((Criterion { name, levels, .. }, level)) => Err(Error::input(format!(
                "\"{name}\" has levels 0 to {}, and no level {level}",
                levels.len() - 1
            ))),
            None => Ok(()),
        }
    }

    /// Each criterion's name with the name of its level in `case`.
    pub fn describe<'a>(&'a self, case: &'a [usize]) -> impl Iterator<Item = (&'a str, &'a str)> {
        let criteria = self.criteria().iter().zip(case);
        criteria.map(|(criterion, &level)| (&*criterion.name, &*criterion.levels[level]))
    }
}

impl Draft {
    fn criterion(&self, name: &str) -> Option<usize> {
        let name = fold(name);
        let was = |it: &Criterion| it.former_names.iter().any(|former| fold(former) == name);
        let is = self.criteria.iter().position(|criterion| fold(&criterion.name) == name);
        is.or_else(|| self.criteria.iter().position(was))
    }

    fn check_criteria(&self) -> Result<(), Fault> {
        if !(1..=MAX_CRITERIA).contains(&self.criteria.len()) {
            let count = self.criteria.len();
            let message = format!("a domain has 1 to {MAX_CRITERIA} criteria, not {count}");
            return Err(Fault(Part::Whole, message));
        }
        for (index, criterion) in self.criteria.iter().enumerate() {
            let name = &criterion.name;
            let misnamed = |message| Err(Fault(Part::Name(index), message));
            if name.trim().is_empty() {
                return misnamed("a criterion needs a name".into());
            } else if RESERVED.contains(&fold(name).as_str()) {
                return misnamed(format!("\"{name}\" is a column of every sheet; rename it"));
            } else if self.criterion(name) != Some(index) {
                return misnamed(format!("two criteria are called \"{name}\"; rename one"));
            }
            criterion.check_levels().map_err(|message| Fault(Part::Levels(index), message))?;
        }
        Ok(())
    }
}

impl TryFrom<Draft> for Domain {
    type Error = Fault;

    fn try_from(draft: Draft) -> Result<Self, Fault> {
        if !draft.scale.is_sound() {
            let message = "the scale runs from a lower number to a higher one, as in [0, 100]";
            return Err(Fault(Part::Scale, message.into()));
        }
        draft.check_criteria()?;
        if draft.forbidden.len() > MAX_FORBIDDEN {
            let message = format!("a domain has at most {MAX_FORBIDDEN} forbidden combinations");
            return Err(Fault(Part::Forbidden(MAX_FORBIDDEN), message));
        }
        if let Some(index) = draft.forbidden.iter().position(|rule| !rule.fits(&draft.criteria)) {
            let message = "a forbidden combination names at least one criterion, with its levels";
            return Err(Fault(Part::Forbidden(index), message.into()));
        }
        let domain = Self(draft);
        if domain.forbidding(domain.vetoes()).first_case().is_none() {
            let message = "the forbidden combinations leave no case to rate; remove some";
            return Err(Fault(Part::Forbidden(domain.0.forbidden.len() - 1), message.into()));
        }
        Ok(domain)
    }
}

impl From<Domain> for Draft {
    fn from(domain: Domain) -> Self {
        domain.0
    }
}

impl Scale {
    const PERCENT: Self = Self { low: 0.0, high: 100.0 };

    /// The distance from the worst rating to the best.
    pub fn span(self) -> f64 {
        self.high - self.low
    }

    /// Whether it runs upward, by an amount that can be squared.
    pub fn is_sound(self) -> bool {
        (1e-9..1e15).contains(&self.span())
    }

    /// Reads a rating as a person typed it, and refuses one that is off the scale.
    pub fn parse(self, text: &str) -> Result<f64, Error> {
        let not_a_number = || {
            Error::input(format!("\"{}\" is not a rating; give a number from {self}", text.trim()))
        };
        let is_plain = text.trim().chars().all(|c| c.is_ascii_digit() || ".,+-−%".contains(c));
        self.check(parse_number(text).filter(|_| is_plain).ok_or_else(not_a_number)?)
    }

    /// Refuses a rating that is off the scale.
    pub fn check(self, rating: f64) -> Result<f64, Error> {
        let on_scale = (self.low..=self.high).contains(&rating);
        on_scale.then_some(rating).ok_or_else(|| {
            Error::input(format!("{rating} is off the scale; give a number from {self}"))
        })
    }

    /// The number of decimals that tell apart about a hundredth of the scale.
    pub fn decimals(self) -> usize {
        (1.5 - self.span().log10()).ceil().max(0.0) as usize
    }

    /// An estimate, written to about a hundredth of the scale.
    pub fn show(self, value: f64) -> String {
        let decimals = self.decimals();
        let unit = 10f64.powi(decimals as i32);
        // Adding zero turns a negative zero positive.
        format!("{:.decimals$}", (value * unit).round() / unit + 0.0)
    }

    /// A rating as a share of the scale, which is what networks learn.
    pub(super) fn score(self, rating: f64) -> f64 {
        (rating - self.low) / self.span()
    }

    /// The rating that a score stands for, kept on the scale.
    pub(super) fn rating(self, score: f64) -> f64 {
        (self.low + score * self.span()).clamp(self.low, self.high)
    }
}

impl std::fmt::Display for Scale {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(formatter, "{} to {}", self.low, self.high)
    }
}
