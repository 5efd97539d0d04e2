//! Where bytes come from: a file, standard input, or an example bundled in the program.

use std::borrow::Cow;
use std::fs::File;
use std::io::{self, Read};
use std::path::{Path, PathBuf};

use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};
use encoding_rs::Encoding;
use strum::VariantArray;

use super::synthetic;
use crate::{Error, Finding, Setting};

/// Inputs are held in memory. This is some ten million rows of a typical table.
const MAX_BYTES: u64 = 1 << 30;

/// The encoding is judged on this many bytes, from the first that is not ASCII.
const ENCODING_SAMPLE: usize = 1 << 16;
/// The notice of a code page shows a word of up to this many letters, for the user to check.
const LETTERS_SHOWN: usize = 20;

/// An input bundled in the program.
#[derive(Clone, Copy, Debug, PartialEq, Eq, strum::IntoStaticStr, strum::VariantArray)]
#[strum(prefix = "example:", serialize_all = "lowercase")]
pub enum Example {
    /// Sunspot regions of 1978, and the flares that followed.
    Flares,
    /// The domain of Nguyen and Kira's paper.
    Proposals,
    /// Three simulated experts' ratings of that domain's plan.
    Ratings,
    /// Twelve made-up proposals to choose among.
    Alternatives,
    /// Daily entries at twenty Chicago rail stations.
    Ridership,
    /// A small maze.
    Maze,
    /// The truth table of exclusive or.
    Xor,
    /// A disc of one class inside a ring of another.
    Circle,
    /// Two classes that wind round each other.
    Spiral,
    /// A sine wave with noise.
    Sine,
    /// A lender's made-up export, with the faults of a real one.
    Loans,
    /// A grocer's made-up weekly sales, with prices past and planned.
    Sales,
}

impl Example {
    /// The example that a path names, if any.
    pub fn at(path: &Path) -> Option<Self> {
        Self::VARIANTS.iter().copied().find(|example| path == Path::new(example.name()))
    }

    /// The name that stands in for a path, such as `example:flares`.
    pub fn name(self) -> &'static str {
        self.into()
    }

    /// The example's contents.
    pub fn source(self) -> Source {
        let bytes: Cow<'static, [u8]> = match self {
            Self::Flares => include_bytes!("../../assets/flares-1978.csv").into(),
            Self::Proposals => include_bytes!("../../assets/proposals.toml").into(),
            Self::Ratings => include_bytes!("../../assets/ratings.csv").into(),
            Self::Alternatives => include_bytes!("../../assets/alternatives.csv").into(),
            Self::Ridership => include_bytes!("../../assets/ridership.csv").into(),
            Self::Maze => include_bytes!("../../assets/maze.txt").into(),
            Self::Xor => synthetic::xor().into_bytes().into(),
            Self::Circle => synthetic::circle().into_bytes().into(),
            Self::Spiral => synthetic::spiral().into_bytes().into(),
            Self::Sine => synthetic::sine().into_bytes().into(),
            Self::Loans => synthetic::loans().into_bytes().into(),
            Self::Sales => synthetic::sales().into_bytes().into(),
        };
        Source { example: Some(self), ..Source::new(self.name(), bytes) }
    }
}

/// The bytes of one input, with the name that messages call it by.
#[derive(Clone, Debug)]
pub struct Source {
    name: String,
    bytes: Cow<'static, [u8]>,
    example: Option<Example>,
    /// The user's country, as its top-level domain.
    country: [u8; 2],
}

impl Source {
    /// Bytes that are already in memory.
    pub fn new(name: impl Into<String>, bytes: impl Into<Cow<'static, [u8]>>) -> Self {
        Self { name: name.into(), bytes: bytes.into(), example: None, country: *b"us" }
    }

    /// Reads a file, standard input for `-`, or the bundled input for `example:NAME`.
    pub fn read(path: impl AsRef<Path>) -> Result<Self, Error> {
        let path = path.as_ref();
        let name = path.to_string_lossy();
        if name.starts_with("example:") {
            let known = Vec::from_iter(Example::VARIANTS.iter().map(|it| it.name())).join(", ");
            return Example::at(path)
                .map(Example::source)
                .ok_or_else(|| Error::new(name, format!("no such example; there are {known}")));
        }
        let (name, bytes) = if name == "-" {
            ("standard input".into(), read_within_limit(io::stdin().lock(), 0))
        } else {
            let size = path.metadata().map_or(0, |file| file.len());
            (name, File::open(path).and_then(|file| read_within_limit(file, size)))
        };
        match bytes {
            Ok(bytes) => Ok(Self::new(name, bytes)),
            Err(error) => Err(Error::new(name, format!("cannot be read: {error}"))),
        }
    }

    /// The same bytes, for a user whose locale is such as `pl_PL.UTF-8`. Its country's code page is
    /// favoured where the encoding is in doubt. Without a country, Western Europe's is.
    pub fn in_locale(self, locale: &str) -> Self {
        let country = locale.split(['_', '-', '.', '@']).skip(1).find_map(|part| {
            let code = <[u8; 2]>::try_from(part.as_bytes()).ok()?;
            code.iter().all(u8::is_ascii_uppercase).then(|| code.map(|it| it.to_ascii_lowercase()))
        });
        Self { country: country.unwrap_or(self.country), ..self }
    }

    /// The path as the user gave it.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// The name without its folders, for a title.
    pub fn title(&self) -> &str {
        Path::new(&self.name).file_name().and_then(|name| name.to_str()).unwrap_or(&self.name)
    }

    /// The file's extension in lower case, or nothing.
    pub fn extension(&self) -> String {
        let path = PathBuf::from(self.name.to_lowercase());
        path.extension().unwrap_or_default().to_string_lossy().into_owned()
    }

    /// Which example this is, if any.
    pub fn example(&self) -> Option<Example> {
        self.example
    }

    /// The contents as they were stored.
    pub fn bytes(&self) -> &[u8] {
        &self.bytes
    }

    /// The contents as text, whatever their encoding, without a byte-order mark.
    pub fn text(&self) -> Cow<'_, str> {
        self.detected_encoding().decode(&self.bytes).0
    }

    /// The contents as text, in the encoding of this name if one is given. A code page that was
    /// only detected may be the wrong one, so it comes with a notice.
    pub(super) fn text_in(
        &self,
        name: Option<&str>,
    ) -> Result<(Cow<'_, str>, Option<Finding>), Error> {
        let encoding = name.map_or_else(|| Ok(self.detected_encoding()), encoding_named)?;
        let (text, used, _) = encoding.decode(&self.bytes);
        let is_code_page = used.output_encoding() != encoding_rs::UTF_8;
        let notice = (name.is_none() && is_code_page).then(|| {
            let mut words = text.split(|c: char| c.is_ascii() && !c.is_ascii_alphanumeric());
            let word = words.find(|word| !word.is_ascii()).unwrap_or_default();
            let word: String = word.chars().take(LETTERS_SHOWN).collect();
            Finding::new(format!("Read the text as {}, as in \"{word}\".", used.name()))
                .asking(Setting::Encoding, "if its letters look wrong")
        });
        Ok((text, notice))
    }

    fn detected_encoding(&self) -> &'static Encoding {
        let end = self.bytes.len().min(Encoding::ascii_valid_up_to(&self.bytes) + ENCODING_SAMPLE);
        let mut detector = EncodingDetector::new(Iso2022JpDetection::Deny);
        detector.feed(&self.bytes[..end], end == self.bytes.len());
        detector.guess(Some(&self.country), Utf8Detection::Allow)
    }
}

fn encoding_named(name: &str) -> Result<&'static Encoding, Error> {
    Encoding::for_label_no_replacement(name.as_bytes()).ok_or_else(|| {
        Error::setting(format!("there is no encoding \"{name}\"")).asking(
            Setting::Encoding,
            "with a name such as utf-8, utf-16, windows-1252 or shift_jis",
        )
    })
}

fn read_within_limit(reader: impl Read, known_size: u64) -> io::Result<Vec<u8>> {
    let too_large = || io::Error::other(format!("it is over the limit of {} GiB", MAX_BYTES >> 30));
    if known_size > MAX_BYTES {
        return Err(too_large());
    }
    let mut bytes = Vec::with_capacity(known_size as usize);
    if reader.take(MAX_BYTES + 1).read_to_end(&mut bytes)? as u64 > MAX_BYTES {
        return Err(too_large());
    }
    Ok(bytes)
}
