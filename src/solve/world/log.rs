//! An event log: the sequence of states that each case went through.

use std::ops::Range;

use crate::neurosolver::Node;

/// The events of many cases. Each case's are together and in order.
#[derive(Clone, Debug, PartialEq)]
pub struct EventLog {
    states: Vec<Node>,
    /// The events of each case. None is empty.
    cases: Vec<Range<usize>>,
    times: Option<(Vec<f64>, TimeUnit)>,
}

/// What a log's times are counted in.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum TimeUnit {
    /// Days, because the log has dates or times of day.
    Days,
    /// Whatever the column of numbers with this name counts.
    Column(String),
}

/// The events of one case.
#[derive(Clone, Copy)]
pub struct Case<'a> {
    pub states: &'a [Node],
    times: Option<&'a [f64]>,
}

impl EventLog {
    /// A log whose cases have these numbers of events, in turn.
    pub fn new(
        states: Vec<Node>,
        lengths: impl Iterator<Item = usize>,
        times: Option<(Vec<f64>, TimeUnit)>,
    ) -> Self {
        let cases = lengths.scan(0, |end, length| {
            *end += length;
            Some(*end - length..*end)
        });
        Self { states, cases: cases.collect(), times }
    }

    pub fn cases(&self) -> impl ExactSizeIterator<Item = Case<'_>> {
        self.cases.iter().map(|events| Case {
            states: &self.states[events.clone()],
            times: self.times.as_ref().map(|(times, _)| &times[events.clone()]),
        })
    }

    /// The unit of its times, if it has any.
    pub fn time_unit(&self) -> Option<&TimeUnit> {
        self.times.as_ref().map(|(_, unit)| unit)
    }
}

impl Case<'_> {
    /// The state that the case stopped in.
    pub fn last(self) -> Node {
        self.states[self.states.len() - 1]
    }

    /// The time from one of its events to a later one.
    pub fn elapsed(self, from: usize, to: usize) -> Option<f64> {
        self.times.map(|times| times[to] - times[from])
    }
}
