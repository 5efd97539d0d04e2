//! An empty home folder, and commands that run in it.

use std::path::{Path, PathBuf};
use std::process::Command;

use tempfile::TempDir;

pub const BINARY: &str = env!("CARGO_BIN_EXE_tacit");

/// The working folder too. It is removed when this is dropped.
pub struct Home(TempDir);

impl Home {
    pub fn new() -> Self {
        Self(TempDir::new().unwrap())
    }

    pub fn folder(&self) -> &Path {
        self.0.path()
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.folder().join(name)
    }

    /// Writes a file, and returns its whole path.
    pub fn write(&self, name: &str, contents: impl AsRef<[u8]>) -> String {
        std::fs::write(self.path(name), contents).unwrap();
        self.path(name).display().to_string()
    }

    pub fn read(&self, name: &str) -> String {
        std::fs::read_to_string(self.path(name)).unwrap()
    }

    /// The variables that keep a program inside this folder.
    pub fn environment(&self) -> [(&'static str, PathBuf); 3] {
        [
            ("HOME", self.folder().to_owned()),
            ("XDG_CONFIG_HOME", self.path(".config")),
            ("XDG_DATA_HOME", self.path(".data")),
        ]
    }

    /// `tacit` with these arguments, not yet run.
    pub fn command(&self, arguments: &str) -> Command {
        let mut command = Command::new(BINARY);
        command.args(super::words(arguments)).current_dir(self.folder()).envs(self.environment());
        command
    }

    /// Runs a command that must succeed, and returns its standard output.
    #[track_caller]
    pub fn run(&self, arguments: &str) -> String {
        self.expect(0, arguments, "").0
    }

    /// Runs a command that must end with `status`, and returns its standard error.
    #[track_caller]
    pub fn fails(&self, status: i32, arguments: &str) -> String {
        self.expect(status, arguments, "").1
    }

    /// Runs a command on this standard input, and returns its standard output and error.
    #[track_caller]
    pub fn expect(&self, status: i32, arguments: &str, input: &str) -> (String, String) {
        let mut command = assert_cmd::Command::from_std(self.command(arguments));
        let output = command.write_stdin(input).output().unwrap();
        let [out, error] = [output.stdout, output.stderr].map(|it| String::from_utf8(it).unwrap());
        assert_eq!(output.status.code(), Some(status), "tacit {arguments}\n{error}");
        (out, error)
    }
}
