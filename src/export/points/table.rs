//! What a points table holds.

use crate::report::text;

/// The most points that a case can get.
pub const MAX_TOTAL: u32 = 100;

#[derive(Clone, Debug)]
pub struct PointsTable {
    pub title: String,
    /// What the points stand for: `rating`, `price`, `status = bad`.
    pub outcome: String,
    pub is_probability: bool,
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

impl Item {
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
