//! Setting a study up: opening the domain's form, what each of its rows does, and saving it.

use std::path::{Path, PathBuf};

use anyhow::{Context as _, Result, ensure};

use super::Rate;
use super::form::{DomainForm, Row};
use crate::config::Action;
use crate::data::{ReadOptions, Source, Table, parse_number};
use crate::elicit::{Domain, Outline, Scale};
use crate::job::panel::Fitting;
use crate::job::rate;
use crate::report::text;
use crate::store;
use crate::tui::context::Destination;
use crate::tui::dialog::resolve;
use crate::tui::{Context, Field, move_in_list};

const LEVELS: &str = "Its levels, worst first, with commas between: low, high or 1-5, 6-20, >20";

impl Rate {
    /// Asks where the form should start from.
    pub(super) fn set_up(&self, cx: &mut Context) {
        let choices = vec![
            "Start a new domain",
            "Draft one from a sheet of alternatives",
            "Edit this domain",
            "Write its file in your editor",
        ];
        choose(cx, "What will the experts judge?", choices, |bench, choice, cx| {
            let source = bench.study.source().map(Path::to_owned);
            match (choice, source) {
                (0, _) => bench.open_form(Outline::default(), None, cx)?,
                (1, _) => cx.pick_file("A sheet of alternatives", |bench: &mut Self, path, cx| {
                    let source = Source::read(path)?;
                    let title = source.title().rsplit_once('.').map_or(source.title(), |it| it.0);
                    let (outline, others) = Outline::from_table(title, &Table::read(&source, &ReadOptions::default())?);
                    let others = if others.is_empty() { String::new() } else { format!(" Left out, as names, dates or constants: {}.", text::listed(others, 3)) };
                    cx.say(format!("Remove what the experts should not weigh, and say which levels run from worst to best.{others}"));
                    bench.open_form(Outline::default(), None, cx)?;
                    bench.edit(cx, |blank| *blank = outline)
                }),
                (3, _) => bench.write_in_editor(cx),
                (_, source) => bench.open_form(Outline::of(bench.study.domain()), source, cx)?,
            }
            Ok(())
        });
    }

    /// Opens a domain in the user's editor, and then in the bench. A new one starts as the template.
    fn write_in_editor(&self, cx: &mut Context) {
        let name = self
            .drafted
            .as_deref()
            .or(self.study.source())
            .map_or("domain.toml".into(), Path::to_string_lossy);
        let question = "The domain's file. A new name starts from a template.";
        cx.ask(question, Field::suggesting(name), |bench: &mut Self, name, cx| {
            let path = resolve(&cx.folder, name);
            ensure!(
                path.extension().is_some_and(|it| it == "toml"),
                "A domain's name ends in .toml."
            );
            if !path.exists() {
                store::write(&path, Domain::TEMPLATE.as_bytes())?;
            }
            bench.drafted = Some(path.clone());
            cx.edit(path.clone(), move |bench: &mut Self, cx| {
                let study = bench
                    .study
                    .source()
                    .filter(|own| *own == path)
                    .map(|_| bench.study.folder().to_owned());
                bench.reopen(path, study, cx)
            });
            Ok(())
        });
    }

    fn open_form(&mut self, outline: Outline, source: Option<PathBuf>, cx: &Context) -> Result<()> {
        self.stand_up()?;
        self.form = Some(DomainForm::new(outline, source, cx));
        Ok(())
    }

    fn form(&mut self) -> Result<&mut DomainForm> {
        self.form.as_mut().context("the form is closed")
    }

    fn edit(&mut self, cx: &Context, change: impl FnOnce(&mut Outline)) -> Result<()> {
        self.form().map(|form| form.edit(cx, change))
    }

    /// Takes a key while the form is open.
    pub(super) fn fill_in(&mut self, action: Action, cx: &mut Context) -> Result<()> {
        let form = self.form()?;
        let (row, rows) = (form.row(), form.rows().len());
        let moved = |at: usize, count: usize| {
            move_in_list(
                at,
                count,
                if action == Action::Smaller { Action::Up } else { Action::Down },
            )
        };
        match (action, row) {
            (Action::Back, _) if form.is_changed() => cx.confirm(
                "The domain is not saved.",
                "Discard the changes",
                |bench: &mut Self, _| {
                    bench.form = None;
                    Ok(())
                },
            ),
            (Action::Back, _) => self.form = None,
            (Action::Accept, _) => self.change(row, cx)?,
            (Action::Remove, Row::Level(at, level)) => {
                form.edit(cx, |it| it.remove(at, Some(level)))
            }
            (Action::Remove, Row::Criterion(at)) => {
                let question =
                    format!("Remove \"{}\" and its levels?", form.outline().criteria[at].name);
                cx.confirm(question, "Remove it", move |bench: &mut Self, cx| {
                    bench.edit(cx, |it| it.remove(at, None))
                });
            }
            (Action::Smaller | Action::Larger, Row::Criterion(at)) => {
                let to = moved(at, form.outline().criteria.len());
                form.edit(cx, |it| it.criteria.swap(at, to));
                form.select(Row::Criterion(to));
            }
            (Action::Smaller | Action::Larger, Row::Level(at, level)) => {
                let to = moved(level, form.outline().criteria[at].levels.len());
                form.edit(cx, |it| it.criteria[at].levels.swap(level, to));
                form.select(Row::Level(at, to));
            }
            (Action::First, _) => form.select(Row::Title),
            (Action::Last, _) => form.select(Row::Save),
            _ => form.selected = move_in_list(form.selected, rows, action),
        }
        Ok(())
    }

    fn change(&mut self, row: Row, cx: &mut Context) -> Result<()> {
        let outline = self.form()?.outline().clone();
        match row {
            Row::Title => reword(cx, "What is judged?", &outline.title, |it| &mut it.title),
            Row::Question => {
                reword(cx, "The question to put with each case", &outline.question, |it| {
                    &mut it.question
                })
            }
            Row::Scale => cx.ask(
                "The worst rating and the best",
                Field::suggesting(outline.scale.to_string()),
                |bench: &mut Self, typed, cx| {
                    let ends = typed.split_once("to").or(typed.rsplit_once([' ', '-']));
                    let scale = ends.and_then(|(low, high)| {
                        Some(Scale {
                            low: parse_number(low.trim())?,
                            high: parse_number(high.trim())?,
                        })
                    });
                    let scale = scale
                        .filter(|it| it.is_sound())
                        .context("Give two numbers, as in 0 to 100.")?;
                    bench.edit(cx, |it| it.scale = scale)
                },
            ),
            Row::AddCriterion => {
                cx.ask("The criterion's name", Field::text(""), |_: &mut Self, name, cx| {
                    ensure!(!name.is_empty(), "A criterion needs a name.");
                    let name = name.to_owned();
                    cx.ask(LEVELS, Field::text(""), move |bench: &mut Self, typed, cx| {
                        let (levels, form) = (levels(typed), bench.form()?);
                        ensure!(levels.len() > 1, "Give at least two levels.");
                        form.edit(cx, |it| _ = it.add_criterion(&name, &levels));
                        form.select(Row::AddCriterion);
                        ask_order(form.outline().criteria.len() - 1, cx);
                        Ok(())
                    });
                    Ok(())
                })
            }
            Row::Criterion(at) => {
                let name = outline.criteria[at].name.clone();
                choose(
                    cx,
                    name.clone(),
                    vec!["Set its order", "Rename it", "Add levels"],
                    move |_, choice, cx| {
                        match choice {
                            0 => ask_order(at, cx),
                            1 => reword(cx, "Its new name. Its ratings stay.", &name, move |it| {
                                &mut it.criteria[at].name
                            }),
                            _ => cx.ask(
                                LEVELS,
                                Field::text(""),
                                move |bench: &mut Self, typed, cx| {
                                    bench.edit(cx, |it| it.add_levels(at, &levels(typed)))
                                },
                            ),
                        }
                        Ok(())
                    },
                );
            }
            Row::Level(at, level) => {
                let entry = outline.criteria[at].levels[level].clone();
                let veto = if entry.is_veto { "It is no veto" } else { "Make it a veto" };
                choose(
                    cx,
                    entry.name.clone(),
                    vec!["Rename it", "Describe it", veto],
                    move |bench, choice, cx| {
                        match choice {
                            0 => reword(
                                cx,
                                "Its new name. Its ratings stay, so for a different level, add one instead.",
                                &entry.name,
                                move |it| &mut it.criteria[at].levels[level].name,
                            ),
                            1 => reword(
                                cx,
                                "What it means, for the expert",
                                &entry.description,
                                move |it| &mut it.criteria[at].levels[level].description,
                            ),
                            _ => bench
                                .edit(cx, |it| it.criteria[at].levels[level].is_veto ^= true)?,
                        }
                        Ok(())
                    },
                );
            }
            Row::Forbidden(at) => self.edit(cx, |it| _ = it.forbidden.remove(at))?,
            Row::AddForbidden => forbid(&outline, None, cx),
            Row::Save => self.save(&outline, cx)?,
        }
        Ok(())
    }

    fn save(&mut self, outline: &Outline, cx: &mut Context) -> Result<()> {
        if let Err(fault) = outline.check() {
            cx.warn(format!("It cannot be saved yet: {fault}."));
            return Ok(());
        }
        if let Some(path) = self.form()?.source.clone() {
            let (text, studies) = (outline.toml(), cx.config.studies_folder());
            let folder = self.study.revise(text, outline.renames(), &studies)?;
            return self.reopen(path, Some(folder), cx);
        }
        let (text, name) = (outline.toml(), format!("{}.toml", store::study::slug(&outline.title)));
        cx.ask("Save the domain as", Field::suggesting(name), move |bench: &mut Self, name, cx| {
            let mut path = resolve(&cx.folder, name);
            if path.extension().is_none_or(|it| it != "toml") {
                path.add_extension("toml");
            }
            ensure!(!path.exists(), "That file exists; choose another name.");
            store::write(&path, text.as_bytes())?;
            bench.reopen(path, None, cx)
        });
        Ok(())
    }

    /// Opens a domain's file afresh. An edit of this study's domain stays with this study.
    fn reopen(&mut self, domain: PathBuf, study: Option<PathBuf>, cx: &mut Context) -> Result<()> {
        self.form = None;
        self.stand_up()?;
        let domain = if domain.exists() { domain } else { study.clone().unwrap_or(domain) };
        // The alternatives may no longer fit.
        let fitting = Fitting { rank: None, top: None, ..self.spec.fitting.clone() };
        cx.open(Destination::Bench(
            rate::Rate { domain, study, fitting, ..Default::default() }.into(),
        ));
        Ok(())
    }
}

fn choose(
    cx: &mut Context,
    question: impl Into<String>,
    choices: Vec<&str>,
    then: impl FnOnce(&mut Rate, usize, &mut Context) -> Result<()> + 'static,
) {
    cx.choose(question, choices.into_iter().map(String::from).collect(), then);
}

/// Asks for new words for one part of the outline.
fn reword(
    cx: &mut Context,
    question: &str,
    now: &str,
    part: impl Fn(&mut Outline) -> &mut String + 'static,
) {
    cx.ask(question, Field::suggesting(now), move |bench: &mut Rate, typed, cx| {
        bench.edit(cx, |it| *part(it) = typed.into())
    });
}

fn ask_order(criterion: usize, cx: &mut Context) {
    let choices = vec![
        "The first is the worst",
        "The first is the best: turn them round",
        "No level is better in advance",
    ];
    choose(cx, "Do its levels have an order?", choices, move |bench, choice, cx| {
        bench.edit(cx, |it| {
            it.criteria[criterion].ordered = choice < 2;
            if choice == 1 {
                it.criteria[criterion].levels.reverse();
            }
        })
    });
}

/// Asks for one level of a forbidden pair, and then for the other. `first` is a criterion and a level's id.
fn forbid(outline: &Outline, first: Option<(usize, usize)>, cx: &mut Context) {
    let criteria =
        outline.criteria.iter().enumerate().filter(|(at, _)| first.is_none_or(|it| it.0 != *at));
    let levels = criteria.flat_map(|(at, of)| {
        of.levels.iter().map(move |it| ((at, it.id), format!("{} = {}", of.name, it.name)))
    });
    let (places, choices): (Vec<_>, Vec<_>) = levels.unzip();
    let question = if first.is_some() {
        "With which level can it not occur?"
    } else {
        "One level of the pair"
    };
    cx.choose(question, choices, move |bench: &mut Rate, choice, cx| match first {
        Some((_, id)) => bench.edit(cx, |it| it.forbidden.push(vec![id, places[choice].1])),
        None => bench.form().map(|form| forbid(form.outline(), Some(places[choice]), cx)),
    });
}

/// The levels in a typed list. Where some hold commas, as 1,500 does, a space or a semicolon tells.
fn levels(typed: &str) -> Vec<String> {
    let mark = [";", ", "].into_iter().find(|mark| typed.contains(mark)).unwrap_or(",");
    typed.split(mark).map(str::trim).filter(|level| !level.is_empty()).map(String::from).collect()
}
