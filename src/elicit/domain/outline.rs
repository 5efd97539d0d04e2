//! A domain while it is being written: it may have faults, and it remembers what it has renamed.

use serde::Serialize;

use super::quantity::Quantity;
use super::{Domain, MAX_LEVELS, Rename, Scale};
use crate::Error;
use crate::data::{Column, Kind, Source, Table, fold};

/// A column of numbers with more values than this gets three levels: the roundest values between
/// these quantiles. The outer two are its extremes, since a value beyond them would count as they do.
const FEW_NUMBERS: usize = 5;
const SPANNING: [(f64, f64); 3] = [(0.0, 0.0), (0.4, 0.6), (1.0, 1.0)];

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Outline {
    pub title: String,
    pub question: String,
    pub scale: Scale,
    pub criteria: Vec<CriterionEntry>,
    /// Each forbidden combination, as the ids of its levels.
    pub forbidden: Vec<Vec<usize>>,
    last_id: usize,
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct CriterionEntry {
    pub name: String,
    pub ordered: bool,
    pub levels: Vec<LevelEntry>,
    /// Its name in the domain that is being edited.
    was: Option<String>,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct LevelEntry {
    /// It stays the same through any edit.
    pub id: usize,
    pub name: String,
    pub description: String,
    pub is_veto: bool,
    was: Option<String>,
}

#[derive(Serialize)]
struct File<'a> {
    title: &'a str,
    #[serde(skip_serializing_if = "str::is_empty")]
    question: &'a str,
    scale: [f64; 2],
    criteria: Vec<Block<'a>>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    forbidden: Vec<toml::Table>,
}

#[derive(Serialize)]
struct Block<'a> {
    name: &'a str,
    levels: Vec<&'a str>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    descriptions: Vec<&'a str>,
    ordered: bool,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    veto: Vec<&'a str>,
}

impl Default for Outline {
    fn default() -> Self {
        let (title, question, criteria, forbidden) = Default::default();
        Self { title, question, scale: Scale::PERCENT, criteria, forbidden, last_id: 0 }
    }
}

impl Outline {
    /// An outline that edits `domain`.
    pub fn of(Domain(draft): &Domain) -> Self {
        let (title, question) = (draft.title.clone(), draft.question.clone());
        let mut outline = Self { title, question, scale: draft.scale, ..Self::default() };
        for criterion in &draft.criteria {
            let entry = outline.add_criterion(&criterion.name, &criterion.levels);
            (entry.ordered, entry.was) = (criterion.ordered, Some(criterion.name.clone()));
            for (at, level) in entry.levels.iter_mut().enumerate() {
                (level.description, level.is_veto) =
                    (criterion.description(at).into(), criterion.veto.contains(&at));
                level.was = Some(level.name.clone());
            }
        }
        for rule in &draft.forbidden {
            let ids = rule.0.iter().flat_map(|(at, levels)| {
                levels.iter().map(|&level| outline.criteria[*at].levels[level].id)
            });
            outline.forbidden.push(ids.collect());
        }
        outline
    }

    /// A criterion for each column of a sheet of alternatives that could be one, with no order yet.
    /// Also gives the names of the other columns.
    pub fn from_table(title: &str, table: &Table) -> (Self, Vec<String>) {
        let (mut outline, mut others) =
            (Self { title: title.into(), ..Self::default() }, Vec::new());
        for column in table.columns() {
            match likely_levels(column).filter(|levels| (2..=MAX_LEVELS).contains(&levels.len())) {
                Some(levels) => _ = outline.add_criterion(column.name(), &levels),
                None => others.push(column.name().into()),
            }
        }
        (outline, others)
    }

    pub fn add_criterion(&mut self, name: &str, levels: &[String]) -> &mut CriterionEntry {
        let at = self.criteria.len();
        self.criteria.push(CriterionEntry {
            name: name.into(),
            ordered: false,
            levels: Vec::new(),
            was: None,
        });
        self.add_levels(at, levels);
        &mut self.criteria[at]
    }

    pub fn add_levels(&mut self, criterion: usize, names: &[String]) {
        for name in names {
            self.last_id += 1;
            self.criteria[criterion].levels.push(LevelEntry {
                id: self.last_id,
                name: name.clone(),
                ..LevelEntry::default()
            });
        }
    }

    /// Removes a criterion, or one of its levels, and each forbidden combination that needs it.
    pub fn remove(&mut self, criterion: usize, level: Option<usize>) {
        let before = Vec::from_iter(self.forbidden.iter().map(|rule| self.terms(rule).len()));
        match level {
            Some(level) => _ = self.criteria[criterion].levels.remove(level),
            None => _ = self.criteria.remove(criterion),
        }
        let rules = std::mem::take(&mut self.forbidden).into_iter().zip(before);
        self.forbidden =
            rules.filter(|(rule, count)| self.terms(rule).len() == *count).map(|it| it.0).collect();
    }

    /// A forbidden combination by name: each of its criteria, with the levels that it lists.
    pub fn terms(&self, rule: &[usize]) -> Vec<(&str, Vec<&str>)> {
        let terms =
            self.criteria.iter().map(|it| (&*it.name, it.names(|level| rule.contains(&level.id))));
        terms.filter(|(_, levels)| !levels.is_empty()).collect()
    }

    /// The domain's file.
    pub fn toml(&self) -> String {
        let blocks = self.criteria.iter().map(|it| {
            let is_described = it.levels.iter().any(|level| !level.description.is_empty());
            let descriptions = it
                .levels
                .iter()
                .filter(|_| is_described)
                .map(|level| &*level.description)
                .collect();
            Block {
                name: &it.name,
                levels: it.names(|_| true),
                descriptions,
                ordered: it.ordered,
                veto: it.names(|level| level.is_veto),
            }
        });
        let rule = |rule: &Vec<usize>| {
            self.terms(rule)
                .into_iter()
                .map(|(name, levels)| (name.into(), levels.into()))
                .collect()
        };
        let file = File {
            title: &self.title,
            question: &self.question,
            scale: [self.scale.low, self.scale.high],
            criteria: blocks.collect(),
            forbidden: self.forbidden.iter().map(rule).collect(),
        };
        toml::to_string(&file).expect("TOML can hold any words and numbers")
    }

    /// The domain, or what keeps it from being one.
    pub fn check(&self) -> Result<Domain, Error> {
        let names = |it: &CriterionEntry| {
            Vec::from_iter(it.levels.iter().map(|it| (it.name.clone(), it.was.clone())))
        };
        let criteria =
            Vec::from_iter(self.criteria.iter().map(|it| (it.name.clone(), it.was.clone())));
        // Ratings are kept by name, so a name that changed hands would take them along.
        for names in self.criteria.iter().map(names).chain([criteria]) {
            let is = |name: &String, was: &Option<String>| {
                was.as_ref().is_some_and(|was| fold(was) == fold(name))
            };
            if let Some((name, _)) = names
                .iter()
                .find(|(name, was)| !is(name, was) && names.iter().any(|it| is(name, &it.1)))
            {
                return Err(Error::input(format!(
                    "\"{name}\" was the name of another, whose ratings it would take; choose a new name"
                )));
            }
        }
        if self.title.is_empty() || self.criteria.is_empty() {
            return Err(Error::input("it needs a title, and at least one criterion"));
        }
        let source = Source::new("", self.toml().into_bytes());
        Domain::read(&source).map_err(|error| Error::input(&error.first().message))
    }

    /// What it has renamed in the domain that it edits.
    pub fn renames(&self) -> Vec<Rename> {
        let mut renames = Vec::new();
        for (entry, was) in self.criteria.iter().filter_map(|it| Some((it, it.was.as_ref()?))) {
            let rename = |level: Option<&String>, to: &String| Rename {
                criterion: was.clone(),
                level: level.cloned(),
                to: to.clone(),
            };
            let renamed =
                entry.levels.iter().filter(|it| it.was.as_ref().is_some_and(|was| *was != it.name));
            renames.extend(renamed.map(|it| rename(it.was.as_ref(), &it.name)));
            renames.extend((*was != entry.name).then(|| rename(None, &entry.name)));
        }
        renames
    }
}

impl CriterionEntry {
    fn names(&self, is_wanted: impl Fn(&LevelEntry) -> bool) -> Vec<&str> {
        self.levels.iter().filter(|level| is_wanted(level)).map(|level| &*level.name).collect()
    }
}

/// The levels that a column suggests, unless it names the rows or holds dates. They are some of its
/// cells, so that quantities keep their units.
fn likely_levels(column: Column) -> Option<Vec<String>> {
    let names = column.levels().names;
    let is_unique = names.len() == column.cells().len();
    let given = (0..column.cells().len()).filter_map(|row| Some((row, column.value(row)?)));
    let mut cells: Vec<(f64, &str)> = match (column.kind(), column.numbers()) {
        (Kind::Number, Ok(numbers)) => {
            given.map(|(row, cell)| (numbers[row], cell)).filter(|it| !it.0.is_nan()).collect()
        }
        (Kind::Number | Kind::Text, _) => {
            let first = names.first().and_then(|it| Quantity::read(it));
            let number = |cell: &str| Quantity::read(cell)?.in_unit(&first.as_ref()?.unit);
            match given.map(|(_, cell)| Some((number(cell)?, cell))).collect() {
                Some(cells) => cells,
                None => return (!is_unique).then_some(names),
            }
        }
        _ => return None,
    };
    let is_first_id =
        is_unique && column.index() == 0 && cells.iter().all(|it| it.0.fract() == 0.0);
    if column.is_row_id() || is_first_id {
        return None;
    }
    cells.sort_by(|a, b| a.0.total_cmp(&b.0));
    if names.len() > FEW_NUMBERS {
        let place = |share: f64| (share * (cells.len() - 1) as f64).round() as usize;
        let digits = |it: &&(f64, &str)| format!("{:e}", it.0).len();
        let roundest = |&(from, to): &(f64, f64)| {
            cells.get(place(from)..=place(to))?.iter().min_by_key(digits).copied()
        };
        cells = SPANNING.iter().filter_map(roundest).collect();
    }
    cells.dedup_by_key(|cell| cell.0);
    Some(cells.into_iter().map(|(_, cell)| cell.into()).collect())
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::data::ReadOptions;

    #[test]
    fn a_domain_comes_back_whole_and_a_removed_level_takes_its_rules() {
        let text = "title = 'A \"b\"'\nquestion = 'Why?'\nscale = [1, 9]\n\
            [[criteria]]\nname = 'x.y'\nlevels = [1, 2, 3]\ndescriptions = ['', 'two', '']\nordered = true\nveto = 1\n\
            [[criteria]]\nname = 'z'\nlevels = ['p', 'q']\n[[forbidden]]\n'x.y' = [2, 3]\nz = 'p'";
        let domain = Domain::read(&Source::new("d", text.as_bytes())).unwrap();
        let mut outline = Outline::of(&domain);
        assert_eq!(outline.check().unwrap(), domain);
        outline.remove(0, Some(2));
        assert_eq!(outline.terms(&outline.forbidden[0]), [("x.y", vec!["2"]), ("z", vec!["p"])]);
        outline.remove(0, Some(1));
        assert!(outline.forbidden.is_empty());
    }

    #[test]
    fn a_name_cannot_change_hands() {
        let mut outline = Outline::of(&Domain::with_levels(&[2]).unwrap());
        (outline.criteria[0].levels[0].name, outline.criteria[0].levels[1].name) =
            ("2".into(), "3".into());
        assert!(outline.check().unwrap_err().to_string().contains("name of another"));
    }

    #[test]
    fn a_sheet_suggests_its_words_and_round_numbers_but_not_its_names() {
        let rows = (0..=20).map(|at| {
            let (rent, lift, price) = (475 + 25 * at, ["yes", "no"][at % 2], 1 + at % 3);
            format!("{},Flat {at},{rent},{lift},${price}M,{} sq m\n", 100 + at, 50 - at)
        });
        let text = format!("No,Name,Rent,Lift,Price,Area\n{}", String::from_iter(rows));
        let table =
            Table::read(&Source::new("t.csv", text.into_bytes()), &ReadOptions::default()).unwrap();
        let (outline, others) = Outline::from_table("Flats", &table);
        let domain = outline.check().unwrap();
        assert_eq!(domain.criteria()[0].levels, ["475", "700", "975"]);
        assert_eq!(domain.criteria()[2].levels, ["$1M", "$2M", "$3M"]);
        assert_eq!(domain.criteria()[3].levels, ["30 sq m", "40 sq m", "50 sq m"]);
        assert_eq!(
            (&domain.criteria()[1].levels[..], &others[..]),
            (&["yes", "no"].map(String::from)[..], &["No", "Name"].map(String::from)[..])
        );
    }
}
