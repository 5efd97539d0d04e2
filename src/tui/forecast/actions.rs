//! The bench's keys, and what they do.

use anyhow::{Context as _, Result};

use super::list::Order;
use super::{Forecast, ForecastView, Place};
use crate::config::Action;
use crate::tui::{Context, Field, Hint, Pace};

impl Forecast {
    pub(super) fn hints(&self) -> Vec<Hint> {
        let series = Hint::new(&[Action::Up, Action::Down], "series");
        if self.list.is_searching {
            return vec![
                series,
                Hint::new(&[Action::Accept], "done"),
                Hint::new(&[Action::Back], "clear"),
            ];
        }
        let method = Hint::new(&[Action::Method], "method");
        let has_inputs = !self.setup.loaded.set.inputs.is_empty();
        let what_if =
            [Hint::new(&[Action::Change], "what if"), Hint::new(&[Action::Undo], "as planned")];
        let what_if = Vec::from_iter(what_if.into_iter().filter(|_| has_inputs));
        let listing = [
            Hint::new(&[Action::Search], "search"),
            Hint::new(&[Action::Order], "sort by error"),
            Hint::PAGE_KEYS,
        ];
        match self.view {
            ForecastView::Trace | ForecastView::Nodes => [
                self.pace.play_key(),
                Hint::new(&[Action::Left, Action::Right], "step"),
                series,
                method,
                Pace::SPEED_KEYS,
                Hint::new(&[Action::Restart], "replay"),
                Hint::quiet(&[Action::First, Action::Last], "first or last firing"),
                Hint::quiet(&[Action::GoTo], "go to a step"),
                Hint::quiet(&[Action::Why], "go to the step that effects moved most"),
            ]
            .into_iter()
            .chain(listing)
            .chain(what_if)
            .collect(),
            ForecastView::Plan => what_if.into_iter().chain([series]).collect(),
            ForecastView::Series => [series, Hint::new(&[Action::Accept], "trace")]
                .into_iter()
                .chain(listing)
                .chain([method])
                .collect(),
            ForecastView::Scores => vec![method],
        }
    }

    pub(super) fn obey(&mut self, action: Action, cx: &mut Context) -> Result<()> {
        let extent = self.extent();
        match action {
            Action::Play if self.place.is_end(extent) => self.play_from(Place::after(1)),
            Action::Play | Action::Faster | Action::Slower => self.pace.act(action),
            Action::Restart => self.play_from(Place::after(1)),
            Action::Change => self.ask_what_if(cx)?,
            Action::Undo => self.set_what_if(Vec::new()),
            Action::Right => self.stop_at(self.place.next(extent)),
            Action::Left => self.stop_at(self.place.previous(extent)),
            Action::First => self.stop_at(Place::after(1)),
            Action::Last => self.stop_at(Place::END),
            Action::Why => self.stop_at_largest_effect(),
            Action::GoTo => cx.ask(
                "Go to which step ahead?",
                Field::number(""),
                |bench: &mut Self, answer, _| {
                    let step: usize =
                        answer.parse().ok().context("Give a whole number, such as 7")?;
                    bench.stop_at(Place::after(step.max(1)));
                    Ok(())
                },
            ),
            Action::Method => self.switch_method(),
            Action::Search => (self.view, self.list.is_searching) = (ForecastView::Series, true),
            Action::Accept if self.list.is_searching => self.list.is_searching = false,
            Action::Accept => self.view = ForecastView::Trace,
            Action::Back => {
                (self.list.search, self.list.is_searching) = (Field::default(), false);
                self.refresh_list();
            }
            Action::Order => self.sort(),
            _ => self.list.act(action),
        }
        Ok(())
    }

    /// Goes over to the other method, and keeps this one beside it.
    pub(super) fn switch_method(&mut self) {
        self.setup.spec.method = Some(self.method().other());
        (self.is_comparing, self.detailed) = (true, None);
        self.refresh_list();
    }

    fn play_from(&mut self, place: Place) {
        (self.place, self.pace.is_playing) = (place, true);
    }

    fn stop_at(&mut self, place: Place) {
        (self.place, self.pace.is_playing) = (place, false);
    }

    fn stop_at_largest_effect(&mut self) {
        if let Some(step) = self.detail.as_ref().and_then(|detail| detail.trace.most_moved()) {
            self.stop_at(Place::after(step + 1));
        }
    }

    fn sort(&mut self) {
        self.view = ForecastView::Series;
        self.list.next_order();
        self.refresh_list();
        if self.list.order != Order::File {
            self.list.pick(0);
        }
    }
}
