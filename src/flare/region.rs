//! A sunspot region on one day.

use std::fmt;

use jiff::civil::Date;

/// Reports give the last four digits of a region's number.
const NUMBERS: u32 = 10_000;
/// The year in which the numbers went from 9999 to 0000.
const YEAR_OF_WRAP: i16 = 2002;

/// McIntosh's three letters: modified Zurich class, largest spot, and spot distribution.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct McIntosh([char; 3]);

impl McIntosh {
    /// The letters that each of the three places may hold.
    const LETTERS: [&str; 3] = ["ABCDEFH", "XRSAHK", "XOIC"];

    /// Reads a class such as `Dkc`, in any case.
    pub fn parse(text: &str) -> Option<Self> {
        let letters: Vec<char> = text.to_ascii_uppercase().chars().collect();
        let is_valid =
            letters.iter().zip(Self::LETTERS).all(|(&letter, valid)| valid.contains(letter));
        letters.try_into().ok().filter(|_| is_valid).map(Self)
    }

    /// What each of the three letters says of a group of spots.
    pub(crate) fn meanings(self) -> [&'static str; 3] {
        let [zurich, spot, distribution] = self.0;
        let zurich = match zurich {
            'A' => "one pole, no penumbra",
            'B' => "two poles, no penumbra",
            'C' => "two poles, penumbra at one end",
            'D' => "penumbra at both ends, short",
            'E' => "penumbra at both ends, long",
            'F' => "penumbra at both ends, very long",
            _ => "one pole, with a penumbra",
        };
        let spot = match spot {
            'X' => "largest spot: no penumbra",
            'R' => "largest spot: rudimentary penumbra",
            'S' => "largest spot: small, symmetric",
            'A' => "largest spot: small, asymmetric",
            'H' => "largest spot: large, symmetric",
            _ => "largest spot: large, asymmetric",
        };
        let distribution = match distribution {
            'X' => "no spread of spots",
            'O' => "few spots between the ends",
            'I' => "many spots between the ends",
            _ => "strong spots between the ends",
        };
        [zurich, spot, distribution]
    }

    /// The three letters, in upper case.
    pub fn letters(self) -> [char; 3] {
        self.0
    }
}

impl fmt::Display for McIntosh {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let [zurich, spot, distribution] = self.0;
        write!(f, "{zurich}{}{}", spot.to_ascii_lowercase(), distribution.to_ascii_lowercase())
    }
}

/// A place on the Sun as seen from Earth, in degrees.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Location {
    /// North of the equator.
    pub latitude: i16,
    /// West of the central meridian. Past 90 either way, a region is behind the limb.
    pub longitude: i16,
}

impl Location {
    /// Reads a location such as `S09W30`, in any case.
    pub fn parse(text: &str) -> Option<Self> {
        let text = text.to_ascii_uppercase();
        let (latitude, longitude) = text.split_at(text.find(['E', 'W'])?);
        let degrees = |part: &str, [plus, minus]: [char; 2], most: u8| {
            let size: u8 = part.strip_prefix([plus, minus])?.parse().ok()?;
            (size <= most)
                .then(|| if part.starts_with(plus) { size.into() } else { -i16::from(size) })
        };
        Some(Self {
            latitude: degrees(latitude, ['N', 'S'], 90)?,
            longitude: degrees(longitude, ['W', 'E'], 180)?,
        })
    }

    /// Where it shows on a disk of radius 1, north up and west to the right, ignoring the tilt of
    /// the Sun's axis. A place behind the limb shows on the limb.
    pub(crate) fn on_disk(self) -> (f64, f64) {
        let latitude = f64::from(self.latitude).to_radians();
        let longitude = f64::from(self.longitude.clamp(-90, 90)).to_radians();
        (latitude.cos() * longitude.sin(), latitude.sin())
    }
}

impl fmt::Display for Location {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let north = if self.latitude < 0 { 'S' } else { 'N' };
        let west = if self.longitude < 0 { 'E' } else { 'W' };
        write!(f, "{north}{:02}{west}{:02}", self.latitude.abs(), self.longitude.abs())
    }
}

/// One row of a Solar Region Summary. A field that the row leaves out is `None`.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Region {
    /// NOAA's number in full: a report's `2673` of 2017 is 12673.
    pub number: u32,
    /// The line of the report, from 1.
    pub line: usize,
    /// Where it is.
    pub location: Option<Location>,
    /// The area of its spots, in millionths of the hemisphere.
    pub area: Option<u32>,
    /// Its McIntosh class.
    pub class: Option<McIntosh>,
    /// Its length in degrees of longitude.
    pub extent: Option<u32>,
    /// The number of its spots.
    pub spots: Option<u32>,
    /// Its Mount Wilson class in lower case, such as `beta-gamma`.
    pub magnetic_type: Option<String>,
}

impl Region {
    /// The names of the fields that the row leaves out.
    pub(super) fn gaps(&self) -> Vec<&'static str> {
        let fields = [
            ("location", self.location.is_none()),
            ("area", self.area.is_none()),
            ("McIntosh class", self.class.is_none()),
            ("extent", self.extent.is_none()),
            ("number of spots", self.spots.is_none()),
            ("magnetic type", self.magnetic_type.is_none()),
        ];
        fields.into_iter().filter_map(|(name, is_gap)| is_gap.then_some(name)).collect()
    }
}

/// A region's number in full, from the digits that a report of this date gives.
pub(super) fn full_number(number: u32, date: Date) -> u32 {
    let has_wrapped =
        date.year() > YEAR_OF_WRAP || (date.year() == YEAR_OF_WRAP && number < NUMBERS / 2);
    if has_wrapped && number < NUMBERS { number + NUMBERS } else { number }
}
