//! What a points table holds.

use crate::elicit::Ladder;
use crate::export::quantities::Place;
use crate::report::text;

/// The most points that a case can get.
pub const MAX_TOTAL: u32 = 100;

#[derive(Clone, Debug)]
pub struct PointsTable {
    pub title: String,
    /// What the points stand for: `rating`, `price`, `status = bad`.
    pub outcome: String,
    pub is_probability: bool,
    /// For a knowledge base, the question that its experts were asked.
    pub question: Option<String>,
    /// The outcome that each total stands for, from 0 to [`MAX_TOTAL`].
    pub by_total: Vec<f64>,
    /// For an event, the least total that reaches the model's threshold for a yes.
    pub yes_from: Option<usize>,
    /// The outcome of a case that is vetoed.
    pub worst: f64,
    pub items: Vec<Item>,
    /// The inputs that earn no points.
    pub left_out: Vec<String>,
    pub fidelity: Fidelity,
}

/// One input, and the points of each of its levels or bands.
#[derive(Clone, Debug)]
pub struct Item {
    pub name: String,
    pub rows: Vec<(Bin, Award)>,
    /// What marked a blank in training, besides the usual spellings: -999, say.
    pub markers: Vec<String>,
    /// For a criterion whose levels are quantities, where any other number lies among them.
    pub ladder: Option<Ladder>,
}

/// The values that one row of an item takes in.
#[derive(Clone, Debug, PartialEq)]
pub enum Bin {
    Level(String),
    /// Numbers from the first, and under the second. Either may be infinite.
    Band(f64, f64),
    Blank,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Award {
    Points(u32),
    /// The case gets the worst outcome and no points, whatever else it has.
    Veto,
}

/// How closely the table follows its model.
#[derive(Clone, Debug)]
pub struct Fidelity {
    /// The cases that it was measured on, in words that follow "on".
    pub cases: String,
    /// The mean and the greatest absolute difference, in the outcome's units.
    pub typical_gap: f64,
    pub worst_gap: f64,
    /// Spearman's correlation of the totals with the model's answers.
    pub rank_correlation: f64,
    /// The share of the variance of the model's answers that the table has.
    pub explained: f64,
    /// The pairs of inputs whose interactions the table misses most, the strongest first.
    pub interactions: Vec<[String; 2]>,
}

impl Fidelity {
    /// Below this share of the variance, the gaps are over a third of the spread of the answers.
    const FAITHFUL: f64 = 0.9;

    pub fn is_poor(&self) -> bool {
        self.explained < Self::FAITHFUL
    }
}

impl Award {
    pub fn points(self) -> u32 {
        if let Self::Points(points) = self { points } else { 0 }
    }
}

/// The points on a stretch of numbers: `points` at the number `start`, and `slope` more for each unit.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Line {
    pub start: f64,
    pub points: u32,
    pub slope: f64,
}

impl Item {
    pub fn has_veto(&self) -> bool {
        self.rows.iter().any(|row| row.1 == Award::Veto)
    }

    /// The line between two levels. There is none between a veto and its neighbour.
    pub fn line(&self, place: Place) -> Option<Line> {
        let Place::Between([(from, start), (to, end)]) = place else { return None };
        let [Award::Points(points), Award::Points(last)] = [from, to].map(|at| self.rows[at].1)
        else {
            return None;
        };
        Some(Line { start, points, slope: (f64::from(last) - f64::from(points)) / (end - start) })
    }

    /// Each text that stands for a blank, in lower case.
    pub fn blanks(&self) -> Vec<String> {
        let among_numbers = matches!(self.rows[0].0, Bin::Band(..)).then_some([".", "-"]);
        let usual = ["", "na", "n/a", "nan", "null", "?"]
            .into_iter()
            .chain(among_numbers.into_iter().flatten());
        let own = self.markers.iter().flat_map(|it| [it.to_lowercase(), format!("{it}.0")]);
        usual.map(String::from).chain(own).collect()
    }

    /// Whether two of its levels differ only in case, so that case must count in matching them.
    pub fn minds_case(&self) -> bool {
        let mut seen = std::collections::HashSet::new();
        !self.rows.iter().all(|(bin, _)| seen.insert(bin.to_string().to_lowercase()))
    }
}

impl PointsTable {
    /// Each vetoed level, with its input.
    pub fn vetoes(&self) -> impl Iterator<Item = (&str, &Bin)> {
        let rows = self.items.iter().flat_map(|item| item.rows.iter().map(move |row| (item, row)));
        rows.filter(|(_, row)| row.1 == Award::Veto).map(|(item, row)| (&*item.name, &row.0))
    }

    /// What people call one of its inputs.
    pub fn noun(&self) -> &'static str {
        if self.question.is_some() { "criterion" } else { "input" }
    }

    /// The heading of a column of outcomes.
    pub fn outcome_heading(&self) -> String {
        let name = text::printable(&self.outcome);
        if self.is_probability { format!("chance of {name}") } else { format!("predicted {name}") }
    }
}

impl std::fmt::Display for Bin {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        match *self {
            Self::Level(ref name) => f.write_str(name),
            Self::Band(f64::NEG_INFINITY, f64::INFINITY) => f.write_str("any number"),
            Self::Band(f64::NEG_INFINITY, under) => write!(f, "under {under}"),
            Self::Band(from, f64::INFINITY) => write!(f, "{from} and over"),
            Self::Band(from, under) => write!(f, "{from} to under {under}"),
            Self::Blank => f.write_str("(blank)"),
        }
    }
}
