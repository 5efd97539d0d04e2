//! Former names of criteria and levels, under which their ratings were given.

use serde::{Deserialize, Serialize};

use super::quantity::band;
use super::{Criterion, Domain};
use crate::data::fold;

/// A new name for a criterion, or for one of its levels.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Rename {
    /// The criterion's name at the time.
    pub criterion: String,
    /// The level's, if it is a level that was renamed.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub level: Option<String>,
    pub to: String,
}

impl Domain {
    /// The domain, also knowing its criteria and levels by the names that they had before these
    /// renames, which are in order. A name that is in use always has its present meaning.
    pub(crate) fn remembering(mut self, renames: &[Rename]) -> Self {
        for Rename { criterion, level, to } in renames.iter().rev() {
            let owner = self.criterion(if level.is_some() { criterion } else { to });
            let Some(owner) = owner.map(|at| &mut self.0.criteria[at]) else { continue };
            match level {
                Some(level) => {
                    owner.former_levels.extend(owner.named(to).map(|at| (level.clone(), at)))
                }
                None => owner.former_names.push(criterion.clone()),
            }
        }
        self
    }

    /// What an edit of the domain's file seems to have renamed: a name that is new, in the very place
    /// of one that is gone. Another quantity is another level, and is no rename.
    pub(crate) fn renames_since(&self, earlier: &Self) -> Vec<Rename> {
        let mut renames = Vec::new();
        for (at, old) in earlier.criteria().iter().enumerate() {
            let successor = self.criteria().get(at).filter(|new| {
                self.criteria().len() == earlier.criteria().len()
                    && earlier.criterion(&new.name).is_none()
                    && 2 * old.levels.iter().filter(|it| new.named(it).is_some()).count()
                        > old.levels.len()
            });
            let Some(new) = self.criterion(&old.name).map(|at| &self.criteria()[at]).or(successor)
            else {
                continue;
            };
            let rename = |level: Option<&String>, to: &String| Rename {
                criterion: old.name.clone(),
                level: level.cloned(),
                to: to.clone(),
            };
            let pairs = old.levels.iter().zip(&new.levels).filter(|_| has_same_places(old, new));
            let is_renamed = |(was, is): &(&String, &String)| {
                new.level(was).is_err()
                    && old.named(is).is_none()
                    && (band(was).is_none() || band(is).is_none())
            };
            renames.extend(pairs.filter(is_renamed).map(|(was, is)| rename(Some(was), is)));
            renames.extend((fold(&old.name) != fold(&new.name)).then(|| rename(None, &new.name)));
        }
        renames
    }
}

/// Whether there are as many levels as before, and those that kept their names kept their places.
fn has_same_places(old: &Criterion, new: &Criterion) -> bool {
    let stays = |(at, level): (usize, &String)| new.named(level).is_none_or(|now| now == at);
    old.levels.len() == new.levels.len() && old.levels.iter().enumerate().all(stays)
}
