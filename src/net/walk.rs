//! A network's [`Walker`], on which a step costs the same however many inputs there are.

use super::Schema;
use super::engine::{Incremental, Patterns};
use super::ensemble::Ensemble;
use super::estimator::Estimator;
use crate::explain::Walker;

pub(super) fn walker<'a>(estimator: &'a Estimator, schema: &'a Schema) -> Walker<'a> {
    let [networks, linear] = [&estimator.ensemble, &estimator.linear].map(|it| part(it, schema));
    Box::new(move |start, steps| estimator.finish(networks(start, steps), || linear(start, steps)))
}

fn part<'a>(ensemble: &'a Ensemble, schema: &'a Schema) -> Walker<'a> {
    let encoder = &ensemble.encoder;
    let (nets, starts) =
        (Incremental::new(&ensemble.nets, &encoder.units(schema)), encoder.starts());
    Box::new(move |start, steps| {
        let mut case = start.to_vec();
        let mut changes = encoder.patterns(&starts, [start]);
        let mut old = Patterns::new(changes.units());
        for &(input, value) in steps {
            let (code, start) = (&encoder.codes[input], starts[input]);
            code.encode(std::mem::replace(&mut case[input], value), start, &mut old);
            old.end();
            for active in old.get(old.len() - 1) {
                changes.set(active.unit as usize, -active.value);
            }
            code.encode(value, start, &mut changes);
            changes.end();
        }
        encoder.decode(schema, &nets.follow(&changes))
    })
}

#[cfg(test)]
mod tests {
    use std::sync::Arc;

    use crate::Method;
    use crate::data::{ReadOptions, Source, Table};
    use crate::explain::Predictor;
    use crate::net::{Formula, Overrides, Params, Problem, Run};

    #[test]
    fn a_walk_gives_the_answers_for_its_whole_cases() {
        let row = |n: usize| {
            let size = if n % 11 == 3 { String::new() } else { (n * 37 % 100).to_string() };
            let kind = ["p", "q", "r"][n * 37 % 100 / 34];
            format!("{size},{},{kind},{}\n", ["a", "b", "c", "d"][n % 4], n % 4 * 3 + n % 3)
        };
        let text = format!("size,place,kind,cost\n{}", (0..120).map(row).collect::<String>());
        let table = Table::read(&Source::new("t", text.into_bytes()), &ReadOptions::default());
        let formula = Formula::new(["kind", "cost"]);
        let problem = Arc::new(Problem::new(&table.unwrap(), None, &formula, 1).unwrap());
        let steps = [(0, 71.5), (1, 3.0), (0, f64::NAN), (1, f64::NAN), (0, -900.0), (1, 0.0)];

        for (method, hidden) in
            [Method::Paper, Method::Default].map(|it| [(it, 0), (it, 9)]).concat()
        {
            let overrides =
                Overrides { hidden: Some(hidden), epochs: Some(5), ..Overrides::default() };
            let settings = Params::new(method, 1).with(overrides).unwrap();
            let network = Run::new(problem.clone(), settings).unwrap().finish().network();
            let mut case = ndarray::array![[12.0, 1.0]];
            let walked = network.walker()(case.row(0), &steps);
            for (&(input, value), answers) in steps.iter().zip(walked.rows().into_iter().skip(1)) {
                case[[0, input]] = value;
                let misses = network.predict(case.view()).unwrap() - answers;
                assert!(misses.iter().all(|miss| miss.abs() < 1e-4), "{method} {hidden}: {misses}");
            }
        }
    }
}
