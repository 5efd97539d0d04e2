//! Tables, series and their readers.
