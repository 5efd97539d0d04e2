//! Trying another future for a known input.

use anyhow::{Result, ensure};

use super::{Forecast, ForecastView};
use crate::Method;
use crate::tui::{Context, Field};

impl Forecast {
    /// Asks for an input and its value: at the selected step in the first view, and otherwise at all.
    pub(super) fn ask_what_if(&mut self, cx: &mut Context) -> Result<()> {
        let mut columns: Vec<String> =
            self.setup.loaded.set.inputs.iter().map(|it| it.column.clone()).collect();
        columns.dedup();
        ensure!(
            !columns.is_empty(),
            "A what-if needs a known input, such as a price. Name it in the settings."
        );
        ensure!(
            self.method() == Method::Default,
            "The paper's method makes no use of known inputs."
        );
        let showing = self.detail.as_ref().filter(|_| self.view == ForecastView::Forecast);
        let when = showing.and_then(|it| {
            Some(it.problem().history(it.series).timeline.stamp(self.firing(it)?.prediction.step))
        });
        if let [column] = &columns[..] {
            ask_value(column, when.as_deref(), cx);
        } else {
            cx.choose("Change which input?", columns.clone(), move |_: &mut Self, at, cx| {
                ask_value(&columns[at], when.as_deref(), cx);
                Ok(())
            });
        }
        Ok(())
    }

    /// Forecasts again with these changes to the plan.
    pub(super) fn set_what_if(&mut self, changes: Vec<String>) {
        self.setup.spec.what_if = changes;
        self.running.cancel();
        self.runs[Method::Default as usize] = None;
    }
}

fn ask_value(column: &str, when: Option<&str>, cx: &mut Context) {
    let question =
        format!("{column} at {}: a value, or a change such as -10%", when.unwrap_or("every step"));
    let place = when.map_or(format!("{column}="), |when| format!("{column}@{when}="));
    cx.ask(question, Field::text(""), move |bench: &mut Forecast, value, cx| {
        let mut tried = bench.setup.clone();
        tried.spec.what_if.retain(|change| !change.starts_with(&place));
        tried.spec.what_if.push(format!("{place}{}", value.trim()));
        // A value that cannot be used is refused here, while it can still be corrected.
        tried.spec.trial(&tried.loaded, &cx.config)?;
        bench.set_what_if(tried.spec.what_if);
        Ok(())
    });
}
