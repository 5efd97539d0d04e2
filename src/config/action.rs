//! Everything that a key can do. The help screen and the reference are made from this table.

use std::fmt;

use serde::{Deserialize, Serialize};

macro_rules! actions {
    ($($action:ident: $help:literal,)*) => {
        /// What a key asks for. It means the same in every bench.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
        #[serde(rename_all = "kebab-case")]
        pub enum Action {
            $(#[doc = $help] $action,)*
        }

        impl Action {
            /// Every action.
            pub const ALL: &[Self] = &[$(Self::$action,)*];

            /// What the action does, in a line.
            pub fn help(self) -> &'static str {
                match self {
                    $(Self::$action => $help,)*
                }
            }
        }
    };
}

actions! {
    Quit: "Leave Tacit",
    Suspend: "Go to the shell; fg comes back",
    Help: "Show the keys",
    NextBench: "Go to the next bench",
    PreviousBench: "Go to the bench before",
    NextView: "Go to this bench's next view",
    PreviousView: "Go to the view before",
    NextPane: "Focus the next pane",
    PreviousPane: "Focus the pane before",
    Zoom: "Fill the screen with the focused pane",
    Settings: "Change this bench's settings",
    Open: "Open a file",
    Export: "Save a chart, a report or a model",
    Accept: "Accept, or open what is selected",
    Back: "Go back, or cancel",
    Left: "Step back, or take the value before",
    Right: "Step forward, or take the next value",
    Up: "Move up a list",
    Down: "Move down a list",
    PageUp: "Move up a page",
    PageDown: "Move down a page",
    First: "Go to the beginning",
    Last: "Go to the end",
    CursorLeft: "Move the focused pane's cursor left",
    CursorRight: "Move the cursor right",
    CursorUp: "Move the cursor up, or scroll",
    CursorDown: "Move the cursor down, or scroll",
    Search: "Search a list",
    Order: "Change a list's order",
    Play: "Play or pause",
    Faster: "Play faster",
    Slower: "Play slower",
    Restart: "Start again",
    GoTo: "Go to an epoch, a step or a case by its number",
    Next: "Skip to the next firing, case or target",
    Previous: "Skip to the one before",
    Best: "Go to the best epoch or cell, or show the best and the worst case",
    Method: "Switch between the default method and the paper's",
    Why: "Show why",
    RateDown: "Lower the learning rate",
    RateUp: "Raise the learning rate",
    MomentumDown: "Lower the momentum",
    MomentumUp: "Raise the momentum",
    Smaller: "Use fewer, draw smaller, or move a row up",
    Larger: "Use more, draw larger, or move a row down",
    Learn: "Learn, or show the learning",
    Change: "Change a rating or a value",
    Remove: "Leave out inputs",
    Undo: "Undo the last answer",
    Redo: "Bring back what was undone",
    Import: "Import a sheet of ratings",
    Analyst: "Show or hide the analyst's view",
    Remark: "Add a remark",
    Domain: "Build or edit a domain",
    Start: "Start from the cursor",
    Goal: "Move the goal to the cursor",
    AddGoal: "Add or remove a goal at the cursor",
    Wall: "Add or remove a wall at the cursor",
}

impl fmt::Display for Action {
    /// The action's name in `config.toml`.
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        self.serialize(f)
    }
}
