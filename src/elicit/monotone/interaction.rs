//! Interactions among two or three criteria: "both", "the better of", "the middle of three".

use fearless_simd::prelude::*;
use serde::{Deserialize, Serialize};

use crate::math::graph::Tensor;
use crate::math::lanes::narrow::Vector;

/// A term of the network that takes one of three criteria's values, by least and greatest. Such a
/// lattice polynomial never falls when a value rises.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Interaction {
    pub operator: Operator,
    /// The criteria a, b and c. An interaction of two has c = b.
    pub criteria: [usize; 3],
}

/// Every lattice polynomial of three values.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Operator {
    /// min(a, b, c)
    Min,
    /// max(a, b, c)
    Max,
    /// The middle one of a, b and c.
    Median,
    /// min(a, max(b, c))
    MinOfMax,
    /// max(a, min(b, c))
    MaxOfMin,
}

/// The formulas are the same for numbers and for vectors of them.
macro_rules! evaluate {
    ($operator:expr, $values:expr) => {{
        let [a, b, c] = $values;
        let (low, high) = (b.min(c), b.max(c));
        match $operator {
            Operator::Min => a.min(low),
            Operator::Max => a.max(high),
            Operator::Median => a.max(low).min(high),
            Operator::MinOfMax => a.min(high),
            Operator::MaxOfMin => a.max(low),
        }
    }};
}

impl Operator {
    pub fn of(self, values: [f64; 3]) -> f64 {
        evaluate!(self, values)
    }

    pub fn of_tensors(self, values: [Tensor<'_>; 3]) -> Tensor<'_> {
        evaluate!(self, values)
    }

    #[inline(always)]
    pub fn of_vectors<S: Simd>(self, values: [Vector<S>; 3]) -> Vector<S> {
        evaluate!(self, values)
    }
}

impl Interaction {
    /// Every interaction among these criteria, each once.
    pub fn all(criteria: &[usize]) -> Vec<Self> {
        let mut all = Vec::new();
        let mut add = |operators: &[Operator], criteria| {
            all.extend(operators.iter().map(|&operator| Self { operator, criteria }));
        };
        for (first, &a) in criteria.iter().enumerate() {
            for (second, &b) in criteria.iter().enumerate().skip(first + 1) {
                add(&[Operator::Min, Operator::Max], [a, b, b]);
                for &c in &criteria[second + 1..] {
                    add(&[Operator::Min, Operator::Max, Operator::Median], [a, b, c]);
                    for rotated in [[a, b, c], [b, c, a], [c, a, b]] {
                        add(&[Operator::MinOfMax, Operator::MaxOfMin], rotated);
                    }
                }
            }
        }
        all
    }

    pub fn is_pair(&self) -> bool {
        self.criteria[1] == self.criteria[2]
    }
}
