//! A command's whole result: printed as text, or saved as a report.

use std::fmt;

use super::{Figure, Sheet, text};

/// One part of a [`Page`].
#[derive(Clone, Debug, PartialEq)]
pub enum Block {
    /// The start of a section.
    Heading(String),
    /// A paragraph.
    Text(String),
    /// A table.
    Sheet(Sheet),
    /// A chart. Plain text leaves it out.
    Figure(Figure),
}

/// Sentences, sheets and figures in reading order. It displays as plain text.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Page {
    /// What the page is about.
    pub title: String,
    /// Its contents.
    pub blocks: Vec<Block>,
}

impl Page {
    /// An empty page.
    pub fn new(title: impl Into<String>) -> Self {
        Self { title: title.into(), blocks: Vec::new() }
    }

    /// Starts a section.
    pub fn heading(&mut self, heading: impl Into<String>) -> &mut Self {
        self.add(Block::Heading(heading.into()))
    }

    /// Adds a paragraph.
    pub fn text(&mut self, paragraph: impl Into<String>) -> &mut Self {
        self.add(Block::Text(paragraph.into()))
    }

    /// Adds a table.
    pub fn sheet(&mut self, sheet: Sheet) -> &mut Self {
        self.add(Block::Sheet(sheet))
    }

    /// Adds a chart. Charts that follow one another stand side by side in HTML.
    pub fn figure(&mut self, figure: Figure) -> &mut Self {
        self.add(Block::Figure(figure))
    }

    /// Puts the page's answer at its top: this sentence, and then its first chart.
    pub fn open_with(&mut self, sentence: impl Into<String>) {
        let first = self.blocks.iter().position(|block| matches!(block, Block::Figure(_)));
        let picture = first.map(|at| self.blocks.remove(at));
        self.blocks.splice(0..0, [Block::Text(sentence.into())].into_iter().chain(picture));
    }

    fn add(&mut self, block: Block) -> &mut Self {
        self.blocks.push(block);
        self
    }
}

impl fmt::Display for Page {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        writeln!(f, "{}", text::printable(&self.title))?;
        let mut blocks =
            self.blocks.iter().filter(|block| !matches!(block, Block::Figure(_))).peekable();
        let mut previous = None;
        while let Some(block) = blocks.next() {
            let lines = match block {
                // A section that held only figures has nothing to print.
                Block::Heading(_) if matches!(blocks.peek(), None | Some(Block::Heading(_))) => {
                    continue;
                }
                Block::Heading(words) | Block::Text(words) => {
                    vec![text::printable(words).into_owned()]
                }
                Block::Sheet(sheet) => sheet.lines(0..sheet.rows().len(), usize::MAX),
                Block::Figure(_) => continue,
            };
            let runs_on = matches!(
                (previous, block),
                (Some(&Block::Heading(_)), _) | (Some(&Block::Text(_)), Block::Text(_))
            );
            if !runs_on {
                writeln!(f)?;
            }
            let indent = if matches!(block, Block::Sheet(_)) { "  " } else { "" };
            lines.iter().try_for_each(|line| writeln!(f, "{indent}{line}"))?;
            previous = Some(block);
        }
        Ok(())
    }
}
