//! What travels on the wire. No logic.

pub mod bridge;
