//! The command line agrees with the jobs' declarations.

use proptest::prelude::*;
use proptest::sample::Index;
use strum::VariantArray;

use super::grammar::{self, Call};
use crate::Setting;
use crate::job::{Arity, Job, Options};

/// Words that a shell, a list or the parser could take for something else.
const AWKWARD: &str = "[-a-c,\\\\ '\"$=é*#~]{1,5}";

/// For each option, whether it is set, and what its values are drawn from.
fn draws() -> impl Strategy<Value = Vec<Vec<(String, u16, Index)>>> {
    prop::collection::vec(prop::collection::vec((AWKWARD, any::<u16>(), any::<Index>()), 0..3), 64)
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 400,
        rng_seed: proptest::test_runner::RngSeed::Fixed(1),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn a_recorded_command_parses_back_to_the_same_job(which in any::<Index>(), draws in draws()) {
        let mut job = which.get(&Job::all()).clone();
        for (mut option, draws) in job.options().into_iter().zip(draws) {
            let (choices, is_list) = (option.field.choices(), option.field.arity() == Arity::List);
            let draws = &draws[..draws.len().min(if is_list { 2 } else { 1 })];
            let spelled = |spell: &dyn Fn(&(String, u16, Index)) -> String| draws.iter().map(spell).collect();
            let tries: [Vec<String>; 6] = [
                spelled(&|(text, _, at)| if choices.is_empty() { text.clone() } else { at.get(&choices).0.clone() }),
                spelled(&|(_, number, _)| (f64::from(*number) / -7.0).to_string()),
                spelled(&|(_, number, _)| (2 + number % 9).to_string()),
                spelled(&|_| "true".into()),
                spelled(&|_| "1".into()),
                spelled(&|_| "0.5".into()),
            ];
            let is_taken = tries.iter().any(|words| option.set(words).is_ok());
            prop_assert!(is_taken, "no value fits --{}", option.name);
            if option.is_positional && !option.is_set() {
                option.set(&["file"]).unwrap();
            }
        }
        let command = job.command();
        let (_, call) = grammar::parse(shlex::split(&command).unwrap()).expect(&command);
        prop_assert_eq!(call, Call::Job(job), "{}", command);
    }
}

#[test]
fn the_grammar_is_consistent() {
    grammar::program().debug_assert();
}

#[test]
fn every_remedy_names_an_option() {
    let names = |mut job: Job| Vec::from_iter(job.options().iter().map(|option| option.name));
    let names: Vec<_> = Job::all().into_iter().flat_map(names).collect();
    for setting in Setting::VARIANTS {
        assert!(names.contains(&setting.name()), "no job has --{}", setting.name());
    }
}
