//! Difference schemes D(r, c, s): r rows and c columns of s symbols, in which the difference of
//! any two columns holds each symbol equally often.
//!
//! Adding each symbol to each row gives r·s cases with c orthogonal columns of s levels, and the
//! row's number is one more, of r levels. Galois plans, Latin squares, Hadamard matrices and full
//! factorials are all of this form.

use super::field::{Field, Group, prime_of};

/// The columns of a D(12, 12, 3), which no formula gives. Found by a search for cliques.
const TWELVE: [&[u8; 12]; 12] = [
    b"000000000000",
    b"000122112201",
    b"001001221221",
    b"002201102112",
    b"010120201122",
    b"011022022110",
    b"012210121200",
    b"012221010021",
    b"020111020212",
    b"021010112022",
    b"021212200101",
    b"022102211010",
];

/// How to build a difference scheme.
#[derive(Clone, Debug)]
pub struct Scheme {
    rows: usize,
    pub columns: usize,
    symbols: usize,
    kind: Kind,
}

#[derive(Clone, Debug)]
enum Kind {
    /// Zeros, and where the rows allow it a second column that counts through the symbols.
    Cyclic,
    /// A field's multiplication table, cut down to its low digits.
    Galois,
    /// Paley's Hadamard matrix, from the squares of a field.
    Paley,
    /// Addelman and Kempthorne's D(2s, 2s, s), for an odd prime power.
    Quadratic,
    Twelve,
    /// The Kronecker sum of two schemes.
    Sum(Box<[Scheme; 2]>),
}

impl Scheme {
    /// The scheme with the most columns that is known for this many rows and symbols.
    pub fn widest(rows: usize, symbols: usize) -> Self {
        let scheme = |columns, kind| Self { rows, columns, symbols, kind };
        if !rows.is_multiple_of(symbols) {
            return scheme(1, Kind::Cyclic);
        }
        match prime_of(symbols) {
            None => scheme(2, Kind::Cyclic),
            prime if prime == prime_of(rows) => scheme(rows, Kind::Galois),
            _ if rows == 2 * symbols => scheme(rows, Kind::Quadratic),
            _ if (rows, symbols) == (12, 3) => scheme(rows, Kind::Twelve),
            _ if symbols == 2 && rows.is_multiple_of(4) && prime_of(rows - 1).is_some() => {
                scheme(rows, Kind::Paley)
            }
            _ => (2..=rows.isqrt())
                .filter(|&part| rows.is_multiple_of(part))
                .map(|part| [Self::widest(part, symbols), Self::widest(rows / part, symbols)])
                .map(|pair| scheme(pair[0].columns * pair[1].columns, Kind::Sum(Box::new(pair))))
                .fold(scheme(2, Kind::Cyclic), |best, next| {
                    if next.columns > best.columns { next } else { best }
                }),
        }
    }

    /// The scheme's columns.
    pub fn build(&self) -> Vec<Vec<usize>> {
        let symbols = self.symbols;
        let table = |entry: &dyn Fn(usize, usize) -> usize| {
            let column = |column| (0..self.rows).map(|row| entry(row, column)).collect();
            (0..self.columns).map(column).collect()
        };
        match &self.kind {
            Kind::Cyclic => table(&|row, column| row * column % symbols),
            Kind::Twelve => table(&|row, column| usize::from(TWELVE[column][row] - b'0')),
            Kind::Galois => {
                let field = Field::new(self.rows);
                table(&|row, column| field.product([row, column]) % symbols)
            }
            Kind::Paley => {
                let field = Field::new(self.rows - 1);
                let square = |x, y| field.is_nonzero_square(field.group.subtract(x - 1, y - 1));
                table(&|row, column| usize::from(row > 0 && column > 0 && !square(row, column)))
            }
            Kind::Quadratic => {
                let field = Field::new(symbols);
                table(&|row, column| quadratic(&field, symbols, row, column))
            }
            Kind::Sum(pair) => {
                let ([a, b], group) = ([pair[0].build(), pair[1].build()], Group::new(symbols));
                let (rows, columns) = (pair[1].rows, pair[1].columns);
                table(&|row, at| {
                    group.add(a[at / columns][row / rows], b[at % columns][row % rows])
                })
            }
        }
    }
}

/// An entry of D(2s, 2s, s): a·x² + 2b·xy + c·y², with a, b and c set by the quarter of the table.
///
/// Across quarters, two columns differ by a parabola in x. The coefficients give the upper and
/// the lower half's parabolas one vertex, and k is no square, so each reaches what the other misses.
fn quadratic(field: &Field, order: usize, row: usize, column: usize) -> usize {
    let (x, y, group) = (row % order, column % order, field.group);
    let k = field.power(1);
    let (a, b, c) = match (row / order, column / order) {
        (0, 0) => (0, 1, 0),
        (0, _) => (1, 1, 0),
        (_, 0) => (0, 1, group.subtract(1, field.power(-1))),
        _ => (k, k, group.subtract(k, 1)),
    };
    let cross = field.product([b, x, y]);
    [field.product([a, x, x]), cross, cross, field.product([c, y, y])]
        .into_iter()
        .fold(0, |sum, term| group.add(sum, term))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_scheme_has_even_differences() {
        for (rows, symbols) in
            (2..=54).flat_map(|rows| (2..=27).map(move |symbols| (rows, symbols)))
        {
            let (columns, group) = (Scheme::widest(rows, symbols).build(), Group::new(symbols));
            for (at, one) in columns.iter().enumerate() {
                for other in &columns[..at] {
                    let mut counts = vec![0; symbols];
                    one.iter().zip(other).for_each(|(&a, &b)| counts[group.subtract(a, b)] += 1);
                    assert_eq!(counts, vec![rows / symbols; symbols], "D({rows}, _, {symbols})");
                }
            }
        }
    }

    #[test]
    fn the_known_square_schemes_are_found() {
        for (rows, symbols) in
            [(4, 2), (20, 2), (28, 2), (6, 3), (12, 3), (18, 3), (8, 4), (10, 5), (18, 9)]
        {
            assert_eq!(Scheme::widest(rows, symbols).columns, rows);
        }
    }
}
