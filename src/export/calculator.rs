//! A model as one page that answers offline: a form, the model's graph, and a script that runs it.

use base64::prelude::{BASE64_STANDARD, Engine};
use maud::{DOCTYPE, Markup, PreEscaped, html};
use serde_json::{Value, json};

use super::program::Program;
use super::quantities::{Place, Stretch, ladder, stretches};
use crate::elicit::Ladder;
use crate::explain::{Input, InputKind, Marginal};
use crate::math::graph::Op;
use crate::report::text::{self, printable};
use crate::store::model::Model;

const STYLE: &str = include_str!("../../assets/calculator.css");
const SCRIPT: &str = include_str!("../../assets/calculator.js");
/// The page may run its own script and style, and may fetch nothing.
const POLICY: &str =
    "default-src 'none'; script-src 'unsafe-inline'; style-src 'unsafe-inline'; form-action 'none'";

/// The page's HTML.
pub fn calculator(model: &Model) -> String {
    let (program, predictor) = (Program::of(model), model.predictor());
    let describe = |(at, input): (usize, &Input)| {
        let typical = typical(&input.kind, &predictor.marginal(at));
        match &input.kind {
            InputKind::Levels { levels, .. } => {
                json!({"name": input.name, "typical": typical, "levels": levels, "ladder": ladder(model, at).map(rungs)})
            }
            InputKind::Number { low, high } => {
                json!({"name": input.name, "typical": typical, "range": [low, high]})
            }
        }
    };
    let data = json!({
        "inputs": program.inputs.iter().enumerate().map(describe).collect::<Value>(),
        "ops": program.ops.iter().map(operation).collect::<Value>(),
        "columns": program.columns,
        "answers": program.answers,
    });
    let page = html! {
        (DOCTYPE)
        html lang="en" {
            head {
                meta charset="utf-8";
                meta name="viewport" content="width=device-width, initial-scale=1";
                meta http-equiv="Content-Security-Policy" content=(POLICY);
                title { (printable(&program.title)) }
                style { (PreEscaped(STYLE)) }
            }
            body {
                h1 { (printable(&program.title)) }
                main {
                    form autocomplete="off" {
                        @for (at, input) in program.inputs.iter().enumerate() { (field(at, input, ladder(model, at))) }
                        button type="reset" { "Clear" }
                        a #brief href="#result" {}
                    }
                    section #result aria-live="polite" { noscript { "This page needs JavaScript." } }
                }
                footer { "Made by Tacit " (env!("CARGO_PKG_VERSION")) ". It works offline, and nothing that you enter leaves this page." }
                // Within a script element, only a "<" can end the element early.
                script #model type="application/json" { (PreEscaped(data.to_string().replace('<', "\\u003c"))) }
                script { (PreEscaped(SCRIPT)) }
            }
        }
    };
    page.into_string()
}

fn field(at: usize, Input { name, kind }: &Input, ladder: Option<Ladder>) -> Markup {
    let id = format!("input-{at}");
    html! {
        div.field {
            label for=(id) { (printable(name)) }
            @match kind {
                InputKind::Levels { levels, .. } => select id=(id) name=(name) {
                    option value="" { "" }
                    @for level in levels { option value=(level) { (printable(level)) } }
                },
                InputKind::Number { low, high } => input id=(id) name=(name) type="text" inputmode=(if *low < 0.0 { "text" } else { "decimal" })
                    placeholder=(format!("{} to {}", text::brief(*low), text::brief(*high)));,
            }
            @if let (Some(ladder), InputKind::Levels { levels, .. }) = (ladder, kind) {
                @let example = ladder.marks().last().and_then(|&it| Some((it, &levels[ladder.position(it)?.from])));
                input id=(format!("number-{at}")) type="text" inputmode="decimal" aria-label=(format!("{name}, as a number"))
                    placeholder=[example.map(|(number, level)| format!("or a number: {number} is {}", printable(level)))];
            }
            p.warning id=(format!("warning-{at}")) {}
        }
    }
}

/// A ladder as the script reads it. JSON has no infinity, so the last stretch has no end.
fn rungs(ladder: Ladder) -> Value {
    let stretch = |Stretch { end, holds_end, place }| {
        let [(from, start), (to, _)] = match place {
            Place::On(level) => [(level, 0.0); 2],
            Place::Between(levels) => levels,
        };
        json!({"end": end, "holdsEnd": holds_end, "from": from, "start": start, "to": to})
    };
    let (marks, stretches) = (ladder.marks(), stretches(&ladder).into_iter().map(stretch));
    let is_beyond = [f64::MIN, f64::MAX].map(|it| ladder.position(it).is_none_or(|at| at.beyond));
    let range = [(marks.first(), f64::MIN), (marks.last(), f64::MAX)].into_iter().zip(is_beyond);
    let range =
        range.map(|((mark, open), is_end)| mark.copied().filter(|_| is_end).unwrap_or(open));
    json!({"range": Vec::from_iter(range), "stretches": Vec::from_iter(stretches)})
}

/// The median of numbers or ordered levels, and otherwise the commonest level.
fn typical(kind: &InputKind, marginal: &Marginal) -> f64 {
    let bars = marginal.values.iter().zip(&marginal.counts);
    match kind {
        InputKind::Levels { ordered: false, .. } => {
            bars.max_by_key(|bar| bar.1).map_or(f64::NAN, |bar| *bar.0)
        }
        _ => marginal.quantile(0.5),
    }
}

/// An operation as the script reads it: its name, and then its arguments.
fn operation(op: &Op) -> Value {
    match op {
        Op::Input(at) => json!(["Input", at]),
        // Weights that were learned as floats take a third of the room as their bytes.
        Op::Constant(matrix)
            if matrix.len() > 4 && matrix.iter().all(|&it| f64::from(it as f32) == it) =>
        {
            let bytes = Vec::from_iter(matrix.iter().flat_map(|&it| (it as f32).to_le_bytes()));
            json!(["Constant", matrix.ncols(), BASE64_STANDARD.encode(bytes)])
        }
        Op::Constant(matrix) => json!(["Constant", matrix.ncols(), Vec::from_iter(matrix.iter())]),
        Op::Unary(function, x) => json!(["Unary", function, x]),
        Op::Binary(function, a, b) => json!(["Binary", function, a, b]),
        Op::Reduce(function, x) => json!(["Reduce", function, x]),
        Op::MatMul(a, b) => json!(["MatMul", a, b]),
        Op::Gather(x, rows) => json!(["Gather", x, rows]),
        Op::Compress(x, kept) => json!(["Compress", x, kept]),
        Op::Slice(x, range) => json!(["Slice", x, range.start, range.end]),
        Op::Concat(parts) => json!(["Concat", parts]),
        Op::Reshape(x, width) => json!(["Reshape", x, width]),
    }
}
