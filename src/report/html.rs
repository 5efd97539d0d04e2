//! A [`Page`] as one self-contained HTML file, with no scripts. maud escapes all text.

use maud::{DOCTYPE, Markup, PreEscaped, html};

use super::text::{self, printable};
use super::{Block, Figure, Page, Sheet, svg};

const STYLE: &str = include_str!("../../assets/report.css");
/// On a screen, a longer table shows this many rows until it is unfolded. Paper gets them all.
const UNFOLDED_ROWS: usize = 30;
/// The widths of a table's character, and of a cell's padding, in rem.
const CHARACTER: f64 = 0.55;
const PADDING: f64 = 1.0;
/// Words are wrapped to lines of no fewer characters than this.
const SHORTEST_LINE: usize = 18;

impl Page {
    /// The page as HTML. `command` is the command line that makes the same results again.
    pub fn html(&self, command: &str) -> String {
        let are_figures =
            |a: &Block, b: &Block| matches!((a, b), (Block::Figure(_), Block::Figure(_)));
        let page = html! {
            (DOCTYPE)
            html lang="en" {
                head {
                    meta charset="utf-8";
                    meta name="viewport" content="width=device-width, initial-scale=1";
                    title { (printable(&self.title)) }
                    style { (PreEscaped(STYLE)) (PreEscaped(svg::STYLE)) }
                }
                body {
                    h1 { (printable(&self.title)) }
                    @for run in self.blocks.chunk_by(are_figures) {
                        @match &run[0] {
                            Block::Heading(words) => h2 { (printable(words)) },
                            Block::Text(words) => p { (printable(words)) },
                            Block::Sheet(sheet) => (table(sheet)),
                            Block::Figure(_) => (figures(run)),
                        }
                    }
                    footer {
                        p { "Made by Tacit " (env!("CARGO_PKG_VERSION")) ". To make these results again:" }
                        pre { (printable(command)) }
                    }
                }
            }
        };
        page.into_string()
    }
}

/// Figures side by side. Bars with the same note are in the same unit, and so share a scale.
fn figures(run: &[Block]) -> Markup {
    let figure =
        |block: &Block| if let Block::Figure(it) = block { Some(it.clone()) } else { None };
    let mut figures: Vec<Figure> = run.iter().filter_map(figure).collect();
    figures
        .chunk_by_mut(|a, b| !a.note.is_empty() && a.note == b.note)
        .filter(|alike| alike[0].shared.is_none())
        .for_each(Figure::share_scale);
    html! { div.figures { @for figure in &figures { (svg::draw(figure, html! {})) } } }
}

fn table(sheet: &Sheet) -> Markup {
    let numeric: Vec<bool> =
        (0..sheet.columns().len()).map(|column| sheet.is_numeric(column)).collect();
    let columns = || sheet.columns().iter().zip(&numeric);
    // Folding away only a few rows would save nothing.
    let is_folded = sheet.rows().len() > 2 * UNFOLDED_ROWS;
    html! {
        div.sheet style={ "--width:" (least_width(sheet).ceil()) "rem" } {
            table {
                thead { tr {
                    @for (name, &numeric) in columns() { th.number[numeric] { (printable(name)) } }
                } }
                tbody {
                    @for (at, row) in sheet.rows().iter().enumerate() {
                        tr.further[is_folded && at >= UNFOLDED_ROWS] {
                            @for (cell, (name, &numeric)) in row.iter().zip(columns()) {
                                td.number[numeric] data-label=(printable(name)) { (cell.shown()) }
                            }
                        }
                    }
                }
            }
            @if is_folded { details { summary { "All " (text::count(sheet.rows().len(), "row")) } } }
        }
    }
}

/// The width in rem below which a table would be cramped, or run off the page.
fn least_width(sheet: &Sheet) -> f64 {
    let longest_word = |words: &str| words.split(' ').map(text::width).max().unwrap_or(0);
    let wrapped = |words: &str| longest_word(words).max(text::width(words).min(SHORTEST_LINE));
    let width = |(column, name): (usize, &String)| {
        let cells = sheet.rows().iter().map(|row| wrapped(&row[column].shown()));
        PADDING + CHARACTER * cells.fold(longest_word(name), usize::max) as f64
    };
    sheet.columns().iter().enumerate().map(width).sum()
}

#[cfg(test)]
mod tests {
    use super::super::*;

    #[test]
    fn names_stay_text_in_a_page_and_its_figures() {
        let name = "</text><script>alert(\"x\")</script>";
        let plot = Plot::new(Axis::new(name), Axis::new(name))
            .with(Series::new(name, Shape::Line, Ink::Plain, [(0.0, 1.0), (1.0, f64::NAN)]))
            .mark(0.5, name, Ink::Faint);
        let bars = Bars(vec![Bar { label: name.into(), text: name.into(), ..Bar::default() }]);
        let mut page = Page::new(name);
        page.heading(name).text(name).sheet(Sheet::new([name]));
        page.figure(Figure::new(name, plot).note(name)).figure(Figure::new(name, bars));
        let html = page.html(name);
        assert!(!html.contains("<script") && !html.contains("NaN"));
        assert!(html.matches("&lt;/text&gt;&lt;script").count() >= 12);
    }
}
