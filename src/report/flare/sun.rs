//! The regions on the Sun's disk.

use crate::flare::{Forecast, Location};
use crate::report::{Axis, Figure, Ink, Plot, Series, Shape};

/// Chances from which a region is worth watching, and likely to flare, with the symbol and the ink
/// that it then has on the disk.
pub const GRADES: [(f64, char, Ink); 3] =
    [(0.0, '○', Ink::Good), (0.1, '●', Ink::Hue(3)), (0.3, '◆', Ink::Bad)];

/// Which of the [`GRADES`] a region has.
pub fn grade(forecast: &Forecast, region: usize) -> usize {
    GRADES.iter().rposition(|&(least, ..)| forecast.greatest(region) >= least).unwrap_or(0)
}

/// What a grade means.
pub fn grade_name(grade: usize) -> String {
    match GRADES.get(grade + 1) {
        Some((next, ..)) => format!("<{:.0}%", 100.0 * next),
        None => format!("{:.0}% or more", 100.0 * GRADES[grade].0),
    }
}

/// The limb, the equator and the central meridian, as lines on a disk of radius 1.
pub fn outline() -> [Vec<(f64, f64)>; 3] {
    let limb = (0..=360).step_by(5).map(|angle| f64::from(angle).to_radians().sin_cos());
    [limb.collect(), vec![(-1.0, 0.0), (1.0, 0.0)], vec![(0.0, -1.0), (0.0, 1.0)]]
}

/// The disk, with each region's symbol and number.
pub fn figure(forecast: &Forecast) -> Figure {
    let axis = || Axis::default().from(-1.1).to(1.1);
    let mut plot = Plot { is_map: true, ..Plot::new(axis(), axis()) };
    let lines = outline().into_iter().zip([Ink::Hue(1), Ink::Faint, Ink::Faint]);
    plot.series.extend(lines.map(|(line, ink)| Series::new("", Shape::Line, ink, line)));
    for (letter, place) in [('E', (-1.06, 0.0)), ('W', (1.06, 0.0)), ('N', (0.0, 1.06))] {
        plot.series.push(Series::new("", Shape::Symbol(letter), Ink::Faint, [place]));
    }
    for (index, region) in forecast.summary.regions.iter().enumerate() {
        let (_, symbol, ink) = GRADES[grade(forecast, index)];
        let place = region.location.map(Location::on_disk);
        plot.series.push(Series::new(region.number.to_string(), Shape::Symbol(symbol), ink, place));
    }
    let key =
        GRADES.iter().enumerate().map(|(grade, it)| format!("{} {}", it.1, grade_name(grade)));
    Figure::new(format!("The Sun on {}", forecast.summary.date), plot)
        .note(format!("greatest chance of a flare: {}", Vec::from_iter(key).join("  ")))
}
