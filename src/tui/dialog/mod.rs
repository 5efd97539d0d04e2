//! Questions to the user: a menu, a prompt and a file picker. Each gives its answer to a callback,
//! with the shell `S` that it is shown in.

mod menu;
mod picker;
mod prompt;
mod row;

pub use menu::Menu;
pub use picker::{Picker, resolve};
pub use prompt::Prompt;
pub use row::{Then, row};
