//! AM: concepts and conjectures.
