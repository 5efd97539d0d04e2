//! Model files: one JSON document with a format version, a checksum and the model.

use std::io;
use std::path::Path;

use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::checksum::checksum;
use crate::Error;
use crate::data::Source;
use crate::elicit::KnowledgeBase;
use crate::net::{Format1, Network};

/// What a model file calls itself.
const FORMAT: &str = "tacit-model";
/// The newest layout that this version reads, and the one that it writes.
const VERSION: u64 = 2;

/// Anything that a model file can hold. Each kind checks itself as it is deserialized.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Model {
    /// A network trained on a table.
    Network(Box<Network>),
    /// A knowledge base learned from ratings.
    KnowledgeBase(Box<KnowledgeBase>),
}

impl Model {
    /// Whether `source` says that it is a model file, whole or not.
    pub fn is_in(source: &Source) -> bool {
        let text = source.text();
        text.trim_start().starts_with('{') && text.contains(FORMAT)
    }

    /// Reads a model file. One that is damaged, or from a newer Tacit, is refused.
    pub fn read(source: &Source) -> Result<Self, Error> {
        let refuse = |message: String| Error::new(source.name(), message);
        let damaged = |cause: &dyn std::fmt::Display| {
            refuse(format!("the model is damaged ({cause}); restore a copy, or make it again"))
        };
        if !Self::is_in(source) {
            return Err(refuse("not a Tacit model; `tacit train TABLE -o MODEL` makes one".into()));
        }
        let file: Value = serde_json::from_str(&source.text()).map_err(|cause| damaged(&cause))?;
        match file["version"].as_u64() {
            Some(1..=VERSION) if file["format"] == FORMAT => {}
            Some(newer) if newer > VERSION => {
                return Err(refuse(format!(
                    "the model has format version {newer}, which is newer than the version {VERSION} that this Tacit reads; update Tacit"
                )));
            }
            _ => return Err(damaged(&"it has no format version")),
        }
        if file["checksum"] != checksum(&file["model"]).map_err(|cause| damaged(&cause))? {
            return Err(damaged(&"its contents do not match its checksum"));
        }
        if let Some(old) = file["model"].get("network").filter(|_| file["version"] == 1) {
            let old = Format1::deserialize(old).map_err(|cause| damaged(&cause))?;
            return Ok(Self::Network(Box::new(old.try_into().map_err(|cause| damaged(&cause))?)));
        }
        Self::deserialize(&file["model"]).map_err(|cause| damaged(&cause))
    }

    /// The contents of the model's file.
    pub fn to_json(&self) -> io::Result<Vec<u8>> {
        // By way of text, so that the checksum covers the very numbers that a reader will see.
        let model = serde_json::to_string(self)?;
        let checksum = checksum(&mut serde_json::Deserializer::from_str(&model))?;
        let head = format!(r#""format":"{FORMAT}","version":{VERSION},"checksum":{checksum}"#);
        Ok(format!("{{{head},\"model\":{model}}}\n").into_bytes())
    }

    /// Writes the model's file, whole or not at all.
    pub fn save(&self, path: &Path) -> Result<(), Error> {
        let bytes = self.to_json().map_err(|cause| Error::write(path, cause))?;
        super::write(path, &bytes)
    }
}
