//! What the worker and the pages share. Everything but `chrome` is plain Rust, tested natively.

pub mod activity;
pub mod address;
pub mod cdp;
pub mod chrome;
#[cfg(test)]
mod fuzz;
pub mod handoff;
pub mod http;
pub mod leader;
pub mod protocol;
pub mod secrets;
pub mod settings;
#[cfg(test)]
mod testing;
pub mod view;
