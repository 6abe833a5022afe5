//! What a proxied request may do, what goes on the wire, and what comes back.
//!
//! A [`request::Request`] keeps its masks. Each hop is unmasked from it anew, for the host that receives it,
//! so that a redirect has no real value to carry along.

pub mod delivery;
pub mod headers;
pub mod mount;
pub mod pieces;
pub mod range;
pub mod reach;
pub mod request;
pub mod response;
pub mod signing;
mod sigv4;
#[cfg(test)]
pub(crate) mod testing;

use std::fmt;

use crate::secrets::Forbidden;

/// Why a request has no response. No text quotes a header value, a path or a query.
#[derive(Debug, PartialEq)]
pub enum Failure {
    /// The request cannot be sent as it is written.
    Invalid(String),
    /// A secret was used outside its domains.
    Forbidden(Forbidden),
    /// The host is not to be contacted.
    Refused {
        host: String,
        reason: &'static str,
    },
    /// A body passes a limit, in bytes.
    TooLarge(u32),
    Network(String),
}

impl Failure {
    pub fn invalid(reason: &str) -> Self {
        Self::Invalid(reason.to_owned())
    }
}

impl fmt::Display for Failure {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Invalid(reason) | Self::Network(reason) => out.write_str(reason),
            Self::Forbidden(forbidden) => forbidden.fmt(out),
            Self::Refused { host, reason } => write!(out, "refused {host}: {reason}"),
            Self::TooLarge(limit) => write!(out, "the body is over the limit of {} MiB", limit >> 20),
        }
    }
}

pub(crate) fn hex(bytes: &[u8]) -> String {
    bytes
        .iter()
        .flat_map(|byte| [byte >> 4, byte & 15])
        .filter_map(|digit| char::from_digit(digit.into(), 16))
        .collect()
}
