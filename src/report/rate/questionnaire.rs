//! One HTML page on which a remote expert rates cases, and saves a sheet to import.

use maud::{DOCTYPE, PreEscaped, html};
use serde_json::{Value, json};

use super::{criteria, words};
use crate::data::is_formula;
use crate::elicit::{Case, KnowledgeBase, Session};

const SCRIPT: &str = include_str!("../../../assets/questionnaire.js");
const STYLE: &str = include_str!("../../../assets/questionnaire.css");
/// The page can reach no network, whatever a domain's words hold.
const POLICY: &str = "default-src 'none'; style-src 'unsafe-inline'; script-src 'unsafe-inline'";
/// A later round has so many new cases.
const ROUND: usize = 10;

/// The page for a session's next round, and a sentence on what it holds: the ratings that are in
/// doubt, and then the rest of the plan or, once that is done, the most informative cases.
pub fn questionnaire(session: &Session, knowledge: Option<&KnowledgeBase>) -> (String, String) {
    let (domain, ratings) = (session.domain(), session.ratings());
    let slips = knowledge.map(KnowledgeBase::likely_slips).unwrap_or_default();
    let is_doubted = |&at: &usize| slips.contains(&at) || ratings[at].is_in_doubt();
    let questioned = (0..ratings.len()).filter(is_doubted).map(|at| {
        let expected =
            ratings[at].expected.map(|it| it.estimate.rating).or_else(|| knowledge?.held_out(at));
        let hint = expected
            .map(|it| format!(" Your other ratings suggest about {}.", domain.scale().show(it)));
        let note = format!(
            "You gave this case {}.{}",
            words::given(ratings[at].value),
            hint.unwrap_or_default()
        );
        json!({"number": ratings[at].number, "levels": ratings[at].case, "note": note})
    });
    let mut cards: Vec<Value> = questioned.collect();
    let (again, mut last) = (cards.len(), 0);
    for question in session.next_round(knowledge, ROUND) {
        last = session.number(&question).max(last + 1);
        cards.push(json!({"number": last, "levels": question.case, "note": ""}));
    }
    let sentence = words::round(cards.len() - again, again);

    let criterion = |it: &crate::elicit::Criterion| {
        let descriptions = Vec::from_iter((0..it.levels.len()).map(|level| it.description(level)));
        let cells = Vec::from_iter(it.levels.iter().map(|level| cell(level)));
        json!({"name": it.name, "levels": it.levels, "descriptions": descriptions, "cells": cells})
    };
    let anchor = |case: Case| {
        Vec::from_iter(
            case.into_iter().zip(domain.criteria()).map(|(at, of)| of.ordered.then_some(at)),
        )
    };
    let columns = ["expert", "case"].into_iter().chain(criteria(domain)).chain([
        "rating",
        "remark",
        "questioned",
    ]);
    let mut data = json!({
        "title": domain.title(),
        "question": domain.question(),
        "expert": session.expert(),
        "scale": domain.scale(),
        "criteria": Vec::from_iter(domain.criteria().iter().map(criterion)),
        "anchors": domain.anchors().map(anchor),
        "vetoes": words::vetoes(domain),
        "columns": Vec::from_iter(columns.map(cell)),
        "cards": cards,
    });
    // The browser keeps the answers under this, apart from those of any other round or study.
    data["key"] = format!("tacit-{:08x}", crc32fast::hash(data.to_string().as_bytes())).into();
    let page = html! {
        (DOCTYPE)
        html lang="en" {
            head {
                meta charset="utf-8";
                meta name="viewport" content="width=device-width, initial-scale=1";
                meta http-equiv="Content-Security-Policy" content=(POLICY);
                title { (domain.title()) }
                style { (PreEscaped(STYLE)) }
            }
            body {
                main data-questionnaire=(data) {
                    h1 { (domain.title()) }
                    p { "If you see only these words, save this file and open it in a web browser, with JavaScript on." }
                }
                script type="module" { (PreEscaped(SCRIPT)) }
            }
        }
    };
    (page.into_string(), sentence)
}

/// Words as a sheet's cell, which no spreadsheet takes for a formula.
fn cell(words: &str) -> String {
    format!("{}{words}", if is_formula(words) { "'" } else { "" })
}
