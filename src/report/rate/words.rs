//! What is said to an expert and to their analyst.

use crate::Method;
use crate::elicit::{
    Accuracy, Conflict, Criterion, Domain, Estimate, Import, KnowledgeBase, Order, Origin, Plan,
    Rating, Relation, Scale, Session,
};
use crate::report::explain::words::some;
use crate::report::text;

/// A plan's size, and what was verified of it.
pub fn plan(domain: &Domain, plan: &Plan) -> String {
    let all = match domain.size() {
        size @ ..1e12 => text::fixed(size, 0),
        size => format!("{size:.1e}"),
    };
    let size = format!("{} of the {all} combinations", plan.cases().len());
    let efficiency = percent(plan.efficiency());
    if plan.is_orthogonal() {
        format!("The plan has {size}. It is verified orthogonal; its D-efficiency is {efficiency}.")
    } else if plan.efficiency() > 0.0 {
        format!("The plan has {size}, none forbidden. Its D-efficiency is {efficiency}.")
    } else {
        format!(
            "The plan has {size}. The forbidden ones tie some criteria together, so no plan can \
             tell their effects apart; merge those criteria."
        )
    }
}

/// A share, to the nearest percent.
pub fn percent(share: f64) -> String {
    format!("{:.0}%", 100.0 * share)
}

/// A rating as it was typed, without the noise that a change of scale leaves.
pub fn given(rating: f64) -> String {
    format!("{rating:.9e}").parse().unwrap_or(rating).to_string()
}

/// `62 (51 to 73)`.
pub fn estimate(scale: Scale, estimate: Estimate) -> String {
    let [rating, low, high] =
        [estimate.rating, estimate.low, estimate.high].map(|it| scale.show(it));
    format!("{rating} ({low} to {high})")
}

/// An error on the scale, with one more decimal than an estimate.
pub fn error(scale: Scale, error: f64) -> String {
    format!("±{}", text::fixed(error, scale.decimals() + 1))
}

/// What became of a rating, in a word or two.
pub fn standing(rating: &Rating) -> &'static str {
    match rating {
        Rating { origin: Origin::Overrule, .. } => "overrule",
        _ if rating.value != rating.first => "corrected",
        Rating { is_kept: true, .. } => "kept",
        _ if rating.is_counter_example() => "counter-example",
        Rating { is_flagged: true, .. } => "conflict",
        _ => "",
    }
}

/// The expert's answer beside what was expected of it.
pub fn answer(scale: Scale, rating: &Rating) -> String {
    let mut said = format!("You said {}", given(rating.first));
    if rating.value != rating.first {
        said += &format!(", then {}", given(rating.value));
    }
    match rating.expected {
        Some(expected) => format!("{said}; expected {}.", estimate(scale, expected.estimate)),
        None => format!("{said}."),
    }
}

/// How another rating speaks against one.
pub fn conflict(session: &Session, Conflict { place, relation }: Conflict) -> String {
    let how = match relation {
        Relation::Same => "was the same case, and got",
        Relation::NoBetter => "is no better on any criterion, yet got",
        Relation::NoWorse => "is no worse on any criterion, yet got",
        Relation::Similar => "is much like it, and got",
    };
    format!("Case {} {how} {}.", place + 1, given(session.ratings()[place].value))
}

/// A sentence for each declared order that the ratings contradict.
pub fn freed_orders(knowledge: &KnowledgeBase) -> Vec<String> {
    let criteria = knowledge.domain().criteria().iter().zip(knowledge.orders());
    let sentence = |(criterion, order): (&Criterion, Order)| {
        let taken = match order {
            Order::Falling => "reversed",
            Order::Free if criterion.ordered => "unordered",
            _ => return None,
        };
        let name = &criterion.name;
        Some(format!(
            "The ratings contradict the declared order of \"{name}\", so it is freed: its levels \
             are taken as {taken}."
        ))
    };
    criteria.filter_map(sentence).collect()
}

/// The error to expect, how it was measured, and whether to go on.
pub fn accuracy(scale: Scale, accuracy: &Accuracy) -> String {
    let Some(expected) = accuracy.error() else {
        return "There are too few checks yet to tell the expected error.".into();
    };
    let basis = match accuracy.is_cross_validated {
        true => "by cross-validation",
        false => "from predictions made before each rating",
    };
    let advice = if accuracy.is_settled { " More ratings would add little." } else { "" };
    format!("The expected error is {}, {basis}.{advice}", error(scale, expected))
}

/// How a knowledge base was learned.
pub fn learning(knowledge: &KnowledgeBase) -> String {
    let (given, used) = knowledge.ratings_used();
    let given = text::count(given, "rating");
    match (knowledge.training(), knowledge.monotone_share()) {
        (Some((epochs, has_converged)), _) => format!(
            "The paper's network learned {used} of the {given}, and {} after {}.",
            if has_converged { "converged" } else { "was stopped at its cap, unconverged," },
            text::count(epochs, "epoch"),
        ),
        (None, share) => format!(
            "The default method learned all {given}; its monotone network has {} of the say.",
            percent(share.unwrap_or_default()),
        ),
    }
}

/// A method, as the subject of a sentence or a legend's entry.
pub fn method(method: Method) -> &'static str {
    match method {
        Method::Default => "the default method",
        Method::Paper => "the paper's method",
    }
}

/// What a sheet added to its experts' journals. They are named, so that a misspelling shows.
pub fn imported(imports: &[(&str, Import)], blanks: usize) -> String {
    const NAMED: usize = 8;
    let total = |part: fn(&Import) -> usize| imports.iter().map(|it| part(&it.1)).sum::<usize>();
    let added = text::count(total(Import::added), "rating");
    let experts = imports.iter().map(|(name, import)| format!("{name} ({})", import.added()));
    let mut parts = vec![format!("Added {added} for {}", some(experts, NAMED))];
    let others = [
        (total(|import| import.corrected), "corrected an earlier rating"),
        (total(|import| import.known), "had been imported before"),
        (blanks, "had no rating"),
    ];
    let others = others.into_iter().filter(|(count, _)| *count > 0);
    parts.extend(others.map(|(count, what)| format!("{} {what}", text::count(count, "row"))));
    parts.join("; ") + "."
}
