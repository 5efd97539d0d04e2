//! The workbench as a job's face.

use std::sync::{Mutex, PoisonError};

use crate::Finding;
use crate::explain::Watcher;
use crate::job::Face;

/// Keeps a job's notices, for its bench to show.
pub struct Listener<'a> {
    notices: Mutex<Vec<Finding>>,
    watcher: Watcher<'a>,
}

impl<'a> Listener<'a> {
    pub fn new(watcher: Watcher<'a>) -> Self {
        Self { notices: Mutex::default(), watcher }
    }

    pub fn notices(&self) -> Vec<Finding> {
        std::mem::take(&mut self.notices.lock().unwrap_or_else(PoisonError::into_inner))
    }
}

impl Face for Listener<'_> {
    fn tell(&self, notice: &Finding) {
        self.notices.lock().unwrap_or_else(PoisonError::into_inner).push(notice.clone());
    }

    fn progress(&self, _: &'static str, share: f64) -> bool {
        (self.watcher)(share)
    }

    fn reruns(&self) -> bool {
        true
    }
}
