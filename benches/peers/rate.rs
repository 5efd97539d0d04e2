//! Learning from ratings and choosing the next case, against scikit-learn's Gaussian process: the
//! most accurate of the usual tools on such data.

use tacit::Method;
use tacit::elicit::{Domain, Params, Session};
use tacit::program::ratings_sheet;

use crate::measure;
use crate::support::{Home, data};

const PEER: &str = "scikit-learn's Gaussian process";
const SCRIPT: &str = "gaussian_process.py";

pub fn run() {
    let home = Home::new();
    for (criteria, ratings) in [(10, 100), (20, 100)] {
        let session = session(criteria, ratings);
        let sheet = home.write("ratings.csv", ratings_sheet(&session).csv().unwrap());
        let work = format!("The next case, after {ratings} ratings on {criteria} criteria");
        let tacit = measure::seconds(5, || session.refit());
        measure::row(&work, tacit, PEER, measure::python(SCRIPT, &[&sheet]));
    }

    let (domain, sheet) = (data("judgments/lenk.toml"), data("judgments/lenk.csv"));
    home.run(&format!("rate {domain} --study lenk --import {sheet} --format csv"));
    let tacit =
        measure::seconds(2, || measure::output(&mut home.command("panel lenk --format csv")));
    measure::row("A panel of 190 experts", tacit, PEER, measure::python(SCRIPT, &[&sheet]));
}

/// A simulated expert's session. Earlier criteria weigh more, and the first has a veto.
fn session(criteria: usize, ratings: usize) -> Session {
    let domain = Domain::with_levels(&[5, 4, 3, 3, 4].repeat(criteria / 5)).unwrap();
    let mut session = Session::new(domain, "simulated", Params::new(Method::Default, 1));
    for number in 0..ratings {
        let noise = (number * 7 % 13) as f64;
        let judge = |case: &[usize]| {
            let sum: f64 =
                case.iter().zip(1..).map(|(&level, at)| level as f64 / f64::from(at)).sum();
            noise + if case[0] == 0 { sum } else { 6.0 * sum }
        };
        session.step(judge).unwrap();
    }
    session
}
