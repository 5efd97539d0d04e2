//! Adaptive shrinkage (Stephens 2017): many noisy estimates, most of which may be of nothing.
//!
//! The prior is a mixture of a spike at zero and normals of several widths, whose weights are fitted
//! to the estimates by expectation maximisation. A lone large effect is kept whole, many small ones
//! are shrunk together, and noise alone gives zeros.

/// The widths of the prior's components, in standard deviations of one observation.
const WIDTHS: [f64; 6] = [0.0, 0.4, 1.0, 3.0, 10.0, 50.0];
/// The number of estimates' worth by which the spike is favoured.
const SPIKE_COUNTS: f64 = 4.0;

/// The posterior mean of each effect, from its estimate and that estimate's variance.
pub fn shrink(estimates: &[(f64, f64)], deviation: f64) -> Vec<f64> {
    let priors = WIDTHS.map(|width| (width * deviation).powi(2));
    let likelihoods = |&(estimate, variance): &(f64, f64)| {
        // Student's t with 7 degrees of freedom, since the variances are estimates too.
        priors.map(|prior| {
            (1.0 + estimate * estimate / (7.0 * (prior + variance))).powi(-4)
                / (prior + variance).sqrt()
        })
    };
    let likelihoods: Vec<[f64; WIDTHS.len()]> = estimates.iter().map(likelihoods).collect();
    let posterior = |weights: &[f64; WIDTHS.len()], likelihoods: &[f64; WIDTHS.len()]| {
        let joint: [f64; WIDTHS.len()] = std::array::from_fn(|at| weights[at] * likelihoods[at]);
        let scale = joint.iter().sum::<f64>().recip();
        joint.map(|joint| joint * scale)
    };
    let mut weights = [1.0; WIDTHS.len()];
    weights[0] = estimates.len() as f64 / 4.0 + SPIKE_COUNTS;
    for _ in 0..8 {
        let mut counts = [1e-3; WIDTHS.len()];
        counts[0] = SPIKE_COUNTS;
        for likelihoods in &likelihoods {
            counts
                .iter_mut()
                .zip(posterior(&weights, likelihoods))
                .for_each(|(count, share)| *count += share);
        }
        weights = counts;
    }
    let mean = |(&(estimate, variance), likelihoods): (&(f64, f64), _)| {
        let shares = posterior(&weights, likelihoods);
        let kept: f64 = shares
            .iter()
            .zip(priors)
            .map(|(share, prior)| share * prior / (prior + variance))
            .sum();
        // An effect that is more likely absent than not is left out, which keeps explanations short.
        if shares[0] > 0.5 { 0.0 } else { kept * estimate }
    };
    estimates.iter().zip(&likelihoods).map(mean).collect()
}
