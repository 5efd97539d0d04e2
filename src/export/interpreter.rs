//! A plain interpreter of graphs, to test lowering with.

use ndarray::{Array2, ArrayView2, Axis, Zip, concatenate, s};

use crate::math::graph::{Binary, Op, Unary};

/// The value of every operation, for these cases.
pub fn run(ops: &[Op], cases: ArrayView2<f64>) -> Vec<Array2<f64>> {
    let mut values: Vec<Array2<f64>> = Vec::new();
    for op in ops {
        values.push(match op {
            Op::Input(at) => cases.slice(s![.., *at..at + 1]).to_owned(),
            Op::Constant(matrix) => matrix.clone(),
            Op::Unary(function, x) => unary(*function, values[*x].clone()),
            Op::Binary(function, a, b) => {
                let (a, b) = (&values[*a], &values[*b]);
                let shape = (a.nrows().max(b.nrows()), a.ncols().max(b.ncols()));
                let [a, b] = [a, b].map(|it| it.broadcast(shape).unwrap());
                Zip::from(a).and(b).map_collect(|&a, &b| binary(*function, a, b))
            }
            Op::Reduce(function, x) => {
                let fold = |row: ndarray::ArrayView1<f64>| {
                    row.iter().copied().reduce(|a, b| binary(*function, a, b)).unwrap()
                };
                values[*x].map_axis(Axis(1), fold).insert_axis(Axis(1))
            }
            Op::MatMul(a, b) => values[*a].dot(&values[*b]),
            Op::Gather(x, rows) => values[*x]
                .select(Axis(0), &Vec::from_iter(values[*rows].iter().map(|&it| it as usize))),
            Op::Compress(x, kept) => {
                let rows =
                    values[*kept].iter().enumerate().filter(|it| *it.1 != 0.0).map(|it| it.0);
                values[*x].select(Axis(0), &Vec::from_iter(rows))
            }
            Op::Slice(x, range) => values[*x].slice(s![.., range.clone()]).to_owned(),
            Op::Concat(parts) => {
                concatenate(Axis(1), &Vec::from_iter(parts.iter().map(|&it| values[it].view())))
                    .unwrap()
            }
            Op::Reshape(x, width) => {
                values[*x].to_shape((values[*x].len() / width, *width)).unwrap().to_owned()
            }
        });
    }
    values
}

fn unary(function: Unary, mut x: Array2<f64>) -> Array2<f64> {
    match function {
        Unary::CumSum => x.accumulate_axis_inplace(Axis(0), |above, it| *it += above),
        Unary::Exp => x.mapv_inplace(f64::exp),
        Unary::Sqrt => x.mapv_inplace(f64::sqrt),
        Unary::Floor => x.mapv_inplace(f64::floor),
        Unary::Sigmoid => x.mapv_inplace(|x| 1.0 / (1.0 + (-x).exp())),
        Unary::IsGap => x.mapv_inplace(|x| f64::from(x.is_nan())),
        Unary::ZeroGap => x.mapv_inplace(|x| if x.is_nan() { 0.0 } else { x }),
    }
    x
}

fn binary(function: Binary, a: f64, b: f64) -> f64 {
    // Runtimes disagree about NaN in a comparison, so none may reach one.
    assert!(!(a + b).is_nan() || !matches!(function, Binary::Min | Binary::Max | Binary::Less));
    match function {
        Binary::Add => a + b,
        Binary::Sub => a - b,
        Binary::Mul => a * b,
        Binary::Div => a / b,
        Binary::Min => a.min(b),
        Binary::Max => a.max(b),
        Binary::Less => f64::from(a < b),
    }
}
