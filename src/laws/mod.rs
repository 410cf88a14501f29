//! BACON: the laws in a table of measurements.
