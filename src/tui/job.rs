//! Work on another thread, so that the screen never waits.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::atomic::{AtomicBool, Ordering::SeqCst};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use anyhow::{Result, anyhow};

use super::Context;
use super::event::Waker;

/// A slot for one piece of work. Starting another, or dropping the slot, cancels the first.
pub struct JobSlot<T>(Option<Arc<Progress<T>>>);

/// A job, as its worker sees it.
pub struct Progress<T> {
    state: Mutex<State<T>>,
    is_cancelled: AtomicBool,
    waker: Waker,
}

struct State<T> {
    newest: Option<Result<T>>,
    percent: usize,
    is_done: bool,
}

impl<T> Progress<T> {
    /// Whether nobody wants the result any more. Long work checks this, and returns anything.
    pub fn is_cancelled(&self) -> bool {
        self.is_cancelled.load(SeqCst)
    }

    /// Hands over a result so far, in place of any that has not been taken.
    pub fn publish(&self, snapshot: T) {
        self.state().newest = Some(Ok(snapshot));
        self.waker.wake();
    }

    /// Says how much of the work is done.
    pub fn reached(&self, done: usize, total: usize) {
        let percent = (100 * done / total.max(1)).min(100);
        if std::mem::replace(&mut self.state().percent, percent) != percent {
            self.waker.wake();
        }
    }

    /// Takes the share of the work that is done, and says whether the rest is still wanted.
    pub fn goes_on_from(&self, share: f64) -> bool {
        self.reached((100.0 * share) as usize, 100);
        !self.is_cancelled()
    }

    fn state(&self) -> MutexGuard<'_, State<T>> {
        self.state.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl<T: Send + 'static> JobSlot<T> {
    /// Starts `work`. A panic in it becomes the job's error.
    pub fn start(
        &mut self,
        cx: &Context,
        work: impl FnOnce(&Progress<T>) -> Result<T> + Send + 'static,
    ) {
        let progress = Arc::new(Progress {
            state: Mutex::new(State { newest: None, percent: 0, is_done: false }),
            is_cancelled: AtomicBool::new(false),
            waker: cx.waker.clone(),
        });
        *self = Self(Some(progress.clone()));
        progress.waker.started.fetch_add(1, SeqCst);
        std::thread::spawn(move || {
            let result =
                catch_unwind(AssertUnwindSafe(|| work(&progress))).unwrap_or_else(|panic| {
                    let words = panic.downcast_ref::<String>().map(String::as_str);
                    let words = words.or(panic.downcast_ref::<&str>().copied()).unwrap_or_default();
                    Err(anyhow!("A fault in Tacit stopped this job: {words}"))
                });
            *progress.state() = State { newest: Some(result), percent: 100, is_done: true };
            progress.waker.finished.fetch_add(1, SeqCst);
            progress.waker.wake();
        });
    }
}

impl<T> JobSlot<T> {
    /// The newest result that has not been taken: a published one, or the last.
    pub fn take(&mut self) -> Result<Option<T>> {
        let Some(progress) = &self.0 else { return Ok(None) };
        let (newest, is_done) = {
            let mut state = progress.state();
            (state.newest.take(), state.is_done)
        };
        if is_done {
            self.0 = None;
        }
        newest.transpose()
    }

    /// Whether the last result is yet to be taken.
    pub fn is_running(&self) -> bool {
        self.0.is_some()
    }

    /// How much the worker says that it has done.
    pub fn percent(&self) -> usize {
        self.0.as_ref().map_or(0, |progress| progress.state().percent)
    }

    pub fn cancel(&mut self) {
        *self = Self::default();
    }
}

impl<T> Default for JobSlot<T> {
    fn default() -> Self {
        Self(None)
    }
}

impl<T> Drop for JobSlot<T> {
    fn drop(&mut self) {
        if let Some(progress) = &self.0 {
            progress.is_cancelled.store(true, SeqCst);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_panic_is_the_jobs_error() {
        let ((cx, events), mut job) = (Context::alone(), JobSlot::<()>::default());
        job.start(&cx, |_| panic!("out of {}", "range"));
        events.recv().unwrap();
        assert!(job.take().unwrap_err().to_string().ends_with("out of range"));
        assert!(!job.is_running());
    }

    #[test]
    fn a_new_job_cancels_the_last_and_hides_its_result() {
        let ((cx, events), mut job) = (Context::alone(), JobSlot::default());
        job.start(&cx, |progress| {
            while !progress.is_cancelled() {
                std::thread::yield_now();
            }
            Ok("old")
        });
        job.start(&cx, |_| Ok("new"));
        while cx.waker.finished.load(SeqCst) < 2 {
            events.recv().unwrap();
        }
        assert_eq!([job.take().unwrap(), job.take().unwrap()], [Some("new"), None]);
    }
}
