//! Cutting a number into a few bands with round ends.

use super::additive::Mean;

/// A number is first cut into about this many bands with equal shares of the cases.
const FINE_BANDS: usize = 24;
/// It ends with at most so many, which a person can read at a glance.
const MAX_BANDS: usize = 8;

/// The cuts between fine bands, ascending. A band runs from one cut to just under the next.
pub fn fine_cuts(values: impl Iterator<Item = f64>) -> Vec<f64> {
    let mut sorted = Vec::from_iter(values.filter(|value| !value.is_nan()));
    sorted.sort_unstable_by(f64::total_cmp);
    let (mut cuts, step) = (Vec::new(), sorted.len().div_ceil(FINE_BANDS).max(1));
    let mut start = 0;
    // A cut may move by a quarter of a band to be rounder, and equal values stay in one band.
    while let Some(&last) = sorted.get(start + step - 1) {
        let next = sorted.partition_point(|&value| value <= last);
        if sorted.len() - next < step.div_ceil(2) {
            break;
        }
        let below = sorted[next - 1 - step / 4];
        let cut = roundest(below, sorted[(next + step / 4).min(sorted.len() - 1)]);
        start = sorted.partition_point(|&value| value < cut);
        cuts.push(cut);
    }
    cuts
}

/// The number with the fewest digits that is above `below` and at most `most`.
fn roundest(below: f64, most: f64) -> f64 {
    let largest = below.abs().max(most.abs()).log10().ceil() as i32;
    let candidates =
        (largest - 17..=largest + 1).rev().flat_map(|power| [(10.0, power - 1), (5.0, power - 1)]);
    // By way of text, so that the cut is exactly the number that the table prints.
    let mut multiples = candidates.filter_map(|(unit, power): (f64, i32)| {
        let count = (most / (unit * 10f64.powi(power)) + 1e-9).floor();
        format!("{}e{power}", count * unit + 0.0).parse::<f64>().ok()
    });
    multiples.find(|&cut| cut > below && cut <= most).unwrap_or(most)
}

/// The cuts that are left after merging neighbours, the most alike first (Ward's criterion), until
/// few enough are left and any further merge would add more than `slack` to the squared error.
pub fn merged(mut cuts: Vec<f64>, mut bands: Vec<Mean>, slack: f64) -> Vec<f64> {
    let cost = |[a, b]: &[Mean; 2]| {
        a.weight * b.weight / (a.weight + b.weight).max(f64::MIN_POSITIVE)
            * (a.value - b.value).powi(2)
    };
    while let Some((at, least)) =
        bands.array_windows().map(cost).enumerate().min_by(|a, b| a.1.total_cmp(&b.1))
    {
        if least > slack && bands.len() <= MAX_BANDS {
            break;
        }
        bands[at] = bands[at].with(bands[at + 1]);
        bands.remove(at + 1);
        cuts.remove(at);
    }
    cuts
}
