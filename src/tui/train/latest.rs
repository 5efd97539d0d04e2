//! A result that a worker keeps up to date.

use anyhow::Result;

use crate::tui::{Context, JobSlot};

type Work<T> = Box<dyn FnOnce() -> T + Send>;

/// The last result shows until the next is ready. Of the requests made meanwhile, the newest counts.
pub struct Latest<T> {
    pub value: Option<T>,
    due: Option<Work<T>>,
    job: JobSlot<T>,
}

impl<T: Send + 'static> Latest<T> {
    pub fn request(&mut self, work: impl FnOnce() -> T + Send + 'static) {
        self.due = Some(Box::new(work));
    }

    pub fn tick(&mut self, cx: &Context) -> Result<()> {
        self.value = self.job.take()?.or(self.value.take());
        if let Some(work) = self.due.take_if(|_| !self.job.is_running()) {
            self.job.start(cx, move |_| Ok(work()));
        }
        Ok(())
    }
}

impl<T> Default for Latest<T> {
    fn default() -> Self {
        Self { value: None, due: None, job: JobSlot::default() }
    }
}
