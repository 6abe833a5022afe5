//! What travels on the wire. No logic.

pub mod bridge;
pub mod cherry;
pub mod fetch;
pub mod mount;
pub mod secrets;
pub mod view;
