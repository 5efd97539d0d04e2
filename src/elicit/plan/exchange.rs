//! D-efficient plans by coordinate exchange (Meyer and Nachtsheim 1995), for domains where every
//! orthogonal plan holds a forbidden case.

use ndarray::{Array1, Array2};

use crate::elicit::{Case, Domain, Random};

/// Added to the diagonal of X′X, so that it has an inverse before the plan has enough cases.
const RIDGE: f64 = 1e-6;
/// An exchange must raise a case's leverage by this factor, which rounding errors cannot.
const REAL_GAIN: f64 = 1.0 + 1e-6;
/// Plans settle within a few passes; the rest gain hundredths of a percent.
const PASSES: usize = 8;
/// Fresh cases tried for each place in each pass. They cross gaps that one level at a time cannot.
const JUMPS: usize = 4;

/// The main-effects model: a constant, and an indicator for each level but a criterion's first.
pub struct MainEffects {
    /// For each criterion and level, its indicator's index. A level that cannot occur has none.
    indicators: Vec<Vec<Option<usize>>>,
    count: usize,
    /// ln det(X′X / N) of a balanced orthogonal plan.
    ideal: f64,
}

impl MainEffects {
    pub fn of(domain: &Domain, random: &mut Random) -> Self {
        let mut effects = Self { indicators: Vec::new(), count: 1, ideal: 0.0 };
        for (criterion, levels) in domain.level_counts().into_iter().enumerate() {
            let occurs =
                |&level: &usize| domain.case_with(Some((criterion, level)), random).is_some();
            let possible: Vec<usize> = (0..levels).filter(occurs).collect();
            let mut indicators = vec![None; levels];
            for &level in possible.iter().skip(1) {
                indicators[level] = Some(effects.count);
                effects.count += 1;
            }
            effects.indicators.push(indicators);
            effects.ideal -= possible.len() as f64 * (possible.len().max(1) as f64).ln();
        }
        effects
    }

    /// The places of the ones in a case's row of X.
    fn row(&self, case: &[usize]) -> Vec<usize> {
        let indicators = case.iter().zip(&self.indicators).filter_map(|(&level, of)| of[level]);
        std::iter::once(0).chain(indicators).collect()
    }

    /// D-efficiency: 1 for a balanced orthogonal plan, and 0 if some effects cannot be told apart.
    pub fn efficiency(&self, cases: &[Case]) -> f64 {
        let information = Information::of(self, cases);
        if information
            .inverse
            .diag()
            .iter()
            .any(|&variance| variance * RIDGE > 0.5 / self.count as f64)
        {
            return 0.0;
        }
        let per_effect = (information.log_determinant - self.ideal) / self.count as f64;
        (per_effect.exp() / cases.len() as f64).min(1.0)
    }

    /// Replaces each case in turn by the one that adds most to det(X′X), until none changes.
    pub fn exchange(&self, domain: &Domain, cases: &mut [Case], random: &mut Random) {
        for _ in 0..PASSES {
            let mut information = Information::of(self, cases);
            let mut changed = false;
            for case in cases.iter_mut() {
                information.add(&self.row(case), -1.0);
                let before = case.clone();
                let leverage = |case: &Case| information.leverage(&self.row(case));
                for jump in (0..JUMPS).map(|_| domain.random_case(random)) {
                    if leverage(&jump) > leverage(case) * REAL_GAIN {
                        *case = jump;
                    }
                }
                self.climb(domain, case, &information);
                changed |= *case != before;
                information.add(&self.row(case), 1.0);
            }
            if !changed {
                break;
            }
        }
    }

    /// Moves each criterion of `case` to the allowed level that gives it most leverage.
    fn climb(&self, domain: &Domain, case: &mut Case, information: &Information) {
        let inverse = &information.inverse;
        for (criterion, indicators) in self.indicators.iter().enumerate() {
            let mut others = self.row(case);
            others.retain(|&index| Some(index) != indicators[case[criterion]]);
            let base = information.leverage(&others);
            let with = |at: usize| {
                inverse[[at, at]]
                    + 2.0 * others.iter().map(|&other| inverse[[at, other]]).sum::<f64>()
            };
            let leverage = |level: usize| base + indicators[level].map_or(0.0, with);
            for level in 0..indicators.len() {
                let held = std::mem::replace(&mut case[criterion], level);
                if leverage(level) <= leverage(held) * REAL_GAIN || !domain.allows(case) {
                    case[criterion] = held;
                }
            }
        }
    }
}

/// (X′X)⁻¹ and ln det(X′X), kept up to date as cases come and go.
struct Information {
    inverse: Array2<f64>,
    log_determinant: f64,
}

impl Information {
    fn of(effects: &MainEffects, cases: &[Case]) -> Self {
        let log_determinant = effects.count as f64 * RIDGE.ln();
        let mut information = Self { inverse: Array2::eye(effects.count) / RIDGE, log_determinant };
        cases.iter().for_each(|case| information.add(&effects.row(case), 1.0));
        information
    }

    /// x′(X′X)⁻¹x. Adding the case multiplies the determinant by one more than this.
    fn leverage(&self, row: &[usize]) -> f64 {
        row.iter().flat_map(|&a| row.iter().map(move |&b| self.inverse[[a, b]])).sum()
    }

    /// Sherman and Morrison's update, for `times` more of a case.
    fn add(&mut self, row: &[usize], times: f64) {
        let growth = 1.0 + times * self.leverage(row);
        let pull = row
            .iter()
            .fold(Array1::zeros(self.inverse.nrows()), |sum, &at| sum + self.inverse.row(at));
        for (mut line, &weight) in self.inverse.rows_mut().into_iter().zip(&pull) {
            line.scaled_add(-times * weight / growth, &pull);
        }
        self.log_determinant += growth.ln();
    }
}
