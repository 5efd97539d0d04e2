//! The line protocol, in which a program is the expert.

use std::io::{self, BufRead, Read};

use anyhow::Result;
use serde_json::{Map, Value, json};

use super::shell::Shell;
use crate::elicit::{Question, Session};
use crate::job::Env;
use crate::job::rate::{Loaded, Rate, Rated};
use crate::report::rate::words;

/// No rating is longer. The rest of such a line is passed over, so that it takes no memory.
const MAX_LINE: u64 = 200;

/// Prints each case and reads its rating. Each answer is on disk before it is acknowledged.
pub fn hold(spec: &Rate, shell: &Shell, env: &Env) -> Result<Rated> {
    let Loaded { study, blank, shortlist } = spec.load(env)?;
    let (mut journal, contents) = study.journal(spec.expert()?)?;
    env.tell(&contents.notices);
    let mut session = blank.resume(&contents.expert, contents.record);
    let say = |line: Value| shell.print(false, |out| Ok(writeln!(out, "{line}")?));
    while spec.limit.is_none_or(|limit| session.ratings().len() < limit) {
        let question = session.next_question();
        say(question_json(&session, &question))?;
        let Some(line) = read_line(&mut io::stdin().lock())? else { break };
        match session.domain().scale().parse(&line).and_then(|it| session.answer(&question, it)) {
            Ok(event) => {
                journal.append(std::slice::from_ref(&event))?;
                session.apply(event);
                say(answer_json(&session))?;
            }
            Err(error) => say(json!({"error": error.to_string()}))?,
        }
    }
    let rated = spec.learn(session, shortlist, env)?;
    if let Some(analysis) = &rated.analysis {
        env.say(words::accuracy(study.domain().scale(), &analysis.accuracy));
    }
    Ok(rated)
}

fn read_line(input: &mut impl BufRead) -> io::Result<Option<String>> {
    let mut line = Vec::new();
    let length = input.by_ref().take(MAX_LINE).read_until(b'\n', &mut line)?;
    if length as u64 == MAX_LINE && !line.ends_with(b"\n") {
        input.skip_until(b'\n')?;
        line.extend("…".bytes());
    }
    let text = String::from_utf8_lossy(&line);
    Ok((length > 0).then(|| text.trim_start_matches('\u{feff}').trim().into()))
}

fn question_json(session: &Session, question: &Question) -> Value {
    let levels = session.domain().describe(&question.case);
    let case: Map<String, Value> =
        levels.map(|(name, level)| (name.into(), level.into())).collect();
    json!({"number": session.number(question), "case": case})
}

fn answer_json(session: &Session) -> Value {
    let rating = &session.ratings()[session.ratings().len() - 1];
    let expected = rating.expected.map(|expected| expected.estimate);
    json!({
        "rating": if rating.value.fract() == 0.0 { json!(rating.value as i64) } else { json!(rating.value) },
        "predicted": expected.map(|it| it.rating),
        "low": expected.map(|it| it.low),
        "high": expected.map(|it| it.high),
        "counter_example": rating.is_counter_example(),
    })
}
