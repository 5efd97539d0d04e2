//! Whether events happen as often as their forecasts say.

/// Bins of equal width from 0 to 1, as forecasters draw them.
const BINS: usize = 10;

/// One point of a reliability diagram.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Bin {
    /// The mean forecast.
    pub forecast: f64,
    /// The share of the forecasts after which the event happened.
    pub observed: f64,
    /// The number of forecasts.
    pub count: usize,
}

/// The bins that hold any forecasts, from the lowest. A bin includes its upper edge.
pub fn reliability(forecasts: impl IntoIterator<Item = (f64, bool)>) -> Vec<Bin> {
    let mut bins = [Bin::default(); BINS];
    for (forecast, happened) in forecasts {
        let bin = &mut bins[((forecast * BINS as f64).ceil() as usize).clamp(1, BINS) - 1];
        bin.count += 1;
        bin.forecast += (forecast - bin.forecast) / bin.count as f64;
        bin.observed += (f64::from(happened) - bin.observed) / bin.count as f64;
    }
    bins.into_iter().filter(|bin| bin.count > 0).collect()
}
