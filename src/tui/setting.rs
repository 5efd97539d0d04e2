//! The rows of the settings panel, made from a job's options, and the changes that they make.

use crate::Error;
use crate::job::{Arity, Job, Meaning, Opt, Options};

/// New words for one option.
#[derive(Clone, Debug)]
pub struct Change {
    pub name: &'static str,
    /// What a user would type after its flag. With none, the option is no longer set.
    pub typed: Vec<String>,
}

impl Change {
    /// A copy of `spec` with this change.
    pub fn to<S: Options + Clone>(&self, spec: &S) -> Result<S, Error> {
        spec.with(self.name, &self.typed)
    }
}

/// One option, as the settings panel shows it.
#[derive(Clone, Debug)]
pub struct SettingRow {
    pub name: &'static str,
    pub label: &'static str,
    pub help: String,
    pub meaning: Meaning,
    /// Its value, as it would be typed.
    pub typed: Vec<String>,
    /// The values that the arrow keys go round, if they are few.
    pub choices: Vec<String>,
    arity: Arity,
    steps: &'static [f64],
    otherwise: &'static str,
    /// Whether not being set is a state of its own, and not just one of the values.
    can_clear: bool,
}

/// A row for each of a job's options that has a label, and applies as the others are.
pub fn rows(job: &Job) -> Vec<SettingRow> {
    job.clone()
        .options()
        .iter()
        .filter(|option| option.applies())
        .filter_map(SettingRow::of)
        .collect()
}

impl SettingRow {
    fn of(option: &Opt) -> Option<Self> {
        let Opt { name, meaning, steps, otherwise, .. } = *option;
        let (arity, typed) = (option.field.arity(), option.typed());
        let (choices, helps): (Vec<_>, Vec<_>) = option.field.choices().into_iter().unzip();
        let own =
            choices.iter().zip(helps).find(|(name, help)| typed.contains(name) && !help.is_empty());
        let own = own.map(|(name, help)| format!(" Now {name}: {}.", lower_first(help)));
        let names_a_value =
            choices.iter().any(|it| it == otherwise) || otherwise.parse::<f64>().is_ok();
        Some(Self {
            name,
            label: option.label?,
            help: format!(
                "{}.{}",
                option.help,
                own.filter(|_| name != "method").unwrap_or_default()
            ),
            meaning,
            typed,
            choices,
            arity,
            steps,
            otherwise,
            can_clear: !names_a_value && option.config_key().is_none(),
        })
    }

    pub fn shown(&self) -> String {
        match (self.arity, &self.typed[..]) {
            (Arity::Switch, []) => "no".into(),
            (Arity::Switch | Arity::Tristate, [word]) => {
                if word == "true" { "yes" } else { "no" }.into()
            }
            (_, []) => self.otherwise.into(),
            (_, words) => words.join(" "),
        }
    }

    /// Whether it has values that the arrow keys do not reach.
    pub fn is_typed(&self) -> bool {
        self.arity != Arity::Switch && (self.choices.is_empty() || self.arity == Arity::List)
    }

    pub fn change(&self, typed: impl IntoIterator<Item = String>) -> Change {
        Change { name: self.name, typed: typed.into_iter().collect() }
    }

    /// The change to the next value (`by` is 1) or to the one before (-1). There is none if the
    /// next value must be typed or picked.
    pub fn stepped(&self, by: isize) -> Option<Change> {
        let current = self.typed.first().map_or(self.otherwise, String::as_str);
        let number = current.parse::<f64>().ok().filter(|_| self.meaning == Meaning::Plain);
        let next = match (self.arity, number) {
            (Arity::Switch, _) => self.typed.is_empty().then(|| true.to_string()),
            _ if !self.choices.is_empty() => {
                let round = self.can_clear.then_some(None).into_iter();
                let round: Vec<_> = round.chain(self.choices.iter().map(Some)).collect();
                let at =
                    round.iter().position(|it| it.is_some_and(|it| it == current)).unwrap_or(0);
                round[(at as isize + by).rem_euclid(round.len() as isize) as usize].cloned()
            }
            (_, Some(number)) if !self.steps.is_empty() => {
                match step_through(self.steps, number, by) {
                    next if next == number && by < 0 && self.can_clear => None,
                    next => Some(next.to_string()),
                }
            }
            _ if by > 0 && !self.steps.is_empty() => Some(self.steps[0].to_string()),
            _ if let Ok(whole) = current.parse::<u64>()
                && number.is_some() =>
            {
                Some(whole.saturating_add_signed(by as i64).to_string())
            }
            _ if by < 0 => None,
            _ => return None,
        };
        Some(self.change(next))
    }
}

/// The next of `values`, which ascend, above `current` (`by` is 1) or below it (-1). At either end
/// it is `current`.
pub fn step_through<T: Copy + PartialOrd>(values: &[T], current: T, by: isize) -> T {
    let mut values = values.iter().copied();
    let next = if by > 0 { values.find(|&v| v > current) } else { values.rfind(|&v| v < current) };
    next.unwrap_or(current)
}

fn lower_first(sentence: &str) -> String {
    let mut letters = sentence.chars();
    letters.next().into_iter().flat_map(char::to_lowercase).chain(letters).collect()
}
