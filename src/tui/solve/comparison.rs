//! Both methods' results for the present problem.

use anyhow::Result;

use crate::report::solve::words;
use crate::solve::{Objective, Solver};
use crate::tui::{Context, JobSlot};

/// The comparison and its worker. A search cannot be cancelled and takes 16 bytes a state, so a new
/// one waits for the last to end, however often it is asked for.
#[derive(Default)]
pub struct Comparison {
    /// It is empty until it has been asked for, and again once the problem changes.
    pub text: String,
    is_due: bool,
    /// Whether the worker's problem is still the present one.
    is_current: bool,
    worker: JobSlot<String>,
}

impl Comparison {
    pub fn request(&mut self) {
        self.is_due = true;
    }

    pub fn forget(&mut self) {
        self.text.clear();
        (self.is_due, self.is_current) = (false, false);
    }

    /// Takes a finished result, and starts the search that is due.
    pub fn tick(
        &mut self,
        solver: &Solver,
        objectives: [Objective; 2],
        cx: &Context,
    ) -> Result<()> {
        if let Some(text) = self.worker.take()?.filter(|_| self.is_current) {
            self.text = text;
        }
        if self.is_due && !self.worker.is_running() {
            (self.is_due, self.is_current) = (false, true);
            let planners =
                objectives.map(|objective| (objective.method(), solver.planner(objective)));
            let problem = solver.problem().clone();
            self.worker.start(cx, move |_| {
                let results = planners.map(|(method, planner)| match planner.solve(&problem) {
                    Some(plan) => format!("{method} {}", words::brief(&plan)),
                    None => format!("{method} no way"),
                });
                Ok(results.join(", "))
            });
        }
        Ok(())
    }
}
