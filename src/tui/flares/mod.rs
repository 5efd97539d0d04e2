//! The screen for Solar Region Summaries: the day's regions on the Sun's disk, each with its
//! chances of a flare. Asking why opens the consult screen on that region.

mod disk;

use std::sync::Arc;

use anyhow::Result;
use ratatui::layout::{Constraint, Layout, Rect};
use ratatui::text::Line;

use super::consult::Consult;
use super::{Bench, Change, Click, Context, Export, Hint, Pane, Status, move_in_list};
use crate::Finding;
use crate::config::{Action, Config};
use crate::flare::{Forecast, Verification};
use crate::job::flares::{self, Days};
use crate::job::{Env, Form, Job};
use crate::report::flare::day::{self, listing, name, ranking};
use crate::report::flare::scores;
use crate::report::{Ink, text};

/// A pane's borders and margins take this much of its width.
const FRAME_WIDTH: u16 = 4;
/// The least width of the pane that lists the regions.
const LIST_WIDTH: u16 = 39;
/// The height of the table of scores, with its header and borders.
const SCORES_HEIGHT: u16 = 9;
/// From this width on, there is room for the long form beside the disk.
const WIDE: u16 = 130;
/// The height of the pane that says what the numbers are.
const ABOUT_HEIGHT: u16 = 12;
/// The least height at which the regions' bars are worth showing.
const BARS_HEIGHT: u16 = 6;

pub struct Flares {
    spec: flares::Flares,
    days: Arc<Days>,
    day: usize,
    region: usize,
    consult: Option<Consult>,
    shows_scores: bool,
    /// What reading the inputs raised, for the pane about the forecast.
    notices: Vec<Finding>,
}

impl Flares {
    pub fn new(spec: flares::Flares, env: &Env) -> Result<Self> {
        let days = Arc::new(spec.load(env)?);
        // The latest day is the one to forecast, and those before it are its history.
        let day = (0..days.forecasts.len())
            .max_by_key(|&day| days.forecasts[day].summary.date)
            .unwrap_or(0);
        let region = days.forecasts[day].most_active().unwrap_or(0);
        Ok(Self {
            spec: flares::Flares { open: false, ..spec },
            days,
            day,
            region,
            consult: None,
            shows_scores: false,
            notices: Vec::new(),
        })
    }

    fn forecast(&self) -> &Forecast {
        &self.days.forecasts[self.day]
    }

    /// Goes to another day, and stays with the same region if it is still there.
    fn go_to(&mut self, day: usize) {
        let number = self.forecast().summary.regions.get(self.region).map(|region| region.number);
        self.day = day.min(self.days.forecasts.len() - 1);
        let same =
            self.forecast().summary.regions.iter().position(|region| Some(region.number) == number);
        self.region = same.or(self.forecast().most_active()).unwrap_or(0);
    }

    fn about(&self, config: &Config) -> Pane<'_> {
        let summary = &self.forecast().summary;
        // The header says which report this is, and a long path would fill the pane.
        let notices = summary.notices.iter().chain(&self.notices).map(|notice| {
            let notice = &Finding { source: None, ..notice.clone() }.to_string();
            Line::styled(format!("Note: {}", text::printable(notice)), config.theme.ink(Ink::Bad))
        });
        let origin = text::printable(&self.days.origin.describe(self.forecast())).into_owned();
        let lines = [day::CLASSES_KEY.into(), origin.into()];
        let region = summary.regions.get(self.region);
        let days = [
            ("The day before", &self.forecast().previous),
            ("What followed", &self.forecast().observed),
        ];
        let flares = days.into_iter().filter_map(|(when, day)| {
            let counts = day.as_ref()?.regions.get(self.region)?;
            Some(Line::raw(format!("{when}: {}", day::flares(*counts))))
        });
        let letters = region.and_then(|region| region.class).into_iter().flat_map(|class| {
            let letters: Vec<char> = class.to_string().chars().collect();
            let line = |(letter, meaning)| Line::raw(format!("{letter}  {meaning}"));
            letters.into_iter().zip(class.meanings()).map(line).chain([Line::default()])
        });
        let title = region.map_or("About".into(), |region| format!("Region {}", name(region)));
        Pane::text(title, flares.chain(letters).chain(notices).chain(lines))
    }

    /// The scores of past forecasts, while they are showing.
    fn scores(&self) -> Option<&Verification> {
        self.days.verification.as_ref().filter(|_| self.shows_scores)
    }

    fn score_panes(&self, verification: &Verification, area: Rect) -> Vec<(Rect, Pane<'_>)> {
        let key = if area.width >= WIDE { 5 } else { 0 };
        let heights =
            [Constraint::Length(SCORES_HEIGHT), Constraint::Fill(1), Constraint::Length(key)];
        let [table, charts, key] = Layout::vertical(heights).areas(area);
        let halves: [Rect; 2] = Layout::horizontal([Constraint::Fill(1); 2]).areas(charts);
        let warning = self
            .days
            .origin
            .warning(verification)
            .map_or("", |_| "unfair on days that the model learned");
        let mut panes = vec![(
            table,
            Pane::sheet("Skill of past forecasts", scores::listing(verification)).note(warning),
        )];
        panes.extend(halves.into_iter().zip(scores::figures(verification).map(Pane::from)));
        panes.extend((!key.is_empty()).then(|| (key, Pane::text("About", [scores::KEY]))));
        panes
    }

    fn views(&self) -> Vec<&'static str> {
        let why = (!self.forecast().summary.regions.is_empty()).then_some("Why");
        let scores = self.days.verification.as_ref().map(|_| "Scores");
        ["Regions"].into_iter().chain(why).chain(scores).collect()
    }
}

impl Bench for Flares {
    fn status(&self, config: &Config) -> Status {
        let summary = &self.forecast().summary;
        let sentence =
            self.scores().map_or_else(|| day::headline(self.forecast()), scores::headline);
        let (own, views) = (Status { sentence, ..Status::default() }, self.views());
        let state = match (&self.consult, self.days.forecasts.len()) {
            (Some(_), _) => format!("region {}", name(&summary.regions[self.region])),
            (None, 1) => text::count(summary.regions.len(), "region"),
            (None, days) => format!("report {} of {days}", self.day + 1),
        };
        Status {
            input: format!("The Sun on {}", summary.date),
            purpose: "Forecast solar flares",
            state,
            view: if self.shows_scores { views.len() - 1 } else { self.consult.is_some().into() },
            views,
            ..self.consult.as_ref().map_or(own, |consult| consult.status(config))
        }
    }

    fn panes(&self, area: Rect, config: &Config) -> Vec<(Rect, Pane<'_>)> {
        if let Some(consult) = &self.consult {
            return consult.panes(area, config);
        }
        if let Some(verification) = self.scores() {
            return self.score_panes(verification, area);
        }
        let listing = listing(self.forecast(), area.width >= WIDE);
        let lines = listing.lines(0..listing.rows().len(), usize::MAX);
        let needed = lines.iter().map(|line| text::width(line)).max().unwrap_or(0) as u16;
        let sun = disk::width_for(area.height)
            .min(area.width.saturating_sub((needed + FRAME_WIDTH).max(LIST_WIDTH)));
        let [left, sun] =
            Layout::horizontal([Constraint::Fill(1), Constraint::Length(sun)]).areas(area);
        let rows = (listing.rows().len() as u16 + 3)
            .min(area.height.saturating_sub(ABOUT_HEIGHT.min(area.height / 4)));
        let bars = Some((area.height - rows).saturating_sub(ABOUT_HEIGHT))
            .filter(|&room| room >= BARS_HEIGHT && self.forecast().probabilities.len() > 1)
            .map_or(0, |room| room.min(5 * rows.saturating_sub(4) + 2));
        let [list, bars, about] = Layout::vertical([
            Constraint::Length(rows),
            Constraint::Length(bars),
            Constraint::Fill(1),
        ])
        .areas(left);
        let theme = config.theme.clone();
        let paint = move |area, buffer: &mut _| {
            disk::draw(self.forecast(), self.region, area, buffer, &theme)
        };
        let mut panes = vec![
            (
                list,
                Pane::list("Chance of a flare in 24 hours", listing, self.region)
                    .note(day::basis(self.forecast())),
            ),
            (sun, Pane::custom("The Sun", paint).note("north is up")),
            (about, self.about(config)),
        ];
        if !bars.is_empty() {
            panes.push((bars, ranking(self.forecast(), self.region).into()));
        }
        panes
    }

    fn keys(&self) -> Vec<Hint> {
        use Action::*;
        if let Some(consult) = &self.consult {
            let mut keys = consult.keys();
            if !consult.is_searching() {
                keys.insert(0, Hint::new(&[Back], "regions"));
            }
            return keys;
        }
        if self.shows_scores {
            return vec![Hint::new(&[Back], "regions")];
        }
        let mut keys = Vec::new();
        if !self.forecast().summary.regions.is_empty() {
            keys.extend([
                Hint::new(&[Up, Down], "region"),
                Hint::new(&[Why], "why"),
                Hint::quiet(&[Accept], "why"),
                Hint::PAGE_KEYS,
            ]);
        }
        if self.days.forecasts.len() > 1 {
            keys.extend([
                Hint::new(&[Left, Right], "day"),
                Hint::quiet(&[First, Last], "first or last day"),
            ]);
        }
        keys
    }

    fn act(&mut self, action: Action, cx: &mut Context) -> Result<()> {
        match (&mut self.consult, action) {
            (Some(consult), _) if action != Action::Back || consult.is_searching() => {
                return consult.act(action, cx);
            }
            (Some(_), _) => self.consult = None,
            (None, Action::Back) => self.shows_scores = false,
            (None, Action::Why | Action::Accept) => return self.show(1, cx),
            (None, Action::Left) => self.go_to(self.day.saturating_sub(1)),
            (None, Action::Right) => self.go_to(self.day + 1),
            (None, Action::First) => self.go_to(0),
            (None, Action::Last) => self.go_to(usize::MAX),
            (None, _) => {
                self.region =
                    move_in_list(self.region, self.forecast().summary.regions.len(), action)
            }
        }
        Ok(())
    }

    fn part(&self) -> Option<&dyn Bench> {
        Some(self.consult.as_ref()?)
    }

    fn part_mut(&mut self) -> Option<&mut dyn Bench> {
        Some(self.consult.as_mut()?)
    }

    fn show(&mut self, view: usize, _: &mut Context) -> Result<()> {
        let case = || self.forecast().cases.row(self.region).to_owned();
        let name = self.views()[view];
        self.consult = (name == "Why")
            .then(|| Consult::about(self.forecast().model.clone(), case()).with_why());
        self.shows_scores = name == "Scores";
        Ok(())
    }

    fn told(&mut self, notices: Vec<Finding>) {
        self.notices = notices;
    }

    fn click(&mut self, click: Click, cx: &mut Context) -> Result<()> {
        if let Some(consult) = &mut self.consult {
            return consult.click(click, cx);
        }
        self.region = click
            .row
            .filter(|&row| {
                click.pane == 0 && !self.shows_scores && row < self.forecast().summary.regions.len()
            })
            .unwrap_or(self.region);
        Ok(())
    }

    fn job(&self, _: &Config) -> Option<Job> {
        Some(self.spec.clone().into())
    }

    fn set(&mut self, change: &Change, cx: &mut Context) -> Result<()> {
        cx.reopen(change.to(&self.spec)?);
        Ok(())
    }

    fn exports(&self, _: &Config) -> Vec<Export> {
        let forms = [
            (Form::Csv, "The forecast", "flares"),
            (Form::Report, "The report", "report"),
            (Form::Json, "The forecast", "flares"),
        ];
        let rows =
            self.days.verification.as_ref().map(|_| (Form::TrainingRows, "Training rows", "rows"));
        let days = self.days.clone();
        Export::outcomes(self.spec.clone(), forms.into_iter().chain(rows), move |_, _| {
            Ok(days.clone())
        })
    }
}
