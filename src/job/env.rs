//! What a job has around it while it runs: the settings, its inputs, and a face to report to.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, PoisonError};

use crate::config::Config;
use crate::data::{ReadOptions, Source, Table};
use crate::{Error, Finding};

/// Standard input and pipes can be read only once, but a bench may run its job again.
static STREAMS: Mutex<BTreeMap<PathBuf, Arc<Source>>> = Mutex::new(BTreeMap::new());

/// Reads an input, with the user's locale as a hint at its encoding.
fn read(path: &Path) -> Result<Source, Error> {
    Ok(Source::read(path)?.in_locale(&sys_locale::get_locale().unwrap_or_default()))
}

/// Whoever asked for a job: the command line or the workbench.
pub trait Face: Sync {
    /// Passes on a notice.
    fn tell(&self, notice: &Finding);

    /// Hears what share of a stage is done, and answers whether the rest is still wanted.
    fn progress(&self, stage: &'static str, share: f64) -> bool;

    /// Whether the job may be run again on the same inputs.
    fn reruns(&self) -> bool;
}

/// An input that was read before the job was chosen, and need not be read again.
#[derive(Clone)]
pub struct Preloaded {
    pub path: PathBuf,
    pub source: Arc<Source>,
    pub table: Option<Arc<Table>>,
}

#[derive(Clone)]
pub struct Env<'a> {
    pub config: &'a Config,
    pub face: &'a dyn Face,
    pub preloaded: Option<Preloaded>,
}

impl<'a> Env<'a> {
    pub fn new(config: &'a Config, face: &'a dyn Face) -> Self {
        Self { config, face, preloaded: None }
    }

    pub fn tell<'f>(&self, notices: impl IntoIterator<Item = &'f Finding>) {
        notices.into_iter().for_each(|notice| self.face.tell(notice));
    }

    /// Passes on a sentence that has no remedy.
    pub fn say(&self, sentence: impl Into<String>) {
        self.face.tell(&Finding::new(sentence));
    }

    /// Does work that raises notices, and passes them on.
    pub fn telling<T>(&self, work: impl FnOnce(&mut Vec<Finding>) -> T) -> T {
        let mut notices = Vec::new();
        let result = work(&mut notices);
        notices.dedup();
        self.tell(&notices);
        result
    }

    /// What a model reports its progress to, during this stage.
    pub fn watcher(&self, stage: &'static str) -> impl Fn(f64) -> bool + Sync + 'a {
        let face = self.face;
        move |share| face.progress(stage, share)
    }

    /// Reports progress, and fails if the rest is no longer wanted.
    pub fn reached(&self, stage: &'static str, share: f64) -> Result<(), Error> {
        self.face.progress(stage, share).then_some(()).ok_or_else(Error::stopped)
    }

    pub fn source(&self, path: &Path) -> Result<Arc<Source>, Error> {
        if let Some(preloaded) = self.preloaded_at(path) {
            return Ok(preloaded.source.clone());
        }
        let is_stream = path == "-" || path.metadata().is_ok_and(|it| !it.is_file());
        if !(is_stream && self.face.reruns()) {
            return read(path).map(Arc::new);
        }
        let mut streams = STREAMS.lock().unwrap_or_else(PoisonError::into_inner);
        if !streams.contains_key(path) {
            streams.insert(path.to_owned(), Arc::new(read(path)?));
        }
        Ok(streams[path].clone())
    }

    /// The same surroundings with the input at `path` in hand, for work that looks at it twice.
    pub fn holding(&self, path: &Path) -> Result<Self, Error> {
        let table = self.preloaded_at(path).and_then(|it| it.table.clone());
        let preloaded = Preloaded { path: path.to_owned(), source: self.source(path)?, table };
        Ok(Self { preloaded: Some(preloaded), ..self.clone() })
    }

    /// Reads a table, and passes on the reader's notices.
    pub fn table(&self, path: &Path, reading: &ReadOptions) -> Result<Arc<Table>, Error> {
        let table = match self.preloaded_table(path, reading) {
            Some(table) => table,
            None => Arc::new(Table::read(&*self.source(path)?, reading)?),
        };
        self.tell(table.notices());
        Ok(table)
    }

    /// The table at `path`, if it has already been read in this way.
    pub fn preloaded_table(&self, path: &Path, reading: &ReadOptions) -> Option<Arc<Table>> {
        self.preloaded_at(path)?.table.clone().filter(|table| table.options() == reading)
    }

    fn preloaded_at(&self, path: &Path) -> Option<&Preloaded> {
        self.preloaded.as_ref().filter(|it| it.path == path)
    }
}

/// A path without its folders, for a title.
pub fn title(path: &Path) -> String {
    match path.file_name() {
        _ if path == "-" => "standard input".into(),
        name => name.unwrap_or(path.as_os_str()).display().to_string(),
    }
}
