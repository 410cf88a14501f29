//! `abduce cluster` and `abduce predict`, through the real binary. Every table but the penguins is simulated.

#[path = "../common/mod.rs"]
mod common;
mod continua;
mod faults;
mod kinds;
mod predicting;
mod reference;
mod running;
mod scale;
mod shapes;
mod simulated;
