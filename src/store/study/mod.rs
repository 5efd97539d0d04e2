//! Studies and their journals.
