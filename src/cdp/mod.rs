//! Browser control, as decisions: which sessions exist, where a command goes, and what it may do.

mod cause;
pub mod fence;
pub mod frames;
pub mod guard;
pub mod methods;
pub mod sessions;
pub mod setup;

pub use cause::Cause;

pub type TabId = i32;
