//! `predict`: a table with a model's answers added.

use std::path::PathBuf;
use std::sync::Arc;

use anyhow::Result;
use ndarray::{Array2, s};

use super::{Common, Content, Env, Form, Format, Opt, Options, Outcome, Spec};
use crate::data::{ReadOptions, Table};
use crate::elicit::Alternatives;
use crate::report::train::{Predictions, RATING_COLUMNS};
use crate::store::model::Model;

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Predict {
    pub model: PathBuf,
    pub table: PathBuf,
    pub reading: ReadOptions,
    pub common: Common,
}

impl Options for Predict {
    fn options(&mut self) -> Vec<Opt<'_>> {
        let own = [
            Opt::argument("model", &mut self.model, "A model file"),
            Opt::argument("table", &mut self.table, "A table that has the model's inputs"),
        ];
        own.into_iter().chain(self.common.options()).chain(self.reading.options()).collect()
    }
}

impl Spec for Predict {
    fn about(&self) -> &'static str {
        "Print a table with a model's predictions added\n\n\
         Columns are matched by name. Each target T adds T_pred: an event's probability, a class's \
         name or a number. A class, or an event with named values, also adds T_p_VALUE for each value. \
         An event then adds T_decision, its yes or no at the model's threshold, and a number \
         T_low and T_high, its 95% interval. A knowledge base adds rating_pred, rating_low and rating_high."
    }

    fn hides_folders(&self) -> bool {
        true
    }

    fn common(&self) -> &Common {
        &self.common
    }

    fn piped(&self) -> Format {
        Format::Csv
    }

    fn run(&self, env: &Env) -> Result<Box<dyn Outcome>> {
        let model = Model::read(&*env.source(&self.model)?)?;
        let table = env.table(&self.table, &self.reading)?;
        let numbers = match &model {
            Model::Network(network) => env.telling(|notices| network.cases(&table, notices))?,
            Model::KnowledgeBase(knowledge) => {
                let rows = Alternatives::read(knowledge.domain(), &table)?;
                env.tell(rows.notices());
                Vec::from_iter(rows.estimates(knowledge).iter().map(|it| it.parts())).into()
            }
        };
        let predicted = Predicted { model, table, numbers };
        for name in predicted.columns(0).replaced() {
            env.say(format!("Replaced the column \"{name}\"."));
        }
        Ok(Box::new(predicted))
    }
}

struct Predicted {
    model: Model,
    table: Arc<Table>,
    /// A network's cases, or a knowledge base's answers.
    numbers: Array2<f64>,
}

impl Predicted {
    /// The added columns, worked out for the first so many rows.
    fn columns(&self, rows: usize) -> Predictions<'_> {
        let (table, numbers) = (&self.table, self.numbers.slice(s![..rows, ..]));
        match self.model.network() {
            Some(network) => Predictions::of_network(table, network, numbers),
            None => Predictions::of_numbers(table, &RATING_COLUMNS, numbers.to_owned()),
        }
    }
}

impl Outcome for Predicted {
    fn content<'a>(&'a self, form: Form, _: &'a Env) -> Result<Content<'a>> {
        let columns = self.columns(self.table.rows());
        Ok(match form {
            Form::Csv => Content::stream(move |out| columns.write_csv(out)),
            Form::Json => Content::stream(move |out| columns.write_json(out)),
            _ => Content::Page(columns.page()),
        })
    }
}
