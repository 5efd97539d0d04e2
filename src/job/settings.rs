//! The check of the jobs' options in `config.toml`.

use super::{Job, Options};
use crate::config::{Config, Entry};
use crate::{Error, Finding, Method};

/// Refuses each of the user's entries that is no option's key, or that its job cannot take.
pub fn check_config(config: &Config) -> Result<(), Error> {
    let fault = |entry: &Entry| {
        let message = check(entry, config).err()?;
        Some(Finding::new(message).located(&config.source, Some(entry.line)))
    };
    Error::unless_empty(config.entries.iter().filter_map(fault).collect())
}

fn check(entry: &Entry, config: &Config) -> Result<(), String> {
    let Entry { key, words, .. } = entry;
    let mut takers = keys().into_iter().filter(|(known, ..)| known == key).peekable();
    if takers.peek().is_none() {
        let section = |key: &str| key.rsplit_once('.').map(|it| it.0.to_owned());
        let mut near: Vec<_> = keys().into_iter().map(|it| it.0).collect();
        near.retain(|known| section(known) == section(key));
        near.sort();
        near.dedup();
        let near = if near.is_empty() {
            "`tacit config` lists them".into()
        } else {
            format!("there are {}", near.join(", "))
        };
        return Err(format!("there is no setting {key}; {near}"));
    }
    let tried = |(_, job, name): (_, Job, _)| job.with(name, words)?.spec().check(&config.bare());
    takers.try_for_each(tried).map_err(|error| format!("{key}: {}", error.first().message))
}

/// Each key, with a job and method that take it, and the name of its option there.
fn keys() -> Vec<(String, Job, &'static str)> {
    let mut keys = Vec::new();
    for job in Job::all() {
        for method in [Method::Default, Method::Paper] {
            let job = job.with("method", &[method.to_string()]).unwrap_or_else(|_| job.clone());
            for option in job.clone().options() {
                keys.extend(option.config_key().map(|key| (key.into(), job.clone(), option.name)));
            }
        }
    }
    keys
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::config::DEFAULTS;
    use crate::data::Source;
    use crate::job::{forecast, rate, solve, sweep, train};

    fn read(text: &'static str) -> Result<Config, Error> {
        let config = Config::read(&Source::new("mine.toml", text.as_bytes()))?;
        check_config(&config).map(|()| config)
    }

    #[test]
    fn the_sample_file_has_every_key_at_its_default() {
        let (full, bare) = (read(DEFAULTS).unwrap(), read("").unwrap());
        for (key, ..) in keys() {
            assert!(full.entry(&key).is_some(), "config.toml lacks {key}");
        }
        for method in [Method::Default, Method::Paper] {
            let method = &[method.to_string()];
            let train = train::Train::default().with("method", method).unwrap();
            let sweep = sweep::Sweep::default().with("method", method).unwrap();
            let forecast = forecast::Forecast::default().with("method", method).unwrap();
            let solve = solve::Solve::default().with("method", method).unwrap();
            let rate = rate::Rate::default().with("method", method).unwrap();
            let all = |config| {
                (
                    (train.params(config), train.configured(config).data.formula()),
                    (sweep.params(config), forecast.paper(config)),
                    (solve.params(config), rate.params(config)),
                )
            };
            assert_eq!(all(&full), all(&bare));
        }
    }

    #[test]
    fn an_underscore_in_a_key_is_a_hyphen() {
        let config = read("[train]\ntest_share = 0.4\n[rate]\ntraining-tolerance = 0.2").unwrap();
        assert_eq!(train::Train::default().configured(&config).data.test_share, Some(0.4));
    }

    #[test]
    fn every_fault_is_named_with_its_line() {
        let text = "[train.default]\nmomentum = 0.5\nrate = 7\n[solve]\nprefer = \"quick\"";
        let error = read(text).unwrap_err();
        let expected =
            [(2, "no setting train.default.momentum"), (3, "at most 1"), (5, "shortest")];
        assert_eq!(error.faults().len(), expected.len());
        for (fault, (line, words)) in error.faults().iter().zip(expected) {
            assert!(fault.line == Some(line) && fault.message.contains(words), "{fault}");
        }
    }
}
