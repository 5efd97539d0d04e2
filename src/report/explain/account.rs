//! All that can be said of a model as a whole.

use serde_json::{Map, Value, json};

use super::importance::importance_headline;
use super::{
    Effects, NO_IMPORTANCE, importance_section, importance_sheet, rules_section, rules_sheet,
    units_section, units_sheet,
};
use crate::explain::{Importance, Predictor, Rules, Unit};
use crate::report::{Page, Sheet};

/// A model's inputs, rules and hidden units. A part that is `None` is left out.
pub struct Account<'a> {
    /// The model.
    pub model: &'a dyn Predictor,
    /// Which inputs matter, if that could be measured.
    pub importance: Option<Option<Importance>>,
    /// What the inputs do, alone and in pairs.
    pub effects: Option<Effects>,
    /// The rules for each output.
    pub rules: Option<Vec<Rules>>,
    /// The hidden units.
    pub units: Option<Vec<Unit>>,
}

impl Account<'_> {
    /// The parts, for people.
    pub fn page(&self, name: &str) -> Page {
        let mut page = Page::new(format!("What {name} has learned"));
        match &self.importance {
            Some(Some(importance)) => {
                importance_section(&mut page, self.model.inputs(), importance)
            }
            Some(None) => _ = page.text(NO_IMPORTANCE),
            None => {}
        }
        if let Some(effects) = &self.effects {
            effects.section(&mut page, self.model);
        }
        if let Some(rules) = &self.rules {
            rules_section(&mut page, self.model, rules);
        }
        if let Some(units) = &self.units {
            units_section(&mut page, self.model, units);
        }
        if let Some(Some(importance)) = &self.importance {
            page.open_with(importance_headline(self.model.inputs(), importance));
        }
        page
    }

    /// The parts as named sheets.
    pub fn sheets(&self) -> impl Iterator<Item = (&'static str, Sheet)> {
        let importance = self
            .importance
            .iter()
            .flatten()
            .map(|it| importance_sheet(self.model.inputs(), it, &it.ranked()));
        let importance = importance.map(|sheet| ("inputs", sheet));
        let rules = self.rules.iter().map(|rules| ("rules", rules_sheet(self.model, rules)));
        importance
            .chain(self.effects.iter().map(|effects| ("effects", effects.sheet(self.model))))
            .chain(rules)
            .chain(self.units.iter().map(|units| ("units", units_sheet(self.model, units))))
    }

    /// The parts, for programs.
    pub fn json(&self) -> Value {
        let mut parts: Map<String, Value> =
            self.sheets().map(|(name, sheet)| (name.into(), sheet.json())).collect();
        if let Some(Some(it)) = &self.importance {
            parts.insert(
                "skill".into(),
                json!({"value": it.skill, "rows": it.rows, "held_out": it.is_held_out}),
            );
        }
        parts.into()
    }
}
