//! What a series would do by its own level, trend, season and events. The default method's nodes
//! stand for distances from this, so that series of any size and shape can share them.

mod course;
mod demand;
mod filters;
mod gains;
mod season;
mod spikes;
mod subject;

use course::{Course, Prospect};
pub use demand::Demand;
use demand::Rates;
use filters::Filters;
use season::Season;
pub use subject::{Form, Subject};

use super::History;

/// The season is fitted afresh when the data has grown by one part in this many.
const STALENESS: f32 = 8.0;
/// The additive form must have errors this much smaller, in logarithms, to be chosen..
const ADDITIVE_MARGIN: f32 = 0.03;
/// ..and this much more, divided by the number of values.
const ADDITIVE_ODDS: f32 = 2.0;

/// Past this many cycles a new fit changes the season little, and the filters just carry on.
const SETTLED_CYCLES: f32 = 12.0;
/// Past this many cycles, the hedge towards seasonal naive fades: the network does better.
const FEW_CYCLES: f32 = 5.0;
const MOST_HEDGE: f32 = 0.9;
/// A value further off than this many typical errors pulls no harder.
const FARTHEST_HEDGE: f32 = 6.0;

/// What is known of a series at one origin.
#[derive(Clone, Debug)]
pub struct Outlook {
    pub subject: Subject,
    /// The first step to be forecast.
    pub origin: usize,
    /// The first step that is looked at.
    pub start: usize,
    /// The values from `start` to `origin`, with season and events taken out.
    pub adjusted: Vec<f32>,
    pub level: Level,
    season: Season,
    /// Seasonal naive's typical error lately.
    naive_error: Option<f32>,
}

/// What is left of a series without its season.
#[derive(Clone, Debug)]
pub enum Level {
    Smooth(Box<Course>),
    Intermittent(Demand),
}

/// What the baseline expects at one step, on the subject's scale.
#[derive(Clone, Copy, Debug)]
pub struct Expectation {
    /// Level and trend.
    pub level: f32,
    /// What the season adds.
    pub season: f32,
    /// All of that, with events.
    pub centre: f32,
    /// The typical error.
    pub scale: f32,
    /// The square of how far the level may stray, as a share of itself.
    pub wander: f32,
}

impl Outlook {
    /// What is expected at a step from the origin on.
    pub fn expect(&self, step: usize) -> Expectation {
        let prospect @ Prospect { level, error, wander } = self.ahead(step + 1 - self.origin);
        let season = self.season_at(step) + self.hedge(step, prospect);
        Expectation {
            level,
            season,
            centre: self.with(level, season + self.events_at(step)),
            scale: error,
            wander,
        }
    }

    /// The pull towards the latest value of a step's phase, which is seasonal naive's forecast. It
    /// is the share of the data's freedom that the season has used up or, in a series of few
    /// cycles, the share of the expected squared error that seasonal naive would save.
    fn hedge(&self, step: usize, prospect: Prospect) -> f32 {
        let (period, known, ahead) = (self.subject.period, self.adjusted.len(), step - self.origin);
        let latest = (known + ahead % period).checked_sub(period).map(|at| self.adjusted[at]);
        let (Level::Smooth(_), Some(latest)) = (&self.level, latest.filter(|it| it.is_finite()))
        else {
            return 0.0;
        };
        let naive = |error: f32| (error / prospect.error).powi(2) * (1 + ahead / period) as f32;
        let most = (FEW_CYCLES * period as f32 / known as f32).powi(2).min(MOST_HEDGE);
        let saved = self.naive_error.map_or(0.0, |error| (1.0 - naive(error).min(1.0)).min(most));
        let reach = FARTHEST_HEDGE * prospect.error;
        let pull = (latest - prospect.level).min(reach).max(-reach);
        (self.season.freedom / known as f32).clamp(saved, 1.0) * pull
    }

    /// The level at the last value.
    pub fn level_now(&self) -> f32 {
        match &self.level {
            Level::Smooth(course) => course.level,
            Level::Intermittent(demand) => demand.rate,
        }
    }

    /// The level so many steps after the last value.
    pub fn ahead(&self, steps: usize) -> Prospect {
        let Level::Smooth(course) = &self.level else {
            return Prospect { level: self.level_now(), ..Prospect::default() };
        };
        let prospect = course.ahead(steps);
        Prospect { error: (prospect.error.powi(2) + self.season.uncertainty).sqrt(), ..prospect }
    }

    /// A level with seasonal or other effects. Those of intermittent demand are shares of its rate.
    pub fn with(&self, level: f32, effects: f32) -> f32 {
        if self.subject.form == Form::Intermittent {
            level * (1.0 + effects).max(0.0)
        } else {
            level + effects
        }
    }

    fn season_at(&self, step: usize) -> f32 {
        self.season.profile[(step - self.start) % self.season.profile.len()]
    }

    pub fn effect_of(&self, event: usize) -> f32 {
        self.season.effects.get(event).copied().unwrap_or(0.0)
    }

    fn events_at(&self, step: usize) -> f32 {
        self.subject.events_at(step).map(|event| self.effect_of(event)).sum()
    }
}

/// An outlook that moves forward through a series, and never sees past its origin.
pub struct Tracker {
    outlook: Outlook,
    follower: Follower,
    horizon: usize,
    fitted_at: usize,
}

enum Follower {
    Filters(Box<Filters>),
    Rates(Rates),
}

impl Tracker {
    /// A tracker at the end of a series, in the form that suits it, unless it has no values.
    pub fn new(history: History, events: &[(usize, usize)], horizon: usize) -> Option<Self> {
        let at_end = |subject: Subject| {
            let end = subject.values.len();
            let (level, season) = (Level::Intermittent(Demand::default()), Season::default());
            let outlook = Outlook {
                subject,
                origin: 0,
                start: 0,
                adjusted: Vec::new(),
                level,
                season,
                naive_error: None,
            };
            let mut tracker = Self {
                outlook,
                follower: Follower::Rates(Rates::default()),
                horizon,
                fitted_at: 0,
            };
            tracker.move_to(end);
            tracker
        };
        let trackers = Subject::forms(history, events).into_iter().map(at_end);
        trackers.min_by(|a, b| a.misfit().total_cmp(&b.misfit()))
    }

    /// The most steps of a series that a tracker would use.
    pub fn length_used(history: History) -> usize {
        history.values.len().min(subject::longest(history.period))
    }

    pub fn outlook(&self) -> &Outlook {
        &self.outlook
    }

    /// Moves the origin. It is quickest a little way forward.
    pub fn move_to(&mut self, origin: usize) -> &Outlook {
        let fresh_for = ((self.fitted_at - self.outlook.start) as f32 / STALENESS) as usize;
        let is_stale = origin < self.outlook.origin || origin > self.fitted_at + fresh_for;
        let followed = if is_stale { self.refit(origin) } else { self.outlook.origin };
        let outlook = &mut self.outlook;
        let steps = outlook.origin..origin;
        let seen = |step: usize| {
            (outlook.subject.values[step], outlook.season_at(step) + outlook.events_at(step))
        };
        let seen: Vec<(f32, f32)> = steps.map(seen).collect();
        outlook.level = match &mut self.follower {
            Follower::Filters(filters) => {
                outlook.adjusted.extend(seen.into_iter().map(|(value, effects)| value - effects));
                filters.follow(&outlook.adjusted[followed - outlook.start..]);
                Level::Smooth(Box::new(filters.course(outlook.season.freedom)))
            }
            Follower::Rates(rates) => {
                outlook.adjusted.extend(seen.iter().map(|&(value, _)| value));
                rates.follow(
                    seen.into_iter().map(|(value, effects)| (value, (1.0 + effects).max(0.0))),
                );
                Level::Intermittent(rates.demand())
            }
        };
        outlook.origin = origin;
        outlook.naive_error = season::naive_error(&outlook.adjusted, outlook.subject.period);
        outlook
    }

    /// Fits the season to the window before `origin`, and goes back to the window's start. Returns the
    /// step that the follower has reached.
    fn refit(&mut self, origin: usize) -> usize {
        let Outlook { subject, .. } = &self.outlook;
        let start = origin.saturating_sub(subject::window(subject.period));
        let within = subject.events.iter().filter(|(step, _)| (start..origin).contains(step));
        let events: Vec<(usize, usize)> =
            within.map(|&(step, name)| (step - start, name)).collect();
        let values = &subject.values[start..origin];
        let is_settled = (start..origin).contains(&self.outlook.origin)
            && (subject.period == 1 && events.is_empty()
                || (self.outlook.origin - start) as f32 > SETTLED_CYCLES * subject.period as f32)
            && self.fitted_at > 0;
        let followed = if is_settled { self.outlook.origin } else { start };
        let season = if subject.form == Form::Intermittent {
            let known = values.iter().filter(|value| value.is_finite());
            let mean = known.clone().sum::<f32>() / known.count() as f32;
            let shares: Vec<f32> = values.iter().map(|value| value / mean).collect();
            self.follower = Follower::Rates(Rates::default());
            Season::fit(&shares, subject.period, &events, false)
        } else {
            if !is_settled {
                self.follower = Follower::Filters(Box::new(Filters::new(
                    subject,
                    self.horizon,
                    subject.values.len(),
                )));
            }
            Season::fit(values, subject.period, &events, true)
        };
        self.fitted_at = origin;
        (self.outlook.season, self.outlook.start, self.outlook.origin) = (season, start, start);
        self.outlook.adjusted.clear();
        followed
    }

    /// How badly this form suits the series, to be compared with another form's.
    fn misfit(&self) -> f32 {
        let Follower::Filters(filters) = &self.follower else { return 0.0 };
        let handicap = ADDITIVE_MARGIN + ADDITIVE_ODDS / self.outlook.adjusted.len() as f32;
        filters.log_error()
            + if self.outlook.subject.form == Form::Additive { handicap } else { 0.0 }
    }
}
