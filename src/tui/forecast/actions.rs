//! The bench's keys, and what they do.

use anyhow::{Context as _, Result};

use super::list::Order;
use super::{Forecast, ForecastView};
use crate::Method;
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
        let playback =
            if self.view == ForecastView::Learn { &self.learning } else { &self.firings };
        let (play, step) =
            (playback.pace.play_key(), Hint::new(&[Action::Left, Action::Right], "step"));
        let playing = [
            Pace::SPEED_KEYS,
            Hint::new(&[Action::Restart], "replay"),
            Hint::quiet(&[Action::First, Action::Last], "first or last step"),
            Hint::quiet(&[Action::GoTo], "go to a step"),
        ];
        let learn = Hint::new(&[Action::Learn], "the paper's learning");
        let why = Hint::quiet(&[Action::Why], "go to the step that effects moved most");
        match self.view {
            ForecastView::Forecast => {
                [&[step, series][..], &what_if, &[method, play, learn, why], &listing, &playing]
                    .concat()
            }
            ForecastView::Learn => [&[play, step][..], &playing, &[series, method]].concat(),
            ForecastView::Nodes => {
                [&[play, step, series, method][..], &playing, &[learn, why]].concat()
            }
            ForecastView::Plan => what_if.into_iter().chain([series]).collect(),
            ForecastView::Series => [series, Hint::new(&[Action::Accept], "forecast")]
                .into_iter()
                .chain(listing)
                .chain([method])
                .collect(),
            ForecastView::Scores => vec![method],
        }
    }

    pub(super) fn obey(&mut self, action: Action, cx: &mut Context) -> Result<()> {
        match action {
            Action::Change => self.ask_what_if(cx)?,
            Action::Undo => self.set_what_if(Vec::new()),
            Action::Learn => {
                if self.method() == Method::Default {
                    self.switch_method();
                }
                self.learning.stop_at(1);
                self.turn_to(ForecastView::Learn);
            }
            Action::Why => self.stop_at_largest_effect(),
            Action::GoTo => {
                cx.ask("Go to which step?", Field::number(""), |bench: &mut Self, answer, _| {
                    let step: usize =
                        answer.parse().ok().context("Give a whole number, such as 7")?;
                    bench.playback().0.stop_at(step);
                    Ok(())
                })
            }
            Action::Method => self.switch_method(),
            Action::Search => (self.view, self.list.is_searching) = (ForecastView::Series, true),
            Action::Accept if self.list.is_searching => self.list.is_searching = false,
            Action::Accept => self.turn_to(ForecastView::Forecast),
            Action::Back => {
                (self.list.search, self.list.is_searching) = (Field::default(), false);
                self.refresh_list();
            }
            Action::Order => self.sort(),
            Action::Up | Action::Down | Action::PageUp | Action::PageDown => self.list.act(action),
            _ => {
                let (playback, all) = self.playback();
                playback.act(action, all);
            }
        }
        Ok(())
    }

    /// Goes over to the other method, and keeps this one beside it.
    pub(super) fn switch_method(&mut self) {
        self.setup.spec.method = Some(self.method().other());
        (self.is_comparing, self.detailed) = (true, None);
        if self.view == ForecastView::Learn {
            self.turn_to(ForecastView::Nodes);
        }
        self.refresh_list();
    }

    fn stop_at_largest_effect(&mut self) {
        if let Some(step) = self.detail.as_ref().and_then(|detail| detail.trace.most_moved()) {
            self.firings.stop_at(step + 1);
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
