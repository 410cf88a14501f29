//! AutoClass: the classes in a table.
