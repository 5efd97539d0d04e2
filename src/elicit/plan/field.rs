//! Galois fields. An element is a polynomial over the integers modulo a prime, held as the number
//! whose digits in that base are its coefficients.

/// The prime of which `order` is a power, if there is one.
pub fn prime_of(order: usize) -> Option<usize> {
    let prime = (2..=order).find(|divisor| order.is_multiple_of(*divisor))?;
    (prime.pow(order.ilog(prime)) == order).then_some(prime)
}

/// Addition in the group of a column's symbols: the field's where `order` is a prime power, and
/// otherwise the cyclic group's.
#[derive(Clone, Copy)]
pub struct Group {
    base: usize,
}

impl Group {
    pub fn new(order: usize) -> Self {
        Self { base: prime_of(order).unwrap_or(order) }
    }

    /// a + times·b, digit by digit.
    fn add_times(self, a: usize, times: usize, b: usize) -> usize {
        if a == 0 && b == 0 {
            return 0;
        }
        (a + times * b) % self.base
            + self.base * self.add_times(a / self.base, times, b / self.base)
    }

    pub fn add(self, a: usize, b: usize) -> usize {
        self.add_times(a, 1, b)
    }

    pub fn subtract(self, a: usize, b: usize) -> usize {
        self.add_times(a, self.base - 1, b)
    }
}

/// A finite field, as the powers of an element that generates it.
pub struct Field {
    pub group: Group,
    powers: Vec<usize>,
    logarithms: Vec<usize>,
}

impl Field {
    /// The field with `order` elements, which must be a prime power.
    pub fn new(order: usize) -> Self {
        let group = Group::new(order);
        // Tries each polynomial xⁿ = remainder until the powers of x pass through every element.
        let powers_under = |remainder| {
            let times_x = |&a: &usize| {
                let shifted = a * group.base;
                Some(group.add_times(shifted % order, shifted / order, remainder))
                    .filter(|&next| next != 1)
            };
            std::iter::successors(Some(1), times_x).take(order).collect::<Vec<_>>()
        };
        let powers = ((1..order).map(powers_under).find(|powers| powers.len() == order - 1))
            .expect("every finite field has a primitive polynomial");
        let mut logarithms = vec![0; order];
        for (exponent, &element) in powers.iter().enumerate() {
            logarithms[element] = exponent;
        }
        Self { group, powers, logarithms }
    }

    /// The generator to a power, which may be negative.
    pub fn power(&self, exponent: isize) -> usize {
        self.powers[exponent.rem_euclid(self.powers.len() as isize) as usize]
    }

    pub fn product<const N: usize>(&self, factors: [usize; N]) -> usize {
        let exponent: usize = factors.iter().map(|&factor| self.logarithms[factor]).sum();
        if factors.contains(&0) { 0 } else { self.power(exponent as isize) }
    }

    pub fn is_nonzero_square(&self, element: usize) -> bool {
        element != 0 && self.logarithms[element].is_multiple_of(2)
    }
}
