//! Masks become values on the way to a host that is allowed to have them. Nothing else gives a value out.
//!
//! Each call adds the names of the secrets that it gave out to `used`, for the activity log.

use std::fmt;

use base64ct::{Base64, Encoding};
use percent_encoding::percent_decode_str;

use super::{Keyring, Owner, Secret, s3};
use crate::address::Address;

impl Keyring {
    pub fn holds_mask(&self, text: &str) -> bool {
        !self.mask_matcher().find(text.as_bytes()).is_empty()
    }

    pub fn unmask_header(
        &self,
        name: &str,
        value: &str,
        to: &Address,
        used: &mut Vec<String>,
    ) -> Result<String, Forbidden> {
        if let Some(credentials) = basic_credentials(name, value)
            && let Some(unmasked) = self.unmask_or_forbid(&credentials, to, used)?
        {
            return Ok(basic(&unmasked));
        }
        Ok(self.unmask_or_forbid(value.as_bytes(), to, used)?.map_or_else(|| value.into(), into_text))
    }

    /// The `Authorization` value for a URL's user and password, which are given percent-encoded, as in the URL.
    pub fn unmask_credentials(
        &self,
        user: &str,
        password: &str,
        to: &Address,
        used: &mut Vec<String>,
    ) -> Result<String, Forbidden> {
        let credentials: Vec<u8> = percent_decode_str(&[user, ":", password].concat()).collect();
        Ok(basic(&self.unmask_or_forbid(&credentials, to, used)?.unwrap_or(credentials)))
    }

    /// `None` if nothing changes. Other hosts' masks stay, since a conversation sent to a model is full of them.
    pub fn unmask_body(&self, body: &[u8], to: &Address, used: &mut Vec<String>) -> Option<Vec<u8>> {
        self.unmask(body, Syntax::Plain, used, &mut |secret| check_request(secret, to).is_ok())
    }

    /// `None` if nothing changes. `frame` is the address of the frame that receives the text.
    pub fn unmask_for_page(
        &self,
        text: &str,
        syntax: Syntax,
        frame: &Address,
        used: &mut Vec<String>,
    ) -> Option<String> {
        self.unmask(text.as_bytes(), syntax, used, &mut |secret| secret.in_pages && check_host(secret, frame).is_ok())
            .map(into_text)
    }

    /// `None` if there is no secret of that name.
    pub fn hmac_key(&self, name: &str, to: &Address, used: &mut Vec<String>) -> Result<Option<&[u8]>, Forbidden> {
        let Some(secret) = self.vault().get(name) else { return Ok(None) };
        check_request(secret, to)?;
        note_use(secret, used);
        Ok(Some(secret.value.as_bytes()))
    }

    fn unmask_or_forbid(
        &self,
        text: &[u8],
        to: &Address,
        used: &mut Vec<String>,
    ) -> Result<Option<Vec<u8>>, Forbidden> {
        let mut verdict = Ok(());
        let unmasked = self.unmask(text, Syntax::Plain, used, &mut |secret| {
            if verdict.is_ok() {
                verdict = check_request(secret, to);
            }
            verdict.is_ok()
        });
        verdict.map(|()| unmasked)
    }

    fn unmask(
        &self,
        text: &[u8],
        syntax: Syntax,
        used: &mut Vec<String>,
        allows: &mut dyn FnMut(&Secret) -> bool,
    ) -> Option<Vec<u8>> {
        let matcher = self.mask_matcher();
        let (mut unmasked, mut copied) = (Vec::new(), 0);
        for found in matcher.find(text) {
            let (pattern, start) = (matcher.pattern(&found), found.start as usize);
            let secret = self.secret(pattern.secret);
            if start >= copied && allows(secret) {
                unmasked.reserve(text.len() - copied);
                unmasked.extend_from_slice(&text[copied..start]);
                syntax.write(&pattern.replacement, &mut unmasked);
                copied = found.end;
                note_use(secret, used);
            }
        }
        (copied > 0).then(|| {
            unmasked.extend_from_slice(&text[copied..]);
            unmasked
        })
    }
}

/// What kind of text holds a mask.
#[derive(Clone, Copy, PartialEq)]
pub enum Syntax {
    Plain,
    /// The mask stands in a string literal. The app fills in a frame's fields that way.
    JavaScript,
}

impl Syntax {
    fn write(self, value: &str, out: &mut Vec<u8>) {
        for byte in value.bytes() {
            match (self, byte) {
                (Self::JavaScript, b'\n') => out.extend_from_slice(b"\\n"),
                (Self::JavaScript, b'\r') => out.extend_from_slice(b"\\r"),
                (Self::JavaScript, b'\\' | b'"' | b'\'' | b'`' | b'$') => out.extend_from_slice(&[b'\\', byte]),
                _ => out.push(byte),
            }
        }
    }
}

/// Where a CDP command may carry a mask into a script: in which list of its parameters, if any, and under which key.
/// Typed text is not among these, as the focus decides who receives it.
pub fn script_field(method: &str) -> Option<(Option<&'static str>, &'static str)> {
    match method {
        "Runtime.evaluate" => Some((None, "expression")),
        "Runtime.callFunctionOn" => Some((Some("arguments"), "value")),
        _ => None,
    }
}

/// A secret was about to go where it may not.
#[derive(Clone, Debug, PartialEq)]
pub struct Forbidden {
    pub name: String,
    pub host: String,
    reason: &'static str,
}

impl Forbidden {
    fn new(secret: &Secret, to: &Address, reason: &'static str) -> Self {
        Self { name: secret.name.clone(), host: to.host.clone(), reason }
    }
}

impl fmt::Display for Forbidden {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        write!(out, "forbidden: {} on {} ({})", self.name, self.host, self.reason)
    }
}

fn check_request(secret: &Secret, to: &Address) -> Result<(), Forbidden> {
    // Anyone can have a bucket on a provider's domain, and S3 never needs the key itself.
    if secret.owner == Owner::User && s3::is_signing_key(&secret.name) {
        return Err(Forbidden::new(secret, to, "an S3 secret key only signs for its mount"));
    }
    check_host(secret, to)
}

fn check_host(secret: &Secret, to: &Address) -> Result<(), Forbidden> {
    if !secret.belongs_on(&to.host) {
        return Err(Forbidden::new(secret, to, "not one of the secret's domains"));
    }
    if !to.is_confidential() {
        return Err(Forbidden::new(secret, to, "secrets travel over HTTPS only"));
    }
    Ok(())
}

fn note_use(secret: &Secret, used: &mut Vec<String>) {
    if !used.contains(&secret.name) {
        used.push(secret.name.clone());
    }
}

fn basic_credentials(name: &str, value: &str) -> Option<Vec<u8>> {
    let (scheme, encoded) = value.trim().split_once(' ')?;
    if !name.eq_ignore_ascii_case("authorization") || !scheme.eq_ignore_ascii_case("basic") {
        return None;
    }
    // Some clients leave out the padding.
    let digits = encoded.trim_matches([' ', '=']);
    let padding = "=".repeat(digits.len().next_multiple_of(4) - digits.len());
    Base64::decode_vec(&[digits, &padding].concat()).ok().filter(|decoded| decoded.contains(&b':'))
}

fn basic(credentials: &[u8]) -> String {
    format!("Basic {}", Base64::encode_string(credentials))
}

fn into_text(unmasked: Vec<u8>) -> String {
    String::from_utf8(unmasked).unwrap_or_else(|_| unreachable!("whole characters are swapped for whole characters"))
}

#[cfg(test)]
mod tests;
