//! A model as ONNX, which most inference runtimes can run.
//!
//! The arithmetic is in double precision, and uses only operators that runtimes commonly have for that.

mod proto;

use std::collections::BTreeMap;

use ndarray::Array2;
use prost::Message;

use self::proto::*;
use super::program::{Answer, Program};
use crate::Error;
use crate::explain::{Input, InputKind};
use crate::math::graph::{Binary, Id, Op, Unary};
use crate::store::model::Model;

const IR_VERSION: i64 = 7;
/// Each domain of operators, and its version.
const OPSETS: [(&str, i64); 2] = [("", 13), (ML, 2)];
const ML: &str = "ai.onnx.ml";

/// The bytes of a model's ONNX file.
pub fn onnx(model: &Model) -> Result<Vec<u8>, Error> {
    let Program { inputs, ops, columns, answers, .. } = Program::of(model);
    if let Some(input) = inputs.iter().find(|input| columns.iter().any(|it| it.0 == input.name)) {
        return Err(Error::input(format!("\"{}\" names both an input and an output", input.name))
            .advising("rename the column, and train again"));
    }
    let names = inputs.iter().map(|it| &it.name).chain(columns.iter().map(|it| &it.0));
    let slashes = names.map(|name| name.len() - name.trim_start_matches('/').len()).max();
    let mut writer = Writer { prefix: "/".repeat(slashes.unwrap_or(0) + 1), ..Writer::default() };
    for op in &ops {
        let name = writer.write(op, &inputs);
        writer.values.push(name);
    }
    let Writer { mut graph, .. } =
        columns.iter().fold(writer, |writer, (name, id)| writer.output(name, *id));
    graph.name = "tacit".into();
    let kind =
        |input: &Input| if matches!(input.kind, InputKind::Levels { .. }) { STRING } else { FLOAT };
    graph.input = inputs.iter().map(|input| column(&input.name, kind(input))).collect();
    let threshold = |it: &Answer| {
        Some(Property { key: format!("{}: threshold", it.name), value: it.threshold?.to_string() })
    };
    let model = ModelProto {
        ir_version: IR_VERSION,
        producer_name: "Tacit".into(),
        producer_version: env!("CARGO_PKG_VERSION").into(),
        graph: Some(graph),
        opset_import: OPSETS
            .map(|(domain, version)| OperatorSet { domain: domain.into(), version })
            .into(),
        metadata_props: answers.iter().filter_map(threshold).collect(),
    };
    Ok(model.encode_to_vec())
}

/// A tensor with one value for each case.
fn column(name: &str, elem_type: i32) -> ValueInfo {
    let shape = Some(Shape { dim: vec![Dimension { dim_param: "N".into() }] });
    ValueInfo {
        name: name.into(),
        kind: Some(TypeProto { tensor_type: Some(TensorType { elem_type, shape }) }),
    }
}

fn int(name: &str, value: impl Into<i64>) -> Attribute {
    Attribute { name: name.into(), i: Some(value.into()), kind: 2, ..Attribute::default() }
}

#[derive(Default)]
struct Writer {
    graph: GraphProto,
    /// What the names of inner values start with, and no column's name does.
    prefix: String,
    /// The name of each value of the program so far.
    values: Vec<String>,
}

impl Writer {
    /// Adds the nodes of one operation, and gives the name of its value.
    fn write(&mut self, op: &Op, inputs: &[Input]) -> String {
        let values = std::mem::take(&mut self.values);
        let of = |id: &Id| values[*id].clone();
        let name = match op {
            Op::Input(at) => self.input(&inputs[*at]),
            Op::Constant(matrix) => self.constant(matrix),
            Op::Unary(function, x) => self.unary(*function, of(x)),
            Op::Binary(Binary::Less, a, b) => {
                let truth = self.node("Less", [of(a), of(b)], []);
                self.cast(truth, DOUBLE)
            }
            Op::Binary(function, a, b) => self.node(&format!("{function:?}"), [of(a), of(b)], []),
            Op::Reduce(Binary::Add, x) => {
                let axes = self.ints(&[1]);
                self.node("ReduceSum", [of(x), axes], [])
            }
            Op::Reduce(function, x) => {
                let axes = Attribute {
                    name: "axes".into(),
                    ints: vec![1],
                    kind: 7,
                    ..Attribute::default()
                };
                self.node(&format!("Reduce{function:?}"), [of(x)], [axes])
            }
            Op::MatMul(a, b) => self.node("MatMul", [of(a), of(b)], []),
            Op::Gather(table, rows) => {
                let rows = self.flat(of(rows), INT64);
                self.node("Gather", [of(table), rows], [])
            }
            Op::Compress(x, kept) => {
                let kept = self.flat(of(kept), BOOL);
                self.node("Compress", [of(x), kept], [int("axis", 0)])
            }
            Op::Slice(x, range) => {
                let [start, end, axis] =
                    [range.start, range.end, 1].map(|it| self.ints(&[it as i64]));
                self.node("Slice", [of(x), start, end, axis], [])
            }
            Op::Concat(parts) => self.node("Concat", parts.iter().map(of), [int("axis", 1)]),
            Op::Reshape(x, width) => self.reshape(of(x), &[-1, *width as i64]),
        };
        self.values = values;
        name
    }

    fn unary(&mut self, function: Unary, x: String) -> String {
        match function {
            Unary::Exp | Unary::Sqrt | Unary::Sigmoid => {
                self.node(&format!("{function:?}"), [x], [])
            }
            Unary::Floor => {
                let whole = self.cast(x, INT64);
                self.cast(whole, DOUBLE)
            }
            Unary::CumSum => {
                let axis = self.tensor(&[], INT64, 0i64.to_le_bytes().into());
                self.node("CumSum", [x, axis], [])
            }
            // Only an input has gaps, and an input is a float.
            Unary::IsGap | Unary::ZeroGap => {
                let float = self.cast(x, FLOAT);
                let mut result = self.node("IsNaN", [float.clone()], []);
                if function == Unary::ZeroGap {
                    let zero = self.tensor(&[], FLOAT, 0f32.to_le_bytes().into());
                    result = self.node("Where", [result, zero, float], []);
                }
                self.cast(result, DOUBLE)
            }
        }
    }

    /// A column of numbers. A level is its index, and any other text is a gap.
    fn input(&mut self, Input { name, kind }: &Input) -> String {
        let mut numbers = name.clone();
        if let InputKind::Levels { levels, .. } = kind {
            let (strings, floats) =
                spellings(levels).into_iter().map(|(text, at)| (text, at as f32)).unzip();
            let attributes = [
                Attribute { name: "keys_strings".into(), strings, kind: 8, ..Attribute::default() },
                Attribute { name: "values_floats".into(), floats, kind: 6, ..Attribute::default() },
                Attribute {
                    name: "default_float".into(),
                    f: Some(f32::NAN),
                    kind: 1,
                    ..Attribute::default()
                },
            ];
            numbers = self.node("LabelEncoder", [numbers], attributes);
        }
        let numbers = self.cast(numbers, DOUBLE);
        self.reshape(numbers, &[-1, 1])
    }

    fn output(mut self, name: &str, id: Id) -> Self {
        self.flat(self.values[id].clone(), FLOAT);
        self.graph.node.last_mut().into_iter().for_each(|node| node.output = vec![name.into()]);
        self.graph.output.push(column(name, FLOAT));
        self
    }

    /// Weights that were learned as floats are stored as floats.
    fn constant(&mut self, matrix: &Array2<f64>) -> String {
        let dims = [matrix.nrows() as i64, matrix.ncols() as i64];
        if matrix.len() < 16 || matrix.iter().any(|&it| f64::from(it as f32) != it) {
            return self.tensor(
                &dims,
                DOUBLE,
                matrix.iter().flat_map(|it| it.to_le_bytes()).collect(),
            );
        }
        let floats = self.tensor(
            &dims,
            FLOAT,
            matrix.iter().flat_map(|&it| (it as f32).to_le_bytes()).collect(),
        );
        self.cast(floats, DOUBLE)
    }

    fn flat(&mut self, x: String, to: i32) -> String {
        let flat = self.reshape(x, &[-1]);
        self.cast(flat, to)
    }

    fn cast(&mut self, x: String, to: i32) -> String {
        self.node("Cast", [x], [int("to", to)])
    }

    fn reshape(&mut self, x: String, shape: &[i64]) -> String {
        let shape = self.ints(shape);
        self.node("Reshape", [x, shape], [])
    }

    fn ints(&mut self, values: &[i64]) -> String {
        self.tensor(
            &[values.len() as i64],
            INT64,
            values.iter().flat_map(|it| it.to_le_bytes()).collect(),
        )
    }

    fn tensor(&mut self, dims: &[i64], data_type: i32, raw_data: Vec<u8>) -> String {
        let name = format!("{}c{}", self.prefix, self.graph.initializer.len());
        self.graph.initializer.push(TensorProto {
            dims: dims.into(),
            data_type,
            name: name.clone(),
            raw_data,
        });
        name
    }

    fn node(
        &mut self,
        kind: &str,
        input: impl IntoIterator<Item = String>,
        attributes: impl IntoIterator<Item = Attribute>,
    ) -> String {
        let name = format!("{}n{}", self.prefix, self.graph.node.len());
        self.graph.node.push(NodeProto {
            input: input.into_iter().collect(),
            output: vec![name.clone()],
            op_type: kind.into(),
            attribute: attributes.into_iter().collect(),
            domain: if kind == "LabelEncoder" { ML } else { "" }.into(),
        });
        name
    }
}

/// Each level's index under its name, and under the other spellings that a program is likely to
/// pass: another case, or `3.0` for `3`. ONNX itself matches text exactly.
fn spellings(levels: &[String]) -> BTreeMap<String, usize> {
    let mut others: BTreeMap<String, Option<usize>> = BTreeMap::new();
    for (at, level) in levels.iter().enumerate() {
        let (lower, first) = (level.to_lowercase(), level.ceil_char_boundary(1));
        let capital = level[..first].to_uppercase() + &level[first..].to_lowercase();
        let whole = level.parse::<f64>().ok().filter(|number| number.fract() == 0.0);
        let numbers = whole
            .filter(|it| level.trim_end_matches(".0") == it.to_string())
            .map(|it| [format!("{it}"), format!("{it}.0")]);
        for spelling in
            [lower, level.to_uppercase(), capital].into_iter().chain(numbers.into_iter().flatten())
        {
            // A spelling that two levels share stands for neither.
            others
                .entry(spelling)
                .and_modify(|owner| *owner = owner.filter(|&it| it == at))
                .or_insert(Some(at));
        }
    }
    let others = others.into_iter().filter_map(|(spelling, at)| Some((spelling, at?)));
    others.chain(levels.iter().cloned().zip(0..)).collect()
}
