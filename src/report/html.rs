//! A [`Page`] as one self-contained HTML file, with no scripts. maud escapes all text.

use maud::{DOCTYPE, Markup, PreEscaped, html};

use super::{Block, Page, Sheet, svg, text::printable};

const STYLE: &str = include_str!("../../assets/report.css");

/// A table with more rows scrolls in a box on a screen. In print it is whole.
const SHOWN_WHOLE: usize = 100;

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
                        div.figures[matches!(run[0], Block::Figure(_))] {
                            @for part in run { (block(part)) }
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

fn block(block: &Block) -> Markup {
    match block {
        Block::Heading(words) => html! { h2 { (printable(words)) } },
        Block::Text(words) => html! { p { (printable(words)) } },
        Block::Sheet(sheet) => table(sheet),
        Block::Figure(figure) => svg::draw(figure, html! {}),
    }
}

fn table(sheet: &Sheet) -> Markup {
    let numeric: Vec<bool> =
        (0..sheet.columns().len()).map(|column| sheet.is_numeric(column)).collect();
    html! {
        div.sheet.long[sheet.rows().len() > SHOWN_WHOLE] {
            table {
                thead { tr {
                    @for (name, &numeric) in sheet.columns().iter().zip(&numeric) {
                        th.number[numeric] { (printable(name)) }
                    }
                } }
                tbody {
                    @for row in sheet.rows() { tr {
                        @for (cell, &numeric) in row.iter().zip(&numeric) {
                            td.number[numeric] { (cell.shown()) }
                        }
                    } }
                }
            }
        }
    }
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
