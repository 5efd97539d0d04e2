//! The bench's job as it stands, what a change of a setting does, and the export menu.

use anyhow::Result;

use super::Solve;
use crate::job::solve::{self, EXPLORATIONS, Solved};
use crate::job::{Form, Options};
use crate::solve::{Knowledge, Solver};
use crate::tui::{Change, Context, Export};

/// In this many moves a state, the rat sees most of a small maze.
const MOVES_PER_STATE: usize = 2;

/// How long the rat explores for, until the user says otherwise. It is never the longest walk.
pub fn usual_exploration(solver: &Solver) -> u32 {
    if let Knowledge::Explored { moves, .. } = solver.knowledge() {
        return moves;
    }
    let wanted = (MOVES_PER_STATE * solver.terrain().open_states().count()) as f64;
    let usual = &EXPLORATIONS[..EXPLORATIONS.len() - 1];
    *usual.iter().find(|&&moves| moves >= wanted).unwrap_or(&usual[usual.len() - 1]) as u32
}

impl Solve {
    /// The job that poses the present problem, in the world as it was read.
    pub(super) fn posed(&self) -> solve::Solve {
        let (world, problem) = (self.solver.terrain().world(), self.solver.problem());
        solve::Solve {
            from: Some(world.name(problem.start)),
            to: problem.goals.iter().map(|&goal| world.name(goal)).collect(),
            scenario: None,
            method: Some(self.method()),
            prefer: Some(self.settings.prefer),
            learning: Some(self.settings.learning),
            explore: match self.solver.knowledge() {
                Knowledge::Explored { moves, .. } => Some(moves),
                Knowledge::Whole => None,
            },
            ..self.spec.clone()
        }
    }

    pub(super) fn revise(&mut self, change: &Change, cx: &mut Context) -> Result<()> {
        let (old, new) = (self.posed(), change.to(&self.posed())?);
        if new.input != old.input || new.scenario.is_some() {
            // Other columns make other states.
            cx.reopen(solve::Solve { from: None, to: Vec::new(), ..new }.configured(&cx.config));
        } else if new.method != old.method {
            self.switch_method(cx)?;
        } else if (&new.from, &new.to) != (&old.from, &old.to) {
            self.pose(self.solver.terrain().suggest(new.from.as_deref(), &new.to)?)?;
        } else if (new.prefer, new.learning) != (old.prefer, old.learning) {
            self.settings.prefer = new.prefer.unwrap_or_default();
            self.settings.learning = new.learning.unwrap_or_default();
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
        let (spec, solver) = (self.posed(), self.solver.clone());
        let forms = [
            (Form::Report, "The report", "report"),
            (Form::Csv, "The plan", "plan"),
            (Form::Trace, "The trace", "trace"),
            (Form::Json, "The plan", "plan"),
        ];
        Export::outcomes(spec.clone(), forms, move |_, _| Ok(Solved::new(&spec, solver.clone())))
    }
}
