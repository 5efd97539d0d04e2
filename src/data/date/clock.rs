//! The time of day in a cell, and its offset from UTC.

use jiff::SignedDuration;

use super::day::Day;

/// The time since midnight, which is a whole day for `24:00`, and the offset in minutes.
pub(super) type Clock = (SignedDuration, Option<i16>);

/// Splits a cell into the text of its day and its time of day, which is midnight if it has none.
pub(super) fn split(text: &str) -> Option<(&str, Clock)> {
    let Some(colon) = text.find(':') else {
        let timed = split_compact(text).or_else(|| split_without_colon(text));
        return Some(timed.unwrap_or((text, Clock::default())));
    };
    // A span such as `14:00 - 15:00` is its start.
    let span = text[colon..].split_once(" - ").filter(|(_, end)| end.contains(':'));
    let text = span.map_or(text, |(start, _)| &text[..colon + start.len()]);
    let before = text[..colon].trim_end_matches(|c: char| c.is_ascii_digit());
    let day = match before.strip_suffix(['T', 't']) {
        Some(day) if day.ends_with(|c: char| c.is_ascii_digit()) => day,
        _ => before,
    };
    // SAS and web servers put a colon after the year: `01MAR2024:14:30:00`.
    if colon - before.len() > 2 || day.ends_with(|c: char| c.is_ascii_alphabetic()) {
        return Some((&text[..colon], clock(&text[colon + 1..])?));
    }
    Some((day, clock(&text[before.len()..])?))
}

/// Splits `2024031414`, `20240314143000` or `20240314T1430Z`.
fn split_compact(text: &str) -> Option<(&str, Clock)> {
    let (day, rest) = text.split_at_checked(8).filter(|(day, _)| is_digits(day))?;
    let rest = rest.strip_prefix(['T', ' ', '_']).unwrap_or(rest);
    let (digits, zone) = rest.split_at(rest.bytes().take_while(u8::is_ascii_digit).count());
    let field = |at: usize| digits.get(at..at + 2).unwrap_or("00");
    let time = format!("{}:{}:{}{zone}", field(0), field(2), field(4));
    matches!(digits.len(), 2 | 4 | 6).then(|| Some((day, clock(&time)?)))?
}

/// Splits a whole day from a time such as `14.30`, `14h30` or `2 PM`.
fn split_without_colon(text: &str) -> Option<(&str, Clock)> {
    let starts_number = |&at: &usize| text[at + 1..].starts_with(|c: char| c.is_ascii_digit());
    let (day, time) = text.split_at(text.rmatch_indices(' ').map(|it| it.0).find(starts_number)?);
    let rest = time[1..].trim_start_matches(|c: char| c.is_ascii_digit());
    let hour = &time[1..time.len() - rest.len()];
    let time = match rest.strip_prefix(['.', 'h']) {
        // A second dot stands before the seconds, unless it is that of `a.m.`.
        Some(rest) if rest.get(2..3) == Some(".") => {
            format!("{hour}:{}", rest.replacen('.', ":", 1))
        }
        Some(rest) => format!("{hour}:{rest}"),
        None if rest.ends_with(['m', 'M', '.']) => format!("{hour}:00{rest}"),
        None => return None,
    };
    Some((day, clock(&time)?)).filter(|_| Day::parse(day).is_some_and(|day| day.is_whole()))
}

fn is_digits(text: &str) -> bool {
    text.bytes().all(|byte| byte.is_ascii_digit())
}

/// The time since midnight in a cell that holds nothing else: `14:30`, `2:30:00 PM`.
pub(in crate::data) fn time_of_day(text: &str) -> Option<SignedDuration> {
    clock(text).map(|(time, _)| time)
}

fn clock(text: &str) -> Option<Clock> {
    let is_time = |byte: &u8| byte.is_ascii_digit() || b":.,".contains(byte);
    let (time, rest) = text.split_at(text.bytes().take_while(is_time).count());
    let (time, fraction) = time.split_once(['.', ',']).unwrap_or((time, ""));
    let mut fields = time.split(':').map(|field| field.parse::<u8>().ok().map(i64::from));
    let (mut hour, minute) = (fields.next()??, fields.next()??);
    let second = fields.next().unwrap_or(Some(0))?;
    let nanoseconds = match fraction {
        "" => 0.0,
        digits => format!("0.{digits}").parse::<f64>().ok()? * 1e9,
    };

    let mut zone = rest.trim_start();
    zone = zone.strip_suffix("Uhr").unwrap_or(zone);
    for (suffix, noon) in
        [("am", 0), ("a.m.", 0), ("a. m.", 0), ("pm", 12), ("p.m.", 12), ("p. m.", 12)]
    {
        if zone.get(..suffix.len()).is_some_and(|start| start.eq_ignore_ascii_case(suffix)) {
            (hour, zone) = (hour % 12 + noon, zone[suffix.len()..].trim_start());
        }
    }
    let seconds = 3600 * hour + 60 * minute + second;
    let is_valid = minute < 60 && second < 60 && seconds <= 24 * 3600 && fields.next().is_none();
    is_valid.then_some((SignedDuration::new(seconds, nanoseconds as i32), offset(zone)?))
}

/// Reads `+02:00`, `-0500`, `Z` or `GMT+1`. An abbreviation such as `CST` names several zones, so
/// it gives no offset.
fn offset(zone: &str) -> Option<Option<i16>> {
    let zone = zone.split(['[', '(']).next()?.trim_end();
    let (name, number) = zone.split_at(zone.bytes().take_while(u8::is_ascii_alphabetic).count());
    let is_utc = ["z", "utc", "gmt"].iter().any(|utc| name.eq_ignore_ascii_case(utc));
    if number.is_empty() {
        let is_abbreviation = name.len() <= 5 && name.ends_with('T');
        return (is_utc || is_abbreviation || name.is_empty()).then_some(is_utc.then_some(0));
    }
    let digits = number.strip_prefix(['+', '-']).filter(|_| is_utc || name.is_empty())?;
    let (hours, minutes) = (digits.split_once(':'))
        .or_else(|| digits.split_at_checked(2).filter(|_| digits.len() == 4))
        .unwrap_or((digits, "0"));
    let [hours, minutes] = [hours, minutes].map(|it| it.parse::<u8>().ok().map(i16::from));
    let size = 60 * hours.filter(|&hours| hours < 24)? + minutes.filter(|&it| it < 60)?;
    Some(Some(if number.starts_with('-') { -size } else { size }))
}
