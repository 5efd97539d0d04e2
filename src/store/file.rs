//! Writing a file whole or not at all, and never over what should be kept.

use std::fs::File;
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use atomic_write_file::AtomicWriteFile;
use same_file::Handle;

use crate::Error;

/// As many links in a row as Linux follows.
const MAX_LINKS: usize = 40;

/// Where a path leads.
enum Destination {
    /// The file that standard output or standard error already goes to.
    Standard(Box<dyn Write>),
    /// A device, a pipe, or a file that is named by an open descriptor. It is added to.
    Stream,
    /// An ordinary file at the end of any links, which need not exist yet. It is replaced.
    File(PathBuf),
}

/// Replaces the file at `path` with `bytes` in one step, so that a crash or a full disk leaves
/// the earlier file whole. A link is followed, and a stream such as `/dev/stdout` is added to.
pub fn write(path: &Path, bytes: &[u8]) -> Result<(), Error> {
    let write = || match destination(path)? {
        Destination::Standard(mut stream) => stream.write_all(bytes).and_then(|()| stream.flush()),
        Destination::Stream => File::options().append(true).open(path)?.write_all(bytes),
        Destination::File(path) => {
            let mut file = AtomicWriteFile::open(path)?;
            file.write_all(bytes).and_then(|()| file.commit())
        }
    };
    write().map_err(|cause| Error::write(path, cause))
}

/// Refuses a path that [`write`] would fail on, and leaves nothing there.
pub(crate) fn check_writable(path: &Path) -> Result<(), Error> {
    let rehearse = || match destination(path)? {
        Destination::File(path) => AtomicWriteFile::open(path)?.discard(),
        Destination::Standard(_) | Destination::Stream => Ok(()),
    };
    rehearse().map_err(|cause| Error::write(path, cause))
}

/// Whether writing to `path` would replace `other`, which may be `-` for standard input.
pub(crate) fn is_same_file(path: &Path, other: &Path) -> bool {
    let Ok(Destination::File(target)) = destination(path) else {
        // What is added to or cannot be written replaces nothing, but it must not grow an input.
        return handle(path).is_some_and(|it| Some(it) == input_handle(other));
    };
    match handle(&target) {
        Some(handle) => Some(handle) == input_handle(other),
        None => matches!(destination(other), Ok(Destination::File(it)) if it == target),
    }
}

/// An ordinary file's identity. Nothing else is opened, since opening a pipe would wait.
fn handle(path: &Path) -> Option<Handle> {
    path.is_file().then(|| Handle::from_path(path).ok())?
}

fn input_handle(path: &Path) -> Option<Handle> {
    if path == "-" { Handle::stdin().ok() } else { handle(path) }
}

fn destination(path: &Path) -> io::Result<Destination> {
    match handle(path) {
        file @ Some(_) if file == Handle::stdout().ok() => {
            return Ok(Destination::Standard(Box::new(io::stdout())));
        }
        file @ Some(_) if file == Handle::stderr().ok() => {
            return Ok(Destination::Standard(Box::new(io::stderr())));
        }
        _ if path.is_dir() => return Err(io::Error::other("it is a folder")),
        _ if path.exists() && !path.is_file() => return Ok(Destination::Stream),
        _ => {}
    }
    let mut path = std::path::absolute(path)?;
    for _ in 0..MAX_LINKS {
        let folder = path.parent().and_then(|folder| folder.canonicalize().ok());
        let folder = folder.ok_or_else(|| io::Error::other("its folder does not exist"))?;
        if folder.ends_with("fd") && (folder.starts_with("/proc") || folder.starts_with("/dev")) {
            return Ok(Destination::Stream);
        }
        if let Ok(target) = path.read_link() {
            path = folder.join(target);
            continue;
        }
        // Renaming needs only the folder's permission, so the file's own must be asked for.
        if let Ok(file) = path.metadata() {
            if file.permissions().readonly() {
                return Err(io::Error::other("it is read-only"));
            }
            File::options().write(true).open(&path)?;
        }
        return Ok(Destination::File(folder.join(path.file_name().unwrap_or_default())));
    }
    Err(io::Error::other("its links go round in a circle"))
}
