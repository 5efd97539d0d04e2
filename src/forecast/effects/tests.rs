use jiff::ToSpan;
use jiff::civil::date;
use rand::rngs::Xoshiro256PlusPlus;
use rand::{RngExt, SeedableRng};
use rand_distr::StandardNormal;

use super::*;

const DAYS: usize = 1100;

fn daily<'a>(values: &'a [f64], inputs: Vec<&'a [f64]>) -> Design<'a> {
    let dates = (0..DAYS as i64).map(|day| date(2021, 1, 4) + day.days()).collect();
    let cycles = Cycles { short: 7, long: 364, start_in_week: 0 };
    Design { values, steps: DAYS, cycles, grain: Grain::Days, dates, inputs, occasions: Vec::new() }
}

fn noise(seed: u64) -> Vec<f64> {
    let mut rng = Xoshiro256PlusPlus::seed_from_u64(seed);
    (0..DAYS).map(|_| rng.sample(StandardNormal)).collect()
}

#[test]
fn easter_agrees_with_the_almanac() {
    let known = [date(1818, 3, 22), date(1998, 4, 12), date(2024, 3, 31), date(2038, 4, 25)];
    assert_eq!(known.map(|day| calendar::easter(day.year())), known);
}

#[test]
fn noise_alone_has_next_to_no_effects() {
    for seed in 0..8 {
        let values: Vec<f64> = noise(seed).iter().map(|noise| 100.0 + 10.0 * noise).collect();
        let effects = fit(1, |_| daily(&values, Vec::new())).remove(0);
        let size = crate::math::mean((0..DAYS).map(|step| (effects.change(step).0 - 1.0).abs()));
        assert!(size < 0.004, "seed {seed}: {size}");
    }
}

#[test]
fn an_input_that_only_shares_the_trend_and_the_week_has_little_effect() {
    let shape = |step: usize| (1.0 + step as f64 / 500.0) * if step % 7 == 5 { 2.0 } else { 1.0 };
    let [values, input] = [1, 2].map(|seed| {
        Vec::from_iter(noise(seed).iter().enumerate().map(|(at, it)| shape(at) * (1.0 + 0.05 * it)))
    });
    let effects = fit(1, |_| daily(&values, vec![&input])).remove(0);
    // The contrasts halve and double the input. Taken for the cause, it would give -0.5 and 1.1.
    assert!(effects.contrasts.iter().all(|it| it.effect.abs() < 0.12), "{:?}", effects.contrasts);
}

#[test]
fn a_bent_effect_is_found_on_both_sides() {
    let temperature: Vec<f64> = noise(3).iter().map(|noise| 10.0 + 6.0 * noise).collect();
    let effect = |degrees: f64| 0.03 * (degrees - 10.0).abs();
    let values: Vec<f64> = temperature
        .iter()
        .zip(noise(4))
        .map(|(&it, noise)| (effect(it) + 0.03 * noise).exp())
        .collect();
    let contrasts = fit(1, |_| daily(&values, vec![&temperature])).remove(0).contrasts;
    assert_eq!(contrasts.len(), 2);
    assert!(contrasts.iter().all(|it| (it.effect - effect(it.to)).abs() < 0.05), "{contrasts:?}");
}

#[test]
fn shrinkage_keeps_a_lone_large_effect_and_drops_the_rest() {
    let mut estimates: Vec<(f64, f64)> =
        noise(5)[..100].iter().map(|&noise| (noise / 2.0, 0.25)).collect();
    estimates[0].0 = 20.0;
    let shrunk = shrinkage::shrink(&estimates, 1.0);
    assert!(shrunk[0] > 19.5 && shrunk[1..].iter().all(|effect| effect.abs() < 0.6), "{shrunk:?}");
}
