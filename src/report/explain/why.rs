//! The reasons for one answer, and for each row of a table.

use ndarray::ArrayView1;

use super::words;
use crate::explain::{Attribution, Input, Neighbour, Output, Predictor};
use crate::report::{Bar, Bars, Cell, Figure, Page, Sheet, text};

/// A sentence, or a row of a sheet, names this many inputs.
const NAMED: usize = 3;
/// A sentence names fewer if that keeps it within two lines of a narrow screen.
const SENTENCE_WIDTH: usize = 145;
/// A page shows this many bars for an output.
const PAGE_BARS: usize = 12;

/// The contributions to one output as at most so many bars. The smallest share the last bar, so
/// that the bars still sum to the whole.
pub fn why_figure(
    model: &dyn Predictor,
    case: ArrayView1<f64>,
    why: &Attribution,
    index: usize,
    most: usize,
) -> Figure {
    let output = &model.outputs()[index];
    let bar = |label, value: f64| {
        let (text, ink) = (words::step(output, value), words::ink(value));
        Bar::new(label, value, text, ink)
    };
    let (ranked, share) = (why.ranked(index), why.contributions.column(index));
    let (shown, rest) =
        ranked.split_at(if ranked.len() > most { most.saturating_sub(1) } else { ranked.len() });
    let bars = shown
        .iter()
        .map(|&input| bar(words::fact(&model.inputs()[input], case[input]), share[input]));
    let others = (!rest.is_empty()).then(|| {
        bar(text::count(rest.len(), "other input"), rest.iter().map(|&input| share[input]).sum())
    });
    let title = format!("Why {} is {}", output.name, words::amount(output, why.prediction[index]));
    let unit = if output.is_probability { "  in percentage points" } else { "" };
    Figure::new(title, Bars(bars.chain(others).collect()))
        .note(format!("from a {}{unit}", words::base(output, why.base[index])))
}

/// One answer and its chief reasons.
pub fn why_sentence(
    model: &dyn Predictor,
    case: ArrayView1<f64>,
    why: &Attribution,
    index: usize,
) -> String {
    let output = &model.outputs()[index];
    let answer = words::amount(output, why.prediction[index]);
    let start =
        format!("{} is {answer}, against a {}", output.name, words::base(output, why.base[index]));
    let mut reasons = chief_reasons(model.inputs(), output, case, why, index);
    loop {
        let sentence = match reasons.is_empty() {
            true => format!("{start}."),
            false => format!("{start}: {}.", reasons.join(", ")),
        };
        if reasons.len() <= 1 || text::width(&sentence) <= SENTENCE_WIDTH {
            return sentence;
        }
        reasons.pop();
    }
}

/// Similar known cases, with their outcomes on some outputs.
pub fn similar_sheet(model: &dyn Predictor, similar: &[Neighbour], shown: &[usize]) -> Sheet {
    let (outputs, known) = (model.outputs(), model.dataset());
    let (_, names) = words::output_names(&outputs);
    let names = shown.iter().map(|&index| if outputs.len() > 1 { names[index] } else { "outcome" });
    let mut sheet = Sheet::new(["similar", "alike"].into_iter().chain(names).chain(["differs in"]));
    for one in similar {
        let first = one.rows[0];
        let label = match one.rows.len() {
            1 => known.labels[first].clone(),
            twins => text::count(twins, "case"),
        };
        let outcome = |&index: &usize| match (outputs[index].is_probability, one.outcomes[index]) {
            (_, outcome) if outcome.is_nan() => "unknown".into(),
            (true, rate) if one.rows.len() == 1 => if rate > 0.0 { "yes" } else { "no" }.into(),
            (_, outcome) => words::amount(&outputs[index], outcome),
        };
        // A wide case differs in hundreds of inputs, and only those that are named get spelled.
        let fact = |&input: &usize| {
            let (input, value) = (&model.inputs()[input], known.cases[[first, input]]);
            std::fmt::from_fn(move |f| f.write_str(&words::fact(input, value)))
        };
        let differences = match one.differences.is_empty() {
            true => "nothing".into(),
            false => text::listed(one.differences.iter().map(fact), NAMED),
        };
        let start = [label, format!("{:.0}%", (100.0 * one.likeness + 1e-9).floor())];
        sheet.push(
            start.into_iter().chain(shown.iter().map(outcome)).chain([differences]).map(Cell::from),
        );
    }
    sheet
}

/// Adds one case's answers, with their reasons and the most similar known cases.
pub fn why_section(
    page: &mut Page,
    model: &dyn Predictor,
    case: ArrayView1<f64>,
    why: &Attribution,
) {
    /// Enough to see whether the neighbours agree with one another.
    const SIMILAR: usize = 5;
    let outputs: Vec<usize> = (0..why.prediction.len()).collect();
    for &index in &outputs {
        page.text(why_sentence(model, case, why, index));
    }
    let mut figures =
        Vec::from_iter(outputs.iter().map(|&it| why_figure(model, case, why, it, PAGE_BARS)));
    if model.outputs().iter().all(|output| output.is_probability) {
        Figure::share_scale(&mut figures);
    }
    figures.into_iter().for_each(|figure| _ = page.figure(figure));
    if model.has_real_cases() {
        page.sheet(similar_sheet(model, &Neighbour::find(model, case, why, SIMILAR), &outputs));
    }
}

/// The layouts in which the reasons for many cases are written: a line for each case and output.
pub struct Reasons<'a> {
    inputs: &'a [Input],
    outputs: Vec<Output>,
    in_full: bool,
}

impl<'a> Reasons<'a> {
    /// For programs: a column for each input's contribution.
    pub fn in_full(model: &'a dyn Predictor) -> Self {
        Self { inputs: model.inputs(), outputs: model.outputs(), in_full: true }
    }

    /// For people: the chief reasons, in words.
    pub fn in_brief(model: &'a dyn Predictor) -> Self {
        Self { in_full: false, ..Self::in_full(model) }
    }

    /// A sheet with the header, and no rows.
    pub fn sheet(&self) -> Sheet {
        const FIXED: [&str; 4] = ["row", "output", "prediction", "base"];
        let column = |input: &Input| match FIXED.contains(&input.name.as_str()) {
            true => format!("{} (input)", input.name),
            false => input.name.clone(),
        };
        let rest = if self.in_full {
            self.inputs.iter().map(column).collect()
        } else {
            vec!["chief reasons".to_owned()]
        };
        Sheet::new(FIXED.map(String::from).into_iter().chain(rest))
    }

    /// Adds the lines for a table's row, counted from 0.
    pub fn push(&self, sheet: &mut Sheet, row: usize, case: ArrayView1<f64>, why: &Attribution) {
        for (index, output) in self.outputs.iter().enumerate() {
            let amounts = [why.prediction[index], why.base[index]].into_iter();
            let rest: Vec<Cell> = if self.in_full {
                let shares = why.contributions.column(index);
                amounts
                    .chain(shares.iter().copied())
                    .map(|amount| words::cell(output, amount))
                    .collect()
            } else {
                let reasons = chief_reasons(self.inputs, output, case, why, index).join(", ");
                amounts
                    .map(|amount| words::amount(output, amount))
                    .chain([reasons])
                    .map(Cell::from)
                    .collect()
            };
            sheet.push([(row + 1).into(), output.name.as_str().into()].into_iter().chain(rest));
        }
    }
}

/// `zurich = F (+21.0)` and `activity = reduced (-2.3)`, leaving out steps too small to show.
fn chief_reasons(
    inputs: &[Input],
    output: &Output,
    case: ArrayView1<f64>,
    why: &Attribution,
    index: usize,
) -> Vec<String> {
    let reason = |input: usize| {
        let step = words::step(output, why.contributions[[input, index]]);
        let shows = step.contains(|digit| ('1'..='9').contains(&digit));
        shows.then(|| format!("{} ({step})", words::fact(&inputs[input], case[input])))
    };
    why.ranked(index).into_iter().take(NAMED).filter_map(reason).collect()
}

#[cfg(test)]
mod tests {
    use ndarray::array;

    use super::*;
    use crate::explain::Explainer;
    use crate::explain::toy::{self, Toy};
    use crate::report::Drawing;

    #[test]
    fn the_smallest_contributions_share_a_bar_so_that_the_bars_sum_to_the_whole() {
        let mut model = Toy::new(toy::numbers(4), 0, |x| vec![x.sum()]);
        model.known = toy::known(array![[5.0, 5.0, 5.0, 5.0]], model.formula);
        let case = array![6.0, 1.0, 8.0, 7.0];
        let why = Explainer::new(&model).why(case.view());

        let Drawing::Bars(bars) = why_figure(&model, case.view(), &why, 0, 3).drawing else {
            panic!()
        };
        let shown: Vec<String> =
            bars.0.iter().map(|bar| format!("{} {}", bar.label, bar.text)).collect();
        assert_eq!(shown, ["x1 = 1 -4.0", "x2 = 8 +3.0", "2 other inputs +3.0"]);
        assert_eq!(
            why_sentence(&model, case.view(), &why, 0),
            "y0 is 22.0, against a mean of 20.0: x1 = 1 (-4.0), x2 = 8 (+3.0), x3 = 7 (+2.0)."
        );
    }
}
