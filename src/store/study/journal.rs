//! Adding to an expert's journal, so that whatever was acknowledged survives a crash.

use std::fs::{File, OpenOptions, TryLockError};
use std::io::{self, Read, Seek, SeekFrom, Write};
use std::path::{Path, PathBuf};

use super::{Contents, fit, format};
use crate::Error;
use crate::data::Source;
use crate::elicit::{Domain, Event, Record};

/// An expert's journal, locked until this is dropped or its process ends.
#[derive(Debug)]
pub struct Journal {
    file: File,
    path: PathBuf,
    domain: Domain,
    /// The length in bytes of what is whole and on disk.
    whole: u64,
    /// What must come before the next event: a header, a line's end, or a change of scale.
    owed: Vec<u8>,
}

impl Journal {
    pub(super) fn open(
        path: PathBuf,
        expert: &str,
        domain: &Domain,
    ) -> Result<(Self, Contents), Error> {
        let refused = |cause: io::Error| Error::write(&path, cause);
        if path.metadata().is_ok_and(|it| it.permissions().readonly()) {
            return Err(Error::write(&path, "it is read-only"));
        }
        let mut file = open_for_one_writer(&path).map_err(|error| match error {
            TryLockError::WouldBlock => Error::input(format!(
                "{expert} is being rated in another Tacit, which has locked {}; close that one first",
                path.display()
            )),
            TryLockError::Error(cause) => refused(cause),
        })?;
        let mut bytes = Vec::new();
        file.read_to_end(&mut bytes).map_err(refused)?;
        let (source, scale) = (Source::new(path.to_string_lossy(), bytes), domain.scale());
        let unwritable = |cause: serde_json::Error| refused(cause.into());

        let (whole, owed, contents) = match format::read(&source)? {
            None => {
                let contents = Contents {
                    expert: expert.into(),
                    record: Record::new(scale),
                    notices: Vec::new(),
                };
                (0, format::header(expert, scale).map_err(unwritable)?, contents)
            }
            Some(written) => {
                let mut owed =
                    Vec::from_iter((source.bytes()[written.whole - 1] != b'\n').then_some(b'\n'));
                if written.record.scale() != scale {
                    owed.extend(
                        format::event(&Event::Rescaled { scale }, domain).map_err(unwritable)?,
                    );
                }
                (written.whole as u64, owed, fit::to(domain, written).0)
            }
        };
        let mut journal = Self { file, path, domain: domain.clone(), whole, owed };
        if whole == 0 {
            // A full disk shows now, before the expert has rated anything.
            journal.append(&[])?;
            journal.path.parent().map(sync_folder);
        }
        Ok((journal, contents))
    }

    /// Returns once the events are on disk. If that fails, none of them is in the journal.
    pub fn append(&mut self, events: &[Event]) -> Result<(), Error> {
        self.write(events).map_err(|cause| {
            // If this fails too, the next write tries again, and a reader drops the torn line.
            let _ = self.file.set_len(self.whole);
            Error::write(&self.path, cause)
        })
    }

    fn write(&mut self, events: &[Event]) -> io::Result<()> {
        let mut bytes = self.owed.clone();
        for event in events {
            bytes.extend(format::event(event, &self.domain)?);
        }
        if self.file.seek(SeekFrom::End(0))? != self.whole {
            self.file.set_len(self.whole)?;
            self.file.seek(SeekFrom::Start(self.whole))?;
        }
        self.file.write_all(&bytes)?;
        self.file.sync_data()?;
        self.whole += bytes.len() as u64;
        self.owed.clear();
        Ok(())
    }
}

fn options() -> OpenOptions {
    File::options().read(true).write(true).create(true).truncate(false).clone()
}

/// Opens a file so that others can read it, but no other Tacit can write to it.
#[cfg(not(windows))]
fn open_for_one_writer(path: &Path) -> Result<File, TryLockError> {
    let file = options().open(path).map_err(TryLockError::Error)?;
    file.try_lock().map(|()| file)
}

/// On Windows a lock would bar readers too, so the file is shared for reading instead.
#[cfg(windows)]
fn open_for_one_writer(path: &Path) -> Result<File, TryLockError> {
    use std::os::windows::fs::OpenOptionsExt;
    const FILE_SHARE_READ: u32 = 1;
    const ERROR_SHARING_VIOLATION: i32 = 32;
    options().share_mode(FILE_SHARE_READ).open(path).map_err(|cause| match cause.raw_os_error() {
        Some(ERROR_SHARING_VIOLATION) => TryLockError::WouldBlock,
        _ => TryLockError::Error(cause),
    })
}

/// Makes a new file's name durable, on the systems that have such a step.
fn sync_folder(folder: &Path) {
    let _ = File::open(folder).and_then(|folder| folder.sync_all());
}
