//! A scorecard: bins for each input, whole points for each bin, and a line from the total to the target.

use ndarray::{ArrayView1, ArrayView2};

use super::additive::{Term, backfit, means, whole_points};
use super::bands;
use super::brief::Brief;
use super::table::{Award, Bin, MAX_TOTAL};
use crate::explain::InputKind;
use crate::math::mean;

/// Two bands are merged if that costs less than this share of the variance.
const MERGE_SLACK: f64 = 2e-4;
/// Or less than this many times the variance of a residual, which chance alone would often give.
const CHANCE_SLACK: f64 = 6.0;

pub struct Card {
    pub binnings: Vec<Binning>,
    pub terms: Vec<Term>,
    pub points: Vec<Vec<u32>>,
    /// The target at a total of zero, and what each point adds.
    line: (f64, f64),
}

impl Card {
    /// Fits the targets of the cases that have any weight, starting from fine bands.
    pub fn fit(
        mut binnings: Vec<Binning>,
        brief: &Brief,
        cases: ArrayView2<f64>,
        targets: &[f64],
        weights: &[f64],
    ) -> Self {
        let mean = |values: &[f64]| means(std::iter::repeat(0), 1, values, weights)[0].value;
        let product = |a: &[f64], b: &[f64]| {
            (0..weights.len()).map(|at| weights[at] * a[at] * b[at]).sum::<f64>()
        };
        // Centred, so that a bin with no case has an average effect.
        let centre = mean(targets);
        let targets = Vec::from_iter(targets.iter().map(|target| target - centre));
        let fitted = |binnings: &[Binning]| {
            let mut terms = Vec::from_iter(binnings.iter().map(|it| it.term(cases, brief)));
            let residuals = backfit(&mut terms, &targets, weights);
            (terms, residuals)
        };
        let (terms, residuals) = fitted(&binnings);
        let freedom = weights
            .iter()
            .filter(|&&it| it > 0.0)
            .count()
            .saturating_sub(terms.iter().map(|it| it.effects.len() - 1).sum());
        let slack = (MERGE_SLACK * product(&targets, &targets))
            .max(CHANCE_SLACK * product(&residuals, &residuals) / freedom.max(1) as f64);
        for (binning, term) in binnings.iter_mut().zip(terms).filter(|it| it.0.levels.is_none()) {
            let mut fine = means(term.bins.iter().copied(), term.effects.len(), &targets, weights);
            fine.iter_mut().zip(&term.effects).for_each(|(band, effect)| band.value = *effect);
            fine.truncate(term.ordered);
            binning.cuts = bands::merged(std::mem::take(&mut binning.cuts), fine, slack);
        }
        let (terms, _) = fitted(&binnings);
        let card =
            Self { points: whole_points(&terms, MAX_TOTAL), binnings, terms, line: (0.0, 0.0) };

        // The line is fitted after the rounding.
        let totals = Vec::from_iter(
            cases.rows().into_iter().map(|case| f64::from(card.total(case).unwrap_or(0))),
        );
        let middle = mean(&totals);
        let totals = Vec::from_iter(totals.iter().map(|total| total - middle));
        let slope = product(&totals, &targets) / product(&totals, &totals).max(f64::MIN_POSITIVE);
        Self { line: (centre - slope * middle, slope), ..card }
    }

    /// A case's points, unless it is vetoed.
    pub fn total(&self, case: ArrayView1<f64>) -> Option<u32> {
        self.binnings
            .iter()
            .zip(&self.points)
            .map(|(it, points)| it.points(case[it.input], points))
            .sum()
    }

    pub fn target(&self, total: u32) -> f64 {
        self.line.0 + self.line.1 * f64::from(total)
    }
}

/// How one input's values fall into bins.
#[derive(Clone)]
pub struct Binning {
    pub input: usize,
    /// Its levels that are no veto, if it has levels.
    levels: Option<Vec<usize>>,
    cuts: Vec<f64>,
    /// Whether there is a last bin for blanks.
    has_blanks: bool,
}

impl Binning {
    pub fn new(kind: &InputKind, input: usize, brief: &Brief, cases: ArrayView2<f64>) -> Self {
        let has_blanks = cases.column(input).iter().any(|value| value.is_nan());
        match kind {
            InputKind::Levels { levels, .. } => Self {
                input,
                levels: Some(brief.open_levels(input, levels.len())),
                cuts: Vec::new(),
                has_blanks,
            },
            InputKind::Number { .. } => Self {
                input,
                levels: None,
                cuts: bands::fine_cuts(cases.column(input).iter().copied()),
                has_blanks,
            },
        }
    }

    /// The number of bins, but for that of blanks.
    fn filled(&self) -> usize {
        self.levels.as_ref().map_or(self.cuts.len() + 1, Vec::len)
    }

    /// What a value earns, given each bin's points. Between two levels it earns in proportion, and a
    /// blank that has no bin earns the mean.
    pub fn points(&self, value: f64, points: &[u32]) -> Option<u32> {
        let of = |value: f64| Some(f64::from(*points.get(self.bin(value)?)?));
        let exact = match &self.levels {
            _ if value.is_nan() => of(value).unwrap_or(mean(points.iter().map(|&it| it.into()))),
            Some(_) => of(value)? + value.fract() * (of(value.ceil())? - of(value)?),
            None => of(value)?,
        };
        Some(exact.round() as u32)
    }

    /// A value's bin. There is none for a veto.
    fn bin(&self, value: f64) -> Option<usize> {
        match (value, &self.levels) {
            (value, _) if value.is_nan() => Some(self.filled()),
            (level, Some(levels)) => levels.binary_search(&(level as usize)).ok(),
            (value, None) => Some(self.cuts.partition_point(|&cut| cut <= value)),
        }
    }

    fn term(&self, cases: ArrayView2<f64>, brief: &Brief) -> Term {
        Term {
            bins: cases.column(self.input).iter().filter_map(|&value| self.bin(value)).collect(),
            effects: vec![0.0; self.filled() + usize::from(self.has_blanks)],
            ordered: self.filled(),
            direction: brief.directions[self.input],
        }
    }

    /// Its rows of the table. Neighbouring bands with the same points become one.
    pub fn rows(&self, kind: &InputKind, points: &[u32]) -> Vec<(Bin, Award)> {
        let mut rows: Vec<(Bin, Award)> = Vec::new();
        if let (InputKind::Levels { levels, .. }, Some(open)) = (kind, &self.levels) {
            let award = |at: usize| {
                open.binary_search(&at).map_or(Award::Veto, |bin| Award::Points(points[bin]))
            };
            rows.extend(
                levels.iter().enumerate().map(|(at, name)| (Bin::Level(name.clone()), award(at))),
            );
        } else {
            let ends = [&[f64::NEG_INFINITY], &self.cuts[..], &[f64::INFINITY]].concat();
            for (&[from, under], award) in
                ends.array_windows().zip(points.iter().copied().map(Award::Points))
            {
                match rows.last_mut() {
                    Some((Bin::Band(_, end), last)) if *last == award => *end = under,
                    _ => rows.push((Bin::Band(from, under), award)),
                }
            }
        }
        rows.extend(points.get(self.filled()).map(|&points| (Bin::Blank, Award::Points(points))));
        rows
    }
}
