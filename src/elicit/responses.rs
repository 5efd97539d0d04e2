//! Ratings that come in on a sheet: a row for each rating, or as a survey form exports them.

use std::collections::HashMap;

use super::{Case, Domain, MAX_RATINGS, Plan};
use crate::data::{Column, Kind, Table, fold};
use crate::{Error, Finding, Setting};

/// Each has a journal, and a panel learns a knowledge base for each.
const MAX_EXPERTS: usize = 5000;
/// Reading stops after so many faults.
const MAX_FAULTS: usize = 50;

/// One rating on a sheet.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Response {
    /// What was rated.
    pub case: Case,
    /// The rating.
    pub rating: f64,
    /// The sheet's line.
    pub line: usize,
    /// What the sheet calls the case.
    pub number: Option<usize>,
    /// The expert's words on it.
    pub remark: String,
    /// Whether the expert was asked to look at an earlier rating again.
    pub was_questioned: bool,
}

/// A sheet's ratings, by expert.
#[derive(Clone, Debug, Default)]
pub struct Responses {
    /// Each expert's name and ratings, in the sheet's order.
    pub experts: Vec<(String, Vec<Response>)>,
    /// How many ratings were left blank.
    pub blanks: usize,
    /// Each expert's place in `experts`, by their name's folded form.
    places: HashMap<String, usize>,
}

impl Responses {
    /// Reads a column for each criterion, and `rating`. It may also have `expert`, `case`, `remark`
    /// and `questioned`. Rows that name no expert are `default`'s.
    pub fn read(domain: &Domain, table: &Table, default: Option<&str>) -> Result<Self, Error> {
        let columns =
            domain.criteria().iter().map(|it| it.column(table)).chain([table.require("rating")]);
        let (columns, missing): (Vec<_>, Vec<_>) = columns.partition(Result::is_ok);
        Error::unless_empty(
            missing.into_iter().filter_map(Result::err).map(|it| it.first().clone()).collect(),
        )?;
        let columns: Vec<Column> = columns.into_iter().flatten().collect();
        let criteria = Vec::from_iter(
            domain
                .criteria()
                .iter()
                .zip(&columns)
                .map(|(it, &cells)| (it, cells, it.locator(cells))),
        );
        let [names, numbers, remarks, questioned] = ["expert", "case", "remark", "questioned"]
            .map(|name| table.column(name).filter(|_| domain.criterion(name).is_none()));
        let (mut responses, mut faults) = (Self::default(), Vec::new());
        let ratings = ratings(domain, columns[criteria.len()], &mut faults);
        for (row, rating) in ratings.into_iter().enumerate() {
            let cell = |column: Option<Column<'_>>| column.map_or("", |it| it.cell(row)).to_owned();
            if rating.is_nan() && faults.is_empty() || faults.len() >= MAX_FAULTS {
                responses.blanks += 1;
                continue;
            }
            let fault = |message: String| {
                Finding::new(message).located(table.name(), Some(table.line(row)))
            };
            let levels = criteria.iter().filter_map(|(criterion, cells, locate)| {
                let level = locate(row).ok().and_then(|position| position.level());
                faults
                    .extend(level.is_none().then(|| fault(criterion.not_a_level(cells.cell(row)))));
                level
            });
            let case: Case = levels.collect();
            if case.len() == criteria.len() && !domain.allows(&case) {
                faults.push(fault(super::FORBIDDEN.into()).advising("remove the row, or the rule"));
            }
            let response = Response {
                case,
                rating,
                line: table.line(row),
                number: cell(numbers).parse().ok().filter(|it| (1..=MAX_RATINGS).contains(it)),
                remark: cell(remarks),
                was_questioned: fold(&cell(questioned)) == "yes",
            };
            let name = cell(names);
            match Some(&*name).filter(|name| !name.is_empty()).or(default) {
                Some(name) => responses.add(name, response, table)?,
                None => {
                    faults.push(
                        fault("the row names no expert".into())
                            .asking(Setting::Expert, "to name one"),
                    );
                    break;
                }
            }
        }
        responses.finish(table, faults)
    }

    /// Whether a table has a row for each person: no column of ratings, and none for a criterion.
    pub fn is_survey(domain: &Domain, table: &Table) -> bool {
        table.column("rating").is_none()
            && domain.criteria().iter().all(|criterion| criterion.column(table).is_err())
            && table.columns().any(|column| first_number(column.name()) == Some(1))
    }

    /// Reads a row for each person, and a column for each of the plan's cases, which has that
    /// case's number in its name: `Card 1`, `Q1`. A column of words names the people.
    pub fn read_survey(
        domain: &Domain,
        plan: &Plan,
        table: &Table,
        default: Option<&str>,
    ) -> Result<Self, Error> {
        let size = plan.cases().len();
        let numbered = |it: &Column| first_number(it.name()).filter(|_| it.kind() != Kind::Text);
        // A column of words stands in for a case that has no other, so that its faults are named.
        let is_lacking =
            |at| (1..=size).contains(&at) && table.columns().all(|it| numbered(&it) != Some(at));
        let is_card =
            |it: &Column| numbered(it).is_some() || first_number(it.name()).is_some_and(is_lacking);
        let (mut cards, others): (Vec<Column>, Vec<Column>) = table.columns().partition(is_card);
        cards.sort_by_key(|card| first_number(card.name()));
        if !cards.iter().filter_map(|card| first_number(card.name())).eq(1..=size) {
            let message = format!(
                "it has no column \"rating\", nor one column of numbers for each of the plan's cases 1 to {size}"
            );
            return Err(Error::new(table.name(), message)
                .advising("name those columns \"Case 1\" and so on"));
        }
        let has = |word| others.iter().find(|it| fold(it.name()).contains(word));
        let words = || others.iter().find(|it| it.kind() == Kind::Text);
        let names = ["expert", "name", "mail"].into_iter().find_map(has).or_else(words);
        let (mut responses, mut faults) = (Self::default(), Vec::new());
        let ratings = Vec::from_iter(cards.iter().map(|&card| ratings(domain, card, &mut faults)));
        for row in 0..table.rows() {
            let (line, default) = (table.line(row), default.filter(|_| table.rows() == 1));
            let name = names
                .and_then(|it| it.value(row))
                .or(default)
                .map_or(format!("line {line}"), String::from);
            // Whoever sends the form again means their later answers.
            let earlier = responses.places.get(&fold(&name)).copied();
            for ((case, ratings), number) in plan.cases().iter().zip(&ratings).zip(1..) {
                let (case, rating, number) = (case.clone(), ratings[row], Some(number));
                if rating.is_nan() {
                    responses.blanks += 1;
                    continue;
                }
                earlier
                    .iter()
                    .for_each(|&at| responses.experts[at].1.retain(|it| it.number != number));
                responses.add(
                    &name,
                    Response { case, rating, line, number, ..Response::default() },
                    table,
                )?;
            }
        }
        responses.finish(table, faults)
    }

    fn add(&mut self, expert: &str, response: Response, table: &Table) -> Result<(), Error> {
        let refuse = |message: String| Err(Error::at(table.name(), response.line, message));
        let place = *self.places.entry(fold(expert)).or_insert(self.experts.len());
        if place >= MAX_EXPERTS {
            return refuse(format!("a sheet can have at most {MAX_EXPERTS} experts"));
        } else if place == self.experts.len() {
            self.experts.push((expert.into(), Vec::new()));
        } else if self.experts[place].1.len() >= MAX_RATINGS {
            return refuse(super::too_many_ratings().to_string());
        }
        self.experts[place].1.push(response);
        Ok(())
    }

    fn finish(self, table: &Table, mut faults: Vec<Finding>) -> Result<Self, Error> {
        faults.sort_by_key(|fault| fault.line);
        Error::unless_empty(faults)?;
        match self.experts.is_empty() {
            true => {
                Err(Error::new(table.name(), "its column \"rating\" is empty; fill it in first"))
            }
            false => Ok(self),
        }
    }
}

/// A column's ratings, with NaN for a blank. What is no rating is added to `faults`.
fn ratings(domain: &Domain, column: Column, faults: &mut Vec<Finding>) -> Vec<f64> {
    let numbers = column.numbers().unwrap_or_else(|error| {
        faults.extend_from_slice(error.faults());
        vec![f64::NAN; column.cells().len()]
    });
    let given = numbers.iter().enumerate().filter(|(_, rating)| !rating.is_nan());
    let off = given.filter_map(|(row, &it)| {
        Some(column.error(row, domain.scale().check(it).err()?.to_string()))
    });
    faults.extend(off.take(MAX_FAULTS).map(|error| error.first().clone()));
    numbers
}

fn first_number(name: &str) -> Option<usize> {
    name.split(|c: char| !c.is_ascii_digit()).find(|digits| !digits.is_empty())?.parse().ok()
}
