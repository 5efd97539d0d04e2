//! Drawing a knowledge base out of an expert.
