//! Fitting criteria into the smallest orthogonal array that will hold them.
//!
//! An array's column of s symbols can be replaced by any plan of s cases, and a single criterion
//! with fewer levels takes the column by collapsing symbols (Addelman 1962). So the search is one
//! recursion: share the criteria among an array's columns, and lay out each share in turn.

use std::collections::HashMap;
use std::rc::Rc;

use rand::seq::SliceRandom;

use super::field::Group;
use super::scheme::Scheme;
use crate::elicit::Random;

/// The columns of the one small array that comes from no scheme: 3 × 2⁴ in twelve cases.
const TWELVE: [&[u8; 12]; 5] =
    [b"000011112222", b"001100110011", b"001101011100", b"010101100101", b"010110010110"];

/// An orthogonal array with one wide column and many narrow ones.
#[derive(Clone)]
struct Array {
    wide: usize,
    narrow: usize,
    narrow_columns: usize,
    source: Source,
}

#[derive(Clone)]
enum Source {
    /// Each row of a scheme, plus each symbol.
    Developed(Scheme),
    /// A Hadamard matrix without its first column.
    Hadamard(Scheme),
    Twelve,
}

impl Array {
    fn all(cases: usize) -> Vec<Self> {
        let developed = |narrow| {
            let scheme = Scheme::widest(cases / narrow, narrow);
            Self {
                wide: cases / narrow,
                narrow,
                narrow_columns: scheme.columns,
                source: Source::Developed(scheme),
            }
        };
        let divisors = (2..=cases.isqrt()).rev().filter(|&narrow| cases.is_multiple_of(narrow));
        let mut arrays: Vec<Self> = divisors.map(developed).collect();
        let scheme = Scheme::widest(cases, 2);
        if scheme.columns > 2 {
            let narrow_columns = scheme.columns - 2;
            arrays.push(Self {
                wide: 2,
                narrow: 2,
                narrow_columns,
                source: Source::Hadamard(scheme),
            });
        }
        if cases == 12 {
            arrays.push(Self { wide: 3, narrow: 2, narrow_columns: 4, source: Source::Twelve });
        }
        arrays
    }

    /// The columns, the wide one first.
    fn build(&self) -> Vec<Vec<usize>> {
        let (narrow, group) = (self.narrow, Group::new(self.narrow));
        match &self.source {
            Source::Developed(scheme) => {
                let cases = 0..self.wide * narrow;
                let develop = |column: Vec<usize>| {
                    cases
                        .clone()
                        .map(|case| group.add(column[case / narrow], case % narrow))
                        .collect()
                };
                let wide = cases.clone().map(|case| case / narrow).collect();
                std::iter::once(wide).chain(scheme.build().into_iter().map(develop)).collect()
            }
            // The first column of every scheme is all zeros, so each of the others is balanced.
            Source::Hadamard(scheme) => scheme.build().split_off(1),
            Source::Twelve => {
                TWELVE.map(|column| column.map(|digit| usize::from(digit - b'0')).to_vec()).to_vec()
            }
        }
    }
}

/// How some criteria, known by their numbers of levels, sit in a number of cases.
pub struct Layout {
    cases: usize,
    /// Zero when every criterion shows each of its levels equally often.
    unevenness: f64,
    shape: Shape,
}

enum Shape {
    Unused,
    Criterion { levels: usize },
    Shared { array: Array, columns: Vec<Rc<Layout>> },
}

impl Layout {
    /// The layout with the fewest cases, and among those the most even.
    pub fn smallest(levels: &[usize]) -> Rc<Self> {
        let mut levels = levels.to_vec();
        levels.sort_by(|a, b| b.cmp(a));
        let mut search = Search::default();
        (1..)
            .find_map(|cases| search.fit(cases, &levels))
            .expect("a large enough field holds any criteria")
    }

    pub fn cases(&self) -> usize {
        self.cases
    }

    /// A column for each criterion, with its number of levels. Any order of a column's symbols
    /// keeps the plan orthogonal, and `random` picks one.
    pub fn build(&self, random: &mut Random) -> Vec<(usize, Vec<usize>)> {
        match &self.shape {
            Shape::Unused => Vec::new(),
            Shape::Criterion { levels } => {
                // Spare symbols go to the outermost levels, which say most about a slope. The best
                // comes first, since a case that is sunk by a worst level says little about the rest.
                let level = |symbol: usize| match symbol % levels {
                    even if even % 2 == 0 => levels - 1 - even / 2,
                    odd => odd / 2,
                };
                vec![(*levels, (0..self.cases).map(level).collect())]
            }
            Shape::Shared { array, columns } => {
                let mut built = Vec::new();
                for (symbols, inner) in array.build().iter().zip(columns) {
                    let mut order: Vec<usize> = (0..inner.cases).collect();
                    order.shuffle(random);
                    for (levels, column) in inner.build(random) {
                        built.push((levels, symbols.iter().map(|&at| column[order[at]]).collect()));
                    }
                }
                built
            }
        }
    }
}

/// The layouts found so far, by cases and by levels in descending order.
#[derive(Default)]
struct Search(HashMap<(usize, Vec<usize>), Option<Rc<Layout>>>);

impl Search {
    fn fit(&mut self, cases: usize, levels: &[usize]) -> Option<Rc<Layout>> {
        let effects: usize = levels.iter().map(|count| count - 1).sum();
        if effects >= cases || levels.iter().take(2).product::<usize>() > cases {
            return None;
        }
        let (unevenness, shape) = match *levels {
            [] => (0.0, Shape::Unused),
            [levels] => {
                let spare = cases % levels;
                (
                    (spare * (levels - spare)) as f64 / (cases * cases) as f64,
                    Shape::Criterion { levels },
                )
            }
            _ => return self.fit_several(cases, levels),
        };
        Some(Rc::new(Layout { cases, unevenness, shape }))
    }

    fn fit_several(&mut self, cases: usize, levels: &[usize]) -> Option<Rc<Layout>> {
        let key = (cases, levels.to_vec());
        if let Some(known) = self.0.get(&key) {
            return known.clone();
        }
        let mut layouts = Vec::new();
        for array in Array::all(cases) {
            for reserved in 0..levels.len() {
                if self.fit(array.wide, &levels[..reserved]).is_none() {
                    break;
                }
                layouts.extend(self.share(cases, &array, levels, reserved));
            }
        }
        let best =
            layouts.into_iter().min_by(|a, b| a.unevenness.total_cmp(&b.unevenness)).map(Rc::new);
        self.0.insert(key, best.clone());
        best
    }

    /// Gives the `reserved` largest criteria to the wide column, each of the rest to the first
    /// narrow column with room, and what is left to the wide column too.
    fn share(
        &mut self,
        cases: usize,
        array: &Array,
        levels: &[usize],
        reserved: usize,
    ) -> Option<Layout> {
        let mut wide = levels[..reserved].to_vec();
        let mut narrow = vec![Vec::new(); array.narrow_columns.min(levels.len())];
        for &count in &levels[reserved..] {
            let has_room = |held: &&mut Vec<usize>| {
                self.fit(array.narrow, &[held, &[count][..]].concat()).is_some()
            };
            narrow.iter_mut().find(has_room).unwrap_or(&mut wide).push(count);
        }
        let shares = std::iter::once((array.wide, &wide))
            .chain(narrow.iter().map(|held| (array.narrow, held)));
        let columns: Vec<_> =
            shares.map(|(symbols, held)| self.fit(symbols, held)).collect::<Option<_>>()?;
        let unevenness = columns.iter().map(|column| column.unevenness).sum();
        Some(Layout { cases, unevenness, shape: Shape::Shared { array: array.clone(), columns } })
    }
}
