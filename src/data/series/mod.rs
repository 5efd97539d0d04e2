//! Time series and their readers.
