//! The manual is true: its commands run, its links lead somewhere, and its lists are the program's.

use std::path::{Path, PathBuf};
use std::process::Command;

use tacit::program::{Action, Config};

use crate::support::Home;

/// Everything after this line of a page is made here. `TACIT_REWRITE=1 cargo test docs` renews it.
const MARKER: &str = "<!-- The rest is made by tests/shell/docs.rs. -->\n";

fn root() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR"))
}

/// The pages in these folders, with their text.
fn pages(folders: &[&str]) -> Vec<(PathBuf, String)> {
    let files = folders.iter().flat_map(|folder| root().join(folder).read_dir().unwrap());
    let paths = files.map(|file| file.unwrap().path());
    let paths = paths.filter(|path| path.extension().is_some_and(|it| it == "md"));
    paths.map(|path| (path.clone(), std::fs::read_to_string(path).unwrap())).collect()
}

#[track_caller]
fn ends_with(page: &str, made: &str) {
    let text = std::fs::read_to_string(root().join(page)).unwrap();
    let (written, rest) = text.split_once(MARKER).unwrap();
    match std::env::var_os("TACIT_REWRITE") {
        Some(_) => std::fs::write(root().join(page), [written, MARKER, made].concat()).unwrap(),
        None => assert!(rest == made, "{page} is stale; TACIT_REWRITE=1 cargo test docs renews it"),
    }
}

#[test]
#[cfg(unix)]
fn the_commands_of_each_guide_run_in_an_empty_folder() {
    let programs = Path::new(env!("CARGO_BIN_EXE_tacit")).parent().unwrap();
    let search = format!("{}:{}", programs.display(), std::env::var("PATH").unwrap());
    let mut commands = 0;
    for (path, text) in pages(&["", "docs/guides", "docs/reference"]) {
        let blocks = text.split("```sh\n").skip(1).map(|rest| rest.split("```").next().unwrap());
        let script: String = blocks.filter(|block| !block.contains("cargo ")).collect();
        commands += script.matches("tacit ").count();
        let (home, mut shell) = (Home::new(), Command::new("sh"));
        shell.args(["-ec", &script]).current_dir(home.folder()).envs(home.environment());
        let output = shell.env("PATH", &search).output().unwrap();
        assert!(output.status.success(), "{path:?}: {}", String::from_utf8_lossy(&output.stderr));
    }
    assert!(commands > 30, "only {commands} commands were found");
}

#[test]
fn every_link_leads_to_a_file_and_the_readme_to_every_page() {
    let readme = std::fs::read_to_string(root().join("README.md")).unwrap();
    for (path, text) in pages(&["", "docs", "docs/guides", "docs/methods", "docs/reference"]) {
        let targets = text.split("](").skip(1).map(|rest| rest.split([')', '#']).next().unwrap());
        // The pictures are left out of the package, to keep it small.
        for target in targets.filter(|it| !it.contains("://") && !it.contains("pictures/")) {
            assert!(path.parent().unwrap().join(target).exists(), "{path:?} links to {target}");
        }
        let name = path.strip_prefix(root()).unwrap().to_str().unwrap().replace('\\', "/");
        assert!(name == "README.md" || readme.contains(&name), "the README leaves out {name}");
    }
}

#[test]
fn the_reference_has_every_key() {
    let keys = Config::defaults().unwrap().keys;
    let row = |&action: &Action| {
        let keys: Vec<_> = keys.of(action).iter().map(|key| format!("`{key}`")).collect();
        format!("| {} | {} | `{action}` |\n", keys.join(" "), action.help())
    };
    let rows: String = Action::ALL.iter().map(row).collect();
    ends_with(
        "docs/reference/keys.md",
        &format!("\n| Keys | Action | Name |\n|---|---|---|\n{rows}"),
    );
}

#[test]
fn the_reference_has_every_commands_help() {
    let home = Home::new();
    let top = home.run("-h");
    let listed = top.lines().skip_while(|line| *line != "Commands:").skip(1);
    let names = listed.take_while(|line| !line.is_empty()).filter(|line| !line.starts_with("   "));
    let names = names.map(|line| line.split_whitespace().next().unwrap());
    // What every command takes is shown once, at the top.
    let section = |name: &str| {
        let help = home.run(&format!("{name} -h"));
        let parts =
            help.trim_end().split("\n\n").filter(|part| !part.starts_with("Reading tables"));
        format!("\n## tacit {name}\n\n```text\n{}\n```\n", parts.collect::<Vec<_>>().join("\n\n"))
    };
    let sections = names.take_while(|name| *name != "config").map(section);
    let made = format!("\n## tacit\n\n```text\n{top}```\n") + &sections.collect::<String>();
    ends_with("docs/reference/options.md", &made);
}
