//! A points table for people to read, and its rows for programs.

use serde_json::{Value, json};

use super::table::{Award, Bin, Fidelity, Item, MAX_TOTAL, PointsTable};
use crate::export::quantities::{Place, stretches};
use crate::report::{Cell, Page, Sheet, text};

/// The totals are laid out in rows of so many.
const PER_ROW: usize = 10;

/// A row for each level or band. A vetoed level has no points, and a mark in a column of its own.
pub fn sheet(table: &PointsTable) -> Sheet {
    let has_vetoes = table.vetoes().next().is_some();
    let mut sheet =
        Sheet::new(["input", "level", "points"].into_iter().chain(has_vetoes.then_some("veto")));
    for item in &table.items {
        // A criterion's blank is no level: it earns their mean.
        let is_level = |row: &&(Bin, Award)| table.question.is_none() || row.0 != Bin::Blank;
        for (bin, award) in item.rows.iter().filter(is_level) {
            let veto = has_vetoes.then(|| if *award == Award::Veto { "yes" } else { "" }.into());
            let cells = [
                item.name.as_str().into(),
                bin.to_string().into(),
                (award.points() as usize).into(),
            ];
            sheet.push(cells.into_iter().chain(veto));
        }
    }
    sheet
}

pub fn json(table: &PointsTable) -> Value {
    let Fidelity { cases, typical_gap, worst_gap, rank_correlation, explained, interactions } =
        &table.fidelity;
    json!({
        "outcome": table.outcome,
        "points": sheet(table).json(),
        "by_total": table.by_total,
        "yes_from": table.yes_from,
        "left_out": table.left_out,
        "fidelity": {
            "cases": cases,
            "typical_gap": typical_gap,
            "worst_gap": worst_gap,
            "rank_correlation": rank_correlation,
            "variance_explained": explained,
            "is_poor": table.fidelity.is_poor(),
            "interactions": interactions,
        },
    })
}

pub fn page(table: &PointsTable) -> Page {
    let mut page = Page::new(format!("Points for {}", table.title));
    let [least, most] = [0, MAX_TOTAL].map(|total| table.show(table.by_total[total as usize]));
    if let Some(question) = &table.question {
        page.text(format!("The experts were asked: {question}"));
    }
    page.text(format!(
        "Add up one row's points for each {}. The {} runs from {least} at 0 points to {most} at {MAX_TOTAL}.",
        table.noun(),
        table.outcome_heading()
    ));
    if let Some(total) = table.yes_from {
        page.text(format!("At the model's threshold, {total} points or more is a yes."));
    }
    table.verdict().into_iter().for_each(|sentence| _ = page.text(sentence));
    if table.vetoes().next().is_some() {
        let mut vetoes = Sheet::new([table.noun(), "level"]);
        table
            .vetoes()
            .for_each(|(input, level)| vetoes.push([input.into(), level.to_string().into()]));
        let rule = format!(
            "A case with any of these gets no points and a {} of {}, whatever else it has. It gets no total while one of these is unknown, or lies between a veto and the next level.",
            table.outcome,
            table.show(table.worst)
        );
        page.heading("Vetoes").text(rule).sheet(vetoes);
    }
    let has_numbers = table.items.iter().any(|item| item.ladder.is_some());
    let columns = [table.noun(), "level", "points"].into_iter();
    let mut points = Sheet::new(columns.chain(has_numbers.then_some("from there")));
    for item in &table.items {
        let rows = item.rows.iter().zip(0..).filter(|(row, _)| row.1 != Award::Veto);
        for (at, ((bin, award), level)) in rows.enumerate() {
            let name = if at == 0 { item.name.as_str() } else { "" };
            let cells = [name.into(), bin.to_string().into(), (award.points() as usize).into()];
            points.push(cells.into_iter().chain(has_numbers.then(|| pace(item, level).into())));
        }
    }
    page.heading("Points");
    if has_numbers {
        page.text(
            "A number between two levels earns points in proportion, to the nearest whole point. One \
             beyond the levels earns those of the outermost.",
        );
    }
    page.sheet(points);
    if !table.left_out.is_empty() {
        page.text(format!(
            "These inputs earn no points, since they matter little or others stand in for them: {}.",
            text::listed(&table.left_out, 20)
        ));
    }
    let mut totals =
        Sheet::new(["total".into()].into_iter().chain((0..PER_ROW).map(|more| format!("+{more}"))));
    for (row, outcomes) in table.by_total.chunks(PER_ROW).enumerate() {
        let cell = |at: usize| outcomes.get(at).map_or("".into(), |&outcome| table.cell(outcome));
        totals.push([(row * PER_ROW).into()].into_iter().chain((0..PER_ROW).map(cell)));
    }
    let unit = if table.is_probability { ", in percent" } else { "" };
    page.heading(format!("The {} at each total{unit}", table.outcome_heading())).sheet(totals);
    page
}

/// How the points go on from a level that is a quantity to the next larger: `-1 for each 670 more`.
fn pace(item: &Item, level: usize) -> Option<String> {
    let ladder = item.ladder.as_ref().filter(|it| !it.has_bands())?;
    let is_next = |it: &Place| matches!(it, Place::Between([(from, _), _]) if *from == level);
    let line = item.line(stretches(ladder).into_iter().map(|it| it.place).find(is_next)?)?;
    let name = item.rows[level].0.to_string();
    let unit = name.rsplit(|c: char| c.is_ascii_digit()).next()?;
    let (points, step) = (line.slope.abs().max(1.0), line.slope.abs().recip().max(1.0));
    let sign = if line.slope < 0.0 { '-' } else { '+' };
    let [points, step] = [points, step].map(text::brief);
    (line.slope != 0.0).then(|| format!("{sign}{points} for each {step}{unit} more"))
}

impl PointsTable {
    /// How closely it follows its model, in a sentence or two.
    pub fn verdict(&self) -> Vec<String> {
        let Fidelity { cases, typical_gap, worst_gap, rank_correlation, explained, interactions } =
            &self.fidelity;
        let gap = |gap: f64| match self.is_probability {
            true => format!("{} percentage points", text::fixed(100.0 * gap, 1)),
            false => text::brief(gap),
        };
        let mut sentences = vec![format!(
            "On {cases}, the table's {} is typically {} from the model's, and at worst {}. Their rank correlation is {}.",
            self.outcome_heading(),
            gap(*typical_gap),
            gap(*worst_gap),
            text::fixed(*rank_correlation, 3)
        )];
        if self.fidelity.is_poor() {
            let pairs = Vec::from_iter(
                interactions.iter().map(|[one, other]| format!("{one} with {other}")),
            );
            let cause = match pairs.is_empty() {
                true => "No one pair of inputs accounts for that".into(),
                false => format!("Points cannot show how these interact: {}", pairs.join("; ")),
            };
            sentences.push(format!(
                "It is a poor copy: it has only {:.0}% of the variation in the model's answers. {cause}. A calculator gives the model's own answers.",
                100.0 * explained.max(0.0)
            ));
        }
        sentences
    }

    fn show(&self, outcome: f64) -> String {
        if self.is_probability {
            text::chance(outcome)
        } else {
            self.cell(outcome).shown().into_owned()
        }
    }

    /// A chance is never rounded to nothing, or to certainty.
    fn cell(&self, outcome: f64) -> Cell {
        let span = self.by_total[MAX_TOTAL as usize] - self.by_total[0];
        if self.is_probability {
            Cell::fixed((100.0 * outcome).clamp(0.1, 99.9), 1)
        } else {
            Cell::fixed(outcome, text::decimals_for(span / 2.0))
        }
    }
}
