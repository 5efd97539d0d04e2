//! The colours of charts and screens, by what they are for.

/// A colour's job. The theme, or the page's style sheet, says what it looks like.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Ink {
    /// The colour of text.
    #[default]
    Plain,
    /// Background matter: a diagonal, an earlier run.
    Faint,
    /// What to look at first.
    Accent,
    /// A success, or a push upward.
    Good,
    /// A fault, or a push downward.
    Bad,
    /// One of several equals. The colours repeat after six.
    Hue(usize),
}
