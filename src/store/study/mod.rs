//! A study on disk: a folder with `domain.toml`, and a journal for each expert.

mod fit;
mod format;
mod journal;

use std::collections::HashMap;
use std::io;
use std::path::{Path, PathBuf};
use std::sync::OnceLock;

pub use self::journal::Journal;
use crate::Finding;
use crate::data::{Source, fold};
use crate::elicit::{Domain, Record, Rename};
use crate::{Error, Setting};

/// The study's own copy of its domain.
const DOMAIN: &str = "domain.toml";
/// The copy that the last edit replaced.
const EARLIER_DOMAIN: &str = "domain.earlier.toml";
/// The former names of criteria and levels, which the journals may hold.
const RENAMES: &str = "renames.json";
const JOURNAL_EXTENSION: &str = "jsonl";
/// File systems allow 255 bytes in a name.
const MAX_NAME_BYTES: usize = 200;

/// A domain, and the folder that its ratings go in. The folder is made with the first journal.
#[derive(Clone, Debug)]
pub struct Study {
    folder: PathBuf,
    domain: Domain,
    /// The domain as the user wrote it, comments and all.
    text: String,
    /// The file that it was read from, unless it is an example.
    source: Option<PathBuf>,
    /// Every rename so far, of which the last `new_renames` are not yet on disk.
    renames: Vec<Rename>,
    new_renames: usize,
    /// The journals that are not named after their experts. They are looked for once, since an
    /// import may open thousands of journals.
    strays: OnceLock<Vec<(String, PathBuf)>>,
}

/// What a journal holds.
#[derive(Clone, Debug)]
pub struct Contents {
    /// The expert's name, as it was first given.
    pub expert: String,
    /// What fits the domain as it is now.
    pub record: Record,
    /// What was torn, converted or set aside, for the user to see.
    pub notices: Vec<Finding>,
}

impl Study {
    /// The study of the domain in `source`: in `folder`, or else in one under `studies` that is
    /// named after the domain's title. A study's own `domain.toml` stays in that study.
    pub fn new(source: &Source, folder: Option<&Path>, studies: &Path) -> Result<Self, Error> {
        let (domain, path) = (Domain::read(source)?, Path::new(source.name()));
        let parent = path.parent().map(|it| if it == "" { Path::new(".") } else { it });
        let own = parent.filter(|parent| {
            path.ends_with(DOMAIN) && journals(parent).is_ok_and(|paths| !paths.is_empty())
        });
        let folder =
            folder.or(own).map_or_else(|| studies.join(slug(domain.title())), Path::to_owned);
        let (text, source) = (source.text().into_owned(), path.is_file().then(|| path.to_owned()));
        let earlier = Source::read(folder.join(DOMAIN)).and_then(|it| Domain::read(&it));
        let new = earlier.map_or_else(|_| Vec::new(), |earlier| domain.renames_since(&earlier));
        let (new_renames, renames) = (new.len(), [stored_renames(&folder)?, new].concat());
        let domain = domain.remembering(&renames);
        Ok(Self { folder, domain, text, source, renames, new_renames, strays: OnceLock::new() })
    }

    /// What an edit of the domain's file was taken to have renamed, for the user to see.
    pub fn notices(&self) -> Vec<Finding> {
        let notice = |Rename { criterion, level, to }: &Rename| {
            let old = level.as_ref().unwrap_or(criterion);
            Finding::new(format!(
                "\"{to}\" is taken as a new name for \"{old}\", and keeps its ratings."
            ))
            .asking(Setting::Study, "to start afresh if it means something else")
        };
        self.renames[self.renames.len() - self.new_renames..].iter().map(notice).collect()
    }

    /// The study at `path`, which is its folder or its domain. The rest is as for [`new`](Self::new).
    pub fn open(path: &Path, folder: Option<&Path>, studies: &Path) -> Result<Self, Error> {
        if !path.is_dir() {
            Self::new(&Source::read(path)?, folder, studies)
        } else if path.join(DOMAIN).is_file() {
            Self::new(&Source::read(path.join(DOMAIN))?, folder.or(Some(path)), studies)
        } else {
            let message = format!("not a study, since it has no {DOMAIN}");
            Err(Error::new(path.to_string_lossy(), message).advising("rate a domain's file first"))
        }
    }

    /// Replaces the domain's file with `text`, an edit in which exactly these names changed. Gives
    /// the study's folder, which follows a new title if it was named after the old one.
    pub(crate) fn revise(
        &self,
        text: String,
        renames: Vec<Rename>,
        studies: &Path,
    ) -> Result<PathBuf, Error> {
        let path =
            self.source.as_ref().ok_or_else(|| Error::input("an example cannot be changed"))?;
        let (new_renames, renames) =
            (self.new_renames + renames.len(), [self.renames.clone(), renames].concat());
        let domain = Domain::read(&Source::new(path.to_string_lossy(), text.clone().into_bytes()))?;
        let revised = Self {
            domain: domain.remembering(&renames),
            text,
            renames,
            new_renames,
            ..self.clone()
        };
        if self.folder.join(DOMAIN).exists() {
            revised.keep_domain()?;
        }
        super::write(path, revised.text.as_bytes())?;
        let [old, new] = [self, &revised].map(|study| studies.join(slug(study.domain.title())));
        let has_moved = self.folder == old
            && !new.exists()
            && (!old.exists() || std::fs::rename(&old, &new).is_ok());
        Ok(if has_moved { new } else { revised.folder })
    }

    /// Where it is kept.
    pub fn folder(&self) -> &Path {
        &self.folder
    }

    /// The file that its domain was read from, if it was.
    pub fn source(&self) -> Option<&Path> {
        self.source.as_deref()
    }

    /// What is judged.
    pub fn domain(&self) -> &Domain {
        &self.domain
    }

    /// Opens an expert's journal to add to it, and locks it. Case and spacing in a name don't matter.
    pub fn journal(&self, expert: &str) -> Result<(Journal, Contents), Error> {
        let path = self.journal_path(expert)?;
        self.keep_domain()?;
        Journal::open(path, expert.trim(), &self.domain)
    }

    /// Each expert's journal as it stands, in order of name. It takes no locks, and changes nothing.
    pub fn read(&self) -> Result<Vec<Contents>, Error> {
        let mut journals: Vec<(PathBuf, Contents)> = Vec::new();
        let mut places = HashMap::new();
        for path in self.journals_by_precedence()? {
            let Some(contents) = self.contents(&path)? else { continue };
            match *places.entry(fold(&contents.expert)).or_insert(journals.len()) {
                place if place == journals.len() => journals.push((path, contents)),
                place => {
                    let (counted, first) = &mut journals[place];
                    let is_same = first.record.ratings().starts_with(contents.record.ratings());
                    let notice = Finding::new(format!(
                        "{} is a second journal of {}, and is left out: only {} counts.",
                        path.display(),
                        first.expert,
                        counted.display()
                    ));
                    first.notices.push(match is_same {
                        true => notice,
                        false => notice.advising("their ratings differ, so keep the right one"),
                    });
                }
            }
        }
        let mut all: Vec<Contents> = journals.into_iter().map(|(_, contents)| contents).collect();
        // Shorter numbers first, so that expert 2 comes before expert 10.
        all.sort_by_cached_key(|it| (it.expert.parse::<u64>().ok(), fold(&it.expert)));
        Ok(all)
    }

    /// Each expert's name and record, as a panel takes them.
    pub fn records(&self, notices: &mut Vec<Finding>) -> Result<Vec<(String, Record)>, Error> {
        let record = |journal: Contents| {
            notices.extend(journal.notices);
            (journal.expert, journal.record)
        };
        Ok(self.read()?.into_iter().map(record).collect())
    }

    /// One expert's journal as it stands, if they have one. It takes no lock either.
    pub fn recall(&self, expert: &str) -> Result<Option<Contents>, Error> {
        let path = self.journal_path(expert)?;
        if path.exists() { self.contents(&path) } else { Ok(None) }
    }

    /// The study's own files, which no result may replace.
    pub fn files(&self) -> Result<Vec<PathBuf>, Error> {
        Ok([journals(&self.folder)?, [DOMAIN, RENAMES].map(|it| self.folder.join(it)).into()]
            .concat())
    }

    /// Refuses a name that no journal can have.
    pub fn check_name(expert: &str) -> Result<(), Error> {
        file_name(expert).map(drop)
    }

    fn contents(&self, journal: &Path) -> Result<Option<Contents>, Error> {
        Ok(format::read(&Source::read(journal)?)?.map(|written| fit::to(&self.domain, written).0))
    }

    /// An expert's journal is the file that is named after them or, if there is none, the first
    /// whose header names them.
    fn journal_path(&self, expert: &str) -> Result<PathBuf, Error> {
        let path = self.usual_path(expert)?;
        if let Some(owner) = format::expert(&path).filter(|owner| fold(owner) != fold(expert)) {
            let message = format!("this is a journal of {owner}, not of {expert}");
            return Err(Error::new(path.to_string_lossy(), message).advising("move it away"));
        }
        let renamed = self.strays.get_or_init(|| {
            let paths = journals(&self.folder).unwrap_or_default().into_iter();
            paths.filter_map(|path| Some((fold(&self.stray_owner(&path)?), path))).collect()
        });
        let renamed = renamed.iter().find(|(owner, _)| *owner == fold(expert) && !path.exists());
        Ok(renamed.map_or(path, |(_, renamed)| renamed.clone()))
    }

    fn usual_path(&self, expert: &str) -> Result<PathBuf, Error> {
        Ok(self.folder.join(format!("{}.{JOURNAL_EXTENSION}", file_name(expert)?)))
    }

    /// The expert of a journal that is not named after them: a copy, or one that was renamed.
    fn stray_owner(&self, journal: &Path) -> Option<String> {
        format::expert(journal).filter(|it| !self.usual_path(it).is_ok_and(|path| path == journal))
    }

    fn journals_by_precedence(&self) -> Result<Vec<PathBuf>, Error> {
        let mut paths = journals(&self.folder)?;
        paths.sort_by_cached_key(|path| self.stray_owner(path).is_some());
        Ok(paths)
    }

    /// Makes the study's copy of the domain this one, unless no rating so far would fit it: that
    /// is likelier to be another study than an edit.
    fn keep_domain(&self) -> Result<(), Error> {
        let path = self.folder.join(DOMAIN);
        let Ok(stored) = Source::read(&path) else {
            std::fs::create_dir_all(&self.folder)
                .map_err(|cause| Error::write(&self.folder, cause))?;
            return super::write(&path, self.text.as_bytes());
        };
        if stored.text() == self.text {
            return Ok(());
        }
        let mut reasons = Vec::new();
        for journal in journals(&self.folder)? {
            let Some(journal) = format::read(&Source::read(journal)?)? else { continue };
            let (contents, misfits) = fit::to(&self.domain, journal);
            if !contents.record.ratings().is_empty() {
                reasons.clear();
                break;
            }
            reasons.extend(misfits.into_keys());
        }
        if let Some(reason) = reasons.first() {
            let message =
                format!("none of this study's ratings fits the domain as it is now: {reason}");
            return Err(Error::new(self.folder.to_string_lossy(), message)
                .advising("undo that edit, or give the domain another title")
                .asking(Setting::Study, "to start a new study"));
        }
        if self.new_renames > 0 {
            let path = self.folder.join(RENAMES);
            let json =
                serde_json::to_vec_pretty(&self.renames).map_err(|it| Error::write(&path, it))?;
            super::write(&path, &json)?;
        }
        super::write(&self.folder.join(EARLIER_DOMAIN), stored.bytes())?;
        super::write(&path, self.text.as_bytes())
    }
}

/// A domain's title, as the name of a file or a folder.
pub(crate) fn slug(title: &str) -> String {
    let slug = fold(&title.replace(|c: char| !c.is_alphanumeric(), " ")).replace(' ', "-");
    if slug.is_empty() {
        "untitled".into()
    } else {
        slug[..slug.floor_char_boundary(MAX_NAME_BYTES)].into()
    }
}

fn stored_renames(folder: &Path) -> Result<Vec<Rename>, Error> {
    let Some(path) = Some(folder.join(RENAMES)).filter(|path| path.exists()) else {
        return Ok(Vec::new());
    };
    let source = Source::read(path)?;
    serde_json::from_str(&source.text()).map_err(|cause| {
        Error::at(source.name(), cause.line(), "the list of former names is damaged")
            .advising("mend it")
    })
}

fn journals(folder: &Path) -> Result<Vec<PathBuf>, Error> {
    let paths =
        folder.read_dir().and_then(|entries| entries.map(|entry| Ok(entry?.path())).collect());
    let mut paths: Vec<PathBuf> = match paths {
        Err(cause) if cause.kind() == io::ErrorKind::NotFound => Vec::new(),
        other => other.map_err(|cause| {
            Error::new(folder.to_string_lossy(), format!("cannot be read: {cause}"))
        })?,
    };
    paths.retain(|path| {
        path.extension().is_some_and(|it| it == JOURNAL_EXTENSION) && format::is_journal(path)
    });
    paths.sort();
    Ok(paths)
}

/// A different, harmless file name for each expert.
fn file_name(expert: &str) -> Result<String, Error> {
    let spell = |character: char| match character {
        ' ' => "_".into(),
        _ if character.is_alphanumeric() || character == '-' => character.to_string(),
        _ => format!("%{:x}%", u32::from(character)),
    };
    let name: String = fold(expert).chars().map(spell).collect();
    (1..=MAX_NAME_BYTES)
        .contains(&name.len())
        .then_some(name)
        .ok_or_else(|| Error::setting("an expert needs a name, of up to about 60 characters"))
}

#[cfg(test)]
mod tests;
