//! Findings in the workbench's words, in which a remedy is a setting.

use crate::{Finding, Remedy, Setting};

/// A finding, with each remedy as the setting to change.
pub fn worded(finding: &Finding) -> String {
    finding.worded(|remedy| Some(format!("in the settings, {}", deed(remedy))))
}

/// Several findings as one paragraph.
pub fn paragraph(findings: &[Finding]) -> String {
    Vec::from_iter(findings.iter().map(worded)).join(" ")
}

/// A remedy as an entry of a menu.
pub fn choice(remedy: &Remedy) -> String {
    let deed = deed(remedy);
    format!("{}{} {}", deed[..1].to_uppercase(), &deed[1..], remedy.purpose)
}

fn deed(Remedy { setting, value, .. }: &Remedy) -> String {
    match value {
        Some(value) => format!("set {} to {value}", setting.name()),
        None if *setting == Setting::Known => "choose the known columns".into(),
        None => format!("choose the {}", setting.name()),
    }
}
