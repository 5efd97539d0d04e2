//! What is said to an expert and to their analyst.

use crate::Method;
use crate::elicit::monotone::interaction::{Interaction, Operator};
use crate::elicit::{
    Accuracy, Conflict, Criterion, Domain, Estimate, Import, KnowledgeBase, Order, Origin, Plan,
    Rating, Relation, Scale, ScaleUse, Session,
};
use crate::report::text;

/// A plan's size, and what was verified of it.
pub fn plan(domain: &Domain, plan: &Plan) -> String {
    let all = match domain.size() {
        size @ ..1e12 => text::fixed(size, 0),
        size => format!("{size:.1e}"),
    };
    let vetoed = if domain.vetoes().next().is_some() { ", none vetoed" } else { "" };
    let size = format!("{} of the {all} combinations{vetoed}", plan.cases().len());
    let efficiency = text::percent(plan.efficiency());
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

/// How another rating speaks against one.
pub fn conflict(session: &Session, Conflict { place, relation }: Conflict) -> String {
    let how = match relation {
        Relation::Same => "was the same case, and got",
        Relation::NoBetter => "is no better on any criterion, yet got",
        Relation::NoWorse => "is no worse on any criterion, yet got",
        Relation::Similar => "is much like it, and got",
    };
    let other = &session.ratings()[place];
    format!("Case {} {how} {}.", other.number, given(other.value))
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

/// A sentence for each interaction that the evidence supports.
pub fn interactions(knowledge: &KnowledgeBase) -> Vec<String> {
    let sentence = |it: Interaction| {
        let [a, b, c] = it.criteria.map(|at| &knowledge.domain().criteria()[at].name);
        let what = match (it.operator, it.is_pair()) {
            (Operator::Min, true) => format!("the worse of {a} and {b}"),
            (_, true) => format!("the better of {a} and {b}"),
            (Operator::Min, _) => format!("the worst of {a}, {b} and {c}"),
            (Operator::Max, _) => format!("the best of {a}, {b} and {c}"),
            (Operator::Median, _) => format!("the middle one of {a}, {b} and {c}"),
            (Operator::MinOfMax, _) => format!("having {a} together with either {b} or {c}"),
            (Operator::MaxOfMin, _) => format!("having either {a}, or {b} together with {c}"),
        };
        format!("Part of the rating goes by {what}.")
    };
    knowledge.monotone().iter().flat_map(|net| net.likely_interactions()).map(sentence).collect()
}

/// The declared vetoes, as an expert is told of them.
pub fn vetoes(domain: &Domain) -> String {
    let criteria = domain.criteria();
    let named = domain
        .vetoes()
        .map(|(at, level)| format!("{} is \"{}\"", criteria[at].name, criteria[at].levels[level]));
    match Vec::from_iter(named).join(" or ") {
        named if named.is_empty() => named,
        named => {
            format!("A case gets {} if {named}, so you will see no such case.", domain.scale().low)
        }
    }
}

/// What is amiss with an expert's use of the scale.
pub fn scale_use(expert: &str, scale: Scale, scale_use: ScaleUse) -> String {
    match scale_use {
        ScaleUse::Flat(_) => format!("{expert} {scale_use}."),
        ScaleUse::Narrow(..) => format!(
            "{expert} {scale_use}: this study's is {scale}. Ask them, and import a revised sheet if they meant another."
        ),
    }
}

/// What is amiss with a session's ratings. A sentence on one rating comes with that rating's id.
pub fn concerns(
    session: &Session,
    knowledge: Option<&KnowledgeBase>,
) -> Vec<(Option<u64>, String)> {
    /// So many slips are named.
    const NAMED: usize = 10;
    let (domain, expert, scale) = (session.domain(), session.expert(), session.domain().scale());
    let mut concerns = Vec::from_iter(
        session.record().scale_use(domain).map(|it| (None, scale_use(expert, scale, it))),
    );
    for place in knowledge.iter().flat_map(|it| it.likely_slips()).take(NAMED) {
        let Rating { id, number, value, .. } = session.ratings()[place];
        let expected = scale.show(knowledge.and_then(|it| it.held_out(place)).unwrap_or(value));
        let sentence = format!(
            "{expert}'s {} for case {number} may be a slip: their other ratings suggest about {expected}.",
            given(value)
        );
        concerns.push((Some(id), sentence));
    }
    let ignored =
        session.ratings().iter().filter(|it| domain.is_vetoed(&it.case) && it.value > scale.low);
    let ignored = text::listed(ignored.map(|it| it.number), NAMED);
    concerns.extend((!ignored.is_empty()).then(|| {
        (None, format!("{expert} rated a case above {} though a veto applies, and the veto stands: case {ignored}.", scale.low))
    }));
    concerns
}

/// What a questionnaire holds.
pub fn round(new: usize, questioned: usize) -> String {
    let again = Some(questioned).filter(|&count| count > 0);
    let again =
        again.map(|count| format!(", and {} to look at again", text::count(count, "rating")));
    format!("The questionnaire has {}{}.", text::count(new, "new case"), again.unwrap_or_default())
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

/// How a knowledge base was learned, from ratings that are called `noun`.
pub fn learning(knowledge: &KnowledgeBase, noun: &str) -> String {
    let (given, used) = knowledge.ratings_used();
    let given = text::count(given, noun);
    if let Some(net) = knowledge.paper() {
        return format!(
            "The paper's network learned {used} of the {given}, and {} after {}. It is not held to the declared orders.",
            if net.has_converged { "converged" } else { "was stopped at its cap, unconverged," },
            text::count(net.epochs, "epoch"),
        );
    }
    let vetoed = knowledge.ratings_used().0 - used;
    let vetoed =
        if vetoed > 0 { format!(", of which a veto decides {vetoed}") } else { String::new() };
    let is_simple = knowledge
        .monotone()
        .is_some_and(|net| net.complexity < 0.5 && net.likely_interactions().next().is_none());
    let explanation =
        if is_simple { "plain points for each level" } else { "more than plain points" };
    format!("The default method learned all {given}{vetoed}. The evidence favours {explanation}.")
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
    let added = text::count(total(|import| import.added), "rating");
    let experts = imports.iter().map(|(name, import)| match imports.len() {
        1 => name.to_string(),
        _ => format!("{name} ({})", import.added),
    });
    let mut parts = vec![format!("Added {added} for {}", text::listed(experts, NAMED))];
    let others = [
        (total(|import| import.changed), "changed an earlier rating"),
        (total(|import| import.known), "had been imported before"),
        (
            total(|import| import.outdated),
            "among those had been corrected since, and the correction stands",
        ),
        (blanks, "had no rating"),
    ];
    let others = others.into_iter().filter(|(count, _)| *count > 0);
    parts.extend(others.map(|(count, what)| format!("{} {what}", text::count(count, "row"))));
    parts.join("; ") + "."
}
