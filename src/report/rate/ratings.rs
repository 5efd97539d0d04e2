//! One expert's ratings.

use super::{criteria, levels, points, words};
use crate::elicit::{Rating, Session};
use crate::report::{Cell, Sheet};

/// Every rating, in the layout that can be imported again.
pub fn ratings_sheet(session: &Session) -> Sheet {
    let domain = session.domain();
    let columns = ["expert", "case"].into_iter().chain(criteria(domain));
    let mut sheet = Sheet::new(columns.chain(["rating", "rating_expected", "rating_note"]));
    for rating in session.ratings() {
        let start = [session.expert().into(), rating.number.into()].into_iter();
        sheet.push(start.chain(levels(domain, &rating.case)).chain(outcome(session, rating)));
    }
    sheet
}

/// The ratings at these places, for people: the outcome first, since a narrow screen cuts the rest.
/// The analyst's list has the [`slips`](super::Analysis::slips). An expert at work is shown neither
/// those nor what was expected of them.
pub fn review_sheet(
    session: &Session,
    places: impl Iterator<Item = usize>,
    slips: Option<&[(u64, f64)]>,
) -> Sheet {
    let shown = if slips.is_some() { 3 } else { 1 };
    let mut sheet =
        Sheet::new([&["case", "rating", "expected", "note"][..=shown], &["levels"]].concat());
    for place in places {
        let rating = &session.ratings()[place];
        let case: Vec<&str> = session.domain().describe(&rating.case).map(|it| it.1).collect();
        let (start, mut outcome) = ([rating.number.into()].into_iter(), outcome(session, rating));
        let slip = slips.into_iter().flatten().find(|(id, _)| *id == rating.id);
        if let Some(&(_, suggested)) = slip.filter(|_| words::standing(rating).is_empty()) {
            outcome[1] = points(session.domain().scale(), suggested);
            outcome[2] = note("may be a slip", rating);
        }
        sheet.push(start.chain(outcome.into_iter().take(shown)).chain([case.join(", ").into()]));
    }
    sheet
}

fn outcome(session: &Session, rating: &Rating) -> [Cell; 3] {
    let decimals = words::given(rating.value).split_once('.').map_or(0, |(_, part)| part.len());
    let expected = rating.expected.map(|it| points(session.domain().scale(), it.estimate.rating));
    [
        Cell::fixed(rating.value, decimals),
        expected.unwrap_or_default(),
        note(words::standing(rating), rating),
    ]
}

fn note(standing: &str, rating: &Rating) -> Cell {
    let mut parts = vec![standing, &rating.remark];
    parts.retain(|part| !part.is_empty());
    parts.join(": ").into()
}
