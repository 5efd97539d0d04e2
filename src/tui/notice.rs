//! Findings in the workbench's words, in which a remedy is a setting.

use crate::{Finding, Remedy};

/// A finding, with each remedy as the setting to change.
pub fn worded(finding: &Finding) -> String {
    finding.worded(|Remedy { setting, value, .. }| {
        let value = value.as_ref().map(|value| format!(" to {value}")).unwrap_or_default();
        Some(format!("change the setting \"{}\"{value}", setting.name()))
    })
}

/// Several findings as one paragraph.
pub fn paragraph(findings: &[Finding]) -> String {
    Vec::from_iter(findings.iter().map(worded)).join(" ")
}
