//! A computation graph: a model's arithmetic as a list of a few kinds of operation on matrices.
//!
//! A model is lowered to a graph once, and each exporter prints the graph. Every value is a matrix
//! with a row for each case, or one row that stands for all. Operations broadcast as NumPy's do.

use std::cell::RefCell;
use std::ops::{Add, Div, Mul, Range, Sub};

use ndarray::Array2;
use serde::Serialize;

/// A value's place in its graph. An operation uses only values before its own.
pub type Id = usize;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
pub enum Unary {
    Exp,
    Sqrt,
    /// The logistic function.
    Sigmoid,
    /// The whole part of a number that is not negative.
    Floor,
    /// 1 for NaN, and otherwise 0.
    IsGap,
    /// 0 for NaN, and otherwise the number.
    ZeroGap,
    /// The running total down each column.
    CumSum,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
pub enum Binary {
    Add,
    Sub,
    Mul,
    Div,
    Min,
    Max,
    /// 1 where the first is less, and otherwise 0.
    Less,
}

#[derive(Clone, Debug)]
pub enum Op {
    /// One column of the cases: a number or a level's index, and NaN for a gap.
    Input(usize),
    Constant(Array2<f64>),
    Unary(Unary, Id),
    Binary(Binary, Id, Id),
    /// Each row folded into one number, by `Add`, `Min` or `Max`.
    Reduce(Binary, Id),
    MatMul(Id, Id),
    /// The rows of the first that the second lists.
    Gather(Id, Id),
    /// The rows of the first at which the second is not zero.
    Compress(Id, Id),
    Slice(Id, Range<usize>),
    /// Side by side.
    Concat(Vec<Id>),
    /// The same numbers in row order, in rows of this width.
    Reshape(Id, usize),
}

#[derive(Debug, Default)]
pub struct Graph(RefCell<Vec<Op>>);

/// A value in a graph that is being built. Arithmetic on it adds operations to the graph.
#[derive(Clone, Copy, Debug)]
pub struct Tensor<'g> {
    graph: &'g Graph,
    pub id: Id,
    pub width: usize,
}

impl Graph {
    pub fn input(&self, column: usize) -> Tensor<'_> {
        self.push(Op::Input(column), 1)
    }

    pub fn constant(&self, values: Array2<f64>) -> Tensor<'_> {
        let width = values.ncols();
        self.push(Op::Constant(values), width)
    }

    /// A constant of one row.
    pub fn row(&self, values: impl IntoIterator<Item = f64>) -> Tensor<'_> {
        self.constant(ndarray::Array1::from_iter(values).insert_axis(ndarray::Axis(0)))
    }

    pub fn concat<'g>(&'g self, parts: impl IntoIterator<Item = Tensor<'g>>) -> Tensor<'g> {
        match &Vec::from_iter(parts)[..] {
            &[only] => only,
            parts => self.push(
                Op::Concat(parts.iter().map(|it| it.id).collect()),
                parts.iter().map(|it| it.width).sum(),
            ),
        }
    }

    pub fn into_ops(self) -> Vec<Op> {
        self.0.into_inner()
    }

    fn push(&self, op: Op, width: usize) -> Tensor<'_> {
        let mut ops = self.0.borrow_mut();
        ops.push(op);
        Tensor { graph: self, id: ops.len() - 1, width }
    }
}

/// A tensor, or a number that stands for one.
pub trait Operand<'g>: Copy {
    fn within(self, graph: &'g Graph) -> Tensor<'g>;
}

impl<'g> Operand<'g> for Tensor<'g> {
    fn within(self, _: &'g Graph) -> Self {
        self
    }
}

impl<'g> Operand<'g> for f64 {
    fn within(self, graph: &'g Graph) -> Tensor<'g> {
        graph.row([self])
    }
}

impl<'g> Tensor<'g> {
    pub fn graph(self) -> &'g Graph {
        self.graph
    }

    pub fn map(self, function: Unary) -> Self {
        self.graph.push(Op::Unary(function, self.id), self.width)
    }

    pub fn zip(self, function: Binary, other: impl Operand<'g>) -> Self {
        let other = other.within(self.graph);
        self.graph.push(Op::Binary(function, self.id, other.id), self.width.max(other.width))
    }

    pub fn min(self, other: impl Operand<'g>) -> Self {
        self.zip(Binary::Min, other)
    }

    pub fn max(self, other: impl Operand<'g>) -> Self {
        self.zip(Binary::Max, other)
    }

    pub fn clamp(self, low: impl Operand<'g>, high: impl Operand<'g>) -> Self {
        self.max(low).min(high)
    }

    /// 1 - x: the complement of a probability, or the negation of a truth.
    pub fn complement(self) -> Self {
        self.graph.row([1.0]) - self
    }

    /// With this value in place of each NaN.
    pub fn or(self, value: impl Operand<'g>) -> Self {
        self.map(Unary::ZeroGap) + self.map(Unary::IsGap) * value
    }

    pub fn reduce(self, function: Binary) -> Self {
        self.graph.push(Op::Reduce(function, self.id), 1)
    }

    pub fn sum(self) -> Self {
        self.reduce(Binary::Add)
    }

    pub fn mean(self) -> Self {
        self.sum() / self.width as f64
    }

    pub fn dot(self, matrix: Array2<f64>) -> Self {
        let matrix = self.graph.constant(matrix);
        self.graph.push(Op::MatMul(self.id, matrix.id), matrix.width)
    }

    pub fn gather(self, rows: Self) -> Self {
        self.graph.push(Op::Gather(self.id, rows.id), self.width)
    }

    /// The rows of `table` that this lists.
    pub fn look_up(self, table: Array2<f64>) -> Self {
        self.graph.constant(table).gather(self)
    }

    pub fn compress(self, kept: Self) -> Self {
        self.graph.push(Op::Compress(self.id, kept.id), self.width)
    }

    pub fn columns(self, range: Range<usize>) -> Self {
        let width = range.len();
        if width == self.width { self } else { self.graph.push(Op::Slice(self.id, range), width) }
    }

    pub fn column(self, at: usize) -> Self {
        self.columns(at..at + 1)
    }

    pub fn reshape(self, width: usize) -> Self {
        self.graph.push(Op::Reshape(self.id, width), width)
    }
}

macro_rules! arithmetic {
    ($($name:ident $method:ident),*) => {$(
        impl<'g, T: Operand<'g>> $name<T> for Tensor<'g> {
            type Output = Self;

            fn $method(self, other: T) -> Self {
                self.zip(Binary::$name, other)
            }
        }
    )*};
}

arithmetic!(Add add, Sub sub, Mul mul, Div div);
