//! What a Train bench was opened on, and the command that does the same without a screen.

use clap::ValueEnum;

use crate::Method;
use crate::data::{ReadOptions, Source};
use crate::explain::Predictor;
use crate::net::{Formula, Holdout, Snapshot};
use crate::report::text;

/// The inputs of a training job, as the user named them.
pub struct Setup<'a> {
    pub source: &'a Source,
    /// The name of the test table.
    pub test: Option<&'a str>,
    pub options: &'a ReadOptions,
    pub formula: &'a Formula,
}

/// The part of the command that does not change while the bench is open.
pub(super) struct Command {
    arguments: Vec<String>,
    /// How many inputs these arguments give, if they do not name them.
    inferred_inputs: Option<usize>,
}

impl Command {
    pub fn new(Setup { source, test, options, formula }: &Setup, inputs: usize) -> Self {
        let list = |names: &[String]| (!names.is_empty()).then(|| names.join(","));
        let (group, time) = match &formula.holdout {
            Holdout::Group(column) => (Some(column.clone()), None),
            Holdout::Time(column) => (None, Some(column.clone())),
            Holdout::Inferred | Holdout::Stratified => (None, None),
        };
        let named = [
            ("--target", list(&formula.targets)),
            ("--task", formula.task.and_then(spelled)),
            ("--positive", formula.positive.clone()),
            ("--test", test.map(String::from)),
            ("--group", group),
            ("--time", time),
            ("--folds", formula.folds.map(|folds| folds.to_string())),
        ];
        let mut arguments = vec!["train".into(), source.name().into()];
        arguments.extend(named.into_iter().flat_map(option).chain(options.arguments()));
        let is_inferred = formula.inputs.is_empty() && formula.ignore.is_empty();
        Self { arguments, inferred_inputs: is_inferred.then_some(inputs) }
    }

    /// The command that makes the report of this run.
    pub fn for_report(&self, view: &Snapshot) -> String {
        let (inputs, settings) = (view.network.inputs(), view.network.made().settings);
        let names = || inputs.iter().map(|input| input.name.as_str()).collect::<Vec<_>>().join(",");
        let has_ended = settings.method() == Method::Default && view.is_done;
        let epochs = if has_ended { settings.epochs() } else { view.epoch.max(1) };
        let named = [
            ("--inputs", (self.inferred_inputs != Some(inputs.len())).then(names)),
            ("--method", Some(settings.method().to_string())),
            ("--hidden", Some(settings.hidden().to_string())),
            ("--rate", Some(settings.rate().to_string())),
            ("--momentum", settings.momentum().map(|momentum| momentum.to_string())),
            ("--epochs", Some(epochs.to_string())),
            ("--seed", Some(settings.seed().to_string())),
            ("--report", Some("report.html".into())),
        ];
        let command =
            text::command(self.arguments.iter().cloned().chain(named.into_iter().flat_map(option)));
        let changes = view.changes.iter().map(|change| {
            let momentum =
                change.momentum.map(|it| format!(" and momentum {it}")).unwrap_or_default();
            format!(
                "  # in the workbench, rate {}{momentum} after epoch {}",
                change.rate, change.epoch
            )
        });
        command + &changes.collect::<String>()
    }
}

fn spelled(value: impl ValueEnum) -> Option<String> {
    Some(value.to_possible_value()?.get_name().to_owned())
}

fn option((name, value): (&str, Option<String>)) -> Vec<String> {
    value.map_or_else(Vec::new, |value| vec![name.into(), value])
}
