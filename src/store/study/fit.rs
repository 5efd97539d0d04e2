//! Fitting a journal to its domain as that is now, and saying what no longer fits.

use std::collections::{BTreeMap, BTreeSet};

use super::Contents;
use super::format::{NamedCase, Written};
use crate::Finding;
use crate::data::fold;
use crate::elicit::{Case, Criterion, Domain, Event};

/// The contents, and how many ratings were set aside for each reason. Those stay in the journal,
/// and count again if the edit is undone.
pub fn to(domain: &Domain, written: Written) -> (Contents, BTreeMap<String, usize>) {
    let Written { expert, mut record, cases, torn, .. } = written;
    let names = BTreeMap::from_iter(cases.iter().map(|(named, &number)| (number, named)));
    let (mut misfits, mut dropped) = (BTreeMap::new(), BTreeSet::new());
    record.convert(|number, is_rated| {
        let named = names[&number[0]];
        let case = case(domain, named)
            .map_err(|reason| is_rated.then(|| *misfits.entry(reason).or_insert(0) += 1));
        if case.is_ok() && is_rated && named.len() > domain.criteria().len() {
            dropped.extend(named.keys().filter(|name| domain.criterion(name).is_none()).cloned());
        }
        case.ok()
    });

    let mut notices = Vec::from_iter(torn);
    let set_aside = |(reason, count): (&String, &usize)| {
        let verb = if *count == 1 { "is" } else { "are" };
        format!(
            "{count} of {expert}'s ratings {verb} set aside, though kept in the journal: {reason}."
        )
    };
    notices.extend(misfits.iter().map(set_aside));
    let ignored = |name| {
        format!(
            "{expert} saw \"{name}\" on some cases; it is no longer a criterion, and is ignored."
        )
    };
    notices.extend(dropped.iter().map(ignored));
    let (old, scale) = (record.scale(), domain.scale());
    if old != scale {
        record.apply(Event::Rescaled { scale });
        notices.push(format!(
            "{expert} rated on a scale of {old}; those ratings are converted to {scale}."
        ));
    }
    let notices = notices.into_iter().map(Finding::new).collect();
    (Contents { expert, record, notices }, misfits)
}

fn case(domain: &Domain, named: &NamedCase) -> Result<Case, String> {
    let level = |criterion: &Criterion| {
        let name = &criterion.name;
        let under = |name: &String| {
            named.iter().find(|(key, _)| fold(key) == fold(name)).map(|(_, level)| level)
        };
        let respelled = || [name].into_iter().chain(&criterion.former_names).find_map(under);
        let level = named.get(name).or_else(respelled).and_then(|level| level.as_str());
        let level =
            level.ok_or_else(|| format!("the criterion \"{name}\" was not on the cases"))?;
        criterion
            .level(level)
            .map_err(|_| format!("\"{level}\" is no longer a level of \"{name}\""))
    };
    let case: Case = domain.criteria().iter().map(level).collect::<Result<_, _>>()?;
    domain.allows(&case).then_some(case).ok_or_else(|| "the combination is now forbidden".into())
}
