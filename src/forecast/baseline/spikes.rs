//! A lone wild value, such as a typing slip, would swamp every filter's record of errors.

/// A jump of more than this many usual ones is not believed until a second value bears it out.
const WILD: f32 = 12.0;
/// The usual jump is the mean of at least so many, and of about this many latest ones at most.
const JUMPS: (f32, f32) = (4.0, 50.0);

/// Follows a series, and pulls its spikes in.
#[derive(Clone, Copy, Debug, Default)]
pub struct Spikes {
    last: Option<f32>,
    usual: f32,
    jumps: f32,
    is_in_doubt: bool,
}

impl Spikes {
    /// The next value, as far as it is believed.
    #[inline]
    pub fn tame(&mut self, value: f32) -> f32 {
        let Some(last) = self.last.replace(value) else { return value };
        let most = WILD * self.usual;
        self.is_in_doubt =
            !self.is_in_doubt && self.jumps >= JUMPS.0 && (value - last).abs() > most;
        let value = if self.is_in_doubt { last + most.copysign(value - last) } else { value };
        self.jumps = (self.jumps + 1.0).min(JUMPS.1);
        self.usual += ((value - last).abs() - self.usual) / self.jumps;
        *self.last.insert(value)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_spike_is_pulled_in_and_a_lasting_step_is_a_step_late() {
        let tamed = |end: [f32; 2]| {
            let mut spikes = Spikes::default();
            [0.0, 1.0, 0.0, 1.0, 0.0].into_iter().for_each(|value| _ = spikes.tame(value));
            end.map(|value| spikes.tame(value))
        };
        assert_eq!([tamed([900.0, 1.0]), tamed([900.0, 901.0])], [[12.0, 1.0], [12.0, 901.0]]);
    }
}
