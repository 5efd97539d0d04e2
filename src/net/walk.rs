//! A network's [`Walker`], on which a step costs the same however many inputs there are.

use ndarray::ArrayView1;

use super::Schema;
use super::engine::{Incremental, Patterns};
use super::ensemble::Ensemble;
use super::estimator::Estimator;
use crate::explain::{Walk, Walker};

pub(super) fn walker<'a>(estimator: &'a Estimator, schema: &'a Schema) -> Walker<'a> {
    let [networks, linear] = [&estimator.ensemble, &estimator.linear].map(|it| part(it, schema));
    Box::new(move |start, walks| estimator.finish(networks(start, walks), || linear(start, walks)))
}

fn part<'a>(ensemble: &'a Ensemble, schema: &'a Schema) -> Walker<'a> {
    let encoder = &ensemble.encoder;
    let (nets, starts) =
        (Incremental::new(&ensemble.nets, encoder.units(schema)), encoder.starts());
    Box::new(move |start, walks| {
        let mut parts = Patterns::new(starts[start.len()]);
        let mut encode = |case: ArrayView1<f64>, inputs: &[usize]| {
            for &input in inputs {
                encoder.codes[input].encode(case[input], starts[input], &mut parts);
                parts.end();
            }
        };
        encode(start, &Vec::from_iter(0..start.len()));
        let mut is_switched = vec![false; start.len()];
        let mut legs = Vec::with_capacity(walks.len());
        for Walk { other, steps } in walks {
            steps.iter().for_each(|&input| is_switched[input] = true);
            let mut switched = Vec::with_capacity(start.len());
            switched.extend((0..start.len()).filter(|&at| std::mem::take(&mut is_switched[at])));
            encode(*other, &switched);
            legs.push((switched, &steps[..]));
        }
        encoder.decode(schema, &nets.follow(&parts, start.len(), &legs))
    })
}

#[cfg(test)]
mod tests {
    use std::sync::Arc;

    use ndarray::array;

    use crate::Method;
    use crate::data::{ReadOptions, Source, Table};
    use crate::explain::{Predictor, Walk};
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
        let (gap, start) = (f64::NAN, array![12.0, 1.0]);
        let others = array![[71.5, 3.0], [gap, gap], [-900.0, 0.0]];
        let walks = [(0, vec![0, 1, 0]), (1, vec![1, 0]), (2, vec![0])]
            .map(|(other, steps)| Walk { other: others.row(other), steps });
        let cases = array![
            [12., 1.],
            [71.5, 1.],
            [71.5, 3.],
            [12., 3.],
            [12., gap],
            [gap, gap],
            [-900., 1.]
        ];

        for (method, hidden) in
            [Method::Paper, Method::Default].map(|it| [(it, 0), (it, 9)]).concat()
        {
            let overrides =
                Overrides { hidden: Some(hidden), epochs: Some(5), ..Overrides::default() };
            let settings = Params::new(method, 1).with(overrides).unwrap();
            let network = Run::new(problem.clone(), settings).unwrap().finish().network();
            let misses =
                network.predict(cases.view()).unwrap() - network.walker()(start.view(), &walks);
            assert!(misses.iter().all(|miss| miss.abs() < 1e-4), "{method} {hidden}: {misses}");
        }
    }
}
