//! GOES X-ray classes of flares.

/// The classes that are forecast, from the weakest. Each is ten times as strong as the one before.
pub const CLASSES: [&str; 3] = ["C", "M", "X"];

/// A number of flares for each of the [`CLASSES`].
pub type Counts = [u32; 3];

/// One flare of a class such as `M2.3`, or none for the weaker classes A and B. An optical class may
/// follow, as in `X9.3/2B`. Other text gives `None`.
pub(super) fn count_of(text: &str) -> Option<Counts> {
    let mut letters = text.split('/').next()?.chars();
    let class = letters.next()?.to_ascii_uppercase();
    let size = letters.as_str().trim().trim_end_matches('+').replace(',', ".");
    let is_size = size.is_empty() || size.parse().is_ok_and(f64::is_finite);
    ("ABCMX".contains(class) && is_size).then(|| CLASSES.map(|it| it.starts_with(class).into()))
}

/// The sum of some counts.
pub(super) fn total(counts: impl IntoIterator<Item = Counts>) -> Counts {
    counts.into_iter().fold([0; 3], |sum, more| std::array::from_fn(|at| sum[at] + more[at]))
}
