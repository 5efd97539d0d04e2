use fearless_simd::{Level, dispatch};
use rand::rngs::Xoshiro256PlusPlus;
use rand::{RngExt, SeedableRng};

use super::*;

/// Every recall's forecast in the series' units, by row and lane.
fn forecasts(series: &[f64], cycles: Cycles, origin: usize, lead: usize) -> [[f64; LANES]; ROWS] {
    let recalls = Recalls::new(series, cycles);
    let grid =
        dispatch!(Level::new(), simd => recalls.forecast(simd, origin, &recalls.lead(simd, lead)));
    grid.map(|row| row.0.map(|value| recalls.scale.decode(value)))
}

#[test]
fn bases_and_a_correction_match_a_hand_calculation() {
    let series = [9.0, 1.0, 30.0, 2.0, 12.0, 4.0, f64::NAN, 6.0];
    let grid = forecasts(&series, Cycles::single(2), 7, 1);
    let at = |row: usize, base: Base| (grid[row][base as usize] * 1e3).round() / 1e3;
    assert_eq!([at(0, Base::Last), at(0, Base::MedianOf3), at(0, Base::Mean)], [12.0, 12.0, 17.0]);
    // The latest value was 6 where the one before it was 4.
    assert_eq!([at(1, Base::Last), at(1, Base::Constant)], [18.0, 6.0]);
    assert!(at(0, Base::LongLast).is_nan());
}

#[test]
fn a_line_and_a_constant_growth_are_carried_on() {
    let line: Vec<f64> = (0..40).map(|step| 5.0 + 2.0 * f64::from(step)).collect();
    assert!(
        (forecasts(&line, Cycles::single(1), 39, 10)[CORRECTIONS][0] / 103.0 - 1.0).abs() < 0.002
    );
    let growth: Vec<f64> = (0..40).map(|step| 1.05f64.powi(step)).collect();
    assert!(
        (forecasts(&growth, Cycles::single(1), 39, 10)[CORRECTIONS][11] / 1.05f64.powi(49) - 1.0)
            .abs()
            < 0.002
    );
}

#[test]
fn no_recall_depends_on_values_after_its_origin() {
    let mut rng = Xoshiro256PlusPlus::seed_from_u64(1);
    for (short, long) in [(1, 1), (12, 12), (52, 52), (7, 364), (24, 168)].repeat(6) {
        let (cycles, length) = (Cycles { short, long, start_in_week: 30 }, 3 * long + 20);
        let origin = rng.random_range(2..length - 1);
        let mut value = |step: usize| {
            [1.0, 100.0].get(step).copied().unwrap_or_else(|| rng.random_range(20.0..30.0))
        };
        let series: Vec<f64> = (0..length).map(&mut value).collect();
        let changed: Vec<f64> =
            series[..=origin].iter().copied().chain((origin + 1..length).map(value)).collect();
        for lead in [1, 2, short, long - 1, long + 1].map(|lead| lead.max(1)) {
            let [before, after] =
                [&series, &changed].map(|it| format!("{:?}", forecasts(it, cycles, origin, lead)));
            assert_eq!(before, after, "{cycles:?} from {origin} at {lead}");
        }
    }
}
