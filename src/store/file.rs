//! Writing a file whole or not at all.

use std::io::Write;
use std::path::Path;

use atomic_write_file::AtomicWriteFile;

use crate::Error;

/// Replaces the file at `path` with `bytes` in one step, so that a crash or a full disk leaves
/// the earlier file whole.
pub fn write(path: &Path, bytes: &[u8]) -> Result<(), Error> {
    let replace = || {
        // Renaming would replace a link, or a device such as /dev/stdout, rather than write to it.
        if path.metadata().is_ok_and(|target| !target.is_file()) {
            return std::fs::write(path, bytes);
        }
        let mut file = AtomicWriteFile::open(path.canonicalize().as_deref().unwrap_or(path))?;
        file.write_all(bytes)?;
        file.commit()
    };
    replace().map_err(|cause| Error::write(path, cause))
}
