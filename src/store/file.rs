//! Writing a file whole or not at all.

use std::io::{self, Write};
use std::path::{Path, PathBuf};

use atomic_write_file::AtomicWriteFile;

/// A file that could not be written. What it held before is untouched.
#[derive(Debug, thiserror::Error)]
#[error("{} cannot be written: {cause}", path.display())]
pub struct WriteError {
    /// The file.
    pub path: PathBuf,
    /// What the system said.
    pub cause: io::Error,
}

/// Replaces the file at `path` with `bytes` in one step, so that a crash or a full disk leaves
/// the earlier file whole.
pub fn write(path: &Path, bytes: &[u8]) -> Result<(), WriteError> {
    let replace = || {
        // Renaming would replace a link, or a device such as /dev/stdout, rather than write to it.
        if path.metadata().is_ok_and(|target| !target.is_file()) {
            return std::fs::write(path, bytes);
        }
        let mut file = AtomicWriteFile::open(path.canonicalize().as_deref().unwrap_or(path))?;
        file.write_all(bytes)?;
        file.commit()
    };
    replace().map_err(|cause| WriteError { path: path.to_owned(), cause })
}
