//! Reading a domain from TOML, with the line of each fault.

use std::collections::BTreeMap;

use serde::Deserialize;
use toml::{Spanned, Value};

use super::{Criterion, Domain, Draft, Fault, Forbidden, Part, Scale};
use crate::Error;
use crate::data::Source;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct File {
    title: Option<String>,
    #[serde(default)]
    question: String,
    scale: Option<Spanned<Vec<f64>>>,
    #[serde(default)]
    criteria: Vec<CriterionBlock>,
    #[serde(default)]
    forbidden: Vec<Spanned<BTreeMap<String, Spanned<Value>>>>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct CriterionBlock {
    name: Spanned<String>,
    levels: Spanned<Vec<Spanned<Value>>>,
    /// An order is an assumption about the expert, so it is never made unasked.
    #[serde(default)]
    ordered: bool,
    #[serde(default)]
    descriptions: Vec<String>,
    veto: Option<Spanned<Value>>,
}

/// A file's name and text, which turn an offset into a line.
struct Reader<'a> {
    name: &'a str,
    text: &'a str,
}

impl Domain {
    /// Reads a domain's TOML.
    pub fn read(source: &Source) -> Result<Self, Error> {
        let text = source.text();
        let reader = Reader { name: source.name(), text: &text };
        let file: File =
            toml::from_str(&text).map_err(|error| Error::in_toml(reader.name, &text, &error))?;
        let mut draft = Draft {
            title: file.title.as_deref().unwrap_or(source.title()).trim().into(),
            question: file.question.trim().into(),
            scale: file.scale.as_ref().map_or(Ok(Scale::PERCENT), |scale| reader.scale(scale))?,
            criteria: file
                .criteria
                .iter()
                .map(|block| reader.criterion(block))
                .collect::<Result<_, _>>()?,
            forbidden: Vec::new(),
        };
        draft.check_criteria().map_err(|fault| reader.locate(&file, fault))?;
        for block in &file.forbidden {
            let terms =
                block.get_ref().iter().map(|(name, levels)| reader.term(&draft, name, levels));
            draft.forbidden.push(Forbidden(terms.collect::<Result<_, _>>()?));
        }
        Self::try_from(draft).map_err(|fault| reader.locate(&file, fault))
    }
}

impl Reader<'_> {
    fn error<T>(&self, at: &Spanned<T>, message: impl Into<String>) -> Error {
        let line =
            self.text.bytes().take(at.span().start).filter(|&byte| byte == b'\n').count() + 1;
        Error::at(self.name, line, message)
    }

    fn locate(&self, file: &File, Fault(part, message): Fault) -> Error {
        match (part, &file.scale) {
            (Part::Scale, Some(scale)) => self.error(scale, message),
            (Part::Name(at), _) => self.error(&file.criteria[at].name, message),
            (Part::Levels(at), _) => self.error(&file.criteria[at].levels, message),
            (Part::Forbidden(at), _) => self.error(&file.forbidden[at], message),
            _ => Error::new(self.name, message + "; each is a [[criteria]] block"),
        }
    }

    fn scale(&self, scale: &Spanned<Vec<f64>>) -> Result<Scale, Error> {
        match **scale.get_ref() {
            [low, high] => Ok(Scale { low, high }),
            _ => {
                Err(self.error(scale, "the scale is the worst rating and the best, as in [0, 100]"))
            }
        }
    }

    fn criterion(&self, block: &CriterionBlock) -> Result<Criterion, Error> {
        let levels = block.levels.get_ref().iter().map(|level| self.level(level.get_ref(), level));
        let mut criterion = Criterion {
            name: block.name.get_ref().trim().into(),
            levels: levels.collect::<Result<_, _>>()?,
            ordered: block.ordered,
            descriptions: block.descriptions.iter().map(|words| words.trim().into()).collect(),
            ..Criterion::default()
        };
        if let Some(veto) = &block.veto {
            criterion.veto = self.levels(&criterion, veto)?;
        }
        Ok(criterion)
    }

    /// One level of a criterion, or a list of them.
    fn levels(&self, criterion: &Criterion, at: &Spanned<Value>) -> Result<Vec<usize>, Error> {
        let listed =
            at.get_ref().as_array().map_or(std::slice::from_ref(at.get_ref()), Vec::as_slice);
        let level =
            |level| criterion.level(&self.level(level, at)?).map_err(|it| self.error(at, it));
        listed.iter().map(level).collect()
    }

    /// A level's name. People leave the quotes off numbers, and off `true` and `false`.
    fn level(&self, level: &Value, at: &Spanned<Value>) -> Result<String, Error> {
        match level {
            Value::String(text) => Ok(text.trim().into()),
            Value::Array(_) | Value::Table(_) => {
                Err(self.error(at, "a level is a word or a number"))
            }
            plain => Ok(plain.to_string()),
        }
    }

    fn term(
        &self,
        draft: &Draft,
        name: &str,
        at: &Spanned<Value>,
    ) -> Result<(usize, Vec<usize>), Error> {
        let criterion = draft.criterion(name).ok_or_else(|| {
            let names: Vec<&str> =
                draft.criteria.iter().map(|criterion| &*criterion.name).collect();
            self.error(at, format!("\"{name}\" is not a criterion; use {}", names.join(", ")))
        })?;
        Ok((criterion, self.levels(&draft.criteria[criterion], at)?))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::data::Example;

    const SMALL: &str = "scale = [1, 9.5]\n\
        [[criteria]]\nname = \"Size\"\nlevels = [1, 2.5]\nordered = true\n\
        [[criteria]]\nname = \"Colour\"\nlevels = [\"red\", \"blue\"]\n";

    fn read(text: &str) -> Result<Domain, Error> {
        Domain::read(&Source::new("d.toml", text.as_bytes().to_vec()))
    }

    #[test]
    fn the_papers_domain_has_675_cases() {
        let domain = Domain::read(&Example::Proposals.source()).unwrap();
        assert_eq!((domain.level_counts(), domain.size()), (vec![5, 5, 3, 3, 3], 675.0));
    }

    #[test]
    fn the_template_is_a_domain_with_or_without_its_forbidden_block() {
        assert_eq!(read(Domain::TEMPLATE).unwrap().every_case().count(), 36);
        let (kept, block) = Domain::TEMPLATE.split_once("#\n").unwrap();
        let uncommented = format!("{kept}{}", block.replace("# ", ""));
        assert_eq!(read(&uncommented).unwrap().every_case().count(), 30);
    }

    #[test]
    fn bare_numbers_are_levels_and_an_order_must_be_declared() {
        let domain = read(&format!("{SMALL}[[forbidden]]\nsize = 2.5\nColour = \"RED\"")).unwrap();
        assert_eq!(domain.criteria()[0].levels, ["1", "2.5"]);
        assert!(!domain.criteria()[1].ordered);
        assert!(!domain.allows(&[1, 0]) && domain.allows(&[1, 1]));
    }

    #[test]
    fn each_fault_is_reported_on_its_line() {
        let forbidding = |block: &str| format!("{SMALL}[[forbidden]]\n{block}");
        for (text, line, words) in [
            (SMALL.replace("1, 9.5", "9, 1"), 1, "lower number"),
            (SMALL.replace("1, 9.5", "1, 5, 9"), 1, "worst rating and the best"),
            (SMALL.replace("1, 9.5", "1, inf"), 1, "lower number"),
            (SMALL.replace("1, 2.5", "1"), 4, "2 to 30 levels"),
            (SMALL.replace("ordered", "orderd"), 5, "orderd"),
            (SMALL.replace("Colour", "size"), 7, "two criteria"),
            (SMALL.replace("Colour", "Rating"), 7, "rename it"),
            (SMALL.replace("blue", "Red "), 8, "twice"),
            (forbidding("Hue = \"red\""), 10, "use Size, Colour"),
            (forbidding("Colour = [\"green\"]"), 10, "use red, blue"),
            (forbidding("Colour = [\"red\", \"blue\"]"), 9, "no case to rate"),
            (SMALL.replace("ordered", "veto = 2.5\nordered"), 4, "the worse \"1\" is not"),
            (SMALL.replace("ordered", "veto = [7]\nordered"), 5, "not a level"),
            (SMALL.replace("ordered", "descriptions = [\"a\"]\nordered"), 4, "for each"),
            (forbidding(""), 9, "at least one criterion"),
        ] {
            let error = read(&text).unwrap_err();
            assert!(
                error.first().line == Some(line) && error.first().message.contains(words),
                "{error}"
            );
        }
    }
}
