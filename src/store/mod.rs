//! Model files and journals.
