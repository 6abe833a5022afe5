//! HMAC signatures over a request body, made with a secret that the agent cannot read.

use hmac::{Hmac, KeyInit, Mac};
use sha2::Sha256;

use super::Failure;
use super::headers::{self, Headers};
use super::hex;

/// Asks for a signature: `<secret name>:<signature header>[:<timestamp header>]`.
pub const HEADER: &str = "x-slicc-hmac-sign";

pub struct Signing {
    pub secret: String,
    signature_header: String,
    timestamp_header: Option<String>,
}

impl Signing {
    /// An incomplete order is none: the request then goes out unsigned.
    pub fn parse(order: &str) -> Result<Option<Self>, Failure> {
        let parts: Vec<&str> = order.splitn(3, ':').map(str::trim).collect();
        if parts.len() < 2 || parts.contains(&"") {
            return Ok(None);
        }
        parts[1..].iter().try_for_each(|name| headers::check(name, ""))?;
        Ok(Some(Self {
            secret: parts[0].to_owned(),
            signature_header: parts[1].to_owned(),
            timestamp_header: parts.get(2).map(|name| (*name).to_owned()),
        }))
    }

    pub fn begin(&self, key: &[u8], unix_seconds: u64) -> Signature<'_> {
        let mut signature = Signature { order: self, mac: keyed(key), unix_seconds };
        if self.timestamp_header.is_some() {
            signature.update(format!("{unix_seconds}.").as_bytes());
        }
        signature
    }
}

/// Takes the body piece by piece.
pub struct Signature<'a> {
    order: &'a Signing,
    mac: Hmac<Sha256>,
    unix_seconds: u64,
}

impl Signature<'_> {
    pub fn update(&mut self, bytes: &[u8]) {
        self.mac.update(bytes);
    }

    pub fn add_to(self, headers: &mut Headers) {
        headers.set(&self.order.signature_header, &hex(&self.mac.finalize().into_bytes()));
        if let Some(name) = &self.order.timestamp_header {
            headers.set(name, &self.unix_seconds.to_string());
        }
    }
}

pub(super) fn mac(key: &[u8], message: &[u8]) -> Vec<u8> {
    keyed(key).chain_update(message).finalize().into_bytes().to_vec()
}

fn keyed(key: &[u8]) -> Hmac<Sha256> {
    Hmac::new_from_slice(key).expect("HMAC takes a key of any length")
}
