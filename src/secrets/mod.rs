//! Secrets: who may change them, the masks that stand for them, and swapping one for the other.
//!
//! A [`Vault`] is what is kept. A [`Keyring`] is a vault made ready for use, and never changes: an edit makes a new one.

mod automaton;
pub mod domain;
pub mod entry;
pub mod env;
mod forms;
mod keyring;
mod matcher;
mod redact;
pub mod s3;
mod scrub;
mod secret;
#[cfg(test)]
pub mod testing;
mod unmask;
mod vault;

pub use keyring::Keyring;
pub use redact::Redactor;
pub use s3::S3Profile;
pub use scrub::StreamScrubber;
pub use secret::{Lifetime, Owner, Secret};
pub use unmask::{Forbidden, Syntax, script_field};
pub use vault::{Draft, Rejection, Vault};
