use rand::SeedableRng;
use rand::rngs::Xoshiro256PlusPlus;

use super::*;
use crate::forecast::cycles::Cycles;
use crate::forecast::mixture::features::Origin;
use crate::forecast::mixture::recall::Recalls;

#[test]
fn the_gradient_matches_finite_differences_in_every_layer() {
    let mut rng = Xoshiro256PlusPlus::seed_from_u64(1);
    let series: Vec<f64> = (0..60).map(|at| f64::from(10 + at % 4) + rng.random::<f64>()).collect();
    let (recalls, mut example) = (Recalls::new(&series, Cycles::single(4)), Example::default());
    Origin::new(&recalls, 60).describe(62, &mut example);
    let mut gate = Gate::random(&mut rng);
    QUERIES.of_mut(&mut gate.parameters).iter_mut().for_each(|weight| *weight *= 5.0);
    let actual = recalls.scale.encode(13.6);
    let mut gradient = Gradient::new(&gate);
    gradient.add(&gate, &example, actual);

    let layers = [SHARED_IN, SHARED_TO_FIRST, EMBEDDING, FIRST, TO_CONTEXT, CONTEXT_TO_SECOND];
    let layers = layers.into_iter().chain([SECOND, QUERIES, TO_HEAD, TO_GAPS, BIASES]);
    for (at, layer) in layers.enumerate() {
        // Along a layer's own gradient, the loss should change by that gradient's length.
        let slopes = layer.of(&gradient.sum);
        let length = slopes.iter().map(|slope| slope * slope).sum::<f32>().sqrt();
        let moved = |by: f32| {
            let (mut gate, mut pass) = (gate.clone(), Pass::default());
            let weights = layer.of_mut(&mut gate.parameters).iter_mut();
            weights.zip(slopes).for_each(|(weight, slope)| *weight += by * slope / length);
            gate.forward(&example, &mut pass);
            loss(&example, &pass, actual)
        };
        let measured = (moved(0.01) - moved(-0.01)) / 0.02;
        assert!((measured / length - 1.0).abs() < 0.05, "layer {at}: {measured} for {length}");
    }
}
