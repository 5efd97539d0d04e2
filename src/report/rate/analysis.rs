//! What one expert's session has found, and how far it can be trusted.

use serde_json::{Value, json};

use super::{Shortlist, Valuation, review_sheet, words};
use crate::Error;
use crate::Method;
use crate::elicit::{Accuracy, Check, Session};
use crate::math::variance;
use crate::report::{Axis, Bar, Bars, Figure, Ink, Page, Plot, Series, Shape, text};

/// A page lists so many ratings, the questioned ones first if there are more.
const LISTED: usize = 300;

/// A session as it once stood, with all that follows from it.
#[derive(Clone, Debug)]
pub struct Analysis {
    session: Session,
    /// What the expert values.
    pub valuation: Valuation,
    /// How well their ratings are predicted.
    pub accuracy: Accuracy,
    /// How well the other method predicts the same ratings, once that is known.
    rival: Option<Accuracy>,
}

impl Analysis {
    /// Learns from the session, unless it is up to date.
    pub fn new(session: &Session) -> Result<Self, Error> {
        let knowledge = session.knowledge()?;
        let (accuracy, valuation) = (session.accuracy(&knowledge), Valuation::new(knowledge));
        Ok(Self { session: session.clone(), valuation, accuracy, rival: None })
    }

    /// Puts the other method through the same ratings.
    pub fn with_rival(self) -> Result<Self, Error> {
        let rival = self.session.accuracy(&self.session.fit(self.method().other())?);
        Ok(Self { rival: Some(rival), ..self })
    }

    /// The expected error, the other method's, the expert's consistency, and how it was learned.
    pub fn remarks(&self) -> Vec<String> {
        let scale = self.session.domain().scale();
        let mut remarks = vec![words::accuracy(scale, &self.accuracy)];
        remarks.extend(self.rival.as_ref().and_then(Accuracy::error).map(|error| {
            let (rival, error) = (words::method(self.method().other()), words::error(scale, error));
            format!("On the same ratings, {rival} has {error}.")
        }));
        remarks.extend(self.accuracy.consistency.map(|(repeats, gap)| {
            let (repeats, gap) = (text::count(repeats, "repeat"), text::brief(gap));
            format!("In {repeats} of a case, the rating moved by {gap} on average.")
        }));
        remarks.push(words::learning(&self.valuation.knowledge, "rating"));
        remarks
    }

    /// About how many ratings the expert will have given once more would add little.
    pub fn goal(&self) -> usize {
        self.session.ratings().len() + self.accuracy.remaining
    }

    /// What is amiss with the ratings: their use of the scale, and any slips.
    pub fn concerns(&self) -> Vec<String> {
        let (session, knowledge) = (&self.session, Some(&*self.valuation.knowledge));
        words::concerns(session, knowledge).into_iter().map(|(_, sentence)| sentence).collect()
    }

    /// The ids of the ratings that may be slips, each with what the other ratings suggest.
    pub fn slips(&self) -> Vec<(u64, f64)> {
        let knowledge = &self.valuation.knowledge;
        let slip =
            |place: usize| Some((self.session.ratings()[place].id, knowledge.held_out(place)?));
        knowledge.likely_slips().into_iter().filter_map(slip).collect()
    }

    /// Each answer against the prediction that was made without it.
    pub fn checks_figure(&self) -> Figure {
        let scale = self.session.domain().scale();
        let axis = |label| Axis::new(label).from(scale.low).to(scale.high);
        let is_flagged = |check: &&Check| self.session.ratings()[check.place].is_counter_example();
        let (flagged, others): (Vec<&Check>, _) = self.accuracy.checks.iter().partition(is_flagged);
        let slips = self.valuation.knowledge.likely_slips();
        let (slips, others) = others.into_iter().partition(|it| slips.contains(&it.place));
        let points =
            |checks: Vec<&Check>| Vec::from_iter(checks.iter().map(|it| (it.predicted, it.rated)));
        let diagonal = [scale.low, scale.high].map(|end| (end, end));
        let mut plot = Plot::new(axis("predicted"), axis("rated"))
            .with(Series::new("", Shape::Dashed, Ink::Faint, diagonal))
            .with(Series::new("rating", Shape::Symbol('•'), Ink::Accent, points(others)))
            .with(Series::new("counter-example", Shape::Symbol('x'), Ink::Bad, points(flagged)))
            .with(Series::new("may be a slip", Shape::Symbol('?'), Ink::Bad, points(slips)));
        plot.series.retain(|series| !series.points.is_empty());
        Figure::new("Rated against predicted", plot)
    }

    /// The expected error by each method: as ratings came in, or as it stands if it has no history.
    pub fn error_figure(&self) -> Figure {
        if let [(_, error)] = self.accuracy.errors[..] {
            return self.error_bars(error);
        }
        let series = |accuracy: &Accuracy, method: Method, ink| {
            let symbol = if method == Method::Default { '•' } else { '+' };
            let shape =
                if accuracy.errors.len() == 1 { Shape::Symbol(symbol) } else { Shape::Line };
            let points = accuracy.errors.iter().map(|&(count, error)| (count as f64, error));
            Series::new(method.to_string(), shape, ink, points)
        };
        let mut plot = Plot::new(Axis::whole("ratings"), Axis::new("points").from(0.0));
        plot.series
            .extend(self.rival.iter().map(|it| series(it, self.method().other(), Ink::Hue(1))));
        plot.series.push(series(&self.accuracy, self.method(), Ink::Accent));
        plot.series.retain(|series| !series.points.is_empty());
        let error = self.accuracy.error().map(|it| words::error(self.session.domain().scale(), it));
        Figure::new("Expected error", plot).note(error.unwrap_or("after 5 checks".into()))
    }

    /// The error beside that of a guess which knows nothing of the case.
    fn error_bars(&self, error: f64) -> Figure {
        let of_guess = variance(self.accuracy.checks.iter().map(|check| check.rated)).sqrt();
        let bar = |name: String, error, ink| {
            Bar::new(name, error, words::error(self.session.domain().scale(), error), ink)
        };
        let mut bars = vec![bar(self.method().to_string(), error, Ink::Accent)];
        let rival = self.rival.as_ref().and_then(Accuracy::error);
        bars.extend(rival.map(|it| bar(self.method().other().to_string(), it, Ink::Hue(1))));
        bars.push(bar("always the mean".into(), of_guess, Ink::Faint));
        Figure::new("Expected error", Bars(bars)).note("shorter is better")
    }

    /// The whole report.
    pub fn page(&self, shortlist: Option<&Shortlist>) -> Page {
        let (session, ratings) = (&self.session, self.session.ratings());
        let mut page =
            Page::new(format!("{}, as {} rates them", session.domain().title(), session.expert()));
        self.valuation.opening(&mut page, shortlist, self.concerns());
        self.remarks().into_iter().for_each(|remark| _ = page.text(remark));
        page.figure(self.checks_figure()).figure(self.error_figure());
        self.valuation.sections(&mut page);

        let mut places: Vec<usize> = (0..ratings.len()).collect();
        page.heading("Ratings");
        if ratings.len() > LISTED {
            page.text(format!("These are {LISTED} of them; --format csv gives them all."));
            places.sort_by_key(|&place| !ratings[place].is_flagged);
        }
        page.sheet(review_sheet(session, places.into_iter().take(LISTED), Some(&self.slips())));
        page
    }

    /// The analysis, for programs.
    pub fn json(&self, shortlist: Option<&Shortlist>) -> Value {
        json!({
            "expert": self.session.expert(),
            "ratings": self.session.ratings().len(),
            "expected_error": self.accuracy.error(),
            "settled": self.accuracy.is_settled,
            "knowledge": self.valuation.json(shortlist),
            "concerns": self.concerns(),
        })
    }

    fn method(&self) -> Method {
        self.session.params().method
    }
}
