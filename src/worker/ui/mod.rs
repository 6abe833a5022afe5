//! What the user sees.

pub mod shield;

pub fn changed() {}
