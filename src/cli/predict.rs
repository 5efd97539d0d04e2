//! `tacit predict`.

use std::path::PathBuf;

use anyhow::Result;
use clap::Args;

use super::options::{Format, Output, Reading};
use super::shell::{Shell, check_destinations, print, read_table};
use crate::data::Source;
use crate::elicit::Alternatives;

use crate::report::train::Predictions;
use crate::store::{self, model::Model};

#[derive(Args)]
pub struct Predict {
    /// A model file
    model: PathBuf,
    /// A table that has the model's inputs
    table: PathBuf,
    #[command(flatten)]
    output: Output,
    #[command(flatten)]
    reading: Reading,
}

impl Predict {
    pub fn run(self, shell: &mut Shell) -> Result<()> {
        check_destinations([&self.output.report], &[&self.model, &self.table])?;
        let model = Model::read(&Source::read(&self.model)?)?;
        let table = read_table(&Source::read(&self.table)?, &self.reading)?;
        let mut notices = Vec::new();
        let predictions = match &model {
            Model::Network(network) => {
                let answers =
                    network.predict(network.schema().cases(&table, &mut notices)?.view())?;
                Predictions::of_network(&table, network.schema(), answers)
            }
            Model::KnowledgeBase(knowledge) => {
                let rows = Alternatives::read(knowledge.domain(), &table)?;
                notices.extend_from_slice(rows.notices());
                let answers = Vec::from_iter(rows.estimates(knowledge).iter().map(|it| it.parts()));
                let names = ["rating_pred", "rating_low", "rating_high"];
                Predictions::of_numbers(&table, &names, answers.into())
            }
        };
        notices.extend(
            predictions.replaced().map(|name| format!("Replaced the column \"{name}\".").into()),
        );
        notices.iter().for_each(super::shell::tell);

        let format = shell.format(&self.output, Format::Csv);
        if shell.on_terminal || format == Format::Text {
            let sheet = || predictions.sheet(0..table.rows());
            return shell.emit(
                &self.output,
                format,
                || predictions.page(),
                sheet,
                || sheet().json(),
            );
        }
        // For a program, the rows are written as they are made, since there may be millions.
        if let Some(path) = &self.output.report {
            store::write(path, predictions.page().html(&shell.command).as_bytes())?;
        }
        print(|out| {
            if format == Format::Csv {
                predictions.write_csv(out)
            } else {
                predictions.write_json(out)
            }
        })
    }
}
