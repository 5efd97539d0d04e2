//! A journal's lines: a header, then one JSON object for each event. Cases are kept by name, so
//! that they outlast an edit of the domain.

use std::collections::{BTreeMap, HashMap};
use std::fs::File;
use std::io::{BufRead, BufReader, Read};
use std::path::Path;

use jiff::Timestamp;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use crate::Error;
use crate::data::Source;
use crate::elicit::{Domain, Event, Record, Scale};

/// What a journal calls itself.
const FORMAT: &str = "tacit-journal";
/// The newest layout that this version reads, and the one that it writes.
const VERSION: u64 = 1;
/// The header's first field lies within this many bytes, however an editor saved the file.
const OPENING: u64 = 200;

/// Each criterion's name, with its level's.
pub type NamedCase = BTreeMap<String, Value>;

#[derive(Serialize, Deserialize)]
struct Header {
    format: String,
    version: u64,
    expert: String,
    scale: Scale,
}

/// A journal as it was written.
pub struct Written {
    pub expert: String,
    /// In place of its levels, each case has one number: that of its names in `cases`.
    pub record: Record,
    pub cases: HashMap<NamedCase, usize>,
    /// The length in bytes of the lines that are whole.
    pub whole: usize,
    /// What to say of a last line that is not.
    pub torn: Option<String>,
}

impl Written {
    fn event(&mut self, mut line: Value) -> serde_json::Result<Event> {
        if let Some(case) = line.get_mut("case") {
            let next = self.cases.len();
            *case = json!([self.cases.entry(serde_json::from_value(case.take())?).or_insert(next)]);
        }
        Event::deserialize(line)
    }
}

/// Whether a file starts like a journal. A study's folder may hold the user's own files too.
pub fn is_journal(path: &Path) -> bool {
    let mut opening = Vec::new();
    let is_read =
        File::open(path).and_then(|file| file.take(OPENING).read_to_end(&mut opening)).is_ok();
    // One that cannot be read must be reported, not passed over.
    !is_read || String::from_utf8_lossy(&opening).contains(FORMAT)
}

/// The expert whom a journal's header names.
pub fn expert(path: &Path) -> Option<String> {
    let first = BufReader::new(File::open(path).ok()?).lines().next()?.ok()?;
    serde_json::from_str(first.trim_start_matches('\u{feff}')).ok().map(|it: Header| it.expert)
}

pub fn header(expert: &str, scale: Scale) -> serde_json::Result<Vec<u8>> {
    line(&Header { format: FORMAT.into(), version: VERSION, expert: expert.into(), scale })
}

pub fn event(event: &Event, domain: &Domain) -> serde_json::Result<Vec<u8>> {
    let mut fields = serde_json::to_value(event)?;
    if let Event::Rated { case, .. } | Event::Skipped { case } | Event::Unskipped { case } = event {
        fields["case"] = domain.describe(case).collect();
    }
    fields["time"] =
        json!(Timestamp::from_second(Timestamp::now().as_second()).unwrap_or_default());
    line(&fields)
}

fn line(value: &impl Serialize) -> serde_json::Result<Vec<u8>> {
    let mut line = serde_json::to_vec(value)?;
    line.push(b'\n');
    Ok(line)
}

/// Reads a journal, or nothing if not even its header was written whole.
///
/// A crash can leave the last line cut short: sound as far as it goes, and with no line end. That
/// line was never acknowledged. Any other fault is refused: skipping it would lose a rating.
pub fn read(source: &Source) -> Result<Option<Written>, Error> {
    let (mut written, mut end): (Option<Written>, _) = (None, 0);
    for (line, number) in source.bytes().split_inclusive(|&byte| byte == b'\n').zip(1..) {
        end += line.len();
        let line = line.strip_prefix("\u{feff}".as_bytes()).unwrap_or(line);
        if line.trim_ascii().is_empty() {
            continue;
        }
        let damaged = |cause: &dyn std::fmt::Display| {
            Error::at(
                source.name(),
                number,
                format!("the journal is damaged ({cause}); mend or delete this line"),
            )
        };
        // Some file systems fill the unwritten end of a file with zeros.
        let kept = &line[..line.iter().rposition(|&byte| byte != 0).map_or(0, |last| last + 1)];
        let value: Value = match serde_json::from_slice(kept) {
            Ok(value) if kept.len() == line.len() => value,
            Err(cause) if line.ends_with(b"\n") || !cause.is_eof() => {
                return Err(match written {
                    None if !line.starts_with(b"{") => {
                        Error::new(source.name(), "not a Tacit journal; move it away")
                    }
                    _ => damaged(&"it is not JSON"),
                });
            }
            _ => {
                let notice =
                    format!("Line {number} of {} was cut short, and is left out.", source.name());
                written.iter_mut().for_each(|written| written.torn = Some(notice.clone()));
                break;
            }
        };
        match &mut written {
            None => {
                written = Some(
                    start(value).map_err(|message| Error::at(source.name(), number, message))?,
                )
            }
            Some(written) => {
                let event = written.event(value).map_err(|cause| damaged(&cause))?;
                if !written.record.admits(&event) {
                    return Err(damaged(&"its rating is off the scale, or its id is out of turn"));
                }
                written.record.apply(event);
            }
        }
        written.iter_mut().for_each(|written| written.whole = end);
    }
    Ok(written)
}

fn start(header: Value) -> Result<Written, String> {
    if let Some(newer) = header["version"].as_u64().filter(|&version| version > VERSION) {
        return Err(format!(
            "the journal has format version {newer}, which is newer than the version {VERSION} that this Tacit reads; update Tacit"
        ));
    }
    let header =
        Header::deserialize(header).ok().filter(|it| it.format == FORMAT && it.scale.is_sound());
    let header = header
        .ok_or("this is not the header of a Tacit journal; restore it, or move the file away")?;
    let (record, cases) = (Record::new(header.scale), HashMap::new());
    Ok(Written { expert: header.expert, record, cases, whole: 0, torn: None })
}
