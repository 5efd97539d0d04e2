//! A saved model of either kind, lowered to a graph with named outputs.

use serde::Serialize;

use crate::explain::{Input, Predictor};
use crate::math::graph::{Graph, Id, Op};
use crate::net::{Network, TargetKind};
use crate::report::train::{Added, RATING_COLUMNS, added_columns};
use crate::store::model::Model;
use crate::{Method, elicit};

/// What every exporter prints. It holds no training row, and no expert's name.
pub struct Program {
    pub title: String,
    pub inputs: Vec<Input>,
    pub ops: Vec<Op>,
    /// The numeric columns that `predict` adds.
    pub columns: Vec<(String, Id)>,
    pub answers: Vec<Answer>,
}

/// One target's answer, as a person is shown it.
#[derive(Serialize)]
pub struct Answer {
    pub name: String,
    /// `event`, `class` or `number`.
    kind: &'static str,
    /// One value, or one for each class.
    outputs: Vec<(String, Id)>,
    ends: Option<[Id; 2]>,
    /// What the ends mean, in words that come before them.
    range: &'static str,
    /// For an event, the least probability that is a yes.
    pub threshold: Option<f64>,
}

const INTERVAL: &str = "95% of such cases fall from";

impl Program {
    pub fn of(model: &Model) -> Self {
        let graph = Graph::default();
        let (columns, answers) = match model {
            Model::Network(network) => of_network(network, &graph),
            Model::KnowledgeBase(knowledge) => of_knowledge(knowledge, &graph),
        };
        let inputs = model.predictor().inputs().to_vec();
        Self { title: title(model), inputs, ops: graph.into_ops(), columns, answers }
    }
}

/// What a model is about, in a few words.
pub fn title(model: &Model) -> String {
    match model {
        Model::Network(network) => {
            let targets = Vec::from_iter(network.schema().targets.iter().map(|it| &*it.name));
            format!("Predicting {}", targets.join(", "))
        }
        Model::KnowledgeBase(knowledge) => knowledge.domain().title().into(),
    }
}

fn of_network(network: &Network, graph: &Graph) -> (Vec<(String, Id)>, Vec<Answer>) {
    let (lowered, outputs) = (network.lower(graph), network.outputs());
    let column = |(name, added)| match added {
        Added::Output(at) => Some((name, lowered[at].0.id)),
        Added::Complement(at) => Some((name, lowered[at].0.complement().id)),
        Added::End(at, end) => Some((name, lowered[at].1?[end].id)),
        Added::Likeliest(..) | Added::Decision(..) => None,
    };
    let answers = network.schema().spans().map(|(target, span)| {
        let (first, own) = (span.start, &outputs[span.start]);
        let (name, kind, labels) = match &target.kind {
            TargetKind::Class(classes) => (target.name.clone(), "class", classes.clone()),
            TargetKind::Number => (target.name.clone(), "number", vec![own.name.clone()]),
            _ => (format!("The chance of {}", own.name), "event", vec![own.name.clone()]),
        };
        Answer {
            name,
            kind,
            outputs: labels.into_iter().zip(span.map(|at| lowered[at].0.id)).collect(),
            ends: lowered[first].1.map(|ends| ends.map(|end| end.id)),
            range: INTERVAL,
            threshold: (kind == "event").then(|| network.thresholds()[first]),
        }
    });
    (added_columns(network).into_iter().filter_map(column).collect(), answers.collect())
}

fn of_knowledge(
    knowledge: &elicit::KnowledgeBase,
    graph: &Graph,
) -> (Vec<(String, Id)>, Vec<Answer>) {
    let [rating, low, high] = knowledge.lower(graph).map(|it| it.id);
    let answer = Answer {
        name: format!("Rating, from {}", knowledge.domain().scale()),
        kind: "number",
        outputs: vec![("rating".into(), rating)],
        ends: Some([low, high]),
        range: if knowledge.params().method == Method::Paper {
            "Within its tolerance, that is"
        } else {
            INTERVAL
        },
        threshold: None,
    };
    (RATING_COLUMNS.map(String::from).into_iter().zip([rating, low, high]).collect(), vec![answer])
}
