//! One row of a summary's first section:
//!
//! ```text
//! Nmbr Location  Lo  Area  Z   LL   NN Mag Type
//! 3601 S12W35   119  0920 Ekc  13   41 Beta-Gamma-Delta
//! 3606 N25E58   026  0010 Axx  01    Alpha
//! ```
//!
//! A missing field closes up, as in the second row, so neither counting words nor counting columns
//! finds the rest. Each field is known by its form. A number that could be either of two fields is
//! given to neither.

use crate::flare::{Location, McIntosh, Region};

/// An area is always written with this many digits, and nothing else in the row is.
const AREA_DIGITS: usize = 4;
/// The spaces between the class and the extent.
const GAP_BEFORE_EXTENT: usize = 2;
/// With no extent, at least this many spaces lie between the class and the number of spots.
const GAP_BEFORE_SPOTS: usize = 5;
const MAGNETIC_WORDS: [&str; 4] = ["alpha", "beta", "gamma", "delta"];

#[derive(Clone, Copy)]
struct Word<'a> {
    text: &'a str,
    /// The number of blanks before it.
    gap: usize,
}

impl Word<'_> {
    /// NOAA strikes out a field that was not observed.
    fn is_struck_out(self) -> bool {
        self.text.chars().all(|mark| "/-?*".contains(mark))
    }

    fn is_number(self) -> bool {
        self.text.bytes().all(|byte| byte.is_ascii_digit())
    }

    fn read<T>(self, what: &str, parse: impl Fn(&str) -> Option<T>) -> Result<Option<T>, String> {
        match parse(self.text) {
            None if !self.is_struck_out() => {
                Err(format!("\"{}\" is not {what}; correct it, or leave it out", self.text))
            }
            value => Ok(value),
        }
    }
}

/// Reads a row, or says what is wrong with it. The number is as the row gives it.
pub(super) fn read(row: &str) -> Result<Region, String> {
    let words = words(row);
    let number =
        words.first().filter(|word| word.is_number()).and_then(|word| word.text.parse().ok());
    let (Some(number), [_, rest @ ..]) = (number, &words[..]) else {
        return Err("a region's row must start with its number".into());
    };
    let is_location =
        |word: &Word| word.is_struck_out() || word.text.starts_with(['N', 'S', 'n', 's']);
    let (location, rest) = match rest {
        [first, rest @ ..] if is_location(first) => {
            (first.read("a location such as S09W30", Location::parse)?, rest)
        }
        _ => (None, rest),
    };
    let tail = rest.iter().rev().take_while(|word| magnetic_type(word.text).is_some()).count();
    let (middle, tail) = rest.split_at(rest.len() - tail);
    let types: Vec<String> = tail.iter().filter_map(|word| magnetic_type(word.text)).collect();

    let [longitude, area, class, extent, spots] = place(middle)?;
    let count = |word: Option<Word>, what| {
        word.map_or(Ok(None), |word| word.read(what, |text| text.parse().ok()))
    };
    count(longitude, "a Carrington longitude")?;
    Ok(Region {
        number,
        line: 0,
        location,
        area: count(area, "an area")?,
        class: class
            .map_or(Ok(None), |word| word.read("a McIntosh class such as Dkc", McIntosh::parse))?,
        extent: count(extent, "an extent")?,
        spots: count(spots, "a number of spots")?,
        magnetic_type: (!types.is_empty()).then(|| types.join("-")),
    })
}

fn words(row: &str) -> Vec<Word<'_>> {
    let mut gap = 0;
    let word = |text| match text {
        "" => {
            gap += 1;
            None
        }
        text => Some(Word { text, gap: std::mem::replace(&mut gap, 0) + 1 }),
    };
    row.split(char::is_whitespace).filter_map(word).collect()
}

/// Gives the words between the location and the magnetic type their places: Carrington longitude,
/// area, class, extent and number of spots.
fn place<'a>(words: &[Word<'a>]) -> Result<[Option<Word<'a>>; 5], String> {
    let stray = |word: &Word| {
        format!(
            "\"{}\" is not a magnetic type, and fits no other column; correct the row",
            word.text
        )
    };
    let class = words.iter().position(|word| !word.is_number() && !word.is_struck_out());
    let area = words.iter().position(|word| word.is_number() && word.text.len() == AREA_DIGITS);
    let (before, class, after) = match (words, class, area) {
        (&[a, b, c, d, e], None | Some(2), None | Some(1)) => return Ok([a, b, c, d, e].map(Some)),
        ([_, _, _, _, _, last], ..) if last.is_struck_out() => return place(&words[..5]),
        ([_, _, _, _, _, extra, ..], ..) => return Err(stray(extra)),
        (&[a, b, c, d, e], Some(0 | 1), _) if !c.is_number() => {
            return Ok([a, b, c, d, e].map(Some));
        }
        (_, Some(at), _) => (&words[..at], Some(words[at]), &words[at + 1..]),
        (_, None, Some(at)) => (&words[..=at], None, &words[at + 1..]),
        (_, None, None) => return Ok([None; 5]),
    };
    let (longitude, area) = match *before {
        [] => (None, None),
        [area] if area.text.len() == AREA_DIGITS => (None, Some(area)),
        [longitude] => (Some(longitude), None),
        [longitude, area] => (Some(longitude), Some(area)),
        [.., extra] => return Err(stray(&class.unwrap_or(extra))),
    };
    let (extent, spots) = match *after {
        [] => (None, None),
        [word] if !word.is_number() && !word.is_struck_out() => return Err(stray(&word)),
        [extent] if class.is_some() && extent.gap == GAP_BEFORE_EXTENT => (Some(extent), None),
        [spots] if class.is_some() && spots.gap >= GAP_BEFORE_SPOTS => (None, Some(spots)),
        [_] => (None, None),
        [extent, spots] => (Some(extent), Some(spots)),
        [.., extra] => return Err(stray(&extra)),
    };
    Ok([longitude, area, class, extent, spots])
}

/// `Beta-Gamma`, or `BG` as forecasters abbreviate it, as `beta-gamma`.
fn magnetic_type(text: &str) -> Option<String> {
    let text = text.to_lowercase();
    let spelled = |part: &str| MAGNETIC_WORDS.into_iter().find(|&word| word == part);
    let abbreviated =
        |initial: char| MAGNETIC_WORDS.into_iter().find(|word| word.starts_with(initial));
    let words: Option<Vec<&str>> = text.split('-').map(spelled).collect();
    words.or_else(|| text.chars().map(abbreviated).collect()).map(|words| words.join("-"))
}
