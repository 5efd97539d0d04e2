//! `config`, `completions` and `man`: what a user needs to make Tacit at home.

use std::io::Write;

use anyhow::Result;
use clap_mangen::Man;

use super::grammar;
use super::shell::{notice, print};
use crate::config::{Config, DEFAULTS};

pub fn config(config: &Config) -> Result<()> {
    print(|out| Ok(out.write_all(DEFAULTS.as_bytes())?))?;
    if let Some(path) = Config::usual_path() {
        notice(format!("Your settings go in {}", path.display()));
    }
    notice(format!("Your studies are kept in {}", config.studies_folder().display()));
    Ok(())
}

pub fn completions(shell: clap_complete::Shell) -> Result<()> {
    // The generator panics if it cannot write, so it does not get the pipe.
    let mut script = Vec::new();
    clap_complete::generate(shell, &mut grammar::program(), "tacit", &mut script);
    print(|out| Ok(out.write_all(&script)?))
}

/// One page, with a section for each command.
pub fn man() -> Result<()> {
    let mut program = grammar::program().disable_help_subcommand(true);
    program.build();
    let mut page = Vec::new();
    let top = Man::new(program.clone());
    top.render_title(&mut page)?;
    top.render_name_section(&mut page)?;
    top.render_synopsis_section(&mut page)?;
    top.render_description_section(&mut page)?;
    top.render_options_section(&mut page)?;
    for command in program.get_subcommands() {
        let (part, mut text) = (Man::new(command.clone()), Vec::new());
        part.render_synopsis_section(&mut text)?;
        part.render_description_section(&mut text)?;
        part.render_options_section(&mut text)?;
        writeln!(page, ".SH \"TACIT {}\"", command.get_name().to_uppercase())?;
        page.extend(String::from_utf8(text)?.replace("\n.SH ", "\n.SS ").into_bytes());
    }
    print(|out| Ok(out.write_all(&page)?))
}
