//! The bench's job as it stands, what a change of a setting does, and the export menu.

use anyhow::Result;

use super::state::Solve;
use crate::job::solve::{self, Part, Solved};
use crate::job::{Form, Options};
use crate::tui::{Change, Context, Export};

impl Solve {
    /// The job that poses the present problem, in the world as it was read.
    pub(super) fn posed(&self) -> solve::Solve {
        let (world, problem) = (self.solver.terrain().world(), self.solver.problem());
        solve::Solve {
            from: Some(world.name(problem.start)),
            to: problem.goals.iter().map(|&goal| world.name(goal)).collect(),
            scenario: None,
            method: Some(self.method()),
            prefer: Some(self.params.prefer),
            learning: Some(self.params.learning),
            explore: self.solver.exploration().map(|exploration| exploration.moves),
            ..self.spec.clone()
        }
    }

    pub(super) fn revise(&mut self, change: &Change, cx: &mut Context) -> Result<()> {
        let (old, new) = (self.posed(), change.to(&self.posed())?);
        if new.input != old.input || new.scenario.is_some() {
            // Other columns make other states.
            cx.reopen(solve::Solve { from: None, to: Vec::new(), ..new }.configured(&cx.config));
        } else if new.method != old.method {
            self.switch_method()?;
        } else if (&new.from, &new.to) != (&old.from, &old.to) {
            self.pose(self.solver.terrain().suggest(new.from.as_deref(), &new.to)?)?;
        } else if (new.prefer, new.learning) != (old.prefer, old.learning) {
            self.params.prefer = new.prefer.unwrap_or_default();
            self.params.learning = new.learning.unwrap_or_default();
            self.changed(true);
            self.restart(self.method())?;
        } else if new.common != old.common {
            self.spec.common = new.common;
        } else {
            self.exploration = new.explore.unwrap_or(self.exploration);
        }
        Ok(())
    }

    /// Each export runs a copy of the solver to its end.
    pub(super) fn files(&self) -> Vec<Export> {
        let exports = |show, forms: &[(Form, &'static str, &'static str)]| {
            let (spec, solver) = (solve::Solve { show, ..self.posed() }, self.solver.clone());
            Export::outcomes(spec.clone(), forms.to_vec(), move |_, _| {
                Ok(Solved::new(&spec, solver.clone())?)
            })
        };
        let plan = [
            (Form::Report, "The report", "report"),
            (Form::Csv, "The plan", "plan"),
            (Form::Trace, "The trace", "trace"),
            (Form::Json, "The plan", "plan"),
        ];
        let mut files = exports(None, &plan);
        if self.overview.log.is_some() {
            files.extend(exports(
                Some(Part::States),
                &[(Form::Csv, "Each state's chance", "states")],
            ));
            files
                .extend(exports(Some(Part::Routes), &[(Form::Csv, "The cases' routes", "routes")]));
        }
        files
    }
}
